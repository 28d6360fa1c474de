//! The commands in `docs/teaching.md` print what it shows.

use std::fs;

use course::FileTree;

use super::class;
use crate::support::TestWorkspace;
use crate::support::docs::{assert_matches_example, read_examples, read_page};

#[test]
#[ignore = "needs Landlock"]
fn documented_examples_match_real_output() {
    let workspace = TestWorkspace::empty();
    let mut download = FileTree::default();
    download.insert("onestudent_101_9001_lib.rs", class::generate_source(0));
    download.insert("twostudent_LATE_102_9002_lib-1.rs", class::generate_source(1));
    download.insert("threestudent_103_9003_old.rs", class::generate_source(3));
    download.insert("threestudent_103_9004_new.rs", class::generate_source(2));
    fs::write(
        workspace.get_path("submissions.zip"),
        kata::generator::create_zip(&download).unwrap(),
    )
    .unwrap();
    workspace.write_file("canvas.csv", include_str!("../../../../grader/tests/data/canvas.csv"));

    workspace.write_file("appeal.rs", class::generate_source(0));
    let page = read_page("docs/teaching.md");
    let course = page.split("```toml\n").nth(1).and_then(|rest| rest.split("```").next());
    workspace.write_file("term.toml", course.unwrap());

    for (command, expected) in read_examples("docs/teaching.md") {
        let stdout = match command.split_once(' ').unwrap() {
            ("kata", arguments) => workspace.run_successfully(arguments),
            ("cat", file) => workspace.read_file(file),
            _ => panic!("{command} is not checked"),
        };
        assert_matches_example(&expected, stdout.trim_start_matches('\u{feff}'));
    }
}
