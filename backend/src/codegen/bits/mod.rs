//! The stages that remove or shorten extensions, masks and shifts.
//!
//! C widens every `char` and `short` to an `int`, and an `unsigned` index to a pointer's width. So
//! ordinary code is full of instructions that only put the upper bits of a register in order.
//!
//! | file | asks |
//! | --- | --- |
//! | `known` | Are the upper bits right already? `ranges` is its analysis. |
//! | `loads` | Can the load that gave the value put them right? |
//! | `demanded` | Does anything read them? |
//! | `fields` | Can two shifts do the work of a mask and a shift? |
//!
//! They find pairs of instructions through `links`.

pub(super) mod demanded;
pub(super) mod fields;
pub(super) mod known;
mod links;
pub(super) mod loads;
mod ranges;

pub(super) use self::links::{Links, Position};
