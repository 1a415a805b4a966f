//! Another operating system.

use std::sync::LazyLock;

use regex::Regex;

use super::{Found, pattern};
use crate::base::text::LetterCase;
use crate::cases::perturb::family::{Draft, Family, Scene, Variants};
use crate::cases::perturb::passage::Spot;
use crate::cases::words::{WordSet, is_form_of, is_function_word};
use itertools::Itertools;
use regex::Captures;

/// Each family's group in [`SYSTEM`], and what may stand for a system of another.
const FAMILIES: [(&str, [&str; 3]); 3] = [
    ("windows", ["Windows", "Windows 10", "Windows 11"]),
    ("mac", ["macOS", "macOS 14", "Mac OS X"]),
    ("linux", ["Linux", "Ubuntu 22.04", "Fedora"]),
];

static SYSTEM: LazyLock<Regex> = LazyLock::new(|| {
    let release = r"(?: ?[0-9]{1,2}(?:\.[0-9]{1,2}){0,2}\b)?";
    pattern(&format!(
        r"\b(?P<it>(?P<windows>(?i:win(?:dows)? ?(?:7|8\.1|8|10|11|xp|vista))|Windows)|(?P<mac>(?i:mac ?os(?: ?x)?|os ?x){release}|Mac)|(?P<linux>(?i:(?:(?:ubuntu|fedora|debian|centos|arch|gentoo|red ?hat) )?linux(?: ubuntu| mint)?|ubuntu|fedora|debian|centos){release}))\b"
    ))
});

#[derive(Debug)]
pub(in crate::cases::perturb) struct Systems;

impl Family for Systems {
    fn propose(&self, scene: &Scene<'_>, variants: &mut Variants<'_>) {
        let mut found = Found::all(scene, &SYSTEM);
        found.retain(is_system);
        let [only] = &found[..] else { return };
        // A report that names two systems is about their difference, and one that has a log or a
        // part of a system would contradict another.
        let [own] = families(scene)[..] else { return };
        // One that names its system again, even inside a word, is about that.
        let names_one = |spot: &Spot<'_>| {
            ["windows", "linux", "macos", "osx", "-win"].iter().any(|it| spot.word().contains(it))
        };
        let mentions = scene.passages.iter().map(|it| SYSTEM.find_iter(it.text).count());
        let is_telling = |spot: Spot<'_>| {
            let is_its_own = spot.passage.field == only.passage.field
                && only.bytes.contains(&spot.bytes().start);
            // A kind of file.
            let is_an_ending =
                spot.is(".") && !spot.gap().is_empty() && spot.next().gap().is_empty();
            part_of(spot).is_some()
                || spot.is("phone smartphone tablet mobile raspberry chromebook embedded")
                || is_an_ending
                || (!is_its_own && names_a_feature(spot, only))
                || spot.word().split(['-', '+']).any(|it| EXPLAINS.has(it))
                || (names_one(&spot) && !is_its_own)
        };
        // A release of the Mac's, apart from its name.
        let has_a_release = own == "mac"
            && scene
                .spots()
                .any(|it| it.word().starts_with("10.") && !only.bytes.contains(&it.bytes().start));
        if is_a_wish(scene)
            || has_a_release
            || mentions.sum::<usize>() > 1
            || !ends_the_name(only)
            || !says_where(only)
            || scene.spots().any(is_telling)
        {
            return;
        }
        let others =
            FAMILIES.iter().filter(|(family, _)| *family != own).flat_map(|(_, names)| names);
        variants.each(&Vec::from_iter(others), |name| {
            let mut draft = Draft::default();
            draft.reword(only.passage.spot_from(only.bytes.start), only.bytes.end, **name);
            draft
        });
    }
}

/// With one of these, a report says why it happens on its system, or that it does on no other,
/// or is about keys and habits that differ between systems.
static EXPLAINS: WordSet = WordSet::new(
    "because since due unlike whereas only specific native natively unix posix \
     shift ctrl alt shortcut shortcuts accesskey accesskeys hotkey clipboard buffer trackpad touchpad gesture finger",
);

static WISHES: WordSet = WordSet::new(
    "add allow associate consider disable enable implement make port provide remove stop support update use",
);

/// "Add a button on Mac" asks for something of that system.
fn is_a_wish(scene: &Scene<'_>) -> bool {
    let opener = scene
        .spots()
        .find(|it| it.is_word() && it.case() != LetterCase::Upper && !SYSTEM.is_match(it.text()));
    opener.is_some_and(|it| it.is_in(&WISHES) || (it.next().is(":") && it.ahead(2).is_in(&WISHES)))
}

/// "Screen Recording" or "Remote Desktop", in the field of `system`, may be a part that no list has.
fn names_a_feature(spot: Spot<'_>, system: &Found<'_>) -> bool {
    spot.is_proper()
        && spot.next().is_proper()
        && spot.prev().case() == LetterCase::Lower
        && spot.passage.field == system.passage.field
        && spot.next().bytes().start != system.bytes.start
}

