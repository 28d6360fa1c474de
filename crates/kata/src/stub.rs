//! Compares source files by their code, in any of the three languages.

use judge::Language;

/// The names whose parenthesised arguments are a placeholder's message or a list of lints.
const IGNORED_CALLS: [&str; 4] = ["todo!", "NotImplementedError", "Error", "allow"];

/// Returns true if `source` differs from `stub` only in comments, docstrings, layout, separators,
/// the style of quotes, or the arguments of `IGNORED_CALLS`.
pub fn has_same_code(source: &str, stub: &str, language: Language) -> bool {
    source == stub || list_code_tokens(source, language) == list_code_tokens(stub, language)
}

fn list_code_tokens(source: &str, language: Language) -> Vec<&str> {
    let mut tokens: Vec<&str> = Vec::new();
    let mut rest = source.trim_start_matches('\u{feff}');
    let (mut depth, mut ignored_depth, mut is_line_start) = (0, None, true);
    while !rest.is_empty() {
        let (kind, length) = scan_token(rest, language);
        let token;
        (token, rest) = rest.split_at(length);
        match token {
            "(" if tokens.last().is_some_and(|name| IGNORED_CALLS.contains(name)) => {
                ignored_depth.get_or_insert(depth);
                depth += 1;
            }
            "(" | "[" => depth += 1,
            ")" | "]" => depth -= 1,
            _ => {}
        }
        let is_docstring = language == Language::Python && is_line_start && depth == 0;
        match kind {
            _ if ignored_depth.is_some() => ignored_depth = ignored_depth.filter(|&it| it < depth),
            TokenKind::Code => tokens.push(token),
            TokenKind::String if !is_docstring => tokens.push(token.trim_matches(['"', '\'', '`'])),
            _ => {}
        }
        is_line_start = matches!(token, "\n" | "\r") || is_line_start && token.trim().is_empty();
    }
    tokens
}

enum TokenKind {
    Code,
    String,
    /// A comment, whitespace, or a separator that formatters add and remove.
    Trivia,
}

/// Returns the kind and the length in bytes of the token that `text` starts with.
fn scan_token(text: &str, language: Language) -> (TokenKind, usize) {
    let quotes: &[&str] =
        language.select([&["\""], &["\"\"\"", "'''", "\"", "'"], &["\"", "'", "`"]]);
    let first = text.chars().next().expect("`text` is not empty");
    if text.starts_with(language.select(["//", "#", "//"])) {
        (TokenKind::Trivia, text.find(['\n', '\r']).unwrap_or(text.len()))
    } else if let Some(length) = measure_block_comment(text, language) {
        (TokenKind::Trivia, length)
    } else if let Some(length) = quotes.iter().find_map(|quote| measure_string(text, quote)) {
        (TokenKind::String, length)
    } else if first.is_whitespace() || matches!(first, ',' | ';' | '\\') {
        (TokenKind::Trivia, first.len_utf8())
    } else {
        let word_length = text.find(|it: char| !it.is_alphanumeric() && !matches!(it, '_' | '!'));
        (TokenKind::Code, word_length.unwrap_or(text.len()).max(first.len_utf8()))
    }
}

fn measure_block_comment(text: &str, language: Language) -> Option<usize> {
    if language == Language::Python || !text.starts_with("/*") {
        return None;
    }
    let mut ends = text[2..].match_indices("*/").map(|(index, _)| index + 4).enumerate();
    // Rust's block comments nest.
    ends.find(|&(index, end)| {
        language != Language::Rust || text[..end].matches("/*").count() <= index + 1
    })
    .map(|(_, end)| end)
}

/// Returns the length of the string literal that `text` starts with, if `quote` delimits one.
fn measure_string(text: &str, quote: &str) -> Option<usize> {
    let mut characters = text.strip_prefix(quote)?.chars();
    while !characters.as_str().starts_with(quote) {
        if characters.next()? == '\\' {
            characters.next();
        }
    }
    Some(text.len() - characters.as_str().len() + quote.len())
}

#[cfg(test)]
mod tests {
    use course::StageSpec;
    use judge::Language::{JavaScript, Python, Rust};
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn ignores_comments_layout_and_messages_but_not_code() {
        let get_stub = |language: Language| {
            language.select([
                "/// Doc.\nfn f(a: &str) { g(\"x\"); todo!(\"one\") }",
                "def f(a):\n    \"\"\"Doc.\"\"\"\n    g(\"x\")\n    raise NotImplementedError(\"one\")",
                "/** Doc. */\nfunction f(a) { g(\"x\"); throw new Error(\"one\"); }",
            ])
        };
        for (language, source, expected) in [
            (Rust, "\u{feff}fn f(\r\n\ta: &str, // it's \"\r\n) {g(\"x\");todo!()}", true),
            (Rust, "/* a /* b */ c */ fn f(a: &str) { g(\"x\"); todo!(\"\\\") {}\", h(a)) }", true),
            (Rust, "fn f(a: &str) { g(\"x\"); todo!(\"one\"); h() }", false),
            (Rust, "fn f(a: &str) { g(\"x // y\"); todo!() }", false),
            (Rust, "fn f(a: &str) { g(\"x\"); todo!() } /* unclosed", false),
            (
                Python,
                "# a\ndef f(a,):\n\t'''A\n\t\"b\"'''\n\tg(\n'x')\n\traise NotImplementedError(\n'a'\n)",
                true,
            ),
            (Python, "def f(a):\n  'Doc.'\n  g('x')  # it's\n  raise NotImplementedError()", true),
            (Python, "def f(a):\n    g(\n'y')\n    raise NotImplementedError()", false),
            (Python, "def f(a):\n    g('x') // 2\n    raise NotImplementedError()", false),
            (
                JavaScript,
                "function f (a) {\n g('x') // a\n throw new Error(\n`${h(\")\")}`,\n)\n}",
                true,
            ),
            (JavaScript, "function f(a) { g('x')\n * 2; throw new Error(); }", false),
        ] {
            assert_eq!(has_same_code(source, get_stub(language), language), expected, "{source}");
        }
    }

    #[test]
    fn each_stub_differs_from_its_reference_and_from_an_extended_stub() {
        for language in Language::ALL {
            for stage in StageSpec::all().iter().filter(|stage| stage.supports(language)) {
                let stub = stage.get_stub(language);
                let reference = crate::stages::get_reference_attempt(stage, language);
                let reference = reference.get_text(language.source_path()).unwrap();
                assert!(!has_same_code(reference, stub, language));
                assert!(!has_same_code(&format!("{stub}x"), stub, language));
            }
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn malformed_source_is_not_a_stub(source in "[/*#\"'`\\\\()é\n ]{0,12}") {
            for language in Language::ALL {
                prop_assert!(!has_same_code(&source, "fn f();", language));
            }
        }
    }
}
