//! `kata` with no command: checks the current stage on every save.
//!
//! Keys, file changes and the results of background jobs all arrive on one channel.

mod brief;
mod screen;

use std::process::ExitCode;
use std::sync::Arc;
use std::sync::mpsc::{self, Sender};

use anyhow::{Context, Result};
use course::StageSpec;

use super::next::{NextStage, find_next_stage};
use super::{hint, status};
use crate::check::own_tests::{TestReport, run_stage_tests};
use crate::check::{CheckReport, Checker, Outcome};
use crate::progress::{get_current_stage, recover_corrupt_file, set_current_stage};
use crate::stage_status::find_unpassed_stage;
use crate::stage_upgrade::open_stage;
use crate::terminal::{
    BAD, BackgroundJob, Key, RawMode, Spinner, Viewport, Watcher, apply_style, is_interactive,
    spawn_key_reader,
};
use crate::update::find_update_notice;
use crate::workspace::Workspace;
use brief::BriefPager;
use screen::Screen;

const COMPILE_ERROR_NOTICE: &str = "Fix the first compile error, or press h again for a hint.";

pub fn run() -> Result<ExitCode> {
    if !is_interactive() {
        return status::run();
    }
    let workspace = Workspace::find()?;
    let warning = recover_corrupt_file(&workspace)?;
    let (sender, events) = mpsc::channel();
    let mut watch = Watch::new(&workspace, sender.clone())?;
    watch.note = warning.or_else(|| find_update_notice(&workspace)).unwrap_or_default();
    let mut raw_mode = RawMode::enable()?;
    spawn_key_reader(move |key| sender.send(Event::Key(key)).is_ok());
    watch.start_check();
    loop {
        raw_mode.draw(&watch.render())?;
        // Recording syncs a file to disk, so it comes after drawing.
        if let Err(error) = watch.finish_check() {
            watch.show_error(&error);
            continue;
        }
        let mut result = Ok(false);
        while let Ok(false) = result {
            result = match events.recv_timeout(Watcher::RESCAN_INTERVAL) {
                Ok(Event::Key(Key::Interrupt)) => return Ok(ExitCode::SUCCESS),
                Ok(Event::Key(Key::Resize)) => Ok(true),
                Ok(Event::Key(key)) if watch.view == View::Brief => {
                    if !watch.brief.handle_key(key, Viewport::detect()) {
                        watch.view = View::Verdict;
                    }
                    Ok(true)
                }
                Ok(Event::Key(Key::Escape)) if watch.view == View::StageList => {
                    watch.view = View::Verdict;
                    Ok(true)
                }
                Ok(Event::Key(Key::Char('q' | 'Q'))) => return Ok(ExitCode::SUCCESS),
                Ok(Event::Key(Key::Char(key))) => {
                    // Opening a stage can be slow, and in raw mode Ctrl-C would not interrupt it.
                    drop(raw_mode);
                    let result = watch.handle_key(key.to_ascii_lowercase());
                    raw_mode = RawMode::enable()?;
                    result
                }
                Ok(Event::JobFinished(id, output)) if id == watch.job_id => {
                    output.and_then(|output| watch.handle_job_output(output))
                }
                _ => watch.handle_file_changes(),
            };
        }
        // An error does not end the watch, because the next save may fix it.
        if let Err(error) = result {
            watch.show_error(&error);
        }
    }
}

enum Event {
    Key(Key),
    FileSystem,
    JobFinished(u64, Result<JobOutput>),
}

#[derive(PartialEq)]
enum View {
    Verdict,
    StageList,
    Brief,
}

enum JobOutput {
    Check(CheckReport),
    OwnTests(Option<TestReport>),
}

