//! One module for each command, with its `Arguments` and its `run`.

mod check;
mod completions;
mod explain;
mod grade;
mod handout;
mod hint;
mod init;
mod lab;
mod mock;
mod next;
mod quiz;
mod reset;
mod restore;
mod solution;
mod status;
mod update;
mod watch;

use std::process::ExitCode;

use anyhow::Result;

use crate::terminal::apply_style;

/// The heading of each group in `kata --help`, and the first command in it.
const GROUPS: [(&str, &str); 4] = [
    ("For a learner:", "watch"),
    ("For an interview candidate:", "mock"),
    ("For an instructor:", "handout"),
    ("Setup:", "init"),
];

#[derive(clap::Subcommand)]
pub enum Command {
    /// Check the current stage on every save (the default)
    Watch,
    /// Check a stage once
    Check(check::Arguments),
    /// Show each stage's status and the hints used
    Status,
    /// Show the next hint
    Hint(hint::Arguments),
    /// Explain what a mistake is, why it matters and how to find it
    Explain(explain::Arguments),
    /// Open the next stage, with your code carried forward
    Next(next::Arguments),
    /// Show the reference solution, and how to explain it
    Solution(solution::Arguments),
    /// Save your code, and reset a stage to its stub
    Reset(reset::Arguments),
    /// List the saved attempts, or restore one
    Restore(restore::Arguments),
    /// Measure balance, key movement and speed, and draw the ring
    Lab(lab::Arguments),
    /// Run a timed mock interview, alone or with a partner
    Mock(mock::Arguments),
    /// Review interview questions by spaced repetition
    Quiz(quiz::Arguments),
    /// Generate a Rust hand-out for a class, or its autograder
    Handout(handout::Arguments),
    /// Grade a class's Rust submissions
    Grade(grade::Arguments),
    /// Create a workspace for Rust, Python or JavaScript
    Init(init::Arguments),
    /// Update a workspace to this release, keeping your work
    Update,
    /// Print a completion script for a shell
    Completions(completions::Arguments),
}

/// Returns the subcommands of `cli` under their headings. Clap has only one heading for them all.
pub fn format_command_groups(cli: &clap::Command) -> String {
    let styles = cli.get_styles();
    let mut text = String::new();
    for command in cli.get_subcommands() {
        if let Some((heading, _)) = GROUPS.iter().find(|(_, first)| *first == command.get_name()) {
            text += &format!("\n{}\n", apply_style(*styles.get_header(), heading));
        }
        let name = apply_style(*styles.get_literal(), format!("{:11}", command.get_name()));
        text += &format!("  {name}  {}\n", command.get_about().unwrap_or_default());
    }
    text
}

impl Command {
    /// `build_cli` returns the definition of the whole command line, for `completions`.
    pub fn run(self, build_cli: fn() -> clap::Command) -> Result<ExitCode> {
        match self {
            Command::Watch => watch::run(),
            Command::Check(arguments) => check::run(&arguments),
            Command::Status => status::run(),
            Command::Hint(arguments) => hint::run(&arguments),
            Command::Explain(arguments) => explain::run(&arguments),
            Command::Next(arguments) => next::run(&arguments),
            Command::Solution(arguments) => solution::run(&arguments),
            Command::Reset(arguments) => reset::run(&arguments),
            Command::Restore(arguments) => restore::run(&arguments),
            Command::Mock(arguments) => mock::run(&arguments),
            Command::Quiz(arguments) => quiz::run(&arguments),
            Command::Lab(arguments) => lab::run(&arguments),
            Command::Init(arguments) => init::run(&arguments),
            Command::Update => update::run(),
            Command::Handout(arguments) => handout::run(&arguments),
            Command::Grade(arguments) => grade::run(&arguments),
            Command::Completions(arguments) => completions::run(&arguments, build_cli()),
        }
    }
}
