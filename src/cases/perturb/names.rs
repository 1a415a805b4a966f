//! Other names for the people in a text. A first name keeps its gender, so pronouns still agree.

use std::collections::HashSet;

use super::entities::{self, Entities, INSTITUTIONS, entries};
use super::family::{Family, Scene, Variants};
use super::languages::NameRules;
use super::passage::Spot;
use super::phrases::owner;
use super::phrases::{Mention, Phrases};
use super::verbs::{self, Form};
use crate::base::text::LetterCase;
use crate::base::text::TokenKind;
use crate::cases::template::Scope;
use crate::cases::words::{self, AUXILIARIES, PREPOSITIONS, WordSet, is_common, is_function_word};

const TITLES: &str = "mr mrs ms miss dr doctor prof professor captain officer";

/// Words that may stand before a first name with a capital of their own.
pub(super) static LEAD_INS: WordSet = WordSet::new(
    "agent attendant aunt captain chef coach dear hello hey hi manager nurse officer pilot rep \
     supervisor thank thanks uncle you",
);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Male,
    Female,
    /// A first name of no known gender.
    Given,
    Family,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Name {
    pub role: Role,
    /// It is also a word, as "Mark" is, and counts only where the sentence shows it to be a name.
    is_also_a_word: bool,
}

#[derive(Debug)]
pub(super) struct Names {
    known: Phrases<Name>,
    /// The replacements for each role, in the order of [`Role`].
    pools: [Vec<String>; 4],
}

impl Names {
    pub fn new(scope: &Scope) -> Names {
        let both = |name| [entries(scope, name), entries(Scope::shipped(), name)].concat();
        let lists = [
            (both("male"), Role::Male),
            (both("female"), Role::Female),
            (both("first_name"), Role::Given),
            (both("last_name"), Role::Family),
        ];
        let listed = lists.iter().flat_map(|(names, role)| {
            names.iter().map(|name| (name.as_str(), Name { role: *role, is_also_a_word: false }))
        });
        let known = Phrases::of_names(listed.chain(further_names()));

        let set = |role: Role| lists[role as usize].0.iter().collect::<HashSet<_>>();
        let (men, women) = (set(Role::Male), set(Role::Female));
        let first_names = entries(scope, "first_name");
        let first_names_but = |unwanted: &dyn Fn(&String) -> bool| -> Vec<String> {
            first_names.iter().filter(|name| !unwanted(name)).cloned().collect()
        };
        let gendered = |lexicon, other: &HashSet<&String>| {
            if scope.defines("first_name") && !scope.defines(lexicon) {
                first_names_but(&|name| other.contains(name))
            } else {
                entries(scope, lexicon)
            }
        };
        let mut ungendered = first_names_but(&|name| men.contains(name) || women.contains(name));
        if !scope.defines("first_name") {
            let either = further_names().filter(|(_, name)| name.role == Role::Given);
            ungendered = either.map(|(name, _)| name.to_owned()).collect();
        }
        let last_names = entries(scope, "last_name");
        let pools = [gendered("male", &women), gendered("female", &men), ungendered, last_names];
        Names { known, pools }
    }

    /// The names of `language` alone. One of unknown gender stays, for other words agree with it.
    pub fn of_language(scope: &Scope, language: &NameRules) -> Names {
        let kinds = [("male", Role::Male), ("female", Role::Female), ("last_name", Role::Family)];
        let lists = kinds.map(|(kind, role)| (language.known(scope, kind), role));
        let known = Phrases::of_names(lists.iter().flat_map(|(names, role)| {
            names.iter().map(|name| (name.as_str(), Name { role: *role, is_also_a_word: false }))
        }));
        let [male, female, family] = kinds.map(|(kind, _)| language.pool(scope, kind));
        Names { known, pools: [male, female, Vec::new(), family] }
    }

    pub fn role_at(&self, spot: Spot<'_>) -> Option<Role> {
        self.known.at(spot).map(|mention| mention.value.role)
    }

    pub fn pool(&self, role: Role) -> &[String] {
        &self.pools[role as usize]
    }

    /// The names that are surely people's, whether or not they can be replaced.
    pub fn people<'a>(&'a self, scene: &Scene<'a>) -> Entities<'a, Name> {
        let mut mentions = self.known.mentions(scene.passages);
        if mentions.is_empty() {
            return Entities::new();
        }
        let has_capitals = scene.has_capitals();
        // "Mark my words" and "the bill" mention nobody, even beside a Mark or a Bill.
        mentions.retain(|mention| !mention.value.is_also_a_word || is_used_as_a_name(mention));
        let mut people = entities::grouped(mentions);
        people.retain(|_, mentions| {
            mentions.iter().any(|mention| self.is_evidence(mention, has_capitals))
                && !mentions.iter().any(|mention| self.names_something_else(mention))
                && (has_capitals
                    || self.is_set_off(&mentions[0])
                    || !mentions[0].text().contains(char::is_lowercase))
        });
        people
    }

