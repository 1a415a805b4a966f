//! Labelled texts, few enough to be read word by word.

use indexmap::IndexSet;

use crate::base::random::Key;
use crate::base::text::Input;
use crate::cases::language::Language;

/// Of more text than this, a fixed sample is read.
const MOST_BYTES: usize = 8 << 20;

pub(crate) struct Corpus {
    pub(super) language: Language,
    /// Of all the rows, whether or not the sample has them.
    pub(super) labels: IndexSet<String>,
    /// Each with the positions of its labels.
    pub(super) rows: Vec<(Input, Vec<usize>)>,
    /// How many of `rows` have each label.
    pub(super) sizes: Vec<usize>,
}

impl Corpus {
    pub fn new<'a>(
        rows: impl Iterator<Item = (Input, &'a [String])>,
        language: &Language,
    ) -> Corpus {
        let mut labels = IndexSet::new();
        let mut numbered = |own: &[String]| -> Vec<usize> {
            own.iter().map(|label| labels.insert_full(label.clone()).0).collect()
        };
        let labelled = rows.filter(|(_, own)| !own.is_empty());
        let mut rows: Vec<_> = labelled.map(|(input, own)| (input, numbered(own))).collect();
        let bytes: usize = rows.iter().flat_map(|(input, _)| input.texts()).map(String::len).sum();
        if bytes > MOST_BYTES {
            let draw = |input: &Input| input.add_to(Key::default()).stream().below(bytes);
            rows.retain(|(input, _)| draw(input) < MOST_BYTES);
        }
        let mut sizes = vec![0; labels.len()];
        rows.iter().flat_map(|(_, own)| own).for_each(|&label| sizes[label] += 1);
        Corpus { language: language.clone(), labels, rows, sizes }
    }
}
