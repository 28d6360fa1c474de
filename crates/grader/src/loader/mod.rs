//! Loads submissions from a directory or an LMS download, and locates the source to grade.

mod class;
mod entry_name;
mod layout;
mod listing;
mod locate;
mod submission;
#[cfg(test)]
mod tests;

pub use class::Class;
pub use entry_name::split_extension;
pub use locate::{SourceSearchResult, locate_source};
pub use submission::Submission;
