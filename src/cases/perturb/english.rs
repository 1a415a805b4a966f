//! Which perturbations a language other than English lacks.

use crate::cases::template::Scope;
use crate::io::yaml::{Node, Value};

/// These know English words, or add some.
const ENGLISH: &str = "contractions spelling neutral_words negate gender dates numbers homophones \
                       slang number_words reporter greeting anger boilerplate";

/// The first name in the `perturb` at `node` that would not work in the language of `scope`.
pub(crate) fn english_only<'a>(node: &'a Node, scope: &Scope) -> Option<&'a Node> {
    let language = scope.language();
    let is_english = |name: &Node, options: Option<&Node>| {
        let has_lists =
            language.is_shipped() || options.is_some_and(|it| it.get("language").is_some());
        match name.as_text().unwrap_or_default() {
            "names" => !has_lists && !["first_name", "male"].iter().any(|it| scope.defines(it)),
            "locations" => !has_lists && !["city", "country"].iter().any(|it| scope.defines(it)),
            "synonyms" => !scope.defines("synonym"),
            name => ENGLISH.split(' ').any(|own| own == name),
        }
    };
    match &node.value {
        _ if language.is_english() => None,
        Value::Empty => None,
        Value::Text(_) => is_english(node, None).then_some(node),
        Value::List(steps) => steps.iter().find_map(|step| english_only(step, scope)),
        Value::Map(entries) => entries.iter().find_map(|(name, options)| match name.as_text() {
            Some("any") => english_only(options, scope),
            _ => is_english(name, Some(options)).then_some(name),
        }),
    }
}
