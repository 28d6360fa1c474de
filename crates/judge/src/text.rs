//! Formatting that every command shares.

/// Formats `number` with commas as thousands separators.
pub fn format_thousands(number: usize) -> String {
    match number {
        0..1_000 => number.to_string(),
        _ => format!("{},{:03}", format_thousands(number / 1_000), number % 1_000),
    }
}

/// Formats a count with its noun: "1 key", "2,000 keys".
pub fn pluralize(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", format_thousands(count), if count == 1 { "" } else { "s" })
}

/// Escapes the control characters in `text`, so that a terminal does not interpret them.
pub fn escape_controls(text: &str) -> String {
    let escape =
        |c: char| if c.is_control() { c.escape_default().to_string() } else { c.to_string() };
    text.chars().map(escape).collect()
}

/// Truncates text that came from the attempt to 200 characters.
pub(crate) fn truncate_text(text: &str) -> String {
    match text.char_indices().nth(200) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}
