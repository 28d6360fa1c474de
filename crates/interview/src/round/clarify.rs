//! The candidate's clarifying questions, and the statement of the rules.

use super::flow::Flow;
use crate::parse::{parse_command, parse_numbers, parse_selection};
use crate::pattern::Sentence;
use crate::record::{AskedTopic, LineKind, Record, RoundMode};
use crate::script::{Phase, SCRIPT, Task};
use crate::topics::ClarifyingTopic;

pub fn show_problem(record: &mut Record) {
    let phase = Phase::Clarify.get_script();
    record.push_interviewer_line(format!(
        "{} {}",
        record.setup.form.get_script().prompt,
        phase.intro
    ));
    record.push_note(if record.setup.has_partner {
        &phase.partner_commands
    } else {
        &phase.commands
    });
}

pub fn handle_question(record: &mut Record, line: &str) -> Flow {
    let (sentence, intents) = (Sentence::parse(line), &SCRIPT.intents);
    let last_credited = record.last_credited_topics.take();
    match (parse_command(line).as_str(), last_credited) {
        ("done" | "skip" | "nothing" | "i'm done" | "that's all", _) | ("no", None) => {
            return Flow::Advance;
        }
        _ if sentence.matches(&intents.no_more_questions) => return Flow::Advance,
        (command, Some(ids)) if command == "no" || sentence.matches(&intents.correction) => {
            record.asked_topics.retain(|id, _| !ids.contains(id));
            if !answer_questions(record, line) {
                record.push_interviewer_line("Sorry, I misunderstood. What did you mean?");
            }
        }
        ("topics", _) => show_topic_list(record),
        _ if sentence.matches(&intents.repeat) => show_problem(record),
        _ if sentence.matches(&intents.stuck) => {
            record.push_interviewer_line(&SCRIPT.clarifying_hint)
        }
        _ if answer_questions(record, line) => {}
        _ => record.unmatched_question = Some(line.to_owned()),
    }
    Flow::Stay
}

/// Answers the question that no pattern matched, with the `topic` that a model chose for it.
/// That earns no credit, since a model that guesses would raise the level.
pub fn resolve_question(record: &mut Record, topic: Option<&ClarifyingTopic>) {
    record.unmatched_question = None;
    let Some(topic) = topic else {
        return record.push_interviewer_line(
            "I am not sure what you are asking. Could you put it another way?",
        );
    };
    record.push_interviewer_line(record.setup.translate(&topic.format_answer(record.setup.form)));
    record.last_credited_topics = Some(Vec::new());
    let is_clarifying = record.get_current_phase() == Phase::Clarify;
    if is_clarifying && topic.is_expected && !record.asked_topics.contains_key(&topic.id) {
        record.push_note(
            "The model chose that topic, so it earns no credit until you ask in other words.",
        );
    }
}

/// Answers each question in `line`, and returns false if it recognises none. Only the clarifying
/// phase gives credit for asking.
pub fn answer_questions(record: &mut Record, line: &str) -> bool {
    let all_topics = ClarifyingTopic::all();
    let topics = match parse_numbers(line, all_topics.len()).filter(|_| record.has_listed_topics) {
        Some(numbers) => numbers.iter().map(|number| all_topics.get(number - 1)).collect(),
        None => ClarifyingTopic::match_questions(line),
    };
    if topics.iter().all(Option::is_none) {
        return false;
    }
    let mut credited = Vec::new();
    for topic in topics.iter().flatten() {
        record
            .push_interviewer_line(record.setup.translate(&topic.format_answer(record.setup.form)));
        if record.get_current_phase() == Phase::Clarify
            && !record.asked_topics.contains_key(&topic.id)
        {
            record_asked_topic(record, topic);
            credited.push(topic.id.clone());
        }
    }
    record.last_credited_topics = Some(credited);
    if topics.contains(&None) {
        record.push_note("If that left part of your question open, ask it again in other words.");
    }
    true
}

fn show_topic_list(record: &mut Record) {
    record.has_listed_topics = true;
    let lines = ClarifyingTopic::all()
        .iter()
        .zip(1..)
        .map(|(topic, number)| format!("{number:>3}. {}", topic.title));
    record.push_line(LineKind::Diagram, lines.collect::<Vec<_>>().join("\n"));
    record.push_note("Type a number or a question. Questions asked from now on earn no credit.");
}

fn record_asked_topic(record: &mut Record, topic: &ClarifyingTopic) {
    let asked = AskedTopic { timestamp: record.seconds, is_after_list: record.has_listed_topics };
    record.asked_topics.entry(topic.id.clone()).or_insert(asked);
}

pub fn show_topic_prompt(record: &mut Record) {
    record.push_note("Partner: type the numbers of the topics that you ticked, or `none`.");
}

pub fn handle_topic_selection(record: &mut Record, line: &str) -> Flow {
    let Some(numbers) = parse_selection(line, ClarifyingTopic::all().len()) else {
        show_topic_prompt(record);
        return Flow::Stay;
    };
    for number in numbers {
        record_asked_topic(record, &ClarifyingTopic::all()[number - 1]);
    }
    Flow::Advance
}

/// States every rule, asked about or not: a question may have been matched to the wrong topic.
pub fn state_rules(record: &mut Record) {
    let unasked =
        ClarifyingTopic::list_rules().filter(|topic| !record.asked_topics.contains_key(&topic.id));
    record.stated_rules = unasked.map(|topic| topic.id.clone()).collect();
    if record.setup.mode == RoundMode::Drill {
        record.push_line(LineKind::Question, &record.setup.form.get_script().prompt);
    }
    show_rules(record, record.get_ring_task());
}

pub fn show_rules(record: &mut Record, task: Task) {
    record.push_interviewer_line("Here are all the rules.");
    for topic in ClarifyingTopic::list_rules() {
        record
            .push_line(LineKind::Item, record.setup.translate(topic.get_answer(record.setup.form)));
    }
    if task.is_extension() {
        record.push_interviewer_line(record.setup.translate(&task.get_script().prompt));
    }
}
