//! Judges an attempt by a recording of a stage's checks, with no model. Hand-outs use this.

mod case;
mod trim;

use std::process::ExitCode;
use std::{env, fs, io};

use nanoserde::{DeJson, SerJson};
use worker::{Attempt, Call};

use crate::api::Api;
use crate::check::Check;
use crate::client::Launcher;
use crate::harness::{TestSuite, run_harness};
use crate::mistake::MistakeId;
use crate::options::Options;
use crate::schedule::run_checks;
use crate::sequence::Mismatch;
use crate::session::{Outcome, Session};
use crate::symptom::{describe_mismatch, describe_todo};
use crate::test::{Test, run_tests};
use crate::verdict::{CheckResult, CheckStatus, Failure, Verdict};
pub use case::{DiagnosticCase, Evidence, compute_digest};
use trim::trim_mismatch;

#[derive(SerJson, DeJson)]
pub struct Recording {
    pub api: Api,
    pub seed: u64,
    pub checks: Vec<Check>,
    /// The tests of each check. A check that needs the model has none, and runs only in grading.
    pub tests: Vec<Vec<Test>>,
    /// Each case adds one feature to those before it, which are its controls. So the first case
    /// that fails isolates a fault.
    pub cases: Vec<DiagnosticCase>,
}

/// The `main` of a kata's test in a hand-out, whose manifest imports this crate as `suite`.
pub fn run(stage: u32, attempt: &dyn Attempt) -> ExitCode {
    run_harness(attempt, &|| {
        // Read at run time, as hand-outs that share a target directory share this crate's build.
        let path = env::current_dir()?.join("../..").join(Recording::get_path(stage));
        let recording = fs::read_to_string(&path).and_then(|json| Recording::from_json(&json));
        let describe_error = |error| {
            let path = path.display();
            io::Error::other(format!("failed to load {path} ({error}): copy it from the hand-out"))
        };
        Ok(Box::new(recording.map_err(describe_error)?))
    })
}

impl Recording {
    /// Returns the location of a stage's recording, relative to the hand-out's root.
    pub fn get_path(stage: u32) -> String {
        format!("recordings/stage{stage}.json")
    }

    pub fn to_json(&self) -> String {
        self.serialize_json()
    }

    pub fn from_json(json: &str) -> io::Result<Recording> {
        Recording::deserialize_json(json).map_err(io::Error::other)
    }

    pub fn list_grading_only_checks(&self) -> impl Iterator<Item = &Check> {
        self.checks.iter().zip(&self.tests).filter(|(_, tests)| tests.is_empty()).map(|pair| pair.0)
    }

    /// Explains the first diagnostic case that fails or, if none does, `mismatch` itself.
    fn diagnose(&self, session: &Session, mismatch: &Mismatch) -> io::Result<Failure> {
        for case in &self.cases {
            let results = session.collect_results(&case.sequence)?;
            let Some(mismatch) = case.sequence.find_mismatch(&results) else { continue };
            if !mismatch.actual.is_todo() {
                let cause = case.identify_mistake(session, &results, &mismatch)?;
                return explain_mismatch(session, &mismatch, cause);
            } else if mismatch.request.call.is_constructor() {
                // The later cases would have no controls.
                break;
            }
        }
        let mut failure = explain_mismatch(session, mismatch, None)?;
        // `panic` claims that no other mistake applies, which the cases cannot establish.
        failure.mistake.take_if(|id| *id == MistakeId::Panic);
        Ok(failure)
    }
}

/// Describes the trimmed `mismatch`. It has `cause` only if it fails with no earlier query.
fn explain_mismatch(
    session: &Session,
    mismatch: &Mismatch,
    cause: Option<MistakeId>,
) -> io::Result<Failure> {
    let trimmed = trim_mismatch(session, mismatch)?;
    let cause = match &trimmed {
        _ if cause == Some(MistakeId::UnstableHash) => cause,
        Some((_, false)) => cause,
        Some((trimmed, true)) => has_change_after_lookup(trimmed).then_some(MistakeId::StaleCache),
        None => None,
    };
    Ok(describe_mismatch(session.dialect, trimmed.as_ref().map_or(mismatch, |pair| &pair.0), cause))
}

fn has_change_after_lookup(mismatch: &Mismatch) -> bool {
    let calls = mismatch.setup.iter().map(|request| &request.call);
    let is_change = |call: &&Call| call.is_constructor() || call.is_membership_change();
    // `acquire` has state of its own, so the fault need not be a cache.
    !matches!(mismatch.request.call, Call::Acquire(_))
        && calls.skip_while(is_change).any(Call::is_membership_change)
}

impl TestSuite for Recording {
    fn checks(&self) -> &[Check] {
        &self.checks
    }

    fn judge_attempt(&self, launcher: Launcher, options: &Options) -> io::Result<Verdict> {
        let session = &Session::new(&self.api, launcher, options);
        let outcomes =
            run_checks(session, &self.checks, options, &|session, index| match self.tests[index]
                .as_slice()
            {
                [] => Ok(Outcome::NotAssessed("it runs only in grading".to_owned())),
                tests => run_tests(session, tests),
            })?;
        // The first failure that is not a `todo!()`, or else the first that is.
        let failures = outcomes.iter().flatten().filter(|outcome| outcome.is_failure());
        let failure = match failures.min_by_key(|outcome| outcome.is_todo()) {
            Some(Outcome::Mismatch(mismatch)) if mismatch.actual.is_todo() => {
                Some(describe_todo(mismatch, options.source_directory.as_deref()))
            }
            Some(Outcome::Mismatch(mismatch)) => Some(self.diagnose(session, mismatch)?),
            Some(Outcome::Failed(failure)) => Some((**failure).clone()),
            _ => None,
        };
        let results = self.checks.iter().zip(outcomes).map(|(check, outcome)| {
            let (status, reason) = match outcome {
                None if options.skip.contains(&check.id) => (CheckStatus::Skipped, None),
                None => (CheckStatus::NotRun, None),
                Some(Outcome::Passed) => (CheckStatus::Passed, None),
                Some(Outcome::NotAssessed(reason)) => (CheckStatus::NotAssessed, Some(reason)),
                Some(outcome) if outcome.is_todo() => (CheckStatus::Todo, None),
                Some(_) => (CheckStatus::Failed, None),
            };
            CheckResult { reason, ..CheckResult::new(check, status) }
        });
        Ok(Verdict::new(&self.api, self.seed, results.collect(), Vec::from_iter(failure)))
    }
}
