//! Into static single assignment form, and out of it again.

mod construct;
mod destruct;

pub use self::construct::construct;
pub(super) use self::destruct::destruct;
