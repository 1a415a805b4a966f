"""Each figure says what it is, and bears its verdict out."""

import json
import re

from playwright.sync_api import expect


def rows(page, name):
    return page.get_by_role("group", name=name, exact=True).locator("tbody tr")


def test_models_are_set_side_by_side_by_capability_and_a_sort_outlasts_a_reload(
    visit, side_by_side
):
    page = visit(side_by_side)
    capabilities = rows(page, "Failure rate by capability")
    expect(capabilities.nth(1).locator("th, td")).to_have_text(
        ["Negation", "25.0%", "75.0%", "50.0"]
    )
    for _ in range(2):
        page.get_by_role("button", name="Gap").click()
    page.reload()
    expect(capabilities.first).to_contain_text("Negation")
    expect(rows(page, "Failure rate by test").first.locator("td").last).to_have_text("none")


def test_models_disagree_at_each_k(visit, make):
    # Both say the team that the text names. The one puts the next team second, the other not.
    files = {"rows.csv": "text,label\n" + "".join(f"for {n},Team {n + n % 2}\n" for n in range(16))}
    models = [("--model", "router"), ("--model", "backward")]
    path = make("eval", "rows.csv", "--top-k", "1,2", models=models, files=files, exits=0)
    page = visit(path)
    expect(rows(page, "Accuracy").locator("td:last-child")).to_have_text(["none", "8 cases"])
    page.get_by_role("link", name="8 cases").click()
    expect(page.locator(".case")).to_contain_text(["in the top 2"] * 8)


def test_labels_that_the_model_lacks_are_kept_apart_from_its_mistakes(visit, make, few_labels):
    saved = json.loads(few_labels.with_name("results.json").read_text())
    # As results were saved before such rows were set apart.
    evaluation = saved["evaluations"][0]
    for row in evaluation["cases"]:
        row.pop("apart", None)
    evaluation.update(rows=len(evaluation["cases"]), top_k={}, correct={})
    older = make("report", "old.json", models=[], files={"old.json": json.dumps(saved)}, exits=0)
    for path in (few_labels, older):
        page = visit(path)
        expect(rows(page, "Commonest mistakes").locator("th")).to_have_text(["Team 0 → Team 1"])
        expect(page.locator(".confusion")).not_to_contain_text("Archive")
        lacking = rows(page, "Labels that the model lacks")
        expect(lacking.locator("th, td")).to_have_text(["Archive", "3"])
        lacking.get_by_role("link").click()
        expect(page.locator(".case")).to_contain_text(["Archive, which the model lacks"] * 3)


def test_a_perturbed_row_marks_its_edit(visit, few_labels):
    case = visit(few_labels, {"show": "right"}).locator(".case").first
    expect(case.locator("del, ins")).to_have_text(["ticket", "note"])


def test_a_comparison_names_its_measure_and_says_why_a_clear_rise_is_noise(visit, make):
    def test(name, texts):
        return {"name": name, "capability": name, "type": "mft", "cases": texts}

    # Six of 30 cases break. Alone that has p = 1/64, which is too much for one of 7 rates.
    texts = [f"{'is not' if n < 6 else 'is'} {'bad' if n < 6 else 'good'} {n}" for n in range(30)]
    tests = [test("first", [f"it {text}" for text in texts])]
    tests += [test(f"other {n}", [f"good {n} {m}" for m in range(30)]) for n in range(5)]
    suite = {"labels": ["negative", "positive"]}
    suite["tests"] = [it | {"expect": "positive"} for it in tests]
    models = [("--baseline-model", "careful"), ("--model", "careless")]
    page = visit(
        make("run", "suite.yaml", models=models, files={"suite.yaml": json.dumps(suite)}, exits=0)
    )
    table = page.get_by_role("group", name="Tests", exact=True)
    expect(table.locator("thead")).to_contain_text("Failure rate beforeFailure rate now")
    expect(table.locator("tbody tr")).to_contain_text(["could move one this far (p = 0.109)"])
    expect(table.locator("tbody tr")).to_contain_text(["within noise0.0%20.0%"])


def test_probabilities_have_the_digits_that_their_verdict_needs(visit, make):
    suite = """
labels: [negative, positive]
tests:
- {name: t, capability: C, type: dir, cases: [{original: "0.002", variants: ["0.0127"]}],
   expect: {not_up: positive, tolerance: 0.01}}
"""
    path = make(
        "run", "suite.yaml", models=[("--model", "literal")], files={"suite.yaml": suite}, exits=0
    )
    bars = visit(path, {"test": "t"}).locator(".bar", has_text="positive")
    expect(bars).to_have_text(["positive 0.002", "positive 0.013"])


def test_no_backtick_is_shown(visit, make):
    suite = """
description: Run with `--trust`.
labels: [negative, positive]
tests:
- {name: t, capability: C, type: inv, description: Uses `homoglyphs`., cases: [a good one, a fine one],
   perturb: homoglyphs, max_failure_rate: 0, known: see `notes.md`}
"""
    path = make(
        "run", "suite.yaml", models=[("--model", "careful")], files={"suite.yaml": suite}, exits=0
    )
    for state, code in [({}, "--trust"), ({"test": "t", "show": "all"}, "homoglyphs")]:
        page = visit(path, state)
        expect(page.locator("main")).not_to_contain_text(re.compile("`"))
        expect(page.locator("code", has_text=code)).to_be_visible()
