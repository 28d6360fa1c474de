//! Updates to a results directory: appeals, `course.toml`, interruptions and format 1.

use std::fs;
use std::io::{Cursor, Read};

use course::FileTree;
use kata::generator::create_zip;

use super::find_row;
use crate::support::fixtures::MODULO;
use crate::support::{TestWorkspace, wait_until};

const GRADE: &str = "grade --out out --unconfined";
const OVERRIDE: &str =
    "[[overrides]]\nstudent = 'Two Student'\nstage = 1\nscore = 40\nreason = 'Oral exam'\n";

fn create_empty_ring_mutant() -> String {
    MODULO.replace(".checked_rem(self.0.len())?", " % self.0.len()")
}

fn read_zip(bytes: &[u8]) -> FileTree {
    let mut zip = zip::ZipArchive::new(Cursor::new(bytes)).unwrap();
    let indices = 0..zip.len();
    let read_entry = |index| {
        let (mut entry, mut contents) = (zip.by_index(index).unwrap(), Vec::new());
        entry.read_to_end(&mut contents).unwrap();
        (entry.name().to_owned(), contents)
    };
    indices.map(read_entry).collect()
}

impl TestWorkspace {
    fn list_scores(&self) -> Vec<u32> {
        self.load_grades().grades.iter().map(|row| row.score).collect()
    }
}

#[test]
fn an_appeal_updates_one_student_and_keeps_the_rest() {
    let workspace = TestWorkspace::empty();
    let packed = create_zip(&FileTree::from_iter([("src/lib.rs", MODULO)])).unwrap();
    workspace.write_file("class/studentone_101_91_work.zip", packed);
    workspace.write_file("class/studenttwo_LATE_102_92_lib.rs", create_empty_ring_mutant());
    let gradebook = |first, second| {
        format!(
            "Student,ID,Ring (1)\nPoints Possible,,100\n\"Student, One\",101,{first}\n\"Student, Two\",102,{second}\n"
        )
    };
    workspace.write_file("canvas.csv", gradebook("", ""));
    workspace.run_successfully(&format!("{GRADE} class --stage 1 --seed 7 --gradebook canvas.csv"));
    assert_eq!(workspace.read_file("out/gradebook.csv"), gradebook("100", "90"));
    assert_eq!(workspace.read_file("out/sources/stage1/studentone/lib.rs"), MODULO);
    assert!(workspace.read_file("out/report.html").contains("Student, Two"));
    assert!(!workspace.read_file("out/report-anonymous.html").to_lowercase().contains("two"));

    workspace.write_file("canvas.csv", gradebook("95", "90"));
    workspace.write_file("out/feedback/studentone.txt", "Edited by the instructor.");
    workspace.write_file("appeal.rs", MODULO);
    workspace
        .run_kata(&format!(
            "{GRADE} appeal.rs --student 102 --gradebook canvas.csv --replace filled"
        ))
        .assert_exit_code(0)
        .assert_contains("2 of 2 passed, on seed 7")
        .assert_contains("studenttwo, stage 1: 90 (empty-ring, late) → 100 (late)");
    assert_eq!(workspace.read_file("out/gradebook.csv"), gradebook("95", "100"));
    let read_uploads = |name| read_zip(&fs::read(workspace.get_path(name)).unwrap());
    let changed = read_uploads("out/feedback-changed.zip");
    assert_eq!(Vec::from_iter(changed.paths()), ["studenttwo_LATE_102_92_lib.rs"]);
    let feedback =
        read_zip(read_uploads("out/feedback.zip").get("studentone_101_91_work.zip").unwrap());
    assert_eq!(feedback.get_text("feedback.txt"), Some("Edited by the instructor."));

    workspace.write_file("appeal.pdf", "");
    workspace
        .run_kata(&format!("{GRADE} appeal.pdf --student 102"))
        .assert_contains("The earlier grade stays");
    assert_eq!(workspace.list_scores(), [100, 100]);
    let stderr = workspace.run_expecting_error(&format!("{GRADE} class --stage 2"));
    assert!(stderr.contains("has the results of --stage 1"), "{stderr}");
}

