//! Time and memory, measured inside the worker.

use std::alloc::System;
use std::hint::black_box;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use cap::Cap;

use crate::protocol::{Call, MEMORY_LIMIT, Response};

#[global_allocator]
static ALLOCATOR: Cap<System> = Cap::new(System, usize::MAX);

/// The heap size at the start of the current call.
static INITIAL_HEAP_SIZE: AtomicUsize = AtomicUsize::new(0);

/// [`measure_cost`] starts no further call after this time.
const MAX_MEASUREMENT_TIME: Duration = Duration::from_millis(20);

pub fn limit_memory() {
    ALLOCATOR.set_limit(MEMORY_LIMIT).expect("the heap is small at start-up");
}

pub fn record_heap_size() {
    INITIAL_HEAP_SIZE.store(ALLOCATOR.allocated(), Relaxed);
}

/// Returns true if the heap has grown by more than 4 MiB since [`record_heap_size`].
pub fn has_heap_grown() -> bool {
    ALLOCATOR.allocated().saturating_sub(INITIAL_HEAP_SIZE.load(Relaxed)) > 4 << 20
}

/// Returns the mean cost of `execute` on `calls`.
pub fn measure_cost(calls: &[Call], execute: &mut dyn FnMut(&Call) -> Response) -> Response {
    let initial_bytes = ALLOCATOR.total_allocated();
    let start_time = Instant::now();
    let mut call_count = 0;
    for call in calls {
        black_box(execute(call));
        call_count += 1;
        if start_time.elapsed() > MAX_MEASUREMENT_TIME {
            break;
        }
    }
    Response::Cost {
        nanos: get_elapsed_nanos(start_time) / call_count.max(1),
        bytes: (ALLOCATOR.total_allocated() - initial_bytes) as u64 / call_count.max(1),
        call_count,
    }
}

/// Drops `value`, and returns the number of heap bytes that this frees.
pub fn measure_freed_bytes<T>(value: T) -> Response {
    let initial_bytes = ALLOCATOR.allocated();
    drop(value);
    Response::Number(initial_bytes.saturating_sub(ALLOCATOR.allocated()) as u64)
}

pub fn get_elapsed_nanos(start_time: Instant) -> u64 {
    start_time.elapsed().as_nanos() as u64
}