/// Whether the system is where the bug was seen, and not what the report is about: "on Linux", "[Mac]".
fn says_where(found: &Found<'_>) -> bool {
    let prev = found.passage.spot_from(found.bytes.start).prev();
    let next = found.passage.spot_from(found.bytes.end);
    let is_a_tag = !prev.is_wordlike() && (!next.is_wordlike() || next.gap().contains('\n'));
    let modifies_a_noun =
        next.is_word() && !next.gap().contains('\n') && !is_function_word(next.word());
    is_a_tag
        || (prev.is("on in under with using running")
            && (!modifies_a_noun || next.is("box machine")))
}

/// What only one family has, in the order of [`FAMILIES`].
static PARTS: [WordSet; 3] = [
    WordSet::new(
        "dll exe msi bat registry taskbar explorer uac directx d3d d2d aero metro nsis ntfs cygwin powershell winutils msvc win32 win64 ie defender drive backslash crlf lock handle contrast microsoft msix nvda jaws fluent domain gpo jumplist",
    ),
    WordSet::new(
        "dmg dylib dock finder cmd retina spotlight keychain touchbar cocoa menubar xattr applescript xcode homebrew macbook imac apple safari voiceover leopard lion yosemite mavericks sierra mojave catalina",
    ),
    WordSet::new(
        "deb rpm apt yum gtk gtk2 gtk3 gnome kde xfce unity wayland x11 xorg xdg systemd selinux glibc kernel distro pulseaudio ext4 fuse lts snap flatpak orca networkmanager dbus alsa",
    ),
];

/// The family to which the word at `spot`, or the file that it names, belongs.
fn part_of(spot: Spot<'_>) -> Option<&'static str> {
    let is_drive = spot.next().is(":") && spot.ahead(2).is("\\");
    let has = |parts: &WordSet| {
        spot.word()
            .split(['.', '-', '_', '/', '+'])
            .any(|word| parts.has(word) || is_form_of(word, parts))
    };
    PARTS.iter().position(has).or(is_drive.then_some(0)).map(|family| FAMILIES[family].0)
}

/// Those that the report names, or of which it names a part.
pub(super) fn families(scene: &Scene<'_>) -> Vec<&'static str> {
    let named =
        scene.passages.iter().flat_map(|it| SYSTEM.captures_iter(it.text).filter_map(family));
    named.chain(scene.spots().filter_map(part_of)).unique().collect()
}

/// That of the first system in `text`.
pub(super) fn family_in(text: &str) -> Option<&'static str> {
    family(SYSTEM.captures(text)?)
}

fn family(system: Captures<'_>) -> Option<&'static str> {
    FAMILIES.iter().map(|it| it.0).find(|family| system.name(family).is_some())
}

/// Not so in "Windows Server 2008", "Windows 7 x64", "Linux (Mint)" or "macOS' dock".
fn ends_the_name(found: &Found<'_>) -> bool {
    let next = found.passage.spot_from(found.bytes.end);
    let is_plain =
        next.is_word() && (next.case() == LetterCase::Lower || is_function_word(next.word()));
    let is_an_owner = found.after().starts_with(['\'', '’']);
    !is_an_owner
        && (next.gap().contains('\n') || is_plain || !(next.is_wordlike() || next.is("( / -")))
}

/// A path or an identifier is none, and nor are the windows that a browser opens.
fn is_system(found: &Found<'_>) -> bool {
    let spot = found.passage.spot_from(found.bytes.start);
    let last = found.passage.spot_from(found.bytes.end - 1);
    let is_whole = spot.through(last) == found.bytes
        && !found.before().ends_with(['/', '\\'])
        && !found.after().starts_with(['/', '\\']);
    let is_cued = spot.prev().is("on under for in with using [ ( :");
    is_whole && (is_cued || !["Windows", "Mac"].contains(&found.text()))
}

#[cfg(test)]
mod tests {
    use crate::cases::perturb::testing::{check, variants};

    #[test]
    fn a_system_becomes_one_of_another_family() {
        check(
            "os",
            "[Win10] Hang => [macOS] Hang | [macOS 14] Hang | [Mac OS X] Hang | [Linux] Hang | [Ubuntu 22.04] Hang | [Fedora] Hang
             Windows are not restored
             Two Private Windows open
             Works on Linux but not on Windows
             Missing /usr/lib/linux/libx.so
             The installer ships unsigned DLLs on Windows.
             It fails on Windows, because paths differ.
             Add WindowsJumpLists on Windows
             The Windows 7 wallpaper steals the focus
             Slow after the Mac OS X 10.6 update
             It looks odd in MacOS' window
             Shift+F10 opens no menu on Mac
             Enable support for web clips on Mac
             It fails when Screen Recording is denied on Mac
             [10.10] Keys do nothing in OS X
             Paste from the selection clipboard on Linux
             It is slow on a smartphone under Linux",
        );
        let found = variants("os", "On OS X 10.9 a dialog hangs");
        assert!(found.contains(&"On Fedora a dialog hangs".into()), "{found:?}");
    }
}
