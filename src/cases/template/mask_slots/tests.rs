use std::sync::{Arc, Mutex};

use super::super::{FillMask, Gapped, Masking, Size, Wanted, tag_names, test_scope};
use super::*;
use crate::io::yaml::test_node;

/// Has the same words for every gap, and keeps the questions, with `?` for the gap asked.
#[derive(Debug, Default)]
struct Parrot {
    asked: Mutex<Vec<String>>,
    lacks_articles: bool,
}

impl FillMask for Parrot {
    fn prepare(&self) -> Result<()> {
        Ok(())
    }

    fn fill(&self, texts: &[Gapped], wanted: Wanted<'_>) -> Result<Vec<(String, f64)>> {
        for Gapped { parts, asked } in texts {
            let (before, after) = parts.split_at(asked + 1);
            self.asked.lock().unwrap().push(format!("{}?{}", before.join("_"), after.join("_")));
        }
        let words: &[_] = match wanted {
            Wanted::Among(_) if self.lacks_articles => &[],
            Wanted::Among(_) => &[("a", 0.125), ("an", 0.375)],
            Wanted::Likeliest(_) => &[("fine", 0.5), ("odd", 0.25), ("new", 0.125)],
        };
        Ok(words.iter().map(|&(word, p)| (word.to_owned(), p)).collect())
    }
}

/// The cases, with ` | ` between their texts, and what the model was asked.
fn expand(texts: &[&str]) -> (Vec<String>, Vec<String>) {
    let model = Arc::new(Parrot::default());
    let masking = Masking { model: model.clone(), top: 2, among: None };
    let scope = test_scope("x: [p, q]").unwrap().with_masking(masking);
    let nodes: Vec<_> = texts.iter().map(|text| test_node(&format!("'{text}'"))).collect();
    let mut slots = Slots::new(&scope, None);
    slots.fill_masks(&Vec::from_iter(&nodes), &[], true).unwrap();
    let patterns: Vec<_> = nodes.iter().map(|node| slots.compile(node).unwrap()).collect();
    let space = slots.finish(true, &[]).unwrap();
    let Size::Exact(size) = space.cases() else { panic!("the product is small") };
    let case = |index| {
        let texts = patterns.iter().map(|pattern| pattern.render(&space.case(index), &[]));
        texts.collect::<Vec<_>>().join(" | ")
    };
    let mut asked = model.asked.lock().unwrap().clone();
    asked.sort();
    ((0..size).map(case).collect(), asked)
}

#[test]
fn a_mask_is_asked_in_every_filling_and_crossed_with_the_other_slots() {
    let (cases, asked) = expand(&["{x} is {mask|upper}"]);
    assert_eq!(cases, ["p is FINE", "p is ODD", "q is FINE", "q is ODD"]);
    assert_eq!(asked, ["p is ?", "q is ?"]);
}

#[test]
fn bare_masks_differ_within_a_text_and_agree_between_texts() {
    let (cases, asked) = expand(&["{mask} and {mask}", "so {mask}"]);
    assert_eq!(cases, ["fine and odd | so fine", "odd and fine | so odd"]);
    assert_eq!(asked, ["? and _", "fine and ?", "new and ?", "odd and ?", "so ?"]);
    assert_eq!(expand(&["{mask1}, {mask1}"]).0, ["fine, fine", "odd, odd"]);
}

#[test]
fn a_word_is_weighed_by_the_odds_of_its_article() {
    // "An odd" has 3/4 × 1/4, and "a fine" 1/4 × 1/2.
    let (cases, asked) = expand(&["{a:mask|capitalize} day"]);
    assert_eq!(cases, ["An odd day", "A fine day"]);
    assert_eq!(asked, ["? _ day", "A ? day", "An ? day"]);
}

/// The scores of the two best sets of words for `text`, and the questions in the order asked.
fn ranked(model: Parrot, text: &str, rows: &[Row]) -> (Vec<f64>, Vec<String>) {
    let model = Arc::new(model);
    let scope =
        Scope::shipped().with_masking(Masking { model: model.clone(), top: 2, among: None });
    let text = test_node(&format!("'{text}'"));
    let masks = Masks::fill(&[&text], &scope, Some(&|_| Ok(0)), rows, true).unwrap();
    let asked = model.asked.lock().unwrap().clone();
    (masks.suggestions.iter().map(|set| set.score).collect(), asked)
}

#[test]
fn a_score_is_the_probability_of_all_the_words_with_their_articles() {
    for (text, lacks_articles, expected) in [
        ("{mask} {mask}", false, [0.5 * 0.25, 0.25 * 0.5]),
        ("{a:mask}", false, [0.75 * 0.25, 0.25 * 0.5]),
        ("{a:mask}", true, [0.5 * 0.5, 0.5 * 0.25]),
    ] {
        assert_eq!(ranked(Parrot { lacks_articles, ..Parrot::default() }, text, &[]).0, expected);
    }
}

#[test]
fn the_article_of_a_later_mask_stays_open() {
    assert_eq!(ranked(Parrot::default(), "{mask} is {a:mask}", &[]).1[0], "? is _ _");
}

#[test]
fn words_are_ranked_over_256_fillings_or_16_with_several_masks() {
    for (text, fillings) in [("{mask} {city}", 256), ("{mask} {mask} {city}", 16)] {
        let asked = ranked(Parrot::default(), text, &[]).1;
        assert_eq!(asked.iter().filter(|text| text.starts_with('?')).count(), fillings);
    }
}

#[test]
fn the_rows_that_words_are_ranked_over_are_spread_through_the_file() {
    let row = |line: usize| Row { line, id: None, cells: vec![line.to_string()], ..Row::default() };
    let asked = ranked(Parrot::default(), "{row.n} {mask}", &Vec::from_iter((0..512).map(row))).1;
    assert_eq!(asked, Vec::from_iter((0..512).step_by(2).map(|line| format!("{line} ?"))));
}

#[test]
fn the_tags_of_a_template_are_its_lexicons_and_its_distinct_masks() {
    let (names, masks) = tag_names(&test_node("'{a:x} {mask} {mask1} {x} {mask1} {y.z}'")).unwrap();
    assert_eq!((names, masks), (vec!["x".to_owned(), "y".to_owned()], 2));
}
