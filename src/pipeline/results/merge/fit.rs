//! Whether some results are all the shards of one run, each once and whole.

use std::collections::HashSet;

use indexmap::IndexMap;
use itertools::Itertools;
use serde_json::json;

use super::ShardResults;
use crate::base::error::{Error, Result, quoted};
use crate::base::sorting::Rank;
use crate::base::text::{excerpt, grouped};
use crate::cases::case::Id;
use crate::cases::shard::Shard;
use crate::pipeline::results::{Results, Share};

/// How many missing shards are named.
const MOST_NAMED: usize = 12;

/// `shards` in the order of their numbers. There is at least one.
pub(super) fn parts(shards: Vec<(String, Results)>) -> Result<Vec<ShardResults>> {
    let mut parts = shards.into_iter().map(part).collect::<Result<Vec<_>>>()?;
    check_alike(&parts)?;
    parts.rank_by_key(|part| part.shard.number);
    if let Some([first, second]) = parts.array_windows().find(|[a, b]| a.shard == b.shard) {
        let (shard, name, other) = (first.shard, &first.name, &second.name);
        let message = match name == other {
            true => format!("shard {shard} is repeated: `{name}` is given twice"),
            false => format!("shard {shard} is repeated: `{name}` and `{other}` both hold it"),
        };
        return Err(Error::input(message).with_help("give each shard once"));
    }
    check_all_there(&parts).map(|()| parts)
}

fn part((name, mut results): (String, Results)) -> Result<ShardResults> {
    results.check_finished(&name)?;
    let Some(shard) = results.options.shard else {
        return Err(Error::input(format!("`{name}` is not a shard: it holds a whole run"))
            .with_help("name only files that `run --shard K/N --json FILE` wrote"));
    };
    let damaged = || {
        Error::input(format!("`{name}` is damaged: it does not hold the cases of shard {shard}"))
            .with_help(format!("use the file as it was written, or run `--shard {shard}` again"))
    };
    let ledger = results.ledger.take().ok_or_else(damaged)?;
    let holds = |ids: Vec<Id>, share: &Share| {
        ids.len() == share.positions.len() && ids.into_iter().all(|id| shard.holds(id))
    };
    let (tests, evaluations) = (&results.tests, &results.evaluations);
    let of_tests = tests.iter().map(|test| test.cases.iter().map(|case| case.id).collect());
    let of_rows = evaluations.iter().map(|own| own.cases.iter().map(|row| row.id).collect());
    let shares = ledger.tests.iter().chain(&ledger.evaluations);
    let is_sound = (1..=shard.of).contains(&shard.number)
        && (tests.len(), evaluations.len()) == (ledger.tests.len(), ledger.evaluations.len())
        && of_tests.chain(of_rows).zip(shares).all(|(ids, share)| holds(ids, share));
    if !is_sound {
        return Err(damaged());
    }
    Ok(ShardResults { name, shard, results, ledger })
}

/// Something that all the shards of a run have in common.
struct Fact {
    value: String,
    /// How a message gives the value, unless that is a hash or too long to help.
    shown: Option<String>,
}

impl Fact {
    fn shown(value: impl ToString) -> Fact {
        Fact { value: value.to_string(), shown: Some(excerpt(&value)) }
    }

    fn hidden(value: impl ToString) -> Fact {
        Fact { value: value.to_string(), shown: None }
    }
}

