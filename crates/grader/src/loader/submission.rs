//! One submission's files, read into memory under limits. No archive is ever
//! extracted to the disk, and no link in a submission is followed.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, BufReader, Read, Seek};
use std::path::{Component, Path};

use anyhow::{Context, Result, ensure};
use course::FileTree;
use flate2::read::GzDecoder;
use zip::ZipArchive;

use super::entry_name::{is_ignored_file, split_extension};

const MB: u64 = 1 << 20;
const MAX_FILE_BYTES: u64 = MB;
const MAX_RETAINED_BYTES: u64 = 16 * MB;
/// Large, because archives often include a `target` directory.
const MAX_UNPACKED_BYTES: u64 = 1024 * MB;
const MAX_ENTRIES: usize = 50_000;
const MAX_ARCHIVE_DEPTH: usize = 3;
const MAX_PATH_BYTES: usize = 1_000;
const MAX_HEADER_BYTES: u64 = 64 << 10;

#[derive(Debug, Default)]
pub struct Submission {
    /// Source files and the files that they might include. An archive appears as a directory.
    pub files: FileTree,
    /// The paths of the other files, except ignored ones.
    pub other_paths: Vec<String>,
    /// The name of the download's entry that is being added.
    pub(super) entry_name: String,
    entry_count: usize,
    retained_bytes: u64,
    unpacked_bytes: u64,
}

impl Submission {
    /// Adds a file, or a directory recursively, as `path`.
    pub fn add_from_disk(&mut self, path: &str, source: &Path) -> Result<()> {
        let describe_error = || format!("failed to read {path}");
        let Some(path) = self.validate_entry(path)? else { return Ok(()) };
        if source.is_file() {
            return self.add_file(path, &mut File::open(source).with_context(describe_error)?, 0);
        }
        for entry in fs::read_dir(source).with_context(describe_error)? {
            let (entry, prefix) = (entry?, if path.is_empty() { "" } else { "/" });
            let inner = format!("{path}{prefix}{}", entry.file_name().to_string_lossy());
            if entry.file_type().is_ok_and(|kind| kind.is_file() || kind.is_dir()) {
                self.add_from_disk(&inner, &entry.path())?;
            } else {
                self.add_link(&inner)?;
            }
        }
        Ok(())
    }

    pub fn add_zip_entry(
        &mut self,
        path: &str,
        zip: &mut ZipArchive<BufReader<File>>,
        index: usize,
        depth: usize,
    ) -> Result<()> {
        let entry = zip.by_index_raw(index)?;
        if entry.is_symlink() {
            return self.add_link(path);
        }
        let is_file = !entry.is_dir();
        drop(entry);
        match self.validate_entry(path)? {
            Some(path) if is_file => self.add_file(path, &mut zip.by_index(index)?, depth),
            _ => Ok(()),
        }
    }

    /// Removes what is not the student's source: tests, build scripts, and the suites and
    /// solutions in a clone of the course. Renames `lib.rs.txt`, as some editors save it, to `lib.rs`.
    pub fn normalize_files(&mut self) {
        let roots = self.files.paths().filter_map(|path| Some(path.split_once("katas/stage")?.0));
        let workspaces: BTreeSet<&str> = roots.collect();
        let is_course_file = |path: &str| {
            let mut relative_paths = workspaces.iter().filter_map(|root| path.strip_prefix(root));
            relative_paths.any(|path| path.starts_with("crates/") || path.starts_with("solutions/"))
                || path.contains("crates/course/stages/")
                || path.contains("crates/suite/src/")
        };
        let is_other_cargo_target = |path: &str| {
            let parts: Vec<&str> = path.split('/').collect();
            let is_target = |part| ["tests", "benches", "examples", "build.rs"].contains(part);
            !parts.contains(&"src") && parts.iter().any(is_target)
        };
        let is_unrelated = |path: &&str| is_course_file(path) || is_other_cargo_target(path);
        let paths: Vec<String> = self.files.paths().filter(is_unrelated).map(From::from).collect();
        for path in paths {
            self.files.remove(&path);
            self.other_paths.push(path);
        }
        for (path, contents) in self.files.filter(|path| split_extension(path).1 == "rs.txt") {
            let (stem, _) = split_extension(&path);
            let directory = &path[..path.rfind('/').map_or(0, |index| index + 1)];
            let source_path = format!("{directory}{stem}.rs");
            if !self.files.contains(&source_path) {
                self.files.insert(source_path, contents);
            }
        }
    }

    /// Counts an entry, and returns its normalised path unless it is ignored.
    fn validate_entry(&mut self, path: &str) -> Result<Option<String>> {
        self.entry_count += 1;
        ensure!(self.entry_count <= MAX_ENTRIES, "it has more than {MAX_ENTRIES} entries");
        ensure!(path.len() <= MAX_PATH_BYTES, "it has a path of more than {MAX_PATH_BYTES} bytes");
        let parts: Vec<&str> =
            path.split(['/', '\\']).filter(|part| !["", "."].contains(part)).collect();
        let is_normal =
            |part: &&str| matches!(Path::new(part).components().next(), Some(Component::Normal(_)));
        ensure!(parts.iter().all(is_normal), "the path {path} escapes its directory");
        let is_build_output =
            parts.iter().take_while(|part| **part != "src").any(|part| *part == "target");
        Ok((!is_build_output && !parts.iter().any(|part| is_ignored_file(part)))
            .then(|| parts.join("/")))
    }

