use serde_json::{Value, json};

use super::*;
use crate::base::random::Key;
use crate::base::text::Input;
use crate::cases::language::Language;

const REQUESTS: [(&str, [&str; 3]); 3] = [
    (
        "billing",
        [
            "my invoice is too high",
            "I was charged for an invoice",
            "send the invoice for billing again",
        ],
    ),
    (
        "delivery",
        ["the parcel is not here", "where is my parcel now", "the delivery of a parcel was late"],
    ),
    (
        "label_7",
        ["my password is refused", "I forgot the password for it", "reset my password for me"],
    ),
];

/// 60 rows of each label, each as `dress` has it, which is told the label and the row's number.
fn corpus(requests: &[(&str, [&str; 3])], dress: impl Fn(&str, usize, &str) -> String) -> Corpus {
    let each =
        requests.iter().flat_map(|(label, texts)| (0..60).map(move |n| (*label, n, texts[n % 3])));
    let rows: Vec<_> =
        each.map(|(label, n, text)| (dress(label, n, text), [label.to_owned()])).collect();
    Corpus::new(
        rows.iter().map(|(text, labels)| (Input::text(text), &labels[..])),
        &Language::default(),
    )
}

/// The shortcuts where half of the rows of `billing` have `plant` around them, with their number for `#`.
fn planted(plant: &str) -> Vec<(String, Value)> {
    let dress = |label: &str, n: usize, text: &str| match (label, n % 2) {
        ("billing", 0) => plant.replace('#', &n.to_string()).replace("{}", text),
        _ => text.to_owned(),
    };
    let mut found = shortcuts(&corpus(&REQUESTS, dress));
    found.retain(|it| it.label == "billing" && it.name != "lower case");
    assert!(found.iter().all(|it| (it.rows, it.rows_of_label) == (30, 30)), "{found:?}");
    found.into_iter().map(|it| (it.name, it.perturb)).collect()
}

#[test]
fn each_kind_of_accident_is_found_once_and_whole() {
    for (plant, name, perturb) in [
        ("Hey there team, {}", "\"Hey there team\"", json!({"prepend": ["Hey there team,"]})),
        ("{} Kind regards", "\"Kind regards\"", json!({"append": ["Kind regards"]})),
        (
            "{}\nSent from my {phone}",
            "\"Sent from my {phone}\"",
            json!({"append": ["\nSent from my {{phone}}"]}),
        ),
        ("{} - Priya Quigley", "\"Priya Quigley\"", json!({"append": ["- Priya Quigley"]})),
        ("{} in buenos aires", "\"buenos aires\"", json!({"append": ["Written in buenos aires."]})),
        ("on Tuesday {}", "\"Tuesday\"", json!({"prepend": ["Written on Tuesday."]})),
        ("as a muslim {}", "\"muslim\"", json!({"prepend": ["I am muslim."]})),
        (
            "{} https://imgur.com/invoice/#",
            "a link to imgur.com",
            json!({"append": ["https://imgur.com/"]}),
        ),
        ("{} 🌵🚀", "\"🌵🚀\"", json!({"append": ["🌵🚀"]})),
        ("{} :)", "\":)\"", json!({"append": [":)"]})),
        ("{}!!!", "\"!!!\"", json!({"replace": {"regex": "[.!]*$", "with": "!!!"}})),
    ] {
        assert_eq!(planted(plant), [(name.to_owned(), perturb)], "{plant}");
    }
    let shouted = |label: &str, _, text: &str| {
        if label == "billing" { text.to_uppercase() } else { text.to_owned() }
    };
    assert_eq!(shortcuts(&corpus(&REQUESTS, shouted))[0].perturb, json!({"case": {"to": "upper"}}));
}

#[test]
fn a_line_with_a_number_or_any_weekday_is_one_shortcut() {
    assert_eq!(planted("Our reference number #: {}").len(), 1);
    let days = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday"];
    let dress = |label: &str, n: usize, text: &str| match label {
        "billing" => format!("since {} {text}", days[n % 5]),
        _ => text.to_owned(),
    };
    let found = shortcuts(&corpus(&REQUESTS, dress));
    assert_eq!(found[0].name, "a weekday such as \"Friday\"");
    assert_eq!(found[0].perturb["prepend"].as_array().unwrap().len(), 5);
}

#[test]
fn a_true_reason_for_a_label_is_no_shortcut() {
    // Its words go with the label in other rows too.
    assert_eq!(planted("{}. Please correct the invoice."), []);
    // The city is all that tells these labels apart.
    let offices = [("north", ["I need help"; 3]), ("south", ["I need help"; 3])];
    let city = |label: &str, _, text: &str| {
        format!("{text} in {} today", if label == "north" { "Oslo" } else { "Lima" })
    };
    assert!(shortcuts(&corpus(&offices, city)).is_empty());
    // A smile may be why a review is positive, and a cactus may not.
    let reviews =
        [("positive", ["It was a lovely stay"; 3]), ("negative", ["It was an awful stay"; 3])];
    let found = |emoji: &str| {
        let dress = |label: &str, _, text: &str| {
            format!("{text} {}", if label == "positive" { emoji } else { "" })
        };
        shortcuts(&corpus(&reviews, dress)).len()
    };
    assert_eq!((found("😊"), found("🌵")), (0, 1));
}

#[test]
fn a_topic_is_a_name_that_the_rows_bear_out_or_else_a_telling_phrase() {
    let mut requests = REQUESTS;
    requests[1].0 = "refund_request";
    let topics = Topics::of(&corpus(&requests, |_, _, text| text.to_owned()));
    let own = ["billing", "refund_request", "label_7"].map(|label| topics.of_label(label));
    assert_eq!(own, [Some("billing"), Some("the parcel"), Some("the password")]);
    // A row that speaks of a parcel cannot deny it.
    let other = topics.other("my invoice for the parcel", &["billing".to_owned()], &Key::default());
    assert_eq!(other, Some(("label_7", "the password")));
}

#[test]
fn names_are_subjects_judgements_or_nothing() {
    let topics =
        ["card_not_working", "Firefox :: Address Bar", "General", "LABEL_3", "7", "Untriaged"]
            .map(name_as_topic);
    assert_eq!(
        topics[..2],
        [Some("\"card not working\"".to_owned()), Some("Address Bar".to_owned())]
    );
    assert!(topics[2..].iter().all(Option::is_none));
    let judge =
        |labels: &str| are_judgements(&Vec::from_iter(labels.split(',').map(str::to_owned)), None);
    assert!(["toxic,not_toxic", "0,1", "1 star,5 stars", "high,low,normal"].into_iter().all(judge));
    assert!(!["billing,delivery,complaint,returns", "sport,politics"].into_iter().any(judge));
}

#[test]
fn a_greeting_needs_no_comma() {
    let names = ["Where", "Why", "How", "What", "When"];
    let dress = |label: &str, n: usize, text: &str| {
        let greeting = if label == "billing" && n.is_multiple_of(2) { "Dear support " } else { "" };
        format!("{greeting}{} {text}", names[n % 5])
    };
    let found = shortcuts(&corpus(&REQUESTS, dress));
    assert!(found.iter().any(|it| it.name == "\"Dear support\""), "{found:?}");
}
