//! The denials that need models. Loose rules propose one for each sentence; the masked model says
//! whether a word is its verb, and the model of inference whether the two sentences contradict.

use std::sync::Arc;

use super::opinion::{is_opinion, keeps_its_point};
use super::plain::{Change, Direction, IDIOMATIC};
use crate::base::error::Result;
use crate::base::text::{LetterCase, TokenKind};
use crate::cases::perturb::Inference;
use crate::cases::perturb::grammar::Grammar;
use crate::cases::perturb::passage::{Passage, Spot};
use crate::cases::perturb::verbs::{self, is_ly_adverb, may_be_participle, without_not};
use crate::cases::words::{
    AUXILIARIES, CONJUNCTIONS, DETERMINERS, PREPOSITIONS, SUBJECTS, WordSet, is_function_word,
    is_negation,
};

/// In a longer text, some sentence that cannot be denied would keep the point.
const MOST_TOKENS: usize = 26;
/// Round guesses: of "do", "does" or "did" before "not" and a verb, and of a contradiction.
const LEAST_FIT: f64 = 0.3;
const LEAST_CONTRADICTION: f64 = 0.8;

/// Adverbs that a denial drops, beside those in "-ly": "is so rude" → "is not rude".
static DROPPED: WordSet = WordSet::new(
    "so such just already always still pretty quite rather super way freaking fucking damn also both",
);
/// Before a verb, these leave it open what a denial would deny.
static VAGUE: WordSet = WordSet::new(
    "all some every everyone everybody everything someone something most many few only maybe perhaps wish hope hoping once after before until when that who which please pls plz rt \" “",
);

#[derive(Debug)]
pub(super) struct Asked {
    pub grammar: Grammar,
    pub inference: Arc<dyn Inference>,
}

