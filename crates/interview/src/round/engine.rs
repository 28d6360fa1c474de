//! The agenda and the clock.

use anyhow::Result;
use judge::escape_controls;

use super::conversation::{self, ModelRole};
use super::flow::Flow;
use super::{answers, clarify, coding, own_code, probes};
use crate::chat::ChatPrompt;
use crate::parse::parse_command;
use crate::question::{Question, TESTS_ID};
use crate::record::{
    Code, LineKind, MutationReport, OwnTests, ProbeRole, Rating, Record, Report, RoundMode,
    SpokenAnswer, Step, format_clock,
};
use crate::script::{Phase, SCRIPT, Task};

pub struct Round {
    record: Record,
    /// The front end's time at the last tick. `None` if the time since then does not count.
    last_tick: Option<u64>,
    model_role: ModelRole,
}

impl Round {
    /// Starts the round in `record`, or resumes it.
    pub fn open(record: Record) -> Round {
        Round::with_model(record, ModelRole::Absent)
    }

    /// Like [`Round::open`], for a front end that has a chat model.
    pub fn with_model(mut record: Record, model_role: ModelRole) -> Round {
        record.has_checked_model |=
            model_role == ModelRole::Rater && record.is_in_time(record.seconds);
        let mut round = Round { record, last_tick: None, model_role };
        if round.record.transcript.is_empty() {
            round.show_help();
            round.start_step();
        } else {
            round.record.pause_count += 1;
            // Without a snapshot, the code on disk may have been written after the time limit.
            if let Some(pending) = &mut round.record.pending_submission
                && pending.code.is_none()
            {
                pending.timestamp = round.record.seconds;
            }
            let heading = format!("Resumed at {}", format_clock(round.record.seconds));
            round.record.push_line(LineKind::Heading, heading);
            round.show_prompt();
        }
        round
    }

    pub fn record(&self) -> &Record {
        &self.record
    }

    /// Advances the clock. `now` is in seconds, on any monotonic clock.
    pub fn tick(&mut self, now: u64) {
        let elapsed = now.saturating_sub(self.last_tick.replace(now).unwrap_or(now));
        if !self.is_clock_running() {
            return;
        }
        let record = &mut self.record;
        if record.is_in_time(record.seconds) {
            record.in_time_line_count = record.draft.len();
        }
        let interval = record.seconds..record.seconds + elapsed;
        record.seconds = interval.end;
        let (phase, time_limit) = (record.get_current_phase(), record.get_time_limit());
        let phase_deadline =
            record.phases.get(&phase).unwrap_or(&0) + phase.get_duration(time_limit);
        match record.setup.mode {
            RoundMode::Interview if interval.contains(&time_limit) => {
                record.push_interviewer_line(&SCRIPT.time_up);
                coding::request_judging(record, time_limit, false);
            }
            RoundMode::Interview
                if interval.contains(&phase_deadline) && interval.start < time_limit =>
            {
                record.push_interviewer_line(&phase.get_script().hurry);
            }
            RoundMode::Drill if interval.contains(&time_limit) => {
                record.push_interviewer_line("Time is up.");
                coding::request_judging(record, time_limit, true);
            }
            _ => {}
        }
    }

