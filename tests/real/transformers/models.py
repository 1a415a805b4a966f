"""Writes tiny random models that the built-in engine lacks, and prints what their libraries say.

Usage: `models.py FOLDER`. Each input is answered alone, so with no padding.
"""

import json
import sys
from pathlib import Path

import peft
import setfit
import torch
import transformers
from sentence_transformers import SentenceTransformer
from sklearn.linear_model import LogisticRegression
from sklearn.multioutput import MultiOutputClassifier
from tokenizers import Tokenizer, models, pre_tokenizers, processors

ROOT = Path(sys.argv[1])
WORDS = ["[CLS]", "[PAD]", "[SEP]", "[UNK]", *"abcdef"]
TEXTS = ["a b c", "f", "d e f a b c a b", "c [SEP] d", "e f " * 30]
TOPICS = [[1, 1, 0], [0, 0, 0], [0, 1, 1], [1, 0, 1], [0, 1, 0]]
SIZES = {"hidden_size": 16, "num_attention_heads": 2, "num_hidden_layers": 2}
SIZES |= {"vocab_size": len(WORDS), "max_position_embeddings": 32}
SIZES |= {"pad_token_id": 1, "bos_token_id": 0, "eos_token_id": 2}
LABELS = {"id2label": {0: "no", 1: "maybe", 2: "yes"}}

words = Tokenizer(models.WordPiece({w: id for id, w in enumerate(WORDS)}, unk_token="[UNK]"))
words.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
words.post_processor = processors.BertProcessing(("[SEP]", 2), ("[CLS]", 0))
special = {f"{word[1:-1].lower()}_token": word for word in WORDS[:4]}
tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_object=words, **special)


def shaken(network):
    for parameter in network.parameters():
        if parameter.requires_grad:
            parameter += 0.3 * torch.randn_like(parameter)
    return network.eval()


def make(name, kind, head, **changes):
    config = transformers.AutoConfig.for_model(kind, **SIZES | changes)
    network = shaken(getattr(transformers, f"AutoModel{head}").from_config(config))
    network.save_pretrained(ROOT / name)
    tokenizer.save_pretrained(ROOT / name)
    return network


def tokens(text, most=32):
    return tokenizer(text, truncation=True, max_length=most, return_tensors="pt")


def classes(network, most=32):
    rows = [network(**tokens(text, most)).logits[0].softmax(-1).tolist() for text in TEXTS]
    return [dict(zip(network.config.id2label.values(), row)) for row in rows]


def adapter():
    """Its head has more labels than its base knows of, and is saved in the adapter alone.

    So is its table of words, which has grown.
    """
    make("base", "bert", "", intermediate_size=16)
    base = transformers.BertForSequenceClassification.from_pretrained(ROOT / "base", num_labels=3)
    base.resize_token_embeddings(len(WORDS) + 2, mean_resizing=False)
    network = shaken(peft.get_peft_model(base, peft.LoraConfig(task_type="SEQ_CLS", r=2)))
    network.save_pretrained(ROOT / "adapter")
    return classes(network)


def prompted(name, kind, base, task):
    """Under a tuned prompt of four tokens, and a head that only the adapter holds."""
    network = kind.from_pretrained(ROOT / base)
    network = peft.get_peft_model(
        network, peft.PromptTuningConfig(task_type=task, num_virtual_tokens=4)
    )
    shaken(network).save_pretrained(ROOT / name)
    return network


def prompted_decoder():
    make("padded", "gpt2", "ForSequenceClassification", **LABELS)
    kind = transformers.AutoModelForSequenceClassification
    return classes(prompted("prompted", kind, "padded", "SEQ_CLS"), 28)


