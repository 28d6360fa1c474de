//! The course as data. Each directory under `stages/` is one [`StageSpec`].
//!
//! [`FileTree`] and [`store`] are the file handling that the other crates share.

mod file_tree;
mod stage;
pub mod store;
mod translation;

pub use file_tree::{FileTree, MAX_SCANNED_BYTES, list_files};
pub use stage::{AnsweredQuestion, StageNotes, StageSpec};
