//! Cancellable work on another thread.

use std::panic;
use std::thread::{self, JoinHandle};

use runner::Cancellation;

/// Dropping a job kills its subprocesses, and does not wait for its thread.
pub struct BackgroundJob<T> {
    thread: Option<JoinHandle<T>>,
    cancellation: Cancellation,
}

impl<T: Send + 'static> BackgroundJob<T> {
    pub fn spawn(work: impl FnOnce(&Cancellation) -> T + Send + 'static) -> BackgroundJob<T> {
        let cancellation = Cancellation::default();
        let shared = cancellation.clone();
        BackgroundJob { thread: Some(thread::spawn(move || work(&shared))), cancellation }
    }

    /// Returns the result once, when it is ready. Does not block.
    pub fn poll(&mut self) -> Option<T> {
        let thread = self.thread.take_if(|thread| thread.is_finished())?;
        Some(thread.join().unwrap_or_else(|payload| panic::resume_unwind(payload)))
    }
}

impl<T> Drop for BackgroundJob<T> {
    fn drop(&mut self) {
        self.cancellation.cancel();
    }
}
