//! Markdown in, checked rulebook out; the embedded library.
