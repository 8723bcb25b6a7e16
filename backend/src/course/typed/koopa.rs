//! Koopa IR, as the specification of Peking University's compiler course has it.
//!
//! ```before
//! int table[2][3] = {{1}};
//! int get(int row[], int i) { return i < 3 && row[i] == table[1][i]; }
//! ```
//! ```after
//! global @table = alloc [[i32, 3], 2], {{1, 0, 0}, zeroinit}
//!
//! fun @get(%row: *i32, %i: i32): i32 {
//! %entry:
//!   @row = alloc *i32
//!   @i = alloc i32
//!   @result = alloc i32
//!   store %row, @row
//!   store %i, @i
//!   store 0, @result
//!   %0 = load @i
//!   %1 = lt %0, 3
//!   br %1, %and_2, %end_1
//! %and_2:
//!   %2 = load @row
//!   %3 = load @i
//!   %4 = getptr %2, %3
//!   %5 = load %4
//!   %6 = getelemptr @table, 1
//!   %7 = load @i
//!   %8 = getelemptr %6, %7
//!   %9 = load %8
//!   %10 = eq %5, %9
//!   br %10, %true_1, %end_1
//! %true_1:
//!   store 1, @result
//!   jump %end_1
//! %end_1:
//!   %11 = load @result
//!   ret %11
//! }
//! ```
//!
//! No local name may be that of a global, so a variable is renamed where it would hide one.

use glassc_hir::typed::BinaryOp;
use rustc_hash::{FxHashMap, FxHashSet};

use super::names::{Names, number_temporaries};
use super::program::{
    Exit, Function, Global, Header, Inst, Op, Part, Program, Type, Value, ValueKind,
};
use super::{Outcome, refuse};
use crate::course::Source;
use crate::course::listing::Listing;

/// The format has no short way to write many zeros after a value.
const MAX_INITIALISER: u64 = 1 << 22;

pub(super) fn write(program: &Program, listing: &mut Listing) -> Outcome<()> {
    let symbols = Symbols::of(program);

    if program.is_whole {
        refuse_forward_calls(program)?;
        for header in &program.declarations {
            let text = format!("decl {}", symbols.header(header, &[])?);
            listing.push(text, header.source);
        }

        if !program.globals.is_empty() {
            listing.start_function();
        }
        for (global, name) in program.globals.iter().zip(&symbols.globals) {
            listing.push(global_line(global, name)?, global.source);
        }
    }

    for function in &program.functions {
        listing.start_function();
        Writer::new(function, &symbols).write(listing)?;
    }
    Ok(())
}

/// A function must be defined above its callers, and cannot be declared first.
fn refuse_forward_calls(program: &Program) -> Outcome<()> {
    let names = program
        .functions
        .iter()
        .map(|function| &function.header.name);
    let mut later: FxHashSet<_> = names.collect();

    for function in &program.functions {
        later.remove(&function.header.name);
        for inst in function.blocks.iter().flat_map(|block| &block.insts) {
            if let Op::Call { name, .. } = &inst.op
                && later.contains(name)
            {
                return refuse(
                    format!("a call of `{name}` above its definition"),
                    inst.source,
                );
            }
        }
    }
    Ok(())
}

/// The names outside the functions.
struct Symbols<'p> {
    names: Names<'static>,
    functions: FxHashMap<&'p str, String>,
    globals: Vec<String>,
}

impl<'p> Symbols<'p> {
    fn of(program: &'p Program) -> Self {
        let mut names = Names::new('_', None);

        let defined = program.functions.iter().map(|function| &function.header);
        let functions = (program.declarations.iter().chain(defined))
            .map(|header| (header.name.as_str(), names.fresh(symbol('@', &header.name))))
            .collect();
        let globals = (program.globals.iter())
            .map(|global| names.fresh(symbol('@', &global.name)))
            .collect();

        Self {
            names,
            functions,
            globals,
        }
    }

