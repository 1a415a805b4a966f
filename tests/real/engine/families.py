"""Writes tiny random models of each family and head, and prints what transformers makes of them.

Usage: `families.py FOLDER`. The output lists each folder with its head, and inputs with their numbers.
The inputs of a model are one padded batch, and the longest lie past every window and exact bucket.
"""

import json
import random
import sys
from pathlib import Path

import torch
import transformers
from tokenizers import Tokenizer, models, pre_tokenizers, processors

ROOT = Path(sys.argv[1])
WORDS = ["[CLS]", "[PAD]", "[SEP]", "[UNK]", "[MASK]", *"abcdefghij"]
CLASSES = {
    "labels": "AutoModelForSequenceClassification",
    "ner": "AutoModelForTokenClassification",
    "qa": "AutoModelForQuestionAnswering",
    "words": "AutoModelForMaskedLM",
    "encoder": "AutoModel",
}
# Sizes that fill no tile.
SIZES = {"hidden_size": 42, "num_attention_heads": 3, "num_hidden_layers": 4}
SIZES |= {"intermediate_size": 50, "vocab_size": len(WORDS), "max_position_embeddings": 202}
SIZES |= {"pad_token_id": 1, "bos_token_id": 0, "eos_token_id": 2}

MODERN = {"cls_token_id": 0, "sep_token_id": 2, "local_attention": 20}
BIASES = {f"{part}_bias": True for part in ("norm", "attention", "mlp", "classifier")}
RELATIVE = {"relative_attention": True, "position_biased_input": False}
V3 = RELATIVE | {"pos_att_type": "p2c|c2p", "share_att_key": True, "norm_rel_ebd": "layer_norm"}
V3 |= {"position_buckets": 16, "max_relative_positions": 100}

# These get every head.
FAMILIES = {
    "modernbert": MODERN,
    "deberta-v2": V3,
    "mpnet": {},
    "electra": {"embedding_size": 10},
    "albert": {"embedding_size": 10},
}
# These get one.
VARIANTS = [
    ("modernbert", "labels", MODERN | BIASES | {"classifier_pooling": "mean"}),
    ("modernbert", "labels", MODERN | {"num_hidden_layers": 3, "intermediate_size": 777}),
    ("modernbert", "labels", MODERN | {"num_hidden_layers": 1, "hidden_activation": "silu"}),
    ("modernbert", "words", MODERN | {"decoder_bias": False, "tie_word_embeddings": False}),
    ("deberta-v2", "labels", V3 | {"conv_kernel_size": 3, "conv_act": "gelu"}),
    ("deberta-v2", "labels", V3 | {"conv_kernel_size": 5, "num_hidden_layers": 1}),
    ("deberta-v2", "labels", V3 | {"share_att_key": False, "embedding_size": 10}),
    ("deberta-v2", "labels", RELATIVE | {"pos_att_type": ["c2p"], "max_relative_positions": 9}),
    ("deberta-v2", "labels", RELATIVE | {"pos_att_type": ["p2c"], "pooler_hidden_act": "tanh"}),
    ("deberta-v2", "labels", {"type_vocab_size": 2, "pos_att_type": ["p2c"]}),
    ("deberta-v2", "words", V3 | {"legacy": False}),
    ("deberta-v2", "words", V3 | {"legacy": False, "tie_word_embeddings": False}),
    ("electra", "labels", {"embedding_size": 42}),
    ("albert", "labels", {"num_hidden_layers": 5, "num_hidden_groups": 2, "inner_group_num": 2}),
]

draw = random.Random(0)
TEXTS = [" ".join(draw.choices(WORDS[5:], k=count)) for count in (1, 7, 11, 12, 60, 190)]
QUESTION = "a b c"

words = Tokenizer(models.WordPiece({w: id for id, w in enumerate(WORDS)}, unk_token="[UNK]"))
words.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
words.post_processor = processors.BertProcessing(("[SEP]", 2), ("[CLS]", 0))
special = {f"{word[1:-1].lower()}_token": word for word in WORDS[:5]}
tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_object=words, **special)


