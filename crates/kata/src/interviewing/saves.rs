//! Runs the examples, then the candidate's own tests, whenever they save.

use std::path::{Path, PathBuf};

use anyhow::Result;
use interview::{OwnTests, Task, get_example_path};
use judge::Language;
use runner::Cancellation;

use crate::check::own_tests::{TestReport, run_tests};
use crate::check::script_tests::{NODE_TEST, UNITTEST, run_own_tests};
use crate::terminal::{BackgroundJob, Watcher, wrap};

pub struct SaveWatcher {
    pub task: Task,
    language: Language,
    directory: PathBuf,
    watcher: Watcher,
    job: Option<BackgroundJob<Result<Option<TestOnSaveResult>>>>,
}

pub struct TestOnSaveResult {
    pub text: String,
    /// `None` if the crate does not compile, or the tests could not be run.
    pub own_tests: Option<OwnTests>,
}

impl SaveWatcher {
    pub fn start(directory: &Path, task: Task, language: Language) -> SaveWatcher {
        let (watcher, package) = (Watcher::new(directory), directory.to_owned());
        // Builds the hash crate now, so that the first save is as fast as later ones.
        let job = (language == Language::Rust).then(|| {
            BackgroundJob::spawn(move |cancellation| {
                run_tests(&package, &[], &["--list"], cancellation).map(|_| None)
            })
        });
        SaveWatcher { task, language, directory: directory.to_owned(), watcher, job }
    }

    /// Returns the result for the last save, once. Does not block.
    pub fn poll(&mut self) -> Result<Option<TestOnSaveResult>> {
        if self.watcher.has_changed() {
            let (directory, language) = (self.directory.clone(), self.language);
            self.job = Some(BackgroundJob::spawn(move |cancellation| match language {
                Language::Rust => test_package(&directory, cancellation).map(Some),
                _ => test_script(&directory, language, cancellation).map(Some),
            }));
        }
        let Some(result) = self.job.as_mut().and_then(|job| job.poll()) else { return Ok(None) };
        self.job = None;
        result
    }
}

fn test_package(package: &Path, cancellation: &Cancellation) -> Result<TestOnSaveResult> {
    let examples = match run_tests(package, &["--test=ex*"], &[], cancellation)? {
        TestReport::CompileError(text) => return Ok(TestOnSaveResult { text, own_tests: None }),
        report => report.render("The examples"),
    };
    let report = run_tests(package, &[], &["--skip=example_"], cancellation)?;
    Ok(combine_results(examples, &report))
}

fn test_script(
    directory: &Path,
    language: Language,
    cancellation: &Cancellation,
) -> Result<TestOnSaveResult> {
    let paths = [Task::Ring, Task::Replicas].map(|task| get_example_path(language, task));
    let files: Vec<_> =
        paths.iter().map(String::as_str).filter(|path| directory.join(path).exists()).collect();
    let framework = if language == Language::Python { UNITTEST } else { NODE_TEST };
    let examples = framework.run_tests(directory, &files, cancellation)?.render("The examples");
    Ok(match run_own_tests(language, directory, cancellation) {
        Ok(report) => combine_results(examples, &report.unwrap_or(TestReport::Passed(0))),
        // A missing test framework must not end the round.
        Err(error) => {
            let text =
                examples + &wrap(&format!("Your own tests were not run on your code: {error:#}"));
            TestOnSaveResult { text, own_tests: None }
        }
    })
}

fn combine_results(examples: String, own_report: &TestReport) -> TestOnSaveResult {
    let own_tests = match own_report {
        TestReport::Passed(count) => OwnTests::Passed(*count),
        _ => OwnTests::Failing,
    };
    TestOnSaveResult {
        text: examples + &own_report.render("Your own tests"),
        own_tests: Some(own_tests),
    }
}
