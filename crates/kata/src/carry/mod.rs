//! Carries a learner's code into a later stage.
//!
//! It deletes and inserts ranges of their source, so comments and formatting survive. It matches
//! items by name and has no type information, so the caller must compile the result.

mod imports;
mod prune;
mod scope;
mod script;
mod stubs;
mod syntax;
#[cfg(test)]
mod tests;

use course::{FileTree, StageSpec};

use scope::adds_virtual_nodes;
pub use scope::{CarriedCode, CarryScope, TestPolicy};
pub use script::carry_script;
use syntax::{CRATE_ROOT, Source, replace_identifier};

/// Converts `attempt`, the `src/` and `tests/` files of stage `from`, into a starting point for
/// stage `to`. The error is a clause that states why `attempt` cannot be parsed.
pub fn carry_forward(
    attempt: &FileTree,
    from: &StageSpec,
    to: &StageSpec,
    test_policy: TestPolicy,
) -> Result<CarriedCode, String> {
    let mut files = FileTree::default();
    for path in attempt.paths().filter(|path| path.ends_with(".rs")) {
        let text = attempt.get_text(path).ok_or_else(|| format!("{path} is not UTF-8"))?;
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        if !syntax::is_balanced(&text) {
            return Err(format!("{path} has an unclosed bracket or quote"));
        }
        files.insert(path, text);
    }
    let uses_crlf = attempt.get_text(CRATE_ROOT).ok_or("it has no src/lib.rs")?.contains("\r\n");

    let scope = CarryScope::from_stages(from, to);
    let changed_type = adds_virtual_nodes(from, to).then_some(&*from.type_name);
    let dropped_tests = prune::prune_items(&mut files, scope, test_policy, changed_type);

    let (old_stub, new_stub) = (Source::new(from.get_rust_stub()), Source::new(to.get_rust_stub()));
    let mut crate_path = to.get_package_name();
    if scope == CarryScope::Submodule {
        files = move_into_submodule(&files, &old_stub, &new_stub, &from.type_name);
        crate_path += "::ring";
    }
    stubs::update_doc_comments(&mut files, &old_stub, &new_stub);
    let added_stubs = stubs::add_missing_items(&mut files, &old_stub, &new_stub, scope);

    let mut output = attempt.filter(|path| !path.ends_with(".rs"));
    for (path, text) in files.iter_text() {
        let text = replace_identifier(text, &from.get_package_name(), &crate_path);
        output.insert(path, if uses_crlf { text.replace('\n', "\r\n") } else { text });
    }
    Ok(CarriedCode { files: output, added_stubs, dropped_tests })
}

/// Returns the Rust `source` with `definition` in place of its top-level item `name`.
pub fn replace_item(source: &str, name: &str, definition: &str) -> String {
    let source = Source::new(source);
    let items = source.items.iter().filter(|item| item.name == name);
    source.apply_edits(items.map(|item| (item.code.clone(), definition.to_owned())).collect())
}

/// Moves the crate into `src/ring.rs`, under a new crate root that re-exports `type_name`.
fn move_into_submodule(
    attempt: &FileTree,
    old_stub: &Source,
    new_stub: &Source,
    type_name: &str,
) -> FileTree {
    let mut files = FileTree::default();
    for (path, text) in attempt.iter_text() {
        let moved_text = replace_identifier(text, "crate::", "crate::ring::");
        match path.strip_prefix("src/") {
            Some("lib.rs") => {
                files.insert(
                    "src/ring.rs",
                    moved_text.replace(old_stub.get_header(), "").trim_start(),
                );
            }
            Some(module_path) => files.insert(format!("src/ring/{module_path}"), moved_text),
            None => files.insert(path, text),
        }
    }
    let header = new_stub.get_header();
    files.insert(CRATE_ROOT, format!("{header}\npub mod ring;\n\npub use ring::{type_name};\n"));
    files
}
