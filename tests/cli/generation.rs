//! Generation suites: their back ends, inputs and expectations.

mod calls;
mod noise;
mod refusals;

use serde_json::{Value, json};

use crate::fake::{Asked, Fake, respond};
use crate::support::{Project, counts};

/// Answers with its input.
const ECHO: &str = "cmd:cat";

/// A generation suite with one test, which has the keys of `test` too.
fn suite(top: &str, test: &str) -> Project {
    Project::with_suite(&format!(
        "task: generation\n{top}\ntests:\n- {{name: t, capability: C, {test}}}"
    ))
}

/// A server whose `output` is a function of the request.
fn server(output: impl Fn(&Asked) -> Value + Send + Sync + 'static) -> Fake {
    Fake::start(move |asked| respond("200 OK", json!({"output": output(asked)})))
}

/// A chat server that repeats the last message, for 10 tokens in and 3 out.
fn parrot() -> Fake {
    Fake::start(|asked| {
        let message = asked.body["messages"].as_array().unwrap().last().unwrap();
        let usage = json!({"prompt_tokens": 10, "completion_tokens": 3});
        respond("200 OK", json!({"choices": [{"message": message}], "usage": usage}))
    })
}

fn search(joins_with_or: bool) -> Fake {
    server(move |asked| {
        let words: Vec<_> = asked.body["text"].as_str().unwrap().split(' ').collect();
        let hits = |title: &&str| words.iter().filter(|word| title.contains(**word)).count();
        let needed = if joins_with_or { 1 } else { words.len() };
        let titles = ["red car", "electric car", "electric oven"];
        titles.into_iter().filter(|title| hits(title) >= needed).collect()
    })
}

const NARROWER: &str = "type: dir, expect: subset, max_failure_rate: 0, \
    cases: [{original: car, variants: [electric car]}, {original: car, variants: [flying car]}]";

#[test]
fn a_narrower_query_returns_a_subset_unless_its_words_are_joined_with_or() {
    let project = suite("repeats: 1", NARROWER);
    let right = project.results(&["--model", &search(false).url]);
    assert_eq!(counts(&right["tests"][0]), [1, 0, 1, 0]);
    assert_eq!(right["tests"][0]["filtered_by"], json!({"empty": 1}));

    let wrong = search(true);
    project.run(&["run", "suite.yaml", "--model", &wrong.url, "--json", "out.json"]).exits(1);
    let saved = project.run(&["report", "out.json", "--json"]).json();
    let case = &saved["tests"][0]["cases"][0];
    assert_eq!(case["finding"]["why"], "the list adds `electric oven`");
    assert_eq!(case["prediction"], json!({"output": ["red car", "electric car"]}));
    assert_eq!(wrong.asked().len(), 3, "`car` is asked once");
}

