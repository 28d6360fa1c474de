//! Probes: short questions whose answers are computed, so a program can score them.
//!
//! A [`Template`] from `data/probes.toml` has the wording, and its generator samples the parameters
//! and computes the [`Expected`] answer. The resulting [`Probe`] is self-contained, so a stored
//! round does not depend on the templates of a later release.

mod concurrency;
mod diagram;
mod expected;
mod instance;
mod mention;
mod numeric;
mod placement;
mod template;
mod tokens;

pub use expected::{Expected, Grade, Unit};
pub use instance::Instance;
pub use template::{Probe, Template};
