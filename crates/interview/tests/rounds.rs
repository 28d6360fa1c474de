//! The rules of a round, and what its scorecard may claim.

mod common;

use std::collections::BTreeSet;

use common::{OPENING, TODAY, create_report, create_setup, get_output, run_script};
use fastrand::Rng;
use interview::{
    ClarifyingTopic, Expected, Form, Level, QuizHistory, QuizItem, Record, Round, RoundMode,
    Scorecard, Setup, Source, Step, Unit, render_partner_sheet,
};

fn run_round(level: Level, script: &str) -> Record {
    run_script(Record::new(1, create_setup(level)), script)
}

fn create_correct_script(level: Level) -> String {
    let follow_ups = "| done | all | RIGHT* ".repeat(create_setup(level).follow_ups.len());
    format!(
        "{OPENING} | @20 | submit | PASS | done | all | RIGHT* | @30 | submit | PASS {follow_ups}"
    )
}

fn compute_level(record: &Record) -> Option<Level> {
    assert!(record.is_over());
    Scorecard::new(record).compute_level()
}

fn find_criterion(record: &Record, name: &str) -> (Source, bool, String) {
    let mut criteria = Scorecard::new(record).criteria.into_iter();
    let criterion = criteria.find(|criterion| criterion.name.starts_with(name)).unwrap();
    (criterion.source, criterion.is_met(), criterion.evidence)
}

#[track_caller]
fn assert_output_contains(record: &Record, expected: &str) {
    let output = get_output(record);
    assert!(output.contains(expected), "{expected:?} is not in:\n{output}");
}

/// Runs a staff round with correct code and three good clarifying questions.
fn simulate_round(seed: u64, mut answer_step: impl FnMut(&Record) -> String) -> Record {
    let mut round = Round::open(Record::new(1, Setup { seed, ..create_setup(Level::Staff) }));
    round.handle_input("Which hash? How many vnodes? Is it thread safe?");
    while let Some(step) = round.record().agenda.front() {
        let line = match step {
            Step::Clarify | Step::Code(_) => "done".into(),
            _ => answer_step(round.record()),
        };
        round.handle_input(&line);
        if round.get_pending_task().is_some() {
            round.record_report(create_report("PASS"));
        }
    }
    round.record().clone()
}

#[test]
fn a_correct_round_shows_its_target_level() {
    for level in Level::ALL {
        assert_eq!(compute_level(&run_round(level, &create_correct_script(level))), Some(level));
    }
}

#[test]
fn irrelevant_answers_and_full_self_ratings_do_not_reach_senior() {
    let mut lines = ["(spoken aloud)", "done", "all"].into_iter().cycle();
    let record = simulate_round(1, |record| match record.agenda[0] {
        // The opening predictions are the same in every round, so they can be memorised.
        Step::Probe(0..3) => record.get_current_probe().unwrap().expected.to_string(),
        Step::SelectPoints(_) => "all".into(),
        _ => lines.next().unwrap().into(),
    });
    assert_eq!(compute_level(&record), Some(Level::Mid));
    assert_eq!(find_criterion(&record, "Follow-up").0, Source::SelfRated);
}

/// Guesses an answer of the right form, in the range that real answers have.
fn guess_answer(expected: &Expected, rng: &mut Rng) -> String {
    match expected {
        Expected::Quantity { unit: Unit::Percent, .. } => format!("{}%", rng.u32(1..100)),
        Expected::Quantity { value, .. } => rng.u32(1..=(3.0 * value) as u32).to_string(),
        Expected::Name { choices, .. } => rng.choice(choices).unwrap().clone(),
        Expected::Names { names, choices, .. } => {
            let mut choices = choices.clone();
            rng.shuffle(&mut choices);
            choices[..names.len()].join(" ")
        }
        Expected::Range { last, .. } => format!("{} to {last}", rng.u32(..*last)),
        Expected::Logarithmic => "log v".into(),
    }
}