#[test]
fn every_expectation_can_be_written_and_can_pass_and_fail() {
    let project = Project::new();
    project.write("schema.json", r#"{"required": ["a"]}"#);
    let rows = [
        ("{equals: [Yes, No]}", "x", "No", "no"),
        ("{equals: Yes, ignore_case: true}", "x", "yes", "yes."),
        ("{contains: [paris, France]}", "x", "Paris, France", "Paris"),
        ("{keywords: [a, b, c], share: 0.6}", "x", "a c", "a bc"),
        ("{keywords: {words: [a, b], share: 0.5}}", "x", "a", "ab"),
        (r"{matches: '^\d{2}$'}", "x", "12", "123"),
        ("json", "x", "[1]", "[1"),
        ("{json: {file: schema.json}}", "x", r#"{"a": 1}"#, "{}"),
        ("{json: {enum: ['1', 2]}}", "x", r#""1""#, r#""2""#),
        ("{json: {schema: {type: [null, integer]}}}", "x", "null", "1.5"),
        ("{length: {max: 1, unit: sentences}}", "x", "One two.", "One. Two."),
        ("keeps", "Ann has 3", "3 for Ann", "Ann has 4"),
        ("{keeps: keywords, share: 0.5}", "the red car", "a car", "the bus"),
        ("{keeps: {keywords: [refund, other]}}", "no refund", "a refund", "no"),
        ("{same_structure: 1}", "a b c", "a x c", "x y c"),
        ("{same: true, ignore_case: true}", "a", "A", "b"),
        ("differs", "a", "A", "a "),
        ("equivalent", "[1, 2]", "[2, 1]", "[1]"),
        ("equal", "[1, 2]", "[1,2]", "[2, 1]"),
        ("superset", "[1]", "[2, 1]", "[2]"),
        ("disjoint", "[1]", "[2]", "[2, 1]"),
        ("complete", "[1, 2]", "[2, 1]", "[2]"),
        ("{difference: [2]}", "[1]", "[1, 2]", "[2]"),
        ("{difference: -2, tolerance: 0.5}", "5", "3.5", "7"),
        ("{not_up: {tolerance: 1}}", "5", "6", "6.5"),
        ("not_down", "5", "6", "4"),
        ("[differs, {contains: a}]", "a", "a b", "b"),
        ("{any: [same, {not: {contains: a}}]}", "a", "b", "a b"),
    ];
    let test = |(expect, original, passing, failing): &(&str, &str, &str, &str)| {
        let cases =
            [passing, failing].map(|variant| json!({"original": original, "variants": [variant]}));
        format!(
            "- {{name: {}, capability: C, type: dir, expect: {expect}, cases: {}}}\n",
            json!(expect),
            json!(cases)
        )
    };
    let tests: String = rows.iter().map(test).collect();
    project.write("suite.yaml", format!("task: generation\ntests:\n{tests}"));
    project.run(&["run", "suite.yaml", "--model", ECHO, "--json", "out.json"]).exits(0);
    let results = project.run(&["report", "out.json", "--json"]).exits(0).json();
    assert_eq!(results["tests"].as_array().unwrap().len(), rows.len());
    for test in results["tests"].as_array().unwrap() {
        let verdicts = [0, 1].map(|case| &test["cases"][case]["verdict"]);
        assert_eq!(verdicts, ["passed", "failed"], "{}", test["name"]);
    }
}

#[test]
fn an_expected_value_is_filled_from_the_template_and_the_row_in_its_own_case() {
    let test = r#"type: mft, data: rows, template: "{row.text} {word}", expect: {equals: "{row.label} {word}"}"#;
    let project = suite("lexicons: {word: [Up]}\ndata: {rows: rows.csv}", test);
    project.write("rows.csv", "text,label\nAnn,Ann\nBob,bob\n");
    let results = project.results(&["--model", ECHO]);
    assert_eq!(counts(&results["tests"][0]), [1, 1, 0, 0]);
    assert_eq!(results["notices"], json!([]));
}

#[test]
fn a_chat_model_gets_the_prompt_and_every_turn_with_a_name_changed_throughout() {
    let turns =
        r#"[{user: "My friend {who} sings."}, {assistant: Nice.}, {user: "Does {who} sing?"}]"#;
    let top = "prompt: Be brief.\nrepeats: 1\nlexicons: {who: [Jennifer]}";
    let project = suite(
        top,
        &format!("type: dir, perturb: names, expect: differs, template: {{turns: {turns}}}"),
    );
    let (chat, case) = (parrot(), &project.cases(&[])[0]);
    let results =
        project.results(&["--model", &format!("openai:m@{}", chat.url), "--concurrency", "1"]);
    let [original, variant] = [0, 1].map(|call| chat.asked()[call].body["messages"].clone());
    assert_eq!(
        original,
        json!([
            {"role": "system", "content": "Be brief."},
            {"role": "user", "content": "My friend Jennifer sings."},
            {"role": "assistant", "content": "Nice."},
            {"role": "user", "content": "Does Jennifer sing?"},
        ])
    );
    assert!(!variant.to_string().contains("Jennifer"), "{variant}");
    assert_eq!(case["variants"][0].as_array().unwrap()[..], variant.as_array().unwrap()[1..]);
    assert_eq!(counts(&results["tests"][0]), [1, 0, 0, 0]);
    let usage = &results["usage"];
    assert_eq!([&usage["calls"], &usage["input_tokens"], &usage["output_tokens"]], [2, 20, 6]);
    assert!(usage["latency"]["max"].as_f64().unwrap() > 0.0);
}

#[test]
fn a_command_gets_the_wrapped_text_or_a_list_of_messages() {
    let project =
        suite("prompt: 'Q: {text}'", "type: mft, expect: json, cases: {file: cases.jsonl}");
    project.write(
        "cases.jsonl",
        "\"one\"\n{\"messages\": [\"a\", \"b\", {\"role\": \"user\", \"content\": \"c\"}]}",
    );
    project.results(&[
        "--model",
        r#"cmd:while read -r x; do echo "$x" >> log; echo '{"output": {}}'; done"#,
    ]);
    let turns = r#"[{"role":"user","content":"a"},{"role":"assistant","content":"b"},{"role":"user","content":"Q: c"}]"#;
    assert_eq!(
        std::fs::read_to_string(project.path("log")).unwrap(),
        format!("\"Q: one\"\n{turns}\n")
    );
}

#[test]
fn a_file_answers_the_lines_of_expand_in_text_or_json_with_repeats() {
    let project =
        suite("", "type: inv, cases: [{original: a, variants: [b]}, {original: c, variants: [d]}]");
    let json = r#"{"output": 1, "repeats": [2]}
        {"output": 1, "repeats": [1]}
        {"output": ["x"], "repeats": [["x"]]}
        {"output": ["x"], "repeats": [["x"]]}"#;
    for (rows, repeats, expected) in
        [("x\r\nx\r\n\r\ny\r\n", "1", [1, 1, 0, 0]), (json, "2", [1, 0, 1, 0])]
    {
        project.write("answers.txt", rows);
        let results =
            project.results(&["--model", "predictions:answers.txt", "--repeats", repeats]);
        assert_eq!(counts(&results["tests"][0]), expected, "{rows}");
    }
    project.write("answers.txt", "x\n");
    project
        .run(&["run", "suite.yaml", "--model", "predictions:answers.txt"])
        .exits(2)
        .says("has 1 row");
}

#[test]
fn a_number_in_a_text_file_keeps_its_spelling() {
    let project = suite("", "type: inv, cases: [{original: a, variants: [b]}]");
    project.write("answers.txt", "1.10\n1.1\n");
    let results = project.results(&["--model", "predictions:answers.txt"]);
    assert_eq!(results["tests"][0]["cases"][0]["prediction"]["output"], "1.10");
    assert_eq!(counts(&results["tests"][0]), [0, 1, 0, 0]);
}

#[test]
fn varied_inputs_are_held_against_each_other() {
    let project =
        suite("lexicons: {who: [Ann, Bob, Cy]}", r#"type: inv, vary: who, template: "{who}""#);
    let model = server(|asked| json!(asked.body["text"] == "Bob"));
    let results = project.results(&["--model", &model.url]);
    let variants = &results["tests"][0]["cases"][0]["variants"];
    assert_eq!([0, 1, 2].map(|own| &variants[own]["against"]), [1, 0, 1]);
}

#[test]
fn an_answer_of_the_wrong_kind_is_an_error_that_says_what_is_needed() {
    let project = suite("", NARROWER);
    project.run(&["run", "suite.yaml", "--model", ECHO]).exits(3).says("`subset` needs a list");
    let labels = r#"cmd:while read -r x; do echo '{"label": "a"}'; done"#;
    project.run(&["run", "suite.yaml", "--model", labels]).exits(3).says("gave a label");
    project.run(&["run", "suite.yaml", "--model", "hf:a/b"]).exits(2).says("can only classify");
}

#[test]
fn a_worse_search_regresses_against_its_baseline() {
    let project =
        suite("", &format!("strict: true, {}", NARROWER.replace("max_failure_rate: 0,", "")));
    project
        .run(&["run", "suite.yaml", "--model", &search(false).url, "--json", "old.json"])
        .exits(0);
    let against = |model: Fake| {
        project.run(&["run", "suite.yaml", "--model", &model.url, "--baseline", "old.json"])
    };
    against(search(false)).exits(0);
    against(search(true)).exits(1);
}

#[test]
fn predict_shows_what_a_model_writes() {
    let project = Project::new();
    let model = format!("openai:m@{}", parrot().url);
    let flags = ["predict", "--task", "generation", "--model", &model, "--prompt", "Say {text}"];
    project.run(&[&flags[..], &["hello"]].concat()).exits(0).shows("hello Say hello");
    let talk = r#"[{"role": "system", "content": "a"}, {"role": "user", "content": "b"}]"#;
    let answered = project.run_with_input(&[&flags[..], &["--jsonl"]].concat(), talk).exits(0);
    assert_eq!(answered.json(), json!({"output": "Say b"}));
    let lists = r#"cmd:while read -r x; do echo '{"output": ["p", "q"]}'; done"#;
    project.run(&["predict", "--model", lists, "car"]).exits(0).shows("car p q");
}

#[test]
fn an_untrusted_suite_sends_the_callers_server_no_parameters_but_those_of_sampling() {
    let parameters = "{seed: 7, stop: [END], model: dearer, tools: [a], top_p: {a: 1}}";
    for (task, expect) in [("task: generation", "{contains: a}"), ("labels: [a, b]", "a")] {
        let project = Project::with_suite(&format!(
            "{task}\nmodel: {{parameters: {parameters}}}\n\
             tests: [{{name: t, capability: C, type: mft, cases: [a], expect: {expect}}}]"
        ));
        let chat = parrot();
        let run = ["run", "suite.yaml", "--model", &format!("openai:m@{}", chat.url)];
        project.run(&run).exits(0).says("`model`, `tools`");
        project.run(&[&run[..], &["--trust"]].concat()).exits(0);
        let [mut wary, trusting] = [0, 1].map(|call| chat.asked()[call].body.clone());
        wary.as_object_mut().unwrap().remove("messages");
        assert_eq!(wary, json!({"model": "m", "temperature": 0, "seed": 7, "stop": ["END"]}));
        assert_eq!(trusting["model"], "dearer");
    }
}

#[test]
fn a_flag_for_classifiers_says_that_it_does_not_apply() {
    let project = suite("", "type: mft, cases: [a], expect: {contains: a}");
    project.write("answers.txt", "a\n");
    let run =
        "run suite.yaml --model predictions:answers.txt --multi-label --max-length 9 --device cuda";
    let ran = project.run(&Vec::from_iter(run.split(' '))).exits(0);
    ran.says("`--multi-label` applies only to classifiers")
        .says("does not reach")
        .says("`--device` applies");
}
