//! A Python function as the model of a generation suite.

use serde_json::{Value, json};

use crate::support::{checklist, python, results};

const MODEL: &str = r#"
import numpy

def write(inputs):
    return [answer(each) for each in inputs]

def answer(each):
    if isinstance(each, list):
        return [{"generated_text": [*each, {"role": "assistant", "content": each[0]["content"]}]}]
    return {
        "Q: text": "words",
        "Q: number": numpy.float32(0.5),
        "Q: list": numpy.array([3, 1]),
        "Q: mapping": {"a": 1},
        "Q: counted": {"output": "paid", "usage": {"input_tokens": 7, "output_tokens": 2}},
    }[each]
"#;

const SUITE: &str = "
task: generation
prompt: 'Q: {text}'
repeats: 2
tests:
- name: shapes
  capability: Format
  type: mft
  expect: {length: {min: 1}}
  cases: [text, number, list, mapping, counted, {turns: [first, second, third]}]
";

#[test]
fn a_function_may_return_a_text_a_number_a_list_or_what_a_pipeline_gives() {
    let scratch = tempfile::tempdir().unwrap();
    std::fs::write(scratch.path().join("model.py"), MODEL).unwrap();
    std::fs::write(scratch.path().join("suite.yaml"), SUITE).unwrap();
    for batch_size in ["1", "5"] {
        let mut run = checklist(scratch.path());
        run.args(["run", "suite.yaml", "--model", "python:model.py:write", "--python", &python()]);
        let results = results(run.args(["--batch-size", batch_size]));
        let cases = results["tests"][0]["cases"].as_array().unwrap();
        let outputs: Value =
            cases.iter().map(|case| case["prediction"]["output"].clone()).collect();
        assert_eq!(outputs, json!(["words", 0.5, ["3", "1"], r#"{"a":1}"#, "paid", "first"]));
        let usage = &results["usage"];
        assert_eq!([&usage["calls"], &usage["input_tokens"], &usage["output_tokens"]], [12, 14, 4]);
    }
}
