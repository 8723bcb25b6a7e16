//! Immediate dominators, by Lengauer and Tarjan's algorithm with path compression ("A fast
//! algorithm for finding dominators in a flowgraph", 1979; Appel, section 19.2). The names are
//! theirs.
//!
//! A vertex is its number in a depth-first search. The *semidominator* of `w` is the least vertex
//! from which a path leads to `w` through vertices that are all greater than `w`. It is usually the
//! immediate dominator too. The exception is where a path skips it:
//!
//! ```text
//! 0 → 1 → 2 → 3      with the further edges 0 → 2 and 1 → 3
//! ```
//!
//! The semidominator of 3 is 1. But 0 → 2 → 3 passes by 1, so 3 takes the dominator of 2, which is
//! 0.

use cranelift_entity::EntityRef;
use smallvec::SmallVec;

use super::Cfg;
use super::lists::Step;

type Vertex = usize;

/// For each block's index, its immediate dominator. The entry and unreachable blocks have none.
pub(super) fn immediate_dominators<B: EntityRef>(cfg: &Cfg<B>) -> Vec<Option<B>> {
    let tree = SpanningTree::new(cfg);
    let idom = dominator_vertices(cfg, &tree);

    let mut dominators = vec![None; cfg.block_count()];
    for w in 1..tree.blocks.len() {
        dominators[tree.blocks[w].index()] = Some(tree.blocks[idom[w]]);
    }
    dominators
}

fn dominator_vertices<B: EntityRef>(cfg: &Cfg<B>, tree: &SpanningTree<B>) -> Vec<Vertex> {
    let count = tree.blocks.len();
    let mut forest = Forest::new(count);
    let mut idom = vec![0; count];
    // For each vertex, those whose semidominator it is.
    let mut buckets = vec![SmallVec::<[Vertex; 2]>::new(); count];

    for w in (1..count).rev() {
        for v in tree.predecessors(cfg, w) {
            let u = forest.eval(v);
            forest.semi[w] = forest.semi[w].min(forest.semi[u]);
        }
        buckets[forest.semi[w]].push(w);

        let parent = tree.parents[w];
        forest.link(parent, w);

        // The path from `parent` to each of these is in the forest now. If `u` on it has a smaller
        // semidominator, `v` has the same dominator as `u`, which is not known yet.
        for v in std::mem::take(&mut buckets[parent]) {
            let u = forest.eval(v);
            idom[v] = if forest.semi[u] < forest.semi[v] {
                u
            } else {
                parent
            };
        }
    }

    // Fill in the answers that were put off.
    for w in 1..count {
        if idom[w] != forest.semi[w] {
            idom[w] = idom[idom[w]];
        }
    }
    idom
}

/// The tree of a depth-first search from the entry.
struct SpanningTree<B> {
    /// The block of each vertex.
    blocks: Vec<B>,
    /// The vertex of each block that can be reached.
    vertices: Vec<Option<Vertex>>,
    parents: Vec<Vertex>,
}

impl<B: EntityRef> SpanningTree<B> {
    fn new(cfg: &Cfg<B>) -> Self {
        let mut tree = Self {
            blocks: Vec::new(),
            vertices: vec![None; cfg.block_count()],
            parents: Vec::new(),
        };

        let entry = cfg.reverse_postorder().first().copied();
        cfg.successor_lists().depth_first(entry, |step| {
            if let Step::Enter { block, parent } = step {
                let parent = parent.and_then(|parent| tree.vertices[parent.index()]);
                tree.parents.push(parent.unwrap_or(0));
                tree.vertices[block.index()] = Some(tree.blocks.len());
                tree.blocks.push(block);
            }
        });
        tree
    }

    fn predecessors(&self, cfg: &Cfg<B>, w: Vertex) -> impl Iterator<Item = Vertex> {
        let blocks = cfg.predecessors(self.blocks[w]).iter();
        blocks.filter_map(|block| self.vertices[block.index()])
    }
}

/// The part of the spanning tree that has been handled.
struct Forest {
    semi: Vec<Vertex>,
    /// At first a vertex's parent. Compression moves it nearer to the root.
    ancestor: Vec<Option<Vertex>>,
    /// The vertex with the least semidominator from this one up to, but without, its `ancestor`.
    best: Vec<Vertex>,
    /// The links that `eval` has to compress. It is kept only to reuse its memory.
    path: Vec<Link>,
}

struct Link {
    below: Vertex,
    above: Vertex,
}

impl Forest {
    fn new(count: usize) -> Self {
        Self {
            semi: (0..count).collect(),
            ancestor: vec![None; count],
            best: (0..count).collect(),
            path: Vec::new(),
        }
    }

    fn link(&mut self, parent: Vertex, child: Vertex) {
        self.ancestor[child] = Some(parent);
    }

    /// The vertex with the least semidominator on the way from `v` to its root.
    fn eval(&mut self, v: Vertex) -> Vertex {
        let mut below = v;
        while let Some(above) = self.ancestor[below]
            && self.ancestor[above].is_some()
        {
            self.path.push(Link { below, above });
            below = above;
        }

        // From the top down, point each vertex of the path straight at the root.
        while let Some(Link { below, above }) = self.path.pop() {
            if self.semi[self.best[above]] < self.semi[self.best[below]] {
                self.best[below] = self.best[above];
            }
            self.ancestor[below] = self.ancestor[above];
        }
        self.best[v]
    }
}
