//! `init`, `list`, `schema`, `validate`, `run --watch` and `covering`, and the examples of the manual.

mod covering;
mod docs;
mod init;
mod list;
mod schema;
mod validate;
mod watch;

use super::support::Project;
use super::tiny_model::TinyModel;

/// A project whose hub cache has a tiny model under the default model's name.
fn with_default_model() -> Project {
    let project = Project::new();
    let name = "distilbert/distilbert-base-uncased-finetuned-sst-2-english";
    cache_as(&project, name, &TinyModel::sentiment());
    project
}

/// Puts `model` in the hub cache of `project`, as if it had been fetched as `name`.
fn cache_as(project: &Project, name: &str, model: &TinyModel) {
    let (home, commit) =
        (format!("../hub/hub/models--{}", name.replace('/', "--")), "0".repeat(40));
    model.save(project.path(format!("{home}/snapshots/{commit}")));
    project.write(&format!("{home}/refs/main"), commit);
}
