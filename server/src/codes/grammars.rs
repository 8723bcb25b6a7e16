//! The codes of the diagnostics that only grammars have.

use super::Code;

pub(super) const ALL: &[Code] = &[
    CONFLICT,
    EXPECTED_CONFLICTS,
    UNUSED_SYMBOL,
    UNPRODUCTIVE_SYMBOL,
    USELESS_RULE,
    BAD_REFERENCE,
    UNTYPED_VALUE,
    DEFAULT_ACTION,
    UNCLEAR_SYMBOL,
];

pub(crate) const CONFLICT: Code = Code::warning(
    "conflict",
    "A state of a grammar's parser has two actions for one token.",
);

pub(crate) const EXPECTED_CONFLICTS: Code = Code::error(
    "expected-conflicts",
    "The number of conflicts is not what `%expect` says.",
);

pub(crate) const UNUSED_SYMBOL: Code =
    Code::warning("unused-symbol", "A grammar symbol that no sentence uses.").fading();

pub(crate) const UNPRODUCTIVE_SYMBOL: Code = Code::warning(
    "unproductive-symbol",
    "A nonterminal that derives no string of tokens.",
);

pub(crate) const USELESS_RULE: Code = Code::warning(
    "useless-rule",
    "A rule that the parser never reduces, because of conflicts.",
);

pub(crate) const BAD_REFERENCE: Code = Code::error(
    "bad-reference",
    "A `$n` or `$name` in an action that stands for no symbol of its rule.",
);

pub(crate) const UNTYPED_VALUE: Code = Code::error(
    "untyped-value",
    "A value with no type, in a grammar whose values have types.",
);

pub(crate) const DEFAULT_ACTION: Code = Code::warning(
    "default-action",
    "A rule without an action, whose default `$$ = $1` does not fit the types.",
);

pub(crate) const UNCLEAR_SYMBOL: Code = Code::warning(
    "unclear-symbol",
    "A word in a textbook grammar that is probably split in another way than it was meant.",
);
