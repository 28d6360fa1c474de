//! Runs the candidate's own tests on stage 11's mutants, in place of the candidate's ring.

mod server;

use std::path::Path;
use std::process::Command;
use std::{fs, io};

use anyhow::Result;
use course::{FileTree, StageSpec};
use judge::{
    CheckId, CheckStatus, Language, Launcher, MUTANTS, MistakeId, MutationSuite, Options,
    TestSuite, Verdict,
};
use runner::Compiler;
pub use server::serve_ring;

use crate::record::MutationReport;
use crate::script::Form;

/// Where the candidate's tests are, and what runs them.
pub struct MutationRun<'a> {
    pub directory: &'a Path,
    pub form: Form,
    pub compiler: &'a Compiler,
    /// Starts a process that calls [`serve_ring`].
    pub ring_server: Launcher<'a>,
}

impl MutationRun<'_> {
    /// Returns `None` if no test runs on the public API alone.
    pub fn measure_tests(&self) -> Result<Option<MutationReport>> {
        // Nobody finds colliding labels in a round, and the second form rejects 0 virtual nodes.
        let excluded = MUTANTS.iter().filter(|mutant| {
            matches!(mutant.mistake, MistakeId::TieOrder | MistakeId::TieLost)
                || (self.form == Form::Two && mutant.id == "zero-means-one")
        });
        let skip = excluded.map(|mutant| CheckId::new(mutant.id)).collect();
        let options = Options { skip, language: self.compiler.language, ..Options::default() };
        let verdict = match options.language {
            Language::Rust => self.judge_rust(&options)?,
            _ => Some(self.judge_script(&options)?),
        };
        Ok(verdict.as_ref().and_then(summarize_verdict))
    }

    /// Unit tests may use the candidate's private items, so it falls back to either file alone.
    fn judge_rust(&self, options: &Options) -> Result<Option<Verdict>> {
        let stage = StageSpec::find(MutationSuite::STAGE).expect("the stage exists");
        let (library, tests) = (self.read_file("src/lib.rs")?, self.read_file("tests/mine.rs")?);
        let (code, unit_tests) = library.split_once("#[cfg(test)]").unwrap_or_default();
        let imports =
            code.lines().filter(|line| line.starts_with("use std::") && line.ends_with(';'));
        let unit_tests = imports.chain([unit_tests]).collect::<Vec<_>>().join("\n");
        let mut selections = vec![(&*unit_tests, &*tests), ("", &tests), (&unit_tests, "")];
        selections.retain(|(unit_tests, tests)| [*unit_tests, *tests].concat().contains("#[test]"));
        for (unit_tests, tests) in selections {
            let root = format!(
                "{}mod mine;\n{unit_tests}",
                include_str!("../../data/mutation/ring.rs.txt")
            );
            let files = FileTree::from_iter([("src/lib.rs", &*root), ("src/mine.rs", tests)]);
            if let Ok(program) = self.compiler.compile_files(stage, &files)?.result {
                let launcher = || program.create_command();
                return Ok(Some(MutationSuite::default().judge_attempt(&launcher, options)?));
            }
        }
        Ok(None)
    }

    fn judge_script(&self, options: &Options) -> Result<Verdict> {
        let language = options.language;
        let tests = self.read_file(language.test_path())?;
        let is_module = tests.lines().any(|line| line.starts_with("import "));
        let test_file = if is_module { "mine.test.mjs" } else { "mine.test.cjs" };
        let (files, arguments) = match language {
            Language::Python => (
                [
                    ("ring.py", include_str!("../../data/mutation/ring.py")),
                    ("report.py", include_str!("../../data/mutation/report.py")),
                    ("test_mine.py", &tests),
                ],
                vec!["report.py"],
            ),
            _ => (
                [
                    ("ring.js", include_str!("../../data/mutation/ring.js")),
                    ("report.cjs", include_str!("../../data/mutation/report.cjs")),
                    (test_file, &tests),
                ],
                vec!["--require=./report.cjs", "--test-reporter=./report.cjs", test_file],
            ),
        };
        let (files, directory) = (FileTree::from_iter(files), tempfile::tempdir()?);
        files.write(directory.path())?;
        // Loading the client as an attempt finds the interpreter.
        let stage = StageSpec::find(3).expect("the stage exists");
        let program = self.compiler.compile_files(stage, &files)?.result?;
        let launcher = || {
            let mut command = Command::new(program.executable());
            command.args(&arguments).current_dir(&directory).env("PYTHONHASHSEED", "1");
            command.env_remove("PYTHONOPTIMIZE").env_remove("NODE_OPTIONS");
            command
        };
        Ok(MutationSuite::default().judge_tests(&launcher, Some(self.ring_server), options)?)
    }

    /// A missing file is empty.
    fn read_file(&self, path: &str) -> io::Result<String> {
        match fs::read(self.directory.join(path)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(String::new()),
            bytes => Ok(String::from_utf8_lossy(&bytes?).into_owned()),
        }
    }
}

fn summarize_verdict(verdict: &Verdict) -> Option<MutationReport> {
    let (soundness, mutants) = verdict.checks.split_first()?;
    let list_ids = |status| {
        let checks = mutants.iter().filter(move |check| check.status == status);
        checks.map(|check| check.id.to_string()).collect::<Vec<_>>()
    };
    list_ids(CheckStatus::NotRun).is_empty().then(|| MutationReport {
        is_sound: soundness.status == CheckStatus::Passed,
        caught_count: list_ids(CheckStatus::Passed).len(),
        survivors: list_ids(CheckStatus::Failed),
    })
}
