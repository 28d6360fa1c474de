//! Removes the items that the new stage does not need, then unused imports and empty modules.

use std::collections::BTreeSet;

use course::FileTree;

use crate::carry::imports::Import;
use crate::carry::scope::{CarryScope, TestPolicy};
use crate::carry::syntax::{CRATE_ROOT, Item, ItemKind, Source, as_brace_group};

type Names = BTreeSet<String>;

/// An item that is kept or removed as a whole, such as a function or a type.
struct Definition<'a> {
    path: &'a str,
    item: &'a Item,
    is_test_code: bool,
}

/// Returns the names of the removed tests, which include those that use `changed_type`.
pub fn prune_items(
    files: &mut FileTree,
    scope: CarryScope,
    test_policy: TestPolicy,
    changed_type: Option<&str>,
) -> Vec<String> {
    let original_files = files.clone();
    let sources: Vec<_> =
        original_files.iter_text().map(|(path, text)| (path, Source::new(text))).collect();
    let (test_code, code): (Vec<_>, Vec<_>) =
        collect_definitions(&sources).into_iter().partition(|definition| definition.is_test_code);

    let mut removed = Vec::new();
    if scope == CarryScope::PositionFunction {
        removed = find_unreachable(code, |definition| definition.item.name == "position");
    }
    let mut stale = collect_names(&removed);
    stale.extend(changed_type.map(String::from));
    // Staleness propagates from helper functions to their callers.
    for _ in 0..test_code.len() {
        let dependents =
            test_code.iter().filter(|definition| !definition.item.identifiers.is_disjoint(&stale));
        stale.extend(collect_names(dependents));
    }
    if test_policy == TestPolicy::Drop || !stale.is_empty() {
        let is_valid = |definition: &Definition| {
            test_policy == TestPolicy::Keep && definition.item.identifiers.is_disjoint(&stale)
        };
        removed.extend(find_unreachable(test_code, |definition| {
            definition.is_test() && is_valid(definition)
        }));
    }
    if removed.is_empty() {
        return Vec::new();
    }

    for (path, source) in &sources {
        let removed_from_file = removed.iter().filter(|definition| definition.path == *path);
        let edits =
            removed_from_file.map(|definition| (definition.item.lines.clone(), String::new()));
        files.insert(*path, source.apply_edits(edits.collect()));
    }
    let mut removed_names = collect_names(&removed);
    while remove_unused_imports(files, &original_files, &mut removed_names) {}
    collect_names(removed.iter().filter(|definition| definition.is_test())).into_iter().collect()
}

fn collect_definitions<'a>(sources: &'a [(&str, Source)]) -> Vec<Definition<'a>> {
    let items = sources.iter().flat_map(|(_, source)| source.list_items());
    let test_modules: Vec<&str> = items
        .filter(|item| item.kind == ItemKind::Module && item.is_test_code)
        .map(|item| item.name.as_str())
        .collect();
    let mut definitions = Vec::new();
    for (path, source) in sources {
        let in_tests = path.starts_with("tests/")
            || path.split(['/', '.']).any(|part| test_modules.contains(&part));
        let mut scopes = vec![(&source.items, in_tests)];
        while let Some((items, in_tests)) = scopes.pop() {
            for item in items {
                let is_test_code = in_tests || item.is_test_code;
                match item.kind {
                    ItemKind::Module => scopes.push((&item.inner, is_test_code)),
                    ItemKind::InnerAttribute | ItemKind::Use => {}
                    _ => definitions.push(Definition { path, item, is_test_code }),
                }
            }
        }
    }
    definitions
}

impl Definition<'_> {
    fn is_test(&self) -> bool {
        let is_macro_call = self.item.name.is_empty();
        self.item.kind == ItemKind::Function && self.item.is_test_code
            || is_macro_call && self.item.identifiers.contains("test")
    }

    fn is_needed_by(&self, kept: &[Definition]) -> bool {
        let item = self.item;
        kept.iter().any(|other| match item.kind {
            ItemKind::Impl => {
                other.item.kind == ItemKind::Other && item.signature_contains(&other.item.name)
            }
            // A macro call such as `thread_local!` defines the names that are in capitals.
            _ if item.name.is_empty() => item
                .identifiers
                .intersection(&other.item.identifiers)
                .any(|word| *word == word.to_uppercase()),
            _ => other.item.identifiers.contains(&item.name),
        })
    }
}