    fn add_link(&mut self, path: &str) -> Result<()> {
        let path = self.validate_entry(path)?;
        self.other_paths.extend(path.map(|path| format!("{path} (a link)")));
        Ok(())
    }

    fn add_file(&mut self, path: String, content: &mut dyn Read, depth: usize) -> Result<()> {
        let extension = split_extension(&path).1;
        let result = match extension.as_str() {
            "zip" | "tar" | "tar.gz" | "tgz" if depth == MAX_ARCHIVE_DEPTH => {
                anyhow::bail!("archives are nested more than {MAX_ARCHIVE_DEPTH} deep")
            }
            "zip" => self.add_zip(&path, content, depth + 1),
            "tar" => self.add_tar(&path, content, depth + 1),
            "tar.gz" | "tgz" => self.add_tar(&path, &mut GzDecoder::new(content), depth + 1),
            "rs" | "rs.txt" | "md" | "txt" => {
                return self.retain_file(path, content, extension == "rs");
            }
            // A manifest is read only to name a forbidden dependency.
            _ if path.split('/').any(|part| part == "src" || part == "Cargo.toml") => {
                return self.retain_file(path, content, false);
            }
            _ => {
                self.other_paths.push(path);
                return Ok(());
            }
        };
        result.with_context(|| format!("failed to unpack {path}"))
    }

    fn retain_file(
        &mut self,
        mut path: String,
        content: &mut dyn Read,
        is_source: bool,
    ) -> Result<()> {
        let mut bytes = Vec::new();
        let size = content.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)? as u64;
        self.count_unpacked(size)?;
        if size > MAX_FILE_BYTES {
            ensure!(!is_source, "{path} is larger than {} MB", MAX_FILE_BYTES / MB);
            self.other_paths.push(path);
            return Ok(());
        }
        self.retained_bytes += size;
        ensure!(
            self.retained_bytes <= MAX_RETAINED_BYTES,
            "it has more than {} MB of source",
            MAX_RETAINED_BYTES / MB
        );
        // Two uploads can have one name, and neither may overwrite the other.
        while self.files.get(&path).is_some_and(|other| other != bytes) {
            path = format!("from {}/{path}", self.entry_name.replace('/', " "));
        }
        self.files.insert(path, bytes);
        Ok(())
    }

    fn add_zip(&mut self, path: &str, content: &mut dyn Read, depth: usize) -> Result<()> {
        // A zip is read from its end, so it has to be in a file.
        let mut file = tempfile::tempfile()?;
        let size = io::copy(&mut content.take(MAX_UNPACKED_BYTES + 1), &mut file)?;
        self.count_unpacked(size)?;
        file.rewind()?;
        let mut zip = ZipArchive::new(BufReader::new(file))?;
        for index in 0..zip.len() {
            let name = format!("{path}/{}", zip.by_index_raw(index)?.name());
            self.add_zip_entry(&name, &mut zip, index, depth)?;
        }
        Ok(())
    }

    fn add_tar(&mut self, path: &str, content: &mut dyn Read, depth: usize) -> Result<()> {
        // The library holds all of a header in memory, however long it claims to be.
        let byte_limit = Cell::new(MAX_HEADER_BYTES);
        let mut tar = tar::Archive::new(LimitedReader(content, &byte_limit));
        for entry in tar.entries()? {
            let mut entry = entry?;
            self.count_unpacked(entry.size())?;
            byte_limit.set(entry.size() + MAX_HEADER_BYTES);
            let name = format!("{path}/{}", String::from_utf8_lossy(&entry.path_bytes()));
            let kind = entry.header().entry_type();
            if kind.is_symlink() || kind.is_hard_link() {
                self.add_link(&name)?;
            } else if let Some(name) = self.validate_entry(&name)?.filter(|_| kind.is_file()) {
                self.add_file(name, &mut entry, depth)?;
            }
        }
        Ok(())
    }

    fn count_unpacked(&mut self, size: u64) -> Result<()> {
        self.unpacked_bytes = self.unpacked_bytes.saturating_add(size);
        ensure!(
            self.unpacked_bytes <= MAX_UNPACKED_BYTES,
            "it unpacks to more than {} MB",
            MAX_UNPACKED_BYTES / MB
        );
        Ok(())
    }
}

/// A reader that fails once it has returned more bytes than the cell allows.
struct LimitedReader<'a>(&'a mut dyn Read, &'a Cell<u64>);

impl Read for LimitedReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.0.read(buffer)?;
        let remaining = self.1.get().checked_sub(length as u64);
        self.1.set(remaining.ok_or_else(|| io::Error::other("a header is too long"))?);
        Ok(length)
    }
}
