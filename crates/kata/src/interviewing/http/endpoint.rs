//! A model on a server that the user chose: its key, its errors, and making its text safe to show.

use std::time::Duration;
use std::{env, fmt};

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::curl::{Request, RequestBody};
use super::url::BaseUrl;
use crate::interviewing::screen::sanitize_text;

/// Any run of this many characters of a key is masked, since servers echo parts of one.
const KEY_FRAGMENT_LENGTH: usize = 8;
const MAX_MESSAGE_LENGTH: usize = 200;

#[derive(Clone, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct EndpointSettings {
    pub url: BaseUrl,
    pub model: String,
    /// The name of the environment variable that holds the key.
    pub key_env: Option<String>,
}

pub struct Endpoint {
    pub settings: EndpointSettings,
    key: Option<String>,
    timeout: Duration,
}

/// A status code other than 2xx, with the server's message.
#[derive(Debug)]
pub struct HttpError {
    pub status: u16,
    message: String,
}

impl Endpoint {
    /// Reads the key and checks that it is safe to send. Sends nothing.
    pub fn new(settings: EndpointSettings, timeout: Duration) -> Result<Endpoint> {
        let key = settings.key_env.as_deref().map(read_key).transpose()?;
        let EndpointSettings { url, model, .. } = &settings;
        ensure!(
            !model.is_empty() && sanitize_text(model) == *model,
            "the model's name is empty or not printable"
        );
        if let Some(key) = &key {
            ensure!(
                key.len() < KEY_FRAGMENT_LENGTH || !format!("{url} {model}").contains(key),
                "the URL or the model's name contains the key: remove it"
            );
            ensure!(
                url.is_https() || url.is_loopback(),
                "a key is not sent unencrypted to {url}: use https://"
            );
        }
        Ok(Endpoint { settings, key, timeout })
    }

    /// Sends `body` to `route`, and returns the JSON of a successful reply.
    pub fn post(&self, route: &str, body: RequestBody) -> Result<Value> {
        let url = &self.settings.url;
        let request = Request {
            url: format!("{url}/{route}"),
            key: self.key.as_deref(),
            bypasses_proxy: url.is_loopback(),
            timeout: self.timeout,
            body,
        };
        let (status, text) =
            request.send().map_err(|error| anyhow!(self.sanitize(&format!("{error:#}"))))?;
        let reply = serde_json::from_str::<Value>(&text);
        // OpenAI, Ollama and llama.cpp send `{"error": {"message": …}}`. whisper.cpp sends
        // `{"error": …}`, even with status 200.
        let error = reply.as_ref().map_or(&Value::Null, |reply| &reply["error"]);
        let is_success = (200..300).contains(&status);
        if !is_success || !error.is_null() {
            let message =
                self.sanitize(error["message"].as_str().or(error.as_str()).unwrap_or_default());
            bail!(HttpError {
                status,
                message: format!("{:.MAX_MESSAGE_LENGTH$}", message.replace('\n', " "))
            });
        }
        ensure!(!text.trim().is_empty(), "the reply is empty");
        reply.ok().context("the reply is malformed: it is not JSON")
    }

    /// Removes terminal escapes and the key from `text`, which came from the server.
    pub fn sanitize(&self, text: &str) -> String {
        let text = sanitize_text(text);
        let Some(key) = &self.key else { return text };
        let (mut masked, length) = (text.clone(), KEY_FRAGMENT_LENGTH.min(key.len()));
        for start in 0..=key.len() - length {
            for (index, _) in text.match_indices(&key[start..start + length]) {
                masked.replace_range(index..index + length, &"*".repeat(length));
            }
        }
        masked
    }
}

fn read_key(variable: &str) -> Result<String> {
    let key = env::var(variable).unwrap_or_default().trim().to_owned();
    // What does not look like a variable's name may be the key itself, given by mistake.
    let is_name = variable.contains('_')
        && variable.chars().all(|c| matches!(c, 'A'..='Z' | '0'..='9' | '_'));
    let name = if is_name { variable } else { "that was named" };
    ensure!(
        !key.is_empty(),
        "the environment variable {name} is not set: set it to the key, or use --offline"
    );
    ensure!(
        key.chars().all(|c| c.is_ascii_graphic()),
        "the environment variable {name} has a character that a key cannot have"
    );
    Ok(key)
}

impl fmt::Display for Endpoint {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} at {}", self.settings.model, self.settings.url)
    }
}

impl fmt::Display for HttpError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let cause = match self.status {
            300..=399 => "a redirect, which is not followed: give the final URL",
            401 | 403 => "the key is missing or was refused",
            404 => "there is no such model or URL",
            429 => "a rate limit or a quota was exceeded",
            500.. => "the server failed",
            _ => "the request was refused",
        };
        write!(formatter, "HTTP {}, {cause}", self.status)?;
        // A message about a key may show its first and last few characters.
        if self.message.is_empty() || [401, 403].contains(&self.status) {
            return Ok(());
        }
        write!(formatter, " ({})", self.message)
    }
}

impl std::error::Error for HttpError {}
