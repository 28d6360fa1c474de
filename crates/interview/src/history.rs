//! The log of reviewed questions and probes, and the FSRS schedule that follows from it.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use chrono::{NaiveDate, NaiveTime};
use fastrand::Rng;
use rs_fsrs::{Card, FSRS, Parameters};
use serde::{Deserialize, Serialize};

use crate::probe::Template;
use crate::question::{Level, Question};
use crate::record::{Rating, Setup};
use crate::script::{Form, SCRIPT};

/// Interviews are weeks away, not years.
const MAX_INTERVAL_DAYS: i32 = 60;

/// Something that the quiz can ask.
#[derive(Clone, Copy, Debug)]
pub enum QuizItem {
    Question(&'static Question),
    Probe(&'static Template),
}

impl QuizItem {
    pub fn list_all() -> Vec<QuizItem> {
        let probes = Template::all().iter().map(QuizItem::Probe);
        Question::list_follow_ups().map(QuizItem::Question).chain(probes).collect()
    }

    /// Returns the topics in lexicographic order.
    pub fn list_topics() -> Vec<&'static str> {
        let mut topics: Vec<_> = QuizItem::list_all().into_iter().map(QuizItem::topic).collect();
        topics.sort();
        topics.dedup();
        topics
    }

    pub fn find(id: &str) -> Option<QuizItem> {
        match id.strip_prefix("probe:") {
            Some(id) => Template::find(id).map(QuizItem::Probe),
            None => Question::find(id).map(QuizItem::Question),
        }
    }

    pub fn id(self) -> String {
        match self {
            QuizItem::Question(question) => question.id.clone(),
            QuizItem::Probe(template) => format!("probe:{}", template.id),
        }
    }

    pub fn level(self) -> Level {
        match self {
            QuizItem::Question(question) => question.level,
            QuizItem::Probe(template) => template.level,
        }
    }

    pub fn topic(self) -> &'static str {
        match self {
            QuizItem::Question(question) => &question.topic,
            QuizItem::Probe(template) => &template.topic,
        }
    }
}

/// Only the log is stored, so the scheduler can change without a migration.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct QuizHistory {
    /// Oldest first.
    reviews: Vec<Review>,
}

#[derive(Debug, Serialize, Deserialize)]
struct Review {
    item: String,
    /// `None` for a review from format 1.
    date: Option<NaiveDate>,
    rating: Rating,
}

/// An item's position in the schedule. The order is that in which the quiz asks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Schedule {
    /// The last answer, which has this index in the log, was wrong. The item is due at once.
    Missed(usize),
    /// Due since this date.
    Due(NaiveDate),
    New,
    /// Next due on this date.
    Later(NaiveDate),
    /// Answered correctly on an unknown date, at this index in the log.
    Known(usize),
}

impl Schedule {
    pub fn is_due(self) -> bool {
        self < Schedule::New
    }
}

impl QuizHistory {
    pub fn add_reviews(
        &mut self,
        results: impl IntoIterator<Item = (String, Rating)>,
        date: NaiveDate,
    ) {
        self.reviews.extend(results.into_iter().map(|(item, rating)| Review {
            item,
            date: Some(date),
            rating,
        }));
    }

    pub fn get_schedule(&self, item: QuizItem, today: NaiveDate) -> Schedule {
        let id = item.id();
        let Some(index) = self.reviews.iter().rposition(|review| review.item == id) else {
            return Schedule::New;
        };
        match (self.reviews[index].rating, self.compute_due_date(&id)) {
            (Rating::Again, _) => Schedule::Missed(index),
            (_, Some(date)) if date <= today => Schedule::Due(date),
            (_, Some(date)) => Schedule::Later(date),
            (_, None) => Schedule::Known(index),
        }
    }

    pub fn count_due(&self, today: NaiveDate) -> usize {
        // Starting from the reviews avoids parsing the question bank if there are none.
        let ids = BTreeSet::from_iter(self.reviews.iter().map(|review| &review.item));
        let items = ids.into_iter().filter_map(|id| QuizItem::find(id));
        items.filter(|item| self.get_schedule(*item, today).is_due()).count()
    }

