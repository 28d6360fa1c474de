//! What the recording key does: start, then stop and transcribe, and retry after a failure.

use anyhow::{Context, Result, ensure};

use super::command::CommandTemplate;
use super::recorder::{Recorder, Recording, RecordingDirectory};
use super::transcriber::Transcriber;

#[derive(Default)]
pub enum DictationState {
    #[default]
    Idle,
    Recording(Recorder),
    /// The transcription failed. The recording is kept for one more try.
    Untranscribed(Recording),
}

pub struct Dictation {
    pub state: DictationState,
    record_command: CommandTemplate,
    transcriber: Transcriber,
    directory: RecordingDirectory,
}

impl Dictation {
    pub fn new(record_command: CommandTemplate, transcriber: Transcriber) -> Result<Dictation> {
        let directory =
            RecordingDirectory::create().context("failed to create a directory for recordings")?;
        Ok(Dictation { state: DictationState::Idle, record_command, transcriber, directory })
    }

    /// Moves to the next state. Returns the text and its length in seconds, if that transcribed one.
    pub fn toggle_recording(&mut self) -> Result<Option<(String, f64)>> {
        let (recording, is_retry) = match std::mem::take(&mut self.state) {
            DictationState::Idle => {
                let recorder = Recorder::start(&self.record_command, &self.directory);
                self.state = DictationState::Recording(recorder.context("Recording failed")?);
                return Ok(None);
            }
            DictationState::Recording(recorder) => {
                (recorder.stop(&self.record_command).context("Recording failed")?, false)
            }
            DictationState::Untranscribed(recording) => (recording, true),
        };
        let (result, seconds) =
            (self.transcriber.transcribe_file(&recording.path), recording.seconds);
        if result.is_err() && !is_retry {
            self.state = DictationState::Untranscribed(recording);
        }
        let text = result.context("Transcription failed")?;
        ensure!(!text.is_empty(), "No speech was recognised");
        Ok(Some((text, seconds)))
    }
}
