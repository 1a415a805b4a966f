//! A word as a transcript or a hasty message has it: `homophones` and `slang`, each from a list.

use std::sync::LazyLock;

use indexmap::IndexMap;

use super::family::{Family, Scene, Variants};
use super::options::count;
use super::phrases::{Mention, Phrases};
use super::verbs::{Form, verb};
use crate::base::error::Result;
use crate::base::text::{LetterCase, apostrophe_of};
use crate::io::yaml::Node;

static HOMOPHONES: LazyLock<Phrases<Forms>> =
    LazyLock::new(|| read_rules(include_str!("../../../lexicons/perturb/homophones.txt")));

static SLANG: LazyLock<Phrases<Forms>> =
    LazyLock::new(|| read_rules(include_str!("../../../lexicons/perturb/slang.txt")));

/// What may stand for a phrase.
#[derive(Clone, Debug, Default)]
struct Forms {
    texts: Vec<&'static str>,
    /// "Going to leave" may be "gonna leave", and "going to Rome" may not.
    needs_a_verb: bool,
}

fn read_rules(source: &'static str) -> Phrases<Forms> {
    let mut forms: IndexMap<&str, Forms> = IndexMap::new();
    let lines = source.lines().filter(|line| !line.starts_with('#'));
    for rule in lines.flat_map(|line| line.split(", ")) {
        let phrases: Vec<_> = rule.split(['=', '>']).collect();
        for phrase in &phrases[..if rule.contains('=') { phrases.len() } else { 1 }] {
            let known = forms.entry(phrase.trim_end_matches('+')).or_default();
            known.texts.extend(phrases.iter().filter(|other| *other != phrase));
            known.needs_a_verb = phrase.ends_with('+');
        }
    }
    Phrases::new(forms)
}

#[derive(Debug)]
pub(super) struct Informal {
    rules: &'static Phrases<Forms>,
    count: usize,
}

impl Informal {
    pub fn homophones(node: &Node) -> Result<Informal> {
        Ok(Informal { rules: &HOMOPHONES, count: count(node)? })
    }

    pub fn slang(node: &Node) -> Result<Informal> {
        Ok(Informal { rules: &SLANG, count: count(node)? })
    }
}

impl Family for Informal {
    fn propose(&self, scene: &Scene<'_>, variants: &mut Variants<'_>) {
        let mut sites = self.rules.mentions(scene.passages);
        sites.retain(may_change);
        variants.draw_at(&mut sites, self.count, |mention, draft, stream| {
            let new = stream.choose(&mention.value.texts).expect("a rule has two sides");
            let apostrophe = apostrophe_of(mention.first.passage.text).unwrap_or('\'');
            let new = new.replace('\'', apostrophe.encode_utf8(&mut [0; 4]));
            // The capital of "I'll" belongs to the word, and not to its place.
            let keeps_case = !mention.first.is("i'll") || mention.first.opens_sentence();
            let case = if keeps_case { LetterCase::of(mention.text()) } else { LetterCase::Lower };
            // The article stays, for the word is still spoken as it was: "an hr".
            draft.put(mention.first.passage, mention.bytes.clone(), case.apply(&new));
            true
        });
    }
}

fn may_change(mention: &Mention<'_, Forms>) -> bool {
    let (first, next) = (mention.first, mention.last.next());
    let is_in_a_name =
        first.is_proper() || (first.case() == LetterCase::Capitalized && next.is_proper());
    // "SEA" and "SUN" are an airport and a day, unless the words around them shout too.
    let is_code = first.case() == LetterCase::Upper
        && ![first.prev(), next]
            .iter()
            .any(|spot| spot.is_word() && spot.case() == LetterCase::Upper);
    let verb_follows = || {
        verb(next.word()).is_some_and(|(_, form)| form.is_none_or(|form| form == Form::Base))
            && !next.is("work sleep")
            || next.is("be have do")
    };
    // "about:" is a scheme.
    let is_a_key = next.is(":") && next.gap().is_empty();
    mention.bytes.end == mention.last.bytes().end
        && !is_a_key
        && !(mention.is_protected() || is_in_a_name || is_code)
        && (!mention.value.needs_a_verb || verb_follows())
}

#[cfg(test)]
mod tests {
    use crate::cases::perturb::testing::check;
    use crate::cases::words::is_negation;

    #[test]
    fn a_homophone_keeps_the_case_and_the_apostrophes_of_its_text() {
        check(
            "homophones",
            "Their bag isn’t lost => There bag isn’t lost | They’re bag isn’t lost
             an hour late => an our late
             THE PLANE LEFT => THE PLAIN LEFT
             The agent did a great job.
             and I'll go => and aisle go
             I know it is not one of those
             from SEA at Main Street",
        );
        check("homophones: {count: 2}", "your plane => you're plain\nplane");
    }

    #[test]
    fn slang_takes_the_longest_phrase_and_minds_what_follows() {
        check(
            "slang",
            "Thank you! => Ty! | Thx!
             I am going to leave => I am gonna leave
             I want to Rome
             I am going to work
             We read People",
        );
    }

    #[test]
    fn no_rule_touches_a_negation() {
        let lists = [
            include_str!("../../../lexicons/perturb/homophones.txt"),
            include_str!("../../../lexicons/perturb/slang.txt"),
        ];
        for rules in lists.iter().flat_map(|list| list.lines()).filter(|l| !l.starts_with('#')) {
            assert!(!rules.split([',', ' ', '=', '>', '+']).any(is_negation), "{rules}");
        }
    }
}
