//! The criteria of a scorecard. Only what happened within the time limit counts.

use judge::pluralize;

use crate::question::{Level, PLAN_ID, Question, TESTS_ID};
use crate::record::{Answer, OwnTests, ProbeAttempt, ProbeRole, Rating, Record, format_clock};
use crate::script::{Phase, SCRIPT, Task};
use crate::topics::ClarifyingTopic;

const MAX_HINTS: usize = 2;
/// One for each of the four tests that interviewers expect.
const MIN_CAUGHT_MUTANTS: usize = 4;
const MIN_TOPICS: usize = 3;
/// With fewer probes at a level, a lucky guess could earn it.
const MIN_PROBES: usize = 2;

#[derive(Debug)]
pub struct Criterion {
    pub name: String,
    /// The lowest level that requires this criterion, if any does.
    pub level: Option<Level>,
    pub source: Source,
    /// From 0 if the criterion is met, to 1 if nothing of it was shown.
    pub shortfall: f64,
    pub evidence: String,
    /// The arguments of the `kata` command that practises it.
    pub practice: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Source {
    Measured,
    Partner,
    /// By a model that had passed `--check-model`.
    Model,
    /// Shown, but never required for a level.
    SelfRated,
    NotAssessed,
}

impl Source {
    pub fn name(self) -> &'static str {
        ["measured", "rated by a partner", "model-rated", "self-rated", "not assessed"]
            [self as usize]
    }
}

impl Criterion {
    pub fn is_met(&self) -> bool {
        self.shortfall == 0.0
    }

    fn new(name: &str, source: Source, is_met: bool, evidence: impl Into<String>) -> Criterion {
        let (name, evidence, shortfall) = (name.into(), evidence.into(), f64::from(!is_met));
        Criterion { name, level: None, source, shortfall, evidence, practice: "mock".into() }
    }

    fn not_assessed(name: &str, reason: &str) -> Criterion {
        Criterion::new(name, Source::NotAssessed, false, reason)
    }

    fn with_required_level(self, level: Level) -> Criterion {
        Criterion { level: Some(level), ..self }
    }
}

/// Returns every criterion, the ring first.
pub fn assess_round(record: &Record) -> Vec<Criterion> {
    let (setup, ring) = (&record.setup, record.get_ring_task());
    let mut criteria = vec![
        assess_code(record, ring, "The ring").with_required_level(Level::Senior),
        assess_clarifying(record).with_required_level(Level::Senior),
        assess_hints(record).with_required_level(Level::Senior),
    ];
    // A passing ring shows the mid level by itself, and the senior probes include the mid ones.
    let skips_mid = criteria[0].is_met() && setup.level > Level::Mid;
    let levels = Level::ALL.into_iter().skip(usize::from(skips_mid));
    criteria.extend(
        levels
            .filter(|level| *level <= setup.level)
            .filter_map(|level| assess_probes(record, level)),
    );
    let extension_name = format!("Extension with {}", setup.extension.get_script().title);
    criteria.push(
        assess_code(record, setup.extension, &extension_name).with_required_level(Level::Staff),
    );
    let question_ids =
        [PLAN_ID, TESTS_ID].into_iter().chain(setup.follow_ups.iter().map(String::as_str));
    criteria.extend(question_ids.map(|id| assess_answer(record, Question::get(id))));
    criteria.extend([assess_own_tests(record), assess_ratings(record)]);
    criteria
}

impl Record {
    pub(super) fn count_hints(&self, task: Task) -> usize {
        self.hints
            .iter()
            .filter(|(timestamp, hinted_task)| *hinted_task == task && self.is_in_time(*timestamp))
            .count()
    }

    /// Returns the expected topics that were asked about unprompted, and the other expected ones.
    pub(super) fn partition_expected_topics(
        &self,
    ) -> (Vec<&ClarifyingTopic>, Vec<&ClarifyingTopic>) {
        ClarifyingTopic::all().iter().filter(|topic| topic.is_expected).partition(|topic| {
            self.asked_topics
                .get(&topic.id)
                .is_some_and(|asked| self.is_in_time(asked.timestamp) && !asked.is_after_list)
        })
    }

    /// Returns each probe that counts, with its rating, or `None` if it was not answered in time.
    pub(super) fn list_scored_probes(&self) -> Vec<(&ProbeAttempt, Option<Rating>)> {
        let scored = self.probes.iter().map(|attempt| {
            (
                attempt,
                attempt
                    .result
                    .filter(|result| self.is_in_time(result.timestamp))
                    .map(|result| result.rating),
            )
        });
        scored
            .filter(|(attempt, rating)| rating.is_some() || attempt.role != ProbeRole::Added)
            .collect()
    }
}

