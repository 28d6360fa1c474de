//! The exchange of lines between a round and the candidate, by keyboard or by voice.

use std::time::Duration;

use anyhow::Result;
use interview::{LineKind, ModelRole, Round, RoundMode, Setup, TranscriptLine, parse_command};

use super::chat::ModelInterviewer;
use super::editor::InputEvent;
use super::input::Console;
use super::screen::format_line;
use super::settings::Settings;
use super::voice::{DictationState, Voice};
use crate::terminal::{Spinner, is_interactive, wrap};

const INPUT_TIMEOUT: Duration = Duration::from_millis(25);
const ROUND_COMMANDS: [&str; 8] =
    ["done", "skip", "finish", "help", "submit", "hint", "rules", "topics"];

pub struct Conversation {
    pub console: Console,
    model: Option<ModelInterviewer>,
    voice: Voice,
    /// The length of the recordings whose text is in the line being edited.
    spoken_seconds: Option<f64>,
}

impl Conversation {
    /// Checks `settings`, and sends nothing.
    pub fn new(settings: &Settings, setup: &Setup) -> Result<Conversation> {
        // A drill has no conversation, and a partner does the talking.
        let uses_model = setup.mode != RoundMode::Drill && !setup.has_partner;
        let endpoint = if uses_model { settings.create_chat_endpoint()? } else { None };
        Ok(Conversation {
            model: endpoint.map(ModelInterviewer::new).transpose()?,
            voice: settings.create_voice()?.unwrap_or_default(),
            console: Console::open(),
            spoken_seconds: None,
        })
    }

    pub fn get_model_role(&self) -> ModelRole {
        self.model.as_ref().map_or(ModelRole::Absent, ModelInterviewer::get_role)
    }

    /// Says what will be sent, and where.
    pub fn show_notices(&mut self, mode: RoundMode) -> Result<()> {
        let model_notice = self.model.as_ref().map(|model| model.format_notice(mode));
        let mut notices = model_notice.iter().chain(&self.voice.notices);
        notices.try_for_each(|notice| self.console.print(&wrap(notice)))
    }

    pub fn show_lines(&mut self, lines: &[TranscriptLine]) -> Result<()> {
        let state = self.voice.dictation.as_ref().map(|dictation| &dictation.state);
        let is_recording = matches!(state, Some(DictationState::Recording(_)));
        for line in lines.iter().filter(|line| line.kind != LineKind::Candidate) {
            self.console.print(&format_line(line.kind, &line.text))?;
            if !is_recording {
                self.voice.speaker.enqueue_line(line);
            }
        }
        // Piped input would interrupt every line at once.
        let speaker = &mut self.voice.speaker;
        let result = if is_interactive() { speaker.poll() } else { speaker.wait_until_silent() };
        self.report_speech_failure(result)
    }

    pub fn finish_speech(&mut self) -> Result<()> {
        let result = self.voice.speaker.wait_until_silent();
        self.report_speech_failure(result)
    }

    /// Returns false if the round was not waiting for the model.
    pub fn resolve_prompt(&mut self, round: &mut Round) -> Result<bool> {
        let Some(prompt) = round.get_pending_prompt() else { return Ok(false) };
        let Some(model) = self.model.as_mut().filter(|model| model.get_role() != ModelRole::Absent)
        else {
            round.skip_prompt();
            return Ok(true);
        };
        self.console.suspend()?;
        let spinner = Spinner::start("Waiting for the model, with the clock stopped");
        let note = model.resolve_prompt(round, &prompt);
        drop(spinner);
        note.iter().try_for_each(|note| self.console.print(&wrap(note)))?;
        Ok(true)
    }

    /// Waits briefly for input, and handles the keys that record.
    pub fn poll_input(&mut self, round: &mut Round) -> Result<InputEvent> {
        let Some(dictation) = &mut self.voice.dictation else {
            let event =
                self.console.poll(&format!("[{}] ", round.format_status()), INPUT_TIMEOUT)?;
            return Ok(self.interrupt_speech_on_line(event));
        };
        let suffix = match dictation.state {
            DictationState::Idle => "",
            DictationState::Recording(_) => ", recording",
            DictationState::Untranscribed(_) => {
                round.stop_clock();
                ", paused"
            }
        };
        let event =
            self.console.poll(&format!("[{}{suffix}] ", round.format_status()), INPUT_TIMEOUT)?;
        let is_finished = match &mut dictation.state {
            DictationState::Recording(recorder) => recorder.is_finished(),
            _ => false,
        };
        match (event, &mut dictation.state) {
            (InputEvent::Line(line), DictationState::Recording(_))
                if parse_command(&line) != "quit" =>
            {
                match parse_command(&line).as_str() {
                    "record" => {}
                    // Running the command would submit a transcript that nobody has checked.
                    command if ROUND_COMMANDS.contains(&command) => self.console.print(&wrap(&format!(
                        "`{command}` only stopped the recording. Enter the text, then type it again."
                    )))?,
                    _ => self.console.insert_text(&line)?,
                }
            }
            (InputEvent::Line(line), _) if parse_command(&line) == "record" => {}
            (InputEvent::Record, _) => {}
            (InputEvent::Pending, _) if is_finished => {}
            (InputEvent::Line(line), state) => {
                *state = DictationState::Idle;
                let event = InputEvent::Line(self.console.resolve_line(line));
                return Ok(self.interrupt_speech_on_line(event));
            }
            (event, _) => return Ok(self.interrupt_speech_on_line(event)),
        }
        self.toggle_recording(round)?;
        Ok(InputEvent::Pending)
    }

    /// Passes `line` to the round, with the length of any speech that it came from.
    pub fn submit_line(&mut self, round: &mut Round, line: &str) {
        match self.spoken_seconds.take() {
            Some(seconds) => round.handle_spoken_input(line, seconds),
            None => round.handle_input(line),
        }
    }

    fn toggle_recording(&mut self, round: &mut Round) -> Result<()> {
        let Some(dictation) = &mut self.voice.dictation else { return Ok(()) };
        // The microphone must not pick up the interviewer.
        self.voice.speaker.interrupt();
        self.console.suspend()?;
        let spinner = Spinner::start("Transcribing, with the clock stopped");
        let result = dictation.toggle_recording();
        drop(spinner);
        round.stop_clock();
        match result {
            Ok(None) => Ok(()),
            Ok(Some((text, seconds))) => {
                let earlier_seconds = self.spoken_seconds.filter(|_| self.console.has_text());
                self.spoken_seconds = Some(earlier_seconds.unwrap_or_default() + seconds);
                self.console.insert_text(&text)
            }
            Err(error) => {
                let mut action = "Type your answer, or record it again with Ctrl-R.";
                if let DictationState::Untranscribed(_) = dictation.state {
                    round.record_pause();
                    action = "The clock is stopped: Ctrl-R sends the recording again, or type your answer.";
                }
                self.console.print(&wrap(&format!("{error:#}. {action}")))
            }
        }
    }

    fn interrupt_speech_on_line(&mut self, event: InputEvent) -> InputEvent {
        if matches!(event, InputEvent::Line(_) | InputEvent::End) {
            self.voice.speaker.interrupt();
        }
        event
    }

    fn report_speech_failure(&mut self, result: Result<()>) -> Result<()> {
        let Err(error) = result else { return Ok(()) };
        self.console.print(&wrap(&format!("Speech failed: {error:#}. The rest is text only.")))
    }
}
