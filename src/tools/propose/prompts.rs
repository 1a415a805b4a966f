//! What a writer is asked, and what is made of its lines.

use std::sync::Arc;

use indexmap::IndexMap;
use itertools::Itertools;

use super::pack::{Idea, Proposal};
use super::seed::{Example, Seed};
use crate::base::error::Result;
use crate::base::sorting::Ranked;
use crate::base::text::bare;
use crate::cases::template::{Lexicon, lexicons_named};
use crate::model::Writer;

/// How many templates, and how many entries of a lexicon, are asked for at once.
const ASKED: usize = 8;
const SHOWN: usize = 5;
const LONGEST_TEMPLATE: usize = 400;
const MOST_WORDS_OF_AN_ENTRY: usize = 6;
/// The most slots of its own for which a writer is asked to give lexicons, in one round.
const MOST_NEW_SLOTS: usize = 2;

/// New templates for `seed`, and new entries for one of its lexicons. `earlier` are its proposals so
/// far, from the highest failure rate. Adds to `written` how many there were, usable or not.
pub(super) fn ideas(
    writer: &Writer,
    seed: &Seed,
    earlier: &[&Proposal],
    round: usize,
    written: &mut usize,
) -> Result<Vec<Idea>> {
    let of_earlier = earlier.iter().filter_map(|it| match &it.idea {
        Idea::Template { template, .. } => {
            Some(Example { line: template.clone(), failed: it.failed, judged: it.judged })
        }
        Idea::Lexicon { .. } => None,
    });
    let known: Vec<_> = of_earlier.chain(seed.examples.iter().cloned()).collect();
    let lines = writer.lines(&for_templates(seed, &known, round))?;
    *written += lines.len();
    let templates = lines.iter().map(|line| with_slots(&line.replace(" -> ", " → "), seed));
    let (mut ideas, mut new_lexicons) = (Vec::new(), IndexMap::new());
    for template in templates.unique_by(|it| bare(it)).take(2 * ASKED) {
        let is_known = known.iter().any(|it| bare(&it.line) == bare(&template));
        // A mask would fetch a model that the suite has not asked for.
        let is_fit =
            template.len() <= LONGEST_TEMPLATE && !lexicons_named(&template).contains(&"mask");
        if is_known || !is_fit || template.contains(" → ") != seed.has_variants {
            continue;
        }
        let mut lexicons = IndexMap::new();
        for name in lexicons_named(&template)
            .into_iter()
            .filter(|it| *it != "row" && seed.scope.find(it).is_none())
        {
            if !new_lexicons.contains_key(name) && new_lexicons.len() < MOST_NEW_SLOTS {
                new_lexicons.insert(name.to_owned(), entries(writer, name, &template, &[])?);
            }
            lexicons
                .extend(new_lexicons.get(name).map(|it: &Vec<_>| (name.to_owned(), it.clone())));
        }
        ideas.push(Idea::Template { template, lexicons });
    }
    let of_words = seed.lexicons.iter().filter(|(_, it)| it.words().count() == it.entries.len());
    if let Some((name, lexicon)) = of_words.cycle().nth(round) {
        let proposed = earlier.iter().flat_map(|it| match &it.idea {
            Idea::Lexicon { lexicon, entries } if lexicon == name => &entries[..],
            _ => &[],
        });
        let old: Vec<_> = proposed.map(String::as_str).chain(lexicon.words()).collect();
        let template = seed.examples.iter().find(|it| lexicons_named(&it.line).contains(&&**name));
        let entries = template.map(|it| entries(writer, name, &it.line, &old)).transpose()?;
        *written += 1;
        ideas.extend(
            entries
                .filter(|it| !it.is_empty())
                .map(|entries| Idea::Lexicon { lexicon: name.clone(), entries }),
        );
    }
    Ok(ideas)
}

