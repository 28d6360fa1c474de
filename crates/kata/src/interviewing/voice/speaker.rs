//! Reads lines aloud in the background.

use std::io::{Seek, Write};
use std::thread;

use anyhow::Result;
use interview::TranscriptLine;
use runner::{Cancellation, Limits, supervise_with_stdin};

use super::command::CommandTemplate;
use crate::terminal::{BackgroundJob, POLL_INTERVAL};

/// Each reads its text from standard input.
pub const DEFAULT_COMMANDS: &[&str] = if cfg!(windows) {
    &["powershell -NoProfile -Command 'Add-Type -AssemblyName System.Speech; \
       (New-Object System.Speech.Synthesis.SpeechSynthesizer).Speak([Console]::In.ReadToEnd())'"]
} else if cfg!(target_os = "macos") {
    &["say -f -"]
} else {
    &["espeak-ng --stdin", "espeak --stdin"]
};

#[derive(Default)]
pub struct Speaker {
    /// `None` if there is no speech program, or it has failed.
    command: Option<CommandTemplate>,
    queued_text: String,
    job: Option<BackgroundJob<Result<()>>>,
}

impl Speaker {
    pub fn new(command: Option<CommandTemplate>) -> Speaker {
        Speaker { command, ..Speaker::default() }
    }

    pub fn enqueue_line(&mut self, line: &TranscriptLine) {
        if self.command.is_some() {
            self.queued_text.extend(line.format_speech().map(|speech| speech + "\n"));
        }
    }

    /// Starts on the queued lines once the earlier ones have been spoken. Does not block.
    /// After an error, nothing more is spoken.
    pub fn poll(&mut self) -> Result<()> {
        if let Some(result) = self.job.as_mut().and_then(BackgroundJob::poll) {
            self.job = None;
            result.inspect_err(|_| self.command = None)?;
        }
        if let Some(command) =
            self.command.as_ref().filter(|_| self.job.is_none() && !self.queued_text.is_empty())
        {
            let (command, text) = (command.clone(), std::mem::take(&mut self.queued_text));
            self.job = Some(BackgroundJob::spawn(move |cancellation| {
                speak_text(&command, &text, cancellation)
            }));
        }
        Ok(())
    }

    pub fn wait_until_silent(&mut self) -> Result<()> {
        self.poll()?;
        while self.job.is_some() {
            thread::sleep(POLL_INTERVAL);
            self.poll()?;
        }
        Ok(())
    }

    pub fn interrupt(&mut self) {
        self.queued_text.clear();
        self.job = None;
    }
}

fn speak_text(command: &CommandTemplate, text: &str, cancellation: &Cancellation) -> Result<()> {
    let mut input = tempfile::tempfile()?;
    input.write_all(text.as_bytes())?;
    input.rewind()?;
    let limits = Limits { cancellation: cancellation.clone(), ..Limits::default() };
    let output = supervise_with_stdin(&mut command.create_command(None), input.into(), &limits)?;
    command.check_status(output.status, &output.stderr)
}
