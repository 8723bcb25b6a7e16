//! The functions that no library defines. A call of one stays a call in the IR, and instruction
//! selection replaces it with a few instructions. See also [`crate::atomic`].

/// Gives the value of the frame pointer `s0`. It takes no arguments.
pub const FRAME_ADDRESS: &str = "__builtin_frame_address";
/// Gives the value that `ra` had when the function was entered. It takes no arguments.
pub const RETURN_ADDRESS: &str = "__builtin_return_address";
