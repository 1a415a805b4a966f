//! Relations and source mutants, on scikit-learn's estimators and real tables.

use std::process::Command;

use serde_json::Value;

use crate::support::{checklist, data, python, repository, results};

fn command(scratch: &tempfile::TempDir, arguments: &[&str]) -> Command {
    let mut command = checklist(scratch.path());
    command.args(arguments).args(["--python", &python()]);
    // Without bytecode, each import of scikit-learn takes several times as long as its test.
    let bytecode = concat!(env!("CARGO_TARGET_TMPDIR"), "/bytecode");
    command.env_remove("PYTHONDONTWRITEBYTECODE").env("PYTHONPYCACHEPREFIX", bytecode);
    command
}

/// The exit code and the findings.
fn relations(file: &str, learner: &str, flags: &[&str]) -> (Option<i32>, Value) {
    let (scratch, file) = (tempfile::tempdir().unwrap(), data(file));
    let mut command = command(&scratch, &["relations", &file, "--learner", learner, "--json"]);
    let output = command.args(flags).output().unwrap();
    let found = serde_json::from_slice(&output.stdout);
    let said = String::from_utf8_lossy(&output.stderr);
    (output.status.code(), found.unwrap_or_else(|_| panic!("{said}")))
}

fn ids<'a>(found: &'a Value, key: &str, value: impl Into<Value>) -> Vec<&'a str> {
    let (all, value) = (found["relations"].as_array().unwrap(), value.into());
    all.iter().filter(|it| it[key] == value).map(|it| it["id"].as_str().unwrap()).collect()
}

const NEIGHBOURS: &str = "python:sklearn.neighbors:KNeighborsClassifier";
const ONE: [&str; 2] = ["--parameter", "n_neighbors=1"];

#[test]
fn the_nearest_neighbour_keeps_all_eleven_on_iris_and_copies_with_a_bug_do_not() {
    let (code, found) = relations("tabular/iris.csv", NEIGHBOURS, &ONE);
    assert_eq!((code, &found["family"]), (Some(0), &"nearest-neighbour".into()));
    assert_eq!(
        [ids(&found, "necessary", true).len(), ids(&found, "verdict", "kept").len()],
        [11; 2]
    );

    let planted = repository("tests/real/relations/planted.py");
    for (bug, violated) in [("SkipsAnAttribute", "MR-1.2"), ("TakesTheSecond", "MR-3.1")] {
        let learner = format!("python:{}:{bug}", planted.display());
        let (code, found) = relations("tabular/iris.csv", &learner, &ONE);
        assert_eq!(code, Some(1), "{bug}");
        assert!(ids(&found, "verdict", "violated").contains(&violated), "{bug}: {found}");
    }
}

#[test]
fn ties_gaps_and_categories_raise_no_false_alarm() {
    let (code, found) = relations("tabular/titanic.csv", NEIGHBOURS, &["--label", "Survived"]);
    // Pclass, Age, SibSp, Parch and Fare; two sexes and three ports.
    assert_eq!((code, &found["data"]["attributes"]), (Some(0), &10.into()));
    assert!(found["noise"]["ties"].as_u64().unwrap() > 0);
    assert_eq!(ids(&found, "verdict", "not_applicable"), ["MR-5.1"]);
}

#[test]
fn a_random_learner_is_held_to_its_noise() {
    let flags = ["--only", "0,1.1,1.2"];
    let tree = "python:sklearn.tree:DecisionTreeClassifier";
    let (code, found) = relations("tabular/cleveland.csv", tree, &flags);
    assert_eq!((code, ids(&found, "necessary", true).len()), (Some(0), 3));
    assert!(found["noise"]["between_seeds"].as_u64().unwrap() > 0);
}

#[test]
fn a_tree_may_prefer_the_first_attribute_and_a_learner_that_only_ties_does_not_pass() {
    let boosted = "python:sklearn.ensemble:HistGradientBoostingClassifier";
    let flags = ["--only", "1.2", "--trials", "1", "--parameter", "max_iter=10"];
    let (code, found) = relations("tabular/iris.csv", boosted, &flags);
    assert_eq!((&found["family"], ids(&found, "necessary", true).len()), (&"trees".into(), 0));
    assert_eq!(code, Some(2), "with no necessary relation, nothing was tested");

    let flags = ["--only", "1.1", "--family", "any", "--parameter", "strategy=uniform"];
    let (code, found) =
        relations("tabular/iris.csv", "python:sklearn.dummy:DummyClassifier", &flags);
    assert_eq!((code, ids(&found, "verdict", "not_judged")), (Some(1), vec!["MR-1.1"]));
}

#[test]
fn an_estimator_of_numbers_gets_texts_as_tf_idf() {
    let (bayes, flags) =
        ("python:sklearn.naive_bayes:MultinomialNB", ["--samples", "200", "--only", "1.1"]);
    let (code, found) = relations("airline-tweets.csv", bayes, &flags);
    assert_eq!((code, ids(&found, "verdict", "kept")), (Some(0), vec!["MR-1.1"]));
}

#[test]
fn each_mutant_of_a_small_learner_meets_the_fate_that_its_change_implies() {
    let scratch = tempfile::tempdir().unwrap();
    let source = std::fs::read_to_string(repository("tests/real/relations/centroid.py")).unwrap();
    std::fs::write(scratch.path().join("centroid.py"), &source).unwrap();
    let flags = "mutate --source centroid.py --learner python:centroid.py:Centroid --clouds 1";
    let mut command = command(&scratch, &Vec::from_iter(flags.split(' ')));
    let found = results(command.args(["--seeds", "2", "--data", &data("tabular/iris.csv")]));
    let mutants = found["mutants"].as_array().unwrap();
    let changed = |part: &str| {
        let has_it = |it: &&Value| it["after"].as_str().is_some_and(|line| line.contains(part));
        mutants.iter().find(has_it).unwrap_or_else(|| panic!("no {part} in {found}"))
    };

    let unused = mutants.iter().filter(|mutant| mutant["before"] == "return 7");
    assert_eq!(Vec::from_iter(unused.map(|mutant| &mutant["outcome"])), ["not_executed"; 2]);
    assert_eq!(changed("sum(axis= 3)")["outcome"], "crashed");
    let endless = &changed("while True")["data_sets"][0]["error"];
    assert!(endless.as_str().unwrap().contains("time limit"), "{endless}");
    // A centre of all the classes up to its own depends on their order.
    let ordered = changed("labels <= it");
    assert!(ordered["killed_by"].as_array().unwrap().contains(&"MR-1.1".into()), "{ordered}");
    // The centre of all other classes is wrong everywhere, and treats the classes alike.
    let opposite = changed("labels != it");
    assert_eq!(opposite["outcome"], "different");
    assert!(!opposite["killed_by"].as_array().unwrap().contains(&"MR-1.1".into()), "{opposite}");

    assert_eq!(std::fs::read_to_string(scratch.path().join("centroid.py")).unwrap(), source);
}
