//! Maximal munch (Appel, section 9.1): covers the root with the largest tile that fits, and then
//! does the same for each subtree that is left. It never looks at a cost.
//!
//! Here the largest tile takes in the `MOVE`, the `MEM` and the offset:
//!
//! ```before
//! int f(int a[]) { return a[2]; }
//! ```
//! ```after
//! function f(a)
//! LABEL L1
//!   MOVE(TEMP %RV, MEM(BINOP(PLUS, TEMP a, CONST 8)))
//!     both methods, cost 1:
//!       lw %RV, 8(a)              # MOVE(TEMP, MEM(BINOP(PLUS, _, CONST)))
//! LABEL done
//! total cost: 1 by maximal munch, 1 by dynamic programming
//! ```

use super::patterns::Matcher;
use super::tile::Tile;
use crate::tree::nodes::{Position, Preorder};

/// Gives the tiles in the order in which their code runs.
pub(super) fn maximal_munch(matcher: &Matcher<'_>) -> Vec<Tile> {
    let mut chosen = Vec::new();
    munch(matcher, Preorder::ROOT, &mut chosen);
    chosen
}

fn munch(matcher: &Matcher<'_>, at: Position, chosen: &mut Vec<Tile>) {
    let tiles = matcher.tiles(at).into_iter();
    let largest = tiles.max_by_key(|tile| tile.covered.len());
    let largest = largest.expect("every node has a tile");

    for subtree in largest.subtrees(matcher.tree) {
        munch(matcher, subtree, chosen);
    }
    chosen.push(largest);
}

#[cfg(test)]
mod tests {
    #[test]
    fn example() {
        crate::tree::tests::check_example(file!(), crate::tree::Stage::Tiles);
    }
}
