//! Stored rounds: a numbered directory for each, and one file for the quiz history.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use course::FileTree;
use course::store::{self, Document, FileLock, Versioned};
use serde::{Deserialize, Serialize};

use crate::history::QuizHistory;
use crate::migration::{migrate_quiz, migrate_round};
use crate::record::{Record, Setup};

#[derive(Deserialize, Serialize)]
struct RoundFile {
    data: Record,
}

impl Versioned for RoundFile {
    const MIGRATIONS: &[fn(&mut Document)] = &[migrate_round];
}

#[derive(Default, Deserialize, Serialize)]
struct QuizFile {
    data: QuizHistory,
}

impl Versioned for QuizFile {
    const MIGRATIONS: &[fn(&mut Document)] = &[migrate_quiz];
}

pub struct Store {
    pub root: PathBuf,
}

/// Exclusive access to a round's directory, released on drop.
pub struct SessionLock {
    pub directory: PathBuf,
    _lock: FileLock,
}

impl Store {
    /// Creates the next round, and returns it locked.
    pub fn create_round(&self, setup: Setup) -> Result<(SessionLock, Record)> {
        let _lock = self.lock_store()?;
        let number = store::find_next_number(&self.root)?;
        let (lock, record) = (self.lock_round(number)?, Record::new(number, setup));
        lock.save(&record)?;
        Ok((lock, record))
    }

    /// Locks round `number` and loads it.
    pub fn open_round(&self, number: u32) -> Result<(SessionLock, Record)> {
        // Locking creates the directory, so the round's existence is checked first.
        self.load_record(number)?;
        Ok((self.lock_round(number)?, self.load_record(number)?))
    }

    /// Returns the round numbers in ascending order.
    pub fn list_rounds(&self) -> Result<Vec<u32>> {
        store::list_numbered_entries(&self.root)
    }

    pub fn load_record(&self, number: u32) -> Result<Record> {
        let path = self.root.join(number.to_string()).join("round.json");
        let RoundFile { data: record } = store::load(&path)?.with_context(|| {
            format!("there is no round {number}: {} does not exist", path.display())
        })?;
        if let Some(reference) = record.find_invalid_reference() {
            bail!("{} refers to {reference}, which does not exist in this release", path.display());
        }
        // The directory may have been renamed.
        Ok(Record { number, ..record })
    }

    pub fn load_history(&self) -> Result<QuizHistory> {
        Ok(store::load::<QuizFile>(&self.root.join("quiz.json"))?.unwrap_or_default().data)
    }

    /// Applies `update` to the quiz history under the store's lock, and saves the result.
    pub fn update_history(&self, update: impl FnOnce(&mut QuizHistory)) -> Result<()> {
        let _lock = self.lock_store()?;
        let mut data = self.load_history()?;
        update(&mut data);
        store::save(&self.root.join("quiz.json"), &QuizFile { data })
    }

    /// Writes the file `name` in the store's directory, and returns its path.
    pub fn write_file(&self, name: &str, text: &str) -> Result<PathBuf> {
        let (_lock, path) = (self.lock_store()?, self.root.join(name));
        store::write_atomically(&path, text.as_bytes()).map(|()| path)
    }

    fn lock_round(&self, number: u32) -> Result<SessionLock> {
        let directory = self.root.join(number.to_string());
        let lock = FileLock::try_acquire(&directory.join(".lock"))?
            .with_context(|| format!("round {number} is open in another terminal"))?;
        Ok(SessionLock { directory, _lock: lock })
    }

    /// Creates the store if it is missing, and excludes other writers.
    fn lock_store(&self) -> Result<FileLock> {
        let files = FileTree::from_iter([
            (".gitignore", "*\n"),
            // Keeps build output out of the directories that are watched for saves.
            (".cargo/config.toml", "build.target-dir = \"../target/mock\"\n"),
        ]);
        files.filter(|path| !self.root.join(path).exists()).write(&self.root)?;
        FileLock::acquire(&self.root.join(".lock"))
    }
}

impl SessionLock {
    pub fn save(&self, record: &Record) -> Result<()> {
        store::save(&self.directory.join("round.json"), &RoundFile { data: record.clone() })
    }

    /// Writes the file `name` in the round's directory, and returns its path.
    pub fn write_file(&self, name: &str, text: &str) -> Result<PathBuf> {
        let path = self.directory.join(name);
        store::write_atomically(&path, text.as_bytes()).map(|()| path)
    }
}
