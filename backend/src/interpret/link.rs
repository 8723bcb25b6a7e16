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
use super::peek::peeks;
use super::value::Value;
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
}

/// A program that is ready to run. Its first symbol is `main`.
pub struct Program {
    pub(super) target: Target,
    pub(super) symbols: Vec<Symbol>,
    pub(super) code: Vec<Instruction>,
    pub(super) sites: Vec<Site>,
    /// The reads of memory whose value is compared and not otherwise used.
    pub(super) peeks: FxHashSet<Site>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Key<'p> {
    Name(&'p str),
    Literal(&'p Arc<[u8]>),
}

pub(super) struct Linker<'p> {
    program: Program,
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

    pub(super) fn global(&mut self, global: &'p GlobalInfo, site: Site) -> u32 {
        self.want(
            global
                .bytes
                .as_ref()
                .map_or(Key::Name(&global.name), Key::Literal),
            Some(site),
        )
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
                AddressBase::Symbol(name) => self.want(Key::Name(name), site),
                AddressBase::String(bytes) => self.want(Key::Literal(bytes), site),
            }),
            DatumKind::Number { .. } => None,
        });
        Symbol::Variable(object.clone(), addresses.collect())
    }
}

impl Program {
    /// A [`Site`] counts positions in `functions`. `objects` includes the `static` variables inside them.
    pub fn link(functions: &[&Function], objects: &[&Object]) -> Result<Self, Vec<Missing>> {
        let target = functions
            .first()
            .map_or(Target::Rv64, |function| function.target);
        let positions: FxHashMap<_, _> = functions
            .iter()
            .enumerate()
            .map(|(at, it)| (it.name.as_str(), at))
            .collect();
        let objects: FxHashMap<_, _> = objects
            .iter()
            .map(|&object| (object.link.as_str(), object))
            .collect();
        if !positions.contains_key("main") {
            return Err(vec![Missing {
                name: "main".into(),
                site: None,
            }]);
        }
        let program = Self {
            target,
            symbols: Vec::new(),
            code: Vec::new(),
            sites: Vec::new(),
            peeks: FxHashSet::default(),
        };
        let mut linker = Linker {
            program,
            wanted: Vec::new(),
            positions: FxHashMap::default(),
        };
        linker.want(Key::Name("main"), None);
        let mut missing = Vec::new();
        while let Some((key, site)) = linker
            .wanted
            .get(linker.program.symbols.len() + missing.len())
            .cloned()
        {
            let symbol = match key {
                Key::Literal(bytes) => Symbol::Literal(bytes.clone()),
                Key::Name(name) => {
                    if let Some(&position) = positions.get(name) {
                        let sites = peeks(functions[position]).map(|origin| Site {
                            function: position,
                            origin,
                        });
                        linker.program.peeks.extend(sites);
                        Symbol::Routine(decode(&mut linker, position, functions[position]))
                    } else if let Some(object) = objects.get(name) {
                        linker.variable(object, site)
                    } else if let Some(symbol) = library::find(name) {
                        symbol
                    } else {
                        missing.push(Missing {
                            name: name.into(),
                            site,
                        });
                        continue;
                    }
                }
            };
            linker.program.symbols.push(symbol);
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
            };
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
                Symbol::Routine(_) | Symbol::Builtin(_) => {}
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
