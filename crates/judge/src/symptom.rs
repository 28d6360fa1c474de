//! Describes what a failing call did, with no claim about the cause.

use std::fs;
use std::path::Path;

use worker::Response;

use crate::client::CallResult;
use crate::example::Dialect;
use crate::language::Language;
use crate::mistake::MistakeId;
use crate::sequence::Mismatch;
use crate::text::truncate_text;
use crate::verdict::{Failure, Location};

/// Returns a failure with `mismatch` as its example. `cause` replaces the symptom's id.
pub fn describe_mismatch(
    dialect: Dialect,
    mismatch: &Mismatch,
    cause: Option<MistakeId>,
) -> Failure {
    let symptom = describe_symptom(&mismatch.actual, mismatch.output.clone());
    let (example, is_runnable) = dialect.format_mismatch(mismatch);
    let cause = cause.filter(|id| !id.is_symptom() || symptom.symptom.is_some());
    Failure { mistake: cause.or(symptom.mistake), example, is_runnable, ..symptom }
}

/// Returns a failure that describes the panic, hang or crash, if `result` is one.
pub fn describe_symptom(result: &CallResult, output: Vec<String>) -> Failure {
    let (symptom, detail) = match result {
        _ if result.as_invalid_result().is_some() => {
            (None, result.as_invalid_result().map(|text| format!("The result is invalid: {text}.")))
        }
        CallResult::Response(Response::Panicked { message, .. }) => {
            (Some(MistakeId::Panic), Some(format!("It panicked: {}", truncate_text(message))))
        }
        CallResult::Response(_) => (None, None),
        CallResult::Hang => (Some(MistakeId::Hang), Some("The call timed out.".to_owned())),
        CallResult::Crash(cause) => (Some(MistakeId::Crash), Some(format!("It {cause}."))),
    };
    let details = Vec::from_iter(detail);
    let location = get_location(result);
    Failure { mistake: symptom, symptom, details, location, output, ..Failure::default() }
}

/// Returns a failure that names the function whose `todo!()` the call reached.
pub fn describe_todo(mismatch: &Mismatch, source_directory: Option<&Path>) -> Failure {
    let task = match &mismatch.actual {
        CallResult::Response(Response::Panicked { message, .. }) => message.split_once(": "),
        _ => None,
    };
    let location = get_location(&mismatch.actual);
    let function = source_directory.zip(location.as_ref()).and_then(find_enclosing_function);
    Failure {
        todo: function.or_else(|| Some(mismatch.request.call.function_name().to_owned())),
        details: Vec::from_iter(
            task.map(|(_, task)| format!("Its todo!() says: {}", truncate_text(task))),
        ),
        location,
        ..Failure::default()
    }
}

/// Returns the location of a panic, unless it is inside the standard library.
fn get_location(result: &CallResult) -> Option<Location> {
    let CallResult::Response(Response::Panicked { file, line, .. }) = result else { return None };
    let is_external =
        file.is_empty() || file.starts_with("/rustc/") || file.starts_with("library/");
    (!is_external).then(|| Location { file: truncate_text(file), line: *line })
}

fn find_enclosing_function((directory, location): (&Path, &Location)) -> Option<String> {
    let source = directory
        .ancestors()
        .find_map(|root| fs::read_to_string(root.join(&location.file)).ok())?;
    let lines = source.lines().take(location.line as usize);
    let code = lines.filter(|line| !line.trim_start().starts_with("//"));
    let keyword = Language::from_path(location.file.as_ref())?.select(["fn ", "def ", "function "]);
    let signatures = code.filter_map(|line| match line.split_once(keyword) {
        Some((_, signature)) => Some(Some(signature)),
        // A JavaScript method has no keyword, so the caller names it.
        None => line.starts_with("class ").then_some(None),
    });
    let signature = signatures.last()??;
    Some(signature.chars().take_while(|&c| c.is_alphanumeric() || c == '_').collect())
}
