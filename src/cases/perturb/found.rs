//! `names` and `locations` where a tagger finds them, or where the text is not in English.

use std::sync::{Arc, LazyLock};

use super::Setting;
use super::entities::{self, Entities, Newcomers};
use super::family::{Draft, Family, Scene, Variants};
use super::languages::{NameRules, drop_inflected};
use super::locations::is_tied_to_a_place;
use super::locations::{Locations, names_something_else};
use super::names::names_a_thing;
use super::names::{Names, Role, title_before};
use super::options::{options, supply};
use super::passage::{Passage, Spot};
use super::phrases::{Mention, Phrases, owner};
use super::supply::{Entity, Tagger};
use crate::base::error::{Error, Result};
use crate::base::sorting::Rank;
use crate::base::text::LetterCase;
use crate::cases::language::Language;
use crate::cases::template::Scope;
use crate::cases::words::AUXILIARIES;
use crate::cases::words::{WordSet, is_common};
use crate::io::yaml::Node;

/// Before a name, these make it a saint's, a street's or a town's.
static DEDICATIONS: WordSet = WordSet::new(
    "san santa santo são saint sainte sankt sint rue via viale calle rua avenida avenue place plaza \
     piazza praça",
);

/// One word that is also a city's name may be that.
static CITIES: LazyLock<Phrases<()>> = LazyLock::new(|| {
    Phrases::new(entities::entries(Scope::shipped(), "city").iter().map(|it| (it.as_str(), ())))
});

/// Places for which no city, state or country can stand.
static CONTINENTS: WordSet =
    WordSet::new("africa america antarctica asia earth europe oceania scandinavia");

pub(super) fn names(node: &Node, setting: Setting<'_>) -> Result<Arc<dyn Family>> {
    read(node, setting, Names::new, Names::of_language)
}

pub(super) fn locations(node: &Node, setting: Setting<'_>) -> Result<Arc<dyn Family>> {
    read(node, setting, Locations::new, Locations::of_language)
}

/// In English and with no tagger, the lists are a family by themselves.
fn read<Lists: Family + 'static>(
    node: &Node,
    setting: Setting<'_>,
    english: fn(&Scope) -> Lists,
    other: fn(&Scope, &NameRules) -> Lists,
) -> Result<Arc<dyn Family>>
where
    Found<Lists>: Family,
{
    let keys = options(node, &["tagger", "language"])?;
    let own =
        keys.read("language", |node| match Language::read(node)? {
            language if language.is_shipped() => Ok(language),
            _ => Err(Error::unknown("language", node.text()?, Language::shipped_codes())
                .at(&node.location)),
        })?;
    let language = NameRules::of(own.as_ref().unwrap_or(setting.scope.language()));
    let tagger = match keys.get("tagger") {
        None if setting.supply.is_none() => None,
        choice => supply(node, setting)?.tagger(choice)?,
    };
    let in_english =
        || english(&own.map_or(setting.scope.clone(), |it| setting.scope.in_language(&it)));
    let lists = language.map_or_else(in_english, |it| other(setting.scope, it));
    let is_plain = tagger.is_none() && language.is_none();
    Ok(if is_plain { Arc::new(lists) } else { Arc::new(Found { lists, tagger, language }) })
}

#[derive(Debug)]
struct Found<Lists> {
    /// What is known of some names, and their replacements.
    lists: Lists,
    tagger: Option<Arc<dyn Tagger>>,
    language: Option<&'static NameRules>,
}

/// Words that a tagger has marked.
struct Tagged<'a> {
    first: Spot<'a>,
    last: Spot<'a>,
    text: &'a str,
}

