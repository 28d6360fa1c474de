//! Assertions on a finished process.

use std::process::Command;

#[derive(Debug)]
pub struct CommandOutput {
    pub exit_code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl CommandOutput {
    pub fn get_combined_output(&self) -> String {
        format!("{}{}", self.stdout, self.stderr)
    }

    #[track_caller]
    pub fn assert_exit_code(self, expected: i32) -> CommandOutput {
        assert_eq!(self.exit_code, Some(expected), "{}", self.get_combined_output());
        self
    }

    /// Searches stdout and stderr, ignoring line wrapping.
    #[track_caller]
    pub fn assert_contains(self, expected: &str) -> CommandOutput {
        let output = self.get_combined_output();
        let is_found = collapse_whitespace(&output).contains(&collapse_whitespace(expected));
        assert!(is_found, "expected {expected:?} in:\n{output}");
        self
    }
}

pub fn run_command(command: &mut Command) -> CommandOutput {
    let output = command.output().unwrap();
    CommandOutput {
        exit_code: output.status.code(),
        stdout: String::from_utf8(output.stdout).unwrap(),
        stderr: String::from_utf8(output.stderr).unwrap(),
    }
}

pub fn collapse_whitespace(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
