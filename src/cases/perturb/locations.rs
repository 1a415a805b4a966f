//! Another city, country or state for each one in a text.

use std::ops::Range;

use super::entities::{self, Entities, INSTITUTIONS, entries, is_part_of_a_name};
use super::family::{Family, Scene, Variants};
use super::languages::NameRules;
use super::passage::Spot;
use super::phrases::{Mention, Phrases};
use crate::base::text::LetterCase;
use crate::cases::template::Scope;
use crate::cases::words::{WordSet, is_common, is_function_word};
use std::sync::LazyLock;

/// A city is replaced from its own region, so that a short trip stays short.
const REGIONS: [&str; 6] =
    ["city_us", "city_americas", "city_europe", "city_africa", "city_asia", "city_oceania"];

/// Places that are also words or people, or that the lexicons leave out. Each row gives their
/// lexicon, and the words after which they are surely places.
const DOUBTFUL: [(&str, &str, &str); 9] = [
    ("Turkey", "country", "in to from"),
    ("Jordan,Chad", "country", "in"),
    ("the UK,the US,the USA,the United Kingdom,the United States", "country", "in to from"),
    ("the Netherlands,the Philippines", "country", "in to from"),
    ("New York City", "city_us", "in to from"),
    ("Phoenix", "city_us", "in to from"),
    ("Austin,Charlotte,Washington", "city_us", "in"),
    ("Florence,Nice", "city_europe", "in"),
    ("Sydney,Adelaide", "city_oceania", "in"),
];

/// Nouns with which a place makes a fixed expression: "Brussels sprouts".
static SET_PHRASE_NOUNS: WordSet = WordSet::new(
    "agreement bean beans cheese cheesecake convention cream cup cups dog doll duck envelope \
     envelopes fried hat ink minute nut nuts pepper peppers plate plates powder roll rolls sauce \
     shop sprout sprouts steak strip style toast war",
);

static DAYS_AND_MONTHS: WordSet = WordSet::new(
    "monday tuesday wednesday thursday friday saturday sunday january february march april may \
     june july august september october november december",
);

#[derive(Clone, Copy, Debug)]
struct Place {
    pool: usize,
    /// If it is not always a place, the words after which it is.
    only_after: Option<&'static str>,
}

#[derive(Debug)]
pub(super) struct Locations {
    known: Phrases<Place>,
    /// Each lexicon's name and its replacements.
    pools: Vec<(&'static str, Vec<String>)>,
}

impl Locations {
    pub fn new(scope: &Scope) -> Locations {
        let lexicons = || REGIONS.into_iter().chain(["city", "country", "us_state"]);
        let pool = |name: &'static str| {
            let own_cities = REGIONS.contains(&name) && scope.defines("city");
            (name, entries(scope, if own_cities { "city" } else { name }))
        };
        let listed: Vec<_> = lexicons()
            .map(|name| [entries(scope, name), entries(Scope::shipped(), name)].concat())
            .collect();
        let sure = listed.iter().enumerate().flat_map(|(pool, places)| {
            places.iter().map(move |place| (place.as_str(), Place { pool, only_after: None }))
        });
        let doubtful = DOUBTFUL.iter().flat_map(|&(places, lexicon, after)| {
            let pool = lexicons().position(|name| name == lexicon).expect("the lexicon is listed");
            places.split(',').map(move |place| (place, Place { pool, only_after: Some(after) }))
        });
        Locations {
            known: Phrases::of_names(sure.chain(doubtful)),
            pools: lexicons().map(pool).collect(),
        }
    }

    /// The places of `language` alone.
    pub fn of_language(scope: &Scope, language: &NameRules) -> Locations {
        let kinds = ["city", "country"];
        let lists = kinds.map(|kind| language.known(scope, kind));
        let known = Phrases::of_names(lists.iter().enumerate().flat_map(|(pool, places)| {
            places.iter().map(move |place| (place.as_str(), Place { pool, only_after: None }))
        }));
        Locations { known, pools: kinds.map(|kind| (kind, language.pool(scope, kind))).into() }
    }

