//! A line editor that is polled, so that its prompt can show a clock and output can appear above it.

use std::io::{self, Write};
use std::time::Duration;

use anyhow::Result;
use crossterm::cursor::{MoveToColumn, MoveUp};
use crossterm::event::{self, Event, KeyCode, KeyEvent, KeyModifiers};
use crossterm::style::Print;
use crossterm::terminal::{Clear, ClearType};
use tui_input::{Input, InputRequest};
use unicode_width::UnicodeWidthChar;

use crate::terminal::{NEXT, RawMode, Viewport, apply_style, print};

pub const MAX_LINE_BYTES: usize = 8_000;

pub enum InputEvent {
    Line(String),
    /// Ctrl-R, which starts or stops a recording.
    Record,
    /// No complete line has arrived yet.
    Pending,
    /// The end of the input, Ctrl-C or Ctrl-D.
    End,
}

#[derive(Default)]
pub struct LineEditor {
    buffer: Input,
    history: Vec<String>,
    /// How many lines back in `history` the buffer is, or 0 for a new line.
    history_depth: usize,
    /// The new line, kept while the buffer shows an earlier one.
    unfinished_line: String,
    /// What is on the screen now.
    frame: Option<Frame>,
    raw_mode: Option<RawMode>,
}

#[derive(PartialEq)]
struct Frame {
    rows: Vec<String>,
    cursor_row: usize,
    cursor_column: usize,
}

impl LineEditor {
    /// Shows `prompt` and the text so far, then handles the keys that arrive within `timeout`.
    pub fn poll(&mut self, prompt: &str, mut timeout: Duration) -> Result<InputEvent> {
        if self.raw_mode.is_none() {
            self.raw_mode = Some(RawMode::enable()?);
        }
        self.draw(prompt)?;
        while event::poll(std::mem::take(&mut timeout))? {
            let Event::Key(key) = event::read()? else { continue };
            match (key.code, key.modifiers == KeyModifiers::CONTROL) {
                _ if key.is_release() => {}
                // A line that was typed ahead, outside raw mode, ends in Ctrl-J.
                (KeyCode::Enter, _) | (KeyCode::Char('j'), true) => {
                    return self.accept_line(prompt);
                }
                (KeyCode::Char('c'), true) => return Ok(InputEvent::End),
                (KeyCode::Char('r'), true) => return Ok(InputEvent::Record),
                (KeyCode::Char('d'), true) if self.buffer.value().is_empty() => {
                    return Ok(InputEvent::End);
                }
                (KeyCode::Up, _) => self.recall_line(self.history_depth + 1),
                (KeyCode::Down, _) => self.recall_line(self.history_depth.saturating_sub(1)),
                _ => self.edit_buffer(key),
            }
        }
        Ok(InputEvent::Pending)
    }

    /// Prints `text` in place of the prompt. The next poll draws the prompt and the buffer below it.
    pub fn print(&mut self, text: &str) -> Result<()> {
        self.erase_prompt()?;
        // In raw mode a line feed does not return the cursor to the first column.
        print!("{}\r\n", text.replace('\n', "\r\n"));
        Ok(())
    }

    /// Erases the prompt and leaves raw mode until the next poll. The buffer is kept.
    pub fn suspend(&mut self) -> Result<()> {
        self.erase_prompt()?;
        self.raw_mode = None;
        Ok(())
    }

    pub fn has_text(&self) -> bool {
        !self.buffer.value().is_empty()
    }

    /// Appends `text` to the buffer, where it can be edited.
    pub fn insert_text(&mut self, text: &str) {
        self.buffer = Input::new(format!("{} {text}", self.buffer.value()).trim().to_owned());
    }

    fn accept_line(&mut self, prompt: &str) -> Result<InputEvent> {
        let line = self.buffer.value_and_reset();
        self.print(&format!("{}{line}", apply_style(NEXT, prompt)))?;
        self.history.extend((!line.is_empty()).then(|| line.clone()));
        self.history_depth = 0;
        Ok(InputEvent::Line(line))
    }

    fn recall_line(&mut self, depth: usize) {
        let Some(index) = self.history.len().checked_sub(depth) else { return };
        if self.history_depth == 0 {
            self.unfinished_line = self.buffer.value().to_owned();
        }
        self.buffer = Input::new(self.history.get(index).unwrap_or(&self.unfinished_line).clone());
        self.history_depth = depth;
    }

