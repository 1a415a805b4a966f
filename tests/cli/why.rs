//! The line under a test's row that says why it fails.

use crate::support::{Project, Ran};
use crate::tiny_model::TinyModel;

fn run(test: &str, flags: &[&str]) -> Ran {
    let project = Project::with_suite(&format!(
        "model: model
lexicons: {{n: [a, b, c, d, e, f, g, h, i, j, k, l]}}
tests: [{{name: t, capability: C, {test}}}]"
    ));
    TinyModel::sentiment().save(project.path("model"));
    project.run(&[&["run", "suite.yaml"], flags].concat()).exits(0)
}

const FILLERS: &str = "type: mft, template: '{n} is {adj}', lexicons: {adj: [good, '@fine', great, wonderful]}, expect: positive";

#[test]
fn the_filler_that_carries_the_failures_is_named_in_every_report() {
    run(FILLERS, &[]).shows("`{adj}` = @fine: 100% against 0% for the rest");
    run(FILLERS, &["--junit"]).shows("`{adj}` = @fine: 100% against 0% for the rest");
    run(FILLERS, &["--markdown"]).shows("`{adj}` = `@fine`: 100% against 0% for the rest");
}

#[test]
fn the_template_that_carries_the_failures_is_named() {
    run("type: mft, template: ['{n} is bad', '{n} is not good'], expect: negative", &[])
        .shows("\"{n} is not good\": 100% against 0% for the rest");
}

#[test]
fn the_widest_gap_between_groups_is_named() {
    let test = "type: inv, template: '{n} {verb} it', lexicons: {verb: [love, hate]}, vary: verb";
    run(test, &[]).shows("`{verb}`: POSITIVE is 0.00 for hate against 1.00 for love");
}

#[test]
fn the_replacement_that_flips_is_named() {
    let test =
        "type: inv, template: '{n} is good', perturb: {append: [Yes., Bad bad., So.]}, variants: 3";
    run(test, &[]).shows("adding \"Bad bad.\": 100% against 0% for the rest");
}

#[test]
fn nothing_is_said_of_a_test_that_fails_throughout_or_is_too_small_to_tell() {
    for test in [
        "type: mft, template: '{n} is not {adj}', lexicons: {adj: [good, great]}, expect: negative",
        "type: mft, template: 'It is {adj}', lexicons: {adj: [good, fine, great]}, expect: positive",
    ] {
        assert!(!run(test, &[]).stdout.contains("against"), "{test}");
    }
}
