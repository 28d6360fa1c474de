//! Fills one assignment's cells in the instructor's own export from Canvas or Moodle.

mod columns;
mod roster;
mod sheet;

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};

use crate::feedback::render_comment;
use crate::row::{Row, group_by_student};
use crate::student::Student;
use columns::{extract_max_points, parse_number, select_column, split_header};
use roster::{Match, Roster};
use sheet::{Cell, Record, quote_cell};

pub struct Gradebook {
    text: String,
    header: Record,
    records: Vec<Record>,
    roster: Roster,
    grade_column: usize,
    pub max_points: f64,
    has_decimal_comma: bool,
}

/// A kind of cell that is kept unless the instructor asks to replace it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ProtectedCell {
    Filled,
    Excused,
    Unassigned,
    Locked,
    Comment,
}

#[derive(Debug, Default, PartialEq)]
pub struct FillResult {
    /// The whole gradebook.
    pub text: String,
    /// The number of cells that hold the computed grade.
    pub filled_count: usize,
    /// Each protected cell that was replaced.
    pub replaced: Vec<String>,
    /// Each protected cell that was kept, with the value that it would have received.
    pub kept: Vec<String>,
    /// Each submission that received no grade, with the reason.
    pub skipped: Vec<String>,
    /// The gradebook's students to whom no submission was matched.
    pub absent: Vec<String>,
}

impl ProtectedCell {
    pub const ALL: [ProtectedCell; 5] =
        [Self::Filled, Self::Excused, Self::Unassigned, Self::Locked, Self::Comment];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Filled => "filled",
            Self::Excused => "excused",
            Self::Unassigned => "unassigned",
            Self::Locked => "locked",
            Self::Comment => "comment",
        }
    }
}

impl Gradebook {
    /// Selects the column that fits `title`, or the only assignment. `max_points` overrides the file's.
    pub fn parse(
        bytes: Vec<u8>,
        title: Option<&str>,
        max_points: Option<f64>,
    ) -> Result<Gradebook> {
        ensure!(!bytes.contains(&0), "it is a workbook or UTF-16 text: save it as CSV in UTF-8");
        let Ok(text) = String::from_utf8(bytes) else {
            bail!("its encoding is not UTF-8, but probably Windows-1252: save it as CSV in UTF-8");
        };
        let (header, mut records) = split_header(&text, title)?;
        let grade_column = select_column(&header, title)?;

        let maximum = extract_max_points(&header, &mut records, grade_column)?;
        let max_points = max_points.or_else(|| parse_number(maximum.as_deref()?));
        let max_points = max_points.filter(|points| points.is_finite() && *points > 0.0).with_context(|| {
            let title = header.get_text(grade_column);
            format!("the maximum points of {title:?} are missing or ambiguous: give --points above 0")
        })?;
        let roster = Roster::new(&header, &records);
        ensure!(
            !roster.is_empty(),
            "no column names the students: export it from Canvas or Moodle"
        );
        let has_decimal_comma =
            maximum.is_some_and(|text| text.contains(',') && parse_number(&text).is_some());
        Ok(Gradebook { text, header, records, roster, grade_column, max_points, has_decimal_comma })
    }

    pub fn get_title(&self) -> &str {
        self.header.get_text(self.grade_column)
    }

    /// Sets the student's full name and, from Moodle's `Status`, their lateness.
    pub(crate) fn annotate_student(&self, student: &mut Student) {
        let Ok(found) = self.roster.find_records(student) else { return };
        if let Match::Person(index) = found {
            student.full_name = Some(self.roster.names[index].clone());
        }
        if let Some(column) = self.header.find_column(&["Status"]) {
            let status = self.records[found.get_record_indices()[0]].get_text(column);
            student.late = status.split_whitespace().any(|word| word.eq_ignore_ascii_case("late"));
        }
    }

