//! The process that an attempt runs in. It executes calls and returns their
//! results, and does not know which results are correct.
//!
//! [`attempt!`] wraps a learner's type, and [`serve`] executes requests on it:
//!
//! ```text
//! worker::serve(worker::attempt!(stage1::ModuloHash: position, new, get_node))
//! ```

mod adapter;
mod attempt;
mod concurrency;
mod measure;
mod protocol;
mod server;
#[doc(hidden)]
pub mod signature;
mod system;

pub use adapter::{collect_shares, downcast_ring, to_owned_names};
pub use attempt::{Attempt, CountingItem, Ring, SharedRing};
pub use protocol::{
    Call, Event, Handshake, MEMORY_GROWTH_EXIT_CODE, MEMORY_LIMIT, Move, PROTOCOL_VERSION,
    RELOAD_CAPABILITY, RELOAD_MARKER, RELOAD_REQUEST, Race, Request, Response, THREADS_CAPABILITY,
};
pub use server::serve;
