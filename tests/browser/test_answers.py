"""What a model wrote: texts, lists, conversations and noise."""

import pytest
from playwright.sync_api import expect

SUITE = """
name: Writing
task: generation
tests:
  - {name: narrower, capability: Search/Words, type: dir, expect: subset,
     cases: [{original: car, variants: [red car]}]}
  - {name: long, capability: Text/Length, type: inv, cases: [{original: nine, variants: [ten]}]}
  - {name: luck, capability: Text/Noise, type: inv, repeats: 2,
     cases: [{original: dice, variants: [two dice]}]}
  - name: small talk
    capability: Text
    type: inv
    cases:
      - original: Who am I?
        variants: [{turns: [{user: I am Ada.}, {assistant: Hello.}, {user: Who am I?}]}]
"""


@pytest.fixture(scope="module")
def written(make):
    files = {"suite.yaml": SUITE}
    return make("run", "suite.yaml", models=[("--model", "writer")], files=files, exits=0)


def test_a_capability_lies_under_its_root_which_holds_its_tests(visit, written):
    page = visit(written)
    heads = ["Search", "Search: Words", "Text", "Text: Length", "Text: Noise"]
    expect(page.locator(".heat tbody th")).to_have_text(heads)
    expect(page.locator(".facts")).to_contain_text("Latency")
    page.locator(".heat tbody tr").nth(2).get_by_role("link").last.click()
    expect(page.locator(".list [role=status]")).to_have_text("3 tests")


def test_the_change_at_the_end_of_a_long_answer_shows_and_markup_stays_text(visit, written):
    page = visit(written, {"test": "long"}, viewport={"width": 360, "height": 740})
    expect(page.locator(".said del")).to_have_text("nine")
    expect(page.locator(".said ins")).to_have_text("ten")
    page.get_by_role("button", name="more characters").first.click()
    expect(page.locator(".said").first).to_contain_text("</script><img src=x onerror=alert(1)>")
    expect(page.locator("img")).to_have_count(0)
    assert page.evaluate("() => document.documentElement.scrollWidth") <= 360


def test_a_long_list_shows_its_new_item_and_the_rest_on_request(visit, written):
    page = visit(written, {"test": "narrower", "q": "red bus"})
    variant = page.locator(".said").last
    expect(variant.locator("li:has(ins)")).to_have_text("red bus")
    expect(variant.locator("li:has(ins)")).to_have_attribute("value", "31")
    variant.get_by_role("button", name="23 more").click()
    expect(variant.locator("li")).to_have_count(31)


def test_only_the_added_turns_of_a_conversation_are_marked(visit, written):
    page = visit(written, {"test": "small talk"})
    expect(page.locator(".input .field")).to_have_text(["user", "assistant", "user"])
    expect(page.locator(".input ins")).to_have_text(["I am Ada.", "Hello."])


def test_a_noisy_test_says_why_it_has_no_rate_and_shows_each_answer(visit, written):
    page = visit(written, {"test": "luck"})
    expect(page.locator(".stats")).to_contain_text("too noisy")
    expect(page.get_by_text("asked again")).to_have_count(2)


def test_backticks_in_a_pattern_or_an_answer_are_kept(visit, make):
    suite = """
task: generation
tests:
  - {name: fence, capability: C, type: mft, cases: [a], expect: {matches: "^```json"}}
  - {name: word, capability: C, type: mft, cases: [a], expect: {contains: "run `ls` now"}}
"""
    files = {"suite.yaml": suite}
    path = make("run", "suite.yaml", models=[("--model", "writer")], files=files, exits=0)
    for test, text in [("fence", "^```json"), ("word", "run `ls` now")]:
        expect(visit(path, {"test": test}).locator(".expect")).to_contain_text(text)
