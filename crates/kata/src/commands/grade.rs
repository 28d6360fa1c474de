//! `kata grade`

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use course::StageSpec;
use course::store::write_atomically;
use grader::{
    Changes, Class, CourseConfig, FillResult, Gradebook, Grader, Grades, ProtectedCell,
    ResultsDirectory, SandboxMode, Settings, Student,
};
use judge::style::{BOLD, NEXT};
use judge::{escape_controls, pluralize};

use crate::course_file::CourseArgument;
use crate::enum_parser::build_enum_parser;
use crate::generator::load_toolchain;
use crate::stages;
use crate::terminal::{apply_style, eprint, eprintln, println, wrap, wrap_after};

const GRADEBOOK_FILE: &str = "gradebook.csv";

#[derive(clap::Args)]
pub struct Arguments {
    /// A download from Canvas or Moodle, a directory with an entry for each student, or one submission
    submissions: PathBuf,
    /// The stage to grade, or several: 1,2,3 [default: those of the results in --out]
    #[arg(long, value_delimiter = ',', value_parser = stages::parse)]
    stage: Vec<&'static StageSpec>,
    /// A new directory for the results, or an earlier run's, which is updated
    #[arg(long = "out", value_name = "DIR")]
    output_directory: PathBuf,
    /// Grade only this student, or name the author of one submission
    #[arg(long, value_name = "NAME")]
    student: Option<String>,
    #[command(flatten)]
    course: CourseArgument,
    /// Your CSV export from Canvas or Moodle, of which a filled copy is written
    #[arg(long, value_name = "FILE")]
    gradebook: Option<PathBuf>,
    /// The gradebook's column to fill: its title, part of that, or its id [default: the only assignment]
    #[arg(long, value_name = "TITLE", requires = "gradebook")]
    column: Option<String>,
    /// The column's maximum points [default: as in the gradebook]
    #[arg(long, requires = "gradebook")]
    points: Option<f64>,
    /// The kinds of cell to overwrite, for the students who are graded in this run
    #[arg(long, value_name = "KINDS", value_delimiter = ',', requires = "gradebook")]
    #[arg(value_parser = build_enum_parser(&ProtectedCell::ALL, ProtectedCell::as_str))]
    replace: Vec<ProtectedCell>,
    /// The seed of the random call sequences [default: that of the results in --out, or a fixed one]
    #[arg(long)]
    seed: Option<u64>,
    /// The timeout for compiling an attempt, and again for running it
    #[arg(long, value_name = "SECONDS", default_value_t = Settings::default().time_limit.as_secs())]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=86_400))]
    time_limit: u64,
    /// Run students' code without the sandbox: only in a container or virtual machine
    #[arg(long)]
    unconfined: bool,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let Arguments { submissions, output_directory, .. } = arguments;
    ensure!(
        !is_inside(output_directory, submissions),
        "{} would be read as a submission: name a directory outside {}",
        output_directory.display(),
        submissions.display()
    );
    let course = load_course(arguments)?;
    let gradebook =
        arguments.gradebook.as_ref().map(|path| load_gradebook(path, arguments)).transpose()?;
    let mut results = ResultsDirectory::open(output_directory)?;
    let settings = Settings {
        sandbox: if arguments.unconfined { SandboxMode::Disabled } else { SandboxMode::Strict },
        seed: arguments.seed.or(results.get_seed()).unwrap_or(Settings::default().seed),
        time_limit: Duration::from_secs(arguments.time_limit),
    };
    let stages = results.select_stages(&arguments.stage)?;
    let mut class = Class::open(submissions, stages[0], arguments.student.as_deref())?;
    results.identify_students(&mut class.students, arguments.student.as_deref())?;

    let grader = Grader::new(settings, || {
        eprintln!("Loading the libraries, which takes some seconds the first time.");
        load_toolchain(&stages)
    })?;
    let report_progress = |finished_count| print_progress(finished_count, class.students.len());
    let resumed_count =
        grader::grade_class(&grader, &class, &stages, &mut results, &report_progress)?;
    if resumed_count > 0 {
        println!(
            "Resumed an interrupted run, which had finished {}.",
            pluralize(resumed_count, "grade")
        );
    }
    let changes = results.finish_run(course, gradebook.as_ref())?;
    print_summary(&results.grades);
    print_changes(&changes);

