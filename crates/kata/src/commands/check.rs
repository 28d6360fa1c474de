//! `kata check`

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use course::StageSpec;
use judge::Language;
use runner::Cancellation;

use crate::check::own_tests::run_stage_tests;
use crate::check::{Outcome, check_file, check_stage};
use crate::invocation::get_program_name;
use crate::progress::{select_stage, set_current_stage};
use crate::stage_status::find_unpassed_stage;
use crate::stages;
use crate::terminal::{Spinner, print, println, wrap};
use crate::workspace::Workspace;

const MAX_FILE_BYTES: u64 = 1 << 20;

#[derive(clap::Args)]
#[command(after_help = "The exit status is 0 for a pass, 1 for a failure or a compile error, \
                        and 2 if no verdict was reached.")]
pub struct Arguments {
    #[arg(value_parser = stages::parse, help = stages::HELP)]
    stage: Option<&'static StageSpec>,
    /// Judge this .rs, .py or .js file, with no workspace
    #[arg(long, value_name = "PATH", requires = "stage")]
    file: Option<PathBuf>,
    /// Print the verdict as JSON, and do not run your own tests
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let outcome = match (arguments.stage, &arguments.file) {
        (Some(stage), Some(path)) => run_on_file(stage, path, arguments)?,
        _ => run_in_workspace(arguments)?,
    };
    Ok(if outcome.is_pass() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn run_in_workspace(arguments: &Arguments) -> Result<Outcome> {
    let workspace = Workspace::find()?;
    let stage = select_stage(&workspace, arguments.stage)?;
    set_current_stage(&workspace, stage)?;
    let outcome = check_stage(&workspace, stage)?;
    print_outcome(&outcome, stage, arguments);
    if !arguments.json && outcome.verdict().is_some() {
        print_own_tests(&workspace, stage);
        println!("\n{}", wrap(&suggest_next_command(&workspace, stage, &outcome)?));
    }
    Ok(outcome)
}

fn run_on_file(stage: &StageSpec, path: &Path, arguments: &Arguments) -> Result<Outcome> {
    let language = detect_language(path)?;
    stages::require_support(stage, language)?;
    let outcome = check_file(stage, path, language)?;
    print_outcome(&outcome, stage, arguments);
    if let Some(id) = outcome.get_mistake().filter(|_| !arguments.json) {
        let command = format!("{} explain {id} --language {}", get_program_name(), language.id());
        println!("\n{}", wrap(&format!("For more: `{command}`.")));
    }
    Ok(outcome)
}

/// Fails unless `path` is a readable source file of at most `MAX_FILE_BYTES`.
fn detect_language(path: &Path) -> Result<Language> {
    let name = judge::escape_controls(&path.to_string_lossy());
    let describe_failure = || format!("failed to read {name} (check the path after --file)");
    let metadata = path.metadata().with_context(describe_failure)?;
    ensure!(metadata.is_file(), "{name} is not a regular file: pass --file one source file");
    File::open(path).with_context(describe_failure)?;
    ensure!(metadata.len() <= MAX_FILE_BYTES, "{name} is larger than 1 MiB: pass only the attempt");
    Language::from_path(path).with_context(|| {
        format!("the language of {name} is unknown: end its name with .rs, .py, .js, .mjs or .cjs")
    })
}

fn print_outcome(outcome: &Outcome, stage: &StageSpec, arguments: &Arguments) {
    if arguments.json {
        println!("{}", outcome.to_json(stage));
    } else {
        print!("{}", outcome.render_full_report(stage, arguments.file.is_none()));
    }
}

/// An error is printed, not returned, because the exit status is the verdict's.
fn print_own_tests(workspace: &Workspace, stage: &StageSpec) {
    let spinner = Spinner::start("Running your own tests");
    let result = run_stage_tests(workspace, stage, &Cancellation::default());
    drop(spinner);
    match result {
        Ok(None) => {}
        Ok(Some(report)) => print!("\n{}", report.render("Your own tests")),
        Err(error) => println!("\nYour own tests were not run: {error:#}"),
    }
}

fn suggest_next_command(
    workspace: &Workspace,
    stage: &StageSpec,
    outcome: &Outcome,
) -> Result<String> {
    let program = get_program_name();
    if let Some(id) = outcome.get_mistake() {
        return Ok(format!("For more: `{program} hint`, or `{program} explain {id}`."));
    }
    if !outcome.is_pass() {
        return Ok(format!("If you are stuck: `{program} hint`."));
    }
    Ok(match (workspace.is_handout(), find_unpassed_stage(workspace, stage)?) {
        (false, Some(_)) => {
            format!("Compare with `{program} solution`, or continue with `{program} next`.")
        }
        (false, None) => format!("Compare with `{program} solution`."),
        (true, Some(_)) => format!("Continue with `{program} next`."),
        (true, None) => format!("`{program} status` lists every stage."),
    })
}
