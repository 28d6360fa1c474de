//! An in-memory directory tree.

use std::collections::{BTreeMap, btree_map};
use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result};
use include_dir::{Dir, DirEntry};
use walkdir::WalkDir;

use crate::store::write_atomically;

/// The size of the largest file that [`FileTree::scan`] reads.
pub const MAX_SCANNED_BYTES: u64 = 1 << 20;

/// File contents by relative path. Paths use `/` on every platform and iterate in sorted order.
#[derive(Clone, Debug, Default, Eq, Hash, PartialEq)]
pub struct FileTree(BTreeMap<String, Vec<u8>>);

impl FileTree {
    /// Reads the files under `directory`, following symbolic links. A missing directory is empty.
    /// Hidden entries, `__pycache__`, `node_modules` and a top-level `target` are skipped.
    pub fn read(directory: &Path) -> Result<FileTree> {
        FileTree::read_with(directory, |path| fs::read(path))
    }

    /// Like [`FileTree::read`], but a file larger than [`MAX_SCANNED_BYTES`] has its length and
    /// modification time as its contents. The result is for comparing, not for writing.
    pub fn scan(directory: &Path) -> Result<FileTree> {
        FileTree::read_with(directory, |path| match fs::metadata(path)? {
            metadata if metadata.len() <= MAX_SCANNED_BYTES => fs::read(path),
            metadata => Ok(format!("{} {:?}", metadata.len(), metadata.modified()?).into()),
        })
    }

    /// Like [`FileTree::read`], but takes each file's contents from `read_file`.
    fn read_with(
        directory: &Path,
        read_file: fn(&Path) -> io::Result<Vec<u8>>,
    ) -> Result<FileTree> {
        let mut tree = FileTree::default();
        for entry in walk_directory(directory, true) {
            let result = entry.map_err(io::Error::from).and_then(|entry| {
                if entry.file_type().is_file() {
                    tree.insert(get_relative_path(directory, &entry), read_file(entry.path())?);
                }
                Ok(())
            });
            match result {
                // An editor can delete its temporary file between the listing and the read.
                Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                result => result
                    .with_context(|| format!("failed to read a file in {}", directory.display()))?,
            }
        }
        Ok(tree)
    }

    /// Writes each file under `directory`. A file that already has the right contents keeps its
    /// modification time, and files that are not in the tree stay.
    pub fn write(&self, directory: &Path) -> Result<()> {
        for (path, contents) in self.iter() {
            let path = directory.join(path);
            if !fs::read(&path).is_ok_and(|existing| existing == contents) {
                write_atomically(&path, contents)?;
            }
        }
        Ok(())
    }

    /// Like [`FileTree::write`], and deletes every other file that [`FileTree::read`] would return.
    pub fn replace_directory(&self, directory: &Path) -> Result<()> {
        if directory.exists() {
            let entries: Vec<_> = walk_directory(directory, false).collect::<Result<_, _>>()?;
            for entry in entries.iter().rev() {
                let result = if entry.file_type().is_dir() {
                    fs::remove_dir(entry.path())
                } else if self.contains(&get_relative_path(directory, entry)) {
                    continue;
                } else {
                    fs::remove_file(entry.path())
                };
                match result.as_ref().map_err(io::Error::kind) {
                    Err(io::ErrorKind::DirectoryNotEmpty | io::ErrorKind::NotFound) => {}
                    _ => result
                        .with_context(|| format!("failed to delete {}", entry.path().display()))?,
                }
            }
        }
        self.write(directory)
    }

    pub fn insert(&mut self, path: impl Into<String>, contents: impl Into<Vec<u8>>) {
        self.0.insert(path.into(), contents.into());
    }

    /// Inserts every file of `subtree` under `directory`.
    pub fn insert_directory(&mut self, directory: &str, subtree: FileTree) {
        self.extend(
            subtree.into_iter().map(|(path, bytes)| (format!("{directory}/{path}"), bytes)),
        );
    }

