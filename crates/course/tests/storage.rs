//! Properties of `FileTree` and of the versioned store.

use std::collections::BTreeMap;
use std::fs;

use course::FileTree;
use course::store::{self, CorruptFile, Document, FileLock, Versioned};
use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde::{Deserialize, Serialize};
use tempfile::TempDir;

#[derive(Debug, Deserialize, PartialEq, Serialize)]
struct Format1 {
    name: String,
    counts: BTreeMap<String, u32>,
}

impl Versioned for Format1 {}

#[derive(Debug, Deserialize, PartialEq, Serialize)]
struct Format2 {
    title: String,
    counts: BTreeMap<String, u32>,
}

impl Versioned for Format2 {
    const MIGRATIONS: &'static [fn(&mut Document)] = &[|document| {
        let name = document.remove("name");
        document.extend(name.map(|name| ("title".to_owned(), name)));
    }];
}

/// Names repeat, so that a file in one tree is often a directory in another.
fn generate_tree() -> impl Strategy<Value = FileTree> {
    btree_map("[abé](/[abé]){0,2}", vec(any::<u8>(), 0..8), 0..6).prop_map(|files| {
        let tree = FileTree::from_iter(files);
        tree.filter(|path| tree.get_subtree(path).is_empty())
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 32,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn replace_directory_leaves_the_new_tree_and_hidden_files(old in generate_tree(), new in generate_tree()) {
        let directory = TempDir::new().unwrap();
        let hidden_file = directory.path().join(".hidden");
        fs::write(&hidden_file, "kept").unwrap();
        for tree in [old, new] {
            tree.replace_directory(directory.path()).unwrap();
            prop_assert_eq!(FileTree::read(directory.path()).unwrap(), tree);
        }
        prop_assert!(hidden_file.exists());
    }

    #[test]
    fn get_subtree_inverts_insert_directory(first in generate_tree(), second in generate_tree()) {
        let mut tree = FileTree::default();
        tree.insert_directory("stage1", first.clone());
        tree.insert_directory("stage10", second.clone());
        prop_assert_eq!((tree.get_subtree("stage1"), tree.get_subtree("stage10")), (first, second));
    }

    #[test]
    fn store_round_trips_migrates_and_rejects_a_newer_format(
        file_name in "data\\.(toml|json)",
        name in "(?s).{0,12}",
        counts in btree_map(".{0,4}", any::<u32>(), 0..4),
    ) {
        let directory = TempDir::new().unwrap();
        let path = directory.path().join(file_name);
        prop_assert_eq!(store::load::<Format1>(&path).unwrap(), None);

        let old = Format1 { name: name.clone(), counts: counts.clone() };
        store::save(&path, &old).unwrap();
        prop_assert_eq!(store::load(&path).unwrap(), Some(old));

        let new = Format2 { title: name, counts };
        prop_assert_eq!(&store::load::<Format2>(&path).unwrap().unwrap(), &new);
        store::save(&path, &new).unwrap();
        prop_assert_eq!(store::load(&path).unwrap(), Some(new));

        let error = store::load::<Format1>(&path).unwrap_err();
        prop_assert!(!error.is::<CorruptFile>() && error.to_string().contains("format 2"));
    }
}

#[test]
fn load_accepts_a_bom_and_reports_corrupt_contents() {
    let directory = TempDir::new().unwrap();
    let path = directory.path().join("data.json");
    fs::write(&path, "\u{feff}{\"format\": 1, \"name\": \"a\", \"counts\": {}}\r\n").unwrap();
    assert_eq!(store::load::<Format1>(&path).unwrap().unwrap().name, "a");
    for contents in ["", "{}", "{\"format\": 0}", "{\"format\": 1, \"name\": 1}"] {
        fs::write(&path, contents).unwrap();
        assert!(store::load::<Format1>(&path).unwrap_err().is::<CorruptFile>(), "{contents}");
    }
}

#[test]
fn lock_is_exclusive_until_dropped() {
    let directory = TempDir::new().unwrap();
    let path = directory.path().join("new/write.lock");
    let lock_guard = FileLock::acquire(&path).unwrap();
    assert!(FileLock::try_acquire(&path).unwrap().is_none());
    drop(lock_guard);
    assert!(FileLock::try_acquire(&path).unwrap().is_some());
}
