use super::*;
use crate::model::Caching;
use crate::model::builtin::tiny_model::TinyModel;

/// An encoder that knows three subjects, and a model that finds a contradiction wherever it reads
/// `never`.
fn tiny() -> (tempfile::TempDir, Meaning) {
    let folder = tempfile::tempdir().unwrap();
    let encoder =
        TinyModel::keywords(&[("a", &["cat", "kitten"]), ("b", &["train"]), ("c", &["soup"])]);
    let nli = TinyModel::keywords(&[("entailment", &["always"]), ("contradiction", &["never"])]);
    let settings = |model: TinyModel, name| {
        let path = model.save(folder.path().join(name));
        Settings { cache: Caching::Off, ..Settings::new(path.to_str().unwrap()) }
    };
    let meaning = Meaning::new(settings(encoder, "encoder"), settings(nli, "nli"));
    (folder, meaning)
}

fn similarity(meaning: &Meaning, first: &str, second: &str) -> f64 {
    let scores = meaning.similarity(&[(first, second), (second, first)], &Watcher::default());
    let [there, back] = scores.unwrap()[..] else { panic!("there are two scores") };
    assert_eq!(there, back);
    there
}

fn contradiction(meaning: &Meaning, first: &str, second: &str) -> Contradiction {
    meaning.contradiction(&[(first, second)], &Watcher::default()).unwrap().remove(0)
}

#[test]
fn equal_and_empty_answers_need_no_model() {
    let absent = Meaning::new(Settings::new("no-such-folder"), Settings::new("no-such-folder"));
    let pairs = [("Yes.", " Yes.\n"), ("", " "), ("Yes.", "\n")];
    assert_eq!(absent.similarity(&pairs, &Watcher::default()).unwrap(), [1.0, 1.0, 0.0]);
    let found = absent.contradiction(&pairs, &Watcher::default()).unwrap();
    assert_eq!(found, vec![Contradiction::default(); 3]);
    assert!(absent.similarity(&[("Yes.", "No.")], &Watcher::default()).is_err());
}

#[test]
fn the_end_of_a_long_answer_counts_and_its_order_does_not() {
    let (_folder, meaning) = tiny();
    let [cats, trains, soups] = [("cat", 90), ("train", 14), ("soup", 14)]
        .map(|(it, n)| format!("The {it} is here. ").repeat(n));
    let long = format!("{cats}{trains}");
    assert!(similarity(&meaning, &long, &format!("{cats}{soups}")) < 0.5);
    assert!(similarity(&meaning, &long, &cats) < 0.5);
    assert!(similarity(&meaning, &long, &format!("{trains}{cats}")) > 0.99);
    assert!(similarity(&meaning, &long, &long.replace("cat", "kitten")) > 0.99);
    assert!(similarity(&meaning, &long, &format!("{long} Bye.")) > 0.99);
}

#[test]
fn a_short_answer_that_the_encoder_would_truncate_is_read_to_its_end() {
    let (_folder, meaning) = tiny();
    let start = "a ".repeat(70);
    assert!(similarity(&meaning, &format!("{start} cat"), &format!("{start} soup")) < 0.99);
}

#[test]
fn a_contradiction_is_found_among_many_sentences_and_named_in_the_order_asked() {
    let (_folder, meaning) = tiny();
    let start = "The train is late. ".repeat(200);
    let (sleeps, wakes) = ("The cat sleeps.", "The cat never sleeps.");
    for (first, second) in [(sleeps, wakes), (wakes, sleeps)] {
        let found =
            contradiction(&meaning, &format!("{start}{first}"), &format!("{second} {start}"));
        assert!(found.probability > 0.9);
        assert_eq!(found.sentences, Some((first.to_owned(), second.to_owned())));
    }
}

#[test]
fn unrelated_and_shared_sentences_are_not_shown_to_the_model() {
    let (_folder, meaning) = tiny();
    for (first, second) in [
        ("The cat sleeps.", "The train never stops."),
        ("The cat sleeps. The cat never sleeps.", "The cat never sleeps. The cat sleeps."),
    ] {
        assert_eq!(contradiction(&meaning, first, second), Contradiction::default());
    }
}

#[test]
fn an_answer_of_one_word_is_held_against_the_others_opening() {
    let (_folder, meaning) = tiny();
    assert!(contradiction(&meaning, "Never.", "The cat sleeps. It is tired.").probability > 0.9);
}

#[test]
fn the_wrong_kind_of_model_is_named() {
    let (folder, _) = tiny();
    let encoder = || Settings::new(folder.path().join("encoder").to_str().unwrap());
    let pairs = [("The cat sleeps.", "The cat eats.")];
    let error = Meaning::new(encoder(), encoder()).contradiction(&pairs, &Watcher::default());
    assert!(error.unwrap_err().message().ends_with("has no label `contradiction`"));
    let error = Meaning::new(Settings::new("onnx:a"), encoder()).check().unwrap_err();
    assert_eq!(error.message(), "`onnx:a` cannot be the sentence encoder");
}
