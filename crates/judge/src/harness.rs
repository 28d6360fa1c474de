//! The `main` of a kata's test. It accepts the arguments of libtest, and runs its own
//! executable again as the worker.

use std::env;
use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::process::{Command, ExitCode};

use getopts::Matches;
use worker::Attempt;

use crate::check::Check;
use crate::client::Launcher;
use crate::dependencies::check_dependencies;
use crate::freshness::rerun_if_stale;
use crate::libtest_json::format_events;
use crate::options::Options;
use crate::render::{RenderOptions, render};
use crate::verdict::Verdict;

const WORKER_FLAG: &str = "--worker";

/// Cargo reports this exit code as failed tests, with no further message.
pub(crate) const FAILURE_EXIT_CODE: u8 = 101;

/// A stage's checks, and a way to judge an attempt by them.
pub trait TestSuite: Send + Sync {
    fn checks(&self) -> &[Check];

    /// Does now what work it can without the attempt, such as while that is compiling.
    fn prepare(&self) {}

    /// Returns the verdict on the attempt that `launcher` starts. An error is never its fault.
    fn judge_attempt(&self, launcher: Launcher, options: &Options) -> io::Result<Verdict>;
}

/// Judges `attempt` by the suite that `load_suite` returns, and prints the verdict.
pub fn run_harness(
    attempt: &dyn Attempt,
    load_suite: &dyn Fn() -> io::Result<Box<dyn TestSuite>>,
) -> ExitCode {
    if env::args_os().nth(1).is_some_and(|argument| argument == WORKER_FLAG) {
        worker::serve(attempt);
    }
    load_suite().and_then(|suite| run_suite(attempt, &*suite)).unwrap_or_else(|error| {
        eprintln!("error: no verdict was reached: {error}");
        ExitCode::from(2)
    })
}

fn run_suite(attempt: &dyn Attempt, suite: &dyn TestSuite) -> io::Result<ExitCode> {
    let flags = define_flags();
    let arguments = flags.parse(env::args_os().skip(1)).map_err(io::Error::other)?;
    let (selected, skipped): (Vec<_>, Vec<_>) =
        suite.checks().iter().partition(|check| is_selected(&check.name, &arguments));
    let is_json = arguments.opt_present("json");
    let is_libtest_json = arguments.opt_str("format").is_some_and(|format| format == "json");
    let mut exit_code = ExitCode::SUCCESS;
    let text = if arguments.opt_present("help") {
        flags.usage("Usage: cargo test -p stageN -- [OPTIONS] [FILTERS]")
    } else if arguments.opt_present("list") {
        selected.iter().map(|check| format!("{}: test\n", check.name)).collect()
    } else if selected.is_empty() && !is_json && !is_libtest_json {
        format!("The filter matches none of the stage's {} checks.\n\n", skipped.len())
    } else if let Some(exit_code) = rerun_if_stale(attempt.get_package_directory())? {
        return Ok(exit_code);
    } else if let Err(message) = check_package_dependencies() {
        eprint!("{message}");
        return Ok(ExitCode::from(FAILURE_EXIT_CODE));
    } else {
        let verdict = judge_self(suite, &skipped)?;
        if verdict.failure.is_some() {
            exit_code = ExitCode::from(FAILURE_EXIT_CODE);
        }
        let options = RenderOptions { colour: is_colour_enabled(&arguments), ..Default::default() };
        match is_json {
            true => verdict.to_json() + "\n",
            false if is_libtest_json => format_events(&verdict, &render(&verdict, options)),
            false => format!("\n{}{}\n", render(&verdict, options), suggest_next_stage(&verdict)),
        }
    };
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error),
        _ => Ok(exit_code),
    }
}

/// Checks the package `stageN` whose test cargo is running, if it is.
fn check_package_dependencies() -> Result<(), String> {
    let package = env::var("CARGO_PKG_NAME").unwrap_or_default();
    let stage = package.strip_prefix("stage").and_then(|number| number.parse().ok());
    match (env::var_os("CARGO_MANIFEST_DIR"), stage) {
        (Some(directory), Some(stage)) => check_dependencies(Path::new(&directory), stage),
        _ => Ok(()),
    }
}

fn judge_self(suite: &dyn TestSuite, skipped: &[&Check]) -> io::Result<Verdict> {
    let executable = env::current_exe()?;
    let launcher = || {
        let mut command = Command::new(&executable);
        command.arg(WORKER_FLAG);
        command
    };
    let options = Options {
        skip: skipped.iter().map(|check| check.id.clone()).collect(),
        lesson: true,
        source_directory: Some(env::current_dir()?),
        ..Options::default()
    };
    suite.judge_attempt(&launcher, &options)
}

fn define_flags() -> getopts::Options {
    let mut flags = getopts::Options::new();
    flags
        .optflag("h", "help", "Show this help")
        .optflag("", "list", "List the checks")
        .optflag("", "json", "Print the verdict as JSON")
        .optflag("", "exact", "Match filters against whole names")
        .optflag("", "ignored", "Run only ignored checks: there are none")
        .optmulti("", "skip", "Skip the checks that match", "FILTER")
        .optopt("", "format", "With json, print libtest's events", "pretty|terse|json")
        .optopt("", "color", "Colour the verdict", "auto|always|never");
    let no_effect = "Accepted for compatibility with libtest";
    flags.optflagmulti("q", "quiet", no_effect).optmulti("Z", "", no_effect, "FLAG");
    let switches = "nocapture no-capture show-output include-ignored test bench report-time \
                    ensure-time shuffle exclude-should-panic force-run-in-process fail-fast";
    for name in switches.split(' ') {
        flags.optflag("", name, no_effect);
    }
    for name in ["test-threads", "logfile", "shuffle-seed"] {
        flags.optopt("", name, no_effect, "VALUE");
    }
    flags
}

fn is_selected(name: &str, arguments: &Matches) -> bool {
    let is_exact = arguments.opt_present("exact");
    let matches = |filter: &String| if is_exact { name == filter } else { name.contains(filter) };
    !arguments.opt_present("ignored")
        && (arguments.free.is_empty() || arguments.free.iter().any(matches))
        && !arguments.opt_strs("skip").iter().any(matches)
}

fn is_colour_enabled(arguments: &Matches) -> bool {
    match arguments.opt_str("color").as_deref() {
        Some("always") => true,
        Some("never") => false,
        _ => {
            io::stdout().is_terminal()
                && env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
                && env::var_os("TERM").is_none_or(|value| value != "dumb")
        }
    }
}

/// Mentions the next stage only if its directory exists, as a hand-out may omit it.
fn suggest_next_stage(verdict: &Verdict) -> String {
    let next = format!("stage{}", verdict.stage + 1);
    if !verdict.passed || !Path::new("..").join(&next).is_dir() {
        return String::new();
    }
    format!("\nNext: read katas/{next}/README.md, then run `cargo test -p {next}`.\n")
}
