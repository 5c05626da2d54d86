//! Sharing out the work for one entry of the store, while other threads wait for it.

use crate::cancel::Cancel;
use std::panic::resume_unwind;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread;

/// The most threads that share one piece of work. Pieces nest, so more may run at once.
const MOST_THREADS: usize = 4;

/// The result of some work on each item, in order. Each should take a millisecond or more.
///
/// It starts threads of its own. A thread of rayon's pool takes up other jobs while it waits, and one of those could wait
/// for the very entry that the thread is computing.
pub fn map<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let next = AtomicUsize::new(0);
    let take_turns = || {
        let indices = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
        indices.map_while(|index| Some((index, work(items.get(index)?)))).collect::<Vec<_>>()
    };
    let cancel = Cancel::current();
    let mut results = thread::scope(|scope| {
        // If the system has no thread to give, the others do its share.
        let start = |_| thread::Builder::new().spawn_scoped(scope, || cancel.enter(take_turns)).ok();
        let helpers: Vec<_> =
            (1..items.len().min(rayon::current_num_threads()).min(MOST_THREADS)).filter_map(start).collect();
        let mut results = take_turns();
        results.extend(
            helpers.into_iter().flat_map(|helper| helper.join().unwrap_or_else(|payload| resume_unwind(payload))),
        );
        results
    });
    results.sort_unstable_by_key(|&(index, _)| index);
    results.into_iter().map(|(_, result)| result).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cancel::{self, Cancelled};

    #[test]
    fn results_keep_their_order_and_cancelling_stops_every_thread() {
        let items: Vec<_> = (0..1000).collect();
        assert_eq!(map(&items, |item| item + 1), (1..=1000).collect::<Vec<_>>());
        assert_eq!(Cancel::after_checks(500).run(|| map(&items, |_| cancel::check())), Err(Cancelled));
    }
}
