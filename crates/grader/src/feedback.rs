//! The text that a student receives.

use judge::escape_controls;

use crate::row::Row;
use crate::rubric::CriterionStatus;

/// Returns the feedback file for one student's `rows`. It starts with a byte-order mark, so that
/// browsers and editors read it as UTF-8 whatever a web server declares.
pub fn render_file(rows: &[Row]) -> String {
    format!("\u{feff}{}\n\n{}", rows[0].student.get_display_name(), render_sections(rows))
}

pub fn render_sections(rows: &[Row]) -> String {
    rows.iter().map(render_section).collect::<Vec<_>>().join("\n")
}

pub fn render_section(row: &Row) -> String {
    let mut lines = list_score_lines(row);
    if let Some(source) = &row.source {
        lines.extend([format!("File: {}", escape_controls(source)), format!("Seed: {}", row.seed)]);
    }
    lines.extend((!row.note.is_empty()).then(|| format!("Note: {}", row.note)));
    lines.extend((!row.criteria.is_empty()).then(String::new));
    for criterion in &row.criteria {
        let points = format!("{}/{}", criterion.points, criterion.max_points);
        lines.push(format!("{points:>7}  {}: {}", criterion.status, criterion.description));
        let evidence =
            criterion.evidence.iter().filter(|_| criterion.status != CriterionStatus::Passed);
        lines.extend(evidence.map(|line| format!("         - {line}")));
    }
    let details = match &row.details {
        _ if row.needs_review => "No verdict was reached. Ask your instructor.\n",
        details => details.as_deref().unwrap_or(""),
    };
    format!("{}\n\n{details}", lines.join("\n"))
}

/// Returns a summary for Moodle's comments column, which is HTML.
pub fn render_comment(rows: &[Row]) -> String {
    let mut lines = Vec::new();
    for row in rows {
        lines.extend(list_score_lines(row));
        lines.extend(row.criteria.iter().map(|criterion| {
            let (points, max_points) = (criterion.points, criterion.max_points);
            format!("{points}/{max_points} {}: {}", criterion.status, criterion.description)
        }));
        lines.extend((!row.note.is_empty()).then(|| format!("Note: {}", row.note)));
    }
    let escape_html =
        |line: &String| line.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    lines.iter().map(escape_html).collect::<Vec<_>>().join("<br>")
}

fn list_score_lines(row: &Row) -> Vec<String> {
    let Row { stage, score, .. } = row;
    let mut lines = vec![match row.needs_review {
        true => format!("Stage {stage}: not graded yet"),
        false => format!("Stage {stage}: {score} out of 100"),
    }];
    if let Some(reason) = &row.override_reason {
        let measured = if row.has_verdict() {
            format!(" in place of {}", row.measured_score)
        } else {
            String::new()
        };
        lines.push(format!("Set by your instructor{measured}: {reason}"));
    }
    lines
}
