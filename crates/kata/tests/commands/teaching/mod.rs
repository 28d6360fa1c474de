//! `kata grade`.

mod class;
mod grading;
mod manual;
mod results;
#[cfg(target_os = "linux")]
mod sandbox;

use std::fs;

use grader::{Grades, Row};

use crate::support::TestWorkspace;

impl TestWorkspace {
    /// Grades the directory `class` into a fresh directory `out`.
    fn grade_class(&self, options: &str) -> Grades {
        let _ = fs::remove_dir_all(self.get_path("out"));
        self.run_successfully(&format!("grade class --out out {options}"));
        self.load_grades()
    }

    fn load_grades(&self) -> Grades {
        Grades::load(&self.get_path("out")).unwrap().unwrap()
    }
}

fn find_row<'a>(grades: &'a Grades, student: &str) -> &'a Row {
    grades.grades.iter().find(|row| row.student.label == student).unwrap()
}
