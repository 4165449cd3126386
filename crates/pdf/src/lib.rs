//! The formats that need a typesetter or a rasteriser: a report as PDF, and a chart as PNG.

mod bitmap;
mod fonts;
mod pdf;

pub use bitmap::png;
pub use pdf::{pdf, print};
