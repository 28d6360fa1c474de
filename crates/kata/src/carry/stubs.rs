//! Inserts the items of the new stage's stub that the attempt lacks.

use std::ops::Range;

use course::FileTree;

use crate::carry::imports::Import;
use crate::carry::scope::CarryScope;
use crate::carry::syntax::{CRATE_ROOT, Item, ItemKind, Source};

/// Replaces each doc comment of `old_stub` that the learner left unchanged with that of `new_stub`.
pub fn update_doc_comments(files: &mut FileTree, old_stub: &Source, new_stub: &Source) {
    for (path, text) in files.clone().iter_text() {
        let source = Source::new(&text.replace(old_stub.get_header(), new_stub.get_header()));
        let edits = source.list_items().into_iter().filter_map(|item| {
            let (old_item, new_item) =
                (find_matching_item(old_stub, item)?, find_matching_item(new_stub, item)?);
            let is_unchanged =
                source.text[get_doc_span(item)] == old_stub.text[get_doc_span(old_item)];
            is_unchanged
                .then(|| (get_doc_span(item), new_stub.text[get_doc_span(new_item)].to_owned()))
        });
        files.insert(path, source.apply_edits(edits.collect()));
    }
}

fn find_matching_item<'a>(source: &'a Source, item: &Item) -> Option<&'a Item> {
    let is_match = |other: &&Item| other.kind == item.kind && other.name == item.name;
    source.list_items().into_iter().find(is_match).filter(|_| !item.name.is_empty())
}

/// Returns the span of the doc comment and attributes of `item`.
fn get_doc_span(item: &Item) -> Range<usize> {
    item.code.start
        ..item.tokens.first().map_or(item.code.start, |token| token.span().byte_range().start)
}

/// Returns the names of the functions that it added.
pub fn add_missing_items(
    files: &mut FileTree,
    old_stub: &Source,
    new_stub: &Source,
    carry_scope: CarryScope,
) -> Vec<String> {
    let is_new = |item: &&Item| find_matching_item(old_stub, item).is_none();
    let root = Source::from_file(files, CRATE_ROOT);
    let items = new_stub
        .items
        .iter()
        .filter(|item| !matches!(item.kind, ItemKind::InnerAttribute | ItemKind::Use));
    let items: Vec<&Item> =
        items.filter(is_new).filter(|item| !defines_item(&root, item)).collect();
    let mut added: Vec<&Item> =
        items.iter().flat_map(|item| item.inner.iter().chain([*item])).collect();
    let mut text = join_items(new_stub, &items);

    if carry_scope == CarryScope::WholeCrate {
        let block =
            new_stub.items.iter().find(|item| item.kind == ItemKind::Impl).expect("a stub has one");
        let blocks = find_impl_blocks(files, &block.name);
        let is_defined =
            |item: &&Item| blocks.iter().any(|block| block.methods.contains(&item.name));
        let methods = block.inner.iter().filter(is_new).filter(|item| !is_defined(item));
        let methods: Vec<&Item> = methods.collect();
        added.extend(&methods);
        let methods = join_items(new_stub, &methods);
        match blocks.first() {
            _ if methods.is_empty() => {}
            Some(target) => {
                let in_root = target.path == CRATE_ROOT && target.is_top_level;
                let types =
                    items.iter().filter(|_| !in_root).map(|item| format!("crate::{}", item.name));
                insert_code(files, &target.path, target.end, &methods, new_stub, types.collect());
            }
            None => text += &format!("\nimpl {} {{{methods}}}\n", block.name),
        }
    }

    // Unit tests stay at the end of the file.
    let root = Source::from_file(files, CRATE_ROOT);
    let last = root.items.iter().rfind(|item| !item.is_test_code);
    insert_code(
        files,
        CRATE_ROOT,
        last.map_or(0, |item| item.lines.end),
        &text,
        new_stub,
        Vec::new(),
    );
    added.retain(|item| item.kind == ItemKind::Function);
    added.iter().map(|item| item.name.clone()).collect()
}

