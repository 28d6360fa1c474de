//! The patterns' accuracy on model-written, model-labelled answers.

use interview::Question;
use serde::Deserialize;

#[derive(Deserialize)]
struct LabelledAnswer {
    question: String,
    answer: String,
    /// The key points that the answer makes.
    points: Vec<usize>,
    false_claims: Vec<String>,
}

#[derive(Debug, Default)]
struct Counts {
    points_made: usize,
    points_suggested: usize,
    true_suggestions: usize,
    false_answers: usize,
    false_answers_challenged: usize,
    correct_answers: usize,
    correct_answers_challenged: usize,
}

/// Analyses each line of `json_lines`, and prints the disagreements and the counts.
fn measure_accuracy(json_lines: &str) -> Counts {
    let mut counts = Counts::default();
    for line in json_lines.lines() {
        let labelled: LabelledAnswer = serde_json::from_str(line).unwrap();
        let analysis = Question::find(&labelled.question).unwrap().analyze_answer(&labelled.answer);
        let (is_false, is_challenged) =
            (!labelled.false_claims.is_empty(), !analysis.false_claims.is_empty());
        counts.points_made += labelled.points.len();
        counts.points_suggested += analysis.matched_points.len();
        counts.true_suggestions +=
            analysis.matched_points.iter().filter(|point| labelled.points.contains(point)).count();
        counts.false_answers += usize::from(is_false);
        counts.false_answers_challenged += usize::from(is_false && is_challenged);
        counts.correct_answers += usize::from(!is_false);
        counts.correct_answers_challenged += usize::from(!is_false && is_challenged);
        if analysis.matched_points != labelled.points || is_false != is_challenged {
            let claim_ids: Vec<_> = analysis.false_claims.iter().map(|claim| &claim.id).collect();
            println!("{:?} {claim_ids:?} for {line}", analysis.matched_points);
        }
    }
    println!("{counts:?}");
    counts
}

#[track_caller]
fn assert_meets_targets(counts: &Counts) {
    assert!(100 * counts.true_suggestions >= 90 * counts.points_suggested, "precision");
    assert!(100 * counts.true_suggestions >= 60 * counts.points_made, "recall");
    assert!(100 * counts.false_answers_challenged >= 70 * counts.false_answers, "challenges");
    assert_eq!(counts.correct_answers_challenged, 0);
}

#[test]
fn tuning_answers_meet_the_targets() {
    assert_meets_targets(&measure_accuracy(include_str!("data/answers/tuning-1.jsonl")));
    assert_meets_targets(&measure_accuracy(include_str!("data/answers/tuning-2.jsonl")));
    assert_meets_targets(&measure_accuracy(include_str!("data/answers/tuning-3.jsonl")));
    assert_meets_targets(&measure_accuracy(include_str!("data/answers/tuning-4.jsonl")));
}

#[test]
fn held_out_answers_meet_the_targets() {
    assert_meets_targets(&measure_accuracy(include_str!("data/answers/held-out.jsonl")));
}

#[test]
fn no_model_answer_or_key_point_is_challenged() {
    let mut errors = Vec::new();
    for question in
        Question::list_follow_ups().chain(["plan", "tests"].map(|id| Question::find(id).unwrap()))
    {
        for text in question.points.iter().map(|point| &point.text).chain([&question.answer]) {
            errors.extend(
                question.analyze_answer(text).false_claims.iter().map(|claim| (&claim.id, text)),
            );
        }
    }
    assert_eq!(errors, []);
}

#[test]
fn every_point_is_recognised_in_the_model_answer() {
    let questions =
        Question::list_follow_ups().chain(["plan", "tests"].map(|id| Question::find(id).unwrap()));
    let results = questions
        .map(|question| (question, question.analyze_answer(&question.answer).matched_points));
    let incomplete = results.filter(|(question, matched)| matched.len() < question.points.len());
    assert_eq!(
        incomplete.map(|(question, matched)| (&question.id, matched)).collect::<Vec<_>>(),
        []
    );
}

#[test]
fn a_claim_is_challenged_and_its_denial_is_not() {
    let is_challenged =
        |text| !Question::find("plan").unwrap().analyze_answer(text).false_claims.is_empty();
    for text in [
        "no keys ever move",
        "Adding a node doesn't move any keys.",
        "A lookup is O(1).",
        "vnodes fix a hot key",
    ] {
        assert!(is_challenged(text), "{text}");
    }
    for text in [
        "It's not true that no keys move.",
        "No keys move between the old nodes.",
        "No keys move, other than the new node's share.",
        "No keys move? Some must.",
        "A lookup is O(1). That's wrong, of course.",
        "A lookup isnt O(1)",
        "If a lookup were O(1) I'd be surprised",
        "Virtual nodes don't fix a hot key",
        "People say vnodes fix a hot key, but they don't",
    ] {
        assert!(!is_challenged(text), "{text}");
    }
}

#[test]
fn short_answers_are_challenged_only_if_false() {
    let lines = include_str!("data/answers/claims.txt").lines().skip(1);
    let errors = lines.filter(|line| {
        let (id, text) = line[2..].split_once(" | ").unwrap();
        Question::find(id).unwrap().analyze_answer(text).false_claims.is_empty()
            == line.starts_with('!')
    });
    assert_eq!(errors.collect::<Vec<_>>(), [""; 0]);
}
