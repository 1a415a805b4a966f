//! What a model is asked about.

use std::borrow::Cow;
use std::sync::Arc;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::base::random::Key;

/// One text, or several named fields; in a conversation, with the turns that came before.
///
/// As JSON it is a string, or a mapping from field names to strings. With earlier turns it is
/// the pair of those turns and that value. A list of `{"role", "content"}` messages that ends with
/// the user's is read too.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(try_from = "StoredInput")]
pub struct Input {
    /// Absent for a plain text, which has exactly one of `texts`.
    names: Option<Arc<[String]>>,
    texts: Vec<String>,
    earlier_turns: Vec<Turn>,
}

/// Something said earlier in a conversation.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Turn {
    /// Who spoke, such as `user` or `assistant`.
    pub role: String,
    /// What was said.
    pub text: String,
}

impl Turn {
    pub(crate) fn new(role: impl Into<String>, text: impl Into<String>) -> Turn {
        Turn { role: role.into(), text: text.into() }
    }
}

impl Input {
    /// A plain text.
    pub fn text(text: impl Into<String>) -> Input {
        Input::shaped(None, vec![text.into()])
    }

    /// Named fields, in order.
    pub fn fields<N: Into<String>, T: Into<String>>(
        fields: impl IntoIterator<Item = (N, T)>,
    ) -> Input {
        let (names, texts): (Vec<String>, _) =
            fields.into_iter().map(|(name, text)| (name.into(), text.into())).unzip();
        Input::shaped(Some(names.into()), texts)
    }

    /// One text for each of `names`. With no names it is a single text, before which may stand the
    /// role and the text of each earlier turn.
    pub(crate) fn shaped(names: Option<Arc<[String]>>, mut texts: Vec<String>) -> Input {
        if let (None, (turns @ [_, ..], [_])) = (&names, texts.as_chunks()) {
            let earlier_turns = turns.iter().map(|[role, text]| Turn::new(role, text)).collect();
            return Input { names, texts: texts.split_off(texts.len() - 1), earlier_turns };
        }
        debug_assert_eq!(names.as_ref().map_or(1, |names| names.len()), texts.len());
        Input { names, texts, earlier_turns: Vec::new() }
    }

    /// The names of the fields, unless this is a plain text.
    pub fn names(&self) -> Option<&[String]> {
        self.names.as_deref()
    }

    /// The text of each field. A plain text has one.
    pub fn texts(&self) -> &[String] {
        &self.texts
    }

    /// The turns before this one, oldest first.
    pub fn earlier_turns(&self) -> &[Turn] {
        &self.earlier_turns
    }

    /// The fields that are not empty, joined with a space.
    pub fn joined(&self) -> Cow<'_, str> {
        match self.texts.as_slice() {
            [text] => Cow::Borrowed(text),
            texts => {
                let filled = texts.iter().map(String::as_str).filter(|text| !text.is_empty());
                Cow::Owned(filled.collect::<Vec<_>>().join(" "))
            }
        }
    }

    /// The same input after `earlier_turns`, in place of its own.
    pub(crate) fn after(self, earlier_turns: Vec<Turn>) -> Input {
        Input { earlier_turns, ..self }
    }

    /// A conversation with a line for each turn and its speaker. Any other input is just joined.
    pub(crate) fn transcript(&self) -> Cow<'_, str> {
        if self.earlier_turns.is_empty() {
            return self.joined();
        }
        let earlier =
            self.earlier_turns.iter().map(|turn| format!("{}: {}\n", turn.role, turn.text));
        format!("{}user: {}", earlier.collect::<String>(), self.joined()).into()
    }

    /// Every turn as chat models take it.
    pub(crate) fn messages(&self) -> Value {
        let earlier = self.earlier_turns.iter().map(|turn| (&*turn.role, Cow::from(&turn.text)));
        let turns = earlier.chain([("user", self.joined())]);
        turns.map(|(role, content)| json!({"role": role, "content": content})).collect()
    }

    /// As a generating model is sent it: a string, a mapping of fields, or a list of messages.
    pub(crate) fn as_sent(&self) -> Value {
        if self.earlier_turns.is_empty() { json!(self) } else { self.messages() }
    }

    pub(crate) fn texts_mut(&mut self) -> &mut [String] {
        &mut self.texts
    }

    /// Adds everything in this input to `key`.
    pub(crate) fn add_to(&self, key: Key) -> Key {
        let names = self.names().unwrap_or_default();
        let key = names.iter().fold(key.number(names.len() as u64), |key, name| key.text(name));
        let key = self.texts.iter().fold(key, |key, text| key.text(text));
        let turns = &self.earlier_turns;
        turns
            .iter()
            .fold(key.number(turns.len() as u64), |key, turn| key.text(&turn.role).text(&turn.text))
    }
}

impl Serialize for Input {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if !self.earlier_turns.is_empty() {
            let last = Input::shaped(self.names.clone(), self.texts.clone());
            return (&self.earlier_turns, last).serialize(serializer);
        }
        match self.names() {
            None => serializer.serialize_str(&self.texts[0]),
            Some(names) => serializer.collect_map(names.iter().zip(&self.texts)),
        }
    }
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a string, or a mapping from field names to strings")]
enum StoredInput {
    Text(String),
    Fields(IndexMap<String, String>),
    Conversation(Vec<Turn>, Box<Input>),
    Messages(Vec<StoredTurn>),
}

#[derive(Deserialize)]
struct StoredTurn {
    role: String,
    content: String,
}

impl TryFrom<StoredInput> for Input {
    type Error = &'static str;

    fn try_from(stored: StoredInput) -> Result<Input, Self::Error> {
        Ok(match stored {
            StoredInput::Text(text) => Input::text(text),
            StoredInput::Fields(fields) => Input::fields(fields),
            StoredInput::Conversation(earlier_turns, last) => last.after(earlier_turns),
            StoredInput::Messages(mut messages) => {
                let last = messages.pop().filter(|last| last.role == "user");
                let last = last.ok_or("a conversation ends with a message of the user's")?;
                let turn = |StoredTurn { role, content }| Turn::new(role, content);
                Input::text(last.content).after(messages.into_iter().map(turn).collect())
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_shape_of_input_survives_json() {
        for json in [
            r#""hello""#,
            r#"{"summary":"b","description":"a"}"#,
            r#"[[{"role":"user","text":"hi"}],"and then?"]"#,
        ] {
            let input: Input = serde_json::from_str(json).unwrap();
            assert_eq!(serde_json::to_string(&input).unwrap(), json);
        }
    }

    #[test]
    fn joining_leaves_no_stray_space_for_an_empty_field() {
        assert_eq!(Input::fields([("a", "one"), ("b", ""), ("c", "two")]).joined(), "one two");
    }
}