#[test]
fn a_rerun_keeps_the_feedback_and_lateness_of_a_grade_that_stays() {
    let workspace = TestWorkspace::empty();
    workspace.write_file("class/studentone_101_91_lib.rs", MODULO);
    workspace.run_successfully(&format!("{GRADE} class --stage 1"));
    workspace.write_file("out/feedback/studentone.txt", "Edited by the instructor.");

    workspace.write_file("late/studentone_LATE_101_92_notes.pdf", "");
    workspace.write_file(
        "canvas.csv",
        "Student,ID,Ring (1)\nPoints Possible,,100\n\"Student, One\",101,\n",
    );
    workspace.run_successfully(&format!("{GRADE} late --gradebook canvas.csv"));
    assert_eq!(workspace.read_file("out/feedback/studentone.txt"), "Edited by the instructor.");
    assert_eq!(workspace.read_file("out/sources/stage1/studentone/lib.rs"), MODULO);
    assert!(!workspace.load_grades().grades[0].student.late);
}

#[test]
fn weights_and_overrides_survive_a_rerun() {
    let workspace = TestWorkspace::empty();
    workspace
        .write_file("class/One Student_5_assignsubmission_file/lib.rs", create_empty_ring_mutant());
    workspace.write_file("class/Two Student_6_assignsubmission_file/notes.pdf", "");
    let unmatched = OVERRIDE.replace("Two", "Tow");
    workspace.write_file(
        "term.toml",
        format!("[weights.stage1]\nempty-ring = 90\n{OVERRIDE}{unmatched}"),
    );
    workspace
        .run_kata(&format!("{GRADE} class --stage 1 --course term.toml"))
        .assert_contains("Tow Student, stage 1: no student has this name");
    assert_eq!(workspace.list_scores(), [50, 40]);
    let uploads = read_zip(&fs::read(workspace.get_path("out/feedback.zip")).unwrap());
    let feedback = uploads.get_text("Two Student_6_assignsubmission_file_/feedback.txt").unwrap();
    assert!(feedback.contains("Set by your instructor: Oral exam"), "{feedback}");

    workspace.run_kata(&format!("{GRADE} class --student 6")).assert_contains("No grade changed.");
    workspace.write_file("course.toml", "");
    workspace.run_successfully(&format!("{GRADE} class --student 6"));
    assert_eq!(workspace.list_scores(), [90, 0]);
    assert!(find_row(&workspace.load_grades(), "Two Student").needs_review);
}

#[test]
fn results_of_format_1_open_whole_and_take_an_appeal() {
    let workspace = TestWorkspace::empty();
    let stored = include_str!("data/grades-format-1.json");
    workspace.write_file("out/grades.json", stored);
    let feedback =
        "student-0001\n\nStage 3: 61 out of 100\nSeed: 1\n\nstage 3\n\nmistake[boundary]\n";
    workspace.write_file("out/feedback/student-0001.txt", feedback);
    workspace.write_file("student-0003.rs", "fn");
    workspace
        .run_kata(&format!("{GRADE} student-0003.rs"))
        .assert_contains("Kept 2 scores from before the rubric");

    let parse_json = |text: &str| serde_json::from_str::<serde_json::Value>(text).unwrap();
    let (old, new) = (parse_json(stored), parse_json(&workspace.read_file("out/grades.json")));
    for index in 0..2 {
        for (field, value) in old["grades"][index].as_object().unwrap() {
            assert_eq!(new["grades"][index][field], *value, "{field}");
        }
    }
    assert_eq!(new["seed"], old["seed"]);
    assert_eq!(new["grades"][0]["details"], "stage 3\n\nmistake[boundary]\n");
    assert_eq!(new["grades"][2]["mistake"], "compile-error");
    assert_eq!(workspace.read_file("out/feedback/student-0001.txt"), feedback);
}

