//! The learner's own tests, which are reported beside the verdict. Cargo builds those in Rust.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use course::store::FileLock;
use course::{FileTree, StageSpec};
use judge::Language;
use runner::{Aborted, Cancellation, CargoBuild, Limits, create_cargo_command, supervise};

use super::script_tests;
pub use super::test_report::TestReport;
use super::test_report::{MAX_FAILURE_LINES, TIMEOUT};
use crate::workspace::Workspace;

/// Runs the learner's tests of `stage`. Returns `None` if there are none.
pub fn run_stage_tests(
    workspace: &Workspace,
    stage: &StageSpec,
    cancellation: &Cancellation,
) -> Result<Option<TestReport>> {
    if workspace.language != Language::Rust {
        let directory = workspace.get_stage_directory(stage);
        return script_tests::run_own_tests(workspace.language, &directory, cancellation);
    }
    let targets = list_test_targets(&workspace.scan_stage(stage)?);
    // In the testing stage, the verdict is about those tests.
    if targets.is_empty() || stage.is_testing() {
        return Ok(None);
    }
    // Another process's build would replace the executables between this build and their run.
    let _lock = FileLock::acquire(&workspace.get_state_directory().join("tests.lock"))?;
    let targets: Vec<&str> = targets.iter().map(String::as_str).collect();
    run_tests(&workspace.get_stage_directory(stage), &targets, &[], cancellation).map(Some)
}

/// Builds the tests of the package in `package_directory` that `cargo_arguments` select, and runs
/// each executable with `test_arguments`.
pub fn run_tests(
    package_directory: &Path,
    cargo_arguments: &[&str],
    test_arguments: &[&str],
    cancellation: &Cancellation,
) -> Result<TestReport> {
    let limits = Limits { cancellation: cancellation.clone(), ..Limits::default() };
    let build = build_tests(package_directory, cargo_arguments, &limits)?;
    if !build.errors.is_empty() {
        return Ok(TestReport::CompileError(build.errors));
    }

    let limits = Limits { timeout: TIMEOUT, ..limits };
    let (mut passed_count, mut failure_lines) = (0, Vec::new());
    for executable in build.list_test_executables() {
        let mut command = Command::new(executable);
        command.args(test_arguments).current_dir(package_directory);
        command.env("CARGO_MANIFEST_DIR", package_directory).env("RUST_BACKTRACE", "0");
        match supervise(&mut command, &limits) {
            Ok(output) if output.status.success() => {
                passed_count += parse_passed_count(&output.stdout).unwrap_or(0);
            }
            Ok(output) => failure_lines.extend(extract_failure_lines(&output)),
            Err(error) if error.downcast_ref() == Some(&Aborted::TimedOut) => {
                return Ok(TestReport::TimedOut);
            }
            Err(error) => return Err(error),
        }
    }
    failure_lines.truncate(MAX_FAILURE_LINES);
    Ok(if failure_lines.is_empty() {
        TestReport::Passed(passed_count)
    } else {
        TestReport::Failed(failure_lines)
    })
}

/// Cargo reuses an artifact by modification time, even one that another workspace built in a shared
/// target directory. So the package's reused artifacts are deleted, and built again.
fn build_tests(
    package_directory: &Path,
    arguments: &[&str],
    limits: &Limits,
) -> Result<CargoBuild> {
    let mut cargo = create_cargo_command("test");
    cargo.arg("--no-run").args(arguments).current_dir(package_directory);
    let build = CargoBuild::run(&mut cargo, limits)?;
    let manifest = package_directory.join("Cargo.toml").canonicalize()?;
    let reused = build.artifacts.iter().filter(|artifact| {
        artifact.fresh && artifact.manifest_path.canonicalize().is_ok_and(|path| path == manifest)
    });
    let files: Vec<_> =
        reused.flat_map(|artifact| &artifact.filenames).filter(|file| file.is_file()).collect();
    for file in &files {
        fs::remove_file(file).with_context(|| format!("failed to delete {}", file.display()))?;
    }
    if files.is_empty() { Ok(build) } else { CargoBuild::run(&mut cargo, limits) }
}

/// Returns the cargo arguments that select the learner's tests among a stage's `files`.
fn list_test_targets(files: &FileTree) -> Vec<String> {
    let get_target = |path: &str| match path.strip_suffix(".rs")?.split('/').collect::<Vec<_>>()[..]
    {
        ["tests", "check"] => None,
        ["tests", name] | ["tests", name, "main"] => Some(format!("--test={name}")),
        ["src", ..] => {
            let code = files.get_text(path)?;
            (code.contains("test]") || code.contains("cfg(test)")).then(|| "--lib".to_owned())
        }
        _ => None,
    };
    let mut targets: Vec<String> = files.paths().filter_map(get_target).collect();
    targets.dedup();
    targets
}

fn parse_passed_count(libtest_output: &str) -> Option<usize> {
    let (_, summary) = libtest_output.rsplit_once("test result: ok. ")?;
    summary.split(' ').next()?.parse().ok()
}

/// Returns at least one line.
fn extract_failure_lines(output: &runner::Output) -> Vec<String> {
    // libtest prints each failure between `---- name ----` and `failures:`.
    let lines = output.stdout.lines().skip_while(|line| !line.starts_with("---- "));
    let mut lines: Vec<&str> = lines.take_while(|line| *line != "failures:").collect();
    let exit_message = format!("The test process ended with {}.", output.status);
    if lines.is_empty() {
        lines.extend([exit_message.as_str()].into_iter().chain(output.stderr.lines()));
    }
    lines.retain(|line| !line.is_empty() && !line.contains("RUST_BACKTRACE"));
    lines.into_iter().map(judge::escape_controls).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_unit_and_integration_tests_but_not_the_check() {
        let mut files = StageSpec::all()[0].generate_crate();
        assert!(list_test_targets(&files).is_empty());
        for path in ["src/a.rs", "src/b.rs", "tests/x.rs", "tests/y/main.rs", "tests/y/helper.rs"] {
            files.insert(path, "#[test] fn test() {}");
        }
        assert_eq!(list_test_targets(&files), ["--lib", "--test=x", "--test=y"]);
    }

    #[test]
    fn extracts_failures_from_libtest_output() {
        let stdout = "test a ... FAILED\n\nfailures:\n\n---- a stdout ----\n\nmessage\n\
                      note: run with `RUST_BACKTRACE=1`\n\nfailures:\n    a\n";
        let (status, stdout, stderr) = (Default::default(), stdout.to_owned(), String::new());
        let lines = extract_failure_lines(&runner::Output { status, stdout, stderr });
        assert_eq!(lines, ["---- a stdout ----", "message"]);
        assert_eq!(parse_passed_count("\ntest result: ok. 12 passed; 0 failed"), Some(12));
    }
}
