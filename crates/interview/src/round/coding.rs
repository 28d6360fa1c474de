//! Hints, submissions and their verdicts.

use judge::Mistake;

use super::clarify;
use super::flow::Flow;
use crate::parse::parse_command;
use crate::pattern::Sentence;
use crate::record::{Code, LineKind, PendingSubmission, Record, Report, RoundMode, Submission};
use crate::script::{SCRIPT, Task};

/// Skips the extension if the ring has only failed.
pub fn prepare_extension(record: &mut Record) -> Flow {
    let has_no_failure =
        |Submission { report, .. }: &Submission| report.passed || report.is_inconclusive;
    if record.get_submissions(record.get_ring_task()).any(has_no_failure) {
        return Flow::Stay;
    }
    record.push_interviewer_line(
        "The coding extension needs a working ring, so let us talk instead.",
    );
    Flow::Advance
}

pub fn show_task(record: &mut Record, task: Task) {
    record.push_interviewer_line(record.setup.translate(if task.is_extension() {
        &task.get_script().prompt
    } else {
        &record.get_current_phase().get_script().intro
    }));
    show_commands(record);
}

fn show_commands(record: &mut Record) {
    let is_drill = record.setup.mode == RoundMode::Drill;
    record.push_note(if is_drill {
        &SCRIPT.drill_commands
    } else {
        &record.get_current_phase().get_script().commands
    });
}

pub fn handle_input(record: &mut Record, task: Task, line: &str) -> Flow {
    let is_stuck = Sentence::parse(line).matches(&SCRIPT.intents.stuck);
    let accepts_offer =
        matches!(&record.transcript[..], [.., offer, _] if offer.text == SCRIPT.hint_offer);
    match parse_command(line).as_str() {
        "submit" => request_judging(record, record.seconds, false),
        command @ ("done" | "skip") => {
            request_judging(record, record.seconds, true);
            record
                .pending_submission
                .iter_mut()
                .for_each(|pending| pending.is_skipped = command == "skip");
        }
        "rules" => clarify::show_rules(record, task),
        _ if is_stuck && record.setup.mode == RoundMode::Drill => {
            record.push_interviewer_line("A drill has no hints.")
        }
        "hint" => show_hint(record, task),
        "yes" | "y" | "yes please" | "ok" | "sure" if accepts_offer => show_hint(record, task),
        _ if is_stuck => record.push_interviewer_line(&SCRIPT.hint_offer),
        _ if clarify::answer_questions(record, line) => {}
        _ if line.ends_with('?') => record.unmatched_question = Some(line.to_owned()),
        _ => show_commands(record),
    }
    Flow::Stay
}

/// Asks the front end to judge the code on disk, if the current step is a task.
pub fn request_judging(record: &mut Record, timestamp: u64, is_final: bool) {
    // A `submit` just before the time limit must not become a late submission.
    let earlier = record.pending_submission.take();
    let (timestamp, code) =
        earlier.map_or((timestamp, None), |earlier| (earlier.timestamp, earlier.code));
    let submission = PendingSubmission { timestamp, is_final, is_skipped: false, code };
    record.pending_submission = record.get_current_task().map(|_| submission);
}

pub fn skip_unchanged_code(record: &mut Record, code: &Code) -> Flow {
    let (Some(pending), Some(last)) = (&record.pending_submission, record.submissions.last())
    else {
        return Flow::Stay;
    };
    // Code that passed as the ring can also pass an extension, so `done` still has it judged.
    let is_judged = record.get_current_task() == Some(last.task) && !last.report.is_inconclusive;
    if last.report.code != *code || !(pending.is_skipped || (pending.is_final && is_judged)) {
        return Flow::Stay;
    }
    record.pending_submission = None;
    record.push_note("The code has not changed, so it is not judged again.");
    Flow::Advance
}

pub fn record_report(record: &mut Record, report: Report) -> Flow {
    let (Some(task), Some(pending)) = (record.get_current_task(), record.pending_submission.take())
    else {
        return Flow::Stay;
    };
    let flow = if report.passed || pending.is_final { Flow::Advance } else { Flow::Stay };
    let is_inconclusive = report.is_inconclusive;
    let is_repeat = record.get_submissions(task).last().is_some_and(|last| {
        last.report.code == report.code && last.report.outcome == report.outcome
    });
    let text = match record.setup.mode {
        RoundMode::Drill if report.passed => "Pass.".to_owned(),
        RoundMode::Drill if !is_inconclusive => "Fail.".to_owned(),
        _ if is_repeat => format!("The code has not changed: {}.", report.outcome),
        _ => report.text.clone(),
    };
    record.push_line(LineKind::Suite, text);
    if !is_repeat {
        record.submissions.push(Submission { timestamp: pending.timestamp, task, report });
    }
    if flow == Flow::Stay {
        let action = if is_inconclusive {
            "Type `submit` to measure again"
        } else {
            "Fix it and `submit` again"
        };
        record.push_note(format!("{action}, or type `done` to move on."));
    }
    flow
}

fn show_hint(record: &mut Record, task: Task) {
    let Some(hint) = take_mistake_hint(record, task).or_else(|| find_script_hint(record, task))
    else {
        return record.push_interviewer_line("I have no more hints.");
    };
    record.hints.push((record.seconds, task));
    record.push_interviewer_line(hint);
}

/// Returns the hint on the mistake in the last submission of `task`, unless it has been given.
fn take_mistake_hint(record: &mut Record, task: Task) -> Option<String> {
    let id = record.get_submissions(task).last()?.report.mistake.clone()?;
    let entry = (task, id.clone());
    let mistake = Mistake::find(&id).filter(|_| !record.hinted_mistakes.contains(&entry))?;
    record.hinted_mistakes.push(entry);
    Some(format!("Hint for `{id}`: {}", mistake.translate(record.setup.language).what_it_is))
}

fn find_script_hint(record: &Record, task: Task) -> Option<String> {
    let hints = &task.get_script().hints;
    let used_count = record.hints.iter().filter(|(_, other)| *other == task).count();
    let mistake_count = record.hinted_mistakes.iter().filter(|(other, _)| *other == task).count();
    let index = used_count.saturating_sub(mistake_count);
    let hint = record.setup.translate(hints.get(index)?);
    Some(format!("Hint {} of {}: {hint}", index + 1, hints.len()))
}
