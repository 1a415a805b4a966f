"""The other ways to run the model. Each function here runs in a process of one peer's own.

The libraries are imported late, so that a peer's memory holds only those that it needs.
"""

import resource
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import lru_cache
from importlib import import_module
from pathlib import Path
from typing import Any

from machine import Cost

MAX_TOKENS = 512

PIPELINE = "transformers pipeline"
PYTORCH = "PyTorch, sorted by length"
ONNX_RUNTIME = "ONNX Runtime f32"
OPENVINO = "OpenVINO f32"
PEERS = (PIPELINE, PYTORCH, ONNX_RUNTIME, OPENVINO)

# Arrays of token ids and of the attention mask → an array of logits.
Forward = Callable[[Any, Any], Any]
# Texts and a batch size → the probability of each text's top label.
Classify = Callable[[Sequence[str], int], list[float]]


@dataclass(frozen=True)
class Setup:
    """`streams` batches run at once, and share the `threads` equally."""

    peer: str
    folder: Path
    threads: int
    streams: int = 1


def export(model: str, folder: Path) -> None:
    """Saves the model into `folder` for every peer: its weights, its tokenizer and an ONNX graph."""
    torch, transformers = import_module("torch"), import_module("transformers")
    tokenizer = transformers.AutoTokenizer.from_pretrained(model)
    network = transformers.AutoModelForSequenceClassification.from_pretrained(
        model, attn_implementation="eager"
    )
    tokenizer.save_pretrained(folder)
    network.save_pretrained(folder)
    names = ["input_ids", "attention_mask"]
    example = tokenizer(["a short text", "a"], padding=True, return_tensors="pt")
    torch.onnx.export(
        network,
        tuple(example[name] for name in names),
        folder / "model.onnx",
        input_names=names,
        output_names=["logits"],
        dynamic_axes={name: {0: "batch", 1: "tokens"} for name in names} | {"logits": {0: "batch"}},
        dynamo=False,
    )


def token_ids(folder: Path, texts: Sequence[str]) -> list[list[int]]:
    return [encoding.ids for encoding in _tokenizer(folder).encode_batch_fast(list(texts))]


def measure(setup: Setup, texts: Sequence[str], batch_size: int) -> tuple[Cost, list[float]]:
    """Times a loaded and warm peer from texts to probabilities."""
    cpu_start = time.process_time()
    classify = _load(setup)
    classify(texts[: 2 * setup.streams], batch_size)
    start = time.perf_counter()
    probabilities = classify(texts, batch_size)
    seconds = time.perf_counter() - start
    peak_bytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
    return Cost(seconds, time.process_time() - cpu_start, peak_bytes), probabilities


@lru_cache
def _tokenizer(folder: Path) -> Any:
    tokenizer = import_module("tokenizers").Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(MAX_TOKENS)
    return tokenizer


@lru_cache
def _load(setup: Setup) -> Classify:
    if setup.peer == PIPELINE:
        return _pipeline(setup)
    forward = {PYTORCH: _pytorch, ONNX_RUNTIME: _onnx_runtime, OPENVINO: _openvino}[setup.peer]
    return _sorted_batches(setup, forward(setup))


def _pipeline(setup: Setup) -> Classify:
    import_module("torch").set_num_threads(setup.threads)
    pipeline = import_module("transformers").pipeline(
        "text-classification", model=str(setup.folder), device="cpu"
    )
    return lambda texts, batch_size: [
        answer["score"] for answer in pipeline(list(texts), batch_size=batch_size, truncation=True)
    ]


def _sorted_batches(setup: Setup, forward: Forward) -> Classify:
    numpy = import_module("numpy")
    pool = ThreadPoolExecutor(setup.streams)

    def classify_batch(batch: list[list[int]]) -> Any:
        ids = numpy.zeros((len(batch), len(batch[0])), numpy.int64)
        mask = numpy.zeros_like(ids)
        for row, tokens in enumerate(batch):
            ids[row, : len(tokens)], mask[row, : len(tokens)] = tokens, 1
        logits = forward(ids, mask)
        return 1 / numpy.exp(logits - logits.max(axis=1, keepdims=True)).sum(axis=1)

    def classify(texts: Sequence[str], batch_size: int) -> list[float]:
        ids = token_ids(setup.folder, texts)
        order = sorted(range(len(ids)), key=lambda text: -len(ids[text]))
        starts = range(0, len(order), batch_size)
        batches = ([ids[text] for text in order[start : start + batch_size]] for start in starts)
        found = dict(zip(order, numpy.concatenate(list(pool.map(classify_batch, batches)))))
        return [float(found[text]) for text in range(len(ids))]

    return classify


def _pytorch(setup: Setup) -> Forward:
    torch, transformers = import_module("torch"), import_module("transformers")
    network = transformers.AutoModelForSequenceClassification.from_pretrained(setup.folder)

    def forward(ids: Any, mask: Any) -> Any:
        torch.set_num_threads(setup.threads // setup.streams)
        with torch.inference_mode():
            return network(torch.from_numpy(ids), torch.from_numpy(mask)).logits.numpy()

    return forward


def _onnx_runtime(setup: Setup) -> Forward:
    runtime = import_module("onnxruntime")
    options = runtime.SessionOptions()
    options.intra_op_num_threads = setup.threads // setup.streams
    session = runtime.InferenceSession(setup.folder / "model.onnx", options)
    return lambda ids, mask: session.run(None, {"input_ids": ids, "attention_mask": mask})[0]


def _openvino(setup: Setup) -> Forward:
    options = {
        "INFERENCE_PRECISION_HINT": "f32",
        "INFERENCE_NUM_THREADS": setup.threads,
        "NUM_STREAMS": setup.streams,
    }
    core = import_module("openvino").Core()
    network = core.compile_model(setup.folder / "model.onnx", "CPU", options)
    idle = [network.create_infer_request() for _ in range(setup.streams)]

    def forward(ids: Any, mask: Any) -> Any:
        request = idle.pop()
        request.start_async({"input_ids": ids, "attention_mask": mask})
        request.wait()
        logits = request.get_output_tensor().data.copy()
        idle.append(request)
        return logits

    return forward
