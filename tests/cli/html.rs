//! The web page as a file. What it shows is tested in a browser, in tests/browser.

use std::io::Read;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

use crate::support::Project;
use crate::tiny_model::TinyModel;

fn project(suite: &str) -> Project {
    let project = Project::with_suite(suite);
    TinyModel::sentiment().save(project.path("model"));
    project
}

fn saved() -> Project {
    let project = Project::new();
    project.write("results.json", include_str!("../fixtures/format-1/results.json"));
    project
}

fn between<'a>(page: &'a str, start: &str, end: &str) -> &'a str {
    page.split_once(start).unwrap().1.split_once(end).unwrap().0
}

fn block(page: &str, id: &str) -> Value {
    let content = between(page, &format!("id=\"{id}\">"), "</script>");
    if content.starts_with('[') {
        return serde_json::from_str(content).unwrap();
    }
    let mut json = String::new();
    let packed = STANDARD.decode(content).unwrap();
    flate2::read::GzDecoder::new(&packed[..]).read_to_string(&mut json).unwrap();
    serde_json::from_str(&json).unwrap()
}

#[test]
fn the_page_of_a_run_is_the_page_of_its_saved_results() {
    let project = project(include_str!("../fixtures/format-1/suite.yaml"));
    project.write("rows.csv", include_str!("../fixtures/format-1/rows.csv"));
    let arguments = ["run", "suite.yaml", "--json", "results.json", "--html", "page.html"];
    project.run(&arguments).exits(1).shows("Failure rate");
    let again = project.run(&["report", "results.json", "--html", "-"]).stdout;
    assert!(again.starts_with("<!doctype html>") && again.ends_with("</html>\n"));
    assert!(again == std::fs::read_to_string(project.path("page.html")).unwrap());
}

#[test]
fn the_policy_allows_the_pages_own_script_and_style_and_nothing_else() {
    let page = saved().run(&["report", "results.json", "--html"]).stdout;
    let policy = between(&page, "Content-Security-Policy\" content=\"", "\"");
    assert!(policy.starts_with("default-src 'none';") && !policy.contains("unsafe"), "{policy}");
    for (directive, start, end) in [
        ("script-src", "<script type=\"module\">", "</script>"),
        ("style-src", "<style>", "</style>"),
    ] {
        let source = between(&page, start, end);
        let hash = STANDARD.encode(ring::digest::digest(&ring::digest::SHA256, source.as_bytes()));
        assert!(policy.contains(&format!("{directive} 'sha256-{hash}';")), "{directive}");
    }
}

#[test]
fn an_evaluation_has_its_curve_and_its_confusion() {
    let page = saved().run(&["report", "results.json", "--html"]).stdout;
    let evaluation = &block(&page, "runs")[0]["evaluations"][0];
    let curve = evaluation["curve"].as_array().unwrap().iter().map(|point| &point["share"]);
    assert_eq!(curve.collect::<Vec<_>>(), [0.75, 1.0]);
    // Of three positive rows one is called negative; the negative row is right.
    assert_eq!(evaluation["confusion"], json!([[0, 0, 2], [0, 1, 1], [1, 1, 1]]));
}

#[test]
fn markup_and_controls_in_any_text_reach_the_file_only_as_data() {
    let odd = r"</script></title></pre><!--<img src=x>\e[2J\u202e\x9b\0";
    let project = project(&format!(
        r#"name: "{odd}"
model: model
tests:
- {{name: "{odd}", capability: "{odd}", description: "{odd}", type: mft, cases: ["bad {odd}"], expect: positive}}"#
    ));
    let page = project.run(&["run", "suite.yaml", "--html"]).exits(0).stdout;
    assert!(!page.contains("<img") && !page.contains("<!--"));
    assert!(!page.contains(['\x1b', '\u{202e}', '\u{9b}', '\0']));
    assert_eq!(page.matches("</script>").count(), page.matches("<script ").count());
    assert_eq!(
        block(&page, "test-0-0")[0]["text"],
        "bad </script></title></pre><!--<img src=x>\x1b[2J\u{202e}\u{9b}\0"
    );
}

#[test]
fn a_long_list_of_cases_is_compressed_and_whole() {
    let numbers: Vec<_> = (0..400).map(|number| number.to_string()).collect();
    let project = project(&format!(
        "model: model\nlexicons: {{n: [{}]}}\ntests:
- {{name: t, capability: C, type: mft, template: 'good {{n}}', expect: positive}}",
        numbers.join(", ")
    ));
    let page = project.run(&["run", "suite.yaml", "--html"]).exits(0).stdout;
    assert!(page.contains("<script type=\"application/gzip\" id=\"test-0-0\">"));
    assert_eq!(block(&page, "test-0-0").as_array().unwrap().len(), 400);
}
