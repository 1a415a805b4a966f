//! Proposals as the tests of a pack.

use indexmap::IndexMap;
use itertools::Itertools;
use serde::Serialize;
use serde_json::{Map, Value, json};

use super::seed::Seed;
use crate::base::metrics;
use crate::base::sorting::Rank;
use crate::base::text::{json, visible};
use crate::cases::template::{Scope, lexicons_named};

/// The cases that are drawn for each proposal.
const CASES: usize = 20;

#[derive(Serialize)]
#[serde(untagged)]
pub(crate) enum Idea {
    /// With the lexicons of the slots that the writer made up.
    Template {
        template: String,
        #[serde(skip_serializing_if = "IndexMap::is_empty")]
        lexicons: IndexMap<String, Vec<String>>,
    },
    /// Further entries, to be tried in the test's own templates.
    Lexicon { lexicon: String, entries: Vec<String> },
}

#[derive(Serialize)]
pub(crate) struct Proposal {
    #[serde(skip)]
    pub(super) seed: usize,
    /// The one that it goes on from.
    pub test: String,
    #[serde(flatten)]
    pub idea: Idea,
    pub failed: usize,
    pub judged: usize,
}

impl Proposal {
    pub(super) fn new(seed: usize, test: &str, idea: Idea) -> Proposal {
        Proposal { seed, test: test.to_owned(), idea, failed: 0, judged: 0 }
    }
}

/// From the highest failure rate.
pub(super) fn rank(proposals: &mut Vec<Proposal>) {
    let low_end = |it: &Proposal| metrics::wilson(it.failed, it.judged).map_or(0.0, |[low, _]| low);
    proposals.rank_by(|a, b| low_end(b).total_cmp(&low_end(a)));
}

/// The test of `proposals`, which are templates of `seed`, or else entries of one of its lexicons.
pub(super) fn test(
    name: &str,
    proposals: &[&Proposal],
    seed: &Seed,
    writer: &str,
) -> Map<String, Value> {
    let (mut lines, mut new) = (Vec::new(), IndexMap::<&str, Vec<&String>>::new());
    for proposal in proposals {
        match &proposal.idea {
            Idea::Template { template, lexicons } => {
                lines.push(template);
                lexicons
                    .iter()
                    .for_each(|(name, entries)| new.entry(name).or_default().extend(entries));
            }
            Idea::Lexicon { lexicon, entries } => {
                let own = seed.examples.iter().map(|it| &it.line);
                lines.extend(own.filter(|line| lexicons_named(line).contains(&&**lexicon)));
                new.entry(lexicon).or_default().extend(entries);
            }
        }
    }
    let templates: Vec<_> = lines.into_iter().unique().collect();
    let others = json!(seed.keys).to_string();
    let used =
        templates.iter().copied().chain([&others]).flat_map(|text| lexicons_named(text)).unique();
    // The file then needs no lexicon of the suite's or of a pack's.
    let shipped = |name| Scope::shipped().find(name).map(|it| &it.entries);
    let old = used.filter(|name| seed.scope.defines(name)).filter_map(|name| {
        let entries =
            Some(&seed.scope.find(name)?.entries).filter(|own| Some(*own) != shipped(name))?;
        Some((name.to_owned(), entries.iter().map(|entry| entry.to_json()).collect()))
    });
    let new = new
        .into_iter()
        .map(|(name, all)| (name.to_owned(), json!(all.into_iter().unique().collect_vec())));
    let lexicons: Map<_, _> = old.chain(new).collect();
    let mut keys = Map::from_iter(
        [("name", name), ("proposed", writer), ("capability", &seed.capability)]
            .map(|(key, value)| (key.to_owned(), json!(value))),
    );
    keys.extend(seed.keys.clone());
    keys.insert("samples".to_owned(), json!(CASES * proposals.len()));
    keys.extend((!lexicons.is_empty()).then(|| ("lexicons".to_owned(), lexicons.into())));
    keys.insert("template".to_owned(), templates.iter().map(|line| entry(line, seed)).collect());
    keys
}

/// The entry of `template` that `line` stands for.
fn entry(line: &str, seed: &Seed) -> Value {
    let input = |text: &str| match &seed.fields {
        Some(fields) => {
            let texts = text.splitn(fields.len(), " | ").chain(std::iter::repeat(""));
            fields
                .iter()
                .zip(texts)
                .map(|(field, text)| (field.clone(), json!(text.trim())))
                .collect()
        }
        None => json!(text.trim()),
    };
    match line.split_once(" → ") {
        Some((original, variants)) => {
            json!({"original": input(original), "variants": variants.split(" → ").map(input).collect_vec()})
        }
        None => input(line),
    }
}

/// A pack with a test for the templates of each seed, and one for each of its lexicons.
pub(super) fn yaml(
    proposals: &[Proposal],
    seeds: &[Seed],
    capability: &str,
    writer: &str,
) -> String {
    let mut groups = IndexMap::<_, Vec<_>>::new();
    for proposal in proposals {
        let lexicon =
            if let Idea::Lexicon { lexicon, .. } = &proposal.idea { Some(lexicon) } else { None };
        groups.entry((proposal.seed, lexicon)).or_default().push(proposal);
    }
    let mut text = format!(
        "# Model-written, by {}, and not yet read by a person.\n#\n\
         # Some of these will be wrong, and those that fail most are the likeliest. Delete each template or\n\
         # entry of which `expect` does not hold. Then accept its test by deleting the line `proposed`.\n\
         # Until then the test is reported, but no gate or comparison counts it, and nothing trains on it.\n\
         description: {}\n\ntests:",
        visible(writer),
        json::flow(&format!("Model-written tests of {capability}."))
    );
    let mut names = Vec::new();
    for ((seed, lexicon), own) in groups {
        let seed = &seeds[seed];
        let plain = format!(
            "{}, new {}",
            seed.name,
            lexicon.map_or("templates".to_owned(), |it| format!("{{{it}}}"))
        );
        let name = match names.iter().filter(|other| **other == plain).count() {
            0 => plain.clone(),
            earlier => format!("{plain} {}", earlier + 1),
        };
        names.push(plain);
        for (position, (key, value)) in test(&name, &own, seed, writer).iter().enumerate() {
            text += &format!("\n  {} {key}:", if position == 0 { '-' } else { ' ' });
            let failing = |it: &Proposal| format!(" # {} of {} fail", it.failed, it.judged);
            match value {
                Value::Array(all) if key == "template" => {
                    let notes = own.iter().filter(|_| lexicon.is_none()).map(|it| failing(it));
                    let each = all.iter().zip(notes.chain(std::iter::repeat(String::new())));
                    text.extend(each.map(|(template, note)| {
                        format!("\n      - {}{note}", json::flow(template))
                    }));
                }
                Value::Object(all) if key == "lexicons" => {
                    text.extend(all.iter().map(|(name, it)| {
                        format!("\n      {}: {}", json::flow(name), json::flow(it))
                    }));
                }
                _ => text += &format!(" {}", json::flow(value)),
            }
        }
        text.push('\n');
    }
    text
}
