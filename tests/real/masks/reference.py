"""What transformers says: `fill MODEL TEXT…` or `tag MODEL TEXT…`, as JSON on standard output."""

import json
import sys
from typing import Any

import torch
from transformers import AutoModelForMaskedLM, AutoTokenizer, pipeline


def fill(name: str, texts: list[str]) -> list[Any]:
    """The pipeline's ten likeliest tokens that are whole words, for each text."""
    tokenizer = AutoTokenizer.from_pretrained(name)
    model = AutoModelForMaskedLM.from_pretrained(name, dtype=torch.float32)
    unmask: Any = pipeline("fill-mask", model=model, tokenizer=tokenizer, top_k=200)
    marks_spaces = "Ġ" in tokenizer.get_vocab()
    answers = []
    for text in texts:
        found = unmask(text.replace("{mask}", tokenizer.mask_token))
        wants_space = marks_spaces and not text.startswith("{mask}")
        opening = [one for one in found if one["token_str"].startswith(" ") == wants_space]
        words = [(one["token_str"].strip(), one["score"]) for one in opening]
        answers.append([word for word in words if word[0].isalnum()][:10])
    return answers


def tag(name: str, texts: list[str]) -> list[Any]:
    """The people and the places of each text."""
    task: Any = "token-classification"
    find: Any = pipeline(task, model=name, aggregation_strategy="first")
    return [
        [
            (span["entity_group"], text[span["start"] : span["end"]])
            for span in find(text)
            if span["entity_group"] in ("PER", "LOC")
        ]
        for text in texts
    ]


if __name__ == "__main__":
    print(json.dumps({"fill": fill, "tag": tag}[sys.argv[1]](sys.argv[2], sys.argv[3:])))