    fn edit_buffer(&mut self, key: KeyEvent) {
        use KeyCode::{Backspace, Char, Delete, End, Home, Left, Right, Tab};
        let (control, alt) =
            (key.modifiers == KeyModifiers::CONTROL, key.modifiers == KeyModifiers::ALT);
        let request = match (key.code, control, alt) {
            (Left, true, _) | (Left | Char('b'), _, true) => InputRequest::GoToPrevWord,
            (Right, true, _) | (Right | Char('f'), _, true) => InputRequest::GoToNextWord,
            (Left, ..) | (Char('b'), true, _) => InputRequest::GoToPrevChar,
            (Right, ..) | (Char('f'), true, _) => InputRequest::GoToNextChar,
            (Home, ..) | (Char('a'), true, _) => InputRequest::GoToStart,
            (End, ..) | (Char('e'), true, _) => InputRequest::GoToEnd,
            (Char('w'), true, _) | (Backspace, _, true) => InputRequest::DeletePrevWord,
            (Backspace, ..) | (Char('h'), true, _) => InputRequest::DeletePrevChar,
            (Delete, ..) | (Char('d'), true, _) => InputRequest::DeleteNextChar,
            (Char('u'), true, _) => InputRequest::DeleteLine,
            (Char('k'), true, _) => InputRequest::DeleteTillEnd,
            (Char('y'), true, _) => InputRequest::Yank,
            _ if self.buffer.value().len() >= MAX_LINE_BYTES => return,
            (Tab, ..) => InputRequest::InsertChar(' '),
            (Char(character), false, false) if !character.is_control() => {
                InputRequest::InsertChar(character)
            }
            _ => return,
        };
        self.buffer.handle(request);
    }

    fn draw(&mut self, prompt: &str) -> Result<()> {
        let frame = lay_out_frame(prompt, &self.buffer, Viewport::detect());
        if self.frame.as_ref() == Some(&frame) {
            return Ok(());
        }
        self.erase_prompt()?;
        print!("{}", frame.rows.join("\r\n"));
        move_cursor(frame.rows.len() - 1 - frame.cursor_row, frame.cursor_column)?;
        self.frame = Some(frame);
        Ok(io::stdout().flush()?)
    }

    fn erase_prompt(&mut self) -> Result<()> {
        if let Some(frame) = self.frame.take() {
            move_cursor(frame.cursor_row, 0)?;
            // At the top left corner, some terminals would take the erasure for a clear screen.
            crossterm::execute!(
                io::stdout(),
                Print(' '),
                Clear(ClearType::FromCursorDown),
                MoveToColumn(0)
            )?;
        }
        Ok(())
    }
}

fn move_cursor(rows_up: usize, column: usize) -> io::Result<()> {
    if rows_up > 0 {
        crossterm::queue!(io::stdout(), MoveUp(rows_up as u16))?;
    }
    crossterm::queue!(io::stdout(), MoveToColumn(column as u16))
}

/// Breaks the prompt and the buffer into rows, and keeps as many around the cursor as fit.
fn lay_out_frame(prompt: &str, buffer: &Input, viewport: Viewport) -> Frame {
    // The last column stays free, because terminals differ in when they wrap from it.
    let max_width = viewport.columns.saturating_sub(1).max(2);
    let prompt = format!("{prompt:.max_width$}");
    let (mut rows, mut width) = (vec![apply_style(NEXT, &prompt)], prompt.len());
    let mut cursor = (0, width);
    for (index, character) in buffer.value().chars().enumerate() {
        let character_width = character.width().unwrap_or(0);
        if width + character_width > max_width {
            rows.push(String::new());
            width = 0;
        }
        let row = rows.len() - 1;
        rows[row].push(character);
        width += character_width;
        if index < buffer.cursor() {
            cursor = (row, width);
        }
    }
    let first_row = (cursor.0 + 1).saturating_sub(viewport.rows);
    let rows = rows.into_iter().skip(first_row).take(viewport.rows).collect();
    Frame { rows, cursor_row: cursor.0 - first_row, cursor_column: cursor.1 }
}
