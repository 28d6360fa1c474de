//! Questions about the code that the candidate submitted.

use judge::{Mistake, Mutant};

use super::answers::challenge_claims;
use super::conversation::ModelRole;
use super::flow::Flow;
use crate::parse::parse_command;
use crate::probe::{Probe, Template};
use crate::question::{FalseClaim, Level};
use crate::record::{LineKind, ProbeRole, Record, Step};
use crate::script::{Form, SCRIPT};

/// A faster `add_node` defers its work to the next lookup, so its duration says little.
const MIN_ADD_NODE_MICROSECONDS: u64 = 50;

/// Inserts a question after the current step for each finding in the ring's reports.
pub fn plan_questions(record: &mut Record, model_role: ModelRole) -> Flow {
    let reports: Vec<_> = record
        .get_submissions(record.get_ring_task())
        .map(|submission| &submission.report)
        .collect();
    let mistake = reports.iter().rev().find_map(|report| report.mistake.clone());
    let add_node_microseconds = reports.last().and_then(|report| report.add_node_microseconds);

    let mut steps = Vec::new();
    if let Some(report) = record.mutation_report.clone() {
        record.push_line(LineKind::Suite, format!("Your tests {}.", report.describe()));
        steps.extend(report.survivors.first().cloned().map(Step::ExplainMutant));
    }
    if let Some(id) = mistake {
        let template =
            SCRIPT.mistake_probes.get(&id).and_then(|template_id| Template::find(template_id));
        steps.push(Step::ExplainMistake(id));
        steps.extend(
            template
                .map(|template| record.generate_probe(template, Level::Senior, ProbeRole::Added)),
        );
    }
    if let Some(microseconds) =
        add_node_microseconds.filter(|duration| *duration >= MIN_ADD_NODE_MICROSECONDS)
    {
        let probe = Probe::from_add_node_cost(&mut record.create_rng(), microseconds);
        steps.push(record.add_probe(probe, Level::Senior, ProbeRole::Added));
    }
    if model_role != ModelRole::Absent && !record.submissions.is_empty() {
        steps.push(Step::RequestFollowUp(None));
    }
    for step in steps.into_iter().rev() {
        record.agenda.insert(1, step);
    }
    Flow::Advance
}

pub fn show_mistake(record: &mut Record, id: &str) {
    let headline = Mistake::find(id)
        .map(|mistake| mistake.translate(record.setup.language))
        .map_or(String::new(), |mistake| format!(": {}", mistake.headline.trim_end_matches('.')));
    let question = format!(
        "One of your submissions failed with `{id}`{headline}. What would that do in production, and which test would have caught it?"
    );
    record.push_line(LineKind::Question, question);
    record.push_note(&SCRIPT.how_to_answer);
}

pub fn show_mutant(record: &mut Record, id: &str) {
    let behaviour = Mutant::find(id).map_or("has a bug", |mutant| mutant.behaviour);
    let question = format!("Your tests missed a ring that {behaviour}. Which test would catch it?");
    record.push_line(LineKind::Question, question);
    record.push_note(&SCRIPT.how_to_answer);
}

pub fn handle_mutant_answer(record: &mut Record, id: &str, line: &str) -> Flow {
    let model_answer = Mutant::find(id).map(|mutant| {
        // The concrete inputs hold only for the first form's hash.
        let example = if record.setup.form == Form::One { mutant.hint } else { "" };
        format!("I would test {}. {example}", mutant.untested)
    });
    handle_answer(record, line, model_answer)
}

pub fn handle_explanation(record: &mut Record, id: &str, line: &str) -> Flow {
    let model_answer = Mistake::find(id)
        .map(|mistake| mistake.translate(record.setup.language))
        .map(|mistake| format!("{} {}", mistake.why_it_matters, mistake.how_to_find_it));
    handle_answer(record, line, model_answer)
}

fn handle_answer(record: &mut Record, line: &str, model_answer: Option<String>) -> Flow {
    if !["done", "skip"].contains(&&*parse_command(line)) {
        challenge_claims(record, &FalseClaim::find_general(line));
        return Flow::Stay;
    }
    if let Some(answer) = model_answer {
        record.push_interviewer_line(format!("One way to say it: {}", answer.trim_end()));
    }
    Flow::Advance
}