    fn is_evidence(&self, mention: &Mention<'_, Name>, has_capitals: bool) -> bool {
        let is_written_as_a_name = match LetterCase::of(mention.text()) {
            LetterCase::Capitalized => true,
            // Short ones may be codes: "ANA", "DAN".
            LetterCase::Upper => mention.text().len() > 3,
            LetterCase::Lower if !mention.text().contains(char::is_lowercase) => true,
            LetterCase::Lower => !has_capitals && !is_common(mention.text()),
        };
        let introduced = || title_before(mention.first) || self.is_first_name(mention.first.prev());
        is_written_as_a_name && (mention.value.role != Role::Family || introduced())
    }

    /// With no capitals, a first name alone may be a word of a title, such as "like mike".
    fn is_set_off(&self, mention: &Mention<'_, Name>) -> bool {
        let (prev, next) = (mention.first.prev(), mention.last.next());
        let is_a_surname = |it: Spot<'_>| {
            let is_a_word = is_common(it.word())
                || is_function_word(it.word())
                || verbs::verb(it.word()).is_some();
            it.is_word() && it.text().len() > 1 && (self.knows(it) || !is_a_word)
        };
        let is_thanked = prev.is("to") && prev.prev().is("thanks thx kudos out props");
        mention.value.role == Role::Family
            || is_a_surname(next)
            || is_thanked
            || prev.is_in(&LEAD_INS)
            || prev.is("named called director writer")
            || (mention.first.opens_sentence()
                && (!next.is_word()
                    || next.is_in(&AUXILIARIES)
                    || verbs::verb(next.word()).is_some()))
    }

    /// Whether `scene`, which has no capitals, has a first name that [`Names::people`] passes over.
    pub fn is_in_doubt(&self, scene: &Scene<'_>) -> bool {
        let is_doubtful = |it: &Mention<'_, Name>| {
            it.value.role != Role::Family
                && !it.value.is_also_a_word
                && !is_common(it.text())
                && !self.is_set_off(it)
        };
        self.known.mentions(scene.passages).iter().any(is_doubtful)
    }

    /// Whether a listed name at `spot` is also a word, and is not used as a name there.
    pub fn is_a_word(&self, spot: Spot<'_>) -> bool {
        self.known
            .at(spot)
            .is_some_and(|name| name.value.is_also_a_word && !is_used_as_a_name(&name))
    }

    pub fn knows(&self, spot: Spot<'_>) -> bool {
        self.known.at(spot).is_some()
    }

    fn is_first_name(&self, spot: Spot<'_>) -> bool {
        self.known.at(spot).is_some_and(|name| {
            name.value.role != Role::Family
                && (!name.value.is_also_a_word || is_used_as_a_name(&name))
        })
    }

    /// "San Diego", "John Wayne Airport", "Peter Pan", and the "James" of "Mr James".
    fn names_something_else(&self, mention: &Mention<'_, Name>) -> bool {
        let (prev, next) = (mention.first.prev(), mention.last.next());
        let is_saint = prev.is("san santa são sao saint st fort king queen prince princess")
            || (prev.is(".") && prev.prev().is("st ft"));
        let is_possessive = mention.bytes.end < mention.last.bytes().end;
        let in_a_title = !is_possessive && next.is_proper() && {
            let is_surname = self.knows(next) || next.is_in(&WORDLIKE_SURNAMES);
            // "Max Non Heap Memory".
            let goes_on = mention.value.is_also_a_word && next.next().is_proper();
            !is_surname && next.text().len() > 1 && (is_common(next.word()) || goes_on)
        };
        let of_an_institution = next.is_in(&INSTITUTIONS)
            || next.is("airport")
            || (next.is_proper()
                && (next.next().is_in(&INSTITUTIONS) || next.next().is("airport")));
        let is_misplaced = if mention.value.role == Role::Family {
            self.is_first_name(prev) && prev.prev().is("the a an san st")
        } else {
            prev.is("the a an this")
                || title_before(mention.first) && !prev.is_in(&LEAD_INS)
                || (entities::is_part_of_a_name(prev) && !prev.is_in(&LEAD_INS))
                || self.is_first_name(prev)
                || (!is_possessive
                    && self.known.at(next).is_some_and(|n| n.value.role == Role::Female))
        };
        is_saint
            || in_a_title
            || of_an_institution
            || is_misplaced
            || names_a_thing(mention.first, mention.last)
    }
}

/// Whether the name from `first` to `last` is part of a code name, as in "Larry UI", or a setting's value.
pub(super) fn names_a_thing(first: Spot<'_>, last: Spot<'_>) -> bool {
    let next = last.next();
    let is_shouted = |spot: Spot<'_>| {
        spot.is_word() && spot.text().len() > 1 && spot.case() == LetterCase::Upper
    };
    let has_a_code = is_shouted(next)
        && !is_shouted(last)
        && !is_common(next.word())
        && !is_function_word(next.word())
        && next.gap() == " ";
    let is_numbered = next.kind() == Some(TokenKind::Number) && next.text().contains('.');
    let is_a_program = last.is("jenkins hudson jira ivy cassandra kafka django maven alexa siri")
        && first.bytes() == last.bytes()
        && !first.prev().is_proper()
        && !next.is_proper();
    let is_set = first.prev().is("to =")
        && first
            .earlier()
            .take(8)
            .any(|it| it.is("set sets setting = default defaults reset changed switched"));
    // "Playa del Carmen", "stuck in Phil for hours", "Roger that".
    let is_alone = first.bytes() == last.bytes() && owner(last).is_none() && !next.is_proper();
    let is_no_person = first.prev().is("del de da di")
        || (is_alone && first.prev().is("in") && !next.is("'"))
        || (first.is("roger") && next.is("that wilco"));
    is_no_person || (has_a_code && owner(last).is_none()) || is_numbered || is_set || is_a_program
}

