"""The collectors and items of the pytest plug-in."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

import pytest

from ._convert import Conversion
from ._errors import Error
from ._options import Options
from ._results import baselines
from ._run import finisher
from ._session import Session
from .pytest_plugin import Declared

#: Whether it is an evaluation, and its name. A test and an evaluation may have the same.
Key = tuple[bool, str]

_REMOVED = {
    "outcome": "failure",
    "message": "the baseline gates it, and the suite no longer has it",
    "output": "Save a new baseline, or pass `allow_unpaired=True`.",
}


class SuiteTests(pytest.Collector):
    """The first of its items to run asks the model for all that are selected."""

    def __init__(self, *, declared: Declared | None = None, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        declared = declared or Declared(self.path, None, None, {})
        option = self.config.getoption
        self.suite = declared.suite
        if not isinstance(self.suite, Conversion) and (self.path.parent / self.suite).is_file():
            self.suite = self.path.parent / self.suite
        self.model = option("checklist_model") or declared.model
        self.limit = option("checklist_max_failure_rate")
        if self.limit is None:
            self.limit = declared.max_failure_rate
        self.options: Options = {**declared.options, "progress": False}
        if option("checklist_model"):
            self.options.update({"labels": None, "tuples": None})
        if option("checklist_samples") is not None:
            self.options["samples"] = option("checklist_samples")
        if option("checklist_trust"):
            self.options["trust"] = True
        self.opened: Session | None = None
        self.standings: dict[Key, dict[str, Any]] = {}
        self.raised: Exception | None = None

    def collect(self) -> Iterator[pytest.Item]:
        if self.limit is not None and not 0 <= self.limit <= 1:
            raise self.CollectError(f"`max_failure_rate` is from 0 to 1, not {self.limit}")
        if self.options.get("shard") is not None:
            raise self.CollectError("a `shard` checks no gate; pytest-xdist spreads the tests")
        listing: Options = {**self.options, "labels": None, "tuples": None}
        try:
            with closing(Session(self.suite, None, listing)) as session:
                tests, evaluations = session.tests, session.evaluations
            own = {(False, it["name"]) for it in tests} | {(True, it) for it in evaluations}
            removed = [key for key in self.gated_in_baseline() if key not in own]
        except Error as error:
            raise self.CollectError(str(error)) from None
        for test in tests:
            yield self.item((False, test["name"]), test["name"], test["capability"])
        for name in evaluations:
            yield self.item((True, name), f"evaluation {name}", "evaluation")
        for name, why in self.suite.skipped.items() if isinstance(self.suite, Conversion) else ():
            left_out = {"outcome": "skipped", "message": f"it was not converted: {why}"}
            self.standings[False, name] = left_out | {"output": "", "is_gated": False}
            yield self.item((False, name), name, "unconverted")
        for key in removed:
            self.standings[key] = _REMOVED
            yield self.item(key, f"removed {key[1]}", "baseline")

    def gated_in_baseline(self) -> list[Key]:
        """What a run of the whole suite must pair, as `--baseline` has it."""
        baseline = self.options.get("baseline")
        if baseline is None or self.options.get("only") or self.options.get("allow_unpaired"):
            return []
        return list(dict.fromkeys(key for it in baselines(baseline) for key in it._gated()))

    def item(self, key: Key, name: str, keyword: str) -> SuiteItem:
        # In a class, pytest drops the first parameter as `self`, unless one is positional only.
        def test(_: None = None, /, *, request: pytest.FixtureRequest) -> None:
            __tracebackhide__ = True
            model = self.model
            if model is None:
                model = request.getfixturevalue("checklist_model")
            item.judge(self.standing(key, model), self.limit)

        name = "".join(it if it.isprintable() else " " for it in name).replace("::", ":")
        item: SuiteItem = SuiteItem.from_parent(self, name=name, callobj=test)
        item.key = key
        item.extra_keyword_matches.add(keyword)
        return item

    def standing(self, key: Key, model: object) -> dict[str, Any]:
        __tracebackhide__ = True
        if self.raised is not None:
            pytest.fail(f"not run, after the suite's first failure: {self.raised!r}", pytrace=False)
        if key not in self.standings:
            # A worker of pytest-xdist cannot know which of the items it will be given.
            items = [] if hasattr(self.config, "workerinput") else self.session.items
            own = [it.key for it in items if isinstance(it, SuiteItem) and it.parent is self]
            own = [other for other in own if other not in self.standings]
            try:
                self.run([name for _, name in (key, *own)], model)
            except Exception as error:
                self.raised = error
                raise
        return self.standings[key]

    def run(self, names: list[str], model: object) -> None:
        __tracebackhide__ = True
        finish = finisher(self.options)
        self.opened = self.opened or Session(self.suite, model, self.options)
        # A comparison weighs all tests together, whichever of them this process was given.
        is_compared = self.options.get("baseline") is not None
        results = finish(self.opened.run(only=None if is_compared else list(dict.fromkeys(names))))
        whole = (gate for gate in results.gates if gate.slice is None)
        gated = {gate.scope for gate in whole if gate.measure == "failure_rate"}
        # No limit holds for a test that nobody has accepted yet.
        gated |= {test["name"] for test in results._saved["tests"] if test.get("proposed")}
        standings = iter(json.loads(results._native.standings(None)))
        for test in results.tests:
            own = {"rate": test.failure_rate, "is_gated": test.name in gated}
            self.standings[False, test.name] = next(standings) | own
        for evaluation in results.evaluations:
            self.standings[True, evaluation.name] = next(standings)

    def teardown(self) -> None:
        if self.opened is not None:
            self.opened.close()
        self.opened = None


class SuiteFile(SuiteTests, pytest.File):
    pass


class SuiteItem(pytest.Function):
    key: Key

    def judge(self, standing: dict[str, Any], limit: float | None) -> None:
        """Passes, fails and skips as the JUnit report does."""
        __tracebackhide__ = True
        outcome, message, rate = standing["outcome"], standing["message"], standing.get("rate")
        if rate is not None:
            self.user_properties.append(("failure_rate", rate))
        if limit is not None and standing.get("is_gated") is False:
            if rate is None and outcome == "skipped":
                outcome = "failure"
            elif rate is not None and rate > limit and outcome == "passed":
                outcome, message = "failure", f"{rate:.2%} fail, over the limit of {limit:.2%}"
            elif limit < 1 and outcome == "passed" and standing["judged"] < standing["needed"]:
                outcome = "failure"
                message = "too few cases were judged: {judged}, of {needed} needed"
                message = message.format_map(standing)
        if outcome in ("error", "failure"):
            pytest.fail(f"{message}\n\n{standing['output']}", pytrace=False)
        self.add_report_section("call", "checklist", standing["output"])
        if outcome == "skipped":
            (pytest.xfail if "; known: " in message else pytest.skip)(message)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name

    def _traceback_filter(self, excinfo: pytest.ExceptionInfo[BaseException]) -> Any:
        """Starts at the model's own code, if it is the model that raised."""
        entries, here = excinfo.traceback, Path(__file__).parent
        ours = [at for at, entry in enumerate(entries) if Path(entry.path).parent == here]
        return entries[ours[-1] + 1 :] or entries[-1:] if ours else entries.filter(excinfo)
