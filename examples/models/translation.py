"""T5-small, which the suite's prompt asks for German. Needs `pip install torch transformers`.

checklist run translation --model python:examples/models/translation.py:translate
"""

from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

NAME = "google-t5/t5-small"
tokenizer = AutoTokenizer.from_pretrained(NAME)
model = AutoModelForSeq2SeqLM.from_pretrained(NAME)


def translate(texts: list[str]) -> list[str]:
    tokens = tokenizer(texts, return_tensors="pt", padding=True)
    written = model.generate(**tokens, max_new_tokens=64, do_sample=False)
    return list(tokenizer.batch_decode(written, skip_special_tokens=True))
