use super::super::{Size, test_scope};
use super::*;
use crate::io::yaml::test_node;

const LEXICONS: &str = "
    x: [p, q, r]
    v2: [own]
    noun: [hour, European, élan]
    job: [{one: nurse, many: nurses}]
    pair: [[hot, cold]]
    brace: ['{x}']";

fn expand(template: &str, distinct: bool) -> Result<Vec<String>> {
    let scope = test_scope(LEXICONS)?;
    let mut slots = Slots::new(&scope, None);
    let pattern = slots.compile(&test_node(&format!("'{template}'")))?;
    let space = slots.finish(distinct, &[])?;
    let Size::Exact(size) = space.cases() else { panic!("the product is small") };
    Ok((0..size).map(|index| pattern.render(&space.case(index), &[])).collect())
}

#[test]
fn each_form_of_slot_fills_as_the_manual_says() {
    for (template, expected) in [
        ("{x}-{x}", &["p-p", "q-q", "r-r"][..]),
        ("{x}{x1}", &["pq", "pr", "qp", "qr", "rp", "rq"]),
        ("{x2}{x}{x1}", &["pqr", "prq", "qpr", "qrp", "rpq", "rqp"]),
        ("{v2}", &["own"]),
        ("{a:noun}", &["an hour", "a European", "an élan"]),
        ("{noun|capitalize}", &["Hour", "European", "Élan"]),
        ("{a:job.one|capitalize}, {job.many|upper}", &["A nurse, NURSES"]),
        ("{noun | upper | lower}", &["hour", "european", "élan"]),
        ("{pair[0]}/{pair[1]}", &["hot/cold"]),
        ("{{x}} {{{v2}}}", &["{x} {own}"]),
        ("{brace}", &["{x}"]),
        ("", &[""]),
    ] {
        assert_eq!(expand(template, true).unwrap(), expected, "{template}");
    }
}

#[test]
fn numbered_slots_may_repeat_when_not_distinct() {
    assert_eq!(
        expand("{x}{x1}", false).unwrap(),
        ["pp", "pq", "pr", "qp", "qq", "qr", "rp", "rq", "rr"]
    );
}

#[test]
fn bad_templates_are_refused_with_a_cure() {
    for (template, expected) in [
        ("{nuon}", "unknown lexicon `nuon`; did you mean `noun`?"),
        ("{x|uper}", "unknown filter `uper`; did you mean `upper`?"),
        ("{job}", "name a part, as in `{job.one}`"),
        ("{job.mny}", "has no part `mny`; did you mean `many`?"),
        ("{pair[2]}", "has no item 2"),
        ("{x.one}", "it is plain text"),
        ("a {x", "this `{` has no partner"),
        ("a x}", "this `}` has no partner"),
        ("}x}", "this `}` has no partner"),
        ("{}", "is not a slot"),
        ("{x y}", "is not a slot"),
        ("{row.text}", "has no row here"),
        ("{mask}", "masked language model"),
        ("{x}{x1}{x2}{x3}", "needs 4 different entries, but `x` has 3"),
    ] {
        let error = expand(template, true).unwrap_err().to_string();
        assert!(error.contains(expected), "{template}: {error}");
    }
}

#[test]
fn a_pattern_tells_what_it_can_become_and_what_it_reads() {
    let scope = test_scope(LEXICONS).unwrap();
    let mut slots = Slots::new(&scope, Some(&|_| Ok(1)));
    let [plain, one, two, cell] = ["a", "<{x}>", "'{v2}{v2}'", "'{row.b|upper}'"]
        .map(|text| slots.compile(&test_node(text)).unwrap());
    assert_eq!(slots.count(), 2);
    assert_eq!([plain.as_literal(), one.as_literal()], [Some("a"), None]);
    assert_eq!(plain.alternatives().unwrap(), ["a"]);
    assert_eq!(one.alternatives().unwrap(), ["<p>", "<q>", "<r>"]);
    assert_eq!(two.alternatives(), None);
    assert_eq!(one.pieces(), [&["<"][..], &["p", "q", "r"], &[">"]]);
    assert_eq!([one.reads_row(), cell.reads_row()], [false, true]);
    assert_eq!(Vec::from_iter(cell.columns()), [1]);

    let space = slots.finish(true, &[test_node("x")]).unwrap();
    assert_eq!([one.varies_in(&space), two.varies_in(&space)], [true, false]);
    assert_eq!(cell.render(&space.case(0), &["a".into(), "b".into()]), "B");
}

#[test]
fn a_template_may_have_10_000_tags_and_no_more() {
    let is_read = |tags| expand(&"{v2}".repeat(tags), true).is_ok();
    assert_eq!([10_000, 10_001].map(is_read), [true, false]);
}
