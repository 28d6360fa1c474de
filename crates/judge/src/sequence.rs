//! Requests with their expected responses.

use std::io;
use std::time::Duration;

use nanoserde::{DeJson, SerJson};
use worker::{Request, Response};

use crate::client::{CallResult, WorkerClient};

#[derive(Clone, Debug, Default, PartialEq, SerJson, DeJson)]
pub struct CallSequence {
    pub steps: Vec<Step>,
}

#[derive(Clone, Debug, PartialEq, SerJson, DeJson)]
pub struct Step {
    pub request: Request,
    pub expected: Response,
    pub timeout_millis: u64,
}

/// A request with an unexpected result, and the requests before it.
#[derive(Clone, Debug)]
pub struct Mismatch {
    pub setup: Vec<Request>,
    pub request: Request,
    pub expected: Response,
    pub actual: CallResult,
    /// The last lines that the attempt printed.
    pub output: Vec<String>,
}

impl Mismatch {
    /// The setup, then the failing request.
    pub fn to_requests(&self) -> Vec<Request> {
        self.setup.iter().chain([&self.request]).cloned().collect()
    }
}

impl CallSequence {
    pub fn to_requests(&self) -> Vec<Request> {
        self.steps.iter().map(|step| step.request.clone()).collect()
    }

    /// Shortens every timeout, for experiments on an attempt that is known to hang.
    pub fn divide_timeouts(mut self, divisor: u64) -> CallSequence {
        self.steps.iter_mut().for_each(|step| step.timeout_millis /= divisor);
        self
    }

    /// Executes the steps and returns their results, which end at the first hang or crash.
    pub fn collect_results(&self, worker: &mut WorkerClient) -> io::Result<Vec<CallResult>> {
        self.execute_while(worker, &|_, actual| actual.is_response())
    }

    /// Executes the steps up to the first mismatch, after which `worker` is unusable.
    pub fn execute_until_mismatch(
        &self,
        worker: &mut WorkerClient,
    ) -> io::Result<Option<Mismatch>> {
        let results = self.execute_while(worker, &|step, actual| *actual == step.expected)?;
        let Some(mismatch) = self.find_mismatch(&results) else { return Ok(None) };
        Ok(Some(Mismatch { output: worker.take_output()?, ..mismatch }))
    }

    pub fn find_mismatch(&self, results: &[CallResult]) -> Option<Mismatch> {
        let mut pairs = self.steps.iter().zip(results);
        let index = pairs.position(|(step, actual)| *actual != step.expected)?;
        Some(Mismatch {
            setup: self.steps[..index].iter().map(|step| step.request.clone()).collect(),
            request: self.steps[index].request.clone(),
            expected: self.steps[index].expected.clone(),
            actual: results[index].clone(),
            output: Vec::new(),
        })
    }

    fn execute_while(
        &self,
        worker: &mut WorkerClient,
        should_continue: &dyn Fn(&Step, &CallResult) -> bool,
    ) -> io::Result<Vec<CallResult>> {
        worker.send_requests(self.to_requests())?;
        let mut results = Vec::new();
        for step in &self.steps {
            let actual = worker.receive_result(Duration::from_millis(step.timeout_millis))?;
            let is_last = !should_continue(step, &actual);
            results.push(actual);
            if is_last {
                break;
            }
        }
        Ok(results)
    }
}
