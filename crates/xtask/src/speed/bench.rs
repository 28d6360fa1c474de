//! The workspaces that the benchmark runs in, and the empty crate that is its baseline.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use course::{FileTree, StageSpec};
use runner::{CargoBuild, Limits, create_cargo_command};
use tempfile::TempDir;

use super::measure::{RUN_COUNT, compute_median, time_command};
use crate::corpus::load_attempts;
use crate::paths::{ATTEMPTS_DIRECTORY, get_repository_root};

/// The exit code of `cargo test` after a failed test.
pub const TEST_FAILURE: i32 = 101;

pub struct Bench {
    pub stages: Vec<&'static StageSpec>,
    /// A copy of the repository.
    pub clone_root: PathBuf,
    /// A workspace from `kata init`. Cargo reads its shorter lock file faster.
    pub init_root: PathBuf,
    pub directory: TempDir,
}

impl Bench {
    pub fn new(stages: Vec<&'static StageSpec>) -> Result<Bench> {
        let mut git = Command::new("git");
        git.args(["ls-files", "-z", ":!katas"]).current_dir(get_repository_root());
        let tracked = git.output()?;
        ensure!(tracked.status.success(), "the benchmark must run in a git clone");
        let mut files = FileTree::default();
        for path in String::from_utf8(tracked.stdout)?.split_terminator('\0') {
            files.insert(format!("clone/{path}"), fs::read(get_repository_root().join(path))?);
        }
        let workspace = kata::generator::generate_workspace();
        files.insert_directory("clone/katas", workspace.get_subtree("katas"));
        files.insert_directory("init", workspace);
        files.insert("empty/Cargo.toml", "[package]\nname = \"empty\"\nedition = \"2024\"\n");
        files.insert("empty/src/lib.rs", "");

        let directory = TempDir::new()?;
        files.write(directory.path())?;
        let [clone_root, init_root] = ["clone", "init"].map(|name| directory.path().join(name));
        time_command(&mut create_cargo(&clone_root, &["fetch"]), 0)?;
        Ok(Bench { stages, clone_root, init_root, directory })
    }

    /// Builds `kata` in the repository, and returns a factory of commands that run it in the copy.
    pub fn build_kata(&self, profile: &str) -> Result<impl Fn(&[&str]) -> Command + use<'_>> {
        let mut cargo = create_cargo_command("build");
        cargo.args(["--bin=kata", "--package=hash-ring-kata", "--profile", profile]);
        let executable = build_executable(cargo.current_dir(get_repository_root()))?;
        Ok(move |arguments: &[&str]| {
            let mut kata = Command::new(&executable);
            // An installed `kata` does not get the CARGO variable.
            kata.args(arguments).current_dir(&self.clone_root).env_remove("CARGO");
            kata.env_remove("CARGO_TARGET_DIR");
            kata.env("KATA_CACHE", self.directory.path().join("cache"));
            kata
        })
    }

    /// Formats the median time of `run`, and its ratio to an empty crate's `cargo test` after an
    /// edit. The two are interleaved, so that machine load affects both equally.
    pub fn compare_with_baseline(
        &self,
        mut run: impl FnMut() -> Result<Duration>,
    ) -> Result<String> {
        let empty_crate = self.directory.path().join("empty");
        let (mut times, mut baseline_times) = (Vec::new(), Vec::new());
        for _ in 0..=RUN_COUNT {
            append_function(&empty_crate.join("src"))?;
            baseline_times.push(time_command(&mut create_cargo(&empty_crate, &["test"]), 0)?);
            times.push(run()?);
        }
        // The first run is a warm-up.
        let time = compute_median(&mut times[1..]);
        let ratio = time.div_duration_f64(compute_median(&mut baseline_times[1..]));
        Ok(format!("{ratio:.1}× ({} ms)", time.as_millis()))
    }
}

pub fn create_cargo(directory: &Path, arguments: &[&str]) -> Command {
    let mut cargo = Command::new("cargo");
    cargo.args(arguments).current_dir(directory).env_remove("CARGO_TARGET_DIR");
    cargo
}

/// Runs a command from [`create_cargo_command`], and returns the executable that it built.
pub fn build_executable(cargo: &mut Command) -> Result<PathBuf> {
    let build = CargoBuild::run(cargo, &Limits::default())?;
    let executable = build.artifacts.into_iter().find_map(|artifact| artifact.executable);
    executable.with_context(|| format!("{cargo:?} built no executable:\n{}", build.errors))
}

pub fn get_source_directory(root: &Path, stage: &StageSpec) -> PathBuf {
    root.join("katas").join(stage.get_package_name()).join("src")
}

/// Writes the reference solution, or a labelled attempt whose mistake must be shrunk and named.
pub fn write_attempt(source_directory: &Path, stage: &StageSpec, passes: bool) -> Result<()> {
    if passes {
        return kata::stages::get_reference_files(stage).replace_directory(source_directory);
    }
    if stage.is_testing() {
        // The stub's worked examples alone, which half of the mutants survive.
        let source = stage
            .get_rust_stub()
            .replace("todo!(", "println!(")
            .replace("\")\n        }", "\");\n        }");
        return FileTree::from_iter([("lib.rs", source)]).replace_directory(source_directory);
    }
    let attempts = load_attempts(Path::new(ATTEMPTS_DIRECTORY), "")?;
    let find_attempt =
        |label| attempts.iter().find(|it| it.stage.number == stage.number && it.label == label);
    let attempt = ["byte-order", "boundary", "label-format", "arc-bounds", "reweight"]
        .into_iter()
        .find_map(find_attempt)
        .with_context(|| format!("no attempt at stage {} has a placement mistake", stage.number))?;
    FileTree::from_iter([("lib.rs", fs::read(&attempt.path)?)]).replace_directory(source_directory)
}

/// Edits `lib.rs` as a learner would: it has new code, and the same behaviour.
pub fn append_function(source_directory: &Path) -> Result<()> {
    let mut file = File::options().append(true).open(source_directory.join("lib.rs"))?;
    let function = format!("pub fn edit_{}() {{}}\n", file.metadata()?.len());
    Ok(file.write_all(function.as_bytes())?)
}
