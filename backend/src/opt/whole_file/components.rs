//! The strongly connected components of a graph (Tarjan, "Depth-first search and linear graph
//! algorithms", 1972).
//!
//! A depth-first search pushes each vertex on a stack. A vertex's *low link* is the lowest position
//! on the stack that it is known to reach. If that is still its own position when the search leaves
//! it, then it and all above it are one component.
//!
//! ```text
//! 0 --> 1 <--> 2 --> 3          components: [3], [1, 2], [0]
//! ```
//!
//! The search does not recurse, since a chain of calls may be as long as the file.

use std::slice;

/// The low link of a vertex whose component is complete. It lowers no other link.
const COMPLETE: usize = usize::MAX;

/// Each component comes after all those that it leads to.
pub(super) fn strongly_connected_components(successors: &[Vec<usize>]) -> Vec<Vec<usize>> {
    let mut search = Search {
        successors,
        low_links: vec![None; successors.len()],
        stack: Vec::new(),
        components: Vec::new(),
    };

    for vertex in 0..successors.len() {
        if !search.has_seen(vertex) {
            search.start_from(vertex);
        }
    }
    search.components
}

struct Search<'a> {
    successors: &'a [Vec<usize>],
    /// `None` until the search comes to the vertex.
    low_links: Vec<Option<usize>>,
    /// The vertices that have been seen, and are in no component yet.
    stack: Vec<usize>,
    components: Vec<Vec<usize>>,
}

/// A vertex that the search has entered and not yet left.
struct Visit<'a> {
    vertex: usize,
    stack_position: usize,
    untried_successors: slice::Iter<'a, usize>,
}

impl<'a> Search<'a> {
    fn has_seen(&self, vertex: usize) -> bool {
        self.low_links[vertex].is_some()
    }

    fn start_from(&mut self, root: usize) {
        let mut path = vec![self.enter(root)];

        while let Some(visit) = path.last_mut() {
            match visit.untried_successors.next() {
                Some(&successor) if self.has_seen(successor) => {}
                Some(&successor) => path.push(self.enter(successor)),
                None => {
                    self.leave(visit);
                    path.pop();
                }
            }
        }
    }

    fn enter(&mut self, vertex: usize) -> Visit<'a> {
        let stack_position = self.stack.len();
        self.stack.push(vertex);
        self.low_links[vertex] = Some(stack_position);

        Visit {
            vertex,
            stack_position,
            untried_successors: self.successors[vertex].iter(),
        }
    }

    fn leave(&mut self, visit: &Visit<'_>) {
        let low_link = self.successors[visit.vertex]
            .iter()
            .filter_map(|&successor| self.low_links[successor])
            .fold(visit.stack_position, usize::min);
        self.low_links[visit.vertex] = Some(low_link);

        if low_link == visit.stack_position {
            let component = self.stack.split_off(visit.stack_position);
            for &member in &component {
                self.low_links[member] = Some(COMPLETE);
            }
            self.components.push(component);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::strongly_connected_components;

    #[test]
    fn a_component_comes_after_those_that_it_leads_to() {
        let graph = [vec![1], vec![2], vec![1, 3], vec![]];
        let components = strongly_connected_components(&graph);
        assert_eq!(components, [vec![3], vec![1, 2], vec![0]]);
    }

    #[test]
    fn two_paths_to_one_vertex_are_no_cycle() {
        let graph = [vec![1, 2], vec![3], vec![3], vec![]];
        let components = strongly_connected_components(&graph);
        assert_eq!(components, [[3], [1], [2], [0]]);
    }
}
