//! The students in a directory or a zip of submissions.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::BufReader;
use std::path::Path;
use std::sync::Mutex;

use anyhow::{Context, Result, bail, ensure};
use course::StageSpec;
use zip::ZipArchive;

use super::entry_name::{parse_entry_name, split_extension};
use super::layout::{self, LAYOUT_HELP};
use super::listing::{self, Item, Origin};
use super::locate::{format_paths, list_attempt_paths};
use super::submission::Submission;
use crate::student::{LmsId, Student, find_students, get_sort_key};

/// The number of submissions that are read to check the layout.
const LAYOUT_SAMPLE_SIZE: usize = 20;

type Download = ZipArchive<BufReader<File>>;
/// One student's items, each with its path in the submission.
type StudentItems = Vec<(String, Item)>;

pub struct Class {
    /// Sorted by label.
    pub students: Vec<Student>,
    items: Vec<StudentItems>,
    zip: Option<Mutex<Download>>,
}

impl Class {
    /// Opens a class, or one submission. `student_name` selects one student of a class, or names the
    /// author of one submission. `stage` is used only to check the layout.
    pub fn open(path: &Path, stage: &StageSpec, student_name: Option<&str>) -> Result<Class> {
        let (items, zip) = list_items(path)?;
        let items = listing::remove_wrappers(items)?;
        ensure!(!items.is_empty(), "there are no submissions in {}", path.display());
        items.iter().try_for_each(|item| layout::reject_other_lms(&item.entry_name))?;
        let has_ids = items.iter().any(Item::has_lms_id);
        let is_one_submission =
            !has_ids && items.iter().any(|item| layout::is_part_of_submission(&item.entry_name));

        let (students, grouped_items) = group_by_student(items.clone());
        let mut class = Class { students, items: grouped_items, zip: zip.map(Mutex::new) };
        let selection = student_name.map(|name| (name, find_students(class.students.iter(), name)));
        match selection {
            Some((name, indices)) if indices.is_empty() && !has_ids => {
                class.merge_items(name, items)
            }
            Some((name, indices)) if indices.len() != 1 && (class.students.len() > 1) => {
                let labels: Vec<&str> =
                    class.students.iter().map(|student| &*student.label).collect();
                bail!(
                    "--student {name:?} matches {} of the students in {}: give one of {}",
                    indices.len(),
                    path.display(),
                    format_paths(&labels)
                );
            }
            Some((name, _)) if is_one_submission => class.merge_items(name, items),
            Some((_, indices)) => {
                let index = indices.first().copied().unwrap_or(0);
                class.students = vec![class.students.swap_remove(index)];
                class.items = vec![class.items.swap_remove(index)];
            }
            None if is_one_submission => {
                let path = path.canonicalize()?;
                let Item { entry_name, inner_path, .. } = Item::from_disk(path);
                let (student, _) = parse_entry_name(&entry_name, inner_path.is_some());
                class.merge_items(&student.download_name, items);
                class.students[0] = Student { label: student.download_name.clone(), ..student };
            }
            None => class.reject_split_student()?,
        }
        if student_name.is_none() || !has_ids {
            class.reject_merged_students(stage)?;
        }
        Ok(class)
    }

    /// Reads the files of the student at `index`, within the size limits.
    pub(crate) fn read_submission(&self, index: usize) -> Result<Submission> {
        let mut submission = Submission::default();
        for (path, Item { entry_name, origin, .. }) in &self.items[index] {
            submission.entry_name.clone_from(entry_name);
            match origin {
                Origin::Disk(file) => submission.add_from_disk(path, file)?,
                Origin::Zip(index) => {
                    let zip = self.zip.as_ref().expect("the item came from a zip");
                    let mut zip = zip.lock().expect("no reader panics");
                    submission.add_zip_entry(path, &mut zip, *index, 0)?;
                }
            }
        }
        submission.normalize_files();
        Ok(submission)
    }

    /// Makes all of `items` the submission of one student.
    fn merge_items(&mut self, name: &str, items: Vec<Item>) {
        let add_path = |item: Item| match &item.inner_path {
            Some(inner_path) => (format!("{}/{inner_path}", item.entry_name), item),
            None => (item.entry_name.clone(), item),
        };
        let (label, download_name) = (name.to_owned(), name.to_owned());
        self.students = vec![Student { label, download_name, ..Student::default() }];
        self.items = vec![items.into_iter().map(add_path).collect()];
    }

