"""What a search finds, and that it shows all of it."""

import json

import pytest
from playwright.sync_api import expect

PADDING = "and so on " * 100
SUITE = {
    "labels": ["negative", "positive"],
    "tests": [
        {
            "name": "plain",
            "capability": "C",
            "type": "mft",
            "expect": "positive",
            "cases": [
                "a good flight",
                "I can't say",
                "I can’t go",
                "the cafe\u0301",
                f"{PADDING} a lost  suitcase {PADDING}",
            ],
        },
        {
            "name": "many",
            "capability": "C",
            "type": "inv",
            "cases": [{"original": "good", "variants": [f"good {n}" for n in range(10, 40)]}],
        },
    ],
}


@pytest.fixture(scope="module")
def texts(make):
    files = {"suite.yaml": json.dumps(SUITE)}
    return make("run", "suite.yaml", models=[("--model", "careful")], files=files, exits=0)


def test_every_failure_is_counted_and_reached_and_the_filter_is_in_the_address(visit, long):
    # Each of 40 tests has 8 cases of a seat, of which the 2 with `splendid` fail.
    page = visit(long, {"search": "", "q": "seat"})
    expect(page.locator(".lead")).to_have_text("320 found, of which 80 failed.")
    expect(page.locator(".tabs a")).to_have_text(["Failed 80", "Passed 240", "All 320"])
    page.get_by_role("link", name="Last").click()
    expect(page.get_by_role("status")).to_have_text("76–80 of 80 cases")
    expect(page.locator(".hit .who").last).to_have_text("test 39")
    page.get_by_role("link", name="Passed 240").click()
    expect(page.get_by_role("status")).to_have_text("1–25 of 240 cases")
    shared = visit(long, page.url.split("#")[1])
    expect(shared.locator(".case header .badge")).to_have_text(["✓passed"] * 25)


def test_it_covers_either_model_or_both(visit, side_by_side):
    page = visit(side_by_side)
    page.get_by_role("link", name="Search").click()
    page.get_by_role("searchbox").fill("seat was not")
    expect(page.locator(".lead")).to_have_text("8 found, of which 4 failed.")
    for model, failed in [("#1", 1), ("#2", 3)]:
        page.locator(".tools").get_by_role("link", name=model).click()
        expect(page.locator(".lead")).to_have_text(f"4 found, of which {failed} failed.")
    page.get_by_role("link", name="negated praise").first.click()
    expect(page.locator(".trail")).to_contain_text("careless")


def test_spaces_quotes_and_accents_are_overlooked(visit, texts):
    page = visit(texts, {"search": "", "show": "all"})
    for query, count in [
        ("flight ", 1),
        ("can’t", 2),
        (" CAN'T", 2),
        ("café", 1),
        ("lost suit", 1),
    ]:
        page.get_by_role("searchbox").fill("nothing")
        expect(page.locator(".case")).to_have_count(0)
        page.get_by_role("searchbox").fill(query)
        expect(page.locator(".case")).to_have_count(count)


def test_no_fold_hides_a_match(visit, texts):
    for test, query in [("plain", "suitcase"), ("many", "good 37")]:
        page = visit(texts, {"test": test, "show": "all"})
        expect(page.locator(".cases")).not_to_contain_text(query)
        page.get_by_role("searchbox").fill(query)
        expect(page.locator(".cases")).to_contain_text(query)
        assert page.evaluate("CSS.highlights.get('found').size") == 1
