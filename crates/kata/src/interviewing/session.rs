//! Runs a round or a quiz: one loop over the clock, the candidate's saves and their lines.

use std::fs;

use anyhow::Result;
use course::StageSpec;
use interview::{Attempt, Record, Round, Scorecard, SessionLock, Store, parse_command};
use judge::Language;
use runner::{Compiler, Profile, Toolchain};

use super::context::{Clock, SeedOptions, get_today, load_records};
use super::conversation::Conversation;
use super::editor::InputEvent;
use super::mutants::measure_tests;
use super::saves::{SaveWatcher, TestOnSaveResult};
use super::screen::{format_note, format_scorecard, strip_current_directory};
use crate::generator::prepare_cache_workspace;
use crate::invocation::get_program_name;
use crate::terminal::{Spinner, println, wrap};

/// A crash rewinds the round's clock by at most this much.
const SAVE_INTERVAL_SECONDS: u64 = 5;

struct InterviewSession<'a> {
    round: Round,
    store: &'a Store,
    clock: Clock,
    conversation: Conversation,
    /// How many lines of the transcript have been shown.
    shown_count: usize,
    /// `None` in a quiz, which has no code and is not stored.
    files: Option<RoundFiles<'a>>,
}

struct RoundFiles<'a> {
    lock: &'a SessionLock,
    compiler: Compiler,
    save_watcher: Option<SaveWatcher>,
    last_save_time: u64,
}

/// Runs the round in `record` until it ends or the candidate leaves, and saves it.
pub fn run_round(
    store: &Store,
    lock: &SessionLock,
    record: Record,
    conversation: Conversation,
    options: &SeedOptions,
) -> Result<()> {
    // This precedes the clock, because the first build is slow and may need the network.
    let compiler = Compiler::load(record.setup.language, || {
        let _spinner = Spinner::start("Building the suites' libraries");
        Toolchain::load(&prepare_cache_workspace()?, Profile::Debug)
    })?;
    if compiler.language != Language::Rust {
        // Loading a stub reports a missing interpreter.
        let stage = &StageSpec::all()[0];
        compiler.compile_files(stage, &stage.generate_files(compiler.language))?;
    }
    let files = RoundFiles { lock, compiler, save_watcher: None, last_save_time: record.seconds };
    let mut session = InterviewSession::open(store, record, conversation, options, Some(files));
    let result = session.run();

    let (record, program) = (session.round.record(), get_program_name());
    if !record.is_over() {
        lock.save(record)?;
        let number = record.number;
        println!(
            "{}",
            wrap(&format!(
                "The round is saved. Resume it with `{program} mock --resume {number}`."
            ))
        );
        return result;
    }
    // The scorecard is written first, so that no finished round lacks one.
    let (scorecard, others) = (Scorecard::new(record), load_records(store)?);
    let path = lock.write_file("scorecard.md", &scorecard.render_document(&others, program))?;
    lock.save(record)?;
    println!("\n{}\n", format_scorecard(&scorecard, &others, program));
    let path = strip_current_directory(&path);
    println!(
        "{}",
        format_note(&format!("Saved with the transcript and your code in {}", path.display()))
    );
    result.and(session.conversation.finish_speech())
}

/// Runs the quiz in `record`, and returns its final state.
pub fn run_quiz(
    store: &Store,
    record: Record,
    conversation: Conversation,
    options: &SeedOptions,
) -> Result<Record> {
    let mut session = InterviewSession::open(store, record, conversation, options, None);
    session.run()?;
    session.conversation.finish_speech()?;
    Ok(session.round.record().clone())
}

impl<'a> InterviewSession<'a> {
    fn open(
        store: &'a Store,
        record: Record,
        conversation: Conversation,
        options: &SeedOptions,
        files: Option<RoundFiles<'a>>,
    ) -> Self {
        let (shown_count, clock) = (record.transcript.len(), options.start_clock());
        InterviewSession {
            round: Round::with_model(record, conversation.get_model_role()),
            store,
            clock,
            conversation,
            shown_count,
            files,
        }
    }

    /// Runs the loop, and restores the terminal even if that fails.
    fn run(&mut self) -> Result<()> {
        let result = self.run_loop();
        result.and(self.conversation.console.suspend())
    }

    fn run_loop(&mut self) -> Result<()> {
        self.conversation.show_notices(self.round.record().setup.mode)?;
        loop {
            self.round.tick(self.clock.read_seconds()?);
            self.snapshot_pending_code()?;
            // Saving comes first, so that every line that got a reply is on disk.
            self.save_progress()?;
            self.show_new_lines()?;
            if self.round.record().is_over() {
                return Ok(());
            }
            self.poll_saves()?;
            if self.judge_pending_task()? || self.conversation.resolve_prompt(&mut self.round)? {
                continue;
            }
            match self.conversation.poll_input(&mut self.round)? {
                InputEvent::Line(line) if parse_command(&line) != "quit" => {
                    self.round.tick(self.clock.read_seconds()?);
                    if self.round.is_test_submission(&line) {
                        self.run_mutants()?;
                    }
                    self.conversation.submit_line(&mut self.round, &line);
                }
                InputEvent::Pending | InputEvent::Record => {}
                InputEvent::Line(_) | InputEvent::End => return Ok(()),
            }
        }
    }

