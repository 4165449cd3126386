//! The analyses' tests, as one binary, because linking is slow.

mod run;
