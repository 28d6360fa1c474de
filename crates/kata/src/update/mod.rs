//! Updates a workspace that another release's `kata init` wrote.
//!
//! Each step can be repeated and `kata.lock` is written last, so a rerun completes an update that
//! was killed.

mod manifest;

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use course::store::{find_next_number, read_optional, write_atomically};
use course::{FileTree, StageSpec};
use judge::Language;

use crate::generator::{generate_workspace_for, get_engine_sources};
use crate::invocation::get_program_name;
use crate::release::{RECORD_PATH, ReleaseRecord, compute_file_digest};
use crate::stage_files::is_course_material;
use crate::workspace::Workspace;

#[derive(Default)]
pub struct UpdateReport {
    pub written_count: usize,
    /// The directory with the copies of `saved_paths`, relative to the workspace.
    pub backup_directory: String,
    /// The files that the learner had edited, and that were replaced or deleted.
    pub saved_paths: Vec<String>,
}

/// Returns the advice to update, if `kata init` wrote `workspace` with another release's briefs or
/// suites. It ignores the manifests, which are slow to generate.
pub fn find_update_notice(workspace: &Workspace) -> Option<String> {
    let language = workspace.language;
    if workspace.is_clone() {
        return None;
    }
    let mut files =
        if language == Language::Rust { get_engine_sources() } else { FileTree::default() };
    for stage in StageSpec::all().iter().filter(|stage| stage.supports(language)) {
        let path = format!("katas/{}/README.md", stage.get_package_name());
        files.insert(path, stage.render_brief(language));
    }
    // `kata update` reports why a record is unreadable.
    let is_current = ReleaseRecord::load(&workspace.root)
        .is_ok_and(|record| files.iter().all(|(path, contents)| record.has_file(path, contents)));
    (!is_current && !workspace.is_handout()).then(|| {
        format!("Another release wrote this workspace: run `{} update`.", get_program_name())
    })
}

/// Returns `None`, and changes nothing, if `workspace` is already that of this release.
pub fn update_workspace(workspace: &Workspace) -> Result<Option<UpdateReport>> {
    let (root, _lock_guard) = (&workspace.root, workspace.lock()?);
    let generated_files = generate_workspace_for(workspace.language);
    let (old_record, new_record) =
        (ReleaseRecord::load(root)?, ReleaseRecord::new(&generated_files));
    if old_record == new_record {
        return Ok(None);
    }

    let (mut new_files, mut edited_files) = (FileTree::default(), FileTree::default());
    for (path, generated) in generated_files.iter() {
        let Some(existing) = read_optional(&root.join(path))? else {
            new_files.insert(path, generated);
            continue;
        };
        if compute_file_digest(&existing) == compute_file_digest(generated) {
            continue;
        }
        let is_edited = !old_record.is_generated(&existing);
        let contents = match path {
            _ if !is_edited => generated.to_vec(),
            // The edit was made to the version that this release generates too.
            _ if old_record.has_file(path, generated) => continue,
            "Cargo.toml" => manifest::merge_manifest(&existing, &old_record, generated)?.into(),
            // Cargo adds the learner's own dependencies to the lock file again.
            _ if is_course_material(path) || path == "Cargo.lock" => generated.to_vec(),
            _ => continue,
        };
        if contents != existing {
            new_files.insert(path, contents);
            edited_files.extend(is_edited.then_some((path, existing)));
        }
    }
    let mut obsolete_paths = Vec::new();
    for (path, contents) in read_generated_crates(root, &generated_files)? {
        if !generated_files.contains(&path) {
            obsolete_paths.push(root.join(&path));
            edited_files.extend((!old_record.is_generated(&contents)).then_some((path, contents)));
        }
    }

    let number = find_next_number(&root.join(".kata/updates"))?;
    let backup_directory = format!(".kata/updates/{number}");
    edited_files
        .write(&root.join(&backup_directory))
        .context("failed to save your edits in .kata/updates, so nothing was changed")?;
    for path in obsolete_paths {
        fs::remove_file(&path).with_context(|| format!("failed to delete {}", path.display()))?;
    }
    new_files.write(root)?;
    write_atomically(&root.join(RECORD_PATH), new_record.to_json().as_bytes())?;
    let saved_paths = edited_files.paths().map(str::to_owned).collect();
    Ok(Some(UpdateReport { written_count: new_files.len(), backup_directory, saved_paths }))
}

/// Reads those directories in `crates/` that `generated_files` has too. Others are the learner's.
fn read_generated_crates(root: &Path, generated_files: &FileTree) -> Result<FileTree> {
    let mut files = FileTree::default();
    let directories = generated_files.paths().filter_map(|path| path.strip_suffix("/Cargo.toml"));
    for directory in directories.filter(|directory| directory.starts_with("crates/")) {
        files.insert_directory(directory, FileTree::read(&root.join(directory))?);
    }
    Ok(files)
}