    /// The bytes and the pool of the listed place that starts at `spot`.
    pub fn place_at(&self, spot: Spot<'_>) -> Option<(Range<usize>, usize)> {
        self.known.at(spot).map(|mention| (mention.bytes, mention.value.pool))
    }

    pub fn pool(&self, pool: usize) -> &[String] {
        &self.pools[pool].1
    }

    pub fn pool_of_cities(&self) -> usize {
        self.pools.iter().position(|(name, _)| *name == "city").expect("there is a pool of cities")
    }

    pub fn holds_cities(&self, pool: usize) -> bool {
        self.pools[pool].0.starts_with("city")
    }

    /// Whether `spot` is a place on no list that would give `places` away: it may lie in one
    /// that `is_wide`, or be another spelling of one.
    fn stays_beside(&self, spot: Spot<'_>, places: &Entities<'_, Place>, is_wide: bool) -> bool {
        spot.is_proper()
            && spot.prev().is("in to from at near")
            && !spot.is_in(&DAYS_AND_MONTHS)
            && self.known.at(spot).is_none()
            && (is_wide || places.keys().any(|it| strsim::osa_distance(it, spot.word()) < 2))
    }
}

impl Family for Locations {
    fn propose(&self, scene: &Scene<'_>, variants: &mut Variants<'_>) {
        let mut places = entities::grouped(self.known.mentions(scene.passages));
        places.retain(|_, mentions| mentions.iter().any(is_evidence));
        if places.is_empty() {
            return;
        }
        // One may lie in the other, as in "Paris, France", and their replacements would not.
        let cities =
            places.values().filter(|mentions| self.holds_cities(mentions[0].value.pool)).count();
        let follows_an_unknown_place = |mention: &Mention<'_, Place>| {
            let before = mention.first.prev().prev();
            mention.first.prev().is(",") && before.is_proper() && self.known.at(before).is_none()
        };
        let mut wider = places.values().flatten().filter(|it| !self.holds_cities(it.value.pool));
        if (cities > 0 && cities < places.len())
            || wider.any(follows_an_unknown_place)
            || scene.spots().any(|it| self.stays_beside(it, &places, cities == 0))
            || is_tied_to_a_place(scene)
        {
            return;
        }
        // "Vegas" would be left behind by "Las Vegas".
        let has_a_short_form = |all: &[Mention<'_, Place>]| {
            let last = all[0].last;
            let times = scene.spots().filter(|it| it.word() == last.word()).count();
            last.bytes() != all[0].first.bytes() && !is_common(last.word()) && times > all.len()
        };
        places.retain(|_, mentions| {
            !mentions.iter().any(names_something_else) && !has_a_short_form(mentions)
        });
        entities::swap(places, |place| self.pool(place.pool), scene, variants);
    }
}

/// The tokens among which the place of each code is sought.
const MOST_COMPARED: usize = 100;

/// Whether the text has something that belongs to one place, and would stay: its language, its money or its time.
pub(super) fn is_tied_to_a_place(scene: &Scene<'_>) -> bool {
    static OF_A_PLACE: LazyLock<Phrases<()>> = LazyLock::new(|| {
        let listed =
            ["nationality", "language"].map(|name| entries(Scope::shipped(), name)).concat();
        let others =
            "language locale locales l10n localization localized timezone currency capital communist soviet border customs visa"
                .split(' ');
        // An airline is called so.
        Phrases::new(
            listed
                .iter()
                .map(String::as_str)
                .filter(|it| *it != "American")
                .chain(others)
                .chain(["down under"])
                .map(|it| (it, ())),
        )
    });
    let is_locale = |spot: Spot<'_>| {
        matches!(
            spot.text().as_bytes(),
            [b'a'..=b'z', b'a'..=b'z', b'-' | b'_', b'A'..=b'Z', b'A'..=b'Z']
        )
    };

    let is_an_airline = |spot: Spot<'_>| spot.is("alaska") && !spot.prev().is("in to from");
    // "FRA" beside "Frankfurt".
    let is_its_code = |code: Spot<'_>| {
        let is_named = |it: Spot<'_>| {
            it.text().len() > 3
                && it.case() == LetterCase::Capitalized
                && code
                    .text()
                    .split('-')
                    .any(|part| part.len() == 3 && it.word().starts_with(&part.to_lowercase()))
        };
        code.case() == LetterCase::Upper && scene.spots().take(MOST_COMPARED).any(is_named)
    };
    scene.spots().any(|spot| {
        is_locale(spot)
            || is_its_code(spot)
            || (spot.is("en") && spot.next().is("-"))
            || is_an_airline(spot)
            || OF_A_PLACE.at(spot).is_some()
    })
}