/// By what messages call them. A cause comes before its effects: the seed before the cases.
fn facts(ShardResults { shard, results, ledger, .. }: &ShardResults) -> IndexMap<String, Fact> {
    let Results { suite, model, options, .. } = results;
    let or_none = |text: String| if text.is_empty() { "none".to_owned() } else { text };
    let samples = options.samples.map(|samples| samples.to_string());
    let tests: Vec<_> = results.tests.iter().map(|test| &test.name).collect();
    let evaluations: Vec<_> = results.evaluations.iter().map(|own| &own.name).collect();
    let of_run = [
        ("the suite", Fact::shown(format!("`{}`", suite.name))),
        ("the number of shards", Fact::shown(shard.of)),
        ("the version of checklist", Fact::shown(&results.version)),
        ("the seed", Fact::shown(results.seed)),
        ("`--samples`", Fact::shown(or_none(samples.unwrap_or_default()))),
        ("`--only`", Fact::shown(or_none(quoted(&options.only)))),
        ("`--exact`", Fact::shown(if options.exact { "on" } else { "off" })),
        ("the suite's description, task or `join`", Fact::hidden(json!(suite))),
        ("the suite's tests and evaluations", Fact::hidden(json!([tests, evaluations]))),
    ];
    let mut facts = IndexMap::from(of_run.map(|(what, fact)| (what.to_owned(), fact)));
    facts.extend(ledger.settings.iter().map(|(what, hash)| (what.clone(), Fact::hidden(hash))));
    // A model that is known by its content may lie in another folder on each machine.
    let identity = match &model.fingerprint {
        Some(print) => Fact {
            value: print.clone(),
            shown: Some(format!("`{}` with the fingerprint {print:.8}", excerpt(&model.spec))),
        },
        None => Fact::shown(format!("`{}`", model.spec)),
    };
    facts.insert("the model".to_owned(), identity);
    facts.insert("the labels".to_owned(), Fact::shown(or_none(quoted(&model.labels))));
    let drawn = |share: &Share| Fact::hidden(json!((share.of, share.digest)));
    for (test, share) in results.tests.iter().zip(&ledger.tests) {
        let (name, repeats) = (&test.name, ledger.cautions.repeats.get(&test.name));
        let terms = json!((&test.capability, test.kind, &test.description, &test.gate));
        let repeats = repeats.map_or("not set".to_owned(), usize::to_string);
        facts.extend([
            (format!("the cases of the test `{name}`"), drawn(share)),
            (format!("the repeats of the test `{name}`"), Fact::shown(repeats)),
            (format!("the gate, capability or description of `{name}`"), Fact::hidden(terms)),
        ]);
    }
    for (evaluation, share) in results.evaluations.iter().zip(&ledger.evaluations) {
        let (name, terms) = (&evaluation.name, json!((&evaluation.asked, &evaluation.gate)));
        facts.extend([
            (format!("the rows of the evaluation `{name}`"), drawn(share)),
            (format!("the gate or the measures of the evaluation `{name}`"), Fact::hidden(terms)),
        ]);
    }
    facts
}

/// Blames a shard that differs from most. A fact that only some have, such as a cache key, is
/// compared among those.
fn check_alike(parts: &[ShardResults]) -> Result<()> {
    let mut all: IndexMap<String, Vec<(&str, Fact)>> = IndexMap::new();
    for part in parts {
        for (what, fact) in facts(part) {
            all.entry(what).or_default().push((&part.name, fact));
        }
    }
    for (what, each) in &all {
        let votes = each.iter().counts_by(|(_, fact)| &*fact.value);
        let usual = each.iter().rev().max_by_key(|(_, fact)| votes[&*fact.value]);
        let (other, usual) = usual.expect("some shard has the fact");
        if let Some((name, odd)) = each.iter().find(|(_, fact)| fact.value != usual.value) {
            let values = odd.shown.as_ref().zip(usual.shown.as_ref());
            let values = values.map(|(odd, usual)| format!(" ({odd} against {usual})"));
            return Err(Error::input(format!(
                "`{name}` is a shard of another run than `{other}`: they differ in {what}{}",
                values.unwrap_or_default()
            ))
            .with_help("run every shard with the same suite, data, model, flags and release"));
        }
    }
    Ok(())
}

/// `parts` are alike, and none is repeated.
fn check_all_there(parts: &[ShardResults]) -> Result<()> {
    let Some(of) = parts.first().map(|part| part.shard.of) else {
        return Err(Error::input("there is no shard to merge"));
    };
    let there: HashSet<_> = parts.iter().map(|part| part.shard.number).collect();
    let missing = (1..=of).filter(|number| !there.contains(number)).take(MOST_NAMED);
    let named: Vec<_> = missing.map(|number| Shard { number, of }.to_string()).collect();
    let message = match (named.as_slice(), of - (there.len() + named.len()) as u64) {
        ([], _) => return Ok(()),
        ([one], _) => format!("shard {one} is missing"),
        (_, 0) => format!("shards {} are missing", named.join(", ")),
        (_, more) => format!("shards {} and {} more are missing", named.join(", "), grouped(more)),
    };
    Err(Error::input(message).with_help(format!(
        "name the file of each shard; `run --shard {} --json FILE` writes one",
        named[0]
    )))
}