/// Returns the definitions that no root depends on, directly or transitively.
fn find_unreachable(
    definitions: Vec<Definition>,
    is_root: impl Fn(&Definition) -> bool,
) -> Vec<Definition> {
    let (mut kept, mut rest): (Vec<_>, Vec<_>) = definitions.into_iter().partition(is_root);
    while let Some(index) = rest.iter().position(|definition| definition.is_needed_by(&kept)) {
        kept.push(rest.remove(index));
    }
    rest
}

fn collect_names<'a>(definitions: impl IntoIterator<Item = &'a Definition<'a>>) -> Names {
    let items = definitions.into_iter().map(|definition| definition.item);
    let named = items.filter(|item| item.kind != ItemKind::Impl && !item.name.is_empty());
    named.map(|item| item.name.clone()).collect()
}

/// Runs one pass over unused imports and empty modules. Returns true if `files` changed.
fn remove_unused_imports(
    files: &mut FileTree,
    original_files: &FileTree,
    removed_names: &mut Names,
) -> bool {
    let current_files = files.clone();
    for (path, text) in current_files.iter_text() {
        let source = Source::new(text);
        if path != CRATE_ROOT && is_empty_module(&source.items) {
            let module = path.trim_end_matches(".rs").trim_end_matches("/mod").rsplit('/').next();
            removed_names.extend(module.map(String::from));
            files.remove(path);
            continue;
        }
        let unused_names =
            &collect_identifiers(original_files, path) - &collect_identifiers(&current_files, path);
        let mut edits = Vec::new();
        let mut scopes = vec![&source.items];
        while let Some(items) = scopes.pop() {
            for item in items {
                let is_inline = item.tokens.last().and_then(as_brace_group).is_some();
                match item.kind {
                    ItemKind::Use => {
                        edits.extend(prune_imports(text, item, removed_names, &unused_names))
                    }
                    ItemKind::Module if is_inline && !is_empty_module(&item.inner) => {
                        scopes.push(&item.inner)
                    }
                    ItemKind::Module if is_inline || removed_names.contains(&item.name) => {
                        removed_names.insert(item.name.clone());
                        edits.push((item.lines.clone(), String::new()));
                    }
                    _ => {}
                }
            }
        }
        files.insert(path, source.apply_edits(edits));
    }
    *files != current_files
}

fn is_empty_module(items: &[Item]) -> bool {
    items.iter().all(|item| {
        item.kind == ItemKind::InnerAttribute
            || item.kind == ItemKind::Use && !item.signature_contains("pub")
    })
}

/// Returns the identifiers in the code that can use the imports of the file at `path`.
fn collect_identifiers(files: &FileTree, path: &str) -> Names {
    let mut identifiers = Names::new();
    let is_in_scope =
        |other: &str| other == path || path == CRATE_ROOT && other.starts_with("src/");
    for (_, text) in files.iter_text().filter(|(other, _)| is_in_scope(other)) {
        let source = Source::new(text);
        let code = source
            .list_items()
            .into_iter()
            .filter(|item| !matches!(item.kind, ItemKind::Use | ItemKind::Module));
        identifiers.extend(code.flat_map(|item| item.identifiers.clone()));
    }
    identifiers
}

/// Returns an edit that drops the paths of a `use` item that are removed or unused.
fn prune_imports(
    text: &str,
    item: &Item,
    removed_names: &Names,
    unused_names: &Names,
) -> Option<(std::ops::Range<usize>, String)> {
    let is_needed = |import: &&Import| {
        let is_unused = unused_names.contains(import.name()) && !item.signature_contains("pub");
        match import.segments.first().map(String::as_str) {
            // The trait `Digest` is needed even where it is not named.
            Some("md5") => true,
            Some("std" | "core") => !is_unused,
            _ => {
                !is_unused && !import.segments.iter().any(|segment| removed_names.contains(segment))
            }
        }
    };
    let imports = Import::parse_all(item);
    let kept: Vec<String> = imports.iter().filter(is_needed).map(Import::format_path).collect();
    if kept.len() == imports.len() {
        return None;
    }
    let line_start = text[..item.code.start].trim_end_matches([' ', '\t']).len();
    let (prefix, _) = text[line_start..].split_once("use")?;
    let lines = kept.iter().map(|path| format!("{prefix}use {path};\n"));
    Some((line_start..item.lines.end, lines.collect()))
}