fn is_evidence(mention: &Mention<'_, Place>) -> bool {
    let (prev, next) = (mention.first.prev(), mention.last.next());
    let is_lower =
        mention.text().contains(char::is_lowercase) && !mention.text().contains(char::is_uppercase);
    match mention.value.only_after {
        Some(words) => {
            let modifies_a_noun = next.is_wordlike() && !is_function_word(next.word());
            !is_lower && prev.is(words) && !modifies_a_noun && !next.is("of")
        }
        None if is_lower => {
            prev.is("in to from")
                && !prev.prev().is("up")
                && !mention.first.is("china chile")
                && !is_common(mention.text())
        }
        None => true,
    }
}

/// "Air Canada", "New York Times", "Chicago, IL", "Brazil nuts", "plaster of Paris".
pub(super) fn names_something_else<T>(mention: &Mention<'_, T>) -> bool {
    let (prev, next) = (mention.first.prev(), mention.last.next());
    let is_code =
        |text: &str| (2..=3).contains(&text.len()) && LetterCase::of(text) == LetterCase::Upper;
    let after = if next.is(", (") { next.next() } else { next };
    // "Norfolk, Va".
    let is_a_state = next.is(",")
        && after.text().len() == 2
        && after.is_proper()
        && !is_function_word(after.word());
    let code_follows =
        (is_code(after.text()) || is_a_state) && mention.first.case() != LetterCase::Upper;
    (is_part_of_a_name(prev) && !is_function_word(prev.word()))
        || prev.is("new north south northern southern")
        || (prev.is("of") && prev.prev().is("plaster gulf university bank"))
        || (next.is_proper() && !next.is_in(&DAYS_AND_MONTHS) && !next.is("airport"))
        || next.is_in(&INSTITUTIONS)
        || next.is_in(&SET_PHRASE_NOUNS)
        || code_follows
}

#[cfg(test)]
mod tests {
    use crate::cases::perturb::testing::{check_with, variants};
    use crate::cases::template::Scope;

    #[test]
    fn a_place_is_replaced_by_one_of_its_kind_unless_it_names_something_else() {
        check_with(
            "{city: [Oslo], country: [Peru], us_state: [Ohio]}",
            "locations",
            "I love New York, and New York's parks. => I love Oslo, and Oslo's parks.
             A Boston hotel => An Oslo hotel
             We toured JAPAN and Texas. => We toured PERU and Ohio.
             stuck in denver again => stuck in oslo again
             We flew to Turkey in May. => We flew to Peru in May.
             We live in the UK. => We live in Peru.
             To São Paulo, sunny Sao Paulo => To Oslo, sunny Oslo
             Turkey sandwich
             I switched to Turkey sandwiches.
             Brussels sprouts on fine china
             Air Canada and Alaska Airlines
             I read the New York Times.
             We live in Paris, France.
             We live in Chicago, IL.
             We are stuck in Norfolk, Va.
             We live in Arles, France.
             I go to Las Vegas, as Vegas is fun.
             It is run like communist Russia.
             I love Australia, the land Down Under.
             We go to Florida for the races in Daytona.
             Back to Dehli, for one night in Delhi.
             A Boston-based firm left Boston.
             From Oslo to Rome",
        );
    }

    #[test]
    fn a_city_stays_in_its_region() {
        let african: Vec<_> = Scope::shipped().get("city_africa").unwrap().words().collect();
        let found = variants("locations", "Nairobi");
        assert_eq!(found.len(), african.len() - 1);
        assert!(found.iter().all(|city| african.contains(&city.as_str())));
    }
}
