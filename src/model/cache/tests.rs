use std::fs;
use std::sync::{Arc, Mutex};

use proptest::prelude::*;

use super::*;
use crate::base::error::Error;
use crate::base::event::Event;
use crate::base::output::Output;
use crate::base::random::Key;
use crate::base::text::Input;
use crate::model::{Caching, Model, ModelInfo, Precision, checked};

type Rule = fn(usize) -> Result<Answer>;

/// Answers the number in its input by a rule, and counts what it is asked.
struct Fake {
    info: ModelInfo,
    rule: Rule,
    asked: Arc<AtomicUsize>,
}

impl Model for Fake {
    fn info(&self) -> &ModelInfo {
        &self.info
    }

    fn predict(&self, requests: &[Request<'_>], _: &Cancel) -> Vec<Result<Answer>> {
        self.asked.fetch_add(requests.len(), Relaxed);
        requests.iter().map(|r| (self.rule)(r.input.joined().parse().unwrap())).collect()
    }
}

fn answer(first: f64, second: f64) -> Result<Answer> {
    Ok(Answer::new(Output::probabilities(&["a".into(), "b".into()], vec![first, second])))
}

fn trained(number: usize) -> Result<Answer> {
    let p = 1.0 / (number as f64 + 3.0);
    answer(p, 1.0 - p)
}

fn retrained(_: usize) -> Result<Answer> {
    answer(0.75, 0.25)
}

struct Bench {
    _guard: tempfile::TempDir,
    folder: Folder,
    asked: Arc<AtomicUsize>,
    notices: Arc<Mutex<String>>,
}

impl Bench {
    fn new() -> Bench {
        let guard = tempfile::tempdir().unwrap();
        let folder = Folder { path: guard.path().join("cache"), limit_bytes: 1 << 30 };
        Bench { _guard: guard, folder, asked: Arc::default(), notices: Arc::default() }
    }

    fn open(&self, fingerprint: Option<&str>, caching: &Caching, rule: Rule) -> CachedModel {
        let mut info = ModelInfo::new("fake", ["a", "b"]);
        info.fingerprint = fingerprint.map(str::to_owned);
        let notices = self.notices.clone();
        let listener = Arc::new(move |event| {
            if let Event::Notice(notice) = event {
                *notices.lock().unwrap() += &(notice + "\n");
            }
        });
        let model = checked(Arc::new(Fake { info, rule, asked: self.asked.clone() }));
        let watcher = Watcher { listener, cancel: Cancel::default() };
        let settings = Settings { cache: caching.clone(), ..Settings::new("fake") };
        let cache = AnswerCache::in_folder(Some(&self.folder), model.info(), &settings, &watcher);
        let uncached = Settings { cache: Caching::Off, ..settings };
        CachedModel { cache, ..CachedModel::new(model, &uncached, &watcher) }
    }

    fn fixed(&self) -> CachedModel {
        self.open(Some("weights"), &Caching::Automatic, trained)
    }

    fn changeable(&self, rule: Rule) -> CachedModel {
        self.open(None, &Caching::Automatic, rule)
    }

    fn resuming(&self, rule: Rule) -> CachedModel {
        self.open(None, &Caching::Resuming, rule)
    }

    /// How many of `numbers` reach the model. The answers must be those of `rule`.
    fn misses(&self, cached: &CachedModel, numbers: std::ops::Range<usize>, rule: Rule) -> usize {
        let before = self.asked.load(Relaxed);
        for (number, answer) in numbers.clone().zip(ask(cached, numbers)) {
            assert_eq!(format!("{answer:?}"), format!("{:?}", rule(number)));
        }
        self.asked.load(Relaxed) - before
    }

    fn interrupt_after(&self, numbers: std::ops::Range<usize>) {
        ask(&self.changeable(trained), numbers);
    }

