//! The integration tests, as one binary, because linking is slow.

mod agreement;
mod analyses;
mod audit;
mod best;
mod cases;
mod characters;
mod check;
mod compare;
mod declarations;
mod docs;
mod engine;
mod files;
mod generated;
mod language;
mod limits;
mod mistakes;
mod reference;
mod reports;
mod run;
mod serve;
mod starting;
mod support;
mod tables;
mod trust;
mod tuning;