    /// Such as `@f(%n: i32): i32`. A declaration has no `names` for its parameters.
    fn header(&self, header: &Header, names: &[String]) -> Outcome<String> {
        let Header {
            signature, source, ..
        } = header;
        if signature.is_variadic {
            return refuse(format!("the variadic function `{}`", header.name), *source);
        }

        let mut parameters = Vec::new();
        for (position, ty) in signature.parameters.iter().enumerate() {
            let ty = spelled(ty, *source)?;
            parameters.push(match names.get(position) {
                Some(name) => format!("{name}: {ty}"),
                None => ty,
            });
        }

        let name = &self.functions[header.name.as_str()];
        let result = match &signature.result {
            Type::Void => String::new(),
            ty => format!(": {}", spelled(ty, *source)?),
        };
        Ok(format!("{name}({}){result}", parameters.join(", ")))
    }
}

/// A symbol has only the letters and digits of ASCII, and `_`.
fn symbol(sigil: char, name: &str) -> String {
    let plain = |letter: char| {
        if letter.is_ascii_alphanumeric() {
            letter
        } else {
            '_'
        }
    };
    std::iter::once(sigil)
        .chain(name.chars().map(plain))
        .collect()
}

fn spelled(ty: &Type, source: Source) -> Outcome<String> {
    match ty {
        Type::Int | Type::Truth => Ok("i32".into()),
        Type::Pointer(inner) => Ok(format!("*{}", spelled(inner, source)?)),
        Type::Array(_, 0) => refuse("an array without elements", source),
        Type::Array(element, length) => Ok(format!("[{}, {length}]", spelled(element, source)?)),
        Type::Float | Type::Double => refuse("floats", source),
        Type::Char => refuse("strings", source),
        Type::Void => unreachable!("no value has it"),
    }
}

fn global_line(global: &Global, name: &str) -> Outcome<String> {
    let mut line = format!(
        "global {name} = alloc {}, ",
        spelled(&global.ty, global.source)?
    );
    if global.whole().written_length() > MAX_INITIALISER {
        let what = format!(
            "this initialiser in {MAX_INITIALISER} values, since it must list the zeros too"
        );
        return refuse(what, global.source);
    }

    write_initialiser(global.whole(), &mut line);
    Ok(line)
}

fn write_initialiser(part: Part<'_>, line: &mut String) {
    match (part.elements(), part.cells.first()) {
        (None, cell) => *line += &constant(cell.map_or(0, |cell| cell.bits), part.ty),
        (Some(_), None) => *line += "zeroinit",
        (Some(elements), Some(_)) => {
            for (position, element) in elements.enumerate() {
                *line += if position == 0 { "{" } else { ", " };
                write_initialiser(element, line);
            }
            line.push('}');
        }
    }
}

fn constant(bits: u64, ty: &Type) -> String {
    match ty {
        Type::Int => (bits as i32).to_string(),
        _ => "zeroinit".into(),
    }
}

/// A comparison gives an `i32` already, so its conversion to one is not written.
fn alias_of(op: &Op) -> Option<usize> {
    match op {
        &Op::Convert(Value {
            kind: ValueKind::Temporary(original),
            ty: Type::Truth,
        }) => Some(original),
        _ => None,
    }
}

/// The names in one function.
struct Writer<'p> {
    function: &'p Function,
    symbols: &'p Symbols<'p>,
    parameters: Vec<String>,
    variables: Vec<String>,
    labels: Vec<String>,
    numbers: Vec<usize>,
}

impl<'p> Writer<'p> {
    fn new(function: &'p Function, symbols: &'p Symbols<'p>) -> Self {
        let mut names = Names::new('_', Some(&symbols.names));
        let mut fresh = |sigil, name: &str| names.fresh(symbol(sigil, name));

        let parameters = &function.variables[..function.header.signature.parameters.len()];
        Self {
            function,
            symbols,
            labels: function
                .blocks
                .iter()
                .map(|block| fresh('%', &block.label))
                .collect(),
            parameters: parameters
                .iter()
                .map(|variable| fresh('%', &variable.name))
                .collect(),
            variables: function
                .variables
                .iter()
                .map(|variable| fresh('@', &variable.name))
                .collect(),
            numbers: number_temporaries(function, alias_of),
        }
    }

    fn write(&self, listing: &mut Listing) -> Outcome<()> {
        let Function { header, blocks, .. } = self.function;
        let text = self.symbols.header(header, &self.parameters)?;
        listing.push(format!("fun {text} {{"), header.source);

        for (position, block) in blocks.iter().enumerate() {
            listing.push(format!("{}:", self.labels[position]), block.source);
            if position == 0 {
                self.write_variables(listing)?;
            }

            for inst in block
                .insts
                .iter()
                .filter(|inst| alias_of(&inst.op).is_none())
            {
                listing.push(format!("  {}", self.instruction(inst)?), inst.source);
            }
            let exit = self.exit(&block.exit, block.exit_source)?;
            listing.push(format!("  {exit}"), block.exit_source);
        }

        listing.push("}".into(), header.source);
        Ok(())
    }

