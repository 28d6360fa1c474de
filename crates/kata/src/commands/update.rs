//! `kata update`

use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use judge::{escape_controls, pluralize};

use crate::check::check_stage;
use crate::invocation::get_program_name;
use crate::progress::Progress;
use crate::stage_status::list_outdated_verdicts;
use crate::terminal::{println, wrap};
use crate::update::{UpdateReport, update_workspace};
use crate::workspace::Workspace;

pub fn run() -> Result<ExitCode> {
    let workspace = Workspace::find()?;
    ensure!(
        !workspace.is_handout(),
        "a hand-out is not updated, because it must match what is graded: ask your instructor \
         for a new one, and copy your `src` directories into it"
    );
    // Progress in a newer format must fail the command before any file changes.
    Progress::load(&workspace)?;
    if workspace.is_clone() {
        println!("This workspace is a clone of the project: `git pull` updates it.");
    } else if let Some(report) = update_workspace(&workspace)? {
        print_report(&report);
    } else {
        println!("This workspace is up to date.");
    }
    for stage in list_outdated_verdicts(&workspace)? {
        let (number, program) = (stage.number, get_program_name());
        let outcome = check_stage(&workspace, stage).with_context(|| {
            format!("failed to check stage {number} again (`{program} update` retries)")
        })?;
        if outcome.is_pass() {
            println!("Stage {number} passes the new suite.");
        } else {
            println!("Stage {number} fails the new suite: run `{program} check {number}`.");
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn print_report(UpdateReport { written_count, backup_directory, saved_paths }: &UpdateReport) {
    println!("Updated {}. Your code is unchanged.", pluralize(*written_count, "file"));
    if !saved_paths.is_empty() {
        let message = format!("Your versions of these files are saved in {backup_directory}:");
        println!("{}", wrap(&message));
    }
    for path in saved_paths {
        let remark = if path == "Cargo.toml" { " (your changes are merged in)" } else { "" };
        println!("  {}{remark}", escape_controls(path));
    }
}
