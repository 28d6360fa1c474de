//! Parses commands, and selections from a numbered list.

/// Returns `line` in lower case, without surrounding punctuation.
pub fn parse_command(line: &str) -> String {
    line.trim_matches(|c: char| !c.is_alphanumeric()).to_lowercase()
}

/// Returns false for a control character, and for an invisible one such as those that reorder text.
pub fn is_printable(character: char) -> bool {
    character.is_ascii_graphic() || character.escape_debug().len() == 1
}

/// Parses numbers from 1 to `max`, in the order given.
pub fn parse_numbers(line: &str, max: usize) -> Option<Vec<usize>> {
    let line = parse_command(line);
    let words = line.split([' ', '\t', ',', ';']).filter(|word| !["", "and"].contains(word));
    let parse = |word: &str| word.parse().ok().filter(|number| (1..=max).contains(number));
    words.map(parse).collect::<Option<Vec<_>>>().filter(|numbers| !numbers.is_empty())
}

/// Parses a selection from `count` numbered items: "1 3", "all" or "none".
pub fn parse_selection(line: &str, count: usize) -> Option<Vec<usize>> {
    let mut selection = match parse_command(line).as_str() {
        "all" => (1..=count).collect(),
        "none" | "0" => Vec::new(),
        _ => parse_numbers(line, count)?,
    };
    selection.sort();
    selection.dedup();
    Some(selection)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn selection_is_a_sorted_set_of_valid_numbers() {
        assert_eq!(parse_selection("3, 1 and 3", 3), Some(vec![1, 3]));
        assert_eq!(parse_selection("ALL", 2), Some(vec![1, 2]));
        assert_eq!(parse_selection("none", 2), Some(vec![]));
        for line in ["4", "1 x", "", "not 2"] {
            assert_eq!(parse_selection(line, 3), None, "{line}");
        }
    }
}
