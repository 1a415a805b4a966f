use std::collections::HashSet;

use crate::support::{Project, each};

fn suite(template: &str, keys: &str) -> Project {
    let words =
        |letter: char, count: usize| (0..count).map(|n| format!("{letter}{n}")).collect::<Vec<_>>();
    Project::with_suite(&format!(
        "lexicons: {{x: {:?}, y: {:?}, z: {:?}, big: {:?}}}
tests: [{{name: t, capability: C, template: '{template}', covering: 2, {keys}}}]",
        words('x', 5),
        words('y', 4),
        words('z', 3),
        words('b', 29)
    ))
}

const MFT: &str = "type: mft, expect: a";

fn texts(project: &Project, flags: &[&str]) -> Vec<String> {
    each(&project.cases(flags), "text").into_iter().map(str::to_owned).collect()
}

/// How many different pairs of words stand at positions `a` and `b`.
fn pairs(texts: &[String], a: usize, b: usize) -> usize {
    let words = texts.iter().map(|text| text.split(' ').collect::<Vec<_>>());
    words.map(|words| (words[a], words[b])).collect::<HashSet<_>>().len()
}

#[test]
fn every_pair_appears_in_as_few_cases_as_the_two_largest_lexicons_allow() {
    let project = suite("{z} {x} {y}", MFT);
    let drawn = texts(&project, &[]);
    assert_eq!([pairs(&drawn, 0, 1), pairs(&drawn, 0, 2), pairs(&drawn, 1, 2)], [15, 12, 20]);
    assert_eq!(drawn.len(), 20);
    assert_eq!(texts(&project, &[]), drawn);
    let other: HashSet<_> = texts(&project, &["--seed", "1"]).into_iter().collect();
    assert_ne!(other, drawn.into_iter().collect());
}

#[test]
fn a_vast_product_is_covered_and_its_numbered_slots_differ() {
    // 29! / 9! fillings, which is above 10^25.
    let template: Vec<_> = (1..=20).map(|n| format!("{{big{n}}}")).collect();
    let drawn = texts(&suite(&template.join(" "), MFT), &[]);
    assert_eq!(drawn.len(), 29 * 28);
    assert!(drawn.iter().all(|text| text.split(' ').collect::<HashSet<_>>().len() == 20));
    assert!((0..20).all(|a| (0..a).all(|b| pairs(&drawn, a, b) == 29 * 28)));
    let repeating = texts(&suite("{z} {z1} {z2}", &format!("{MFT}, distinct: false")), &[]);
    assert_eq!((repeating.len(), pairs(&repeating, 0, 2)), (9, 9));
}

#[test]
fn samples_cut_the_covering_short_and_validate_says_so() {
    let all = texts(&suite("{z} {x} {y}", MFT), &[]);
    assert_eq!(texts(&suite("{z} {x} {y}", &format!("{MFT}, samples: 50")), &[]), all);
    let cut = suite("{z} {x} {y}", &format!("{MFT}, samples: 7"));
    assert_eq!(texts(&cut, &[]), all[..7]);
    cut.run(&["validate", "suite.yaml"]).exits(0).says("draws 7 of the 20 cases");
}

#[test]
fn a_varied_slot_is_left_to_the_variants() {
    let cases = suite("{x} {y} {z} {z1}", "type: inv, vary: z1").cases(&[]);
    assert_eq!(cases.len(), 20);
    assert!(cases.iter().all(|case| case["variants"].as_array().unwrap().len() == 2));
}

#[test]
fn covering_is_of_pairs_in_a_template() {
    for (keys, expected) in [
        ("template: '{city}', covering: 3", "no other value"),
        ("cases: [a], covering: 2", "slots of a"),
    ] {
        let project =
            Project::with_suite(&format!("tests: [{{name: t, capability: C, {MFT}, {keys}}}]"));
        project.run(&["expand", "suite.yaml"]).exits(2).says(expected);
    }
}
