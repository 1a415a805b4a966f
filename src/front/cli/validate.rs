//! `checklist validate`.

use serde_json::{Value, json};

use super::flags::{ModelFlags, SuiteFlags};
use super::outputs::JsonFlag;
use super::{Outcome, console};
use crate::base::error::{Error, Result};
use crate::base::sorting::Rank;
use crate::base::text::counted;
use crate::front::report::wrapped;
use crate::pipeline::run::Plan;
use crate::pipeline::suite::Suite;
use crate::tools::lint::{self, Review};

/// Reports every error in a suite, and warns of what would make its rates mislead; loads no classifier
#[derive(clap::Args)]
#[command(after_help = "Example:\n  checklist validate suite.yaml")]
pub(super) struct Validate {
    #[command(flatten)]
    suite: SuiteFlags,
    #[command(flatten)]
    model: ModelFlags,
    #[command(flatten)]
    json: JsonFlag,
}

impl Validate {
    pub fn execute(self) -> Result<Outcome> {
        self.json.check(self.suite.paths())?;
        let options = self.suite.narrow(self.model.options(console::watcher()));
        let loading = self.suite.loading_for(&options)?;
        let loaded = Suite::load_past_errors(self.suite.path(), &loading);
        self.json.check(loading.survey.files.borrow().iter().map(|path| &**path))?;
        let mut errors = loaded.errors.clone();
        if let Some(suite) = &loaded.suite {
            if errors.is_empty() {
                console::notices(&suite.notices);
            }
            if suite.served.names_a_model() || !self.model.model.is_empty() {
                errors.extend(Plan::new(&suite.served, &suite.naming, &options).err());
            }
        }
        let mut review = lint::review(&loaded, &loading.survey, &options)?;
        errors.append(&mut review.errors);
        errors.rank_by_key(Error::position);
        review.warnings.iter().for_each(|warning| console::warning(&warning.note));

        let name = loaded.suite.as_ref().map(|suite| &suite.name);
        let written = self.json.write(&summary(name, &review, &errors), || {
            let Some(name) = name.filter(|_| errors.is_empty()) else { return String::new() };
            let mut counts = vec![
                counted(review.tests.len(), "test"),
                counted(review.tests.iter().map(|test| test.cases).sum(), "case"),
                counted(review.evaluations.len(), "evaluation"),
            ];
            let warnings = review.warnings.len();
            counts.extend((warnings > 0).then(|| counted(warnings, "warning")));
            wrapped(&format!("{name} is valid: {}.", counts.join(", ")), 80).join("\n") + "\n"
        });
        refuse(errors).and(written).map(|()| Outcome::Fine)
    }
}

/// Fails if there is an error. Several are shown here, and then counted.
pub(super) fn refuse(mut errors: Vec<Error>) -> Result<()> {
    if errors.len() <= 1 {
        return errors.pop().map_or(Ok(()), Err);
    }
    errors.iter().for_each(console::error);
    Err(Error::input(format!("the suite has {}", counted(errors.len(), "error"))))
}

fn summary(name: Option<&String>, review: &Review, errors: &[Error]) -> Value {
    let described = |error: &Error| {
        let (file, line) = error.location().map(|at| (&at.document.name, at.line())).unzip();
        json!({"message": error.message(), "help": error.help(), "file": file, "line": line})
    };
    let warnings = review.warnings.iter().map(|warning| {
        let mut described = described(&warning.note);
        (described["code"], described["test"]) = (json!(warning.code), json!(warning.test));
        described
    });
    json!({
        "suite": {"name": name},
        "valid": errors.is_empty(),
        "errors": errors.iter().map(described).collect::<Value>(),
        "warnings": warnings.collect::<Value>(),
        "tests": review.tests,
        "evaluations": review.evaluations.iter().map(|name| json!({"name": name})).collect::<Value>(),
    })
}
