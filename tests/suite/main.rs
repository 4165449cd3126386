//! The integration tests, as one binary, because linking is slow.

mod aims;
mod analyses;
mod answers;
mod audit;
mod best;
mod best_play;
mod builder;
mod campaigns;
mod characters;
mod check;
mod claims;
mod compare;
mod declarations;
mod docs;
mod files;
mod limits;
mod measures;
mod mistakes;
mod proofreading;
mod reports;
mod run;
mod sentences;
mod serve;
mod starting;
mod support;
mod tuning;