    /// Gives each student the mean of their `stage_count` scores, scaled to the column's maximum.
    pub fn fill_grades(
        &self,
        rows: &[Row],
        stage_count: usize,
        can_replace: &dyn Fn(&Student, ProtectedCell) -> bool,
    ) -> FillResult {
        let matches: Vec<_> = group_by_student(rows)
            .map(|rows| (rows, self.roster.find_records(&rows[0].student)))
            .collect();
        let mut claim_counts = vec![0; self.records.len()];
        for &index in
            matches.iter().flat_map(|(_, found)| found).flat_map(Match::get_record_indices)
        {
            claim_counts[index] += 1;
        }

        let mut editor =
            Editor { can_replace, edits: BTreeMap::new(), result: FillResult::default() };
        for (rows, found) in &matches {
            let indices = found.as_ref().map_or(&[][..], Match::get_record_indices);
            let reason = match found {
                Err(reason) => reason,
                _ if indices.iter().any(|&index| claim_counts[index] > 1) => {
                    "another submission matches the same record"
                }
                // An extra separator would put the grade in another assignment's column.
                _ if indices
                    .iter()
                    .any(|&index| self.records[index].0.len() != self.header.0.len()) =>
                {
                    "the record and the header have different numbers of cells"
                }
                _ if rows.iter().any(|row| row.needs_review) => "has no verdict",
                _ if rows.len() < stage_count => "is not graded at every stage",
                _ => {
                    indices.iter().for_each(|&index| self.fill_record(index, rows, &mut editor));
                    continue;
                }
            };
            editor.result.skipped.push(format!("{}: {reason}", rows[0].student.label));
        }

        let Editor { edits, mut result, .. } = editor;
        let mut offset = 0;
        for (start, (end, value)) in edits {
            result.text.extend([&self.text[offset..start], &value]);
            offset = end;
        }
        result.text += &self.text[offset..];
        let unclaimed = self
            .roster
            .names
            .iter()
            .zip(claim_counts)
            .filter(|(name, count)| *count == 0 && !name.is_empty());
        result.absent = unclaimed.map(|(name, _)| name.clone()).collect();
        result
    }

    fn fill_record(&self, index: usize, rows: &[Row], editor: &mut Editor) {
        let (record, name, student) =
            (&self.records[index], &self.roster.names[index], &rows[0].student);
        let find_cell = |title| Some(&record.0[self.header.find_column(&[title])?]);
        let mean_score =
            f64::from(rows.iter().map(|row| row.score).sum::<u32>()) / rows.len() as f64;
        let grade = (mean_score * self.max_points).round() / 100.0;
        let cell = &record.0[self.grade_column];
        let is_unchanged = parse_number(&cell.text) == Some(grade);
        let is_locked = find_cell("Grade can be changed")
            .is_some_and(|cell| cell.text.eq_ignore_ascii_case("no"));
        let kind = match cell.text.to_uppercase().as_str() {
            _ if is_locked => Some(ProtectedCell::Locked),
            "" | "-" => None,
            "EX" | "EXCUSED" => Some(ProtectedCell::Excused),
            "N/A" => Some(ProtectedCell::Unassigned),
            _ => Some(ProtectedCell::Filled),
        };
        if !is_unchanged {
            let value = match grade.to_string() {
                text if self.has_decimal_comma && text.contains('.') => {
                    quote_cell(&text.replace('.', ","))
                }
                text => text,
            };
            let description = format!("{name}: {:?} → {grade}", cell.text);
            if !editor.edit_cell(cell, value, student, kind, &description) {
                return;
            }
        }
        editor.result.filled_count += 1;

        let comment = render_comment(rows);
        let is_writable = !is_locked || (editor.can_replace)(student, ProtectedCell::Locked);
        if let Some(cell) =
            find_cell("Feedback comments").filter(|cell| is_writable && cell.text != comment)
        {
            let kind = (!cell.text.is_empty()).then_some(ProtectedCell::Comment);
            editor.edit_cell(cell, quote_cell(&comment), student, kind, name);
        }
    }
}

struct Editor<'a> {
    can_replace: &'a dyn Fn(&Student, ProtectedCell) -> bool,
    /// The end offset and the new text of each edited cell, by its start offset.
    edits: BTreeMap<usize, (usize, String)>,
    result: FillResult,
}

impl Editor<'_> {
    /// Returns false if the cell is kept.
    fn edit_cell(
        &mut self,
        cell: &Cell,
        value: String,
        student: &Student,
        kind: Option<ProtectedCell>,
        description: &str,
    ) -> bool {
        if let Some(kind) = kind {
            let description = format!("{description} ({})", kind.as_str());
            if !(self.can_replace)(student, kind) {
                self.result.kept.push(description);
                return false;
            }
            self.result.replaced.push(description);
        }
        self.edits.insert(cell.span.start, (cell.span.end, value));
        true
    }
}
