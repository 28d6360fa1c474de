//! Opens a results directory, merges a run's rows into it, and writes its files.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use course::store::{self, FileLock, write_atomically};
use course::{FileTree, StageSpec};

use super::exports::{collect_uploads, render_csv};
use super::grades::{GRADES_FILE, Grades};
use super::identity::identify_students;
use super::journal::{Journal, RowKey, get_key};
use super::report::render_report;
use crate::archive::create_zip;
use crate::config::{CourseConfig, Override};
use crate::feedback;
use crate::gradebook::Gradebook;
use crate::row::{Row, group_by_student};
use crate::student::{Student, find_students, get_sort_key};

/// The graded files of the rows in the journal.
const PENDING_SOURCES: &str = "unfinished-sources";

pub struct ResultsDirectory {
    path: PathBuf,
    pub grades: Grades,
    pub(crate) journal: Journal,
    _lock: FileLock,
}

/// What a run did to the stored grades, as sentences.
#[derive(Debug, Default)]
pub struct Changes {
    /// False on the first run, when every row is new.
    pub had_grades: bool,
    pub changed: Vec<String>,
    /// Grades that were kept because the new submission has no verdict.
    pub kept: Vec<String>,
    pub unmatched_overrides: Vec<String>,
    /// The name of each zip of feedback that was written.
    pub feedback_archives: Vec<&'static str>,
}

impl ResultsDirectory {
    /// Opens `path`, which must be new, empty, or the results of an earlier run.
    pub fn open(path: &Path) -> Result<ResultsDirectory> {
        let name = path.display();
        if path.exists() && !path.join(GRADES_FILE).exists() {
            let mut entries =
                fs::read_dir(path).with_context(|| format!("failed to read {name}"))?.flatten();
            ensure!(
                entries.all(|entry| entry.file_name().to_string_lossy().starts_with('.')),
                "{name} is not empty and has no {GRADES_FILE}: name a new directory, so that nothing is overwritten"
            );
        }
        let lock = FileLock::try_acquire(&path.join(".lock"))?;
        let _lock =
            lock.with_context(|| format!("another run is grading into {name}: wait for it"))?;
        let grades = Grades::load(path)?.unwrap_or(Grades { confined: true, ..Grades::default() });
        Ok(ResultsDirectory { path: path.to_owned(), grades, journal: Journal::open(path)?, _lock })
    }

    /// Returns the seed of the earlier runs, if there were any.
    pub fn get_seed(&self) -> Option<u64> {
        (!self.grades.stages.is_empty()).then_some(self.grades.seed)
    }

