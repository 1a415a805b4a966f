use std::collections::BTreeSet;

use super::*;
use crate::base::random::Key;
use crate::cases::template::{Pattern, Slots, test_scope};
use crate::io::yaml::test_node;

const LEXICONS: &str = "{x: [p, q, r], y: [s, t], z: [u, v]}";

fn compiled(lexicons: &str, template: &str, vary: &[Node]) -> (Pattern, Space) {
    let scope = test_scope(lexicons).unwrap();
    let mut slots = Slots::new(&scope, None);
    let pattern = slots.compile(&test_node(&format!("'{template}'"))).unwrap();
    (pattern, slots.finish(true, vary).unwrap())
}

fn stream() -> Stream {
    Key::seeded(0).stream()
}

#[test]
fn the_variants_of_a_case_differ_only_in_the_varied_slot_and_from_its_rival() {
    let (pattern, space) = compiled(LEXICONS, "{x1}{y}{x}", &[test_node("x1")]);
    assert_eq!((space.cases(), space.variations()), (Size::Exact(6), Size::Exact(2)));
    let case = space.case(4);
    let variants = [0, 1].map(|index| space.variation(&case, index));
    assert_eq!(variants.each_ref().map(|filling| pattern.render(filling, &[])), ["ptq", "rtq"]);
    let shuffled = space.shuffled_variations(&case, stream());
    let shuffled: BTreeSet<_> = shuffled.map(|filling| pattern.render(&filling, &[])).collect();
    assert_eq!(Vec::from_iter(shuffled), ["ptq", "rtq"]);

    let named = |(slot, filler): (String, String)| format!("{slot}={filler}");
    assert_eq!(Vec::from_iter(space.case_fillers(&variants[1]).map(named)), ["y=t", "x=q"]);
    assert_eq!(Vec::from_iter(space.varied_fillers(&variants[1]).map(named)), ["x1=r"]);
}

#[test]
fn random_draws_reach_every_case_and_no_other() {
    let ((pattern, space), stream) = (compiled(LEXICONS, "{x}{x1}", &[]), &mut stream());
    let drawn: BTreeSet<_> = (0..200).map(|_| pattern.render(&space.draw(stream), &[])).collect();
    assert_eq!(Vec::from_iter(drawn), ["pq", "pr", "qp", "qr", "rp", "rq"]);
}

#[test]
fn a_covering_has_every_pair_of_fillers_in_as_few_cases_as_its_two_largest_slots_allow() {
    for (template, cases, pairs) in [("-", 1, 0), ("{x}", 3, 0), ("{y}{x}{z}", 6, 6 + 4 + 6)] {
        let (pattern, space) = compiled(LEXICONS, template, &[]);
        let texts = space.covering(stream()).into_iter().map(|case| pattern.render(&case, &[]));
        let texts: BTreeSet<_> = texts.map(String::into_bytes).collect();
        assert_eq!((texts.len(), space.least_covering()), (cases, Size::Exact(cases as u128)));
        let pairs_of = |text: &Vec<u8>| match text[..] {
            [a, b, c] => vec![(a, b), (a, c), (b, c)],
            _ => Vec::new(),
        };
        assert_eq!(texts.iter().flat_map(pairs_of).collect::<BTreeSet<_>>().len(), pairs);
    }
}

#[test]
fn a_covering_is_refused_past_five_million_cases_or_a_hundred_million_pairs() {
    // 2,236 × 2,235 is 4,997,460. Six slots make 15 such sets of pairs, and seven make 21.
    for (entries, slots, is_allowed) in [(2236, 6, true), (2237, 2, false), (2236, 7, false)] {
        let lexicon = format!("x: {:?}", Vec::from_iter(0..entries));
        let template: String = (1..=slots).map(|slot| format!("{{x{slot}}}")).collect();
        let space = compiled(&lexicon, &template, &[]).1;
        assert_eq!(space.check_pairs().is_ok(), is_allowed, "{slots} slots of {entries}");
    }
}

#[test]
fn a_size_past_128_bits_keeps_its_logarithm() {
    let ten_to = |power| Size::Exact(10_u128.pow(power));
    let half = Size::Exact(1 << 127);
    for (size, expected) in [
        (ten_to(30).times(ten_to(20)), 50.0),
        (half.plus(half), 128.0 * 2_f64.log10()),
        (Size::Vast(40.0).plus(Size::Vast(41.0)), 1.1e41_f64.log10()),
    ] {
        assert!(matches!(size, Size::Vast(log10) if (log10 - expected).abs() < 1e-9), "{size:?}");
        assert_eq!(size.at_most(7), 7);
    }
    assert_eq!(Size::Exact(2).plus(Size::Exact(3)), Size::Exact(5));
    assert_eq!(Size::Exact(5).at_most(7), 5);
}

#[test]
fn a_size_gets_its_power_of_ten_from_a_trillion_on() {
    let sizes = [Size::Exact(999_999_999_999), Size::Exact(1_000_000_000_000), Size::Vast(49.7)];
    assert_eq!(
        sizes.map(|size| size.to_string()),
        ["999,999,999,999", "1,000,000,000,000 (1.0e12)", "about 10^50"]
    );
}
