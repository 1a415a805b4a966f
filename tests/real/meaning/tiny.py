"""Writes tiny random models into a folder, and prints what their own libraries make of some texts.

Usage: `tiny.py FOLDER`. Encoders go through sentence-transformers, classifiers through transformers.
"""

import json
import shutil
import sys
from pathlib import Path

import torch
from sentence_transformers import SentenceTransformer
from sentence_transformers.sentence_transformer import modules
from tokenizers import Tokenizer, models, pre_tokenizers, processors
from transformers import (
    AutoTokenizer,
    BertConfig,
    BertForSequenceClassification,
    PreTrainedTokenizerFast,
)

WORDS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "a", "b", "c", "d", "A", "B"]
TEXTS = ["a b c", "A d B", "", "d c b a a a b b c c d d a b"]
PAIRS = [("a b c", "d"), ("d", "a b c"), ("c c a b d a b b a d", "b b a c d d a c c")]
ROOT = Path(sys.argv[1])


def edit(path, **changes):
    """Sets some keys of a JSON file, and removes those that are `None`."""
    found = json.loads(path.read_text()) if path.exists() else {}
    path.write_text(json.dumps({k: v for k, v in (found | changes).items() if v is not None}))


def base():
    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "intermediate_size": 24, "max_position_embeddings": 32}
    config = BertConfig(vocab_size=len(WORDS), num_hidden_layers=2, num_attention_heads=2, **sizes)
    model = BertForSequenceClassification(config).eval()
    # The usual start is so small that every input gets the same answer.
    for weights in model.parameters():
        weights += 0.3 * torch.randn_like(weights)
    model.save_pretrained(ROOT / "base")
    words = Tokenizer(models.WordPiece({w: id for id, w in enumerate(WORDS)}, unk_token="[UNK]"))
    words.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    words.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
    special = {f"{word[1:-1].lower()}_token": word for word in WORDS[:5]}
    PreTrainedTokenizerFast(tokenizer_object=words, **special).save_pretrained(ROOT / "base")
    return model


def encoder(name, mode="mean", after=(), include_prompt=True, **options):
    pooling = modules.Pooling(16, mode, include_prompt=include_prompt)
    parts = [modules.Transformer(str(ROOT / "base")), pooling, *after]
    SentenceTransformer(modules=parts, device="cpu", **options).save(
        str(ROOT / name), create_model_card=False
    )
    return ROOT / name


def encoders():
    yield ROOT / "base"
    prompted = {"prompts": {"query": "d d c "}, "default_prompt_name": "query"}
    for mode in modules.Pooling.POOLING_MODES:
        # The length of a pooled vector shows only through a layer after it.
        yield encoder(mode, mode, [modules.Dense(16, 6)])
        yield encoder(f"{mode}-skipping", mode, include_prompt=False, **prompted)
    yield encoder("prompted", **prompted)
    yield encoder("unused-prompt", prompts={"query": "d "}, include_prompt=False)
    yield encoder("cut", truncate_dim=5, after=[modules.Normalize()])
    for measure in ("dot", "euclidean", "manhattan"):
        yield encoder(measure, similarity_fn_name=measure)
    yield encoder("dot-cut", truncate_dim=5, after=[modules.Normalize()], similarity_fn_name="dot")
    layers = [
        modules.Dense(32, 8, bias=False, activation_function=torch.nn.GELU(), use_residual=True),
        modules.Normalize(),
        modules.Dropout(),
        modules.Dense(8, 8, activation_function=torch.nn.Identity(), use_residual=True),
        modules.Dense(8, 8, activation_function=torch.nn.ReLU()),
        modules.Dense(8, 8, activation_function=torch.nn.SiLU()),
        modules.Dense(8, 4, activation_function=torch.nn.Sigmoid()),
    ]
    yield encoder("layers", ("lasttoken", "cls"), layers)

    # As the early releases saved it.
    old = encoder("old")
    (old / "0_Transformer").mkdir()
    own = ["config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json"]
    for name in own:
        (old / name).rename(old / "0_Transformer" / name)
    (old / "sentence_bert_config.json").unlink()
    edit(old / "0_Transformer/sentence_bert_config.json", max_seq_length=7, do_lower_case=True)
    flags = {f"pooling_mode_{it}": True for it in ("mean_tokens", "max_tokens", "cls_token")}
    edit(old / "1_Pooling/config.json", pooling_mode=None, **flags)
    places = [("0_Transformer", "Transformer"), ("1_Pooling", "Pooling")]
    entries = [
        {"idx": idx, "name": str(idx), "path": path, "type": f"sentence_transformers.models.{kind}"}
        for idx, (path, kind) in enumerate(places)
    ]
    (old / "modules.json").write_text(json.dumps(entries))
    yield old


def classifiers():
    left = {"direction": "Left", "max_length": 5, "strategy": "LongestFirst", "stride": 0}
    typed = ["input_ids", "token_type_ids", "attention_mask"]
    for name, truncation, options in [
        ("generic", None, {}),
        ("generic-4", None, {"tokenizer_class": "PreTrainedTokenizerFast"}),
        ("listed", None, {"model_input_names": typed}),
        ("bert", None, {"tokenizer_class": "BertTokenizer"}),
        ("distilbert", None, {"tokenizer_class": "DistilBertTokenizer"}),
        ("classless", None, {"tokenizer_class": None}),
        ("left", left, {}),
        ("left-bert", left, {"tokenizer_class": "BertTokenizer"}),
        ("overruled", left, {"truncation_side": "right"}),
    ]:
        folder = shutil.copytree(ROOT / "base", ROOT / f"pairs-{name}")
        edit(folder / "tokenizer_config.json", model_max_length=12, **options)
        edit(folder / "tokenizer.json", truncation=truncation)
        yield folder


def probabilities(model, folder):
    tokenizer = AutoTokenizer.from_pretrained(folder)
    rows = [tokenizer(*pair, truncation=True, return_tensors="pt") for pair in PAIRS]
    return [model(**row).logits.softmax(-1)[0].tolist() for row in rows]


def vectors(folder):
    found = SentenceTransformer(str(folder), device="cpu").encode(TEXTS, normalize_embeddings=True)
    return found.tolist()


def scores(folder):
    model = SentenceTransformer(str(folder), device="cpu")
    first, second = (model.encode(list(texts)) for texts in zip(*PAIRS))
    return [model.similarity_pairwise(first, second).tolist()]


with torch.no_grad():
    network = base()
    folders = list(encoders())
    made = {
        "texts": TEXTS,
        "pairs": PAIRS,
        "encoders": {str(folder): vectors(folder) for folder in folders},
        "scorers": {str(folder): scores(folder) for folder in folders[1:]},
        "classifiers": {str(folder): probabilities(network, folder) for folder in classifiers()},
    }
    print(json.dumps(made))
