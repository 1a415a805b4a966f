//! A perturbation that replaces a thing wherever a conversation mentions it.

use super::{Context, Perturb};
use crate::base::text::{Input, Turn, Variant};

/// Were Ann renamed in the last turn alone, it would ask about somebody else.
pub(super) const FAMILIES: &[&str] =
    &["names", "locations", "numbers", "dates", "gender", "replace"];

/// Shows the earlier turns to a perturbation as further fields, so that its edits count them so too.
#[derive(Debug)]
pub(super) struct EveryTurn<P>(pub P);

impl<P: Perturb> Perturb for EveryTurn<P> {
    fn apply(&self, input: &Input, context: &mut Context) -> Vec<Variant> {
        let (turns @ [_, ..], [last]) = (input.earlier_turns(), input.texts()) else {
            return self.0.apply(input, context);
        };
        let texts = std::iter::once(last).chain(turns.iter().map(|turn| &turn.text));
        let flat = Input::fields(texts.enumerate().map(|(field, text)| (field.to_string(), text)));
        let restored = |Variant { input, edits }| {
            let (last, earlier) = Input::texts(&input).split_first().expect("it has every turn");
            let earlier = turns.iter().zip(earlier).map(|(turn, text)| Turn::new(&turn.role, text));
            Variant { input: Input::text(last).after(earlier.collect()), edits }
        };
        self.0.apply(&flat, context).into_iter().map(restored).collect()
    }
}
