//! Finds where the items of a Rust file begin and end. Tokens are enough for
//! that, and a full parser would take seconds longer to build.

use std::collections::BTreeSet;
use std::ops::Range;

use course::FileTree;
use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};

pub const CRATE_ROOT: &str = "src/lib.rs";

pub struct Source {
    pub text: String,
    pub items: Vec<Item>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ItemKind {
    /// `//!` or `#![…]`.
    InnerAttribute,
    Use,
    Module,
    Impl,
    Function,
    Other,
}

pub struct Item {
    pub kind: ItemKind,
    /// For an `impl`, the name of its type.
    pub name: String,
    /// Its whole lines, with the comment and the blank line above them.
    pub lines: Range<usize>,
    /// From its first attribute to its last token.
    pub code: Range<usize>,
    /// The tokens after its attributes.
    pub tokens: Vec<TokenTree>,
    /// Every identifier in it.
    pub identifiers: BTreeSet<String>,
    /// Whether it has `#[test]` or `#[cfg(test)]`.
    pub is_test_code: bool,
    /// The items between the braces of a module or an `impl`.
    pub inner: Vec<Item>,
}

const KEYWORDS: [&str; 11] = [
    "fn",
    "use",
    "mod",
    "impl",
    "struct",
    "enum",
    "trait",
    "type",
    "static",
    "macro_rules",
    "const",
];

pub fn is_balanced(text: &str) -> bool {
    text.parse::<TokenStream>().is_ok()
}

impl Source {
    pub fn new(text: &str) -> Source {
        Source {
            text: text.to_owned(),
            items: parse_items(text, text.parse().unwrap_or_default(), 0),
        }
    }

    pub fn from_file(files: &FileTree, path: &str) -> Source {
        Source::new(files.get_text(path).unwrap_or_default())
    }

    /// Returns the inner doc comments and attributes at the top of the file.
    pub fn get_header(&self) -> &str {
        let header = self.items.iter().take_while(|item| item.kind == ItemKind::InnerAttribute);
        &self.text[..header.last().map_or(0, |item| item.lines.end)]
    }

    /// Returns the items at every depth, breadth first.
    pub fn list_items(&self) -> Vec<&Item> {
        let mut items: Vec<&Item> = self.items.iter().collect();
        let mut next = 0;
        while let Some(&item) = items.get(next) {
            items.extend(&item.inner);
            next += 1;
        }
        items
    }

    /// Returns the text with each range replaced. The ranges must not overlap.
    pub fn apply_edits(&self, mut edits: Vec<(Range<usize>, String)>) -> String {
        edits.sort_by_key(|(range, _)| range.start);
        let mut text = self.text.clone();
        for (range, replacement) in edits.into_iter().rev() {
            text.replace_range(range, &replacement);
        }
        text.trim_start_matches('\n').to_owned()
    }
}

impl Item {
    /// Returns the identifiers outside all brackets, such as `impl Default for Ring`.
    pub fn get_signature(&self) -> Vec<String> {
        let identifiers = self.tokens.iter().filter(|token| matches!(token, TokenTree::Ident(_)));
        identifiers.map(TokenTree::to_string).collect()
    }

