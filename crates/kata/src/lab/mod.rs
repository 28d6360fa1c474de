//! Answers an interview's follow-up questions by measuring an attempt or the reference.
//!
//! Each of the [`EXPERIMENTS`] runs in a [`Lab`] and returns an `ExperimentResult`, which
//! [`render_text`], [`render_json`] and [`render_page`] format.

mod config;
mod context;
mod decision;
mod experiments;
#[cfg(test)]
mod input_tests;
mod json;
mod keys;
mod loads;
mod measured_ring;
mod page;
mod results;
#[cfg(test)]
mod tests;
mod text;

pub use config::{LabConfig, Nodes, TargetImbalance, VirtualNodes};
pub use context::Lab;
pub use experiments::EXPERIMENTS;
pub use json::render_json;
pub use keys::Keys;
pub use page::{PAGE_MARKER, render_page};
pub use text::render_text;
