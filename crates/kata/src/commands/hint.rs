//! `kata hint`

use std::process::ExitCode;

use anyhow::Result;
use course::StageSpec;
use judge::{Language, MUTANTS, Mistake};

use crate::check::{Outcome, check_stage};
use crate::invocation::get_program_name;
use crate::progress::{Progress, StageProgress, select_stage};
use crate::stage_status::{StageStatus, compute_fingerprint};
use crate::stages;
use crate::terminal::{BOLD, DIM, NEXT, Viewport, apply_style, eprintln, println, wrap};
use crate::workspace::Workspace;

#[derive(clap::Args)]
pub struct Arguments {
    #[arg(value_parser = stages::parse, help = stages::HELP)]
    stage: Option<&'static StageSpec>,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let workspace = Workspace::find()?;
    let stage = select_stage(&workspace, arguments.stage)?;
    if let Some(outcome @ Outcome::CompileError(..)) = check_new_source(&workspace, stage)? {
        let footer = wrap(&format!(
            "Fix the first error, or run `{} hint {}` again to take a hint anyway.",
            get_program_name(),
            stage.number
        ));
        let viewport = Viewport::detect().subtract_rows(&format!("{footer}\nprompt"));
        println!("{}{footer}", outcome.render(stage, viewport));
    } else {
        println!("{}", wrap(&take_next_hint(&workspace, stage, |hints| hints)?));
    }
    Ok(ExitCode::SUCCESS)
}

/// Checks source that may not compile, once for each version of it. A hint needs no toolchain,
/// so a check that reaches no outcome is only a warning.
fn check_new_source(workspace: &Workspace, stage: &StageSpec) -> Result<Option<Outcome>> {
    let status = StageStatus::load(workspace, stage)?;
    if !matches!(status, StageStatus::Unchecked(_) | StageStatus::Failing { mistake: None }) {
        return Ok(None);
    }
    let fingerprint = compute_fingerprint(workspace, stage)?;
    let previous_fingerprint = Progress::update(workspace, |progress| {
        progress.get_stage_mut(stage).hint_fingerprint.replace(fingerprint.clone())
    })?;
    if matches!(status, StageStatus::Failing { .. }) && previous_fingerprint == Some(fingerprint) {
        return Ok(None);
    }
    let print_warning = |error: &anyhow::Error| {
        eprintln!("{}", wrap(&format!("{}: {error:#}", apply_style(NEXT, "warning"))));
    };
    Ok(check_stage(workspace, stage).inspect_err(print_warning).ok())
}

/// Returns the next hint and records it as used. If all are used, returns those of them that
/// `select_repeats` selects.
pub fn take_next_hint(
    workspace: &Workspace,
    stage: &StageSpec,
    select_repeats: impl FnOnce(Vec<String>) -> Vec<String>,
) -> Result<String> {
    let (program, number) = (get_program_name(), stage.number);
    let (status, language) = (StageStatus::load(workspace, stage)?, workspace.language);
    let mut paragraphs = Progress::update(workspace, |progress| {
        let progress = progress.get_stage_mut(stage);
        match take_mistake_hint(stage, language, &status, progress)
            .or_else(|| take_stage_hint(stage, language, progress))
        {
            Some(hint) => vec![hint],
            None => {
                let mut footer = "You have seen every hint.".to_owned();
                if !workspace.is_handout() {
                    footer += &format!(" `{program} solution {number}` shows the reference.");
                }
                [select_repeats(format_stage_hints(stage, language)), vec![footer]].concat()
            }
        }
    })?;
    if let StageStatus::Unchecked(_) = status {
        paragraphs.push(apply_style(
            DIM,
            format!("For a hint on a mistake in your current code, run `{program} check {number}` first."),
        ));
    }
    Ok(paragraphs.join("\n\n"))
}

fn take_mistake_hint(
    stage: &StageSpec,
    language: Language,
    status: &StageStatus,
    progress: &mut StageProgress,
) -> Option<String> {
    let StageStatus::Failing { mistake: Some(id) } = status else { return None };
    let mistake = Mistake::find(id).filter(|_| !progress.hinted_mistakes.contains(id))?;
    progress.hinted_mistakes.push(id.clone());
    let mutants = MUTANTS.iter().filter(|mutant| mutant.mistake == mistake.id);
    let mut inputs: Vec<_> = mutants.map(|mutant| mutant.hint).collect();
    inputs.dedup();
    let hint =
        if stage.is_testing() { inputs.join("\n") } else { mistake.translate(language).what_it_is };
    Some(format!("{}\n{hint}", apply_style(BOLD, format!("Hint for mistake[{id}]"))))
}

fn take_stage_hint(
    stage: &StageSpec,
    language: Language,
    progress: &mut StageProgress,
) -> Option<String> {
    let hint = format_stage_hints(stage, language).into_iter().nth(progress.hint_count)?;
    progress.hint_count += 1;
    Some(hint)
}

fn format_stage_hints(stage: &StageSpec, language: Language) -> Vec<String> {
    let hints = stage.load_translated_notes(language).hints;
    let format_hint = |(hint, ordinal)| {
        let title = format!("Stage {}, hint {ordinal} of {}", stage.number, hints.len());
        format!("{}\n{hint}", apply_style(BOLD, title))
    };
    hints.iter().zip(1..).map(format_hint).collect()
}