fn assess_code(record: &Record, task: Task, name: &str) -> Criterion {
    let in_time: Vec<_> = record
        .get_submissions(task)
        .filter(|submission| record.is_in_time(submission.timestamp))
        .collect();
    let practice = if task.is_extension() {
        format!("next {}", task.get_script().stage)
    } else {
        format!("mock --drill --form {}", record.setup.form.name())
    };
    let Some((last, earlier)) = in_time.split_last() else {
        return Criterion { practice, ..Criterion::not_assessed(name, "not submitted in time") };
    };
    let report = &last.report;
    let mut details = vec![format!("{} at {}", report.outcome, format_clock(last.timestamp))];
    details.extend((!earlier.is_empty()).then(|| pluralize(earlier.len(), "earlier submission")));
    let late_pass_time =
        record.find_pass_time(task).filter(|timestamp| !record.is_in_time(*timestamp));
    details.extend(
        late_pass_time
            .map(|timestamp| format!("passed off the clock at {}", format_clock(timestamp))),
    );
    details.extend(
        report.moved_percent.map(|percent| format!("a fourth node moved {percent:.1}% of keys")),
    );
    let lookup_cost = |is_logarithmic| {
        if is_logarithmic { "lookups are O(log v)" } else { "lookups are slower than O(log v)" }
    };
    details.extend(report.is_logarithmic.map(|is_logarithmic| lookup_cost(is_logarithmic).into()));
    if task.is_extension() && record.count_hints(task) > 0 {
        details.push(pluralize(record.count_hints(task), "hint"));
    }
    let source = if report.is_inconclusive { Source::NotAssessed } else { Source::Measured };
    let practice = report.mistake.as_ref().map_or(practice, |id| format!("explain {id}"));
    Criterion { practice, ..Criterion::new(name, source, report.passed, details.join("; ")) }
}

fn assess_clarifying(record: &Record) -> Criterion {
    let (asked, missed) = record.partition_expected_topics();
    let mut evidence =
        format!("asked {} of the {} expected questions", asked.len(), asked.len() + missed.len());
    if record.has_listed_topics {
        evidence += " before seeing the list";
    }
    if !missed.is_empty() {
        let titles: Vec<String> = missed.iter().map(|topic| topic.title.to_lowercase()).collect();
        evidence += &format!("; not asked: {}", titles.join(", "));
    }
    let source = if record.setup.has_partner { Source::Partner } else { Source::Measured };
    // Clarifying is quick to fix, so at worst it is half of a gap.
    let shortfall = MIN_TOPICS.saturating_sub(asked.len()) as f64 / MIN_TOPICS as f64 / 2.0;
    Criterion { shortfall, ..Criterion::new("Clarifying", source, false, evidence) }
}

fn assess_hints(record: &Record) -> Criterion {
    if !record.phases.get(&Phase::Code).is_some_and(|start_time| record.is_in_time(*start_time)) {
        return Criterion::not_assessed("Hints", "not reached");
    }
    let ring = record.get_ring_task();
    let used_count = record.count_hints(ring);
    // Hints on mistakes are in addition to the script's.
    let total_count = ring.get_script().hints.len().max(used_count);
    let shortfall = used_count.saturating_sub(MAX_HINTS) as f64 / total_count as f64;
    let criterion = Criterion::new(
        "Hints",
        Source::Measured,
        false,
        format!("took {used_count} of {total_count}"),
    );
    Criterion {
        shortfall,
        practice: format!("mock --drill --form {}", record.setup.form.name()),
        ..criterion
    }
}

/// The probes at `level` must earn two thirds of their points: 2 for a correct first try, and 1
/// for a correct second. Returns `None` for a partner's round from format 1, which has none.
fn assess_probes(record: &Record, level: Level) -> Option<Criterion> {
    let name = format!("Probes at {level} level");
    let mut probes = record.list_scored_probes();
    probes.retain(|(attempt, _)| {
        attempt.level == level || (attempt.level, level) == (Level::Mid, Level::Senior)
    });
    if probes.len() < MIN_PROBES {
        return (!record.setup.has_partner).then(|| {
            Criterion::not_assessed(&name, "too few were asked").with_required_level(level)
        });
    }
    let count = |expected| probes.iter().filter(|(_, rating)| *rating == expected).count();
    let [first_count, second_count, unreached_count] =
        [Some(Rating::Good), Some(Rating::Hard), None].map(count);
    let missed_topics: Vec<&str> = probes
        .iter()
        .filter(|(_, rating)| matches!(rating, Some(Rating::Again | Rating::Hard)))
        .map(|(attempt, _)| attempt.probe.topic.as_str())
        .collect();
    let mut evidence = format!("{first_count} of {} correct at the first try", probes.len());
    if second_count > 0 {
        evidence += &format!(", {second_count} at the second");
    }
    if unreached_count > 0 {
        evidence += &format!(", {unreached_count} not reached in time");
    }
    let count_misses = |topic: &&&str| missed_topics.iter().filter(|other| other == topic).count();
    let practice = match missed_topics.iter().max_by_key(count_misses) {
        Some(topic) => format!("quiz --topic {topic}"),
        None => format!("quiz --level {level}"),
    };
    let (points, max_points) = (2 * first_count + second_count, 2 * probes.len());
    let shortfall = (2 * max_points).saturating_sub(3 * points) as f64 / (2 * max_points) as f64;
    let source =
        if unreached_count == probes.len() { Source::NotAssessed } else { Source::Measured };
    Some(Criterion { name, level: Some(level), source, shortfall, evidence, practice })
}

