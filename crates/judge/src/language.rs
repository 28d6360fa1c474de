//! The languages that an attempt can be written in.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use nanoserde::SerJson;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, SerJson)]
pub enum Language {
    #[default]
    #[nserde(rename = "rust")]
    Rust,
    #[nserde(rename = "python")]
    Python,
    #[nserde(rename = "javascript")]
    JavaScript,
}

impl Language {
    pub const ALL: [Language; 3] = [Language::Rust, Language::Python, Language::JavaScript];

    /// Detects the language from the extension of `path`, in any letter case.
    pub fn from_path(path: &Path) -> Option<Language> {
        match path.extension()?.to_str()?.to_lowercase().as_str() {
            "rs" => Some(Language::Rust),
            "py" => Some(Language::Python),
            "js" | "mjs" | "cjs" => Some(Language::JavaScript),
            _ => None,
        }
    }

    /// The lower-case name, as in options, files and code fences.
    pub fn id(self) -> &'static str {
        self.select(["rust", "python", "javascript"])
    }

    pub fn extension(self) -> &'static str {
        self.select(["rs", "py", "js"])
    }

    /// The learner's file, relative to the stage's directory.
    pub fn source_path(self) -> &'static str {
        self.select(["src/lib.rs", "ring.py", "ring.js"])
    }

    /// The file for the learner's own tests, relative to the stage's directory.
    pub fn test_path(self) -> &'static str {
        self.select(["tests/mine.rs", "test_mine.py", "mine.test.js"])
    }

    /// Returns the element for this language. They are in the order of [`Language::ALL`].
    pub fn select<T>(self, [rust, python, javascript]: [T; 3]) -> T {
        match self {
            Language::Rust => rust,
            Language::Python => python,
            Language::JavaScript => javascript,
        }
    }

    /// Spells a snake_case identifier as this language does.
    pub fn format_identifier(self, name: &str) -> String {
        if self != Language::JavaScript {
            return name.to_owned();
        }
        let mut words = name.split('_');
        let mut camel_case = words.next().unwrap_or_default().to_owned();
        for mut letters in words.map(str::chars) {
            camel_case.extend(letters.next().map(|first| first.to_ascii_uppercase()));
            camel_case.extend(letters);
        }
        camel_case
    }
}

impl fmt::Display for Language {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(self.select(["Rust", "Python", "JavaScript"]))
    }
}

impl FromStr for Language {
    type Err = String;

    /// Accepts a name or an extension, in any letter case.
    fn from_str(text: &str) -> Result<Language, String> {
        let name = text.to_lowercase();
        let is_match = |language: &Language| name == language.id() || name == language.extension();
        let error = || format!("unknown language {text:?}: expected rust, python or javascript");
        Language::ALL.into_iter().find(is_match).ok_or_else(error)
    }
}
