//! `kata completions`

use std::process::ExitCode;

use anyhow::Result;
use clap_complete::Shell;

#[derive(clap::Args)]
#[command(after_help = "For bash, add this to ~/.bashrc:\n  source <(kata completions bash)")]
pub struct Arguments {
    /// The shell to generate the script for
    shell: Shell,
}

pub fn run(arguments: &Arguments, mut cli: clap::Command) -> Result<ExitCode> {
    // Written to memory first, as the generator panics on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut cli, "kata", &mut script);
    crate::terminal::print!("{}", String::from_utf8(script)?);
    Ok(ExitCode::SUCCESS)
}
