//! Reads the candidate's lines: with a line editor in a terminal, or as they are from a pipe.

use std::io::{self, BufRead, IsTerminal, Read, Write};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use interview::parse_command;

use super::editor::{InputEvent, LineEditor, MAX_LINE_BYTES};
use crate::terminal::{is_interactive, print, println, supports_cursor_control, wrap};

/// More than any session needs, so that an endless pipe is refused.
const MAX_PIPED_LINES: usize = 500;

pub enum Console {
    Editor(LineEditor),
    Plain(StdinLineReader),
}

impl Console {
    pub fn open() -> Console {
        if supports_cursor_control() {
            Console::Editor(LineEditor::default())
        } else {
            Console::Plain(StdinLineReader::start())
        }
    }

    /// Shows `prompt`, and waits up to `timeout` for a line.
    pub fn poll(&mut self, prompt: &str, timeout: Duration) -> Result<InputEvent> {
        match self {
            Console::Editor(editor) => editor.poll(prompt, timeout),
            Console::Plain(reader) => reader.poll(prompt, timeout),
        }
    }

    /// Prints `text` and a line break, without losing a half-typed line.
    pub fn print(&mut self, text: &str) -> Result<()> {
        match self {
            Console::Editor(editor) => return editor.print(text),
            Console::Plain(reader) => reader.end_prompt(),
        }
        println!("{text}");
        Ok(())
    }

    /// Returns true if the next line already has text, which `insert_text` would add to.
    pub fn has_text(&self) -> bool {
        match self {
            Console::Editor(editor) => editor.has_text(),
            Console::Plain(reader) => reader.offered_line.is_some(),
        }
    }

    /// Appends `text` to the next line, for the candidate to accept or correct.
    pub fn insert_text(&mut self, text: &str) -> Result<()> {
        match self {
            Console::Editor(editor) => editor.insert_text(text),
            Console::Plain(_) if text.is_empty() => {}
            Console::Plain(reader) => {
                let earlier_text = reader.offered_line.take().unwrap_or_default();
                let text = format!("{earlier_text} {text}").trim().to_owned();
                reader.offered_line = Some(text.clone());
                self.print(&wrap(&format!(
                    "Heard: {text}\nPress Enter to accept that, or type a corrected line."
                )))?;
            }
        }
        Ok(())
    }

    /// Returns the line to submit when `line` is entered, which accepts or replaces inserted text.
    pub fn resolve_line(&mut self, line: String) -> String {
        let Console::Plain(reader) = self else { return line };
        match reader.offered_line.take() {
            Some(offered_line) if line.is_empty() => offered_line,
            // These commands are no correction, and must not discard the answer.
            Some(offered_line) if ["done", "finish", "quit"].contains(&&*parse_command(&line)) => {
                reader.queued_line = Some(line);
                offered_line
            }
            _ => line,
        }
    }

    /// Lets other code write to the terminal, and Ctrl-C interrupt it, until the next poll.
    pub fn suspend(&mut self) -> Result<()> {
        match self {
            Console::Editor(editor) => return editor.suspend(),
            Console::Plain(reader) => reader.end_prompt(),
        }
        Ok(())
    }
}

pub struct StdinLineReader {
    lines: Receiver<io::Result<Vec<u8>>>,
    line_count: usize,
    is_at_prompt: bool,
    /// What an empty line stands for.
    offered_line: Option<String>,
    /// A line that has been read, for the next poll.
    queued_line: Option<String>,
}

impl StdinLineReader {
    fn start() -> StdinLineReader {
        let (sender, lines) = mpsc::sync_channel(0);
        thread::spawn(move || {
            loop {
                let mut line = Vec::new();
                let result =
                    io::stdin().lock().take(MAX_LINE_BYTES as u64 + 1).read_until(b'\n', &mut line);
                if matches!(result, Ok(0)) || sender.send(result.map(|_| line)).is_err() {
                    return;
                }
            }
        });
        StdinLineReader {
            lines,
            line_count: 0,
            is_at_prompt: false,
            offered_line: None,
            queued_line: None,
        }
    }

    fn poll(&mut self, prompt: &str, timeout: Duration) -> Result<InputEvent> {
        if let Some(line) = self.queued_line.take() {
            return Ok(InputEvent::Line(line));
        }
        if !std::mem::replace(&mut self.is_at_prompt, true) {
            print!("{prompt}");
            // A closed pipe is not an error, as in `print!`.
            _ = io::stdout().flush();
        }
        let bytes = match self.lines.recv_timeout(timeout) {
            Ok(result) => result.context("failed to read standard input")?,
            Err(RecvTimeoutError::Timeout) => return Ok(InputEvent::Pending),
            Err(RecvTimeoutError::Disconnected) => return Ok(InputEvent::End),
        };
        self.line_count += 1;
        ensure!(
            bytes.len() <= MAX_LINE_BYTES,
            "a line of input is longer than {MAX_LINE_BYTES} bytes"
        );
        let is_typed = io::stdin().is_terminal();
        ensure!(
            is_typed || self.line_count <= MAX_PIPED_LINES,
            "the input has more than {MAX_PIPED_LINES} lines"
        );
        let line = String::from_utf8_lossy(&bytes).replace('\u{feff}', "").trim().to_owned();
        self.is_at_prompt = false;
        if !is_interactive() {
            // No terminal has echoed the line.
            println!("{}", line.replace(char::is_control, " "));
        }
        Ok(InputEvent::Line(line))
    }

    fn end_prompt(&mut self) {
        if std::mem::take(&mut self.is_at_prompt) {
            println!();
        }
    }
}
