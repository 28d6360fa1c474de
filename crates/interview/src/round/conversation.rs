//! The steps that involve a chat model. Each has an offline outcome, for when the model fails.

use anyhow::Result;

use super::answers::challenge_claims;
use super::clarify;
use super::flow::Flow;
use crate::chat::follow_up::{FollowUp, FollowUpContext};
use crate::chat::{ChatPrompt, rating, topic};
use crate::parse::parse_command;
use crate::question::{FalseClaim, Question};
use crate::record::{Answer, LineKind, ModelRating, Record, Step};
use crate::script::SCRIPT;

/// How far a round relies on a chat model.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ModelRole {
    Absent,
    /// It converses, and its ratings are suggestions.
    Adviser,
    /// It converses, and its ratings count toward the level.
    Rater,
}

/// Inserts the model's steps after the current step, which has just answered the question `id`.
pub fn plan_steps(record: &mut Record, id: &str, role: ModelRole) {
    let Some(answer) = record.answers.get_mut(id) else { return };
    if answer.is_skipped || answer.text.is_empty() {
        // Otherwise silence would score better than a weak answer. Once the model has failed, an
        // answer with no text may have been given aloud, but a skip still makes no key point.
        let is_counted =
            role == ModelRole::Rater || (answer.is_skipped && record.has_checked_model);
        answer.model_rating = is_counted.then(|| ModelRating { is_counted, points: Vec::new() });
    } else if role != ModelRole::Absent {
        record.agenda.insert(1, Step::RateAnswer(id.to_owned()));
        record.agenda.insert(1, Step::RequestFollowUp(Some(id.to_owned())));
    }
}

pub fn create_prompt(record: &Record) -> Option<ChatPrompt> {
    if let Some(question) = &record.unmatched_question {
        return Some(topic::create_prompt(question));
    }
    match record.agenda.front()? {
        Step::RequestFollowUp(id) => {
            Some(FollowUpContext::new(record, id.as_deref()).create_prompt())
        }
        Step::RateAnswer(id) => {
            Some(rating::create_prompt(Question::get(id), &get_rated_text(record, id)))
        }
        _ => None,
    }
}

/// Applies the reply to [`create_prompt`]'s prompt. On an error, `record` is unchanged.
pub fn handle_reply(record: &mut Record, reply: &str, role: ModelRole) -> Result<Flow> {
    if record.unmatched_question.is_some() {
        clarify::resolve_question(record, topic::parse_topic(reply)?);
        return Ok(Flow::Stay);
    }
    match record.agenda.front().cloned() {
        Some(Step::RequestFollowUp(question_id)) => {
            match FollowUpContext::new(record, question_id.as_deref()).check_reply(reply)? {
                FollowUp::Accepted(text) => {
                    record.agenda.insert(1, Step::AnswerFollowUp { question_id, text })
                }
                FollowUp::Withheld(reason) => {
                    record.push_note(format!("The model's follow-up is not shown: {reason}."))
                }
            }
        }
        Some(Step::RateAnswer(id)) => {
            let points =
                rating::parse_rating(Question::get(&id), &get_rated_text(record, &id), reply)?;
            let rating = ModelRating { is_counted: role == ModelRole::Rater, points };
            record.answers.entry(id).and_modify(|answer| answer.model_rating = Some(rating));
        }
        _ => return Ok(Flow::Stay),
    }
    Ok(Flow::Advance)
}

/// Continues as the offline interviewer would.
pub fn skip_prompt(record: &mut Record) -> Flow {
    if record.unmatched_question.is_some() {
        clarify::resolve_question(record, None);
    } else if record.is_waiting_for_model() {
        return Flow::Advance;
    }
    Flow::Stay
}

pub fn show_follow_up(record: &mut Record, text: &str) {
    record.push_line(LineKind::Question, format!("Follow-up: {text}"));
    record.push_note(&SCRIPT.how_to_answer_model);
}

pub fn handle_follow_up_answer(record: &mut Record, question_id: Option<&str>, line: &str) -> Flow {
    if ["done", "skip"].contains(&&*parse_command(line)) {
        return Flow::Advance;
    }
    challenge_claims(record, &FalseClaim::find_general(line));
    if record.is_in_time(record.seconds)
        && let Some(answer) = question_id.and_then(|id| record.answers.get_mut(id))
    {
        answer.follow_up_lines.push(line.to_owned());
    }
    Flow::Stay
}

fn get_rated_text(record: &Record, id: &str) -> String {
    let Answer { text, mut follow_up_lines, .. } =
        record.answers.get(id).cloned().unwrap_or_default();
    follow_up_lines.insert(0, text);
    follow_up_lines.join("\n")
}
