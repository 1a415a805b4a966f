use std::path::Path;

use serde_json::json;

use super::tiny_model::TinyModel;
use super::*;
use crate::Cancel;
use crate::ErrorKind;
use crate::Input;
use crate::Output;
use crate::model::{Answer, Join, Precision, Request};

fn open(folder: &Path, change: impl FnOnce(&mut Settings)) -> Result<Box<dyn Model>> {
    let mut settings = Settings::new("tiny");
    change(&mut settings);
    load(&Home::Disk(folder.to_owned()), &settings, &Watcher::default())
}

fn ask(model: &dyn Model, texts: &[&str], precision: Precision) -> Vec<Result<Answer>> {
    let inputs: Vec<_> = texts.iter().map(|&text| Input::text(text)).collect();
    let requests: Vec<_> = inputs.iter().map(|input| Request::new(input, precision)).collect();
    model.predict(&requests, &Cancel::default())
}

/// The answers of a freshly loaded model, which remembers nothing.
fn answers(folder: &Path, texts: &[&str], precision: Precision) -> Vec<Answer> {
    let answers = ask(&*open(folder, |_| ()).unwrap(), texts, precision);
    answers.into_iter().map(Result::unwrap).collect()
}

fn classes(answer: &Answer) -> (&str, &[f64]) {
    let Output::Classes(classes) = &answer.output else { panic!("a classifier gives classes") };
    (&classes.label, classes.probabilities.as_ref().unwrap())
}

const TEXTS: [&str; 6] =
    ["a b", "", "the quick brown fox", "A B", "jumps, over 2 dogs!", "é 😀 猫"];

#[test]
fn the_keyword_model_counts_its_words() {
    let folder = tempfile::tempdir().unwrap();
    TinyModel::sentiment().save(&folder);
    for (text, label, least) in [
        ("a GOOD flight", "POSITIVE", 0.95),
        ("not good", "POSITIVE", 0.95),
        ("it was awful.", "NEGATIVE", 0.95),
        ("bad, good, great", "POSITIVE", 0.6),
        ("good and bad", "NEGATIVE", 0.5),
        ("", "NEGATIVE", 0.5),
    ] {
        let answer = &answers(folder.path(), &[text], Precision::Exact)[0];
        assert_eq!(classes(answer).0, label, "{text}");
        assert!(classes(answer).1.iter().any(|&p| p > least), "{text}: {answer:?}");
    }
}

#[test]
fn answers_have_the_same_bits_whatever_the_threads_the_batch_and_what_was_asked_before() {
    let folder = tempfile::tempdir().unwrap();
    let folder = TinyModel::random(&["a", "b", "c"], 1).save(&folder);
    let used = open(&folder, |_| ()).unwrap();
    for precision in [Precision::Exact, Precision::Fast] {
        let alone = TEXTS.map(|text| ask(&*used, &[text], precision).remove(0).unwrap());
        for threads in [1, 3] {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            assert_eq!(pool.install(|| answers(&folder, &TEXTS, precision)), alone);
        }
    }
}

#[test]
fn fast_answers_lie_within_their_stated_error_of_exact_ones() {
    let folder = tempfile::tempdir().unwrap();
    let folder = TinyModel::random(&["a", "b"], 2).save(&folder);
    let margin = |answer: &Answer| (classes(answer).1[0] / classes(answer).1[1]).ln();
    let exact = answers(&folder, &TEXTS, Precision::Exact);
    for (exact, fast) in exact.iter().zip(answers(&folder, &TEXTS, Precision::Fast)) {
        assert_eq!(exact.logit_error, 0.0);
        assert!((margin(exact) - margin(&fast)).abs() <= fast.logit_error);
    }
}

#[test]
fn layer_norms_may_have_their_older_names() {
    let folder = tempfile::tempdir().unwrap();
    let mut model = TinyModel::random(&["a", "b"], 3);
    let usual = answers(&model.save(&folder), &TEXTS, Precision::Exact);
    let older =
        |name: String| name.replace("Norm.weight", "Norm.gamma").replace("Norm.bias", "Norm.beta");
    model.tensors = model.tensors.into_iter().map(|(name, tensor)| (older(name), tensor)).collect();
    assert_eq!(answers(&model.save(&folder), &TEXTS, Precision::Exact), usual);
}

