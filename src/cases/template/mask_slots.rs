//! The words for a template's masks, found over a sample of the fillings of its other slots.

use super::mask::{Stretch, Suggestion};
use super::mask_tags::Masks;
use super::syntax::{self, Style, Token};
use super::{FindColumn, Pattern, Scope, Slots};
use crate::base::error::{Error, Result};
use crate::base::random::Key;
use crate::io::data::Row;
use crate::io::source::limits;
use crate::io::yaml::Node;

/// The fillings over which words are ranked. Each costs a pass of the model, and with several
/// masks one for each beginning that is tried.
const MOST_FILLINGS: usize = 256;
const MOST_FILLINGS_OF_SEVERAL_MASKS: usize = 16;

/// A part of a template whose masks have no words yet.
enum Piece {
    Mask(usize, Style),
    Other(Pattern),
}

impl Slots<'_> {
    /// Finds the words for any masks in `texts`, before those are compiled. `rows` are the test's.
    pub fn fill_masks(
        &mut self,
        texts: &[&Node],
        rows: &[Row],
        distinct: bool,
    ) -> Result<&[Suggestion]> {
        self.masks = Masks::fill(texts, self.scope, self.find_column, rows, distinct)?;
        Ok(&self.masks.suggestions)
    }
}

impl Masks {
    /// Finds the masks of `texts`, and asks the model of `scope` for their words.
    fn fill(
        texts: &[&Node],
        scope: &Scope,
        find_column: Option<FindColumn<'_>>,
        rows: &[Row],
        distinct: bool,
    ) -> Result<Masks> {
        let mut masks = Masks::default();
        let (mut slots, mut templates, mut first) =
            (Slots::new(scope, find_column), Vec::new(), None);
        if !texts.iter().any(|text| text.as_text().is_some_and(|text| text.contains("mask"))) {
            return Ok(masks);
        }
        for node in texts {
            masks.start_text();
            let mut pieces = Vec::new();
            for token in syntax::tokens(node.text()?, &node.location)? {
                if let Ok(Token::Tag(tag)) = &token {
                    let place = node.location.narrow(tag.written);
                    if let Some(mask) =
                        masks.number(tag, scope).map_err(|error| error.at(&place))?
                    {
                        first.get_or_insert(place);
                        pieces.push(Piece::Mask(mask, tag.style.clone()));
                        continue;
                    }
                }
                pieces.push(Piece::Other(slots.compile_tokens(vec![token], node)?));
            }
            templates.push(pieces);
        }
        let Some(place) = first else { return Ok(masks) };
        let count = masks.known.len();
        if !limits::MASKS.allows(count) {
            return Err(Error::input(format!(
                "the template has {count} masks, and the limit is {}",
                limits::MASKS.most
            ))
            .with_help(limits::MASKS.cure)
            .at(&place));
        }
        let masking = scope.masking().map_err(|error| error.at(&place))?;
        let space = slots.finish(distinct, &[])?;

        // The sample is the same for every seed, so that a seed draws from the same words.
        let most = if count == 1 { MOST_FILLINGS } else { MOST_FILLINGS_OF_SEVERAL_MASKS };
        let fillings: Vec<_> = space.shuffled_cases(Key::default().stream()).take(most).collect();
        let samples = most.min(fillings.len().saturating_mul(rows.len().max(1)));
        let mut filled = Vec::new();
        for sample in 0..samples {
            let filling = &fillings[sample % fillings.len()];
            let cells = rows.get(sample * rows.len() / samples).map_or(&[][..], |row| &row.cells);
            let stretch = |piece: &Piece| match piece {
                Piece::Other(pattern) => Stretch::Text(pattern.render(filling, cells)),
                Piece::Mask(mask, style) => Stretch::Mask(*mask, style.clone()),
            };
            filled.extend(templates.iter().map(|pieces| pieces.iter().map(stretch).collect()));
        }
        masks.suggestions =
            masking.rank(&filled, count, distinct).map_err(|error| error.at(&place))?;
        if masks.suggestions.is_empty() {
            return Err(Error::input("the model has no whole word for this mask")
                .with_help("set it off by spaces, or use another model")
                .at(&place));
        }
        Ok(masks)
    }
}

#[cfg(test)]
mod tests;