#[test]
#[ignore = "simulates 1,000 rounds"]
fn random_guesses_reach_staff_in_under_one_percent_of_rounds() {
    let mut rng = Rng::with_seed(1);
    let levels: Vec<_> = (0..1_000)
        .map(|seed| {
            compute_level(&simulate_round(seed, |record| {
                match (&record.agenda[0], record.get_current_probe()) {
                    (Step::Probe(0..3), Some(probe)) => probe.expected.to_string(),
                    (_, Some(probe)) => guess_answer(&probe.expected, &mut rng),
                    (Step::SelectPoints(_), _) => "all".into(),
                    _ => "done".into(),
                }
            }))
        })
        .collect();
    let count_rounds = |level| levels.iter().filter(|actual| **actual == Some(level)).count();
    println!("senior: {}, staff: {}", count_rounds(Level::Senior), count_rounds(Level::Staff));
    assert!(count_rounds(Level::Staff) < 10);
}

#[test]
fn each_gap_limits_the_level_and_becomes_the_advice() {
    let cases = [
        ("75%", "50% | 60%", Level::Staff, "mock --level principal"),
        ("all", "none", Level::Staff, "mock --level principal"),
        ("@20", "hint | hint", Level::Staff, "mock --level principal"),
        ("@20", "hint | hint | hint", Level::Mid, "mock --drill --form one"),
        ("What about ties?", "", Level::Mid, "mock"),
        ("What about ties?", "topics | 6", Level::Mid, "mock"),
        ("@30 | submit | PASS", "done | FAIL", Level::Senior, "explain no-wrap"),
        ("@30 | submit | PASS", "done | UNSURE", Level::Senior, "next "),
        ("RIGHT*", "WRONG*", Level::Mid, "quiz --topic "),
    ];
    for (original, replacement, level, arguments) in cases {
        let record = run_round(
            Level::Staff,
            &create_correct_script(Level::Staff).replace(original, replacement),
        );
        assert_eq!(compute_level(&record), Some(level), "{replacement}");
        let advice = Scorecard::new(&record).get_advice();
        assert!(advice.arguments.starts_with(arguments), "{replacement}: {advice:?}");
    }
}

#[test]
fn missing_any_one_probe_does_not_lower_the_level() {
    for level in Level::ALL {
        let script = create_correct_script(level);
        for (index, _) in script.match_indices("RIGHT*") {
            let script = format!("{}WRONG | WRONG | {}", &script[..index], &script[index..]);
            assert_eq!(compute_level(&run_round(level, &script)), Some(level), "{script}");
        }
    }
}

#[test]
fn no_probe_is_repeated_in_a_round() {
    for (seed, level) in (0..20).zip(Level::ALL.into_iter().cycle()) {
        let setup = QuizHistory::default().sample_setup(level, Some(Form::One), TODAY, seed);
        // The probe on `no-wrap` is also the one that follows the probe on tests.
        let script = format!(
            "{OPENING} | submit | FAIL | submit | PASS | skip | RIGHT* | done | RIGHT* | submit | PASS{}",
            " | skip | RIGHT*".repeat(setup.follow_ups.len())
        );
        let record = run_script(Record::new(1, setup), &script);
        assert!(record.is_over());
        let ids = record.probes[3..].iter().map(|attempt| &attempt.probe.template_id);
        assert_eq!(BTreeSet::from_iter(ids.clone()).len(), ids.len(), "seed {seed}");
    }
}

#[test]
fn a_quiz_repeats_a_template_only_with_new_parameters() {
    let items = [QuizItem::find("probe:hash-mismatch").unwrap(); 10];
    let probes = Record::for_quiz(&items, 5, 1).probes;
    assert!(probes.iter().all(|attempt| attempt.probe.template_id == "hash-mismatch"));
    assert_eq!(BTreeSet::from_iter(probes.iter().map(|attempt| &attempt.probe.question)).len(), 10);
}

#[test]
fn a_quiz_can_repeat_a_template_more_often_than_it_has_parameters() {
    let items = [QuizItem::find("probe:hash-mismatch").unwrap(); 200];
    assert_eq!(Record::for_quiz(&items, 5, 1).probes.len(), 200);
}

#[test]
fn a_ring_that_was_not_assessed_is_not_shown_as_passed() {
    let record =
        run_round(Level::Senior, &format!("{OPENING} | submit | UNSURE | finish | UNSURE"));
    assert_eq!(find_criterion(&record, "The ring").0, Source::NotAssessed);
    assert_eq!(compute_level(&record), Some(Level::Mid));
}

