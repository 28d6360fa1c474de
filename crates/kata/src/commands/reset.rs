//! `kata reset`

use std::process::ExitCode;

use anyhow::Result;
use course::{FileTree, StageSpec};

use crate::progress::{Progress, StageProgress, select_stage};
use crate::terminal::{println, wrap};
use crate::update::find_update_notice;
use crate::workspace::Workspace;
use crate::{attempts, stages};

#[derive(clap::Args)]
#[group(required = true, multiple = false)]
pub struct Arguments {
    /// A stage, by number or name
    #[arg(value_parser = stages::parse)]
    stage: Option<&'static StageSpec>,
    /// Reset every stage
    #[arg(long)]
    all: bool,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let workspace = Workspace::find()?;
    let stages =
        arguments.stage.map_or_else(|| workspace.list_stages().collect(), |stage| vec![stage]);
    for stage in &stages {
        if let Some(message) = reset_stage(&workspace, stage)? {
            println!("{}", wrap(&message));
        }
    }
    Progress::update(&workspace, |progress| {
        for stage in &stages {
            // The last verdict applies again if its code is restored.
            let progress = progress.get_stage_mut(stage);
            *progress =
                StageProgress { last_verdict: progress.last_verdict.take(), ..Default::default() };
        }
        progress.current_stage = stages.first().map(|stage| stage.number);
    })?;
    match arguments.stage {
        Some(stage) => println!("Stage {} is back to its stub.", stage.number),
        None => println!("Every stage is back to its stub."),
    }
    Ok(ExitCode::SUCCESS)
}

/// A hand-out has its own manifests and tests, so there only `src` is reset.
fn reset_stage(workspace: &Workspace, stage: &'static StageSpec) -> Result<Option<String>> {
    stages::require_support(stage, workspace.language)?;
    let is_handout = workspace.is_handout();
    if is_handout || find_update_notice(workspace).is_some() {
        // The root manifest may lack what a missing stage depends on.
        select_stage(workspace, Some(stage))?;
    }
    let is_reset = |path: &str| !is_handout || path.starts_with("src/");
    let files = stage.generate_files(workspace.language).filter(is_reset);
    attempts::replace_stage(workspace, stage, &files, is_reset, &FileTree::default(), "reset")
}
