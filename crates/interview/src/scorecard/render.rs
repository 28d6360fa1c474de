//! A scorecard as sections for a terminal, and as a Markdown document.

use judge::{escape_controls, pluralize};

use super::comparison::{find_best_time, find_ring_time, list_changes};
use super::criteria::{Criterion, Source};
use super::level::Scorecard;
use crate::question::Level;
use crate::record::{LineKind, Record, RoundMode, Setup, format_clock};

#[derive(Default)]
pub struct Section {
    pub title: String,
    pub paragraph: Option<String>,
    pub items: Vec<String>,
    /// Text that must not be wrapped.
    pub preformatted: Option<String>,
}

impl Section {
    fn with_paragraph(title: &str, paragraph: String) -> Section {
        Section { title: title.into(), paragraph: Some(paragraph), ..Section::default() }
    }

    fn with_items(title: &str, items: Vec<String>) -> Option<Section> {
        (!items.is_empty()).then(|| Section { title: title.into(), items, ..Section::default() })
    }
}

impl Scorecard<'_> {
    /// Returns the scorecard. `others` are the rounds to compare with, and `program` is the
    /// user's name for `kata`.
    pub fn list_sections(&self, others: &[Record], program: &str) -> Vec<Section> {
        let mut sections = match self.record.setup.mode {
            RoundMode::Drill => vec![self.summarize_drill(others)],
            _ => self.summarize_interview(others),
        };
        sections.push(Section::with_paragraph("Practise next", self.get_advice().format(program)));
        sections
    }

    /// Returns the level and the target in one line, or `None` for a drill, which has neither.
    pub fn summarize_result(&self) -> Option<String> {
        let setup = &self.record.setup;
        (setup.mode != RoundMode::Drill).then(|| {
            let level = self.describe_level();
            format!("Level: {level}. Target: {}. Scroll up for the evidence.", setup.level)
        })
    }

    /// Renders the scorecard, the transcript and the submitted code as Markdown.
    pub fn render_document(&self, others: &[Record], program: &str) -> String {
        let record = self.record;
        let mut blocks = Vec::new();
        for (index, section) in self.list_sections(others, program).into_iter().enumerate() {
            blocks.push(format!("{} {}\n", if index == 0 { "#" } else { "##" }, section.title));
            blocks.extend(section.paragraph.map(|paragraph| paragraph + "\n"));
            blocks.push(section.items.iter().map(|item| format!("- {item}\n")).collect());
            blocks.extend(section.preformatted.map(|text| format_code_block("text", &text)));
        }
        blocks.extend([
            "## Transcript\n".into(),
            format_code_block("text", &render_transcript(record)),
        ]);
        let last_in_time =
            record.submissions.iter().rfind(|submission| record.is_in_time(submission.timestamp));
        let last_late =
            record.submissions.last().filter(|submission| !record.is_in_time(submission.timestamp));
        for submission in last_in_time.into_iter().chain(last_late) {
            blocks
                .push(format!("## Code, as submitted at {}\n", format_clock(submission.timestamp)));
            let files = submission.report.code.iter();
            blocks.extend(files.map(|(path, code)| {
                let language = record.setup.language;
                let prefix = language.select(["// src/", "# ", "// "]);
                format_code_block(language.id(), &format!("{prefix}{path}\n{code}"))
            }));
        }
        blocks.retain(|block| !block.is_empty());
        blocks.join("\n")
    }

    fn summarize_interview(&self, others: &[Record]) -> Vec<Section> {
        let format_criteria = |predicate: fn(&Criterion) -> bool| {
            self.criteria
                .iter()
                .filter(|criterion| predicate(criterion))
                .map(format_criterion)
                .collect()
        };
        let strengths =
            format_criteria(|criterion| criterion.level.is_some() && criterion.is_met());
        let gaps = self.list_gaps(Level::Principal).into_iter().map(format_criterion).collect();
        let sections = [
            Some(Section::with_paragraph(
                &format!("Scorecard, round {}", self.record.number),
                self.describe_result(),
            )),
            Section::with_items("Strengths", strengths),
            Section::with_items("Gaps", gaps),
            Section::with_items("Wrong answers to probes", self.list_missed_probes()),
            Section::with_items(
                "Not counted toward the level",
                format_criteria(|criterion| criterion.level.is_none()),
            ),
            Section::with_items("Spoken answers", self.record.describe_spoken_answers()),
            Section::with_items("Timeline", self.list_events()),
            Section::with_items("Change", list_changes(self.record, others)),
        ];
        sections.into_iter().flatten().collect()
    }

    fn describe_result(&self) -> String {
        let Setup { date, level: target, minutes, form, has_partner, .. } = &self.record.setup;
        let sources = if *has_partner {
            "measured criteria and your partner's ratings"
        } else if self.criteria.iter().any(|criterion| criterion.source == Source::Model) {
            "measured criteria and the ratings of a model that passed `--check-model`"
        } else {
            "measured criteria alone"
        };
        format!(
            "Level that the evidence supports: {}. That rests on {sources}. {date}, form {}, {}, target level: {target}.{} \
             This describes one practice round, and predicts no hiring decision.",
            self.compute_level().map_or("none yet", Level::name),
            form.name(),
            pluralize((*minutes).into(), "minute"),
            self.describe_pauses(),
        )
    }

    fn describe_pauses(&self) -> String {
        match self.record.pause_count {
            0 => String::new(),
            count => format!(
                " The round had {}, with the clock stopped.",
                pluralize(count as usize, "pause")
            ),
        }
    }

    fn summarize_drill(&self, others: &[Record]) -> Section {
        let record = self.record;
        let (time, best_time) = (find_ring_time(record), find_best_time(record, others));
        let result = time.map_or("The ring did not pass in time.".into(), |time| {
            format!("The ring passed in {}.", format_clock(time))
        });
        let comparison = match (time.filter(|_| record.pause_count == 0), best_time) {
            (Some(time), Some(best)) if time < best => {
                format!(" That beats your best time, {}.", format_clock(best))
            }
            (_, Some(best)) => format!(" Your best time is {}.", format_clock(best)),
            (Some(_), None) => " That is your first time in this form.".into(),
            (None, None) => String::new(),
        };
        let last_failure = record.submissions.iter().rfind(|submission| !submission.report.passed);
        Section {
            title: format!("Drill, round {}", record.number),
            paragraph: Some(result + &comparison + &self.describe_pauses()),
            items: self
                .list_submissions()
                .map(|(timestamp, event)| format!("{} {event}", format_clock(timestamp)))
                .collect(),
            preformatted: last_failure.map(|submission| submission.report.text.clone()),
        }
    }

    fn list_missed_probes(&self) -> Vec<String> {
        let missed = self.record.probes.iter().filter(|attempt| !attempt.wrong_answers.is_empty());
        let lines = missed.map(|attempt| {
            format!(
                "{}: you answered {}. {}",
                attempt.probe.topic,
                attempt.wrong_answers.join(", then "),
                attempt.probe.working
            )
        });
        lines.collect()
    }

    fn list_submissions(&self) -> impl Iterator<Item = (u64, String)> {
        let submissions = self.record.submissions.iter();
        submissions.map(|submission| {
            (submission.timestamp, format!("submitted: {}", submission.report.outcome))
        })
    }

    fn list_events(&self) -> Vec<String> {
        let (record, time_limit) = (self.record, self.record.get_time_limit());
        let mut events = Vec::from_iter(
            (record.seconds > time_limit).then(|| (time_limit, "time was up".into())),
        );
        events.extend(record.hints.iter().map(|(timestamp, _)| (*timestamp, "hint".into())));
        events.extend(self.list_submissions());
        for ((phase, start_time), end_time) in
            record.phases.iter().zip(record.phases.values().skip(1))
        {
            let [actual, planned] =
                [end_time.saturating_sub(*start_time), phase.get_duration(time_limit)]
                    .map(format_clock);
            events.push((
                *start_time,
                format!("{}: took {actual} of {planned}", phase.get_script().title),
            ));
        }
        events.push((record.seconds, "end".into()));
        events.sort_by_key(|(timestamp, _)| *timestamp);
        events
            .iter()
            .map(|(timestamp, event)| format!("{} {event}", format_clock(*timestamp)))
            .collect()
    }
}

