//! One document model, its charts, and a thin writer for each format.

pub mod chart;
mod document;

pub use chart::Chart;
pub use document::{Align, Block, Column, Document, Span, Table, Text, Tone};
