"""Prints the probabilities that PyTorch gives with the weights of folders made by `train`.

Usage: `peer.py TEXTS.json FOLDER...`. Each folder reads all the texts as one padded batch.
"""

import json
import sys
from pathlib import Path

import torch
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch import nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence, pad_sequence
from transformers import AutoModelForSequenceClassification, AutoTokenizer


def lstm_logits(folder: Path, texts: list[str]) -> torch.Tensor:
    weights = load_file(folder / "model.safetensors")
    words, width = weights["embedding.weight"].shape
    labels, hidden = weights["classifier.weight"].shape
    layers = nn.ModuleDict(
        {
            "embedding": nn.Embedding(words, width),
            "first": nn.LSTM(width, hidden, bidirectional=True),
            "attention": nn.MultiheadAttention(2 * hidden, 4),
            "attention_norm": nn.LayerNorm(2 * hidden),
            "second": nn.LSTM(2 * hidden, hidden // 2, bidirectional=True),
            "pooling": nn.ModuleDict({"dense": nn.Linear(hidden, hidden)}),
            "classifier": nn.Linear(hidden, labels),
        }
    )
    query = weights.pop("pooling.query")
    layers.load_state_dict(weights)

    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    options = json.loads((folder / "tokenizer_config.json").read_text())
    tokenizer.enable_truncation(options["model_max_length"])
    rows = [torch.tensor(tokenizer.encode(text).ids) for text in texts]
    lengths = torch.tensor([len(row) for row in rows])
    padding = torch.arange(lengths.max()) >= lengths[:, None]

    def recur(name: str, inputs: torch.Tensor) -> torch.Tensor:
        packed = pack_padded_sequence(inputs, lengths, enforce_sorted=False)
        return pad_packed_sequence(layers[name](packed)[0])[0]

    states = recur("first", layers["embedding"](pad_sequence(rows)))
    mixed = layers["attention"](states, states, states, key_padding_mask=padding)[0]
    states = recur("second", layers["attention_norm"](states + mixed))
    scores = layers["pooling"]["dense"](states).tanh() @ query
    shares = scores.masked_fill(padding.T, -torch.inf).softmax(0)
    return layers["classifier"]((shares[..., None] * states).sum(0))


def probabilities(folder: Path, texts: list[str]) -> list[dict[str, float]]:
    if (folder / "config.json").exists():
        model, loading = AutoModelForSequenceClassification.from_pretrained(
            folder, output_loading_info=True
        )
        assert not any(loading.values()), loading
        tokenizer = AutoTokenizer.from_pretrained(folder)
        logits = model(
            **tokenizer(texts, padding=True, truncation=True, return_tensors="pt")
        ).logits
        labels = [model.config.id2label[place] for place in range(model.num_labels)]
    else:
        logits = lstm_logits(folder, texts)
        labels = json.loads((folder / "checklist.json").read_text())["labels"]
    return [dict(zip(labels, row)) for row in logits.softmax(-1).tolist()]


with torch.no_grad():
    given = json.loads(Path(sys.argv[1]).read_text(encoding="utf-8"))
    print(json.dumps([probabilities(Path(folder), given) for folder in sys.argv[2:]]))
