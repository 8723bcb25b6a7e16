//! What the passes know about values, memory and the rest of the file. Nothing here changes code.
//!
//! Each module uses only those above it.
//!
//! | module | the question that it answers |
//! | --- | --- |
//! | `cost` | How many machine instructions does this code become? |
//! | `definitions` | Is this register assigned once, before all its uses? |
//! | `interval` | Between which bounds does the result of an operation lie? |
//! | `uses` | How often is this register read? |
//! | `library` | What does this function of the C library do? |
//! | `effects` | What may a function read, write and do? |
//! | `program` | What is known of the other functions and the variables of the file? |
//! | `callees` | What may this call do? |
//! | `place` | Which bytes does this instruction access? |
//! | `roots` | Into which object does this pointer point? |
//! | `alias` | May these two accesses touch the same bytes? |
//! | `writes` | May this loop change what a load reads? |

pub(super) mod alias;
pub(super) mod callees;
pub(super) mod cost;
pub(super) mod definitions;
pub(super) mod effects;
pub(super) mod interval;
pub(super) mod library;
mod place;
pub(super) mod program;
mod roots;
pub(super) mod uses;
pub(super) mod writes;
