//! The store, the clock and the options that `kata mock` and `kata quiz` share.

use std::fs;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result};
use chrono::{Local, NaiveDate};
use interview::{Record, Store};

use crate::terminal::{NEXT, apply_style, eprintln};
use crate::workspace::Workspace;

/// Hidden options that make a session reproducible in tests.
#[derive(clap::Args)]
pub struct SeedOptions {
    #[arg(long, hide = true)]
    seed: Option<u64>,
    /// A file that holds the time, in seconds.
    #[arg(long, hide = true)]
    clock: Option<PathBuf>,
}

pub enum Clock {
    Since(Instant),
    File(PathBuf),
}

impl SeedOptions {
    pub fn get_seed(&self) -> u64 {
        self.seed.unwrap_or_else(|| fastrand::u64(..))
    }

    pub fn start_clock(&self) -> Clock {
        self.clock.clone().map_or(Clock::Since(Instant::now()), Clock::File)
    }
}

impl Clock {
    pub fn read_seconds(&self) -> Result<u64> {
        match self {
            Clock::Since(start_time) => Ok(start_time.elapsed().as_secs()),
            Clock::File(path) => {
                fs::read_to_string(path)?.parse().context("failed to parse the --clock file")
            }
        }
    }
}

pub fn get_today() -> NaiveDate {
    Local::now().date_naive()
}

pub fn open_store(workspace: &Workspace) -> Store {
    Store { root: workspace.root.join("mock") }
}

pub fn print_warning(error: anyhow::Error) {
    eprintln!("{}: {error:#}", apply_style(NEXT, "warning"));
}

/// Loads every round. One that fails to load is reported as a warning and skipped.
pub fn load_records(store: &Store) -> Result<Vec<Record>> {
    let numbers = store.list_rounds()?.into_iter();
    Ok(numbers.filter_map(|number| store.load_record(number).map_err(print_warning).ok()).collect())
}
