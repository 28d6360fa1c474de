//! The judge's end of a worker process.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};
use std::{fmt, thread};

use nanoserde::{DeJson, SerJson};
use worker::{
    Handshake, MEMORY_GROWTH_EXIT_CODE, MEMORY_LIMIT, PROTOCOL_VERSION, RELOAD_CAPABILITY,
    RELOAD_MARKER, RELOAD_REQUEST, Request, Response,
};

use crate::text::truncate_text;
use crate::timeout::{read_usage, receive_within};

/// Returns a command that starts a worker for the attempt.
pub type Launcher<'a> = &'a (dyn Fn() -> Command + Sync);

/// Longer lines are split. No correct response is nearly this long.
const MAX_LINE_BYTES: u64 = 16 << 20;
const MAX_OUTPUT_LINES: usize = 6;
const STARTUP_TIMEOUT: Duration = Duration::from_secs(20);
const RELOAD_TIMEOUT: Duration = Duration::from_millis(60);
const EXIT_TIMEOUT: Duration = Duration::from_millis(200);

#[derive(Clone, Debug, PartialEq)]
pub enum CallResult {
    Response(Response),
    Hang,
    Crash(CrashCause),
}

#[derive(Clone, Debug, PartialEq)]
pub enum CrashCause {
    StackOverflow,
    MemoryLimit,
    /// The call timed out while its heap was growing.
    MemoryGrowth,
    Exit(ExitStatus),
}

/// A running attempt. Dropping it kills the process.
pub struct WorkerClient {
    child: Child,
    capabilities: Vec<String>,
    lines: Receiver<String>,
    /// Delivers the attempt's last output lines at each reload, and when the process has exited.
    output_receiver: Receiver<Vec<String>>,
    output: Vec<String>,
    /// When any is set, a pending call is abandoned as a hang.
    pub(crate) cancellation_flags: Vec<Arc<AtomicBool>>,
    start_time: Instant,
}

impl WorkerClient {
    /// Starts a worker and reads its handshake. An error is never the attempt's fault.
    pub fn start(launcher: Launcher) -> io::Result<WorkerClient> {
        let mut command = launcher();
        command.env("RUST_BACKTRACE", "0");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn()?;
        let stdout = child.stdout.take().expect("stdout is piped");
        let stderr = child.stderr.take().expect("stderr is piped");
        let (line_sender, lines) = mpsc::sync_channel(256);
        let (output_sender, output_receiver) = mpsc::channel();
        let mut client = WorkerClient {
            child,
            capabilities: Vec::new(),
            lines,
            output_receiver,
            output: Vec::new(),
            cancellation_flags: Vec::new(),
            start_time: Instant::now(),
        };
        thread::Builder::new()
            .spawn(move || read_lines(stdout).try_for_each(|line| line_sender.send(line)))?;
        thread::Builder::new().spawn(move || send_last_lines(stderr, &output_sender))?;
        client.capabilities = client.read_handshake()?.capabilities;
        Ok(client)
    }

    fn read_handshake(&mut self) -> io::Result<Handshake> {
        let Ok(line) = self.receive_line(STARTUP_TIMEOUT) else {
            let (status, output) = (self.stop_process()?, self.output.join("\n"));
            let message = format!("the worker sent no handshake ({status})\n{output}");
            return Err(create_protocol_error(message.trim_end()));
        };
        let handshake: Handshake = parse_message(&line)?;
        if handshake.version != PROTOCOL_VERSION {
            return Err(create_protocol_error(&format!(
                "the worker uses version {}, expected {PROTOCOL_VERSION}",
                handshake.version
            )));
        }
        Ok(handshake)
    }

    pub fn has_capability(&self, capability: &str) -> bool {
        self.capabilities.iter().any(|name| name == capability)
    }

