//! Converts `round.json` and `quiz.json` from format 1 to format 2.
//!
//! A document that is malformed is left for the store to report when it deserializes it.

use course::store::Document;
use serde_json::{Value, json};

use crate::probe::Grade;
use crate::question::Level;
use crate::record::{LineKind, ProbeResult, ProbeRole, Rating, Record, Step};
use crate::round::rate_answer;
use crate::script::SCRIPT;

/// Format 1's field and step for each of the script's predictions.
const PREDICTIONS: [(&str, &str); 3] =
    [("modulo", "predict_modulo"), ("ring", "predict_ring"), ("lookup", "predict_lookup")];

/// Turns the predictions into probes, and adds probes to the questions that remain.
pub fn migrate_round(document: &mut Document) {
    let Some(mut data) = document.get("data").filter(|data| data.is_object()).cloned() else {
        return;
    };
    data["probes"] = json!([]);
    for step in data["agenda"].as_array_mut().into_iter().flatten() {
        if let Some(index) = PREDICTIONS.iter().position(|(_, name)| step == name) {
            *step = json!({ "probe": index });
        }
    }
    if let Ok(mut record) = serde_json::from_value::<Record>(data.clone()) {
        add_predictions(&mut record, &data);
        if !record.is_over() && record.find_invalid_reference().is_none() {
            complete_unfinished_round(&mut record);
        }
        data = json!(record);
    }
    document.insert("data".into(), data);
}

fn add_predictions(record: &mut Record, data: &Value) {
    for (index, (probe, (field, _))) in SCRIPT.predictions.iter().zip(PREDICTIONS).enumerate() {
        record.add_probe(probe.clone(), Level::Mid, ProbeRole::Prediction);
        let Some(timestamp) = data[field]["at"].as_u64() else { continue };
        let (answer, is_correct) = match &data[field]["value"] {
            Value::Null => (None, false),
            Value::String(cost) => (Some(cost.clone()), cost == "logarithmic"),
            percent => {
                let answer = format!("{:.1}%", percent.as_f64().unwrap_or_default());
                (Some(answer.clone()), probe.grade(&answer) == Grade::Correct)
            }
        };
        let rating = if is_correct { Rating::Good } else { Rating::Again };
        record.probes[index].wrong_answers.extend(answer.filter(|_| !is_correct));
        record.probes[index].result = Some(ProbeResult { timestamp, rating });
    }
}

fn complete_unfinished_round(record: &mut Record) {
    record.setup.seed = fastrand::u64(..);
    for step in std::mem::take(&mut record.agenda) {
        record.agenda.push_back(step.clone());
        if let Step::SelectPoints(id) = step {
            let probe_step = record.plan_probe_after(&id);
            record.agenda.push_back(probe_step);
        }
    }
    // Format 1 kept a half-typed answer only in the transcript.
    if let Some(Step::Answer(_)) = record.agenda.front() {
        let lines = record.transcript.rsplit(|line| line.kind != LineKind::Candidate).next();
        record.draft = lines.into_iter().flatten().map(|line| line.text.clone()).collect();
    }
    // Format 1 updated the quiz history only when a round ended.
    for (id, answer) in &record.answers {
        record.pending_reviews.extend(rate_answer(id, answer).map(|rating| (id.clone(), rating)));
    }
}

/// Turns the lists of missed and known questions into reviews with no date.
pub fn migrate_quiz(document: &mut Document) {
    let Some(data) = document.get_mut("data") else { return };
    let (Some(missed), Some(known)) = (data["missed"].as_array(), data["known"].as_array()) else {
        return;
    };
    let missed = missed.iter().map(|id| json!({ "item": id, "rating": Rating::Again }));
    let known = known.iter().map(|id| json!({ "item": id, "rating": Rating::Good }));
    *data = json!({ "reviews": missed.chain(known).collect::<Vec<_>>() });
}
