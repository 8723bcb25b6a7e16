//! Regular expressions, finite automata and scanning.
