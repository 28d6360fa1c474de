//! `grades.csv`, and the zip of feedback for the LMS.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use course::FileTree;
use flate2::Compression;
use flate2::write::GzEncoder;

use crate::archive::create_zip;
use crate::loader::split_extension;
use crate::row::Row;
use crate::student::Student;

pub fn render_csv(rows: &[Row]) -> Result<Vec<u8>> {
    let mut table = csv::Writer::from_writer(Vec::new());
    table
        .write_record(["student", "stage", "passed", "score", "mistake", "note", "late", "name"])?;
    for Row { student, stage, passed, score, mistake, note, override_reason, .. } in rows {
        let note = match override_reason {
            Some(reason) if note.is_empty() => format!("override: {reason}"),
            Some(reason) => format!("override: {reason}; {note}"),
            None => note.clone(),
        };
        let full_name = student.full_name.as_deref().unwrap_or("");
        let [label, note, full_name] = [&student.label, &note, full_name].map(escape_formula);
        table.serialize((label, stage, passed, score, mistake, note, student.late, full_name))?;
    }
    Ok(table.into_inner()?)
}

/// Escapes `cell` so that no spreadsheet evaluates it, even one that splits rows at `;`.
fn escape_formula(cell: &str) -> String {
    let escape_part = |part: &str| {
        let is_formula = part.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@']);
        format!("{}{part}", if is_formula { "'" } else { "" })
    };
    judge::escape_controls(cell).split_inclusive(';').map(escape_part).collect()
}

/// Returns the feedback files in `directory`, under the paths that the LMS expects in an upload.
pub fn collect_uploads<'a>(
    directory: &Path,
    students: impl Iterator<Item = &'a Student>,
) -> Result<FileTree> {
    let mut uploads = FileTree::default();
    for student in students {
        let Some(upload_path) = &student.upload_path else { continue };
        let path = directory.join(&student.feedback_path);
        let feedback =
            fs::read(&path).with_context(|| format!("failed to read {}", path.display()))?;
        // Canvas gives the file the name of the student's upload, so it needs the same format.
        let contents = match split_extension(upload_path).1.as_str() {
            "zip" => create_zip(&FileTree::from_iter([("feedback.txt", feedback)]))?,
            "tar" => create_tar(&feedback, Vec::new())?,
            "tar.gz" | "tgz" => {
                create_tar(&feedback, GzEncoder::new(Vec::new(), Compression::fast()))?.finish()?
            }
            _ => feedback,
        };
        uploads.insert(upload_path, contents);
    }
    Ok(uploads)
}

fn create_tar<W: std::io::Write>(feedback: &[u8], writer: W) -> Result<W> {
    let mut header = tar::Header::new_gnu();
    header.set_size(feedback.len() as u64);
    header.set_mode(0o644);
    let mut tar = tar::Builder::new(writer);
    tar.append_data(&mut header, "feedback.txt", feedback)?;
    Ok(tar.into_inner()?)
}
