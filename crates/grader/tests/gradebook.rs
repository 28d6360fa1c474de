use grader::{FillResult, Gradebook, LmsId, ProtectedCell, Row, Student};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rstest::rstest;

const CANVAS: &str = include_str!("data/canvas.csv");
const MOODLE: &str = include_str!("data/moodle.csv");
const GROUPS: &str = "Identifier,Full name,Status,Group,Grade,Maximum grade
Participant 1,One Student,Submitted,Team A,,10
Participant 2,Two Student,Submitted,Team A,,10
Participant 3,Three Student,Submitted,Team B,,10
Participant 4,Four Student,Submitted,Team B,,10
";

fn create_row(name: &str, lms_id: impl Into<Option<LmsId>>, score: u32) -> Row {
    let (label, download_name, lms_id) = (name.to_owned(), name.to_owned(), lms_id.into());
    Row {
        student: Student { label, download_name, lms_id, ..Student::default() },
        stage: 3,
        score,
        ..Row::default()
    }
}

fn fill_gradebook(text: &str, column: Option<&str>, rows: &[Row]) -> FillResult {
    Gradebook::parse(text.into(), column, None).unwrap().fill_grades(rows, 1, &|_, _| false)
}

fn create_first_student_row() -> [Row; 1] {
    [create_row("studentone", LmsId::Canvas(101), 100)]
}

#[rstest]
#[case::as_exported(|text: &str| text.to_owned())]
#[case::crlf(|text: &str| text.replace('\n', "\r\n"))]
#[case::byte_order_mark(|text: &str| format!("\u{feff}{text}"))]
#[case::semicolons(|text: &str| text.replace(',', ";").replace("\"Student;", "\"Student,"))]
#[case::tabs(|text: &str| text.replace(',', "\t"))]
#[case::upper_case(|text: &str| text.to_uppercase())]
#[case::ids_as_decimals(|text: &str| text.replace(",101,", ",101.0,"))]
#[case::column_in_front(|text: &str| text.lines().map(|line| format!("x,{line}\n")).collect())]
#[case::title(|text: &str| format!("Grades,Spring (2025)\n\n{text}"))]
#[case::empty_rows(|text: &str| text.replace('\n', "\n\n,,,,,,,\n"))]
#[case::no_last_line_break(|text: &str| text.trim_end().to_owned())]
#[case::split_names(|text: &str| {
    let text = text.replace("Student,ID", "LastName,FirstName,ID").replace("Possible,", "Possible,,");
    text.replace("Student, ", "Student\",\"")
})]
fn only_the_grades_change(#[case] resave: fn(&str) -> String) {
    let rows = [
        create_row("studentone", LmsId::Canvas(101), 100),
        create_row("twostudent", LmsId::Canvas(102), 61),
        create_row("unknown", LmsId::Canvas(999), 0),
        Row { needs_review: true, ..create_row("studentthree", LmsId::Canvas(103), 0) },
    ];
    let result = fill_gradebook(&resave(CANVAS), Some("ring"), &rows);
    assert_eq!(
        result.text,
        resave(&CANVAS.replace("9.00,,", "9.00,20,").replace("7.50,,", "7.50,12.2,"))
    );
    assert_eq!(
        result.skipped,
        ["unknown: not found in the gradebook", "studentthree: has no verdict"]
    );
    assert_eq!((result.filled_count, result.absent.len()), (2, 1));
}

#[rstest]
#[case("EX", ProtectedCell::Excused)]
#[case("N/A", ProtectedCell::Unassigned)]
#[case("\"12.50\"", ProtectedCell::Filled)]
#[case("0", ProtectedCell::Filled)]
fn a_protected_cell_is_replaced_only_on_request(
    #[case] cell: &str,
    #[case] kind: ProtectedCell,
    #[values("\n", "\r\n", "")] line_ending: &str,
) {
    let render = |cell| {
        format!("Student,ID,Ring (1)\r\nPoints Possible,,5\r\nStudent One,101,{cell}{line_ending}")
    };
    let gradebook = Gradebook::parse(render(cell).into(), None, None).unwrap();
    let kept = gradebook.fill_grades(&create_first_student_row(), 1, &|_, other| other != kind);
    assert_eq!((kept.text, kept.kept.len(), kept.filled_count), (render(cell), 1, 0));
    let replaced = gradebook.fill_grades(&create_first_student_row(), 1, &|_, other| other == kind);
    assert_eq!((replaced.text, replaced.replaced.len()), (render("5"), 1));
}

