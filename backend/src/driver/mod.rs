//! The compiler's driver: from a file to its assembly. The `asm` view, `compile` and `run` call it.
//!
//! Each function goes through these stages, and each stage is a query that keeps its result:
//!
//! | stage | result | where |
//! | --- | --- | --- |
//! | parsing | a syntax tree | `glassc_syntax` |
//! | type checking | a typed body | `glassc_hir` |
//! | lowering | three-address IR | `lower` |
//! | optimisation | better IR | `opt`, in the order of `opt/pipeline.rs` |
//! | code generation | RISC-V instructions, with registers and a frame | `codegen` |
//! | emission | text | `emit` |
//!
//! The driver decides which functions to compile, and puts their text together with the variables
//! and the directives for the linker.

mod debug;
mod own_sections;
mod parallel;
mod sections;
mod symbols;

use std::collections::BTreeSet;

use glassc_hir::typed::{AddressBase, DatumKind, Object};
use glassc_hir::{Database, Db, Item, Unit, asm, file_assembly, function_named, source_map};
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

pub use self::debug::text_with_debug_info;
pub use self::parallel::map_items;
pub use self::symbols::{Emission, FunctionSymbol, function_symbol, is_whole_program};
use crate::codegen::Code;
use crate::machine::{Imm, Origin, RegSet};
use crate::queries::{code, middle};
use crate::{Level, emit};

/// What stands in the place of a function with errors.
const BROKEN_FUNCTION: &str = "    .error \"a function has errors\"";

/// The choices that leave a program's meaning as it is.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Choices {
    pub level: Level,
    /// What the register allocator may use.
    pub registers: RegSet,
}

impl Choices {
    pub fn new(level: Level, registers: RegSet) -> Self {
        Self { level, registers }
    }
}

/// A stretch of the assembly, and what it was made from. Blank lines part one from the next.
pub enum Piece<'a> {
    Function {
        item: Item<'a>,
        code: &'a Code,
        lines: Vec<emit::Line<'a>>,
    },
    /// A function with errors has no code.
    BrokenFunction(Item<'a>),
    Variable {
        object: &'a Object,
        lines: Vec<String>,
    },
    Directives(Vec<String>),
}

/// The assembly of a file that has no errors.
pub fn text(db: &Database, unit: Unit, choices: Choices) -> String {
    let paragraphs = file(db, unit, choices, |_, piece| match piece {
        Piece::Function { lines, .. } => paragraph(lines.into_iter().map(|line| line.text)),
        Piece::Variable { lines, .. } | Piece::Directives(lines) => paragraph(lines),
        Piece::BrokenFunction(_) => paragraph([BROKEN_FUNCTION.into()]),
    });
    paragraphs.join("\n")
}

fn paragraph(lines: impl IntoIterator<Item = String>) -> String {
    let mut text = String::new();
    for line in lines {
        text += &line;
        text.push('\n');
    }
    text
}

/// What `present` makes of each piece of the file: the functions, and then the variables.
///
/// The functions are compiled and presented on all cores, so call this outside any query.
pub fn file<T: Send>(
    db: &Database,
    unit: Unit,
    choices: Choices,
    present: impl for<'a> Fn(&'a Database, Piece<'a>) -> T + Sync,
) -> Vec<T> {
    let mut variables = Output::default();
    for (object, section) in sections::globals(db, unit) {
        variables.add_variable(db, unit, object, section, &present);
    }

    for text in file_assembly(db, unit) {
        let words = asm::text::words(text);
        variables.mentions.extend(words.map(SmolStr::from));
    }

    let mut worklist = Worklist::new(db, unit, choices.level);
    worklist.request(&variables.mentions);
    let (mut output, functions) = compile_all(db, worklist, choices, &present);
    output.append(variables);

    let opening = symbols::opening_directives(db, unit);
    let closing = symbols::closing_directives(db, unit, &functions, &output.mentions);
    let mut pieces = output.pieces;
    if !opening.is_empty() {
        pieces.insert(0, present(db, Piece::Directives(opening)));
    }
    if !closing.is_empty() {
        pieces.push(present(db, Piece::Directives(closing)));
    }
    pieces
}

/// What `present` makes of one function, and then of each of its `static` variables.
pub fn function<T>(
    db: &Database,
    item: Item<'_>,
    choices: Choices,
    present: impl for<'a> Fn(&'a Database, Piece<'a>) -> T,
) -> Vec<T> {
    compile(db, item, choices, &present).pieces
}

/// Compiles in rounds, since a function may mention another that nothing has asked for yet.
fn compile_all<'db, T: Send>(
    db: &'db Database,
    mut worklist: Worklist<'db>,
    choices: Choices,
    present: &(impl for<'a> Fn(&'a Database, Piece<'a>) -> T + Sync),
) -> (Output<T>, Vec<Item<'db>>) {
    // At `-O2` each function waits for the summaries of all the others.
    if choices.level == Level::O2 {
        let optional = worklist.optional.values();
        let items: Vec<_> = worklist.wanted.iter().chain(optional).copied().collect();
        map_items(db, &items, |db, item| middle::prepare(db, item));
    }

    let mut all = Output::default();
    let mut functions = Vec::new();
    while !worklist.wanted.is_empty() {
        let round = std::mem::take(&mut worklist.wanted);

        for output in map_items(db, &round, |db, item| compile(db, item, choices, present)) {
            worklist.request(&output.mentions);
            worklist.note_inlined(db, &output.inlined);
            all.append(output);
        }
        functions.extend(round);
    }

    for item in worklist.only_inlined() {
        all.add_statics(db, item, present);
    }
    (all, functions)
}

