//! Mergeable summaries and their intervals.

mod distribution;
mod fit;
mod histogram;
mod interval;
mod measure;
mod rank;
mod summary;

pub use distribution::Distribution;
pub use fit::same_distribution_p_value;
pub use interval::{Estimate, Share, z95};
pub use measure::Measure;
pub use rank::sort_by_figure;
pub use summary::{Covariance, Summary};
