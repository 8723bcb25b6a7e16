//! Narrows the IR to what Eeyore can say.
//!
//! Every value becomes its low 32 bits. The low bits of a sum, a difference or a product depend
//! only on the low bits of its operands, so the 64-bit address arithmetic of rv64 narrows exactly.
//! A 64-bit division or comparison does not. It is refused, like all else that has no spelling.
//!
//! ```before
//! void f(int array[], int i) { array[i + 1] = 7; }
//! ```
//! ```after
//! f_f [2]
//!   var t0
//!   var t1
//!   t0 = p1 + 1
//!   t1 = t0 * 4
//!   p0[t1] = 7
//!   return
//! end f_f
//! ```
//!
//! | file | narrows |
//! | --- | --- |
//! | `globals` | the variables of static storage |
//! | `operands` | registers, constants and addresses |
//! | `instructions` | arithmetic, comparisons, loads and stores |
//! | `fill` | the clearing and copying of arrays and structs |
//! | `calls` | calls, with the names of the formats' own library |
//! | `control` | jumps, branches and returns, and their labels |

mod calls;
mod control;
mod fill;
mod globals;
mod instructions;
mod operands;

use cranelift_entity::{EntityRef, SecondaryMap};
use rustc_hash::{FxHashMap, FxHashSet};

use super::program::{Element, Function, Global, Mentions, Program, Statement, Value, Variable};
use super::{Inexpressible, Input, Source};
use crate::analysis::Cfg;
use crate::ir::{self, Base, BasicBlock, Block, Reg};

/// An error names what the formats cannot express.
type Narrowed<T = ()> = Result<T, String>;

const FLOATS: &str = "floats";
const SMALL_INTEGERS: &str = "`char` and `short`";
const STRUCT_RESULT: &str = "a struct as a result";

pub(super) fn program(input: &Input<'_>) -> Result<Program, Inexpressible> {
    let globals = globals::globals(input)?;
    let symbols = Symbols::new(input, &globals);

    let mut functions = Vec::new();
    for position in 0..input.functions.len() {
        if input.only.is_none_or(|only| only == position) {
            functions.push(Narrower::new(input, &symbols, position).run()?);
        }
    }

    Ok(Program {
        globals,
        functions,
        is_whole: input.only.is_none(),
    })
}

/// What the file defines, by name.
struct Symbols<'a> {
    globals: &'a [Global],
    /// Positions in `globals`.
    positions: FxHashMap<&'a str, usize>,
    functions: FxHashSet<&'a str>,
}

impl<'a> Symbols<'a> {
    fn new(input: &Input<'a>, globals: &'a [Global]) -> Self {
        let global_names = globals.iter().map(|global| global.name.as_str());
        let function_names = input
            .functions
            .iter()
            .map(|function| function.name.as_str());

        Self {
            globals,
            positions: global_names.zip(0..).collect(),
            functions: function_names.collect(),
        }
    }
}

/// Narrows one function.
struct Narrower<'a> {
    input: &'a Input<'a>,
    symbols: &'a Symbols<'a>,
    /// The function's position in the input.
    position: usize,
    ir: &'a ir::Function,
    /// The origin of the instruction in hand.
    origin: ir::Origin,
    /// The result so far. A block's label has the block's number.
    function: Function,
    variables: FxHashMap<Base, Variable>,
    mentions: SecondaryMap<Reg, Mentions>,
    /// The temporaries that need no statement, since another value can stand where they are read.
    aliases: FxHashMap<Reg, Value>,
    /// The temporaries that hold an address for the next instruction alone.
    elements: FxHashMap<Reg, Element>,
}

