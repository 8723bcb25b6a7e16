//! Matches the letters that the user has typed against a name, for completion and symbol search.

/// How well a name matches. The best comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Fit {
    /// `put` for `putint`.
    Prefix,
    /// `PUT` for `putint`.
    PrefixInOtherCase,
    /// `pint` for `putint`.
    Scattered,
}

/// `None` unless all the typed letters are in `name`, in their order.
pub(crate) fn fuzzy(typed: &str, name: &str) -> Option<Fit> {
    if name.starts_with(typed) {
        return Some(Fit::Prefix);
    }

    let start = name.get(..typed.len());
    if start.is_some_and(|start| start.eq_ignore_ascii_case(typed)) {
        return Some(Fit::PrefixInOtherCase);
    }

    let mut letters = name.chars();
    for wanted in typed.chars() {
        letters.find(|letter| letter.eq_ignore_ascii_case(&wanted))?;
    }
    Some(Fit::Scattered)
}

#[cfg(test)]
mod tests {
    use super::{Fit, fuzzy};

    #[test]
    fn the_letters_must_come_in_their_order() {
        assert_eq!(fuzzy("put", "putint"), Some(Fit::Prefix));
        assert_eq!(fuzzy("PUT", "putint"), Some(Fit::PrefixInOtherCase));
        assert_eq!(fuzzy("pint", "putint"), Some(Fit::Scattered));
        assert_eq!(fuzzy("tup", "putint"), None);
    }
}
