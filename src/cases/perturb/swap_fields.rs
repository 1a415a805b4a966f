//! Two fields trade places.

use super::family::Variants;
use super::{Context, Perturb};
use crate::base::error::{Error, Result};
use crate::base::text::{Input, Variant};
use crate::io::yaml::Node;

#[derive(Debug)]
pub(super) struct SwapFields([usize; 2]);

impl SwapFields {
    pub fn read(node: &Node, fields: Option<&[String]>) -> Result<SwapFields> {
        let fields = fields.unwrap_or_default();
        if fields.len() < 2 {
            return Err(node
                .error("`swap_fields` needs inputs with two fields")
                .with_help("list them at the top of the suite, as in `fields: [first, second]`"));
        }
        let position = |name: &Node| {
            let text = name.text()?;
            let unknown = || Error::unknown("field", text, fields).at(&name.location);
            fields.iter().position(|field| field == text).ok_or_else(unknown)
        };
        let unnamed = node.entries().is_ok_and(<[_]>::is_empty);
        match node.as_list() {
            None if unnamed && fields.len() == 2 => Ok(SwapFields([0, 1])),
            Some([first, second]) if position(first)? != position(second)? => {
                Ok(SwapFields([position(first)?, position(second)?]))
            }
            _ => Err(node
                .error("`swap_fields` needs the names of two fields")
                .with_help(format!("write `{{swap_fields: [{}, {}]}}`", fields[0], fields[1]))),
        }
    }
}

impl Perturb for SwapFields {
    fn apply(&self, input: &Input, context: &mut Context) -> Vec<Variant> {
        let mut variants = Variants::new(input, context);
        if let [Some(first), Some(second)] = self.0.map(|field| input.texts().get(field)) {
            let mut variant = Variant::of(input.clone());
            variant.replace(self.0[0], 0..first.len(), second);
            variant.replace(self.0[1], 0..second.len(), first);
            variants.keep(variant);
        }
        variants.finish()
    }
}
