//! `kata restore`

use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result};

use crate::attempts::{self, SavedAttempt};
use crate::invocation::get_program_name;
use crate::progress::set_current_stage;
use crate::terminal::{println, wrap, wrap_after};
use crate::workspace::Workspace;

#[derive(clap::Args)]
pub struct Arguments {
    /// The number of a saved attempt [default: list them]
    attempt: Option<u32>,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let workspace = Workspace::find()?;
    let attempts = attempts::list_attempts(&workspace)?;
    let Some(number) = arguments.attempt else {
        print_attempts(&attempts);
        return Ok(ExitCode::SUCCESS);
    };
    let attempt = attempts.iter().find(|attempt| attempt.number == number).with_context(|| {
        format!("there is no saved attempt {number}: `{} restore` lists them", get_program_name())
    })?;
    let stage = attempt.stage;
    set_current_stage(&workspace, stage)?;
    let message = attempts::restore_attempt(&workspace, attempt)?;
    if let Some(message) = message {
        println!("{}", wrap(&message));
    }
    println!("Attempt {number} is back in katas/{}.", stage.get_package_name());
    Ok(ExitCode::SUCCESS)
}

fn print_attempts(attempts: &[SavedAttempt]) {
    for SavedAttempt { number, stage, metadata, .. } in attempts {
        let mut description = format!("stage {} · {}", stage.number, stage.name);
        if let Some(metadata) = metadata {
            let command = judge::escape_controls(&metadata.command);
            description +=
                &format!(", saved {} before `{command}`", format_age(metadata.get_age()));
        }
        println!("{}", wrap_after(&format!("{number:3}  "), &description));
    }
    let footer = match attempts.last() {
        Some(last) => format!(
            "\nRestore one by its number: `{} restore {}`.",
            get_program_name(),
            last.number
        ),
        None => "No attempt is saved. A command saves one before it overwrites your code.".into(),
    };
    println!("{}", wrap(&footer));
}

fn format_age(age: Duration) -> String {
    match age.as_secs() / 60 {
        0..2 => "just now".into(),
        minutes @ 2..120 => format!("{minutes} minutes ago"),
        minutes @ 120..2880 => format!("{} hours ago", minutes / 60),
        minutes => format!("{} days ago", minutes / 1440),
    }
}
