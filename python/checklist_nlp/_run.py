"""One run of one suite."""

from __future__ import annotations

import os
from collections.abc import Callable
from contextlib import closing
from typing import TYPE_CHECKING

from ._errors import InputError
from ._options import Options
from ._results import Results, baselines
from ._session import Session, Suite, log

if TYPE_CHECKING:
    from typing_extensions import Unpack


def run(suite: Suite, model: object = None, **options: Unpack[Options]) -> Results:
    """Runs a suite: a YAML file, the name of a shipped one, or what `from_checklist` returns.

    `model` is a function from a list of texts to their probabilities or labels, a pipeline of
    transformers, an estimator of scikit-learn, or a spec such as `hf:OWNER/NAME`. By default it is
    the suite's own. `labels` names its columns, if it does not. The other options are the flags of
    `checklist run`: `samples=100`, `only=["Negation"]`, `label_map={0: "negative"}`, `trust=True`.

    Failing cases and missed gates are findings, and raise nothing: see `Results.check`. What the
    model raises comes through as it is.
    """
    finish = finisher(options)
    shard = options.get("shard")
    if shard is not None and options.get("margin") is not None:
        raise InputError("`margin` looks at all the cases of a test, so it cannot go with `shard`")
    if shard is not None and not isinstance(shard, str):
        shard = "/".join(map(str, shard))
    with closing(Session(suite, model, options)) as session:
        return finish(session.run(shard=shard))


def finisher(options: Options) -> Callable[[Results], Results]:
    """What is left to do with whole results. A missing file is refused now, not after the run."""
    before = [it._native for it in baselines(options.get("baseline"))]
    sheet = options.get("reviewed")
    if sheet is not None and not os.path.exists(sheet):
        raise InputError(f"cannot read `{os.fspath(sheet)}`: no such file")

    def finish(results: Results) -> Results:
        if before or sheet is not None:
            results = Results(results._native.amended(sheet, before, allow_unpaired))
        if results.exit_code == 3:
            log.warning("some cases got no valid answer: %s", results._faults("error")[0])
        return results

    allow_unpaired = options.get("allow_unpaired", False)
    return finish
