//! Copies and replaces the files of a directory on disk, with their symbolic links, permissions
//! and names that are not UTF-8.

use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result};
use course::store::create_parent_directory;
use course::{MAX_SCANNED_BYTES, list_files};

pub fn copy_files(source: &Path, destination: &Path) -> Result<()> {
    fs::create_dir_all(destination)?;
    for path in list_files(source)? {
        copy_file(&source.join(&path), &destination.join(&path))
            .with_context(|| format!("failed to copy {}", source.join(path).display()))?;
    }
    Ok(())
}

/// A change to the files of a directory. Its paths are relative. It overwrites no file, so what
/// an editor saves meanwhile ends up either in the directory or in the backup.
pub struct DirectoryTransaction<'a> {
    directory: &'a Path,
    staging_directory: &'a Path,
    new_paths: Vec<PathBuf>,
    /// The existing files that the change removes or overwrites.
    pub displaced_paths: Vec<PathBuf>,
}

impl<'a> DirectoryTransaction<'a> {
    /// Plans to move the files of `staging_directory` into `directory`, and to remove its other
    /// files for which `should_remove` returns true.
    pub fn plan(
        directory: &'a Path,
        staging_directory: &'a Path,
        should_remove: impl Fn(&str) -> bool,
    ) -> Result<DirectoryTransaction<'a>> {
        let new_paths = list_files(staging_directory)?;
        let mut displaced_paths = list_files(directory)?;
        displaced_paths.retain(|path| {
            let is_conflict = |new: &PathBuf| new.starts_with(path) || path.starts_with(new);
            let name = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
            let is_unchanged = read_regular_file(&directory.join(path))
                .is_some_and(|old| Some(old) == read_regular_file(&staging_directory.join(path)));
            (should_remove(&name) || new_paths.iter().any(is_conflict)) && !is_unchanged
        });
        Ok(DirectoryTransaction { directory, staging_directory, new_paths, displaced_paths })
    }

    pub fn move_displaced_files(&self, backup_directory: &Path) -> Result<()> {
        for path in &self.displaced_paths {
            match move_file(&self.directory.join(path), &backup_directory.join(path)) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                result => result.with_context(|| self.describe_error(path))?,
            }
            let is_unused = |parent: &&Path| {
                !self.new_paths.iter().any(|new| new != parent && new.starts_with(parent))
            };
            for parent in path.ancestors().skip(1).take_while(is_unused) {
                // This fails unless the directory is empty.
                _ = fs::remove_dir(self.directory.join(parent));
            }
        }
        Ok(())
    }

    /// Skips a path at which a file exists.
    pub fn add_new_files(&self) -> Result<()> {
        for path in &self.new_paths {
            move_unless_present(&self.staging_directory.join(path), &self.directory.join(path))
                .with_context(|| self.describe_error(path))?;
        }
        Ok(())
    }

    fn describe_error(&self, path: &Path) -> String {
        format!("failed to replace {}", self.directory.join(path).display())
    }
}

/// Returns `None` for a symbolic link, and for a file that is large or unreadable.
pub fn read_regular_file(path: &Path) -> Option<(Vec<u8>, fs::Permissions)> {
    let metadata = path.symlink_metadata().ok();
    let metadata = metadata.filter(|it| it.is_file() && it.len() <= MAX_SCANNED_BYTES)?;
    Some((fs::read(path).ok()?, metadata.permissions()))
}

fn copy_file(source: &Path, destination: &Path) -> io::Result<()> {
    #[cfg(unix)]
    use std::os::unix::fs::symlink;
    #[cfg(windows)]
    use std::os::windows::fs::symlink_file as symlink;

    create_parent_directory(destination)?;
    if source.is_symlink() {
        symlink(source.read_link()?, destination)
    } else {
        fs::copy(source, destination).map(drop)
    }
}

fn move_file(source: &Path, destination: &Path) -> io::Result<()> {
    create_parent_directory(destination)?;
    match fs::rename(source, destination) {
        Err(error) if error.kind() == io::ErrorKind::CrossesDevices => {
            let temporary_path = tempfile::Builder::new()
                .make_in(create_parent_directory(destination)?, |path| copy_file(source, path))?;
            temporary_path.persist(destination)?;
            fs::remove_file(source)
        }
        result => result,
    }
}

fn move_unless_present(source: &Path, destination: &Path) -> io::Result<()> {
    create_parent_directory(destination)?;
    // Unlike a rename, a hard link never replaces a file. Not every file system has them.
    if fs::hard_link(source, destination).is_ok() || destination.symlink_metadata().is_ok() {
        return Ok(());
    }
    move_file(source, destination)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_save_at_any_step_is_kept() {
        let directories = [(); 3].map(|()| tempfile::tempdir().unwrap());
        let [directory, staging, backup] = directories.each_ref().map(|it| it.path());
        let write_file = |root: &Path, text| fs::write(root.join("lib.rs"), text).unwrap();
        write_file(directory, "old");
        write_file(staging, "stub");
        let replacement = DirectoryTransaction::plan(directory, staging, |_| true).unwrap();
        write_file(directory, "first save");
        replacement.move_displaced_files(backup).unwrap();
        write_file(directory, "second save");
        replacement.add_new_files().unwrap();
        let actual = [backup, directory].map(|it| fs::read_to_string(it.join("lib.rs")).unwrap());
        assert_eq!(actual, ["first save", "second save"]);
    }
}
