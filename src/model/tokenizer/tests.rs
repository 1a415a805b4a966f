use std::fs;

use itertools::Itertools;
use proptest::prelude::*;
use serde_json::json;

use super::*;

const WORDS: (&str, &str) =
    ("vocab.txt", "[PAD]\n[UNK]\n[CLS]\n[SEP]\n[MASK]\na\nb\n##b\nA\né\ne\n猫\n");

fn open(files: &[(&str, &str)], max_length: Option<usize>) -> Result<Tokenizer> {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    let settings = Settings { max_length, ..Settings::new("tiny") };
    let files = ModelFiles::folder(folder.path(), &settings.trust).unwrap();
    Tokenizer::load(&files, &json!({"max_position_embeddings": 20}), &settings, &Watcher::default())
}

fn ids(tokenizer: &Tokenizer, text: &str) -> Vec<u32> {
    tokenizer.encode(&Input::text(text)).unwrap().sequence.ids
}

#[test]
fn a_word_list_is_read_as_its_config_says() {
    for (options, text, expected) in [
        ("{}", "Ab É 猫猫 😀", &[2, 5, 7, 10, 11, 11, 1, 3][..]),
        ("{}", "", &[2, 3]),
        ("{}", "a [MASK]", &[2, 5, 4, 3]),
        (r#"{"do_lower_case": false}"#, "A é", &[2, 8, 9, 3]),
        (r#"{"strip_accents": false}"#, "A É", &[2, 5, 9, 3]),
        (r#"{"tokenize_chinese_chars": false}"#, "猫猫", &[2, 1, 3]),
        (r#"{"model_max_length": 4}"#, "a b e", &[2, 5, 6, 3]),
        (r#"{"model_max_length": 4, "truncation_side": "left"}"#, "a b e", &[2, 6, 10, 3]),
        (r#"{"model_max_length": 1000000000000000019884624838656}"#, "a", &[2, 5, 3]),
        (r#"{"added_tokens_decoder": {"12": {"content": "<url>"}}}"#, "a<url>", &[2, 5, 12, 3]),
    ] {
        let tokenizer = open(&[WORDS, ("tokenizer_config.json", options)], None).unwrap();
        assert_eq!(ids(&tokenizer, text), expected, "{options} {text}");
    }
}

#[test]
fn byte_pairs_are_merged_and_a_pair_has_two_separators() {
    let vocabulary = r#"{"<s>": 0, "<pad>": 1, "</s>": 2, "a": 3, "b": 4, "Ġ": 5, "Ġa": 6}"#;
    let files = [("vocab.json", vocabulary), ("merges.txt", "#version: 0.2\nĠ a\n")];
    let pair = open(&files, None).unwrap().encode_texts("a ab", Some("b")).unwrap().sequence;
    assert_eq!(pair, Sequence { ids: vec![0, 3, 6, 4, 2, 2, 4, 2], type_ids: vec![0; 8] });

    let spaced = [files[0], files[1], ("tokenizer_config.json", r#"{"add_prefix_space": true}"#)];
    assert_eq!(ids(&open(&spaced, None).unwrap(), "a"), [0, 6, 2]);
}

#[test]
fn padding_and_a_length_saved_in_a_tokenizer_are_ignored() {
    let mut saved = open(&[WORDS], None).unwrap().inner;
    let strategy = tokenizers::PaddingStrategy::Fixed(9);
    saved.with_padding(Some(tokenizers::PaddingParams { strategy, ..Default::default() }));
    saved.with_truncation(Some(TruncationParams { max_length: 3, ..Default::default() })).unwrap();
    let tokenizer = open(&[("tokenizer.json", &saved.to_string(false).unwrap())], None).unwrap();
    assert_eq!(ids(&tokenizer, "a b e"), [2, 5, 6, 10, 3]);
}

#[test]
fn the_side_of_a_saved_truncation_holds_unless_the_config_names_one() {
    let mut saved = open(&[WORDS], None).unwrap().inner;
    let left = TruncationParams { direction: TruncationDirection::Left, ..Default::default() };
    let saved = saved.with_truncation(Some(left)).unwrap().to_string(false).unwrap();
    for (options, expected) in
        [("{}", [2, 6, 10, 3]), (r#"{"truncation_side": "right"}"#, [2, 5, 6, 3])]
    {
        let files = [("tokenizer.json", &*saved), ("tokenizer_config.json", options)];
        assert_eq!(ids(&open(&files, Some(4)).unwrap(), "a b e"), expected, "{options}");
    }
}

#[test]
fn token_types_follow_the_listed_inputs_or_else_the_class() {
    let saved = open(&[WORDS], None).unwrap().inner.to_string(false).unwrap();
    for (options, last_type) in [
        (json!({"tokenizer_class": "BertTokenizerFast"}), 1),
        (json!({"tokenizer_class": "DistilBertTokenizer"}), 0),
        (json!({"tokenizer_class": "PreTrainedTokenizerFast"}), 0),
        (
            json!({"tokenizer_class": "TokenizersBackend", "model_input_names": ["token_type_ids"]}),
            1,
        ),
        (json!({"tokenizer_class": "BertTokenizer", "model_input_names": ["input_ids"]}), 0),
    ] {
        let files = [("tokenizer.json", &*saved), ("tokenizer_config.json", &options.to_string())];
        let pair = open(&files, None).unwrap().encode_texts("a", Some("b")).unwrap().sequence;
        assert_eq!(pair.type_ids, [0, 0, 0, last_type, last_type], "{options}");
    }
}

#[test]
fn only_a_class_of_its_own_amends_a_saved_tokenizer() {
    let pairs = [
        ("vocab.json", r#"{"<s>": 0, "</s>": 2, "a": 3, "Ġ": 5, "Ġa": 6}"#),
        ("merges.txt", "Ġ a"),
    ];
    for (files, option, text, own, [amended, as_saved]) in [
        (&pairs[..], json!({"add_prefix_space": true}), "a", "RobertaTokenizer", [6, 3]),
        (&[WORDS], json!({"do_lower_case": false}), "A", "BertTokenizerFast", [8, 5]),
    ] {
        let saved = open(files, None).unwrap().inner.to_string(false).unwrap();
        for (class, expected) in
            [(own, amended), ("PreTrainedTokenizerFast", as_saved), ("TokenizersBackend", as_saved)]
        {
            let mut options = option.clone();
            options["tokenizer_class"] = class.into();
            let files =
                [("tokenizer.json", &*saved), ("tokenizer_config.json", &options.to_string())];
            assert_eq!(ids(&open(&files, None).unwrap(), text)[1], expected, "{options}");
        }
    }
}

/// A `tokenizer.json` of whole words, whose first is added and special.
fn saved(words: &[&str]) -> String {
    let unknown = json!({"id": 0, "content": words[0], "special": true, "normalized": false,
        "single_word": false, "lstrip": false, "rstrip": false});
    let vocabulary = Value::from_iter(words.iter().copied().zip(0..));
    let model = json!({"type": "WordLevel", "unk_token": words[0], "vocab": vocabulary});
    json!({"added_tokens": [unknown], "pre_tokenizer": {"type": "Whitespace"}, "model": model})
        .to_string()
}

#[test]
fn a_saved_tokenizer_gets_the_tokens_that_other_files_add_and_only_then_another_key() {
    let saved = saved(&["?", "a"]);
    let read = |name, text| {
        let tokenizer = open(&[("tokenizer.json", &saved), (name, text)], None).unwrap();
        (ids(&tokenizer, "a <url>"), tokenizer.digest)
    };
    let plain = read("README.md", "");
    assert_eq!(read("added_tokens.json", r#"{"?": 0}"#), plain);
    for (name, text) in [
        ("added_tokens.json", r#"{"<url>": 2}"#),
        ("special_tokens_map.json", r#"{"additional_special_tokens": ["<url>"]}"#),
        ("tokenizer_config.json", r#"{"extra_special_tokens": {"link": "<url>"}}"#),
        ("tokenizer_config.json", r#"{"bos_token": "<url>", "add_bos_token": false}"#),
        ("tokenizer_config.json", r#"{"added_tokens_decoder": {"2": {"content": "<url>"}}}"#),
        ("tokenizer_config.json", r#"{"additional_special_tokens": ["<url>"]}"#),
    ] {
        let (ids, digest) = read(name, text);
        assert_eq!(ids, [1, 2], "{text}");
        assert_ne!(digest, plain.1);
    }
}

#[test]
fn a_word_ends_at_a_space_and_not_at_a_digit_wherever_the_tokenizer_splits() {
    let pieces = ["<unk>", "▁", "▁a", "b", "\n", "1", "2"].map(|piece| (piece, -1.0));
    let whole = json!({"type": "Metaspace", "replacement": "▁", "split": false});
    let digits = json!({"type": "Digits", "individual_digits": true});
    for splitters in [json!([whole]), json!([whole, digits])] {
        let saved = json!({
            "pre_tokenizer": {"type": "Sequence", "pretokenizers": splitters},
            "model": {"type": "Unigram", "unk_id": 0, "vocab": pieces},
        });
        let tokenizer = open(&[("tokenizer.json", &saved.to_string())], None).unwrap();
        let text = "12 ab a\nb";
        let words = tokenizer.windows(None, text, 20, 0).unwrap().words.into_iter().dedup();
        let words = words.map(|word| text[word].trim()).filter(|word| !word.is_empty());
        assert_eq!(Vec::from_iter(words), ["12", "ab", "a", "b"], "{splitters}");
    }
}

#[test]
fn a_word_has_its_lone_sign_of_a_space_and_is_no_possessive_or_whole_clause() {
    let pieces = ["<unk>", "▁", "▁Ann", "'", "s", "È", "ve", "我", "叫", "王明", "。", "Neil"];
    let saved = json!({
        "pre_tokenizer": {"type": "Metaspace", "replacement": "▁"},
        "model": {"type": "Unigram", "unk_id": 0, "vocab": pieces.map(|piece| (piece, -1.0))},
    });
    let tokenizer = open(&[("tokenizer.json", &saved.to_string())], None).unwrap();
    // The word of each token.
    for (text, expected) in [
        ("Ann Ève", &["Ann", " Ève", " Ève", " Ève"][..]),
        ("Ann's Ann'Neil", &["Ann", "'", "s", " Ann'Neil", " Ann'Neil", " Ann'Neil"]),
        ("我叫王明。", &["我", "我", "叫", "王明", "。"]),
        ("Ann 我叫", &["Ann", " 我叫", " 我叫", " 我叫"]),
    ] {
        let words = tokenizer.windows(None, text, 20, 0).unwrap().words;
        assert_eq!(Vec::from_iter(words.into_iter().map(|word| &text[word])), expected);
    }
}

/// It keeps case and accents, and splits at spaces alone.
fn sentence_pieces(options: &Value) -> Result<Tokenizer> {
    let pieces = ["<unk>", "▁", "Ġ", "▁cat", "cat", "ing", "[MASK]", "<mask>"];
    let mask = json!({"id": 7, "content": "<mask>", "special": true, "normalized": false,
        "single_word": false, "lstrip": true, "rstrip": false});
    let saved = json!({
        "added_tokens": [mask],
        "pre_tokenizer": {"type": "Metaspace", "replacement": "▁", "prepend_scheme": "always"},
        "model": {"type": "Unigram", "unk_id": 0, "vocab": pieces.map(|piece| (piece, -1.0))},
    });
    open(
        &[("tokenizer.json", &saved.to_string()), ("tokenizer_config.json", &options.to_string())],
        None,
    )
}

#[test]
fn a_vocabulary_may_hold_the_marks_of_another_kind_as_ordinary_entries() {
    let tokenizer = sentence_pieces(&json!({})).unwrap();
    assert_eq!(tokenizer.mask(), Some(("<mask>", 7)));
    assert_eq!(tokenizer.token_of("cat", "the "), Some(3));
    assert_eq!([3, 5].map(|id| tokenizer.word(id, "the ")), [Some("cat".to_owned()), None]);
}

#[test]
fn an_option_that_the_saved_pieces_contradict_is_refused_where_the_class_would_follow_it() {
    for (class, key, saved, is_followed) in [
        ("AlbertTokenizer", "do_lower_case", false, true),
        ("AlbertTokenizer", "keep_accents", true, true),
        ("AlbertTokenizerFast", "add_prefix_space", true, true),
        ("DebertaV2Tokenizer", "do_lower_case", false, true),
        ("DebertaV2Tokenizer", "split_by_punct", false, true),
        ("DebertaV2Tokenizer", "keep_accents", true, false),
        ("XLMRobertaTokenizer", "do_lower_case", false, false),
    ] {
        let refusal =
            |value: bool| sentence_pieces(&json!({"tokenizer_class": class, key: value})).err();
        assert!(refusal(saved).is_none(), "{class} {key}");
        assert_eq!(
            refusal(!saved).map(|it| it.message().contains(key)),
            is_followed.then_some(true)
        );
    }
}

#[test]
fn a_pair_has_token_types_and_loses_tokens_from_its_longer_text() {
    let input = Input::fields([("premise", "a a a a a"), ("hypothesis", "b b")]);
    let tokenizer = Tokenizer { join: Join::Pair, ..open(&[WORDS], Some(8)).unwrap() };
    let encoded = tokenizer.encode(&input).unwrap();
    assert_eq!(encoded.sequence.ids, [2, 5, 5, 5, 3, 6, 6, 3]);
    assert_eq!(encoded.sequence.type_ids, [0, 0, 0, 0, 0, 1, 1, 1]);
    assert!(encoded.truncated);
}

#[test]
fn the_read_digest_ignores_only_what_lies_past_truncation() {
    let tokenizer = open(&[WORDS], Some(4)).unwrap();
    let digest = |text| tokenizer.encode_texts(text, None).unwrap().read_digest;
    for (original, variant, same) in [
        ("a b e", "a b a", true),
        ("a b", "a b e", true),
        ("a b e", "A b e", false),
        ("a b e", "a  b e", false),
        ("a", "a ", false),
    ] {
        assert_eq!(digest(original) == digest(variant), same, "{original:?} {variant:?}");
    }
}

#[test]
fn max_length_stops_at_the_models_positions() {
    assert_eq!(ids(&open(&[WORDS], Some(500)).unwrap(), &"a ".repeat(99)).len(), 20);
}

#[test]
fn a_tokenizer_that_cannot_be_reproduced_is_refused() {
    let japanese = ("tokenizer_config.json", r#"{"tokenizer_class": "BertJapaneseTokenizer"}"#);
    for (files, max_length, expected) in [
        (&[][..], None, "has no `tokenizer.json`, `vocab.txt` or `vocab.json`"),
        (&[("tokenizer.json", "{")], None, "tokenizer.json`: EOF"),
        (&[("tokenizer.json", &*saved(&["<unk>", "▁"]))], None, "knows no word"),
        (&[("vocab.txt", "a\nb")], None, "has no `[SEP]`"),
        (&[("vocab.json", "{}")], None, "has no `merges.txt`"),
        (&[("vocab.json", "{}"), ("merges.txt", "x y")], None, "merges.txt`"),
        (&[WORDS, japanese], None, "it is a `BertJapaneseTokenizer`"),
        (&[WORDS, ("added_tokens.json", r#"{"x": 99}"#)], None, "`x` at 99"),
        (&[WORDS], Some(2), "leaves no room for text"),
    ] {
        let error = open(files, max_length).err().unwrap();
        assert!(error.message().contains(expected), "{error}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(40))]

    #[test]
    fn tokenizing_only_the_start_of_long_texts_changes_nothing(
        first in "(a|bb|é|猫|,| |  |\n){0,600}",
        second in prop::option::of("(a|bb| ){0,600}"),
        max_length in 5..20_usize,
    ) {
        let tokenizer = open(&[WORDS], Some(max_length)).unwrap();
        let room = max_length - 2 - usize::from(second.is_some());
        let limit = TruncationParams { max_length: room, ..Default::default() };
        let whole = |text: &str| tokenizer.inner.encode(text, false).unwrap();
        let (one, two) =
            tokenizers::truncate_encodings(whole(&first), second.as_deref().map(whole), &limit).unwrap();
        let expected = [one.get_ids(), two.as_ref().map_or(&[], Encoding::get_ids)].concat();
        let mut found = tokenizer.encode_texts(&first, second.as_deref()).unwrap().sequence.ids;
        found.retain(|id| ![2, 3].contains(id));
        prop_assert_eq!(found, expected);
    }
}
