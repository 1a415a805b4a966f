//! A training on standard error: a bar for the epoch under way, and a line for each that is done.

use std::io::{IsTerminal, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};

use crate::cli::Console;
use crate::event::{Event, Watcher};
use crate::model::trained::Arch;
use crate::train::{Progress, Recipe};

/// How often a log, which cannot redraw a bar, hears of a long epoch.
const LOG_EVERY: Duration = Duration::from_secs(30);

#[derive(Clone)]
pub(super) struct Display {
    console: Console,
    /// Whether epochs are so short that, among several models, a line for each would be noise.
    is_quick: bool,
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
struct State {
    /// Which of several models this is.
    title: String,
    /// With the time at which it was last logged.
    bar: Option<(ProgressBar, Instant)>,
}

impl Display {
    /// With a watcher that Ctrl-C cancels, and whose events take the place of the bar.
    pub fn new(console: &Console, recipe: &Recipe) -> (Display, Watcher) {
        let is_quick = recipe.arch == Arch::Linear;
        let display = Display { console: console.clone(), is_quick, state: Arc::default() };
        let (Watcher { listener, cancel }, own) =
            (console.interruptible_watcher(), display.clone());
        let listener = Arc::new(move |event: Event| {
            own.clear();
            listener(event);
        });
        (display, Watcher { listener, cancel })
    }

    pub fn show(&self, progress: Progress<'_>) {
        self.console.clear();
        match progress {
            Progress::Model(title) => {
                title.clone_into(&mut self.state().title);
                if !title.is_empty() {
                    self.line(title);
                }
            }
            Progress::Resumed { epoch, steps } => self.console.notice(&match steps {
                0 => format!("resuming from the checkpoint after epoch {}", epoch - 1),
                _ => format!("resuming from the checkpoint at step {steps} of epoch {epoch}"),
            }),
            Progress::Step { epoch, steps, schedule, loss } => {
                let mut state = self.state();
                let (bar, logged) = state.bar.get_or_insert_with(|| {
                    let style = ProgressStyle::with_template("{prefix} {wide_bar} {msg}");
                    let bar = ProgressBar::new(schedule.steps_per_epoch as u64)
                        .with_style(style.expect("the template is valid"))
                        .with_prefix(format!("epoch {epoch} of {}", schedule.epochs))
                        .with_position(steps as u64);
                    bar.reset_eta();
                    (bar, Instant::now())
                });
                bar.set_position(steps as u64);
                let (all, left) = (schedule.steps_per_epoch, HumanDuration(bar.eta()));
                bar.set_message(format!("step {steps} of {all}, loss {loss:.3}, {left} left"));
                if !std::io::stderr().is_terminal() && logged.elapsed() >= LOG_EVERY {
                    *logged = Instant::now();
                    print(&format!("{}: {}", bar.prefix(), bar.message()));
                }
            }
            Progress::Epoch { .. } if self.is_quick && !self.state().title.is_empty() => {
                self.clear()
            }
            Progress::Epoch { epoch, schedule, figures } => {
                let mut line =
                    format!("epoch {epoch} of {}: loss {:.3}", schedule.epochs, figures.loss);
                if let Some((loss, accuracy)) = figures.valid_loss.zip(figures.valid_accuracy) {
                    line += &format!("; validation loss {loss:.3}, top-1 {:.1}%", 100.0 * accuracy);
                }
                self.line(&line);
            }
        }
    }

    /// Takes the bar away.
    pub fn clear(&self) {
        if let Some((bar, _)) = self.state().bar.take() {
            bar.finish_and_clear();
        }
    }

    fn line(&self, line: &str) {
        self.clear();
        print(line);
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// If standard error is closed, there is nowhere to say so.
fn print(line: &str) {
    let _ = writeln!(std::io::stderr(), "{line}");
}
