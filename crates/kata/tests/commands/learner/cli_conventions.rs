//! Command-line conventions, and the commands that compile nothing.

use std::io;

use course::StageSpec;
use judge::Mistake;

use crate::support::{KATA, TestWorkspace, TmuxSession, run_command};

#[test]
fn prints_status_from_a_subdirectory_without_a_terminal() {
    let workspace = TestWorkspace::new();
    let inside = run_command(
        workspace.create_command(KATA, "").current_dir(workspace.root.join("katas/stage4/src")),
    );
    assert_eq!(
        inside.assert_exit_code(0).assert_contains("> 1 modulo untouched").stdout,
        workspace.run_kata("status").stdout
    );
}

#[test]
fn suggests_init_outside_a_workspace() {
    let (workspace, empty) = (TestWorkspace::new(), tempfile::tempdir().unwrap());
    run_command(workspace.create_command(KATA, "hint").current_dir(&empty))
        .assert_exit_code(2)
        .assert_contains("`kata init DIR`");
    run_command(workspace.create_command(KATA, "explain no-wrap").current_dir(&empty))
        .assert_exit_code(0);
}

#[test]
fn stage_argument_accepts_number_or_name() {
    let workspace = TestWorkspace::new();
    for (index, name) in ["3", "stage3", "VNodes", "katas/stage3/"].iter().enumerate() {
        workspace
            .run_kata(&format!("hint {name}"))
            .assert_contains(&format!("Stage 3, hint {} of", index + 1));
    }
    workspace.run_kata("hint 99").assert_exit_code(2).assert_contains("1 modulo, 2 ring");
}

#[test]
fn hints_are_sequential_and_counted() {
    let workspace = TestWorkspace::new();
    let hints = StageSpec::find(1).unwrap().load_notes().hints;
    for hint in &hints {
        assert_eq!(
            workspace.run_kata("hint").assert_contains(hint).stdout.matches(", hint ").count(),
            1
        );
    }
    workspace
        .run_kata("hint")
        .assert_contains(&hints[0])
        .assert_contains("You have seen every hint");
    workspace
        .run_kata("status")
        .assert_contains(&format!("modulo untouched, {} hints", hints.len()));
}

#[test]
fn mistakes_are_explained_and_listed() {
    let workspace = TestWorkspace::new();
    let mistake = Mistake::find("no-wrap").unwrap();
    workspace
        .run_kata("explain mistake[no-wrap]:")
        .assert_contains(&mistake.what_it_is)
        .assert_contains(&mistake.why_it_matters);
    workspace.run_kata("explain").assert_contains(&format!("no-wrap {}", mistake.headline));
    workspace.run_kata("explain wrap").assert_exit_code(2).assert_contains("Did you mean no-wrap");
}

#[test]
fn solution_requires_confirmation() {
    let workspace = TestWorkspace::new();
    assert!(
        !workspace
            .run_kata("solution")
            .assert_exit_code(1)
            .assert_contains("[y/N]")
            .stdout
            .contains("impl")
    );
    let notes = StageSpec::find(1).unwrap().load_notes();
    let mut output =
        workspace.run_kata("solution --yes").assert_exit_code(0).assert_contains("impl ModuloHash");
    output = output.assert_contains(&notes.complexity).assert_contains(&notes.in_an_interview);
    for item in StageSpec::find(1).unwrap().load_answers(judge::Language::Rust) {
        output = output.assert_contains(&item.question).assert_contains(&item.answer);
    }
    workspace.run_kata("status").assert_contains("modulo untouched, solution seen");
}

#[test]
fn colour_follows_environment_variables() {
    let workspace = TestWorkspace::new();
    let has_colour = |names: &[&str]| {
        let settings = names.iter().map(|name| (name, "1"));
        run_command(workspace.create_command(KATA, "status").envs(settings))
            .stdout
            .contains('\u{1b}')
    };
    let cases = [&[][..], &["CLICOLOR_FORCE"], &["CLICOLOR_FORCE", "NO_COLOR"]];
    assert_eq!(cases.map(has_colour), [false, true, false]);
}

#[test]
fn closed_pipe_is_not_an_error() {
    let workspace = TestWorkspace::new();
    for arguments in ["status", "explain", "solution -y", "completions zsh", "--help"] {
        let (_, closed) = io::pipe().unwrap();
        assert_eq!(
            run_command(workspace.create_command(KATA, arguments).stdout(closed))
                .assert_exit_code(0)
                .stderr,
            ""
        );
    }
}

#[test]
fn help_groups_the_commands_and_fits_80_columns() {
    let workspace = TestWorkspace::empty();
    let mut pages = vec![workspace.run_successfully("--help")];
    let groups =
        pages[0].split("\n\n").filter(|it| it.starts_with("For ") || it.starts_with("Setup"));
    let rows = groups.flat_map(|group| group.lines().skip(1));
    let names: Vec<_> = rows.filter_map(|row| row.split_whitespace().next()).collect();
    assert!(["watch", "mock", "grade", "update"].iter().all(|name| names.contains(name)));
    let subcommand_pages: Vec<_> =
        names.iter().map(|name| workspace.run_successfully(&format!("{name} --help"))).collect();
    pages.extend(subcommand_pages);
    let wide_lines =
        pages.iter().flat_map(|page| page.lines()).filter(|it| it.chars().count() > 80);
    assert_eq!(Vec::from_iter(wide_lines), [""; 0]);
}

#[test]
fn prints_version_help_and_completions() {
    let workspace = TestWorkspace::new();
    workspace.run_kata("--version").assert_contains(env!("CARGO_PKG_VERSION"));
    workspace.run_kata("--help").assert_contains("Examples:");
    workspace.run_kata("completions bash").assert_contains("--from-solution");
}

#[test]
#[ignore = "needs tmux"]
fn only_output_that_is_taller_than_the_terminal_is_paged() {
    let workspace = TestWorkspace::new();
    for (pager, arguments, is_paged) in [
        ("sed s/^/paged:/", "solution 2 --yes", true),
        ("sed s/^/paged:/", "explain", true),
        ("sed s/^/paged:/", "quiz --list", true),
        ("sed s/^/paged:/", "explain no-wrap", false),
        ("sed s/^/paged:/", "explain | cat", false),
        ("no-such-pager", "explain", false),
        ("", "explain", false),
    ] {
        let script = format!(
            r#"stty rows 24; PAGER='{pager}' "$0" {arguments}; echo "exit $?"; read -r line"#
        );
        let session = TmuxSession::start(&workspace, "80", &["sh", "-c", &script, KATA]);
        session.wait_for_screen(|screen| screen.ends_with("exit 0") && screen.lines().count() > 5);
        assert_eq!(session.capture_screen().starts_with("paged:"), is_paged, "{script}");
    }
}