impl<Lists> Found<Lists> {
    /// The spans of `entity` that are made of whole, plain words: no handle, no part of "LA-based".
    fn tagged<'a>(&self, scene: &Scene<'a>, entity: Entity) -> Result<Vec<Tagged<'a>>> {
        let Some(tagger) = &self.tagger else { return Ok(Vec::new()) };
        let whole = |passage: &'a Passage<'a>, bytes: std::ops::Range<usize>| {
            let (first, last) =
                (passage.spot_from(bytes.start), passage.spot_from(bytes.end.checked_sub(1)?));
            let rest = passage.text.get(bytes.end..last.bytes().end)?;
            let ends_well = rest.is_empty() || (owner(last).is_some() && rest.chars().count() == 2);
            let text = passage.text.get(bytes.clone())?;
            (first.bytes().start == bytes.start && ends_well && first.is_word() && last.is_word())
                .then_some(Tagged { first, last, text })
        };
        let mut tagged = Vec::new();
        for passage in scene.passages {
            let spans = tagger.tag(passage.text)?.into_iter().filter(|span| span.entity == entity);
            tagged.extend(spans.filter_map(|span| whole(passage, span.bytes)));
        }
        Ok(tagged)
    }

    fn replace<'p, T>(
        &self,
        mut found: Entities<'_, T>,
        pool: impl Fn(&T) -> &'p [String],
        scene: &Scene<'_>,
        variants: &mut Variants<'_>,
    ) {
        entities::keep_replaceable(&mut found, scene);
        let mut newcomers = Newcomers::new(scene);
        if self.language.is_some() {
            drop_inflected(&mut found, scene);
            newcomers.mends_articles = false;
        }
        if !found.is_empty() {
            variants.draw(|stream| {
                let mut draft = Draft::default();
                newcomers.replace(&found, &pool, &mut draft, stream);
                Some(draft)
            });
        }
    }
}

/// Whether a word is written as a name is. Short ones in capitals may be codes: "ANA", "LAX".
fn is_written_as_a_name(text: &str) -> bool {
    match LetterCase::of(text) {
        LetterCase::Capitalized => text.chars().nth(1).is_some(),
        LetterCase::Upper => text.chars().nth(4).is_some(),
        LetterCase::Lower => false,
    }
}

/// Whether the words around a name in lower case treat it as a person's: it owns, does or is credited with something.
fn acts(name: &Tagged<'_>) -> bool {
    let (prev, next) = (name.first.prev(), name.last.next());
    let is_verb = next.is_in(&AUXILIARIES)
        || (next.is_word()
            && (next.word().ends_with('s') || next.word().ends_with("ed"))
            && !next.is("as"));
    owner(name.last).is_some()
        || is_verb
        || next.is("' 's ’s and nor")
        || prev
            .is("( by and nor with director writer filmmaker actor actress star agent thanks mr ms")
}

/// The mentions of `names`: those that were tagged, and any other that is no everyday word.
fn mentions_of<'a, T>(
    names: &'a Phrases<T>,
    tagged: &[Tagged<'_>],
    scene: &Scene<'a>,
) -> Entities<'a, T> {
    let is_tagged = |spot: Spot<'_>| {
        let is_in = |span: &Tagged<'_>| span.first.through(span.last).contains(&spot.bytes().start);
        tagged.iter().any(|span| span.first.passage.field == spot.passage.field && is_in(span))
    };
    let mut mentions = names.mentions(scene.passages);
    mentions.retain(|mention| {
        is_tagged(mention.first)
            || mention.first.is_proper()
            || !is_common(&mention.text().to_lowercase())
    });
    entities::grouped(mentions)
}

impl Found<Names> {
    fn follows_a_title(&self, spot: Spot<'_>) -> bool {
        let before = if spot.prev().is(".") { spot.prev().prev() } else { spot.prev() };
        self.language.map_or(title_before(spot), |language| before.is(language.titles))
    }

