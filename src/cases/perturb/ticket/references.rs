//! Other links and other bug numbers.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;

use super::{Found, pattern};
use crate::base::random::Stream;
use crate::base::text::TokenKind;
use crate::cases::perturb::family::{Draft, Family, Scene, Variants};
use crate::cases::perturb::passage::Spot;

static BUG_NUMBER: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?:\b(?i:bugs?|issues?|tickets?|pr)(?::? #?|#)?|\b(?P<key>[A-Z]{2}[A-Z0-9]*)-|(?P<hash>(?:^|[\s(])#))(?P<it>[1-9][0-9]{1,8})\b",
    )
});
/// Standards and algorithms that look like a Jira key.
const NO_PROJECTS: &str = "UTF UCS ISO SHA MD AES RSA DES CRC RFC CVE CWE IEEE ECMA TLS GMT UTC \
    CP KOI8 X86 PKCS JSR JEP PEP FIPS RAID RS";

#[derive(Debug)]
pub(in crate::cases::perturb) struct BugNumbers;

impl Family for BugNumbers {
    fn propose(&self, scene: &Scene<'_>, variants: &mut Variants<'_>) {
        let mut found = Found::all(scene, &BUG_NUMBER);
        let is_a_tag = |it: &Spot<'_>| {
            it.text().strip_prefix('#').is_some_and(|it| it.starts_with(char::is_alphabetic))
        };
        let tags = Vec::from_iter(scene.spots().filter(is_a_tag).take(MOST_LINKS));
        found.retain(|number| {
            let key = number.groups.name("key").map(|key| key.as_str());
            let mut after = number.after().chars();
            let goes_on =
                matches!((after.next(), after.next()), (Some('.' | '-'), Some('0'..='9')));
            // `#12` may be a stack frame, and `#333` or `#333333` a colour.
            let is_doubtful = number.has("hash") && ![4, 5, 7].contains(&number.text().len());
            let is_in_a_tag = tags.iter().any(|tag| tag.text().contains(number.text()));
            !goes_on
                && !is_doubtful
                && !is_in_a_tag
                && NO_PROJECTS.split(' ').all(|name| Some(name) != key)
        });
        variants.draw(|stream| {
            let (mut draft, mut chosen) = (Draft::default(), HashMap::new());
            for number in &found {
                let least = 10_usize.pow(number.text().len() as u32 - 1);
                let other = || (least + stream.below(9 * least)).to_string();
                // The same reference gets the same stand-in throughout.
                let other = chosen.entry(number.text()).or_insert_with(other);
                draft.put(number.passage, number.bytes.clone(), other.clone());
            }
            Some(draft)
        });
    }
}

/// Each is held against the whole report.
const MOST_LINKS: usize = 50;

/// Pages of the program itself, such as `about:config`, and files are no links.
#[derive(Debug)]
pub(in crate::cases::perturb) struct Links;

impl Family for Links {
    fn propose(&self, scene: &Scene<'_>, variants: &mut Variants<'_>) {
        let is_link =
            |word: &str| ["http://", "https://", "www."].iter().any(|s| word.starts_with(s));
        // A site in the summary is what the report is about.
        let summary =
            scene.passages.first().filter(|_| scene.passages.len() > 1).map(|it| it.field);
        let links =
            scene.spots().filter(|spot| Some(spot.passage.field) != summary).filter(|spot| {
                spot.kind() == Some(TokenKind::Verbatim)
                    && is_link(spot.word())
                    && !spot.is_protected()
            });
        let links: Vec<_> =
            links.take(MOST_LINKS).filter(|link| is_any_host(*link, scene)).collect();
        variants.draw(|stream| {
            let (mut draft, mut chosen) = (Draft::default(), HashMap::new());
            for link in &links {
                let other = || other_link(link.text(), stream);
                let other = chosen.entry(link.text()).or_insert_with(other);
                draft.put(link.passage, link.bytes(), other.clone());
            }
            Some(draft)
        });
    }
}

/// The host of a link, and what follows it.
fn parts(link: &str) -> (&str, &str) {
    let address = link.split_once("://").map_or(link, |(_, address)| address);
    address.split_at(address.find(['/', '?', '#', ':']).unwrap_or(address.len()))
}

/// Whether the link's host could be any: it is no machine of the reporter's, and no site that the report is about.
fn is_any_host(link: Spot<'_>, scene: &Scene<'_>) -> bool {
    let (host, rest) = parts(link.word());
    let names: Vec<_> = host.rsplit('.').skip(1).filter(|name| name.len() > 3).collect();
    let is_named = || {
        scene
            .spots()
            .filter(|spot| !spot.word().contains("://") && spot.bytes() != link.bytes())
            .any(|spot| names.iter().any(|name| spot.word().contains(name)))
    };
    // With no page, it is the site itself that is meant.
    rest.len() > 1 && !names.is_empty() && !rest.starts_with(':') && !is_named()
}

/// The path is kept, since it says what the bug is about.
fn other_link(old: &str, stream: &mut Stream) -> String {
    const HOSTS: [&str; 3] = ["example.com", "www.example.org", "example.net"];
    let scheme = old.split_once("://").map_or("https", |(scheme, _)| scheme);
    format!("{scheme}://{}{}", HOSTS[stream.below(HOSTS.len())], parts(old).1)
}

#[cfg(test)]
mod tests {
    use regex::Regex;

    use crate::cases::perturb::testing::{check, variants};

    #[test]
    fn a_bug_number_changes_alike_wherever_it_stands() {
        let shape = Regex::new(r"^Bug (\d{6}), HDFS-\d{3} \(#\d{4}\) and bug (\d{6})$").unwrap();
        let found = variants("bug_numbers", "Bug 123456, HDFS-132 (#4012) and bug 123456");
        assert_eq!(found.len(), 60);
        for text in found {
            assert!(shape.captures(&text).is_some_and(|groups| groups[1] == groups[2]), "{text}");
        }
        check(
            "bug_numbers",
            "UTF-16 and SHA-256 in #333333\n#12 0x7f in CVE-2021-44228\nDaily B737-700 flights",
        );
    }

    #[test]
    fn a_link_keeps_its_path_and_any_host_that_matters() {
        check(
            "links",
            "Open http://films.test/a/x.pdf?y=1. => Open http://example.com/a/x.pdf?y=1. | Open http://example.net/a/x.pdf?y=1. | Open http://www.example.org/a/x.pdf?y=1.
             Open about:config or file:///tmp/a
             Open http://localhost/a or http://node.corp.test:8080/a
             Search is broken on www.qwant.com
             Youtube hangs on https://www.youtube.com/watch",
        );
    }
}
