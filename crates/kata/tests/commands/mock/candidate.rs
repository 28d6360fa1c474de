//! A candidate at a real terminal.

use std::process::Command;

use interview::Store;

use crate::support::{KATA, TestWorkspace, TmuxSession};

/// Runs its arguments, writes their process id to a file, and prints their exit status.
/// tmux's own report of the status is sometimes lost on a loaded machine.
const WRAPPER_SCRIPT: &str =
    r#"sh -c 'echo $$ >pid; exec "$@"' sh "$@"; printf '\n[ended with %s]' $?; read -r line"#;

pub struct Candidate<'a> {
    pub terminal: TmuxSession<'a>,
}

impl<'a> Candidate<'a> {
    /// Runs `kata` with `arguments`, and waits for its first prompt.
    pub fn start(workspace: &'a TestWorkspace, arguments: &str) -> Candidate<'a> {
        if !workspace.get_path("clock").exists() {
            workspace.write_file("clock", "0");
        }
        let mut command = vec!["sh", "-c", WRAPPER_SCRIPT, "sh", KATA];
        command.extend(arguments.split(' ').chain(["--seed=1", "--clock=clock"]));
        let terminal = TmuxSession::start(workspace, "80", &command);
        terminal.wait_for_screen(is_ready);
        Candidate { terminal }
    }

    /// Types each of `lines`, which are separated by ` | `, and waits for the reply to it.
    /// `RIGHT*` answers round 1's probes correctly until another kind of step comes.
    pub fn send_lines(&self, lines: &str) -> &Self {
        for line in lines.split(" | ") {
            if line != "RIGHT*" {
                self.send_line(line);
                continue;
            }
            let store = Store { root: self.terminal.workspace.get_path("mock") };
            while let Some(probe) = store.load_record(1).unwrap().get_current_probe() {
                self.send_line(&format!("I make it {}", probe.expected));
            }
        }
        self
    }

    pub fn set_clock(&self, minutes: u64) -> &Self {
        self.terminal.workspace.write_file("clock", (60 * minutes).to_string());
        self
    }

    pub fn wait_for_text(&self, text: &str) -> &Self {
        self.terminal.wait_for_screen(|screen| screen.contains(text) && is_ready(screen));
        self
    }

    /// Sends SIGKILL to `kata`.
    pub fn kill(&self) {
        self.send_signal("KILL");
        self.wait_for_text("[ended with 137]");
    }

    pub fn send_signal(&self, name: &str) {
        let command = format!("kill -{name} {}", self.terminal.workspace.read_file("pid"));
        assert!(Command::new("sh").args(["-c", &command]).status().unwrap().success());
    }

    fn send_line(&self, line: &str) {
        let count_echoes = |screen: &str| screen.matches(&format!("] {line}")).count();
        let previous_count = count_echoes(&self.terminal.capture_screen());
        self.terminal.send_line(line);
        self.terminal
            .wait_for_screen(|screen| count_echoes(screen) > previous_count && is_ready(screen));
    }
}

/// Returns true if `kata` is at an empty prompt, or has exited.
fn is_ready(screen: &str) -> bool {
    let last_line = screen.lines().last().unwrap_or_default().trim_start();
    last_line.starts_with('[') && last_line.ends_with(']')
}
