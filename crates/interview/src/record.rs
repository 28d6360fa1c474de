//! The stored state of a round. Timestamps are seconds on the round's own clock.
//!
//! A field with `#[serde(default)]`, or a new enum variant, needs no new format version.

use std::collections::{BTreeMap, VecDeque};

use course::store::StoredLanguage;
use judge::Language;
use serde::{Deserialize, Serialize};

use crate::probe::Probe;
use crate::question::{Level, Question};
use crate::script::{Form, Phase, Task};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Record {
    pub number: u32,
    pub setup: Setup,
    /// The remaining steps, starting with the current one.
    pub agenda: VecDeque<Step>,
    pub seconds: u64,
    /// How often the round was left and resumed.
    #[serde(rename = "pauses")]
    pub(crate) pause_count: u32,
    /// The start time of each phase.
    #[serde(rename = "parts")]
    pub(crate) phases: BTreeMap<Phase, u64>,
    /// The clarifying topics that were asked about, by id.
    #[serde(rename = "asked")]
    pub(crate) asked_topics: BTreeMap<String, AskedTopic>,
    /// The ids that the last question added to `asked_topics`, if that question was answered.
    #[serde(default)]
    pub(crate) last_credited_topics: Option<Vec<String>>,
    /// A clarifying question that no pattern matched, until the model has been asked about it.
    #[serde(default)]
    pub(crate) unmatched_question: Option<String>,
    #[serde(rename = "listed")]
    pub(crate) has_listed_topics: bool,
    /// The ids of the rules that the candidate did not ask about.
    #[serde(rename = "told")]
    pub(crate) stated_rules: Vec<String>,
    pub(crate) hints: Vec<(u64, Task)>,
    /// The task and the mistake's id, for each of `hints` that was about a submission's mistake.
    #[serde(default)]
    pub(crate) hinted_mistakes: Vec<(Task, String)>,
    #[serde(rename = "handed_in")]
    pub(crate) pending_submission: Option<PendingSubmission>,
    pub submissions: Vec<Submission>,
    /// The result at the last save within the time limit.
    pub(crate) own_tests: Option<OwnTests>,
    /// How the candidate's tests did on the mutants, if the test phase ended within the time limit.
    #[serde(default)]
    pub(crate) mutation_report: Option<MutationReport>,
    /// The lines typed so far in answer to the current open question.
    #[serde(default)]
    pub(crate) draft: Vec<String>,
    /// How many lines of `draft` were entered within the time limit, as of the last tick.
    #[serde(default)]
    pub(crate) in_time_line_count: usize,
    /// Whether a model that passed `--check-model` was to rate the answers, even if it then failed.
    #[serde(default)]
    pub(crate) has_checked_model: bool,
    /// By question id.
    pub answers: BTreeMap<String, Answer>,
    /// Every probe that was planned or asked. [`Step::Probe`] has an index into this.
    pub probes: Vec<ProbeAttempt>,
    /// The partner's, from 1 to 4, in the rubric's order.
    pub(crate) ratings: Vec<usize>,
    /// Results that have not yet been added to the quiz history, by item id.
    #[serde(default)]
    pub(crate) pending_reviews: Vec<(String, Rating)>,
    #[serde(default)]
    pub(crate) spoken_answers: Vec<SpokenAnswer>,
    pub transcript: Vec<TranscriptLine>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Setup {
    #[serde(default)]
    pub mode: RoundMode,
    #[serde(default, with = "StoredLanguage")]
    pub language: Language,
    pub date: String,
    /// The target level.
    pub level: Level,
    pub minutes: u16,
    #[serde(rename = "partner")]
    pub has_partner: bool,
    pub form: Form,
    pub extension: Task,
    /// The ids of the follow-up questions.
    pub follow_ups: Vec<String>,
    /// The seed of the probes' parameters.
    #[serde(default)]
    pub seed: u64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum RoundMode {
    #[default]
    Interview,
    /// Only the coding, with no hints and no details until the end.
    Drill,
    /// Only open questions and probes. A quiz's record is not stored.
    Quiz,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Step {
    Clarify,
    /// The partner enters the topics that were asked about.
    #[serde(rename = "tick_topics")]
    SelectTopics,
    Code(Task),
    /// Answer the open question with this id.
    Answer(String),
    /// Wait for the model's follow-up on the answer to the question with this id, or on the code.
    RequestFollowUp(Option<String>),
    /// Answer the model's follow-up, which is `text`.
    AnswerFollowUp {
        question_id: Option<String>,
        text: String,
    },
    /// Wait for the model to rate the answer to the question with this id.
    RateAnswer(String),
    /// Select the key points that the answer made.
    #[serde(rename = "tick")]
    SelectPoints(String),
    /// Answer the probe at this index of [`Record::probes`].
    Probe(usize),
    /// Is replaced by questions on the submitted code, once that is known.
    ReviewCode,
    /// Explain the mistake with this id, which a submission had.
    ExplainMistake(String),
    /// Name a test for the mutant with this id, which the candidate's tests missed.
    ExplainMutant(String),
    /// The partner enters the rubric's ratings.
    Rate,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct AskedTopic {
    #[serde(rename = "at")]
    pub timestamp: u64,
    /// Whether the list of topics had been shown by then.
    #[serde(rename = "after_list")]
    pub is_after_list: bool,
}

/// Code that waits to be judged.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PendingSubmission {
    #[serde(rename = "at")]
    pub timestamp: u64,
    /// Whether the task ends even if the code fails.
    #[serde(rename = "leaving")]
    pub is_final: bool,
    /// Whether the candidate typed `skip`, not `done`.
    #[serde(default)]
    pub is_skipped: bool,
    /// The code at `timestamp`, once the front end has read it.
    #[serde(default)]
    pub code: Option<Code>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Submission {
    #[serde(rename = "at")]
    pub timestamp: u64,
    pub task: Task,
    pub report: Report,
}

/// Source files, by path relative to `src`.
pub type Code = BTreeMap<String, String>;

/// The result of judging an attempt.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Report {
    pub passed: bool,
    /// Whether nothing failed, but a check could not be assessed. `passed` is then false.
    #[serde(default)]
    pub is_inconclusive: bool,
    /// The result in a few words.
    pub outcome: String,
    /// The result in full.
    pub text: String,
    pub mistake: Option<String>,
    /// Whether lookups take O(log v), if the suite measured that.
    #[serde(rename = "logarithmic")]
    pub is_logarithmic: Option<bool>,
    /// The percentage of keys that moved when three nodes became four.
    #[serde(rename = "moved")]
    pub moved_percent: Option<f64>,
    /// The duration of one `add_node` on a ring of 40 nodes.
    #[serde(default)]
    pub add_node_microseconds: Option<u64>,
    pub code: Code,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum OwnTests {
    Passed(usize),
    Failing,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MutationReport {
    /// Whether every test passes on a correct ring.
    pub is_sound: bool,
    pub caught_count: usize,
    /// The ids of the mutants that no test caught.
    pub survivors: Vec<String>,
}

impl MutationReport {
    pub(crate) fn describe(&self) -> String {
        let total = self.caught_count + self.survivors.len();
        let caveat = if self.is_sound { "" } else { ", but one fails on a correct ring" };
        format!("caught {} of {total} mutants{caveat}", self.caught_count)
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Answer {
    #[serde(rename = "at")]
    pub timestamp: u64,
    #[serde(rename = "skipped")]
    pub is_skipped: bool,
    /// Empty if the answer was only spoken.
    #[serde(default)]
    pub text: String,
    /// The key points that the patterns recognised, numbered from 1.
    #[serde(default)]
    pub suggested_points: Vec<usize>,
    /// The ids of the false claims that were challenged.
    #[serde(default)]
    pub false_claims: Vec<String>,
    /// The key points that the candidate or the partner selected.
    #[serde(rename = "ticked")]
    pub selected_points: Option<Vec<usize>>,
    /// The answer to the model's follow-up, as far as it was given within the time limit.
    #[serde(default)]
    pub follow_up_lines: Vec<String>,
    #[serde(default)]
    pub model_rating: Option<ModelRating>,
}

impl Answer {
    /// Returns the key points that a model found, if its rating counts toward the level.
    pub(crate) fn list_counted_points(&self) -> Option<Vec<usize>> {
        let rating = self.model_rating.as_ref().filter(|rating| rating.is_counted)?;
        Some(rating.points.iter().map(|(number, _)| *number).collect())
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ModelRating {
    /// Whether the model had passed `--check-model`.
    pub is_counted: bool,
    /// The number of each key point that was made, and the words of the answer that made it.
    pub points: Vec<(usize, String)>,
}

/// The recordings that answered one step.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SpokenAnswer {
    pub timestamp: u64,
    pub step: Step,
    pub seconds: f64,
    pub word_count: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ProbeAttempt {
    pub probe: Probe,
    /// The level toward which the result counts.
    pub level: Level,
    pub role: ProbeRole,
    /// Each wrong answer, as it was understood.
    pub wrong_answers: Vec<String>,
    /// How many replies could not be read as an answer.
    pub unclear_count: usize,
    pub result: Option<ProbeResult>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ProbeRole {
    /// On the agenda from the start, so it counts as missed if the round does not reach it.
    Planned,
    /// Like `Planned`, but a correct answer is not followed by a harder probe.
    Prediction,
    /// Added after a correct answer or a submission. It counts only if it is answered.
    Added,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct ProbeResult {
    pub timestamp: u64,
    pub rating: Rating,
}

/// How well a question or a probe was answered, in the terms of spaced repetition.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Rating {
    /// Wrong or skipped.
    Again,
    /// Correct on the second try, or one key point short.
    Hard,
    Good,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TranscriptLine {
    #[serde(rename = "at")]
    pub timestamp: u64,
    #[serde(rename = "voice")]
    pub kind: LineKind,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum LineKind {
    Heading,
    Interviewer,
    /// The interviewer, asking a new question.
    Question,
    /// One item of a list.
    Item,
    /// Preformatted text that belongs to the preceding question.
    Diagram,
    Candidate,
    /// Instructions on what to type, which an interviewer would not say.
    Note,
    /// A model's rating of an answer, with its quotations.
    Rating,
    /// A preformatted verdict.
    Suite,
}

impl Record {
    /// Returns the name of the candidate's Cargo package.
    pub fn get_package_name(&self) -> String {
        format!("round-{}", self.number)
    }

    pub fn is_over(&self) -> bool {
        self.agenda.is_empty()
    }

    /// Returns the probe that the round waits for an answer to.
    pub fn get_current_probe(&self) -> Option<&Probe> {
        let Step::Probe(index) = self.agenda.front()? else { return None };
        Some(&self.probes[*index].probe)
    }

    pub fn get_current_task(&self) -> Option<Task> {
        if let Step::Code(task) = self.agenda.front()? { Some(*task) } else { None }
    }

    pub(crate) fn is_waiting_for_model(&self) -> bool {
        self.unmatched_question.is_some()
            || matches!(self.agenda.front(), Some(Step::RequestFollowUp(_) | Step::RateAnswer(_)))
    }

    pub(crate) fn get_current_phase(&self) -> Phase {
        self.phases.keys().next_back().copied().unwrap_or(Phase::Clarify)
    }

    /// Returns the task of writing the ring, in this round's form.
    pub(crate) fn get_ring_task(&self) -> Task {
        self.setup.form.get_script().task
    }

    /// Returns the time limit in seconds.
    pub(crate) fn get_time_limit(&self) -> u64 {
        u64::from(self.setup.minutes) * 60
    }

    pub(crate) fn is_in_time(&self, timestamp: u64) -> bool {
        timestamp <= self.get_time_limit()
    }

    pub(crate) fn get_submissions(&self, task: Task) -> impl Iterator<Item = &Submission> {
        self.submissions.iter().filter(move |submission| submission.task == task)
    }

    /// Returns when `task` first passed, even if that was after the time limit.
    pub(crate) fn find_pass_time(&self, task: Task) -> Option<u64> {
        Some(self.get_submissions(task).find(|submission| submission.report.passed)?.timestamp)
    }

    /// Appends `probe` to `probes`, and returns the step that asks it.
    pub(crate) fn add_probe(&mut self, probe: Probe, level: Level, role: ProbeRole) -> Step {
        let attempt = ProbeAttempt {
            probe,
            level,
            role,
            wrong_answers: Vec::new(),
            unclear_count: 0,
            result: None,
        };
        self.probes.push(attempt);
        Step::Probe(self.probes.len() - 1)
    }

    /// Describes the first reference to a question or a probe that does not exist.
    pub(crate) fn find_invalid_reference(&self) -> Option<String> {
        let mut ids: Vec<&String> =
            self.setup.follow_ups.iter().chain(self.answers.keys()).collect();
        for step in self.agenda.iter().chain(self.spoken_answers.iter().map(|answer| &answer.step))
        {
            match step {
                Step::Answer(id) | Step::SelectPoints(id) | Step::RateAnswer(id) => ids.push(id),
                Step::RequestFollowUp(id) => ids.extend(id),
                Step::Probe(index) if *index >= self.probes.len() => {
                    return Some(format!("probe {index}"));
                }
                _ => {}
            }
        }
        ids.into_iter().find(|id| Question::find(id).is_none()).map(|id| format!("question {id:?}"))
    }

    pub(crate) fn push_line(&mut self, kind: LineKind, text: impl Into<String>) {
        self.transcript.push(TranscriptLine { timestamp: self.seconds, kind, text: text.into() });
    }

    pub(crate) fn push_interviewer_line(&mut self, text: impl Into<String>) {
        self.push_line(LineKind::Interviewer, text);
    }

    pub(crate) fn push_note(&mut self, text: impl Into<String>) {
        self.push_line(LineKind::Note, text);
    }
}

impl Step {
    /// Returns true for a step that rates earlier answers. The clock stops for these.
    pub fn is_rating(&self) -> bool {
        matches!(
            self,
            Step::SelectTopics | Step::SelectPoints(_) | Step::RateAnswer(_) | Step::Rate
        )
    }
}

impl Setup {
    /// Translates a rule, a prompt or a hint into the terms of the round's language.
    pub(crate) fn translate(&self, text: &str) -> String {
        crate::languages::translate(self.language, text)
    }
}

impl Default for Setup {
    fn default() -> Setup {
        Setup {
            mode: RoundMode::Interview,
            language: Language::Rust,
            date: String::new(),
            level: Level::Senior,
            minutes: 45,
            has_partner: false,
            form: Form::One,
            extension: Task::Replicas,
            follow_ups: Vec::new(),
            seed: 0,
        }
    }
}

/// Formats `seconds` as `MM:SS`.
pub fn format_clock(seconds: u64) -> String {
    format!("{:02}:{:02}", seconds / 60, seconds % 60)
}
