//! `kata init`

use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use course::FileTree;
use judge::Language;
use walkdir::WalkDir;

use crate::generator::generate_workspace_for;
use crate::release::{RECORD_PATH, ReleaseRecord};
use crate::terminal::{println, wrap};

#[derive(clap::Args)]
pub struct Arguments {
    /// A directory that is new or empty
    #[arg(value_name = "DIR")]
    directory: PathBuf,
    /// The language to write attempts in: rust, python or javascript
    #[arg(long, default_value = "rust")]
    language: Language,
}

pub fn run(Arguments { directory, language }: &Arguments) -> Result<ExitCode> {
    let mut files = generate_workspace_for(*language);
    files.insert(RECORD_PATH, ReleaseRecord::new(&files).to_json());
    write_new_directory(&files, directory)?;
    let name = judge::escape_controls(&directory.to_string_lossy());
    let message = format!(
        "A fresh workspace is in {name}. Go there, read katas/stage1/README.md and run `kata`."
    );
    println!("{}", wrap(&message));
    Ok(ExitCode::SUCCESS)
}

/// Writes `files` into `directory`, which must be empty or hold only an interrupted write of them.
pub fn write_new_directory(files: &FileTree, directory: &Path) -> Result<()> {
    let name = judge::escape_controls(&directory.to_string_lossy());
    fs::create_dir_all(directory)
        .with_context(|| format!("failed to create the directory {name}"))?;
    let is_visible = |entry: &walkdir::DirEntry| {
        let file_name = entry.file_name().to_string_lossy();
        // `.tmp` starts the name of an unfinished atomic write.
        ![".git", ".DS_Store"].contains(&&*file_name) && !file_name.starts_with(".tmp")
    };
    let mut existing_count = 0;
    for entry in WalkDir::new(directory).min_depth(1).into_iter().filter_entry(is_visible) {
        let entry = entry.with_context(|| format!("failed to read the directory {name}"))?;
        let path = entry.path().strip_prefix(directory)?;
        let is_generated = if entry.file_type().is_dir() {
            files.paths().any(|generated| Path::new(generated).starts_with(path))
        } else {
            let generated = files.iter().find(|(generated, _)| Path::new(generated) == path);
            existing_count += 1;
            generated.is_some_and(|(_, contents)| {
                fs::read(entry.path()).is_ok_and(|existing| existing == contents)
            })
        };
        ensure!(
            is_generated && existing_count < files.len(),
            "{name} is not empty: name a new directory, so that nothing is overwritten"
        );
    }
    files.write(directory).with_context(|| format!("failed to write {name}"))
}
