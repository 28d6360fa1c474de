//! Judges the labelled attempts, and fails if the verdicts are less accurate than recorded.

use std::collections::btree_map::{BTreeMap, Entry};
use std::iter::repeat;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, RwLock};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use judge::{Language, Options, Recording, RenderOptions, TestSuite};
use runner::{Attempt, Limits, Profile, Toolchain};
use suite::{DEFAULT_SEED, StageSuite, Suite};

use crate::corpus::{LabelledAttempt, Outcome, OutcomeCounts, load_attempts_in};
use crate::paths::{ATTEMPTS_DIRECTORY, get_repository_root};

/// A run that takes longer is listed, whatever its outcome.
const SLOW_RUN_THRESHOLD: Duration = Duration::from_secs(5);

#[derive(clap::Args)]
pub struct Arguments {
    /// Holds `stageN/NAME.rs` files that start `// expect: pass`, `// expect: fail` or `// expect: ID…`
    #[arg(default_value = ATTEMPTS_DIRECTORY)]
    directory: PathBuf,
    /// Only attempts whose path contains this. The naming rate is then not enforced
    #[arg(default_value = "")]
    filter: String,
    /// Judge the attempts in this language. A Python one starts `# expect: …`
    #[arg(long, default_value = "rust")]
    language: Language,
    /// The suites to judge each attempt by
    #[arg(long = "suite", value_delimiter = ',', default_value = "live,handout")]
    suites: Vec<SuiteKind>,
    /// Judge each attempt this many times, with a new seed each time
    #[arg(long, default_value_t = 1)]
    runs: u64,
    /// Attempts to judge in parallel [default: one per core]
    #[arg(long)]
    jobs: Option<NonZeroUsize>,
    /// Run every check whatever fails, as grading does
    #[arg(long)]
    run_all: bool,
    /// Print each verdict in full
    #[arg(long)]
    show: bool,
    /// Compile the attempts with optimisation
    #[arg(long)]
    release: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum)]
enum SuiteKind {
    /// The suite with the model, as in `kata check` and grading
    Live,
    /// The recording in a default hand-out
    Handout,
}

impl SuiteKind {
    /// Returns the suite's name, and the floor of its naming rate in percent.
    /// Raise a floor when the rate rises.
    fn describe(self) -> (&'static str, usize) {
        match self {
            SuiteKind::Live => ("live suite", 96),
            SuiteKind::Handout => ("hand-out", 80),
        }
    }
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let profile = if arguments.release { Profile::Release } else { Profile::Debug };
    let is_rust = arguments.language == Language::Rust;
    let toolchain = is_rust.then(|| Toolchain::load(get_repository_root(), profile)).transpose()?;
    let queue = Mutex::new(
        load_attempts_in(arguments.language, &arguments.directory, &arguments.filter)?.into_iter(),
    );
    let take_attempt = || queue.lock().expect("no job panicked").next();
    let tallies: Mutex<BTreeMap<SuiteKind, OutcomeCounts>> = Mutex::default();
    let cores = RwLock::new(());
    let run_job = || -> Result<()> {
        while let Some(attempt) = take_attempt() {
            // Races overlap much sooner with every core to themselves.
            let has_races = attempt.stage.api.iter().any(|name| name == "shared");
            let _guards = (has_races.then(|| cores.write()), (!has_races).then(|| cores.read()));
            for (kind, outcome) in judge_attempt(toolchain.as_ref(), &attempt, arguments)? {
                tallies.lock().expect("no job panicked").entry(kind).or_default().add(outcome);
            }
        }
        Ok(())
    };
    let job_count = arguments.jobs.map_or_else(thread::available_parallelism, Ok)?;
    thread::scope(|scope| {
        let jobs: Vec<_> = (0..job_count.get()).map(|_| scope.spawn(run_job)).collect();
        jobs.into_iter().try_for_each(|job| job.join().expect("no job panicked"))
    })?;

