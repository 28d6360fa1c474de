//! Grades one submission: locates the source, compiles it and judges it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::RwLock;
use std::time::Duration;
use std::{fs, io};

use anyhow::{Context, Result, ensure};
use course::{FileTree, StageSpec};
use judge::{Options, TestSuite, Tier, Verdict};
use runner::{Aborted, Attempt, CompileError, CompileStep, Limits, Program, Toolchain};
use tempfile::TempDir;

use crate::directories::{AttemptDirectories, create_private_directory};
use crate::loader::{SourceSearchResult, Submission, locate_source};
use crate::row::{ReviewReason, Row};
use crate::rubric::Rubric;
use crate::sandbox::{self, Policy, SandboxMode, Step};

#[derive(Clone, Debug)]
pub struct Settings {
    pub sandbox: SandboxMode,
    /// The whole class gets the same random sequences.
    pub seed: u64,
    /// Applies separately to compiling, linking and judging one attempt.
    pub time_limit: Duration,
}

impl Default for Settings {
    fn default() -> Self {
        // The seed is fixed, so that a regrade repeats. It is not the seed of a hand-out's recordings.
        Settings {
            sandbox: SandboxMode::Strict,
            seed: 2_718_281_828,
            time_limit: Duration::from_secs(90),
        }
    }
}

pub struct Grader {
    pub(crate) settings: Settings,
    toolchain: Toolchain,
    /// By stage number. Each computes its expected responses once, for the whole class.
    suites: BTreeMap<u32, Box<dyn TestSuite>>,
    /// Contains the libraries and every [`AttemptDirectories`].
    directory: TempDir,
    /// Race checks hold this exclusively, and all other work shares it.
    cpu_lock: RwLock<()>,
}

impl Grader {
    /// Checks the sandbox before it calls `load_toolchain`, which can be slow.
    pub fn new(
        settings: Settings,
        load_toolchain: impl FnOnce() -> Result<Toolchain>,
    ) -> Result<Grader> {
        sandbox::check_support(settings.sandbox)?;
        let directory = create_private_directory(settings.sandbox)
            .context("failed to create a directory in TMPDIR")?;
        let path = directory.path();
        ensure!(path.to_str().is_some(), "{} is not UTF-8: set TMPDIR", path.display());
        fs::create_dir(path.join("libraries"))?;
        let toolchain = load_toolchain()?.copy_libraries_to(&path.join("libraries"))?;
        let stages = StageSpec::all().iter();
        let suites =
            stages.map(|stage| (stage.number, stage.create_suite(settings.seed))).collect();
        let grader = Grader { settings, toolchain, suites, directory, cpu_lock: RwLock::new(()) };
        grader.run_self_test().context("the self-test failed, so no submission was graded")?;
        Ok(grader)
    }

    /// Judges a stub, so that a broken machine is reported once and not for each student.
    fn run_self_test(&self) -> Result<()> {
        let stage = &StageSpec::all()[0];
        let mut submission = Submission::default();
        submission.files.insert("lib.rs", stage.get_rust_stub());
        let verdict = self.compile_and_judge(stage, &submission, "lib.rs")??;
        let is_todo = verdict.failure.as_ref().is_some_and(|failure| failure.todo.is_some());
        ensure!(is_todo, "{}", judge::render(&verdict, Default::default()));
        Ok(())
    }

    /// Returns the row, without its student, and the graded source files.
    pub(crate) fn grade_stage(
        &self,
        stage: &StageSpec,
        submission: &Result<Submission>,
    ) -> (Row, FileTree) {
        let for_review = |reason, note: &str| (Row::for_review(reason, note), FileTree::default());
        let (row, sources) = match submission
            .as_ref()
            .map(|files| (files, locate_source(files, stage)))
        {
            Err(error) if is_disk_full(error) => {
                (self.classify_failure(error), FileTree::default())
            }
            Err(error) => for_review(ReviewReason::Unreadable, &format!("{error:#}")),
            Ok((_, SourceSearchResult::Missing(note))) => for_review(ReviewReason::NoSource, &note),
            Ok((_, SourceSearchResult::Ambiguous(note))) => {
                for_review(ReviewReason::Unclear, &note)
            }
            Ok((submission, SourceSearchResult::Found { root_file, sources, note })) => {
                let mut row = match self.compile_and_judge(stage, submission, &root_file) {
                    Ok(Ok(verdict)) => Row::from_verdict(&verdict, &Rubric::load(stage)),
                    Ok(Err(error)) => classify_compile_error(&error, stage, submission),
                    Err(error) => self.classify_failure(&error),
                };
                note.inspect(|note| row.add_note(note));
                (Row { source: Some(root_file), ..row }, sources)
            }
        };
        (Row { stage: stage.number, seed: self.settings.seed, ..row }, sources)
    }

