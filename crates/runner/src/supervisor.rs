//! Runs a subprocess with a timeout, bounded output and cancellation.

use std::io::{self, Read};
use std::num::NonZero;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::{Duration, Instant};
use std::{fmt, fs, thread};

use anyhow::{Context, Result, bail, ensure};

use crate::process_group::ProcessGroup;

/// The interval between checks of the limits. Exit and cancellation are noticed immediately.
const POLL_INTERVAL: Duration = Duration::from_millis(100);

#[derive(Clone)]
pub struct Limits<'a> {
    /// Measured as on an idle machine: the clock runs slower under load.
    pub timeout: Duration,
    /// Per stream. Further output is discarded.
    pub max_output_bytes: u64,
    pub cancellation: Cancellation,
    /// Returns true if a limit of the caller's is exceeded. Called periodically, and after exit.
    pub is_exceeded: &'a (dyn Fn() -> bool + Sync),
}

impl Default for Limits<'_> {
    fn default() -> Self {
        Limits {
            timeout: Duration::from_secs(300),
            max_output_bytes: 4 << 20,
            cancellation: Cancellation::default(),
            is_exceeded: &|| false,
        }
    }
}

#[derive(Debug)]
pub struct Output {
    pub status: ExitStatus,
    pub stdout: String,
    pub stderr: String,
}

/// Why a subprocess did not run to completion. Get it with [`anyhow::Error::downcast_ref`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Aborted {
    TimedOut,
    /// [`Limits::is_exceeded`] returned true.
    LimitExceeded,
    /// An allocation failed in rustc.
    OutOfMemory,
    Cancelled,
}

impl fmt::Display for Aborted {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Aborted::TimedOut => "the subprocess exceeded its timeout",
            Aborted::LimitExceeded => "the subprocess exceeded a resource limit",
            Aborted::OutOfMemory => "the subprocess ran out of memory",
            Aborted::Cancelled => "the subprocess was cancelled",
        })
    }
}

impl std::error::Error for Aborted {}

/// Cancels every subprocess whose [`Limits`] hold a clone of it, now or later.
#[derive(Clone, Default)]
pub struct Cancellation {
    flag: Arc<AtomicBool>,
    groups: Arc<Mutex<Vec<Weak<ProcessGroup>>>>,
}

impl Cancellation {
    pub fn cancel(&self) {
        self.flag.store(true, Ordering::SeqCst);
        self.lock_groups().iter().filter_map(Weak::upgrade).for_each(|group| group.kill());
    }

    pub fn is_cancelled(&self) -> bool {
        self.flag.load(Ordering::SeqCst)
    }

    /// The flag that [`Cancellation::cancel`] sets, for [`judge::Options::cancelled`].
    pub fn flag(&self) -> Arc<AtomicBool> {
        Arc::clone(&self.flag)
    }

    /// Spawns `command` in a process group that [`Cancellation::cancel`] kills.
    fn spawn(&self, command: &mut Command) -> Result<(Arc<ProcessGroup>, Child)> {
        let mut groups = self.lock_groups();
        ensure!(!self.is_cancelled(), Aborted::Cancelled);
        let (group, child) = ProcessGroup::spawn(command)
            .with_context(|| format!("failed to run {}", command.get_program().display()))?;
        let group = Arc::new(group);
        groups.retain(|group| group.strong_count() > 0);
        groups.push(Arc::downgrade(&group));
        Ok((group, child))
    }

