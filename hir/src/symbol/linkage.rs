//! How a function or a variable appears to the linker.

use glassc_syntax::Name;

use crate::ids::Place;

/// Which declarations of a name mean the same thing (C17 6.2.2).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Linkage {
    /// Other files can use it.
    External,
    /// `static` at file scope: only this file can use it.
    Internal,
    /// A `static` variable inside a function, or a nested function.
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

/// The mode of the processor in which an interrupt handler runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Privilege {
    User,
    Supervisor,
    Machine,
}

/// A name that stands for another symbol, as after `void tick(void) __attribute__((alias("idle")))`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Alias {
    /// The name in the assembly.
    pub link: Name,
    pub linkage: Linkage,
    /// The name in the assembly that it stands for. That is not an alias itself.
    pub target: Name,
    /// `weakref`: any file may define the target, and with no definition the address is 0.
    pub is_weak_reference: bool,
    /// `None` if no declaration tells.
    pub(crate) is_function: Option<bool>,
    /// Where the target is named.
    pub(crate) place: Place,
}

/// The attributes of all the declarations of one function or variable.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct LinkAttributes {
    /// Another file's definition wins over this file's. With none at all, its address is 0.
    pub is_weak: bool,
    /// Something other than the file's C code may use it, as `used`, `constructor` or an alias of
    /// it says. So it is written out even if nothing mentions it.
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
    /// `naked`: it has no prologue, no epilogue and no `ret`.
    pub is_naked: bool,
    /// `interrupt`: it leaves every register as it found it.
    pub interrupt: Option<Privilege>,
    /// The priority with which it runs before `main`. The lowest number comes first.
    pub constructor: Option<u16>,
    /// The priority with which it runs after `main`. The lowest number comes last.
    pub destructor: Option<u16>,
    /// Whether it is an [`Alias`].
    pub is_alias: bool,
    /// `_Thread_local`: each thread has its own copy.
    pub is_thread_local: bool,
}

impl LinkAttributes {
    /// The priority of a constructor or a destructor that names none.
    pub const DEFAULT_PRIORITY: u16 = u16::MAX;

    /// Whether it is entered and left in another way than by `call` and `ret`.
    pub fn has_special_frame(&self) -> bool {
        self.is_naked || self.interrupt.is_some()
    }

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
        self.is_naked |= other.is_naked;
        self.interrupt = self.interrupt.or(other.interrupt);
        self.constructor = self.constructor.or(other.constructor);
        self.destructor = self.destructor.or(other.destructor);
        self.is_alias |= other.is_alias;
        self.is_thread_local |= other.is_thread_local;
    }
}

/// What the file scope knows of a name in the assembly.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct DeclaredLink {
    pub(crate) linkage: Linkage,
    pub(crate) attributes: LinkAttributes,
    /// Whether a declaration has chosen a visibility. Later ones cannot change it.
    pub(crate) has_visibility: bool,
}

impl DeclaredLink {
    pub(crate) fn new(linkage: Linkage) -> Self {
        Self {
            linkage,
            attributes: LinkAttributes::default(),
            has_visibility: false,
        }
    }
}
