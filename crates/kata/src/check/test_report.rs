//! The result of running tests that are not the suite's.

use std::time::Duration;

use crate::terminal::{BAD, GOOD, apply_style, wrap};

/// For each test executable.
pub const TIMEOUT: Duration = Duration::from_secs(10);
pub const MAX_FAILURE_LINES: usize = 24;

#[derive(Debug, PartialEq)]
pub enum TestReport {
    Passed(usize),
    Failed(Vec<String>),
    CompileError(String),
    TimedOut,
}

impl TestReport {
    /// `subject` names the tests, as in "Your own tests".
    pub fn render(&self, subject: &str) -> String {
        let (predicate, details) = match self {
            TestReport::Passed(count) => {
                return format!("{subject}: {}.\n", apply_style(GOOD, format!("{count} passed")));
            }
            TestReport::Failed(lines) => ("fail".to_owned(), lines.join("\n")),
            TestReport::CompileError(errors) => ("do not compile".to_owned(), errors.clone()),
            TestReport::TimedOut => {
                (format!("were stopped after {} seconds", TIMEOUT.as_secs()), String::new())
            }
        };
        let headline = apply_style(BAD, format!("{subject} {predicate}."));
        let headline = wrap(&format!("{headline} The verdict does not depend on them."));
        format!("{}\n", format!("{headline}\n{details}").trim_end())
    }
}
