//! Opens a stage, starting from the code of the stage that it builds on.

use std::fs;

use anyhow::{Context, Result, ensure};
use course::{FileTree, StageSpec};
use judge::Language;
use toml_edit::{DocumentMut, value};

use crate::carry::{self, CarriedCode, CarryScope, TestPolicy};
use crate::check::own_tests::{self, TestReport};
use crate::check::{self, Outcome};
use crate::invocation::get_program_name;
use crate::stage_files::{has_stub, is_editor_backup, is_source};
use crate::stage_status::StageStatus;
use crate::workspace::Workspace;
use crate::{attempts, progress, stages};

/// The files that each stage's crate has a version of, and that are not code to carry.
const GENERATED_PATHS: [&str; 2] = ["Cargo.toml", "tests/check.rs"];
const UNCHANGED_MESSAGE: &str = "Your code is as you left it.";

/// Makes `stage` the current one, and returns messages that describe what was done.
pub fn open_stage(
    workspace: &Workspace,
    stage: &StageSpec,
    from_solution: bool,
) -> Result<Vec<String>> {
    let number = stage.number;
    let base = stage.builds_on.and_then(StageSpec::find);
    ensure!(
        base.is_some() || !from_solution,
        "stage {number} builds on no other, so open it without --from-solution"
    );
    let is_untouched = has_stub(&workspace.scan_stage(stage)?, stage, workspace.language);
    let messages = match base {
        Some(base) if from_solution => {
            let reference = stages::get_reference_attempt(base, workspace.language);
            let description = format!("Stage {}'s reference", base.number);
            StageUpgrade::new(workspace, stage, base, description, reference)?.run()?
        }
        Some(base) if has_learner_code(workspace, base)? => {
            let description = format!("Your code from stage {}", base.number);
            let files = read_carried_files(workspace, base)?;
            let upgrade = StageUpgrade::new(workspace, stage, base, description, files)?;
            if upgrade.has_no_learner_code() {
                let is_failing =
                    matches!(StageStatus::load(workspace, base)?, StageStatus::Failing { .. });
                let warning =
                    is_failing.then(|| format!("Stage {} does not pass yet.", base.number));
                upgrade.run()?.into_iter().chain(warning).collect()
            } else {
                vec![UNCHANGED_MESSAGE.into()]
            }
        }
        _ if !is_untouched => vec![UNCHANGED_MESSAGE.into()],
        None => vec![format!("Stage {number} starts from its stub.")],
        Some(base) => {
            let mut message = format!(
                "It builds on stage {}, which has no code of yours. Start from the stub",
                base.number
            );
            if !workspace.is_handout() {
                let command = format!("{} next {number} --from-solution", get_program_name());
                message += &format!(", or from that stage's reference with `{command}`");
            }
            vec![message + "."]
        }
    };
    progress::set_current_stage(workspace, stage)?;
    Ok(messages)
}

fn has_learner_code(workspace: &Workspace, stage: &StageSpec) -> Result<bool> {
    let files = workspace.scan_stage(stage)?;
    Ok(!files.is_empty() && !has_stub(&files, stage, workspace.language))
}

/// Reads the code, the tests and the manifest of `stage`.
fn read_carried_files(workspace: &Workspace, stage: &StageSpec) -> Result<FileTree> {
    let (directory, language) = (workspace.get_stage_directory(stage), workspace.language);
    let is_carried = |path: &&str| {
        let is_test = path.starts_with("tests/") || *path == language.test_path();
        (is_source(path, language) || is_test || *path == "Cargo.toml") && !is_editor_backup(path)
    };
    let read_file = |path: &str| {
        let contents = fs::read(directory.join(path))
            .with_context(|| format!("failed to read {}", directory.join(path).display()))?;
        Ok((path.to_owned(), contents))
    };
    workspace.scan_stage(stage)?.paths().filter(is_carried).map(read_file).collect()
}

struct StageUpgrade<'a> {
    workspace: &'a Workspace,
    stage: &'a StageSpec,
    base: &'a StageSpec,
    /// How messages refer to `base_files`.
    description: String,
    base_files: FileTree,
    /// The files of `stage` that an earlier, perhaps interrupted, run of this upgrade wrote.
    leftover_files: FileTree,
    /// The other files of `stage`.
    existing_files: FileTree,
}

