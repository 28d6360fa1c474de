//! The review schedule.

mod common;

use std::collections::BTreeSet;

use chrono::Days;
use common::{TODAY, create_setup, run_script};
use interview::{
    Form, Level, Question, QuizHistory, QuizItem, Rating, Record, Round, Schedule,
    render_review_sheet,
};

fn create_history(reviews: &[(&str, Rating)]) -> QuizHistory {
    let mut history = QuizHistory::default();
    history.add_reviews(reviews.iter().map(|(id, rating)| (id.to_string(), *rating)), TODAY);
    history
}

#[test]
fn intervals_grow_with_each_correct_review_and_shrink_after_a_miss() {
    let (mut history, mut today) = (QuizHistory::default(), TODAY);
    let item = QuizItem::find("cdn").unwrap();
    let mut review = |ratings: &[Rating]| {
        history.add_reviews(ratings.iter().map(|rating| (item.id(), *rating)), today);
        let Schedule::Later(date) = history.get_schedule(item, today) else {
            panic!("the item is due")
        };
        assert_eq!((history.count_due(date - Days::new(1)), history.count_due(date)), (0, 1));
        (date - std::mem::replace(&mut today, date)).num_days()
    };
    let intervals = [review(&[Rating::Good]), review(&[Rating::Good]), review(&[Rating::Good])];
    assert!(intervals[0] < intervals[1] && intervals[1] < intervals[2], "{intervals:?}");
    assert!(review(&[Rating::Again, Rating::Good]) < intervals[1]);
}

#[test]
fn misses_come_first_then_new_questions_and_probes_in_turn() {
    let history = create_history(&[
        ("cdn", Rating::Good),
        ("removal", Rating::Again),
        ("probe:ring-owner", Rating::Again),
    ]);
    let ids: Vec<_> =
        history.order_items(QuizItem::list_all(), TODAY, 7).iter().map(|item| item.id()).collect();
    assert_eq!(ids[..2], ["removal", "probe:ring-owner"]);
    assert_eq!(
        ids[2..6].iter().map(|id| id.starts_with("probe:")).collect::<Vec<_>>(),
        [false, true, false, true]
    );
    assert_eq!(ids.last().unwrap(), "cdn");
}

#[test]
fn a_rounds_misses_become_due_reviews_and_weak_topics() {
    let record =
        run_script(Record::new(1, create_setup(Level::Senior)), "done | WRONG | WRONG | RIGHT");
    let mut history = QuizHistory::default();
    history.add_reviews(Round::open(record).take_reviews(), TODAY);
    assert_eq!((history.count_due(TODAY), history.list_weak_topics()), (1, vec!["modulo"]));
}

#[test]
fn the_review_sheet_leads_with_the_weakest_question() {
    let sheet = render_review_sheet(&create_history(&[("maglev", Rating::Again)]), &[]).unwrap();
    assert!(sheet.find("Maglev fills").unwrap() < sheet.find("when a node is removed").unwrap());
}

#[test]
fn every_round_asks_about_migration_and_at_its_own_level() {
    let sample = |level, form, seed| QuizHistory::default().sample_setup(level, form, TODAY, seed);
    for (level, seed) in
        Level::ALL.into_iter().flat_map(|level| (0..20).map(move |seed| (level, seed)))
    {
        let ids = sample(level, None, seed).follow_ups;
        let questions: Vec<_> = ids.iter().map(|id| Question::find(id).unwrap()).collect();
        assert!(
            questions
                .iter()
                .any(|question| question.topic == "migration" && question.level == level)
        );
        assert!(questions.iter().all(|question| question.level <= level));
        assert_eq!(BTreeSet::from_iter(&ids).len(), ids.len());
    }
    assert_eq!(
        BTreeSet::from_iter((0..20).map(|seed| sample(Level::Mid, None, seed).extension)).len(),
        3
    );
    assert_eq!(sample(Level::Mid, Some(Form::Two), 1).form, Form::Two);
}
