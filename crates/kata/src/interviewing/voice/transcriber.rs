//! Turns a recording into one line of text.

use std::fmt;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use interview::TRANSCRIPTION_PROMPT;
use runner::{Limits, supervise};

use super::command::CommandTemplate;
use crate::interviewing::editor::MAX_LINE_BYTES;
use crate::interviewing::http::{Endpoint, RequestBody};
use crate::interviewing::screen::sanitize_text;

pub enum Transcriber {
    Endpoint(Endpoint),
    /// A command that prints the text, and its timeout.
    Command(CommandTemplate, Duration),
}

impl Transcriber {
    /// The text is empty if no speech was recognised.
    pub fn transcribe_file(&self, path: &Path) -> Result<String> {
        let text = match self {
            Transcriber::Endpoint(endpoint) => {
                let fields = &[
                    ("model", &*endpoint.settings.model),
                    ("language", "en"),
                    ("prompt", TRANSCRIPTION_PROMPT),
                    ("response_format", "json"),
                ];
                let reply =
                    endpoint.post("audio/transcriptions", RequestBody::Audio { path, fields })?;
                endpoint.sanitize(
                    reply["text"].as_str().context("the reply is malformed: it has no text")?,
                )
            }
            Transcriber::Command(template, timeout) => {
                let limits = Limits { timeout: *timeout, ..Limits::default() };
                let output = supervise(&mut template.create_command(Some(path)), &limits)?;
                template.check_status(output.status, &output.stderr)?;
                sanitize_text(&output.stdout)
            }
        };
        ensure!(text.len() <= MAX_LINE_BYTES, "the text is longer than {MAX_LINE_BYTES} bytes");
        // whisper.cpp prints timestamps and marks such as `[BLANK_AUDIO]` in brackets.
        let speech = text.split(['[', ']']).step_by(2);
        Ok(speech.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" "))
    }
}

impl fmt::Display for Transcriber {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Transcriber::Endpoint(endpoint) => endpoint.fmt(formatter),
            Transcriber::Command(template, _) => {
                write!(formatter, "the program {}", template.get_program())
            }
        }
    }
}