impl<'a> StageUpgrade<'a> {
    fn new(
        workspace: &'a Workspace,
        stage: &'a StageSpec,
        base: &'a StageSpec,
        description: String,
        base_files: FileTree,
    ) -> Result<StageUpgrade<'a>> {
        let base_code = base_files.filter(|path| !GENERATED_PATHS.contains(&path));
        let results = [TestPolicy::Keep, TestPolicy::Drop]
            .map(|policy| carry_code(&base_code, base, stage, workspace.language, policy));
        let files = workspace.scan_stage(stage)?;
        let is_leftover = |path: &str| {
            results.iter().flatten().any(|carried| carried.files.get(path) == files.get(path))
        };
        let leftover_files = files.filter(is_leftover);
        let existing_files = files.filter(|path| !is_leftover(path));
        Ok(StageUpgrade {
            workspace,
            stage,
            base,
            description,
            base_files,
            leftover_files,
            existing_files,
        })
    }

    fn has_no_learner_code(&self) -> bool {
        let language = self.workspace.language;
        has_stub(&self.existing_files, self.stage, language)
            || !self.existing_files.paths().any(|path| is_source(path, language))
    }

    /// Carries the code in and compiles it. Retries without the learner's tests if only they fail
    /// to compile, and falls back to the stub if the library does.
    fn run(&self) -> Result<Vec<String>> {
        let (workspace, stage, language) = (self.workspace, self.stage, self.workspace.language);
        let is_retained = |path: &str| {
            GENERATED_PATHS.contains(&path)
                || self.existing_files.contains(path) && !is_source(path, language)
        };
        let base_code = self.base_files.filter(|path| !is_retained(path));

        let mut save_messages = Vec::new();
        let mut written_files = self.leftover_files.clone();
        let mut write_stage = |files: FileTree| -> Result<()> {
            let should_remove = |path: &str| {
                is_source(path, language) || written_files.contains(path) && !is_retained(path)
            };
            save_messages.extend(attempts::replace_stage(
                workspace,
                stage,
                &files,
                should_remove,
                &written_files,
                "next",
            )?);
            written_files = files;
            Ok(())
        };
        let mut test_policy = TestPolicy::Keep;
        let failure_reason = loop {
            let carried = match carry_code(&base_code, self.base, stage, language, test_policy) {
                Ok(carried) => carried,
                Err(reason) => break reason,
            };
            let mut files = carried.files.clone();
            files.extend(self.carry_manifest().map(|manifest| ("Cargo.toml", manifest)));
            write_stage(files)?;

            let outcome = check::check_stage(workspace, stage)
                .context("the code was carried over, but checking it failed")?;
            if let Outcome::CompileError(_, errors) = outcome {
                let first_error =
                    crate::terminal::strip_styles(errors.lines().next().unwrap_or_default());
                let verb = language.select(["compile", "load", "load"]);
                break format!("it would not {verb} there ({first_error})");
            }
            if language != Language::Rust
                || test_policy == TestPolicy::Drop
                || self.do_tests_compile()?
            {
                return Ok([self.describe_result(&carried), save_messages].concat());
            }
            test_policy = TestPolicy::Drop;
        };

        let copy_directory = format!("from-{}", self.base.get_package_name());
        let mut files = FileTree::from_iter([(language.source_path(), stage.get_stub(language))]);
        files.insert_directory(&copy_directory, base_code);
        write_stage(files)?;
        let message = format!(
            "{} could not be carried in, as {failure_reason}. So the stub stays, and that code is \
             beside it in katas/{}/{copy_directory}, to copy from.",
            self.description,
            stage.get_package_name()
        );
        Ok([vec![message], save_messages].concat())
    }

    fn do_tests_compile(&self) -> Result<bool> {
        Ok(!matches!(
            own_tests::run_stage_tests(self.workspace, self.stage, &Default::default())?,
            Some(TestReport::CompileError(_))
        ))
    }

    /// Returns the base stage's manifest under the new package name, if it is valid TOML and the
    /// learner modified only that manifest of the two.
    fn carry_manifest(&self) -> Option<String> {
        let is_modified = |files: &FileTree, stage: &StageSpec| {
            let generated = stage.generate_manifest().to_string();
            files.get_text("Cargo.toml").is_some_and(|text| text.lines().ne(generated.lines()))
        };
        let mut manifest: DocumentMut = self.base_files.get_text("Cargo.toml")?.parse().ok()?;
        *manifest.get_mut("package")?.get_mut("name")? = value(self.stage.get_package_name());
        (is_modified(&self.base_files, self.base) && !is_modified(&self.existing_files, self.stage))
            .then(|| manifest.to_string())
    }

    fn describe_result(&self, carried: &CarriedCode) -> Vec<String> {
        let description = &self.description;
        let mut messages = vec![match CarryScope::from_stages(self.base, self.stage) {
            CarryScope::WholeCrate => format!("{description} is carried in."),
            CarryScope::PositionFunction => format!("{description} provides `position`."),
            CarryScope::Submodule if self.workspace.language != Language::Rust => {
                format!("{description} is carried in, above the new class, to use as you need.")
            }
            CarryScope::Submodule => {
                format!("{description} is carried in as the module `ring`, to extend as you need.")
            }
        }];
        if !carried.added_stubs.is_empty() {
            let names = format_names(&carried.added_stubs);
            messages.push(format!("To write: {names}. The brief may change the rest too."));
        }
        if !carried.dropped_tests.is_empty() {
            let names = format_names(&carried.dropped_tests);
            messages.push(format!("Tests that do not fit the new stage stay in the old: {names}."));
        }
        messages
    }
}

fn carry_code(
    files: &FileTree,
    from: &StageSpec,
    to: &StageSpec,
    language: Language,
    test_policy: TestPolicy,
) -> Result<CarriedCode, String> {
    match language {
        Language::Rust => carry::carry_forward(files, from, to, test_policy),
        _ => carry::carry_script(files, from, to, language),
    }
}

fn format_names(names: &[String]) -> String {
    names.iter().map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ")
}
