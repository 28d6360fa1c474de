//! The top-level entries of a directory or a zip of submissions.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::BufReader;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use zip::ZipArchive;

use super::entry_name::{is_ignored_file, parse_entry_name, split_extension};
use super::layout::is_part_of_submission;

/// A file or directory on disk, or one file of a zip, under the name of its top-level entry.
#[derive(Clone, Debug)]
pub struct Item {
    pub entry_name: String,
    /// The path within the entry, if the entry is a directory.
    pub inner_path: Option<String>,
    pub origin: Origin,
}

#[derive(Clone, Debug)]
pub enum Origin {
    Disk(PathBuf),
    /// An index into the zip.
    Zip(usize),
}

impl Item {
    pub fn from_disk(path: PathBuf) -> Item {
        let entry_name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Item { entry_name, inner_path: path.is_dir().then(String::new), origin: Origin::Disk(path) }
    }

    fn from_zip(path: &str, index: usize) -> Item {
        let (entry_name, inner_path) = match path.split_once('/') {
            Some((name, rest)) => (name, Some(rest.to_owned())),
            None => (path, None),
        };
        Item { entry_name: entry_name.to_owned(), inner_path, origin: Origin::Zip(index) }
    }

    pub fn has_lms_id(&self) -> bool {
        parse_entry_name(&self.entry_name, self.inner_path.is_some()).0.lms_id.is_some()
    }

    /// Returns true for a system file or an index of the download. Moodle lists a student who has
    /// one name as `. Name`, which is not a hidden file.
    fn is_ignored(&self) -> bool {
        let name = self.entry_name.as_str();
        let is_index = ["index.html", "README.md", "course.toml"].contains(&name)
            || ["csv", "yml"].contains(&split_extension(name).1.as_str());
        name.is_empty()
            || name.starts_with("._")
            || ((is_ignored_file(name) || is_index) && !self.has_lms_id())
    }
}

pub fn list_directory(directory: &Path) -> Result<Vec<Item>> {
    let describe_error = || format!("failed to read {}", directory.display());
    let mut items = Vec::new();
    for entry in fs::read_dir(directory).with_context(describe_error)? {
        items.push(Item::from_disk(entry.with_context(describe_error)?.path()));
    }
    items.retain(|item| !item.is_ignored());
    items.sort_by(|left, right| left.entry_name.cmp(&right.entry_name));
    Ok(items)
}

pub fn list_zip(zip: &ZipArchive<BufReader<File>>) -> Vec<Item> {
    let paths = zip.file_names().map(|path| path.replace('\\', "/")).enumerate();
    let items = paths.map(|(index, path)| Item::from_zip(path.trim_start_matches("./"), index));
    items.filter(|item| !item.is_ignored()).collect()
}

/// Descends through directories that only wrap the class, as zipping a directory creates.
pub fn remove_wrappers(items: Vec<Item>) -> Result<Vec<Item>> {
    let is_wrapped = |item: &Item| {
        item.entry_name == items[0].entry_name && item.inner_path.is_some() && !item.has_lms_id()
    };
    if items.is_empty() || !items.iter().all(is_wrapped) {
        return Ok(items);
    }
    let mut children = Vec::new();
    for Item { inner_path, origin, .. } in &items {
        match origin {
            Origin::Disk(directory) if directory.is_symlink() => {}
            Origin::Disk(directory) => children.extend(list_directory(directory)?),
            Origin::Zip(index) => {
                children.push(Item::from_zip(inner_path.as_deref().unwrap_or(""), *index));
            }
        }
    }
    children.retain(|item| !item.is_ignored());
    let children = remove_wrappers(children)?;
    let names: BTreeSet<&str> = children.iter().map(|item| item.entry_name.as_str()).collect();
    let is_class = children.iter().any(Item::has_lms_id)
        || (matches!(items[0].origin, Origin::Zip(_))
            && names.len() > 1
            && !names.into_iter().any(is_part_of_submission));
    Ok(if is_class { children } else { items })
}
