//! Planted faults and random errors, in made-up rows.

use super::*;
use crate::base::random::Stream;
use crate::cases::judge::test_classification;
use crate::io::data::Rows;

const SEEDS: u64 = 200;

/// What decides whether the model is wrong on a row.
struct Drawn<'a> {
    words: &'a [usize],
    label: usize,
    shop: usize,
    price: usize,
    /// In `0..100`.
    luck: usize,
}

/// Common words are low numbers, and each of three labels has some of its own.
fn word(label: usize, stream: &mut Stream) -> usize {
    let draw = stream.below(1 << 24);
    let rank = (draw & 255) * (draw >> 8 & 255) / 256;
    if draw >> 16 < 50 { 1000 + 10 * label + rank % 10 } else { rank }
}

/// The names of the slices that are confirmed among 500 rows.
fn named(seed: u64, is_wrong: impl Fn(&Drawn<'_>) -> bool) -> Vec<String> {
    let mut stream = Key::seeded(seed).stream();
    let (mut rows, mut predictions) = (Vec::new(), Vec::new());
    for line in 0..500 {
        let [label, shop, price, luck, length] =
            [3, 4, 1000, 100, 8].map(|bound| stream.below(bound));
        let words: Vec<_> = (0..3 + length).map(|_| word(label, &mut stream)).collect();
        let wrong = is_wrong(&Drawn { words: &words, label, shop, price, luck });
        let mut probabilities = [0.0; 3];
        probabilities[(label + usize::from(wrong)) % 3] = 1.0;
        predictions.push(Arc::new(test_classification(&probabilities, 0.0)));
        let text = words.iter().map(|word| format!("w{word}")).collect::<Vec<_>>().join(" ");
        let name = ["a", "b", "c"][label].to_owned();
        let cells =
            vec![text, name.clone(), format!("like {name}"), format!("s{shop}"), price.to_string()];
        rows.push(Row { line, id: None, cells, labels: vec![name], ..Row::default() });
    }
    let columns = ["text", "label", "proxy", "shop", "price"].map(str::to_owned).into();
    let (text_columns, label_columns) = (vec![0], vec![1]);
    let rows = Rows { columns, text_columns, label_columns, rows, ..Rows::default() };
    let source = Source::new("rows", rows, None);
    let answered = source.rows.rows.iter().zip(predictions).map(|(row, prediction)| Answered {
        row,
        input: source.input(row),
        labels: row.labels.clone(),
        is_answerable: true,
        prediction,
    });
    let sliced = find(&source, &answered.collect::<Vec<_>>());
    sliced.confirmed.into_iter().map(|slice| slice.name).collect()
}

#[test]
fn a_planted_word_is_named_first_in_at_least_180_of_200_seeds() {
    let is_first = |&seed: &u64| {
        // Each of these is in 4% to 9% of the rows.
        let planted = 5 + seed as usize % 30;
        let names = named(seed, |row| row.words.contains(&planted) || row.luck < 15);
        names.first() == Some(&format!("has \"w{planted}\""))
    };
    let first = (0..SEEDS).filter(is_first).count();
    println!("named first in {first}");
    assert!(first >= 180, "{first}");
}

#[test]
fn random_errors_get_anything_named_in_at_most_16_of_200_seeds() {
    // Every other run has a label that is far harder, which its words and its proxy give away.
    let rates = |seed: u64| if seed.is_multiple_of(2) { [20, 20, 20] } else { [10, 20, 80] };
    let names_any = |&seed: &u64| !named(seed, |row| row.luck < rates(seed)[row.label]).is_empty();
    let runs = (0..SEEDS).filter(names_any).count();
    println!("named anything in {runs}");
    assert!(runs <= 16, "{runs}");
}

#[test]
fn lengths_columns_numbers_and_pairs_are_named() {
    let only = |is_faulty: fn(&Drawn<'_>) -> bool| named(1, |row| is_faulty(row) || row.luck < 5);
    assert_eq!(only(|row| row.words.len() >= 9), ["words ≥ 9"]);
    assert_eq!(only(|row| row.shop == 2), ["shop = s2"]);
    assert_eq!(only(|row| row.shop == 2 && row.words.len() <= 6), ["words ≤ 6 and shop = s2"]);
    let dear = only(|row| row.price >= 750);
    assert!(dear[0].starts_with("price ≥ 7"), "{dear:?}");
}
