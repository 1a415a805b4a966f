"""The model of `transformers:`, as a function for `shim.py` to serve.

`job.json` lies beside this file. Importing it loads the model, and saves there the `config.json`
and the tokenizer by which `checklist` reads the logits.
"""

from __future__ import annotations

import json
import math
import re
from collections import defaultdict
from importlib import import_module
from pathlib import Path
from typing import Any

import torch
import transformers

HERE = Path(__file__).parent
JOB = json.loads((HERE / "job.json").read_text(encoding="utf-8"))
NAME, TASK, DEVICE = JOB["model"], JOB["task"], JOB["device"]

CLASSES = {
    "classification": "AutoModelForSequenceClassification",
    "score": "AutoModelForSequenceClassification",
    "qa": "AutoModelForQuestionAnswering",
    "ner": "AutoModelForTokenClassification",
    "generation": "AutoModelForCausalLM",
}
#: The parameters that are for `from_pretrained` under `generation`, where the rest are for `generate`.
LOADING = ("dtype", "trust_remote_code", "attn_implementation", "device_map")
#: What servers call a limit on the reply.
LIMITS = ("max_tokens", "max_completion_tokens", "max_new_tokens")
#: What is read by a model that states no limit, and what is written unless the user sets one.
USUAL_TOKENS, REPLY_TOKENS = 512, 512
#: More than any vocabulary has that is only special tokens.
FEW_TOKENS = 1000
#: A null stands for a parameter that was taken out.
PARAMETERS = {key: value for key, value in JOB["parameters"].items() if value is not None}


