//! Prints calls, values and assertions in Python or JavaScript.

use worker::{Call, Move, Request, Response};

use super::expression::{count_numbered_nodes, get_variable_name};
use crate::api::{Api, ConstructorKind};
use crate::language::Language;
use crate::sequence::Mismatch;

/// How calls are spelled in a language other than Rust.
#[derive(Clone, Copy)]
pub struct ScriptDialect<'a> {
    pub api: &'a Api,
    pub language: Language,
    pub crate_name: Option<&'a str>,
}

impl ScriptDialect<'_> {
    pub fn select<T>(self, python: T, javascript: T) -> T {
        if self.language == Language::Python { python } else { javascript }
    }

    pub fn format_imports(self, call: &Call) -> Vec<String> {
        let name = match call {
            Call::Position(_) | Call::Successor(..) => call.function_name(),
            _ => &self.api.type_name,
        };
        let file = self.crate_name.unwrap_or("ring");
        if self.language == Language::JavaScript {
            let extension = if Language::from_path(file.as_ref()).is_some() { "" } else { ".js" };
            let path = quote_text(&format!("./{file}{extension}"));
            let assert = "const assert = require(\"node:assert/strict\");".to_owned();
            return vec![assert, format!("const {{ {name} }} = require({path});")];
        }
        let module = file.trim_end_matches(".py");
        let is_identifier = module.starts_with(|c: char| !c.is_numeric())
            && module.chars().all(|c| c.is_alphanumeric() || c == '_');
        vec![match is_identifier {
            true => format!("from {module} import {name}"),
            false => format!("{name} = __import__({}).{name}", quote_text(module)),
        }]
    }

    pub fn format_loop(self, count: usize, body: &str) -> String {
        self.select(
            format!("for i in range({count}): {body}"),
            format!("for (let i = 0; i < {count}; i++) {{ {body} }}"),
        )
    }

    /// Binds the ring that `request` constructs. `is_declared` is whether its variable exists.
    pub fn format_binding(self, request: &Request, is_declared: bool) -> Vec<String> {
        let mut lines = Vec::new();
        let keyword = self.select("", if is_declared { "" } else { "let " });
        let end = self.select("", ";");
        if let Some(count) = count_numbered_nodes(&request.call) {
            let mut node = self.select("f\"n{i}\"", "`n${i}`").to_owned();
            if let Call::NewWithWeights(servers) = &request.call {
                node = self.format_tuple(&[node, servers[0].1.to_string()]);
            }
            // Unlike `let`, `var` may declare a name twice.
            lines.push(self.select(
                format!("nodes = [{node} for i in range({count})]"),
                format!("var nodes = Array.from({{ length: {count} }}, (_, i) => {node});"),
            ));
        }
        let call = self.format_call(request);
        lines.push(format!("{keyword}{} = {call}{end}", get_variable_name(request.ring)));
        lines
    }

    pub fn format_call(self, Request { ring, call }: &Request) -> String {
        let function = self.language.format_identifier(call.function_name());
        let method = format!("{}.{function}", get_variable_name(*ring));
        let nodes = match call {
            _ if count_numbered_nodes(call).is_some() => "nodes".to_owned(),
            Call::NewWithWeights(servers) => format_list(servers, |(name, weight)| {
                self.format_tuple(&[quote_text(name), weight.to_string()])
            }),
            _ => format_list(&call.nodes(), |node| quote_text(node)),
        };
        let starts_empty = self.api.constructor == ConstructorKind::StartsEmpty;
        let end = self.select("", ";");
        let arguments = match call {
            Call::New(_) if starts_empty => String::new(),
            Call::WithVirtualNodes(_, count) if starts_empty => count.to_string(),
            Call::New(_) | Call::NewWithWeights(_) => nodes,
            Call::WithVirtualNodes(_, count) => format!("{nodes}, {count}"),
            Call::NewWithPercent(_, percent) => format!("{nodes}, {percent}"),
            Call::Successor(runs, target) => format!("{}, {target}", self.format_runs(runs)),
            Call::AddWeightedNode(node, weight) => format!("{}, {weight}", quote_text(node)),
            Call::GetNodes(key, count) => {
                format!("{}, {}", quote_text(key), self.format_count(*count as u64))
            }
            Call::Migration(after) => get_variable_name(*after).to_owned(),
            Call::AcquireRepeatedly(key, count) => {
                return self.format_loop(*count, &format!("{method}({}){end}", quote_text(key)));
            }
            Call::LookupRange(count) => {
                let key = self.select("f\"k{i}\"", "`k${i}`");
                return self.format_loop(*count, &format!("{method}({key}){end}"));
            }
            _ => {
                let argument = call.key().map(str::to_owned).or(call.nodes().pop());
                argument.map_or(String::new(), |text| quote_text(&text))
            }
        };
        let callee = match call {
            Call::Position(_) | Call::Successor(..) => function,
            _ if call.is_constructor() => {
                format!("{}{}", self.select("", "new "), self.api.type_name)
            }
            _ => method,
        };
        format!("{callee}({arguments})")
    }

    pub fn format_value(self, call: &Call, response: &Response) -> String {
        match (call, response) {
            (Call::Position(_), Response::Number(position)) => format!("{position:#010x}"),
            (_, Response::Number(number)) => number.to_string(),
            (_, Response::Nothing) => self.select("None", "null").to_owned(),
            (_, Response::Node(node)) => quote_text(node),
            (_, Response::Nodes(nodes)) => format_list(nodes, |node| quote_text(node)),
            (_, Response::Shares(shares)) => {
                let format_entry =
                    |(node, share): &(String, u64)| format!("{}: {share}", quote_text(node));
                format!("{{{}}}", Vec::from_iter(shares.iter().map(format_entry)).join(", "))
            }
            (_, Response::Moves(moves)) => format_list(moves, |Move { start, end, from, to }| {
                let [start, end] = [start, end].map(|position| format!("{position:#x}"));
                self.format_tuple(&[start, end, quote_text(from), quote_text(to)])
            }),
            (_, Response::Rejected) => self.select("ValueError", "an exception").to_owned(),
            _ => "no exception".to_owned(),
        }
    }

    /// Returns the example's last statement, and appends any that it needs to `lines`.
    pub fn format_assertion(self, mismatch: &Mismatch, lines: &mut Vec<String>) -> String {
        let Mismatch { request, expected, .. } = mismatch;
        let call = self.format_call(request);
        let actual = match (expected, &request.call) {
            (Response::Done, _) => return call + self.select("", ";"),
            (Response::Rejected, _) => {
                lines.extend(self.select(Some("import pytest".to_owned()), None));
                return self.select(
                    format!("with pytest.raises(ValueError): {call}"),
                    format!("assert.throws(() => {call});"),
                );
            }
            (_, Call::Migration(_)) => {
                lines.push(self.select(
                    format!("moves = [(m.start, m.end, m.source, m.target) for m in {call}]"),
                    format!("const moves = {call}.map((m) => [m.start, m.end, m.from, m.to]);"),
                ));
                "moves".to_owned()
            }
            (_, Call::Ownership) => {
                self.select(call.clone(), format!("Object.fromEntries({call})"))
            }
            _ => call,
        };
        let value = self.format_value(&request.call, expected);
        let is_scalar = !value.starts_with(['[', '{']);
        let operator = if *expected == Response::Nothing { "is" } else { "==" };
        self.select(
            format!("assert {actual} {operator} {value}"),
            format!("assert.{}({actual}, {value});", if is_scalar { "equal" } else { "deepEqual" }),
        )
    }

    /// A worker passes a larger count as the language's own maximum.
    fn format_count(self, count: u64) -> String {
        let bits = self.select(63, 53);
        if count >> bits > 0 { format!("2**{bits} - 1") } else { count.to_string() }
    }

    fn format_tuple(self, items: &[String]) -> String {
        self.select(format!("({})", items.join(", ")), format!("[{}]", items.join(", ")))
    }

    fn format_runs(self, runs: &[(u32, usize)]) -> String {
        format_list(&Vec::from_iter(runs.iter().filter(|run| run.1 > 0)), |&&(value, length)| {
            match length {
                ..=4 => vec![value.to_string(); length].join(", "),
                _ => self.select(
                    format!("*[{value}] * {length}"),
                    format!("...Array({length}).fill({value})"),
                ),
            }
        })
    }
}

fn format_list<T>(items: &[T], format_item: impl Fn(&T) -> String) -> String {
    format!("[{}]", Vec::from_iter(items.iter().map(format_item)).join(", "))
}

/// Returns a string literal that is valid in both languages.
fn quote_text(text: &str) -> String {
    let escape = |c: char| match c.escape_debug().to_string() {
        escaped if c == '\0' || escaped.starts_with("\\u") && c <= '\u{ffff}' => {
            format!("\\u{:04x}", u32::from(c))
        }
        escaped if matches!(c, '"' | '\\' | '\n' | '\r' | '\t') => escaped,
        _ => c.to_string(),
    };
    format!("\"{}\"", String::from_iter(text.chars().map(escape)))
}
