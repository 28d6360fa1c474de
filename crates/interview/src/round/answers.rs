//! Open questions, the selection of their key points, and the partner's ratings.

use super::flow::Flow;
use crate::parse::{parse_command, parse_numbers, parse_selection};
use crate::question::{FalseClaim, Question};
use crate::record::{Answer, LineKind, Rating, Record, RoundMode};
use crate::script::SCRIPT;

pub fn show_question(record: &mut Record, id: &str, has_model: bool) {
    record.push_line(LineKind::Question, &Question::get(id).prompt);
    // A model cannot rate an answer that has no text.
    record.push_note(if has_model { &SCRIPT.how_to_answer_model } else { &SCRIPT.how_to_answer });
}

/// Collects lines until `done` or `skip`, then analyses them as one answer.
pub fn handle_answer(record: &mut Record, id: &str, line: &str) -> Flow {
    let command = parse_command(line);
    if command != "done" && command != "skip" {
        record.draft.push(line.to_owned());
        return Flow::Stay;
    }
    commit_draft(record, id, command == "skip");
    Flow::Advance
}

/// Turns the draft into the answer to the question `id`. If the draft was started within the time
/// limit, the answer is the draft as it was at the limit.
pub fn commit_draft(record: &mut Record, id: &str, mut is_skipped: bool) {
    let mut lines = std::mem::take(&mut record.draft);
    let in_time_line_count = std::mem::take(&mut record.in_time_line_count);
    let mut timestamp = record.seconds;
    if record.setup.mode == RoundMode::Interview
        && !record.is_in_time(timestamp)
        && in_time_line_count > 0
    {
        if lines.len() > in_time_line_count {
            record.push_note("Only the lines that you entered within the time limit are scored.");
        }
        lines.truncate(in_time_line_count);
        (timestamp, is_skipped) = (record.get_time_limit(), false);
    }
    let text = lines.join("\n");
    let analysis = Question::get(id).analyze_answer(&text);
    challenge_claims(record, &analysis.false_claims);
    let answer = Answer {
        timestamp,
        is_skipped,
        text,
        suggested_points: analysis.matched_points,
        false_claims: analysis.false_claims.iter().map(|claim| claim.id.clone()).collect(),
        ..Answer::default()
    };
    record.answers.insert(id.to_owned(), answer);
}

pub fn challenge_claims(record: &mut Record, claims: &[&FalseClaim]) {
    for claim in claims {
        record.push_interviewer_line(claim.format_challenge());
    }
}

/// Completes the selection step at once if the question `id` was skipped or never reached.
pub fn prepare_selection(record: &mut Record, id: &str) -> Flow {
    match record.answers.get(id) {
        None => Flow::Advance,
        Some(answer) if answer.is_skipped => {
            show_feedback(record, id);
            record_selection(record, id, Vec::new())
        }
        Some(_) => Flow::Stay,
    }
}

/// Returns the lines that show a typed `answer` with the key points and the model answer.
pub fn format_feedback(
    question: &Question,
    answer: &str,
    matched_points: &[usize],
) -> Vec<(LineKind, String)> {
    let mut lines = Vec::new();
    if answer.is_empty() {
        lines.push((LineKind::Interviewer, "A good answer covers:".to_owned()));
    } else {
        lines.push((LineKind::Note, format!("Your answer: {}", answer.replace('\n', " "))));
        lines.push((
            LineKind::Interviewer,
            "A good answer covers (x: I recognised it in yours):".to_owned(),
        ));
    }
    for (point, number) in question.points.iter().zip(1..) {
        let checkbox = if matched_points.contains(&number) { 'x' } else { ' ' };
        lines.push((LineKind::Item, format!("[{checkbox}] {number}. {}", point.text)));
    }
    lines.push((LineKind::Interviewer, format!("One way to say it: {}", question.answer)));
    lines
}

fn show_feedback(record: &mut Record, id: &str) {
    let answer = record.answers.get(id).cloned().unwrap_or_default();
    for (kind, text) in format_feedback(Question::get(id), &answer.text, &answer.suggested_points) {
        record.push_line(kind, text);
    }
    let Some(rating) = answer.model_rating else { return };
    let effect = if rating.is_counted { "counts toward your level" } else { "only a suggestion" };
    let quotations = rating.points.iter().map(|(number, words)| format!("\n{number}. \"{words}\""));
    let (made_count, point_count) = (rating.points.len(), Question::get(id).points.len());
    record.push_line(
        LineKind::Rating,
        format!(
            "Model-rated ({effect}): {made_count} of {point_count} key points.{}",
            quotations.collect::<String>()
        ),
    );
}

pub fn show_key_points(record: &mut Record, id: &str) {
    show_feedback(record, id);
    show_selection_prompt(record);
}

fn show_selection_prompt(record: &mut Record) {
    record.push_note(if record.setup.has_partner {
        &SCRIPT.partner_selection
    } else {
        &SCRIPT.how_to_select
    });
}

pub fn handle_selection(record: &mut Record, id: &str, line: &str) -> Flow {
    let accepts_suggestion =
        ["", "ok", "yes", "y", "done", "skip"].contains(&&*parse_command(line));
    // A partner's selection counts toward the level, so it must not default to the suggestion.
    let selection = if accepts_suggestion && !record.setup.has_partner {
        record.answers.get(id).map(|answer| answer.suggested_points.clone())
    } else {
        parse_selection(line, Question::get(id).points.len())
    };
    let Some(selection) = selection else {
        show_selection_prompt(record);
        return Flow::Stay;
    };
    record_selection(record, id, selection)
}

fn record_selection(record: &mut Record, id: &str, selection: Vec<usize>) -> Flow {
    if let Some(answer) = record.answers.get_mut(id) {
        answer.selected_points = Some(selection);
        record
            .pending_reviews
            .extend(rate_answer(id, answer).map(|rating| (id.to_owned(), rating)));
    }
    Flow::Advance
}

/// Rates an answer to the question `id`, if its key points have been selected.
pub fn rate_answer(id: &str, answer: &Answer) -> Option<Rating> {
    Some(match Question::get(id).list_missed_points(answer.selected_points.as_ref()?).len() {
        0 if answer.false_claims.is_empty() => Rating::Good,
        1 if answer.false_claims.is_empty() => Rating::Hard,
        _ => Rating::Again,
    })
}

pub fn show_rating_prompt(record: &mut Record) {
    let skills: Vec<&str> = SCRIPT.rubric.iter().map(|skill| skill.name.as_str()).collect();
    let skills = skills.join(", ");
    record.push_note(format!(
        "Partner: rate {skills} from 1 to 4, on one line such as `3 4 2 3`, or `skip`."
    ));
}

pub fn handle_ratings(record: &mut Record, line: &str) -> Flow {
    match parse_numbers(line, 4) {
        Some(ratings) if ratings.len() == SCRIPT.rubric.len() => record.ratings = ratings,
        _ if parse_command(line) == "skip" => {}
        _ => {
            show_rating_prompt(record);
            return Flow::Stay;
        }
    }
    Flow::Advance
}
