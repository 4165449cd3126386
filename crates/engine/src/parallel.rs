//! Works on the items of a list at once, with results that do not depend on the number of threads.
//!
//! All of it passes through one function that is not generic. Each use of rayon's own iterators is compiled anew, and a
//! few dozen of them make up a fifth of a build.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

/// The result for each item, in order.
pub fn each<'a, T: Sync, U: Send>(items: &'a [T], work: impl Fn(&'a T) -> U + Sync) -> Vec<U> {
    each_until(items, work, |_| false)
}

/// The results of those items that have one.
pub fn some<'a, T: Sync, U: Send>(items: &'a [T], work: impl Fn(&'a T) -> Option<U> + Sync) -> Vec<U> {
    each(items, work).into_iter().flatten().collect()
}

/// The result for each item, or the error of the first that has one.
pub fn try_each<'a, T: Sync, U: Send, E: Send>(
    items: &'a [T],
    work: impl Fn(&'a T) -> Result<U, E> + Sync,
) -> Result<Vec<U>, E> {
    each_until(items, work, Result::is_err).into_iter().collect()
}

/// The results up to and including the first that `is_last`.
pub fn each_until<'a, T: Sync, U: Send>(
    items: &'a [T],
    work: impl Fn(&'a T) -> U + Sync,
    is_last: fn(&U) -> bool,
) -> Vec<U> {
    let slots: Vec<Mutex<Option<U>>> = items.iter().map(|_| Mutex::new(None)).collect();
    let last = in_turn(items.len(), &|place| {
        let result = work(&items[place]);
        is_last(slots[place].lock().unwrap_or_else(PoisonError::into_inner).insert(result))
    });
    let wanted = slots.into_iter().take(last.saturating_add(1));
    wanted.filter_map(|slot| slot.into_inner().unwrap_or_else(PoisonError::into_inner)).collect()
}

/// Begins the places in order, and none after one for which `work` is true. Returns the first such place.
fn in_turn(count: usize, work: &(dyn Fn(usize) -> bool + Sync)) -> usize {
    let (next, last) = (AtomicUsize::new(0), AtomicUsize::new(usize::MAX));
    (0..count).into_par_iter().with_max_len(1).for_each(|_| {
        let place = next.fetch_add(1, Relaxed);
        if place < last.load(Relaxed) && work(place) {
            last.fetch_min(place, Relaxed);
        }
    });
    last.into_inner()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_error_in_order_wins_on_any_number_of_threads() {
        let items = Vec::from_iter(0..1000);
        for threads in [1, 2, 7] {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            let found = pool.install(|| try_each(&items, |&item| if item % 300 == 299 { Err(item) } else { Ok(item) }));
            assert_eq!(found, Err(299));
            assert_eq!(pool.install(|| each_until(&items, |item| *item, |item| *item >= 40)), items[..=40]);
        }
    }
}
