//! `--voice`: the user's own programs for speaking, recording and transcribing.

mod command;
mod dictation;
mod recorder;
mod speaker;
mod transcriber;

use anyhow::Result;

pub use command::CommandTemplate;
pub use dictation::{Dictation, DictationState};
pub use speaker::Speaker;
pub use transcriber::Transcriber;

/// Each half works without the other.
#[derive(Default)]
pub struct Voice {
    pub speaker: Speaker,
    pub dictation: Option<Dictation>,
    /// What to tell the candidate at the start.
    pub notices: Vec<String>,
}

impl Voice {
    pub fn new(
        speak_command: Option<CommandTemplate>,
        record_command: Option<CommandTemplate>,
        transcriber: Option<Transcriber>,
    ) -> Result<Voice> {
        let mut notices = Vec::new();
        let speak_command =
            speak_command.or_else(|| CommandTemplate::find_installed(speaker::DEFAULT_COMMANDS));
        if speak_command.is_none() {
            notices.push(
                "No speech program was found: install espeak-ng, or give --speak-command.".into(),
            );
        }
        let record_command =
            record_command.or_else(|| CommandTemplate::find_installed(recorder::DEFAULT_COMMANDS));
        let mut dictation = None;
        notices.push(match (record_command, transcriber) {
            (_, None) => "To record your answers, give --transcribe-endpoint or --transcribe-command.".into(),
            (None, _) => "No recorder was found: install arecord or SoX, or give --record-command.".into(),
            (Some(record_command), Some(transcriber)) => {
                let notice = format!(
                    "Ctrl-R starts and stops a recording. Each will be sent to {transcriber}, and then deleted. Correct the text, and press Enter."
                );
                dictation = Some(Dictation::new(record_command, transcriber)?);
                notice
            }
        });
        Ok(Voice { speaker: Speaker::new(speak_command), dictation, notices })
    }
}
