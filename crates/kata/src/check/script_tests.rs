//! Runs tests that are written in Python or JavaScript.

use std::path::{MAIN_SEPARATOR, Path};
use std::process::Command;
use std::{fs, io};

use anyhow::{Result, bail, ensure};
use judge::Language;
use runner::{Aborted, Cancellation, Limits, Output, list_interpreters, supervise};

use super::test_report::{MAX_FAILURE_LINES, TIMEOUT, TestReport};

const PYTEST_NO_TESTS_EXIT_CODE: i32 = 5;
/// A file with none of these has only imports and comments, and needs no test framework.
const TEST_MARKERS: [&str; 6] = ["def test", "assert ", "assert.", "assert(", "test(", "it("];

pub struct TestFramework {
    language: Language,
    /// The interpreter's arguments before the test files.
    arguments: &'static str,
    /// The text before and after the number of passed tests.
    count_delimiters: (&'static str, &'static str),
}

const PYTEST: TestFramework = TestFramework {
    language: Language::Python,
    arguments: "-B -m pytest -q --tb=short --color=no -p no:cacheprovider",
    count_delimiters: ("\n", " passed"),
};

/// For generated tests, which must run with the standard library alone.
pub const UNITTEST: TestFramework = TestFramework {
    language: Language::Python,
    arguments: "-B -m unittest --buffer",
    count_delimiters: ("\nRan ", " test"),
};

pub const NODE_TEST: TestFramework = TestFramework {
    language: Language::JavaScript,
    arguments: "--test --test-reporter=spec",
    count_delimiters: ("ℹ pass ", "\n"),
};

/// Runs the learner's test file in `directory`. Returns `None` if it is missing or has no tests.
pub fn run_own_tests(
    language: Language,
    directory: &Path,
    cancellation: &Cancellation,
) -> Result<Option<TestReport>> {
    let source = match fs::read(directory.join(language.test_path())) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        result => String::from_utf8_lossy(&result?).replace("const assert ", ""),
    };
    let framework = if language == Language::Python { PYTEST } else { NODE_TEST };
    let has_tests = TEST_MARKERS.iter().any(|marker| source.contains(marker));
    has_tests
        .then(|| framework.run_tests(directory, &[language.test_path()], cancellation))
        .transpose()
}

impl TestFramework {
    /// `files` are relative to `directory`.
    pub fn run_tests(
        &self,
        directory: &Path,
        files: &[&str],
        cancellation: &Cancellation,
    ) -> Result<TestReport> {
        let limits =
            Limits { timeout: TIMEOUT, cancellation: cancellation.clone(), ..Limits::default() };
        for program in list_interpreters(self.language) {
            let mut command = Command::new(program);
            command.args(self.arguments.split(' ')).args(files).current_dir(directory);
            match supervise(command.env("NO_COLOR", "1").env_remove("FORCE_COLOR"), &limits) {
                Ok(output) => {
                    ensure!(
                        !output.stderr.contains("No module named pytest"),
                        "pytest is missing. Install it with `{program} -m pip install pytest`"
                    );
                    return Ok(self.parse_output(&output, directory));
                }
                Err(error) if error.downcast_ref() == Some(&Aborted::TimedOut) => {
                    return Ok(TestReport::TimedOut);
                }
                Err(error) if error.is::<io::Error>() => {}
                Err(error) => return Err(error),
            }
        }
        bail!("no {} interpreter is on PATH", self.language)
    }

    fn parse_output(&self, output: &Output, directory: &Path) -> TestReport {
        let path_prefix = format!("{}{MAIN_SEPARATOR}", directory.display());
        let text = format!("\n{}{}", output.stdout, output.stderr).replace(&path_prefix, "");
        let is_empty_run = self.language == Language::Python
            && output.status.code() == Some(PYTEST_NO_TESTS_EXIT_CODE);
        if output.status.success() || is_empty_run {
            let (prefix, suffix) = self.count_delimiters;
            let count =
                text.rsplit(prefix).find_map(|rest| rest.split_once(suffix)?.0.parse().ok());
            return TestReport::Passed(count.unwrap_or(0));
        }
        // Node ends with a section on the failures, which has their details.
        let text = text.rsplit("failing tests:").next().unwrap_or(&text);
        let is_relevant = |line: &&str| {
            line.contains(char::is_alphanumeric) && !line.contains("node:") && !line.ends_with("%]")
        };
        let lines = text.lines().filter(is_relevant).take(MAX_FAILURE_LINES);
        TestReport::Failed(lines.map(judge::escape_controls).collect())
    }
}
