//! One document model, its charts, and a thin writer for each format.
//!
//! `content` words an analysis as a [`Document`], `write` turns that into bytes, and [`Outputs`] puts them on disk.

pub mod chart;
pub mod content;
mod data;
mod document;
mod outputs;
mod save;
pub mod write;

pub use chart::Chart;
pub use data::{Data, DataFormat};
pub use document::{Align, Block, Column, Document, Span, Table, Text, Tone};
pub use outputs::Outputs;
pub use save::{SaveError, save_file};
pub use write::{Format, Paper, Style, terminal};
