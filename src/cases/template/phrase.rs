//! Templates that are filled one at a time, for perturbations that add text.

use super::{Pattern, Scope, Slots, Space};
use crate::base::error::Result;
use crate::base::random::Stream;
use crate::io::yaml::Node;

/// One template or several, each with slots of its own.
#[derive(Clone, Debug)]
pub(crate) struct Phrase {
    choices: Vec<(Pattern, Space)>,
}

impl Phrase {
    /// Compiles a template, or a list of them.
    pub fn compile(node: &Node, scope: &Scope) -> Result<Phrase> {
        let choice = |template: &Node, scope: &Scope| {
            let mut slots = Slots::new(scope, None);
            slots.fill_masks(&[template], &[], true)?;
            Ok((slots.compile(template)?, slots.finish(true, &[])?))
        };
        Ok(Phrase { choices: scope.each_drawn(node.one_or_more()?, choice)? })
    }

    /// One of the templates, filled at random.
    pub fn draw(&self, stream: &mut Stream) -> String {
        let (pattern, space) = stream.choose(&self.choices).expect("a phrase has a template");
        pattern.render(&space.draw(stream), &[])
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::base::random::Key;
    use crate::cases::template::test_scope;
    use crate::io::yaml::test_node;

    #[test]
    fn a_phrase_is_any_filling_of_any_of_its_templates() {
        let scope = test_scope("x: [p, q]").unwrap();
        let phrase = Phrase::compile(&test_node("['{x}!', plain]"), &scope).unwrap();
        let stream = &mut Key::seeded(0).stream();
        let drawn: BTreeSet<_> = (0..100).map(|_| phrase.draw(stream)).collect();
        assert_eq!(Vec::from_iter(drawn), ["p!", "plain", "q!"]);
    }
}
