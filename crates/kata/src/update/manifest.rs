//! A three-way merge of the workspace's root manifest.

use anyhow::{Context, Result};
use toml_edit::{Array, DocumentMut, Item, Value};

use crate::release::ReleaseRecord;

/// Applies to `existing` the changes from the manifest in `old_record` to `generated`. The
/// learner's entries and comments stay, and their value wins a conflict.
pub fn merge_manifest(
    existing: &[u8],
    old_record: &ReleaseRecord,
    generated: &[u8],
) -> Result<String> {
    let mut manifest = parse_manifest(existing)
        .context("failed to parse Cargo.toml, so nothing was changed: fix it and update again")?;
    let generated = parse_manifest(generated)?;
    for base in old_record.list_manifests() {
        let base = parse_manifest(base.as_bytes())?;
        merge_item(manifest.as_item_mut(), base.as_item(), generated.as_item());
    }
    Ok(manifest.to_string())
}

fn parse_manifest(contents: &[u8]) -> Result<DocumentMut> {
    Ok(str::from_utf8(contents)?.parse()?)
}

/// An absent entry is `Item::None`.
fn merge_item(existing: &mut Item, base: &Item, generated: &Item) {
    if to_plain_value(base) == to_plain_value(generated) {
        return;
    }
    if let (Some(table), Some(new_table)) = (existing.as_table_mut(), generated.as_table()) {
        let base_entries = base.as_table_like().into_iter().flat_map(|table| table.iter());
        for (key, _) in new_table.iter().chain(base_entries) {
            let [base, generated] = [base, generated].map(|it| it.get(key).unwrap_or(&Item::None));
            merge_item(&mut table[key], base, generated);
        }
    } else if to_plain_value(existing) == to_plain_value(base) {
        *existing = generated.clone();
    } else if let (Some(array), Some(new_array)) = (existing.as_array_mut(), generated.as_array()) {
        let contains =
            |array: &Array, value: &Value| array.iter().any(|it| it.as_str() == value.as_str());
        let is_in_base = |value: &Value| base.as_array().is_some_and(|base| contains(base, value));
        array.retain(|value| !is_in_base(value) && !contains(new_array, value));
        array.extend(new_array);
        array.fmt();
    }
}

/// Returns the value of `item` without its formatting.
fn to_plain_value(item: &Item) -> Option<toml::Value> {
    item.clone().into_value().ok()?.decorated("", "").to_string().parse().ok()
}

#[cfg(test)]
mod tests {
    use course::FileTree;

    use super::*;

    #[test]
    fn keeps_the_learners_changes_and_applies_those_of_the_release() {
        let base = "[a]\nlist = ['old']\nchanged = 1\nconflict = 1\nremoved = 1\nmine = 1\n";
        let existing = "[a]\nlist = ['old', 'own']\nchanged=1\nconflict = 3\nremoved = 1\n\
                        # A note.\nmine = 3\n[own]\nkey = 3\n";
        let generated = "[a]\nlist = ['new']\nchanged = 2\nconflict = 2\nmine = 1\n\
                         [b.c]\nd.added = 2\n";
        let expected = "a = { list = ['own', 'new'], changed = 2, conflict = 3, mine = 3 }\n\
                        own.key = 3\nb.c.d.added = 2";
        let record = ReleaseRecord::new(&FileTree::from_iter([("Cargo.toml", base)]));
        let merge = |text: &str| merge_manifest(text.as_bytes(), &record, generated.as_bytes());
        let actual = merge(existing).unwrap();
        assert_eq!(actual.parse::<toml::Table>(), expected.parse(), "{actual}");
        assert!(actual.contains("# A note."), "{actual}");
        assert_eq!(merge(&actual).unwrap(), actual);
        assert!(merge("[a").is_err());
    }
}
