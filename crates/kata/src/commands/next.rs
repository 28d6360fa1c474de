//! `kata next`

use std::process::ExitCode;

use anyhow::Result;
use course::StageSpec;

use crate::invocation::get_program_name;
use crate::progress::select_stage;
use crate::stage_status::find_unpassed_stage;
use crate::stage_upgrade::open_stage;
use crate::terminal::{BOLD, apply_style, println, wrap};
use crate::update::find_update_notice;
use crate::workspace::Workspace;
use crate::{check, stages};

#[derive(clap::Args)]
pub struct Arguments {
    /// Any stage, by number or name [default: the next that has not passed, once the current one passes]
    #[arg(value_parser = stages::parse)]
    stage: Option<&'static StageSpec>,
    /// Start from the earlier stage's reference instead of your own code
    #[arg(long)]
    from_solution: bool,
}

pub enum NextStage {
    Available(&'static StageSpec),
    Blocked { reason: String },
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let workspace = Workspace::find()?;
    if arguments.from_solution {
        workspace.require_references("next --from-solution")?;
    }
    let mut stage = select_stage(&workspace, arguments.stage)?;
    if arguments.stage.is_none() {
        match find_next_stage(&workspace, stage, arguments.from_solution)? {
            NextStage::Available(next_stage) => stage = next_stage,
            NextStage::Blocked { reason } => {
                println!("{}", wrap(&reason));
                return Ok(ExitCode::FAILURE);
            }
        }
    }
    let messages = open_stage(&workspace, stage, arguments.from_solution)?.join("\n");
    let title = apply_style(BOLD, format!("Stage {} · {} is open.", stage.number, stage.name));
    let (package, program) = (stage.get_package_name(), get_program_name());
    let footer =
        format!("Read katas/{package}/README.md, then run `{program}` to check every save.");
    println!("{}", wrap(&format!("{title}\n{messages}\n\n{footer}")));
    if let Some(notice) = find_update_notice(&workspace) {
        println!("{}", wrap(&notice));
    }
    Ok(ExitCode::SUCCESS)
}

/// Returns the next stage that has not passed. `stage` must pass unless `allow_failing` is set.
pub fn find_next_stage(
    workspace: &Workspace,
    stage: &StageSpec,
    allow_failing: bool,
) -> Result<NextStage> {
    let (number, program) = (stage.number, get_program_name());
    let reason = match find_unpassed_stage(workspace, stage)? {
        Some(next_stage) if allow_failing || check::is_passing(workspace, stage)? => {
            return Ok(NextStage::Available(next_stage));
        }
        Some(next_stage) => format!(
            "Stage {number} does not pass yet. To continue anyway, run `{program} next {}`.",
            next_stage.number
        ),
        None => {
            format!("No other stage is left to pass. `{program} status` lists them all.")
        }
    };
    Ok(NextStage::Blocked { reason })
}
