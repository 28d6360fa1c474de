//! A candidate's tests on the mutants, in each language.

use std::process::Command;

use interview::{Form, MutationReport, MutationRun};
use judge::Language;
use runner::{Compiler, Profile, Toolchain};

use crate::support::{KATA, TestWorkspace};

/// Every language's tests make the same two assertions.
const RUST_TESTS: &str = r#"
    #[test] fn empty() { assert_eq!(ConsistentHash::new(&[]).get_node("k"), None); }
    #[test] fn name() { assert_eq!(ConsistentHash::new(&["A#é"]).get_node("A#é#0"), Some("A#é")); }"#;
const PYTHON_TESTS: &str = "import unittest\nfrom ring import ConsistentHash\n\
    def test_empty(): print('noise'); assert ConsistentHash([]).get_node('k') is None\n\
    class Names(unittest.TestCase):\n  \
      def test_name(self): self.assertEqual(ConsistentHash(['A#é']).get_node('A#é#0'), 'A#é')\n";
const JAVASCRIPT_TESTS: &str = "
    test('empty', () => { console.log('noise'); assert.equal(new ConsistentHash([]).getNode('k'), null); });
    test('name', () => assert.equal(new ConsistentHash(['A#é']).getNode('A#é#0'), 'A#é'));";

fn measure_tests(form: Form, files: &[(&str, &str)]) -> Option<MutationReport> {
    let workspace = TestWorkspace::empty();
    files.iter().for_each(|(path, text)| workspace.write_file(&format!("round/{path}"), text));
    let project_root = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");
    let language = Language::from_path(files[0].0.as_ref()).unwrap();
    let load_toolchain = || Toolchain::load(project_root.as_ref(), Profile::Debug);
    let compiler = &Compiler::load(language, load_toolchain).unwrap();
    let ring_server = &|| {
        let mut command = Command::new(KATA);
        command.arg("--serve-ring");
        command
    };
    let directory = &workspace.get_path("round");
    MutationRun { directory, form, compiler, ring_server }.measure_tests().unwrap()
}

#[test]
#[ignore = "needs Python and Node.js"]
fn the_same_tests_catch_the_same_mutants_in_each_language() {
    let integration_tests = format!("use ring::ConsistentHash;{RUST_TESTS}");
    let expected = measure_tests(Form::One, &[("tests/mine.rs", &integration_tests)]).unwrap();
    assert!(expected.is_sound && expected.caught_count >= 3, "{expected:?}");
    assert_eq!(expected.survivors[0], "none-past-end");

    let unit_tests = format!("#[cfg(test)] mod tests {{ use super::*; {RUST_TESTS} }}");
    let private_tests = "#[cfg(test)] mod tests { #[test] fn test() { super::digest(); } }";
    let common_js = format!(
        "const test = require('node:test'), assert = require('node:assert');
         const {{ ConsistentHash }} = require('./ring');{JAVASCRIPT_TESTS}"
    );
    let module = format!(
        "import test from 'node:test'; import assert from 'node:assert';
         import {{ ConsistentHash }} from './ring.js';{JAVASCRIPT_TESTS}"
    );
    for files in [
        [("src/lib.rs", &*unit_tests), ("tests/mine.rs", "")],
        [("src/lib.rs", private_tests), ("tests/mine.rs", &integration_tests)],
        [("ring.py", ""), ("test_mine.py", PYTHON_TESTS)],
        [("ring.js", ""), ("mine.test.js", &common_js)],
        [("ring.js", ""), ("mine.test.js", &module)],
    ] {
        assert_eq!(measure_tests(Form::One, &files).as_ref(), Some(&expected), "{files:?}");
    }
    for files in [
        [("src/lib.rs", private_tests), ("tests/mine.rs", "")],
        [("ring.py", ""), ("test_mine.py", "from ring import private_helper")],
        [("ring.js", ""), ("mine.test.js", "")],
    ] {
        assert_eq!(measure_tests(Form::One, &files), None, "{files:?}");
    }
}

#[test]
#[ignore = "needs Python"]
fn the_second_form_has_its_own_rules() {
    let rust_tests = r#"#[test] fn test() {
        let ring = ring::ConsistentHashRing::new();
        ["a", "b", "c"].iter().for_each(|node| ring.add_node(node));
        for (key, owner) in [("k0", "b"), ("k1", "a")] { assert_eq!(ring.get_node(key).unwrap(), owner); }
    }"#;
    let python_tests = "from ring import ConsistentHashRing\ndef test():\n  \
        ring = ConsistentHashRing()\n  for node in 'abc': ring.add_node(node)\n  \
        assert [ring.get_node('k0'), ring.get_node('k1')] == ['b', 'a']\n";
    let report = measure_tests(Form::Two, &[("tests/mine.rs", rust_tests)]);
    assert!(report.as_ref().is_some_and(|report| report.is_sound && report.caught_count > 0));
    assert_eq!(
        measure_tests(Form::Two, &[("ring.py", ""), ("test_mine.py", python_tests)]),
        report
    );
}
