"""The page by keyboard, on a phone, and in both themes."""

import json

import pytest
from playwright.sync_api import expect

VIEWS = [
    ("report", {}),
    ("report", {"test": "jobs"}),
    ("report", {"test": "edits", "show": "all"}),
    ("evaluation", {}),
    ("compared", {}),
    ("compared", {"change": "negated praise"}),
    ("side_by_side", {}),
]

# The contrast ratio of WCAG 2, for all text and for a sample of every shade.
FAINT_TEXT = """() => {
  for (const shade of [0, 1, 2, 3, 4, 5].map((n) => `heat-${n}`).concat("hit-1", "hit-2", "hit-3")) {
    const sample = Object.assign(document.createElement("p"), {className: shade, textContent: shade});
    document.querySelector("main").append(sample);
  }
  const linear = (c) => (c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4);
  const light = (colour) => {
    const [r, g, b] = colour.match(/[\\d.]+/g).map((c) => linear(c / 255));
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const ground = (element) => {
    const colour = getComputedStyle(element).backgroundColor;
    return colour === "rgba(0, 0, 0, 0)" ? ground(element.parentElement) : colour;
  };
  const hasText = (e) => [...e.childNodes].some((node) => node.data?.trim()) && e.checkVisibility();
  return [...document.querySelectorAll("body *")].filter(hasText).filter((element) => {
    const ratio = light(getComputedStyle(element).color) / light(ground(element));
    return Math.max(ratio, 1 / ratio) < 4.5;
  }).map((element) => element.outerHTML);
}"""


@pytest.mark.parametrize(("name", "state"), VIEWS)
def test_a_view_fits_a_phone_and_has_contrast_in_both_themes(visit, request, name, state):
    page = visit(request.getfixturevalue(name), state, viewport={"width": 360, "height": 740})
    assert page.evaluate("() => document.documentElement.scrollWidth") <= 360
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        assert page.evaluate(FAINT_TEXT) == []


def test_the_theme_follows_the_system_until_it_is_switched(visit, report):
    page = visit(report, color_scheme="dark")
    expect(page.locator("body")).to_have_css("background-color", "rgb(19, 21, 25)")
    page.get_by_role("button", name="Switch between light and dark").click()
    expect(page.locator("body")).to_have_css("background-color", "rgb(246, 245, 242)")
    page.reload()
    page.wait_for_selector("main[aria-busy=false]")
    expect(page.locator("body")).to_have_css("background-color", "rgb(246, 245, 242)")


def test_the_name_of_a_capability_is_not_broken_on_a_phone(visit, make):
    names = ["Environment", "Coreference", "Vocabulary/Intensifiers"]
    test = {"type": "mft", "cases": ["bad"], "expect": "positive"}
    tests = [test | {"name": name, "capability": name} for name in names]
    files = {"suite.yaml": json.dumps({"labels": ["negative", "positive"], "tests": tests})}
    path = make("run", "suite.yaml", models=[("--model", "careful")], files=files, exits=0)
    shown = visit(path, viewport={"width": 360, "height": 740}).locator(".heat th > bdi")
    assert shown.evaluate_all("all => all.map((it) => it.getClientRects().length)") == [1] * 4


def test_the_keyboard_alone_reaches_a_case(visit, report):
    page = visit(report)
    for key in ["Tab"] * 4 + ["Enter"]:
        page.keyboard.press(key)
    expect(page.locator("h1")).to_have_text("praise")
    expect(page.locator("main")).to_be_focused()
    page.keyboard.press("/")
    page.keyboard.type("seat")
    expect(page.locator(".case")).to_have_count(1)
    page.keyboard.press("Shift+Tab")
    page.keyboard.press("Enter")
    expect(page.locator(".case")).to_have_count(4)
    expect(page.get_by_role("link", name="All 4")).to_be_focused()


def test_the_confusion_matrix_is_one_stop_and_takes_the_arrow_keys(visit, evaluation):
    page = visit(evaluation)
    stop = page.locator(".confusion a[tabindex='0']")
    stop.focus()
    for key in ["ArrowUp", "ArrowLeft", "ArrowDown"]:
        page.keyboard.press(key)
    expect(stop).to_be_focused()
    expect(page.locator(".readout")).to_have_text("Team 1 → Team 0: 1 row, 25.0% of the label")
