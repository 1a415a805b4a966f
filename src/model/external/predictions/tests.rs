use super::*;
use crate::model::backend::test_answers;

/// The answers to the inputs `a` and `b` of a suite, and `c` of its evaluation.
fn read(content: impl AsRef<[u8]>) -> Result<Vec<Result<Output>>> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("answers");
    std::fs::write(&path, content).unwrap();
    let inputs = ["a", "b", "c"].map(Input::text);
    let settings = Settings {
        labels: labels(),
        listing: Some(inputs.clone().into()),
        listing_of_tests: 2,
        ..Settings::new("predictions:answers")
    };
    let model = load(&path, &settings, &Watcher::default())?;
    Ok(test_answers(&*model, &inputs).into_iter().map(|answer| Ok(answer?.output)).collect())
}

fn labels() -> Vec<String> {
    vec!["bad".to_owned(), "good".to_owned()]
}

fn first_two(content: impl AsRef<[u8]>) -> Vec<Output> {
    read(content).unwrap().into_iter().take(2).map(Result::unwrap).collect()
}

#[test]
fn every_format_of_probabilities_gives_the_same_answers() {
    let expected =
        [[0.25, 0.75], [0.875, 0.125]].map(|row| Output::probabilities(&labels(), row.into()));
    for content in [
        "1 0.25 0.75\n0 0.875 0.125\n",
        "1.0e+00 2.5e-01 7.5e-01\n0.0e+00 8.75e-01 1.25e-01",
        "good\t0.25\t0.75\nbad\t0.875\t0.125\n",
        "\u{feff}0.25 0.75\r\n0.875 0.125\r\n\r\n",
        "0.75\n0.125\n",
        "label,bad,good\ngood,0.25,0.75\nbad,0.875,0.125\n",
        "[0.25, 0.75]\n[0.875, 0.125]\n",
        "[[0.25, 0.75], [0.875, 0.125]]",
        "0,1\n0.25,0.75\n0.875,0.125\n0.5,0.5\n",
        ",bad,good\n0,0.25,0.75\n1,0.875,0.125\n",
        "p_good\n0.75\n0.125\n",
        "{\"text\": \"a\", \"probabilities\": {\"bad\": 0.25, \"good\": 0.75}}\n{\"good\": 0.125, \"bad\": 0.875}",
    ] {
        assert_eq!(first_two(content), expected, "{content}");
    }
}

#[test]
fn a_header_outranks_the_order_of_the_suite() {
    let expected = Output::probabilities(&["good".into(), "bad".into()], vec![0.25, 0.75]);
    assert_eq!(first_two("good,bad\n0.25,0.75\n0.5,0.5\n")[0], expected);
    assert_eq!(first_two("p(bad)\n0.75\n0.5\n")[0], expected);
}

#[test]
fn labels_alone_are_names_or_positions() {
    let utf16: Vec<_> = "\u{feff}1\r\n0\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for content in [
        &b"1\n0\n"[..],
        b"good\nbad\n",
        b"prediction\ngood\nbad\ngood\n",
        b"label,score\ngood,0.9\nbad,0.8\ngood,0.7\n",
        b"[\"good\", \"bad\"]",
        b"\"good\"\n\"bad\"\n",
        b"{\"label\": 1}\n{\"label\": 0}",
        &utf16,
    ] {
        assert_eq!(first_two(content), ["good", "bad"].map(Output::label));
    }
}

#[test]
fn a_file_is_decoded_as_a_file_of_data_is() {
    let utf16: Vec<_> = "\u{feff}1\n0\n".encode_utf16().flat_map(u16::to_be_bytes).collect();
    assert_eq!(first_two(utf16), ["good", "bad"].map(Output::label));
    // In Windows-1252, and with the line ends of Python's `csv` on Windows.
    assert_eq!(first_two(b"n\xe9gatif\r\r\ngood\r\r\n"), ["négatif", "good"].map(Output::label));
}

#[test]
fn a_file_that_does_not_fit_the_suite_is_refused_with_its_line() {
    for (content, expected) in [
        ("", "has 0 rows, but the suite has 2 inputs (3 with its evaluations)"),
        ("1\n0\n1\n1\n", "has 4 rows"),
        ("1 0.25 0.75\n\n1 0.875 0.125\n", ":3: the label `good` is at odds"),
        ("0.25 0.75\n0.5 0.25 0.25\n", ":2: the model gave 3 unnamed probabilities"),
        ("0.25 0.75\n0.5 half\n", ":2: `half` is not a probability"),
        ("[0.25, 0.75]\n[0.25,\n", ":2: this is not a line of JSON"),
        ("{\"text\": \"b\", \"label\": 0}\n{\"label\": 0}", ":1: this row should answer `a`"),
        ("0 0 0.5 0.5\n0 0 0.5 0.5\n", "--model-format"),
    ] {
        let error = read(content).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn evaluation_rows_are_answered_only_if_the_file_has_them() {
    assert_eq!(read("1\n0\n1\n").unwrap().remove(2).unwrap(), Output::label("good"));
    let error = read("1\n0\n").unwrap().remove(2).unwrap_err().to_string();
    assert!(error.contains("expand --evaluations"), "{error}");
}
