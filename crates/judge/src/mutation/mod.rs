//! Mutation testing: a learner's tests must pass on correct rings, and fail on each mutant.

mod cargo;
mod mutants;
mod results;
mod suite;
mod test_run;

pub use cargo::run_mutation_harness;
pub use mutants::{MUTANTS, Mutant};
pub use suite::MutationSuite;
