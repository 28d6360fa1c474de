//! The candidate's code: its generated files, and judging it on submission.

use std::path::Path;

use anyhow::Result;
use course::{FileTree, StageSpec};
use judge::{Language, escape_controls};
use runner::{Compiler, Limits};

use crate::evaluation::{evaluate_attempt, report_unimplemented};
use crate::languages::{generate_script_files, get_example_path};
use crate::record::{Code, Record, Report};
use crate::script::{Form, Task};
use crate::topics::ClarifyingTopic;

pub struct Attempt<'a> {
    pub directory: &'a Path,
    pub task: Task,
    pub language: Language,
}

impl Attempt<'_> {
    /// Writes `RULES.md`, and each other file of the task that does not exist yet.
    /// `lock_file` pins the versions of the hash crates.
    pub fn write_files(&self, record: &Record, lock_file: &str) -> Result<()> {
        let (form, type_name) = (record.setup.form, self.get_stage().type_name);
        let files = match self.language {
            Language::Rust => self.generate_crate(record, lock_file),
            language => generate_script_files(language, form, self.task, &type_name),
        };
        let mut files = files.filter(|path| !self.directory.join(path).exists());
        let rules =
            ClarifyingTopic::list_rules().map(|topic| format!("- {}\n", topic.get_answer(form)));
        let rules = format!(
            "# The rules\n\n{}\n{}",
            rules.collect::<String>(),
            self.task.get_script().prompt
        );
        files.insert("RULES.md", format!("{}\n", record.setup.translate(rules.trim_end())));
        files.write(self.directory)
    }

    fn generate_crate(&self, record: &Record, lock_file: &str) -> FileTree {
        let (stub, hash_crate) = match record.setup.form {
            Form::One => (include_str!("../data/one.rs.txt"), "md-5"),
            Form::Two => (include_str!("../data/two.rs.txt"), "sha1"),
        };
        let import = format!("use ring::{};\n", self.get_stage().type_name);
        let mut files = FileTree::default();
        files.insert("Cargo.toml", generate_manifest(record, hash_crate).to_string());
        files.insert("Cargo.lock", lock_file);
        files.insert("src/lib.rs", stub);
        files.insert(
            "tests/mine.rs",
            format!("#[allow(unused_imports)]\n{import}\n// Your own tests go here.\n"),
        );
        let examples = &self.task.get_script().examples;
        if !examples.is_empty() {
            files.insert(
                get_example_path(Language::Rust, self.task),
                format!("{import}\n{examples}"),
            );
        }
        files
    }

    /// Compiles the code on disk and runs the task's suite on it.
    pub fn judge_code(&self, compiler: &Compiler) -> Result<Report> {
        let (code, stage, language) = (self.read_code()?, self.get_stage(), self.language);
        let attempt = runner::Attempt::new(&stage, self.directory.join(language.source_path()));
        // These extensions have no stub, so an unwritten method is a link error, not a `todo!()`.
        let missing_method =
            stage.api.last().map(|name| language.format_identifier(name)).filter(|name| {
                matches!(self.task, Task::Replicas | Task::Weights)
                    && !code.values().any(|text| text.contains(name))
            });
        let compilation = compiler.compile(&attempt, &Limits::default())?;
        let report = match (compilation.result, missing_method) {
            (Ok(program), _) => {
                evaluate_attempt(self.task, language, self.directory, &|| program.create_command())?
            }
            (Err(_), Some(name)) => report_unimplemented(&name),
            (Err(error), None) => {
                let lines: Vec<String> = error.message.lines().map(escape_controls).collect();
                let verb = language.select(["compile", "load", "load"]);
                let text = format!("{}\nIt does not {verb}.", lines.join("\n"));
                Report { outcome: format!("did not {verb}"), text, ..Report::default() }
            }
        };
        Ok(Report { code, ..report })
    }

    /// Returns the task's stage, without `get_nodes` if the round did not ask for it.
    fn get_stage(&self) -> StageSpec {
        let stage = StageSpec::find(self.task.get_script().stage).expect("the task has a stage");
        let mut stage = stage.clone();
        stage.api.retain(|name| self.task != Task::Weights || name != "get_nodes");
        stage
    }

    /// Writes `code` to the paths that [`Attempt::read_code`] reads.
    pub fn write_code(&self, code: &Code) -> Result<()> {
        let mut files = FileTree::default();
        for (path, text) in code {
            files.insert(path.as_str(), text.as_str());
        }
        files.write(&self.directory.join(self.language.select(["src", "", ""])))
    }

    /// Returns the Rust files by their path under `src`, or the one file of another language.
    pub fn read_code(&self) -> Result<Code> {
        let sources = match self.language {
            Language::Rust => {
                FileTree::read(&self.directory.join("src"))?.filter(|path| path.ends_with(".rs"))
            }
            language => {
                FileTree::read(self.directory)?.filter(|path| path == language.source_path())
            }
        };
        Ok(sources
            .into_iter()
            .map(|(path, bytes)| (path, String::from_utf8_lossy(&bytes).into()))
            .collect())
    }
}

/// Each round is a workspace of its own. Distinct package names let rounds share a target directory.
fn generate_manifest(record: &Record, hash_crate: &str) -> toml::Table {
    let name = record.get_package_name();
    let dependency = toml::toml! {
        version = "0.11"
        default-features = false
        features = ["alloc"]
    };
    let dependencies = toml::Table::from_iter([(hash_crate.to_owned(), dependency.into())]);
    toml::toml! {
        package = { name = name, edition = "2024", publish = false }
        lib = { name = "ring", doctest = false }
        dependencies = dependencies
        lints.rust.unsafe_code = "forbid"
        profile.dev.debug = 0
        workspace = {}
    }
}
