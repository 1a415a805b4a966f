//! Lexicons that nothing reads, and entries that are written twice.

use std::collections::HashSet;

use super::{Code, Warning, quotation};
use crate::base::error::{Error, nearest};
use crate::cases::template::Entry;
use crate::io::yaml::Node;
use crate::pipeline::suite::{Definition, Loaded, Survey};

pub(super) fn look_over(survey: &Survey, loaded: &Loaded, warnings: &mut Vec<Warning>) {
    let (definitions, documents) = (survey.lexicons.borrow(), survey.documents.borrow());
    let Some(suite) = documents.first() else { return };
    let is_adjusted = |root: &Node| {
        let items = root.get("include").and_then(|it| it.one_or_more().ok()).unwrap_or_default();
        let mut packs = items.iter().filter_map(Node::as_map).flatten();
        packs.any(|(_, arguments)| arguments.get("skip").or(arguments.get("override")).is_some())
    };
    // What a pack's skipped test would read is not the pack's fault.
    let packs_are_whole = !documents.iter().any(is_adjusted);
    // A pack that is included twice defines its lexicons twice.
    let is_same = |a: &Definition, b: &Definition| a.name.location.holds(&b.name.location);
    for (position, definition) in definitions.iter().enumerate() {
        let (name, at) = (definition.name.as_text().unwrap_or_default(), &definition.name.location);
        let in_suite = at.document.name == suite.location.document.name;
        if (!in_suite && !survey.is_users_yaml(&at.document.name))
            || definitions[..position].iter().any(|earlier| is_same(earlier, definition))
        {
            continue;
        }
        let mut warn = |code, note: Error| warnings.push(Warning { code, test: None, note });
        let mut entries = HashSet::new();
        for node in definition.written.as_list().unwrap_or_default() {
            if let Some(entry) = Entry::from_node(node).ok().and_then(|e| entries.replace(e)) {
                let message = format!("`{name}` lists {} twice", quotation(&entry.summary()));
                let help = "an entry counts once, however often it is listed: remove or correct it";
                warn(Code::Duplicate, node.error(message).with_help(help));
            }
        }

        let mut twins = definitions.iter().filter(|other| is_same(other, definition));
        let is_read = twins.any(|twin| twin.lexicon.is_read());
        // What had an error may have read it, under this name or a misspelling.
        let may_be_read = |error: &Error| {
            let meant = error.unknown_name().and_then(|slip| nearest(&slip.name, &slip.known));
            at.document.text.matches(name).count() > 1 || meant.as_deref() == Some(name)
        };
        if !is_read && (in_suite || packs_are_whole) && !loaded.errors.iter().any(may_be_read) {
            let shadow = definitions.iter().find(|other| {
                other.name.as_text() == Some(name)
                    && other.name.location.document.name != at.document.name
            });
            let help = match shadow.filter(|_| in_suite) {
                Some(_) => format!(
                    "a pack keeps its own `{name}`: to change that, give the include `lexicons: {{{name}: {{from: {name}}}}}`"
                ),
                None => format!("write `{{{name}}}` in a template, or remove it"),
            };
            let note = definition.name.error(format!("the lexicon `{name}` is unused"));
            warn(Code::UnusedLexicon, note.with_help(help));
        }
    }
}