#[test]
fn moodle_keeps_a_locked_record_and_an_existing_comment() {
    let rows = [
        create_row("Zoe\u{308} Student", LmsId::Moodle(11), 100),
        create_row("Same Name", LmsId::Moodle(13), 50),
    ];
    let locked = MOODLE.replace("submission\",,50.00,Yes", "submission\",,50.00,No");
    let result = fill_gradebook(&locked, None, &rows);
    assert_eq!(result.text, locked.replace("grading\",,", "grading\",50,"));
    assert_eq!(result.kept, ["Zoë Student (comment)", "Same Name: \"\" → 25 (locked)"]);
}

#[test]
fn moodle_comments_are_escaped_html() {
    let row =
        Row { note: "<b>\"a\", b".to_owned(), ..create_row("Same Name", LmsId::Moodle(13), 50) };
    let expected = ",25,50.00,Yes,\"Stage 3: 50 out of 100<br>Note: &lt;b&gt;\"\"a\"\", b\"";
    assert!(fill_gradebook(MOODLE, None, &[row]).text.trim_end().ends_with(expected));
}

#[rstest]
#[case::english(|text: &str| text.to_owned(), "Grade")]
#[case::german(
    |text: &str| {
        let header = "ID,Vollständiger Name,Status,Gruppe,Bewertung,Bestwertung\n";
        header.to_owned() + &text.split_once('\n').unwrap().1.replace("Participant ", "Teilnehmer/in")
    },
    "Bewertung"
)]
fn moodle_groups_are_matched_by_name_and_people_by_id(
    #[case] translate: fn(&str) -> String,
    #[case] column: &str,
) {
    let gradebook = Gradebook::parse(translate(GROUPS).into(), Some(column), Some(10.0)).unwrap();
    let fill = |rows: &[Row]| gradebook.fill_grades(rows, 1, &|_, _| false).text;
    let groups =
        [create_row("Team A", LmsId::Moodle(3), 100), create_row("Team B", LmsId::Moodle(1), 0)];
    assert_eq!(fill(&groups), translate(&GROUPS.replace("A,,", "A,10,").replace("B,,", "B,0,")));
    let person = [create_row("One Student", LmsId::Moodle(1), 100)];
    assert_eq!(fill(&person), translate(&GROUPS.replacen("A,,", "A,10,", 1)));
}

#[rstest]
#[case(MOODLE, None, create_row("Team A", LmsId::Moodle(13), 1), "id 13 is \"Same Name\"")]
#[case(CANVAS, Some("Ring"), create_row("studenttwo", LmsId::Canvas(101), 1), "another name")]
#[case(CANVAS, Some("Ring"), create_row("anon_101", LmsId::CanvasAnonymous("101".into()), 1), "anonymous")]
#[case(MOODLE, None, create_row("Same Name", None, 1), "matches more than one record")]
#[case(&CANVAS.replace("s01,", "s,01,"), Some("Ring"), create_row("Student One", None, 1), "numbers of cells")]
fn an_uncertain_match_gets_no_grade(
    #[case] text: &str,
    #[case] column: Option<&str>,
    #[case] row: Row,
    #[case] reason: &str,
) {
    let result = fill_gradebook(text, column, &[row]);
    assert_eq!(result.text, text);
    assert!(result.skipped[0].contains(reason), "{result:?}");
}

#[test]
fn two_submissions_for_one_record_get_no_grade() {
    let rows = [create_row("student-01", None, 1), create_row("one_student", None, 2)];
    let result = fill_gradebook(CANVAS, Some("Ring"), &rows);
    assert_eq!((result.text.as_str(), result.skipped.len()), (CANVAS, 2));
}

#[test]
fn an_anonymous_worksheet_is_matched_by_participant() {
    let text = "Identifier,Status,Grade,Maximum grade\nParticipant 5,Submitted,,10\n";
    let result = fill_gradebook(text, None, &[create_row("Participant_5", LmsId::Moodle(5), 50)]);
    assert_eq!(result.text, text.replace(",,", ",5,"));
}

