//! Maps a clarifying question to a topic.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::prompt::{ChatPrompt, TEMPLATES, parse_reply, truncate_text};
use crate::topics::ClarifyingTopic;

#[derive(Serialize)]
struct Input<'a> {
    /// Titles by id. The rules themselves are not sent.
    topics: BTreeMap<&'a str, &'a str>,
    candidate_question: &'a str,
}

#[derive(Deserialize)]
struct TopicResponse {
    topic: String,
}

pub fn create_prompt(question: &str) -> ChatPrompt {
    let topics: BTreeMap<&str, &str> =
        ClarifyingTopic::all().iter().map(|topic| (&*topic.id, &*topic.title)).collect();
    let ids: Vec<&str> = topics.keys().copied().chain(["none"]).collect();
    let input = Input { topics, candidate_question: truncate_text(question) };
    TEMPLATES.topic.create_prompt(&input, "topic", json!({ "type": "string", "enum": ids }))
}

/// Returns `None` if `reply` names no topic.
pub fn parse_topic(reply: &str) -> Result<Option<&'static ClarifyingTopic>> {
    let TopicResponse { topic: id } = parse_reply(reply)?;
    Ok(ClarifyingTopic::all().iter().find(|topic| topic.id.eq_ignore_ascii_case(id.trim())))
}
