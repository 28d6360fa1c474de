//! The watch's pager for the stage's brief.

use course::StageSpec;
use judge::Language;
use textwrap::Options;

use crate::terminal::{BOLD, DIM, Key, Viewport, apply_style};

/// A blank row, the key bindings, and the row of the cursor.
const FOOTER_ROWS: usize = 3;

pub struct BriefPager {
    markdown: String,
    /// The index of the first row that is shown.
    offset: usize,
}

impl BriefPager {
    pub fn new(stage: &StageSpec, language: Language) -> BriefPager {
        BriefPager { markdown: stage.render_brief(language), offset: 0 }
    }

    /// Scrolls, or returns false if `key` closes the pager.
    pub fn handle_key(&mut self, key: Key, viewport: Viewport) -> bool {
        let page_size = get_page_size(viewport);
        let offset = match key {
            Key::Down | Key::Char('j') => self.offset + 1,
            Key::Up | Key::Char('k') => self.offset.saturating_sub(1),
            Key::PageDown | Key::Char(' ') => self.offset.saturating_add(page_size),
            Key::PageUp | Key::Char('u') => self.offset.saturating_sub(page_size),
            Key::Escape | Key::Char('b' | 'B' | 'q' | 'Q') => return false,
            _ => self.offset,
        };
        self.offset = offset.min(self.list_rows(viewport).len().saturating_sub(page_size));
        true
    }

    pub fn render(&self, viewport: Viewport) -> String {
        let (rows, page_size) = (self.list_rows(viewport), get_page_size(viewport));
        let end = rows.len().min(self.offset.saturating_add(page_size));
        let position = apply_style(DIM, format!("{}%", 100 * end / rows.len()));
        let page = rows[end.saturating_sub(page_size)..end].join("\n");
        format!("{page}\n\n{position}  [space] down  [u]p  [↑↓] line  [b]ack\n")
    }

    /// Returns the brief as rows that fit `viewport`, without its code fences and bold markers.
    fn list_rows(&self, viewport: Viewport) -> Vec<String> {
        let mut rows = Vec::new();
        let (mut is_code, mut is_bold) = (false, false);
        for line in self.markdown.lines() {
            if line.starts_with("```") {
                is_code = !is_code;
                continue;
            }
            let is_heading = line.starts_with('#') && !is_code;
            let line = if is_heading { line.trim_start_matches(['#', ' ']) } else { line };
            let indent = " ".repeat(line.len() - line.trim_start().len() + 2);
            let options = Options::new(viewport.columns).subsequent_indent(&indent);
            let line = if is_code { line.to_owned() } else { render_bold(line, &mut is_bold) };
            rows.extend(textwrap::wrap(&line, options).into_iter().map(|row| match is_heading {
                true => apply_style(BOLD, row),
                false => row.into_owned(),
            }));
        }
        rows
    }
}

/// Replaces each `**` outside inline code with a style. `is_bold` carries over to the next line.
fn render_bold(line: &str, is_bold: &mut bool) -> String {
    let (mut text, mut is_inline_code) = (String::new(), false);
    for (index, part) in line.split("**").enumerate() {
        if is_inline_code {
            text += "**";
        } else if index > 0 {
            *is_bold = !*is_bold;
        }
        text += &if *is_bold { apply_style(BOLD, part) } else { part.to_owned() };
        is_inline_code ^= part.matches('`').count() % 2 == 1;
    }
    text
}

fn get_page_size(viewport: Viewport) -> usize {
    viewport.rows.saturating_sub(FOOTER_ROWS).max(1)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::terminal::strip_styles;

    #[test]
    fn bold_spans_lines_and_skips_inline_code() {
        let mut is_bold = false;
        let lines = ["`2**53` is a **hot", "key** now"].map(|line| render_bold(line, &mut is_bold));
        assert_eq!(lines[0], format!("`2**53` is a {}", apply_style(BOLD, "hot")));
        assert_eq!(lines[1], format!("{} now", apply_style(BOLD, "key")));
    }

    #[test]
    fn every_page_fits_and_every_word_is_shown() {
        let viewport = Viewport { columns: 80, rows: 24 };
        for language in Language::ALL {
            for stage in StageSpec::all().iter().filter(|stage| stage.supports(language)) {
                let mut pager = BriefPager::new(stage, language);
                let mut text = String::new();
                while !text.contains("\n100%  [space]") {
                    let page = pager.render(viewport);
                    assert!(viewport.can_display(&format!("{page}cursor")), "{page}");
                    text += &strip_styles(&page);
                    assert!(pager.handle_key(Key::Char(' '), viewport));
                }
                let lines = pager.markdown.lines().filter(|line| !line.starts_with("```"));
                let mut words = lines.flat_map(|line| line.split([' ', '#', '-', '*']));
                assert_eq!(words.find(|word| !text.contains(word)), None);
                assert!(!pager.handle_key(Key::Escape, viewport));
            }
        }
    }
}
