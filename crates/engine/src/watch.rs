//! Following and stopping work from another thread.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use downtime_rules::language::{Cause, Diagnostic};

#[derive(Debug, Default)]
pub struct Watch {
    planned: AtomicU64,
    done: AtomicU64,
    cancelled: AtomicBool,
}

impl Watch {
    /// Trials done, and trials planned so far.
    pub fn progress(&self) -> (u64, u64) {
        (self.done.load(Relaxed), self.planned.load(Relaxed))
    }

    /// The work ends soon after, with an error.
    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Relaxed)
    }

    pub fn plan(&self, trials: u64) {
        self.planned.fetch_add(trials, Relaxed);
    }

    /// Records progress, and says whether to go on.
    pub fn advance(&self, trials: u64) -> Result<(), Diagnostic> {
        self.done.fetch_add(trials, Relaxed);
        if self.is_cancelled() {
            return Err(Diagnostic::new("the work was stopped before it finished").caused_by(Cause::Cancelled));
        }
        Ok(())
    }
}
