//! Briefs and hints in Python and JavaScript. The prose is written once, for Rust.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use judge::Language;
use serde::Deserialize;

const LINE_WIDTH: usize = 80;

static TRANSLATION: LazyLock<Translation> = LazyLock::new(|| {
    toml::from_str(include_str!("../translation.toml")).expect("translation.toml is valid")
});

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Translation {
    /// Each is in the order of [`Language::ALL`].
    phrases: Vec<[String; 3]>,
    /// By the stage's package name, and then by the language's id.
    traps: BTreeMap<String, BTreeMap<String, String>>,
}

/// Translates one unwrapped paragraph. A phrase that ends in `…` extends to the paragraph's end.
pub fn translate_paragraph(language: Language, paragraph: &str) -> String {
    let mut text = paragraph.to_owned();
    for row in &TRANSLATION.phrases {
        let replacement = language.select(row.each_ref());
        text = match row[0].strip_suffix('…').and_then(|start| text.split_once(start)) {
            Some((before, _)) => format!("{before}{replacement}"),
            None => text.replace(&row[0], replacement),
        };
    }
    language.translate(&text)
}

/// Returns the hint on the traps that `language` has in a stage.
pub fn get_pitfall_hint(language: Language, package: &str) -> Option<&'static String> {
    TRANSLATION.traps.get(package)?.get(language.id())
}

/// Returns the contents of the code blocks in `markdown` that are in `language`.
pub fn list_code_blocks(markdown: &str, language: Language) -> Vec<&str> {
    let blocks = markdown.split("```").skip(1).step_by(2);
    blocks.filter_map(|block| block.strip_prefix(language.id())?.strip_prefix('\n')).collect()
}

/// Translates the prose of `brief`, and replaces its Rust code blocks with `code_blocks`.
pub fn translate_brief(language: Language, brief: &str, code_blocks: &[&str]) -> String {
    let mut code_blocks = code_blocks.iter();
    let translate_part = |(index, part): (usize, &str)| match index % 2 {
        0 => translate_prose(language, part),
        _ if part.starts_with("rust") => {
            format!("{}\n{}", language.id(), code_blocks.next().expect("code.md has every block"))
        }
        _ => part.to_owned(),
    };
    Vec::from_iter(brief.split("```").enumerate().map(translate_part)).join("```")
}

fn translate_prose(language: Language, prose: &str) -> String {
    // A block is a paragraph, a list item, a heading, a table row or a blank line.
    let mut blocks: Vec<Vec<&str>> = Vec::new();
    for line in prose.split('\n') {
        let is_start = line.is_empty() || line.starts_with('|') || get_indent(line) > 0;
        match blocks.last_mut() {
            Some(block) if !is_start && !block[0].is_empty() => block.push(line),
            _ => blocks.push(vec![line]),
        }
    }
    let translate_block = |lines: &Vec<&str>| {
        let original = Vec::from_iter(lines.iter().map(|line| line.trim())).join(" ");
        match translate_paragraph(language, &original) {
            text if text == original => Some(lines.join("\n")),
            text => (!text.is_empty()).then(|| wrap_paragraph(&text)),
        }
    };
    Vec::from_iter(blocks.iter().filter_map(translate_block)).join("\n")
}

/// Returns the width of the list marker that `line` starts with, or 0.
fn get_indent(line: &str) -> usize {
    match line.as_bytes() {
        [b'-', b' ', ..] => 2,
        [b'1'..=b'9', b'.', b' ', ..] => 3,
        _ => 0,
    }
}

fn wrap_paragraph(text: &str) -> String {
    let mut lines = vec![String::new()];
    for word in text.split_inclusive(' ') {
        let line = lines.last_mut().expect("there is a first line");
        // A line that starts with one of these operators would be a list item.
        if line.len() + word.trim_end().len() <= LINE_WIDTH || ["- ", "* ", "+ "].contains(&word) {
            line.push_str(word);
        } else {
            line.pop();
            lines.push(" ".repeat(get_indent(text)) + word);
        }
    }
    lines.join("\n")
}
