//! The Linux sandbox: Landlock for files, seccomp for other system calls, and resource limits.

use std::os::unix::process::CommandExt;
use std::process::Command;

use anyhow::{Context, Result};
use landlock::{
    ABI, Access, AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreated,
    RulesetCreatedAttr, make_bitflags, path_beneath_rules,
};
use rustix::process::{self, Gid, Resource, Rlimit, Signal, Uid};
use rustix::thread;

use super::policy::{Policy, SandboxMode, Step};
use super::seccomp;

/// The first ABI that can deny truncation: Linux 6.2.
const REQUIRED_ABI: ABI = ABI::V3;
const MB: u64 = 1 << 20;

/// Paths that every program reads. Rust reads its memory map to detect a stack overflow.
const SYSTEM_PATHS: [&str; 6] =
    ["/lib", "/lib64", "/usr/lib", "/usr/lib64", "/etc/ld.so.cache", "/proc/self/maps"];
const LINKER_PATHS: [&str; 5] =
    ["/bin", "/usr/bin", "/usr/libexec", "/usr/local/bin", "/usr/local/lib"];

pub fn check_kernel() -> Result<()> {
    create_ruleset(CompatLevel::HardRequirement).ok().context("the kernel lacks Landlock ABI 3")?;
    seccomp::build_filter(Step::Run).map(drop)
}

/// Applies `policy` to this process and replaces it with `command`. Returns only on failure.
pub fn exec_sandboxed(policy: &Policy, command: &mut Command) -> Result<()> {
    if policy.step == Step::Run {
        // A new session receives no Ctrl-C, which would be judged as the student's crash. It also
        // gets its own share of the CPU, which keeps the threads of a race overlapping.
        process::setsid()?;
    }
    limit_resources(policy)?;
    let is_strict = policy.mode == SandboxMode::Strict;
    restrict_files(
        policy,
        if is_strict { CompatLevel::HardRequirement } else { CompatLevel::BestEffort },
    )?;
    if let SandboxMode::User(user) = policy.mode {
        switch_user(user).context("only root can run code as another user")?;
    }
    // Changing the user id clears this setting, so it must come second.
    process::set_parent_process_death_signal(Some(Signal::KILL))?;
    let filtered = seccompiler::apply_filter(&seccomp::build_filter(policy.step)?);
    if is_strict {
        filtered.context("the kernel lacks seccomp")?;
    }
    let error = command.exec();
    Err(error).with_context(|| format!("failed to run {}", command.get_program().display()))
}

fn limit_resources(policy: &Policy) -> Result<()> {
    let (max_memory, max_file_size) = match policy.step {
        Step::Compile | Step::Link => (4096 * MB, 128 * MB),
        Step::Run => (1024 * MB, 8 * MB),
    };
    for (resource, limit) in [
        (Resource::As, max_memory),
        (Resource::Fsize, max_file_size),
        (Resource::Cpu, policy.max_cpu_seconds),
        (Resource::Nofile, 128),
        (Resource::Core, 0),
    ] {
        let limit =
            Some(process::getrlimit(resource).maximum.map_or(limit, |hard| hard.min(limit)));
        process::setrlimit(resource, Rlimit { current: limit, maximum: limit })?;
    }
    Ok(())
}

fn create_ruleset(level: CompatLevel) -> Result<RulesetCreated> {
    let ruleset = Ruleset::default().set_compatibility(level);
    Ok(ruleset.handle_access(AccessFs::from_all(REQUIRED_ABI))?.create()?)
}

fn restrict_files(policy: &Policy, level: CompatLevel) -> Result<()> {
    // ABI 1 denies every rename between directories, which rustc needs. Without `Refer`, only the
    // user id restricts the compiler.
    if policy.step != Step::Run && level == CompatLevel::BestEffort {
        let ruleset = Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
        if ruleset.handle_access(AccessFs::Refer).is_err() {
            return Ok(());
        }
    }
    let read = AccessFs::from_read(REQUIRED_ABI);
    let mut write = make_bitflags!(AccessFs::{ReadFile | ReadDir | WriteFile | Truncate | MakeReg | RemoveFile});
    if policy.step != Step::Run {
        write |= make_bitflags!(AccessFs::{MakeDir | RemoveDir | Refer});
    }
    let linker = LINKER_PATHS.iter().filter(|_| policy.step == Step::Link);
    create_ruleset(level)?
        .add_rules(path_beneath_rules(SYSTEM_PATHS.iter().chain(linker), read))?
        .add_rules(path_beneath_rules(&policy.readable_paths, read))?
        .add_rules(path_beneath_rules(
            [policy.writable_directory.as_path(), "/dev/null".as_ref()],
            write,
        ))?
        .restrict_self()?;
    Ok(())
}

/// This process has one thread, so the thread's user is the process's.
fn switch_user(user: u32) -> rustix::io::Result<()> {
    thread::set_thread_groups(&[])?;
    thread::set_thread_gid(Gid::from_raw(user))?;
    thread::set_thread_uid(Uid::from_raw(user))
}