    let gradebook_path = output_directory.join(GRADEBOOK_FILE);
    if let Some(gradebook) = gradebook {
        let labels: BTreeSet<&str> = class.students.iter().map(|student| &*student.label).collect();
        let can_replace = |student: &Student, kind| {
            arguments.replace.contains(&kind) && labels.contains(&*student.label)
        };
        let Grades { grades: rows, stages, .. } = &results.grades;
        let result = gradebook.fill_grades(rows, stages.len(), &can_replace);
        write_atomically(&gradebook_path, result.text.as_bytes())?;
        print_fill_result(&gradebook, &result, &gradebook_path);
    } else if gradebook_path.exists() && !changes.changed.is_empty() {
        println!(
            "\n{} lacks these changes: pass --gradebook to fill it again.",
            gradebook_path.display()
        );
    }

    let report_path = output_directory.join("report.html");
    let upload = match changes.feedback_archives[..] {
        [] => "The feedback is in feedback/.".to_owned(),
        [all] => format!("To return the feedback, upload {all}."),
        [all, changed, ..] => {
            format!("To return the feedback, upload {changed}, or {all} for the whole class.")
        }
    };
    println!("\n{}", wrap(&format!("Open {}. {upload}", report_path.display())));
    Ok(ExitCode::SUCCESS)
}

fn load_course(arguments: &Arguments) -> Result<Option<CourseConfig>> {
    if let Some(path) = arguments.course.find_default_file() {
        ensure!(
            !is_inside(path, &arguments.submissions),
            "{0} is among the submissions, so it may be a student's: to use it, pass --course {0}",
            path.display()
        );
    }
    arguments.course.load_config()
}

fn load_gradebook(path: &Path, arguments: &Arguments) -> Result<Gradebook> {
    let parse = |bytes| Gradebook::parse(bytes, arguments.column.as_deref(), arguments.points);
    let gradebook = fs::read(path).map_err(Into::into).and_then(parse);
    gradebook.with_context(|| format!("the gradebook {} cannot be filled", path.display()))
}

fn is_inside(inner: &Path, outer: &Path) -> bool {
    let inner = std::path::absolute(inner).unwrap_or_default();
    let existing = inner.ancestors().find_map(|path| path.canonicalize().ok());
    existing.zip(outer.canonicalize().ok()).is_some_and(|(inner, outer)| inner.starts_with(outer))
}

/// Rewrites one line in a terminal, and prints a line for each tenth of the class in a log.
fn print_progress(finished_count: usize, total: usize) {
    let is_last = finished_count == total;
    if io::stderr().is_terminal() {
        eprint!("\rGraded {finished_count} of {total}{}", if is_last { "\n" } else { "" });
    } else if is_last || (total > 20 && finished_count.is_multiple_of(total / 10)) {
        eprintln!("Graded {finished_count} of {total}");
    }
}

fn print_summary(grades: &Grades) {
    for stage in &grades.stages {
        let rows: Vec<_> = grades.grades.iter().filter(|row| row.stage == *stage).collect();
        let passed_count = rows.iter().filter(|row| row.passed).count();
        let title = apply_style(BOLD, format!("Stage {stage}"));
        println!("\n{title}: {passed_count} of {} passed, on seed {}.", rows.len(), grades.seed);
        let to_review = rows.iter().filter(|row| row.needs_review);
        let to_review = to_review.map(|row| format!("{}: {}", row.student.label, row.note));
        print_list("No verdict, so review these yourself:", &Vec::from_iter(to_review));
    }
    let outdated_count = grades.grades.iter().filter(|row| row.predates_rubric()).count();
    if outdated_count > 0 {
        let count = pluralize(outdated_count, "score");
        println!(
            "{}",
            wrap(&format!(
                "Kept {count} from before the rubric. To use one scale, grade the whole class again."
            ))
        );
    }
}

fn print_changes(changes: &Changes) {
    if changes.had_grades && changes.changed.is_empty() {
        println!("No grade changed.");
    }
    print_list("Changed:", &changes.changed);
    print_list(
        "The earlier grade stays, because the new submission has no verdict:",
        &changes.kept,
    );
    print_list("These overrides were not applied:", &changes.unmatched_overrides);
}

fn print_fill_result(gradebook: &Gradebook, result: &FillResult, path: &Path) {
    println!(
        "\n{}: {} in {:?}, out of {}.",
        apply_style(BOLD, path.display()),
        pluralize(result.filled_count, "grade"),
        gradebook.get_title(),
        gradebook.max_points
    );
    print_list("These cells were replaced:", &result.replaced);
    print_list("These cells were kept (--replace overwrites a kind):", &result.kept);
    print_list("No grade was entered for:", &result.skipped);
    print_list("In the gradebook, with no submission:", &result.absent);
}

fn print_list(heading: &str, items: &[String]) {
    if !items.is_empty() {
        println!("{}", apply_style(NEXT, heading));
    }
    for item in items {
        println!("{}", wrap_after("  - ", &escape_controls(item)));
    }
}
