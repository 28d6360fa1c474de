//! Process groups, which are killed on drop and when a signal terminates this process.

use std::collections::BTreeSet;
use std::io;
use std::process::{Child, Command};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

struct Registry {
    group_ids: BTreeSet<u32>,
    cleanups: Vec<Box<dyn FnOnce() + Send>>,
    has_signal_handler: bool,
}

/// A child process and its descendants.
pub struct ProcessGroup {
    id: u32,
    has_leader_exited: AtomicBool,
}

impl ProcessGroup {
    pub fn spawn(command: &mut Command) -> io::Result<(ProcessGroup, Child)> {
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(command, 0);
        let mut registry = lock_registry();
        registry.install_signal_handler()?;
        let child = command.spawn()?;
        registry.group_ids.insert(child.id());
        Ok((ProcessGroup { id: child.id(), has_leader_exited: false.into() }, child))
    }

    /// Call this when the child has exited, because a descendant could keep its pipes open.
    pub fn kill_descendants(&self) {
        self.has_leader_exited.store(true, Ordering::Relaxed);
        self.kill();
    }

    /// Sends SIGINT, so that the processes can finish their output. On Windows it kills them.
    pub fn interrupt(&self) {
        #[cfg(unix)]
        if let Some(group) = rustix::process::Pid::from_raw(self.id.cast_signed()) {
            _ = rustix::process::kill_process_group(group, rustix::process::Signal::INT);
        }
        #[cfg(windows)]
        self.kill();
    }

    pub fn kill(&self) {
        // Windows finds the descendants through the leader.
        if cfg!(unix) || !self.has_leader_exited.load(Ordering::Relaxed) {
            kill_process_group(self.id);
        }
    }
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        self.kill();
        lock_registry().group_ids.remove(&self.id);
    }
}

/// Runs `cleanup` if a signal terminates this process, after every supervised process is killed.
/// On Windows, where the console sends Ctrl-C to every process, it never runs.
pub fn register_signal_cleanup(cleanup: impl FnOnce() + Send + 'static) -> io::Result<()> {
    let mut registry = lock_registry();
    registry.cleanups.push(Box::new(cleanup));
    registry.install_signal_handler()
}

fn lock_registry() -> MutexGuard<'static, Registry> {
    static REGISTRY: Mutex<Registry> = Mutex::new(Registry {
        group_ids: BTreeSet::new(),
        cleanups: Vec::new(),
        has_signal_handler: false,
    });
    REGISTRY.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Registry {
    fn install_signal_handler(&mut self) -> io::Result<()> {
        #[cfg(unix)]
        if !self.has_signal_handler {
            use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};

            let mut signals =
                signal_hook::iterator::Signals::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM])?;
            std::thread::spawn(move || {
                for signal in &mut signals {
                    // The lock is held until exit, so that no new process can start.
                    let mut registry = lock_registry();
                    registry.group_ids.iter().copied().for_each(kill_process_group);
                    registry.cleanups.drain(..).for_each(|cleanup| cleanup());
                    _ = signal_hook::low_level::emulate_default_handler(signal);
                }
            });
        }
        self.has_signal_handler |= cfg!(unix);
        Ok(())
    }
}

/// Killing fails only if every process of the group has exited, so the error is ignored.
fn kill_process_group(id: u32) {
    #[cfg(unix)]
    if let Some(group) = rustix::process::Pid::from_raw(id.cast_signed()) {
        _ = rustix::process::kill_process_group(group, rustix::process::Signal::KILL);
    }
    #[cfg(windows)]
    drop(Command::new("taskkill").args(["/T", "/F", "/PID", &id.to_string()]).output());
}
