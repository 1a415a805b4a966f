//! Templates and their lexicons.

use std::collections::HashSet;

use super::{first_line, is_accepted};
use crate::base::error::Result;
use crate::base::random::Key;
use crate::cases::template::{Scope, Slots};
use crate::io::yaml::{self, Node};

/// Fills the template on the first line from the block of lexicons below it.
pub fn template(bytes: &[u8]) -> bool {
    let (template, lexicons) = first_line(bytes);
    let [template, lexicons] = [template, lexicons].map(String::from_utf8_lossy);

    let escaped = Node::of_argument("escaped", &template.replace('{', "{{").replace('}', "}}"));
    let pattern = Slots::new(&Scope::default(), None).compile(&escaped).expect("it has no tag");
    assert_eq!(pattern.as_literal(), Some(&*template), "doubled braces stand for themselves");

    is_accepted(fill(&Node::of_argument("template", &template), lexicons.into_owned()))
}

fn fill(template: &Node, lexicons: String) -> Result<()> {
    let scope = Scope::default().define_shipped(yaml::parse("lexicons", lexicons)?.entries()?)?;
    let cells = ["an éclair".to_owned(), String::new()];
    let column = |name: &str| Ok(name.len() % cells.len());
    let mut slots = Slots::new(&scope, Some(&column));
    slots.fill_masks(&[template], &[], true)?;
    let pattern = slots.compile(template)?;
    let space = slots.finish(true, &[])?;

    let count = space.cases().at_most(8);
    let shuffled: Vec<_> = space.shuffled_cases(Key::default().stream()).take(8).collect();
    let distinct: HashSet<_> = shuffled.iter().map(|filling| format!("{filling:?}")).collect();
    assert_eq!(distinct.len(), count, "a sample has as many fillings as it can, each once");

    let mut fillings = shuffled;
    fillings.extend((0..count).map(|index| space.case(index as u128)));
    if space.cases().at_most(500) < 500 {
        fillings.extend(space.covering(Key::default().stream()));
    }
    for filling in &fillings {
        pattern.render(filling, &cells);
        space.case_fillers(filling).for_each(drop);
    }
    Ok(())
}
