//! A real terminal, on a tmux server that belongs to the test.

use std::thread::sleep;
use std::time::{Duration, Instant};

use tempfile::TempDir;

use super::output::{CommandOutput, run_command};
use super::workspace::TestWorkspace;

/// Long enough that only a defect exceeds it, even on a loaded machine.
const TIMEOUT: Duration = Duration::from_secs(120);

/// Dropping it kills the server.
pub struct TmuxSession<'a> {
    pub workspace: &'a TestWorkspace,
    socket_directory: TempDir,
}

impl<'a> TmuxSession<'a> {
    pub fn start(workspace: &'a TestWorkspace, columns: &str, command: &[&str]) -> TmuxSession<'a> {
        let session = TmuxSession { workspace, socket_directory: TempDir::new().unwrap() };
        let arguments = [&["new-session", "-d", "-x", columns, "-y600"], command].concat();
        session.run_tmux(&arguments).assert_exit_code(0);
        session
    }

    pub fn send_line(&self, line: &str) {
        self.run_tmux(&["send-keys", "-l", line, ";", "send-keys", "Enter"]).assert_exit_code(0);
    }

    pub fn send_key(&self, key: &str) {
        self.run_tmux(&["send-keys", key]).assert_exit_code(0);
    }

    /// Returns the screen, with the lines that the terminal wrapped joined again.
    pub fn capture_screen(&self) -> String {
        self.run_tmux(&["capture-pane", "-pJ"]).assert_exit_code(0).stdout.trim_end().to_owned()
    }

    #[track_caller]
    pub fn wait_for_screen(&self, predicate: impl Fn(&str) -> bool) {
        let is_met = wait_until(|| predicate(&self.capture_screen()));
        assert!(is_met, "timed out with this screen:\n{}", self.capture_screen());
    }

    fn run_tmux(&self, arguments: &[&str]) -> CommandOutput {
        let mut command = self.workspace.create_command("tmux", "-u -f/dev/null -S");
        run_command(command.arg(self.socket_directory.path().join("tmux")).args(arguments))
    }
}

impl Drop for TmuxSession<'_> {
    fn drop(&mut self) {
        self.run_tmux(&["kill-server"]);
    }
}

/// Polls `condition`. Returns false if it is not met within `TIMEOUT`.
pub fn wait_until(mut condition: impl FnMut() -> bool) -> bool {
    let start_time = Instant::now();
    while !condition() {
        if start_time.elapsed() > TIMEOUT {
            return false;
        }
        sleep(Duration::from_millis(30));
    }
    true
}
