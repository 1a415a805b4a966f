"""A model of two classes is not blamed for lacking a third."""

SUITE = """
name: Two classes
labels: [negative, neutral, positive]
neutral: band
tests:
- {name: facts, capability: Neutral, type: mft, cases: [a box, a lid, a tray], expect: neutral}
- {name: praise, capability: Words, type: mft, cases: [good, great, fine, nice], expect: positive}
"""


def test_tests_of_a_derived_class_are_marked_and_are_not_among_the_worst(make, visit):
    files = {"suite.yaml": SUITE}
    path = make("run", "suite.yaml", models=[("--model", "careful")], files=files, exits=0)
    page = visit(path, {"sort": "rate"})
    assert page.locator("ol.worst li a").all_inner_texts() == ["praise"]
    assert page.locator("table.tests tbody th a").all_inner_texts() == ["praise", "facts"]
    assert "derived" in page.locator("table.heat tbody th").first.inner_text()
    failed = page.locator(".stat", has_text="Cases failed")
    assert failed.locator(".value").inner_text() == "1"
    assert failed.locator(".detail").inner_text().startswith("25.0% of those judged")