impl Asked {
    /// One for each sentence that can be denied. None, if another sentence holds an opinion.
    pub fn changes<'a>(&self, passage: &'a Passage<'a>) -> Result<Vec<Change<'a>>> {
        let spots: Vec<_> = passage.spots().take(MOST_TOKENS + 1).collect();
        let is_stop = |spot: &Spot<'_>| {
            spot.is(". ! ? … ; ,") || (spot.is("- – —") && !spot.gap().is_empty())
        };
        let clauses = spots
            .chunk_by(|last, next| !next.gap().contains('\n') && (!is_stop(last) || is_stop(next)));
        let mut changes = Vec::new();
        for clause in clauses.filter(|_| spots.len() <= MOST_TOKENS) {
            let is_open = |spot: &Spot<'_>| spot.is("? but if unless though although because");
            let has_face = clause.iter().any(|spot| !spot.is_wordlike() && is_opinion(*spot));
            let words: Vec<_> = clause.iter().copied().filter(|spot| !is_stop(spot)).collect();
            match if clause.iter().any(is_open) || has_face {
                None
            } else {
                self.confirmed(&words)?
            } {
                Some(change) => changes.push(change),
                None if clause
                    .iter()
                    .any(|it| is_opinion(*it) || is_open(it) || is_negation(it.word())) =>
                {
                    return Ok(Vec::new());
                }
                None => {}
            }
        }
        // Three denials in a row are no longer one thought.
        Ok(if changes.len() > 2 { Vec::new() } else { changes })
    }

    fn confirmed<'a>(&self, clause: &[Spot<'a>]) -> Result<Option<Change<'a>>> {
        let Some(change) = self.proposed(clause)? else { return Ok(None) };
        let split = clause.partition_point(|spot| spot.bytes().start <= change.last.bytes().start);
        let rest = || clause[split..].iter().copied();
        let resists = match change.direction {
            Direction::Add if change.last.is("so such") => "that",
            Direction::Add => "some someone somebody something somewhere already still",
            Direction::Remove => {
                "any anyone anybody anything anywhere anymore ever yet either even until enough much all as"
            }
        };
        // A second statement would stand undenied.
        let goes_on = |spot: Spot<'_>| {
            let next = spot.next();
            spot.is("and so & &amp; or")
                && (next.is_in(&SUBJECTS)
                    || next.is("now then")
                    || auxiliary(next).is_some()
                    || auxiliary(next.next()).is_some()
                    || verbs::verb(next.word())
                        .is_some_and(|(it, form)| form.is_some() && it.base != next.word())
                    || may_be_participle(next.word()) && next.next().is_in(&DETERMINERS))
        };
        let starts_anew =
            |spot: Spot<'_>| spot.is("this it i we") && auxiliary(spot.next()).is_some();
        let is_tagged = |spot: Spot<'_>| {
            spot.text().starts_with('#')
                && is_opinion(spot)
                && spot.prev().bytes() != change.last.bytes()
        };
        if keeps_its_point(rest())
            || rest().any(|it| {
                it.is(resists)
                    || is_negation(it.word())
                    || goes_on(it)
                    || starts_anew(it)
                    || is_tagged(it)
                    || it.is("thanks thank thx")
            })
        {
            return Ok(None);
        }
        // A link would only distract the model.
        let last = clause.iter().rev().find(|spot| spot.is_wordlike()).unwrap_or(&change.last);
        let (text, whole, own) =
            (last.passage.text, clause[0].through(*last), change.first.through(change.last));
        let denied = [
            &text[whole.start..own.start],
            &change.to,
            text.get(own.end..whole.end).unwrap_or_default(),
        ]
        .concat();
        let contradiction = self.inference.contradiction(&text[whole], &denied)?;
        Ok((contradiction >= LEAST_CONTRADICTION).then_some(change))
    }

    /// The change of the first word that is the clause's verb.
    fn proposed<'a>(&self, clause: &[Spot<'a>]) -> Result<Option<Change<'a>>> {
        let opens = |spot: &Spot<'_>| {
            spot.is_wordlike() && !(spot.is("yeah yes yep well ok okay") && spot.next().is("that"))
        };
        let opener = clause.iter().position(opens).unwrap_or_default();
        for (place, &spot) in clause.iter().enumerate().filter(|(_, spot)| spot.is_word()) {
            let adverbs = clause[..place].iter().rev().take_while(|it| is_dropped(**it)).count();
            let (first, is_bare) = (clause[place - adverbs], place - adverbs <= opener);
            let is_vague = |it: &Spot<'_>| {
                it.is_in(&VAGUE) && !(it.is("that") && it.bytes() == clause[opener].bytes())
                    || is_negation(it.word())
                    || it.is_in(&CONJUNCTIONS) && !it.is("and")
            };
            let is_must = spot.is("have has had") && spot.next().is("to");
            let ends_the_clause = place + 1 == clause.len() && auxiliary(spot).is_some();
            let is_possession = spot.is("have has had") && !is_perfect(spot);
            if clause[..place].iter().any(is_vague) || ends_the_clause || is_must {
                break;
            } else if spot.is("is are was were there's have has had")
                && spot.next().is("no nothing something")
            {
                return Ok(of_quantifier(spot.next()));
            } else if auxiliary(spot).is_some() && !is_possession {
                return Ok(of_auxiliary(first, spot, is_bare));
            } else if spot.is("never") || (is_bare && spot.is("not")) {
                let next = spot.next();
                let to =
                    if is_bare { spot.case().apply(next.text()) } else { next.text().to_owned() };
                let is_plain = next.is_word()
                    && !next.is_in(&IDIOMATIC)
                    && !next.is("again sure only mind to much many what what's how that");
                return Ok(is_plain.then_some(Change {
                    direction: Direction::Remove,
                    first,
                    last: next,
                    to,
                }));
            } else if first.is("still") && adverbs == 1 && !is_function_word(spot.word()) {
                let to = first.case().apply("no longer");
                return Ok(Some(Change { direction: Direction::Add, first, last: first, to }));
            }
            let has_subject = first.prev().is("i you u we they he she it this that guys y'all")
                && !is_bare
                && !(first.prev().is("this that") && first.prev().prev().is_in(&PREPOSITIONS));
            if let Some(stem) = initialism(spot).filter(|_| has_subject || is_bare) {
                let case = if is_bare && first.bytes() != spot.bytes() {
                    first.case()
                } else {
                    LetterCase::Lower
                };
                let to = format!("{} {stem}", case.apply("did not"));
                return Ok(Some(Change { direction: Direction::Add, first, last: spot, to }));
            }
            let later = clause[place + 1..]
                .iter()
                .take_while(|it| !it.is_in(&CONJUNCTIONS) && !it.is_in(&SUBJECTS) && !it.is("to"));
            let is_in_subject = later.clone().any(|it| it.is_in(&AUXILIARIES))
                && (!has_subject || first.prev().is("this that"));
            let may_be_verb = match is_bare {
                true => {
                    let is_felt =
                        spot.is("love loved luv hate hated like liked need appreciate enjoyed");
                    // The handle is the subject of "@air lost my bag" and "@air sucks".
                    let is_done = verbs::verb(spot.word())
                        .is_some_and(|(_, form)| form == Some(verbs::Form::Past))
                        && spot.next().is("me us my our");
                    (is_felt && spot.next().is_wordlike())
                        || (first.prev().text().starts_with('@')
                            && (is_done || spot.is("sucks rocks")))
                }
                false => {
                    !is_in_subject
                        && !first.prev().is_in(&PREPOSITIONS)
                        && (has_subject || !first.prev().is_in(&DETERMINERS))
                }
            };
            if may_be_verb
                && let Some(change) =
                    self.of_full_verb(first, spot, has_subject || is_bare, is_bare)?
            {
                return Ok(Some(change).filter(|_| {
                    !verbs::verb(spot.word()).map_or(spot.is_in(&IDIOMATIC), |(it, _)| {
                        IDIOMATIC.has(it.base) && !spot.is("help helps helped")
                    })
                }));
            }
        }
        Ok(None)
    }

    /// "Did not love" for `verb`, if the masked model takes it for one. Any adverbs from `first` on go.
    fn of_full_verb<'a>(
        &self,
        first: Spot<'a>,
        verb: Spot<'a>,
        has_subject: bool,
        is_bare: bool,
    ) -> Result<Option<Change<'a>>> {
        let (word, passage, bytes) = (verb.word(), verb.passage, first.through(verb));
        let (helper, bases) = match verbs::verb(word) {
            Some((forms, Some(form))) => {
                (["do", "does", "did"][form as usize], vec![forms.base.to_owned()])
            }
            Some(_) => return Ok(None),
            None if is_function_word(word)
                || is_dropped(verb)
                || word.ends_with("ing")
                || word.contains('\'') =>
            {
                return Ok(None);
            }
            None if word.ends_with("ed") && word.len() > 4 => ("did", stems(word, "ed")),
            None if word.ends_with('s') && !word.ends_with("ss") => ("does", stems(word, "s")),
            None => ("do", vec![word.to_owned()]),
        };
        // "App updated with maps" is a headline.
        let is_headline = !verb.next().is_wordlike() && !is_opinion(verb)
            || verb.next().is_in(&PREPOSITIONS)
            || verb.next().word().ends_with("ing");
        let prev = first.prev();
        let is_plural =
            prev.word().ends_with('s') && !is_opinion(prev) && prev.case() == LetterCase::Lower;
        let is_before_a_verb =
            verbs::verb(verb.next().word()).is_some_and(|(it, _)| it.base == verb.next().word());
        let may_be_a_noun = verb.case() != LetterCase::Lower
            || prev.is("and or")
            || is_before_a_verb
            || helper == "do" && !is_plural;
        if !has_subject && (is_headline || may_be_a_noun) || verb.is_proper() && !is_bare {
            return Ok(None);
        }
        let base = match &bases[..] {
            [only] => Some(only.clone()),
            several => {
                let among: Vec<_> = several.iter().map(String::as_str).collect();
                let found = self.grammar.odds(
                    passage,
                    bytes.clone(),
                    [&format!("{helper} not "), ""],
                    &among,
                )?;
                found.into_iter().next().map(|(base, _)| base)
            }
        };
        let Some(base) = base else { return Ok(None) };
        let fits = || -> Result<bool> {
            // The model knows "functioning", and no "operationing".
            let ongoing: Vec<_> = [
                base.trim_end_matches('e').to_owned(),
                base.clone(),
                format!("{base}{}", base.chars().last().unwrap_or_default()),
            ]
            .map(|it| it + "ing")
            .into();
            let ongoing: Vec<_> = ongoing.iter().map(String::as_str).collect();
            if !has_subject
                && self.grammar.odds(passage, bytes.clone(), ["is ", ""], &ongoing)?.is_empty()
            {
                return Ok(false);
            }
            let found = self.grammar.odds(
                passage,
                bytes.clone(),
                ["", &format!(" not {base}")],
                &["do", "does", "did", "will", "would", "can", "could"],
            )?;
            let total: f64 = found.iter().map(|it| it.1).sum();
            Ok(total >= LEAST_FIT
                && found.iter().any(|(own, share)| own == helper && *share >= total / 20.0))
        };
        let case = if is_bare || verb.case() == LetterCase::Upper {
            first.case()
        } else {
            LetterCase::Lower
        };
        let to = case.apply(&format!("{helper} not {base}"));
        Ok((is_bare || fits()?).then_some(Change {
            direction: Direction::Add,
            first,
            last: verb,
            to,
        }))
    }
}

