//! The integration tests, as one binary, because linking is slow.

mod run;
mod support;
