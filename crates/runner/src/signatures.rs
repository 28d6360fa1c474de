//! Explains, in terms of the learner's source, why an attempt does not fit the worker's adapter.
//!
//! rustc reports those errors inside the adapter's macro. So a probe is compiled, in which one line
//! for each function checks it alone, and another calls it wrongly on kind. rustc answers the
//! second with a note that points at the function's definition.

use std::fs;
use std::path::{Path, PathBuf};

use course::StageSpec;

use crate::diagnostic::{Diagnostic, Span};

/// The start of the adapter's own message about a function.
const SIGNATURE_MESSAGE_PREFIX: &str = "expected `pub fn ";
const ARGUMENT_COUNT_ERROR_CODES: [&str; 2] = ["E0061", "E0107"];
const PRIVACY_ERROR_CODES: [&str; 2] = ["E0603", "E0624"];
const UNRESOLVED_IMPORT: &str = "E0432";
const MAX_SOURCE_LINE_LENGTH: usize = 160;

pub struct Probe<'a> {
    stage: &'a StageSpec,
    /// The kind and the code of each line.
    lines: Vec<(ProbeLineKind<'a>, String)>,
}

#[derive(Clone, Copy, PartialEq)]
enum ProbeLineKind<'a> {
    /// Checks an entry of [`StageSpec::api`].
    Check(&'a str),
    /// Locates a function or the type.
    Locate(&'a str),
}

/// The errors of a compiled [`Probe`].
pub struct SignatureProbeResult<'a> {
    pub probe: Probe<'a>,
    pub diagnostics: Vec<Diagnostic>,
    /// The attempt's source files, and the directory that they are shown relative to.
    pub source_files: Vec<PathBuf>,
    pub working_directory: &'a Path,
}

impl<'a> Probe<'a> {
    pub fn new(stage: &'a StageSpec) -> Probe<'a> {
        let (package, type_name) = (stage.get_package_name(), &stage.type_name);
        let type_path = format!("{package}::{type_name}");
        let mut lines = vec![(
            ProbeLineKind::Locate(type_name),
            format!("let _: {type_path}<(), (), (), (), ()>"),
        )];
        for entry in &stage.api {
            lines.push((
                ProbeLineKind::Check(entry),
                format!("worker::attempt!({type_path}: {entry})"),
            ));
        }
        for (name, declaration) in list_declarations(stage) {
            let is_method = declaration.starts_with(' ');
            let owner = if is_method { format!("<{type_path}>") } else { package.clone() };
            lines.push((
                ProbeLineKind::Locate(name),
                format!("{owner}::{name}((), (), (), (), (), ())"),
            ));
        }
        Probe { stage, lines }
    }

    pub fn generate_code(&self) -> String {
        let lines = self.lines.iter().enumerate();
        lines.map(|(index, (_, code))| format!("fn probe_{index}() {{ {code}; }}\n")).collect()
    }
}

impl SignatureProbeResult<'_> {
    /// Returns a message for each fault, which is empty if the probe found none.
    pub fn explain(&self) -> String {
        let mut messages: Vec<(&str, String)> = Vec::new();
        for &(kind, _) in &self.probe.lines {
            let ProbeLineKind::Check(entry) = kind else { continue };
            for error in self.list_errors(kind) {
                let (subject, message) = self.explain_error(entry, error);
                if messages.iter().all(|(explained, _)| *explained != subject) {
                    messages.push((subject, message));
                }
            }
        }
        messages.into_iter().map(|(_, message)| message + "\n").collect()
    }

