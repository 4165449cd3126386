//! The integration tests, as one binary, because linking is slow.

mod foundry;
mod run;
mod scenario;
mod support;