    fn lock_groups(&self) -> MutexGuard<'_, Vec<Weak<ProcessGroup>>> {
        self.groups.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

enum Event {
    Exited(io::Result<ExitStatus>),
    Stdout(io::Result<String>),
    Stderr(io::Result<String>),
}

/// Runs `command` with no input until it exits. None of its descendants outlives the call.
/// The error is an [`Aborted`] if one of `limits` ended it.
pub fn supervise(command: &mut Command, limits: &Limits) -> Result<Output> {
    supervise_with_stdin(command, Stdio::null(), limits)
}

/// Like [`supervise`], with `stdin` as the input.
pub fn supervise_with_stdin(
    command: &mut Command,
    stdin: Stdio,
    limits: &Limits,
) -> Result<Output> {
    let (sender, events) = mpsc::channel();
    command.stdin(stdin).stdout(Stdio::piped()).stderr(Stdio::piped());
    let (group, mut child) = limits.cancellation.spawn(command)?;
    let max_bytes = limits.max_output_bytes;
    let stdout_pipe = child.stdout.take().expect("stdout is piped");
    let stderr_pipe = child.stderr.take().expect("stderr is piped");
    spawn_sender(&sender, move || Event::Stdout(read_bounded(stdout_pipe, max_bytes)))?;
    spawn_sender(&sender, move || Event::Stderr(read_bounded(stderr_pipe, max_bytes)))?;
    spawn_sender(&sender, move || Event::Exited(child.wait()))?;

    let (mut status, mut stdout, mut stderr) = (None, None, None);
    let mut elapsed = Duration::ZERO;
    let reason = loop {
        let start_time = Instant::now();
        match events.recv_timeout(POLL_INTERVAL) {
            Ok(Event::Stdout(text)) => stdout = Some(text?),
            Ok(Event::Stderr(text)) => stderr = Some(text?),
            Ok(Event::Exited(exit_status)) => {
                status = Some(exit_status?);
                group.kill_descendants();
            }
            Err(_) => {
                if let Err(reason) = check_limits(limits, &mut elapsed, start_time) {
                    break reason;
                }
            }
        }
        if limits.cancellation.is_cancelled() {
            break Aborted::Cancelled;
        }
        if let (Some(status), Some(stdout), Some(stderr)) = (status, &mut stdout, &mut stderr) {
            ensure!(!(limits.is_exceeded)(), Aborted::LimitExceeded);
            let (stdout, stderr) = (std::mem::take(stdout), std::mem::take(stderr));
            return Ok(Output { status, stdout, stderr });
        }
    };
    group.kill();
    if status.is_none() {
        events.iter().find(|event| matches!(event, Event::Exited(_)));
    }
    bail!(reason)
}

/// Runs `task` in a thread. If `limits` has its timeout or its predicate exceeded, sets `stop_flag`,
/// on which `task` must return promptly.
pub fn supervise_thread<T: Send>(
    task: impl FnOnce() -> T + Send,
    stop_flag: &AtomicBool,
    limits: &Limits,
) -> Result<T, Aborted> {
    let (sender, receiver) = mpsc::channel();
    thread::scope(|scope| {
        let thread = scope.spawn(move || {
            let _disconnect_on_return: Sender<()> = sender;
            task()
        });
        let (mut elapsed, mut start_time) = (Duration::ZERO, Instant::now());
        while receiver.recv_timeout(POLL_INTERVAL) == Err(RecvTimeoutError::Timeout) {
            let result = check_limits(limits, &mut elapsed, start_time);
            result.inspect_err(|_| stop_flag.store(true, Ordering::SeqCst))?;
            start_time = Instant::now();
        }
        let value = thread.join().expect("the supervised task panicked");
        if (limits.is_exceeded)() { Err(Aborted::LimitExceeded) } else { Ok(value) }
    })
}

/// Checks `limits`, and adds the wait that began at `start_time` to `elapsed`.
fn check_limits(
    limits: &Limits,
    elapsed: &mut Duration,
    start_time: Instant,
) -> Result<(), Aborted> {
    if (limits.is_exceeded)() {
        return Err(Aborted::LimitExceeded);
    } else if *elapsed >= limits.timeout {
        return Err(Aborted::TimedOut);
    }
    // A much longer wait than `POLL_INTERVAL` means that the machine was suspended.
    *elapsed += start_time.elapsed().min(5 * POLL_INTERVAL).mul_f64(get_cpu_share());
    Ok(())
}

fn spawn_sender(
    sender: &Sender<Event>,
    wait_for_event: impl FnOnce() -> Event + Send + 'static,
) -> io::Result<()> {
    let sender = sender.clone();
    thread::Builder::new().spawn(move || sender.send(wait_for_event())).map(drop)
}

/// Reads `pipe` to its end, so that the writer never blocks, and returns the first `max_bytes`.
fn read_bounded(mut pipe: impl Read, max_bytes: u64) -> io::Result<String> {
    let mut bytes = Vec::new();
    pipe.by_ref().take(max_bytes).read_to_end(&mut bytes)?;
    io::copy(&mut pipe, &mut io::sink())?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

pub fn get_core_count() -> usize {
    thread::available_parallelism().map_or(1, NonZero::get)
}

/// Returns the fraction of a core that a runnable thread gets now, or 1 if that is unknown.
fn get_cpu_share() -> f64 {
    parse_cpu_share(&fs::read_to_string("/proc/loadavg").unwrap_or_default(), get_core_count())
}

fn parse_cpu_share(loadavg: &str, core_count: usize) -> f64 {
    // The fourth field is `runnable/total`, and counts this thread.
    let field = loadavg.split([' ', '/']).nth(3);
    let runnable_count = field.and_then(|count| count.parse().ok()).unwrap_or(1.0);
    // The lower bound keeps a subprocess from stopping the clock with load of its own.
    (core_count as f64 / (runnable_count - 1.0)).clamp(0.1, 1.0)
}

#[cfg(test)]
mod tests;
