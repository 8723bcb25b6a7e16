//! A variable of static storage, as far as the interpreter needs to know it.

use std::sync::Arc;

use glassc_hir::typed::{Datum, Object};
use smol_str::SmolStr;

#[derive(Clone)]
pub(crate) struct Data {
    /// The name in the assembly.
    pub(crate) link: SmolStr,
    pub(crate) size: u64,
    pub(crate) align: u64,
    pub(crate) is_constant: bool,
    /// The parts of its first value that are not zero, in order.
    pub(crate) parts: Arc<[Datum]>,
}

impl From<&Object> for Data {
    fn from(object: &Object) -> Self {
        Self {
            link: object.link.clone(),
            size: object.size,
            align: object.align,
            is_constant: object.ty.innermost().is_const(),
            parts: object.data.clone(),
        }
    }
}
