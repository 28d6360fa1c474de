//! A directory to run `kata` in.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use course::store::{FileLock, write_atomically};
use course::{FileTree, StageSpec};
use tempfile::TempDir;

use super::fixtures::replace_once;
use super::output::{CommandOutput, run_command};

pub const KATA: &str = env!("CARGO_BIN_EXE_kata");

pub struct TestWorkspace {
    pub root: PathBuf,
    _temporary_directory: Option<TempDir>,
    _lock_guard: Option<FileLock>,
}

impl TestWorkspace {
    pub fn empty() -> TestWorkspace {
        let directory = TempDir::new().unwrap();
        let root = directory.path().into();
        TestWorkspace { root, _temporary_directory: Some(directory), _lock_guard: None }
    }

    /// Runs `kata init` in an empty directory.
    pub fn new() -> TestWorkspace {
        let workspace = TestWorkspace::empty();
        workspace.run_successfully("init .");
        workspace
    }

    /// Like `new`, but reuses one `target` directory, for tests that run cargo. They are serialized.
    pub fn with_shared_target() -> TestWorkspace {
        let root = Path::new(env!("CARGO_TARGET_TMPDIR")).join("learner");
        let lock_guard = FileLock::acquire(&root.with_extension("lock")).unwrap();
        for directory in ["katas", ".kata"].map(|name| root.join(name)) {
            if directory.exists() {
                fs::remove_dir_all(directory).unwrap();
            }
        }
        FileTree::read(&TestWorkspace::new().root).unwrap().replace_directory(&root).unwrap();
        TestWorkspace { root, _temporary_directory: None, _lock_guard: Some(lock_guard) }
    }

    /// `arguments` is split at whitespace.
    pub fn create_command(&self, program: &str, arguments: &str) -> Command {
        let mut command = Command::new(program);
        command.args(arguments.split_whitespace()).current_dir(&self.root);
        for name in ["CARGO_PKG_NAME", "CARGO_TARGET_DIR", "CLICOLOR_FORCE", "NO_COLOR"] {
            command.env_remove(name);
        }
        command.env("KATA_CACHE", Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"));
        // The developer's own settings could name a real endpoint.
        command.env("KATA_CONFIG", self.get_path("user-config"));
        command.env("INSTRUCTOR_SECRET", "swordfish");
        command
    }

    pub fn run_kata(&self, arguments: &str) -> CommandOutput {
        run_command(&mut self.create_command(KATA, arguments))
    }

    /// Runs `kata`, asserts exit code 0 and returns stdout.
    #[track_caller]
    pub fn run_successfully(&self, arguments: &str) -> String {
        self.run_kata(arguments).assert_exit_code(0).stdout
    }

    /// Runs `kata`, asserts exit code 2 and returns stderr.
    #[track_caller]
    pub fn run_expecting_error(&self, arguments: &str) -> String {
        self.run_kata(arguments).assert_exit_code(2).stderr
    }

    pub fn get_path(&self, path: &str) -> PathBuf {
        self.root.join(path)
    }

    pub fn read_file(&self, path: &str) -> String {
        fs::read_to_string(self.root.join(path)).unwrap()
    }

    /// Saves by renaming, as many editors do.
    pub fn write_file(&self, path: &str, contents: impl AsRef<[u8]>) {
        write_atomically(&self.root.join(path), contents.as_ref()).unwrap();
    }

    #[track_caller]
    pub fn edit_file(&self, path: &str, old: &str, new: &str) {
        self.write_file(path, replace_once(&self.read_file(path), old, new));
    }

    /// Writes `source` as the stage's `src/lib.rs`.
    pub fn write_attempt(&self, stage_number: u32, source: &str) {
        self.write_file(&format!("katas/stage{stage_number}/src/lib.rs"), source);
    }

    /// Writes the reference solution of a stage into `directory`, which takes the role of `src`.
    pub fn write_reference(&self, stage_number: u32, directory: &str) {
        let files = kata::stages::get_reference_files(StageSpec::find(stage_number).unwrap());
        files.write(&self.root.join(directory)).unwrap();
    }
}