fn compile<T>(
    db: &Database,
    item: Item<'_>,
    choices: Choices,
    present: &impl for<'a> Fn(&'a Database, Piece<'a>) -> T,
) -> Output<T> {
    let mut output = Output::default();
    let Some(code) = code::machine_for(db, item, choices.level, choices.registers) else {
        output.pieces.push(present(db, Piece::BrokenFunction(item)));
        return output;
    };

    let code = &*code;
    let line_numbers = |origin| line_number(db, item, code, origin);
    let lines = symbols::function_text(db, item, code, &line_numbers);
    output
        .pieces
        .push(present(db, Piece::Function { item, code, lines }));
    output.mentions = mentioned_by(code);
    output.inlined.clone_from(&code.function.inlined);

    output.add_statics(db, item, present);
    output
}

/// The line on which an instruction's origin stands, counted from 1.
pub fn line_number(db: &dyn Db, item: Item<'_>, code: &Code, origin: Origin) -> u32 {
    let owner = match origin.inlined.checked_sub(1) {
        None => Some(item),
        Some(callee) => function_named(db, item.unit(db), &code.function.inlined[callee as usize]),
    };
    owner.map_or(0, |owner| source_map(db, owner).line_number(origin.node))
}

/// The functions and variables that finished code needs.
fn mentioned_by(code: &Code) -> Vec<SmolStr> {
    let mut names = Vec::new();
    for inst in code.insts() {
        if let Imm::Global(global, _) | Imm::Passes(Some(global), _) = inst.imm {
            names.push(code.function.globals[global].name.clone());
        }
        if let Imm::Text(line, _) = inst.imm {
            let words = asm::text::words(&code.function.globals[line].name);
            names.extend(words.map(SmolStr::from));
        }
    }
    names
}

/// Presented pieces, and the names that they mention.
struct Output<T> {
    pieces: Vec<T>,
    mentions: Vec<SmolStr>,
    /// The functions that have been inlined into them.
    inlined: Vec<SmolStr>,
}

impl<T> Default for Output<T> {
    fn default() -> Self {
        Self {
            pieces: Vec::new(),
            mentions: Vec::new(),
            inlined: Vec::new(),
        }
    }
}

impl<T> Output<T> {
    fn append(&mut self, other: Self) {
        self.pieces.extend(other.pieces);
        self.mentions.extend(other.mentions);
    }

    fn add_statics(
        &mut self,
        db: &Database,
        item: Item<'_>,
        present: &impl for<'a> Fn(&'a Database, Piece<'a>) -> T,
    ) {
        for (object, section) in sections::statics(db, item) {
            self.add_variable(db, item.unit(db), object, section, present);
        }
    }

    fn add_variable(
        &mut self,
        db: &Database,
        unit: Unit,
        object: &Object,
        section: Option<&SmolStr>,
        present: &impl for<'a> Fn(&'a Database, Piece<'a>) -> T,
    ) {
        let lines = symbols::variable_text(db, unit, object, section);
        self.pieces
            .push(present(db, Piece::Variable { object, lines }));
        self.mentions.extend(addresses_in(object));
    }
}

/// The functions and variables to which a variable points.
fn addresses_in(object: &Object) -> impl Iterator<Item = SmolStr> {
    object.data.iter().filter_map(|datum| match &datum.kind {
        DatumKind::Address(address) if let AddressBase::Symbol(name) = &address.0 => {
            Some(name.clone())
        }
        _ => None,
    })
}

/// The functions that have not been compiled yet.
struct Worklist<'db> {
    wanted: Vec<Item<'db>>,
    /// Those that are compiled only if something mentions them, by their names in the assembly.
    optional: FxHashMap<SmolStr, Item<'db>>,
    /// Those of them that have been inlined.
    inlined: BTreeSet<SmolStr>,
}

impl<'db> Worklist<'db> {
    fn new(db: &'db dyn Db, unit: Unit, level: Level) -> Self {
        let mut wanted = Vec::new();
        let mut optional = FxHashMap::default();

        for item in glassc_hir::all_functions(db, unit) {
            let symbol = function_symbol(db, item);
            let may_be_dropped = level == Level::O2 && middle::is_private(db, item);
            match symbol.emission {
                Emission::Always if !may_be_dropped => wanted.push(item),
                Emission::Always | Emission::IfUsed => {
                    optional.insert(symbol.link, item);
                }
                Emission::Never => {}
            }
        }
        Self {
            wanted,
            optional,
            inlined: BTreeSet::new(),
        }
    }

    fn request(&mut self, names: &[SmolStr]) {
        for name in names {
            self.wanted.extend(self.optional.remove(name));
        }
    }

    /// Inlined code may use its function's `static` variables, so those are wanted even if the
    /// function itself is not.
    fn note_inlined(&mut self, db: &'db dyn Db, names: &[SmolStr]) {
        for name in names {
            let Some(&item) = self.optional.get(name) else {
                continue;
            };

            if self.inlined.insert(name.clone()) {
                let statics = sections::statics(db, item);
                let pointees: Vec<_> = statics
                    .flat_map(|(object, _)| addresses_in(object))
                    .collect();
                self.request(&pointees);
            }
        }
    }

    /// The functions that have been inlined, and that nothing else has asked for.
    fn only_inlined(&self) -> impl Iterator<Item = Item<'db>> {
        let names = self.inlined.iter();
        names.filter_map(|name| self.optional.get(name).copied())
    }
}