#[test]
fn pasted_code_does_not_change_the_separator() {
    let code = "\tlet a = 1; let b = 2; let c = 3; let d = 4;\n".repeat(40);
    let text = MOODLE.replace("twice", &code);
    let result = fill_gradebook(&text, None, &[create_row("Zoë Student", LmsId::Moodle(11), 100)]);
    assert_eq!(result.text, text.replace("grading\",,", "grading\",50,"));
}

#[test]
fn a_decimal_comma_is_kept() {
    let text = CANVAS.replace("20.00", "\"20,00\"");
    let result = fill_gradebook(&text, Some("Ring"), &[create_row("student-02", None, 61)]);
    assert_eq!(result.text, text.replace("7.50,,", "7.50,\"12,2\","));
}

#[rstest]
fn a_column_is_selected_by_part_of_its_title_or_by_its_id(
    #[values("Week 3", "503", "VNODES")] column: &str,
) {
    let text = "Student,ID,Week 30 (3),Week 3: vnodes (503),Week 3 Current Score\nA,1,,,\n";
    let gradebook = Gradebook::parse(text.into(), Some(column), Some(1.0)).unwrap();
    assert_eq!(gradebook.get_title(), "Week 3: vnodes (503)");
}

#[rstest]
#[case(CANVAS.into(), None, r#"give --column with one of "Modulo (501)", "Ring (502)""#)]
#[case(CANVAS.into(), Some("Rings"), r#"no column "Rings", only "Student", "ID""#)]
#[case(CANVAS.replace("Modulo", "Ring 1").replace("Ring (", "Ring 2 (").into(), Some("Ring"), "give --column")]
#[case(CANVAS.into(), Some("Current Score"), "give --points")]
#[case(CANVAS.replace("20.00", "\"1,000\"").into(), Some("Ring"), "give --points")]
#[case(MOODLE.replacen("50.00", "5.00", 1).into(), None, "give --points")]
#[case(GROUPS.replace("Maximum grade", "Scale").replace("10", "\"Fail\nPass\"").into(), None, "a scale (Fail, Pass)")]
#[case(GROUPS.replace("Maximum grade", "Skala").replace("10", "\"Fail\nPass\"").into(), None, "a scale (Fail, Pass)")]
#[case("Grade,Maximum grade\n,10\n".into(), None, "no column names the students")]
#[case("S\0t\0".into(), None, "save it as CSV in UTF-8")]
#[case(b"Student,ID,Ring (1)\nZo\xeb,1,\n".into(), None, "Windows-1252")]
#[case("\n".into(), None, "it is empty")]
fn rejects_a_gradebook_that_cannot_be_filled(
    #[case] bytes: Vec<u8>,
    #[case] column: Option<&str>,
    #[case] reason: &str,
) {
    let error = Gradebook::parse(bytes, column, None).err().unwrap().to_string();
    assert!(error.contains(reason), "{error}");
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn only_the_empty_target_cells_of_graded_students_change(
        records in prop::collection::vec(
            (["[a-zé,;\t\"\r\n ]{0,12}"; 2], "|EX|N/A|7", prop::option::of(0..=100u32)),
            1..6,
        ),
        separator in "[,;\t]",
        line_ending in "\r?\n",
    ) {
        let mut input = ["Student", "ID", "Notes", "Ring (1)", "More"].join(&separator);
        let mut expected = input.clone();
        let mut rows = Vec::new();
        for (id, (other_cells, cell, score)) in (0..).zip(&records) {
            let name = format!("name{id}");
            let [left, right] =
                other_cells.each_ref().map(|cell| format!("\"{}\"", cell.replace('"', "\"\"")));
            let render = |cell: &str| [&name, &id.to_string(), &left, cell, &right].join(&separator);
            let new_cell = score.filter(|_| cell.is_empty()).map(|score| score.to_string());
            input += &format!("{line_ending}{}", render(cell));
            expected += &format!("{line_ending}{}", render(new_cell.as_ref().unwrap_or(cell)));
            rows.extend(score.map(|score| create_row(&name, LmsId::Canvas(id), score)));
        }
        let gradebook = Gradebook::parse(input.into(), None, Some(100.0)).unwrap();
        prop_assert_eq!(gradebook.fill_grades(&rows, 1, &|_, _| false).text, expected);
    }
}
