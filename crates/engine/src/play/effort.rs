//! How much work best play has taken, and when to give up.

use super::states::SCALE;

/// For states, links, held states and work, in that order.
const LIMITS: [usize; 4] = [2_000_000, 12_000_000, 50_000_000, 500_000_000];
const TABULATING: usize = 15_000_000;

#[derive(Default)]
pub struct Effort {
    pub states: usize,
    pub links: usize,
    /// States, counted once for each moment at which they can come up.
    pub held: usize,
    /// Counted in links followed, each of which takes a few nanoseconds.
    pub work: usize,
    /// The share of each limit that may be used.
    share: f64,
    /// The time that has to be reached, if it is better to give up early than to run into a limit on the way.
    end: Option<f64>,
    /// A recent time, and the share of each limit that was used by then.
    checkpoint: Option<(f64, [f64; 4])>,
}

impl Effort {
    /// `horizon` is in days, and `None` where a goal may end every trial long before it.
    pub fn new(share: f64, horizon: Option<f64>) -> Self {
        Self { share, end: horizon.filter(|_| share < 1.0).map(|days| days * SCALE as f64), ..Self::default() }
    }

    pub fn for_tabulating(&self) -> usize {
        (TABULATING as f64 * self.share) as usize
    }

    /// The work that one pass may spend on going round loops.
    pub fn for_sweeping(&self) -> usize {
        (LIMITS[3] as f64 * self.share) as usize
    }

    /// Only the work carries over from one round to the next.
    pub fn restart(&mut self) {
        *self = Self { work: self.work, share: self.share, end: self.end, ..Self::default() };
    }

    fn used(&self) -> [f64; 4] {
        let counts = [self.states, self.links, self.held, self.work];
        std::array::from_fn(|place| counts[place] as f64 / (LIMITS[place] as f64 * self.share))
    }

    pub fn is_spent(&self) -> bool {
        self.used().iter().any(|share| *share > 1.0)
    }

    /// Whether it would be well past a limit by the horizon, at the rate at which it has lately been going.
    pub fn is_hopeless(&mut self, time: i64) -> bool {
        let (time, used) = (time as f64, self.used());
        let Some(end) = self.end.filter(|_| self.checkpoint.is_none_or(|(then, _)| time > 1.5 * then)) else {
            return false;
        };
        let Some((then, before)) = self.checkpoint.replace((time, used)) else { return false };
        let at_the_end = |now: f64, before: f64| now + (now - before) * (end - time) / (time - then);
        then > 0.0 && used.iter().zip(before).any(|(now, before)| *now > 0.05 && at_the_end(*now, before) > 2.0)
    }
}
