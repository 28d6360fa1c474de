//! Workspaces for students. See `docs/teaching.md`.

use anyhow::Result;
use course::{FileTree, StageSpec};
use judge::Recording;
use minijinja::{Environment, context};
use suite::{DEFAULT_SEED, StageSuite, Suite};

use super::workspace::WorkspaceBuilder;

/// Returns a workspace with `stages`, their recorded checks and their hints.
pub fn generate_handout(stages: &[StageSpec]) -> Result<FileTree> {
    let mut builder = WorkspaceBuilder::new();
    // A stage's test calls `suite::run`, so its crate is the same in every workspace.
    builder.alias_dependency("suite", "judge", "replay");
    let mut files = FileTree::default();
    let mut grading_only_checks = Vec::new();
    for stage @ &StageSpec { number, .. } in stages {
        builder.add_stage(stage, stage.generate_crate());
        // A stage in which the learner writes tests has no calls to record.
        if let Some(suite) = StageSuite::find(number) {
            let recording = Suite::new(suite, DEFAULT_SEED).record();
            files.insert(Recording::get_path(number), recording.to_json());
            let checks = recording.list_grading_only_checks();
            grading_only_checks
                .extend(checks.map(|check| format!("stage {number}: {}", check.name)));
        }

        let template = include_str!("../../assets/generator/hints.md.jinja");
        let hints =
            render_template(template, context! { number, hints => stage.load_notes().hints })?;
        files.insert(format!("hints/{}.md", stage.get_package_name()), hints);
    }
    files.extend(finish_handout(builder, stages, Some(grading_only_checks))?);
    Ok(files)
}

/// Returns a workspace whose only tests are the examples and signatures in the briefs of `stages`.
pub fn generate_examples_handout(stages: &[StageSpec]) -> Result<FileTree> {
    let mut builder = WorkspaceBuilder::new();
    for stage in stages {
        let mut files = stage.generate_crate();
        let mut manifest = stage.generate_manifest();
        if stage.is_testing() {
            // The learner's tests become ordinary tests, which run on a correct ring.
            let targets = manifest["test"].as_array_of_tables_mut().expect("it has test targets");
            targets.remove(0);
            targets.iter_mut().for_each(|target| _ = target.remove("test"));
            manifest.remove("dev-dependencies");
            files.insert("Cargo.toml", manifest.to_string());
            files.remove("tests/check.rs");
            builder.add_stage(stage, files);
            continue;
        }
        manifest.remove("test");
        manifest["dev-dependencies"]["suite"] = toml_edit::Item::None;
        files.insert("Cargo.toml", manifest.to_string());
        files.remove("tests/check.rs");
        let template = include_str!("../../assets/generator/examples.rs.jinja");
        let examples: Vec<Vec<&str>> =
            stage.list_examples().iter().map(|example| example.lines().collect()).collect();
        let context = context! { examples, adapter => stage.format_adapter() };
        files.insert("tests/examples.rs", render_template(template, context)?);
        builder.add_stage(stage, files);
    }
    finish_handout(builder, stages, None)
}

/// `grading_only_checks` is `None` if the hand-out has only examples.
fn finish_handout(
    mut builder: WorkspaceBuilder,
    stages: &[StageSpec],
    grading_only_checks: Option<Vec<String>>,
) -> Result<FileTree> {
    builder.mark_as_handout();
    let mut files = builder.build();
    let rust_version = builder.get_rust_version();
    let stages: Vec<_> = stages
        .iter()
        .map(|stage| context! { number => stage.number, name => stage.name.as_str() })
        .collect();
    let template = include_str!("../../assets/generator/handout.md.jinja");
    let readme = render_template(template, context! { rust_version, stages, grading_only_checks })?;
    files.insert("README.md", readme);
    Ok(files)
}

fn render_template(template: &str, context: minijinja::Value) -> Result<String> {
    Ok(Environment::new().render_str(template, context)? + "\n")
}
