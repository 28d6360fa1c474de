//! What a chat model is asked, and how its replies are checked. Nothing here does I/O.

mod benchmark;
pub(crate) mod follow_up;
mod prompt;
pub(crate) mod rating;
pub(crate) mod topic;

pub use benchmark::{LabelledAnswer, MIN_PRECISION_PERCENT, MIN_RECALL_PERCENT, RatingAccuracy};
pub use prompt::ChatPrompt;
