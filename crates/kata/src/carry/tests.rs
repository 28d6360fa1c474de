use course::{FileTree, StageSpec};

use super::{CarriedCode, TestPolicy, carry_forward};

const POSITION: &str = "pub fn position(label: &str) -> u32 { 7 }\n";
const RING: &str = "\
pub struct ConsistentHash;

impl ConsistentHash {
    // My note on lookups.
    pub fn get_node(&self, key: &str) -> Option<&str> { None } // and another
}
";

fn get_stage(number: u32) -> &'static StageSpec {
    StageSpec::find(number).unwrap()
}

fn create_tree(files: &[(&str, &str)]) -> FileTree {
    files.iter().copied().collect()
}

fn carry_files(from: u32, to: u32, attempt: &[(&str, &str)]) -> CarriedCode {
    carry_forward(&create_tree(attempt), get_stage(from), get_stage(to), TestPolicy::Keep).unwrap()
}

#[test]
fn carried_stub_equals_next_stub() {
    let lines = |text: &str| {
        let mut lines: Vec<_> =
            text.lines().filter(|line| !line.is_empty()).map(String::from).collect();
        lines.sort();
        lines
    };
    for (from, to) in [(1, 2), (1, 8), (3, 4), (3, 7)] {
        let carried = carry_files(from, to, &[("src/lib.rs", get_stage(from).get_rust_stub())]);
        assert_eq!(
            lines(carried.files.get_text("src/lib.rs").unwrap()),
            lines(get_stage(to).get_rust_stub()),
            "{from} to {to}"
        );
    }
}

#[test]
fn inserts_missing_method_into_existing_impl() {
    let root = "mod ring;\npub use ring::ConsistentHash; // stage3\n";
    let carried = carry_files(3, 4, &[("src/lib.rs", root), ("src/ring.rs", RING)]);
    assert_eq!(carried.added_stubs, ["get_nodes"]);
    assert_eq!(carried.files.get_text("src/lib.rs").unwrap(), root);
    let added = carried
        .files
        .get_text("src/ring.rs")
        .unwrap()
        .strip_prefix(RING.strip_suffix("}\n").unwrap());
    assert!(added.unwrap().contains("pub fn get_nodes("));
    assert_eq!(added.unwrap().matches("todo!").count(), 1);
}

#[test]
fn skips_method_that_is_already_defined() {
    let code = format!("{RING}impl ConsistentHash {{ pub fn get_nodes(&self) {{}} }}\n");
    assert_eq!(
        carry_files(3, 4, &[("src/lib.rs", &code)]).files.get_text("src/lib.rs").unwrap(),
        code
    );
}

#[test]
fn adds_impl_block_for_type_alias() {
    let code = RING.replace("ConsistentHash", "Ring") + "pub type ConsistentHash = Ring;\n";
    let carried = carry_files(3, 4, &[("src/lib.rs", &code)]).files;
    assert!(
        carried
            .get_text("src/lib.rs")
            .unwrap()
            .starts_with(&format!("{code}\nimpl ConsistentHash {{\n"))
    );
}

#[test]
fn adds_imports_for_inserted_code() {
    let ring = format!("use std::collections::{{BTreeMap, HashSet}};\n\n{RING}");
    let root = "mod ring;\npub use ring::*;\n";
    let carried = carry_files(3, 7, &[("src/lib.rs", root), ("src/ring.rs", &ring)]).files;
    assert!(
        carried
            .get_text("src/ring.rs")
            .unwrap()
            .starts_with("use std::collections::{BTreeMap, HashSet};\nuse crate::Move;\n\n")
    );
    assert!(
        carried
            .get_text("src/lib.rs")
            .unwrap()
            .starts_with("use std::ops::RangeInclusive;\n\nmod ring;")
    );
    assert!(carried.get_text("src/lib.rs").unwrap().contains("pub struct Move"));
}

