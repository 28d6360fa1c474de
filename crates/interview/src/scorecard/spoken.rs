//! The length of each spoken answer.

use judge::pluralize;

use super::criteria::format_question_name;
use crate::question::Question;
use crate::record::{Record, SpokenAnswer, Step, format_clock};

impl Record {
    /// Returns a line for each answer that was recorded.
    pub fn describe_spoken_answers(&self) -> Vec<String> {
        let describe = |SpokenAnswer { timestamp, step, seconds, word_count }: &SpokenAnswer| {
            let subject = match step {
                Step::Answer(id) => format_question_name(Question::get(id)),
                Step::Probe(index) => format!("Probe on {}", self.probes[*index].probe.topic),
                Step::AnswerFollowUp { .. } => "The model's follow-up".into(),
                Step::Clarify => "Clarifying questions".into(),
                _ => "About your code".into(),
            };
            let (time, words) = (format_clock(*timestamp), pluralize(*word_count, "word"));
            format!("{time} {subject}: {seconds:.0} s, {words}")
        };
        self.spoken_answers.iter().map(describe).collect()
    }
}