    fn save_progress(&mut self) -> Result<()> {
        if self.round.has_pending_reviews() {
            self.store.update_history(|history| {
                history.add_reviews(self.round.take_reviews(), get_today())
            })?;
        }
        let (Some(files), record) = (&mut self.files, self.round.record()) else { return Ok(()) };
        let has_new_lines = record.transcript.len() > self.shown_count;
        if !record.is_over()
            && (has_new_lines || record.seconds >= files.last_save_time + SAVE_INTERVAL_SECONDS)
        {
            files.lock.save(record)?;
            files.last_save_time = record.seconds;
        }
        Ok(())
    }

    fn show_new_lines(&mut self) -> Result<()> {
        let transcript = &self.round.record().transcript;
        self.conversation.show_lines(&transcript[self.shown_count..])?;
        self.shown_count = transcript.len();
        Ok(())
    }

    /// Writes the files of a new task, and shows the result of the last save.
    fn poll_saves(&mut self) -> Result<()> {
        let (Some(files), Some(task)) = (&mut self.files, self.round.get_latest_task()) else {
            return Ok(());
        };
        let (directory, language) = (&files.lock.directory, files.compiler.language);
        let save_watcher = match &mut files.save_watcher {
            Some(save_watcher) if save_watcher.task == task => save_watcher,
            save_watcher => {
                // The old watcher must not take the new files for a save.
                *save_watcher = None;
                let lock_file = fs::read_to_string(prepare_cache_workspace()?.join("Cargo.lock"))?;
                Attempt { directory, task, language }
                    .write_files(self.round.record(), &lock_file)?;
                let save_watcher =
                    save_watcher.insert(SaveWatcher::start(directory, task, language));
                if self.round.record().get_current_task().is_some() {
                    let path = strip_current_directory(directory);
                    self.conversation.console.print(&format_note(&format!(
                        "Open {} in your editor, and write in {}. The rules are in RULES.md.",
                        path.display(),
                        language.source_path()
                    )))?;
                }
                save_watcher
            }
        };
        if let Some(TestOnSaveResult { text, own_tests }) = save_watcher.poll()? {
            if let Some(own_tests) = own_tests {
                self.round.record_own_tests(own_tests);
            }
            self.conversation.console.print(text.trim_end())?;
        }
        Ok(())
    }

    /// A failure to run the tests is shown, and does not end the round.
    fn run_mutants(&mut self) -> Result<()> {
        let Some(files) = &self.files else { return Ok(()) };
        self.conversation.console.suspend()?;
        let spinner = Spinner::start("Running your tests on the mutants");
        let form = self.round.record().setup.form;
        let result = measure_tests(&files.lock.directory, form, &files.compiler);
        drop(spinner);
        if let Err(error) = &result {
            self.conversation
                .console
                .print(&format_note(&format!("The mutants were not run: {error:#}")))?;
        }
        self.round.record_mutation_report(result.unwrap_or(None));
        Ok(())
    }

    /// Stores the code of a new submission, so that no later edit can change its verdict.
    fn snapshot_pending_code(&mut self) -> Result<()> {
        let (Some(task), None) = (self.round.get_pending_task(), self.round.get_pending_code())
        else {
            return Ok(());
        };
        // The time limit can pass before the task's files have been written.
        self.poll_saves()?;
        if let Some(files) = &self.files {
            let (directory, language) = (&files.lock.directory, files.compiler.language);
            self.round.set_pending_code(Attempt { directory, task, language }.read_code()?);
        }
        Ok(())
    }

    /// Returns false if no task was waiting for a verdict.
    fn judge_pending_task(&mut self) -> Result<bool> {
        let (Some(files), Some(task), Some(code)) =
            (&self.files, self.round.get_pending_task(), self.round.get_pending_code().cloned())
        else {
            return Ok(false);
        };
        let (directory, language) =
            (&strip_current_directory(&files.lock.directory), files.compiler.language);
        let attempt = Attempt { directory, task, language };
        if self.round.skip_unchanged_code(&code) {
            return Ok(true);
        }
        self.conversation.console.suspend()?;
        let _spinner = Spinner::start("Running the hidden suite");
        // Judging in the round's directory keeps its paths in the diagnostics.
        if attempt.read_code()? == code {
            let report = attempt.judge_code(&files.compiler)?;
            if attempt.read_code()? == code {
                self.round.record_report(report);
                return Ok(true);
            }
        }
        // The code was edited after the submission, before or during the judging.
        let snapshot_directory = tempfile::tempdir()?;
        let snapshot = Attempt { directory: snapshot_directory.path(), ..attempt };
        snapshot.write_code(&code)?;
        self.round.record_report(snapshot.judge_code(&files.compiler)?);
        Ok(true)
    }
}