    /// Handles one line from the candidate.
    pub fn handle_input(&mut self, line: &str) {
        let line = &escape_controls(line.replace('\t', " ").trim());
        let Some(step) = self.record.agenda.front().cloned() else { return };
        // An empty line accepts the suggested key points, and means nothing elsewhere.
        if line.is_empty() && !matches!(step, Step::SelectPoints(_)) {
            return;
        }
        let record = &mut self.record;
        record.push_line(LineKind::Candidate, line);
        let flow = match (parse_command(line).as_str(), step) {
            ("help", _) => {
                self.show_help();
                self.show_prompt();
                Flow::Stay
            }
            ("finish", step) => self.truncate_agenda(&step),
            (_, Step::Clarify) => clarify::handle_question(record, line),
            (_, Step::SelectTopics) => clarify::handle_topic_selection(record, line),
            (_, Step::Code(task)) => coding::handle_input(record, task, line),
            (_, Step::Answer(id)) => {
                let flow = answers::handle_answer(record, &id, line);
                if flow == Flow::Advance {
                    conversation::plan_steps(record, &id, self.model_role);
                }
                flow
            }
            (_, Step::AnswerFollowUp { question_id, .. }) => {
                conversation::handle_follow_up_answer(record, question_id.as_deref(), line)
            }
            (_, Step::SelectPoints(id)) => answers::handle_selection(record, &id, line),
            (_, Step::Probe(index)) => probes::handle_answer(record, index, line),
            (_, Step::ExplainMistake(id)) => own_code::handle_explanation(record, &id, line),
            (_, Step::ExplainMutant(id)) => own_code::handle_mutant_answer(record, &id, line),
            (_, Step::Rate) => answers::handle_ratings(record, line),
            (_, Step::ReviewCode | Step::RequestFollowUp(_) | Step::RateAnswer(_)) => Flow::Advance,
        };
        self.apply_flow(flow);
        if self.model_role == ModelRole::Absent && self.record.unmatched_question.is_some() {
            clarify::resolve_question(&mut self.record, None);
        }
    }

    /// Handles a line that was transcribed from `seconds` of speech.
    pub fn handle_spoken_input(&mut self, line: &str, seconds: f64) {
        let record = &mut self.record;
        let is_command = ["", "done", "skip", "help", "finish"].contains(&&*parse_command(line));
        if let Some(step) = record.agenda.front().filter(|step| !is_command && !step.is_rating()) {
            let mut answer =
                record.spoken_answers.pop_if(|last| last.step == *step).unwrap_or(SpokenAnswer {
                    timestamp: record.seconds,
                    step: step.clone(),
                    seconds: 0.0,
                    word_count: 0,
                });
            answer.seconds += seconds;
            answer.word_count += line.split_whitespace().count();
            record.spoken_answers.push(answer);
        }
        self.handle_input(line);
    }

    /// Excludes the time until the next tick from the round's clock.
    pub fn stop_clock(&mut self) {
        self.last_tick = None;
    }

    /// Counts a wait with the clock stopped that the candidate could use for thinking.
    pub fn record_pause(&mut self) {
        self.record.pause_count += 1;
    }

    pub fn set_model_role(&mut self, role: ModelRole) {
        // This transition means that the server's model is not the one that was checked.
        if (self.model_role, role) == (ModelRole::Rater, ModelRole::Adviser)
            && self.record.is_in_time(self.record.seconds)
        {
            self.record.has_checked_model = false;
        }
        self.model_role = role;
    }

    /// Returns the prompt that the front end must send or skip before the round can continue.
    pub fn get_pending_prompt(&self) -> Option<ChatPrompt> {
        conversation::create_prompt(&self.record)
    }

    /// Records the reply to the pending prompt. If it is malformed, the prompt stays pending.
    /// The time spent waiting does not count.
    pub fn record_reply(&mut self, reply: &str) -> Result<()> {
        self.stop_clock();
        let flow = conversation::handle_reply(&mut self.record, reply, self.model_role)?;
        self.apply_flow(flow);
        Ok(())
    }

    /// Continues without a reply to the pending prompt. The time spent waiting does not count.
    pub fn skip_prompt(&mut self) {
        self.stop_clock();
        let flow = conversation::skip_prompt(&mut self.record);
        self.apply_flow(flow);
    }

    /// Returns the task being coded, or else the last one that was submitted.
    pub fn get_latest_task(&self) -> Option<Task> {
        self.record.get_current_task().or(self
            .record
            .submissions
            .last()
            .map(|submission| submission.task))
    }

    /// Returns the task whose code the front end must judge before the round can continue.
    pub fn get_pending_task(&self) -> Option<Task> {
        self.record.get_current_task().filter(|_| self.record.pending_submission.is_some())
    }

    /// Returns the snapshot that the verdict on the pending task must be for.
    pub fn get_pending_code(&self) -> Option<&Code> {
        self.record.pending_submission.as_ref()?.code.as_ref()
    }