    /// Executes `requests`, with `timeout` for each. The results end at the first hang
    /// or crash, after which the worker is unusable.
    pub fn execute_requests(
        &mut self,
        requests: &[Request],
        timeout: Duration,
    ) -> io::Result<Vec<CallResult>> {
        self.send_requests(requests.to_vec())?;
        let mut results = Vec::new();
        while results.len() < requests.len() && results.last().is_none_or(CallResult::is_response) {
            results.push(self.receive_result(timeout)?);
        }
        Ok(results)
    }

    pub(crate) fn send_requests(&mut self, requests: Vec<Request>) -> io::Result<()> {
        self.send_line(&requests.serialize_json())
    }

    fn send_line(&mut self, line: &str) -> io::Result<()> {
        let input = self.child.stdin.as_mut().ok_or(io::ErrorKind::NotConnected)?;
        match input.write_all([line, "\n"].concat().as_bytes()) {
            // `receive_result` reports why the worker exited.
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            result => result,
        }
    }

    pub(crate) fn receive_result(&mut self, timeout: Duration) -> io::Result<CallResult> {
        let error = match self.receive_line(timeout) {
            Ok(line) => return parse_message(&line).map(CallResult::Response),
            Err(error) => error,
        };
        // When its input closes, a worker reports by its exit code whether its heap was growing.
        self.child.stdin.take();
        while self.receive_line(EXIT_TIMEOUT).is_ok() {}
        let status = self.stop_process()?;
        Ok(match (error, status.code()) {
            (RecvTimeoutError::Timeout, Some(MEMORY_GROWTH_EXIT_CODE)) => {
                CallResult::Crash(CrashCause::MemoryGrowth)
            }
            // The worker can run out of memory between the timeout and the kill.
            (RecvTimeoutError::Timeout, _) => {
                self.detect_crash_cause().map_or(CallResult::Hang, CallResult::Crash)
            }
            _ => CallResult::Crash(self.detect_crash_cause().unwrap_or(CrashCause::Exit(status))),
        })
    }

    fn receive_line(&self, timeout: Duration) -> Result<String, RecvTimeoutError> {
        let is_cancelled = || self.cancellation_flags.iter().any(|flag| flag.load(SeqCst));
        receive_within(&self.lines, self.child.id(), timeout, &is_cancelled)
    }

    /// Detects the runtime's stack-overflow or allocation-failure message, and removes it
    /// from the attempt's output.
    fn detect_crash_cause(&mut self) -> Option<CrashCause> {
        let messages = [
            ("has overflowed its stack", CrashCause::StackOverflow),
            ("memory allocation of", CrashCause::MemoryLimit),
        ];
        messages.into_iter().find_map(|(message, cause)| {
            let index = self.output.iter().position(|line| line.contains(message))?;
            self.output.truncate(index);
            Some(cause)
        })
    }

    /// Returns the worker's CPU time between calls, or, where the system does not report
    /// that, the wall-clock time since it started.
    pub fn read_clock(&self) -> Duration {
        // The kernel updates a thread's CPU time when the thread blocks.
        for _ in 0..100 {
            match read_usage(self.child.id()) {
                Some(usage) if usage.is_runnable => thread::sleep(Duration::from_micros(100)),
                Some(usage) => return usage.cpu_time,
                None => break,
            }
        }
        read_usage(self.child.id()).map_or(self.start_time.elapsed(), |usage| usage.cpu_time)
    }

    /// Discards all of the attempt's state, and returns the last lines that it printed. Returns
    /// `None` if the worker lacks the capability, has exited, or is in a slow call.
    pub(crate) fn reload_attempt(&mut self) -> Option<Vec<String>> {
        self.capabilities.iter().find(|name| *name == RELOAD_CAPABILITY)?;
        // A failed reload must not be retried, as its handshake may still arrive.
        let capabilities = std::mem::take(&mut self.capabilities);
        self.send_line(RELOAD_REQUEST).ok()?;
        while !self.receive_line(RELOAD_TIMEOUT).ok()?.contains("\"capabilities\":") {}
        let output = self.output_receiver.recv_timeout(STARTUP_TIMEOUT).ok()?;
        self.capabilities = capabilities;
        Some(output)
    }

