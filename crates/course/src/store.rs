//! Versioned TOML and JSON files, atomic writes and file locks.
//!
//! Every stored file has a top-level `format` number. [`load`] migrates an older format and
//! refuses a newer one. A read-modify-write cycle holds a [`FileLock`] from load to save.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// The stored form of a language, for `#[serde(with = "StoredLanguage")]`.
#[derive(serde::Deserialize, serde::Serialize)]
#[serde(remote = "judge::Language", rename_all = "lowercase")]
pub enum StoredLanguage {
    Rust,
    Python,
    JavaScript,
}

/// The top-level fields of a stored file, without `format`.
pub type Document = Map<String, Value>;

/// A struct that is stored in a file. It has no `format` field: the store adds it.
pub trait Versioned: Serialize + DeserializeOwned {
    /// `MIGRATIONS[0]` converts format 1 to format 2, and so on. Append one to change the format.
    const MIGRATIONS: &'static [fn(&mut Document)] = &[];
}

/// The context of a [`load`] error that is caused by the file's contents.
/// Test for it with `error.is::<CorruptFile>()`.
#[derive(Debug)]
pub struct CorruptFile(String);

impl std::fmt::Display for CorruptFile {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "failed to parse {} (fix or delete the file)", self.0)
    }
}

#[derive(Deserialize, Serialize)]
struct Envelope<T> {
    format: std::num::NonZeroUsize,
    #[serde(flatten)]
    fields: T,
}

/// Returns `None` if the file does not exist.
pub fn read_optional(path: &Path) -> Result<Option<Vec<u8>>> {
    match fs::read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        result => result.map(Some).with_context(|| format!("failed to read {}", path.display())),
    }
}

/// Returns one more than the highest number that names an entry of `directory`.
pub fn find_next_number(directory: &Path) -> Result<u32> {
    Ok(list_numbered_entries(directory)?.last().map_or(1, |last| last.saturating_add(1)))
}

/// Reads `path`, as TOML if that is its extension and otherwise as JSON.
/// Returns `None` if the file does not exist.
pub fn load<T: Versioned>(path: &Path) -> Result<Option<T>> {
    let Some(bytes) = read_optional(path)? else { return Ok(None) };
    let corrupt_file = || CorruptFile(path.display().to_string());
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
    let Envelope::<Document> { format, mut fields } = if is_toml(path) {
        toml::from_slice(bytes).with_context(corrupt_file)?
    } else {
        serde_json::from_slice(bytes).with_context(corrupt_file)?
    };
    ensure!(
        format.get() <= T::MIGRATIONS.len() + 1,
        "{} is in format {format}, from a newer kata: update kata to use it",
        path.display()
    );
    for migrate in &T::MIGRATIONS[format.get() - 1..] {
        migrate(&mut fields);
    }
    serde_json::from_value(fields.into()).map(Some).with_context(corrupt_file)
}

/// Writes `value` to `path` atomically, in the current format.
pub fn save<T: Versioned>(path: &Path, value: &T) -> Result<()> {
    let text =
        if is_toml(path) { toml::to_string(&add_envelope(value))? } else { format_json(value)? };
    write_atomically(path, text.as_bytes())
}

/// Returns the contents that [`save`] writes to a JSON file.
pub fn format_json<T: Versioned>(value: &T) -> Result<String> {
    Ok(serde_json::to_string_pretty(&add_envelope(value))? + "\n")
}

fn add_envelope<T: Versioned>(value: &T) -> Envelope<&T> {
    let format = std::num::NonZeroUsize::MIN.saturating_add(T::MIGRATIONS.len());
    Envelope { format, fields: value }
}

/// Replaces `path` by a rename, so a concurrent reader or a crash finds either the old contents
/// or the new. Creates missing parent directories.
pub fn write_atomically(path: &Path, contents: &[u8]) -> Result<()> {
    let write_file = || -> io::Result<()> {
        // Unlike `tempfile_in`, `File::create_new` sets the default permissions.
        let mut file = tempfile::Builder::new()
            .make_in(create_parent_directory(path)?, |path| File::create_new(path))?;
        file.write_all(contents)?;
        file.as_file().sync_all()?;
        file.persist(path)?;
        Ok(())
    };
    write_file().with_context(|| format!("failed to write {}", path.display()))
}

/// Returns the names in `directory` that are numbers, in ascending order.
/// A missing directory has none.
pub fn list_numbered_entries(directory: &Path) -> Result<Vec<u32>> {
    let mut numbers = Vec::new();
    if directory.exists() {
        let describe_error = || format!("failed to list {}", directory.display());
        for entry in fs::read_dir(directory).with_context(describe_error)? {
            let name = entry.with_context(describe_error)?.file_name();
            numbers.extend(name.to_string_lossy().parse::<u32>().ok());
        }
    }
    numbers.sort();
    Ok(numbers)
}

/// An exclusive lock between processes, released on drop.
#[derive(Debug)]
pub struct FileLock(File);

impl FileLock {
    /// Blocks until the lock is free. Creates the file at `path` and its parent directories.
    pub fn acquire(path: &Path) -> Result<FileLock> {
        let file = open_lock_file(path)?;
        file.lock().with_context(|| format!("failed to lock {}", path.display()))?;
        Ok(FileLock(file))
    }

    /// Like [`FileLock::acquire`], but returns `None` if the lock is held.
    pub fn try_acquire(path: &Path) -> Result<Option<FileLock>> {
        let file = open_lock_file(path)?;
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => return Ok(None),
            result => result.with_context(|| format!("failed to lock {}", path.display()))?,
        }
        Ok(Some(FileLock(file)))
    }
}

impl Drop for FileLock {
    fn drop(&mut self) {
        // Closing the file is not enough: a child between fork and exec shares the descriptor.
        let _ = self.0.unlock();
    }
}

fn open_lock_file(path: &Path) -> Result<File> {
    create_parent_directory(path)
        .and_then(|_| File::create(path))
        .with_context(|| format!("failed to create {}", path.display()))
}

/// Creates the directory that contains `path`, and returns it.
pub fn create_parent_directory(path: &Path) -> io::Result<&Path> {
    let parent = path.parent().unwrap_or(path);
    fs::create_dir_all(parent)?;
    Ok(parent)
}

fn is_toml(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "toml")
}