#[test]
fn the_fingerprint_follows_the_content_and_not_the_place() {
    let fingerprint = |alter: fn(&mut TinyModel), change: fn(&mut Settings)| {
        let (folder, mut model) = (tempfile::tempdir().unwrap(), TinyModel::sentiment());
        alter(&mut model);
        open(&model.save(&folder), change).unwrap().info().fingerprint.clone().unwrap()
    };
    let plain = fingerprint(|_| (), |_| ());
    assert_eq!(fingerprint(|_| (), |settings| settings.spec = "other".into()), plain);
    for (why, other) in [
        ("weights", fingerprint(|model| model.tensor("classifier.bias")[0] += 1e-6, |_| ())),
        ("config", fingerprint(|model| model.config["hidden_act"] = json!("relu"), |_| ())),
        ("vocabulary", fingerprint(|model| model.vocabulary.swap(5, 6), |_| ())),
        ("truncation", fingerprint(|_| (), |settings| settings.max_length = Some(9))),
        ("joining", fingerprint(|_| (), |settings| settings.join = Join::Pair)),
    ] {
        assert_ne!(other, plain, "{why}");
    }
}

#[test]
fn a_cancelled_call_is_interrupted_and_leaves_the_model_usable() {
    let folder = tempfile::tempdir().unwrap();
    let model = open(&TinyModel::sentiment().save(&folder), |_| ()).unwrap();
    let (cancel, input) = (Cancel::default(), Input::text("good"));
    cancel.cancel();
    let answer = model.predict(&[Request::new(&input, Precision::Fast)], &cancel).remove(0);
    assert_eq!(answer.unwrap_err().kind(), ErrorKind::Interrupted);
    assert!(ask(&*model, &["good"], Precision::Fast)[0].is_ok());
}

#[test]
fn an_input_that_the_model_cannot_answer_fails_alone() {
    let (folder, mut model) = (tempfile::tempdir().unwrap(), TinyModel::sentiment());
    model.vocabulary.push("unlearnt".into());
    let hate = model.vocabulary.iter().position(|word| word == "hate").unwrap();
    model.tensor("bert.embeddings.word_embeddings.weight")[hate * 6] = f32::NAN;
    let model = open(&model.save(&folder), |_| ()).unwrap();
    for precision in [Precision::Exact, Precision::Fast] {
        let found = ask(&*model, &["unlearnt", "hate", "good"], precision);
        assert!(found[0].as_ref().unwrap_err().message().contains("knows only 13 tokens"));
        assert!(found[1].as_ref().unwrap_err().message().contains("not a finite number"));
        assert_eq!(classes(found[2].as_ref().unwrap()).0, "POSITIVE");
    }
}

#[test]
fn weights_that_change_after_loading_give_an_error_and_no_answer() {
    let folder = tempfile::tempdir().unwrap();
    let model = open(&TinyModel::sentiment().save(&folder), |_| ()).unwrap();
    TinyModel::random(&["a", "b"], 4).save(&folder);
    let error = ask(&*model, &["good"], Precision::Exact).remove(0).unwrap_err();
    assert!(error.message().contains("changed while it was in use"), "{error}");
}

#[test]
fn sentence_embeddings_have_length_one_and_bring_like_texts_together() {
    let (folder, mut model) = (tempfile::tempdir().unwrap(), TinyModel::sentiment());
    let bare = |(name, tensor): (String, _)| Some((name.strip_prefix("bert.")?.to_owned(), tensor));
    model.tensors = model.tensors.into_iter().filter_map(bare).collect();
    let settings = Settings::new("tiny");
    let files = ModelFiles::folder(&model.save(&folder), &settings.trust).unwrap();
    let encoder = SentenceEncoder::load(&files, &settings, &Watcher::default()).unwrap();
    let inputs = ["good", "so great", "bad"].map(Input::text);
    let embedded = encoder.embed(&inputs.each_ref(), &Cancel::default());
    let vectors: Vec<_> = embedded.into_iter().map(|embedded| embedded.unwrap().vector).collect();
    let cosine =
        |other: usize| vectors[0].iter().zip(&vectors[other]).map(|(a, b)| a * b).sum::<f32>();
    assert!((cosine(0) - 1.0).abs() < 1e-6 && cosine(1) > 0.9 && cosine(2) < 0.5);
}
