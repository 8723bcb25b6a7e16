//! The intermediate forms that compiler courses use.