#[test]
fn keeps_only_dependencies_of_position() {
    let hash = "\
use md5::{Digest, Md5};
use std::{collections::HashSet, fmt::Write};

const WIDTH: usize = 8;

// Hex first, as I find that easier.
fn hex(label: &str) -> String { format!(\"{}{WIDTH}\", Md5::digest(label)[0]) }

pub fn position(label: &str) -> u32 { hex(label).len() as u32 }
";
    let unused = "\npub fn distinct(names: &[&str]) -> HashSet<String> { todo!() }\n";
    let attempt = [
        ("src/lib.rs", "mod hash;\nmod table;\n\npub use {hash::position, table::ModuloHash};\n"),
        ("src/hash.rs", &format!("{hash}{unused}")),
        ("src/table/mod.rs", "use crate::hash::*;\npub struct ModuloHash;\nimpl ModuloHash {}\n"),
    ];
    let carried = carry_files(1, 2, &attempt).files;
    assert_eq!(Vec::from_iter(carried.paths()), ["src/hash.rs", "src/lib.rs"]);
    assert_eq!(
        carried.get_text("src/hash.rs").unwrap(),
        hash.replace("{collections::HashSet, fmt::Write}", "fmt::Write")
    );
    assert!(
        carried
            .get_text("src/lib.rs")
            .unwrap()
            .starts_with("mod hash;\n\npub use hash::position;\n\n/// The index")
    );
}

#[test]
fn keeps_standalone_comments() {
    let code = format!(
        "// Top.\npub struct ModuloHash;\n\n// Aside.\n\n// On the type.\nimpl ModuloHash {{}}\n{POSITION}"
    );
    let carried = carry_files(1, 2, &[("src/lib.rs", &code)]).files;
    assert!(
        carried
            .get_text("src/lib.rs")
            .unwrap()
            .starts_with(&format!("// Top.\n\n// Aside.\n{POSITION}"))
    );
}

#[test]
fn drops_tests_invalidated_by_virtual_nodes() {
    let tests = "\
use stage2::{ConsistentHash, successor};

fn ring() -> ConsistentHash { ConsistentHash::new(&[\"a\"]) }

#[test]
fn owner() { ring(); }

#[test]
fn search() { successor(&[1], &1); }
";
    let unit = "\n#[cfg(test)]\nmod tests {\n    use super::*;\n    #[test]\n    fn unit() { ConsistentHash; }\n}\n";
    let carried =
        carry_files(2, 3, &[("src/lib.rs", &format!("{RING}{unit}")), ("tests/mine.rs", tests)]);
    assert_eq!(carried.dropped_tests, ["owner", "unit"]);
    assert_eq!(
        carried.files.get_text("tests/mine.rs").unwrap(),
        "use stage3::successor;\n\n#[test]\nfn search() { successor(&[1], &1); }\n"
    );
    assert!(!carried.files.get_text("src/lib.rs").unwrap().contains("tests"));
}

#[test]
fn keeps_valid_tests_unless_policy_is_drop() {
    let test = "#[test]\nfn owner() { stage3::ConsistentHash::new(&[\"stage3\"]); }\n";
    let attempt = [("src/lib.rs", RING), ("tests/mine.rs", test)];
    assert_eq!(
        carry_files(3, 4, &attempt).files.get_text("tests/mine.rs").unwrap(),
        test.replacen("stage3", "stage4", 1)
    );
    let bare = carry_forward(&create_tree(&attempt), get_stage(3), get_stage(4), TestPolicy::Drop)
        .unwrap();
    assert_eq!((bare.files.len(), bare.dropped_tests), (1, vec!["owner".to_owned()]));
}

#[test]
fn carries_ring_into_stage_9_as_submodule() {
    let attempt = [
        ("src/lib.rs", &*format!("mod hash;\nuse crate::hash::position;\n{RING}")),
        ("src/hash.rs", &POSITION.replace("pub", "pub(crate)")),
        ("tests/mine.rs", "use stage3::ConsistentHash;\n"),
    ];
    let carried = carry_files(3, 9, &attempt).files;
    assert_eq!(
        carried.get_text("src/ring.rs").unwrap(),
        format!("mod hash;\nuse crate::ring::hash::position;\n{RING}")
    );
    assert!(carried.get_text("src/ring/hash.rs").unwrap().starts_with("pub(crate) fn"));
    assert_eq!(carried.get_text("tests/mine.rs").unwrap(), "use stage9::ring::ConsistentHash;\n");
    assert!(carried.get_text("src/lib.rs").unwrap().contains("pub mod ring;"));
}

#[test]
fn accepts_bom_and_preserves_crlf() {
    let code = format!("// Größe 🙂\n{POSITION}{RING}");
    let windows = format!("\u{feff}{}", code.replace('\n', "\r\n"));
    let expected = carry_files(3, 4, &[("src/lib.rs", &code)])
        .files
        .get_text("src/lib.rs")
        .unwrap()
        .replace('\n', "\r\n");
    assert_eq!(
        carry_files(3, 4, &[("src/lib.rs", &windows)]).files.get_text("src/lib.rs").unwrap(),
        expected
    );
}

/// `kata next` can run on a file that is half typed.
#[test]
fn truncated_source_never_panics() {
    let tail = "#[cfg(test)]\nmod t { use a::{b, c}; #[test] fn é() {} } use d::{ModuloHash, e}; #[x]; # ;";
    let code = format!("{}{tail}", get_stage(1).get_rust_stub());
    let ends =
        (0..=code.len()).filter(|end| end % 7 == 0 || *end > get_stage(1).get_rust_stub().len());
    let attempts =
        ends.filter_map(|end| code.get(..end)).map(|code| create_tree(&[("src/lib.rs", code)]));
    let results = attempts
        .map(|attempt| carry_forward(&attempt, get_stage(1), get_stage(2), TestPolicy::Keep));
    let reasons: Vec<String> = results.filter_map(Result::err).collect();
    assert!(!reasons.is_empty());
    assert!(reasons.iter().all(|reason| reason == "src/lib.rs has an unclosed bracket or quote"));
}