    /// The outer error is a limit, or a failure of the machine.
    fn compile_and_judge(
        &self,
        stage: &StageSpec,
        submission: &Submission,
        root_file: &str,
    ) -> Result<Result<Verdict, CompileError>> {
        let suite = self.suites.get(&stage.number).context("the stage has no suite")?;
        let directories = AttemptDirectories::new(
            self.directory.path(),
            self.settings.sandbox,
            stage,
            submission,
            root_file,
        )?;
        let shared_guard = self.cpu_lock.read();
        let result = match self.compile_attempt(stage, &directories).context("compilation")? {
            Err(error) => Err(error),
            Ok(program) => {
                let _exclusive_guard;
                if suite.checks().iter().any(|check| check.tier == Tier::Concurrency) {
                    drop(shared_guard);
                    _exclusive_guard = self.cpu_lock.write();
                }
                Ok(self.judge_program(&**suite, &program, &directories).context("execution")?)
            }
        };
        if !result.as_ref().is_ok_and(|verdict| verdict.passed) {
            directories.check_free_space()?;
        }
        Ok(result)
    }

    fn compile_attempt(
        &self,
        stage: &StageSpec,
        directories: &AttemptDirectories,
    ) -> Result<Result<Program, CompileError>> {
        let limits = Limits { timeout: self.settings.time_limit, ..Limits::default() };
        let working_directory = directories.source_directory.clone();
        let attempt = Attempt { working_directory, ..Attempt::new(stage, &directories.root_file) };
        let wrap_rustc = |step, rustc| {
            let step = if step == CompileStep::Library { Step::Compile } else { Step::Link };
            let mut paths =
                ["bin/rustc", "lib"].map(|part| self.toolchain.sysroot().join(part)).to_vec();
            paths.extend([
                self.directory.path().join("libraries"),
                directories.source_directory.clone(),
            ]);
            sandbox::wrap_command(
                &self.create_policy(step, paths, &directories.build_directory),
                &rustc,
            )
        };
        self.toolchain.compile_sandboxed(
            &attempt,
            &directories.build_directory,
            &limits,
            &wrap_rustc,
        )
    }

    fn judge_program(
        &self,
        suite: &dyn TestSuite,
        program: &Program,
        directories: &AttemptDirectories,
    ) -> Result<Verdict> {
        let worker = program.executable();
        #[cfg(unix)]
        make_executable(worker)?;
        let policy =
            self.create_policy(Step::Run, vec![worker.to_owned()], &directories.run_directory);
        let launcher = || sandbox::wrap_command(&policy, &Command::new(worker));
        let is_exceeded = &|| directories.exceeds_disk_limit();
        let limits = Limits { timeout: self.settings.time_limit, is_exceeded, ..Limits::default() };
        let options = Options { run_all: true, ..Options::default() };
        let judge_attempt = || suite.judge_attempt(&launcher, &options);
        Ok(runner::supervise_thread(judge_attempt, &options.cancelled, &limits)??)
    }

    fn create_policy(&self, step: Step, readable_paths: Vec<PathBuf>, writable: &Path) -> Policy {
        // The timeout should expire first. This limit is for a process that outlives the grader.
        let max_cpu_seconds = 4 * self.settings.time_limit.as_secs() + 60;
        let (mode, writable_directory) = (self.settings.sandbox, writable.to_owned());
        Policy { mode, step, readable_paths, writable_directory, max_cpu_seconds }
    }

    /// The outermost context of an [`Aborted`] is the name of the step.
    fn classify_failure(&self, error: &anyhow::Error) -> Row {
        let limit = match error.downcast_ref() {
            Some(Aborted::TimedOut) => {
                format!("--time-limit ({} s)", self.settings.time_limit.as_secs())
            }
            Some(Aborted::LimitExceeded) => "the disk limit".to_owned(),
            Some(Aborted::OutOfMemory) => "the memory limit".to_owned(),
            _ => {
                return Row::for_review(
                    ReviewReason::NoVerdict,
                    &format!("grading failed: {error:#}"),
                );
            }
        };
        Row::for_review(ReviewReason::OverLimit, &format!("{error} exceeded {limit}"))
    }
}

/// Source that rustc could not read, or that is for another stage, is left to the instructor.
fn classify_compile_error(error: &CompileError, stage: &StageSpec, submission: &Submission) -> Row {
    let files = &submission.files;
    let is_undecodable =
        |path: &&str| files.get_text(path).is_none() && error.message.contains(path);
    let has_type = |path| files.get_text(path).is_some_and(|text| text.contains(&stage.type_name));
    if let Some(path) = files.paths().find(is_undecodable) {
        Row::for_review(
            ReviewReason::Unreadable,
            &format!("{path} is not UTF-8, which rustc requires"),
        )
    } else if error.step == CompileStep::Worker && !files.paths().any(has_type) {
        let note = format!("it has no `{}`, so it may be for another stage", stage.type_name);
        Row::for_review(ReviewReason::NoSource, &note)
    } else {
        Row::from_compile_error(&error.message)
    }
}

fn is_disk_full(error: &anyhow::Error) -> bool {
    let kind = error.downcast_ref().map(io::Error::kind);
    matches!(kind, Some(io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded))
}

/// Some linkers set the executable bit with `chmod`, which the sandbox denies.
#[cfg(unix)]
fn make_executable(worker: &Path) -> Result<()> {
    ensure!(fs::symlink_metadata(worker)?.is_file(), "the linker produced no executable");
    Ok(fs::set_permissions(worker, std::os::unix::fs::PermissionsExt::from_mode(0o755))?)
}
