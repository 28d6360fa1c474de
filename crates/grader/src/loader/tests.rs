use std::fs;
use std::io::{Cursor, Write};

use course::{FileTree, StageSpec};
use flate2::Compression;
use flate2::write::GzEncoder;
use rstest::rstest;
use zip::write::SimpleFileOptions;

use super::{Class, SourceSearchResult, Submission, locate_source};
use crate::student::LmsId;

const SOURCE: &str = "pub struct ConsistentHash;";
const OTHER_SOURCE: &str = "pub struct ConsistentHash(u8);";

fn get_stub() -> &'static str {
    StageSpec::all()[2].get_rust_stub()
}

fn create_zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let stored = SimpleFileOptions::DEFAULT.compression_method(zip::CompressionMethod::Stored);
    for (path, bytes) in files {
        zip.start_file(path, stored).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// A tar.gz of one entry, whose header may state a wrong size.
fn create_tar_gz(path: &str, kind: tar::EntryType, size: u64, content: &[u8]) -> Vec<u8> {
    let mut header = tar::Header::new_gnu();
    header.as_old_mut().name[..path.len()].copy_from_slice(path.as_bytes());
    header.set_entry_type(kind);
    header.set_size(size);
    header.set_cksum();
    let mut tar = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::fast()));
    tar.append(&header, content).unwrap();
    tar.into_inner().unwrap().finish().unwrap()
}

/// Opens a download, and reads each student's submission.
fn open_download(files: &[(&str, &[u8])]) -> (Class, Vec<anyhow::Result<Submission>>) {
    let file = tempfile::NamedTempFile::with_suffix(".zip").unwrap();
    fs::write(&file, create_zip(files)).unwrap();
    let class = Class::open(file.path(), &StageSpec::all()[2], None).unwrap();
    let submissions = (0..class.students.len()).map(|index| class.read_submission(index)).collect();
    (class, submissions)
}

fn describe_location(submission: &anyhow::Result<Submission>) -> String {
    match locate_source(submission.as_ref().unwrap(), &StageSpec::all()[2]) {
        SourceSearchResult::Found { root_file, note: None, .. } => root_file,
        SourceSearchResult::Found { note: Some(note), .. }
        | SourceSearchResult::Ambiguous(note)
        | SourceSearchResult::Missing(note) => note,
    }
}

#[rstest]
#[case(&[("Ring.RS", SOURCE)], "Ring.RS")]
#[case(&[("a\\src\\lib.rs", SOURCE)], "a/src/lib.rs")]
#[case(&[("src/main.rs", SOURCE), ("tests/mine.rs", OTHER_SOURCE)], "src/main.rs")]
#[case(&[("lib.rs", "mod ring;"), ("ring.rs", "mod a;"), ("ring/a/mod.rs", SOURCE)], "lib.rs")]
#[case(&[("lib.rs", "mod z; mod a;"), ("a.rs", SOURCE), ("z.rs", OTHER_SOURCE)], "lib.rs")]
#[case(&[("ring.rs", SOURCE), ("scratch.rs", "fn main() {}")], "ring.rs")]
#[case(&[("stage2.rs", OTHER_SOURCE), ("Stage 03.rs", SOURCE)], "Stage 03.rs")]
#[case(&[("lib.rs", SOURCE), ("copy/src/lib.rs", SOURCE)], "copy/src/lib.rs")]
#[case(&[("lib.rs", SOURCE), ("stage3/src/lib.rs", get_stub())], "graded lib.rs, not stage3/src/lib.rs")]
#[case(&[("src/lib.rs", SOURCE), ("src/old.rs", OTHER_SOURCE)], "graded src/lib.rs, not src/old.rs")]
#[case(&[("lib.rs", SOURCE), ("final.rs", OTHER_SOURCE)], "graded lib.rs, not final.rs")]
#[case(&[("new.rs", SOURCE), ("old.rs", OTHER_SOURCE)], "unclear which file is meant: new.rs, old.rs")]
#[case(&[("ring.rs", SOURCE), ("mine.rs", "use stage3::ConsistentHash;")], "ring.rs")]
#[case(&[("lib.rs.txt", SOURCE)], "lib.rs")]
#[case(
    &[("ring.py", "")],
    "no Rust source for stage 3 among: ring.py; it has Python, but `kata handout` and `kata grade` are for Rust"
)]
#[case(
    &[("a/stage3/src/lib.rs", SOURCE), ("b/stage3/src/lib.rs", OTHER_SOURCE)],
    "unclear which file is meant: a/stage3/src/lib.rs, b/stage3/src/lib.rs"
)]
#[case(
    &[("katas/stage3/src/lib.rs", &*get_stub().replace('\n', "\r\n")), ("solutions/src/lib.rs", SOURCE)],
    "katas/stage3/src/lib.rs is the untouched stub"
)]
#[case(&[("a.rs", "// x\rfn f() {}")], "a.rs ends its lines with CR alone, so rustc reads it as one line")]
#[case(&[("stage2/src/lib.rs", SOURCE)], "no Rust source for stage 3 among: stage2/src/lib.rs")]
#[case(&[("a.pdf", ""), ("lib.rs", " ")], "no Rust source for stage 3 among: lib.rs (empty), a.pdf")]
#[case(&[("target/lib.rs", SOURCE), ("._lib.rs", SOURCE)], "the submission is empty")]
fn locates_the_crate_root(#[case] files: &[(&str, &str)], #[case] expected: &str) {
    let files: Vec<_> = files.iter().map(|(path, text)| (*path, text.as_bytes())).collect();
    let (_, submissions) = open_download(&[("s.zip", &create_zip(&files)), ("t.rs", b"")]);
    assert_eq!(describe_location(&submissions[0]).replace("s.zip/", ""), expected);
}

