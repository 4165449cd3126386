//! The integration tests, as one binary, because linking is slow.

mod audit;
mod best;
mod check;
mod compare;
mod declarations;
mod docs;
mod foundry;
mod language;
mod mistakes;
mod run;
mod scenario;
mod serve;
mod starting;
mod support;
mod tables;
mod tuning;
