//! Cache directories with least-recently-used eviction, safe across processes.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result};

const LOCK_FILE: &str = ".lock";

/// A subdirectory of a cache. It is not evicted until this value is dropped.
#[derive(Debug)]
pub struct CacheEntry {
    pub directory: PathBuf,
    pub(crate) lock: File,
}

impl CacheEntry {
    /// Opens or creates the entry `key`, which other processes may use at the same time.
    /// Creating one evicts the least recently used entries of `cache` beyond `capacity`.
    pub fn open_shared(cache: &Path, key: &str, capacity: usize) -> Result<CacheEntry> {
        CacheEntry::open(cache, key, capacity, File::try_lock_shared)
    }

    /// Like [`CacheEntry::open_shared`], for one user. If the entry is in use, opens another.
    pub fn open_exclusive(cache: &Path, key: &str, capacity: usize) -> Result<CacheEntry> {
        CacheEntry::open(cache, key, capacity, File::try_lock)
    }

    fn open(
        cache: &Path,
        key: &str,
        capacity: usize,
        try_lock: fn(&File) -> Result<(), TryLockError>,
    ) -> Result<CacheEntry> {
        let open = || -> io::Result<CacheEntry> {
            let cache_lock = open_lock_file(cache)?;
            cache_lock.lock()?;
            for index in 0.. {
                let directory = cache.join(format!("{key}-{index}"));
                if !directory.exists() {
                    evict_entries(cache, capacity.saturating_sub(1))?;
                }
                let lock = open_lock_file(&directory)?;
                match try_lock(&lock) {
                    Ok(()) => {
                        lock.set_modified(SystemTime::now())?;
                        return Ok(CacheEntry { directory, lock });
                    }
                    Err(TryLockError::WouldBlock) => {}
                    Err(TryLockError::Error(error)) => return Err(error),
                }
            }
            unreachable!("a new entry is never locked")
        };
        open().with_context(|| format!("failed to write to the cache {}", cache.display()))
    }
}

/// Creates `directory` and opens its lock file.
pub(crate) fn open_lock_file(directory: &Path) -> io::Result<File> {
    fs::create_dir_all(directory)?;
    File::options().create(true).write(true).truncate(false).open(directory.join(LOCK_FILE))
}

/// Removes `directory` if it exists.
pub fn remove_directory(directory: &Path) -> io::Result<()> {
    match fs::remove_dir_all(directory) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        result => result,
    }
}

/// Removes all but the `retained_count` most recently used entries, except those in use.
fn evict_entries(cache: &Path, retained_count: usize) -> io::Result<()> {
    let mut entries = Vec::new();
    for entry in fs::read_dir(cache)? {
        let directory = entry?.path();
        // Anything without a lock file is not an entry.
        if let Ok(metadata) = fs::metadata(directory.join(LOCK_FILE)) {
            entries.push((metadata.modified()?, directory));
        }
    }
    entries.sort();
    for (_, directory) in entries.iter().rev().skip(retained_count) {
        if open_lock_file(directory)?.try_lock().is_ok() {
            remove_directory(directory)?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_shared_users_get_the_same_directory() {
        let cache = tempfile::tempdir().unwrap();
        let shared = [(); 2].map(|()| CacheEntry::open_shared(cache.path(), "a", 9).unwrap());
        let exclusive = [(); 2].map(|()| CacheEntry::open_exclusive(cache.path(), "b", 9).unwrap());
        assert_eq!(shared[0].directory, shared[1].directory);
        assert_ne!(exclusive[0].directory, exclusive[1].directory);
    }

    #[test]
    fn evicts_the_oldest_entries_that_are_not_in_use() {
        let cache = tempfile::tempdir().unwrap();
        let create_entry = |key: &str, age_rank: u64| {
            let entry = CacheEntry::open_exclusive(cache.path(), key, 9).unwrap();
            let timestamp = SystemTime::UNIX_EPOCH + std::time::Duration::from_secs(age_rank);
            entry.lock.set_modified(timestamp).unwrap();
            entry
        };
        let entries = [create_entry("in-use", 1), create_entry("old", 2), create_entry("new", 3)];
        entries[1..].iter().for_each(|entry| entry.lock.unlock().unwrap());
        fs::create_dir(cache.path().join("unrelated")).unwrap();

        CacheEntry::open_exclusive(cache.path(), "newest", 2).unwrap();
        assert_eq!(entries.map(|entry| entry.directory.exists()), [true, false, true]);
        assert!(cache.path().join("unrelated").exists());
    }
}
