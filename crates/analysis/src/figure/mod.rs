//! The figures of a result: what they are, how a designer names them, and how sure they are.

mod counter;
mod evaluate;
mod metric;
mod names;
mod other_case;
mod reading;

pub use counter::{Counter, label, quotient};
pub use evaluate::{Evaluator, Verdict};
pub use metric::{Metric, Unit};
pub use names::{Figure, check_tallies, figures_in};
pub use reading::Reading;

use downtime_engine::stats::sort_by_figure;

/// Orders items by a float. Ties fall as they do in the standard library's methods.
pub trait ByFigure: Iterator + Sized {
    fn sorted_by_figure(self, figure: impl Fn(&Self::Item) -> f64) -> Vec<Self::Item> {
        let mut items: Vec<_> = self.collect();
        sort_by_figure(&mut items, figure);
        items
    }

    fn min_by_figure(self, figure: impl Fn(&Self::Item) -> f64) -> Option<Self::Item> {
        self.min_by(|a, b| figure(a).total_cmp(&figure(b)))
    }

    fn max_by_figure(self, figure: impl Fn(&Self::Item) -> f64) -> Option<Self::Item> {
        self.max_by(|a, b| figure(a).total_cmp(&figure(b)))
    }
}

impl<I: Iterator> ByFigure for I {}
