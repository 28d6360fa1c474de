use model::{LabelFormat, Rules};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::checks::random::test_random_sequences;
use crate::model_state::ModelState;
use crate::oracle::Contract;
use crate::walk;

/// Runs the builder's sequence on a model with `rules`, which stands in for a wrong attempt.
fn find_mismatch(builder: &SequenceBuilder, rules: Rules) -> Option<Mismatch> {
    let (sequence, mut state) = (builder.to_sequence(), ModelState::new(rules));
    let responses = sequence.steps.iter().map(|step| state.execute_request(&step.request).unwrap());
    sequence.find_mismatch(&responses.map(CallResult::Response).collect::<Vec<_>>())
}

/// Returns the number of calls and the number of names in them.
fn measure_size(mismatch: &Mismatch) -> (usize, usize) {
    let requests = mismatch.to_requests();
    (requests.len(), requests.iter().map(|request| request.call.nodes().len()).sum())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn shrinking_preserves_the_failure_and_never_grows_it(seed: u64, mutant in 0..3_usize) {
        let rules = [
            Rules { label_format: LabelFormat::NodeFirst(":"), ..Rules::RING },
            Rules { first_index: 1, ..Rules::RING },
            Rules { rank_nodes: walk::rank_counter_clockwise, ..Rules::RING },
        ][mutant];
        let oracle = Oracle::new(Contract::RING, seed);
        let mut builder = SequenceBuilder::new(&oracle);
        test_random_sequences(&mut builder);
        let original = find_mismatch(&builder, rules).unwrap();

        let mut execute = |builder: &SequenceBuilder| Ok((find_mismatch(builder, rules), true));
        let shrunk = Shrinker::new(&oracle, original.clone(), &mut execute).minimize().unwrap();

        let replayed = find_mismatch(&SequenceBuilder::from_requests(&oracle, &shrunk.to_requests()), rules);
        prop_assert_eq!(replayed.map(|mismatch| mismatch.actual), Some(shrunk.actual.clone()));
        let (before, after) = (measure_size(&original), measure_size(&shrunk));
        prop_assert!(after.0 <= before.0 && after.1 <= before.1, "{before:?} grew to {after:?}");
    }
}
