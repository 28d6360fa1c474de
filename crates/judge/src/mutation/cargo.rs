//! The `main` of stage 11's check, which has cargo build the learner's tests.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::process::{Command, ExitCode};
use std::{env, fs};

use nanoserde::DeJson;

use super::suite::MutationSuite;
use crate::check::Check;
use crate::client::Launcher;
use crate::harness::{FAILURE_EXIT_CODE, TestSuite, run_harness};
use crate::options::Options;
use crate::verdict::Verdict;

/// One of cargo's JSON messages.
#[derive(DeJson)]
struct CargoMessage {
    executable: Option<String>,
    fresh: Option<bool>,
}

/// The suite, bound to the executable that cargo built.
struct BuiltTests {
    suite: MutationSuite,
    executable: PathBuf,
}

/// Judges the tests of the package that cargo is testing, and prints the verdict.
pub fn run_mutation_harness() -> ExitCode {
    let executable = match build_tests() {
        Ok(Some(executable)) => executable,
        Ok(None) => return ExitCode::from(FAILURE_EXIT_CODE),
        Err(error) => {
            eprintln!("error: no verdict was reached: failed to build the tests: {error}");
            return ExitCode::from(2);
        }
    };
    run_harness(&NoAttempt, &|| {
        Ok(Box::new(BuiltTests { suite: MutationSuite::default(), executable: executable.clone() }))
    })
}

/// Prints rustc's diagnostics, and returns `None` after a compile error.
fn build_tests() -> io::Result<Option<PathBuf>> {
    let package = format!("stage{}", MutationSuite::STAGE);
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.args(["test", "--no-run", "--quiet", "--package", &package, "--test", &package]);
    cargo.arg("--message-format=json-render-diagnostics");
    cargo.args(io::stderr().is_terminal().then_some("--color=always"));
    let mut is_rebuilt = false;
    loop {
        let output = cargo.output()?;
        let stdout = String::from_utf8_lossy(&output.stdout);
        let messages = stdout.lines().filter_map(|line| CargoMessage::deserialize_json(line).ok());
        match messages.rev().find_map(|message| Some((message.executable?, message.fresh?))) {
            // Cargo reuses a build by modification time, even one from another workspace.
            Some((executable, true)) if !is_rebuilt => fs::remove_file(executable)?,
            artifact => {
                io::stderr().write_all(&output.stderr)?;
                return Ok(artifact.map(|(executable, _)| executable.into()));
            }
        }
        is_rebuilt = true;
    }
}

impl TestSuite for BuiltTests {
    fn checks(&self) -> &[Check] {
        self.suite.checks()
    }

    fn judge_attempt(&self, _: Launcher, options: &Options) -> io::Result<Verdict> {
        // Cargo runs a test in `katas/stageN`, and compiles it in the workspace's root.
        let source_directory = env::current_dir()?.ancestors().nth(2).map(PathBuf::from);
        let options = Options { source_directory, ..options.clone() };
        self.suite.judge_attempt(&|| Command::new(&self.executable), &options)
    }
}

/// The check links none of the learner's code, so it has no worker and cannot be stale.
struct NoAttempt;

impl worker::Attempt for NoAttempt {
    fn get_package_directory(&self) -> Option<&'static str> {
        None
    }
}
