//! The rows of a run that has not finished, so that an interrupted run can resume.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, Result};
use course::store::read_optional;
use serde::{Deserialize, Serialize};

use crate::row::Row;

/// Identifies a row by its student's label and its stage.
pub type RowKey = (String, u32);

pub struct Journal {
    path: PathBuf,
    entries: Mutex<BTreeMap<RowKey, Entry>>,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    /// A hash of the submission and the settings that `row` was computed from.
    input_hash: u64,
    row: Row,
    /// False for a row of an interrupted run, until this run resumes it.
    #[serde(skip)]
    is_current: bool,
}

impl Journal {
    pub fn open(directory: &Path) -> Result<Journal> {
        let path = directory.join("unfinished.jsonl");
        let bytes = read_optional(&path)?.unwrap_or_default();
        // A line that an interruption truncated is graded again.
        let entries = bytes
            .split(|byte| *byte == b'\n')
            .filter_map(|line| serde_json::from_slice::<Entry>(line).ok());
        let entries = Mutex::new(entries.map(|entry| (get_key(&entry.row), entry)).collect());
        Ok(Journal { path, entries })
    }

    /// Makes a row part of this run and returns true, if it has a verdict on the same input.
    pub fn resume_row(&self, key: &RowKey, input_hash: u64) -> bool {
        let mut entries = self.entries.lock().expect("no thread panics with the lock");
        let Some(entry) = entries.get_mut(key) else { return false };
        entry.is_current = entry.input_hash == input_hash && entry.row.has_verdict();
        entry.is_current
    }

    pub fn append_row(&self, row: Row, input_hash: u64) -> Result<()> {
        let entry = Entry { input_hash, row, is_current: true };
        // The line break comes first, to end a truncated line.
        let line = format!("\n{}", serde_json::to_string(&entry)?);
        let mut entries = self.entries.lock().expect("no thread panics with the lock");
        let file = File::options().create(true).append(true).open(&self.path);
        file.and_then(|mut file| file.write_all(line.as_bytes()))
            .with_context(|| format!("failed to write {}", self.path.display()))?;
        entries.insert(get_key(&entry.row), entry);
        Ok(())
    }

    pub fn iter_rows(&mut self) -> impl Iterator<Item = &Row> {
        self.entries
            .get_mut()
            .expect("no thread panics with the lock")
            .values()
            .map(|entry| &entry.row)
    }

    /// Returns the rows of this run. Those of an abandoned run are discarded.
    pub fn take_rows(&mut self) -> impl Iterator<Item = Row> + use<> {
        let entries =
            std::mem::take(self.entries.get_mut().expect("no thread panics with the lock"));
        entries.into_values().filter(|entry| entry.is_current).map(|entry| entry.row)
    }

    pub fn delete_file(&self) -> Result<()> {
        match fs::remove_file(&self.path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
            result => result.with_context(|| format!("failed to delete {}", self.path.display())),
        }
    }
}

pub fn get_key(row: &Row) -> RowKey {
    (row.student.label.clone(), row.stage)
}
