//! The result of a check, as text and as JSON.

use course::StageSpec;
use judge::{Language, RenderOptions, Verdict};

use crate::invocation::get_program_name;
use crate::terminal::{BAD, Viewport, apply_style, strip_styles};

/// Enough for the mistake or the first error, however small the viewport is.
pub const MIN_ROWS: usize = 10;

pub enum Outcome {
    Judged { verdict: Box<Verdict>, warnings: String },
    CompileError(Language, String),
}

impl Outcome {
    pub fn verdict(&self) -> Option<&Verdict> {
        match self {
            Outcome::Judged { verdict, .. } => Some(verdict),
            Outcome::CompileError(..) => None,
        }
    }

    pub fn is_pass(&self) -> bool {
        self.verdict().is_some_and(|verdict| verdict.passed)
    }

    pub fn get_mistake(&self) -> Option<String> {
        self.verdict()?.mistake().map(|id| id.to_string())
    }

    /// Renders the outcome, shortened if it does not fit `viewport`. Warnings come first and are
    /// not counted, because they may scroll out of view.
    pub fn render(&self, stage: &StageSpec, viewport: Viewport) -> String {
        self.render_in_context(stage, viewport, true)
    }

    /// Renders the whole outcome. It refers to the stage's files only if `is_in_workspace`.
    pub fn render_full_report(&self, stage: &StageSpec, is_in_workspace: bool) -> String {
        let viewport = Viewport { rows: usize::MAX, ..Viewport::detect() };
        self.render_in_context(stage, viewport, is_in_workspace)
    }

    fn render_in_context(&self, stage: &StageSpec, viewport: Viewport, show_stage: bool) -> String {
        let viewport = Viewport { rows: viewport.rows.max(MIN_ROWS), ..viewport };
        match self {
            Outcome::Judged { verdict, warnings } => {
                let render_verdict = |compact| {
                    let width = viewport.get_prose_width();
                    judge::render(
                        verdict,
                        RenderOptions { colour: true, width, compact, show_stage },
                    )
                };
                let full_text = render_verdict(false);
                let text =
                    if viewport.can_display(&full_text) { full_text } else { render_verdict(true) };
                format!("{warnings}{}", truncate_output(&text, viewport))
            }
            Outcome::CompileError(language, errors) => {
                let verb = language.select(["compile", "load", "load"]);
                let headline = apply_style(BAD, format!("Stage {} does not {verb}.", stage.number));
                let errors = format!("{}\n", errors.trim_end());
                let errors =
                    truncate_output(&errors, viewport.subtract_rows(&format!("\n{headline}")));
                format!("{errors}\n{headline}\n")
            }
        }
    }

    pub fn to_json(&self, stage: &StageSpec) -> String {
        match self {
            Outcome::Judged { verdict, .. } => verdict.to_json(),
            Outcome::CompileError(_, errors) => serde_json::json!({
                "stage": stage.number,
                "name": stage.name,
                "passed": false,
                "compile_errors": strip_styles(errors),
            })
            .to_string(),
        }
    }
}

/// Keeps the start of `text`, which names the mistake or the first error.
fn truncate_output(text: &str, viewport: Viewport) -> String {
    viewport
        .truncate_with_notice(text, &format!("… `{} check` shows the rest.", get_program_name()))
}
