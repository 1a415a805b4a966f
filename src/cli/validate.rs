//! `checklist validate`.

use super::flags::{ModelFlags, SuiteFlags};
use super::outputs::JsonFlag;
use super::{Console, Outcome};
use crate::error::Result;
use crate::expand;
use crate::report::wrapped;
use crate::run::Plan;
use crate::text::counted;

/// Checks a suite, its files and its model's spec, without loading the model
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
    pub fn execute(self, console: &Console) -> Result<Outcome> {
        self.json.check(self.suite.paths())?;
        let suite = self.suite.load()?;
        suite.notices.iter().for_each(|notice| console.notice(notice));
        let options = self.suite.narrow(self.model.options(console.watcher()));
        if suite.served.names_a_model() || self.model.names_a_model() {
            Plan::new(&suite.served, &suite.naming, &options)?;
        }
        let (tests, evaluations) = suite.select(&options.only)?;
        let (mut total, mut listed) = (0, Vec::new());
        for test in &tests {
            let (mut cases, mut idle) = (0, 0);
            for case in expand::cases(test, options.sampling(&suite))? {
                cases += 1;
                idle += usize::from(!case.applies());
            }
            if idle == cases {
                console.notice(&format!(
                    "{}: no case of `{}` has a variant, so it will have no rate",
                    test.location, test.name
                ));
            }
            total += cases;
            listed.push(serde_json::json!({"name": test.name, "capability": test.capability, "type": test.kind, "cases": cases, "without_variant": idle}));
        }
        let names: Vec<_> = evaluations
            .iter()
            .map(|evaluation| serde_json::json!({"name": evaluation.name}))
            .collect();
        let summary = serde_json::json!({"suite": {"name": suite.name}, "tests": listed, "evaluations": names});
        self.json.write(&summary, || {
            let counts = [
                counted(tests.len(), "test"),
                counted(total, "case"),
                counted(evaluations.len(), "evaluation"),
            ];
            wrapped(&format!("{} is valid: {}.", suite.name, counts.join(", ")), 80).join("\n")
                + "\n"
        })?;
        Ok(Outcome::Fine)
    }
}
