use super::*;
use crate::base::output::Output;
use crate::model::backend::test_answers;

/// Runs `body` for each line of input, with `say` to answer with the input as the label.
fn script(body: &str) -> String {
    format!(r#"say() {{ echo "{{\"label\": $x}}"; }}; while read -r x; do {body}; done"#)
}

fn answers(line: &str, batch_size: usize, texts: &str) -> Vec<String> {
    let mut settings = Settings::new("cmd:test");
    settings.options.timeout = Some(Duration::from_secs(3));
    settings.options.batch_size = Some(batch_size);
    let model = match load(line, &settings, &Watcher::default()) {
        Ok(model) => model,
        Err(error) => return vec![error.to_string()],
    };
    let inputs: Vec<_> = texts.split(' ').map(Input::text).collect();
    let shown = test_answers(&*model, &inputs).into_iter().map(|answer| match answer {
        Ok(crate::model::Answer { output: Output::Classes(classes), .. }) => classes.label,
        other => other.unwrap_err().to_string(),
    });
    shown.collect()
}

#[test]
fn chatter_shifts_no_answer() {
    let line = script(r#"echo loading; echo 42; echo '{"step": 1}'; echo oh >&2; say; echo"#);
    assert_eq!(answers(&line, 1, "a b c"), ["a", "b", "c"]);
}

#[test]
fn a_fault_costs_only_the_input_that_caused_it() {
    for (fault, expected) in [
        ("echo ouch >&2; exit 9", "(exit status: 9); its last words:\n  ouch"),
        (
            "echo stuck; sleep 1000",
            "no answer in 3 s (`--timeout` sets the limit); its last words:\n  stuck",
        ),
        (r#"echo '{"error": "too long"}'"#, "too long"),
        (r#"echo "{'label': 1}""#, "is not JSON: {'label': 1}"),
    ] {
        let line = script(&format!(r#"if [ "$x" = '"b"' ]; then {fault}; else say; fi"#));
        let answers = answers(&line, 1, "a b c");
        assert_eq!([&answers[0], &answers[2]], ["a", "c"], "{fault}");
        assert!(answers[1].ends_with(expected), "{}", answers[1]);
    }
}

#[test]
fn an_input_skipped_within_a_batch_shifts_no_answer() {
    let answers = answers(&script(r#"[ "$x" = '"b"' ] || say"#), 3, "a b c");
    assert_eq!([&answers[0], &answers[2]], ["a", "c"]);
    assert!(answers[1].contains("timed out"), "{}", answers[1]);
}

#[test]
fn a_surplus_answer_voids_those_that_it_may_have_shifted() {
    let line = script(r#"if [ "$x" = '"b"' ]; then echo "$(say; say)"; else say; fi"#);
    for answer in answers(&line, 1, "a b c d") {
        assert!(answer.contains("more answers than it was sent inputs"), "{answer}");
    }
}

#[test]
fn a_command_that_answers_only_at_the_end_is_run_for_each_batch() {
    let buffered = |body| format!(r#"all=$({}); echo "$all""#, script(body));
    assert_eq!(answers(&buffered("say"), 1, "a b c"), ["a", "b", "c"]);
    for answer in answers(&buffered(r#"[ "$x" = '"b"' ] || say"#), 1, "a b c") {
        assert!(answer.contains("after 2 answers to 3 inputs"), "{answer}");
    }
}

#[test]
fn a_command_that_cannot_run_fails_to_load_in_its_own_words() {
    let error = &answers("no-such-program", 1, "a")[0];
    assert!(error.contains("exit status: 127") && error.contains("not found"), "{error}");
}

#[test]
fn a_command_that_keeps_dying_is_given_up() {
    let line = script(r#"[ "$x" = '"b"' ] && exit 1; say"#);
    let answers = answers(&line, 1, &["b"; 20].join(" "));
    assert!(answers[19].starts_with("not asked, after repeated failures"), "{}", answers[19]);
}
