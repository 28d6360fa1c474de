//! The user's chat model: requests to it, its part in a round, and `--check-model`.

mod check;
mod check_store;
mod client;
mod interviewer;

pub use check::check_model;
pub use interviewer::ModelInterviewer;
