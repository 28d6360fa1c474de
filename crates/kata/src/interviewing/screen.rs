//! Formats transcript lines and scorecards for the terminal.

use std::env;
use std::path::{Path, PathBuf};

use interview::{LineKind, Record, Scorecard, Section, is_printable};

use crate::terminal::{BOLD, DIM, Viewport, apply_style, strip_styles, wrap, wrap_after};

pub fn format_line(kind: LineKind, text: &str) -> String {
    match kind {
        LineKind::Heading => format!("\n{}", apply_style(BOLD, format!("== {text}"))),
        LineKind::Question => format!("\n{}", apply_style(BOLD, wrap(text))),
        LineKind::Note => format_note(text),
        LineKind::Item => wrap_after("- ", text),
        LineKind::Diagram | LineKind::Suite => text.to_owned(),
        LineKind::Interviewer | LineKind::Candidate | LineKind::Rating => wrap(text),
    }
}

pub fn format_note(text: &str) -> String {
    apply_style(DIM, wrap(text))
}

/// Formats `scorecard`. If it is taller than the terminal, its result is repeated at the end.
pub fn format_scorecard(scorecard: &Scorecard, others: &[Record], program: &str) -> String {
    let text = format_sections(&scorecard.list_sections(others, program));
    // The scorecard's path and the shell's prompt follow.
    let is_cut_off = !Viewport::detect().can_display(&format!("{text}\n\npath\nprompt"));
    match scorecard.summarize_result().filter(|_| is_cut_off) {
        Some(result) => format!("{text}\n\n{}", apply_style(BOLD, wrap(&result))),
        None => text,
    }
}

fn format_sections(sections: &[Section]) -> String {
    let format_section = |section: &Section| {
        let mut lines = vec![apply_style(BOLD, &section.title)];
        lines.extend(section.paragraph.as_deref().map(wrap));
        lines.extend(section.items.iter().map(|item| wrap_after("- ", item)));
        lines.extend(section.preformatted.as_ref().map(|text| format!("\n{}", text.trim())));
        lines.join("\n")
    };
    sections.iter().map(format_section).collect::<Vec<_>>().join("\n\n")
}

/// Removes escape sequences, and every control or invisible character but the line feed.
pub fn sanitize_text(text: &str) -> String {
    let text = text.replace(|c: char| c.is_whitespace() && c != '\n', " ");
    strip_styles(&text).chars().filter(|c| *c == '\n' || is_printable(*c)).collect()
}

/// Returns `path` relative to the current directory, if it is below that.
pub fn strip_current_directory(path: &Path) -> PathBuf {
    let current_directory = env::current_dir().unwrap_or_default();
    path.strip_prefix(current_directory).ok().filter(|rest| *rest != "").unwrap_or(path).to_owned()
}
