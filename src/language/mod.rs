//! Syntax, names, units and diagnostics of the rule language.
