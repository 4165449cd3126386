//! Show me one trial, roll by roll, with the rule behind each line.

use serde::Serialize;

use crate::engine::Line;

#[derive(Clone, Debug, Serialize)]
pub struct Trace {
    pub character: String,
    pub strategy: String,
    pub seed: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ineligible: Option<String>,
    pub entries: Vec<Entry>,
    /// How many entries after these were left out.
    pub left_out: usize,
    pub finished: bool,
    /// The change in the purse, in gp.
    pub gold: f64,
    pub days: f64,
}

#[derive(Clone, Debug, Serialize)]
pub struct Entry {
    /// The clock and the purse after it.
    pub day: f64,
    pub purse: f64,
    /// Whether it begins an attempt.
    pub begins: bool,
    /// In words: "d20: 14", "earns 50 gp".
    pub what: String,
    pub rule: Line,
}
