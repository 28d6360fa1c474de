//! The commands in `docs/kata.md` print what it shows.

use crate::support::TestWorkspace;
use crate::support::docs::{assert_matches_example, read_examples, read_page};
use crate::support::fixtures::{RING, create_ring_without_wrap};

#[test]
#[ignore = "compiles attempts"]
fn documented_examples_match_real_output() {
    let workspace = TestWorkspace::new();
    workspace.write_attempt(2, &create_ring_without_wrap());
    for (command, expected) in read_examples("docs/kata.md") {
        if command == "kata next" {
            workspace.write_attempt(2, RING);
        }
        assert_matches_example(
            &expected,
            &workspace.run_kata(command.strip_prefix("kata ").unwrap()).stdout,
        );
    }
}

#[test]
fn documented_commands_and_flags_exist() {
    let workspace = TestWorkspace::new();
    let pages = ["docs/kata.md", "docs/mock-interview.md"].map(read_page).concat();
    let rows = pages.lines().filter_map(|line| line.strip_prefix("| `kata ")?.split('`').next());
    let mut count = 0;
    for row in rows {
        let mut words = row.split([' ', '[', ']']);
        let help = workspace
            .run_kata(&format!("{} --help", words.next().unwrap()))
            .assert_exit_code(0)
            .stdout;
        assert!(
            words.filter(|word| word.starts_with("--")).all(|flag| help.contains(flag)),
            "{row}"
        );
        count += 1;
    }
    assert_ne!(count, 0);
}
