//! `kata solution`

use std::process::ExitCode;

use anyhow::Result;
use course::StageSpec;

use crate::generator::get_reference_source;
use crate::invocation::get_program_name;
use crate::progress::{Progress, select_stage};
use crate::terminal::{
    BOLD, apply_style, ask_confirmation, print_paged, println, wrap, wrap_after,
};
use crate::workspace::Workspace;
use crate::{check, stages};

#[derive(clap::Args)]
pub struct Arguments {
    #[arg(value_parser = stages::parse, help = stages::HELP)]
    stage: Option<&'static StageSpec>,
    /// Show it without asking, even if the stage has not passed
    #[arg(long, short)]
    yes: bool,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let workspace = Workspace::find()?;
    workspace.require_references("solution")?;
    let stage = select_stage(&workspace, arguments.stage)?;
    let number = stage.number;
    let question = format!("Stage {number} has not passed yet. Show its solution anyway?");
    if !arguments.yes && !check::is_passing(&workspace, stage)? && !ask_confirmation(&question)? {
        let message = format!(
            "Not shown. `{} hint {number}` reveals less, and --yes skips the question.",
            get_program_name()
        );
        println!("\n{}", wrap(&message));
        return Ok(ExitCode::FAILURE);
    }
    Progress::update(&workspace, |progress| progress.get_stage_mut(stage).solution_viewed = true)?;

    let language = workspace.language;
    let notes = stage.load_translated_notes(language);
    let format_section =
        |title, text| format!("{}\n{}", apply_style(BOLD, title), wrap_formulas("", text));
    let mut paragraphs = vec![
        apply_style(BOLD, format!("Stage {number} · {}: the reference", stage.name)),
        get_reference_source(stage, language).trim_end().to_owned(),
        format_section("Complexity", &notes.complexity),
        format_section("In an interview", &notes.in_an_interview),
        apply_style(BOLD, "To think over"),
    ];
    for (number, item) in (1..).zip(stage.load_answers(language)) {
        let question = wrap_after(&format!("{number}. "), &item.question);
        paragraphs.extend([apply_style(BOLD, question), wrap_formulas("   ", &item.answer)]);
    }
    print_paged(&paragraphs.join("\n\n"))?;
    Ok(ExitCode::SUCCESS)
}

/// Like `wrap_after`, but does not break a line inside `O(v log v)` or `k = 10`.
fn wrap_formulas(prefix: &str, text: &str) -> String {
    const NO_BREAK_SPACE: &str = "\u{a0}";
    let text = [" log ", "(log ", " = ", " + "].iter().fold(text.to_owned(), |text, operator| {
        text.replace(operator, &operator.replace(' ', NO_BREAK_SPACE))
    });
    wrap_after(prefix, &text).replace(NO_BREAK_SPACE, " ")
}
