"""Serves one function of a user's file to `checklist`, in JSON Lines.

Run as `python -c SOURCE FILE FUNCTION`. It first says which orders of labels it found. Then each
line in is a list of inputs, and each line out holds their rows or an error.
"""

from __future__ import annotations

import importlib.machinery
import importlib.util
import json
import os
import sys
import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping
from enum import Enum
from typing import Any, TextIO

LABEL_NAMES = ("labels", "LABELS", "classes", "CLASSES")


def take_streams() -> tuple[TextIO, TextIO]:
    """Keeps the pipes for the protocol, so that not even C code can print into them."""
    requests = os.fdopen(os.dup(0), encoding="utf-8", newline="\n")
    replies = os.fdopen(os.dup(1), "w", encoding="utf-8")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    return requests, replies


class FreshLoader(importlib.machinery.SourceFileLoader):
    """Ignores cached bytecode, which outlives an edit of the same size within one second."""

    def get_code(self, fullname: str) -> Any:
        return compile(self.get_data(self.path), self.path, "exec", dont_inherit=True)


def load(path: str) -> Any:
    sys.argv = [path]
    sys.path.insert(0, os.path.dirname(path))
    name = os.path.splitext(os.path.basename(path))[0]
    if name in sys.modules:
        name = f"{name}_under_test"
    spec = importlib.util.spec_from_file_location(name, path, loader=FreshLoader(name, path))
    assert spec is not None and spec.loader is not None
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    # A pickle that the file wrote when run as a script looks for its helpers in `__main__`.
    vars(sys.modules["__main__"])["__getattr__"] = lambda key: getattr(module, key)
    spec.loader.exec_module(module)
    return module


def find(module: Any, dotted: str) -> Callable[[list[Any]], Any]:
    found = module
    for part in dotted.split("."):
        if not hasattr(found, part):
            public = [name for name in dir(found) if not name.startswith("_")]
            names = [name for name in public if callable(getattr(found, name, None))]
            sys.exit(f"there is no `{dotted}`; the functions are: {', '.join(names)}")
        found = getattr(found, part)
    if not callable(found):
        sys.exit(f"`{dotted}` is not a function")
    function: Callable[[list[Any]], Any] = found
    return function


def plain(value: Any) -> Any:
    """The value in the types of JSON."""
    if isinstance(value, Enum):
        return value.value if isinstance(value.value, str) else value.name
    if value is None or isinstance(value, (str, bool, int, float)):
        return value
    if isinstance(value, bytes):
        return value.decode()
    if isinstance(value, Mapping):
        return {name_of(key): plain(item) for key, item in value.items()}
    if hasattr(value, "columns") and hasattr(value, "to_dict"):
        return plain(value.to_dict("records"))
    if hasattr(value, "tolist"):
        return plain(value.tolist())
    if hasattr(value, "numpy"):
        return plain(value.numpy())
    if isinstance(value, Iterable):
        return [plain(item) for item in value]
    raise TypeError(f"the function returned a {type(value).__name__}, which is no answer")


def name_of(label: Any) -> str:
    value = plain(label)
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return value if isinstance(value, str) else json.dumps(value)


def label_orders(module: Any, function: Any) -> Iterator[dict[str, Any]]:
    """Every list that may name the function's columns, the likeliest first."""
    places = [(getattr(function, "__self__", None), "classes_", "the model's `classes_`")]
    places += [(function, "labels", "the function's `labels`")]
    places += [(module, name, f"`{name}`") for name in LABEL_NAMES]
    places += [
        (value, "classes_", f"`{name}.classes_`")
        for name, value in vars(module).items()
        if hasattr(type(value), "predict")
    ]
    for owner, attribute, source in places:
        try:
            found = getattr(owner, attribute)
            if isinstance(found, (str, set, frozenset)):
                continue
            names = [name_of(found[position]) for position in range(len(found))]
        except (AttributeError, LookupError, TypeError, ValueError):
            continue  # It is absent, or some other thing of the same name.
        # With repeats it is the labels of a training set.
        if 1 < len(names) == len(set(names)):
            yield {"source": source, "labels": names}


def rows_of(result: Any) -> Any:
    rows = plain(result)
    # CheckList's wrappers return a pair: the predictions, and their probabilities.
    if isinstance(result, tuple) and len(rows) == 2 and all(isinstance(x, list) for x in rows):
        labels, table = rows
        if len(labels) == len(table) and all(isinstance(row, (list, dict)) for row in table):
            return [{"label": a, "probabilities": b} for a, b in zip(labels, table)]
    return rows


def describe(error: BaseException, path: str) -> str:
    frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == path]
    place = f" ({os.path.basename(path)}:{frames[-1].lineno})" if frames else ""
    return f"{type(error).__name__}: {error}{place}"


def serve(path: str, dotted: str) -> None:
    requests, replies = take_streams()

    def say(message: dict[str, Any]) -> None:
        # The new line ends anything that the interpreter printed while it started.
        print("\n" + json.dumps(message), file=replies, flush=True)

    try:
        module = load(path)
    except Exception as error:  # noqa: BLE001 (the user's code may raise anything)
        say({"raised": describe(error, path)})
        return
    function = find(module, dotted)
    say({"ready": list(label_orders(module, function))})
    for line in requests:
        try:
            say({"rows": rows_of(function(json.loads(line)))})
        except Exception as error:  # noqa: BLE001 (the user's code may raise anything)
            say({"raised": describe(error, path)})


if __name__ == "__main__":
    serve(*sys.argv[1:3])