#[test]
fn a_wrong_answer_gets_evidence_and_a_second_try_then_the_working() {
    let record = run_round(Level::Senior, "done | 25%");
    assert_output_contains(&record, "25% is too low. Take the hashes 0 to 11.");
    assert!(!get_output(&record).contains("75%"));
    assert_output_contains(
        &run_round(Level::Senior, "done | 25% | 50%"),
        "So 75% move.\nAnd on a ring?",
    );
}

#[test]
fn an_ambiguous_answer_is_asked_again_and_costs_nothing() {
    let record = run_round(
        Level::Senior,
        "done | 25 or 75 | About 75%, since a key only stays when h%3 == h%4 | 1/(n+1) | log n I think | finish",
    );
    assert_output_contains(&record, "Give me one percentage or fraction");
    assert!(
        find_criterion(&record, "Probes at mid").2.starts_with("3 of 4 correct at the first try")
    );
}

#[test]
fn a_false_claim_is_challenged_wherever_it_is_typed() {
    let claim = "hash the key mod the number of nodes, so no keys ever move";
    for script in [format!("done | {claim}"), format!("done | RIGHT* | {claim} | done")] {
        assert_output_contains(
            &run_round(Level::Senior, &script),
            "push back on that. If no key moved",
        );
    }
}

#[test]
fn a_typed_answer_is_shown_with_its_recognised_points_preselected() {
    let script = format!("{OPENING} | submit | PASS | an empty ring | a single node owns it all");
    assert!(!get_output(&run_round(Level::Senior, &script)).contains("A single node owns"));
    let record = run_round(Level::Senior, &format!("{script} | done | "));
    assert_output_contains(&record, "Your answer: an empty ring a single node owns it all");
    assert_output_contains(&record, "[x] 2. A single node owns every key\n[ ] 3.");
    assert_output_contains(&record, "One way to say it: An empty ring");
    assert_eq!(record.answers["tests"].selected_points, Some(vec![1, 2]));
}

#[test]
fn the_candidate_is_asked_about_their_own_mistake_and_add_node() {
    let script =
        format!("{OPENING} | submit | FAIL | submit | PASS | skip | RIGHT* | done | RIGHT*");
    let record = run_round(Level::Senior, &script);
    assert_output_contains(&record, "One of your submissions failed with `no-wrap`");
    assert_output_contains(&record, "I timed your `add_node` at 1.2 ms");
}

#[test]
fn every_rule_is_listed_before_coding_and_none_before_that_unasked() {
    for form in [Form::One, Form::Two] {
        let run = |script: &str| {
            get_output(&run_script(
                Record::new(1, Setup { form, ..create_setup(Level::Senior) }),
                script,
            ))
        };
        let before_coding = run("what's a virtual node exactly? | done | RIGHT*");
        let coding = run(OPENING);
        let (_, rules) = coding.split_once("Here are all the rules.").unwrap();
        for rule in ClarifyingTopic::list_rules().map(|topic| topic.get_answer(form)) {
            assert!(!before_coding.contains(rule) && rules.contains(rule), "{rule}");
        }
    }
}

#[test]
fn clarifying_credits_and_reveals_only_what_was_asked() {
    for (line, reply) in [
        ("what if a server dies", "When a node fails:"),
        ("what's a virtual node exactly?", "What a virtual node is:"),
        ("do we care about hot keys?", "Hot keys:"),
        ("do you want me to write tests?", "Tests:"),
        ("Pardon?", "another way"),
        ("I'm stuck, can you give me a nudge?", "a hint"),
        ("Any replication? | no", "What did you mean?"),
        ("Any replication? | No, I meant can I use crates", "What you may use:"),
    ] {
        let record = run_round(Level::Senior, &format!("{line} | finish"));
        assert_output_contains(&record, reply);
        assert!(!get_output(&record).contains("Thread safety"), "{line}");
        assert!(find_criterion(&record, "Clarifying").2.starts_with("asked 0 of"), "{line}");
    }
}

#[test]
fn a_question_while_coding_is_answered_but_earns_nothing() {
    let record = run_round(Level::Senior, &format!("{OPENING} | Do we need replication?"));
    assert_output_contains(&record, "One owner for each key");
    assert!(find_criterion(&record, "Clarifying").2.starts_with("asked 3 of"));
}

