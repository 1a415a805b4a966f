"""SmolLM2, a chat model small enough for a CPU. Needs `pip install torch transformers`.

checklist run chat --model python:examples/models/chat.py:chat --samples 3
"""

from transformers import AutoModelForCausalLM, AutoTokenizer

NAME = "HuggingFaceTB/SmolLM2-135M-Instruct"
tokenizer = AutoTokenizer.from_pretrained(NAME)
model = AutoModelForCausalLM.from_pretrained(NAME, dtype="float32")

Conversation = list[dict[str, str]]


def chat(inputs: list[str | Conversation]) -> list[dict[str, object]]:
    return [
        reply([{"role": "user", "content": it}] if isinstance(it, str) else it) for it in inputs
    ]


def reply(turns: Conversation) -> dict[str, object]:
    tokens = tokenizer.apply_chat_template(turns, add_generation_prompt=True, return_tensors="pt")
    asked = tokens["input_ids"].shape[1]
    written = model.generate(**tokens, max_new_tokens=48, do_sample=False)[0, asked:]
    return {
        "output": tokenizer.decode(written, skip_special_tokens=True),
        "usage": {"input_tokens": asked, "output_tokens": len(written)},
    }
