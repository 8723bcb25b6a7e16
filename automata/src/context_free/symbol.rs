//! The numbers that stand for a grammar's symbols and productions.

/// Defines a type that numbers things from zero.
macro_rules! numbered {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name(u32);

        impl $name {
            pub(crate) const fn new(index: usize) -> Self {
                Self(index as u32)
            }

            pub const fn index(self) -> usize {
                self.0 as usize
            }
        }
    };
}

pub(super) use numbered;

numbered! {
    /// A token of the language.
    Terminal
}

numbered! {
    /// A symbol that productions define.
    Nonterminal
}

numbered! {
    /// A production. The grammar's own are numbered from 1, in the order in which they were added.
    ProductionId
}

impl Terminal {
    /// The end marker, `$`. Every grammar has it.
    pub const END: Terminal = Terminal::new(0);
}

impl Nonterminal {
    /// The head of the added production `S' → S`.
    pub const AUGMENTED: Nonterminal = Nonterminal::new(0);
}

impl ProductionId {
    /// The added production `S' → S`. To reduce by it is to accept.
    pub const AUGMENTED: ProductionId = ProductionId::new(0);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Symbol {
    Terminal(Terminal),
    Nonterminal(Nonterminal),
}

impl Symbol {
    pub fn terminal(self) -> Option<Terminal> {
        match self {
            Symbol::Terminal(terminal) => Some(terminal),
            Symbol::Nonterminal(_) => None,
        }
    }

    pub fn nonterminal(self) -> Option<Nonterminal> {
        match self {
            Symbol::Terminal(_) => None,
            Symbol::Nonterminal(nonterminal) => Some(nonterminal),
        }
    }
}

impl From<Terminal> for Symbol {
    fn from(terminal: Terminal) -> Symbol {
        Symbol::Terminal(terminal)
    }
}

impl From<Nonterminal> for Symbol {
    fn from(nonterminal: Nonterminal) -> Symbol {
        Symbol::Nonterminal(nonterminal)
    }
}
