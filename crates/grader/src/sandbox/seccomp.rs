//! The system call allowlist. Any other call fails with `ENOSYS`, which also makes the C library
//! fall back from `clone3`, whose flags a filter cannot inspect, to `clone`.

use std::collections::BTreeMap;
use std::{env, process};

use anyhow::Result;
use libc::*;
use seccompiler::SeccompCmpOp::{Eq, Le, MaskedEq};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCondition, SeccompFilter, SeccompRule,
};

use super::policy::Step;

/// Calls that affect only the process itself, or files that Landlock restricts.
/// Each entry adds to the startup time of every worker.
#[rustfmt::skip]
const RUN_SYSCALLS: &[c_long] = &[
    // Memory, threads and signals.
    SYS_brk, SYS_mmap, SYS_mprotect, SYS_mremap, SYS_munmap, SYS_madvise, SYS_futex,
    SYS_set_tid_address, SYS_set_robust_list, SYS_rseq, SYS_sched_yield, SYS_sched_getaffinity,
    SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_sigaltstack, SYS_restart_syscall,
    SYS_execve, SYS_exit, SYS_exit_group,
    // Clocks, randomness and process ids.
    SYS_clock_gettime, SYS_clock_nanosleep, SYS_getrandom, SYS_getpid, SYS_gettid,
    // Files.
    SYS_openat, SYS_close, SYS_read, SYS_pread64, SYS_write, SYS_writev, SYS_lseek, SYS_fstat,
    SYS_newfstatat, SYS_statx, SYS_unlinkat, SYS_ppoll, SYS_getcwd, SYS_dup3,
    #[cfg(target_arch = "x86_64")] SYS_dup2,
    #[cfg(target_arch = "x86_64")] SYS_poll,
    #[cfg(target_arch = "x86_64")] SYS_arch_prctl,
    #[cfg(target_arch = "x86_64")] SYS_readlink,
    #[cfg(target_arch = "x86_64")] SYS_unlink,
];

/// Further calls of that kind, for rustc and the linker.
#[rustfmt::skip]
const BUILD_SYSCALLS: &[c_long] = &[
    SYS_clock_getres, SYS_nanosleep, SYS_gettimeofday, SYS_getrusage, SYS_getuid, SYS_geteuid,
    SYS_getgid, SYS_getegid, SYS_readv, SYS_pwrite64, SYS_ftruncate, SYS_fsync, SYS_fdatasync,
    SYS_pipe2, SYS_dup, SYS_faccessat, SYS_readlinkat, SYS_getdents64,
    SYS_chdir, SYS_mkdirat, SYS_renameat, SYS_renameat2, SYS_umask,
];

/// Legacy variants, which newer architectures lack.
#[cfg(target_arch = "x86_64")]
#[rustfmt::skip]
const LEGACY_SYSCALLS: &[c_long] = &[
    SYS_open, SYS_stat, SYS_lstat, SYS_access, SYS_pipe, SYS_mkdir, SYS_rmdir,
    SYS_rename,
];
#[cfg(not(target_arch = "x86_64"))]
const LEGACY_SYSCALLS: &[c_long] = &[];

/// What rustc needs in order to start the linker, and to read its output.
const LINK_SYSCALLS: &[c_long] = &[
    SYS_clone,
    SYS_wait4,
    SYS_waitid,
    SYS_socketpair,
    SYS_recvfrom,
    SYS_ioctl,
    #[cfg(target_arch = "x86_64")]
    SYS_vfork,
];

pub fn build_filter(step: Step) -> Result<BpfProgram> {
    let create_rule = |argument, test, value| {
        let condition = SeccompCondition::new(argument, SeccompCmpArgLen::Dword, test, value)?;
        SeccompRule::new(vec![condition])
    };
    let is_null = SeccompCondition::new(2, SeccompCmpArgLen::Qword, Eq, 0)?;
    let thread_flag = CLONE_THREAD as u64;
    let mut rules = BTreeMap::from([
        // Threads, but no processes.
        (SYS_clone, vec![create_rule(0, MaskedEq(thread_flag), thread_flag)?]),
        // A signal to itself, which is how a process aborts.
        (SYS_tgkill, vec![create_rule(0, Eq, process::id().into())?]),
        // Limits may be read and not set.
        (SYS_prlimit64, vec![SeccompRule::new(vec![is_null])?]),
        (SYS_prctl, vec![create_rule(0, Eq, PR_SET_NAME as u64)?]),
        // Flags and copies of descriptors, but no locks, leases or signals.
        (
            SYS_fcntl,
            vec![create_rule(1, Le, F_SETFL as u64)?, create_rule(1, Eq, F_DUPFD_CLOEXEC as u64)?],
        ),
    ]);
    let allowed = match step {
        Step::Run => RUN_SYSCALLS.to_vec(),
        Step::Compile => [RUN_SYSCALLS, BUILD_SYSCALLS, LEGACY_SYSCALLS].concat(),
        Step::Link => [RUN_SYSCALLS, BUILD_SYSCALLS, LEGACY_SYSCALLS, LINK_SYSCALLS].concat(),
    };
    rules.extend(allowed.into_iter().map(|call| (call, Vec::new())));
    let deny = SeccompAction::Errno(ENOSYS as u32);
    let architecture = env::consts::ARCH.try_into()?;
    Ok(SeccompFilter::new(rules, deny, SeccompAction::Allow, architecture)?.try_into()?)
}
