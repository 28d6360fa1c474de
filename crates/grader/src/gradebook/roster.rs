//! Matches students to the records of a gradebook.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::discriminant;

use super::sheet::Record;
use crate::student::{LmsId, Student, split_name};

/// Columns other than the name that identify a student.
const LOGIN_COLUMNS: [&str; 6] =
    ["Email address", "Username", "ID number", "SIS Login ID", "SIS User ID", "ID"];

/// Record indices by the words of a name.
type NameIndex = BTreeMap<Vec<String>, BTreeSet<usize>>;

#[derive(Default)]
pub struct Roster {
    /// For each record: the full name, or else a login or Moodle's `Participant 123`.
    pub names: Vec<String>,
    by_id: BTreeMap<LmsId, BTreeSet<usize>>,
    by_name: NameIndex,
    by_group: NameIndex,
    /// True if `by_group` is from a column that is known to hold groups.
    has_group_column: bool,
}

pub enum Match {
    Person(usize),
    Group(Vec<usize>),
}

impl Match {
    pub fn get_record_indices(&self) -> &[usize] {
        match self {
            Match::Person(index) => std::slice::from_ref(index),
            Match::Group(indices) => indices,
        }
    }
}

impl Roster {
    pub fn new(header: &Record, records: &[Record]) -> Roster {
        let identifier_column = header.find_column(&["Identifier"]);
        let participant_column = identifier_column.unwrap_or(0);
        let is_worksheet = has_participants(records, participant_column);
        let is_translated = is_worksheet && identifier_column.is_none();
        // The name follows the identifier, unless marking is anonymous.
        let second_cells: BTreeSet<&str> =
            records.iter().map(|record| record.get_text(1)).collect();
        let name_column = header.find_column(&["Student", "Full name"]);
        let name_column =
            name_column.or((is_translated && 2 * second_cells.len() > records.len()).then_some(1));
        let last_name_column = header.find_column(&["Last name", "Surname"]);
        let name_columns = match header.find_column(&["First name"]).zip(last_name_column) {
            Some((first, last)) => vec![first, last],
            None => Vec::from_iter(name_column),
        };
        let login_columns: Vec<usize> =
            LOGIN_COLUMNS.iter().filter_map(|title| header.find_column(&[title])).collect();
        let canvas_id_column =
            header.find_column(&["ID"]).filter(|_| !is_worksheet && !name_columns.is_empty());
        let group_column = header.find_column(&["Group"]).filter(|_| is_worksheet);
        let group_columns = if is_translated {
            Vec::from_iter(2..header.0.len())
        } else {
            Vec::from_iter(group_column)
        };

        let mut roster = Roster { has_group_column: group_column.is_some(), ..Roster::default() };
        for (index, record) in records.iter().enumerate() {
            let participant = Some(record.get_text(participant_column)).filter(|_| is_worksheet);
            let canvas_id = canvas_id_column
                .and_then(|column| record.get_text(column).trim_end_matches(".0").parse().ok());
            let moodle_id =
                participant.and_then(parse_participant).map(|(_, id)| LmsId::Moodle(id));
            if let Some(id) = canvas_id.map(LmsId::Canvas).or(moodle_id) {
                roster.by_id.entry(id).or_default().insert(index);
            }

            let name_parts: Vec<&str> =
                name_columns.iter().map(|&column| record.get_text(column)).collect();
            let full_name = name_parts.join(" ");
            let logins = login_columns.iter().map(|&column| record.get_text(column));
            let names = [full_name.trim()].into_iter().chain(logins).chain(participant);
            let names: Vec<&str> = names.filter(|name| !name.is_empty()).collect();
            let local_parts = names.iter().filter_map(|name| Some(name.split_once('@')?.0));
            for name in names.iter().copied().chain(local_parts) {
                roster.by_name.entry(split_name(name)).or_default().insert(index);
            }
            for &column in &group_columns {
                roster
                    .by_group
                    .entry(split_name(record.get_text(column)))
                    .or_default()
                    .insert(index);
            }
            roster.names.push(names.first().copied().unwrap_or_default().to_owned());
        }
        roster.by_name.remove(&Vec::new());
        roster.by_group.remove(&Vec::new());
        roster
    }

    pub fn is_empty(&self) -> bool {
        self.by_name.is_empty()
    }

    /// Returns the records of `student`, or the reason why none can be trusted.
    pub fn find_records(&self, student: &Student) -> Result<Match, String> {
        let words = split_name(&student.download_name);
        let group =
            self.by_group.get(&words).map(|indices| Match::Group(Vec::from_iter(indices.clone())));
        match group {
            // The number in a group's entry is not a participant's.
            Some(group) if self.has_group_column => Ok(group),
            _ => self
                .find_roster_index(student)
                .map(Match::Person)
                .or_else(|reason| group.ok_or(reason)),
        }
    }

    fn find_roster_index(&self, student: &Student) -> Result<usize, String> {
        if let Some(LmsId::CanvasAnonymous(_)) = student.lms_id {
            return Err("anonymous, and Canvas imports no grades while an assignment is".to_owned());
        }
        let has_same_kind =
            |id: &&LmsId| self.by_id.keys().next().map(discriminant) == Some(discriminant(*id));
        let id = student.lms_id.as_ref().filter(has_same_kind);
        let name = &student.download_name;
        let indices = match id {
            Some(id) => self.by_id.get(id),
            None => self.by_name.get(&split_name(name)),
        };
        match (&Vec::from_iter(indices.into_iter().flatten())[..], id) {
            ([], _) => Err("not found in the gradebook".to_owned()),
            ([index], Some(id)) if !is_same_person(name, id, &self.names[**index]) => Err(format!(
                "id {id} is {:?} in the gradebook, which is another name",
                self.names[**index]
            )),
            ([index], _) => Ok(**index),
            _ => Err("matches more than one record".to_owned()),
        }
    }
}

/// Compares a name in a download with the gradebook's name for the same `id`. Canvas joins the words
/// of a name, Moodle may add a group or a login to it, and anonymous marking appends the id.
fn is_same_person(download_name: &str, id: &LmsId, gradebook_name: &str) -> bool {
    let sort_characters = |words: &[String]| {
        let mut characters =
            Vec::from_iter(words.concat().chars().filter(|character| character.is_alphanumeric()));
        characters.sort();
        characters
    };
    let (mut words, expected) = (split_name(download_name), split_name(gradebook_name));
    let is_subset =
        |left: &[String], right: &[String]| left.iter().all(|word| right.contains(word));
    if sort_characters(&words) == sort_characters(&expected)
        || is_subset(&words, &expected)
        || (expected.len() > 1 && is_subset(&expected, &words))
    {
        return true;
    }
    words.push(id.to_string());
    sort_characters(&words) == sort_characters(&expected)
}

/// Parses the `Participant 123` that starts a record of Moodle's worksheet, in any language.
fn parse_participant(cell: &str) -> Option<(String, u64)> {
    let word = cell.trim_end_matches(|character: char| character.is_ascii_digit());
    let number = cell[word.len()..].parse().ok()?;
    (!word.is_empty()).then(|| (word.trim().to_lowercase(), number))
}

fn has_participants(records: &[Record], column: usize) -> bool {
    let participants =
        records.iter().filter_map(|record| parse_participant(record.get_text(column)));
    let words: Vec<String> = participants.map(|(word, _)| word).collect();
    2 * words.len() > records.len() && words.iter().all(|word| *word == words[0])
}
