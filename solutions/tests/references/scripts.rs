//! Python and JavaScript attempts. The ignored tests need `python3`, `pytest` and `node`.

use std::fs;
use std::path::Path;
use std::process::Command;

use course::StageSpec;
use judge::Language::{JavaScript, Python};
use judge::{CheckStatus, Language, Mistake, MistakeId, Options, TestSuite, Verdict};
use rstest::rstest;
use runner::{Attempt, Limits};
use suite::{DEFAULT_SEED, StageSuite, Suite};
use tempfile::TempDir;

use crate::support::read_reference;

/// Stage 3 with a linear scan, which the cases below extend or override.
const PYTHON_RING: &str = r#"import hashlib, sys
def position(label): return int(hashlib.md5(label.encode()).hexdigest()[:8], 16)
class ConsistentHash:
    def __init__(self, nodes, count=150):
        self.count, self.points = count, []
        for node in nodes: self.add_node(node)
    def add_node(self, node):
        added = {(position(f"{node}#{i}"), node) for i in range(self.count)}
        self.points = sorted(added.union(self.points))
    def remove_node(self, node): self.points = [p for p in self.points if p[1] != node]
    def get_node(self, key):
        target = position(key)  # BODY
        after = (node for at, node in self.points if at >= target)
        return next(after, self.points[0][1] if self.points else None)
"#;

const JAVASCRIPT_RING: &str = r#"const { createHash } = require("crypto");
const position = (label) => createHash("md5").update(label).digest().readUInt32BE(0);
class ConsistentHash {
  constructor(nodes, count = 150) {
    [this.count, this.points] = [count, []];
    nodes.forEach((node) => this.addNode(node)); }
  removeNode(node) { this.points = this.points.filter((p) => p[1] !== node); }
  addNode(node) { this.removeNode(node);
    for (let i = 0; i < this.count; i++) this.points.push([position(`${node}#${i}`), node]);
    this.points.sort((a, b) => a[0] - b[0] || (a[1] < b[1] ? -1 : 1)); }
  getNode(key) {
    const target = position(key); // BODY
    return (this.points.find((p) => p[0] >= target) ?? this.points[0])?.[1] ?? null; }
}
"#;

/// A directory with one attempt.
struct Script {
    directory: TempDir,
    stage: &'static StageSpec,
    language: Language,
}

impl Script {
    fn new(stage: &'static StageSpec, language: Language, source: &str) -> Script {
        let directory = tempfile::tempdir().unwrap();
        fs::write(directory.path().join(language.source_path()), source).unwrap();
        Script { directory, stage, language }
    }

    fn judge_attempt(&self) -> Result<Verdict, String> {
        let mut attempt = Attempt::new(self.stage, self.language.source_path());
        attempt.working_directory = self.directory.path().into();
        let compilation = runner::load_script(&attempt, &Limits::default()).unwrap();
        let program = compilation.result.map_err(|error| error.message)?;
        let options = Options {
            language: self.language,
            lesson: true,
            source_directory: Some(self.directory.path().into()),
            ..Options::default()
        };
        let suite = Suite::new(StageSuite::find(self.stage.number).unwrap(), DEFAULT_SEED);
        Ok(suite.judge_attempt(&|| program.create_command(), &options).unwrap())
    }

    /// Returns the rendered verdict, or the error that prevented one.
    fn render_verdict(&self) -> String {
        let render = |verdict| judge::render(&verdict, Default::default());
        self.judge_attempt().map_or_else(|message| message, render)
    }

    /// Pastes each of `bodies` into a test. Returns whether all pass, and the runner's output.
    fn run_tests(&self, bodies: &[&str]) -> (bool, String) {
        let format_test = |(index, body): (usize, &&str)| match self.language {
            Python => format!("def test_{index}():\n    {}\n", body.replace('\n', "\n    ")),
            _ => format!("require('node:test')('{index}', () => {{\n{body}\n}});\n"),
        };
        let code: String = bodies.iter().enumerate().map(format_test).collect();
        fs::write(self.directory.path().join(self.language.test_path()), code).unwrap();
        let [program, flag] =
            if self.language == Python { ["pytest", "-q"] } else { ["node", "--test"] };
        let output = Command::new(program).arg(flag).current_dir(&self.directory).output().unwrap();
        (output.status.success(), String::from_utf8_lossy(&output.stdout).into_owned())
    }
}

