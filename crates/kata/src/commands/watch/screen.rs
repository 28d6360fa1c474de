//! The layout of the watch's screen.

use course::StageSpec;

use crate::check::{MIN_ROWS, Outcome};
use crate::terminal::{BOLD, DIM, Viewport, apply_style, wrap};

pub struct Screen<'a> {
    pub stage: &'a StageSpec,
    pub next_stage: Option<&'a StageSpec>,
    /// `None` during a check, and after one that ended in an error.
    pub outcome: Option<&'a Outcome>,
    pub status: &'a str,
    pub note: &'a str,
}

impl Screen<'_> {
    /// Shortens the outcome and `status` to fit `viewport`. `status` has a third of it, or more if
    /// the outcome is short.
    pub fn render(&self, viewport: Viewport) -> String {
        let (status, note, footer) =
            (self.status.trim_end(), wrap(self.note), render_footer(self.stage));
        let Some(outcome) = self.outcome else {
            let progress = apply_style(DIM, format!("Checking stage {}…", self.stage.number));
            return join_sections(&[
                if status.is_empty() { &progress } else { status },
                &note,
                &footer,
            ]);
        };
        let next_stage = self.next_stage.filter(|_| outcome.is_pass());
        let prompt = next_stage.map(|stage| format!("Press n for stage {}.", stage.number));
        let footer = join_sections(&[&prompt.unwrap_or_default(), &footer]);
        // The outcome keeps its minimum, and `status` its first line.
        let status_line = status.lines().next().map(|line| format!("\n{line}\n"));
        let others = "\n".repeat(MIN_ROWS + 1) + &status_line.unwrap_or_default();
        let note_viewport = viewport.subtract_rows(&format!("{others}\n{footer}\n"));
        let bottom = join_sections(&[
            &note_viewport.truncate_with_notice(&note, "… A taller window shows the rest."),
            &footer,
        ]);
        // A blank row comes before each section, and the cursor takes the last row.
        let viewport = viewport.subtract_rows(&format!("\n{bottom}\n"));
        let status_viewport = Viewport { rows: viewport.rows / 3, ..viewport };
        let outcome_viewport = match status {
            "" => viewport,
            _ => viewport.subtract_rows(&format!("\n{}", status_viewport.truncate(status))),
        };
        let outcome_text = outcome.render(self.stage, outcome_viewport);
        let essential_text = match outcome {
            Outcome::Judged { warnings, .. } => &outcome_text[warnings.len()..],
            Outcome::CompileError(..) => &outcome_text,
        };
        let status = viewport.subtract_rows(&format!("\n{essential_text}")).truncate(status);
        join_sections(&[&outcome_text, &status, &bottom])
    }
}

pub fn render_list(stage: &StageSpec, stage_list: &str, has_testing_stage: bool) -> String {
    let other_keys = if has_testing_stage { "0 for 10, or t for 11" } else { "or 0 for 10" };
    let prompt = wrap(&format!("Press a stage's number to open it, {other_keys}. Escape returns."));
    join_sections(&[stage_list, &prompt, &render_footer(stage)])
}

fn render_footer(stage: &StageSpec) -> String {
    let format_key = |word: &str| format!("[{}]{}", apply_style(BOLD, &word[..1]), &word[1..]);
    let keys = ["brief", "hint", "next", "list", "rerun", "quit"].map(format_key).join("  ");
    wrap(&format!(
        "{}  {keys}",
        apply_style(DIM, format!("Watching katas/{}", stage.get_package_name()))
    ))
}

fn join_sections(sections: &[&str]) -> String {
    let sections = sections.iter().map(|section| section.trim_end());
    sections.filter(|section| !section.is_empty()).collect::<Vec<_>>().join("\n\n") + "\n"
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::own_tests::TestReport;
    use crate::terminal::strip_styles;

    const VIEWPORT: Viewport = Viewport { columns: 80, rows: 24 };

    fn render_screen(outcome: Option<&Outcome>, status: &str, note: &str) -> String {
        let (stage, next_stage) = (&StageSpec::all()[1], StageSpec::find(3));
        let text = Screen { stage, next_stage, outcome, status, note }.render(VIEWPORT);
        assert!(VIEWPORT.can_display(&format!("{text}cursor")), "{text}");
        strip_styles(&text)
    }

    #[test]
    fn a_check_in_progress_shows_no_verdict() {
        insta::assert_snapshot!(render_screen(None, "", "Stage 2, hint 1 of 4\nSort the points."));
    }

    #[test]
    fn the_first_compile_error_stays_in_view() {
        let notes = format!("  = note: {}\n", "long line ".repeat(10)).repeat(20);
        let outcome = Outcome::CompileError(
            Default::default(),
            format!("error[E0308]: mismatched types\n{notes}"),
        );
        let screen = render_screen(Some(&outcome), "", "");
        assert!(screen.starts_with("error[E0308]") && screen.contains("shows the rest"));
    }

    #[test]
    fn the_mistake_stays_in_view_above_a_long_example_own_tests_and_a_hint() {
        let list_lines = |text| (1..=24).map(|number| format!("{text} {number}")).collect();
        let failure = judge::Failure {
            mistake: Some(judge::MistakeId::NoWrap),
            example: list_lines("// example line"),
            ..Default::default()
        };
        let api = suite::StageSuite::find(2).unwrap().to_api();
        let verdict = judge::Verdict::new(&api, 1, Vec::new(), vec![failure]).into();
        let outcome = Outcome::Judged { verdict, warnings: String::new() };
        let status = TestReport::Failed(list_lines("output line")).render("Your own tests");
        let screen = render_screen(Some(&outcome), &status, "A hint.");
        for expected in ["mistake[no-wrap]", "example line 1\n", "output line 1\n", "A hint."] {
            assert!(screen.contains(expected), "{screen}");
        }
        let screen = render_screen(Some(&outcome), &status, &"A long hint.\n".repeat(24));
        for expected in ["mistake[no-wrap]", "Your own tests", "A long hint."] {
            assert!(screen.contains(expected), "{screen}");
        }
    }
}
