//! `kata explain`

use std::process::ExitCode;

use anyhow::{Result, bail};
use judge::{Language, Mistake, MistakeId, escape_controls};

use crate::invocation::get_program_name;
use crate::terminal::{BAD, BOLD, apply_style, print_paged, wrap, wrap_after};
use crate::workspace::Workspace;

#[derive(clap::Args)]
pub struct Arguments {
    /// The id from a verdict, such as no-wrap [default: list them all]
    id: Option<String>,
    /// rust, python or javascript [default: the workspace's, or else rust]
    #[arg(long)]
    language: Option<Language>,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let workspace_language = Workspace::find_optional()?.map(|workspace| workspace.language);
    let language = arguments.language.or(workspace_language).unwrap_or_default();
    let Some(argument) = &arguments.id else {
        let width = MistakeId::ALL.iter().map(|id| id.as_str().len() + 2).max().unwrap_or(0);
        let mistakes = MistakeId::ALL.iter().map(|id| Mistake::from(*id).translate(language));
        let rows = mistakes
            .map(|mistake| wrap_after(&format!("{:width$}", mistake.id), &mistake.headline));
        print_paged(&rows.collect::<Vec<_>>().join("\n"))?;
        return Ok(ExitCode::SUCCESS);
    };
    let mistake = find_mistake(argument)?.translate(language);
    let title = apply_style(BAD, format!("mistake[{}]", mistake.id));
    let mut page = wrap(&format!("{title}: {}", mistake.headline));
    for (heading, text) in [
        ("What it is", &mistake.what_it_is),
        ("Why it matters", &mistake.why_it_matters),
        ("How to find it", &mistake.how_to_find_it),
    ] {
        page += &format!("\n\n{}\n{}", apply_style(BOLD, heading), wrap(text));
    }
    print_paged(&page)?;
    Ok(ExitCode::SUCCESS)
}

/// Accepts a bare id, or `mistake[id]:` as pasted from a verdict.
fn find_mistake(argument: &str) -> Result<Mistake> {
    let id = argument.to_lowercase().replace('_', "-");
    let id = id.trim().trim_start_matches("mistake").trim_matches(['[', ']', ':']);
    if let Some(mistake) = Mistake::find(id) {
        return Ok(mistake);
    }
    let has_word_in = |part: &str, whole: &str| {
        part.split('-').any(|word| word.len() > 2 && whole.contains(word))
    };
    let is_similar = |other: &&str| has_word_in(id, other) || has_word_in(other, id);
    let similar_ids: Vec<_> =
        MistakeId::ALL.iter().map(|id| id.as_str()).filter(is_similar).collect();
    let suggestion = if similar_ids.is_empty() {
        String::new()
    } else {
        format!(" Did you mean {}?", similar_ids.join(" or "))
    };
    bail!(
        "no mistake is called `{}`.{suggestion} `{} explain` lists them all.",
        escape_controls(argument),
        get_program_name()
    )
}
