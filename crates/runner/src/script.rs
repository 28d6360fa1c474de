//! Turns a Python or JavaScript attempt into a worker program.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

use anyhow::{Context, Result, bail};
use course::StageSpec;
use judge::Language;

use crate::compile::{Attempt, Compilation, CompileError, CompileStep, Program};
use crate::interpreter::{NODE, PYTHON, Script};
use crate::sources::Sources;
use crate::supervisor::{Aborted, Limits, Output, supervise};

/// The time that an attempt's top-level code may take.
const LOAD_TIMEOUT: Duration = Duration::from_secs(3);
/// A worker's exit code in `check` mode if the attempt does not load.
const LOAD_ERROR_EXIT_CODE: i32 = 65;
/// Precedes a worker's report in `check` mode.
const REPORT_MARKER: char = '\0';

/// Loads a Python or JavaScript attempt, by the extension of its file. It needs no Rust toolchain.
/// A syntax error, a failed import or a missing name is a [`CompileError`].
pub fn load_script(attempt: &Attempt, limits: &Limits) -> Result<Compilation> {
    let file_name = attempt.root_file.display();
    let (language, interpreter) = match Language::from_path(&attempt.root_file) {
        Some(language @ Language::Python) => (language, &PYTHON),
        Some(language @ Language::JavaScript) => (language, &NODE),
        _ => bail!("{file_name} is neither a Python nor a JavaScript file"),
    };
    let path = attempt.get_root_path()?;
    let sources = Sources::read([path.clone()]);
    let result = match fs::read(&path) {
        Ok(source) => {
            let mut arguments =
                vec![attempt.root_file.clone().into(), attempt.stage.type_name.clone().into()];
            arguments.extend(list_functions(attempt.stage, language).map(OsString::from));
            let script = Script::create(interpreter, &source, arguments)
                .context("failed to write the worker to a temporary directory")?;
            check_attempt(script, attempt, language, limits)?
        }
        Err(error) => Err(create_load_error(format!("error: failed to read {file_name}: {error}"))),
    };
    Ok(Compilation { result, warnings: String::new(), sources })
}

/// Returns the names that the interpreter of `language` may have, in order of preference.
pub fn list_interpreters(language: Language) -> &'static [&'static str] {
    language.select([&[], PYTHON.programs, NODE.programs])
}

fn check_attempt(
    script: Script,
    attempt: &Attempt,
    language: Language,
    limits: &Limits,
) -> Result<Result<Program, CompileError>> {
    let file_name = attempt.root_file.display();
    let output = match run_check(&script, attempt, language, limits) {
        Err(error) if error.downcast_ref() == Some(&Aborted::TimedOut) => {
            return Ok(Err(create_load_error(format!(
                "error: the top-level code of {file_name} did not finish within {} seconds.\n\
                     Move any demo into a function, or delete it.",
                LOAD_TIMEOUT.as_secs()
            ))));
        }
        result => result?,
    };
    if !output.status.success() {
        let mut message = output.stderr.trim_matches('\n').to_owned();
        if message.contains("No module named") || message.contains("Cannot find module") {
            message += "\n\nAn attempt is one file, and imports only the standard library.";
        }
        return Ok(Err(create_load_error(message)));
    }
    let report = output.stdout.rsplit_once(REPORT_MARKER).unwrap_or_default().1;
    let mut lines = report.lines().filter(|line| !line.is_empty());
    let executable = PathBuf::from(lines.next().context("the worker sent no report")?);
    script.interpreter.executable.get_or_init(|| executable.clone());
    let describe = |name| describe_missing_name(attempt, language, name);
    let message: String = lines.map(describe).collect();
    Ok(match message.is_empty() {
        true => Ok(Program { executable, cache_entry: None, script: Some(script) }),
        false => Err(CompileError { step: CompileStep::Worker, message }),
    })
}

/// Runs the worker in `check` mode, with the first interpreter that can run it.
fn run_check(
    script: &Script,
    attempt: &Attempt,
    language: Language,
    limits: &Limits,
) -> Result<Output> {
    let limits = Limits { timeout: LOAD_TIMEOUT, ..limits.clone() };
    let mut failures = String::new();
    let known = script.interpreter.executable.get().map(PathBuf::as_path);
    for program in known.into_iter().chain(script.interpreter.programs.iter().map(Path::new)) {
        let mut command = script.create_command(program, "check");
        // A traceback quotes the lines of the file by its relative path.
        match supervise(command.current_dir(&attempt.working_directory), &limits) {
            Ok(output) if matches!(output.status.code(), Some(0 | LOAD_ERROR_EXIT_CODE)) => {
                return Ok(output);
            }
            Ok(output) => {
                let reason = output.stderr.trim().lines().last().unwrap_or_default();
                failures += &format!("\n{} failed: {reason}", program.display());
            }
            Err(error) if error.is::<io::Error>() => failures += &format!("\n{error:#}"),
            Err(error) => return Err(error),
        }
    }
    let requirement = script.interpreter.requirement;
    bail!("{language} attempts need {requirement} and put it on PATH.{failures}")
}

fn create_load_error(message: String) -> CompileError {
    CompileError { step: CompileStep::Library, message: message + "\n" }
}

/// Returns the functions and methods that the suite calls, except constructors.
fn list_functions(stage: &StageSpec, language: Language) -> impl Iterator<Item = String> {
    let names = stage.api.iter().flat_map(|name| match name.as_str() {
        "shared" => vec!["get_node", "add_node", "remove_node"],
        name if name.starts_with("new") || name == "with_virtual_nodes" => Vec::new(),
        name => vec![name],
    });
    names.map(move |name| language.format_identifier(name))
}

fn describe_missing_name(attempt: &Attempt, language: Language, name: &str) -> String {
    let mut message = format!("error: {} does not define `{name}`\n", attempt.root_file.display());
    let is_declaration = |line: &&str| {
        line.contains(&format!(" {name}(")) || line.starts_with(&format!("class {name}"))
    };
    if let Some(line) = attempt.stage.list_code_blocks(language)[0].lines().find(is_declaration) {
        let owner = match line.starts_with(' ') {
            true => format!(", in the class `{}`", attempt.stage.type_name),
            false => String::new(),
        };
        message += &format!("  expected{owner}: {}\n", line.trim());
    }
    message
}
