"""Flan-T5, which follows instructions, as a chat model for tests/real/answers.rs."""

from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

NAME = "google/flan-t5-small"
tokenizer = AutoTokenizer.from_pretrained(NAME)
model = AutoModelForSeq2SeqLM.from_pretrained(NAME, dtype="float32")


def chat(inputs: list[str | list[dict[str, str]]]) -> list[str]:
    texts = [it if isinstance(it, str) else "\n".join(t["content"] for t in it) for it in inputs]
    tokens = tokenizer(texts, return_tensors="pt", padding=True)
    written = model.generate(**tokens, max_new_tokens=48, do_sample=False)
    return list(tokenizer.batch_decode(written, skip_special_tokens=True))
