//! The two rustc invocations that turn an attempt into a worker program.

use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fmt, fs};

use anyhow::{Context, Result, bail, ensure};
use course::StageSpec;

use crate::cache::CacheEntry;
use crate::diagnostic::{Diagnostic, render_matching};
use crate::interpreter::Script;
use crate::signatures::{Probe, SignatureProbeResult};
use crate::sources::{DepInfo, Sources};
use crate::supervisor::{Aborted, Limits, Output, supervise, supervise_with_stdin};
use crate::toolchain::{Toolchain, format_assignment};

pub(crate) const INCREMENTAL_DIRECTORY: &str = "incremental";
const WORKER_NAME: &str = "attempt";
/// Parts of the errors that the use of another crate causes. `compute` is in the package md5.
const UNKNOWN_CRATE_SYMPTOMS: [&str; 4] =
    ["unlinked crate", "can't find crate", "in crate `md5`", "`md5::compute`"];

/// A learner's source for one stage. It needs no manifest and no workspace.
#[derive(Clone, Debug)]
pub struct Attempt<'a> {
    pub stage: &'a StageSpec,
    /// The crate root, relative to `working_directory`. Diagnostics and panics show this path.
    pub root_file: PathBuf,
    pub working_directory: PathBuf,
    /// Whether diagnostics have ANSI styles.
    pub colour: bool,
}

impl<'a> Attempt<'a> {
    /// An attempt whose `root_file` is absolute, or relative to the current directory.
    pub fn new(stage: &'a StageSpec, root_file: impl Into<PathBuf>) -> Attempt<'a> {
        Attempt { stage, root_file: root_file.into(), working_directory: ".".into(), colour: false }
    }

    pub(crate) fn get_root_path(&self) -> Result<PathBuf> {
        Ok(std::path::absolute(&self.working_directory)?.join(&self.root_file))
    }
}

#[derive(Debug)]
pub struct Compilation {
    pub result: Result<Program, CompileError>,
    pub warnings: String,
    /// The files that `result` is about.
    pub sources: Sources,
}

/// A compiled attempt. A cached one stays on disk, unmodified, until this value is dropped.
#[derive(Debug)]
pub struct Program {
    pub(crate) executable: PathBuf,
    pub(crate) cache_entry: Option<CacheEntry>,
    /// What `executable` runs, if it is an interpreter.
    pub(crate) script: Option<Script>,
}

impl Program {
    /// Returns a command that starts a worker.
    pub fn create_command(&self) -> Command {
        match &self.script {
            Some(script) => script.create_command(&self.executable, "serve"),
            None => Command::new(&self.executable),
        }
    }

    pub fn executable(&self) -> &Path {
        &self.executable
    }
}

/// A fault in the attempt's source.
#[derive(Debug)]
pub struct CompileError {
    pub step: CompileStep,
    pub message: String,
}

impl fmt::Display for CompileError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for CompileError {}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CompileStep {
    /// rustc reads the attempt's source and expands its macros.
    Library,
    /// rustc checks the library's signatures, and links it with the worker.
    Worker,
}

/// Returns the command to run in place of a step's rustc command.
pub type Sandbox<'a> = &'a dyn Fn(CompileStep, Command) -> Command;

/// The settings that the steps of one build share.
pub(crate) struct Build<'a> {
    pub toolchain: &'a Toolchain,
    pub attempt: &'a Attempt<'a>,
    pub output_directory: &'a Path,
    /// `None` for a build that is not incremental.
    pub cache_entry: Option<&'a CacheEntry>,
    pub limits: &'a Limits<'a>,
    pub sandbox: Sandbox<'a>,
}

impl Toolchain {
    /// Compiles `attempt` without the cache. rustc writes only to `output_directory`, which must be
    /// absolute. Each command has its working directory and all the variables that it needs set.
    pub fn compile_sandboxed(
        &self,
        attempt: &Attempt,
        output_directory: &Path,
        limits: &Limits,
        sandbox: Sandbox,
    ) -> Result<Result<Program, CompileError>> {
        let build = Build {
            toolchain: self,
            attempt,
            output_directory,
            cache_entry: None,
            limits,
            sandbox,
        };
        // Tests are compiled and linked at once. So their macros are first expanded on their own,
        // in the step that has less access.
        if attempt.stage.is_testing()
            && let Err(error) = build.compile_source(CompileStep::Library, "--emit=metadata")?
        {
            return Ok(Err(error));
        }
        match build.compile_library()? {
            Ok(_warnings) => build.compile_worker(),
            Err(error) => Ok(Err(error)),
        }
    }

