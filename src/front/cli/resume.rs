//! The command that takes up an unfinished run.

use super::{command_line, console};
use crate::base::text::counted;

/// Ends a command whose run is unfinished.
pub(super) fn offer() {
    let (answers, words) = (console::unfinished(), command_line::words());
    if answers == 0 || words.contains(&"--watch") {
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

fn command(mut words: Vec<&str>) -> Option<String> {
    words.first()?;
    let end = words.iter().position(|word| *word == "--").unwrap_or(words.len());
    if !words[..end].contains(&"--resume") {
        words.insert(end, "--resume");
    }
    command_line::joined(&words)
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
            let found = command(words.to_vec()).map(|line| shlex::split(&line));
            assert_eq!(found, expected.map(shlex::split), "{words:?}");
        }
    }
}