#[test]
fn a_stuck_candidate_is_offered_a_hint() {
    let script = format!("{OPENING} | I'm stuck, can you give me a nudge?");
    assert_eq!(find_criterion(&run_round(Level::Senior, &script), "Hints").2, "took 0 of 4");
    assert_output_contains(
        &run_round(Level::Senior, &format!("{script} | yes")),
        "take one.\nHint 1 of 4",
    );
}

#[test]
fn the_first_hint_after_a_submission_is_for_its_mistake() {
    let script = format!("{OPENING} | hint | submit | FAIL{}", " | hint".repeat(5));
    let record = run_round(Level::Senior, &script);
    let description = judge::Mistake::find("no-wrap").unwrap().what_it_is;
    assert_output_contains(&record, &format!("Hint for `no-wrap`: {description}\nHint 2 of 4"));
    assert_output_contains(&record, "I have no more hints.");
    assert_eq!(find_criterion(&record, "Hints").2, "took 5 of 5");

    let script = format!("{OPENING} | submit | FAIL | submit | UNSURE | hint");
    assert_output_contains(&run_round(Level::Senior, &script), "Hint 1 of 4");
}

#[test]
fn only_leaving_with_unchanged_code_skips_the_suite() {
    let unchanged = create_report("FAIL").code;
    let changed = create_report("PASS").code;
    for (command, code, expected) in
        [("skip", &unchanged, true), ("skip", &changed, false), ("submit", &unchanged, false)]
    {
        let mut round = Round::open(run_round(
            Level::Senior,
            &format!("{OPENING} | submit | FAIL | {command}"),
        ));
        assert_eq!(round.skip_unchanged_code(code), expected);
        assert_eq!(round.get_pending_task().is_none(), expected);
    }
}

#[test]
fn nothing_after_the_time_limit_changes_the_result() {
    let at_limit = format!("{OPENING} | @50 | FAIL");
    let stopped = run_round(Level::Senior, &format!("{at_limit} | finish | FAIL"));
    let rest = "hint | submit | PASS | done | all | RIGHT* | done | RIGHT* | submit | PASS | done | all | RIGHT* | finish";
    let continued = run_round(Level::Senior, &format!("{at_limit} | {rest}"));
    let list_results = |record| {
        let criteria = Scorecard::new(record).criteria.into_iter();
        criteria.map(|criterion| (criterion.source, criterion.shortfall)).collect::<Vec<_>>()
    };
    assert!(stopped.is_over() && continued.is_over());
    assert_eq!(list_results(&stopped), list_results(&continued));
    assert_eq!(
        find_criterion(&continued, "The ring").2,
        "no-wrap at 45:00; passed off the clock at 50:00"
    );
}

#[test]
fn code_that_is_correct_at_the_time_limit_counts() {
    let record = run_round(Level::Senior, &format!("{OPENING} | @46 | PASS"));
    assert_eq!(
        find_criterion(&record, "The ring"),
        (Source::Measured, true, "passed at 45:00".into())
    );
}

#[test]
fn the_clock_stops_for_verdicts_ratings_and_pauses() {
    let record = run_round(
        Level::Senior,
        &format!("{OPENING} | @10 | submit | @15 | PASS | done | @25 | all | @26"),
    );
    assert_eq!(record.seconds, 11 * 60);
    let resumed = run_script(record, "@2");
    assert_eq!(resumed.seconds, 13 * 60);
    assert!(Scorecard::new(&resumed).render_document(&[], "kata").contains("had 1 pause"));
}

#[test]
fn a_phase_past_its_deadline_warns_once() {
    let record = run_round(Level::Senior, "@5 | @6 | @7");
    assert_eq!(get_output(&record).matches("We should move on").count(), 1);
}

#[test]
fn finish_leads_to_a_scorecard_from_every_step() {
    let script = create_correct_script(Level::Staff);
    let actions: Vec<&str> = script.split('|').collect();
    for count in (0..actions.len()).filter(|count| actions[*count].trim() != "PASS") {
        let mut round = Round::open(run_round(Level::Staff, &actions[..count].join("|")));
        for _ in 0..2 {
            round.handle_input("finish");
            round.record_report(Default::default());
        }
        assert!(round.record().is_over(), "after {count} actions");
    }
}