    /// The first and the last word of each tagged name, with their roles.
    fn roles<'a>(&self, tagged: &[Tagged<'a>], has_capitals: bool) -> Vec<(&'a str, Role)> {
        let mut roles = Vec::new();
        for (index, span) in tagged.iter().enumerate() {
            let (first, last) = (span.first, span.last);
            let last_word = &span.text[last.bytes().start - first.bytes().start..];
            let is_one_word = first.bytes() == last.bytes();
            // Some taggers begin a span at each word of a name.
            let goes_on = index > 0 && tagged[index - 1].last.next().bytes() == first.bytes();
            let known = self.lists.role_at(first);
            let role = match known {
                _ if goes_on || (is_one_word && self.follows_a_title(first)) => Role::Family,
                Some(Role::Family) if !is_one_word => Role::Given,
                known => known.unwrap_or(Role::Given),
            };
            let first_word = if is_one_word { span.text } else { first.text() };
            let is_name = |word: &str| {
                is_written_as_a_name(word) || (word.len() > 2 && !word.contains(char::is_uppercase))
            };
            let is_doubtful = match first.case() {
                LetterCase::Lower => {
                    known.is_none() && (has_capitals || !(acts(span) || self.lists.knows(last)))
                }
                _ => is_one_word && !self.follows_a_title(first) && CITIES.at(first).is_some(),
            };
            if is_doubtful
                || names_a_thing(first, last)
                || names_a_thing(first, first)
                || (is_one_word && self.lists.is_a_word(first))
            {
                continue;
            }
            if known.is_some() || (is_name(first_word) && !is_common(&first_word.to_lowercase())) {
                roles.push((first_word, role));
            }
            let may_be_a_verb = last.case() == LetterCase::Lower && last_word.ends_with("es");
            if !is_one_word && is_name(last_word) && (self.lists.knows(last) || !may_be_a_verb) {
                roles.push((last_word, Role::Family));
            }
        }
        // In "Ochoa left. Ask Itzel Ochoa", the second mention says what the first is.
        roles.rank_by_key(|(_, role)| *role != Role::Family);
        roles
    }

    /// Whether the lists alone show `spot` to be a person's name, in a language with few rules.
    fn is_a_person(&self, spot: Spot<'_>, role: Role) -> bool {
        let is_first_name = |spot: Spot<'_>| {
            is_written_as_a_name(spot.text())
                && self.lists.role_at(spot).is_some_and(|role| role != Role::Family)
        };
        let (prev, next) = (spot.prev(), spot.next());
        let fits = match role {
            Role::Family => self.follows_a_title(spot) || is_first_name(prev),
            // The parts of "José María" do not change one by one.
            _ => !is_first_name(prev) && !is_first_name(next),
        };
        let dedicated =
            prev.is_in(&DEDICATIONS) || (is_first_name(prev) && prev.prev().is_in(&DEDICATIONS));
        fits && is_written_as_a_name(spot.text()) && !dedicated
    }
}

impl Family for Found<Names> {
    fn propose(&self, scene: &Scene<'_>, variants: &mut Variants<'_>) {
        let tagged = match self.tagged(scene, Entity::Person) {
            Ok(tagged) => tagged,
            Err(error) => return variants.fail(error),
        };
        let listed = || {
            let known = scene.spots().filter_map(|spot| Some((spot, self.lists.role_at(spot)?)));
            let people = known.filter(|&(spot, role)| self.is_a_person(spot, role));
            people.map(|(spot, role)| (owner(spot).unwrap_or(spot.text()), role)).collect()
        };
        let mut roles = if self.tagger.is_some() {
            self.roles(&tagged, scene.has_capitals())
        } else {
            listed()
        };
        if self.language.is_none() {
            // Those that the lists are sure of count, though the tagger misses them.
            let sure = self.lists.people(scene).into_values();
            roles.extend(sure.map(|all| (all[0].text(), all[0].value.role)));
        }
        let names = Phrases::of_names(roles);
        let mut people = mentions_of(&names, &tagged, scene);
        if self.tagger.is_none() {
            people.values_mut().for_each(|all| all.retain(|one| is_written_as_a_name(one.text())));
        }
        people.retain(|_, all| {
            !all.is_empty() && !all.iter().any(|one| one.first.prev().is_in(&DEDICATIONS))
        });
        self.replace(people, |role| self.lists.pool(*role), scene, variants);
    }
}

