//! The learners `lstm` and `transformer`, which need libtorch. What they make does not.

#[cfg(feature = "torch")]
mod adam;
#[cfg(any(feature = "torch", test))]
mod batches;
#[cfg(feature = "torch")]
mod embeddings;
#[cfg(any(feature = "torch", test))]
mod glove;
#[cfg(feature = "torch")]
mod head;
#[cfg(feature = "torch")]
mod lstm;
#[cfg(feature = "torch")]
mod tensors;
#[cfg(feature = "torch")]
mod trainer;
#[cfg(feature = "torch")]
mod transformer;
#[cfg(any(feature = "torch", test))]
mod vocabulary;

use super::{Learner, Lesson, Recipe};
use crate::base::error::{Error, Result};
use crate::io::training::Arch;

/// Fails if this build cannot train by `recipe`. Reads and fetches nothing.
pub(super) fn check(recipe: &Recipe) -> Result<()> {
    if recipe.arch == Arch::Transformer && recipe.from.is_none() {
        return Err(Error::input("`--arch transformer` needs a model to start from").with_help(
            "add `--from hf:sentence-transformers/all-MiniLM-L6-v2`, or name another BERT or \
             DistilBERT, on the hub or in a folder",
        ));
    }
    if let Some(hidden) = recipe.hidden.filter(|n| n % 2 == 1 || !(2..=4096).contains(n)) {
        return Err(Error::input(format!("`--hidden` is {hidden}"))
            .with_help("give an even number from 2 to 4096: the second BiLSTM is half as wide"));
    }
    if cfg!(feature = "torch") { Ok(()) } else { Err(lacks_torch()) }
}

#[cfg(feature = "torch")]
pub(super) fn learner<'a>(lesson: Lesson<'a>) -> Result<Box<dyn Learner + 'a>> {
    check(lesson.recipe)?;
    let start = if lesson.recipe.arch == Arch::Lstm { lstm::start } else { transformer::start };
    Ok(Box::new(trainer::Trainer::new(lesson, start)?))
}

#[cfg(not(feature = "torch"))]
pub(super) fn learner<'a>(_: Lesson<'a>) -> Result<Box<dyn Learner + 'a>> {
    Err(lacks_torch())
}

fn lacks_torch() -> Error {
    Error::input("this copy of checklist was built without libtorch, which trains neural models")
        .with_help(
            "in its source folder, run `eval \"$(scripts/install-libtorch.sh)\"` and then \
             `cargo install --path . --features torch`; or use `--arch linear`, which needs no \
             libtorch",
        )
}
