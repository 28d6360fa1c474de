//! Helpers that every command's tests share.

pub mod docs;
pub mod fixtures;
mod output;
mod tmux;
mod workspace;

pub use output::{CommandOutput, collapse_whitespace, run_command};
pub use tmux::{TmuxSession, wait_until};
pub use workspace::{KATA, TestWorkspace};