    let tallies = tallies.into_inner().expect("no job panicked");
    tallies.iter().for_each(|(kind, tally)| tally.print(kind.describe().0));
    tallies.iter().try_for_each(|(kind, tally)| {
        let (name, floor) = kind.describe();
        tally.verify(if arguments.filter.is_empty() { floor } else { 0 }).context(name)
    })
}

/// Compiles `attempt` once, and returns the outcome of each run.
fn judge_attempt(
    toolchain: Option<&Toolchain>,
    attempt: &LabelledAttempt,
    arguments: &Arguments,
) -> Result<Vec<(SuiteKind, Outcome)>> {
    let path = attempt.path.display();
    let source = Attempt::new(attempt.stage, &attempt.path);
    let compilation = match toolchain {
        Some(toolchain) => toolchain.compile(&source, &Limits::default())?,
        None => runner::load_script(&source, &Limits::default())?,
    };
    let program =
        compilation.result.map_err(|error| anyhow::anyhow!("{path} does not compile:\n{error}"))?;
    let stage = StageSuite::find(attempt.stage.number).context("the stage has no suite")?;
    let options =
        Options { language: arguments.language, run_all: arguments.run_all, ..Options::default() };
    let judge = |suite: &dyn TestSuite| suite.judge_attempt(&|| program.create_command(), &options);
    let mut outcomes = Vec::new();
    // Hand-outs are for Rust alone.
    let kinds =
        arguments.suites.iter().filter(|&&kind| kind == SuiteKind::Live || toolchain.is_some());
    for (&kind, seed) in kinds.flat_map(|kind| repeat(kind).zip(1..=arguments.runs)) {
        let start_time = Instant::now();
        let verdict = match kind {
            SuiteKind::Live => judge(&Suite::new(stage, seed))?,
            SuiteKind::Handout => judge(&*get_recording(stage)?)?,
        };
        let (mut outcome, elapsed) = (attempt.classify(&verdict), start_time.elapsed());
        if (kind, outcome) == (SuiteKind::Handout, Outcome::FalsePass) {
            // The hand-out is not at fault if the live suite passes the same checks.
            let recording = get_recording(stage)?;
            let skip: Vec<_> =
                recording.list_grading_only_checks().map(|it| it.id.clone()).collect();
            let (is_partial, options) = (!skip.is_empty(), Options { skip, ..Options::default() });
            let live =
                Suite::new(stage, seed).judge_attempt(&|| program.create_command(), &options)?;
            if is_partial && live.failure.is_none() {
                outcome = Outcome::GradingOnly;
            }
        }
        let is_inaccurate = outcome.is_false_verdict() || outcome == Outcome::Unnamed;
        if is_inaccurate || elapsed > SLOW_RUN_THRESHOLD || arguments.show {
            println!(
                "{path}: {}: {} (expected {}, actual {:?}, {elapsed:.1?})",
                kind.describe().0,
                outcome.description(),
                attempt.label,
                Vec::from_iter(verdict.mistakes().map(|id| id.as_str())),
            );
        }
        if arguments.show {
            println!("{}", judge::render(&verdict, RenderOptions::default()));
        }
        outcomes.push((kind, outcome));
    }
    Ok(outcomes)
}

/// Returns the recording of `stage`, parsed from the JSON that a hand-out contains.
fn get_recording(stage: &'static StageSuite) -> Result<Arc<Recording>> {
    static CACHE: Mutex<BTreeMap<u32, Arc<Recording>>> = Mutex::new(BTreeMap::new());
    let mut cache = CACHE.lock().expect("no job panicked");
    if let Entry::Vacant(entry) = cache.entry(stage.number) {
        let json = Suite::new(stage, DEFAULT_SEED).record().to_json();
        entry.insert(Arc::new(Recording::from_json(&json)?));
    }
    Ok(Arc::clone(&cache[&stage.number]))
}
