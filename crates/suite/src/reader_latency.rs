//! How long lookups wait while a node joins a ring that threads share.

use std::io;
use std::time::Duration;

use judge::{Language, Session};
use worker::{Call, Response};

use crate::builder::SequenceBuilder;
use crate::lesson::collect_responses;
use crate::oracle::Oracle;

/// Two joins with this much CPU time span many time slices under any load, so a
/// descheduled reader does not look like a blocked one.
const MIN_CPU_TIME: Duration = Duration::from_millis(240);
const MAX_VIRTUAL_NODES: usize = 64_000;

#[derive(Clone, Copy, Debug)]
pub struct ReaderLatency {
    pub slowest_lookup: Duration,
    pub add_node: Duration,
}

impl ReaderLatency {
    /// Returns the median of five long joins, or `None` if the attempt panicked, hung or crashed.
    pub(crate) fn measure_median(oracle: &Oracle, session: &Session) -> io::Result<Option<Self>> {
        let virtual_nodes = Self::calibrate_virtual_nodes(oracle, session, MIN_CPU_TIME)?;
        let trials = Self::run_trials(oracle, session, virtual_nodes, 5)?;
        Ok((trials.len() == 5).then(|| trials[2]))
    }

    /// Returns a number of virtual nodes at which adding two nodes takes `cpu_time`.
    pub(crate) fn calibrate_virtual_nodes(
        oracle: &Oracle,
        session: &Session,
        cpu_time: Duration,
    ) -> io::Result<usize> {
        let mut count = 1_000;
        loop {
            let sequence = SequenceBuilder::new(oracle)
                .build_ring(&["a", "b"], count)
                .look_up("k0")
                .to_sequence();
            if count >= MAX_VIRTUAL_NODES
                || session.measure_cpu_time(&sequence, cpu_time)? >= cpu_time
            {
                return Ok(count);
            }
            count *= 2;
        }
    }

    /// Measures `count` joins, and returns them in ascending order of blocked share.
    pub(crate) fn run_trials(
        oracle: &Oracle,
        session: &Session,
        virtual_nodes: usize,
        count: usize,
    ) -> io::Result<Vec<Self>> {
        let mut setup = SequenceBuilder::new(oracle);
        setup.build_ring(&["a"], virtual_nodes);
        let trial = [Call::ReaderLatency("b".to_owned()), Call::RemoveNode("b".to_owned())];
        let responses = collect_responses(session, &setup, vec![trial; count].concat())?;
        let trials = responses.into_iter().filter_map(|response| match response {
            Response::ReaderLatency { lookup_nanos, add_nanos } => Some(ReaderLatency {
                slowest_lookup: Duration::from_nanos(lookup_nanos),
                add_node: Duration::from_nanos(add_nanos),
            }),
            _ => None,
        });
        let mut trials: Vec<_> = trials.collect();
        trials.sort_by(|a, b| a.get_blocked_share().total_cmp(&b.get_blocked_share()));
        Ok(trials)
    }

    /// Returns true if lookups continued while the ring changed.
    pub fn is_non_blocking(&self, language: Language) -> bool {
        // Python's sort holds the interpreter lock, for up to half of a join that blocks no reader.
        self.get_blocked_share() < if language == Language::Python { 0.8 } else { 0.2 }
    }

    fn get_blocked_share(&self) -> f64 {
        self.slowest_lookup.div_duration_f64(self.add_node)
    }
}
