//! The one error type: what is wrong, where, and what to try.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use itertools::Itertools;

/// A result whose error is this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Whose fault an [`Error`] is. The command line picks its exit code by this.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// Bad arguments, a bad suite or bad data.
    Input,
    /// The model could not be fetched, loaded or run.
    Model,
    /// The caller cancelled the work.
    Interrupted,
}

/// A user's file, kept so that an error can quote it.
#[derive(Debug)]
pub(crate) struct Document {
    pub name: String,
    pub text: String,
}

/// A stretch of a user's file.
#[derive(Clone)]
pub(crate) struct Location {
    pub document: Arc<Document>,
    pub bytes: Range<usize>,
}

impl Location {
    /// The line on which the stretch starts, counted from 1.
    pub fn line(&self) -> usize {
        let before = &self.document.text.as_bytes()[..self.bytes.start];
        before.iter().filter(|&&byte| byte == b'\n').count() + 1
    }

    /// Whether `inner` lies within this stretch.
    pub fn holds(&self, inner: &Location) -> bool {
        Arc::ptr_eq(&self.document, &inner.document)
            && self.bytes.start <= inner.bytes.start
            && inner.bytes.end <= self.bytes.end
    }

    /// The first occurrence of `needle` in this stretch, unless escapes hide it.
    pub fn find(&self, needle: &str) -> Option<Location> {
        let start = self.bytes.start + self.document.text[self.bytes.clone()].find(needle)?;
        Some(Location { document: self.document.clone(), bytes: start..start + needle.len() })
    }

    /// The same, or else the whole stretch.
    pub fn narrow(&self, needle: &str) -> Location {
        self.find(needle).unwrap_or_else(|| self.clone())
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.document.name, self.line())
    }
}

impl fmt::Debug for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Something that stopped the work, with its cause and, where there is one, its cure.
#[derive(Clone, Debug)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    kind: ErrorKind,
    message: String,
    help: Option<String>,
    location: Option<Location>,
    cause: Cause,
    /// Those that [`collect_all`] found after this one.
    others: Vec<Error>,
}

/// What code may need to know of an error. Its message is for people alone.
#[derive(Clone, Debug)]
pub(crate) enum Cause {
    Unknown(UnknownName),
    /// Keys of a suite do not go together, though each may be right.
    Combination,
    Other,
}

/// What a suite defines in one place, and names in others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Declared {
    Lexicon,
    DataSource,
    Test,
    Capability,
}

/// A name that is not among those that could stand in its place.
#[derive(Clone, Debug)]
pub(crate) struct UnknownName {
    /// Absent for a name that the suite does not define, such as a key.
    pub declared: Option<Declared>,
    pub name: String,
    pub known: Vec<String>,
}

impl Error {
    fn new(kind: ErrorKind, message: impl Into<String>) -> Error {
        let (message, cause, others) = (message.into(), Cause::Other, Vec::new());
        Error(Box::new(Details { kind, message, help: None, location: None, cause, others }))
    }

    /// An error in the arguments, the suite or the data.
    pub(crate) fn input(message: impl Into<String>) -> Error {
        Error::new(ErrorKind::Input, message)
    }

    /// A failure of the model. A [`Model`](crate::Model) returns one for a request that it cannot answer.
    pub fn model(message: impl Into<String>) -> Error {
        Error::new(ErrorKind::Model, message)
    }

    /// The answer to work that was cancelled.
    pub fn interrupted() -> Error {
        Error::new(ErrorKind::Interrupted, "interrupted")
    }

    /// ``unknown key `sead` ``, with the nearest of the `known` names as its cure.
    pub(crate) fn unknown(what: &str, name: &str, known: impl Names) -> Error {
        let known: Vec<_> = known.into_iter().map(|known| known.as_ref().to_owned()).collect();
        let mut error =
            Error::input(format!("unknown {what} `{name}`")).with_help(suggestion(name, &known));
        error.0.cause =
            Cause::Unknown(UnknownName { declared: None, name: name.to_owned(), known });
        error
    }

    /// The same for a name that the suite should have defined.
    pub(crate) fn undeclared(kind: Declared, name: &str, known: impl Names) -> Error {
        let what = match kind {
            Declared::Lexicon => "lexicon",
            Declared::DataSource => "data source",
            Declared::Test => "test",
            Declared::Capability => "capability",
        };
        let mut error = Error::unknown(what, name, known);
        if let Cause::Unknown(unknown) = &mut error.0.cause {
            unknown.declared = Some(kind);
        }
        error
    }

    /// Gives it the cause [`Cause::Combination`].
    pub(crate) fn of_combination(mut self) -> Error {
        self.0.cause = Cause::Combination;
        self
    }

    /// Says what to try.
    pub(crate) fn with_help(mut self, help: impl Into<String>) -> Error {
        self.0.help = Some(help.into());
        self
    }

    /// Adds a remark in brackets to what to try.
    pub(crate) fn with_aside(self, remark: impl fmt::Display) -> Error {
        let help = format!("{} ({remark})", self.help().unwrap_or_default());
        self.with_help(help)
    }

