"""Writes tiny random classifiers into a folder, and prints what transformers makes of some pairs.

Usage: `tiny.py FOLDER onnx|torch`. It prints the pairs, and each spec with its probabilities.
"""

import json
import sys
from pathlib import Path

import torch
from tokenizers import Tokenizer, models, pre_tokenizers, processors
from torch.jit._trace import trace  # New releases no longer export it.
from transformers import (
    AutoConfig,
    AutoModelForSequenceClassification,
    PreTrainedTokenizerFast,
)

PAIRS = [("a b c", "d"), ("d", "a b c"), ("c c a b d a", "b b"), ("b", "a")]
WORDS = ["[CLS]", "[PAD]", "[SEP]", "[UNK]", "a", "b", "c", "d"]
INPUTS = ["input_ids", "attention_mask", "token_type_ids"]
ENCODER = {
    "hidden_size": 16,
    "num_hidden_layers": 2,
    "num_attention_heads": 2,
    "intermediate_size": 24,
    "max_position_embeddings": 32,
    "type_vocab_size": 2,
}
ARCHITECTURES = {
    "albert": {**ENCODER, "embedding_size": 8},
    "bart": {
        "d_model": 16,
        "max_position_embeddings": 32,
        **{
            f"{side}_{size}": 2
            for side in ("encoder", "decoder")
            for size in ("layers", "attention_heads")
        },
        **{f"{side}_ffn_dim": 24 for side in ("encoder", "decoder")},
    },
    "bert": ENCODER,
    "deberta-v2": {
        **ENCODER,
        "relative_attention": True,
        "pos_att_type": ["c2p", "p2c"],
        "pooler_hidden_size": 16,
        "position_biased_input": False,
        "type_vocab_size": 0,
        "position_buckets": 8,
        "share_att_key": True,
        "norm_rel_ebd": "layer_norm",
    },
    "distilbert": {"dim": 16, "n_layers": 2, "n_heads": 2, "hidden_dim": 24},
    "mobilebert": {**ENCODER, "embedding_size": 8, "intra_bottleneck_size": 8},
    "roberta": {**ENCODER, "type_vocab_size": 1},
    "xlm-roberta": {**ENCODER, "type_vocab_size": 1},
}


class Positional(torch.nn.Module):
    def __init__(self, model):
        super().__init__()
        self.model = model

    def forward(self, *inputs):
        return self.model(**dict(zip(INPUTS, inputs))).logits


def make(kind, folder):
    """The network, and its inputs for each pair."""
    torch.manual_seed(0)
    sizes = ARCHITECTURES[kind]
    config = AutoConfig.for_model(kind, vocab_size=len(WORDS), pad_token_id=1, **sizes)
    config.id2label = {0: "x", 1: "y", 2: "z"}
    model = AutoModelForSequenceClassification.from_config(config, attn_implementation="eager")
    # The usual start is so small that every input gets the same answer.
    for weights in model.parameters():
        weights += 0.3 * torch.randn_like(weights)
    model.save_pretrained(folder)

    words = Tokenizer(models.WordLevel({word: id for id, word in enumerate(WORDS)}, "[UNK]"))
    words.pre_tokenizer = pre_tokenizers.Whitespace()
    words.post_processor = processors.BertProcessing(("[SEP]", 2), ("[CLS]", 0))
    names = INPUTS[: 3 if sizes.get("type_vocab_size") == 2 else 2]
    tokenizer = PreTrainedTokenizerFast(tokenizer_object=words, model_input_names=names)
    tokenizer.save_pretrained(folder)
    encoded = [tokenizer(*pair, return_tensors="pt") for pair in PAIRS]
    return Positional(model).eval(), [tuple(row[name] for name in names) for row in encoded]


def checkpoints_and_scripts(root):
    for kind in sorted(ARCHITECTURES.keys() - {"deberta-v2"}):
        network, inputs = make(kind, root / kind)
        expected = [network(*row).softmax(-1)[0].tolist() for row in inputs]
        yield f"torch:{root / kind}", expected
        if kind in ("bert", "distilbert"):
            trace(network, inputs[0]).save(root / kind / "traced.pt")
            yield f"torch:{root / kind / 'traced.pt'}", expected


def onnx_exports(root):
    import onnx

    for kind, form in [
        ("bert", "fixed"),
        ("albert", "external"),
        ("deberta-v2", "plain"),
    ]:
        network, inputs = make(kind, root / kind)
        path, names = root / kind / "model.onnx", INPUTS[: len(inputs[0])]
        example, axes = inputs[0], {name: {0: "batch", 1: "tokens"} for name in names}
        if form == "fixed":
            example, axes = (
                tuple(torch.nn.functional.pad(x, (0, 9)) for x in example),
                None,
            )
        torch.onnx.export(
            network, example, path, input_names=names, dynamic_axes=axes, dynamo=False
        )
        if form == "external":
            onnx.save(
                onnx.load(path),
                path,
                save_as_external_data=True,
                location="model.onnx_data",
            )
        yield (
            f"onnx:{root / kind}",
            [network(*row).softmax(-1)[0].tolist() for row in inputs],
        )


with torch.no_grad():
    made = {"onnx": onnx_exports, "torch": checkpoints_and_scripts}[sys.argv[2]](Path(sys.argv[1]))
    print(json.dumps({"pairs": PAIRS, "expected": dict(made)}))
