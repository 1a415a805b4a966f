//! A child process that is spoken to in lines, and that can neither block nor outlive this one.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{self, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::limits;
use crate::base::cancel::Cancel;

/// How often a wait looks at the cancel flag, and at whether the child is alive.
const POLL: Duration = Duration::from_millis(20);
/// How long a child may take to end by itself, and its pipes to drain.
const GRACE: Duration = Duration::from_millis(500);

const LINES_IN_TRANSIT: usize = 256;
const LAST_LINES: usize = 12;
const LONGEST_QUOTED_CHARS: usize = 300;

/// Why no line came.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Silence {
    Ended,
    TimedOut,
    /// A line went past the limit on a reply.
    TooLong,
    Cancelled,
}

/// A running process. Dropping it ends the process and all that it started.
pub(crate) struct Child {
    process: process::Child,
    /// See [`start_guard`].
    guard: Option<process::Child>,
    input: Option<Sender<String>>,
    output: Receiver<Option<String>>,
    words: LastWords,
    stderr_reader: JoinHandle<()>,
}

impl Child {
    pub fn start(mut command: Command) -> io::Result<Child> {
        let guard = start_guard(&mut command);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut process = command.spawn()?;
        let pipes = (process.stdin.take(), process.stdout.take(), process.stderr.take());
        let (Some(mut stdin), Some(stdout), Some(stderr)) = pipes else {
            unreachable!("all three streams are piped");
        };

        // Each pipe has a thread, since any of them may block for ever.
        let (input, to_write) = mpsc::channel::<String>();
        thread::spawn(move || {
            to_write.iter().try_for_each(|text| stdin.write_all(text.as_bytes()))
        });
        let (heard, output) = mpsc::sync_channel(LINES_IN_TRANSIT);
        thread::spawn(move || lines(stdout).try_for_each(|line| heard.send(line)).is_ok());
        let words = LastWords::default();
        let kept = words.clone();
        let stderr_reader =
            thread::spawn(move || lines(stderr).flatten().for_each(|line| kept.add(&line)));
        Ok(Child { process, guard, input: Some(input), output, words, stderr_reader })
    }

    /// Queues a line. A child that no longer reads shows as a [`Silence`] later.
    pub fn send(&self, line: &str) {
        if let Some(input) = &self.input {
            input.send(format!("{line}\n")).ok();
        }
    }

    pub fn close_input(&mut self) {
        self.input = None;
    }

    /// The next line of standard output that `read` accepts. The others count as last words.
    pub fn receive<T>(
        &mut self,
        limit: Duration,
        cancel: &Cancel,
        read: impl Fn(&str) -> Option<T>,
    ) -> Result<T, Silence> {
        let deadline = Instant::now() + limit;
        let mut exited_at = None;
        loop {
            if cancel.is_cancelled() {
                return Err(Silence::Cancelled);
            }
            let left = deadline.saturating_duration_since(Instant::now());
            match self.output.recv_timeout(left.min(POLL)) {
                Ok(None) => return Err(Silence::TooLong),
                Ok(Some(line)) => match read(&line) {
                    Some(message) => return Ok(message),
                    None => self.words.add(&line),
                },
                Err(RecvTimeoutError::Disconnected) => return Err(Silence::Ended),
                // A process that the child left behind may be holding the pipe open.
                Err(RecvTimeoutError::Timeout) if self.has_exited() => {
                    if exited_at.get_or_insert_with(Instant::now).elapsed() > GRACE {
                        return Err(Silence::Ended);
                    }
                }
                Err(RecvTimeoutError::Timeout) => {}
            }
            if left.is_zero() {
                return Err(Silence::TimedOut);
            }
        }
    }

    pub fn has_exited(&mut self) -> bool {
        !matches!(self.process.try_wait(), Ok(None))
    }

    /// How a child that has fallen silent ended, such as `exit status: 1`.
    pub fn fate(&mut self) -> String {
        wait_briefly(|| self.has_exited());
        match self.process.try_wait() {
            Ok(Some(status)) => status.to_string(),
            _ => "it closed its output".to_owned(),
        }
    }

    /// Ends the child. Gives what it last printed as the end of a message, or nothing.
    pub fn last_words(mut self) -> String {
        self.kill();
        wait_briefly(|| self.stderr_reader.is_finished());
        let lines = self.words.lock();
        let quoted: String = lines.iter().map(|line| format!("\n  {line}")).collect();
        if lines.is_empty() { quoted } else { format!("; its last words:{quoted}") }
    }

    /// Ends the child with no time to tidy up.
    pub fn kill(&mut self) {
        if let Some(mut guard) = self.guard.take() {
            // Waiting closes the guard's input, which is its cue.
            guard.wait().ok();
        }
        self.process.kill().ok();
        self.process.wait().ok();
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        self.close_input();
        wait_briefly(|| self.has_exited());
        self.kill();
    }
}

