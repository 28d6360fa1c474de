//! Development tasks. See `docs/performance.md` and `docs/verdicts.md`.

mod corpus;
mod paths;
mod scores;
mod speed;
mod table;
mod verdicts;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Parser;
use course::StageSpec;

#[derive(Parser)]
enum Task {
    /// Benchmarks the product, in a copy of this workspace
    Speed(speed::Arguments),
    /// Judges a directory of labelled attempts and counts the true verdicts
    Verdicts(verdicts::Arguments),
    /// Grades wrong attempts and counts the scores that are in their expected range
    Scores(scores::Arguments),
    /// Writes every stage's crate into a new directory
    Katas {
        directory: PathBuf,
        /// Write the reference solutions in place of the stubs
        #[arg(long)]
        solved: bool,
    },
}

fn main() -> Result<()> {
    match Task::parse() {
        Task::Speed(arguments) => speed::run(&arguments),
        Task::Verdicts(arguments) => verdicts::run(&arguments),
        Task::Scores(arguments) => scores::run(&arguments),
        Task::Katas { directory, solved } => write_katas(&directory, solved),
    }
}

fn write_katas(directory: &Path, solved: bool) -> Result<()> {
    fs::create_dir(directory)
        .with_context(|| format!("failed to create {}", directory.display()))?;
    for stage in StageSpec::all() {
        let mut files = stage.generate_crate();
        if solved {
            files.insert_directory("src", kata::stages::get_reference_files(stage));
        }
        files.write(&directory.join(stage.get_package_name()))?;
    }
    Ok(())
}
