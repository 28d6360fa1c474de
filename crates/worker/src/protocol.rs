//! The messages between a judge and a worker. Each is one line of JSON.
//!
//! The worker first writes a [`Handshake`] to standard output. The judge then writes
//! arrays of [`Request`]s to its standard input, and the worker writes one [`Response`]
//! for each request. Whatever the attempt prints goes to standard error.

// nanoserde's derives expand to code that triggers this lint.
#![allow(clippy::question_mark)]

use nanoserde::{DeJson, SerJson};

pub const PROTOCOL_VERSION: u32 = 1;

/// The capability to execute [`Call::Race`], [`Call::StressTest`] and [`Call::ReaderLatency`].
pub const THREADS_CAPABILITY: &str = "threads";

/// The capability to execute [`RELOAD_REQUEST`].
pub const RELOAD_CAPABILITY: &str = "reload";

/// A line that asks a worker to abandon its batch and load a new instance of the attempt. The
/// worker writes [`RELOAD_MARKER`] as a line of standard error, and then a new [`Handshake`].
pub const RELOAD_REQUEST: &str = "\"Reload\"";
pub const RELOAD_MARKER: &str = "\0reload";

/// The maximum heap size of a worker, in bytes. It aborts above this.
pub const MEMORY_LIMIT: usize = 256 << 20;

/// A worker exits with this code if its input closes during a call that keeps allocating.
pub const MEMORY_GROWTH_EXIT_CODE: i32 = 86;

#[derive(Clone, Debug, PartialEq, SerJson, DeJson)]
pub struct Handshake {
    pub version: u32,
    pub capabilities: Vec<String>,
}

/// A call on one of the worker's rings.
#[derive(Clone, Debug, PartialEq, SerJson, DeJson)]
pub struct Request {
    /// The ring's index. A constructor replaces the ring at this index.
    pub ring: usize,
    pub call: Call,
}

/// A call to the attempt. Most variants are named after the function that they call.
#[derive(Clone, Debug, PartialEq, SerJson, DeJson)]
pub enum Call {
    Position(String),
    /// `successor` of a target, in a slice encoded as runs of (value, length).
    Successor(Vec<(u32, usize)>, u32),
    New(Vec<String>),
    WithVirtualNodes(Vec<String>, usize),
    NewWithPercent(Vec<String>, u32),
    NewWithWeights(Vec<(String, u32)>),
    AddNode(String),
    AddWeightedNode(String, u32),
    RemoveNode(String),
    GetNode(String),
    /// `get_node` for each key, with one response for all.
    GetNodeBatch(Vec<String>),
    GetNodes(String, usize),
    /// `migration` to the ring at this index.
    Migration(usize),
    Ownership,
    Acquire(String),
    Release(String),
    Load(String),
    /// Calls `acquire` on one key this many times, and discards the results.
    AcquireRepeatedly(String, usize),
    /// Calls `get_node` on this many keys, from `k0`, and discards the results.
    LookupRange(usize),
    /// Counts the comparisons of a [`Call::Successor`].
    CountComparisons(Vec<(u32, usize)>, u32),
    /// Executes the calls, for at most some milliseconds, and returns their mean [`Response::Cost`].
    Time(Vec<Call>),
    /// Drops the ring, and returns the [`Response::Number`] of heap bytes that it held.
    MeasureMemory,
    Race(Race),
    /// Each thread repeats its calls for some milliseconds. The response has the
    /// first event for each pair of call and result.
    StressTest(Vec<Vec<Call>>),
    /// Adds a node while another thread looks up keys.
    ReaderLatency(String),
}

/// Calls that several threads make on one ring concurrently.
#[derive(Clone, Debug, Default, PartialEq, SerJson, DeJson)]
pub struct Race {
    /// Each writer thread executes its calls once.
    pub writers: Vec<Vec<Call>>,
    /// Each reader thread repeats its lookups until the writers have finished.
    pub readers: Vec<Vec<Call>>,
    /// Executed after all threads have finished.
    pub final_calls: Vec<Call>,
    /// Whether another thread keeps preempting these. In a short race it prevents overlaps.
    pub force_preemption: bool,
}

#[derive(Clone, Debug, PartialEq, SerJson, DeJson)]
pub enum Response {
    /// The call returned, with no value to compare.
    Done,
    /// A constructor returned `Err`.
    Rejected,
    /// The call returned `None`.
    Nothing,
    Number(u64),
    Node(String),
    Nodes(Vec<String>),
    /// The distinct results of a [`Call::GetNodeBatch`], then each key's index into them.
    Owners(Vec<Option<String>>, Vec<usize>),
    Moves(Vec<Move>),
    Shares(Vec<(String, u64)>),
    /// The mean wall-clock time and allocated bytes of `call_count` calls.
    Cost {
        nanos: u64,
        bytes: u64,
        call_count: u64,
    },
    /// One list for each thread: of a [`Race`], the writers, the readers, then `final_calls`.
    /// `overlap_count` is the number of changes that overlapped another thread's call.
    Events {
        threads: Vec<Vec<Event>>,
        overlap_count: usize,
    },
    /// The durations of a [`Call::ReaderLatency`]'s slowest lookup and of its `add_node`.
    ReaderLatency {
        lookup_nanos: u64,
        add_nanos: u64,
    },
    Panicked {
        message: String,
        file: String,
        line: u32,
    },
}