    pub fn remove(&mut self, path: &str) -> Option<Vec<u8>> {
        self.0.remove(path)
    }

    pub fn get(&self, path: &str) -> Option<&[u8]> {
        self.0.get(path).map(Vec::as_slice)
    }

    /// Returns `None` if the file is missing or is not UTF-8.
    pub fn get_text(&self, path: &str) -> Option<&str> {
        str::from_utf8(self.get(path)?).ok()
    }

    pub fn contains(&self, path: &str) -> bool {
        self.0.contains_key(path)
    }

    /// Returns the files under `directory`, with paths relative to it.
    pub fn get_subtree(&self, directory: &str) -> FileTree {
        let prefix = format!("{directory}/");
        self.iter().filter_map(|(path, bytes)| Some((path.strip_prefix(&prefix)?, bytes))).collect()
    }

    /// Returns the files whose path satisfies `predicate`.
    pub fn filter(&self, predicate: impl Fn(&str) -> bool) -> FileTree {
        self.iter().filter(|(path, _)| predicate(path)).collect()
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.0.iter().map(|(path, contents)| (path.as_str(), contents.as_slice()))
    }

    /// Iterates over the files that are UTF-8.
    pub fn iter_text(&self) -> impl Iterator<Item = (&str, &str)> {
        self.iter().filter_map(|(path, contents)| Some((path, str::from_utf8(contents).ok()?)))
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl<P: Into<String>, C: Into<Vec<u8>>> Extend<(P, C)> for FileTree {
    fn extend<I: IntoIterator<Item = (P, C)>>(&mut self, files: I) {
        for (path, contents) in files {
            self.insert(path, contents);
        }
    }
}

impl<P: Into<String>, C: Into<Vec<u8>>> FromIterator<(P, C)> for FileTree {
    fn from_iter<I: IntoIterator<Item = (P, C)>>(files: I) -> FileTree {
        FileTree(files.into_iter().map(|(path, bytes)| (path.into(), bytes.into())).collect())
    }
}

impl IntoIterator for FileTree {
    type Item = (String, Vec<u8>);
    type IntoIter = btree_map::IntoIter<String, Vec<u8>>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

/// Paths are relative to the root of the `include_dir!` that `directory` belongs to.
impl From<&Dir<'_>> for FileTree {
    fn from(directory: &Dir) -> FileTree {
        let mut tree = FileTree::default();
        for entry in directory.entries() {
            match entry {
                DirEntry::Dir(subdirectory) => tree.extend(FileTree::from(subdirectory)),
                DirEntry::File(file) => tree.insert(file.path().to_string_lossy(), file.contents()),
            }
        }
        tree
    }
}

/// Returns the relative paths of the files and symbolic links under `directory`. It skips what
/// [`FileTree::read`] skips, but follows no link.
pub fn list_files(directory: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in walk_directory(directory, false).take_while(|_| directory.exists()) {
        let entry = entry.with_context(|| format!("failed to list {}", directory.display()))?;
        if entry.file_type().is_file() || entry.file_type().is_symlink() {
            paths.push(entry.path().strip_prefix(directory)?.to_owned());
        }
    }
    Ok(paths)
}

fn walk_directory(
    directory: &Path,
    follow_links: bool,
) -> impl Iterator<Item = walkdir::Result<walkdir::DirEntry>> {
    let walker = WalkDir::new(directory).min_depth(1).follow_links(follow_links);
    walker.into_iter().filter_entry(|entry| {
        let name = entry.file_name().to_string_lossy();
        !name.starts_with('.')
            && !["__pycache__", "node_modules"].contains(&&*name)
            && (entry.depth(), &*name) != (1, "target")
    })
}

fn get_relative_path(directory: &Path, entry: &walkdir::DirEntry) -> String {
    let path = entry.path().strip_prefix(directory).expect("`entry` is under `directory`");
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}
