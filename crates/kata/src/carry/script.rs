//! Carries a Python or JavaScript file into a later stage. It finds a class by its indentation.

use std::ops::Range;

use course::{FileTree, StageSpec};
use judge::Language;

use super::scope::{CarriedCode, CarryScope, adds_virtual_nodes};

/// The stubs' annotations need this import.
const FUTURE_IMPORT: &str = "from __future__ import annotations\n";

/// Like `carry_forward`, for a language other than Rust.
pub fn carry_script(
    attempt: &FileTree,
    from: &StageSpec,
    to: &StageSpec,
    language: Language,
) -> Result<CarriedCode, String> {
    let (path, test_path) = (language.source_path(), language.test_path());
    let original = attempt.get_text(path).ok_or(format!("{path} is missing or is not UTF-8"))?;
    let mut text =
        original.trim_start_matches('\u{feff}').replace("\r\n", "\n").trim_end().to_owned();
    text.push('\n');
    let (old_stub, new_stub) = (from.get_stub(language), to.get_stub(language));
    update_boilerplate(&mut text, old_stub, new_stub, language);

    let scope = CarryScope::from_stages(from, to);
    if scope == CarryScope::PositionFunction {
        remove_unused_class(&mut text, &from.type_name);
    }
    let mut added_stubs = Vec::new();
    if adds_virtual_nodes(from, to) {
        let constructor = language.select(["new(", "__init__(", "constructor("]);
        let signature = new_stub
            .find(constructor)
            .and_then(|start| new_stub[start..].split_inclusive(')').next());
        added_stubs.extend(signature.map(str::to_owned));
    }
    for item in split_items(new_stub) {
        let Some(name) = item.lines().find_map(parse_declared_name) else { continue };
        if name == to.type_name && scope == CarryScope::WholeCrate {
            added_stubs.extend(add_missing_methods(&mut text, &item, name, language)?);
        } else if !is_declared(old_stub, name) && !is_declared(&text, name) {
            let successors =
                [find_class(&text, &to.type_name).map(|class| class.start), find_trailer(&text)];
            let index = successors.into_iter().flatten().next().unwrap_or(text.len());
            let separator = language.select(["\n\n", "\n\n\n", "\n\n"]);
            let (before, after) = text.split_at(index);
            text = [before.trim_end(), &item, after].join(separator).trim_end().to_owned() + "\n";
            added_stubs.extend(item.contains('(').then(|| name.to_owned()));
        }
    }

    let text = if original.contains("\r\n") { text.replace('\n', "\r\n") } else { text };
    let mut carried = CarriedCode {
        files: FileTree::from_iter([(path, text)]),
        added_stubs,
        dropped_tests: Vec::new(),
    };
    match attempt.get(test_path) {
        Some(tests) if scope == CarryScope::WholeCrate && !adds_virtual_nodes(from, to) => {
            carried.files.insert(test_path, tests);
        }
        tests => carried.dropped_tests.extend(tests.map(|_| test_path.to_owned())),
    }
    Ok(carried)
}

/// Updates the title and the exports if they are still the old stub's, and adds new imports.
fn update_boilerplate(text: &mut String, old_stub: &str, new_stub: &str, language: Language) {
    let find_line =
        |stub: &'_ str, part| stub.lines().find(|line| line.contains(part)).map(str::to_owned);
    for part in ["Stage ", "module.exports"] {
        if let (Some(old), Some(new)) = (find_line(old_stub, part), find_line(new_stub, part)) {
            *text = text.replacen(&old, &new, 1);
        }
    }
    if language == Language::Python {
        if !text.contains(FUTURE_IMPORT) {
            text.insert_str(0, FUTURE_IMPORT);
        }
        for import in new_stub.lines().filter(|line| line.starts_with("from ")) {
            if !text.contains(import) {
                *text = text.replacen(FUTURE_IMPORT, &format!("{FUTURE_IMPORT}\n{import}\n"), 1);
            }
        }
    }
}

/// Returns the top-level items of `stub`, each with its comment.
fn split_items(stub: &str) -> Vec<String> {
    let mut items: Vec<String> = Vec::new();
    for paragraph in stub.split("\n\n").map(|paragraph| paragraph.trim_matches('\n')) {
        match items.last_mut() {
            Some(item) if paragraph.starts_with(' ') => *item += &format!("\n\n{paragraph}"),
            _ => items.push(paragraph.to_owned()),
        }
    }
    items
}

