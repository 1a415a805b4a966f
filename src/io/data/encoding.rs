//! Bytes → text, in the encodings that editors and spreadsheets save.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};

use super::table::error_on;
use crate::base::error::{Error, Result};
use crate::base::text::excerpt;

/// A file's text, with no byte-order mark.
pub(super) struct Decoded {
    pub text: String,
    /// The encoding, if it is not UTF-8 and nothing names it.
    detected: Option<&'static Encoding>,
}

impl Decoded {
    /// What the user should hear of a detected encoding, which may be wrong if there are few accents.
    pub fn guess(&self) -> Option<String> {
        let encoding = self.detected?.name();
        let word = self.text.split_whitespace().find(|word| !word.is_ascii()).unwrap_or_default();
        Some(format!("read as {encoding}, which gives `{}`", excerpt(&word)))
    }
}

/// The encoding that a user calls `name`: any label of the WHATWG standard.
pub(crate) fn named(name: &str) -> Result<&'static Encoding> {
    Encoding::for_label_no_replacement(name.as_bytes()).ok_or_else(|| {
        Error::input(format!("unknown encoding `{name}`"))
            .with_help("name one such as `utf-8`, `utf-16le`, `windows-1250` or `shift_jis`")
    })
}

/// A byte-order mark outranks `named`, as it does in a browser.
pub(super) fn decode(
    name: &str,
    bytes: &[u8],
    named: Option<&'static Encoding>,
) -> Result<Decoded> {
    let stated = Encoding::for_bom(bytes).map(|(marked, _)| marked).or(named);
    let encoding = stated.unwrap_or_else(|| detect(bytes));
    let (text, _, is_malformed) = encoding.decode(bytes);
    if is_malformed {
        let before = unix_line_ends(text.split('\u{fffd}').next().unwrap_or_default());
        let message = format!("this line is not valid {}", encoding.name());
        return Err(error_on(name, before.matches('\n').count() + 1, message).with_help(
            "the file may be cut short or in another encoding: save it again as UTF-8, or name it with `--encoding`",
        ));
    }
    // Old Windows tools end a file with Ctrl-Z, and a crash can leave zeros there. Joining files
    // with `cat` leaves their marks at the starts of lines.
    let text = text.trim_start_matches('\u{feff}').trim_end_matches(['\0', '\u{1a}']);
    let detected = (stated.is_none() && encoding != UTF_8).then_some(encoding);
    Ok(Decoded { text: text.replace("\n\u{feff}", "\n"), detected })
}

fn detect(bytes: &[u8]) -> &'static Encoding {
    // The detector takes UTF-8 with one bad byte for a legacy encoding, which garbles every accent.
    let (good, bad) = bytes.utf8_chunks().fold((0, 0), |(good, bad), chunk| {
        let wide = chunk.valid().bytes().filter(|byte| *byte >= 0xC0).count();
        (good + wide, bad + usize::from(!chunk.invalid().is_empty()))
    });
    if good >= bad {
        return UTF_8;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(None, Utf8Detection::Allow)
}

/// Also mends the `\r\r\n` that Python's `csv` writes on Windows to a file in text mode.
pub(super) fn unix_line_ends(text: &str) -> Cow<'_, str> {
    if !text.contains('\r') {
        return Cow::Borrowed(text);
    }
    Cow::Owned(text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n"))
}