class Network:
    """A model of transformers with its tokenizer, perhaps under an adapter."""

    def __init__(self) -> None:
        own = {key: it for key, it in PARAMETERS.items() if TASK != "generation" or key in LOADING}
        # In 16 bits, an answer would depend on its batch.
        options = {"dtype": "float32", "trust_remote_code": False, **own}
        self.trust = {"trust_remote_code": options["trust_remote_code"]}
        self.writing = {key: it for key, it in PARAMETERS.items() if key not in own}
        place = {"pretrained_model_name_or_path": NAME, "revision": JOB["revision"]}
        #: The tokens that a tuned prompt or prefix puts before each input.
        self.virtual_tokens = 0
        load = self.load_adapter if JOB["packaging"] == "adapter" else self.load_plain
        self.model, self.tokenizer, missing = load(place, options)
        if missing:
            raise ValueError(f"`{NAME}` was not trained for `{TASK}`: it has no `{min(missing)}`")
        if not knows_words(self.tokenizer):
            raise ValueError(
                f"`{NAME}` has no tokenizer; save that of the model that it was fine-tuned from: "
                "`AutoTokenizer.from_pretrained(BASE).save_pretrained(FOLDER)`"
            )
        self.config = self.model.config
        if "device_map" not in options:
            self.model.to(DEVICE)
        self.model.eval()
        self.positions = self.count_positions()
        limit = min(JOB["max_length"] or self.tokenizer.model_max_length, self.positions)
        self.context = int(limit) if limit < 1 << 24 else None
        self.limit = self.tokenizer.model_max_length = self.context or USUAL_TOKENS

    def read(self, place: dict[str, Any], options: dict[str, Any]) -> tuple[Any, set[str]]:
        """The network, and the names of the weights that transformers made up."""
        config = transformers.AutoConfig.from_pretrained(**place, **self.trust)
        if TASK != "generation":
            self.check_class(config, place["pretrained_model_name_or_path"])
        translates = TASK == "generation" and config.is_encoder_decoder
        kind = getattr(transformers, "AutoModelForSeq2SeqLM" if translates else CLASSES[TASK])
        model, report = kind.from_pretrained(**place, **options, output_loading_info=True)
        return model, {*report["missing_keys"], *(it[0] for it in report["mismatched_keys"])}

    def check_class(self, config: Any, name: str) -> None:
        """Transformers would compute its own class in place of a custom one."""
        saved = re.sub("^(FSDP|TF|Flax)", "", (config.architectures or [""])[0])
        has_code = CLASSES[TASK] in (getattr(config, "auto_map", None) or {})
        is_trusted = has_code and self.trust["trust_remote_code"]
        if not saved or hasattr(transformers, saved) or is_trusted:
            return
        cure = (
            "if you trust the code that it brings, pass `--parameter trust_remote_code=true`"
            if has_code
            else "call it from a function, and name that as `python:FILE.py:FUNCTION`"
        )
        raise ValueError(f"`{name}` is a `{saved}`, which is a custom class; {cure}")

    def load_plain(self, place: dict[str, Any], options: dict[str, Any]) -> tuple[Any, Any, Any]:
        model, missing = self.read(place, options)
        return model, transformers.AutoTokenizer.from_pretrained(**place, **self.trust), missing

    def load_adapter(self, place: dict[str, Any], options: dict[str, Any]) -> tuple[Any, Any, Any]:
        peft, revision = import_module("peft"), {"revision": JOB["revision"]}
        adapter = peft.PeftConfig.from_pretrained(NAME, **revision)
        weights = peft.load_peft_weights(NAME, device="cpu", **revision)
        saved = {re.sub(r"^base_model\.(model\.)?", "", name): it for name, it in weights.items()}
        self.virtual_tokens = adapter.num_virtual_tokens if adapter.is_prompt_learning else 0
        base = {"pretrained_model_name_or_path": adapter.base_model_name_or_path}
        base["revision"] = adapter.revision
        # An adapter does not say how many labels it has, but its head shows it.
        heads = ("classifier.out_proj", "classification_head.out_proj", "classifier", "score")
        sizes = [len(saved[f"{head}.weight"]) for head in heads if f"{head}.weight" in saved]
        config = transformers.AutoConfig.from_pretrained(
            **(place if has_file("config.json") else base), **self.trust
        )
        if sizes and sizes[0] != config.num_labels:
            config.num_labels = sizes[0]
        changes = {"config": config, "ignore_mismatched_sizes": True}
        model, missing = self.read(base, options | changes)
        words = place if has_file("tokenizer_config.json") else base
        tokenizer = transformers.AutoTokenizer.from_pretrained(**words, **self.trust)
        # An adapter that was trained with further tokens holds the larger table.
        table = model.get_input_embeddings().weight
        [name] = [name for name, it in model.named_parameters() if it is table]
        if len(saved.get(name, table)) != len(table):
            model.resize_token_embeddings(len(saved[name]), mean_resizing=False)
        model = peft.PeftModel.from_pretrained(model, NAME, **revision)
        return model, tokenizer, missing - saved.keys()

    def count_positions(self) -> float:
        stated = getattr(self.config.get_text_config(), "max_position_embeddings", None)
        positions = max(stated or 0, 0) or math.inf
        for name, table in self.model.named_modules():
            # RoBERTa and its like count their positions on from the padding's.
            if name.endswith(".position_embeddings") and getattr(table, "padding_idx", None):
                positions -= table.padding_idx + 1
        return positions - self.virtual_tokens

    def save(self) -> None:
        config = self.config.to_dict()
        (HERE / "config.json").write_text(json.dumps(config, default=str), encoding="utf-8")
        if TASK in ("qa", "ner"):
            self.tokenizer.save_pretrained(HERE)

    def forward(self, rows: list[dict[str, list[int]]]) -> list[Any]:
        """The logits of each row. Padding moves those of some networks, so none is padded."""
        # A decoder that knows no padding refuses any batch.
        takes_batches = getattr(self.config, "pad_token_id", None) is not None
        batches = defaultdict(list)
        for place, row in enumerate(rows):
            batches[len(row["input_ids"]) if takes_batches else place].append(place)
        logits: dict[int, Any] = {}
        for places in batches.values():
            logits.update(zip(places, self.forward_alike([rows[place] for place in places])))
        return [logits[place] for place in range(len(rows))]

    def forward_alike(self, rows: list[dict[str, list[int]]]) -> list[Any]:
        length = count(rows[0]["input_ids"])
        rows = [{**row, "attention_mask": [1] * length} for row in rows]
        taken = {"input_ids", "attention_mask", *self.tokenizer.model_input_names}
        batch = {
            key: torch.tensor([row[key] for row in rows], device=self.model.device)
            for key in taken.intersection(rows[0])
        }
        output = self.model(**batch)
        if TASK == "qa":
            logits = torch.stack([output.start_logits, output.end_logits], -1)
        else:
            logits = output.logits
        # The tokens of a tuned prompt have logits too.
        return list((logits[:, -length:] if TASK in ("qa", "ner") else logits).float().cpu())

    def classify(self, inputs: list[list[str]]) -> list[dict[str, Any]]:
        rows, cut = zip(*(encode(self.tokenizer, texts, self.limit) for texts in inputs))
        return [{"logits": a, "kept": b} for a, b in zip(self.forward(list(rows)), cut)]

    def write(self, given: Any) -> dict[str, Any]:
        chat = [{"role": "user", "content": given}] if isinstance(given, str) else given
        if isinstance(chat, dict):
            return self.write(" ".join(chat.values()))
        if self.tokenizer.chat_template:
            tokens = self.tokenizer.apply_chat_template(
                chat, add_generation_prompt=True, return_tensors="pt", return_dict=True
            )
        else:
            text = "\n\n".join(message["content"] for message in chat)
            tokens = self.tokenizer(text, return_tensors="pt", return_token_type_ids=False)
        length = count(tokens["input_ids"][0])
        start = 0 if self.config.is_encoder_decoder else length
        if max(length, start + 1) > self.positions:
            raise ValueError(f"the prompt has {length} tokens; the model holds {self.positions}")
        room = max(1, min(REPLY_TOKENS, self.context - start)) if self.context else REPLY_TOKENS
        # A suite's parameters have the names that servers know.
        options = dict(self.writing)
        limits = self.take_limits(options, start)
        stops, temperature = options.pop("stop", []), options.pop("temperature", 0)
        if "seed" in options:
            torch.manual_seed(options.pop("seed"))
        sampling = {"do_sample": temperature > 0, "temperature": temperature or None}
        most = int(min(min(limits, default=room), self.positions - start))
        options = {**sampling, "max_new_tokens": most, "tokenizer": self.tokenizer, **options}
        reply = self.model.generate(**tokens.to(self.model.device), **options)[0, start:]
        whole = text = self.tokenizer.decode(reply, skip_special_tokens=True)
        for stop in [stops] if isinstance(stops, str) else stops:
            text = text.partition(stop)[0]
        is_cut = most not in limits and len(reply) >= most and text == whole
        return {"output": text, "finish_reason": "length" if is_cut else "stop"}

    def take_limits(self, options: dict[str, Any], start: int) -> list[int]:
        """The limits on the reply that `options` hold, or else the model's own."""
        limits = [options.pop(key) for key in LIMITS if key in options]
        # `max_length` counts the prompt, or the token on which a translator starts.
        if "max_length" in options:
            limits.append(options.pop("max_length") - max(start, 1))
        own = self.model.generation_config
        # Transformers 4 says 20 of a model that states none.
        is_stated = start == 0 and own.max_length not in (None, 20)
        of_translator = own.max_length - 1 if is_stated else None
        return limits or [limit for limit in (own.max_new_tokens, of_translator) if limit][:1]

    def answer(self, inputs: list[Any]) -> list[Any]:
        if TASK == "generation":
            return [self.write(given) for given in inputs]
        if TASK in ("qa", "ner"):
            return [logits.flatten() for logits in self.forward(inputs)]
        return self.classify(inputs)


