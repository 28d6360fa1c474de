//! Runs a libtest executable against one ring, and parses its report.

use std::io::{self, BufRead, BufReader, PipeReader, PipeWriter, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::atomic::Ordering::SeqCst;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{env, mem, thread};

use crate::client::Launcher;
use crate::options::Options;
use crate::timeout::{read_usage, receive_within};

/// Makes the ring under test read its id from standard input.
const JUDGE_VARIABLE: &str = "KATA_JUDGE";
const MAX_OUTPUT_BYTES: u64 = 16 << 20;
/// The resolution of [`TestRun::cost`].
const TIME_SLICE: Duration = Duration::from_millis(100);
/// The prefixes of the variables that configure libtest, the test libraries or their colours.
const CLEARED_PREFIXES: [&str; 4] = ["INSTA_", "PROPTEST_", "RUST_TEST_", "CLICOLOR"];

#[derive(Clone, Copy, PartialEq)]
pub enum RunMode {
    /// Each property runs only its first [`QUICK_CASE_COUNT`] cases, and is not shrunk.
    Quick,
    Full,
}

pub const PROPTEST_SEED: u64 = 1;
pub const QUICK_CASE_COUNT: &str = "8";

#[derive(Clone, Debug, PartialEq)]
pub struct FailedTest {
    pub name: String,
    pub output: Vec<String>,
}

#[derive(Debug, Default, PartialEq)]
pub struct TestRun {
    pub passed_count: usize,
    pub failed_tests: Vec<FailedTest>,
    /// Whether the last failed test hung or ended the process, so that later tests did not run.
    pub is_aborted: bool,
    /// The load-independent time that the run took.
    pub cost: Duration,
}

pub struct TestRunner<'a> {
    pub launcher: Launcher<'a>,
    pub ring_server: Option<Launcher<'a>>,
    pub options: &'a Options,
}

impl TestRunner<'_> {
    /// Runs every test on the ring with `ring_id`. An error is never the fault of the tests.
    pub fn run_tests(
        &self,
        ring_id: &str,
        depth: RunMode,
        timeout: Duration,
    ) -> io::Result<TestRun> {
        let (output_reader, output_writer) = io::pipe()?;
        let (ring_input, mut ring_writer) = io::pipe()?;
        // A linked ring is sent its id only on request, so a test that reads first learns nothing.
        let mut unsent_id = format!("{ring_id}\n");
        if self.ring_server.is_some() {
            ring_writer.write_all(mem::take(&mut unsent_id).as_bytes())?;
        }
        let ring_pipe = (ring_input, ring_writer.try_clone()?);
        let (mut child, mut server) = self.start_processes(depth, ring_pipe, output_writer)?;
        let (sender, receiver) = mpsc::channel();
        thread::spawn(move || sender.send(read_output(output_reader, ring_writer, &unsent_id)));

        let is_cancelled = || self.options.cancelled.load(SeqCst);
        let mut cost = Duration::ZERO;
        let result = loop {
            match receive_within(&receiver, child.id(), TIME_SLICE, &is_cancelled) {
                Err(RecvTimeoutError::Timeout) if cost < timeout && !is_cancelled() => {
                    // Waiting for a server that is ready to run is the machine's delay.
                    let server_usage = server.as_ref().and_then(|server| read_usage(server.id()));
                    if server_usage.is_none_or(|usage| !usage.is_runnable) {
                        cost += TIME_SLICE;
                    }
                }
                result => break result,
            }
        };
        child.kill()?;
        let status = child.wait()?;
        if let Some(server) = &mut server {
            server.kill().and_then(|()| server.wait())?;
        }
        if is_cancelled() {
            return Err(io::ErrorKind::Interrupted.into());
        }
        let abort_reason = match result {
            Ok(_) => format!("The test ended the process ({status})."),
            Err(_) => format!("The tests were still running after {} s.", timeout.as_secs()),
        };
        // A process that a test spawned can keep the pipe open.
        let output = result.or_else(|_| receiver.recv_timeout(timeout));
        let output = output.map_err(|_| io::Error::other("a test left a process running"))??;
        let run = parse_report(&output, &abort_reason).ok_or_else(|| {
            io::Error::other(format!("the tests did not start ({status}):\n{}", output.trim_end()))
        })?;
        Ok(TestRun { cost, ..run })
    }

    /// Starts the tests, and the ring server if there is one.
    fn start_processes(
        &self,
        depth: RunMode,
        (ring_input, ring_writer): (PipeReader, PipeWriter),
        output: PipeWriter,
    ) -> io::Result<(Child, Option<Child>)> {
        let mut tests = self.create_command(depth);
        tests.stderr(output.try_clone()?);
        let Some(ring_server) = self.ring_server else {
            tests.args(["--test-threads=1", "--color=never"]);
            return Ok((tests.stdin(ring_input).stdout(output).spawn()?, None));
        };
        let (response_reader, response_writer) = io::pipe()?;
        let mut server = ring_server();
        server.env(JUDGE_VARIABLE, "1").stderr(Stdio::null());
        let server = server.stdin(ring_input).stdout(response_writer).spawn()?;
        Ok((tests.stdin(response_reader).stdout(ring_writer).spawn()?, Some(server)))
    }

    fn create_command(&self, depth: RunMode) -> Command {
        let mut command = (self.launcher)();
        for (name, _) in env::vars_os() {
            if CLEARED_PREFIXES.iter().any(|prefix| name.to_string_lossy().starts_with(prefix)) {
                command.env_remove(name);
            }
        }
        command.envs([
            (JUDGE_VARIABLE, "1"),
            ("RUST_BACKTRACE", "0"),
            ("PROPTEST_RNG_SEED", &PROPTEST_SEED.to_string()),
            ("PROPTEST_DISABLE_FAILURE_PERSISTENCE", "1"),
            // These take precedence over an `insta.yaml`.
            ("INSTA_UPDATE", "no"),
            ("INSTA_FORCE_PASS", "0"),
            ("INSTA_REQUIRE_FULL_MATCH", "0"),
            ("INSTA_OUTPUT", "diff"),
        ]);
        let source_directory = self.options.source_directory.clone();
        command.env("INSTA_WORKSPACE_ROOT", source_directory.unwrap_or(".".into()));
        if depth == RunMode::Quick {
            command.env("PROPTEST_CASES", QUICK_CASE_COUNT).env("PROPTEST_MAX_SHRINK_ITERS", "0");
        }
        command
    }
}

