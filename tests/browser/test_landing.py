"""Where the page lands after each kind of link, the pager and Back, in each browser and size."""

from playwright.sync_api import expect

TOP = "element => element.getBoundingClientRect().top"
# Whether all of it is in the window, with nothing over its middle.
IS_IN_SIGHT = """element => {
  const box = element.getBoundingClientRect();
  const above = document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);
  return box.top >= -1 && box.bottom <= innerHeight + 1 && element.contains(above);
}"""


def settled(page, action):
    """Does what changes the address, and waits until the page has landed."""
    page.evaluate("() => { document.querySelector('main').ariaBusy = 'true' }")
    action()
    page.wait_for_selector("main[aria-busy=false]")


def follow(page, link):
    """Gives where the page was left."""
    link.evaluate("link => link.scrollIntoView({block: 'center'})")
    left = page.evaluate("scrollY")
    settled(page, link.click)
    return left


def back(page):
    settled(page, lambda: page.evaluate("history.back()"))


def link(page, name):
    return page.get_by_role("link", name=name, exact=True).first


def assert_at_list(page, first):
    """Its heading and its first item show, and it is at the top unless the page ends first."""
    assert page.locator(".list h2").evaluate(IS_IN_SIGHT)
    is_at_end = page.evaluate("scrollY + innerHeight >= document.documentElement.scrollHeight - 1")
    assert 0 <= page.locator(".list").evaluate(TOP) < 20 or is_at_end
    assert page.locator(first).first.evaluate(IS_IN_SIGHT)
    assert page.evaluate("document.activeElement.matches('.list')")


def test_links_into_a_list_land_on_its_heading(anywhere, long):
    page = anywhere(long)
    cell = page.locator(".heat tr", has_text="Group 2").get_by_role("link").first
    # The second time, the address is already that of the link.
    for _ in range(2):
        follow(page, cell)
        assert_at_list(page, ".tests th[scope=row]")
    expect(page.locator(".tests th[scope=row]")).to_have_count(8)

    follow(page, link(page, "test 17"))
    assert page.evaluate("[scrollY, document.activeElement.tagName]") == [0, "MAIN"]
    follow(page, link(page, "{good} = splendid"))
    assert_at_list(page, ".case header")
    expect(page.locator(".case")).to_have_count(20)
    follow(page, page.locator(".permalink").last)
    assert_at_list(page, ".case header")
    follow(page, page.locator(".home"))
    assert page.evaluate("scrollY") == 0


def test_the_pager_lands_on_the_first_case_and_back_returns_to_it(anywhere, long):
    page = anywhere(long, {"test": "test 0", "show": "all"})
    assert_at_list(page, ".case header")
    left = follow(page, link(page, "Next"))
    expect(page.get_by_role("status")).to_have_text("26–50 of 80 cases")
    assert_at_list(page, ".case header")
    back(page)
    assert abs(page.evaluate("scrollY") - left) <= 1
    expect(link(page, "Next")).to_be_focused()
    follow(page, link(page, "Last"))
    assert_at_list(page, ".case header")

    # A tab and the search box leave the page where it is. Playwright's click would scroll.
    follow(page, link(page, "First"))
    at = page.evaluate("scrollY")
    link(page, "Passed 60").focus()
    settled(page, lambda: page.keyboard.press("Enter"))
    expect(link(page, "Passed 60")).to_be_focused()
    assert abs(page.evaluate("scrollY") - at) <= 1
    page.get_by_role("searchbox").focus()
    settled(page, lambda: page.keyboard.press("w"))
    assert abs(page.evaluate("scrollY") - at) <= 1


def test_back_returns_to_the_same_place_folds_and_focus(anywhere, long):
    page = anywhere(long, {"sort": "rate"})
    page.get_by_text("40 gates met").click()
    left = follow(page, link(page.locator(".tests"), "test 33"))
    page.evaluate("scrollTo(0, 500)")
    back(page)
    assert left > 1000
    assert abs(page.evaluate("scrollY") - left) <= 1
    expect(page.locator("details[open]")).to_have_count(1)
    expect(link(page.locator(".tests"), "test 33")).to_be_focused()
    settled(page, lambda: page.evaluate("history.forward()"))
    assert page.evaluate("scrollY") == 500


def test_a_confused_pair_leads_to_its_rows_and_the_matrix_keeps_its_cell_in_sight(
    anywhere, evaluation
):
    page = anywhere(evaluation)
    mistakes = page.get_by_role("group", name="Commonest mistakes")
    page.locator(".card", has=mistakes).get_by_role("button", name="Show more").click()
    left = follow(page, mistakes.get_by_role("link").last)
    assert_at_list(page, ".case header")
    back(page)
    assert abs(page.evaluate("scrollY") - left) <= 1
    expect(mistakes.get_by_role("link")).to_have_count(45)

    page.locator(".confusion a[tabindex='0']").focus()
    for key, times, row, column in [
        ("ArrowDown", 44, 44, 0),
        ("ArrowRight", 30, 44, 30),
        ("ArrowUp", 40, 4, 30),
        ("ArrowLeft", 25, 4, 5),
    ]:
        for _ in range(times):
            page.keyboard.press(key)
        cells = page.locator(".confusion tbody tr").nth(row)
        expect(cells.locator("a").nth(column)).to_be_focused()
        heads = [cells.locator("th"), page.locator(".confusion thead .name").nth(column)]
        for part in [cells.locator("a").nth(column), *heads, page.locator(".readout")]:
            assert part.evaluate(IS_IN_SIGHT), (key, part)


def test_the_names_of_models_stay_over_their_rates(anywhere, long_side_by_side):
    page = anywhere(long_side_by_side)
    rates = page.get_by_role("group", name="Failure rate by test")
    left = follow(page, rates.locator("tbody tr").last.get_by_role("link").first)
    assert page.evaluate("scrollY") == 0
    back(page)
    assert abs(page.evaluate("scrollY") - left) <= 1
    assert rates.get_by_role("button", name="#2").evaluate(IS_IN_SIGHT)


def test_no_view_breaks_a_rule_of_accessibility(anywhere, axe, request):
    for name, state in [
        ("report", {}),
        ("report", {"test": "edits", "show": "all"}),
        ("report", {"search": "", "q": "nurse"}),
        ("few_labels", {}),
        ("compared", {}),
        ("compared", {"change": "negated praise"}),
        ("side_by_side", {}),
    ]:
        page = anywhere(request.getfixturevalue(name), state)
        found = page.evaluate(f"() => {{ {axe}; return axe.run({{resultTypes: ['violations']}}) }}")
        faults = [(it["id"], it["nodes"][0]["html"]) for it in found["violations"]]
        assert faults == [], (name, state)
        assert len(found["passes"]) > 10
