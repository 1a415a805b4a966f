//! A training on standard error: a bar for the epoch under way, and a line for each that is done.

use crate::front::cli::console;
use crate::io::training::Arch;
use crate::tools::train::Progress;

pub(super) fn display(arch: Arch) -> impl FnMut(Progress<'_>) {
    let mut is_one_of_several = false;
    move |progress| match progress {
        Progress::Model("") => console::clear(),
        Progress::Model(title) => {
            is_one_of_several = true;
            console::line(title);
        }
        Progress::Resumed { epoch, steps } => console::notice(&match steps {
            0 => format!("resuming from the checkpoint after epoch {}", epoch - 1),
            _ => format!("resuming from the checkpoint at step {steps} of epoch {epoch}"),
        }),
        Progress::Step { epoch, steps, schedule, loss } => {
            let title = format!("epoch {epoch} of {}", schedule.epochs);
            let all = schedule.steps_per_epoch;
            let status = |left| format!("step {steps} of {all}, loss {loss:.3}, {left} left");
            console::progress(&title, steps as u64, all as u64, status);
        }
        // Its epochs are so short that, among several models, a line for each would be noise.
        Progress::Epoch { .. } if arch == Arch::Linear && is_one_of_several => console::clear(),
        Progress::Epoch { epoch, schedule, figures } => {
            let mut line =
                format!("epoch {epoch} of {}: loss {:.3}", schedule.epochs, figures.loss);
            if let Some((loss, accuracy)) = figures.valid_loss.zip(figures.valid_accuracy) {
                line += &format!("; validation loss {loss:.3}, top-1 {:.1}%", 100.0 * accuracy);
            }
            console::line(&line);
        }
    }
}
