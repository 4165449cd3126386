//! Mergeable summaries and their intervals.