/// Grades `class`, in which `a` has `source` and `b` never compiles, and interrupts the run.
#[cfg(unix)]
fn interrupt_grading(workspace: &TestWorkspace, source: &str) {
    use std::os::unix::process::CommandExt;

    workspace.write_file("class/a.rs", source);
    let endless = format!("#[allow(long_running_const_eval)] const _: () = loop {{}};\n{MODULO}");
    workspace.write_file("class/b.rs", endless);
    fs::create_dir(workspace.get_path("tmp")).unwrap();
    let mut command =
        workspace.create_command(crate::support::KATA, &format!("{GRADE} class --stage 1"));
    let mut child =
        command.env("TMPDIR", workspace.get_path("tmp")).process_group(0).spawn().unwrap();
    let journal = workspace.get_path("out/unfinished.jsonl");
    // The first run may have to build the libraries, which takes longer than one wait.
    let has_row = || fs::read(&journal).is_ok_and(|bytes| bytes.ends_with(b"}}"));
    while !wait_until(has_row) {
        assert_eq!(child.try_wait().unwrap(), None);
    }
    let interrupt = workspace.create_command("kill", &format!("-INT -- -{}", child.id())).status();
    assert!(interrupt.unwrap().success() && !child.wait().unwrap().success());
    assert_eq!(fs::read_dir(workspace.get_path("tmp")).unwrap().count(), 0);
}

#[test]
#[cfg(unix)]
fn an_interrupted_run_leaves_no_source_and_resumes() {
    let workspace = TestWorkspace::empty();
    interrupt_grading(&workspace, MODULO);
    workspace.write_file("class/b.rs", MODULO);
    workspace
        .run_kata(&format!("{GRADE} class --stage 1"))
        .assert_contains("which had finished 1 grade.");
    assert_eq!(workspace.list_scores(), [100, 100]);
    assert_eq!(workspace.read_file("out/sources/stage1/a/a.rs"), MODULO);
}

#[test]
#[cfg(unix)]
fn an_abandoned_run_changes_no_grade() {
    let workspace = TestWorkspace::empty();
    workspace.write_file("a.rs", MODULO);
    workspace.run_successfully(&format!("{GRADE} a.rs --stage 1"));
    interrupt_grading(&workspace, &create_empty_ring_mutant());
    workspace.write_file("c.rs", MODULO);
    workspace.run_successfully(&format!("{GRADE} c.rs"));
    assert_eq!(workspace.list_scores(), [100, 100]);
    assert_eq!(workspace.read_file("out/sources/stage1/a/a.rs"), MODULO);
    assert!(!workspace.get_path("out/unfinished-sources").exists());
}

#[test]
fn a_handout_shows_the_course_text_and_weights() {
    let workspace = TestWorkspace::empty();
    let course =
        format!("handout_text = 'Due on Friday.'\n[weights.stage1]\nempty-ring = 90\n{OVERRIDE}");
    workspace.write_file("course.toml", course);
    workspace.run_successfully("handout week1 --stage 1 --examples-only");
    let readme = workspace.read_file("week1/README.md");
    assert!(
        readme.contains("Due on Friday.") && readme.contains("| `empty-ring` | 50 |"),
        "{readme}"
    );
    workspace.run_successfully("handout autograder.zip --stage 1 --gradescope");
    let files = read_zip(&fs::read(workspace.get_path("autograder.zip")).unwrap());
    let course = files.get_text("grader/course.toml").unwrap();
    assert!(course.contains("empty-ring = 90") && !course.contains("Oral"), "{course}");
}

#[test]
#[ignore = "needs Landlock"]
fn a_start_from_the_reference_compiles_and_earns_only_what_it_inherits() {
    let workspace = TestWorkspace::empty();
    for number in [2, 3, 4, 5, 7, 8, 9] {
        let options = format!("--stage {number} --start-from-reference --examples-only");
        workspace.run_successfully(&format!("handout class/student {options}"));
        let row = &workspace.grade_class(&format!("--stage {number}")).grades[0];
        let expected = if [4, 5, 7].contains(&number) { 15 } else { 0 };
        assert!(
            row.note.contains("todo!()") && row.score <= 15 && row.score >= expected,
            "{row:?}"
        );
        fs::remove_dir_all(workspace.get_path("class/student")).unwrap();
    }
    let stderr = workspace.run_expecting_error("handout week6 --stage 6 --start-from-reference");
    assert!(stderr.contains("builds on no other"), "{stderr}");
}
