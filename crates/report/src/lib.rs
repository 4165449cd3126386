//! One document model, its charts, and a thin writer for each format.
//!
//! `content` words an analysis as a [`Document`], and `write` turns that into text.

pub mod chart;
pub mod content;
mod data;
mod document;
mod sections;
pub mod write;

pub use chart::Chart;
pub use data::{Data, Values, neutralised};
pub use document::{Align, Block, Column, Document, Inline, Table, Text, Tone, one_line};
pub use downtime_rules::scenario::Topic;
pub use write::terminal;
