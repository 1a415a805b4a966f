//! The errors of one loading, which may go on past them so that `validate` can report them all.

use std::cell::{Cell, RefCell};

use super::survey::Survey;
use crate::base::error::{Cause, Declared, Error, ErrorKind, MOST_ERRORS, Result, nearest};
use crate::io::yaml::{Mapping, Node, Value};

/// By default it keeps nothing, and so the loading stops at its first error.
#[derive(Default)]
pub(super) struct ErrorLog {
    /// That of a loading that goes on.
    survey: Option<Survey>,
    errors: RefCell<Vec<Error>>,
    /// How many errors there have been, unreported ones too, other than of a [`Cause::Combination`].
    bad_values: Cell<usize>,
    /// The same for those.
    bad_combinations: Cell<usize>,
    /// What may yet be named, though its definition is in error. With no name, any of its kind.
    lost: RefCell<Vec<(Declared, Option<String>)>>,
}

impl ErrorLog {
    pub fn going_on(survey: &Survey) -> ErrorLog {
        ErrorLog { survey: Some(survey.clone()), ..ErrorLog::default() }
    }

    pub fn is_empty(&self) -> bool {
        self.errors.borrow().is_empty()
    }

    /// The errors, with the `last` that ended the loading if one did.
    pub fn finish(&self, last: Option<Error>) -> Vec<Error> {
        match last {
            Some(last) if last.kind() == ErrorKind::Interrupted => return vec![last],
            last => last.into_iter().flat_map(Error::into_all).for_each(|error| self.add(error)),
        }
        self.errors.take()
    }

    /// The value of `result`, or nothing once its error is kept. Fails if the loading must stop.
    pub fn keep<T>(&self, result: Result<T>) -> Result<Option<T>> {
        result.map(Some).or_else(|error| self.report(error).map(|()| None))
    }

    /// Like [`Mapping::read`], but a bad value is kept as an error and taken as absent.
    pub fn read<'a, T>(
        &self,
        keys: Mapping<'a>,
        key: &str,
        read: impl FnOnce(&'a Node) -> Result<T>,
    ) -> Result<Option<T>> {
        self.keep(keys.read(key, read)).map(Option::flatten)
    }

    /// The same, with the default for a value that is absent.
    pub fn or_default<'a, T: Default>(
        &self,
        keys: Mapping<'a>,
        key: &str,
        read: impl FnOnce(&'a Node) -> Result<T>,
    ) -> Result<T> {
        self.read(keys, key, read).map(Option::unwrap_or_default)
    }

    /// Keeps `error`, or gives it back if the loading must stop.
    pub fn report(&self, error: Error) -> Result<()> {
        if self.survey.is_none() || self.errors.borrow().len() == MOST_ERRORS {
            return Err(error);
        }
        for error in error.into_all() {
            // A model that makes cases has failed, or Ctrl-C was pressed.
            if error.kind() != ErrorKind::Input {
                return Err(error);
            }
            match error.cause() {
                Cause::Combination => self.bad_combinations.update(|count| count + 1),
                Cause::Unknown(_) | Cause::Other => self.bad_values.update(|count| count + 1),
            }
            self.add(error);
        }
        Ok(())
    }

    /// Notes that the definition of `name` is in error, so that to name it is no further error.
    pub fn lose(&self, kind: Declared, name: Option<&str>) {
        self.lost.borrow_mut().push((kind, name.map(str::to_owned)));
    }

    pub fn is_lost(&self, kind: Declared, name: &str) -> bool {
        // `{thing2}` is a slot of `thing`.
        let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
        let is_it = |lost: &String| lost == name || (kind == Declared::Lexicon && lost == stem);
        let lost = self.lost.borrow();
        lost.iter().any(|(of, lost)| *of == kind && lost.as_ref().is_none_or(is_it))
    }

    /// A mapping with only `known` keys. A misspelt one is an error, and is then read as was meant.
    pub fn mapping(&self, node: &Node, known: &[&str]) -> Result<Node> {
        let entries = node.entries()?;
        if self.keep(node.mapping(known))?.is_some() {
            return Ok(node.clone());
        }
        let as_meant = |(key, value): &(Node, Node)| {
            let written = key.as_text()?;
            let meant =
                nearest(written, known).filter(|it| it == written || node.get(it).is_none());
            Some((key.with(Value::Text(meant?.into())), value.clone()))
        };
        Ok(node.with(Value::Map(entries.iter().filter_map(as_meant).collect())))
    }

    /// What `read` makes of the test or the evaluation at `node`, unless that has an error.
    ///
    /// Keys may fail to go together because of another error, so that is reported only alone.
    pub fn entry<T>(&self, node: &Node, read: impl FnOnce() -> Result<T>) -> Result<Option<T>> {
        let is_inside = |error: &Error| error.location().is_some_and(|at| node.location.holds(at));
        let had_error = self.errors.borrow().iter().any(is_inside);
        let start = self.errors.borrow().len();
        let (values, combinations) = (self.bad_values.get(), self.bad_combinations.get());
        let entry = self.keep(read())?;
        let mut errors = self.errors.borrow_mut();
        if had_error || self.bad_values.get() > values {
            errors.extract_if(start.., |it| matches!(it.cause(), Cause::Combination)).count();
            return Ok(None);
        }
        errors.truncate(start + 1);
        Ok(entry.filter(|_| self.bad_combinations.get() == combinations))
    }

    fn add(&self, error: Error) {
        let follows = error.unknown_name().is_some_and(|unknown| {
            unknown.declared.is_some_and(|kind| self.is_lost(kind, &unknown.name))
        });
        let mut errors = self.errors.borrow_mut();
        if !follows
            && errors.len() < MOST_ERRORS
            && !errors.iter().any(|it| self.repeats(it, &error))
        {
            errors.push(error);
        }
    }

    /// In a shipped pack or a file of cases, one cause gives many errors, so only the first counts.
    fn repeats(&self, earlier: &Error, error: &Error) -> bool {
        let is_alike = earlier.message() == error.message();
        match (earlier.location(), error.location(), &self.survey) {
            (Some(first), Some(at), Some(survey)) if first.document.name == at.document.name => {
                (is_alike && first.bytes == at.bytes) || !survey.is_users_yaml(&at.document.name)
            }
            (first, at, _) => is_alike && first.is_none() && at.is_none(),
        }
    }
}
