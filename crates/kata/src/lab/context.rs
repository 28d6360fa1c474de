//! Selects, compiles and starts the code that an experiment measures.

use std::path::PathBuf;

use anyhow::{Context, Result};
use course::{FileTree, StageSpec};
use judge::Language;
use runner::{Attempt, Compilation, Compiler, Limits};

use crate::carry::replace_item;
use crate::generator::get_reference_source;
use crate::lab::config::LabConfig;
use crate::lab::measured_ring::{MeasuredRing, Timeouts};
use crate::lab::results::{CodeSource, ExperimentResult, MeasuredCode};
use crate::stages::get_reference_attempt;

/// Returns the root file of the learner's attempt at a stage, if the attempt passes.
type AttemptFinder = Box<dyn Fn(&StageSpec) -> Result<Option<PathBuf>>>;

pub struct Lab {
    pub config: LabConfig,
    /// Called only for the stages that an experiment needs. If `None`, references are measured.
    pub find_attempt: Option<AttemptFinder>,
    pub timeouts: Timeouts,
    pub compiler: Compiler,
}

impl Lab {
    pub fn new(config: LabConfig, compiler: Compiler) -> Lab {
        Lab { config, find_attempt: None, timeouts: Timeouts::default(), compiler }
    }

    /// Starts the attempt at `stage` if it passes, or else the reference. Records which in `result`.
    pub fn start_ring(&self, stage: u32, result: &mut ExperimentResult) -> Result<MeasuredRing> {
        let Some(find_attempt) = &self.find_attempt else {
            return self.start_reference(stage, None, result);
        };
        let spec = get_stage(stage)?;
        let (source, compilation) = match find_attempt(spec)? {
            Some(root_file) => {
                let attempt = Attempt::new(spec, root_file);
                (CodeSource::Attempt, self.compiler.compile(&attempt, &Limits::default())?)
            }
            None => (
                CodeSource::Fallback,
                self.compiler
                    .compile_files(spec, &get_reference_attempt(spec, self.compiler.language))?,
            ),
        };
        self.start_worker(MeasuredCode { stage, source }, compilation, result)
    }

    /// Starts the reference of `stage`. `position`, if given, replaces that function.
    pub fn start_reference(
        &self,
        stage: u32,
        position: Option<&str>,
        result: &mut ExperimentResult,
    ) -> Result<MeasuredRing> {
        let spec = get_stage(stage)?;
        let language = self.compiler.language;
        let reference = get_reference_source(spec, language);
        let source = match position {
            Some(code) if language == Language::Rust => replace_item(reference, "position", code),
            // In Python and JavaScript, a later definition replaces an earlier one.
            code => [reference, code.unwrap_or_default()].concat(),
        };
        let files = FileTree::from_iter([(language.source_path(), source)]);
        let compilation = self.compiler.compile_files(spec, &files)?;
        self.start_worker(
            MeasuredCode { stage, source: CodeSource::Reference },
            compilation,
            result,
        )
    }

    fn start_worker(
        &self,
        code: MeasuredCode,
        compilation: Compilation,
        result: &mut ExperimentResult,
    ) -> Result<MeasuredRing> {
        let program = compilation.result.with_context(|| {
            format!(
                "stage {} failed to compile in a release build (fix it, or pass --reference)",
                code.stage
            )
        })?;
        if !result.code.contains(&code) {
            result.code.push(code);
        }
        MeasuredRing::start(code, program, self.timeouts)
    }
}

fn get_stage(number: u32) -> Result<&'static StageSpec> {
    StageSpec::find(number).with_context(|| format!("the course has no stage {number}"))
}
