//! One document model, its charts, and a thin writer for each format.