/// An inclusive range of positions that changes owner.
#[derive(Clone, Debug, PartialEq, SerJson, DeJson)]
pub struct Move {
    pub start: u32,
    pub end: u32,
    pub from: String,
    pub to: String,
}

/// One call of a race. The times are values of a logical clock that all threads share.
#[derive(Clone, Debug, PartialEq, SerJson, DeJson)]
pub struct Event {
    /// The call's index in its thread's list.
    pub call: usize,
    pub start_time: u64,
    pub end_time: u64,
    /// The node that a lookup returned, if any.
    pub owner: Option<String>,
}

impl From<Option<String>> for Response {
    fn from(owner: Option<String>) -> Self {
        owner.map_or(Response::Nothing, Response::Node)
    }
}

impl Call {
    /// The key or label that the call looks up.
    pub fn key(&self) -> Option<&str> {
        match self {
            Call::Position(key) | Call::GetNode(key) | Call::GetNodes(key, _) => Some(key),
            Call::Acquire(key) => Some(key),
            _ => None,
        }
    }

    /// The same call with its key, if it has one, replaced by `key`.
    pub fn with_key(&self, key: &str) -> Call {
        let key = key.to_owned();
        match self {
            Call::Position(_) => Call::Position(key),
            Call::GetNode(_) => Call::GetNode(key),
            Call::GetNodes(_, count) => Call::GetNodes(key, *count),
            Call::Acquire(_) => Call::Acquire(key),
            _ => self.clone(),
        }
    }

    /// The node names among the call's arguments.
    pub fn nodes_mut(&mut self) -> Vec<&mut String> {
        match self {
            Call::New(nodes)
            | Call::WithVirtualNodes(nodes, _)
            | Call::NewWithPercent(nodes, _) => nodes.iter_mut().collect(),
            Call::NewWithWeights(servers) => servers.iter_mut().map(|(name, _)| name).collect(),
            Call::AddNode(node) | Call::AddWeightedNode(node, _) | Call::RemoveNode(node) => {
                vec![node]
            }
            Call::Release(node) | Call::Load(node) => vec![node],
            _ => Vec::new(),
        }
    }

    pub fn nodes(&self) -> Vec<String> {
        self.clone().nodes_mut().into_iter().map(std::mem::take).collect()
    }

    /// The number of iterations if the call is a loop, and otherwise 0.
    pub fn iteration_count(&self) -> usize {
        match self {
            Call::AcquireRepeatedly(_, count) | Call::LookupRange(count) => *count,
            _ => 0,
        }
    }

    pub fn is_constructor(&self) -> bool {
        matches!(self.function_name(), "new" | "with_virtual_nodes")
    }

    /// Returns true if the call reads the ring's placement, which an attempt might cache.
    pub fn is_query(&self) -> bool {
        self.key().is_some()
            || matches!(self, Call::Ownership | Call::Migration(_) | Call::LookupRange(_))
    }

    pub fn is_membership_change(&self) -> bool {
        matches!(self, Call::AddNode(_) | Call::AddWeightedNode(..) | Call::RemoveNode(_))
    }

    /// The name of the attempt's function that the call reaches.
    pub fn function_name(&self) -> &'static str {
        match self {
            Call::Position(_) => "position",
            Call::Successor(..) | Call::CountComparisons(..) => "successor",
            Call::New(_) | Call::NewWithPercent(..) | Call::NewWithWeights(_) => "new",
            Call::MeasureMemory => "new",
            Call::WithVirtualNodes(..) => "with_virtual_nodes",
            Call::AddNode(_) | Call::ReaderLatency(_) => "add_node",
            Call::AddWeightedNode(..) => "add_weighted_node",
            Call::RemoveNode(_) => "remove_node",
            Call::GetNode(_) | Call::GetNodeBatch(_) | Call::LookupRange(_) => "get_node",
            Call::Time(_) | Call::Race(_) | Call::StressTest(_) => "get_node",
            Call::GetNodes(..) => "get_nodes",
            Call::Migration(_) => "migration",
            Call::Ownership => "ownership",
            Call::Acquire(_) | Call::AcquireRepeatedly(..) => "acquire",
            Call::Release(_) => "release",
            Call::Load(_) => "load",
        }
    }
}
