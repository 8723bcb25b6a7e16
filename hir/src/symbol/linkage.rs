//! How a function or a variable appears to the linker.

use glassc_syntax::Name;

/// Which declarations of a name mean the same thing (C17 6.2.2).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Linkage {
    /// Other files can use it.
    External,
    /// `static` at file scope: only this file can use it.
    Internal,
    /// A `static` variable inside a function.
    None,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Linked {
    /// The name in the assembly.
    pub link: Name,
    pub linkage: Linkage,
    /// Whether this file defines it.
    pub is_defined: bool,
    pub never_returns: bool,
    /// Every declaration so far says `inline`, and none `extern`.
    pub is_inline: bool,
}

impl Linked {
    pub(crate) fn external(link: Name) -> Self {
        Self {
            link,
            linkage: Linkage::External,
            is_defined: false,
            never_returns: false,
            is_inline: false,
        }
    }
}

/// Who can see a symbol from outside its shared object.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Visibility {
    /// Anyone can use it, and another module's definition may take its place.
    #[default]
    Default,
    /// Anyone can use it, but its own module always uses this definition.
    Protected,
    Hidden,
    Internal,
}

/// The attributes of all the declarations of one function or variable.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct LinkAttributes {
    /// Another file's definition wins over this file's. With none at all, its address is 0.
    pub is_weak: bool,
    /// `used`: it is written out even if nothing in the file mentions it.
    pub is_kept: bool,
    /// `noinline`.
    pub is_never_inlined: bool,
    /// `noipa`: its callers may assume nothing from its body.
    pub is_opaque: bool,
    /// `always_inline`.
    pub is_always_inlined: bool,
    /// GNU C's `extern inline`: the body is a copy for inlining, and the real function is
    /// elsewhere.
    pub is_defined_elsewhere: bool,
    pub align: Option<u64>,
    pub visibility: Visibility,
}

impl LinkAttributes {
    /// Adds what another declaration says.
    pub(crate) fn include(&mut self, other: Self) {
        self.is_weak |= other.is_weak;
        self.is_kept |= other.is_kept;
        self.is_never_inlined |= other.is_never_inlined;
        self.is_opaque |= other.is_opaque;
        self.is_always_inlined |= other.is_always_inlined;
        self.is_defined_elsewhere |= other.is_defined_elsewhere;
        self.align = self.align.max(other.align);
        self.visibility = self.visibility.max(other.visibility);
    }
}

/// What the file scope knows of a name in the assembly.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct DeclaredLink {
    pub(crate) linkage: Linkage,
    pub(crate) attributes: LinkAttributes,
}
