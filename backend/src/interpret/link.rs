//! Finds what `main` can reach, resolves each name to the program's own definition or to the library, and lays
//! out the variables of static storage.

use std::sync::Arc;

use glassc_hir::Target;
use glassc_hir::typed::{AddressBase, DatumKind, Object};
use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;

use super::code::{Instruction, Pc, Routine};
use super::decode::decode;
use super::fault::{Fault, Site, Step};
use super::library::{self, Builtin, Stream};
use super::memory::{Kind, Memory};
use super::module::{Definition, Module, resolve};
use super::peek::peeks;
use super::value::Value;
use crate::emit::Binding;
use crate::ir::{Function, GlobalInfo};

/// A name that neither the program nor the interpreter's library defines.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Missing {
    pub name: SmolStr,
    /// Its first use, or the first use of the variable whose initialiser names it. `main` itself has none.
    pub site: Option<Site>,
}

pub(super) enum Symbol {
    Routine(Routine),
    Builtin(&'static Builtin),
    /// With the symbol of each address in its data, in order.
    Variable(Object, Vec<u32>),
    Literal(Arc<[u8]>),
    Stream(Stream),
    /// A weak name that nothing defines.
    Absent,
}

/// A program that is ready to run. Its first symbol is `main`.
pub struct Program {
    pub(super) target: Target,
    pub(super) symbols: Vec<Symbol>,
    pub(super) code: Vec<Instruction>,
    pub(super) sites: Vec<Site>,
    /// The reads of memory whose value is compared and not otherwise used.
    pub(super) peeks: FxHashSet<Site>,
    /// For the positions of the symbols that have an `aligned` attribute.
    alignments: FxHashMap<usize, u64>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Key<'p> {
    /// With the module that defines it, if one does.
    Name(&'p str, Option<usize>),
    Literal(&'p Arc<[u8]>),
    Absent,
}

pub(super) struct Linker<'p> {
    program: Program,
    modules: &'p [Module<'p>],
    /// The module whose definition is being linked.
    user: usize,
    /// Each symbol that has been asked for, and where.
    wanted: Vec<(Key<'p>, Option<Site>)>,
    positions: FxHashMap<Key<'p>, u32>,
}

impl<'p> Linker<'p> {
    fn want(&mut self, key: Key<'p>, site: Option<Site>) -> u32 {
        *self.positions.entry(key.clone()).or_insert_with(|| {
            self.wanted.push((key, site));
            self.wanted.len() as u32 - 1
        })
    }

    fn want_name(&mut self, name: &'p str, site: Option<Site>) -> u32 {
        let definer = resolve(self.modules, self.user, name);
        if definer.is_none()
            && self.modules[self.user].refers_weakly(name)
            && library::find(name).is_none()
        {
            return self.want(Key::Absent, site);
        }

        let position = self.want(Key::Name(name, definer), site);
        if let Some(align) = definer.and_then(|definer| self.modules[definer].alignment(name)) {
            self.program.alignments.insert(position as usize, align);
        }
        position
    }

    pub(super) fn global(&mut self, global: &'p GlobalInfo, site: Site) -> u32 {
        match &global.bytes {
            Some(bytes) => self.want(Key::Literal(bytes), Some(site)),
            None => self.want_name(&global.name, Some(site)),
        }
    }

    pub(super) fn code_length(&self) -> Pc {
        self.program.code.len() as Pc
    }

    pub(super) fn append(&mut self, code: Vec<(Instruction, Site)>) {
        for (instruction, site) in code {
            self.program.code.push(instruction);
            self.program.sites.push(site);
        }
    }

    fn variable(&mut self, object: &'p Object, site: Option<Site>) -> Symbol {
        let addresses = object.data.iter().filter_map(|datum| match &datum.kind {
            DatumKind::Address(address) => Some(match &address.0 {
                AddressBase::Symbol(name) => self.want_name(name, site),
                AddressBase::String(bytes) => self.want(Key::Literal(bytes), site),
            }),
            DatumKind::Number { .. } => None,
        });
        Symbol::Variable(object.clone(), addresses.collect())
    }

    /// `position` counts the functions of the module that is being linked.
    fn routine(&mut self, position: usize, function: &'p Function) -> Symbol {
        let earlier = self.modules[..self.user]
            .iter()
            .map(|module| module.functions().len());
        let position = position + earlier.sum::<usize>();

        let sites = peeks(function).map(|origin| Site {
            function: position,
            origin,
        });
        self.program.peeks.extend(sites);
        Symbol::Routine(decode(self, position, function))
    }

