//! Styles, wrapping, and fitting text to the terminal.

use std::fmt::Display;
use std::io::{self, IsTerminal};

use anstyle::Style;
use textwrap::core::display_width;
use textwrap::{Options, WordSplitter};

/// Longer lines of prose are hard to read.
const MAX_PROSE_WIDTH: usize = 80;

pub fn apply_style(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}

pub fn strip_styles(text: &str) -> String {
    anstream::adapter::strip_str(text).to_string()
}

/// Wraps prose to the terminal, and keeps its line breaks.
pub fn wrap(text: &str) -> String {
    wrap_after("", text)
}

/// Wraps prose after `prefix`, with a hanging indent of the same width.
pub fn wrap_after(prefix: &str, text: &str) -> String {
    let indent = " ".repeat(display_width(prefix));
    // A path or an option that is split cannot be copied.
    let options = Options::new(Viewport::detect().get_prose_width())
        .break_words(false)
        .word_splitter(WordSplitter::NoHyphenation);
    textwrap::fill(text, options.initial_indent(prefix).subsequent_indent(&indent))
}

/// The part of the terminal that is available to some text.
#[derive(Clone, Copy)]
pub struct Viewport {
    pub columns: usize,
    pub rows: usize,
}

impl Viewport {
    /// Returns the size of the terminal, or an unlimited viewport if standard output is not one.
    pub fn detect() -> Viewport {
        match io::stdout().is_terminal().then(crossterm::terminal::size) {
            // Unit tests must not depend on the terminal that runs them.
            Some(Ok((columns @ 1.., rows @ 1..))) if !cfg!(test) => {
                Viewport { columns: columns.into(), rows: rows.into() }
            }
            _ => Viewport { columns: usize::MAX, rows: usize::MAX },
        }
    }

    pub fn get_prose_width(self) -> usize {
        self.columns.min(MAX_PROSE_WIDTH)
    }

    pub fn can_display(self, text: &str) -> bool {
        self.count_rows(text) <= self.rows
    }

    /// Returns the viewport that remains after `text`.
    pub fn subtract_rows(self, text: &str) -> Viewport {
        Viewport { rows: self.rows.saturating_sub(self.count_rows(text)), ..self }
    }

    /// Returns `text` if it fits, and otherwise its leading lines and `notice`.
    pub fn truncate_with_notice(self, text: &str, notice: &str) -> String {
        if self.can_display(text) {
            return text.to_owned();
        }
        let notice = apply_style(judge::style::DIM, notice);
        format!("{}\n{notice}\n", self.subtract_rows(&notice).truncate(text))
    }

    /// Returns the leading lines of `text` that fit, and always the first.
    pub fn truncate(self, text: &str) -> String {
        let mut row_count = 0;
        let lines = text.lines().enumerate().take_while(|(index, line)| {
            row_count += self.count_rows(line).max(1);
            *index == 0 || row_count <= self.rows
        });
        lines.map(|(_, line)| line).collect::<Vec<_>>().join("\n")
    }

    fn count_rows(self, text: &str) -> usize {
        text.lines().map(|line| display_width(line).div_ceil(self.columns).max(1)).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wrapping_indents_after_the_prefix_and_splits_no_path() {
        let path = "a-long/path".repeat(9);
        let expected = format!("1. See\n   {path}\n   now");
        assert_eq!(wrap_after("1. ", &format!("See {path} now")), expected);
    }

    #[test]
    fn a_viewport_counts_wrapped_rows_and_ignores_styles() {
        let viewport = Viewport { columns: 4, rows: 4 };
        assert_eq!(viewport.subtract_rows(&apply_style(judge::style::BAD, "1234")).rows, 3);
        assert_eq!(viewport.truncate("12345\n\na\nb"), "12345\n\na");
        assert_eq!(Viewport { rows: 0, ..viewport }.truncate("a\nb"), "a");
    }
}