    /// Stores `code` as the pending task's snapshot. The front end calls this before it saves.
    pub fn set_pending_code(&mut self, code: Code) {
        if let Some(pending) = &mut self.record.pending_submission {
            pending.code = Some(code);
        }
    }

    /// Ends the pending task without a verdict, if the candidate is leaving it and `code` has
    /// been judged already. Returns true if it did.
    pub fn skip_unchanged_code(&mut self, code: &Code) -> bool {
        let flow = coding::skip_unchanged_code(&mut self.record, code);
        let is_skipped = flow == Flow::Advance;
        self.apply_flow(flow);
        is_skipped
    }

    /// Records the verdict on the pending task. The time spent judging does not count.
    pub fn record_report(&mut self, report: Report) {
        self.stop_clock();
        let flow = coding::record_report(&mut self.record, report);
        self.apply_flow(flow);
    }

    /// Records the result of the candidate's own tests after a save.
    pub fn record_own_tests(&mut self, tests: OwnTests) {
        if self.record.is_in_time(self.record.seconds) {
            self.record.own_tests = Some(tests);
        }
    }

    /// Returns true if `line` ends the test phase in time. The front end then runs the candidate's
    /// tests on the mutants, before it passes `line` on.
    pub fn is_test_submission(&self, line: &str) -> bool {
        let record = &self.record;
        record.setup.mode == RoundMode::Interview
            && record.is_in_time(record.seconds)
            && matches!(record.agenda.front(), Some(Step::Answer(id)) if id == TESTS_ID)
            && ["done", "skip", "finish"].contains(&&*parse_command(line))
    }

    /// The time spent on the mutants does not count.
    pub fn record_mutation_report(&mut self, report: Option<MutationReport>) {
        self.stop_clock();
        self.record.mutation_report = report;
    }

    pub fn has_pending_reviews(&self) -> bool {
        !self.record.pending_reviews.is_empty()
    }

    /// Removes and returns the results that the quiz history does not have yet.
    pub fn take_reviews(&mut self) -> Vec<(String, Rating)> {
        std::mem::take(&mut self.record.pending_reviews)
    }

    /// Returns the phase and the remaining time, for the prompt.
    pub fn format_status(&self) -> String {
        let title = match self.record.setup.mode {
            RoundMode::Interview => {
                self.record.get_current_phase().get_script().title.to_lowercase()
            }
            RoundMode::Drill => "drill".into(),
            RoundMode::Quiz => "quiz".into(),
        };
        match self.record.get_time_limit().checked_sub(self.record.seconds) {
            None => format!("{title}, off the clock"),
            Some(_) if !self.is_clock_running() => format!("{title}, clock stopped"),
            Some(remaining) => format!("{title}, {} left", format_clock(remaining)),
        }
    }

    /// A real interview has no self-rating, and no wait for a verdict or a model.
    fn is_clock_running(&self) -> bool {
        self.record.agenda.front().is_some_and(|step| !step.is_rating())
            && self.record.pending_submission.is_none()
            && !self.record.is_waiting_for_model()
    }

    fn apply_flow(&mut self, flow: Flow) {
        if flow == Flow::Advance {
            self.record.agenda.pop_front();
            self.start_step();
        }
    }

    /// Starts the first step of the agenda that needs input.
    fn start_step(&mut self) {
        while let Some(step) = self.record.agenda.front().cloned() {
            if self.prepare_step(step) == Flow::Stay {
                return self.show_prompt();
            }
            self.record.agenda.pop_front();
        }
        self.start_phase(Phase::Summary);
    }