/// "Has no heat" → "has some heat", and "is something wrong" ↔ "is nothing wrong".
fn of_quantifier(spot: Spot<'_>) -> Option<Change<'_>> {
    let (direction, to) = match spot.word() {
        _ if !spot.next().is_word() || spot.next().is("one longer more way matter like of") => {
            return None;
        }
        "something" => (Direction::Add, "nothing"),
        "nothing" => (Direction::Remove, "something"),
        _ => (Direction::Remove, "some"),
    };
    Some(Change { direction, first: spot, last: spot, to: spot.case().apply(to) })
}

/// The "DM" of "DMed" or "DM'd".
fn initialism(spot: Spot<'_>) -> Option<&str> {
    let stem = ["ed", "'d", "’d"].iter().find_map(|ending| spot.text().strip_suffix(ending))?;
    (stem.len() > 1 && stem.bytes().all(|it| it.is_ascii_uppercase())).then_some(stem)
}

/// What may be left of `word` without its `ending`.
fn stems(word: &str, ending: &str) -> Vec<String> {
    let stem = word.strip_suffix(ending).unwrap_or(word);
    let shorter = &stem[..stem.floor_char_boundary(stem.len().saturating_sub(1))];
    let in_y = stem.trim_end_matches('e').strip_suffix('i').map(|it| format!("{it}y"));
    [stem.to_owned(), format!("{stem}e"), shorter.to_owned()].into_iter().chain(in_y).collect()
}

fn is_dropped(spot: Spot<'_>) -> bool {
    spot.is_in(&DROPPED)
        || (is_ly_adverb(spot)
            && spot.case() != LetterCase::Capitalized
            && !is_negation(spot.word()))
}

fn is_perfect(spot: Spot<'_>) -> bool {
    let next = verbs::past_adverbs(spot.next());
    may_be_participle(next.word()) || spot.next().is("not never")
}

/// The auxiliary in the word at `spot`, and whether that denies it: "is", "it's", "dont".
fn auxiliary(spot: Spot<'_>) -> Option<(&str, bool)> {
    let word = spot.word();
    let bare = word.strip_suffix("nt").map(|stem| match stem {
        "ca" => "can",
        "wo" => "will",
        stem => stem,
    });
    let denied = without_not(word).or(bare.filter(|it| AUXILIARIES.has(it)));
    let is_joined = word.split_once('\'').is_some_and(|(stem, ending)| {
        (SUBJECTS.has(stem) || ["that", "there"].contains(&stem))
            && ["m", "s", "re", "ve", "ll"].contains(&ending)
    });
    let is_unmarked = spot.is("im ive youre theyre thats")
        || (spot.is("its") && (spot.next().is("a an the not been") || is_dropped(spot.next())));
    denied
        .map(|it| (it, true))
        .or((spot.is_in(&AUXILIARIES) || is_joined || is_unmarked).then_some((word, false)))
}

/// The change of the auxiliary `verb`. Any adverbs from `first` on go, and so do those that follow it.
fn of_auxiliary<'a>(first: Spot<'a>, verb: Spot<'a>, is_bare: bool) -> Option<Change<'a>> {
    let (word, is_joined) = auxiliary(verb)?;
    let mut last = verb;
    while is_dropped(last.next()) && last.ahead(2).is_wordlike() {
        last = last.next();
    }
    let is_denied = is_joined || last.next().is("not never");
    last = if is_denied && !is_joined { last.next() } else { last };
    let (main, has_own_subject) = (last.next(), !AUXILIARIES.has(word));
    let is_question = is_bare
        && !has_own_subject
        && (main.is_in(&SUBJECTS)
            || main.is("there this that my your u anyone")
            || (["are", "were"].contains(&word)
                && main.word().ends_with('s')
                && !is_opinion(main))
            || !first.prev().text().starts_with('@') && !is_denied);
    let is_open = ["may", "might", "must", "shall"].contains(&word)
        || (["can", "could"].contains(&word) && main.is("be have get ask agree thank say"));
    if is_question
        || is_open
        || main.is_in(&IDIOMATIC)
        || main.kind().is_none_or(|it| it == TokenKind::Sign) && !main.is("$ £ €")
    {
        return None;
    }
    let case = first.case();
    let kept = if is_joined { case.apply(word) } else { verb.text().to_owned() };
    if !["do", "does", "did"].contains(&word) {
        let is_ongoing = verb
            .onwards()
            .take_while(|it| it.bytes().start <= last.bytes().start)
            .any(|it| it.is("still"));
        let (direction, to) = match (is_denied, word.strip_suffix("'ll")) {
            (true, _) => (Direction::Remove, kept),
            (_, Some(subject)) => {
                (Direction::Add, format!("{} will not", &verb.text()[..subject.len()]))
            }
            _ if word == "can" => (Direction::Add, case.apply("cannot")),
            _ => {
                (Direction::Add, format!("{kept} {}", if is_ongoing { "no longer" } else { "not" }))
            }
        };
        return Some(Change { direction, first, last, to });
    }
    // "Don't be late" is an order, and "we did our best" has no auxiliary.
    let known =
        verbs::verb(main.word()).filter(|(forms, _)| forms.base == main.word()).map(|it| it.0);
    let to = match (word, known) {
        _ if !is_denied || (is_bare && word == "do") => return None,
        ("does", Some(forms)) => &forms.third,
        ("did", Some(forms)) => &forms.past,
        ("do", _) => main.word(),
        _ => return Some(Change { direction: Direction::Remove, first, last, to: kept }),
    };
    Some(Change { direction: Direction::Remove, first, last: main, to: case.apply(to) })
}
