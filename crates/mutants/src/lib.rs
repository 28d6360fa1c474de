//! The ring that a learner's tests run on: a correct one, or a mutant that the judge selects.

mod fault;
mod ring;

#[doc(hidden)]
pub use model::{Algorithm, Hash, Rules};
pub use ring::ConsistentHash;
