//! Recognises the students of a new download among those who already have grades.

use std::collections::{BTreeMap, BTreeSet};

use crate::student::{LmsId, Student};

const MAX_FILE_STEM_CHARACTERS: usize = 50;

/// Gives each of `students` the identity of the same student in `known`, or else a label and a
/// feedback path that nobody in `known` has.
pub fn identify_students(students: &mut [Student], known: &[Student]) {
    let by_id: BTreeMap<_, &Student> =
        known.iter().filter_map(|student| Some((get_id_key(student)?, student))).collect();
    let by_label: BTreeMap<String, &Student> =
        known.iter().map(|student| (student.label.to_lowercase(), student)).collect();
    let mut used_labels: BTreeSet<String> = by_label.keys().cloned().collect();
    let mut used_paths = known.iter().map(|student| student.feedback_path.to_lowercase()).collect();
    let mut matched_labels = BTreeSet::new();

    // Students with an id go first, because an id is stronger evidence than a label.
    let (identified, others): (Vec<_>, Vec<_>) =
        students.iter_mut().partition(|student| student.lms_id.is_some());
    for student in identified.into_iter().chain(others) {
        let label_with_id =
            student.lms_id.as_ref().map(|id| format!("{} ({id})", student.download_name));
        let labels = [label_with_id.as_ref(), Some(&student.label)];
        let namesakes = labels.map(|label| by_label.get(&label?.to_lowercase()));
        let is_compatible = |other: &&&Student| other.lms_id.is_none() || student.lms_id.is_none();
        let previous = get_id_key(student).and_then(|key| by_id.get(&key));
        let previous = previous.or(namesakes.into_iter().flatten().find(is_compatible));
        match previous.filter(|previous| matched_labels.insert(&previous.label)) {
            Some(&previous) => update_identity(student, previous),
            None => {
                let alternatives = label_with_id
                    .into_iter()
                    .chain((2..).map(|count| format!("{} ({count})", student.label)));
                student.label = claim_name(
                    [student.label.clone()].into_iter().chain(alternatives),
                    &mut used_labels,
                );
                student.feedback_path =
                    claim_name(list_feedback_paths(&student.label), &mut used_paths);
            }
        }
    }
}

/// A Moodle id is reused by other assignments, so it identifies a student only with the name.
fn get_id_key(student: &Student) -> Option<(LmsId, String)> {
    let id = student.lms_id.clone()?;
    let name = if matches!(id, LmsId::Moodle(_)) { &student.download_name } else { "" };
    Some((id, name.to_owned()))
}

/// Fills in what a download does not say about `student`.
fn update_identity(student: &mut Student, previous: &Student) {
    let mut updated = previous.clone();
    if let Some(id) = student.lms_id.take() {
        if !matches!(id, LmsId::Moodle(_)) {
            updated.late = student.late;
        }
        updated.lms_id = Some(id);
        updated.download_name.clone_from(&student.download_name);
        updated.upload_path = student.upload_path.take();
    }
    *student = updated;
}

/// Returns the first of the infinite `candidates` that is unused, ignoring case, and marks it used.
fn claim_name(mut candidates: impl Iterator<Item = String>, used: &mut BTreeSet<String>) -> String {
    candidates.find(|name| used.insert(name.to_lowercase())).expect("`candidates` is infinite")
}

/// Returns paths for `label` that are valid on every platform and in a link.
fn list_feedback_paths(label: &str) -> impl Iterator<Item = String> + use<> {
    let words = label.split(|character: char| !character.is_alphanumeric() && character != '_');
    let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
    let stem: String = words.join("-").chars().take(MAX_FILE_STEM_CHARACTERS).collect();
    let stem = if stem.is_empty() { "student".to_owned() } else { stem };
    (1..).map(move |count| match count {
        1 => format!("feedback/{stem}.txt"),
        _ => format!("feedback/{stem}-{count}.txt"),
    })
}
