//! Single keys, and yes-or-no questions.

use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::{env, thread};

use anyhow::{Context, Result};
use crossterm::cursor::MoveTo;
use crossterm::event::{self, Event, KeyCode, KeyModifiers};
use crossterm::terminal::{Clear, ClearType, disable_raw_mode, enable_raw_mode};

use super::text::wrap;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Key {
    Char(char),
    Up,
    Down,
    PageUp,
    PageDown,
    Escape,
    /// Ctrl-C, Ctrl-D, or the loss of the terminal.
    Interrupt,
    Resize,
}

/// Passes each key to `handle_key` on another thread, until that returns false.
pub fn spawn_key_reader(handle_key: impl Fn(Key) -> bool + Send + 'static) {
    thread::spawn(move || while handle_key(read_key()) {});
}

fn read_key() -> Key {
    loop {
        match event::read() {
            Err(_) => return Key::Interrupt,
            Ok(Event::Resize(..)) => return Key::Resize,
            Ok(Event::Key(key)) if key.is_press() => {
                match (key.code, key.modifiers.contains(KeyModifiers::CONTROL)) {
                    (KeyCode::Char('c' | 'd'), true) => return Key::Interrupt,
                    (KeyCode::Char(character), false) => return Key::Char(character),
                    (KeyCode::Up, _) => return Key::Up,
                    (KeyCode::Down | KeyCode::Enter, _) => return Key::Down,
                    (KeyCode::PageUp, _) => return Key::PageUp,
                    (KeyCode::PageDown, _) => return Key::PageDown,
                    (KeyCode::Esc, _) => return Key::Escape,
                    _ => {}
                }
            }
            Ok(_) => {}
        }
    }
}

/// Keeps the terminal in raw mode until it is dropped or a signal terminates the process.
pub struct RawMode(());

impl RawMode {
    pub fn enable() -> Result<RawMode> {
        static HAS_CLEANUP: AtomicBool = AtomicBool::new(false);
        if !HAS_CLEANUP.swap(true, Ordering::Relaxed) {
            runner::register_signal_cleanup(|| drop(RawMode(())))?;
        }
        enable_raw_mode().context("failed to enable terminal raw mode")?;
        Ok(RawMode(()))
    }

    /// Replaces the content of the screen with `text`.
    pub fn draw(&self, text: &str) -> Result<()> {
        crossterm::execute!(io::stdout(), MoveTo(0, 0), Clear(ClearType::FromCursorDown))?;
        // In raw mode a line feed does not return the cursor to the first column.
        anstream::print!("{}", text.replace('\n', "\r\n"));
        Ok(io::stdout().flush()?)
    }
}

impl Drop for RawMode {
    fn drop(&mut self) {
        // This fails only if the terminal is closed.
        _ = disable_raw_mode();
    }
}

/// Returns true if both standard input and standard output are terminals.
pub fn is_interactive() -> bool {
    io::stdin().is_terminal() && io::stdout().is_terminal()
}

/// Like [`is_interactive`], but false for a dumb terminal, which has no cursor control.
pub fn supports_cursor_control() -> bool {
    is_interactive() && env::var_os("TERM").is_none_or(|name| name != "dumb")
}

/// Prints `question`, and returns true if the answer is `y` or `yes`.
pub fn ask_confirmation(question: &str) -> Result<bool> {
    anstream::print!("{} ", wrap(&format!("{question} [y/N]")));
    io::stdout().flush()?;
    let mut answer = String::new();
    io::stdin().read_line(&mut answer)?;
    Ok(matches!(answer.trim().to_lowercase().as_str(), "y" | "yes"))
}
