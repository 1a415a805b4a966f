//! A conversation, as a template or a case writes it.

use crate::base::error::Result;
use crate::io::yaml::{Node, Value};

/// The keys under which an input may list its turns.
pub(super) const KEYS: &[&str] = &["turns", "messages"];
const ROLES: &[&str] = &["system", "user", "assistant"];

/// The list of turns, if `input` is a conversation.
pub(super) fn list_of(input: &Node) -> Option<&Node> {
    KEYS.iter().find_map(|key| input.get(key)).or(input.as_list().map(|_| input))
}

/// The role and the text of each earlier turn, then the last text, as [`Input::shaped`] takes them.
///
/// [`Input::shaped`]: crate::base::text::Input::shaped
pub(super) fn read(list: &Node) -> Result<Vec<Node>> {
    list.list()?;
    let mut texts = Vec::new();
    for turn in list.one_or_more()? {
        let (role, text) = match turn.as_map() {
            // Bare texts take turns, and the user begins.
            None => {
                let after_user = texts.iter().nth_back(1).and_then(Node::as_text) == Some("user");
                (turn.with(Value::Text(if after_user { "assistant" } else { "user" }.into())), turn)
            }
            Some([(role, text)]) if turn.get("role").is_none() => (role.clone(), text),
            Some(_) => {
                let keys = turn.mapping(&["role", "content", "text"]).map_err(|error| {
                    error.with_help("give each turn an entry of its own, as in `- user: Hello`")
                })?;
                let text = keys.get("text").map_or_else(|| keys.require("content", "Hello"), Ok)?;
                (keys.require("role", "user")?.clone(), text)
            }
        };
        role.choice("role", &ROLES.iter().map(|role| (*role, ())).collect::<Vec<_>>())?;
        text.text()?;
        texts.extend([role, text.clone()]);
    }
    let role = texts.remove(texts.len() - 2);
    if role.as_text() != Some("user") {
        return Err(role.error("the last turn is not the user's").with_help(
            "end with the turn that the model is to answer, as in `- user: And then?`; bare texts alternate between user and assistant",
        ));
    }
    Ok(texts)
}