impl<'a> Narrower<'a> {
    fn new(input: &'a Input<'a>, symbols: &'a Symbols<'a>, position: usize) -> Self {
        let ir = input.functions[position];
        let function = Function {
            name: ir.name.clone(),
            parameter_count: ir.parameters.len(),
            locals: Vec::new(),
            body: Vec::new(),
            label_count: ir.blocks.len(),
            source: Source::Code(position, ir.origin),
        };

        Self {
            input,
            symbols,
            position,
            ir,
            origin: ir.origin,
            function,
            variables: FxHashMap::default(),
            mentions: count_mentions(ir),
            aliases: FxHashMap::default(),
            elements: FxHashMap::default(),
        }
    }

    fn run(mut self) -> Result<Function, Inexpressible> {
        if let Err(what) = self.header().and_then(|()| self.body()) {
            let source = self.source();
            return Err(Inexpressible { what, source });
        }

        control::remove_unused_labels(&mut self.function);
        Ok(self.function)
    }

    fn header(&mut self) -> Narrowed {
        if self.ir.variadic {
            return Err("a variadic function".into());
        }

        let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_';
        if !self.ir.name.bytes().all(is_allowed) {
            return Err(format!("the name `{}`", self.ir.name));
        }

        // This makes the parameters the first locals.
        for &parameter in &self.ir.parameters {
            self.reg(parameter)?;
        }
        Ok(())
    }

    fn body(&mut self) -> Narrowed {
        let cfg = Cfg::new(self.ir);
        let reachable = self
            .ir
            .blocks
            .keys()
            .filter(|&block| cfg.is_reachable(block));

        let mut blocks = reachable.peekable();
        while let Some(block) = blocks.next() {
            (self.input.checkpoint)();
            self.block(block, blocks.peek().copied())?;
        }
        Ok(())
    }

    fn block(&mut self, block: Block, next_block: Option<Block>) -> Narrowed {
        let BasicBlock {
            insts,
            exit,
            exit_origin,
        } = &self.ir.blocks[block];

        self.origin = insts.first().map_or(*exit_origin, |inst| inst.origin);
        self.push(Statement::Label(block.index()));

        for (position, inst) in insts.iter().enumerate() {
            let next = insts.get(position + 1).map(|next| &next.op);
            self.origin = inst.origin;
            self.instruction(&inst.op, next)?;
        }

        self.origin = *exit_origin;
        self.exit(exit, next_block)
    }

    fn push(&mut self, statement: Statement) {
        self.function.body.push(statement.at(self.source()));
    }

    fn source(&self) -> Source {
        Source::Code(self.position, self.origin)
    }
}

fn count_mentions(function: &ir::Function) -> SecondaryMap<Reg, Mentions> {
    let mut mentions = SecondaryMap::<Reg, Mentions>::new();
    for &parameter in &function.parameters {
        mentions[parameter].defs += 1;
    }

    for block in function.blocks.values() {
        for inst in &block.insts {
            for &reg in inst.op.defs() {
                mentions[reg].defs += 1;
            }
            inst.op.for_each_use(|&reg| mentions[reg].uses += 1);
        }
        block.exit.for_each_use(|&reg| mentions[reg].uses += 1);
    }
    mentions
}

#[cfg(test)]
mod tests {
    use crate::course::Format;
    use crate::course::testing::{check_example, written};

    #[test]
    fn example() {
        check_example(Format::Eeyore, file!());
    }

    #[test]
    fn a_refusal_names_its_cause() {
        for (source, cause) in [
            ("float f(float x) { return x; }", "floats"),
            ("int f(char *p) { return *p; }", "`char` and `short`"),
            ("int f(int n) { return n & 1; }", "bitwise operators"),
            ("int f(unsigned n) { return n / 3; }", "unsigned division"),
            ("int f(long n) { return n / 3; }", "64-bit division"),
            ("int f(long n) { return n < 3; }", "a comparison of 64-bit"),
            ("int f(int n, ...) { return n; }", "a variadic function"),
            ("int g(void); int f(void) { return g(); }", "a call of `g`"),
            ("int x, *p = &x;", "an address in an initialiser"),
        ] {
            let refusal = written(Format::Eeyore, source).unwrap_err();
            assert!(refusal.starts_with(cause), "{source}: {refusal}");
        }
    }
}
