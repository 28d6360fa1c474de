//! Compiles a stage with the runner and judges it with the suite in this program.

mod outcome;
pub mod own_tests;
pub mod script_tests;
mod test_report;

use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;

use anyhow::{Result, bail};
use course::StageSpec;
use judge::{Language, Options, TestSuite};
use runner::{Attempt, Cancellation, Compiler, Limits, Sources};
use suite::DEFAULT_SEED;

use crate::stage_status::{StageStatus, compute_fingerprint, record_verdict};
use crate::terminal::Spinner;
use crate::workspace::Workspace;
pub use outcome::{MIN_ROWS, Outcome};

/// How often a check restarts because the source changed while it was judged.
const MAX_RESTARTS: usize = 20;

/// Checks `stage` once, and records the verdict.
pub fn check_stage(workspace: &Workspace, stage: &StageSpec) -> Result<Outcome> {
    let _spinner = Spinner::start(format!("Checking stage {}", stage.number));
    let report = Checker::new(workspace, stage).check(&Cancellation::default())?;
    report.record(workspace, stage)?;
    Ok(report.outcome)
}

/// Checks the file at `path` once, with no workspace. Writes only to the build cache.
pub fn check_file(stage: &StageSpec, path: &Path, language: Language) -> Result<Outcome> {
    let _spinner = Spinner::start(format!("Checking stage {}", stage.number));
    let attempt = Attempt { colour: true, ..Attempt::new(stage, path) };
    let file_name = path.file_name().map(|name| name.to_string_lossy().into_owned());
    let crate_name = file_name.filter(|_| language != Language::Rust);
    let judge = AttemptJudge::new(stage, language);
    Ok(judge.judge_attempt(&attempt, crate_name, &Cancellation::default())?.0)
}

/// Returns true if the current source of `stage` passes. It is checked only if that is unknown.
pub fn is_passing(workspace: &Workspace, stage: &StageSpec) -> Result<bool> {
    match StageStatus::load(workspace, stage)? {
        StageStatus::Unchecked(_) => Ok(check_stage(workspace, stage)?.is_pass()),
        status => Ok(status == StageStatus::Passed),
    }
}

/// The state that successive checks of one stage share.
pub struct Checker {
    workspace: Workspace,
    stage: StageSpec,
    judge: AttemptJudge,
}

/// A stage's suite and a compiler, which stay resident between attempts.
struct AttemptJudge {
    language: Language,
    suite: Arc<dyn TestSuite>,
    compiler: Mutex<Option<Arc<Compiler>>>,
}

pub struct CheckReport {
    pub outcome: Outcome,
    /// The files that `outcome` is about.
    pub sources: Sources,
    fingerprint: String,
}

impl Checker {
    pub fn new(workspace: &Workspace, stage: &StageSpec) -> Checker {
        let judge = AttemptJudge::new(stage, workspace.language);
        Checker { workspace: workspace.clone(), stage: stage.clone(), judge }
    }

    /// Returns the outcome for the source that is on disk when the call returns.
    pub fn check(&self, cancellation: &Cancellation) -> Result<CheckReport> {
        let Checker { workspace, stage, judge } = self;
        workspace.require_suite(stage)?;
        let mut root_file = Path::new("katas").join(stage.get_package_name());
        root_file.extend(workspace.language.source_path().split('/'));
        let working_directory = workspace.root.clone();
        let attempt = Attempt { stage, root_file, working_directory, colour: true };
        for _ in 0..MAX_RESTARTS {
            let fingerprint = compute_fingerprint(workspace, stage)?;
            let (outcome, sources) = judge.judge_attempt(&attempt, None, cancellation)?;
            if sources.is_current() {
                return Ok(CheckReport { outcome, sources, fingerprint });
            }
        }
        bail!("{} changed during each of {MAX_RESTARTS} checks", stage.get_package_name())
    }
}

impl AttemptJudge {
    /// Starts to generate the suite's tests, so that this overlaps with the first compilation.
    fn new(stage: &StageSpec, language: Language) -> AttemptJudge {
        let suite = Arc::<dyn TestSuite>::from(stage.create_suite(DEFAULT_SEED));
        let shared_suite = Arc::clone(&suite);
        thread::spawn(move || shared_suite.prepare());
        AttemptJudge { language, suite, compiler: Mutex::default() }
    }

    /// Returns the outcome, and the files that it is about. Examples import `crate_name`.
    fn judge_attempt(
        &self,
        attempt: &Attempt,
        crate_name: Option<String>,
        cancellation: &Cancellation,
    ) -> Result<(Outcome, Sources)> {
        let limits = Limits { cancellation: cancellation.clone(), ..Limits::default() };
        let options = Options {
            language: self.language,
            lesson: true,
            crate_name,
            source_directory: Some(std::path::absolute(&attempt.working_directory)?),
            cancelled: cancellation.flag(),
            ..Options::default()
        };
        let compilation = self.load_compiler(attempt.stage)?.compile(attempt, &limits)?;
        let outcome = match compilation.result {
            Ok(program) => {
                let verdict = self.suite.judge_attempt(&|| program.create_command(), &options)?;
                Outcome::Judged { verdict: verdict.into(), warnings: compilation.warnings }
            }
            Err(error) => Outcome::CompileError(self.language, error.message),
        };
        Ok((outcome, compilation.sources))
    }

    /// Returns the resident compiler, which is loaded again if rustc or a library has changed.
    fn load_compiler(&self, stage: &StageSpec) -> Result<Arc<Compiler>> {
        let mut resident = self.compiler.lock().unwrap_or_else(PoisonError::into_inner);
        let compiler = match resident.take().filter(|compiler| compiler.is_intact()) {
            Some(compiler) => compiler,
            None => {
                Compiler::load(self.language, || crate::generator::load_toolchain(&[stage]))?.into()
            }
        };
        Ok(Arc::clone(resident.insert(compiler)))
    }
}

impl CheckReport {
    pub fn record(&self, workspace: &Workspace, stage: &StageSpec) -> Result<()> {
        let (passed, mistake) = (self.outcome.is_pass(), self.outcome.get_mistake());
        record_verdict(workspace, stage, &self.fingerprint, passed, mistake)
    }
}
