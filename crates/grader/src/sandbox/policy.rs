//! What a sandboxed process may access.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum SandboxMode {
    /// Landlock, seccomp and resource limits are all required.
    Strict,
    /// For a grader that is root in a container: the code runs with this user id, under whatever
    /// parts of Landlock and seccomp the kernel supports.
    User(u32),
    /// Only the limits on time, heap, output and disk.
    Disabled,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Step {
    /// rustc reads the student's source and expands its macros.
    Compile,
    /// rustc and the linker build the worker.
    Link,
    Run,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Policy {
    pub mode: SandboxMode,
    pub step: Step,
    /// Readable and executable, in addition to the system libraries.
    pub readable_paths: Vec<PathBuf>,
    pub writable_directory: PathBuf,
    pub max_cpu_seconds: u64,
}
