//! Finds the name that the user probably meant, for a "did you mean" message.
//!
//! Names are compared by edit distance: how many letters must be added, removed, replaced or
//! swapped with a neighbour. `cuont` is one edit away from `count`.

/// One edit is allowed for this many letters.
const LETTERS_PER_EDIT: usize = 3;
const MAX_EDITS: usize = 3;

/// The candidate that is nearest to `name`, if one is near enough. Case does not count.
pub(crate) fn closest<'c>(
    name: &str,
    candidates: impl Iterator<Item = &'c str>,
) -> Option<&'c str> {
    let limit = name.len().div_ceil(LETTERS_PER_EDIT).min(MAX_EDITS);
    let lowercase = name.to_lowercase();

    let (_, nearest) = candidates
        .filter(|&candidate| candidate != name && candidate.len().abs_diff(name.len()) <= limit)
        .map(|candidate| {
            let distance = strsim::osa_distance(&lowercase, &candidate.to_lowercase());
            (distance, candidate)
        })
        .filter(|&(distance, _)| distance <= limit && distance < name.len())
        .min()?;
    Some(nearest)
}

#[cfg(test)]
mod tests {
    use super::closest;

    #[test]
    fn only_a_near_name_is_suggested() {
        let suggest = |name| closest(name, ["count", "total", "i"].into_iter());

        assert_eq!(suggest("cuont"), Some("count"));
        assert_eq!(suggest("TOTAL"), Some("total"));
        assert_eq!(suggest("index"), None);
        assert_eq!(suggest("j"), None);
    }
}
