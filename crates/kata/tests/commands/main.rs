//! `kata`, run as its users run it. Tests that are slow or need another
//! program are ignored here, and run by `.ci/run`.

mod handout;
mod lab;
mod languages;
mod learner;
mod mock;
mod support;
mod teaching;
