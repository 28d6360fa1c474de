//! The `--course` option of `kata handout` and `kata grade`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use grader::CourseConfig;

use crate::terminal::eprintln;

#[derive(clap::Args)]
pub struct CourseArgument {
    /// Your weights, hand-out text and overrides [default: course.toml, if it exists]
    #[arg(long = "course", value_name = "FILE")]
    path: Option<PathBuf>,
}

impl CourseArgument {
    /// Returns `course.toml` in the current directory, if it exists and `--course` is absent.
    pub fn find_default_file(&self) -> Option<&Path> {
        Some(Path::new("course.toml")).filter(|path| self.path.is_none() && path.exists())
    }

    pub fn load_config(&self) -> Result<Option<CourseConfig>> {
        if let Some(path) = self.find_default_file() {
            eprintln!("Using {}.", path.display());
        }
        self.path.as_deref().or(self.find_default_file()).map(CourseConfig::load).transpose()
    }
}