static WORDLIKE_SURNAMES: WordSet = WordSet::new(
    "baker bell black brown bush carter cook cooper fisher ford fox gray green hall hill hunter \
     king lane long miller parker porter price reed rice stone turner walker ward west white wood \
     woods young",
);

fn further_names<'a>() -> impl Iterator<Item = (&'a str, Name)> {
    words::rows(include_str!("../../../lexicons/perturb/names.txt")).flat_map(|mut row| {
        let heading = row.next().unwrap_or_default();
        let role = match heading.trim_end_matches([':', '?']) {
            "male" => Role::Male,
            "female" => Role::Female,
            _ => Role::Given,
        };
        row.map(move |name| (name, Name { role, is_also_a_word: heading.contains('?') }))
    })
}

pub(super) fn title_before(spot: Spot<'_>) -> bool {
    let prev = spot.prev();
    (prev.is(TITLES) && prev.text() != "miss")
        || (prev.is(".") && prev.prev().is("mr mrs ms dr prof"))
}

/// Whether a word such as "Bill" has a capital in mid-sentence, or is the subject of a verb.
fn is_used_as_a_name(mention: &Mention<'_, Name>) -> bool {
    let (spot, next) = (mention.first, mention.last.next());
    if spot.is_proper() {
        // Among other capitals it may be a word of a title.
        let prev = spot.prev();
        let follows_plain_word = prev.case() == LetterCase::Lower || prev.opens_sentence();
        // After other words it may be a value or a product: "turn it up to Max", "written in Ruby".
        let is_met = !prev.is_in(&PREPOSITIONS)
            || prev.is("with by from for about")
            || prev.prev().is("thanks kudos out spoke speak speaking talk talked talking said write wrote hello hi")
            || mention.bytes.end < mention.last.bytes().end
            || next.is_proper();
        follows_plain_word && is_met && !prev.is("the a an my your our their this")
    } else {
        let is_finite = verbs::verb(next.word()).is_some_and(|(_, form)| form == Some(Form::Past));
        let has_partner = next.is("and") && next.next().is("i");
        let is_subject =
            next.is("is was") || has_partner || is_finite && !is_function_word(next.word());
        spot.case() == LetterCase::Capitalized && is_subject
    }
}

impl Family for Names {
    fn propose(&self, scene: &Scene<'_>, variants: &mut Variants<'_>) {
        entities::swap(self.people(scene), |name| self.pool(name.role), scene, variants);
    }
}

#[cfg(test)]
mod tests {
    use crate::cases::perturb::testing::check_with;

    const FEW: &str = "{male: [Omar], female: [Uma, Ann], last_name: [Okafor]}";

    #[test]
    fn a_name_is_replaced_at_every_mention_by_one_that_is_not_in_the_text() {
        check_with(
            FEW,
            "names",
            "John lost John's bag. Poor JOHN! => Omar lost Omar's bag. Poor OMAR!
             Mary thanked Ann’s friend. => Uma thanked Ann’s friend.
             John Smith left, said Mr. Smith. => Omar Okafor left, said Mr. Okafor.
             Thanks, Bill! The bill is paid. => Thanks, Omar! The bill is paid.
             Mark was kind. => Omar was kind.
             José met Jose’s son and Sarah Connor. => Omar met Omar’s son and Uma Connor. | Omar met Omar’s son and Ann Connor.
             John Brown came. => Omar Brown came.
             thanks to john => thanks to omar
             mary jones directs => uma okafor directs | ann okafor directs
             Ask John at john@example.org => Ask Omar at john@example.org",
        );
    }

    #[test]
    fn what_only_looks_like_a_person_stays() {
        check_with(
            FEW,
            "names",
            "Will you come in May?
             Mark my words.
             We flew to San Diego and St. Paul.
             It lands at John Wayne Airport.
             We saw Peter Pan.
             It shows \"Max Non Heap Memory\" as -1.
             Ann Marie drank a Sam Adams.
             Where is the john?
             fans of john in the middle will like mostly mary
             You made this Fred Flintstone happy.
             We go to playa del Carmen.
             We sat in Phil for hours.
             Roger that.
             jason x is dull
             a charismatic roger , in roger dodger
             John met a John-like man.
             That is James' bag.
             A Smith works iron.",
        );
    }

    #[test]
    fn a_suite_can_bring_its_own_first_names() {
        check_with(
            "first_name: [Xolani, Quirin, Mary]",
            "names",
            "Xolani left. => Quirin left.
             John left. => Xolani left. | Quirin left.",
        );
    }
}
