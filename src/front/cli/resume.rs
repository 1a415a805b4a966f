//! The command that takes up an unfinished run.

use std::ffi::OsString;

use super::console;
use crate::base::text::counted;
use crate::io::source::server::shown;

/// Ends a command whose run is unfinished. `words` are its arguments, the program's name first.
pub(super) fn offer(words: &[OsString]) {
    let answers = console::unfinished();
    if answers == 0 || words.iter().any(|word| word == "--watch") {
        return;
    }
    let how = match command(words) {
        Some(command) => format!("go on with:\n{command}"),
        None => "go on with the same command and `--resume`".to_owned(),
    };
    console::clear();
    console::notice(&format!(
        "the unfinished run has kept {}. Unless the model changes, {how}",
        counted(answers, "answer")
    ));
}

/// As a shell reads it. Nothing, if it holds a secret or cannot be shown as it is.
fn command(words: &[OsString]) -> Option<String> {
    let mut words = words.iter().map(|word| word.to_str()).collect::<Option<Vec<_>>>()?;
    let has_secret = |word: &str| {
        word.match_indices("://").any(|(at, _)| {
            let url = format!("http{}", &word[at..]);
            shown(&url) != url
        })
    };
    if words.iter().any(|word| has_secret(word) || crate::base::text::visible(word) != *word) {
        return None;
    }
    let end = words.iter().position(|word| *word == "--").unwrap_or(words.len());
    if !words[..end].contains(&"--resume") {
        words.insert(end, "--resume");
    }
    shlex::try_join(words).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_command_is_quoted_has_the_flag_once_and_shows_no_secret() {
        for (words, expected) in [
            (&["c", "run", "--model", "cmd:sh m"][..], Some("c run --model 'cmd:sh m' --resume")),
            (&["c", "run", "--resume", "s"], Some("c run --resume s")),
            (&["c", "run", "--", "--resume"], Some("c run --resume -- --resume")),
            (&["c", "openai:m@http://host/v1"], Some("c 'openai:m@http://host/v1' --resume")),
            (&["c", "--model=openai:m@http://me:made-up@host/v1"], None),
            (&["c", "http://host/?key=made-up"], None),
            (&["c", "two\nlines"], None),
        ] {
            let words: Vec<_> = words.iter().map(OsString::from).collect();
            let found = command(&words).map(|line| shlex::split(&line));
            assert_eq!(found, expected.map(shlex::split), "{words:?}");
        }
    }
}
