//! The attempt's results for a whole sequence, to compare with other rules.

use std::collections::{HashMap, HashSet};
use std::io;

use judge::{CallResult, CallSequence, Session, Step};
use model::{Ring, Rules};
use worker::{Request, Response};

use crate::builder::SequenceBuilder;
use crate::model_state::ModelState;
use crate::oracle::Oracle;

pub struct ProbeResults<'a> {
    pub oracle: &'a Oracle,
    pub session: &'a Session<'a>,
    /// The model's ring after the sequence.
    pub ring: Ring,
    pub lookups: Vec<Lookup>,
    sequence: CallSequence,
    results: Vec<CallResult>,
}

pub struct Lookup {
    pub key: String,
    pub expected: Option<String>,
    pub actual: Option<String>,
}

impl<'a> ProbeResults<'a> {
    /// Executes `sequence`, which comes from `builder`.
    pub fn collect(
        session: &'a Session,
        builder: &SequenceBuilder<'a>,
        sequence: CallSequence,
    ) -> io::Result<Self> {
        let results = session.collect_results(&sequence)?;
        let lookups = sequence.steps.iter().zip(&results).filter_map(|(step, result)| {
            let expected =
                if let Response::Node(node) = &step.expected { Some(node.clone()) } else { None };
            let key = step.request.call.key()?.to_owned();
            Some(Lookup { key, expected, actual: result.as_node().map(str::to_owned) })
        });
        let (oracle, ring, lookups) = (builder.oracle, builder.get_ring(), lookups.collect());
        Ok(ProbeResults { oracle, session, ring, lookups, sequence, results })
    }

    /// Probes the same ring with several keys in each arc, in ascending order.
    pub fn probe_densely(&self) -> io::Result<ProbeResults<'a>> {
        let mut requests = self.sequence.to_requests();
        requests.retain(|request| request.call.key().is_none());
        let mut builder = SequenceBuilder::from_requests(self.oracle, &requests);
        let keys = self.oracle.keys.sample_evenly((self.ring.point_count() * 5).clamp(300, 2_400));
        keys.filter(|key| !self.ring.is_wrapping(key)).for_each(|key| _ = builder.look_up(key));
        ProbeResults::collect(self.session, &builder, builder.to_sequence())
    }

    pub fn iter_steps(&self) -> impl Iterator<Item = (&Step, &CallResult)> {
        self.sequence.steps.iter().zip(&self.results)
    }

    pub fn is_correct(&self) -> bool {
        self.iter_steps().all(|(step, actual)| *actual == step.expected)
    }

    /// Returns true if a model with `rules` reproduces all the results.
    pub fn matches_rules(&self, rules: Rules) -> bool {
        self.matches_rules_except(rules, &|_, _| false)
    }

    /// The same, but ignores lookups that wrap under `rules`, where a second mistake may show.
    pub fn matches_rules_without_wrapping(&self, rules: Rules) -> bool {
        let is_wrapping = |state: &ModelState, request: &Request| {
            state
                .get_ring(request.ring)
                .zip(request.call.key())
                .is_some_and(|(ring, key)| ring.is_wrapping(key))
        };
        // A few wrong results could all be among those that are ignored.
        self.get_error_rate() > 0.3 && self.matches_rules_except(rules, &is_wrapping)
    }

    fn matches_rules_except(
        &self,
        rules: Rules,
        is_ignored: &dyn Fn(&ModelState, &Request) -> bool,
    ) -> bool {
        let mut state = ModelState::new(rules);
        self.results.len() == self.sequence.steps.len()
            && self.iter_steps().all(|(Step { request, .. }, actual)| {
                let expected = (self.oracle.contract.execute_request)(&mut state, request);
                expected.is_some_and(|expected| *actual == expected) || is_ignored(&state, request)
            })
    }

    /// Returns true if another process returns different results.
    pub fn is_hash_unstable(&self) -> io::Result<bool> {
        let differs = || {
            Ok::<_, io::Error>(
                self.session.collect_reseeded_results(&self.sequence)? != self.results,
            )
        };
        Ok(differs()? || differs()?)
    }

    /// Returns the fraction of lookups that are wrong.
    pub fn get_error_rate(&self) -> f64 {
        let error_count =
            self.lookups.iter().filter(|lookup| lookup.actual != lookup.expected).count();
        error_count as f64 / self.lookups.len().max(1) as f64
    }

    /// Returns true if the attempt's result is a function of `get_property`.
    pub fn is_function_of(&self, get_property: &dyn Fn(&Lookup) -> usize) -> bool {
        let mut results = HashMap::new();
        self.lookups.iter().all(|lookup| {
            *results.entry(get_property(lookup)).or_insert(&lookup.actual) == &lookup.actual
        })
    }

    /// Returns true if the result is a function of the first `width` bytes of the key's
    /// position modulo `divisor`.
    pub fn is_function_of_remainder(&self, width: usize, divisor: usize) -> bool {
        self.is_function_of(&|lookup| {
            self.ring.hash_key(&lookup.key).get_remainder(width, divisor.max(1))
        })
    }

    /// Returns true if the attempt finds the correct points but permutes the nodes' names.
    pub fn is_permuted(&self) -> bool {
        let get_index = |lookup: &Lookup| {
            self.ring.names().partition_point(|name| Some(name) < lookup.expected.as_ref())
        };
        let count_owners = |get_owner: fn(&Lookup) -> &Option<String>| {
            self.lookups.iter().map(get_owner).collect::<HashSet<_>>().len()
        };
        self.count_actual_arcs() == self.count_expected_arcs()
            && count_owners(|lookup| &lookup.actual) == count_owners(|lookup| &lookup.expected)
            && self.is_function_of(&get_index)
    }

    /// Returns true if the attempt divides the ring into about as many arcs as the model.
    pub fn has_similar_arc_count(&self) -> bool {
        let (actual, expected) = (self.count_actual_arcs(), self.count_expected_arcs());
        actual * 3 > expected * 2 && actual < expected * 3 / 2 + 4
    }

    /// Counts the changes of the attempt's result from one lookup to the next.
    pub fn count_actual_arcs(&self) -> usize {
        self.lookups.windows(2).filter(|pair| pair[0].actual != pair[1].actual).count()
    }

    pub fn count_expected_arcs(&self) -> usize {
        self.lookups.windows(2).filter(|pair| pair[0].expected != pair[1].expected).count()
    }
}