    pub fn signature_contains(&self, word: &str) -> bool {
        self.get_signature().iter().any(|identifier| identifier == word)
    }
}

fn parse_items(text: &str, stream: TokenStream, start: usize) -> Vec<Item> {
    let mut items = Vec::new();
    let mut tokens = Vec::new();
    for token in stream {
        tokens.push(token);
        if is_complete_item(&tokens) {
            let start = items.last().map_or(start, |last: &Item| last.lines.end);
            items.push(parse_item(text, std::mem::take(&mut tokens), start));
        }
    }
    items
}

fn is_complete_item(tokens: &[TokenTree]) -> bool {
    let has = |word| tokens.iter().any(|token| is_token(token, word));
    match tokens {
        [hash, bang, _] if is_token(hash, "#") && is_token(bang, "!") => true,
        [.., last] if is_token(last, ";") => true,
        // In `use a::{b, c};` and `const A: B = B {};` the braces are not the end.
        [.., last] => as_brace_group(last).is_some() && (has("fn") || !has("use") && !has("=")),
        [] => false,
    }
}

fn parse_item(text: &str, mut tokens: Vec<TokenTree>, start: usize) -> Item {
    let code =
        tokens[0].span().byte_range().start..tokens[tokens.len() - 1].span().byte_range().end;
    let is_inner_attribute =
        tokens.len() == 3 && is_token(&tokens[0], "#") && is_token(&tokens[1], "!");
    let attributes = tokens.chunks_exact(2).take_while(|pair| is_token(&pair[0], "#")).count();
    let identifiers = collect_identifiers(&tokens);
    let attributes = collect_identifiers(&tokens.drain(..2 * attributes).collect::<Vec<_>>());
    let mut item = Item {
        kind: if is_inner_attribute { ItemKind::InnerAttribute } else { ItemKind::Other },
        name: String::new(),
        lines: start..find_line_end(text, code.end),
        code,
        tokens,
        identifiers,
        is_test_code: attributes.contains("test") && !attributes.contains("not"),
        inner: Vec::new(),
    };

    // A comment at the very top is about the file, and one with a gap below it stands alone.
    let above = &text[start..item.code.start];
    let is_comment_on_file = start == 0 && !above.trim().is_empty();
    let gap = if is_comment_on_file { above.rfind('\n') } else { above.rfind("\n\n") };
    item.lines.start += gap.map_or(0, |offset| offset + 1);

    let signature = item.get_signature();
    let Some(keyword) = KEYWORDS.into_iter().find(|keyword| item.signature_contains(keyword))
    else {
        return item;
    };
    let mut rest = signature.iter().skip_while(|word| *word != keyword).skip(1);
    let name = if keyword == "impl" { rest.last() } else { rest.next() };
    item.name = name.cloned().unwrap_or_default();
    item.kind = match keyword {
        "fn" => ItemKind::Function,
        "use" => ItemKind::Use,
        "mod" => ItemKind::Module,
        "impl" => ItemKind::Impl,
        _ => ItemKind::Other,
    };
    if let (ItemKind::Module | ItemKind::Impl, Some(body)) =
        (item.kind, item.tokens.last().and_then(as_brace_group))
    {
        let start = find_line_end(text, body.span_open().byte_range().end);
        item.inner = parse_items(text, body.stream(), start);
    }
    item
}

/// Returns the end of the line if only a comment follows `offset`, and otherwise `offset`.
fn find_line_end(text: &str, offset: usize) -> usize {
    let rest = text[offset..].split_inclusive('\n').next().unwrap_or_default();
    if rest.trim().is_empty() || rest.trim().starts_with("// ") {
        offset + rest.len()
    } else {
        offset
    }
}

fn collect_identifiers(tokens: &[TokenTree]) -> BTreeSet<String> {
    let mut identifiers = BTreeSet::new();
    for token in tokens {
        match token {
            TokenTree::Ident(word) => identifiers.extend([word.to_string()]),
            TokenTree::Group(group) => {
                identifiers.extend(collect_identifiers(&Vec::from_iter(group.stream())))
            }
            // A format string can name a constant.
            TokenTree::Literal(literal) => {
                let literal = literal.to_string();
                let placeholders = literal.split('{').skip(1);
                identifiers.extend(
                    placeholders.filter_map(|field| field.split(['}', ':']).next()).map(Into::into),
                );
            }
            TokenTree::Punct(_) => {}
        }
    }
    identifiers
}

pub fn is_token(token: &TokenTree, text: &str) -> bool {
    match token {
        TokenTree::Ident(word) => word == text,
        TokenTree::Punct(punctuation) => text.chars().eq([punctuation.as_char()]),
        _ => false,
    }
}

pub fn as_brace_group(token: &TokenTree) -> Option<&Group> {
    match token {
        TokenTree::Group(group) if group.delimiter() == Delimiter::Brace => Some(group),
        _ => None,
    }
}

/// Replaces `old` where it starts at a token of code, so never in a string or a comment.
pub fn replace_identifier(text: &str, old: &str, new: &str) -> String {
    let mut edits = Vec::new();
    let mut tokens = Vec::from_iter(text.parse::<TokenStream>().unwrap_or_default());
    while let Some(token) = tokens.pop() {
        let offset = token.span().byte_range().start;
        match token {
            TokenTree::Group(group) => tokens.extend(group.stream()),
            _ if is_token(&token, old.trim_end_matches(':')) && text[offset..].starts_with(old) => {
                edits.push((offset..offset + old.len(), new.to_owned()));
            }
            _ => {}
        }
    }
    Source { text: text.to_owned(), items: Vec::new() }.apply_edits(edits)
}
