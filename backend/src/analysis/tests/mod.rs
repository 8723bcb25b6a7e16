//! The analyses against their definitions in terms of paths, on random graphs, and on examples.

mod bit_sets;
mod dataflow;
mod examples;
mod graphs;
mod random;