#[track_caller]
fn assert_no_rust_terms(text: &str, language: Language) {
    let terms = "Rust cargo Cargo panic todo! unwrap usize u32 u64 f32 f64 :: &self &mut &str \
                 Some( `Err` trait `new` with_virtual _by_key RandomState Hasher Mutex` .rs";
    let python_terms = if language == JavaScript { "None _node" } else { "" };
    let text = text.replace("mistake[panic]", "");
    for term in terms.split(' ').chain(python_terms.split_whitespace()) {
        assert!(!text.contains(term), "{term:?} in {language} text:\n{text}");
    }
}

#[rstest]
fn briefs_hints_check_names_and_mistakes_have_no_rust_terms(
    #[values(Python, JavaScript)] language: Language,
) {
    for stage in StageSpec::all().iter().filter(|stage| stage.supports(language)) {
        assert_eq!(stage.list_code_blocks(language).len(), 1 + stage.list_examples().len());
        assert_no_rust_terms(&stage.render_brief(language), language);
        assert_no_rust_terms(&format!("{:?}", stage.load_translated_notes(language)), language);
        assert_no_rust_terms(&format!("{:?}", stage.load_answers(language)), language);
        for check in Suite::new(StageSuite::find(stage.number).unwrap(), DEFAULT_SEED).checks() {
            assert_no_rust_terms(&language.translate(&check.name), language);
        }
    }
    for &id in MistakeId::ALL {
        assert_no_rust_terms(&format!("{:?}", Mistake::from(id).translate(language)), language);
    }
}

#[rstest]
#[ignore = "needs the interpreter"]
fn each_reference_passes_its_suite_and_its_examples_and_each_stub_is_a_todo(
    #[values(Python, JavaScript)] language: Language,
) {
    for stage in StageSpec::all().iter().filter(|stage| stage.supports(language)) {
        let source = read_reference(stage, language);
        let reference = Script::new(stage, language, &source);
        let verdict = reference.judge_attempt().unwrap();
        assert!(verdict.passed, "{verdict:#?}");
        assert_eq!(verdict.count_checks(CheckStatus::NotAssessed), 0, "{verdict:#?}");
        assert_no_rust_terms(&judge::render(&verdict, Default::default()), language);
        let (has_passed, output) = reference.run_tests(&stage.list_code_blocks(language)[1..]);
        assert!(has_passed, "{output}");

        let text = Script::new(stage, language, stage.get_stub(language)).render_verdict();
        assert!(text.contains("Start by writing `") && !text.contains("FAIL"), "{text}");
        assert_no_rust_terms(&text, language);
    }
}

/// One labelled attempt for each form of example.
#[rstest]
#[ignore = "needs the interpreter"]
fn an_example_fails_on_its_attempt_and_passes_on_the_reference(
    #[values(Python, JavaScript)] language: Language,
) {
    for stage in StageSpec::all().iter().filter(|stage| stage.supports(language)) {
        let directory = format!("../crates/xtask/attempts/{}", stage.get_package_name());
        let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(directory)).unwrap();
        let mut paths = Vec::from_iter(entries.map(|entry| entry.unwrap().path()));
        paths.retain(|path| Language::from_path(path) == Some(language));
        paths.sort();
        let mut sources =
            Vec::from_iter(paths.iter().map(|path| fs::read_to_string(path).unwrap()));
        sources.retain(|source| !source.contains("expect: pass"));
        // An example uses `require`, which in an old Node.js cannot load an ES module.
        sources.sort_by_key(|source| !source.contains("module.exports"));
        let find_example = |source: String| {
            let attempt = Script::new(stage, language, &source);
            let failure = attempt.judge_attempt().unwrap().failure?;
            let is_quick = failure.symptom.is_none_or(|symptom| symptom == MistakeId::Panic);
            let is_stable = failure.mistake != Some(MistakeId::UnstableHash);
            (failure.is_runnable && is_quick && is_stable)
                .then(|| (attempt, failure.example.join("\n")))
        };
        let Some((attempt, example)) = sources.into_iter().find_map(find_example) else {
            panic!("no attempt of stage {} has a runnable example", stage.number);
        };
        assert!(!attempt.run_tests(&[&example]).0, "{example}");
        let source = read_reference(stage, language);
        let (has_passed, output) = Script::new(stage, language, &source).run_tests(&[&example]);
        assert!(has_passed, "{example}\n{output}");
    }
}

