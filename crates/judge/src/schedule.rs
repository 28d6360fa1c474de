//! Runs a stage's checks, tier by tier.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::{io, thread};

use crate::check::{Check, Tier};
use crate::options::Options;
use crate::session::{Outcome, Session};

/// Calls `run_check` with the index of each check that is due, and returns each check's outcome,
/// or `None` if it did not run. A tier runs only if the earlier tiers had no failure.
pub fn run_checks(
    session: &Session,
    checks: &[Check],
    options: &Options,
    run_check: &(dyn Fn(&Session, usize) -> io::Result<Outcome> + Sync),
) -> io::Result<Vec<Option<Outcome>>> {
    let mut outcomes: Vec<Option<Outcome>> = vec![None; checks.len()];
    let cancelled: Vec<Arc<AtomicBool>> = checks.iter().map(|_| Arc::default()).collect();
    for (tier, thread_count) in [(Tier::Basic, 2), (Tier::Performance, 3), (Tier::Concurrency, 1)] {
        if !options.run_all && outcomes.iter().flatten().any(Outcome::is_failure) {
            break;
        }
        let is_due = |check: &Check| check.tier == tier && !options.skip.contains(&check.id);
        let queue = outcomes.iter_mut().enumerate().filter(|(index, _)| is_due(&checks[*index]));
        let queue = Mutex::new(queue);
        let take_next = || queue.lock().expect("no thread panics with the lock").next();
        let drain_queue = || -> io::Result<()> {
            while let Some((index, slot)) = take_next().filter(|(i, _)| !cancelled[*i].load(SeqCst))
            {
                let mut session = session.clone();
                session.cancellation_flags.push(Arc::clone(&cancelled[index]));
                let outcome = slot.insert(run_check(&session, index)?);
                let is_slow = outcome.is_hang_or_crash() || tier != Tier::Basic;
                if outcome.is_failure() && is_slow && !options.run_all {
                    cancelled[index + 1..].iter().for_each(|flag| flag.store(true, SeqCst));
                }
            }
            Ok(())
        };
        thread::scope(|scope| {
            let helpers: Vec<_> = (1..thread_count).map(|_| scope.spawn(drain_queue)).collect();
            let results =
                helpers.into_iter().map(|helper| helper.join().expect("a check panicked"));
            [drain_queue()].into_iter().chain(results).collect::<io::Result<()>>()
        })?;
        // How far a cancelled check had progressed depends on timing, so it counts as not run.
        for (index, outcome) in outcomes.iter_mut().enumerate() {
            outcome.take_if(|_| checks[index].tier == tier && cancelled[index].load(SeqCst));
        }
    }
    Ok(outcomes)
}