fn format_criterion(criterion: &Criterion) -> String {
    let is_gap = !criterion.is_met() && criterion.source != Source::SelfRated;
    let level = criterion
        .level
        .filter(|_| is_gap)
        .map_or(String::new(), |level| format!(", needed for {level}"));
    format!("{} ({}{level}): {}", criterion.name, criterion.source.name(), criterion.evidence)
}

fn render_transcript(record: &Record) -> String {
    let mut text = String::new();
    for line in record.transcript.iter().filter(|line| line.kind != LineKind::Note) {
        let speaker = match line.kind {
            LineKind::Candidate => "you",
            LineKind::Interviewer | LineKind::Question => "interviewer",
            LineKind::Rating => "model",
            LineKind::Suite => "suite",
            LineKind::Heading => "--",
            LineKind::Item | LineKind::Diagram | LineKind::Note => "",
        };
        let mut prefix = format!("{} {speaker}", format_clock(line.timestamp));
        for row in line.text.lines() {
            text += &format!("{:<17} {row}\n", std::mem::take(&mut prefix));
        }
    }
    text
}

/// Fences `text` with more backticks than it contains in a row, so that it stays text.
fn format_code_block(language: &str, text: &str) -> String {
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    let lines: String =
        text.lines().map(|line| escape_controls(&line.replace('\t', "    ")) + "\n").collect();
    format!("{fence}{language}\n{lines}{fence}\n")
}
