//! Terminal input and output, and the background work of an interactive screen.
//!
//! Print with this module's [`println!`], which strips styles where they are not supported and
//! ignores a closed pipe.

mod background;
mod keyboard;
mod pager;
mod spinner;
mod text;
mod watcher;

use std::time::Duration;

pub use anstream::{eprint, eprintln, print, println};
pub use background::BackgroundJob;
pub use judge::style::{BAD, BOLD, DIM, GOOD, NEXT};
pub use keyboard::{
    Key, RawMode, ask_confirmation, is_interactive, spawn_key_reader, supports_cursor_control,
};
pub use pager::print_paged;
pub use spinner::Spinner;
pub use text::{Viewport, apply_style, strip_styles, wrap, wrap_after};
pub use watcher::Watcher;

/// The interval at which a screen that polls looks for input, short enough not to be noticed.
pub const POLL_INTERVAL: Duration = Duration::from_millis(5);
