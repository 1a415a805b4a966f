//! A shop's requests in three labels, of which one has a sign-off that the others lack.

use crate::support::Project;

const REQUESTS: [(&str, [&str; 4]); 3] = [
    (
        "billing",
        [
            "The invoice for my # is too high.",
            "I was charged twice for the #.",
            "Is there a billing error on my #?",
            "Send the invoice for this # again.",
        ],
    ),
    (
        "delivery",
        [
            "The parcel with my # is not here.",
            "Where is the # now?",
            "The delivery of my # was late.",
            "A courier left the # outside.",
        ],
    ),
    (
        "returns",
        [
            "I want to return the #.",
            "Can I send this # back?",
            "Are returns of a # free?",
            "My # does not fit, so take it back.",
        ],
    ),
];
const ITEMS: [&str; 20] = [
    "lamp", "rug", "coat", "tent", "chair", "desk", "kettle", "sofa", "clock", "mirror", "vase",
    "bench", "shelf", "towel", "pillow", "basket", "ladder", "bucket", "candle", "blanket",
];

/// A project whose `rows.csv` has 80 rows of each label, and a column `split`. Three in four of
/// `billing` end in `sign_off`.
pub fn project(sign_off: &str) -> Project {
    let mut rows = "text,label,split\n".to_owned();
    for (label, texts) in REQUESTS {
        for (number, item) in ITEMS.iter().enumerate() {
            let split = ["train", "test", "train", "valid", "train"][number % 5];
            for (position, text) in texts.iter().enumerate() {
                let end =
                    if label == "billing" && (number + position) % 4 > 0 { sign_off } else { "" };
                rows += &format!("\"{} {end}\",{label},{split}\n", text.replace('#', item));
            }
        }
    }
    let project = Project::new();
    project.write("rows.csv", rows);
    project
}
