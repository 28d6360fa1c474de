//! The hidden suites. They are out of the way rather than secret: reading on
//! reveals the stages' solutions.
//!
//! A [`StageSuite`] lists a stage's checks. A [`Suite`] generates their tests from the
//! model and has `judge` run them. It shrinks the first mismatch to a small example,
//! names the mistake where experiments confirm one, and then reruns the other failed
//! checks with that mistake taken into account.

mod builder;
mod check;
mod checks;
mod diagnose;
mod drawing;
mod exemption;
mod follow_through;
mod keys;
mod lesson;
mod model_state;
mod oracle;
mod reader_latency;
#[cfg(feature = "record")]
mod record;
mod shrink;
mod stage;
mod stages;
mod suite;
mod walk;

use std::io;
use std::process::ExitCode;

pub use model_state::ModelState;
pub use reader_latency::ReaderLatency;
pub use stage::StageSuite;
pub use suite::{DEFAULT_SEED, Suite};

/// The `main` of a kata's test: judges `attempt` at stage `number` and prints the verdict.
pub fn run(number: u32, attempt: &dyn worker::Attempt) -> ExitCode {
    judge::run_harness(attempt, &|| match StageSuite::find(number) {
        Some(stage) => Ok(Box::new(Suite::new(stage, DEFAULT_SEED))),
        None => Err(io::Error::other(format!("there is no stage {number}"))),
    })
}
