//! A student's identity, and the comparison of names.

use std::fmt;

use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

/// An id in a learning management system.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LmsId {
    /// The user's id.
    Canvas(u64),
    CanvasAnonymous(String),
    /// A participant's number, which is specific to one assignment, or a group's id.
    Moodle(u64),
}

/// The author of a submission: one person, or a group.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Student {
    /// Unique in a results directory, ignoring case: `download_name`, and a number if that is shared.
    #[serde(rename = "student")]
    pub label: String,
    pub download_name: String,
    /// The name in the gradebook.
    pub full_name: Option<String>,
    pub lms_id: Option<LmsId>,
    pub late: bool,
    /// The path in a zip of feedback that the LMS attributes to this student.
    pub upload_path: Option<String>,
    /// Relative to the results directory.
    #[serde(rename = "feedback")]
    pub feedback_path: String,
}

impl fmt::Display for LmsId {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            LmsId::Canvas(id) | LmsId::Moodle(id) => id.fmt(formatter),
            LmsId::CanvasAnonymous(id) => id.fmt(formatter),
        }
    }
}

impl Student {
    pub fn get_display_name(&self) -> String {
        judge::escape_controls(self.full_name.as_ref().unwrap_or(&self.label))
    }
}

/// Returns the indices of the students that an instructor could mean by `name`: the one with that
/// label or, failing that, those with that name or id.
pub fn find_students<'a>(
    students: impl Iterator<Item = &'a Student> + Clone,
    name: &str,
) -> Vec<usize> {
    if let Some(index) = students.clone().position(|student| student.label == name) {
        return vec![index];
    }
    let words = split_name(name);
    let is_match = |student: &Student| {
        let names = [Some(&student.download_name), student.full_name.as_ref()];
        names.into_iter().flatten().any(|other| split_name(other) == words)
            || student.lms_id.as_ref().is_some_and(|id| id.to_string() == name)
    };
    students.enumerate().filter(|(_, student)| is_match(student)).map(|(index, _)| index).collect()
}

/// Returns the words of `name`, normalised so that `O'Neil, Zoë` equals `zoë_oneil`.
pub fn split_name(name: &str) -> Vec<String> {
    // Moodle deletes these characters from file names.
    let characters = name.nfc().filter(|character| !"&<>\"`|'’:/\\".contains(*character));
    let name = characters.collect::<String>().to_lowercase();
    let words =
        name.split(|character: char| character.is_whitespace() || ",._-".contains(character));
    let mut words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
    // Groups of digits form an id, in which order matters.
    words.sort_by_key(|word| if word.contains(char::is_alphabetic) { *word } else { "" });
    words.into_iter().map(str::to_owned).collect()
}

/// Returns a key that sorts `student2` before `student10`, ignoring case.
pub fn get_sort_key(name: &str) -> String {
    let characters: Vec<char> = name.to_lowercase().chars().collect();
    let runs = characters.chunk_by(|left, right| left.is_ascii_digit() && right.is_ascii_digit());
    let pad_number = |run: &[char]| {
        let width = if run[0].is_ascii_digit() { 12 } else { 0 };
        format!("{:0>width$}", String::from_iter(run))
    };
    runs.map(pad_number).collect()
}
