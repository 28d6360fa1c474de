//! Asks a probe, pushes back on a wrong answer, and follows a correct one with a harder probe.

use std::cmp::Ordering;

use super::answers::challenge_claims;
use super::flow::Flow;
use crate::history::QuizItem;
use crate::pattern::Sentence;
use crate::probe::{Grade, Template};
use crate::question::FalseClaim;
use crate::record::{LineKind, ProbeResult, ProbeRole, Rating, Record};
use crate::script::SCRIPT;

/// The number of unreadable replies after which a probe counts as missed.
const MAX_UNCLEAR_REPLIES: usize = 3;

pub fn show_probe(record: &mut Record, index: usize) {
    let probe = record.probes[index].probe.clone();
    record.push_line(LineKind::Question, probe.question);
    if let Some(diagram) = probe.diagram {
        record.push_line(LineKind::Diagram, diagram);
    }
}

pub fn handle_answer(record: &mut Record, index: usize, line: &str) -> Flow {
    challenge_claims(record, &FalseClaim::find_general(line));
    let attempt = &mut record.probes[index];
    let (probe, is_first_try) = (attempt.probe.clone(), attempt.wrong_answers.is_empty());
    let rating = match probe.grade(line) {
        Grade::Correct if is_first_try => Rating::Good,
        Grade::Correct => Rating::Hard,
        Grade::Incorrect { actual, ordering, wrong_name } => {
            attempt.wrong_answers.push(actual.clone());
            let objection = match ordering {
                Some(Ordering::Less) => format!("{actual} is too low."),
                Some(_) => format!("{actual} is too high."),
                None => format!("No, not {actual}."),
            };
            if is_first_try {
                let evidence = wrong_name.and_then(|name| probe.evidence.get(&name));
                let evidence = evidence.map_or(String::new(), |fact| format!(" {fact}"));
                record.push_interviewer_line(format!(
                    "{objection}{evidence} {} Try once more.",
                    probe.pushback
                ));
                return Flow::Stay;
            }
            record.push_interviewer_line(objection);
            Rating::Again
        }
        Grade::Unclear => {
            attempt.unclear_count += 1;
            let is_declined = Sentence::parse(line).matches(&SCRIPT.intents.give_up);
            if !is_declined && attempt.unclear_count < MAX_UNCLEAR_REPLIES {
                let form = probe.expected.describe_form();
                record.push_interviewer_line(format!(
                    "What is your answer? Give me {form}, or type `skip`."
                ));
                return Flow::Stay;
            }
            Rating::Again
        }
    };
    record.push_interviewer_line(if rating == Rating::Again {
        probe.working
    } else {
        format!("Correct. {}", probe.working)
    });
    record_result(record, index, rating);
    Flow::Advance
}

fn record_result(record: &mut Record, index: usize, rating: Rating) {
    let attempt = &mut record.probes[index];
    attempt.result = Some(ProbeResult { timestamp: record.seconds, rating });
    let Some(template) = Template::find(&attempt.probe.template_id) else { return };
    let (level, role) = (attempt.level, attempt.role);
    record.pending_reviews.push((QuizItem::Probe(template).id(), rating));
    let next_template = template.next.as_deref().and_then(Template::find);
    if let Some(next_template) =
        next_template.filter(|_| role == ProbeRole::Planned && rating != Rating::Again)
    {
        let step = record.generate_probe(next_template, level, ProbeRole::Added);
        record.agenda.insert(1, step);
    }
}
