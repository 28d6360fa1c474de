//! The interpreters, and the commands that run their workers.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;
use std::{env, fs, io};

use tempfile::TempDir;

const SNAPSHOT_NAME: &str = "attempt.txt";

#[derive(Debug)]
pub struct Interpreter {
    /// The programs to try, in order.
    pub programs: &'static [&'static str],
    flags: &'static [&'static str],
    /// The worker's files, with its entry point first.
    files: &'static [(&'static str, &'static str)],
    pub requirement: &'static str,
    /// The path that the interpreter reported. It is faster than a version manager's shim.
    pub executable: OnceLock<PathBuf>,
}

pub static PYTHON: Interpreter = Interpreter {
    programs: &["python3", "python", "py"],
    // No site packages, no buffering of the attempt's output, and UTF-8 in any locale.
    flags: &["-S", "-u", "-Xutf8"],
    files: &[
        ("worker.py", include_str!("../workers/worker.py")),
        ("loader.py", include_str!("../workers/loader.py")),
        ("threads.py", include_str!("../workers/threads.py")),
    ],
    requirement: "Python 3.9 or later. Install it from https://www.python.org/downloads/",
    executable: OnceLock::new(),
};

pub static NODE: Interpreter = Interpreter {
    programs: &["node", "nodejs"],
    flags: &["--experimental-vm-modules", "--no-warnings"],
    files: &[
        ("worker.cjs", include_str!("../workers/worker.cjs")),
        ("loader.cjs", include_str!("../workers/loader.cjs")),
    ],
    requirement: "Node.js 20 or later. Install it from https://nodejs.org/",
    executable: OnceLock::new(),
};

/// A snapshot of an attempt, in a temporary directory with its language's worker.
#[derive(Debug)]
pub struct Script {
    pub interpreter: &'static Interpreter,
    directory: TempDir,
    /// The worker's arguments after the mode.
    arguments: Vec<OsString>,
}

impl Script {
    /// `arguments` are the attempt's file name, its type and its functions.
    pub fn create(
        interpreter: &'static Interpreter,
        source: &[u8],
        mut arguments: Vec<OsString>,
    ) -> io::Result<Script> {
        let directory = tempfile::Builder::new().prefix("kata-worker-").tempdir()?;
        for (name, text) in interpreter.files {
            fs::write(directory.path().join(name), text)?;
        }
        let snapshot = directory.path().join(SNAPSHOT_NAME);
        fs::write(&snapshot, source)?;
        arguments.insert(0, snapshot.into());
        Ok(Script { interpreter, directory, arguments })
    }

    pub fn create_command(&self, program: &Path, mode: &str) -> Command {
        let mut command = Command::new(program);
        let worker = self.directory.path().join(self.interpreter.files[0].0);
        command.args(self.interpreter.flags).arg(worker).arg(mode).args(&self.arguments);
        // The user's settings must not change a verdict, as PYTHONOPTIMIZE would, or slow each
        // start, as NODE_EXTRA_CA_CERTS would.
        for (name, _) in env::vars_os() {
            let text = name.to_string_lossy();
            if (text.starts_with("PYTHON") && text != "PYTHONHOME") || text.starts_with("NODE_") {
                command.env_remove(name);
            }
        }
        // A fixed seed makes the order of a set, and with it the verdict, reproducible.
        command.env("PYTHONHASHSEED", "1");
        command
    }
}
