//! The workspace for Python or JavaScript, which needs no Rust.

use course::{FileTree, StageSpec};
use judge::Language;

/// Returns the workspace that `kata init --language` writes.
pub fn generate_script_workspace(language: Language) -> FileTree {
    let readme = format!(
        include_str!("../../assets/generator/script-workspace.md"),
        language = language,
        source_path = language.source_path(),
        test_path = language.test_path(),
    );
    let mut files = FileTree::from_iter([
        ("README.md", readme),
        ("kata.toml", format!("format = 1\nlanguage = \"{}\"\n", language.id())),
        (".gitignore", "/.kata/\n/target/\n__pycache__/\nnode_modules/\n".to_owned()),
    ]);
    if language == Language::JavaScript {
        // Node would otherwise take the module type from a parent directory.
        files.insert("package.json", "{ \"private\": true }\n");
    }
    for stage in StageSpec::all().iter().filter(|stage| stage.supports(language)) {
        let directory = format!("katas/{}", stage.get_package_name());
        files.insert_directory(&directory, stage.generate_files(language));
    }
    files
}
