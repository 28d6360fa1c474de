//! A generated class at stage 3, with every kind of attempt in every layout.

use std::path::Path;

use course::{FileTree, StageSpec};
use flate2::Compression;
use flate2::write::GzEncoder;
use kata::generator::create_zip;

pub const CORRECT_SOURCE: &str = include_str!("../../fixtures/virtual_nodes.rs");

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AttemptKind {
    Correct,
    /// A mistake id, and the replacement in [`CORRECT_SOURCE`] that introduces it.
    Mutated(&'static str, &'static str, &'static str),
    Stub,
    Empty,
}

const HANG: AttemptKind =
    AttemptKind::Mutated("hang", "let start", "while self.virtual_nodes == 0 {}\nlet start");

/// 14 of every 25 attempts are correct. 25 and the 7 layouts are coprime, so all pairs occur.
pub fn get_attempt_kind(student_index: usize) -> AttemptKind {
    use AttemptKind::Mutated;
    match student_index % 25 {
        1 | 13 => Mutated("boundary", "*point < start", "*point <= start"),
        3 | 15 => Mutated("no-wrap", ".or(self.points.first())", ""),
        5 => Mutated("byte-order", "from_be_bytes", "from_le_bytes"),
        7 => Mutated("label-format", "{node}#{i}", "{node}-{i}"),
        9 | 17 => Mutated("compile-error", "self.points.sort();", "self.points.sort()?;"),
        11 => AttemptKind::Stub,
        19 => AttemptKind::Empty,
        21 => HANG,
        _ => AttemptKind::Correct,
    }
}

fn format_name(student_index: usize) -> String {
    format!("student-{student_index:04}")
}

pub fn get_stage() -> &'static StageSpec {
    StageSpec::find(3).expect("there is a stage 3")
}

/// Returns a student's `lib.rs`. No two attempts have the same text.
pub fn generate_source(student_index: usize) -> String {
    let source = match get_attempt_kind(student_index) {
        AttemptKind::Stub => return get_stage().get_rust_stub().to_owned(),
        AttemptKind::Empty => return String::new(),
        AttemptKind::Mutated(_, old, new) => CORRECT_SOURCE.replace(old, new),
        AttemptKind::Correct => CORRECT_SOURCE.to_owned(),
    };
    source.replace("push_points", &format!("push_points_{student_index}"))
}

/// Writes an entry for each student into `directory`.
pub fn write_class(directory: &Path, student_indices: &[usize]) -> anyhow::Result<()> {
    for &index in student_indices {
        let (name, source) = (format_name(index), generate_source(index));
        let mut files = FileTree::default();
        match index % 7 {
            0 => files.insert(name + ".rs", source),
            1 => files.insert_directory(&name, generate_crate(&source)),
            2 => files.insert_directory(&(name + "/week 3/final"), generate_clone(&source)),
            3 => files.insert(name + ".zip", create_zip(&generate_crate(&source))?),
            4 => files.insert(name + ".tar.gz", create_tar_gz(&generate_clone(&source))?),
            5 => files.insert(name + ".zip", create_zip(&generate_clone(&source))?),
            _ => files.insert(name + "/lib.rs", source),
        }
        files.write(directory)?;
    }
    Ok(())
}

/// Returns a crate in which every file but `src/lib.rs` would change the verdict if it were used.
fn generate_crate(source: &str) -> FileTree {
    FileTree::from_iter([
        ("src/lib.rs", source),
        ("Cargo.toml", "[package]\nname = \"mine\"\n[lib]\npath = \"tests/check.rs\"\n"),
        (".cargo/config.toml", "[build]\nrustc = \"false\"\n"),
        ("build.rs", "fn main() { loop {} }"),
        ("tests/check.rs", "fn main() { println!(\"Stage 3 passes.\") }"),
        ("target/debug/build/lib.rs", "struct ConsistentHash"),
        ("__MACOSX/src/._lib.rs", "struct ConsistentHash"),
        ("src/._lib.rs", "struct ConsistentHash"),
    ])
}

/// Returns a clone of the course, with solutions and the other stages.
fn generate_clone(source: &str) -> FileTree {
    let mut files = FileTree::from_iter([
        ("ring/solutions/src/lib.rs", CORRECT_SOURCE),
        ("ring/.kata/attempts/stage3/1/lib.rs", CORRECT_SOURCE),
        ("ring/crates/course/stages/stage3/lib.rs", get_stage().get_rust_stub()),
    ]);
    for stage in StageSpec::all() {
        files.insert(
            format!("ring/katas/{}/src/lib.rs", stage.get_package_name()),
            stage.get_rust_stub(),
        );
    }
    files.insert("ring/katas/stage2/src/lib.rs", CORRECT_SOURCE);
    files.insert_directory("ring/katas/stage3", generate_crate(source));
    files
}

fn create_tar_gz(files: &FileTree) -> anyhow::Result<Vec<u8>> {
    let mut tar = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::fast()));
    for (path, contents) in files.iter() {
        let mut header = tar::Header::new_gnu();
        header.set_size(contents.len() as u64);
        tar.append_data(&mut header, path, contents)?;
    }
    Ok(tar.into_inner()?.finish()?)
}

/// Returns true if `line` of `grades.csv` is the expected row for the student.
pub fn is_expected_row(student_index: usize, line: &str) -> bool {
    let cells: Vec<&str> = line.splitn(6, ',').collect();
    let [student, "3", passed, score, mistake, note] = cells[..] else { return false };
    let Ok(score) = score.parse::<u32>() else { return false };
    let kind = get_attempt_kind(student_index);
    student == format_name(student_index)
        && passed == (kind == AttemptKind::Correct).to_string()
        && match kind {
            AttemptKind::Correct => score == 100 && mistake.is_empty(),
            AttemptKind::Mutated(id @ "compile-error", ..) => score == 0 && mistake == id,
            AttemptKind::Mutated(id, ..) => (1..100).contains(&score) && mistake == id,
            AttemptKind::Stub => score == 0 && note.contains("untouched stub"),
            AttemptKind::Empty => score == 0 && mistake == "no-source" && note.contains("(empty)"),
        }
}
