//! Dataflow analyses, dominators and loops.