    /// Stops the attempt, and returns the last lines that it printed.
    pub fn take_output(&mut self) -> io::Result<Vec<String>> {
        if let Some(output) = self.reload_attempt() {
            return Ok(output);
        }
        self.stop_process()?;
        Ok(std::mem::take(&mut self.output))
    }

    fn stop_process(&mut self) -> io::Result<ExitStatus> {
        self.child.kill()?;
        let status = self.child.wait()?;
        // A process that the attempt spawned can keep the pipe open.
        self.output.extend(self.output_receiver.recv_timeout(EXIT_TIMEOUT * 5).unwrap_or_default());
        Ok(status)
    }
}

impl Drop for WorkerClient {
    fn drop(&mut self) {
        // `drop` cannot return an error, and the worker also exits when its input closes.
        _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

impl CallResult {
    /// Returns true unless the call hung or crashed. A panic is a response.
    pub fn is_response(&self) -> bool {
        matches!(self, CallResult::Response(_))
    }

    /// Returns true unless the call panicked, hung or crashed.
    pub fn has_returned(&self) -> bool {
        self.is_response() && !matches!(self, CallResult::Response(Response::Panicked { .. }))
    }

    /// Returns true if the call reached a `todo!()` or an `unimplemented!()`.
    pub fn is_todo(&self) -> bool {
        matches!(self, CallResult::Response(Response::Panicked { message, .. })
            if message.starts_with("not yet implemented") || message.starts_with("not implemented"))
    }

    /// Describes the value that the call returned, if a worker rejected its type.
    pub fn as_invalid_result(&self) -> Option<&str> {
        let CallResult::Response(Response::Panicked { message, .. }) = self else { return None };
        message.strip_prefix("invalid result: ")
    }

    /// The node that a lookup returned.
    pub fn as_node(&self) -> Option<&str> {
        match self {
            CallResult::Response(Response::Node(node)) => Some(node),
            _ => None,
        }
    }
}

impl PartialEq<Response> for CallResult {
    fn eq(&self, expected: &Response) -> bool {
        matches!(self, CallResult::Response(actual) if actual == expected)
    }
}

impl fmt::Display for CrashCause {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            CrashCause::StackOverflow => write!(f, "overflowed its stack"),
            CrashCause::MemoryLimit => write!(f, "allocated more than {} MB", MEMORY_LIMIT >> 20),
            CrashCause::MemoryGrowth => write!(f, "kept allocating memory and never returned"),
            CrashCause::Exit(status) => write!(f, "ended the process ({status})"),
        }
    }
}

fn parse_message<T: DeJson>(line: &str) -> io::Result<T> {
    T::deserialize_json(line).map_err(|_| {
        create_protocol_error(&format!("the worker sent {:?}", truncate_text(line.trim_end())))
    })
}

fn create_protocol_error(message: &str) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, format!("protocol error: {message}"))
}

fn read_lines(stream: impl Read) -> impl Iterator<Item = String> {
    let mut reader = BufReader::new(stream);
    std::iter::from_fn(move || {
        let mut bytes = Vec::new();
        let length = reader.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut bytes).ok()?;
        (length > 0).then(|| String::from_utf8_lossy(&bytes).into_owned())
    })
}

/// Sends the last lines before each [`RELOAD_MARKER`], and before the end of `stream`.
fn send_last_lines(stream: impl Read, sender: &Sender<Vec<String>>) -> Option<()> {
    let mut lines: VecDeque<String> = VecDeque::new();
    let all_lines = read_lines(stream).chain([RELOAD_MARKER.to_owned()]);
    for line in all_lines.filter(|line| !line.trim().is_empty()) {
        if line.trim_end() == RELOAD_MARKER {
            sender
                .send(lines.drain(..).map(|line| truncate_text(line.trim_end())).collect())
                .ok()?;
            continue;
        }
        if lines.len() == MAX_OUTPUT_LINES {
            lines.pop_front();
        }
        lines.push_back(line);
    }
    Some(())
}