    fn write_variables(&self, listing: &mut Listing) -> Outcome<()> {
        for (variable, name) in self.function.variables.iter().zip(&self.variables) {
            let ty = spelled(&variable.ty, variable.source)?;
            listing.push(format!("  {name} = alloc {ty}"), variable.source);
        }
        Ok(())
    }

    fn instruction(&self, inst: &Inst) -> Outcome<String> {
        let list = |values: &[&Value]| -> Outcome<String> {
            let texts = values.iter().map(|value| self.value(value, inst.source));
            Ok(texts.collect::<Outcome<Vec<_>>>()?.join(", "))
        };

        let text = match &inst.op {
            Op::Load(address) => format!("load {}", list(&[address])?),
            Op::Store { value, address } => format!("store {}", list(&[value, address])?),
            Op::Element { array, index } => format!("getelemptr {}", list(&[array, index])?),
            Op::Offset { pointer, index } => format!("getptr {}", list(&[pointer, index])?),
            Op::Binary(op, left, right) => format!("{} {}", mnemonic(*op), list(&[left, right])?),
            Op::Negate(_) | Op::Convert(_) => return refuse("floats", inst.source),
            Op::Call {
                name, arguments, ..
            } => {
                let arguments: Vec<_> = arguments.iter().collect();
                format!(
                    "call {}({})",
                    self.symbols.functions[name.as_str()],
                    list(&arguments)?
                )
            }
        };

        let Some((temporary, ty)) = &inst.result else {
            return Ok(text);
        };
        spelled(ty, inst.source)?;
        Ok(format!("%{} = {text}", self.numbers[*temporary]))
    }

    fn exit(&self, exit: &Exit, source: Source) -> Outcome<String> {
        let labels = &self.labels;
        Ok(match exit {
            Exit::Jump(target) => format!("jump {}", labels[*target]),
            Exit::Branch {
                test,
                then,
                otherwise,
            } => {
                format!(
                    "br {}, {}, {}",
                    self.value(test, source)?,
                    labels[*then],
                    labels[*otherwise]
                )
            }
            Exit::Return(Some(value)) => format!("ret {}", self.value(value, source)?),
            Exit::Return(None) => "ret".into(),
        })
    }

    fn value(&self, value: &Value, source: Source) -> Outcome<String> {
        spelled(&value.ty, source)?;

        Ok(match value.kind {
            ValueKind::Constant(_) if matches!(value.ty, Type::Pointer(_)) => {
                return refuse("a null pointer", source);
            }
            ValueKind::Constant(bits) => constant(bits, &value.ty),
            ValueKind::Temporary(temporary) => format!("%{}", self.numbers[temporary]),
            ValueKind::Parameter(position) => self.parameters[position].clone(),
            ValueKind::Variable(position) => self.variables[position].clone(),
            ValueKind::Global(position) => self.symbols.globals[position].clone(),
            ValueKind::String(_) => unreachable!("its type is refused"),
        })
    }
}

fn mnemonic(op: BinaryOp) -> &'static str {
    match op {
        BinaryOp::Add => "add",
        BinaryOp::Subtract => "sub",
        BinaryOp::Multiply => "mul",
        BinaryOp::Divide => "div",
        BinaryOp::Remainder => "mod",
        BinaryOp::And => "and",
        BinaryOp::Or => "or",
        BinaryOp::Xor => "xor",
        BinaryOp::ShiftLeft => "shl",
        BinaryOp::ShiftRight => "sar",
        BinaryOp::Equal => "eq",
        BinaryOp::NotEqual => "ne",
        BinaryOp::Less => "lt",
        BinaryOp::LessOrEqual => "le",
        BinaryOp::Greater => "gt",
        BinaryOp::GreaterOrEqual => "ge",
    }
}

#[cfg(test)]
mod tests {
    use crate::course::typed::{Format, tests::check_example};

    #[test]
    fn example() {
        check_example(Format::Koopa, file!());
    }
}