    fn prepare_step(&mut self, step: Step) -> Flow {
        let record = &mut self.record;
        match step {
            Step::SelectPoints(id) => return answers::prepare_selection(record, &id),
            Step::RequestFollowUp(_) if !record.is_in_time(record.seconds) => return Flow::Advance,
            Step::RequestFollowUp(_) | Step::AnswerFollowUp { .. } | Step::RateAnswer(_) => {}
            _ if record.setup.mode == RoundMode::Quiz => return prepare_quiz_item(record, &step),
            Step::Clarify => self.start_phase(Phase::Clarify),
            Step::Probe(_) if record.get_current_phase() == Phase::Clarify => {
                self.start_phase(Phase::Approach)
            }
            Step::Answer(id) if id == TESTS_ID => self.start_phase(Phase::Test),
            Step::ReviewCode => return own_code::plan_questions(record, self.model_role),
            Step::Code(task) if task.is_extension() => {
                self.start_phase(Phase::Extension);
                return coding::prepare_extension(&mut self.record);
            }
            Step::Code(_) => {
                self.start_phase(Phase::Code);
                clarify::state_rules(&mut self.record);
            }
            Step::Rate => self.start_phase(Phase::Summary),
            _ => {}
        }
        Flow::Stay
    }

    fn start_phase(&mut self, phase: Phase) {
        let record = &mut self.record;
        let is_new = !record.phases.contains_key(&phase);
        record.phases.entry(phase).or_insert(record.seconds);
        if is_new && phase != Phase::Summary && record.setup.mode == RoundMode::Interview {
            let minutes = phase.get_duration(record.get_time_limit()).div_ceil(60);
            record.push_line(
                LineKind::Heading,
                format!("{} ({minutes} min)", phase.get_script().title),
            );
            if matches!(phase, Phase::Approach | Phase::Test) {
                record.push_interviewer_line(&phase.get_script().intro);
            }
        }
    }

    fn show_help(&mut self) {
        self.record.push_note(if self.record.setup.mode == RoundMode::Quiz {
            &SCRIPT.quiz_help
        } else {
            &SCRIPT.help
        });
    }

    /// Shows what the current step asks for. It only appends to the transcript, so it can be repeated.
    fn show_prompt(&mut self) {
        let record = &mut self.record;
        match record.agenda.front().cloned() {
            None | Some(Step::ReviewCode | Step::RequestFollowUp(_) | Step::RateAnswer(_)) => {}
            Some(Step::AnswerFollowUp { text, .. }) => conversation::show_follow_up(record, &text),
            Some(Step::Clarify) => clarify::show_problem(record),
            Some(Step::SelectTopics) => clarify::show_topic_prompt(record),
            Some(Step::Code(task)) => coding::show_task(record, task),
            Some(Step::Answer(id)) => {
                answers::show_question(record, &id, self.model_role != ModelRole::Absent)
            }
            Some(Step::SelectPoints(id)) => answers::show_key_points(record, &id),
            Some(Step::Probe(index)) => probes::show_probe(record, index),
            Some(Step::ExplainMistake(id)) => own_code::show_mistake(record, &id),
            Some(Step::ExplainMutant(id)) => own_code::show_mutant(record, &id),
            Some(Step::Rate) => answers::show_rating_prompt(record),
        }
    }

    /// Drops the rest of the agenda, except for judging and rating what has been done.
    fn truncate_agenda(&mut self, current_step: &Step) -> Flow {
        let record = &mut self.record;
        if let Step::Answer(id) = current_step
            && !record.draft.is_empty()
        {
            answers::commit_draft(record, id, false);
            conversation::plan_steps(record, id, self.model_role);
        }
        record.agenda.retain(|step| step == current_step || step.is_rating());
        if !matches!(current_step, Step::Code(_)) {
            return Flow::Advance;
        }
        coding::request_judging(record, record.seconds, true);
        Flow::Stay
    }
}

/// Shows the heading of a quiz item, or skips the item if the time is up.
fn prepare_quiz_item(record: &mut Record, step: &Step) -> Flow {
    if record.seconds >= record.get_time_limit() {
        return Flow::Advance;
    }
    let heading = match step {
        Step::Answer(id) => format!("{}, {}", Question::get(id).level, Question::get(id).topic),
        Step::Probe(index) if record.probes[*index].role == ProbeRole::Planned => {
            format!("{}, {}", record.probes[*index].level, record.probes[*index].probe.topic)
        }
        _ => return Flow::Stay,
    };
    record.push_line(LineKind::Heading, heading);
    Flow::Stay
}
