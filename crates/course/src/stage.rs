//! The course material of one stage: its brief, stub, hints and crate.

use std::sync::LazyLock;

use include_dir::{Dir, include_dir};
use judge::Language;
use judge::{MutationSuite, TestSuite};
use serde::Deserialize;
use suite::{StageSuite, Suite};
use toml_edit::{DocumentMut, Item, Table, value};

use crate::FileTree;
use crate::translation::{
    get_pitfall_hint, list_code_blocks, translate_brief, translate_paragraph,
};

static STAGE_DIRECTORIES: Dir = include_dir!("$CARGO_MANIFEST_DIR/stages");

static STAGES: LazyLock<Vec<StageSpec>> = LazyLock::new(|| {
    let rings = StageSuite::ALL.iter().map(|suite| (suite.number, suite.name, suite.type_name));
    let testing = (MutationSuite::STAGE, MutationSuite::STAGE_NAME, MutationSuite::TYPE_NAME);
    rings.chain([testing]).map(StageSpec::load).collect()
});

/// A stage. Its suite defines the first three fields, and its `stage.toml` the rest.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StageSpec {
    #[serde(skip)]
    pub number: u32,
    #[serde(skip)]
    pub name: String,
    /// The type that the learner implements.
    #[serde(skip)]
    pub type_name: String,
    /// The number of the stage whose code this one starts from.
    pub builds_on: Option<u32>,
    /// The functions that the suite calls, as `worker::attempt!` names them.
    pub api: Vec<String>,
    /// The crates that an attempt may depend on.
    pub crates: Vec<String>,
}

/// A stage's `hints.toml`.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StageNotes {
    /// In order of increasing detail.
    pub hints: Vec<String>,
    pub complexity: String,
    pub in_an_interview: String,
}

/// A "To think over" question of a brief, with its answer.
#[derive(Debug)]
pub struct AnsweredQuestion {
    pub question: String,
    pub answer: String,
}

/// A stage's `answers.toml`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct AnswerFile {
    answers: Vec<Answer>,
}

/// `python` and `javascript` replace `text` where the question differs by language.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Answer {
    text: String,
    python: Option<String>,
    javascript: Option<String>,
}

