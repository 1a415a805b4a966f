//! The perturbations of the registry, each at work on a sentence.

use serde_json::Value;

use super::{Example, Item, Parameter};
use crate::base::error::Result;
use crate::base::random::Key;
use crate::base::text::Input;
use crate::cases::perturb::{self, Context, Setting};
use crate::cases::template::Scope;
use crate::io::yaml;
use crate::tools::schema;

const VARIANTS: usize = 3;

pub(super) fn all() -> Result<Vec<Item>> {
    let notes = schema::perturbations();
    let item = |name: &str| {
        let note = &notes[name];
        let usage = note["usage"].as_str().unwrap_or(name);
        let options = note["options"].as_object().into_iter().flatten();
        let input = serde_json::from_value::<Input>(note["example"].clone()).ok();
        Ok(Item {
            name: name.to_owned(),
            description: note["description"].as_str().unwrap_or_default().to_owned(),
            usage: format!("perturb: {usage}"),
            parameters: options.map(|(name, schema)| parameter(name, schema)).collect(),
            examples: input.map(|it| example(usage, it)).into_iter().collect::<Result<_>>()?,
            ..Item::default()
        })
    };
    let described = notes.as_object().into_iter().flatten().map(|(name, _)| item(name));
    let others = perturb::names().filter(|name| notes.get(*name).is_none());
    described.chain(others.map(item)).collect()
}

fn example(usage: &str, text: Input) -> Result<Example> {
    let setting = Setting { fields: text.names(), ..Setting::plain(Scope::shipped()) };
    let perturbation = perturb::build(&yaml::parse("example", usage.to_owned())?, setting)?;
    let mut context = Context::new(Key::default().text(usage).stream(), VARIANTS);
    let variants = perturbation.apply(&text, &mut context).into_iter().map(|variant| variant.input);
    Ok(Example { variants: variants.collect(), text, expect: None })
}

fn parameter(name: &str, schema: &Value) -> Parameter {
    let words = schema["enum"].as_array().or(schema["many"]["enum"].as_array()).into_iter();
    Parameter {
        name: name.to_owned(),
        required: false,
        default: schema["default"].clone(),
        choices: words.flatten().filter_map(Value::as_str).map(str::to_owned).collect(),
        description: schema["description"].as_str().unwrap_or_default().to_owned(),
    }
}
