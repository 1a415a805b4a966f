use serde_json::json;

use super::{LAST_NUMBER, assert_verdicts, project};
use crate::support::Project;
use crate::tiny_model::TinyModel;

#[test]
fn each_rule_holds_up_to_its_bound_and_a_tie_is_no_move_and_no_order() {
    let moves = "cases: [{original: a 2, variants: [a 1]}, {original: a 2, variants: [b 2]}, {original: a 2, variants: [a 2.5]}, {original: a 2, variants: [a 3]}]";
    let dir = |expect: &str| format!("type: dir, {moves}, expect: {expect}");
    let tests = [
        ("type: mft, cases: [a -2, a -1, a 3, a 3.1], expect: {min: -1, max: 3}", "fppf"),
        (
            "type: mft, cases: [{expect: {order: [a 3, a 2, a 1]}}, {expect: {order: [a 3, a 1, a 2]}}, {expect: {order: [a 1, b 1]}}]",
            "pff",
        ),
        (&format!("type: inv, {moves}, tolerance: 0.5"), "fppf"),
        (&dir("up"), "ffpp"),
        (&dir("{up: {by: 1}}"), "fffp"),
        (&dir("down"), "pfff"),
        (&dir("{not_up: {tolerance: 0.5}}"), "pppf"),
        (&dir("not_down"), "fppp"),
    ];
    assert_verdicts("score", LAST_NUMBER, "", &tests);
    let unbounded = project("score", LAST_NUMBER, "", &[&format!("type: inv, {moves}")]);
    unbounded.run(&["validate", "suite.yaml", "--trust"]).exits(2).says("`tolerance`");
}

#[test]
fn a_constant_scorer_fails_every_case_of_the_ranking_suite_and_ranks_last() {
    let project = project("score", r#"s/.*/{"score": 1}/"#, "", &[]);
    let run = ["run", "ranking", "--samples", "48", "--model", "cmd:sh model.sh", "--json", "-"];
    let results = project.run(&run).exits(0).json();
    assert!(results["tests"].as_array().unwrap().iter().all(|test| test["failure_rate"] == 1.0));
    // Each query has four candidates.
    let ranked = &results["evaluations"][0];
    assert_eq!([&ranked["mrr"], &ranked["top_k"]["1"]], [0.25, 0.0]);
}

#[test]
fn rows_of_one_query_are_ranked_and_others_are_correlated() {
    let project = project("score", LAST_NUMBER, "", &[]);
    let eval = |rows: &str| {
        project.write("rows.csv", rows);
        let flags =
            ["eval", "rows.csv", "--task", "score", "--model", "cmd:sh model.sh", "--json", "-"];
        project.run(&flags).exits(0).json()["evaluations"][0].clone()
    };
    let ranked = eval(
        "query,passage,label\nx,a 3,1\nx,b 2,0\nx,c 1,0\ny,d 3,0\ny,e 2,0\ny,f 1,1\nz,g 1,0\nz,h 2,0\n",
    );
    assert_eq!(
        [&ranked["groups"], &ranked["top_k"]["1"], &ranked["mrr"]],
        [&json!(2), &json!(0.5), &json!((1.0 + 1.0 / 3.0) / 2.0)]
    );
    // Texts that repeat under another name may be no queries.
    let unnamed = eval(
        "sentence1,sentence2,label\nit is x,it is 3,1\nit is x,it is 2,0\nit is y,it is 1,1\nit is y,it is 2,0\n",
    );
    assert!(unnamed["mrr"].is_null() && unnamed["correlation"].is_number(), "{unnamed}");
    // The sum of products is 7, and the sums of squares 50 and 5; one pair of ranks is swapped.
    let graded = eval("text,score\na 1,1\nb 2,2\nc 10,3\nd 3,4\n");
    for (key, expected) in [("correlation", 7.0 / 250_f64.sqrt()), ("spearman", 0.8)] {
        assert!((graded[key].as_f64().unwrap() - expected).abs() < 1e-12, "{key}: {}", graded[key]);
    }
}

#[test]
fn a_cross_encoder_is_read_as_the_file_beside_its_config_says() {
    let (project, mut model) = (Project::new(), TinyModel::keywords(&[("LABEL_0", &["good"])]));
    model.config["sentence_transformers"] = json!({"activation_fn": "torch.nn.Tanh"});
    model.save(project.path("model"));
    let predict = |activation: &str, prompt: &str| {
        let options = json!({"model_type": "CrossEncoder", "activation_fn": format!("torch.nn.{activation}"),
            "default_prompt_name": "query", "prompts": {"query": prompt}});
        std::fs::write(
            project.path("model/config_sentence_transformers.json"),
            options.to_string(),
        )
        .unwrap();
        project.run(&["predict", "--model", "model", "--join", "space", "--json", "-", "good"])
    };
    let [logit, probability] = ["Identity", "Sigmoid"].map(|activation| {
        predict(activation, "").exits(0).json()["predictions"][0]["score"].as_f64().unwrap()
    });
    assert!(logit > 1.0 && (probability - 1.0 / (1.0 + (-logit).exp())).abs() < 1e-6);
    predict("Identity", "query: ").exits(3).says("default prompt");
}

#[test]
fn several_outputs_have_a_saved_sigmoid_unless_a_later_training_says_otherwise() {
    let probabilities = |activation: &str, problem: Option<&str>| {
        let project = Project::new();
        let mut model = TinyModel::keywords(&[("a", &["good"]), ("b", &["fine"]), ("c", &["bad"])]);
        model.config["sentence_transformers"] = json!({"activation_fn": activation});
        model.config["problem_type"] = json!(problem);
        model.save(project.path("model"));
        let predict = ["predict", "--model", "model", "--json", "-", "good fine"];
        project.run(&predict).exits(0).json()["predictions"][0]["probabilities"].clone()
    };
    let (sigmoid, identity) = ("torch.nn.Sigmoid", "torch.nn.Identity");
    let softmax = probabilities(identity, None);
    let sigmoids = probabilities(identity, Some("multi_label_classification"));
    assert_ne!(sigmoids, softmax);
    assert_eq!(probabilities(sigmoid, None), sigmoids);
    assert_eq!(probabilities(sigmoid, Some("single_label_classification")), softmax);
}

#[test]
fn one_output_is_a_score_or_a_probability_where_the_folder_says_so() {
    let score = |activation: Option<&str>| {
        let (project, mut model) = (Project::new(), TinyModel::keywords(&[("LABEL_0", &["good"])]));
        model.config["sentence_transformers"] = json!({"activation_fn": activation});
        model.save(project.path("model"));
        let predict = ["predict", "--model", "model", "--join", "space", "--json", "-", "good"];
        if activation.is_none() {
            project
                .run(&[&predict[..], &["--task", "classification"]].concat())
                .exits(3)
                .says("`task: score`");
        }
        project.run(&predict).exits(0).json()["predictions"][0]["score"].as_f64().unwrap()
    };
    let logit = score(None);
    assert!(logit > 1.0);
    assert!(
        (score(Some("torch.nn.modules.activation.Sigmoid")) - 1.0 / (1.0 + (-logit).exp())).abs()
            < 1e-6
    );
}