class SetFit:
    """Its head gives probabilities, which are turned back into logits."""

    def __init__(self) -> None:
        if TASK != "classification":
            raise ValueError(f"`{NAME}` is a classifier, and the task is `{TASK}`")
        # SetFit would take its encoder from the main branch, whatever the revision.
        names = ["*.json", "*.txt", "*.model", "*.safetensors", "*.bin", "*.pkl"]
        fetch = import_module("huggingface_hub").snapshot_download
        revision = JOB["revision"]
        folder = fetch(NAME, revision=revision, allow_patterns=names) if revision else NAME
        load = import_module("setfit").SetFitModel.from_pretrained
        self.model = load(folder, device=DEVICE, **PARAMETERS)
        self.body, head = self.model.model_body, self.model.model_head
        if not hasattr(head, "predict_proba"):
            raise ValueError(
                f"its head, a `{type(head).__name__}`, gives no probabilities; "
                "return its labels from a function, and name that as `python:FILE.py:FUNCTION`"
            )
        self.body.max_seq_length = JOB["max_length"] or self.body.max_seq_length
        self.is_multi = type(head).__name__ in ("MultiOutputClassifier", "ClassifierChain") or any(
            getattr(head, mark, False) for mark in ("multilabel_", "multitarget")
        )

    def probabilities(self, texts: list[str]) -> Any:
        found = torch.as_tensor(self.model.predict_proba(texts, as_numpy=True)).double()
        # A head for each label gives the probabilities of "no" and of "yes".
        return found[..., -1] if found.dim() == 3 else found

    def save(self) -> None:
        columns = range(self.probabilities(["a"]).shape[1])
        classes = columns if self.is_multi else getattr(self.model.model_head, "classes_", columns)
        names = self.model.labels
        if names and any(not isinstance(it, str) and it not in range(len(names)) for it in classes):
            found = ", ".join(map(str, classes))
            raise ValueError(f"its head's classes ({found}) are no places among its `labels`")
        labels = [names[int(it)] if names and not isinstance(it, str) else it for it in classes]
        config: dict[str, Any] = {"id2label": dict(enumerate(map(str, labels)))}
        if self.is_multi:
            config["problem_type"] = "multi_label_classification"
        (HERE / "config.json").write_text(json.dumps(config), encoding="utf-8")

    def answer(self, inputs: list[list[str]]) -> list[Any]:
        texts = [" ".join(fields) for fields in inputs]
        found = self.probabilities(texts).clamp(1e-300, 1 - 1e-16)
        logits = found.logit() if self.is_multi else found.log()
        cut = [encode(self.body.tokenizer, [text], self.body.max_seq_length)[1] for text in texts]
        return [{"logits": a, "kept": b} for a, b in zip(logits, cut)]


