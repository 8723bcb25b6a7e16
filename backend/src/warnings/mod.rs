//! Warnings from the flow graph.
