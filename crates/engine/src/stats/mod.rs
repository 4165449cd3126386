//! Mergeable summaries and their intervals.

mod distribution;
mod histogram;
mod interval;
mod measure;
mod rank;
mod summary;

pub use distribution::Distribution;
pub use interval::{Estimate, Share, z95};
pub use measure::Measure;
pub use rank::sort_by_figure;
pub use summary::{Covariance, Summary};
