"""Users' text stays text, and no address breaks the page."""

import json

import pytest
from playwright.sync_api import expect

MARKUP = "</script><!--<img src=x onerror=alert(1)>"
NAMES = [MARKUP, "a&b=c#d %41+?", "__proto__", "\u202eabc\x1b[2J", "0", "日本語 " + "x" * 300]


@pytest.fixture(scope="module")
def odd(make):
    text = f"bad {MARKUP} \u202e\x00 " + "word " * 500 + "end"
    tests = [
        {"name": name, "capability": name, "description": name, "type": "mft"}
        | {"cases": [text], "expect": "positive"}
        for name in NAMES
    ]
    suite = json.dumps({"name": MARKUP, "labels": ["negative", "positive"], "tests": tests})
    files = {"suite.yaml": suite}
    return make("run", "suite.yaml", models=[("--model", "careful")], files=files, exits=0)


def test_any_name_is_shown_as_text_and_leads_to_its_test(visit, odd):
    page = visit(odd, viewport={"width": 360, "height": 740})
    assert page.title() == f"{MARKUP} · checklist"
    # The slash in the markup nests its capability, so the first row is that of its root.
    for position, name in enumerate(NAMES, start=1):
        assert page.evaluate("() => document.documentElement.scrollWidth") <= 360
        page.locator(".heat tbody tr").nth(position).get_by_role("link").first.click()
        shown = name.replace("\u202e", "<U+202E>").replace("\x1b", "<U+001B>")
        expect(page.locator("h1")).to_have_text(shown)
        expect(page.locator(".text")).to_contain_text(f"bad {MARKUP} U+202EU+0000 word")
        expect(page.locator("img")).to_have_count(0)
        page.go_back()


def test_a_long_text_is_folded_until_it_is_asked_for(visit, odd):
    page = visit(odd, {"test": "0"})
    expect(page.locator(".text")).not_to_contain_text("end")
    page.get_by_role("button", name="more characters").click()
    expect(page.locator(".text")).to_contain_text("word end")


def test_any_address_gives_a_page(visit, report):
    page = visit(report)
    for address, selector, words in [
        (f"test={MARKUP}", "main", "no test named “</script>"),
        ("test=praise&page=-3&show=constructor", "[role=status]", "10 cases"),
        ("test=praise&q=(%5B*\\", "[role=status]", "No case matches."),
        ("test=praise&page=999&show=all", "[role=status]", "26–40 of 40"),
        ("change=x", "h1", "Not found"),
        ("model=2", "main", "no model named “2”"),
        ("%E0%A4%A&constructor=1&type=__proto__", "[role=status]", "0 tests"),
    ]:
        page.goto(f"{report.as_uri()}#{address}")
        expect(page.locator(selector)).to_contain_text(words)