    /// Returns the name of the function or type that `error` is about, and a message.
    fn explain_error<'a>(&'a self, entry: &'a str, error: &'a Diagnostic) -> (&'a str, String) {
        let type_name = self.probe.stage.type_name.as_str();
        let is_private = |error: &Diagnostic| PRIVACY_ERROR_CODES.contains(&error.get_code());
        let checked_name = error.message.strip_prefix(SIGNATURE_MESSAGE_PREFIX).map(parse_name);
        let name = match (checked_name, entry) {
            (Some(name), _) => name,
            _ if error.get_code() == UNRESOLVED_IMPORT => {
                return (type_name, format!("error: the crate root has no `pub` `{type_name}`\n"));
            }
            (None, _)
                if entry == "shared"
                    || error.message.contains(&format!("`{type_name}` is private")) =>
            {
                type_name
            }
            (None, _) if entry.starts_with("new_with_") => "new",
            (None, _) => entry,
        };

        let locator = self.find_locator_error(name);
        let definition = self.find_source_span(error).filter(|_| checked_name.is_none());
        let definition = definition.or_else(|| self.find_source_span(locator?));
        let mut message = match (checked_name, definition) {
            (Some(_), None) => format!("error: `{name}` is missing\n"),
            (Some(_), _) if locator.is_some_and(is_private) => {
                format!("error: `{name}` is not `pub`\n")
            }
            (Some(_), _) => format!("error: `{name}` has the wrong signature\n"),
            (None, _) => {
                format!("error: `{name}` differs from the brief: {}\n", describe_cause(error))
            }
        };
        let type_definition = || self.find_source_span(self.find_locator_error(type_name)?);
        if let Some(span) = definition.or_else(type_definition) {
            let path =
                span.file_name.strip_prefix(self.working_directory).unwrap_or(&span.file_name);
            message += &format!("  --> {}:{}\n", path.display(), span.line_start);
        }
        if let Some((_, declaration)) =
            list_declarations(self.probe.stage).find(|(function, _)| *function == name)
        {
            message += &format!("  expected: {}\n", format_declaration(declaration));
        }
        if let Some(line) = definition.and_then(|span| self.read_line(span)) {
            message += &format!("     found: {}\n", format_declaration(&line));
        }
        (name, message)
    }

    /// Returns `None` if `name` is undefined. The notes of that error point at other definitions.
    fn find_locator_error(&self, name: &str) -> Option<&Diagnostic> {
        self.list_errors(ProbeLineKind::Locate(name)).find(|error| {
            ARGUMENT_COUNT_ERROR_CODES
                .iter()
                .chain(&PRIVACY_ERROR_CODES)
                .any(|code| *code == error.get_code())
        })
    }

    fn list_errors(&self, kind: ProbeLineKind) -> impl Iterator<Item = &Diagnostic> {
        let index = self.probe.lines.iter().position(|(other, _)| *other == kind);
        self.diagnostics.iter().filter(move |diagnostic| {
            let primary_span = diagnostic.spans.iter().find(|span| span.is_primary);
            let line_index = primary_span.map(|span| span.get_call_site().line_start - 1);
            diagnostic.is_error() && index.is_some() && line_index == index
        })
    }

    /// Returns the first span of `error` or its notes that is in the attempt's source.
    fn find_source_span<'a>(&self, error: &'a Diagnostic) -> Option<&'a Span> {
        let notes = error.children.iter().filter(|child| child.level == "note");
        let mut spans = error.spans.iter().chain(notes.flat_map(|note| &note.spans));
        // Depending on its version, rustc reports the path as given or resolved.
        let files: Vec<_> = self.source_files.iter().flat_map(|file| file.canonicalize()).collect();
        let resolve = |span: &Span| self.working_directory.join(&span.file_name).canonicalize();
        spans.find(|span| resolve(span).is_ok_and(|path| files.contains(&path)))
    }

    fn read_line(&self, span: &Span) -> Option<String> {
        let source = fs::read_to_string(self.working_directory.join(&span.file_name)).ok()?;
        source.lines().nth(span.line_start - 1).map(str::to_owned)
    }
}

fn describe_cause(error: &Diagnostic) -> String {
    if error.message.starts_with("borrowed data") || error.message.starts_with("lifetime may not") {
        return "it keeps a borrowed argument, which lives only during the call".to_owned();
    }
    // The adapter's names for the attempt's crate and for `successor`'s element type.
    let message = error.message.replace(" in crate `learner`", "").replace("CountingItem<'_>", "T");
    judge::escape_controls(&message)
}

/// Returns the name and the line of each public function in the stub of `stage`.
fn list_declarations(stage: &StageSpec) -> impl Iterator<Item = (&'static str, &'static str)> {
    let parse_line =
        |line: &'static str| Some((parse_name(line.trim_start().strip_prefix("pub fn ")?), line));
    stage.get_rust_stub().lines().filter_map(parse_line)
}

fn parse_name(declaration: &str) -> &str {
    declaration.split(['(', '<']).next().unwrap_or(declaration)
}

/// Returns the part of a source line before the body.
fn format_declaration(line: &str) -> String {
    let declaration = line.split('{').next().unwrap_or(line).trim();
    judge::escape_controls(&declaration.chars().take(MAX_SOURCE_LINE_LENGTH).collect::<String>())
}
