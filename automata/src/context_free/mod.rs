//! Grammars, LL and LR tables, and parsing.