struct Watch<'a> {
    workspace: &'a Workspace,
    stage: &'static StageSpec,
    checker: Arc<Checker>,
    watcher: Watcher,
    sender: Sender<Event>,
    /// The check or the run of the learner's tests that is in progress.
    job: Option<(BackgroundJob<()>, Spinner)>,
    /// Distinguishes the result of `job` from those of cancelled jobs.
    job_id: u64,
    report: Option<CheckReport>,
    is_report_recorded: bool,
    /// The stage that `n` opens, if `report` is a pass.
    next_stage: Option<&'static StageSpec>,
    /// An error, or the result of the learner's own tests.
    status: String,
    /// A hint, or the effect of the last key. It stays until `verdict_summary` changes.
    note: String,
    /// Why `n` opened no stage. It replaces `note` until the next key or save.
    blocked_reason: Option<String>,
    /// Whether the last verdict was a pass, and its mistake.
    verdict_summary: Option<(bool, Option<String>)>,
    /// How many used hints have been shown again.
    repeat_count: usize,
    view: View,
    brief: BriefPager,
}

/// Each `handle_` method returns true if the screen must be redrawn.
impl<'a> Watch<'a> {
    fn new(workspace: &'a Workspace, sender: Sender<Event>) -> Result<Watch<'a>> {
        let stage = get_current_stage(workspace)?;
        let notifier = sender.clone();
        let notify = move || drop(notifier.send(Event::FileSystem));
        Ok(Watch {
            workspace,
            stage,
            checker: Checker::new(workspace, stage).into(),
            watcher: Watcher::with_callback(&workspace.root.join("katas"), notify),
            sender,
            job: None,
            job_id: 0,
            report: None,
            is_report_recorded: false,
            next_stage: None,
            status: String::new(),
            note: String::new(),
            blocked_reason: None,
            verdict_summary: None,
            repeat_count: 0,
            view: View::Verdict,
            brief: BriefPager::new(stage, workspace.language),
        })
    }

    fn cancel_job(&mut self) {
        self.job = None;
        self.job_id += 1;
    }

    fn start_job(
        &mut self,
        label: &str,
        work: impl FnOnce(&runner::Cancellation) -> Result<JobOutput> + Send + 'static,
    ) {
        self.cancel_job();
        let (id, sender) = (self.job_id, self.sender.clone());
        let job = BackgroundJob::spawn(move |cancellation| {
            // Sending fails only after the watch has quit.
            _ = sender.send(Event::JobFinished(id, work(cancellation)));
        });
        self.job = Some((job, Spinner::start(label)));
    }

    fn start_check(&mut self) {
        (self.report, self.is_report_recorded, self.view) = (None, false, View::Verdict);
        self.status.clear();
        let checker = Arc::clone(&self.checker);
        self.start_job("Compiling and judging", move |cancellation| {
            checker.check(cancellation).map(JobOutput::Check)
        });
    }

    /// Records a new report, and then starts the learner's own tests.
    fn finish_check(&mut self) -> Result<()> {
        let Some(report) = self.report.as_ref().filter(|_| !self.is_report_recorded) else {
            return Ok(());
        };
        self.is_report_recorded = true;
        report.record(self.workspace, self.stage)?;
        if report.outcome.verdict().is_some() {
            let (workspace, stage) = (self.workspace.clone(), self.stage);
            self.start_job("Running your own tests", move |cancellation| {
                let result = run_stage_tests(&workspace, stage, cancellation);
                result.context("your own tests were not run").map(JobOutput::OwnTests)
            });
        }
        Ok(())
    }

    fn handle_job_output(&mut self, output: JobOutput) -> Result<bool> {
        self.job = None;
        match output {
            JobOutput::OwnTests(None) => return Ok(false),
            JobOutput::OwnTests(Some(report)) => self.status = report.render("Your own tests"),
            JobOutput::Check(report) => {
                if let outcome @ Outcome::Judged { .. } = &report.outcome {
                    let summary = (outcome.is_pass(), outcome.get_mistake());
                    if self.verdict_summary.as_ref().is_some_and(|last| *last != summary) {
                        self.note.clear();
                    }
                    self.verdict_summary = Some(summary);
                }
                if report.outcome.is_pass() {
                    self.next_stage = find_unpassed_stage(self.workspace, self.stage)?;
                }
                self.report = Some(report);
            }
        }
        Ok(true)
    }

    /// Checks again if a file has changed. If only one stage has, it becomes the current stage.
    fn handle_file_changes(&mut self) -> Result<bool> {
        let paths = self.watcher.take_changed_paths();
        let has_changed = |stage: &&StageSpec| {
            let directory = self.workspace.get_stage_directory(stage);
            paths.iter().any(|path| path.starts_with(&directory))
        };
        let stages: Vec<_> = self.workspace.list_stages().filter(has_changed).collect();
        // The attempt can include a file of any name, from any directory.
        let is_stale = self.report.as_ref().is_some_and(|report| !report.sources.is_current());
        match stages[..] {
            [] if !is_stale => return Ok(false),
            [stage] if stage.number != self.stage.number => {
                set_current_stage(self.workspace, stage)?;
                self.switch_stage(stage, String::new());
            }
            _ => self.start_check(),
        }
        self.blocked_reason = None;
        Ok(true)
    }

    fn handle_key(&mut self, key: char) -> Result<bool> {
        let was_listing = std::mem::replace(&mut self.view, View::Verdict) == View::StageList;
        let was_blocked = self.blocked_reason.take().is_some();
        match key {
            'h' if self
                .report
                .as_ref()
                .is_some_and(|report| report.outcome.verdict().is_none())
                && self.status != COMPILE_ERROR_NOTICE =>
            {
                self.status = COMPILE_ERROR_NOTICE.to_owned();
            }
            'h' => {
                // All the hints together would not fit the screen, so they repeat one at a time.
                self.note = hint::take_next_hint(self.workspace, self.stage, |hints| {
                    self.repeat_count += 1;
                    hints.into_iter().cycle().skip(self.repeat_count - 1).take(1).collect()
                })?;
            }
            'b' => self.view = View::Brief,
            'l' if !was_listing => self.view = View::StageList,
            'r' => {
                self.note.clear();
                self.start_check();
            }
            'n' => {
                let was_busy = self.job.is_some();
                self.cancel_job();
                match find_next_stage(self.workspace, self.stage, false)? {
                    NextStage::Available(stage) => self.open_stage(stage)?,
                    NextStage::Blocked { reason } => {
                        self.blocked_reason = Some(reason);
                        if was_busy {
                            self.start_check();
                        }
                    }
                }
            }
            '0'..='9' | 't' if was_listing => {
                let is_selected = |stage: &&StageSpec| match stage.is_testing() {
                    true => key == 't',
                    false => Some(stage.number % 10) == key.to_digit(10),
                };
                if let Some(stage) = self.workspace.list_stages().find(is_selected) {
                    self.open_stage(stage)?;
                }
            }
            _ => return Ok(was_listing || was_blocked),
        }
        Ok(true)
    }

    fn open_stage(&mut self, stage: &'static StageSpec) -> Result<()> {
        self.cancel_job();
        let messages = open_stage(self.workspace, stage, false)?;
        self.watcher.rescan();
        self.switch_stage(stage, messages.join("\n"));
        Ok(())
    }

    fn switch_stage(&mut self, stage: &'static StageSpec, note: String) {
        (self.stage, self.note, self.verdict_summary) = (stage, note, None);
        self.checker = Checker::new(self.workspace, stage).into();
        self.brief = BriefPager::new(stage, self.workspace.language);
        self.start_check();
    }

    fn show_error(&mut self, error: &anyhow::Error) {
        self.cancel_job();
        self.status = format!("{}: {error:#}", apply_style(BAD, "error"));
    }

    fn render(&self) -> String {
        if self.view == View::Brief {
            return self.brief.render(Viewport::detect());
        }
        if self.view == View::StageList {
            let list = status::render_stage_list(self.workspace);
            return screen::render_list(
                self.stage,
                &list.unwrap_or_else(|error| format!("{error:#}")),
                self.workspace.list_stages().any(StageSpec::is_testing),
            );
        }
        let screen = Screen {
            stage: self.stage,
            next_stage: self.next_stage,
            outcome: self.report.as_ref().map(|report| &report.outcome),
            status: &self.status,
            note: self.blocked_reason.as_ref().unwrap_or(&self.note),
        };
        screen.render(Viewport::detect())
    }
}
