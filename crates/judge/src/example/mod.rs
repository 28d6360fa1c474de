//! Prints requests as source code that a learner can paste into a test.

mod expression;
mod script;

use worker::{Call, Request, Response};

use crate::api::{Api, ConstructorKind};
use crate::client::CallResult;
use crate::language::Language;
use crate::sequence::Mismatch;
use crate::text::truncate_text;
use expression::{count_numbered_nodes, format_call, format_value, get_variable_name};
use script::ScriptDialect;

const MAX_LINES: usize = 15;
const MAX_WIDTH: usize = 74;

/// How calls on an attempt are spelled.
#[derive(Clone, Copy)]
pub struct Dialect<'a> {
    pub api: &'a Api,
    pub language: Language,
    /// The library to import, if it is not the stage's.
    pub crate_name: Option<&'a str>,
}

impl<'a> Dialect<'a> {
    pub fn format_call(self, request: &Request) -> String {
        match self.to_script() {
            Some(script) => script.format_call(request),
            None => format_call(self.api, request),
        }
    }

    /// Formats `response` as the value that `call` returns.
    pub fn format_value(self, call: &Call, response: &Response) -> String {
        match self.to_script() {
            Some(script) => script.format_value(call, response),
            None => format_value(call, response),
        }
    }

    pub fn format_comment(self, text: &str) -> String {
        format!("{} {text}", self.language.select(["//", "#", "//"]))
    }

    pub fn format_statement(self, request: &Request) -> String {
        let is_loop = request.call.iteration_count() > 0;
        self.format_call(request)
            + if is_loop || self.language == Language::Python { "" } else { ";" }
    }

    /// Returns the lines of an example, and whether they are complete.
    pub fn format_mismatch(self, mismatch: &Mismatch) -> (Vec<String>, bool) {
        let library = self.crate_name.map_or(format!("stage{}", self.api.stage), str::to_owned);
        let mut lines = match self.to_script() {
            Some(script) => script.format_imports(&mismatch.request.call),
            None => vec![format!("use {library}::*;")],
        };
        lines.extend(self.format_requests(&mismatch.to_requests()));
        lines.pop();
        let comment = match &mismatch.actual {
            actual if actual.as_invalid_result().is_some() => {
                "returned an invalid value".to_owned()
            }
            CallResult::Response(Response::Panicked { .. }) => self.language.translate("panicked"),
            CallResult::Response(actual) => {
                let value = self.format_value(&mismatch.request.call, actual);
                format!("actual: {}", truncate_text(&value))
            }
            CallResult::Hang => "never returned".to_owned(),
            CallResult::Crash(_) => "crashed".to_owned(),
        };
        let comment = self.format_comment(&comment);
        let mut assertion = match self.to_script() {
            Some(script) => script.format_assertion(mismatch, &mut lines),
            None => self.format_assertion(mismatch, &mut lines),
        };
        let mut is_complete = assertion.len() < 4 * MAX_WIDTH;
        if !is_complete {
            assertion = truncate_text(&assertion);
        }
        if assertion.chars().count() + comment.chars().count() < MAX_WIDTH {
            let gap = self.language.select([" ", "  ", " "]);
            lines.push(format!("{assertion}{gap}{comment}"));
        } else {
            lines.extend(wrap_tuples(&assertion, "    "));
            lines.extend(wrap_tuples(&comment, &self.format_comment(" ")));
        }
        if lines.len() > MAX_LINES {
            let omitted = 4..lines.len() - (MAX_LINES - 5);
            lines.splice(
                omitted.clone(),
                [self.format_comment(&format!("… {} more lines", omitted.len()))],
            );
            is_complete = false;
        }
        (lines, is_complete)
    }

    /// Returns a statement for each request, with repetitions rolled up into loops.
    pub fn format_requests(self, requests: &[Request]) -> Vec<String> {
        let mut lines = Vec::new();
        let mut declared_rings = Vec::new();
        let mut remaining = requests;
        while let Some(request) = remaining.first() {
            // The last request stays out of any loop, as its result is asserted.
            let body = &remaining[..remaining.len() - 1];
            let count_repeats = |period: usize| {
                body.chunks(period).take_while(|chunk| Some(*chunk) == body.get(..period)).count()
            };
            let is_call = |request: &Request| {
                !request.call.is_constructor() && request.call.iteration_count() == 0
            };
            let is_period =
                |&period: &usize| count_repeats(period) > 2 && body[..period].iter().all(is_call);
            if let Some(period) = (1..=3).find(is_period) {
                let statements: Vec<_> =
                    body[..period].iter().map(|r| self.format_statement(r)).collect();
                let count = count_repeats(period);
                let body = statements.join(self.language.select([" ", "; ", " "]));
                lines.push(match self.to_script() {
                    Some(script) => script.format_loop(count, &body),
                    None => format!("for _ in 0..{count} {{ {body} }}"),
                });
                remaining = &remaining[period * count_repeats(period)..];
                continue;
            }
            remaining = &remaining[1..];
            if request.call.is_constructor() {
                let is_declared = declared_rings.contains(&request.ring);
                declared_rings.push(request.ring);
                lines.extend(match self.to_script() {
                    Some(script) => script.format_binding(request, is_declared),
                    None => self.format_binding(request, remaining),
                });
            } else {
                lines.push(self.format_statement(request));
            }
        }
        lines
    }

