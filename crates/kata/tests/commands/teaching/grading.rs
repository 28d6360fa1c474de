use std::fs;

use course::StageSpec;
use grader::CriterionStatus;

use super::{class, find_row};
use crate::support::TestWorkspace;
use crate::support::fixtures::MODULO;

fn assert_expected_rows(students: &[usize], options: &str) {
    let workspace = TestWorkspace::empty();
    class::write_class(&workspace.get_path("class"), students).unwrap();
    workspace.grade_class(&format!("--stage 3 {options}"));
    let table = workspace.read_file("out/grades.csv");
    let lines: Vec<&str> = table.lines().collect();
    assert_eq!(lines[0], "student,stage,passed,score,mistake,note,late,name");
    assert_eq!(lines.len(), students.len() + 1);
    for (&student, line) in students.iter().zip(&lines[1..]) {
        assert!(
            class::is_expected_row(student, line),
            "{:?}: {line}",
            class::get_attempt_kind(student)
        );
    }
}

#[test]
fn a_few_students_get_correct_rows() {
    assert_expected_rows(&[2, 3, 9, 11, 19], "--unconfined");
}

#[test]
#[ignore = "needs Landlock"]
fn every_kind_of_attempt_gets_the_expected_row() {
    assert_expected_rows(&Vec::from_iter(0..50), "");
}

#[test]
#[ignore = "needs Landlock"]
fn at_every_stage_the_reference_scores_100_and_the_stub_0() {
    let workspace = TestWorkspace::empty();
    for stage in StageSpec::all() {
        let directory = format!("katas/{}/src", stage.get_package_name());
        workspace.write_reference(stage.number, &format!("class/right/{directory}"));
        workspace.write_file(&format!("class/stub/{directory}/lib.rs"), stage.get_rust_stub());
    }
    let numbers: Vec<String> =
        StageSpec::all().iter().map(|stage| stage.number.to_string()).collect();
    let grades = workspace.grade_class(&format!("--stage {}", numbers.join(",")));
    let actual =
        grades.grades.iter().map(|row| (&*row.student.label, row.stage, row.passed, row.score));
    let all = |student, score| {
        StageSpec::all().iter().map(move |stage| (student, stage.number, score > 0, score))
    };
    assert_eq!(Vec::from_iter(actual), Vec::from_iter(all("right", 100).chain(all("stub", 0))));
}

#[test]
#[ignore = "needs Landlock"]
fn what_compiles_under_cargo_compiles_here() {
    let workspace = TestWorkspace::empty();
    let uses_cargo = r#"#![deny(warnings)]
        #![doc = include_str!("../README.md")]
        pub const ABOUT: [&str; 3] =
            [env!("CARGO_PKG_NAME"), env!("CARGO_PKG_VERSION"), env!("CARGO_MANIFEST_DIR")];
        #[cfg(test)]
        mod tests_that_were_not_handed_in;
    "#;
    workspace.write_file("class/cargo.rs", format!("{uses_cargo}{}", MODULO));
    workspace.write_file("class/windows.rs", format!("\u{feff}{}", MODULO.replace('\n', "\r\n")));
    let log = "std::fs::write(\"log.txt\", label).unwrap(); println!(\"{label}\"); u32::from_be";
    workspace.write_file("class/logs.rs", MODULO.replace("u32::from_be", log));
    workspace.write_file("class/borrows/shared/hash.rs", MODULO);
    let root = "#[path = \"../../shared/hash.rs\"] mod hash; pub use hash::{ModuloHash, position};";
    workspace.write_file("class/borrows/stage1/src/lib.rs", root);
    for row in workspace.grade_class("--stage 1").grades {
        assert!(
            row.passed,
            "{}",
            workspace.read_file(&format!("out/{}", row.student.feedback_path))
        );
    }
}

#[test]
#[ignore = "needs Landlock"]
fn a_regrade_repeats_the_original() {
    let workspace = TestWorkspace::empty();
    class::write_class(&workspace.get_path("class"), &[1, 3]).unwrap();
    assert_eq!(workspace.grade_class("--stage 3"), workspace.grade_class("--stage 3"));
}