def few_shot(name, head, targets):
    body = SentenceTransformer(str(ROOT / "base"), device="cpu")
    head.fit(body.encode(TEXTS), targets)
    network = setfit.SetFitModel(model_body=body, model_head=head, labels=["z", "y", "x"])
    network.save_pretrained(ROOT / name)
    rows = head.predict_proba(body.encode(TEXTS))
    if isinstance(rows, list):
        rows = zip(*(of_label[:, 1] for of_label in rows))
    return [dict(zip(network.labels, map(float, row))) for row in rows]


def unbounded():
    """XLNet states -1 positions, and reads its answer from the last place."""
    config = transformers.XLNetConfig(
        vocab_size=len(WORDS), d_model=16, n_head=2, n_layer=2, d_inner=16, pad_token_id=1, **LABELS
    )
    network = shaken(transformers.XLNetForSequenceClassification(config))
    network.save_pretrained(ROOT / "xlnet")
    options = {"padding_side": "left", "model_max_length": 32, **special}
    own = transformers.PreTrainedTokenizerFast(tokenizer_object=words, **options)
    own.save_pretrained(ROOT / "xlnet")
    return classes(network)


def taggers():
    labels = {"id2label": {0: "B-X", 1: "B-Y"}, "intermediate_size": 16}
    plain = make("tagger", "roformer", "ForTokenClassification", **labels)
    make("bert-tagger", "bert", "ForTokenClassification", **labels)
    kind = transformers.AutoModelForTokenClassification
    tuned = prompted("prompted-tagger", kind, "bert-tagger", "TOKEN_CLS")

    def best(network, first):
        rows = [network(**tokens(text)).logits[0, first:-1] for text in TEXTS[:3]]
        return [row.softmax(-1).amax(-1).tolist() for row in rows]

    return {"tagger": best(plain, 1), "prompted-tagger": best(tuned, 5)}


def replies():
    network = make("writer", "gpt2", "ForCausalLM", eos_token_id=None)
    network.generation_config.update(max_new_tokens=6)
    network.generation_config.save_pretrained(ROOT / "writer")
    network.generation_config.update(max_new_tokens=None)
    asked = [tokens(text) for text in TEXTS[:3]]
    written = [network.generate(**it, max_new_tokens=6, do_sample=False)[0, -6:] for it in asked]
    return [tokenizer.decode(it, skip_special_tokens=True) for it in written]


def lacking():
    """One has no tokenizer, as `Trainer` may save it. The class of the other is not saved."""
    make("custom", "fnet", "ForSequenceClassification", intermediate_size=16)
    config = json.loads((ROOT / "custom/config.json").read_text())
    config["architectures"] = ["PooledFNetForSequenceClassification"]
    config["auto_map"] = {"AutoModelForSequenceClassification": "own.Pooled"}
    (ROOT / "custom/config.json").write_text(json.dumps(config))
    make("bare", "deberta-v2", "ForSequenceClassification", intermediate_size=16)
    for file in (ROOT / "bare").glob("tokenizer*"):
        file.unlink()


torch.manual_seed(0)
with torch.no_grad():
    both = {"decoder_layers": 1, "decoder_attention_heads": 2, "decoder_ffn_dim": 16}
    head = "ForSequenceClassification"
    classifiers = {
        "bart": classes(make("bart", "bart", head, encoder_ffn_dim=16, **both | LABELS)),
        "decoder": classes(make("decoder", "gpt2", head, pad_token_id=None, **LABELS)),
        "adapter": adapter(),
        "prompted": prompted_decoder(),
        "xlnet": unbounded(),
        # It mixes every position into the others, masked or not.
        "fnet": classes(make("fnet", "fnet", head, intermediate_size=16, **LABELS)),
        "setfit": few_shot("setfit", LogisticRegression(C=100), [2, 0, 1, 2, 0]),
        "topics": few_shot("topics", MultiOutputClassifier(LogisticRegression(C=100)), TOPICS),
    }
    made = {"texts": TEXTS, "classifiers": classifiers, "taggers": taggers(), "replies": replies()}
    lacking()
    print(json.dumps(made))
