//! The chat completions API.

use anyhow::{Context, Result, ensure};
use interview::ChatPrompt;
use serde_json::{Value, json};

use crate::interviewing::http::{Endpoint, HttpError, RequestBody};

const ROUTE: &str = "chat/completions";
/// A reply needs under 200 tokens. The rest is for a model that reasons first.
const MAX_TOKENS: usize = 2_048;

pub struct ChatClient {
    pub endpoint: Endpoint,
    /// False once the server has refused `max_tokens`, `temperature` or `response_format`.
    sends_options: bool,
}

pub struct Completion {
    pub text: String,
    /// The server's own name for the model. llama.cpp ignores the name in the request.
    pub served_model: String,
    /// Whether the reply was cut off at the token limit.
    is_truncated: bool,
}

impl ChatClient {
    pub fn new(endpoint: Endpoint) -> ChatClient {
        ChatClient { endpoint, sends_options: true }
    }

    pub fn request_completion(&mut self, prompt: &ChatPrompt) -> Result<Completion> {
        let mut body = json!({ "model": self.endpoint.settings.model, "messages": prompt.messages, "stream": false });
        if self.sends_options {
            body["max_tokens"] = json!(MAX_TOKENS);
            body["temperature"] = json!(0);
            body["response_format"] = json!({ "type": "json_schema", "json_schema": { "name": "reply", "schema": prompt.schema } });
        }
        match self.endpoint.post(ROUTE, RequestBody::Json(&body)) {
            // OpenAI's reasoning models refuse the first two options, and some servers the third.
            Err(error)
                if self.sends_options
                    && matches!(
                        error.downcast_ref(),
                        Some(HttpError { status: 400 | 422, .. })
                    ) =>
            {
                self.sends_options = false;
                // If the request fails without the options too, they were not the cause.
                self.request_completion(prompt).inspect_err(|_| self.sends_options = true)
            }
            result => self.parse_completion(&result?),
        }
    }

    fn parse_completion(&self, reply: &Value) -> Result<Completion> {
        let choice = &reply["choices"][0];
        let message = choice
            .get("message")
            .context("the reply is malformed: it has no choices[0].message")?;
        let content = message["content"].as_str().unwrap_or_default();
        // Some servers leave a model's reasoning in the content.
        let content = content.rsplit("</think>").next().unwrap_or_default();
        Ok(Completion {
            text: self.endpoint.sanitize(content),
            served_model: self.endpoint.sanitize(reply["model"].as_str().unwrap_or_default()),
            is_truncated: choice["finish_reason"] == "length",
        })
    }
}

impl Completion {
    pub fn get_complete_text(&self) -> Result<&str> {
        ensure!(!self.is_truncated, "the reply did not end within the token limit");
        ensure!(!self.text.trim().is_empty(), "the reply is empty");
        Ok(&self.text)
    }
}