/// Reads `output` to its end. A NUL byte in it is the ring's request for `ring_id`.
fn read_output(
    output: PipeReader,
    mut ring_input: PipeWriter,
    ring_id: &str,
) -> io::Result<String> {
    let (mut output, mut bytes) = (BufReader::new(output.take(MAX_OUTPUT_BYTES)), Vec::new());
    output.read_until(0, &mut bytes)?;
    if bytes.pop_if(|byte| *byte == 0).is_some() {
        // This fails only if the process has exited, which its output shows.
        _ = ring_input.write_all(ring_id.as_bytes());
    }
    drop(ring_input);
    output.read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// Returns `None` if libtest did not start. `abort_reason` applies if it did not finish.
fn parse_report(report: &str, abort_reason: &str) -> Option<TestRun> {
    let lines: Vec<&str> = report.lines().skip_while(|it| !it.starts_with("running ")).collect();
    let last_line = lines.iter().rfind(|line| !line.is_empty())?;
    let create_failure = |name: &str| {
        let heading = format!("---- {name} stdout ----");
        let section = lines.iter().skip_while(|line| **line != heading).skip(1);
        let output = section
            .take_while(|line| !line.ends_with(" stdout ----") && **line != "failures:")
            .filter(|line| !line.is_empty() && !line.contains("RUST_BACKTRACE"));
        FailedTest { name: name.to_owned(), output: output.map(|line| line.to_string()).collect() }
    };
    if let Some((_, counts)) =
        last_line.strip_prefix("test result: ").and_then(|it| it.split_once(". "))
    {
        // The report ends with a list of the failed tests.
        let list = lines.rsplit(|line| *line == "failures:").next()?;
        let names = list.iter().filter_map(|line| line.strip_prefix("    "));
        let has_failures = last_line.starts_with("test result: FAILED");
        return Some(TestRun {
            passed_count: counts.split(' ').next()?.parse().ok()?,
            failed_tests: names.filter(|_| has_failures).map(create_failure).collect(),
            ..TestRun::default()
        });
    }
    // libtest prints `test NAME ... ` before a test, and the result after it.
    let results = lines.iter().filter_map(|line| line.strip_prefix("test ")?.split_once(" ... "));
    let mut results: Vec<_> =
        results.map(|(name, result)| (name.trim_end_matches(" - should panic"), result)).collect();
    let (last_name, _) = results.pop()?;
    let failed = results.iter().filter(|(_, result)| *result == "FAILED");
    let aborted = FailedTest { name: last_name.to_owned(), output: vec![abort_reason.to_owned()] };
    let failed_tests = failed.map(|(name, _)| create_failure(name)).chain([aborted]).collect();
    Some(TestRun { failed_tests, is_aborted: true, ..TestRun::default() })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn list_failures(run: &TestRun) -> Vec<(&str, String)> {
        run.failed_tests.iter().map(|test| (&*test.name, test.output.join("|"))).collect()
    }

    #[test]
    fn a_complete_report_is_parsed_whatever_the_tests_printed() {
        let report = "\nrunning 2 tests\ntest a ... noise\n    b\nok\ntest c ... FAILED\n\nfailures:\n\n\
                      ---- c stdout ----\n\nx\ny\n\nfailures:\n    c\n\ntest result: FAILED. 1 passed; 1 failed\n\n";
        let run = parse_report(report, "").unwrap();
        assert_eq!((run.passed_count, list_failures(&run)), (1, vec![("c", "x|y".to_owned())]));
        let report =
            "running 1 test\ntest a ... \n    b\nok\n\ntest result: ok. 1 passed; 0 failed\n";
        assert_eq!(
            parse_report(report, ""),
            Some(TestRun { passed_count: 1, ..Default::default() })
        );
    }

    #[test]
    fn an_unfinished_report_blames_the_last_test_that_started() {
        let report =
            "running 3 tests\ntest a ... FAILED\ntest b ... ok\ntest c - should panic ... ";
        let run = parse_report(report, "hang").unwrap();
        assert_eq!(list_failures(&run), [("a", String::new()), ("c", "hang".to_owned())]);
        assert!(run.is_aborted && parse_report("permission denied", "").is_none());
    }
}
