//! The results directory of one assignment, which each run updates.

mod directory;
mod exports;
mod grades;
mod identity;
mod journal;
mod report;

pub use directory::{Changes, ResultsDirectory};
pub use grades::Grades;
