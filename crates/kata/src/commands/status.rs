//! `kata status`

use std::process::ExitCode;

use anyhow::Result;

use crate::interviewing::plan::PracticePlan;
use crate::invocation::get_program_name;
use crate::progress::{Progress, StageProgress, get_current_stage};
use crate::stage_status::{
    StageStatus, UncheckedReason, find_unpassed_stage, list_outdated_verdicts,
};
use crate::terminal::{DIM, GOOD, NEXT, apply_style, println, wrap, wrap_after};
use crate::update::find_update_notice;
use crate::workspace::Workspace;

pub fn run() -> Result<ExitCode> {
    let workspace = Workspace::find()?;
    let plan = PracticePlan::load(&workspace)?;
    println!("{}\n\n{}", render_stage_list(&workspace)?, plan.summary);
    println!("\n{}", wrap(&format!("Next: {}", choose_next_step(&workspace, plan)?)));
    Ok(ExitCode::SUCCESS)
}

/// Prefers an update, then an unfinished round or due reviews, then a stage in progress, then the
/// last round's advice.
fn choose_next_step(workspace: &Workspace, plan: PracticePlan) -> Result<String> {
    let (stage, program) = (get_current_stage(workspace)?, get_program_name());
    if let Some(notice) = find_update_notice(workspace) {
        return Ok(notice);
    }
    if !list_outdated_verdicts(workspace)?.is_empty() && !workspace.is_handout() {
        return Ok(format!("Check your stages against the new suite with `{program} update`."));
    }
    let status = StageStatus::load(workspace, stage)?;
    let is_idle = matches!(status, StageStatus::Passed | StageStatus::Untouched);
    if let Some(advice) = plan.urgent_step.or(plan.round_advice.filter(|_| is_idle)) {
        return Ok(advice.format(program));
    }
    Ok(match status {
        StageStatus::Passed if find_unpassed_stage(workspace, stage)?.is_some() => {
            format!("Continue with `{program} next`.")
        }
        StageStatus::Passed => format!("Rehearse an interview with `{program} mock`."),
        _ => format!(
            "Read katas/{}/README.md, and run `{program} check` for a verdict.",
            stage.get_package_name()
        ),
    })
}

pub fn render_stage_list(workspace: &Workspace) -> Result<String> {
    let (progress, current_stage) = (Progress::load(workspace)?, get_current_stage(workspace)?);
    let mut rows = String::new();
    let mut pass_count = 0;
    for stage in workspace.list_stages() {
        let status = StageStatus::load(workspace, stage)?;
        pass_count += usize::from(status == StageStatus::Passed);
        let cursor = if stage.number == current_stage.number { '>' } else { ' ' };
        let prefix = format!("{cursor} {:2} {:12}", stage.number, stage.name);
        rows += &(wrap_after(&prefix, &format_status(&status, &progress.get_stage(stage))) + "\n");
    }
    Ok(format!("{rows}\n{pass_count} of {} passed.", workspace.list_stages().count()))
}

fn format_status(status: &StageStatus, progress: &StageProgress) -> String {
    let mut fields = vec![match status {
        StageStatus::Untouched => apply_style(DIM, "untouched"),
        StageStatus::Passed => apply_style(GOOD, "passed"),
        StageStatus::Unchecked(_) | StageStatus::Failing { .. } => apply_style(NEXT, "in progress"),
    }];
    match status {
        StageStatus::Unchecked(reason) => fields.push(String::from(match reason {
            UncheckedReason::NoVerdict => "not checked",
            UncheckedReason::SourceChangedSincePass => "changed since it passed",
            UncheckedReason::SuiteChanged => "not checked since the suite changed",
        })),
        StageStatus::Failing { mistake: Some(id) } => {
            fields.push(format!("mistake[{}]", judge::escape_controls(id)));
        }
        _ => {}
    }
    let hint_count = progress.hint_count.saturating_add(progress.hinted_mistakes.len());
    fields.extend((hint_count > 0).then(|| judge::pluralize(hint_count, "hint")));
    fields.extend(progress.solution_viewed.then(|| "solution seen".into()));
    fields.join(", ")
}