    /// Compiles `code` with `rustc_flags` as a binary that can use the attempt's crate, and runs it.
    /// It is an error if `code` does not compile.
    pub fn run_example(
        &self,
        stage: &StageSpec,
        program: &Program,
        code: &str,
        rustc_flags: &[&str],
    ) -> Result<Output> {
        let directory = program.executable.parent().expect("a file has a parent directory");
        let mut rustc = self.create_binary_command(stage, directory, "example", code)?;
        let output = supervise(rustc.args(rustc_flags), &Limits::default())?;
        let errors = render_matching(&Diagnostic::parse_all(&output.stderr), Diagnostic::is_error);
        ensure!(output.status.success(), "the example does not compile:\n{code}\n{errors}");
        supervise(&mut Command::new(directory.join("example")), &Limits::default())
    }

    /// Returns a command that compiles `code` as the binary `name`, against the attempt's library.
    fn create_binary_command(
        &self,
        stage: &StageSpec,
        directory: &Path,
        name: &str,
        code: &str,
    ) -> Result<Command> {
        let source = directory.join(format!("{name}.rs"));
        fs::write(&source, code)
            .with_context(|| format!("failed to write to {}", directory.display()))?;
        let library = directory.join(format!("lib{}.rlib", stage.get_package_name()));
        let mut rustc = self.create_rustc_command(directory, &["worker".to_owned()]);
        rustc.arg("--extern").arg(format_assignment(&stage.get_package_name(), &library));
        rustc.arg(source).current_dir(directory);
        // To find the linker. No macro of the attempt's is expanded here, so `env!` cannot read it.
        rustc.envs(env::var_os("PATH").map(|path| ("PATH", path)));
        Ok(rustc)
    }
}