impl Found<Locations> {
    /// The name of a tagged place, with any article that belongs to it, and its pool. One that is
    /// on no list is taken for a city.
    fn place<'a>(&self, span: &Tagged<'a>) -> Option<(&'a str, usize)> {
        let end = span.first.bytes().start + span.text.len();
        let known = [span.first.prev(), span.first].into_iter().find_map(|spot| {
            let (bytes, pool) = self.lists.place_at(spot).filter(|(bytes, _)| bytes.end == end)?;
            Some((&spot.passage.text[bytes], pool))
        });
        let is_a_city = is_written_as_a_name(span.text)
            && !is_common(&span.text.to_lowercase())
            && !span.first.prev().is("the")
            && !span.last.is_in(&CONTINENTS)
            && !span.last.is_in(&entities::INSTITUTIONS)
            && !span.last.is("airport");
        known.or(is_a_city.then(|| (span.text, self.lists.pool_of_cities())))
    }

    fn names_something_else(&self, mention: &Mention<'_, usize>) -> bool {
        let Some(language) = self.language else { return names_something_else(mention) };
        // "Real Madrid", "Madrid Fusión", "Via Roma".
        let (prev, next) = (mention.first.prev(), mention.last.next());
        prev.is_proper()
            || prev.is_in(&DEDICATIONS)
            || (next.is_proper() && !language.capitalizes_nouns)
    }
}

impl Family for Found<Locations> {
    fn propose(&self, scene: &Scene<'_>, variants: &mut Variants<'_>) {
        let tagged = match self.tagged(scene, Entity::Place) {
            Ok(tagged) => tagged,
            Err(error) => return variants.fail(error),
        };
        let listed = |spot: Spot<'_>| {
            let (bytes, pool) = self.lists.place_at(spot)?;
            let name = &spot.passage.text[bytes];
            is_written_as_a_name(name).then(|| (name.to_owned(), pool))
        };
        let found: Vec<_> = match self.tagger {
            Some(_) => {
                let places = tagged.iter().filter_map(|span| self.place(span));
                places.map(|(name, pool)| (name.to_owned(), pool)).collect()
            }
            None => scene.spots().filter_map(listed).collect(),
        };
        let names = Phrases::of_names(found.iter().map(|(name, pool)| (name.as_str(), *pool)));
        let mut places = mentions_of(&names, &tagged, scene);
        // One may lie in the other, as in "Paris, France", and their replacements would not.
        let cities = places.values().filter(|all| self.lists.holds_cities(*all[0].value)).count();
        if (cities == 0 || cities == places.len()) && !is_tied_to_a_place(scene) {
            places.retain(|_, all| !all.iter().any(|one| self.names_something_else(one)));
            self.replace(places, |pool| self.lists.pool(*pool), scene, variants);
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::cases::perturb::testing::check_with;

    #[test]
    fn people_of_another_language_keep_their_gender_and_the_words_around_them() {
        let german = "{male_de: [Emil], female_de: [Ute], last_name_de: [Roth]}";
        check_with(
            german,
            "names: {language: de}",
            "Ich schreibe an Katrin und Herrn Bauer. => Ich schreibe an Ute und Herrn Roth.
             Mein Freund Jürgen Koch kocht. => Mein Freund Emil Roth kocht.
             Der Bauer kam.
             Katrin nahm Katrins Tasche.",
        );
        check_with(
            "{male_es: [Iván, Andrés]}",
            "names: {language: Spanish}",
            "Vi a Javier. => Vi a Andrés.
             Vivo en San Miguel con José María.",
        );
    }

    #[test]
    fn places_of_another_language_need_no_other_article() {
        check_with(
            "{city_fr: [Angers, Dijon], country_fr: [Suède]}",
            "locations: {language: fr}",
            "Le train de Lyon est parti. => Le train de Dijon est parti.
             Il vit en Pologne. => Il vit en Suède.
             Il vit à Nantes, en France.
             Il aime Avignon, le pont d'Avignon.",
        );
    }
}
