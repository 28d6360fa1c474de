//! The printable pages: the partner's script, and the candidate's review sheet.

use anyhow::Result;
use judge::Mistake;
use minijinja::value::Serde;
use minijinja::{Environment, Value, context};

use crate::history::{QuizHistory, QuizItem};
use crate::question::{PLAN_ID, Question, TESTS_ID};
use crate::record::{Record, format_clock};
use crate::script::{Phase, SCRIPT};
use crate::topics::ClarifyingTopic;

/// These limits keep the review sheet to one page.
const MAX_SHEET_QUESTIONS: usize = 5;
const MAX_SHEET_MISTAKES: usize = 3;
/// The questions that fill the review sheet if the history has too few weak ones.
const DEFAULT_QUESTION_IDS: [&str; MAX_SHEET_QUESTIONS] =
    ["removal", "replica-walk", "reads-rebalance", "hot-key", "live-migration"];

pub fn render_partner_sheet(record: &Record) -> Result<String> {
    let (setup, form) = (&record.setup, record.setup.form.get_script());
    let mut elapsed = 0;
    let phases = Phase::ALL.map(|phase| {
        let start_time = format_clock(elapsed);
        elapsed += phase.get_duration(record.get_time_limit());
        let (task, question_ids) = match phase {
            Phase::Approach => (None, vec![PLAN_ID]),
            Phase::Code => (Some(form.task), Vec::new()),
            Phase::Test => (None, vec![TESTS_ID]),
            Phase::Extension => {
                (Some(setup.extension), setup.follow_ups.iter().map(String::as_str).collect())
            }
            Phase::Clarify | Phase::Summary => (None, Vec::new()),
        };
        context! {
            script => Serde(phase.get_script()),
            start_time,
            end_time => format_clock(elapsed),
            hints => Serde(task.map(|task| Vec::from_iter(task.get_script().hints.iter().map(|hint| setup.translate(hint))))),
            questions => Serde(question_ids.into_iter().map(Question::get).collect::<Vec<_>>()),
        }
    });
    let topics = ClarifyingTopic::all().iter().map(|topic| {
        context! { title => &*topic.title, is_expected => topic.is_expected, answer => setup.translate(topic.get_answer(setup.form)) }
    });
    let variables = context! {
        number => record.number,
        setup => Serde(setup),
        prompt => &*form.prompt,
        phases => phases.to_vec(),
        topics => topics.collect::<Value>(),
        extension => context! { prompt => setup.translate(&setup.extension.get_script().prompt) },
        rubric => Serde(&SCRIPT.rubric),
    };
    render_page(include_str!("../data/partner.html"), variables)
}

/// Renders one page with the standard facts, the weakest questions and the latest mistakes.
pub fn render_review_sheet(history: &QuizHistory, records: &[Record]) -> Result<String> {
    let weak_questions = history.list_weak_items().into_iter().filter_map(|item| match item {
        QuizItem::Question(question) => Some(question),
        QuizItem::Probe(template) => {
            Question::list_follow_ups().find(|question| question.probe == template.id).or_else(
                || Question::list_follow_ups().find(|question| question.topic == template.topic),
            )
        }
    });
    let weak_ids = weak_questions
        .map(|question| question.id.as_str())
        .filter(|id| ![PLAN_ID, TESTS_ID].contains(id));
    let question_ids = take_distinct(weak_ids.chain(DEFAULT_QUESTION_IDS), MAX_SHEET_QUESTIONS);
    let submissions = records.iter().flat_map(|record| &record.submissions).rev();
    let mistake_ids = take_distinct(
        submissions.filter_map(|submission| submission.report.mistake.as_deref()),
        MAX_SHEET_MISTAKES,
    );
    let mistakes = mistake_ids.into_iter().filter_map(Mistake::find).map(|mistake| {
        context! { id => mistake.id.as_str(), headline => mistake.headline }
    });
    let expected_topics = ClarifyingTopic::all().iter().filter(|topic| topic.is_expected);
    let variables = context! {
        topics => expected_topics.map(|topic| topic.title.to_lowercase()).collect::<Vec<_>>().join("; "),
        plan => Serde(Question::get(PLAN_ID)),
        tests => Serde(Question::get(TESTS_ID)),
        questions => Serde(question_ids.into_iter().map(Question::get).collect::<Vec<_>>()),
        mistakes => mistakes.collect::<Vec<_>>(),
    };
    render_page(include_str!("../data/review.html"), variables)
}

fn take_distinct<'a>(ids: impl Iterator<Item = &'a str>, count: usize) -> Vec<&'a str> {
    let mut seen = std::collections::BTreeSet::new();
    ids.filter(|id| seen.insert(*id)).take(count).collect()
}

fn render_page(template: &str, variables: Value) -> Result<String> {
    let mut environment = Environment::new();
    environment.add_filter("code", format_inline_code);
    // The extension turns on HTML escaping.
    Ok(environment.render_named_str("page.html", template, variables)?)
}

/// Escapes `text`, and wraps what is between backticks in `<code>`.
fn format_inline_code(text: &str) -> Value {
    let escaped = minijinja::HtmlEscape(text).to_string();
    let pieces = escaped.split('`').enumerate().map(|(index, piece)| match index % 2 {
        0 => piece.to_owned(),
        _ => format!("<code>{piece}</code>"),
    });
    Value::from_safe_string(pieces.collect())
}