    fn reject_split_student(&self) -> Result<()> {
        let unidentified =
            self.students.iter().enumerate().filter(|(_, student)| student.lms_id.is_none());
        let (indices, names): (Vec<usize>, Vec<&str>) =
            unidentified.map(|(index, student)| (index, student.download_name.as_str())).unzip();
        layout::reject_split_student(&names)?;

        // `alice_ring.rs` declares `mod hash;`, and there is an `alice_hash.rs`.
        let is_loose_file = |index: &usize| self.items[*index][0].1.inner_path.is_none();
        for index in indices.into_iter().filter(is_loose_file).take(LAYOUT_SAMPLE_SIZE) {
            let name = &self.students[index].download_name;
            let prefix = name.trim_end_matches(char::is_alphanumeric);
            // An unreadable submission is reported when it is graded.
            let Ok(submission) = self.read_submission(index) else { continue };
            let text = submission.files.get_text(&format!("{name}.rs")).unwrap_or("");
            let declarations = text.split("mod ").skip(1).filter_map(|rest| rest.split_once(';'));
            for other in declarations.map(|(module, _)| format!("{prefix}{module}")) {
                ensure!(
                    !names.contains(&other.as_str()),
                    "{other}.rs is a module of {name}.rs, so both belong to one student. {LAYOUT_HELP}"
                );
            }
        }
        Ok(())
    }

    /// Returns an error if an entry contains an LMS download, or most entries contain several attempts.
    fn reject_merged_students(&self, stage: &StageSpec) -> Result<()> {
        let is_doubtful = |index: &usize| match self.students[*index].lms_id {
            // `hw_3_1001_alice.rs` and `hw_3_1002_bob.rs` parse as one student's files.
            Some(LmsId::Canvas(_)) => self.students.len() == 1,
            Some(_) => false,
            None => true,
        };
        let sample: Vec<usize> =
            (0..self.students.len()).filter(is_doubtful).take(LAYOUT_SAMPLE_SIZE).collect();
        let mut causes = Vec::new();
        for &index in &sample {
            let label = &self.students[index].label;
            let Ok(submission) = self.read_submission(index) else { continue };
            let names = submission.files.paths().flat_map(|path| path.split('/'));
            let ids: BTreeSet<LmsId> =
                names.filter_map(|name| parse_entry_name(name, false).0.lms_id).collect();
            ensure!(
                ids.len() < 2,
                "{label:?} contains a download from an LMS: grade that by itself"
            );
            let branches = layout::list_branches(&list_attempt_paths(&submission, stage));
            if branches.len() > 1 {
                causes.push(format!(
                    "{label:?} contains several attempts: {}",
                    format_paths(&branches)
                ));
            }
        }
        match causes.first() {
            Some(cause) if 2 * causes.len() > sample.len() => {
                bail!(
                    "{cause}. They may be different students'. {LAYOUT_HELP}, with one attempt in each"
                )
            }
            _ => Ok(()),
        }
    }
}

fn list_items(path: &Path) -> Result<(Vec<Item>, Option<Download>)> {
    if path.is_dir() {
        return Ok((listing::list_directory(path)?, None));
    }
    let file = File::open(path).with_context(|| format!("failed to open {}", path.display()))?;
    let item = Item::from_disk(path.to_owned());
    if split_extension(&item.entry_name).1 != "zip" || item.has_lms_id() {
        return Ok((vec![item], None));
    }
    let zip = ZipArchive::new(BufReader::new(file)).with_context(|| {
        format!("failed to read {} as a zip: download it again", path.display())
    })?;
    Ok((listing::list_zip(&zip), Some(zip)))
}

fn group_by_student(items: Vec<Item>) -> (Vec<Student>, Vec<StudentItems>) {
    let mut groups: BTreeMap<_, (Student, StudentItems)> = BTreeMap::new();
    for item in items {
        let (parsed, file) = parse_entry_name(&item.entry_name, item.inner_path.is_some());
        let key = (parsed.download_name.clone(), parsed.lms_id.clone());
        let (student, items) = groups.entry(key).or_insert_with(|| (parsed.clone(), Vec::new()));
        student.late |= parsed.late;
        // Canvas shows the feedback under the name of this upload, so a source file suits best.
        if student.upload_path.is_none() || file.ends_with(".rs") {
            student.upload_path = parsed.upload_path;
        }
        items.push((item.inner_path.clone().unwrap_or(file), item));
    }

    let mut groups: Vec<_> = groups.into_values().collect();
    let get_name = |(student, _): &(Student, _)| student.download_name.to_lowercase();
    groups.sort_by_cached_key(|group| (get_sort_key(&get_name(group)), get_name(group)));
    for namesakes in groups.chunk_by_mut(|left, right| get_name(left) == get_name(right)) {
        let is_unique = namesakes.len() == 1;
        for ((student, _), count) in namesakes.iter_mut().zip(1..) {
            let name = &student.download_name;
            student.label = match student.lms_id {
                _ if is_unique => name.clone(),
                Some(LmsId::Canvas(id) | LmsId::Moodle(id)) => format!("{name} ({id})"),
                _ => format!("{name} ({count})"),
            };
        }
    }
    groups.into_iter().unzip()
}
