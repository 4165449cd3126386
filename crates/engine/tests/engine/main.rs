//! The engine's tests, as one binary, because linking is slow.

mod agreement;
mod cases;
mod generated;
mod meaning;
mod pay;
mod rare;
mod reference;
mod rules_as_written;
mod trust;
mod waiting;
