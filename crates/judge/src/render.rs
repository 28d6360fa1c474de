//! Renders a verdict as text for a terminal.

use anstyle::Style;

use crate::language::Language;
use crate::mistake::{Mistake, MistakeId};
use crate::style::{BAD, BOLD, DIM, GOOD, NEXT};
use crate::text::{escape_controls, pluralize};
use crate::verdict::{CheckResult, CheckStatus, Failure, Verdict};

const MAX_WIDTH: usize = 78;
const PLAIN: Style = Style::new();

#[derive(Clone, Copy, Debug)]
pub struct RenderOptions {
    pub colour: bool,
    /// Prose is wrapped to this many columns. Code, charts and drawings are not.
    pub width: usize,
    /// Whether to count the checks instead of listing them, except the first that fails.
    pub compact: bool,
    /// Whether to mention the stage and its files. A mock round has neither.
    pub show_stage: bool,
}

impl Default for RenderOptions {
    fn default() -> Self {
        RenderOptions { colour: false, width: MAX_WIDTH, compact: false, show_stage: true }
    }
}

pub fn render(verdict: &Verdict, options: RenderOptions) -> String {
    let mut renderer = Renderer { verdict, options, text: String::new() };
    if options.show_stage {
        renderer.write_line(BOLD, &format!("stage {} · {}", verdict.stage, verdict.name), "");
    }
    renderer.write_checks();
    renderer.text.push('\n');
    match &verdict.failure {
        Some(failure @ Failure { todo: Some(function), .. }) => {
            renderer.write_todo(failure, function)
        }
        Some(failure @ Failure { headline: Some(headline), .. }) => {
            renderer.write_test_failure(failure, headline)
        }
        Some(failure) => renderer.write_failure(failure),
        None => renderer.write_pass(),
    }
    renderer.text
}

/// States first that the call did not return, since the example shows no result then.
fn format_headline(failure: &Failure, language: Language) -> String {
    let cause = failure.mistake.map(|id| Mistake::from(id).headline);
    let symptom = match failure.symptom.filter(|_| failure.symptom != failure.mistake) {
        Some(MistakeId::Panic) => "the call panicked: ",
        Some(MistakeId::Hang) => "the call never returned: ",
        Some(_) => "the call crashed: ",
        None => "",
    };
    language.translate(&format!(
        ": {symptom}{}",
        cause.as_deref().unwrap_or("here is the smallest example")
    ))
}

struct Renderer<'a> {
    verdict: &'a Verdict,
    options: RenderOptions,
    text: String,
}

