//! Two fields trade places, or one takes the text of the other.

use super::family::Variants;
use super::{Context, Perturb};
use crate::base::error::{Error, Result};
use crate::base::text::{Input, Variant};
use crate::io::yaml::Node;

#[derive(Debug)]
pub(super) struct MoveFields {
    /// From the first to the second.
    fields: [usize; 2],
    is_swap: bool,
}

impl MoveFields {
    /// `name` is `swap_fields` or `copy_field`.
    pub fn read(name: &str, node: &Node, fields: Option<&[String]>) -> Result<MoveFields> {
        let (fields, is_swap) = (fields.unwrap_or_default(), name == "swap_fields");
        if fields.len() < 2 {
            return Err(node
                .error(format!("`{name}` needs inputs with two fields"))
                .with_help("list them at the top of the suite, as in `fields: [first, second]`"));
        }
        let position = |name: &Node| {
            let text = name.text()?;
            let unknown = || Error::unknown("field", text, fields).at(&name.location);
            fields.iter().position(|field| field == text).ok_or_else(unknown)
        };
        let unnamed = node.entries().is_ok_and(<[_]>::is_empty);
        match node.as_list() {
            None if unnamed && fields.len() == 2 => Ok(MoveFields { fields: [0, 1], is_swap }),
            Some([first, second]) if position(first)? != position(second)? => {
                Ok(MoveFields { fields: [position(first)?, position(second)?], is_swap })
            }
            _ => Err(node
                .error(format!("`{name}` needs the names of two fields"))
                .with_help(format!("write `{{{name}: [{}, {}]}}`", fields[0], fields[1]))),
        }
    }
}

impl Perturb for MoveFields {
    fn apply(&self, input: &Input, context: &mut Context) -> Vec<Variant> {
        let mut variants = Variants::new(input, context);
        if let [Some(first), Some(second)] = self.fields.map(|field| input.texts().get(field)) {
            let mut variant = Variant::of(input.clone());
            if self.is_swap {
                variant.replace(self.fields[0], 0..first.len(), second);
            }
            variant.replace(self.fields[1], 0..second.len(), first);
            variants.keep(variant);
        }
        variants.finish()
    }
}
