//! Runs cargo and parses its JSON messages, the only source of paths into its target directory.

use std::env;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Result, ensure};
use serde::Deserialize;

use crate::diagnostic::{Diagnostic, render_matching};
use crate::supervisor::{Limits, supervise};

pub struct CargoBuild {
    pub artifacts: Vec<Artifact>,
    /// rustc's errors, with ANSI styles. Empty if the build succeeded.
    pub errors: String,
}

#[derive(Debug, Deserialize)]
pub struct Artifact {
    pub manifest_path: PathBuf,
    pub filenames: Vec<PathBuf>,
    pub executable: Option<PathBuf>,
    /// True if cargo reused the artifact, which it decides by modification times.
    pub fresh: bool,
    pub(crate) target: Target,
    profile: ArtifactProfile,
}

#[derive(Debug, Deserialize)]
struct ArtifactProfile {
    test: bool,
}

#[derive(Debug, Deserialize)]
pub(crate) struct Target {
    pub name: String,
    pub kind: Vec<String>,
}

#[derive(Deserialize)]
#[serde(tag = "reason", rename_all = "kebab-case")]
enum Message {
    CompilerArtifact(Artifact),
    CompilerMessage { message: Diagnostic },
}

/// Returns a command for `cargo SUBCOMMAND` whose output [`CargoBuild::run`] can parse.
pub fn create_cargo_command(subcommand: &str) -> Command {
    // Under `cargo kata`, `CARGO` is cargo itself, which starts faster than rustup's proxy.
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.args([subcommand, "--color=never", "--message-format=json-diagnostic-rendered-ansi"]);
    cargo
}

impl CargoBuild {
    pub fn list_test_executables(&self) -> Vec<&PathBuf> {
        let tests = self.artifacts.iter().filter(|artifact| artifact.profile.test);
        let mut executables: Vec<_> = tests.filter_map(|test| test.executable.as_ref()).collect();
        executables.sort();
        executables
    }

    /// Runs a command from [`create_cargo_command`]. Any failure but a compile error is an `Err`.
    pub fn run(cargo: &mut Command, limits: &Limits) -> Result<CargoBuild> {
        let output = supervise(cargo, limits)?;
        let (mut artifacts, mut diagnostics) = (Vec::new(), Vec::new());
        for message in output.stdout.lines().filter_map(|line| serde_json::from_str(line).ok()) {
            match message {
                Message::CompilerArtifact(artifact) => artifacts.push(artifact),
                Message::CompilerMessage { message } => diagnostics.push(message),
            }
        }
        let errors = render_matching(&diagnostics, Diagnostic::is_error);
        let is_compile_error =
            !errors.is_empty() && !diagnostics.iter().any(Diagnostic::is_toolchain_error);
        ensure!(
            output.status.success() || is_compile_error,
            "cargo failed:\n{errors}{}",
            output.stderr.trim_end()
        );
        Ok(CargoBuild { artifacts, errors })
    }
}
