"""`run`: its options, its errors, Ctrl-C, threads and the cache."""

import os
import signal
import subprocess
import sys
import threading
import traceback
from pathlib import Path
from typing import Any

import pytest
from toys import COUNTS, SUITE, counts, findings, keywords

import checklist_nlp
from checklist_nlp import InputError, ModelError, run

#: A model that says when it is asked, and then never answers.
STUCK = """
import pathlib, time
def stuck(texts):
    pathlib.Path("asked").write_text("yes")
    time.sleep(600)
"""


def test_a_function_and_its_spec_give_the_counts_worked_out_beforehand() -> None:
    here, apart = run("suite.yaml", keywords), run(Path("suite.yaml"), "python:toys.py:keywords")
    assert counts(here) == COUNTS
    assert findings(here) == findings(apart)


def test_keywords_are_the_flags_of_the_command() -> None:
    def numbered(texts: list[str]) -> list[list[float]]:
        return [[row["POSITIVE"], row["NEGATIVE"]] for row in keywords(texts)]

    mapped = run("suite.yaml", numbered, label_map={0: "positive", 1: "negative"}, threads=1)
    assert counts(mapped) == COUNTS
    narrow = run("suite.yaml", keywords, only=["Negation", "shouting"], samples=5, seed=3)
    assert [(it.name, it.passed + it.failed) for it in narrow.tests] == [
        ("negated praise", 5),
        ("shouting", 5),
    ]
    assert narrow.to_dict()["seed"] == 3


def test_a_shipped_suite_runs_on_the_rows_of_a_file() -> None:
    Path("my=rows.csv").write_text("body,mood,part\ngood,positive,a\nbad,positive,a\nso,negative,b")
    data = {"reviews": Path("my=rows.csv")}
    results = run(
        "sentiment", keywords, samples=3, data=data, text="body", label="mood", where={"part": "a"}
    )
    assert [(it.rows, it.top_k[1]) for it in results.evaluations] == [(2, 0.5)]
    rows = results.to_pandas("rows")
    assert dict(zip(rows.text, rows.correct)) == {"good": True, "bad": False}


@pytest.mark.parametrize(
    ("options", "kind", "words"),
    [
        ({"sample": 3}, TypeError, "did you mean `samples`"),
        ({"html": "a.html"}, TypeError, "results.save"),
        ({"samples": 0}, InputError, "`samples` cannot be 0"),
        ({"timeout": -1}, InputError, "`timeout` cannot be -1"),
        ({"device": "tpu"}, InputError, "choose from cpu, cuda"),
        ({"no_cache": True, "cache_key": "a"}, InputError, "cannot go with"),
        ({"where": "split=test"}, TypeError, "takes a dict"),
        ({"only": "Negaton"}, InputError, "did you mean `Negation`"),
        ({"only": []}, ValueError, "empty"),
        ({"shard": (3, 2)}, InputError, "K from 1 to N"),
        ({"baseline": "absent.json"}, InputError, "no such file"),
    ],
)
def test_a_bad_option_is_refused_before_the_model_is_asked(
    options: Any, kind: type[Exception], words: str
) -> None:
    with pytest.raises(kind, match=words):
        run("suite.yaml", lambda texts: 1 / 0, **options)


def test_an_error_in_the_suite_names_its_line_and_its_cure() -> None:
    Path("suite.yaml").write_text(Path("suite.yaml").read_text().replace("a {good}", "a {god}"))
    with pytest.raises(InputError, match=r"(?s)suite\.yaml:23.*did you mean `good`"):
        run("suite.yaml", keywords)


def test_a_suite_runs_no_code_unless_it_is_trusted() -> None:
    suite = Path("suite.yaml").read_text()
    Path("own.yaml").write_text(suite + "model: python:toys.py:keywords")
    Path("edit.yaml").write_text(suite.replace("{case: {to: upper}}", "{python: toys.py:keywords}"))
    for path, model in [("own.yaml", None), ("edit.yaml", keywords)]:
        with pytest.raises(InputError, match="may not name"):
            run(path, model)
    assert counts(run("own.yaml", trust=True)) == COUNTS