#[rstest]
#[case::exception(Python, "1 / 0", &["ring.py:12", "It raised: ZeroDivisionError"])]
#[case::exception(JavaScript, "null.x", &["ring.js:12", "It threw: TypeError"])]
#[case::todo(Python, "raise NotImplementedError", &["`get_node`", "ring.py:12"])]
#[case::todo(JavaScript, "throw new Error('Not implemented')", &["`getNode`", "ring.js:12"])]
#[case::exit(Python, "sys.exit(0)", &["mistake[crash]", "ended the process"])]
#[case::exit(JavaScript, "process.exit(0)", &["mistake[crash]", "ended the process"])]
#[case::recursion(Python, "self.get_node(key)", &["mistake[crash]", "overflowed its stack"])]
#[case::recursion(JavaScript, "this.getNode(key)", &["mistake[crash]", "overflowed its stack"])]
#[case::memory(Python, "[0] * 10**9", &["mistake[crash]", "allocated more than"])]
#[case::memory(JavaScript, "for (const a = [];;) a.push(Array(1e6).fill(0))", &["mistake[crash]"])]
#[case::hang(Python, "any(iter(int, 1))", &["mistake[hang]"])]
#[case::hang(JavaScript, "for (;;)", &["mistake[hang]"])]
#[case::print(Python, "print('\"Done\"'); return 'x'", &["│ \"Done\"", "actual: \"x\""])]
#[case::print(JavaScript, "console.log([1]); require('fs').writeSync(1, '2\\n'); return 'x'", &["│ [ 1 ]\n  │ 2"])]
#[case::wrong_type(Python, "return (1, 'a')", &["wrong answer", "(1, 'a'); expected a str or None"])]
#[case::wrong_type(JavaScript, "return", &["wrong answer", "undefined; expected a string or null"])]
#[case::random_hash(Python, "target = hash(key) % 2**32", &["mistake[unstable-hash]"])]
#[case::syntax_error(Python, "1 +", &["File \"ring.py\", line 12", "SyntaxError"])]
#[case::syntax_error(JavaScript, "1 +", &["ring.js:12", "^", "SyntaxError"])]
#[ignore = "needs the interpreter"]
fn a_fault_in_get_node_is_explained(
    #[case] language: Language,
    #[case] statement: &str,
    #[case] expected: &[&str],
) {
    let source = match language {
        Python => PYTHON_RING.replace("  # BODY", &format!("; {statement}")),
        _ => JAVASCRIPT_RING.replace("// BODY", &format!("{statement};")),
    };
    let text = Script::new(StageSpec::find(3).unwrap(), language, &source).render_verdict();
    assert!(expected.iter().all(|part| text.contains(part)), "{text}");
    assert_no_rust_terms(&text, language);
}

/// `mistake[slow-lookup]` shows that the file was loaded, and that its results are correct.
#[rstest]
#[case::demo(Python, "print(ConsistentHash([input()]))\nclass", "class", "mistake[slow-lookup]")]
#[case::demo(
    Python,
    "else None)\nring = ConsistentHash([])\nwhile True: pass",
    "else None)",
    "mistake[slow-lookup]"
)]
#[case::demo(
    JavaScript,
    "null; }\n}\nrequire('fs').readFileSync('/dev/stdin'); const ring = new ConsistentHash([]); for (;;) ring.getNode('');",
    "null; }\n}",
    "mistake[slow-lookup]"
)]
#[case::module(
    JavaScript,
    "import { createHash } from 'crypto'",
    "const { createHash } = require(\"crypto\")",
    "mistake[slow-lookup]"
)]
#[case::module_syntax(
    JavaScript,
    "import { createHash from 'crypto'",
    "const { createHash } = require(\"crypto\")",
    "ring.js:1\n"
)]
#[case::shared_state(
    Python,
    "count=150, points=[]):\n        points += [(position(n + '#0'), n) for n in nodes]\n        self.count, self.points = count, points",
    "count=150):\n        self.count, self.points = count, []",
    "FAIL"
)]
#[case::missing_method(
    Python,
    "def lookup",
    "def get_node",
    "`ConsistentHash`: def get_node(self, key: str)"
)]
#[case::missing_method(JavaScript, "get_node", "getNode", "`ConsistentHash`: getNode(key)")]
#[case::missing_class(
    Python,
    "class Ring",
    "class ConsistentHash",
    "does not define `ConsistentHash`"
)]
#[case::package(Python, "from mmh3 import hashlib", "import hashlib", "only the standard library")]
#[case::package(JavaScript, "require('md5')", "require(\"crypto\")", "only the standard library")]
#[ignore = "needs the interpreter"]
fn a_file_with_a_bom_and_crlf_is_loaded_or_explained(
    #[case] language: Language,
    #[case] replacement: &str,
    #[case] original: &str,
    #[case] expected: &str,
) {
    let source = language.select(["", PYTHON_RING, JAVASCRIPT_RING]).replace(original, replacement);
    let source = format!("\u{feff}{}", source.replace('\n', "\r\n"));
    let text = Script::new(StageSpec::find(3).unwrap(), language, &source).render_verdict();
    assert!(text.contains(expected), "{text}");
}
