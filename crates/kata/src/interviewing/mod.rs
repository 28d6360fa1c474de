//! The terminal front end of `kata mock` and `kata quiz`. The logic is in the `interview` crate.

pub mod chat;
pub mod context;
pub mod conversation;
mod editor;
mod http;
mod input;
pub mod mutants;
pub mod plan;
mod saves;
pub mod screen;
pub mod session;
pub mod settings;
mod voice;
