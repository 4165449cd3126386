//! Mergeable summaries and their intervals.

mod distribution;
mod fit;
mod histogram;
mod interval;
mod measure;
mod summary;

pub use distribution::Distribution;
pub use fit::same_distribution_p_value;
pub use interval::{Estimate, Share, z95};
pub use measure::Measure;
pub use summary::{Covariance, Summary};
