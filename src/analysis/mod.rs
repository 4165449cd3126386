//! One file for each question that a designer asks.
