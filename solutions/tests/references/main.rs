//! Tests of the references, each compiled as a learner's attempt would be.

mod model_agreement;
mod mutation;
mod presentation;
mod scripts;
mod suites;
mod support;
