"""Results: tables, files, gates, shards, and the page in a notebook."""

import pickle
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright
from toys import findings, keywords

from checklist_nlp import GateError, InputError, Results, load, merge, run


def test_the_tables_hold_every_test_case_and_variant() -> None:
    results = run("suite.yaml", keywords)
    tests = results.to_pandas().set_index("name")
    assert list(tests.failure_rate) == pytest.approx([1 / 3, 2 / 3, 2 / 3])
    # One adjective of three fails, which by hand adds 144/11 to a variance of 32/11 with 3 degrees
    # of freedom. So this is Wilson's interval for a third of 12 * 2/11 * (1.960 / 3.182)**2 cases.
    assert list(tests[["low", "high"]].iloc[0]) == pytest.approx([0.0214, 0.9195], abs=1e-4)

    cases = results.to_pandas("cases")
    assert cases[cases.verdict == "failed"].groupby("test").size().to_dict() == dict(tests.failed)
    case = cases.set_index("text").loc["What a good seat."].to_dict()
    assert (case["prediction"], case["p(positive)"]) == ("positive", 0.875)
    assert (case["variant"], case["variant_prediction"]) == ("WHAT A GOOD SEAT.", "negative")
    assert case["fillers"] == {"good": "good", "thing": "seat"}

    variants = results.to_pandas("variants")
    assert list(variants.text) == [text.upper() for text in variants.original]
    assert list(variants["p(positive)"]) == [0.25] * 12
    assert results.to_pandas("rows").empty


def test_results_survive_a_file_and_a_pickle() -> None:
    results = run("suite.yaml", keywords)
    starts = {
        "json": '{"format"',
        "html": "<!doctype",
        "xml": "<?xml",
        "csv": "test,",
        "txt": "Toy",
    }
    for ending, start in starts.items():
        results.save(f"out.{ending}")
        assert Path(f"out.{ending}").read_text().startswith(start)
    assert load("out.json").to_dict() == results.to_dict()
    assert str(pickle.loads(pickle.dumps(results))) == str(results)
    with pytest.raises(InputError, match="does not hold results"):
        load("out.csv")
    with pytest.raises(InputError, match="pass `format`"):
        results.save("out.pdf")


def test_a_missed_gate_raises_only_when_it_is_checked() -> None:
    results = run("suite.yaml", keywords)
    assert [(it.scope, it.met) for it in results.gates] == [
        ("praise", True),
        ("negated praise", False),
    ]
    assert (results.ok, results.exit_code) == (False, 1)
    with pytest.raises(GateError, match=r"^negated praise: 66\.7% fail"):
        results.check()
    run("suite.yaml", keywords, only="praise").check()


def test_a_regression_from_a_baseline_is_not_ok() -> None:
    suite = Path("suite.yaml")
    suite.write_text(suite.read_text().replace("max_failure_rate: 0.5", ""))
    before = run(suite, lambda texts: ["positive"] * len(texts), only="praise")
    before.save("before.json")

    def worse(texts: list[str]) -> list[str]:
        return ["negative"] * len(texts)

    after = run(suite, worse, only="praise")
    assert after.ok and before.compare(after).ok
    for compared in (
        after.compare(before),
        after.compare([before, "before.json"]),
        run(suite, worse, only="praise", baseline="before.json"),
    ):
        with pytest.raises(GateError, match="praise regressed"):
            compared.check()


def test_shards_merge_into_the_results_of_one_run() -> None:
    shards = [run("suite.yaml", keywords, shard=(number, 3)) for number in (1, 2, 3)]
    shards[0].save("first.json")
    assert findings(merge([*shards[1:], "first.json"])) == findings(run("suite.yaml", keywords))
    with pytest.raises(InputError, match="3/3"):
        merge(shards[:2])
    whole = merge(shards)
    compared = [shard.compare(whole) for shard in shards]
    with pytest.raises(InputError, match="compared with a baseline"):
        merge(compared)
    assert len(merge(compared, baseline=whole).to_dict()["comparison"]["tests"]) == 3


def test_shards_that_answer_differently_merge_only_on_the_callers_word() -> None:
    def shard(number: int, share: float) -> Results:
        def model(texts: list[str]) -> list[dict[str, float]]:
            return [{"positive": share, "negative": 1 - share} for _ in texts]

        return run("suite.yaml", model, shard=(number, 2))

    shards = [shard(1, 0.875), shard(2, 0.125)]
    with pytest.raises(InputError, match="their models answer differently"):
        merge(shards)
    cases = sum(len(it.to_pandas("cases")) for it in shards)
    assert len(merge(shards, same_model=True).to_pandas("cases")) == cases


def test_the_page_works_in_a_notebook_and_a_text_stays_text() -> None:
    text = '"></iframe><img src=x onerror="top.document.title=1"></script>&amp;'
    Path("cases.txt").write_text(text)
    Path("odd.yaml").write_text(
        "tests: [{name: odd, capability: A, type: mft, cases: {file: cases.txt}, expect: positive}]"
    )
    notebook = Path("notebook.html").absolute()
    cell = run("odd.yaml", keywords)._repr_html_()
    notebook.write_text(f'<meta charset="utf-8"><title>Notebook</title>{cell}', encoding="utf-8")
    chromium = shutil.which("chromium") or shutil.which("google-chrome")
    assert chromium, "this test needs chromium on PATH"
    quiet = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=quiet)
        page = browser.new_context(offline=True).new_page()
        faults: list[object] = []
        page.on("pageerror", lambda error: faults.append(error))
        page.goto(notebook.as_uri())
        frame = page.frame_locator("iframe")
        frame.locator("main").get_by_role("link", name="odd", exact=True).first.press("Enter")
        expect(frame.locator("main")).to_contain_text(text, timeout=30_000)
        frame.get_by_placeholder("Search cases").fill("absent")
        expect(frame.locator("main")).not_to_contain_text(text, timeout=30_000)
        expect(frame.locator("h1")).to_have_text("odd")
        assert (page.title(), page.locator("img").count(), faults) == ("Notebook", 0, [])
        assert page.evaluate("document.querySelector('iframe').contentDocument") is None
