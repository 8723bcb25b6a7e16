//! The tiling of least cost, by dynamic programming (Appel, section 9.1).
//!
//! From the leaves up, each node gets the tile whose own cost, plus the best costs of its subtrees,
//! is least. The tiles are then collected from the root down.
//!
//! The largest tile is not always the best. Five shifts and additions cost more than a `mul`:
//!
//! ```before
//! int f(int n) { return n * 100; }
//! ```
//! ```after
//! function f(n)
//! LABEL L1
//!   MOVE(TEMP %RV, BINOP(MUL, TEMP n, CONST 100))
//!     maximal munch, cost 5:
//!       slli %1, n, 2             # MOVE(TEMP, BINOP(MUL, _, CONST))
//!       slli %2, n, 5
//!       add %3, %1, %2
//!       slli %4, n, 6
//!       add %RV, %3, %4
//!     dynamic programming, cost 4:
//!       li %5, 100                # CONST
//!       mul %RV, n, %5            # MOVE(TEMP, BINOP(MUL, _, _))
//! LABEL done
//! total cost: 5 by maximal munch, 4 by dynamic programming
//! ```

use std::cmp::Reverse;

use super::patterns::Matcher;
use super::tile::Tile;
use crate::tree::nodes::{Position, Preorder};

/// Gives the tiles in the order in which their code runs.
pub(super) fn optimum(matcher: &Matcher<'_>) -> Vec<Tile> {
    let tree = matcher.tree;
    let mut costs = vec![0; tree.count()];
    let mut best = vec![None; tree.count()];

    // Backwards, so that every node comes after its children.
    for at in (0..tree.count()).rev() {
        let total = |tile: &Tile| {
            let below: u64 = tile.subtrees(tree).iter().map(|&root| costs[root]).sum();
            tile.cost() + below
        };

        // Of two tiles with the same total, the larger wins, as it does in maximal munch.
        let tiles = matcher.tiles(at).into_iter();
        let cheapest = tiles.min_by_key(|tile| (total(tile), Reverse(tile.covered.len())));
        costs[at] = cheapest.as_ref().map_or(0, total);
        best[at] = cheapest;
    }

    let mut chosen = Vec::new();
    collect(tree, Preorder::ROOT, &mut best, &mut chosen);
    chosen
}

fn collect(tree: &Preorder<'_>, at: Position, best: &mut [Option<Tile>], chosen: &mut Vec<Tile>) {
    let tile = best[at].take().expect("every node has a tile");

    for subtree in tile.subtrees(tree) {
        collect(tree, subtree, best, chosen);
    }
    chosen.push(tile);
}

#[cfg(test)]
mod tests {
    #[test]
    fn example() {
        crate::tree::tests::check_example(file!(), crate::tree::Stage::Tiles);
    }
}
