//! Renders a result as charts for a terminal.

use crate::terminal::{BOLD, DIM, GOOD, apply_style, wrap, wrap_after};
use judge::escape_controls;

use crate::lab::results::{Chart, ExperimentResult};

const MAX_BAR_WIDTH: usize = 30;
const GAP: &str = "  ";

pub fn render_text(result: &ExperimentResult) -> String {
    let mut lines = vec![apply_style(BOLD, format!("{} · {}", result.name, result.question))];
    lines.extend(result.code.iter().map(|code| format!("{GAP}{code}")));
    for chart in &result.charts {
        lines.extend([String::new(), wrap(&escape_controls(&chart.title))]);
        lines.extend(render_table(chart));
        let notes = chart.notes.iter().map(|note| wrap_after(GAP, &escape_controls(note)));
        lines.extend(notes.map(|note| apply_style(DIM, note)));
    }
    let summary = wrap_after(&apply_style(BOLD, "Say: "), &format!("\"{}\"", result.summary));
    lines.extend([String::new(), summary]);
    if let Some(decision) = &result.decision {
        let label = apply_style(BOLD, "Decision: ");
        lines.extend([String::new(), wrap_after(&label, &decision.to_string())]);
    }
    lines.join("\n")
}

fn render_table(chart: &Chart) -> Vec<String> {
    let headings = chart.get_headings().into_iter().map(str::to_owned).collect();
    let mut rows: Vec<(String, f64, Vec<String>)> =
        vec![(chart.label_heading.to_owned(), 0.0, headings)];
    let body = chart.rows.iter();
    rows.extend(body.map(|row| {
        (escape_controls(&row.label), chart.get_bar_length(row), chart.format_cells(row))
    }));

    let label_width = get_max_width(rows.iter().map(|(label, ..)| label));
    let widths: Vec<usize> = (0..chart.columns.len())
        .map(|column| GAP.len() + get_max_width(rows.iter().map(|(.., cells)| &cells[column])))
        .collect();
    // The bars take the width that the labels and cells leave.
    let used_width = 2 * GAP.len() + label_width + widths.iter().sum::<usize>();
    let bar_width = crate::terminal::Viewport::detect()
        .get_prose_width()
        .saturating_sub(used_width + 1)
        .min(MAX_BAR_WIDTH);

    let format_row = |(label, length, cells): &(String, f64, Vec<String>)| {
        let bar =
            apply_style(GOOD, format!("{:<bar_width$}", render_bar(length * bar_width as f64)));
        let cells = cells.iter().zip(&widths).map(|(cell, width)| format!("{cell:>width$}"));
        format!("{GAP}{label:<label_width$}{GAP}{bar}{}", cells.collect::<String>())
    };
    rows.iter().map(format_row).collect()
}

fn get_max_width<'a>(texts: impl Iterator<Item = &'a String>) -> usize {
    texts.map(|text| text.chars().count()).max().unwrap_or(0)
}

/// Returns a bar `columns` wide, rounded to half a column.
fn render_bar(columns: f64) -> String {
    let halves = (columns * 2.0).round() as usize;
    "█".repeat(halves / 2) + &"▌".repeat(halves % 2)
}
