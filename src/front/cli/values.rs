//! Readers of the values of flags. The keywords of the Python package go through the same ones.

use encoding_rs::Encoding;

use crate::base::metrics::Margin;
use crate::io::data::{self, Spellings};
use crate::pipeline::suite::MOST_REPEATS;

pub(super) fn spellings(text: &str) -> Result<Spellings, &'static str> {
    let named = Spellings::NAMES.into_iter().find(|(name, _)| *name == text);
    named.map(|(_, spellings)| spellings).ok_or("write `keep` or `merge`")
}

pub(super) fn encoding(name: &str) -> Result<&'static Encoding, String> {
    data::encoding_named(name).map_err(|error| error.to_string())
}

pub(super) fn pair(text: &str) -> Result<(String, String), &'static str> {
    let parts = text.split_once('=').filter(|(name, _)| !name.trim().is_empty());
    let (name, value) = parts.ok_or("write a name, then `=`, then its value")?;
    Ok((name.to_owned(), value.to_owned()))
}

/// A value that is not JSON is a string.
pub(super) fn parameter(argument: &str) -> Result<(String, serde_json::Value), &'static str> {
    let (name, value) = argument.split_once('=').ok_or("write a name, then `=`, then its value")?;
    Ok((name.to_owned(), serde_json::from_str(value).unwrap_or_else(|_| value.into())))
}

/// A reader of the numbers that it `accepts`. `wanted` says which those are.
pub(super) fn number<T: std::str::FromStr>(
    accepts: fn(&T) -> bool,
    wanted: &'static str,
) -> impl Fn(&str) -> Result<T, &'static str> + Clone {
    move |text| text.parse().ok().filter(accepts).ok_or(wanted)
}

pub(super) fn margin(text: &str) -> Result<Margin, &'static str> {
    let width = text.parse().ok().filter(|width| *width > 0.0 && *width <= 0.5);
    width.map(Margin).ok_or("give a number above 0 and at most 0.5, such as 0.03")
}

pub(super) fn repeats(text: &str) -> Result<usize, String> {
    let count = text.parse().ok().filter(|count| (1..=MOST_REPEATS).contains(count));
    count.ok_or_else(|| format!("give a whole number from 1 to {MOST_REPEATS}"))
}

/// The same, for `deserialize_with`.
pub(super) mod keyword {
    use clap::ValueEnum;
    use serde::de::{Deserialize, Deserializer, Error};
    use serde_json::Value;

    use super::{Encoding, Margin, Spellings};

    macro_rules! readers {
        ($($name:ident $(<$choice:ident>)?: $type:ty = $read:expr;)*) => {$(
            pub fn $name<'de, D: Deserializer<'de> $(, $choice: ValueEnum)?>(from: D) -> Result<Option<$type>, D::Error> {
                let value = Value::deserialize(from)?;
                let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
                $read(&text).map(Some).map_err(Error::custom)
            }
        )*};
    }

    readers! {
        choice<T>: T = named;
        encoding: &'static Encoding = super::encoding;
        margin: Margin = super::margin;
        repeats: usize = super::repeats;
        seconds: std::time::Duration = crate::model::seconds;
        spellings: Spellings = super::spellings;
    }

    fn named<T: ValueEnum>(name: &str) -> Result<T, String> {
        let values = T::value_variants().iter().filter_map(T::to_possible_value);
        let names: Vec<_> = values.map(|value| value.get_name().to_owned()).collect();
        T::from_str(name, false).map_err(|_| format!("choose from {}", names.join(", ")))
    }
}
