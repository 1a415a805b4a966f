//! Other people's parsers find the text that was put in, and nothing that acts.

use std::process::Command;

use crate::support::{checklist, output, python, repository};

const ODD: &str =
    r"=cmd() <script>]]> a|b \| `c` ``` @octocat #1 ![d](http://e.org) www.f.org *g* &amp;";

const READ: &str = r#"
import sys
from xml.etree import ElementTree

import pandas
from markdown_it import MarkdownIt

odd = sys.argv[1]
cases = ElementTree.parse("r.xml").findall("testsuite/testcase")
assert len(cases) == 5 and cases[0].get("name") == odd, cases
assert cases[0].find("failure").get("message").startswith(odd)

table = pandas.read_csv("r.csv")
assert table["test"][0] == "'" + odd
assert table.filter(like="p(").dropna().sum(axis=1).between(0.999, 1.001).all()

blocks = MarkdownIt("commonmark").enable("table").parse(open("r.md", encoding="utf-8").read())
spans = [span for block in blocks for span in block.children or []]
assert {span.type for span in spans} <= {"text", "code_inline", "strong_open", "strong_close"}
assert not any(sign in span.content for span in spans if span.type == "text" for sign in "@#<=")
assert not any("script" in block.content for block in blocks if block.type == "html_block")
cells = [after for before, after in zip(blocks, blocks[1:]) if before.type == "td_open"]
assert sum(span.content == odd for cell in cells for span in cell.children) == 3
"#;

#[test]
fn python_reads_hostile_names_back_from_junit_csv_and_markdown() {
    let scratch = tempfile::tempdir().unwrap();
    let mut saved =
        std::fs::read_to_string(repository("tests/fixtures/format-1/results.json")).unwrap();
    for name in ["Example", "negated praise", "Negation"] {
        saved = saved.replace(&format!("\"{name}\""), &serde_json::to_string(ODD).unwrap());
    }
    std::fs::write(scratch.path().join("r.json"), saved).unwrap();
    let arguments = "report r.json --junit r.xml --markdown r.md --csv r.csv".split(' ');
    assert_eq!(checklist(scratch.path()).args(arguments).output().unwrap().status.code(), Some(1));
    output(Command::new(python()).args(["-c", READ, ODD]).current_dir(scratch.path()));
}
