//! Standard error: notices, errors, and a progress bar where it is a terminal.

use std::io::{IsTerminal, Write};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use anstyle::AnsiColor;
use indicatif::{HumanBytes, HumanDuration, ProgressBar, ProgressStyle};
use itertools::Itertools;

use crate::base::cancel::Cancel;
use crate::base::error::Error;
use crate::base::event::{Event, Watcher};
use crate::base::text::{grouped, visible};
use crate::front::report;

/// The steps of the bar for predictions.
const STEPS: u64 = 1000;
/// How often a log, which cannot redraw a bar, is told of progress.
const LOG_EVERY: Duration = Duration::from_secs(30);

/// A process has one standard error, and so one bar. With it is when it was last logged.
static BAR: Mutex<Option<(ProgressBar, Instant)>> = Mutex::new(None);
static CANCEL: LazyLock<Cancel> = LazyLock::new(Cancel::default);
static UNFINISHED: AtomicUsize = AtomicUsize::new(0);

pub(super) fn watcher() -> Watcher {
    Watcher { listener: Arc::new(show), cancel: CANCEL.clone() }
}

/// A watcher that is cancelled by Ctrl-C. A second one ends the process at once.
pub(super) fn interruptible_watcher() -> Watcher {
    let stop = || if CANCEL.is_cancelled() { std::process::exit(130) } else { CANCEL.cancel() };
    // Without a handler, Ctrl-C still ends the process.
    let _ = ctrlc::set_handler(stop);
    watcher()
}

pub(super) fn notice(notice: &str) {
    let style = AnsiColor::Cyan.on_default().bold();
    print(&format!("{style}note{style:#}: {}", notice.lines().map(visible).join("\n      ")));
}

pub(super) fn notices(notices: &[String]) {
    notices.iter().for_each(|own| notice(own));
}

pub(super) fn warning(warning: &Error) {
    print(&report::warning(warning));
}

pub(super) fn error(error: &Error) {
    line(&report::error(error));
}

/// Prints `text` in place of the bar.
pub(super) fn line(text: &str) {
    clear();
    write(text);
}

/// How many answers the command's unfinished runs have kept.
pub(super) fn unfinished() -> usize {
    UNFINISHED.load(Relaxed)
}

/// Takes the bar away.
pub(super) fn clear() {
    if let Some((bar, _)) = bar().take() {
        bar.finish_and_clear();
    }
}

/// Moves the bar called `title`, which replaces any other. `status` is given the time that is left.
pub(super) fn progress(
    title: &str,
    done: u64,
    total: u64,
    status: impl Fn(HumanDuration) -> String,
) {
    let mut slot = bar();
    if let Some((earlier, _)) = slot.take_if(|(bar, _)| bar.prefix() != title) {
        earlier.finish_and_clear();
    }
    let (bar, logged) = slot.get_or_insert_with(|| {
        let style = ProgressStyle::with_template("{prefix} {wide_bar} {msg}");
        let bar = ProgressBar::new(total).with_style(style.expect("the template is valid"));
        let bar = bar.with_prefix(title.to_owned()).with_position(done);
        // Work that is resumed has not got this far in no time.
        bar.reset_eta();
        (bar, Instant::now())
    });
    bar.set_position(done);
    bar.set_message(status(HumanDuration(bar.eta())));
    if is_log() && logged.elapsed() >= LOG_EVERY {
        *logged = Instant::now();
        write(&format!("{title}: {}", bar.message()));
    }
}

/// [`progress`] in whole `things`.
pub(super) fn count(things: &str, done: usize, total: usize) {
    progress(things, done as u64, total as u64, |_| format!("{done} of {total}"));
}

fn show(event: Event) {
    let advance = |title: &str, done, total, status: String| {
        progress(title, done, total, |left| {
            if done > 0 && done < total { format!("{status}, {left} left") } else { status.clone() }
        });
    };
    match event {
        Event::Notice(text) => notice(&text),
        Event::Unfinished { answers } => _ = UNFINISHED.fetch_add(answers, Relaxed),
        Event::Download { file, done_bytes, total_bytes } => {
            let (title, size) = (format!("fetching {}", visible(&file)), HumanBytes(total_bytes));
            if is_log() && bar().as_ref().is_none_or(|(bar, _)| bar.prefix() != title) {
                write(&format!("{title} ({size})"));
            }
            let status = format!("{} of {size}", HumanBytes(done_bytes));
            advance(&title, done_bytes, total_bytes, status);
        }
        Event::Progress { done, total, share } => {
            let status = format!("{} of {} inputs", grouped(done as u64), grouped(total as u64));
            advance("predicting", (share * STEPS as f64) as u64, STEPS, status);
        }
    }
}

fn is_log() -> bool {
    !std::io::stderr().is_terminal()
}

fn bar() -> MutexGuard<'static, Option<(ProgressBar, Instant)>> {
    BAR.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Prints above the bar.
fn print(text: &str) {
    match &*bar() {
        Some((bar, _)) => bar.suspend(|| write(text)),
        None => write(text),
    }
}

/// If standard error is closed, there is nowhere to say so.
fn write(text: &str) {
    let _ = writeln!(anstream::stderr(), "{}", report::disarmed(text));
}
