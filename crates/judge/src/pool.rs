//! Reuse of worker processes that can reload their attempt, as an interpreter is slow to start.

use std::ops::{Deref, DerefMut};
use std::sync::{Arc, Mutex};

use crate::client::WorkerClient;

/// Idle workers, each with a new instance of the attempt.
#[derive(Clone, Default)]
pub(crate) struct WorkerPool(Arc<Mutex<Vec<WorkerClient>>>);

/// A worker that returns to its pool when it is dropped, if it can reload.
pub struct PooledWorker {
    client: Option<WorkerClient>,
    pool: WorkerPool,
}

impl WorkerPool {
    pub fn take_worker(&self) -> Option<WorkerClient> {
        self.0.lock().expect("no thread panics with the lock").pop()
    }

    pub fn adopt_worker(&self, client: WorkerClient) -> PooledWorker {
        PooledWorker { client: Some(client), pool: self.clone() }
    }
}

impl Deref for PooledWorker {
    type Target = WorkerClient;

    fn deref(&self) -> &WorkerClient {
        self.client.as_ref().expect("only `drop` takes the client")
    }
}

impl DerefMut for PooledWorker {
    fn deref_mut(&mut self) -> &mut WorkerClient {
        self.client.as_mut().expect("only `drop` takes the client")
    }
}

impl Drop for PooledWorker {
    fn drop(&mut self) {
        if let Some(client) = self.client.take_if(|client| client.reload_attempt().is_some()) {
            self.pool.0.lock().expect("no thread panics with the lock").push(client);
        }
    }
}
