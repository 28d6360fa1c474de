//! `kata handout`

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::slice;

use anyhow::{Context, Result, ensure};
use clap::ArgGroup;
use course::{FileTree, StageSpec};

use super::init::write_new_directory;
use crate::course_file::CourseArgument;
use crate::terminal::{println, wrap};
use crate::{assignment, generator, stages};

#[derive(clap::Args)]
#[command(group = ArgGroup::new("stages").required(true))]
pub struct Arguments {
    /// A new or empty directory, or a new file that ends in .zip
    #[arg(value_name = "OUT")]
    output_path: PathBuf,
    /// Include only this stage
    #[arg(long, group = "stages", value_parser = stages::parse)]
    stage: Option<&'static StageSpec>,
    /// Include every stage up to this one
    #[arg(long, value_name = "STAGE", group = "stages", value_parser = stages::parse)]
    through: Option<&'static StageSpec>,
    /// Test only the brief's signatures and examples
    #[arg(long)]
    examples_only: bool,
    /// Write a Gradescope autograder instead, which is not for students
    #[arg(long, conflicts_with = "examples_only")]
    gradescope: bool,
    /// Start from the reference solution of the stage that this one builds on
    #[arg(long, conflicts_with_all = ["through", "gradescope"])]
    start_from_reference: bool,
    #[command(flatten)]
    course: CourseArgument,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let output_path = &arguments.output_path;
    let name = judge::escape_controls(&output_path.to_string_lossy());
    let has_extension = |extension: &str| {
        output_path.extension().is_some_and(|it| it.eq_ignore_ascii_case(extension))
    };
    let is_zip = has_extension("zip");
    ensure!(is_zip || !arguments.gradescope, "Gradescope takes a zip: end {name} with .zip");
    let is_tar = ["tar", "gz", "tgz"].into_iter().any(has_extension);
    ensure!(!is_tar, "a hand-out is a directory or a zip: end {name} with .zip");
    ensure!(!is_zip || !output_path.exists(), "{name} already exists: choose another name");

    let course = arguments.course.load_config()?.unwrap_or_default();
    let stages = match arguments.through {
        Some(last) => &StageSpec::all()[..last.number as usize],
        None => slice::from_ref(arguments.stage.expect("clap requires --stage or --through")),
    };
    let (stage_range, archive_directory) = match stages {
        [StageSpec { number: first, .. }, .., StageSpec { number: last, .. }] => {
            (format!("stages {first} to {last}"), format!("hash-ring-stages-{first}-to-{last}"))
        }
        _ => (
            format!("stage {}", stages[0].number),
            format!("hash-ring-{}", stages[0].get_package_name()),
        ),
    };
    let (mut files, description) = if arguments.gradescope {
        let description = "a Gradescope autograder. Upload it to an assignment worth 100 points, \
                           and keep it from students";
        (generator::generate_autograder(stages), description)
    } else if arguments.examples_only {
        (generator::generate_examples_handout(stages)?, "with signatures and examples only")
    } else {
        (generator::generate_handout(stages)?, "with recorded checks and hints")
    };
    if arguments.gradescope {
        assignment::add_weights(&mut files, &course)?;
    } else {
        assignment::add_course_material(&mut files, stages, &course);
    }
    if arguments.start_from_reference {
        assignment::start_from_reference(&mut files, &stages[0])?;
    }

    if is_zip {
        if !arguments.gradescope {
            // Unpacking must not overwrite the work on another hand-out.
            let workspace = std::mem::take(&mut files);
            files.insert_directory(&archive_directory, workspace);
        }
        write_zip(&files, output_path).with_context(|| format!("failed to write {name}"))?;
    } else {
        write_new_directory(&files, output_path)?;
    }
    println!("{}", wrap(&format!("Wrote {name}: {stage_range}, {description}.")));
    if !arguments.gradescope && stages.iter().any(StageSpec::is_testing) {
        let warning = "Stage 11 tests a given ring, so this hand-out must contain one. It reveals \
                       stages 1 to 3: distribute it after they are due.";
        println!("{}", wrap(warning));
    }
    Ok(ExitCode::SUCCESS)
}

fn write_zip(files: &FileTree, path: &Path) -> Result<()> {
    let archive = generator::create_zip(files)?;
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    Ok(File::create_new(path)?.write_all(&archive)?)
}
