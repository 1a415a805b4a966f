//! A scratch folder in which the binary runs, cut off from the user's caches, keys and network.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

/// The working folder of some runs.
pub struct Project(tempfile::TempDir);

/// How one run of the binary ended.
#[derive(Debug)]
pub struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Project {
    pub fn new() -> Project {
        let root = tempfile::tempdir().unwrap();
        std::fs::create_dir(root.path().join("work")).unwrap();
        Project(root)
    }

    /// A project with `suite.yaml`.
    pub fn with_suite(suite: &str) -> Project {
        let project = Project::new();
        project.write("suite.yaml", suite);
        project
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join("work").join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Project {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
        self
    }

    /// The binary, ready to start. Its prediction cache is `../cache`, and the hub's is `../hub`.
    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_checklist"));
        for (name, _) in std::env::vars_os() {
            let upper = name.to_string_lossy().to_uppercase();
            let swaying =
                ["HF_", "HUGGING", "OPENAI_", "CHECKLIST_", "CLICOLOR", "NO_COLOR", "_PROXY"];
            if swaying.iter().any(|part| upper.contains(part)) {
                command.env_remove(name);
            }
        }
        command.args(arguments).current_dir(self.path("")).stdin(Stdio::null());
        command.env("CHECKLIST_CACHE_DIR", self.0.path().join("cache"));
        command.env("HF_HOME", self.0.path().join("hub")).env("HF_HUB_OFFLINE", "1");
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Ran {
        Ran::of(&mut self.command(arguments))
    }

    pub fn run_with_input(&self, arguments: &[&str], input: impl AsRef<[u8]>) -> Ran {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(input.as_ref()).unwrap();
        std::io::Seek::rewind(&mut file).unwrap();
        Ran::of(self.command(arguments).stdin(file))
    }

    /// The cases of `suite.yaml`, as `expand --format jsonl` gives them.
    pub fn cases(&self, flags: &[&str]) -> Vec<Value> {
        self.run(&[&["expand", "suite.yaml", "--format", "jsonl"], flags].concat()).exits(0).lines()
    }

    /// The results of `suite.yaml`, whose run must exit with 0.
    pub fn results(&self, flags: &[&str]) -> Value {
        self.run(&[&["run", "suite.yaml", "--json", "-"], flags].concat()).exits(0).json()
    }
}

impl Ran {
    pub fn of(command: &mut Command) -> Ran {
        let output = command.output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Ran { code: output.status.code(), stdout, stderr }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Ran {
        assert_eq!(self.code, Some(code), "stdout:\n{}\nstderr:\n{}", self.stdout, self.stderr);
        self
    }

    /// Asserts that standard error holds `text`.
    #[track_caller]
    pub fn says(self, text: &str) -> Ran {
        assert!(self.stderr.contains(text), "no {text:?} in:\n{}", self.stderr);
        self
    }

    /// Asserts that standard output holds `text`, however it is wrapped or aligned.
    #[track_caller]
    pub fn shows(self, text: &str) -> Ran {
        let words: Vec<_> = self.stdout.split_whitespace().collect();
        assert!(words.join(" ").contains(text), "no {text:?} in:\n{}", self.stdout);
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }

    /// Standard output as JSON Lines.
    #[track_caller]
    pub fn lines(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

/// The passed, failed, filtered and errored cases of a test's result.
pub fn counts(test: &Value) -> [u64; 4] {
    ["passed", "failed", "filtered", "errored"].map(|key| test[key].as_u64().unwrap())
}

/// The text under `key` in each of `values`.
pub fn each<'a>(values: impl IntoIterator<Item = &'a Value>, key: &str) -> Vec<&'a str> {
    values.into_iter().map(|value| value[key].as_str().unwrap()).collect()
}
