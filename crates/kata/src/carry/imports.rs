//! Parses `use` declarations.

use proc_macro2::TokenTree;

use crate::carry::syntax::{Item, as_brace_group, is_token};

/// One path, such as `std::fmt::Write as _`.
pub struct Import {
    pub segments: Vec<String>,
    alias: Option<String>,
}

impl Import {
    /// Returns every path of a `use` item, with brace groups expanded.
    pub fn parse_all(item: &Item) -> Vec<Import> {
        let start = item
            .tokens
            .iter()
            .position(|token| is_token(token, "use"))
            .map_or(0, |index| index + 1);
        parse_path_list(&[], &item.tokens[start..])
    }

    /// Returns the name that the import binds.
    pub fn name(&self) -> &str {
        self.alias.as_ref().or(self.segments.last()).map_or("", String::as_str)
    }

    pub fn format_path(&self) -> String {
        let alias = self.alias.as_ref().map(|alias| format!(" as {alias}"));
        self.segments.join("::") + &alias.unwrap_or_default()
    }
}

fn parse_path_list(prefix: &[String], tokens: &[TokenTree]) -> Vec<Import> {
    let paths = tokens.split(|token| is_token(token, ",")).filter(|path| !path.is_empty());
    paths.flat_map(|tokens| parse_path(prefix, tokens)).collect()
}

fn parse_path(prefix: &[String], tokens: &[TokenTree]) -> Vec<Import> {
    let mut import = Import { segments: prefix.to_vec(), alias: None };
    let mut tokens = tokens.iter().filter(|token| !is_token(token, ":") && !is_token(token, ";"));
    while let Some(token) = tokens.next() {
        if let Some(group) = as_brace_group(token) {
            return parse_path_list(&import.segments, &Vec::from_iter(group.stream()));
        } else if is_token(token, "as") {
            import.alias = tokens.next().map(TokenTree::to_string);
        } else if !is_token(token, "self") || import.segments.is_empty() {
            import.segments.push(token.to_string());
        }
    }
    vec![import]
}