def test_an_exception_of_the_model_comes_through_with_its_traceback() -> None:
    mine = LookupError("no such word")

    def vocabulary(text: str) -> None:
        if "not" in text:
            raise mine

    def model(texts: list[str]) -> Any:
        for text in texts:
            vocabulary(text)
        return keywords(texts)

    with pytest.raises(LookupError) as caught:
        run("suite.yaml", model)
    assert caught.value is mine
    assert [it.name for it in traceback.extract_tb(mine.__traceback__)][-2:] == [
        "model",
        "vocabulary",
    ]


def test_a_model_that_answers_too_few_is_refused_and_a_bad_answer_is_an_errored_case() -> None:
    with pytest.raises(ModelError, match="returned 0 rows for 1 input"):
        run("suite.yaml", lambda texts: [])

    def patchy(texts: list[str]) -> Any:
        void = {"positive": float("nan"), "negative": 0.5}
        return [void if "not fine" in it else row for it, row in zip(texts, keywords(texts))]

    results = run("suite.yaml", patchy)
    assert (results["negated praise"].errored, results.exit_code) == (4, 3)
    with pytest.raises(ModelError, match="4 cases got no valid answer"):
        results.check()


def test_the_model_is_called_on_the_callers_thread_and_may_start_a_run_of_its_own() -> None:
    threads, inner = set(), []

    def model(texts: list[str]) -> Any:
        threads.add(threading.get_ident())
        inner.append(counts(run("suite.yaml", keywords)))
        return keywords(texts)

    assert counts(run("suite.yaml", model)) == inner[0] == COUNTS
    assert threads == {threading.get_ident()}


def test_other_threads_run_while_rust_works() -> None:
    """Rust cannot read the suite until a thread of Python's has written it."""
    os.mkfifo("pipe.yaml")
    suite = Path("suite.yaml").read_text()
    writer = threading.Thread(target=Path("pipe.yaml").write_text, args=[suite])
    writer.start()
    assert counts(run("pipe.yaml", "python:toys.py:keywords")) == COUNTS
    writer.join()


@pytest.mark.parametrize("resume", [False, True])
def test_an_unfinished_run_goes_on_only_on_request(
    resume: bool, caplog: pytest.LogCaptureFixture
) -> None:
    asked: list[str] = []
    is_first = True
    Path("big.yaml").write_text(SUITE.replace("{thing}", "{thing} in {city}"))

    def model(texts: list[str]) -> Any:
        if is_first and len(asked) > 500:
            raise KeyboardInterrupt
        asked.extend(texts)
        return keywords(texts)

    with pytest.raises(KeyboardInterrupt):
        run("big.yaml", model, samples=200)
    assert "`resume=True`" in caplog.text
    is_first = False
    if resume:
        assert run("big.yaml", model, samples=200, resume=True).to_dict()["inference"]["cached"] > 0
    for _ in range(2):
        asked.clear()
        inference = run("big.yaml", model, samples=200).to_dict()["inference"]
        assert (inference["cached"], inference["inputs"]) == (0, len(set(asked)))


def test_a_cache_key_vouches_for_the_model() -> None:
    runs = [run("suite.yaml", keywords, cache_key=key) for key in ("v1", "v1", "v2")]
    assert [it.to_dict()["inference"]["cached"] for it in runs] == [0, 48, 0]


@pytest.mark.parametrize("model", ["stuck.stuck", "'python:stuck.py:stuck'"])
def test_ctrl_c_stops_a_run_and_the_next_one_works(model: str) -> None:
    Path("stuck.py").write_text(STUCK)
    os.mkfifo("asked")
    script = f"""
import checklist_nlp, signal, stuck, toys
signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    checklist_nlp.run("suite.yaml", {model})
except KeyboardInterrupt:
    print(checklist_nlp.run("suite.yaml", toys.keywords)["praise"].failed)
"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as process:
        Path("asked").read_text()
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=60)[0] == b"4\n"


def test_a_model_that_writes_gets_the_prompt_and_is_judged_on_its_text() -> None:
    Path("chat.yaml").write_text("""
task: generation
prompt: "Say: {text}"
tests:
  - {name: echo, capability: A, type: mft, cases: [cat, dog], expect: {contains: "Say: cat"}}
""")

    async def echo(texts: list[str]) -> list[str]:
        return texts

    results = checklist_nlp.run("chat.yaml", echo)
    assert counts(results) == {"echo": (1, 1)}
    assert list(results.to_pandas("cases").prediction) == ["Say: cat", "Say: dog"]
