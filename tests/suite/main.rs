//! The integration tests, as one binary, because linking is slow.

mod foundry;
mod mistakes;
mod run;
mod scenario;
mod starting;
mod support;