impl StageSpec {
    pub fn all() -> &'static [StageSpec] {
        &STAGES
    }

    pub fn find(number: u32) -> Option<&'static StageSpec> {
        STAGES.iter().find(|stage| stage.number == number)
    }

    /// Returns true if the learner writes tests, and not a ring. Such a stage has no worker.
    pub fn is_testing(&self) -> bool {
        self.number == MutationSuite::STAGE
    }

    /// Returns the suite that judges an attempt. `seed` selects its random call sequences.
    pub fn create_suite(&self, seed: u64) -> Box<dyn TestSuite> {
        match StageSuite::find(self.number) {
            Some(stage) => Box::new(Suite::new(stage, seed)),
            None => Box::new(MutationSuite::default()),
        }
    }

    /// Returns the name of the stage's crate and of its directory.
    pub fn get_package_name(&self) -> String {
        format!("stage{}", self.number)
    }

    pub fn get_brief(&self) -> &'static str {
        self.get_file("README.md")
    }

    pub fn get_rust_stub(&self) -> &'static str {
        self.get_file("lib.rs")
    }

    pub fn get_stub(&self, language: Language) -> &'static str {
        self.get_file(language.select(["lib.rs", "ring.py", "ring.js"]))
    }

    /// Returns the brief with `language`'s signatures and examples.
    pub fn render_brief(&self, language: Language) -> String {
        match language {
            Language::Rust => self.get_brief().to_owned(),
            _ => translate_brief(language, self.get_brief(), &self.list_code_blocks(language)),
        }
    }

    /// Returns the brief's Python or JavaScript code: the signatures, and then each example.
    pub fn list_code_blocks(&self, language: Language) -> Vec<&'static str> {
        list_code_blocks(self.get_file("code.md"), language)
    }

    /// Returns the notes, with a hint on `language`'s own traps.
    pub fn load_translated_notes(&self, language: Language) -> StageNotes {
        let mut notes = self.load_notes();
        if let Some(hint) = get_pitfall_hint(language, &self.get_package_name()) {
            let texts =
                notes.hints.iter_mut().chain([&mut notes.complexity, &mut notes.in_an_interview]);
            texts.for_each(|text| *text = translate_paragraph(language, text));
            notes.hints.insert(notes.hints.len() - 1, hint.clone());
        }
        notes
    }

    /// Returns the questions under "To think over" in the brief, with their answers.
    ///
    /// Panics unless `answers.toml` has one answer for each question.
    pub fn load_answers(&self, language: Language) -> Vec<AnsweredQuestion> {
        let brief = self.get_brief();
        let (_, list) = brief.split_once("## To think over").expect("a brief ends in questions");
        let questions = list_numbered_items(list);
        let AnswerFile { answers } =
            toml::from_str(self.get_file("answers.toml")).expect("answers.toml is valid");
        assert_eq!(answers.len(), questions.len(), "answers.toml of stage {}", self.number);
        let translate = |(question, answer): (&String, Answer)| AnsweredQuestion {
            question: translate_paragraph(language, question),
            answer: language
                .select([&None, &answer.python, &answer.javascript])
                .clone()
                .unwrap_or_else(|| translate_paragraph(language, &answer.text)),
        };
        questions.iter().zip(answers).map(translate).collect()
    }

    /// Returns the path of the reference solution, relative to `solutions/`. This crate must not
    /// embed that file, since an autograder includes this crate.
    pub fn get_reference_path(&self, language: Language) -> String {
        let directory = language.select(["src", "python", "javascript"]);
        format!("{directory}/{}.{}", self.get_package_name(), language.extension())
    }

    /// Returns the text of `rubric.toml`, which the grader parses.
    pub fn get_rubric(&self) -> &'static str {
        self.get_file("rubric.toml")
    }

    pub fn load_notes(&self) -> StageNotes {
        toml::from_str(self.get_file("hints.toml")).expect("hints.toml is valid")
    }

    /// Returns the brief's Rust code blocks, each the body of a test.
    pub fn list_examples(&self) -> Vec<&'static str> {
        list_code_blocks(self.get_brief(), Language::Rust)
    }

    /// Returns the expression that adapts the stage's crate to `worker::serve`.
    pub fn format_adapter(&self) -> String {
        let (package, api) = (self.get_package_name(), self.api.join(", "));
        format!("worker::attempt!({package}::{}:\n        {api})", self.type_name)
    }

    /// Returns false for the testing stage in any language but Rust.
    pub fn supports(&self, language: Language) -> bool {
        language == Language::Rust || !self.is_testing()
    }

    /// Returns the initial contents of the stage's directory in a workspace for `language`.
    pub fn generate_files(&self, language: Language) -> FileTree {
        match language {
            Language::Rust => self.generate_crate(),
            _ => FileTree::from_iter([
                ("README.md", self.render_brief(language).as_str()),
                (language.source_path(), self.get_stub(language)),
            ]),
        }
    }

    /// Returns the stage's crate with its stub.
    pub fn generate_crate(&self) -> FileTree {
        let check_test = match self.is_testing() {
            true => include_str!("../templates/mutation-check.rs").to_owned(),
            false => format!(
                include_str!("../templates/check.rs.txt"),
                adapter = self.format_adapter(),
                number = self.number
            ),
        };
        FileTree::from_iter([
            ("Cargo.toml", self.generate_manifest().to_string().as_str()),
            ("README.md", self.get_brief()),
            ("src/lib.rs", self.get_rust_stub()),
            ("tests/check.rs", &check_test),
        ])
    }

    /// Returns the `Cargo.toml` of the stage's crate.
    pub fn generate_manifest(&self) -> DocumentMut {
        let template = match self.is_testing() {
            true => include_str!("../templates/mutation-manifest.toml"),
            false => include_str!("../templates/manifest.toml"),
        };
        let mut manifest: DocumentMut = template.parse().expect("the template is valid");
        manifest["package"]["name"] = value(self.get_package_name());
        for name in &self.crates {
            let mut dependency = Table::from_iter([("workspace", true)]);
            dependency.set_dotted(true);
            manifest["dependencies"][name] = Item::Table(dependency);
        }
        manifest
    }

    fn load((number, name, type_name): (u32, &str, &str)) -> StageSpec {
        let path = format!("stage{number}/stage.toml");
        let spec = toml::from_str(get_text(&STAGE_DIRECTORIES, &path))
            .unwrap_or_else(|error| panic!("failed to parse {path}: {error}"));
        StageSpec { number, name: name.to_owned(), type_name: type_name.to_owned(), ..spec }
    }

    fn get_file(&self, name: &str) -> &'static str {
        get_text(&STAGE_DIRECTORIES, &format!("{}/{name}", self.get_package_name()))
    }
}

/// Returns each item of the Markdown `list` as one line, without its number.
fn list_numbered_items(list: &str) -> Vec<String> {
    let unwrapped = list.trim().replace("\r\n", "\n").replace("\n   ", " ");
    unwrapped.lines().filter_map(|line| Some(line.split_once(". ")?.1.to_owned())).collect()
}

fn get_text<'a>(directory: &Dir<'a>, path: &str) -> &'a str {
    let file = directory.get_file(directory.path().join(path));
    file.and_then(|file| file.contents_utf8()).unwrap_or_else(|| panic!("{path} is not embedded"))
}
