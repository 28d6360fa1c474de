//! Shows text that is taller than the terminal in the user's pager, as git does.

use std::env;
use std::io::{self, Write};
use std::process::{Child, Command, Stdio};
use std::sync::Mutex;

use anstream::AutoStream;
use anyhow::{Context, Result};

use super::keyboard::supports_cursor_control;
use super::text::Viewport;

/// Defaults for `less`: exit if the text fits, show colours, and leave the text on the screen.
const LESS_VARIABLES: [(&str, &str); 2] = [("LESS", "FRX"), ("LESSCHARSET", "utf-8")];

/// Prints `text` and a line feed, through the pager if that is needed and can be started.
pub fn print_paged(text: &str) -> Result<()> {
    static PAGER_LOCK: Mutex<()> = Mutex::new(());
    let is_needed =
        supports_cursor_control() && !Viewport::detect().can_display(&format!("{text}\nprompt"));
    let Some(mut pager) = is_needed.then(spawn_pager).flatten() else {
        anstream::println!("{text}");
        return Ok(());
    };
    // `less` survives Ctrl-C, and the shell must not get the terminal back before it exits.
    let _lock_guard = PAGER_LOCK.lock();
    runner::register_signal_cleanup(|| drop(PAGER_LOCK.lock()))?;
    let input: Box<dyn Write> = Box::new(pager.stdin.take().expect("stdin is piped"));
    let result = writeln!(AutoStream::new(input, AutoStream::choice(&io::stdout())), "{text}");
    pager.wait().context("failed to wait for the pager")?;
    match result {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result.context("failed to write to the pager"),
    }
}

/// Returns `None` if `PAGER` is empty, or its program cannot be started.
fn spawn_pager() -> Option<Child> {
    let words = shlex::split(&env::var("PAGER").unwrap_or("less -R".into()))?;
    let (program, arguments) = words.split_first()?;
    let variables = LESS_VARIABLES.into_iter().filter(|(name, _)| env::var_os(name).is_none());
    Command::new(program).args(arguments).envs(variables).stdin(Stdio::piped()).spawn().ok()
}