pub(super) fn format_question_name(question: &Question) -> String {
    match question.id.as_str() {
        PLAN_ID => "The plan".to_owned(),
        TESTS_ID => "Tests named".to_owned(),
        _ => format!("Follow-up on {}", question.topic),
    }
}

/// An open question. It is required for its level only if a partner or a checked model rated it.
/// So a rating adds a requirement, and cannot raise a level above what was measured.
fn assess_answer(record: &Record, question: &Question) -> Criterion {
    let name = format_question_name(question);
    let answer =
        record.answers.get(&question.id).filter(|answer| record.is_in_time(answer.timestamp));
    let counted_points = answer.and_then(Answer::list_counted_points);
    let is_model_rated = match answer {
        Some(_) => counted_points.is_some(),
        // A question that was not reached is required if a checked model was to rate it. A record
        // without `has_checked_model` shows that by its ratings.
        None => {
            record.has_checked_model
                || record.answers.values().any(|answer| {
                    record.is_in_time(answer.timestamp) && answer.list_counted_points().is_some()
                })
        }
    };
    let criterion = match answer
        .map(|answer| (answer, counted_points.as_ref().or(answer.selected_points.as_ref())))
    {
        None => Criterion::not_assessed(&name, "not reached"),
        Some((_, None)) => Criterion::not_assessed(&name, "answered, but not rated"),
        Some((answer, Some(selected_points))) => {
            let missed_points = question.list_missed_points(selected_points);
            let mut details =
                vec![format!("{} of {} key points", selected_points.len(), question.points.len())];
            if answer.is_skipped {
                details = vec!["skipped".into()];
            } else if !answer.text.is_empty() {
                details.push(format!("{} recognised in the text", answer.suggested_points.len()));
            }
            let suggestion = answer.model_rating.as_ref().filter(|rating| !rating.is_counted);
            details.extend(
                suggestion
                    .map(|rating| format!("{} model-rated, as a suggestion", rating.points.len())),
            );
            details.extend(answer.false_claims.iter().map(|id| format!("challenged: {id}")));
            if !answer.is_skipped && !missed_points.is_empty() {
                details.push(format!("left out: {}", missed_points.join(" / ")));
            }
            let source = match (record.setup.has_partner, is_model_rated) {
                (true, _) => Source::Partner,
                (_, true) => Source::Model,
                _ => Source::SelfRated,
            };
            let is_met = missed_points.len() <= 1;
            let shortfall = if is_met {
                0.0
            } else {
                missed_points.len() as f64 / question.points.len() as f64 / 2.0
            };
            Criterion { shortfall, ..Criterion::new(&name, source, is_met, details.join("; ")) }
        }
    };
    let level = (record.setup.has_partner || is_model_rated).then_some(question.level);
    Criterion { level, practice: format!("quiz --question {}", question.id), ..criterion }
}

fn assess_own_tests(record: &Record) -> Criterion {
    let create = |is_met, evidence: &str| {
        Criterion::new("Your own tests", Source::Measured, is_met, evidence)
    };
    if let Some(report) = &record.mutation_report {
        let is_met = report.is_sound && report.caught_count >= MIN_CAUGHT_MUTANTS;
        return create(is_met, &report.describe());
    }
    match record.own_tests {
        None => Criterion::not_assessed("Your own tests", "they did not run"),
        Some(OwnTests::Passed(0)) => create(false, "none written"),
        Some(OwnTests::Passed(count)) => {
            create(true, &format!("{count} passed when they last ran"))
        }
        Some(OwnTests::Failing) => create(false, "failing when they last ran"),
    }
}

fn assess_ratings(record: &Record) -> Criterion {
    const NAME: &str = "Communication and the rest of the rubric";
    let Some(&lowest) = record.ratings.iter().min() else {
        return Criterion::not_assessed(NAME, "only a partner can rate these");
    };
    let ratings = SCRIPT
        .rubric
        .iter()
        .zip(&record.ratings)
        .map(|(skill, rating)| format!("{} {rating}", skill.name));
    let evidence = format!("{}, each out of 4", ratings.collect::<Vec<_>>().join(", "));
    Criterion::new(NAME, Source::Partner, lowest >= 3, evidence)
}
