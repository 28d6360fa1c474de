//! Grades a whole class, on every core.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread;

use anyhow::Result;
use course::StageSpec;

use crate::grader::Grader;
use crate::loader::Class;
use crate::results::ResultsDirectory;
use crate::sandbox::SandboxMode;

/// Grades every student at every stage into the journal of `results`, and returns the number of rows
/// that an interrupted run had already graded. `report_progress` receives the finished student count.
pub fn grade_class(
    grader: &Grader,
    class: &Class,
    stages: &[&StageSpec],
    results: &mut ResultsDirectory,
    report_progress: &(dyn Fn(usize) + Sync),
) -> Result<usize> {
    let (seed, is_sandboxed) =
        (grader.settings.seed, grader.settings.sandbox != SandboxMode::Disabled);
    results.begin_run(seed, is_sandboxed)?;
    let results = &*results;
    let [next_index, finished_count, resumed_count] = [0; 3].map(AtomicUsize::new);

    let grade_student = |index: usize| -> Result<()> {
        let (student, submission) = (&class.students[index], class.read_submission(index));
        let mut hasher = DefaultHasher::new();
        let files = submission.as_ref().ok().map(|submission| &submission.files);
        (files, seed, student.late, &student.upload_path, env!("CARGO_PKG_VERSION"))
            .hash(&mut hasher);
        for stage in stages {
            if results.journal.resume_row(&(student.label.clone(), stage.number), hasher.finish()) {
                resumed_count.fetch_add(1, Relaxed);
                continue;
            }
            let (mut row, sources) = grader.grade_stage(stage, &submission);
            row.student.clone_from(student);
            results.write_sources(&row, &sources)?;
            results.journal.append_row(row, hasher.finish())?;
        }
        Ok(())
    };
    let grade_remaining = || -> Result<()> {
        loop {
            let index = next_index.fetch_add(1, Relaxed);
            if index >= class.students.len() {
                return Ok(());
            }
            grade_student(index)?;
            report_progress(finished_count.fetch_add(1, Relaxed) + 1);
        }
    };
    thread::scope(|scope| {
        let threads: Vec<_> =
            (0..runner::get_core_count()).map(|_| scope.spawn(grade_remaining)).collect();
        threads.into_iter().try_for_each(|thread| thread.join().expect("no grading thread panics"))
    })?;
    Ok(resumed_count.into_inner())
}
