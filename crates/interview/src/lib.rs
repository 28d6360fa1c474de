//! The mock interview and the quiz, without a terminal.
//!
//! A [`Round`] is a state machine. Its front end passes it the time and the candidate's lines,
//! judges the [`Attempt`] when asked to, and shows what the round appends to its transcript. All
//! of its state is in a [`Record`], which a [`Store`] saves and a [`Scorecard`] is computed from.
//! A drill and a quiz are rounds with other agendas.
//!
//! An open [`Question`] is matched against patterns, which only suggest. A [`Probe`] has a
//! computed answer, and is scored. The [`QuizHistory`] schedules both for review.
//!
//! With a chat model, the round also waits for the front end to send a [`ChatPrompt`], and checks
//! the reply before any of it reaches the transcript.
//!
//! What the interviewer says is in the TOML files of `data/`.

mod agenda;
mod attempt;
mod chat;
mod evaluation;
mod history;
mod languages;
mod migration;
mod mutation;
mod parse;
mod pattern;
mod probe;
mod question;
mod record;
mod round;
mod scorecard;
mod script;
mod sheets;
mod speech;
mod store;
mod topics;

pub use attempt::Attempt;
pub use chat::{
    ChatPrompt, LabelledAnswer, MIN_PRECISION_PERCENT, MIN_RECALL_PERCENT, RatingAccuracy,
};
pub use history::{QuizHistory, QuizItem, Schedule};
pub use languages::get_example_path;
pub use mutation::{MutationRun, serve_ring};
pub use parse::{is_printable, parse_command};
pub use probe::{Expected, Grade, Instance, Probe, Template, Unit};
pub use question::{AnswerAnalysis, FalseClaim, Level, Question};
pub use record::{
    LineKind, MutationReport, OwnTests, Rating, Record, Report, RoundMode, Setup, Step,
    TranscriptLine, format_clock,
};
pub use round::{ModelRole, Round, format_feedback};
pub use scorecard::{Advice, Criterion, Scorecard, Section, Source, render_history};
pub use script::{Form, SCRIPT, Task};
pub use sheets::{render_partner_sheet, render_review_sheet};
pub use speech::TRANSCRIPTION_PROMPT;
pub use store::{SessionLock, Store};
pub use topics::ClarifyingTopic;
