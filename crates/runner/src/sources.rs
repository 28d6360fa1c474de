//! The identity of files: by content for source files, by metadata for build outputs.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use md5::{Digest, Md5};
use serde::{Deserialize, Serialize};

/// A snapshot of source files: each absolute path with the digest of its content, if it is readable.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sources(BTreeMap<PathBuf, Option<String>>);

impl Sources {
    pub fn read(paths: impl IntoIterator<Item = PathBuf>) -> Sources {
        let read_entry = |path: PathBuf| {
            let digest = digest_file(&path).ok();
            (path, digest)
        };
        Sources(paths.into_iter().map(read_entry).collect())
    }

    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.0.keys()
    }

    /// Returns true if every file on disk has the content that it had in the snapshot.
    pub fn is_current(&self) -> bool {
        self.0.iter().all(|(path, digest)| digest_file(path).ok() == *digest)
    }

    /// Returns the paths whose content differs from `other`, or that only one snapshot has.
    pub fn list_differences(&self, other: &Sources) -> Vec<PathBuf> {
        let paths: BTreeSet<&PathBuf> = self.paths().chain(other.paths()).collect();
        paths.into_iter().filter(|path| self.0.get(*path) != other.0.get(*path)).cloned().collect()
    }

    /// Returns the snapshot of `paths` alone, or `None` if one of them is not in it.
    pub(crate) fn select(&self, paths: &[PathBuf]) -> Option<Sources> {
        let entries = paths.iter().map(|path| Some((path.clone(), self.0.get(path)?.clone())));
        entries.collect::<Option<_>>().map(Sources)
    }
}

/// A file's length and modification time.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct FileStamp {
    pub path: PathBuf,
    metadata: Option<(u64, SystemTime)>,
}

impl FileStamp {
    pub fn read(path: &Path) -> FileStamp {
        let metadata = fs::metadata(path).and_then(|file| Ok((file.len(), file.modified()?)));
        FileStamp { path: path.to_owned(), metadata: metadata.ok() }
    }

    pub fn is_current(&self) -> bool {
        *self == FileStamp::read(&self.path)
    }
}

/// Returns a digest of `value`, for use as a cache key.
pub(crate) fn compute_key(value: &impl std::fmt::Debug) -> String {
    format_digest(Md5::new_with_prefix(format!("{value:?}")))[..16].to_owned()
}

fn digest_file(path: &Path) -> io::Result<String> {
    // Opening a named pipe would block, and a device may have no end.
    if !fs::metadata(path)?.is_file() {
        return Err(io::ErrorKind::InvalidInput.into());
    }
    let (mut file, mut hasher, mut buffer) = (File::open(path)?, Md5::new(), [0; 1 << 14]);
    loop {
        match file.read(&mut buffer)? {
            0 => return Ok(format_digest(hasher)),
            length => hasher.update(&buffer[..length]),
        }
    }
}

/// Returns the digest as 32 lowercase hexadecimal digits. Stored files depend on this format.
pub fn format_digest(hasher: Md5) -> String {
    format!("{:032x}", u128::from_be_bytes(hasher.finalize().into()))
}

/// The inputs of a compilation, from rustc's `--emit=dep-info`.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct DepInfo {
    pub files: Vec<PathBuf>,
    /// True if `env!` read a variable other than those that are set for every attempt.
    pub reads_environment: bool,
}

impl DepInfo {
    pub fn parse(text: &str, working_directory: &Path) -> DepInfo {
        // Each input has a rule of its own with no prerequisites. Only spaces are escaped.
        let rules = text.lines().filter(|line| !line.starts_with("# "));
        let files = rules.filter_map(|line| line.strip_suffix(':'));
        let mut variables = text.lines().filter_map(|line| line.strip_prefix("# env-dep:"));
        DepInfo {
            files: files.map(|file| working_directory.join(file.replace("\\ ", " "))).collect(),
            reads_environment: variables.any(|variable| !variable.starts_with("CARGO_")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parses_dep_info_with_spaces_and_variables() {
        let text = "out/a.d: src/lib.rs src/my\\ ring.rs\n\nsrc/lib.rs:\nsrc/my\\ ring.rs:\n\n\
                    # env-dep:CARGO_PKG_NAME=stage3\n";
        let files = vec!["work/src/lib.rs".into(), "work/src/my ring.rs".into()];
        let expected = DepInfo { files, reads_environment: false };
        assert_eq!(DepInfo::parse(text, Path::new("work")), expected);
        let expected = DepInfo { files: Vec::new(), reads_environment: true };
        assert_eq!(DepInfo::parse("# env-dep:PATH=/bin:\n", Path::new("work")), expected);
    }
}
