//! yacc files and textbook grammars, as files that a user checks and edits.

mod editing;
mod generator;
mod sysy;
mod verdicts;
