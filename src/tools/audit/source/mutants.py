"""Serves mutants of a learner's source to `checklist`. cosmic-ray's operators make them.

This process never runs the user's code. On `fork`, a child takes over the pipes and serves the
requests of `estimator.py` with one mutant in place of the source, in memory only. When the child
is closed, or dies, this process gives the reply that is due.
"""

from __future__ import annotations

import ast
import contextlib
import importlib
import importlib.machinery
import importlib.metadata
import importlib.util
import json
import os
import signal
import sys
import threading
import time
from collections.abc import Iterator
from types import FrameType
from typing import Any, NoReturn, TextIO

from estimator import Refusal, Session, answer, say
from shim import FreshLoader, take_streams

CLOSED = 77
# What a mutant may add to the memory of this process. `2 << 40` is one edit away from `2 * 40`.
SPARE_BYTES = 2 << 30


def operators() -> dict[str, Any]:
    try:
        from cosmic_ray.operators.provider import OperatorProvider
    except ImportError as error:
        cure = f"run `{sys.executable} -m pip install cosmic-ray`, or pass another `--python`"
        raise Refusal(f"the mutants are made by cosmic-ray: {error}", cure) from None
    provider = OperatorProvider()
    return {name: provider[name]() for name in provider if not provider[name].arguments()}


def annotations_of(tree: ast.AST) -> Iterator[tuple[tuple[int, int], tuple[int, int]]]:
    for node in ast.walk(tree):
        for part in (getattr(node, "annotation", None), getattr(node, "returns", None)):
            if part is not None:
                yield (part.lineno, part.col_offset), (part.end_lineno, part.end_col_offset)


def statements_of(tree: ast.AST) -> list[tuple[int, int]]:
    """The first and last line of each statement, the shortest first."""
    spans = (
        (min(part.lineno for part in [node, *getattr(node, "decorator_list", [])]), node.end_lineno)
        for node in ast.walk(tree)
        if isinstance(node, ast.stmt)
    )
    return sorted(((a, b or a) for a, b in spans), key=lambda span: span[1] - span[0])


def is_installed(path: str) -> bool:
    return "site-packages" in path or "dist-packages" in path


class Parent(Session):
    """What is done once for all mutants."""

    def read(self, path: str, modules: list[str]) -> None:
        """Reads the source, and imports the packages that the learner is known to need."""
        self.source_path = os.path.realpath(path)
        self.operators = operators()
        if not hasattr(os, "fork"):
            raise Refusal("`--source` needs a system with `fork`", "use Linux, macOS or WSL")
        with open(path, "rb") as file:
            try:
                self.source = importlib.util.decode_source(file.read())
                self.tree = ast.parse(self.source, path)
            except (SyntaxError, ValueError) as error:
                message = f"`{path}` is not valid Python: {error}"
                raise Refusal(message, "name the learner's source file") from None
        # An installed source could come in with them, and then no mutant would take its place.
        for name in ["cosmic_ray.mutating"] + ([] if is_installed(self.source_path) else modules):
            with contextlib.suppress(Exception):
                importlib.import_module(name)

    def sites(self) -> dict[str, Any]:
        from cosmic_ray.ast import ast_nodes, get_ast

        nodes = list(ast_nodes(get_ast(self.source)))
        hints, statements = list(annotations_of(self.tree)), statements_of(self.tree)
        lines, sites = self.source.split("\n"), []
        for name, operator in self.operators.items():
            starts = (start for node in nodes for start, _ in operator.mutation_positions(node))
            for occurrence, (line, column) in enumerate(starts):
                offset = len(lines[line - 1][:column].encode())
                if any(start <= (line, offset) < end for start, end in hints):
                    continue
                span = next((it for it in statements if it[0] <= line <= it[1]), (line, line))
                place = {"line": line, "column": column + 1, "statement": span}
                before = lines[line - 1].strip()
                sites.append(
                    {"operator": name, "occurrence": occurrence, "before": before, **place}
                )
        return {"tool": f"cosmic-ray {importlib.metadata.version('cosmic-ray')}", "sites": sites}

    def close(self) -> None:
        """No child is open."""

    def is_fork(self) -> bool:
        return False