    fn to_script(self) -> Option<ScriptDialect<'a>> {
        let Dialect { api, language, crate_name } = self;
        (language != Language::Rust).then_some(ScriptDialect { api, language, crate_name })
    }

    /// Returns the lines that construct a ring and bind it to its variable.
    fn format_binding(self, request: &Request, later: &[Request]) -> Vec<String> {
        let mut lines = Vec::new();
        if let Some(count) = count_numbered_nodes(&request.call) {
            lines.push(format!(
                "let names: Vec<_> = (0..{count}).map(|i| format!(\"n{{i}}\")).collect();"
            ));
            let conversion = match &request.call {
                Call::NewWithWeights(servers) => {
                    format!("|name| (name.as_str(), {})", servers[0].1)
                }
                _ => "String::as_str".to_owned(),
            };
            lines.push(format!("let nodes: Vec<_> = names.iter().map({conversion}).collect();"));
        }
        let is_mutating = |call: &Call| {
            call.is_membership_change() || matches!(call.function_name(), "acquire" | "release")
        };
        let calls =
            later.iter().filter(|later| later.ring == request.ring).map(|later| &later.call);
        let is_mutated = calls.take_while(|call| !call.is_constructor()).any(is_mutating);
        let is_shared = self.api.constructor == ConstructorKind::StartsEmpty;
        let keyword = if is_mutated && !is_shared { "let mut" } else { "let" };
        let is_fallible = is_shared && matches!(request.call, Call::WithVirtualNodes(..));
        let (variable, call) = (get_variable_name(request.ring), self.format_call(request));
        lines.push(format!(
            "{keyword} {variable} = {call}{};",
            if is_fallible { ".unwrap()" } else { "" }
        ));
        lines
    }

    /// Returns the example's last statement, and appends any that it needs to `lines`.
    /// It compiles whichever traits the learner's types derive.
    fn format_assertion(self, mismatch: &Mismatch, lines: &mut Vec<String>) -> String {
        let call = self.format_call(&mismatch.request);
        let expected = format_value(&mismatch.request.call, &mismatch.expected);
        let mut collect_items = |name: &str, conversion: &str| {
            lines.push(format!("let {name} = {call};"));
            lines.push(format!("let {name} = {name}.iter().map({conversion});"));
            format!("Vec::from_iter({name})")
        };
        let actual = match (&mismatch.expected, &mismatch.request.call) {
            (Response::Done, _) if mismatch.actual == Response::Rejected => {
                return format!("assert!({call}.is_ok());");
            }
            (Response::Done, _) => return self.format_statement(&mismatch.request),
            (Response::Rejected, _) => return format!("assert!({call}.is_err());"),
            _ if expected == "[]" => return format!("assert!({call}.is_empty());"),
            (_, Call::Migration(_)) => {
                collect_items("moves", "|m| (m.range.clone(), &*m.from, &*m.to)")
            }
            (_, Call::Ownership) => collect_items("shares", "|(node, share)| (&**node, *share)"),
            (_, Call::Acquire(_)) => format!("{call}.as_deref()"),
            _ if self.api.constructor == ConstructorKind::StartsEmpty => {
                format!("{call}.as_deref()")
            }
            _ => call.clone(),
        };
        format!("assert_eq!({actual}, {expected});")
    }
}

/// Breaks a long list of tuples between its items.
fn wrap_tuples(text: &str, indent: &str) -> Vec<String> {
    let mut lines = vec![String::new()];
    for item in text.split_inclusive("), ").flat_map(|part| part.split_inclusive("], ")) {
        let line = lines.last_mut().expect("there is a first line");
        if line.is_empty() || line.len() + item.len() <= MAX_WIDTH || !item.starts_with(['(', '['])
        {
            line.push_str(item);
        } else {
            line.pop();
            lines.push(format!("{indent}{item}"));
        }
    }
    lines
}