    fn notices(&self) -> String {
        std::mem::take(&mut self.notices.lock().unwrap())
    }
}

fn ask(cached: &CachedModel, numbers: std::ops::Range<usize>) -> Vec<Result<Answer>> {
    let inputs: Vec<_> = numbers.map(|number| Input::text(number.to_string())).collect();
    let requests: Vec<_> = inputs.iter().map(|i| Request::new(i, Precision::Fast)).collect();
    cached.predict(&requests, &Cancel::default(), &drop)
}

#[test]
fn a_second_run_asks_only_what_is_new() {
    let bench = Bench::new();
    assert_eq!(bench.misses(&bench.fixed(), 0..100, trained), 100);
    let second = bench.fixed();
    assert_eq!(bench.misses(&second, 50..120, trained), 20);
    assert_eq!((second.hits(), bench.notices()), (50, String::new()));
    assert_eq!(bench.folder.contents().answers, Some(120));
}

#[test]
fn another_fingerprint_or_key_shares_no_answer() {
    let bench = Bench::new();
    let keyed = |key: &str| Caching::Keyed(key.into());
    for (fingerprint, caching, misses) in [
        (Some("one"), Caching::Automatic, 5),
        (Some("two"), Caching::Automatic, 5),
        (None, keyed("one"), 5),
        (None, keyed("two"), 5),
        (None, keyed("one"), 0),
        (Some("two"), Caching::Automatic, 0),
    ] {
        let cached = bench.open(fingerprint, &caching, trained);
        assert_eq!(bench.misses(&cached, 0..5, trained), misses, "{fingerprint:?} {caching:?}");
        cached.finish();
    }
}

#[test]
fn every_part_of_a_request_is_in_its_key() {
    let inputs = [
        Input::text("a b"),
        Input::fields([("x", "a b")]),
        Input::fields([("x", "a"), ("y", "b")]),
        Input::fields([("x", "a b"), ("y", "")]),
    ];
    let mut requests = inputs.iter().map(|i| Request::new(i, Precision::Fast)).collect::<Vec<_>>();
    requests
        .extend([Request::new(&inputs[0], Precision::Exact), Request { repeat: 1, ..requests[0] }]);
    let keys = requests.iter().map(|request| entry::key(&Key::default(), request));
    assert_eq!(keys.collect::<std::collections::HashSet<_>>().len(), requests.len());
}

#[test]
fn errors_and_invalid_answers_are_asked_again() {
    let bench = Bench::new();
    let faulty: Rule = |number| match number {
        0 => Err(Error::model("down")),
        1 => answer(f64::NAN, 0.5),
        2 => answer(0.5, 0.25),
        3 => Ok(Answer::new(Output::label("neither"))),
        _ => answer(0.5, 0.5),
    };
    for misses in [5, 4] {
        let cached = bench.open(Some("weights"), &Caching::Automatic, faulty);
        assert_eq!(bench.misses(&cached, 0..5, faulty), misses);
    }
}

#[test]
fn a_changeable_model_leaves_nothing_after_a_finished_run_or_one_with_no_answer() {
    let bench = Bench::new();
    let cached = bench.changeable(trained);
    assert_eq!(bench.misses(&cached, 0..100, trained), 100);
    cached.finish();
    drop((cached, bench.changeable(trained)));
    assert_eq!(fs::read_dir(&bench.folder.path).unwrap().count(), 0);
}

#[test]
fn an_interrupted_run_is_resumed_on_request_and_repeats_no_question() {
    let bench = Bench::new();
    bench.interrupt_after(0..100);
    // One that gets no answer, as when the model is down, takes nothing away.
    ask(&bench.changeable(|_| Err(Error::model("down"))), 0..5);
    assert!(bench.notices().starts_with("starting afresh: the 100 answers"));
    assert_eq!(bench.misses(&bench.resuming(trained), 0..150, trained), 50);
    assert_eq!(bench.notices(), "resuming an unfinished run, which left 100 answers\n");
}

#[test]
fn a_fresh_start_reads_no_earlier_answer_and_leaves_none_to_resume() {
    let bench = Bench::new();
    bench.interrupt_after(0..200);
    let mended: Rule = |n| if n == 150 { retrained(n) } else { trained(n) };
    assert_eq!(bench.misses(&bench.changeable(mended), 0..10, mended), 10);
    assert_eq!(bench.misses(&bench.resuming(mended), 0..200, mended), 190);
}

#[test]
fn a_run_in_progress_or_a_week_old_is_not_resumed() {
    let bench = Bench::new();
    let running = bench.changeable(trained);
    ask(&running, 0..100);
    assert_eq!(bench.misses(&bench.resuming(trained), 0..100, trained), 100);
    assert!(bench.notices().starts_with("there is nothing to resume"));
    drop(running);
    assert_eq!(bench.folder.contents().unfinished_runs, 1);
    let file = fs::read_dir(&bench.folder.path).unwrap().next().unwrap().unwrap().path();
    let long_ago = std::time::SystemTime::now() - std::time::Duration::from_secs(8 * 24 * 60 * 60);
    fs::File::options().write(true).open(file).unwrap().set_modified(long_ago).unwrap();
    assert_eq!(bench.misses(&bench.resuming(trained), 0..100, trained), 100);
}

#[test]
fn a_damaged_file_is_told_and_mended() {
    type Damage = fn(&mut Vec<u8>);
    let damages: [(&str, Damage); 4] = [
        ("overwritten", |bytes| bytes.fill(b'x')),
        ("cut short", |bytes| bytes.truncate(bytes.len() / 2)),
        ("zeroed past the schema", |bytes| bytes[8192..].fill(0)),
        ("one digit", |bytes| {
            let at = bytes.windows(5).rposition(|window| window == b"[0.25").unwrap();
            bytes[at + 3] = b'3';
        }),
    ];
    for (why, damage) in damages {
        let bench = Bench::new();
        ask(&bench.fixed(), 0..20);
        let mut bytes = fs::read(bench.folder.answers()).unwrap();
        damage(&mut bytes);
        fs::write(bench.folder.answers(), bytes).unwrap();
        assert!(bench.misses(&bench.fixed(), 0..20, trained) > 0, "{why}");
        assert!(bench.notices().contains("damaged"), "{why}");
        assert_eq!(bench.misses(&bench.fixed(), 0..20, trained), 0, "{why}");
    }
}

#[test]
fn a_folder_that_cannot_be_made_costs_one_notice() {
    let bench = Bench::new();
    fs::write(&bench.folder.path, "a file").unwrap();
    let cached = bench.fixed();
    assert_eq!([0, 1].map(|_| bench.misses(&cached, 0..5, trained)), [5, 5]);
    assert_eq!(bench.notices().matches("answers are not kept").count(), 1);
}

#[test]
fn runs_at_once_lose_no_answer() {
    let bench = Bench::new();
    std::thread::scope(|scope| {
        for first in [0, 100, 200, 300] {
            let bench = &bench;
            scope.spawn(move || {
                let cached = bench.fixed();
                (first..first + 200).step_by(20).for_each(|n| drop(ask(&cached, n..n + 20)));
            });
        }
    });
    assert_eq!(
        (bench.misses(&bench.fixed(), 0..500, trained), bench.notices()),
        (0, String::new())
    );
}

#[test]
fn a_full_cache_drops_what_was_used_longest_ago() {
    let mut bench = Bench::new();
    bench.folder.limit_bytes = 200_000;
    let cached = bench.fixed();
    ask(&cached, 0..100);
    for first in (100..5000).step_by(100) {
        ask(&cached, first..first + 100);
        assert_eq!(bench.misses(&cached, 0..50, trained), 0);
        assert!(bench.folder.contents().bytes <= bench.folder.limit_bytes);
    }
    assert_eq!(bench.misses(&cached, 4500..5000, trained), 0);
    assert_eq!(bench.misses(&cached, 50..200, trained), 150);
}

#[test]
fn clearing_removes_only_the_caches_own_files() {
    let bench = Bench::new();
    ask(&bench.fixed(), 0..5);
    bench.interrupt_after(0..5);
    fs::write(bench.folder.path.join("notes.sqlite"), "mine").unwrap();
    bench.folder.clear().unwrap();
    let left: Vec<_> = fs::read_dir(&bench.folder.path).unwrap().flatten().collect();
    assert_eq!(left.iter().map(fs::DirEntry::file_name).collect::<Vec<_>>(), ["notes.sqlite"]);
}

proptest! {
    #[test]
    fn an_answer_comes_back_bit_for_bit_and_under_its_own_key_alone(
        numbers in prop::collection::vec(any::<f64>(), 1..5),
        text in ".*",
        truncated: bool,
        read_digest: Option<u64>,
    ) {
        for output in [
            Output::probabilities(std::slice::from_ref(&text), numbers.clone()),
            Output::label(&text),
            Output::Text(text.clone()),
            Output::Number(numbers[0]),
            Output::List(vec![text.clone()]),
        ] {
            let answer = Answer { output, truncated, read_digest, logit_error: numbers[0] };
            let bytes = entry::encode(&[1; 16], &answer);
            // `Debug` tells -0.0 from 0.0, and prints every digit.
            let decoded = entry::decode(&[1; 16], &bytes);
            prop_assert_eq!(format!("{decoded:?}"), format!("{:?}", Some(answer)));
            prop_assert_eq!(entry::decode(&[2; 16], &bytes), None);
        }
    }
}