class Child(Session):
    """One mutant, or the unchanged source."""

    def __init__(self, parent: Parent) -> None:
        self.parent = parent
        self.compiled_as: str | None = None
        self.lines: set[int] = set()
        self.slowest = 0.0

    def fork(self, site: dict[str, Any] | None, traces: bool) -> str:
        """Puts the mutant in place of the source, and gives its changed line."""
        from cosmic_ray.mutating import mutate_code

        code = self.parent.source
        if site:
            code = mutate_code(code, self.parent.operators[site["operator"]], site["occurrence"])
        for loader in (importlib.machinery.SourceFileLoader, FreshLoader):
            self.intercept(loader, code)
        if traces:
            threading.settrace(self.trace)
            sys.settrace(self.trace)
        else:
            limit_memory()
        pairs = zip(self.parent.source.split("\n"), code.split("\n"))
        changed = next((after for before, after in pairs if before != after), "")
        return changed.strip() if code.count("\n") >= self.parent.source.count("\n") else ""

    def intercept(self, kind: Any, code: str) -> None:
        usual = kind.get_code

        def get_code(loader: Any, name: str) -> Any:
            if os.path.realpath(loader.path) != self.parent.source_path:
                return usual(loader, name)
            self.compiled_as = loader.path
            return compile(code, loader.path, "exec", dont_inherit=True)

        kind.get_code = get_code

    def trace(self, frame: FrameType, event: str, _: Any) -> Any:
        if frame.f_code.co_filename != self.compiled_as:
            return None
        if event == "line":
            self.lines.add(frame.f_lineno)
        return self.trace

    def seen(self) -> dict[str, Any]:
        files = {
            name: getattr(it, "__dict__", {}).get("__file__")
            for name, it in sys.modules.copy().items()
        }
        return {
            "is_imported": self.compiled_as is not None,
            "lines": sorted(self.lines),
            "modules": [name for name, file in files.items() if is_installed(str(file))],
            "slowest_seconds": self.slowest,
        }

    def close(self) -> NoReturn:
        os._exit(CLOSED)

    def is_fork(self) -> bool:
        return True

    def serve(self, request: dict[str, Any], requests: TextIO, replies: TextIO) -> None:
        seconds = request.pop("seconds")
        say(replies, answer(self, request))
        for line in requests:
            start = time.process_time()
            # The signal ends the process even inside C code. Unlike the clock, the processor's
            # time does not depend on what else the machine is doing.
            signal.setitimer(signal.ITIMER_PROF, seconds)
            reply = answer(self, json.loads(line))
            signal.setitimer(signal.ITIMER_PROF, 0)
            self.slowest = max(self.slowest, time.process_time() - start)
            say(replies, reply)


def limit_memory() -> None:
    """Only Linux says how much is in use, and keeps to the limit."""
    import resource

    with contextlib.suppress(OSError, ValueError), open("/proc/self/statm") as sizes:
        most = int(sizes.read().split()[0]) * resource.getpagesize() + SPARE_BYTES
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_AS, (most, most))


def last_reply(status: int) -> dict[str, Any]:
    code = os.waitstatus_to_exitcode(status)
    if code == CLOSED:
        return {"done": None}
    if code == -signal.SIGPROF:
        return {"raised": "it ran past the time limit"}
    ending = f"on signal {-code}" if code < 0 else f"with status {code}"
    return {"raised": f"its process ended {ending}"}


def serve() -> None:
    # A pool of threads does not survive a fork, and the mutants already run side by side.
    for library in ("OMP", "OPENBLAS", "MKL"):
        os.environ[f"{library}_NUM_THREADS"] = "1"
    requests, replies = take_streams()
    say(replies, {"done": None})
    parent = Parent()
    for request in map(json.loads, requests):
        if request["do"] != "fork":
            say(replies, answer(parent, request))
        elif pid := os.fork():
            say(replies, last_reply(os.waitpid(pid, 0)[1]))
        else:
            try:
                Child(parent).serve(request, requests, replies)
            finally:
                os._exit(1)
