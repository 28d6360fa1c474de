//! Scores a round from its record.

mod comparison;
mod criteria;
mod level;
mod render;
mod spoken;

pub use comparison::render_history;
pub use criteria::{Criterion, Source};
pub use level::{Advice, Scorecard};
pub use render::Section;