/// Appends each method of `stub_class` that the class in `text` lacks, and returns their names.
fn add_missing_methods(
    text: &mut String,
    stub_class: &str,
    class_name: &str,
    language: Language,
) -> Result<Vec<String>, String> {
    let mut names = Vec::new();
    for method in stub_class.trim_end_matches("\n}").split("\n\n").filter(|it| it.starts_with(' '))
    {
        let name = method.lines().find_map(parse_declared_name);
        let Some(name) = name.filter(|name| !is_declared(text, name)) else { continue };
        let class = find_class(text, class_name)
            .ok_or(format!("it has no top-level `class {class_name}`"))?;
        let indent = text[class.clone()].lines().map(get_indent).find(|indent| !indent.is_empty());
        let method =
            method.replace(language.select(["    ", "    ", "  "]), indent.unwrap_or("    "));
        text.insert_str(class.end, &format!("\n{method}\n"));
        names.push(name.to_owned());
    }
    Ok(names)
}

fn remove_unused_class(text: &mut String, name: &str) {
    let Some(class) = find_class(text, name) else { return };
    let after = &text[class.end..];
    let remainder = format!(
        "{}{}",
        &text[..class.start],
        after.strip_prefix("}\n").unwrap_or(after).trim_start()
    );
    if !remainder.contains(name) {
        *text = remainder;
    }
}

/// Returns the span from the comment or decorator of a class to the end of its last indented line.
fn find_class(text: &str, name: &str) -> Option<Range<usize>> {
    let (mut offset, mut item_start, mut span) = (0, 0, None::<Range<usize>>);
    for line in text.split_inclusive('\n') {
        offset += line.len();
        match &mut span {
            Some(span) if !get_indent(line).is_empty() => span.end = offset,
            Some(_) if line.trim().is_empty() || line.starts_with(['#', '/']) => {}
            Some(_) => break,
            None if line.contains("class ")
                && get_indent(line).is_empty()
                && parse_declared_name(line) == Some(name) =>
            {
                span = Some(item_start..offset);
            }
            None if line.starts_with(['@', '#', '/']) || line.starts_with(" *") => {}
            None => item_start = offset,
        }
    }
    span
}

/// Returns the offset of the exports or the demo that end `text`.
fn find_trailer(text: &str) -> Option<usize> {
    ["\nmodule.exports", "\nif __name__"].iter().find_map(|start| Some(text.find(start)? + 1))
}

/// Returns the leading whitespace of a line that is not blank.
fn get_indent(line: &str) -> &str {
    &line[..line.find(|character: char| !character.is_whitespace()).unwrap_or(0)]
}

fn is_declared(text: &str, name: &str) -> bool {
    text.lines().any(|line| parse_declared_name(line) == Some(name))
}

/// Returns the name of the class, type, function or method that `line` declares.
fn parse_declared_name(line: &str) -> Option<&str> {
    if line.contains("@typedef") {
        return line.rsplit(' ').next();
    }
    let line = line.trim().trim_start_matches("export ").trim_start_matches("default ");
    let rest =
        ["def ", "function ", "class "].iter().find_map(|keyword| line.strip_prefix(keyword));
    let declaration = rest.unwrap_or(line);
    let name_length = declaration.find(|c: char| !c.is_alphanumeric() && c != '_')?;
    let (name, suffix) = declaration.split_at(name_length);
    (rest.is_some() || suffix.starts_with('(') && suffix.contains(") {")).then_some(name)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stages::get_reference_attempt;

    fn carry_source(language: Language, source: &str, stage: u32) -> (String, Vec<String>) {
        let to = StageSpec::find(stage).unwrap();
        let from = StageSpec::find(to.builds_on.unwrap()).unwrap();
        let attempt = FileTree::from_iter([(language.source_path(), source)]);
        let carried = carry_script(&attempt, from, to, language).unwrap();
        (carried.files.get_text(language.source_path()).unwrap().into(), carried.added_stubs)
    }

    #[test]
    fn adds_a_method_with_the_indentation_and_line_ends_of_the_class() {
        let methods = ["__init__", "get_node", "add_node", "remove_node"];
        let methods = methods.map(|name| format!("\tdef {name}(self): pass\r\n")).concat();
        let source = format!("class ConsistentHash:\r\n{methods}\r\n# Demo\r\nprint(1)");
        let (text, added_stubs) = carry_source(Language::Python, &source, 4);
        assert_eq!(added_stubs, ["get_nodes"]);
        assert!(text.contains(&format!("{methods}\r\n\tdef get_nodes(")), "{text}");
        assert!(text.contains("\r\n\t\traise") && text.ends_with("\r\n# Demo\r\nprint(1)\r\n"));
    }

    #[test]
    fn declares_every_name_of_the_new_stub() {
        for language in [Language::Python, Language::JavaScript] {
            for stage in StageSpec::all() {
                let Some(base) = stage.builds_on.and_then(StageSpec::find) else { continue };
                let reference = get_reference_attempt(base, language);
                let source = reference.get_text(language.source_path()).unwrap();
                let (text, added_stubs) = carry_source(language, source, stage.number);
                let mut names = stage.get_stub(language).lines().filter_map(parse_declared_name);
                assert!(names.all(|name| is_declared(&text, name)), "{text}");
                assert!(!added_stubs.is_empty() && !text.contains("ModuloHash"), "{text}");
            }
        }
    }
}
