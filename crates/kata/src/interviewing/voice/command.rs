//! A command line that the user names. It is split into arguments once, and no shell runs it.

use std::env;
use std::path::Path;
use std::process::{Command, ExitStatus};
use std::str::FromStr;

use anyhow::{Context, Result, bail};
use interview::TRANSCRIPTION_PROMPT;
use serde::{Deserialize, Serialize};

use crate::interviewing::screen::sanitize_text;

const FILE_PLACEHOLDER: &str = "{file}";

#[derive(Clone, Deserialize, Serialize)]
#[serde(try_from = "Vec<String>")]
pub struct CommandTemplate(Vec<String>);

impl TryFrom<Vec<String>> for CommandTemplate {
    type Error = anyhow::Error;

    fn try_from(words: Vec<String>) -> Result<CommandTemplate> {
        words.first().context("the command is empty")?;
        Ok(CommandTemplate(words))
    }
}

impl FromStr for CommandTemplate {
    type Err = anyhow::Error;

    fn from_str(line: &str) -> Result<CommandTemplate> {
        shlex::split(line).context("the command has an unclosed quotation mark")?.try_into()
    }
}

impl CommandTemplate {
    /// Returns the first of `lines` whose program is on `PATH`.
    pub fn find_installed(lines: &[&str]) -> Option<CommandTemplate> {
        let path = env::var_os("PATH")?;
        lines.iter().filter_map(|line| line.parse().ok()).find(|template: &CommandTemplate| {
            let name = format!("{}{}", template.get_program(), env::consts::EXE_SUFFIX);
            env::split_paths(&path).any(|directory| directory.join(&name).is_file())
        })
    }

    pub fn get_program(&self) -> &str {
        &self.0[0]
    }

    /// Fills in `{prompt}` and `{file}`. If no argument has the latter, `file` is the last argument.
    pub fn create_command(&self, file: Option<&Path>) -> Command {
        let path = file.unwrap_or(Path::new("")).to_string_lossy();
        let fill = |word: &String| {
            word.replace("{prompt}", TRANSCRIPTION_PROMPT).replace(FILE_PLACEHOLDER, &path)
        };
        let mut command = Command::new(self.get_program());
        command.args(self.0[1..].iter().map(fill));
        command.args(file.filter(|_| !self.0.iter().any(|word| word.contains(FILE_PLACEHOLDER))));
        command
    }

    /// Returns an error with the last line of `stderr` if `status` is a failure.
    pub fn check_status(&self, status: ExitStatus, stderr: &str) -> Result<()> {
        if status.success() {
            return Ok(());
        }
        let stderr = sanitize_text(stderr);
        let message =
            stderr.trim().lines().last().map_or(String::new(), |line| format!(": {line:.200}"));
        bail!("{} failed ({status}){message}", self.get_program())
    }
}
