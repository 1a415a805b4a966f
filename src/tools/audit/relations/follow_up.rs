//! A task, changed as a relation says.

use super::Relation;
use super::data::Problem;
use super::encoding::Sample;
use crate::base::random::Stream;

/// Neither a word nor a part of one that a text is likely to have.
const MADE_UP_WORD: &str = "zqxvjk";
/// Exact in binary, and positive, since some learners take only counts.
const FACTORS: [f64; 5] = [0.25, 0.5, 2.0, 3.0, 10.0];

/// The predictions that a follow-up is about.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Focus {
    All,
    /// Those of this class.
    Class(usize),
    /// One question, and its predicted class.
    Row(usize, usize),
}

pub(super) struct FollowUp {
    pub task: Problem,
    /// For each of its labels, the class that it stands for. With `n` classes at the source,
    /// `n + c` is a new class made from `c`.
    pub classes: Vec<usize>,
}

impl Relation {
    /// Why this relation cannot be tried on `task`, if so.
    pub(super) fn obstacle(self, task: &Problem) -> Option<&'static str> {
        match self {
            Relation::Affine if task.is_text() => Some(self.meaning(true)),
            Relation::PermutedAttributes if task.width() == 1 => {
                Some("there is only one attribute")
            }
            Relation::RemovedClass if task.classes() < 3 => Some("only one class would be left"),
            _ => None,
        }
    }

    /// Whether two follow-ups with one focus can differ.
    pub(super) fn varies(self, task: &Problem) -> bool {
        match self {
            Relation::PermutedLabels => task.classes() > 2,
            Relation::PermutedAttributes => task.width() != 2,
            Relation::Uninformative => !task.is_text(),
            Relation::Informative
            | Relation::Reprediction
            | Relation::RepeatedSamples
            | Relation::DuplicatedClasses => false,
            _ => true,
        }
    }

    /// `scales_alike` says that the affine map must be applied to every attribute.
    pub(super) fn follow_up(
        self,
        source: &Problem,
        focus: Focus,
        scales_alike: bool,
        stream: &mut Stream,
    ) -> FollowUp {
        let (mut task, count) = (source.clone(), source.classes());
        let mut order: Vec<_> = (0..2 * count).collect();
        match (self, focus) {
            (Relation::Affine, _) => affine(&mut task, scales_alike, stream),
            (Relation::PermutedLabels, _) => order = moved(count, stream),
            (Relation::PermutedAttributes, _) => permute(&mut task, stream),
            (Relation::Uninformative, _) => {
                let value = (1 + stream.below(9)) as f64;
                task.samples_mut().for_each(|sample| mark(sample, value));
            }
            (Relation::Informative, Focus::Class(class)) => {
                task.train.iter_mut().for_each(|(it, label)| mark(it, f64::from(*label == class)));
                task.test.iter_mut().for_each(|sample| mark(sample, 1.0));
            }
            (Relation::Reprediction, Focus::Row(row, class)) => {
                task.train.push((source.test[row].clone(), class));
            }
            (Relation::RepeatedSamples, Focus::Class(class)) => {
                task.train
                    .extend(source.train.iter().filter(|(_, label)| *label == class).cloned());
            }
            (Relation::DuplicatedClasses, Focus::Class(class)) => {
                let others = source.train.iter().filter(|(_, label)| *label != class);
                task.train.extend(others.map(|(sample, label)| (sample.clone(), count + label)));
            }
            (Relation::RelabelledClasses, Focus::Class(class)) => {
                let rows = task.train.iter_mut().zip(half_of_others(source, class, stream));
                rows.filter(|(_, is_drawn)| *is_drawn).for_each(|((_, label), _)| *label += count);
            }
            (Relation::RemovedClass, Focus::Class(class)) => {
                let removed = (class + 1 + stream.below(count - 1)) % count;
                task.train.retain(|(_, label)| *label != removed);
            }
            (Relation::RemovedSamples, Focus::Class(class)) => {
                let mut drawn = half_of_others(source, class, stream).into_iter();
                task.train.retain(|_| drawn.next() == Some(false));
            }
            _ => unreachable!("each relation is given its own kind of focus"),
        }
        order.retain(|class| task.train.iter().any(|(_, label)| label == class));
        for (_, label) in &mut task.train {
            *label = order.iter().position(|class| class == label).expect("its class has a row");
        }
        FollowUp { task, classes: order }
    }
}

/// `k·x + b` for one `k` and `b`, on all attributes or on some.
fn affine(task: &mut Problem, is_for_all: bool, stream: &mut Stream) {
    let range = |column| {
        task.column(column).fold(f64::MIN, f64::max) - task.column(column).fold(f64::MAX, f64::min)
    };
    // A shift far larger than an attribute's range would round its digits away.
    let ranges = (0..task.width()).map(range).filter(|&range| range > 0.0);
    let unit = ranges.reduce(f64::min).unwrap_or(1.0).log2().floor().exp2();
    let (factor, shift) =
        (FACTORS[stream.below(FACTORS.len())], (1 + stream.below(9)) as f64 * unit);
    let mut columns: Vec<_> = (0..task.width()).collect();
    if !is_for_all {
        stream.shuffle(&mut columns);
        columns.truncate(1 + stream.below(columns.len()));
    }
    for sample in task.samples_mut() {
        if let Sample::Numbers(numbers) = sample {
            columns.iter().for_each(|&column| numbers[column] = factor * numbers[column] + shift);
        }
    }
}

