//! A progress line for slow work.

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::text::Viewport;

/// Faster work shows no progress line.
const INITIAL_DELAY: Duration = Duration::from_millis(400);
const FRAME_INTERVAL: Duration = Duration::from_millis(100);

/// Shows the elapsed time and a label on standard error, if that is a terminal, until dropped.
pub struct Spinner(Option<(Sender<()>, JoinHandle<()>)>);

impl Spinner {
    pub fn start(label: impl Into<String>) -> Spinner {
        let (label, start_time) = (label.into(), Instant::now());
        let (sender, receiver) = mpsc::channel();
        let draw_until_dropped = move || {
            let (mut delay, mut width) = (INITIAL_DELAY, 0);
            while receiver.recv_timeout(delay) == Err(RecvTimeoutError::Timeout) {
                let line = format!("{:.1} s  {label}", start_time.elapsed().as_secs_f32());
                // A line that wrapped could not be overwritten.
                width = line.chars().count().min(Viewport::detect().columns.saturating_sub(3));
                anstream::eprint!("\r{line:.width$}");
                delay = FRAME_INTERVAL;
            }
            if width > 0 {
                anstream::eprint!("\r{:width$}\r", "");
            }
        };
        Spinner(io::stderr().is_terminal().then(|| (sender, thread::spawn(draw_until_dropped))))
    }
}

impl Drop for Spinner {
    fn drop(&mut self) {
        if let Some((sender, thread)) = self.0.take() {
            drop(sender);
            // The thread panics only if standard error is closed.
            _ = thread.join();
        }
    }
}
