//! Guesses which files the linker joins by an external name. No build is known, so folders decide.
//!
//! ```text
//! kernel/string.c defines memset    kernel/vm.c needs it    → these two are linked
//! user/ulib.c     defines memset    user/ls.c   needs it    → and so are these
//! ```
//!
//! - A file that needs the name is linked with the nearest files that define it.
//! - A definition in a file without `main` is linked with the nearest files that need it.
//! - Two files that each have a `main` are separate programs.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::file_system::nearness;

/// What one file has to do with the name.
pub(super) struct Party<'a> {
    pub(super) path: &'a Path,
    pub(super) defines: bool,
    /// It has no definition, or a weak one.
    pub(super) needs: bool,
    /// It has the library's declaration. Only a definition in its own folder is then taken to
    /// replace the library's.
    pub(super) is_from_library: bool,
    pub(super) has_main: bool,
}

/// Two positions among the parties.
pub(super) struct Link {
    pub(super) from: usize,
    pub(super) to: usize,
}

pub(super) fn links(parties: &[Party]) -> Vec<Link> {
    let all = || 0..parties.len();
    let definers: Vec<_> = all().filter(|&party| parties[party].defines).collect();
    let needers: Vec<_> = all().filter(|&party| parties[party].needs).collect();

    // The definition is not in C, or not in the workspace. So all who need it mean the same.
    if definers.is_empty() {
        let neighbours = needers.array_windows();
        return neighbours.map(|&[from, to]| Link { from, to }).collect();
    }

    let mut links = Vec::new();
    for &needer in &needers {
        links.extend(nearest(parties, needer, &definers));
    }
    for &definer in definers.iter().filter(|&&party| !parties[party].has_main) {
        links.extend(nearest(parties, definer, &needers));
    }
    links
}

/// Links the party at `from` with those of the candidates that share the most folders with it.
fn nearest(parties: &[Party], from: usize, candidates: &[usize]) -> Vec<Link> {
    let own = &parties[from];
    let shared_folders = |other: usize| nearness(own.path, parties[other].path);

    let possible = || {
        let others = candidates.iter().copied().filter(|&other| other != from);
        others.filter(|&other| may_link(own, &parties[other]))
    };
    let most = possible().map(shared_folders).max();
    possible()
        .filter(|&other| Some(shared_folders(other)) == most)
        .map(|to| Link { from, to })
        .collect()
}

fn may_link(left: &Party, right: &Party) -> bool {
    let uses_library = |party: &Party| party.is_from_library && !party.defines;
    let are_neighbours = left.path.parent() == right.path.parent();

    !(left.has_main && right.has_main)
        && (are_neighbours || !(uses_library(left) || uses_library(right)))
}

/// The positions that the links, taken both ways, lead to from those in `pending`.
pub(super) fn reachable(links: &[Link], mut pending: Vec<usize>) -> BTreeSet<usize> {
    let mut neighbours = BTreeMap::<_, Vec<_>>::new();
    for &Link { from, to } in links {
        neighbours.entry(from).or_default().push(to);
        neighbours.entry(to).or_default().push(from);
    }

    let mut reached = BTreeSet::new();
    while let Some(position) = pending.pop() {
        if reached.insert(position) {
            pending.extend(neighbours.remove(&position).unwrap_or_default());
        }
    }
    reached
}

#[cfg(test)]
mod tests {
    use super::{Party, links, reachable};

    fn party(path: &str, defines: bool) -> Party<'_> {
        Party {
            path: path.as_ref(),
            defines,
            needs: !defines,
            is_from_library: false,
            has_main: false,
        }
    }

    #[test]
    fn each_folder_keeps_its_own_definition() {
        let links = links(&[
            party("kernel/string.c", true),
            party("kernel/vm.c", false),
            party("user/ulib.c", true),
            party("user/ls.c", false),
        ]);

        assert_eq!(reachable(&links, vec![1]), [0, 1].into());
        assert_eq!(reachable(&links, vec![2]), [2, 3].into());
    }
}