    /// Returns the items whose last answer was not fully correct, the worst and latest first.
    pub fn list_weak_items(&self) -> Vec<QuizItem> {
        let last_reviews: BTreeMap<_, _> = self
            .reviews
            .iter()
            .enumerate()
            .map(|(index, review)| (&review.item, (index, review.rating)))
            .collect();
        let mut weak: Vec<_> =
            last_reviews.into_iter().filter(|(_, (_, rating))| *rating != Rating::Good).collect();
        weak.sort_by_key(|(_, (index, rating))| (*rating != Rating::Again, Reverse(*index)));
        weak.into_iter().filter_map(|(id, _)| QuizItem::find(id)).collect()
    }

    /// Returns the topics of the weak items, the one with the most first.
    pub fn list_weak_topics(&self) -> Vec<&'static str> {
        let items = self.list_weak_items();
        let count_items = |topic: &str| items.iter().filter(|item| item.topic() == topic).count();
        let mut topics = if items.is_empty() { Vec::new() } else { QuizItem::list_topics() };
        topics.retain(|topic| count_items(topic) > 0);
        topics.sort_by_key(|topic| Reverse(count_items(topic)));
        topics
    }

    /// Returns `items` in the order of their schedules. New questions and probes alternate.
    pub fn order_items(
        &self,
        mut items: Vec<QuizItem>,
        today: NaiveDate,
        seed: u64,
    ) -> Vec<QuizItem> {
        Rng::with_seed(seed).shuffle(&mut items);
        let mut new_counts = [0, 0];
        items.sort_by_cached_key(|item| {
            let schedule = self.get_schedule(*item, today);
            let kind = usize::from(matches!(item, QuizItem::Probe(_)));
            new_counts[kind] += usize::from(schedule == Schedule::New);
            (schedule, new_counts[kind], kind)
        });
        items
    }

    /// Samples a round's extension and follow-ups, and its form if `form` is `None`.
    pub fn sample_setup(
        &self,
        level: Level,
        form: Option<Form>,
        today: NaiveDate,
        seed: u64,
    ) -> Setup {
        let mut rng = Rng::with_seed(seed);
        let form = form.unwrap_or_else(|| if rng.bool() { Form::One } else { Form::Two });
        let extension =
            *rng.choice(&form.get_script().extensions).expect("a form has an extension");
        let questions = Question::list_follow_ups().map(QuizItem::Question).collect();
        let mut remaining = self.order_items(questions, today, seed);
        let take_question = |(level, topic): &(Level, String)| {
            let index = remaining.iter().position(|item| {
                let is_any = topic == "any" && item.topic() != "migration";
                item.level() == *level && (item.topic() == topic || is_any)
            });
            remaining.remove(index.expect("the bank has enough questions of each kind")).id()
        };
        let follow_ups = SCRIPT.follow_ups[&level].iter().map(take_question).collect();
        Setup {
            date: today.to_string(),
            level,
            form,
            extension,
            follow_ups,
            seed,
            ..Setup::default()
        }
    }

    /// Replays the dated reviews of the item `id` through FSRS.
    fn compute_due_date(&self, id: &str) -> Option<NaiveDate> {
        let scheduler = FSRS::new(Parameters {
            maximum_interval: MAX_INTERVAL_DAYS,
            enable_short_term: false,
            ..Parameters::default()
        });
        let mut card: Option<Card> = None;
        for review in self.reviews.iter().filter(|review| review.item == id) {
            let Some(date) = review.date else { continue };
            let rating = match review.rating {
                Rating::Again => rs_fsrs::Rating::Again,
                Rating::Hard => rs_fsrs::Rating::Hard,
                Rating::Good => rs_fsrs::Rating::Good,
            };
            let previous = card.unwrap_or_default();
            // FSRS is undefined for a negative interval, which a change of time zone can cause.
            let time = date.and_time(NaiveTime::MIN).and_utc().max(previous.last_review);
            card = Some(scheduler.next(previous, time, rating).card);
        }
        card.map(|card| card.due.date_naive())
    }
}