/// `line` as the system's shell runs it.
pub(crate) fn shell(line: &str) -> Command {
    let mut command = Command::new(if cfg!(windows) { "cmd" } else { "sh" });
    #[cfg(windows)]
    std::os::windows::process::CommandExt::raw_arg(command.arg("/C"), line);
    #[cfg(not(windows))]
    command.args(["-c", line]);
    command
}

/// Starts a shell that leads a new process group, and puts `command` in that group.
///
/// The shell kills its group when its input closes. The system closes that pipe however this
/// process ends, so not even `kill -9` leaves a child or a grandchild behind.
#[cfg(unix)]
fn start_guard(command: &mut Command) -> Option<process::Child> {
    use std::os::unix::process::CommandExt;
    let mut guard = Command::new("/bin/sh");
    guard.args(["-c", "trap '' HUP INT TERM TTIN TTOU; read cue; kill -s KILL 0"]).process_group(0);
    let guard =
        guard.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().ok()?;
    command.process_group(guard.id().cast_signed());
    Some(guard)
}

#[cfg(not(unix))]
fn start_guard(_command: &mut Command) -> Option<process::Child> {
    None
}

fn wait_briefly(mut done: impl FnMut() -> bool) {
    let start = Instant::now();
    while !done() && start.elapsed() < GRACE {
        thread::sleep(Duration::from_millis(1));
    }
}

/// A line that is too long is `None`, and what follows its first part counts as another line.
fn lines(pipe: impl Read) -> impl Iterator<Item = Option<String>> {
    let mut reader = BufReader::new(pipe);
    std::iter::from_fn(move || {
        let mut bytes = Vec::new();
        reader.by_ref().take(limits::REPLY.most).read_until(b'\n', &mut bytes).ok()?;
        let is_whole = (bytes.len() as u64) < limits::REPLY.most || bytes.ends_with(b"\n");
        let line = || String::from_utf8_lossy(&bytes).trim_end().to_owned();
        (!bytes.is_empty()).then(|| is_whole.then(line))
    })
}

/// The last lines that a child printed and that were not answers.
#[derive(Clone, Default)]
struct LastWords(Arc<Mutex<VecDeque<String>>>);

impl LastWords {
    fn lock(&self) -> MutexGuard<'_, VecDeque<String>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn add(&self, line: &str) {
        // A progress bar redraws its line, and only the last drawing was to be seen.
        let visible = line.rsplit('\r').next().unwrap_or_default();
        let printable = visible.chars().map(|sign| if sign.is_control() { ' ' } else { sign });
        let line: String = printable.take(LONGEST_QUOTED_CHARS).collect();
        let mut lines = self.lock();
        if !line.trim().is_empty() && lines.back() != Some(&line) {
            if lines.len() == LAST_LINES {
                lines.pop_front();
            }
            lines.push_back(line);
        }
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    const AMPLE: Duration = Duration::from_secs(60);

    fn line(child: &mut Child, limit: Duration) -> Result<String, Silence> {
        child.receive(limit, &Cancel::default(), |line| Some(line.to_owned()))
    }

    #[test]
    fn a_child_that_dies_leaves_its_status_and_its_last_words() {
        let mut child = Child::start(shell("seq 100 >&2; exit 7")).unwrap();
        assert_eq!(line(&mut child, AMPLE), Err(Silence::Ended));
        assert_eq!(child.fate(), "exit status: 7");
        let words = child.last_words();
        assert!(
            words.starts_with("; its last words:\n  89\n") && words.ends_with("100"),
            "{words}"
        );
    }

    #[test]
    fn neither_a_flood_nor_a_full_pipe_outlasts_the_limit() {
        let mut child = Child::start(shell("yes")).unwrap();
        child.send(&"x".repeat(1 << 20));
        let outcome = child.receive(Duration::from_millis(50), &Cancel::default(), |_| None::<()>);
        assert_eq!(outcome, Err(Silence::TimedOut));
    }

    #[test]
    fn a_death_is_seen_though_a_grandchild_holds_the_pipe() {
        let mut child = Child::start(shell("sleep 1000 & exit 1")).unwrap();
        assert_eq!(line(&mut child, AMPLE), Err(Silence::Ended));
    }

    #[test]
    fn ending_a_child_ends_what_it_started() {
        let mut child = Child::start(shell("sleep 1000 & echo started; wait")).unwrap();
        assert_eq!(line(&mut child, AMPLE).unwrap(), "started");
        child.kill();
        // The pipe closes only when the grandchild, which shares it, is gone too.
        assert_eq!(child.output.recv_timeout(AMPLE), Err(RecvTimeoutError::Disconnected));
    }
}
