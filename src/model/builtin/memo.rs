//! The logits of recent token sequences. Many variants, such as a change of case for an uncased
//! model, have the tokens of an input that has been answered.

use std::collections::HashMap;
use std::sync::Arc;

use crate::model::engine::{Format, Sequence};

pub(crate) type Logits = Arc<[f32]>;

/// The memory of one generation: about 200,000 answers of a model with few labels.
const GENERATION_BYTES: usize = 16 << 20;

/// The table's slot and the allocation's header.
const ENTRY_BYTES: usize = 72;

/// When the young generation is full it becomes the old one, and the old one is forgotten.
#[derive(Default)]
pub(crate) struct Memo {
    young: HashMap<[u8; 16], Logits>,
    old: HashMap<[u8; 16], Logits>,
    young_bytes: usize,
}

impl Memo {
    pub fn get(&self, sequence: &Sequence, format: Format) -> Option<Logits> {
        let key = key(sequence, format);
        self.young.get(&key).or_else(|| self.old.get(&key)).cloned()
    }

    pub fn insert(&mut self, sequence: &Sequence, format: Format, logits: Logits) {
        if self.young_bytes >= GENERATION_BYTES {
            self.old = std::mem::take(&mut self.young);
            self.young_bytes = 0;
        }
        self.young_bytes += ENTRY_BYTES + size_of_val(&*logits);
        self.young.insert(key(sequence, format), logits);
    }
}

fn key(sequence: &Sequence, format: Format) -> [u8; 16] {
    let mut hasher = blake3::Hasher::new();
    hasher.update(&[format as u8]);
    hasher.update(bytemuck::cast_slice(&sequence.ids));
    hasher.update(bytemuck::cast_slice(&sequence.type_ids));
    *hasher.finalize().as_bytes().first_chunk().expect("a hash has 32 bytes")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sequence(id: u32, type_id: u32) -> Sequence {
        Sequence { ids: vec![id], type_ids: vec![type_id] }
    }

    #[test]
    fn logits_are_found_only_for_the_same_tokens_types_and_format() {
        let mut memo = Memo::default();
        memo.insert(&sequence(1, 0), Format::I16, [0.5].into());
        assert_eq!(memo.get(&sequence(1, 0), Format::I16).as_deref(), Some(&[0.5][..]));
        assert_eq!(memo.get(&sequence(1, 0), Format::F32), None);
        assert_eq!(memo.get(&sequence(1, 1), Format::I16), None);
        assert_eq!(memo.get(&sequence(2, 0), Format::I16), None);
    }

    #[test]
    fn only_the_last_two_generations_are_kept() {
        let mut memo = Memo::default();
        let large: Logits = vec![0.0; GENERATION_BYTES / 4].into();
        (0..3).for_each(|id| memo.insert(&sequence(id, 0), Format::F32, large.clone()));
        let kept = [0, 1, 2].map(|id| memo.get(&sequence(id, 0), Format::F32).is_some());
        assert_eq!(kept, [false, true, true]);
    }
}
