//! Restricts a student's code while it compiles and while it runs.
//!
//! A process can only sandbox itself, and safe Rust cannot run code between `fork` and `exec`.
//! So each command is wrapped in a helper process, which applies a [`Policy`] and then calls `exec`.

#[cfg(target_os = "linux")]
mod linux;
mod policy;
#[cfg(target_os = "linux")]
mod seccomp;

use std::env;
use std::ffi::OsString;
use std::process::{self, Command};

use anyhow::{Context, Result};

#[cfg(target_os = "linux")]
use linux::{check_kernel, exec_sandboxed};
pub use policy::{Policy, SandboxMode, Step};

const HELPER_FLAG: &str = "--sandbox";
const HELPER_FAILURE_EXIT_CODE: i32 = 125;

/// Returns `command` under `policy`, with only the environment variables that are set on it.
pub fn wrap_command(policy: &Policy, command: &Command) -> Command {
    let mut wrapper;
    if policy.mode == SandboxMode::Disabled {
        wrapper = Command::new(command.get_program());
        // Ctrl-C must not reach a worker, whose death would be judged as the student's crash.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut wrapper, 0);
    } else {
        // Unlike the program's path, this stays valid if the program is replaced during a run.
        wrapper = Command::new("/proc/self/exe");
        let json = serde_json::to_string(policy).expect("the grader's paths are UTF-8");
        wrapper.env_clear().args([HELPER_FLAG, &json]).arg(command.get_program());
        // By default, each thread's malloc arena takes 64 MB of the address-space limit.
        wrapper.env("MALLOC_ARENA_MAX", "4");
    }
    let variables = command.get_envs().filter_map(|(name, value)| Some((name, value?)));
    wrapper.args(command.get_args()).envs(variables).env("TMPDIR", &policy.writable_directory);
    wrapper.current_dir(command.get_current_dir().unwrap_or(&policy.writable_directory));
    wrapper
}

/// If [`wrap_command`] started this process, applies the policy and executes the command.
pub fn run_helper_if_requested() {
    let arguments: Vec<OsString> = env::args_os().skip(1).collect();
    if let [flag, json, program, rest @ ..] = &arguments[..]
        && flag == HELPER_FLAG
    {
        let policy = serde_json::from_slice(json.as_encoded_bytes()).map_err(Into::into);
        if let Err(error) =
            policy.and_then(|policy| exec_sandboxed(&policy, Command::new(program).args(rest)))
        {
            eprintln!("the sandbox failed: {error:#}");
        }
        process::exit(HELPER_FAILURE_EXIT_CODE);
    }
}

/// Returns an error unless this machine supports `mode`.
pub fn check_support(mode: SandboxMode) -> Result<()> {
    match mode {
        SandboxMode::Strict => check_kernel().context(
            "the sandbox is unavailable, so no submission was run. Grade on Linux 6.2 or later \
             with Landlock enabled, or pass --unconfined inside a container or virtual machine \
             that holds nothing else",
        ),
        _ => Ok(()),
    }
}

#[cfg(not(target_os = "linux"))]
fn check_kernel() -> Result<()> {
    anyhow::bail!("the operating system is not Linux")
}

#[cfg(not(target_os = "linux"))]
fn exec_sandboxed(_: &Policy, _: &mut Command) -> Result<()> {
    check_kernel()
}