    /// Makes a symbol, which may ask for more.
    fn symbol(&mut self, key: Key<'p>, site: Option<Site>) -> Result<Symbol, Missing> {
        let (name, definer) = match key {
            Key::Literal(bytes) => return Ok(Symbol::Literal(bytes.clone())),
            Key::Absent => return Ok(Symbol::Absent),
            Key::Name(name, definer) => (name, definer),
        };

        self.user = definer.unwrap_or_default();
        match definer.and_then(|definer| self.modules[definer].definition(name)) {
            Some(Definition::Function(position, function)) => Ok(self.routine(position, function)),
            Some(Definition::Object(object)) => Ok(self.variable(object, site)),
            None => library::find(name).ok_or_else(|| Missing {
                name: name.into(),
                site,
            }),
        }
    }
}

/// The module that defines `main`, and that function.
fn find_main<'p>(modules: &[Module<'p>]) -> Option<(usize, &'p Function)> {
    let definer = (0..modules.len()).find_map(|user| resolve(modules, user, "main"))?;
    match modules[definer].definition("main")? {
        Definition::Function(_, main) => Some((definer, main)),
        Definition::Object(_) => None,
    }
}

impl Program {
    /// A [`Site`] counts positions in `functions`. `objects` includes the `static` variables inside them.
    pub fn link(functions: &[&Function], objects: &[&Object]) -> Result<Self, Vec<Missing>> {
        Self::link_modules(&[Module::new(functions, objects, |_| Binding::Global)])
    }

    /// Links several files. A [`Site`] counts positions in the functions of all of them, one file after another.
    pub fn link_modules(modules: &[Module<'_>]) -> Result<Self, Vec<Missing>> {
        let Some((user, main)) = find_main(modules) else {
            return Err(vec![Missing {
                name: "main".into(),
                site: None,
            }]);
        };
        let program = Self {
            target: main.target,
            symbols: Vec::new(),
            code: Vec::new(),
            sites: Vec::new(),
            peeks: FxHashSet::default(),
            alignments: FxHashMap::default(),
        };
        let mut linker = Linker {
            program,
            modules,
            user,
            wanted: Vec::new(),
            positions: FxHashMap::default(),
        };
        linker.want_name("main", None);

        let mut missing = Vec::new();
        while let Some((key, site)) = linker
            .wanted
            .get(linker.program.symbols.len() + missing.len())
            .cloned()
        {
            match linker.symbol(key, site) {
                Ok(symbol) => linker.program.symbols.push(symbol),
                Err(name) => missing.push(name),
            }
        }
        if missing.is_empty() {
            Ok(linker.program)
        } else {
            Err(missing)
        }
    }

    /// Creates the objects of static storage, and gives the address of each symbol.
    pub(super) fn load<'p>(&'p self, memory: &mut Memory<'p>) -> Step<Vec<Value>> {
        let allocate = |(position, symbol): (usize, &'p Symbol)| {
            let (kind, size, align) = match symbol {
                Symbol::Routine(_) | Symbol::Builtin(_) => (Kind::Function(position as u32), 0, 1),
                Symbol::Variable(object, _) => {
                    (Kind::Static(&object.link), object.size, object.align)
                }
                Symbol::Literal(bytes) => (Kind::Literal, bytes.len() as u64, 1),
                Symbol::Stream(_) => (Kind::Static(""), memory.word as u64, 1),
                Symbol::Absent => return Ok(Value::default()),
            };
            let align = align.max(self.alignments.get(&position).copied().unwrap_or(1));
            memory
                .allocate(kind, size, align, true)
                .ok_or(Fault::OutOfMemory)
        };
        let addresses = self
            .symbols
            .iter()
            .enumerate()
            .map(allocate)
            .collect::<Result<Vec<_>, _>>()?;
        for (symbol, &start) in self.symbols.iter().zip(&addresses) {
            match symbol {
                Symbol::Routine(_) | Symbol::Builtin(_) | Symbol::Absent => {}
                Symbol::Variable(object, named) => {
                    let mut named = named.iter().map(|&symbol| addresses[symbol as usize]);
                    for datum in object.data.iter() {
                        let (bytes, value) = match &datum.kind {
                            DatumKind::Number { bytes, bits } => {
                                (usize::from(*bytes), Value::number(*bits as i64))
                            }
                            DatumKind::Address(to) => {
                                (memory.word, named.next().unwrap_or_default().plus(to.1))
                            }
                        };
                        memory.store(start.plus(datum.offset as i64), bytes, value)?;
                    }
                    if object.ty.innermost().is_const() {
                        memory.protect(start);
                    }
                }
                Symbol::Literal(bytes) => {
                    memory.store_bytes(start, bytes)?;
                    memory.protect(start);
                }
                Symbol::Stream(stream) => memory.store(start, memory.word, stream.handle())?,
            }
        }
        Ok(addresses)
    }
}
