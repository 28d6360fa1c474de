//! Builds a stage's diagnostic cases from scenarios that all stages share.

use std::collections::HashSet;

use judge::{CallSequence, DiagnosticCase, Evidence, MistakeId, Test, compute_digest};
use worker::Response;

use crate::builder::SequenceBuilder;
use crate::diagnose::Variant;
use crate::model_state::ModelState;
use crate::suite::Suite;

pub struct CaseList<'a> {
    pub suite: &'a Suite,
    pub cases: Vec<DiagnosticCase>,
    /// The functions that the stage's checks call. A case that calls another does not apply.
    functions: HashSet<&'static str>,
    /// Whether the last case applies to the stage, and so was added.
    is_last_added: bool,
}

impl<'a> CaseList<'a> {
    pub fn new(suite: &'a Suite) -> Self {
        let sequences = (0..suite.specs.len()).flat_map(|index| list_sequences(suite, index));
        let steps = sequences.flat_map(|sequence| &sequence.steps);
        let functions = steps.map(|step| step.request.call.function_name()).collect();
        CaseList { suite, cases: Vec::new(), functions, is_last_added: false }
    }

    /// Returns false if the stage places keys without a ring.
    pub fn has_points(&self) -> bool {
        SequenceBuilder::new(&self.suite.oracle).build_ring(&["a"], None).get_ring().point_count()
            > 0
    }

    /// Adds a case, if it applies to the stage. It is a control until a cause is given.
    pub fn add_case(&mut self, scenario: impl FnOnce(&mut SequenceBuilder)) -> &mut Self {
        let mut builder = SequenceBuilder::new(&self.suite.oracle);
        scenario(&mut builder);
        self.add_sequence(builder.to_sequence())
    }

    /// Adds the calls of the stage's check `id` as a case, if it has that check.
    pub fn add_check(&mut self, id: &str) -> &mut Self {
        let index = self.suite.specs.iter().position(|spec| spec.check.id.as_str() == id);
        let sequence = index.and_then(|index| list_sequences(self.suite, index).next());
        self.add_sequence(sequence.cloned().unwrap_or_default())
    }

    fn add_sequence(&mut self, sequence: CallSequence) -> &mut Self {
        let steps = &sequence.steps;
        self.is_last_added = steps.iter().any(|step| step.expected != Response::Done)
            && steps.iter().all(|step| self.functions.contains(step.request.call.function_name()));
        if self.is_last_added {
            self.cases.push(DiagnosticCase { sequence, causes: Vec::new() });
        }
        self
    }

    /// Names `mistake` if the last case fails with `evidence`, and no earlier cause holds.
    pub fn with_cause(&mut self, mistake: MistakeId, evidence: Evidence) -> &mut Self {
        if let Some(case) = self.cases.last_mut().filter(|_| self.is_last_added)
            && case.causes.iter().all(|(_, known)| *known != evidence)
        {
            case.causes.push((mistake, evidence));
        }
        self
    }

    /// Names each variant's mistake if the attempt responds to the last case as that variant does.
    pub fn with_variants(&mut self, variants: &[Variant]) -> &mut Self {
        let Some(case) = self.cases.last().filter(|_| self.is_last_added) else { return self };
        let requests = case.sequence.to_requests();
        for variant in variants {
            let mut model = ModelState::new(variant.rules);
            let execute = |request| self.suite.stage.execute_request(&mut model, request);
            let responses: Vec<Response> = requests.iter().map_while(execute).collect();
            // One result for every key would match the variant by chance.
            let results = Vec::from_iter(responses.iter().filter(|it| **it != Response::Done));
            if results.windows(2).any(|pair| pair[0] != pair[1]) {
                self.with_cause(variant.mistake, Evidence::Digest(compute_digest(&responses)));
            }
        }
        self
    }
}

fn list_sequences(suite: &Suite, check_index: usize) -> impl Iterator<Item = &CallSequence> {
    suite.get_tests(check_index).iter().filter_map(|test| match test {
        Test::Calls(sequence) => Some(sequence),
        _ => None,
    })
}