    /// Says where, if there is a place, unless a more exact one is already known.
    pub(crate) fn at<'a>(mut self, location: impl Into<Option<&'a Location>>) -> Error {
        let location = location.into();
        self.0.location = self.0.location.take().or_else(|| location.cloned());
        for other in &mut self.0.others {
            other.0.location = other.0.location.take().or_else(|| location.cloned());
        }
        self
    }

    /// Whose fault this is.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    pub(crate) fn message(&self) -> &str {
        &self.0.message
    }

    pub(crate) fn help(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    pub(crate) fn unknown_name(&self) -> Option<&UnknownName> {
        if let Cause::Unknown(unknown) = self.cause() { Some(unknown) } else { None }
    }

    pub(crate) fn cause(&self) -> &Cause {
        &self.0.cause
    }

    /// This error, then those that were found with it.
    pub(crate) fn into_all(mut self) -> Vec<Error> {
        let mut all = std::mem::take(&mut self.0.others);
        all.insert(0, self);
        all
    }

    pub(crate) fn location(&self) -> Option<&Location> {
        self.0.location.as_ref()
    }

    /// What puts errors in the order of their files and lines.
    pub(crate) fn position(&self) -> Option<(String, usize)> {
        self.location().map(|at| (at.document.name.clone(), at.bytes.start))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(location) = self.location() {
            write!(f, "{location}: ")?;
        }
        f.write_str(self.message())?;
        self.help().map_or(Ok(()), |help| write!(f, "; {help}"))
    }
}

impl std::error::Error for Error {}

/// How many errors of one suite are reported.
pub(crate) const MOST_ERRORS: usize = 100;

/// Like `collect`, but the first error in the input carries the later ones, for [`Error::into_all`].
pub(crate) fn collect_all<T>(results: impl IntoIterator<Item = Result<T>>) -> Result<Vec<T>> {
    let (mut values, mut errors) = (Vec::new(), Vec::new());
    for result in results {
        match result {
            Ok(value) => values.push(value),
            Err(error) if error.kind() != ErrorKind::Input => return Err(error),
            Err(_) if errors.len() >= MOST_ERRORS => break,
            Err(error) => errors.extend(error.into_all()),
        }
    }
    let mut errors = errors.into_iter();
    let Some(mut first) = errors.next() else { return Ok(values) };
    first.0.others = errors.collect();
    Err(first)
}

/// Any list of names, whether owned or borrowed.
pub(crate) trait Names: IntoIterator<Item: AsRef<str>> {}

impl<T: IntoIterator<Item: AsRef<str>>> Names for T {}

/// How many names an error offers to choose from.
pub(crate) const MOST_CHOICES: usize = 24;

/// The known name that `name` is most likely a slip for; failing that, the choices.
pub(crate) fn suggestion(name: &str, known: impl Names) -> String {
    let known: Vec<_> = known.into_iter().collect();
    if known.is_empty() {
        return "none is defined".to_owned();
    }
    correction(name, &known)
        .unwrap_or_else(|| format!("choose from {}", first_quoted(&known, MOST_CHOICES)))
}

/// ``did you mean `thing`?``, if `name` is near enough to one of `known` to be a slip for it.
pub(crate) fn correction(name: &str, known: impl Names) -> Option<String> {
    nearest(name, known).map(|meant| format!("did you mean `{meant}`?"))
}

/// The one of `known` for which `name` is a slip, if it is near enough to any.
pub(crate) fn nearest(name: &str, known: impl Names) -> Option<String> {
    const CLOSE_ENOUGH: f64 = 0.55;
    // Edit distance is quadratic, and no slip is this long.
    const LONGEST_COMPARED: usize = 200;

    let folded = |text: &str| -> String {
        text.chars().take(LONGEST_COMPARED).flat_map(char::to_lowercase).collect()
    };
    let name = folded(name);
    let known: Vec<_> = known.into_iter().collect();
    let likeness = |candidate: &str| {
        let candidate = folded(candidate);
        let by_edits = strsim::normalized_damerau_levenshtein(&name, &candidate);
        let abbreviates = name.len().min(candidate.len()) >= 3
            && (candidate.starts_with(&name) || name.starts_with(&candidate));
        if abbreviates { by_edits.max(CLOSE_ENOUGH) } else { by_edits }
    };
    let nearest = known.iter().rev().map(|candidate| (likeness(candidate.as_ref()), candidate));
    let (score, candidate) = nearest.max_by(|a, b| a.0.total_cmp(&b.0))?;
    (score >= CLOSE_ENOUGH).then(|| candidate.as_ref().to_owned())
}

/// At most so many names, [`quoted`], and then `…` if there are more.
pub(crate) fn first_quoted(names: impl Names, most: usize) -> String {
    let mut names = names.into_iter();
    quoted(names.by_ref().take(most)) + if names.next().is_some() { ", …" } else { "" }
}

/// Names in backticks, with commas between them.
pub(crate) fn quoted(names: impl Names) -> String {
    names.into_iter().map(|name| format!("`{}`", name.as_ref())).join(", ")
}

/// The same for the first few of many.
pub(crate) fn some_quoted(names: impl Iterator<Item = impl AsRef<str>>) -> String {
    first_quoted(names, 8)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slip_gets_the_nearest_name_and_a_stranger_gets_the_choices() {
        let known = ["thing", "good", "negative"];
        for (name, expected) in [
            ("thng", "did you mean `thing`?"),
            ("THING", "did you mean `thing`?"),
            ("neg", "did you mean `negative`?"),
            ("zebra", "choose from `thing`, `good`, `negative`"),
        ] {
            assert_eq!(suggestion(name, known), expected);
        }
    }
}
