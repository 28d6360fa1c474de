//! One attempt under judgement.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use crate::api::Api;
use crate::client::{CallResult, CrashCause, Launcher, WorkerClient};
use crate::example::Dialect;
use crate::language::Language;
use crate::mistake::MistakeId;
use crate::options::Options;
use crate::pool::{PooledWorker, WorkerPool};
use crate::sequence::{CallSequence, Mismatch};
use crate::verdict::Failure;

/// The result of a test or a check, before any diagnosis.
#[derive(Clone, Debug)]
pub enum Outcome {
    Passed,
    /// It found no fault but could not run at full strength, for this reason.
    NotAssessed(String),
    /// It does not apply to the attempt's language, for this reason.
    NotApplicable(String),
    Mismatch(Box<Mismatch>),
    /// A failure that needs no shrinking, such as a slow lookup or a race.
    Failed(Box<Failure>),
}

/// Starts workers for the attempt, and runs call sequences in them.
#[derive(Clone)]
pub struct Session<'a> {
    pub dialect: Dialect<'a>,
    launcher: Launcher<'a>,
    pool: WorkerPool,
    /// The caller's flag, then the running check's.
    pub(crate) cancellation_flags: Vec<Arc<AtomicBool>>,
    cpu_time_cache: Arc<Mutex<Vec<(CallSequence, Duration)>>>,
}

impl<'a> Session<'a> {
    pub fn new(api: &'a Api, launcher: Launcher<'a>, options: &'a Options) -> Self {
        let crate_name = options.crate_name.as_deref();
        let dialect = Dialect { api, language: options.language, crate_name };
        let cancellation_flags = vec![Arc::clone(&options.cancelled)];
        Session {
            dialect,
            launcher,
            pool: WorkerPool::default(),
            cancellation_flags,
            cpu_time_cache: Arc::default(),
        }
    }

    /// Returns an error if the caller has set [`Options::cancelled`].
    pub fn ensure_active(&self) -> io::Result<()> {
        if self.cancellation_flags[0].load(SeqCst) {
            Err(io::ErrorKind::Interrupted.into())
        } else {
            Ok(())
        }
    }

    /// Returns a worker with a new instance of the attempt.
    pub fn start_worker(&self) -> io::Result<PooledWorker> {
        self.ensure_active()?;
        let mut worker =
            self.pool.take_worker().map_or_else(|| WorkerClient::start(self.launcher), Ok)?;
        worker.cancellation_flags.clone_from(&self.cancellation_flags);
        Ok(self.pool.adopt_worker(worker))
    }

    /// Runs `sequence` in a new worker, up to the first mismatch.
    pub fn find_mismatch(&self, sequence: &CallSequence) -> io::Result<Option<Mismatch>> {
        sequence.execute_until_mismatch(&mut *self.start_worker()?)
    }

    /// Runs `sequence` in a new worker, and returns all results, expected or not.
    pub fn collect_results(&self, sequence: &CallSequence) -> io::Result<Vec<CallResult>> {
        sequence.collect_results(&mut *self.start_worker()?)
    }

    /// Like [`Session::collect_results`], with a new hash seed. Python needs a new process for it.
    pub fn collect_reseeded_results(&self, sequence: &CallSequence) -> io::Result<Vec<CallResult>> {
        if self.dialect.language != Language::Python {
            return self.collect_results(sequence);
        }
        sequence.collect_results(&mut WorkerClient::start(&|| {
            let mut command = (self.launcher)();
            command.env_remove("PYTHONHASHSEED");
            command
        })?)
    }

    /// Returns the attempt's CPU time for `sequence`, or `Duration::MAX` if a call takes more
    /// than `limit`. It is measured once per session.
    pub fn measure_cpu_time(
        &self,
        sequence: &CallSequence,
        limit: Duration,
    ) -> io::Result<Duration> {
        let mut cache = self.cpu_time_cache.lock().expect("no thread panics with the lock");
        if let Some((_, cpu_time)) = cache.iter().find(|(known, _)| known == sequence) {
            return Ok(*cpu_time);
        }
        let mut worker = self.start_worker()?;
        // The result is shared, so one check's cancellation must not affect it.
        worker.cancellation_flags.truncate(1);
        let start_time = worker.read_clock();
        let cpu_time = match worker.execute_requests(&sequence.to_requests(), limit)?.pop() {
            Some(CallResult::Hang | CallResult::Crash(CrashCause::MemoryGrowth)) => Duration::MAX,
            // A crash is no sign of slowness. The full test reports it.
            Some(CallResult::Crash(_)) => Duration::ZERO,
            _ => worker.read_clock().saturating_sub(start_time),
        };
        cache.push((sequence.clone(), cpu_time));
        Ok(cpu_time)
    }
}

impl Outcome {
    pub fn is_failure(&self) -> bool {
        matches!(self, Outcome::Mismatch(_) | Outcome::Failed(_))
    }

    pub fn is_todo(&self) -> bool {
        matches!(self, Outcome::Mismatch(mismatch) if mismatch.actual.is_todo())
    }

    /// Returns true for a hang or a crash, which can take seconds to reproduce.
    pub fn is_hang_or_crash(&self) -> bool {
        match self {
            Outcome::Mismatch(mismatch) => !mismatch.actual.is_response(),
            Outcome::Failed(failure) => failure.mistake == Some(MistakeId::Hang),
            _ => false,
        }
    }

    /// Runs `next` unless this outcome is a failure, and returns the worse of the two.
    pub fn and_then(self, next: impl FnOnce() -> io::Result<Outcome>) -> io::Result<Outcome> {
        if self.is_failure() {
            return Ok(self);
        }
        Ok(match next()? {
            Outcome::Passed => self,
            outcome => outcome,
        })
    }
}

impl From<Option<Mismatch>> for Outcome {
    fn from(mismatch: Option<Mismatch>) -> Outcome {
        mismatch.map_or(Outcome::Passed, |mismatch| Outcome::Mismatch(Box::new(mismatch)))
    }
}

impl From<Failure> for Outcome {
    fn from(failure: Failure) -> Outcome {
        Outcome::Failed(Box::new(failure))
    }
}
