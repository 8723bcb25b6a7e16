//! A graph as adjacency lists in one allocation, and depth-first search on it.
//!
//! ```text
//! B0 → B1, B2      starts: 0 2 3 3
//! B1 → B2          items:  B1 B2 B2
//! B2 →
//! ```

use cranelift_entity::EntityRef;

/// A list of blocks for each block.
#[derive(Clone, Debug)]
pub(super) struct Lists<B> {
    /// Where each block's list starts in `items`, and then where the last one ends.
    starts: Vec<u32>,
    items: Vec<B>,
}

/// What a depth-first search does.
pub(super) enum Step<B> {
    Enter { block: B, parent: Option<B> },
    Leave(B),
}

/// A block on the path from the root of a search.
struct Frame<'a, B> {
    block: B,
    /// The edges that have not been followed yet.
    unexplored: &'a [B],
}

impl<B: EntityRef> Lists<B> {
    /// Each pair puts its second block on the list of its first. Lists keep the order of the pairs.
    pub(super) fn new(
        blocks: usize,
        pairs: impl DoubleEndedIterator<Item = (B, B)> + Clone,
    ) -> Self {
        // This is a counting sort. First each entry says where its list ends.
        let mut starts = vec![0u32; blocks + 1];
        for (owner, _) in pairs.clone() {
            starts[owner.index()] += 1;
        }
        for index in 1..=blocks {
            starts[index] += starts[index - 1];
        }

        // Filling each list from its end moves its entry to its start.
        let mut items = vec![B::new(0); starts[blocks] as usize];
        for (owner, item) in pairs.rev() {
            starts[owner.index()] -= 1;
            items[starts[owner.index()] as usize] = item;
        }
        Self { starts, items }
    }

    pub(super) fn of(&self, block: B) -> &[B] {
        let start = self.starts[block.index()] as usize;
        let end = self.starts[block.index() + 1] as usize;
        &self.items[start..end]
    }

    /// Follows each list from its end, so that reverse postorder has them from their start.
    pub(super) fn depth_first(
        &self,
        roots: impl IntoIterator<Item = B>,
        mut visit: impl FnMut(Step<B>),
    ) {
        let mut is_seen = vec![false; self.starts.len() - 1];
        let mut path = Vec::<Frame<'_, B>>::new();
        let mut roots = roots.into_iter();

        loop {
            let (block, parent) = match path.last_mut() {
                None => match roots.next() {
                    Some(root) => (root, None),
                    None => return,
                },
                Some(frame) => match frame.unexplored.split_off_last() {
                    Some(&next) => (next, Some(frame.block)),
                    None => {
                        visit(Step::Leave(frame.block));
                        path.pop();
                        continue;
                    }
                },
            };

            if !is_seen[block.index()] {
                is_seen[block.index()] = true;
                visit(Step::Enter { block, parent });
                path.push(Frame {
                    block,
                    unexplored: self.of(block),
                });
            }
        }
    }

    pub(super) fn reverse_postorder(&self, roots: impl IntoIterator<Item = B>) -> Vec<B> {
        let mut order = Vec::with_capacity(self.starts.len());
        self.depth_first(roots, |step| {
            if let Step::Leave(block) = step {
                order.push(block);
            }
        });

        order.reverse();
        order
    }
}
