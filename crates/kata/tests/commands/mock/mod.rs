//! `kata mock` and `kata quiz`.

mod candidate;
mod chat;
mod mutants;
mod piped;
mod real_servers;
mod rounds;
mod server;
#[cfg(unix)]
mod voice;

use std::fs::File;
use std::process::Command;

use crate::support::{CommandOutput, KATA, TestWorkspace, docs, run_command};

const RING: &str = include_str!("../../../../interview/tests/data/attempts/ring.rs");
const SHARED_RING: &str = include_str!("../../../../interview/tests/data/attempts/shared.rs");

/// Returns a command that runs `kata` with `input` as its standard input.
fn create_piped_command(
    workspace: &TestWorkspace,
    arguments: &str,
    input: impl AsRef<[u8]>,
) -> Command {
    workspace.write_file("input", input);
    let mut command = workspace.create_command(KATA, arguments);
    command.stdin(File::open(workspace.get_path("input")).unwrap());
    command
}

fn run_piped(workspace: &TestWorkspace, arguments: &str, input: impl AsRef<[u8]>) -> CommandOutput {
    run_command(&mut create_piped_command(workspace, arguments, input))
}

#[track_caller]
fn assert_contains(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in:\n{text}");
    }
}

#[track_caller]
fn assert_documented(command: &str, output: &str) {
    let mut examples = docs::read_examples("docs/mock-interview.md").into_iter();
    let (_, expected) = examples.find(|(expected, _)| expected == command).unwrap();
    docs::assert_matches_example(&expected, output);
}
