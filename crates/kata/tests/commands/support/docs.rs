//! The examples in `docs/`, for comparison with real output.

use std::fs;

/// Returns each `$ command` in the `console` blocks of `page`, with its documented output.
pub fn read_examples(page: &str) -> Vec<(String, String)> {
    let text = read_page(page);
    let blocks = text.split("```console").skip(1).filter_map(|rest| rest.split("\n```").next());
    let examples = blocks.flat_map(|block| block.split("\n$ ").skip(1)).map(|example| {
        let (command, expected) = example.split_once('\n').unwrap_or((example, ""));
        (command.to_owned(), expected.to_owned())
    });
    let examples: Vec<_> = examples.collect();
    assert!(!examples.is_empty(), "{page} has no examples");
    examples
}

pub fn read_page(page: &str) -> String {
    let path = format!("{}/../../{page}", env!("CARGO_MANIFEST_DIR"));
    fs::read_to_string(path).unwrap().replace('\r', "")
}

/// Asserts that `actual` has the lines of `expected`, in order. A `…` line matches any lines.
#[track_caller]
pub fn assert_matches_example(expected: &str, actual: &str) {
    let split_lines = |text: &str| -> Vec<String> {
        text.lines()
            .map(|line| line.trim_end().to_owned())
            .filter(|line| !line.is_empty())
            .collect()
    };
    let (expected, actual_lines) = (split_lines(expected), split_lines(actual));
    let mut rest = &actual_lines[..];
    for part in expected.split(|line| line.trim() == "…").filter(|part| !part.is_empty()) {
        let start = rest.windows(part.len()).position(|lines| lines == part);
        let start = start.unwrap_or_else(|| panic!("{part:#?} is not next in:\n{actual}"));
        rest = &rest[start + part.len()..];
    }
}