fn permute(task: &mut Problem, stream: &mut Stream) {
    let order = moved(if task.is_text() { 26 } else { task.width() }, stream);
    let letter = |sign: char| {
        let first = if sign.is_ascii_uppercase() { b'A' } else { b'a' };
        if !sign.is_ascii_alphabetic() {
            return sign;
        }
        char::from(first + order[usize::from(sign as u8 - first)] as u8)
    };
    for sample in task.samples_mut() {
        match sample {
            Sample::Numbers(numbers) => *numbers = order.iter().map(|&it| numbers[it]).collect(),
            Sample::Text(text) => *text = text.chars().map(letter).collect(),
        }
    }
}

/// An order of `0..count`, which is 2 or more, in which none keeps its place.
fn moved(count: usize, stream: &mut Stream) -> Vec<usize> {
    let mut order: Vec<_> = (0..count).collect();
    while order.iter().enumerate().any(|(place, &item)| place == item) {
        stream.shuffle(&mut order);
    }
    order
}

/// Adds an attribute. A text gets its word unless that is 0, and first, where no truncation cuts.
fn mark(sample: &mut Sample, value: f64) {
    match sample {
        Sample::Numbers(numbers) => numbers.push(value),
        Sample::Text(text) if value > 0.0 => *text = format!("{MADE_UP_WORD} {text}"),
        Sample::Text(_) => {}
    }
}

/// For each training row, whether it is in a random half, rounded down, of a class but `spared`.
fn half_of_others(task: &Problem, spared: usize, stream: &mut Stream) -> Vec<bool> {
    let mut order: Vec<_> = (0..task.train.len()).collect();
    stream.shuffle(&mut order);
    let (mut drawn, mut is_due) = (vec![false; order.len()], vec![false; task.classes()]);
    for row in order {
        let label = task.train[row].1;
        drawn[row] = is_due[label] && label != spared;
        is_due[label] = !is_due[label];
    }
    drawn
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::random::Key;

    /// The training rows as `value:class`, where the source is `1:0 2:0 3:1 4:1 5:2 6:2`.
    fn rows(relation: Relation, focus: Focus) -> Vec<(f64, usize)> {
        let train = (0..6).map(|row| (Sample::Numbers(vec![row as f64 + 1.0]), row / 2)).collect();
        let source = Problem { train, test: vec![Sample::Numbers(vec![9.0])] };
        let FollowUp { task, classes } =
            relation.follow_up(&source, focus, true, &mut Key::seeded(0).stream());
        assert_eq!(classes.len(), task.classes());
        let last = |sample: &Sample| *sample.numbers().last().unwrap();
        task.train.iter().map(|(sample, label)| (last(sample), classes[*label])).collect()
    }

    #[test]
    fn each_change_of_the_rows_is_that_of_the_paper() {
        let (source, second) = (rows(Relation::PermutedLabels, Focus::All), Focus::Class(1));
        assert_eq!(source, [(1.0, 0), (2.0, 0), (3.0, 1), (4.0, 1), (5.0, 2), (6.0, 2)]);
        assert_eq!(rows(Relation::Reprediction, Focus::Row(0, 2))[6..], [(9.0, 2)]);
        assert_eq!(rows(Relation::RepeatedSamples, second)[6..], [(3.0, 1), (4.0, 1)]);
        assert_eq!(
            rows(Relation::DuplicatedClasses, second)[6..],
            [(1.0, 3), (2.0, 3), (5.0, 5), (6.0, 5)]
        );
        let marks = rows(Relation::Informative, second).into_iter().map(|(mark, _)| mark);
        assert_eq!(Vec::from_iter(marks), [0.0, 0.0, 1.0, 1.0, 0.0, 0.0]);
        let classes = |relation| {
            let mut classes: Vec<_> = rows(relation, second).iter().map(|row| row.1).collect();
            classes.sort_unstable();
            classes
        };
        assert_eq!(classes(Relation::RelabelledClasses), [0, 1, 1, 2, 3, 5]);
        assert_eq!(classes(Relation::RemovedSamples), [0, 1, 1, 2]);
        assert!(matches!(classes(Relation::RemovedClass)[..], [0, 0, 1, 1] | [1, 1, 2, 2]));
    }

    #[test]
    fn traded_letters_keep_case_signs_and_which_words_are_equal() {
        let train = vec![(Sample::Text("Ab, ab é7".to_owned()), 0)];
        let mut task = Problem { train, test: Vec::new() };
        permute(&mut task, &mut Key::seeded(0).stream());
        let Sample::Text(text) = &task.train[0].0 else { panic!("a text stays one") };
        let (first, rest) = text.split_once(", ").unwrap();
        assert!(first.starts_with(char::is_uppercase) && first != "Ab", "{text}");
        assert_eq!(rest, format!("{} é7", first.to_lowercase()));
    }
}
