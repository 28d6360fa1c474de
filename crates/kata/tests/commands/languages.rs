//! Python and JavaScript workspaces and rounds, and `kata check --file`.

use std::fs::File;

use course::{FileTree, StageSpec};
use judge::Language;

use crate::support::{CommandOutput, KATA, TestWorkspace, docs, fixtures, run_command};

const SCRIPT_LANGUAGES: [Language; 2] = [Language::Python, Language::JavaScript];

fn create_workspace(language: Language) -> TestWorkspace {
    let workspace = TestWorkspace::empty();
    workspace.run_successfully(&format!("init . --language {}", language.id()));
    workspace
}

fn get_reference(stage: u32, language: Language) -> String {
    let files = kata::stages::get_reference_attempt(StageSpec::find(stage).unwrap(), language);
    files.get_text(language.source_path()).unwrap().to_owned()
}

fn run_round(workspace: &TestWorkspace, arguments: &str, input: &str) -> CommandOutput {
    workspace.write_file("input", input);
    let input = File::open(workspace.get_path("input")).unwrap();
    run_command(workspace.create_command(KATA, arguments).stdin(input)).assert_exit_code(0)
}

#[test]
fn commands_use_the_language_of_the_workspace() {
    for language in SCRIPT_LANGUAGES {
        let workspace = create_workspace(language);
        let path = format!("katas/stage3/{}", language.source_path());
        assert!(workspace.read_file("katas/stage3/README.md").contains(language.id()));
        workspace.run_kata("status").assert_contains("0 of 10 passed");
        workspace.run_kata("solution 3 --yes").assert_contains(&get_reference(3, language));
        assert!(workspace.run_expecting_error("reset 11").contains("only in Rust"));

        workspace.write_file("katas/stage3/__pycache__/ring.pyc", "bytecode");
        assert!(!workspace.run_successfully("reset 3").contains("saved"));
        workspace.write_file(&path, "my code");
        workspace.run_kata("reset 3").assert_contains("saved in .kata/attempts/1");
        assert_eq!(workspace.read_file(&path), StageSpec::all()[2].get_stub(language));
        workspace.run_successfully("restore 1");
        assert_eq!(workspace.read_file(&path), "my code");
    }
}

#[test]
fn bad_input_is_an_error_with_the_next_step() {
    let workspace = create_workspace(Language::JavaScript);
    workspace.write_file("ring.txt", "");
    workspace.write_file("large.py", vec![b'#'; 2 << 20]);
    for (arguments, expected) in [
        ("check 3 --file missing.py", "check the path"),
        ("check 3 --file katas", "not a regular file"),
        ("check 3 --file ring.txt", "end its name with .rs, .py"),
        ("check 3 --file large.py", "larger than 1 MiB"),
        ("check 11 --file katas/stage3/ring.js", "only in Rust"),
        ("check --file katas/stage3/ring.js", "<STAGE>"),
        ("init other --language go", "expected rust, python or javascript"),
        ("mock --form two", "use --form one"),
    ] {
        workspace.run_kata(arguments).assert_exit_code(2).assert_contains(expected);
    }
}

#[test]
#[ignore = "needs Python and Node.js"]
fn a_single_file_gets_a_verdict_and_nothing_is_written_beside_it() {
    let directory = TestWorkspace::empty();
    directory.write_file("ring.py", get_reference(3, Language::Python));
    directory.write_file("ring.cjs", get_reference(3, Language::JavaScript));
    directory.write_file("ring.rs", fixtures::VIRTUAL_NODES);
    directory.write_file("broken.mjs", "export class {");
    let files = FileTree::read(&directory.root).unwrap();
    for name in ["ring.py", "ring.cjs", "ring.rs"] {
        let output = directory.run_successfully(&format!("check 3 --json --file {name}"));
        assert_eq!(serde_json::from_str::<serde_json::Value>(&output).unwrap()["passed"], true);
    }
    let output = directory.run_kata("check 3 --file broken.mjs").assert_exit_code(1);
    output.assert_contains("SyntaxError").assert_contains("does not load");
    assert_eq!(directory.root.read_dir().unwrap().count(), files.len());
    for (command, expected) in docs::read_examples("docs/languages.md") {
        let output = directory.run_kata(command.strip_prefix("kata ").unwrap());
        docs::assert_matches_example(&expected, &output.stdout);
    }
}