    /// Returns the stages to grade: `requested`, or by default those of the earlier runs. The first
    /// run fixes the stages, because a gradebook receives the mean over them.
    pub fn select_stages(&mut self, requested: &[&StageSpec]) -> Result<Vec<&'static StageSpec>> {
        let stored = &self.grades.stages;
        let mut numbers: BTreeSet<u32> = requested.iter().map(|stage| stage.number).collect();
        if numbers.is_empty() {
            numbers.extend(stored);
        }
        ensure!(
            !numbers.is_empty(),
            "give --stage: {} has no earlier results",
            self.path.display()
        );
        if self.grades.grades.is_empty() && self.journal.iter_rows().next().is_none() {
            self.grades.stages = Vec::from_iter(numbers.clone());
        }
        let stored = &self.grades.stages;
        ensure!(
            numbers.iter().all(|number| stored.contains(number)),
            "{} has the results of --stage {}: give another --out for another assignment",
            self.path.display(),
            stored.iter().map(u32::to_string).collect::<Vec<_>>().join(",")
        );
        Ok(numbers.into_iter().filter_map(StageSpec::find).collect())
    }

    /// Gives `students` their stored identities. `name` is the instructor's name for the only one.
    pub fn identify_students(
        &mut self,
        students: &mut [Student],
        name: Option<&str>,
    ) -> Result<()> {
        let rows = self.grades.grades.iter().chain(self.journal.iter_rows());
        let known: BTreeMap<&str, &Student> =
            rows.map(|row| (&*row.student.label, &row.student)).collect();
        let known: Vec<Student> = known.into_values().cloned().collect();
        if let (Some(name), [student]) = (name, &mut *students)
            && student.lms_id.is_none()
        {
            let indices = find_students(known.iter(), name);
            let labels: Vec<&str> = indices.iter().map(|&index| &*known[index].label).collect();
            ensure!(labels.len() < 2, "--student {name:?} is ambiguous: give one of {labels:?}");
            if let [label] = labels[..] {
                student.label = label.to_owned();
            }
        }
        identify_students(students, &known);
        Ok(())
    }

    /// Stores the settings before any row, so that an interrupted run leaves a directory that opens.
    pub(crate) fn begin_run(&mut self, seed: u64, is_sandboxed: bool) -> Result<()> {
        self.grades.kata_version = env!("CARGO_PKG_VERSION").to_owned();
        self.grades.seed = seed;
        self.grades.confined &= is_sandboxed;
        store::save(&self.path.join(GRADES_FILE), &self.grades)
    }

    /// Stores the graded files until `row` is merged.
    pub(crate) fn write_sources(&self, row: &Row, sources: &FileTree) -> Result<()> {
        sources.replace_directory(&self.get_source_directory(PENDING_SOURCES, row))
    }

    fn commit_sources(&self, row: &Row) -> Result<()> {
        let sources = FileTree::read(&self.get_source_directory(PENDING_SOURCES, row))?;
        if sources.is_empty() {
            return Ok(());
        }
        sources.replace_directory(&self.get_source_directory("sources", row))
    }

    fn get_source_directory(&self, root: &str, row: &Row) -> PathBuf {
        let name = Path::new(&row.student.feedback_path).file_stem().unwrap_or_default();
        self.path.join(root).join(format!("stage{}", row.stage)).join(name)
    }

    /// Merges the journal into the grades, scores every row with `course` or else the stored
    /// configuration, and writes the results.
    pub fn finish_run(
        &mut self,
        course: Option<CourseConfig>,
        gradebook: Option<&Gradebook>,
    ) -> Result<Changes> {
        let mut changes =
            Changes { had_grades: !self.grades.grades.is_empty(), ..Changes::default() };
        let old_feedback: BTreeMap<String, String> = group_by_student(&self.grades.grades)
            .map(|rows| (rows[0].student.label.clone(), feedback::render_sections(rows)))
            .collect();
        let old_grades: BTreeMap<RowKey, String> =
            self.grades.grades.iter().map(|row| (get_key(row), describe_grade(row))).collect();

        self.merge_journal(gradebook, &mut changes)?;
        if let Some(course) = course {
            self.grades.course = course;
        }
        self.apply_scoring(&mut changes);
        for row in self.grades.grades.iter().filter(|_| changes.had_grades) {
            let (old, new) = (old_grades.get(&get_key(row)), describe_grade(row));
            if old != Some(&new) {
                let old = old.map_or("no submission", String::as_str);
                changes
                    .changed
                    .push(format!("{}, stage {}: {old} → {new}", row.student.label, row.stage));
            }
        }

        self.write_feedback(&old_feedback, &mut changes)?;
        let write_file = |name, contents: &[u8]| write_atomically(&self.path.join(name), contents);
        write_file("grades.csv", &render_csv(&self.grades.grades)?)?;
        write_file("report.html", render_report(&self.grades, true)?.as_bytes())?;
        write_file("report-anonymous.html", render_report(&self.grades, false)?.as_bytes())?;
        // Last, so that a run that is interrupted before this point is merged again.
        store::save(&self.path.join(GRADES_FILE), &self.grades)?;
        self.journal.delete_file()?;
        runner::remove_directory(&self.path.join(PENDING_SOURCES))?;
        Ok(changes)
    }

    fn merge_journal(
        &mut self,
        gradebook: Option<&Gradebook>,
        changes: &mut Changes,
    ) -> Result<()> {
        let mut rows: BTreeMap<RowKey, Row> =
            self.grades.grades.drain(..).map(|row| (get_key(&row), row)).collect();
        let mut students = BTreeMap::new();
        for row in self.journal.take_rows() {
            students.insert(row.student.label.clone(), row.student.clone());
            if !row.has_verdict() && rows.get(&get_key(&row)).is_some_and(Row::has_verdict) {
                changes
                    .kept
                    .push(format!("{}, stage {}: {}", row.student.label, row.stage, row.note));
            } else {
                self.commit_sources(&row)?;
                rows.insert(get_key(&row), row);
            }
        }
        for mut row in rows.into_values() {
            if let Some(student) = students.get(&row.student.label) {
                // Lateness belongs to the submission that was graded.
                row.student = Student { late: row.student.late, ..student.clone() };
            }
            if let Some(gradebook) = gradebook {
                gradebook.annotate_student(&mut row.student);
            }
            self.grades.grades.push(row);
        }
        // The sort is stable, so each student's rows stay together and in stage order.
        self.grades.grades.sort_by_cached_key(|row| get_sort_key(&row.student.label));
        Ok(())
    }

    fn apply_scoring(&mut self, changes: &mut Changes) {
        let Grades { stages, course, grades: rows, .. } = &mut self.grades;
        for stage in stages.iter().copied().filter_map(StageSpec::find) {
            let mut rows: Vec<&mut Row> =
                rows.iter_mut().filter(|row| row.stage == stage.number).collect();
            let mut overrides: BTreeMap<usize, &Override> = BTreeMap::new();
            for entry in course.overrides.iter().filter(|entry| entry.stage == stage.number) {
                let reason =
                    match find_students(rows.iter().map(|row| &row.student), &entry.student)[..] {
                        [] => "no student has this name",
                        [index] if overrides.contains_key(&index) => {
                            "an earlier override is for the same student"
                        }
                        [index] => {
                            overrides.insert(index, entry);
                            continue;
                        }
                        _ => "several students have this name, so give the one in grades.csv",
                    };
                changes
                    .unmatched_overrides
                    .push(format!("{}, stage {}: {reason}", entry.student, entry.stage));
            }
            let rubric = course.load_rubric(stage);
            for (index, row) in rows.iter_mut().enumerate() {
                row.apply_scoring(&rubric, overrides.get(&index).copied());
            }
        }
    }

    /// Writes only the files whose grades change, so that the instructor's edits to the others stay.
    fn write_feedback(
        &self,
        old_feedback: &BTreeMap<String, String>,
        changes: &mut Changes,
    ) -> Result<()> {
        let mut changed_students = Vec::new();
        for rows in group_by_student(&self.grades.grades) {
            let (student, sections) = (&rows[0].student, feedback::render_sections(rows));
            let path = self.path.join(&student.feedback_path);
            if old_feedback.get(&student.label) != Some(&sections) || !path.exists() {
                write_atomically(&path, feedback::render_file(rows).as_bytes())?;
                changed_students.push(student);
            }
        }
        let all_students =
            group_by_student(&self.grades.grades).map(|rows| &rows[0].student).collect();
        changed_students.retain(|_| changes.had_grades);
        for (name, students) in
            [("feedback.zip", all_students), ("feedback-changed.zip", changed_students)]
        {
            let uploads = collect_uploads(&self.path, students.into_iter())?;
            if !uploads.is_empty() {
                write_atomically(&self.path.join(name), &create_zip(&uploads)?)?;
                changes.feedback_archives.push(name);
            }
        }
        Ok(())
    }
}

fn describe_grade(row: &Row) -> String {
    let mut remarks = Vec::new();
    remarks.extend((!row.mistake.is_empty()).then_some(row.mistake.as_str()));
    remarks.extend(row.override_reason.as_ref().map(|_| "override"));
    remarks.extend(row.student.late.then_some("late"));
    let score = if row.needs_review { "no verdict".to_owned() } else { row.score.to_string() };
    if remarks.is_empty() { score } else { format!("{score} ({})", remarks.join(", ")) }
}
