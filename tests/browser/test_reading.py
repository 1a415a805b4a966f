"""What a reader finds, and how."""

from playwright.sync_api import expect


def link(page, name):
    return page.get_by_role("link", name=name).first


def card(page, title):
    return page.locator(".card", has=page.get_by_role("heading", name=title))


def test_the_heat_map_leads_to_a_test_and_its_failing_cases(visit, report):
    page = visit(report)
    row = page.locator(".heat tr", has_text="Vocabulary")
    expect(row.locator("b")).to_have_text(["25.0%", "100.0%", "62.5%"])
    row.get_by_role("link").first.click()
    expect(page.locator("h1")).to_have_text("praise")
    expect(page.locator(".case .text")).to_contain_text(["splendid"] * 10)
    expect(page.locator(".case").first.locator(".bar")).to_have_text(
        ["predicted: negative 0.80", "positive 0.20"]
    )
    page.go_back()
    link(page, "62.5% 2 tests").click()
    expect(page.locator(".tests th[scope=row] a")).to_have_text(["praise", "added complaint"])


def test_gates_say_how_they_stand(visit, report):
    expect(card(visit(report), "Gates").locator("li")).to_contain_text(
        ["gate missedpraise: 25.0% fail, 15.0 points over", "Known: it weighs the last word most"]
    )


def test_changed_words_are_marked_and_white_space_shows(visit, report):
    cases = visit(report, {"test": "edits", "show": "all"}).locator(".case")
    expect(cases.nth(0).locator("del, ins")).to_have_text(["good", "godo"])
    expect(cases.nth(1).locator("ins .space")).to_have_count(2)
    expect(cases.nth(2).locator("ins .glyph")).to_have_attribute("title", "U+0009")


def test_a_search_a_filter_and_a_page_are_kept_in_a_link(visit, report):
    page = visit(report, {"test": "praise"})
    link(page, "All 40").click()
    page.get_by_role("link", name="Next", exact=True).click()
    expect(page.get_by_role("status")).to_have_text("26–40 of 40 cases")
    page.get_by_role("searchbox").fill("CREW was")
    expect(page.locator(".case")).to_have_count(4)
    shared = visit(report, page.url.split("#")[1])
    expect(shared.get_by_role("searchbox")).to_have_value("CREW was")
    expect(shared.locator(".case .text")).to_have_text(page.locator(".text").all_inner_texts())

    passing = shared.locator(".case", has_text="great")
    alone = visit(report, passing.locator(".permalink").get_attribute("href")[1:])
    expect(alone.locator(".case .text")).to_have_text(["The crew was great."])


def test_a_search_covers_every_test(visit, report):
    page = visit(report)
    link(page, "Search").click()
    page.get_by_role("searchbox", name="Search every case").fill("nurse")
    expect(page.locator(".hit .who")).to_have_text(["jobs"] * 10)
    expect(page.locator(".lead")).to_have_text("10 found, of which 10 failed.")


def test_a_test_says_why_it_fails(visit, report):
    page = visit(report, {"test": "praise"})
    link(page, "{good} = splendid").click()
    expect(page.locator(".tabs a")).to_have_text(["Failed 10", "Passed 0", "All 10"])
    groups = card(visit(report, {"test": "jobs"}), "Groups of {job}")
    expect(groups).to_contain_text("The widest gap is 0.500")
    expect(groups.locator("tr", has_text="nurse")).to_contain_text("100.0%")
    page = visit(report, {"test": "added complaint"})
    page.get_by_text("No replacement fails more than chance explains").click()
    link(page, "adding").click()
    expect(page.locator(".chip")).to_contain_text("Then it was dull.")
    expect(page.locator(".case")).to_have_count(1)


def test_an_evaluation_of_45_labels_leads_from_its_charts_to_its_rows(visit, evaluation):
    page = visit(evaluation)
    # Macro F1 is 3/4 too; every confidence is 0.65, so calibration is 10 points off.
    expect(page.locator(".value")).to_have_text(
        ["180", "75.0%", "100.0%", "75.0%", "0.656", "10.0"]
    )
    expect(page.locator(".lines")).to_contain_text("5.0 points under the minimum of 80.0%")
    expect(card(page, "Top-k accuracy").locator("circle")).to_have_count(10)
    expect(card(page, "Slices by channel").locator("tr", has_text="mail")).to_contain_text("50.0%")
    expect(page.locator(".confusion a")).to_have_count(45 * 45)
    assert page.locator(".confusion").evaluate("t => t.offsetWidth <= t.parentNode.offsetWidth")
    page.locator("[aria-label^='Team 7 → Team 6: 1 row']").click()
    expect(page.locator(".case .text")).to_have_text(["ticket 3 for 6"])
    expect(page.locator(".case")).to_contain_text("which the model ranks no. 2")
    expect(page.locator(".case")).to_be_in_viewport()


def test_a_comparison_leads_to_the_newly_failing_cases(visit, compared):
    page = visit(compared)
    row = card(page, "Compared with").locator("tbody tr")
    expect(row).to_contain_text(["regression25.0%75.0%3010+50.0"])
    row.get_by_role("link").click()
    expect(page.locator(".tabs a")).to_have_text(["Newly failing 30", "Newly passing 10", "All 40"])
    expect(page.locator(".case").first.locator(".who")).to_have_text(
        ["Before ✓passed", "Now ✕failed"]
    )


def test_models_side_by_side_lead_to_each_report_and_to_their_disputes(visit, side_by_side):
    page = visit(side_by_side)
    cells = page.locator("tr", has_text="negated praise").get_by_role("link")
    expect(cells).to_have_text(["25.0%", "75.0%", "40 cases"])
    cells.nth(1).click()
    link(page, "Passed 10").click()
    expect(page.locator(".trail")).to_contain_text("careless")
    expect(page.locator(".value").first).to_have_text("75.0%")
    link(page, "Example").click()
    cells.nth(2).click()
    expect(page.locator(".case").first.locator(".who")).to_contain_text(["careful", "careless"])


def test_errors_and_a_model_without_probabilities_are_shown(visit, make):
    path = make("run", "suite.yaml", models=[("--model", "terse")], exits=3)
    expect(card(visit(path), "Errors")).to_contain_text("no crews")
    page = visit(path, {"test": "praise"})
    expect(page.locator(".case").first.locator(".bar")).to_have_text(["negative"])
    link(page, "Errored 4").click()
    expect(page.locator(".case").first).to_contain_text("no crews")


def test_a_list_that_is_stored_in_parts_is_whole_and_in_order(visit, make):
    suite = """
labels: [negative, positive]
tests: [{name: long, capability: C, type: mft, cases: {file: cases.txt}, expect: positive}]
"""
    cases = "\n".join(f"bad {number} {'x' * 20_000}" for number in range(130))
    files = {"suite.yaml": suite, "cases.txt": cases}
    path = make("run", "suite.yaml", models=[("--model", "careful")], files=files, exits=0)
    assert 'id="test-0-0+1"' in path.read_text(encoding="utf-8")
    page = visit(path, {"test": "long"})
    link(page, "Last").click()
    expect(page.locator(".text")).to_contain_text([f"bad {n} " for n in range(125, 130)])


def test_without_scripts_the_plain_report_shows(visit, report):
    expect(visit(report, java_script_enabled=False).get_by_text("Failure rate")).to_be_visible()