#[test]
#[ignore = "needs Python, pytest and Node.js"]
fn own_tests_are_reported_and_carried_forward_with_the_code() {
    for language in SCRIPT_LANGUAGES {
        let workspace = create_workspace(language);
        let tests = language.select([
            "",
            "from ring import *\ndef test_one():\n    assert ConsistentHash(['a']).get_node('') == 'a'\n",
            "const { ConsistentHash } = require('./ring.js');\nconst assert = require('node:assert');\n\
             assert.equal(new ConsistentHash(['a']).getNode(''), 'a');\n",
        ]);
        let source_path = format!("katas/stage3/{}", language.source_path());
        workspace.write_file(&source_path, get_reference(3, language));
        workspace.write_file(&format!("katas/stage3/{}", language.test_path()), tests);
        workspace
            .run_kata("check 3")
            .assert_exit_code(0)
            .assert_contains("Your own tests: 1 passed");

        let method = language.format_identifier("get_nodes");
        workspace.run_kata("next").assert_contains(&format!("To write: `{method}`"));
        workspace.edit_file(&format!("katas/stage4/{}", language.test_path()), "['a']", "['b']");
        let output = workspace.run_kata("check").assert_exit_code(1);
        output.assert_contains(&method).assert_contains("Your own tests fail");
    }
}

/// Resumes round 1 and skips questions until it is at a coding task.
fn skip_to_coding(workspace: &TestWorkspace) {
    let store = interview::Store { root: workspace.get_path("mock") };
    while store.load_record(1).unwrap().get_current_task().is_none() {
        run_round(workspace, "mock --resume", "skip\n");
    }
}

#[test]
#[ignore = "needs Python and Node.js"]
fn a_round_and_its_extension_are_judged_in_a_rust_workspace() {
    // Stage 5 has the methods of both extensions of form one.
    for (language, form, stage, extension_result) in [
        (Language::Python, "one", 5, "checks pass"),
        (Language::JavaScript, "one", 5, "checks pass"),
        (Language::Python, "two", 6, "lookups were not blocked"),
    ] {
        let workspace = TestWorkspace::new();
        run_round(
            &workspace,
            &format!("mock --form {form} --language {}", language.id()),
            "done\n",
        );
        skip_to_coding(&workspace);
        run_round(&workspace, "mock --resume", "submit\n").assert_contains("still to be written");
        let path = format!("mock/1/{}", language.source_path());
        workspace.write_file(&path, get_reference(stage, language));
        run_round(&workspace, "mock --resume", "done\n").assert_contains("checks pass");
        skip_to_coding(&workspace);
        run_round(&workspace, "mock --resume", "submit\nfinish\n")
            .assert_contains(extension_result);
        let scorecard = workspace.read_file("mock/1/scorecard.md");
        assert!(scorecard.contains(&format!("```{}\n", language.id())), "{scorecard}");
    }
}

#[test]
#[ignore = "needs Python and Node.js"]
fn the_lab_measures_the_same_placements_in_each_language() {
    let [python, javascript] = SCRIPT_LANGUAGES.map(|language| {
        let workspace = create_workspace(language);
        workspace
            .write_file("keys", String::from_iter((0..500).map(|index| format!("é{index}\n"))));
        workspace.run_successfully("lab movement hash weights --keys keys --json")
    });
    assert_eq!(python, javascript);
}

#[test]
#[ignore = "needs Python and Node.js"]
fn the_lab_measures_a_rings_memory_in_each_language() {
    for language in SCRIPT_LANGUAGES {
        let workspace = create_workspace(language);
        workspace.write_file("keys", "k");
        let json = workspace.run_successfully("lab balance --keys keys --json");
        let json: serde_json::Value = serde_json::from_str(&json).unwrap();
        let get = |name| json["experiments"][0]["decision"][name].as_u64().unwrap();
        let bytes_per_point = get("memory_bytes") / get("total_virtual_nodes");
        assert!((8..300).contains(&bytes_per_point), "{language}: {bytes_per_point}");
    }
}
