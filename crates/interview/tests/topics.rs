//! Clarifying questions find their topic, and every check has a rule behind it.

use interview::{ClarifyingTopic, Task};

/// Returns the number of correct matches, the unmatched lines and the mismatched ones.
fn match_labelled_questions(questions: &str) -> (usize, Vec<&str>, Vec<String>) {
    let (mut match_count, mut has_listed_topics, mut mismatched) = (0, Vec::new(), Vec::new());
    for line in questions.lines().filter(|line| !line.starts_with('#')) {
        let (expected, question) = line.split_once(" | ").unwrap();
        let expected: Vec<&str> = expected.split(' ').filter(|id| *id != "none").collect();
        let actual = ClarifyingTopic::match_questions(question).into_iter().flatten();
        let actual: Vec<&str> = actual.map(|topic| topic.id.as_str()).collect();
        if actual.iter().any(|id| !expected.contains(id)) {
            mismatched.push(format!("{line} => {actual:?}"));
        } else if expected.iter().all(|id| actual.contains(id)) {
            match_count += 1;
        } else {
            has_listed_topics.push(line);
        }
    }
    (match_count, has_listed_topics, mismatched)
}

#[test]
fn tuning_questions_are_all_matched() {
    let (match_count, has_listed_topics, mismatched) =
        match_labelled_questions(include_str!("data/questions-tuning.txt"));
    assert!(
        has_listed_topics.is_empty() && mismatched.is_empty(),
        "{match_count} right\n{has_listed_topics:#?}\n{mismatched:#?}"
    );
}

#[test]
fn each_check_of_the_first_task_rests_on_a_topic() {
    let mut covered: Vec<&str> =
        ClarifyingTopic::all().iter().flat_map(|topic| &topic.checks).map(String::as_str).collect();
    let checks = [Task::Ring, Task::Shared]
        .map(|task| judge::TestSuite::checks(&suite::Suite::new(task.get_suite(), 1)).to_vec());
    let mut checks: Vec<&str> = checks.iter().flatten().map(|check| check.id.as_str()).collect();
    covered.sort();
    checks.sort();
    checks.dedup();
    assert_eq!(covered, checks, "say in data/topics.toml which rule each check rests on");
}

#[test]
fn held_out_questions_are_seldom_mismatched() {
    let (match_count, has_listed_topics, mismatched) =
        match_labelled_questions(include_str!("data/questions-fresh.txt"));
    assert_eq!(
        (match_count, has_listed_topics.len(), mismatched.len()),
        (57, 2, 1),
        "{has_listed_topics:#?}\n{mismatched:#?}"
    );
}