impl Build<'_> {
    /// Compiles the attempt as a library, or as a test executable, and returns the warnings.
    pub fn compile_library(&self) -> Result<Result<String, CompileError>> {
        let is_linked = self.attempt.stage.is_testing();
        let step = if is_linked { CompileStep::Worker } else { CompileStep::Library };
        self.compile_source(step, "--emit=link,dep-info")
    }

    fn compile_source(
        &self,
        step: CompileStep,
        emit: &str,
    ) -> Result<Result<String, CompileError>> {
        let Attempt { stage, root_file, working_directory, .. } = self.attempt;
        let root_path = self.attempt.get_root_path()?;
        // rustc reports this error without a location, like a failure of the toolchain.
        if let Err(error) = fs::read_to_string(&root_path) {
            let message = format!("error: failed to read {}: {error}\n", root_file.display());
            return Ok(Err(CompileError { step: CompileStep::Library, message }));
        }
        // The package md-5 has the library md5.
        let crate_names: Vec<_> = stage.crates.iter().map(|name| name.replace('-', "")).collect();
        let mut rustc = self.toolchain.create_rustc_command(self.output_directory, &crate_names);
        rustc.args([if stage.is_testing() { "--test" } else { "--crate-type=rlib" }, emit]);
        rustc.arg("--forbid=unsafe_code");
        if step == CompileStep::Worker {
            // To find the linker.
            rustc.envs(env::var_os("PATH").map(|path| ("PATH", path)));
        }
        rustc.args(["--crate-name", &stage.get_package_name()]).arg(root_file);
        rustc.current_dir(working_directory).envs(get_cargo_variables(stage));
        let package_directory = root_path.ancestors().nth(2).unwrap_or(&root_path);
        rustc.env("CARGO_MANIFEST_DIR", package_directory);
        Ok(self.run_step(step, rustc)?.map_err(|mut error| {
            if let Err(violation) = judge::check_dependencies(package_directory, stage.number) {
                error.message = format!("{violation}\n{error}");
            } else if UNKNOWN_CRATE_SYMPTOMS.iter().any(|symptom| error.message.contains(symptom)) {
                error.message +=
                    &format!("note: {}\n", judge::describe_dependency_rule(stage.number));
            }
            error
        }))
    }

    /// Returns the inputs of [`Build::compile_library`], unless rustc failed before it listed them.
    pub fn read_dep_info(&self) -> Result<Option<DepInfo>> {
        let path =
            self.output_directory.join(format!("{}.d", self.attempt.stage.get_package_name()));
        let working_directory = std::path::absolute(&self.attempt.working_directory)?;
        Ok(fs::read_to_string(path).ok().map(|text| DepInfo::parse(&text, &working_directory)))
    }

    pub fn compile_worker(&self) -> Result<Result<Program, CompileError>> {
        let (stage, directory) = (self.attempt.stage, self.output_directory);
        if stage.is_testing() {
            let executable = directory.join(stage.get_package_name() + EXE_SUFFIX);
            return Ok(Ok(Program { executable, cache_entry: None, script: None }));
        }
        let code = format!("fn main() {{ worker::serve({}) }}\n", stage.format_adapter());
        let rustc = self.toolchain.create_binary_command(stage, directory, WORKER_NAME, &code)?;
        let executable = directory.join(format!("{WORKER_NAME}{EXE_SUFFIX}"));
        let Err(error) = self.run_step(CompileStep::Worker, rustc)? else {
            return Ok(Ok(Program { executable, cache_entry: None, script: None }));
        };
        // An error that only code generation finds has no explanation but rustc's.
        let explanation = Some(self.explain_signatures()?).filter(|text| !text.is_empty());
        Ok(Err(CompileError { message: explanation.unwrap_or(error.message), ..error }))
    }

    fn explain_signatures(&self) -> Result<String> {
        let (stage, directory) = (self.attempt.stage, self.output_directory);
        let probe = Probe::new(stage);
        let mut rustc = self.toolchain.create_binary_command(
            stage,
            directory,
            "probe",
            &probe.generate_code(),
        )?;
        // rustc omits some notes if it cannot read the attempt's source.
        rustc
            .args(["--crate-type=lib", "--emit=metadata"])
            .current_dir(&self.attempt.working_directory);
        let output = supervise(&mut (self.sandbox)(CompileStep::Worker, rustc), self.limits)?;
        let result = SignatureProbeResult {
            probe,
            diagnostics: Diagnostic::parse_all(&output.stderr),
            source_files: self.read_dep_info()?.unwrap_or_default().files,
            working_directory: &std::path::absolute(&self.attempt.working_directory)?,
        };
        Ok(result.explain())
    }

    fn run_step(
        &self,
        step: CompileStep,
        mut rustc: Command,
    ) -> Result<Result<String, CompileError>> {
        rustc.args(self.attempt.colour.then_some("--json=diagnostic-rendered-ansi"));
        let mut stdin = Stdio::null();
        if let Some(entry) = self.cache_entry {
            let directory = entry.directory.join(INCREMENTAL_DIRECTORY);
            rustc.arg("-C").arg(format_assignment("incremental", &directory));
            // rustc inherits the lock, so that one that outlives this process keeps the entry.
            stdin = entry.lock.try_clone()?.into();
        } else {
            rustc.arg("-Ccodegen-units=1");
        }
        let output = supervise_with_stdin(&mut (self.sandbox)(step, rustc), stdin, self.limits)?;
        let diagnostics = Diagnostic::parse_all(&output.stderr);
        if output.status.success() {
            return Ok(Ok(render_matching(&diagnostics, Diagnostic::is_warning)));
        }

        ensure!(
            self.toolchain.is_intact(),
            "rustc or a cached library changed while it was in use: run the command again"
        );
        let message = render_matching(&diagnostics, Diagnostic::is_error);
        let is_attempt_error = output.status.code() == Some(1)
            && !message.is_empty()
            && !diagnostics.iter().any(Diagnostic::is_toolchain_error);
        if is_attempt_error {
            return Ok(Err(CompileError { step, message }));
        }
        let plain_lines = output.stderr.lines().filter(|line| !line.starts_with('{'));
        let crash_report = plain_lines.take(20).collect::<Vec<_>>().join("\n");
        ensure!(!crash_report.contains("memory allocation of"), Aborted::OutOfMemory);
        bail!("the Rust toolchain failed ({}):\n{message}{crash_report}", output.status)
    }
}

/// Returns the variables that cargo sets for a stage's crate, which `env!` can read.
fn get_cargo_variables(stage: &StageSpec) -> Vec<(String, String)> {
    let name = stage.get_package_name();
    let mut package = vec![("NAME", name.as_str()), ("VERSION", "0.0.0"), ("README", "README.md")];
    package.push(("RUST_VERSION", env!("CARGO_PKG_RUST_VERSION")));
    package.extend(["VERSION_MAJOR", "VERSION_MINOR", "VERSION_PATCH"].map(|key| (key, "0")));
    let unset = ["VERSION_PRE", "AUTHORS", "DESCRIPTION", "HOMEPAGE", "REPOSITORY", "LICENSE"];
    package.extend(unset.map(|key| (key, "")));
    let package = package.iter().map(|(key, value)| (format!("CARGO_PKG_{key}"), (*value).into()));
    package.chain([("CARGO_CRATE_NAME".to_owned(), name.clone())]).collect()
}
