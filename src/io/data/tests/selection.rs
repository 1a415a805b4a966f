use super::{assert_told, names, read, read_with, shown};
use crate::io::data::Selection;

#[test]
fn text_and_label_columns_are_found_by_name_or_by_content() {
    // `T` is a column of sentences, `L` one of labels and `N` one of numbers.
    for (header, kinds, text, label) in [
        ("id,Text,Label", "NTL", "Text", "Label"),
        (
            "tweet_id,airline_sentiment,airline_sentiment_confidence,text",
            "NLNT",
            "text",
            "airline_sentiment",
        ),
        ("reviewText,predicted_label,true_label", "TLL", "reviewText", "true_label"),
        ("text,predicted_label", "TL", "text", ""),
        ("text,split", "TL", "text", ""),
        ("text,label,label_text", "TNL", "text", "label_text"),
        ("hypothesis,premise,gold_label", "TTL", "premise hypothesis", "gold_label"),
        (
            "sentence_A,sentence_B,entailment_judgment",
            "TTL",
            "sentence_A sentence_B",
            "entailment_judgment",
        ),
        ("Summary,Description,Labels,Component/s", "TTLL", "Summary Description", "Component/s"),
        ("nr,Bewertung,Urteil", "NTL", "Bewertung", ""),
        ("Bewertung,Urteil", "TL", "Bewertung", "Urteil"),
        ("text,sentiment,intent", "TLL", "text", ""),
    ] {
        let cell = |row: usize, kind| match kind {
            'T' => format!("this is sentence {row}"),
            'L' => ["yes", "no"][row % 2].to_owned(),
            _ => row.to_string(),
        };
        let row = |row| kinds.chars().map(|kind| cell(row, kind)).collect::<Vec<_>>().join(",");
        let rows =
            read("a.csv", format!("{header}\n{}", [0, 1, 2, 3].map(row).join("\n"))).unwrap();
        let named = |columns: &[usize]| {
            columns.iter().map(|&c| rows.columns[c].as_str()).collect::<Vec<_>>().join(" ")
        };
        assert_eq!([named(&rows.text_columns), named(&rows.label_columns)], [text, label]);
    }
}

#[test]
fn a_selection_that_cannot_be_met_names_its_cause_and_cure() {
    let text = "text,sentiment,intent,split\na,good,buy,train\nb,bad,buy,train";
    let labelled = Selection { label: names(&["sentiment"]), ..Selection::default() };
    let filters = vec![("split".to_owned(), names(&["trian"]))];
    let unnamed = Selection { needs_labels: true, ..Selection::default() };
    let misnamed = Selection { text: names(&["txt"]), ..Selection::default() };
    let filtered = Selection { filters, ..labelled.clone() };
    let thinned = Selection { min_label_count: Some(2), ..labelled };
    for (selection, expected) in [
        (unnamed, "any of `sentiment`, `intent`; name it with `--label"),
        (misnamed, "`txt` in a.csv; did you mean `text`?"),
        (filtered, "has `trian` in the column `split`; did you mean `train`?"),
        (thinned, "no rows left: skipped 2 rows of 2 labels with fewer"),
    ] {
        let error = read_with("a.csv", text, &selection).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
    let error = read("a.csv", "left,right\none two three,four five six").unwrap_err().to_string();
    assert!(error.contains("any of `left`, `right`; name it with `--text"), "{error}");
}

#[test]
fn labels_have_one_spelling() {
    for (column, cells, expected) in [
        ("label", " Good|good|good\u{a0}|BAD", "good|good|good|BAD"),
        ("label", "caf\u{e9}|cafe\u{301}", "café|café"),
        ("label", "good.|good.|ｇｏｏｄ|Good|etc.", "Good|Good|Good|Good|etc."),
        ("label", "1.0|1|-1.00|+2", "1|1|-1|2"),
        ("label", "1.0|1|1.10|007", "1.0|1|1.10|007"),
        ("label", "NaN||None|NA", "||None|NA"),
        ("label", "['ui', \"a, b\"]|[0, 2]|[]|[old] ui|a, b", "ui & a, b|0 & 2||[old] ui|a, b"),
        ("labels", "ui, bug|bug;bug|1,0", "ui & bug|bug|1 & 0"),
    ] {
        let row = |cell: &str| format!("x,\"{}\"\n", cell.replace('"', "\"\""));
        let text = format!("text,{column}\n{}", cells.split('|').map(row).collect::<String>());
        let labels: Vec<_> =
            read("a.csv", text).unwrap().rows.iter().map(|r| r.labels.join(" & ")).collect();
        assert_eq!(labels.join("|"), expected);
    }
}

#[test]
fn every_row_that_is_left_out_is_counted() {
    let text =
        "text,label,split\na,0,test\nb,0,train\nc,1,test\nd,2,test\ne,2,test\n ,0,test\nf,,Test";
    let selection = Selection {
        label_map: vec![("0.0".into(), "zero".into())],
        drop_labels: names(&["2"]),
        min_label_count: Some(3),
        filters: vec![("SPLIT".into(), names(&["test"]))],
        ..Selection::default()
    };
    let rows = read_with("a.csv", text, &selection).unwrap();
    // `zero` has its three rows only if they are counted before the filter.
    assert_eq!(shown(&rows), ["a => zero", "f => "]);
    assert_eq!(
        rows.notices,
        [
            "a.csv: skipped 2 rows labelled `2`",
            "a.csv: skipped 1 row of 1 label with fewer than 3 rows each",
            "a.csv: skipped 1 row whose `SPLIT` is not `test`",
            "a.csv: skipped 1 row with no text (line 7)",
        ]
    );
}

#[test]
fn several_label_columns_are_joined() {
    let selection = Selection { label: names(&["product", "part"]), ..Selection::default() };
    let rows = read_with("a.csv", "text,product,part\na,Mail,Inbox\nb,Mail,", &selection).unwrap();
    assert_eq!(shown(&rows), ["a => Mail :: Inbox", "b => "]);
}

#[test]
fn a_row_that_lacks_its_last_cells_is_kept_and_told() {
    let rows = read("a.csv", "text,label,note,more\na,1\nb,0,x,y").unwrap();
    assert_eq!(shown(&rows), ["a => 1", "b => 0"]);
    assert_told(&rows, "the missing last cells of 1 row are read as empty (line 2)");
}