#[test]
#[ignore = "needs Landlock and taskset"]
fn on_one_core_races_are_not_assessed() {
    let workspace = TestWorkspace::empty();
    workspace.write_reference(6, "class/right");
    let mut taskset = workspace.create_command("taskset", "--cpu-list 0");
    taskset.arg(env!("CARGO_BIN_EXE_kata")).args("grade class --stage 6 --out out".split(' '));
    assert!(taskset.output().unwrap().status.success());
    let row = &workspace.load_grades().grades[0];
    let races = row.criteria.iter().find(|criterion| criterion.id == "atomic-reads").unwrap();
    assert_eq!((row.score, races.status), (100, CriterionStatus::NotAssessed));
    assert!(races.evidence[0].contains("core") && row.note.contains("core"), "{row:?}");
    assert!(workspace.read_file("out/feedback/right.txt").contains(&races.evidence[0]));
}

#[test]
#[cfg(unix)]
fn names_and_output_stay_text() {
    let workspace = TestWorkspace::empty();
    workspace.write_file("class/=1+1;@A1/notes\u{1b}[2J.pdf", "");
    workspace.write_file("class/<b>\u{1b}[2J.rs", "compile_error!(\"<script>\u{1b}[2J\");");
    let stdout = workspace.run_successfully("grade class --stage 1 --out out --unconfined");
    let (table, page) =
        (workspace.read_file("out/grades.csv"), workspace.read_file("out/report.html"));
    assert!(table.contains("\n'=1+1;'@A1,1,false,0,no-source,"), "{table}");
    assert!(page.contains("&lt;b&gt;") && page.contains("&lt;script&gt;"), "{page}");
    assert!(!page.contains("<b>") && !page.contains("<script"), "{page}");
    assert!(stdout.contains(r"notes\u{1b}[2J.pdf"), "{stdout}");
    for text in [stdout, table, page, workspace.read_file("out/feedback/b-2J.txt")] {
        assert!(!text.contains('\u{1b}'), "{text}");
    }
}

#[test]
fn mistakes_in_the_command_are_refused_before_any_grading() {
    let workspace = TestWorkspace::empty();
    workspace.write_file("class/student-01.rs", "");
    workspace.write_file("used/grades.csv", "mine");
    workspace.write_file("corrupt.zip", "");
    workspace.write_file("course.toml", "");
    fs::create_dir(workspace.get_path("nobody")).unwrap();
    for (arguments, reason) in [
        ("missing --out out", "failed to open missing"),
        ("nobody --out out", "no submissions in nobody"),
        ("corrupt.zip --out out", "failed to read corrupt.zip as a zip"),
        (". --out ../out", "course.toml is among the submissions"),
        ("class --out used", "used is not empty"),
        ("class --out class/out", "would be read as a submission"),
        ("class --out out --gradebook used/grades.csv", "give --column"),
    ] {
        let stderr = workspace.run_expecting_error(&format!("grade --stage 1 {arguments}"));
        assert!(stderr.contains(reason), "{stderr}");
    }
    assert_eq!(workspace.read_file("used/grades.csv"), "mine");
}

#[test]
#[ignore = "needs Landlock"]
fn undecodable_or_misdirected_source_needs_review() {
    let workspace = TestWorkspace::empty();
    workspace.write_file("class/latin.rs", [b"// caf\xe9\n", MODULO.as_bytes()].concat());
    workspace.write_file(
        "class/wide.rs",
        Vec::from_iter(format!("\u{feff}{}", MODULO).encode_utf16().flat_map(u16::to_le_bytes)),
    );
    workspace.write_file("class/ahead.rs", class::CORRECT_SOURCE);
    workspace.write_file("class/typo.rs", MODULO.replace("fn get_node", "fn get"));
    let grades = workspace.grade_class("--stage 1");
    let found = ["latin", "ahead", "typo"].map(|name| &*find_row(&grades, name).mistake);
    assert_eq!(found, ["unreadable", "no-source", "compile-error"]);
    assert_eq!(find_row(&grades, "wide").mistake, "unreadable");
}