def knows_words(tokenizer: Any) -> bool:
    """For a folder that has no tokenizer, transformers makes up one of special tokens alone."""
    special = {*tokenizer.get_added_vocab(), "▁"}
    return len(tokenizer) >= FEW_TOKENS or not special.issuperset(tokenizer.get_vocab())


def count(tokens: Any) -> int:
    if len(tokens) == 0:
        raise ValueError("the input has no tokens")
    return len(tokens)


def has_file(name: str) -> bool:
    if JOB["revision"] is None:
        return (Path(NAME) / name).exists()
    hub = import_module("huggingface_hub")
    try:
        return bool(hub.hf_hub_download(NAME, name, revision=JOB["revision"]))
    except hub.errors.EntryNotFoundError:
        return False


def encode(tokenizer: Any, texts: list[str], limit: int) -> tuple[Any, list[int] | None]:
    """The tokens of a text or a pair; and their ids again, if it was cut."""
    if len(texts) > 2:
        raise ValueError(f"`join: pair` needs two fields, and there are {len(texts)}")

    def tokens(most: int) -> dict[str, list[int]]:
        # Outside a batch, an empty second text would count as none.
        batch = tokenizer(*([text] for text in texts), truncation=True, max_length=most)
        return {key: rows[0] for key, rows in batch.items()}

    whole = tokens(limit + 1)
    if len(whole["input_ids"]) <= limit:
        return whole, None
    kept = tokens(limit)
    return kept, kept["input_ids"]


def answer(inputs: list[Any]) -> list[Any]:
    with torch.inference_mode():
        return _loaded.answer(inputs)


if DEVICE == "cuda" and not torch.cuda.is_available():
    raise ValueError("`--device cuda` needs a GPU, and this Python's torch finds none")
torch.set_num_threads(JOB["threads"])
transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()
_loaded = SetFit() if JOB["packaging"] == "setfit" else Network()
_loaded.save()
