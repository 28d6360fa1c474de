//! The messages of a request, from `data/prompts.toml`, and the JSON in a reply.

use std::sync::LazyLock;

use anyhow::{Context, Result};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

/// The limit on each of the candidate's answer and code, so that a prompt fits 4,096 tokens.
const MAX_TEXT_BYTES: usize = 6_000;

pub static TEMPLATES: LazyLock<Templates> = LazyLock::new(|| {
    toml::from_str(include_str!("../../data/prompts.toml")).expect("prompts.toml is valid")
});

#[derive(Deserialize)]
pub struct Templates {
    pub topic: Template,
    pub follow_up: Template,
    pub rating: Template,
}

#[derive(Deserialize)]
pub struct Template {
    instructions: String,
    #[serde(default)]
    examples: Vec<Example>,
}

#[derive(Deserialize)]
struct Example {
    input: String,
    reply: String,
}

#[derive(Debug, Serialize)]
pub struct ChatPrompt {
    /// In the form of the chat completions API.
    pub messages: Vec<Value>,
    /// The JSON Schema of the reply.
    pub schema: Value,
}

impl Template {
    /// Returns a prompt for `input`, whose reply is an object with the one property `name`.
    pub fn create_prompt(&self, input: &impl Serialize, name: &str, schema: Value) -> ChatPrompt {
        let create_message = |role, content: &str| json!({ "role": role, "content": content });
        let mut messages = vec![create_message("system", &self.instructions)];
        for Example { input, reply } in &self.examples {
            messages.extend([create_message("user", input), create_message("assistant", reply)]);
        }
        let input = serde_json::to_string(input).expect("the input has no unusual map keys");
        // A server would read `<|im_end|>` in the candidate's text as the end of the message.
        messages.push(create_message("user", &input.replace("<|", "< |")));
        let schema = json!({ "type": "object", "properties": { name: schema }, "required": [name], "additionalProperties": false });
        ChatPrompt { messages, schema }
    }
}

pub fn truncate_text(text: &str) -> &str {
    &text[..text.floor_char_boundary(MAX_TEXT_BYTES)]
}

/// Parses the JSON object in `reply`, which may be inside prose or a Markdown fence.
pub fn parse_reply<T: DeserializeOwned>(reply: &str) -> Result<T> {
    let parse =
        |start: usize| serde_json::Deserializer::from_str(&reply[start..]).into_iter().next()?.ok();
    reply.find('{').and_then(parse).context("the reply is malformed: it is not the requested JSON")
}