#[rstest]
#[case("")]
#[case("Week 3/")]
fn groups_entries_by_student(#[case] directory: &str) {
    let packed =
        create_tar_gz("lib.rs", tar::EntryType::Regular, SOURCE.len() as u64, SOURCE.as_bytes());
    let files: [(&str, &[u8]); 9] = [
        ("one_LATE_1_90_lib-1.rs", b"mod ring;"),
        ("one_LATE_1_91_ring-1.rs", SOURCE.as_bytes()),
        ("one_2_92_work-2.tar.gz", &packed),
        ("twice_3_93_lib.rs", SOURCE.as_bytes()),
        ("twice_3_94_lib-1.rs", OTHER_SOURCE.as_bytes()),
        ("typed_4_text.html", b""),
        ("A Group_5_assignsubmission_file_/lib.rs", SOURCE.as_bytes()),
        ("A Group_5_assignsubmission_onlinetext/onlinetext.html", b""),
        ("__MACOSX/._typed_4_text.html", b""),
    ];
    let files = files.map(|(path, bytes)| (format!("{directory}{path}"), bytes));
    let (class, submissions) =
        open_download(&files.each_ref().map(|(path, bytes)| (path.as_str(), *bytes)));
    let found: Vec<String> = submissions.iter().map(describe_location).collect();
    let students = class.students.iter().zip(&found);
    let students = students.map(|(student, found)| {
        (&*student.label, student.lms_id.clone().unwrap(), student.late, &**found)
    });
    assert_eq!(
        Vec::from_iter(students),
        [
            ("A Group", LmsId::Moodle(5), false, "lib.rs"),
            ("one (1)", LmsId::Canvas(1), true, "lib.rs"),
            ("one (2)", LmsId::Canvas(2), false, "work-2.tar.gz/lib.rs"),
            (
                "twice",
                LmsId::Canvas(3),
                false,
                "unclear which file is meant: from twice_3_94_lib-1.rs/lib.rs, lib.rs"
            ),
            ("typed", LmsId::Canvas(4), false, "no Rust source for stage 3 among: text.html"),
        ]
    );
}

#[test]
fn rejects_only_the_archive_that_exceeds_a_limit() {
    use tar::EntryType::{GNULongName, Regular};
    let nested =
        (0..3).fold(create_zip(&[("lib.rs", b"")]), |inner, _| create_zip(&[("in.zip", &inner)]));
    let megabyte = vec![b' '; 1 << 20];
    let names: Vec<String> = (0..17).map(|number| format!("{number}.rs")).collect();
    let large_files: Vec<_> = names.iter().map(|name| (name.as_str(), &megabyte[..])).collect();
    let one_entry = create_tar_gz("x", Regular, 0, b"");
    let mut header = [0; 512];
    std::io::Read::read_exact(&mut flate2::read::GzDecoder::new(&one_entry[..]), &mut header)
        .unwrap();
    for (name, bytes, reason) in [
        ("s.zip", create_zip(&[("../../lib.rs", b"")]), "escapes its directory"),
        ("s.tgz", create_tar_gz("../lib.rs", Regular, 0, b""), "escapes its directory"),
        ("s.zip", nested, "nested more than 3 deep"),
        ("s.zip", create_zip(&[("lib.rs", &[&megabyte[..], b" "].concat())]), "larger than 1 MB"),
        ("s.zip", create_zip(&large_files), "more than 16 MB of source"),
        ("s.tgz", create_tar_gz("huge.bin", Regular, 2 << 30, b""), "more than 1024 MB"),
        (
            "s.tgz",
            create_tar_gz("name", GNULongName, 2 << 30, &megabyte[..1 << 17]),
            "header is too long",
        ),
        ("s.tar", header.repeat(50_001), "more than 50000 entries"),
        ("s.zip", b"not a zip".into(), "failed to unpack s.zip"),
    ] {
        let (_, submissions) = open_download(&[("other.rs", SOURCE.as_bytes()), (name, &bytes)]);
        assert_eq!(describe_location(&submissions[0]), "other.rs");
        let error = format!("{:#}", submissions[1].as_ref().unwrap_err());
        assert!(error.contains(reason), "{error}");
    }
}

