//! Compiles a case to a program, and runs it: die by die, from tables, or exactly.
