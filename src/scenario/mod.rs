//! Characters, strategies and targets.
