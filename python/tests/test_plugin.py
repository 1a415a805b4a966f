"""The pytest plug-in, in a pytest of its own."""

import subprocess
import sys
from pathlib import Path

import pytest
from toys import SUITE, keywords

from checklist_nlp import run

CONFTEST = """
import pytest, toys

def model(texts):
    open("asked.txt", "a").writelines(text + "\\n" for text in texts)
    return toys.keywords(texts)

@pytest.fixture(scope="session")
def checklist_model():
    open("loads.txt", "a").write("x")
    return model
"""


def ran(*arguments: str) -> str:
    """With no other plug-in than those named, which is quicker."""
    command = [sys.executable, "-m", "pytest", "-v", "--disable-plugin-autoload"]
    done = subprocess.run(
        [*command, "-p", "checklist_nlp", *arguments], capture_output=True, text=True, check=False
    )
    return done.stdout + done.stderr


def test_each_test_of_a_suite_is_an_item_and_the_model_is_loaded_once() -> None:
    Path("conftest.py").write_text(CONFTEST)
    Path("rows.csv").write_text("text,label\ngood,positive\nbad,positive")
    more = """
  - {name: mock, capability: A, type: mft, cases: [good grief], expect: negative, known: sarcasm}
  - {name: idle, capability: A, type: inv, cases: [A], perturb: {case: {to: upper}}}
data: {rows: rows.csv}
evaluate: [{name: praise, data: rows, min_top_k: 0.9}]
"""
    Path("toy.checklist.yaml").write_text(SUITE + more)
    Path("test_more.py").write_text(
        "from checklist_nlp.pytest_plugin import suite_tests\n"
        "test_toy = suite_tests('suite.yaml', only='shouting', max_failure_rate=0.6)"
    )
    output = ran()
    for line in [
        "toy.checklist.yaml::praise PASSED",
        "toy.checklist.yaml::negated praise FAILED",
        "toy.checklist.yaml::shouting PASSED",
        "toy.checklist.yaml::mock XFAIL",
        "toy.checklist.yaml::idle SKIPPED",
        "toy.checklist.yaml::evaluation praise FAILED",
        "test_more.py::test_toy::shouting FAILED",
        "66.7% fail, 16.7 points over the limit of 50.0%",
        "was not good.",
    ]:
        assert line in output, output
    assert Path("loads.txt").read_text() == "x"


def test_a_limit_is_missed_by_a_test_that_was_hardly_judged_or_not_converted() -> None:
    Path("conftest.py").write_text(CONFTEST)
    Path("test_few.py").write_text("""
from checklist_nlp._convert import Conversion
from checklist_nlp.pytest_plugin import suite_tests

few = {"name": "few", "capability": "A", "type": "inv"}
few["cases"] = [{"original": "a", "variants": ["b"]}]
few["cases"] += [{"original": f"c{n}", "variants": []} for n in range(9)]
suite = Conversion("theirs", None, None, [few], skipped={"own": "its `agg_fn` is code"})
test_theirs = suite_tests(suite)
""")
    output = ran()
    assert "::few PASSED" in output and "::own SKIPPED" in output, output
    output = ran("--checklist-max-failure-rate", "0.5")
    for line in ["::few FAILED", "judged: 1, of 5 needed", "::own FAILED", "was not converted"]:
        assert line in output, output


def test_the_model_is_asked_only_about_what_is_selected() -> None:
    Path("conftest.py").write_text(CONFTEST)
    assert "3 tests collected" in ran("suite.yaml", "--collect-only")
    assert not Path("loads.txt").exists()
    assert "1 failed, 2 deselected" in ran("suite.yaml", "-k", "Negation")
    assert ["not" in line for line in Path("asked.txt").read_text().splitlines()] == [True] * 12


def test_a_gated_test_that_has_left_the_baseline_fails_also_in_a_class() -> None:
    run("suite.yaml", keywords).save("before.json")
    Path("suite.yaml").write_text(SUITE.replace("name: negated praise", "name: other"))
    Path("test_own.py").write_text(
        "import toys\nfrom checklist_nlp.pytest_plugin import suite_tests\n"
        "class TestToy:\n"
        "    test_toy = suite_tests('suite.yaml', toys.keywords, baseline='before.json')"
    )
    output = ran()
    for line in ["::praise PASSED", "::shouting PASSED", "::removed negated praise FAILED"]:
        assert line in output, output


def test_workers_of_xdist_share_the_items() -> None:
    model = "--checklist-model=python:toys.py:keywords"
    assert "1 failed, 2 passed" in ran("suite.yaml", model, "-p", "xdist", "-n", "2")


def test_an_exception_of_the_model_is_shown_at_its_line() -> None:
    Path("test_own.py").write_text(
        "from checklist_nlp.pytest_plugin import suite_tests\n"
        "def model(texts):\n    return 1 / 0\n"
        "test_toy = suite_tests('suite.yaml', model)"
    )
    output = ran()
    assert "test_own.py:3: ZeroDivisionError" in output and "3 failed" in output, output


@pytest.mark.parametrize(
    ("flags", "words"), [([], "may not name"), (["--checklist-trust"], "1 failed, 2 passed")]
)
def test_a_collected_suite_is_not_trusted(flags: list[str], words: str) -> None:
    Path("own.checklist.yaml").write_text(SUITE + "model: python:toys.py:keywords")
    assert words in ran(*flags)


def test_a_run_with_no_suite_loads_nothing_but_the_plug_in() -> None:
    Path("test_other.py").write_text("""
import sys
def test_nothing_is_loaded():
    ours = {name for name in sys.modules if name.startswith("checklist_nlp")}
    assert ours == {"checklist_nlp", "checklist_nlp.pytest_plugin"}
""")
    assert "= 1 passed in" in ran()