def make(folder, kind, head, changes):
    labels = {"id2label": dict(enumerate(["B-X", "B-Y", "B-Z"]))} if head != "qa" else {}
    config = transformers.AutoConfig.for_model(kind, **SIZES | labels | changes)
    network = getattr(transformers, CLASSES[head]).from_config(config).eval()
    # The usual start has no biases and nearly even attention, which would hide mistakes.
    for parameter in network.parameters():
        parameter += torch.randn_like(parameter) * min(0.3, 1.5 * parameter.shape[-1] ** -0.5)
    network.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return network


def numbers(network, head):
    """For each input, the probabilities by which `checklist` shows that head's logits."""
    texts = [f"{text} [MASK] a" for text in TEXTS[:5:2]] if head == "words" else TEXTS
    pair = ([QUESTION] * len(texts), texts) if head == "qa" else (texts,)
    tokens = tokenizer(*pair, padding=True, return_tensors="pt")
    output = network(**tokens)
    rows = list(enumerate(tokens["attention_mask"].sum(1)))
    if head == "labels":
        return list(zip(texts, output.logits.softmax(-1).tolist()))
    if head == "ner":
        best = output.logits.softmax(-1).amax(-1)
        return [(texts[row], best[row, 1 : end - 1].tolist()) for row, end in rows]
    if head == "words":
        found = [output.logits[row, end - 3].softmax(-1)[5:] for row, end in rows]
        return [(text, it.sort(descending=True)[0].tolist()) for text, it in zip(texts, found)]
    if head == "qa":
        spans = []
        for row, end in rows:
            own = [0, *range(len(QUESTION.split()) + 2, end - 1)]
            starts, ends = (side[row, own].softmax(0)[1:] for side in output.to_tuple())
            best = starts.outer(ends).triu().tril(14).max().item()
            spans.append(({"context": texts[row], "question": QUESTION}, [best]))
        return spans
    means = torch.stack([output.last_hidden_state[row, :end].mean(0) for row, end in rows])
    units = torch.nn.functional.normalize(means)
    # As `zero-shot:` has it, with the first two texts as its descriptions.
    return list(zip(texts, (20 * units @ units[:2].T).softmax(-1).tolist()))


def as_published(folder, network, changes):
    """With the keys of transformers 4, which the checkpoints on the hub have."""
    config = json.loads((folder / "config.json").read_text())
    del config["layer_types"], config["rope_parameters"]
    config |= {"global_attn_every_n_layers": 2, "global_rope_theta": 900, "local_rope_theta": 30}
    config |= changes
    (folder / "config.json").write_text(json.dumps(config))
    return type(network).from_pretrained(folder)


def pickled(folder, network, how):
    (folder / "model.safetensors").unlink()
    weights = network.state_dict()
    if how == "sharded":
        files = {name: f"part-{place % 2}.bin" for place, name in enumerate(weights)}
        (folder / "pytorch_model.bin.index.json").write_text(json.dumps({"weight_map": files}))
        for file in set(files.values()):
            own = {name: it for name, it in network.named_parameters() if files[name] == file}
            torch.save(own, folder / file, pickle_protocol=4)
        return
    # Checkpoints that came from TensorFlow have transposed matrices, and others share one storage.
    for name, tensor in weights.items():
        weights[name] = (
            tensor.T.contiguous().T if tensor.dim() == 2 else tensor.repeat(2).chunk(2)[1]
        )
    torch.save(weights, folder / "pytorch_model.bin", _use_new_zipfile_serialization=how == "zip")


def every_model():
    recipes = [(kind, head, own) for kind, own in FAMILIES.items() for head in CLASSES] + VARIANTS
    for number, (kind, head, changes) in enumerate(recipes):
        folder = ROOT / f"{number}-{kind}-{head}"
        yield folder, head, make(folder, kind, head, changes)
    for changes in ({"sliding_window": 7}, {"rope_scaling": {"rope_theta": 50}}):
        folder = ROOT / f"published-{min(changes)}"
        network = make(folder, "modernbert", "labels", MODERN)
        yield folder, "labels", as_published(folder, network, changes)
    for how in ("zip", "stream", "sharded"):
        network = make(ROOT / how, "modernbert", "labels", MODERN | BIASES)
        pickled(ROOT / how, network, how)
        yield ROOT / how, "labels", network


torch.manual_seed(0)
with torch.no_grad():
    print(json.dumps([(str(at), head, numbers(it, head)) for at, head, it in every_model()]))