impl Renderer<'_> {
    fn write_checks(&mut self) {
        let checks = &self.verdict.checks;
        if !self.options.compact {
            return checks.iter().for_each(|check| self.write_check(check));
        }
        let check_count = checks.len() - self.verdict.count_checks(CheckStatus::NotApplicable);
        let passed_count = self.verdict.count_checks(CheckStatus::Passed);
        let (style, label) = if passed_count > 0 { (GOOD, "  ok    ") } else { (DIM, "  -     ") };
        self.write_wrapped(style, label, &format!("{passed_count} of {check_count} checks pass"));
        let find_first = |status| checks.iter().find(|check| check.status == status);
        let statuses = [CheckStatus::Failed, CheckStatus::Todo, CheckStatus::NotAssessed];
        if let Some(check) = statuses.into_iter().find_map(find_first) {
            self.write_check(check);
        }
    }

    fn write_check(&mut self, CheckResult { name, status, reason, .. }: &CheckResult) {
        let text = &reason.as_ref().map_or(name.clone(), |reason| format!("{name}: {reason}"));
        match status {
            CheckStatus::Passed => self.write_wrapped(GOOD, "  ok    ", text),
            CheckStatus::Failed => self.write_wrapped(BAD, "  FAIL  ", text),
            CheckStatus::Todo => self.write_wrapped(NEXT, "  todo  ", name),
            CheckStatus::NotAssessed => {
                let reason = reason.as_deref().unwrap_or_default();
                self.write_wrapped(NEXT, "  n/a   ", &format!("{name} (not assessed: {reason})"));
            }
            CheckStatus::NotApplicable => {
                let reason = reason.as_deref().unwrap_or_default();
                self.write_wrapped(DIM, "  n/a   ", &format!("{name} (does not apply: {reason})"));
            }
            CheckStatus::NotRun => {
                self.write_wrapped(DIM, "  -     ", &format!("{name} (not run)"))
            }
            CheckStatus::Skipped => {}
        }
    }

    fn write_pass(&mut self) {
        let verdict = self.verdict;
        if !verdict.passed {
            let (total, skipped) =
                (verdict.checks.len(), verdict.count_checks(CheckStatus::Skipped));
            let summary =
                format!("{} of the {total} checks ran, and none failed.", total - skipped);
            return self.write_paragraph(&summary);
        }
        let caveat = match verdict.count_checks(CheckStatus::NotAssessed) {
            0 => String::new(),
            count => format!(" {} could not be assessed.", pluralize(count, "check")),
        };
        self.write_line(GOOD.bold(), &format!("Stage {} passes.", verdict.stage), &caveat);
        if !verdict.lesson.is_empty() {
            self.text.push('\n');
        }
        verdict.lesson.iter().for_each(|line| self.write_paragraph(line));
    }

    fn write_todo(&mut self, failure: &Failure, function: &str) {
        if self.verdict.count_checks(CheckStatus::Passed) > 0 || !self.options.show_stage {
            self.write_line(NEXT.bold(), "Next: ", &format!("write `{function}`."));
        } else {
            let welcome = format!("Welcome to stage {}. ", self.verdict.stage);
            self.write_wrapped(NEXT.bold(), &welcome, &format!("Start by writing `{function}`."));
        }
        self.write_location(failure);
        failure.details.iter().for_each(|detail| self.write_paragraph(detail));
        if self.options.show_stage {
            self.text += "\nThe stage's README.md is the brief.\n";
        }
    }

    fn write_failure(&mut self, failure: &Failure) {
        let label =
            failure.mistake.map_or("wrong answer".to_owned(), |id| format!("mistake[{id}]"));
        self.write_wrapped(BAD, &label, &format_headline(failure, self.verdict.language));
        self.write_location(failure);
        self.write_block(&failure.example);
        self.write_block(&failure.drawing);
        if !failure.output.is_empty() {
            self.write_line(DIM, "\nYour code printed:", "");
            failure.output.iter().for_each(|line| self.write_line(DIM, "  │ ", line));
        }
        self.text.push('\n');
        failure.details.iter().for_each(|detail| self.write_paragraph(detail));
        if let Some(id) = failure.mistake {
            self.write_paragraph(
                &Mistake::from(id).translate(self.verdict.language).how_to_find_it,
            );
        }
        if failure.is_runnable && self.options.show_stage {
            let Verdict { language, stage, .. } = self.verdict;
            let (test, path) =
                (language.select(["#[test]", "test function", "test"]), language.test_path());
            self.write_paragraph(&format!(
                "To work on it, paste the example into a {test} in {path}, and run:"
            ));
            self.write_paragraph(&language.select([
                format!("  cargo test -p stage{stage} --test mine"),
                format!("  pytest katas/stage{stage}/{path}"),
                format!("  node --test katas/stage{stage}/{path}"),
            ]));
        } else if failure.is_runnable {
            self.write_paragraph("To work on it, paste the example into a test of your own.");
        }
        self.write_other_failures();
    }

    fn write_test_failure(&mut self, failure: &Failure, headline: &str) {
        let label = failure.mistake.map_or("wrong test".to_owned(), |id| format!("mistake[{id}]"));
        self.write_wrapped(BAD, &label, &format!(": {headline}"));
        self.write_block(&failure.example);
        self.text.push('\n');
        failure.details.iter().for_each(|detail| self.write_paragraph(detail));
    }

    fn write_other_failures(&mut self) {
        let others = &self.verdict.other_failures;
        if !others.is_empty() {
            self.write_line(BOLD, "\nAfter that:", "");
        }
        for failure in others {
            match (failure.mistake, &failure.todo) {
                (Some(id), _) => {
                    self.write_wrapped(
                        BAD,
                        &format!("mistake[{id}]"),
                        &format_headline(failure, self.verdict.language),
                    );
                }
                (_, Some(function)) => {
                    self.write_line(NEXT, "todo", &format!(": write `{function}`"))
                }
                // Only the first failure can be unnamed.
                (None, None) => {}
            }
        }
    }

    fn write_location(&mut self, failure: &Failure) {
        if let Some(location) = &failure.location {
            self.write_line(DIM, "  --> ", &format!("{}:{}", location.file, location.line));
        }
    }

    fn write_block(&mut self, lines: &[String]) {
        if !lines.is_empty() {
            self.text.push('\n');
        }
        lines.iter().for_each(|line| self.write_line(PLAIN, "    ", line));
    }

    /// Wraps `text`, unless it is indented, as a line of a chart is.
    fn write_paragraph(&mut self, text: &str) {
        if text.starts_with(' ') {
            self.write_line(PLAIN, "", text);
        } else {
            self.write_wrapped(PLAIN, "", text);
        }
    }

    /// Wraps `text`, with a hanging indent if `prefix` is indented.
    fn write_wrapped(&mut self, style: Style, prefix: &str, text: &str) {
        let indent = " ".repeat(if prefix.starts_with(' ') { prefix.len() } else { 0 });
        let width = self.options.width.min(MAX_WIDTH);
        let (mut prefix, mut line) = (prefix, String::new());
        for word in text.split_inclusive(' ') {
            if [prefix, &line, word.trim_end()].concat().chars().count() > width {
                self.write_line(style, prefix, line.trim_end());
                (prefix, line) = (&indent, String::new());
            }
            line.push_str(word);
        }
        self.write_line(style, prefix, &line);
    }

    /// Writes `prefix` in `style`, then `text`, which is escaped as it may come from the attempt.
    fn write_line(&mut self, style: Style, prefix: &str, text: &str) {
        let style = if self.options.colour && !prefix.trim().is_empty() { style } else { PLAIN };
        self.text += &format!("{style}{prefix}{style:#}{}\n", escape_controls(text));
    }
}