#[test]
fn relativises_absolute_paths_and_skips_links() {
    let link = create_tar_gz("lib.rs", tar::EntryType::Symlink, 0, b"");
    let (_, submissions) = open_download(&[
        ("a.zip", &create_zip(&[("/etc/lib.rs", SOURCE.as_bytes())])),
        ("b.tgz", &link),
    ]);
    assert_eq!(describe_location(&submissions[0]), "a.zip/etc/lib.rs");
    assert!(describe_location(&submissions[1]).ends_with("b.tgz/lib.rs (a link)"));
}

#[test]
fn keeps_a_student_whose_name_starts_with_a_dot() {
    let name = ". Name_5_assignsubmission_file_lib.rs";
    let (class, _) = open_download(&[(name, b""), (&format!("._{name}"), b""), (".DS_Store", b"")]);
    assert_eq!(Vec::from_iter(class.students.iter().map(|student| &student.label)), [". Name"]);
}

/// Opens a directory, and a zip, in which each of `paths` is an attempt. Both must give one result:
/// the labels, or the error.
fn describe_layout(paths: &[&str], student_name: Option<&str>) -> String {
    let directory = tempfile::tempdir().unwrap();
    let source = format!("mod hash; {SOURCE}");
    let files = FileTree::from_iter(paths.iter().map(|path| (*path, source.as_str())));
    files.write(&directory.path().join("class")).unwrap();
    fs::write(directory.path().join("class.zip"), crate::create_zip(&files).unwrap()).unwrap();
    let [from_directory, from_zip] = ["class", "class.zip"].map(|name| {
        match Class::open(&directory.path().join(name), &StageSpec::all()[2], student_name) {
            Ok(class) => {
                Vec::from_iter(class.students.into_iter().map(|student| student.label)).join(", ")
            }
            Err(error) => error.to_string().replace("class.zip", "class"),
        }
    });
    assert_eq!(from_directory, from_zip);
    from_zip
}

#[rstest]
#[case(&["s10.rs", "s2.rs", "index.html", "grades.csv"], None, "s2, s10")]
#[case(&["anon_aB3xZ_9001_lib.rs", "anon_aB3xZ_9002_ring.rs"], None, "anon_aB3xZ")]
#[case(&["Week 3/all/one_1_9_lib.rs", "Week 3/all/two_2_8_lib.rs"], None, "one, two")]
#[case(&["2024-001.rs", "2024-002.rs", "ann_lee.rs", "ann_lee_smith.rs"], None, "2024-001, 2024-002, ann_lee, ann_lee_smith")]
#[case(&["alice/src/lib.rs"], None, "alice")]
#[case(&["Cargo.toml", "src/lib.rs"], None, "class")]
#[case(&["lib.rs", "mine.rs"], Some("alice"), "alice")]
#[case(&["one_1_9_lib.rs", "two_2_8_lib.rs"], Some("2"), "two")]
#[case(&["alice.rs", "bob.rs"], Some("Bob"), "bob")]
fn reads_a_known_layout(
    #[case] paths: &[&str],
    #[case] student_name: Option<&str>,
    #[case] expected: &str,
) {
    assert_eq!(describe_layout(paths, student_name), expected);
}

#[rstest]
#[case(&["397063-2557369 - A Student - Sep 24, 2026 926 PM/lib.rs", "index.html"], "Brightspace")]
#[case(&["Week_3_12_attempt_2026-09-24-21-26-00_lib.rs"], "Blackboard")]
#[case(&["alice 2026-09-24/lib.rs", "alice 2026-09-25/lib.rs"], "belong to one student")]
#[case(&["alice.rs", "alice (1).rs"], "belong to one student")]
#[case(&["alice_stage2.rs", "alice_stage3.rs"], "belong to one student")]
#[case(&["alice_lib.rs", "alice_report.pdf", "bob_lib.rs"], "belong to one student")]
#[case(&["alice_ring.rs", "alice_hash.rs"], "belong to one student")]
#[case(&["A/alice/lib.rs", "A/bob/lib.rs", "B/carol.rs", "B/dan.rs"], "several attempts: alice, bob")]
#[case(&["A/one_1_9_lib.rs", "A/two_2_8_lib.rs", "b.rs", "c.rs"], "contains a download")]
#[case(&["hw_3_1001_alice.rs", "hw_3_1002_bob.rs"], "several attempts")]
#[case(&["lib.rs", "alice.rs", "bob.rs"], "several attempts: alice.rs, bob.rs")]
fn rejects_a_layout_that_would_split_or_merge_students(
    #[case] paths: &[&str],
    #[case] reason: &str,
) {
    let error = describe_layout(paths, None);
    assert!(error.contains(reason), "{error}");
}
