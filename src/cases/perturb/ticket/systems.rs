//! Another operating system.

use std::sync::LazyLock;

use regex::Regex;

use super::{Found, pattern};
use crate::cases::perturb::family::{Draft, Family, Scene, Variants};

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
        let named = |(group, _): &&(&str, _)| found.iter().any(|system| system.has(group));
        // A report that names two is about their difference.
        if FAMILIES.iter().filter(named).count() != 1 {
            return;
        }
        let others = FAMILIES.iter().filter(|family| !named(family)).flat_map(|(_, names)| names);
        variants.each(&Vec::from_iter(others), |name| {
            let mut draft = Draft::default();
            for Found { passage, bytes, .. } in &found {
                draft.reword(passage.spot_from(bytes.start), bytes.end, **name);
            }
            draft
        });
    }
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
             Missing /usr/lib/linux/libx.so",
        );
        let found = variants("os", "On OS X 10.9 a Mac OS dialog hangs");
        assert!(found.contains(&"On Fedora a Fedora dialog hangs".into()), "{found:?}");
    }
}
