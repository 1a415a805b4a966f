//! `checklist cache`.

use indicatif::DecimalBytes;

use super::Outcome;
use super::outputs::{JsonFlag, print_styled};
use crate::base::error::Result;
use crate::base::text::{grouped, visible};
use crate::model::cache::Folder;

/// Shows or empties the cache of models' answers
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  checklist cache info\n  checklist cache clear\n\nCHECKLIST_CACHE_DIR moves the cache, and CHECKLIST_CACHE_MB limits its size."
)]
pub(super) struct Cache {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Says where the cache is and how much it holds
    #[command(after_help = "Example:\n  checklist cache info --json")]
    Info {
        #[command(flatten)]
        json: JsonFlag,
    },
    /// Removes every cached answer; downloaded models stay
    #[command(after_help = "Example:\n  checklist cache clear")]
    Clear,
}

impl Cache {
    pub fn execute(self) -> Result<Outcome> {
        let folder = Folder::from_environment()?;
        let contents = folder.contents();
        let path = folder.path.to_string_lossy();
        let size = DecimalBytes(contents.bytes);
        match self.action {
            Action::Info { json } => {
                let summary = serde_json::json!({
                    "folder": path,
                    "answers": contents.answers,
                    "unfinished_runs": contents.unfinished_runs,
                    "bytes": contents.bytes,
                    "limit_bytes": folder.limit_bytes,
                });
                json.write(&summary, || {
                    let answers =
                        contents.answers.map_or("unknown: the file cannot be read".into(), grouped);
                    let lines = [
                        ("folder", visible(&path).to_string()),
                        ("answers", answers),
                        ("unfinished runs", contents.unfinished_runs.to_string()),
                        ("size", format!("{size} of at most {}", DecimalBytes(folder.limit_bytes))),
                    ];
                    lines.map(|(name, value)| format!("{name:<17}{value}\n")).concat()
                })?;
            }
            Action::Clear => {
                folder.clear()?;
                print_styled(&format!("Removed {size} from {}.\n", visible(&path)))?;
            }
        }
        Ok(Outcome::Fine)
    }
}
