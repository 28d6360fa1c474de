//! Zip archives.

use std::io::{Cursor, Write};

use anyhow::Result;
use course::FileTree;
use zip::write::SimpleFileOptions;
use zip::{System, ZipWriter};

/// Returns `files` as a zip archive. Its timestamps are fixed, so its bytes are reproducible.
pub fn create_zip(files: &FileTree) -> Result<Vec<u8>> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, contents) in files.iter() {
        let mode = if contents.starts_with(b"#!/") { 0o755 } else { 0o644 };
        let options = SimpleFileOptions::DEFAULT.system(System::Unix).unix_permissions(mode);
        writer.start_file(path, options)?;
        writer.write_all(contents)?;
    }
    Ok(writer.finish()?.into_inner())
}
