//! Exact numbers, money and time: reading and printing them.

pub mod display;
