//! The state machine of a round. `engine` owns the agenda and the clock. Each kind of step has a
//! module of functions on the record, which return a `Flow`.

mod answers;
mod clarify;
mod coding;
mod conversation;
mod engine;
mod flow;
mod own_code;
mod probes;

pub use answers::format_feedback;
pub(crate) use answers::rate_answer;
pub use conversation::ModelRole;
pub use engine::Round;