fn defines_item(source: &Source, expected: &Item) -> bool {
    source.items.iter().any(|item| item.name == expected.name && item.kind == expected.kind)
        || list_imported_names(&source.items).contains(&expected.name)
}

fn list_imported_names(scope: &[Item]) -> Vec<String> {
    let imports =
        scope.iter().filter(|item| item.kind == ItemKind::Use).flat_map(Import::parse_all);
    imports.map(|import| import.name().to_owned()).collect()
}

fn join_items(source: &Source, items: &[&Item]) -> String {
    items.iter().map(|item| &source.text[item.lines.clone()]).collect()
}

/// An `impl` block of the learner's.
struct ImplBlock {
    path: String,
    is_top_level: bool,
    methods: Vec<String>,
    /// The byte offset of the end of its last method.
    end: usize,
}

/// Returns the inherent `impl` blocks of `type_name`, starting with the one that has `get_node`.
fn find_impl_blocks(files: &FileTree, type_name: &str) -> Vec<ImplBlock> {
    let mut blocks = Vec::new();
    for (path, text) in files.iter_text().filter(|(path, _)| path.starts_with("src/")) {
        let source = Source::new(text);
        for item in source.list_items() {
            let is_inherent = item.kind == ItemKind::Impl
                && !item.signature_contains("for")
                && !item.is_test_code;
            if let Some(last) =
                item.inner.last().filter(|_| is_inherent && item.signature_contains(type_name))
            {
                blocks.push(ImplBlock {
                    path: path.to_owned(),
                    is_top_level: source.items.iter().any(|outer| outer.code == item.code),
                    methods: item.inner.iter().map(|method| method.name.clone()).collect(),
                    end: last.lines.end,
                });
            }
        }
    }
    blocks.sort_by_key(|block| !block.methods.iter().any(|name| name == "get_node"));
    blocks
}

/// Inserts `code` at `offset`, with those imports of `stub` and of `paths` that it needs.
fn insert_code(
    files: &mut FileTree,
    path: &str,
    offset: usize,
    code: &str,
    stub: &Source,
    mut paths: Vec<String>,
) {
    if code.is_empty() {
        return;
    }
    let source = Source::from_file(files, path);
    let mut scope = &source.items;
    let is_enclosing = |item: &&Item| item.kind == ItemKind::Module && item.code.contains(&offset);
    while let Some(module) = scope.iter().find(is_enclosing) {
        scope = &module.inner;
    }

    let stub_imports =
        stub.items.iter().filter(|item| item.kind == ItemKind::Use).flat_map(Import::parse_all);
    paths.extend(stub_imports.map(|import| import.format_path()));
    let needed =
        Source::new(code).items.into_iter().flat_map(|item| item.identifiers).collect::<Vec<_>>();
    let present = list_imported_names(scope);
    let is_missing = |path: &&String| {
        let name = path.rsplit("::").next().unwrap_or_default().to_owned();
        needed.contains(&name) && !present.contains(&name)
    };
    let mut uses: String =
        paths.iter().filter(is_missing).map(|path| format!("use {path};\n")).collect();

    let last_use =
        scope.iter().rfind(|item| item.kind == ItemKind::Use && !item.signature_contains("pub"));
    let import_offset =
        last_use.or(scope.iter().rfind(|item| item.kind == ItemKind::InnerAttribute));
    let import_offset = import_offset
        .map_or(scope.first().map_or(0, |item| item.lines.start), |item| item.lines.end);
    if last_use.is_none() && !uses.is_empty() {
        uses = if source.text[import_offset..].starts_with('\n') {
            format!("\n{uses}")
        } else {
            uses + "\n"
        };
    }
    let line_break = if source.text[..offset].ends_with('\n') { "" } else { "\n" };
    files.insert(
        path,
        source.apply_edits(vec![
            (import_offset..import_offset, uses),
            (offset..offset, format!("{line_break}{code}")),
        ]),
    );
}
