//! A round's text and files in Python and JavaScript, from `data/languages.toml`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use course::FileTree;
use judge::Language;
use serde::Deserialize;

use crate::script::{Form, Task};

static LANGUAGE_FILE: LazyLock<LanguageFile> = LazyLock::new(|| {
    toml::from_str(include_str!("../data/languages.toml")).expect("languages.toml is valid")
});

#[derive(Deserialize)]
struct LanguageFile {
    /// Each is in the order of [`Language::ALL`].
    phrases: Vec<[String; 3]>,
    /// By the language's id.
    #[serde(flatten)]
    templates: BTreeMap<String, Templates>,
}

#[derive(Deserialize)]
struct Templates {
    test_header: String,
    /// `None` if it is the same as `test_header`.
    example_header: Option<String>,
    stubs: BTreeMap<Form, String>,
    examples: BTreeMap<Task, String>,
}

/// Translates a rule, a prompt or a hint, all of which are written for Rust.
pub fn translate(language: Language, text: &str) -> String {
    let replace_phrase = |text: String, row: &[String; 3]| {
        text.replace(&row[0], language.select(row.each_ref()).as_str())
    };
    language.translate(&LANGUAGE_FILE.phrases.iter().fold(text.to_owned(), replace_phrase))
}

/// Returns the file that has the examples of `task`, relative to the round's directory.
pub fn get_example_path(language: Language, task: Task) -> String {
    let name = if task.is_extension() { "extension" } else { "examples" };
    language.select([
        format!("tests/{name}.rs"),
        format!("test_{name}.py"),
        format!("{name}.test.js"),
    ])
}

/// Returns the stub, the examples and an empty test file. `language` is not Rust.
pub fn generate_script_files(
    language: Language,
    form: Form,
    task: Task,
    type_name: &str,
) -> FileTree {
    let templates = &LANGUAGE_FILE.templates[language.id()];
    let comment = language.select(["//", "#", "//"]);
    let tests = format!("{}\n{comment} Your own tests go here.\n", templates.test_header);
    let mut files = FileTree::default();
    files.insert(language.test_path(), tests.replace("TYPE", type_name));
    files.extend(templates.stubs.get(&form).map(|stub| (language.source_path(), stub.as_str())));
    if let Some(examples) = templates.examples.get(&task) {
        let header = templates.example_header.as_ref().unwrap_or(&templates.test_header);
        files
            .insert(get_example_path(language, task), header.replace("TYPE", type_name) + examples);
    }
    files
}

#[test]
fn every_phrase_occurs_and_no_rust_term_remains() {
    let topics = crate::ClarifyingTopic::all().iter();
    let answers =
        topics.flat_map(|topic| [Form::One, Form::Two].map(|form| topic.get_answer(form)));
    let tasks = [Task::Ring, Task::Shared, Task::Replicas, Task::Weights, Task::Reads]
        .map(Task::get_script);
    let task_texts = tasks.iter().flat_map(|task| task.hints.iter().chain([&task.prompt]));
    let text = Vec::from_iter(answers.chain(task_texts.map(String::as_str))).join("\n");
    for [phrase, ..] in &LANGUAGE_FILE.phrases {
        assert!(text.contains(phrase), "{phrase:?} is not in the script");
    }
    let translation = translate(Language::Python, &text);
    for term in ["Rust", "&self", "&mut", "panic", "usize", "crate", "`new", "with_virtual"] {
        assert!(!translation.contains(term), "{term:?} is not translated");
    }
}
