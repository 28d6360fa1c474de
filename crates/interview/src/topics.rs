//! What a candidate may ask before coding, from `data/topics.toml`.

use std::sync::LazyLock;

use serde::Deserialize;

use crate::pattern::Sentence;
use crate::script::Form;

#[derive(Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ClarifyingTopic {
    pub id: String,
    pub title: String,
    /// Whether the scorecard gives credit for asking about it.
    #[serde(rename = "expected")]
    pub is_expected: bool,
    /// The suites' checks that depend on the answer.
    pub checks: Vec<String>,
    answer: String,
    #[serde(rename = "two")]
    form_two_answer: Option<String>,
    patterns: Vec<String>,
    keywords: String,
    loses_ties: bool,
    always_stated: bool,
}

#[derive(Deserialize)]
struct TopicFile {
    topics: Vec<ClarifyingTopic>,
}

static TOPIC_FILE: LazyLock<TopicFile> = LazyLock::new(|| {
    toml::from_str(include_str!("../data/topics.toml")).expect("topics.toml is valid")
});

impl ClarifyingTopic {
    pub fn all() -> &'static [ClarifyingTopic] {
        &TOPIC_FILE.topics
    }

    /// Returns the topics that the candidate must know before coding.
    pub fn list_rules() -> impl Iterator<Item = &'static ClarifyingTopic> {
        ClarifyingTopic::all()
            .iter()
            .filter(|topic| topic.always_stated || !topic.checks.is_empty())
    }

    pub fn get_answer(&self, form: Form) -> &str {
        self.form_two_answer.as_ref().filter(|_| form == Form::Two).unwrap_or(&self.answer)
    }

    /// Returns the answer after the title, so that a mismatched question is apparent.
    pub fn format_answer(&self, form: Form) -> String {
        format!("{}: {}", self.title, self.get_answer(form))
    }

    /// Returns the topic of each question in `line`, or `None` for a question with no clear match.
    pub fn match_questions(line: &str) -> Vec<Option<&'static ClarifyingTopic>> {
        let match_clauses = |question: &str| {
            let clauses = question.split(" and ").filter(|clause| !clause.trim().is_empty());
            let topics: Vec<_> = clauses.map(find_best_match).collect();
            if topics.contains(&None) { vec![find_best_match(question)] } else { topics }
        };
        let questions =
            line.split(['?', ';']).filter(|question| question.contains(char::is_alphanumeric));
        let mut topics: Vec<_> = questions.flat_map(match_clauses).collect();
        topics.dedup();
        topics
    }

    fn compute_score(&self, question: &Sentence) -> usize {
        let matching = self.patterns.iter().filter(|pattern| question.matches(pattern));
        let term_counts = matching
            .map(|pattern| pattern.split(' ').filter(|term| !term.starts_with('!')).count());
        let keyword_count =
            if self.keywords.is_empty() { 0 } else { question.count_alternatives(&self.keywords) };
        2 * term_counts.max().unwrap_or(0) + keyword_count
    }
}

fn find_best_match(question: &str) -> Option<&'static ClarifyingTopic> {
    let question = Sentence::parse(question);
    let ranked = ClarifyingTopic::all()
        .iter()
        .map(|topic| ((topic.compute_score(&question), !topic.loses_ties), topic));
    let mut ranked: Vec<_> = ranked.collect();
    ranked.sort_by_key(|(rank, _)| *rank);
    let [.., (runner_up_rank, _), (rank, topic)] = ranked[..] else { return None };
    // A single keyword is too weak to earn credit, and a tie is ambiguous.
    let min_score = if topic.is_expected { 2 } else { 1 };
    (rank.0 >= min_score && rank > runner_up_rank).then_some(topic)
}