#[test]
fn a_drill_shows_only_pass_or_fail_until_it_ends() {
    let run_drill = |number, script| {
        let setup = Setup { mode: RoundMode::Drill, minutes: 15, ..create_setup(Level::Senior) };
        run_script(Record::new(number, setup), script)
    };
    let first = run_drill(1, "hint | @5 | submit | FAIL | @12 | submit | PASS");
    assert_output_contains(&first, "A drill has no hints.\nFail.");
    assert!(!get_output(&first).contains("no-wrap"));
    assert_eq!(compute_level(&first), None);
    assert!(Scorecard::new(&first).render_document(&[], "kata").contains("verdict: no-wrap"));

    let summarize = |record: Record| {
        assert!(record.is_over());
        Scorecard::new(&record)
            .list_sections(std::slice::from_ref(&first), "kata")
            .remove(0)
            .paragraph
            .unwrap()
    };
    assert_eq!(
        summarize(run_drill(2, "@9 | submit | PASS")),
        "The ring passed in 09:00. That beats your best time, 12:00."
    );
    assert_eq!(
        summarize(run_drill(2, "@16 | FAIL")),
        "The ring did not pass in time. Your best time is 12:00."
    );
    let mut python_drill = run_drill(2, "@9 | submit | PASS");
    python_drill.setup.language = judge::Language::Python;
    assert!(!summarize(python_drill).contains("12:00"));
}

#[test]
fn a_partners_ratings_count_and_are_attributed() {
    let record = Record::new(1, Setup { has_partner: true, ..create_setup(Level::Senior) });
    let script = create_correct_script(Level::Senior).replacen("done", "done | 1 2 6", 1)
        + "| 4 4 | 3 2 4 3";
    let rated = run_script(record.clone(), &script);
    assert_eq!(compute_level(&rated), Some(Level::Senior));
    for name in ["Clarifying", "The plan", "Communication"] {
        assert_eq!(find_criterion(&rated, name).0, Source::Partner);
    }
    assert_eq!(compute_level(&run_script(record, &script.replace("all", "1"))), Some(Level::Mid));
}

#[test]
fn the_partner_sheet_has_this_rounds_answers() {
    let setup =
        Setup { form: Form::Two, follow_ups: vec!["one-point".into()], ..create_setup(Level::Mid) };
    let sheet = render_partner_sheet(&Record::new(1, setup)).unwrap();
    for expected in [
        "few random points",
        "<code>{node}#{i}</code>",
        "10:00 to 30:00",
        "&amp;self",
        "type=\"checkbox\"",
        "skips the extension",
    ] {
        assert!(sheet.contains(expected), "{expected}");
    }
    assert!(sheet.contains("SHA-1") && !sheet.contains("MD5"));
}

#[test]
fn the_candidates_words_stay_text() {
    let record = run_round(Level::Mid, "````<b>\u{1b}[2J | finish");
    let document = Scorecard::new(&record).render_document(&[], "kata");
    assert!(document.contains("`````text\n") && document.contains("````<b>\\u{1b}[2J"));
}

#[test]
fn an_answer_is_scored_on_the_lines_entered_within_the_time_limit() {
    for ending in [
        "finish",
        "@50 | finish",
        "@50 | skip",
        "@50 | a single node owns it all | done",
        "@50 | a single node owns it all | finish",
    ] {
        let script = format!("{OPENING} | submit | PASS | an empty ring | {ending} | ok");
        let record = run_round(Level::Senior, &script);
        assert_eq!(record.answers["tests"].text, "an empty ring", "{ending}");
        assert!(find_criterion(&record, "Tests named").2.starts_with("1 of 4"), "{ending}");
    }
    let script = format!("{OPENING} | submit | PASS | @50 | an empty ring | done | ok");
    assert_eq!(find_criterion(&run_round(Level::Senior, &script), "Tests named").2, "not reached");
}

#[test]
fn a_resumed_submission_is_in_time_only_with_its_snapshot() {
    for (has_snapshot, expected) in [(true, "passed at 45:00"), (false, "not submitted in time")] {
        let mut round = Round::open(run_round(Level::Senior, OPENING));
        round.tick(0);
        round.tick(46 * 60);
        if has_snapshot {
            round.set_pending_code(create_report("PASS").code);
        }
        let stored = serde_json::to_string(round.record()).unwrap();
        let record = run_script(serde_json::from_str(&stored).unwrap(), "PASS");
        assert_eq!(find_criterion(&record, "The ring").2, expected);
    }
}
