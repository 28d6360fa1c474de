//! Timeouts that do not depend on the machine's load.
//!
//! Wall-clock time would charge an attempt for waiting in the run queue, and CPU time
//! stands still in a deadlock. So a worker is charged for its CPU time, plus the time
//! in which none of its threads is runnable.

use std::fs;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

const POLL_INTERVAL: Duration = Duration::from_millis(5);

/// A longer gap between two clock readings means that this thread was descheduled.
const MAX_RUNNING_GAP: Duration = Duration::from_micros(200);

/// The scheduler's statistics for the live threads of a process.
#[derive(Clone, Copy)]
pub struct SchedulerStats {
    pub cpu_time: Duration,
    pub is_runnable: bool,
}

/// Returns `None` on a system without Linux's `schedstat`.
pub fn read_usage(process_id: u32) -> Option<SchedulerStats> {
    let mut usage = SchedulerStats { cpu_time: Duration::ZERO, is_runnable: false };
    for task in fs::read_dir(format!("/proc/{process_id}/task")).ok()?.flatten() {
        // A thread can exit between the listing and the read.
        let read_file = |name| fs::read_to_string(task.path().join(name)).unwrap_or_default();
        let stat = read_file("stat");
        let state = stat.rsplit_once(") ").and_then(|(_, fields)| fields.chars().next());
        usage.is_runnable |= matches!(state, Some('R' | 'D'));
        let nanos = read_file("schedstat").split(' ').next().and_then(|field| field.parse().ok());
        usage.cpu_time += Duration::from_nanos(nanos.unwrap_or(0));
    }
    (!usage.cpu_time.is_zero()).then_some(usage)
}

/// Receives a message, unless the process is charged `timeout` first or `is_cancelled` returns true.
pub fn receive_within<T>(
    receiver: &Receiver<T>,
    process_id: u32,
    timeout: Duration,
    is_cancelled: &dyn Fn() -> bool,
) -> Result<T, RecvTimeoutError> {
    let mut charged = Duration::ZERO;
    let mut previous: Option<Duration> = None;
    while charged < timeout && !is_cancelled() {
        let start_time = Instant::now();
        match receiver.recv_timeout(POLL_INTERVAL) {
            Err(RecvTimeoutError::Timeout) => {}
            result => return result,
        }
        charged += match read_usage(process_id) {
            Some(SchedulerStats { cpu_time, is_runnable }) => {
                let used = cpu_time.saturating_sub(previous.replace(cpu_time).unwrap_or(cpu_time));
                // Threads that run in parallel are charged once.
                if is_runnable { used.min(start_time.elapsed()) } else { POLL_INTERVAL }
            }
            None => spin_for(POLL_INTERVAL * 10),
        };
    }
    Err(RecvTimeoutError::Timeout)
}

/// Spins for `duration`, and returns the part of it in which this thread was running.
/// A fair scheduler offers the worker the same share.
fn spin_for(duration: Duration) -> Duration {
    let mut running_time = Duration::ZERO;
    let mut previous = Instant::now();
    let deadline = previous + duration;
    while previous < deadline {
        let now = Instant::now();
        running_time += (now - previous).min(MAX_RUNNING_GAP);
        previous = now;
    }
    running_time
}