fn for_templates(seed: &Seed, known: &[Example], round: usize) -> String {
    let mut prompt = format!("We are testing how a language model handles: {}.\n", seed.capability);
    prompt.extend(seed.description.iter().map(|it| format!("{}\n", it.trim())));
    prompt += &format!("The right answer for every text is: {}.\n", seed.expected);
    let rate = |it: &&Example| it.failed as f64 / it.judged.max(1) as f64;
    let ranked = known.iter().ranked_by(|a, b| rate(b).total_cmp(&rate(a)));
    let (mut failed, passed): (Vec<_>, Vec<_>) = ranked.partition(|it| it.failed > 0);
    // At a temperature of 0, the same question would get the same answer.
    let turn = round % failed.len().clamp(1, SHOWN);
    failed.rotate_left(turn);
    let shown =
        [("wrong", &failed[..], SHOWN), ("right", &passed[..], SHOWN.saturating_sub(failed.len()))];
    for (verdict, examples, most) in
        shown.into_iter().filter(|(_, all, most)| !all.is_empty() && *most > 0)
    {
        let lines = examples.iter().take(most).map(|it| format!("- {}\n", it.line)).join("");
        prompt += &format!("\nThe model got these {verdict}:\n{lines}");
    }
    if !seed.lexicons.is_empty() {
        let slot = |(name, lexicon): (&String, &Arc<Lexicon>)| {
            format!(
                "{{{name}}} is such as {}",
                lexicon.entries.iter().take(3).map(|it| it.summary()).join(", ")
            )
        };
        prompt += &format!(
            "\nWords in braces are slots: {}.\n",
            seed.lexicons.iter().map(slot).join("; ")
        );
    }
    let kind = match (known.is_empty(), seed.lexicons.is_empty()) {
        (true, _) => {
            format!("short texts that show {} and are clearly {}", seed.capability, seed.expected)
        }
        (false, true) => "more of the same kind, each worded in a new way".to_owned(),
        (false, false) => {
            "more of the same kind, each worded in a new way, with the same slots".to_owned()
        }
    };
    let fields = seed.fields.iter().filter(|it| it.len() > 1 && known.is_empty());
    let fields = fields.map(|it| format!(" Each has the form: {}.", it.join(" | "))).join("");
    let language = Some(seed.scope.language()).filter(|it| !it.is_english());
    let language = language.map(|it| format!(" Write in the language `{it}`.")).unwrap_or_default();
    prompt
        + &format!(
            "\nWrite {ASKED} {kind}.{fields}{language} Put one on each line, and write nothing else."
        )
}

/// More fillers for the slot `name` of `template`, which has the `old` ones.
fn entries(writer: &Writer, name: &str, template: &str, old: &[&str]) -> Result<Vec<String>> {
    let such_as = match old {
        [] => String::new(),
        _ => format!(" They must be like these: {}.", old.iter().take(ASKED).join(", ")),
    };
    let prompt = format!(
        "List {ASKED} words or short phrases that can fill the slot {{{name}}} in \"{template}\".{such_as} \
         Put one on each line, and write nothing else."
    );
    let is_lower = old.iter().all(|it| !it.starts_with(char::is_uppercase)) && !old.is_empty();
    let lines = writer.lines(&prompt)?;
    let items =
        lines.iter().flat_map(|line| line.split(", ")).map(|it| it.trim_end_matches(['.', ',']));
    let items = items.map(|it| if is_lower { it.to_lowercase() } else { it.to_owned() });
    let is_new = |item: &String| {
        (1..=MOST_WORDS_OF_AN_ENTRY).contains(&item.split_whitespace().count())
            && !item.contains(['{', '}', ':'])
            && !old.iter().any(|it| it.eq_ignore_ascii_case(item))
    };
    Ok(items.filter(is_new).unique().take(ASKED).collect())
}

/// A small model fills the slots in. This gives `line` back each that it lacks and has a filler of.
fn with_slots(line: &str, seed: &Seed) -> String {
    let mut line = line.to_owned();
    for (name, lexicon) in &seed.lexicons {
        let stands = |word: &&str| {
            let is_outside =
                |at: usize| line[..at].matches('{').count() == line[..at].matches('}').count();
            let is_edge = |sign: Option<char>| {
                sign.is_none_or(|it| !it.is_alphanumeric() && it != '-' && it != '\'')
            };
            let is_whole = |at: usize| {
                is_edge(line[..at].chars().next_back())
                    && is_edge(line[at + word.len()..].chars().next())
            };
            !word.is_empty()
                && line.contains(*word)
                && line.match_indices(*word).all(|(at, _)| is_outside(at) && is_whole(at))
        };
        if let Some(word) = lexicon
            .words()
            .filter(stands)
            .max_by_key(|it| it.len())
            .filter(|_| !lexicons_named(&line).contains(&&**name))
        {
            let marked = line.replace(word, "\0").replace(" an \0", " a \0");
            line = marked
                .replace(" a \0", &format!(" {{a:{name}}}"))
                .replace('\0', &format!("{{{name}}}"));
        }
    }
    line
}
