//! LLVM's IR as text, with opaque pointers ("LLVM Language Reference Manual", version 15 or later).
//!
//! ```before
//! float scale = 0.1f;
//! float get(float row[], int i) { return i < 3 ? row[i] * scale : -i; }
//! ```
//! ```after
//! @scale = global float 0x3FB99999A0000000
//!
//! define float @get(ptr %row, i32 %i) {
//! entry:
//!   %row.addr = alloca ptr
//!   %i.addr = alloca i32
//!   %result = alloca float
//!   store ptr %row, ptr %row.addr
//!   store i32 %i, ptr %i.addr
//!   %0 = load i32, ptr %i.addr
//!   %1 = icmp slt i32 %0, 3
//!   br i1 %1, label %then_1, label %else_1
//! then_1:
//!   %2 = load ptr, ptr %row.addr
//!   %3 = load i32, ptr %i.addr
//!   %4 = getelementptr float, ptr %2, i32 %3
//!   %5 = load float, ptr %4
//!   %6 = load float, ptr @scale
//!   %7 = fmul float %5, %6
//!   store float %7, ptr %result
//!   br label %end_1
//! else_1:
//!   %8 = load i32, ptr %i.addr
//!   %9 = sub i32 0, %8
//!   %10 = sitofp i32 %9 to float
//!   store float %10, ptr %result
//!   br label %end_1
//! end_1:
//!   %11 = load float, ptr %result
//!   ret float %11
//! }
//! ```
//!
//! Arithmetic has no `nsw`, since it wraps in SysY. The text names no target, so that both `lli`
//! and `llc -mtriple` take it.

use glassc_hir::Target;
use glassc_hir::typed::BinaryOp;

use super::names::{Names, number_temporaries};
use super::program::{
    Exit, Function, Global, Header, Inst, Op, Part, Program, Signature, Type, Value, ValueKind,
};
use crate::course::listing::Listing;

/// An initialiser that would list more zeros than this is written as runs of values and of zeros.
const MAX_LISTED_ZEROS: u64 = 1024;
/// In characters. LLVM itself would cut a local name after 1,024 bytes, and so make two alike.
const MAX_LOCAL_NAME: usize = 200;

pub(super) fn write(program: &Program, target: Target, listing: &mut Listing) {
    if program.is_whole {
        for header in &program.declarations {
            listing.push(
                format!("declare {}", header_text(header, &[], target)),
                header.source,
            );
        }

        if !program.strings.is_empty() || !program.globals.is_empty() {
            listing.start_function();
        }
        for (position, (bytes, source)) in program.strings.iter().enumerate() {
            let (name, length, text) = (string_name(position), bytes.len(), escaped(bytes));
            listing.push(
                format!("{name} = private constant [{length} x i8] c\"{text}\""),
                *source,
            );
        }
        for global in &program.globals {
            listing.push(global_line(global), global.source);
        }
    }

    for function in &program.functions {
        listing.start_function();
        Writer::new(function, program).write(target, listing);
    }
}

/// Such as `i32 @f(i32 %n)`. A declaration has no `names` for its parameters.
fn header_text(header: &Header, names: &[String], target: Target) -> String {
    let Signature {
        parameters,
        is_variadic,
        result,
    } = &*header.signature;
    // On rv64, code from other compilers expects an `int` to fill its register.
    let is_extended = |ty: &Type| *ty == Type::Int && header.is_exported && target == Target::Rv64;

    let mut list = Vec::new();
    for (position, ty) in parameters.iter().enumerate() {
        let mut words = vec![spelled(ty)];
        words.extend(is_extended(ty).then(|| "signext".into()));
        words.extend(names.get(position).map(|name| format!("%{name}")));
        list.push(words.join(" "));
    }
    list.extend(is_variadic.then(|| "...".into()));

    let linkage = linkage(header.is_exported);
    let extension = if is_extended(result) { "signext " } else { "" };
    let name = identifier(&header.name);
    format!(
        "{linkage}{extension}{} @{name}({})",
        spelled(result),
        list.join(", ")
    )
}

fn linkage(is_exported: bool) -> &'static str {
    if is_exported { "" } else { "internal " }
}

fn string_name(position: usize) -> String {
    format!("@.str.{position}")
}

/// A name with other characters than the usual ones is quoted.
fn identifier(name: &str) -> String {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"_.$".contains(&byte);
    if name.bytes().all(is_plain) && !name.starts_with(|first: char| first.is_ascii_digit()) {
        name.into()
    } else {
        format!("\"{}\"", escaped(name.as_bytes()))
    }
}

fn escaped(bytes: &[u8]) -> String {
    let spell = |&byte: &u8| match byte {
        b' '..=b'~' if !matches!(byte, b'"' | b'\\') => char::from(byte).to_string(),
        _ => format!("\\{byte:02X}"),
    };
    bytes.iter().map(spell).collect()
}

fn spelled(ty: &Type) -> String {
    match ty {
        Type::Void => "void".into(),
        Type::Truth => "i1".into(),
        Type::Char => "i8".into(),
        Type::Int => "i32".into(),
        Type::Float => "float".into(),
        Type::Double => "double".into(),
        Type::Pointer(_) => "ptr".into(),
        Type::Array(element, length) => format!("[{length} x {}]", spelled(element)),
    }
}

fn constant(bits: u64, ty: &Type) -> String {
    match ty {
        Type::Float => real(f32::from_bits(bits as u32).into()),
        Type::Double => real(f64::from_bits(bits)),
        Type::Pointer(_) => "null".into(),
        Type::Array(..) => "zeroinitializer".into(),
        _ => (bits as i32).to_string(),
    }
}

/// Even a `float` is written as a `double`, which must be exact. Most take all 16 hexadecimal digits.
fn real(value: f64) -> String {
    let is_short = value.abs() < 1e9 && (value * 256.0).fract() == 0.0;
    if is_short {
        format!("{value:?}")
    } else {
        format!("0x{:016X}", value.to_bits())
    }
}

fn global_line(global: &Global) -> String {
    let kind = if global.is_constant {
        "constant"
    } else {
        "global"
    };
    let mut line = format!(
        "@{} = {}{kind} ",
        identifier(&global.name),
        linkage(global.is_exported)
    );

    if global.whole().written_length() > global.cells.len() as u64 + MAX_LISTED_ZEROS {
        line += &in_runs(global);
    } else {
        write_initialiser(global.whole(), &mut line);
    }
    line
}

fn write_initialiser(part: Part<'_>, line: &mut String) {
    *line += &spelled(part.ty);
    line.push(' ');

    match (part.elements(), part.cells.first()) {
        (Some(elements), Some(_)) => {
            for (position, element) in elements.enumerate() {
                *line += if position == 0 { "[" } else { ", " };
                write_initialiser(element, line);
            }
            line.push(']');
        }
        (_, cell) => *line += &constant(cell.map_or(0, |cell| cell.bits), part.ty),
    }
}

/// A struct with the same bytes as the array, such as `{ i32, [9999 x i32] } { i32 1, ... }`. A
/// pointer has no type, so the code need not know.
fn in_runs(global: &Global) -> String {
    let scalar = global.ty.scalar();
    let zeros = |count| (count > 0).then(|| (Type::Array(scalar.clone().into(), count), 0));

    let mut fields = Vec::new();
    let mut next = 0;
    for cell in &global.cells {
        fields.extend(zeros(cell.index - next));
        fields.push((scalar.clone(), cell.bits));
        next = cell.index + 1;
    }
    fields.extend(zeros(global.ty.scalar_count() - next));

    let typed = |(ty, bits): &(Type, u64)| format!("{} {}", spelled(ty), constant(*bits, ty));
    let types: Vec<_> = fields.iter().map(|(ty, _)| spelled(ty)).collect();
    let values: Vec<_> = fields.iter().map(typed).collect();
    format!("{{ {} }} {{ {} }}", types.join(", "), values.join(", "))
}

/// The names in one function, without their `%`.
struct Writer<'p> {
    function: &'p Function,
    program: &'p Program,
    parameters: Vec<String>,
    variables: Vec<String>,
    labels: Vec<String>,
    numbers: Vec<usize>,
}

impl<'p> Writer<'p> {
    fn new(function: &'p Function, program: &'p Program) -> Self {
        let mut names = Names::new('.', None);
        let mut fresh = |name: String| identifier(&names.fresh(name));
        let labels = function
            .blocks
            .iter()
            .map(|block| fresh(block.label.to_string()))
            .collect();

        let mut parameters = Vec::new();
        let mut variables = Vec::new();
        for (position, variable) in function.variables.iter().enumerate() {
            let mut name: String = variable.name.chars().take(MAX_LOCAL_NAME).collect();
            if position < function.header.signature.parameters.len() {
                parameters.push(fresh(name.clone()));
                name += ".addr";
            }
            variables.push(fresh(name));
        }

        let numbers = number_temporaries(function, |_| None);
        Self {
            function,
            program,
            parameters,
            variables,
            labels,
            numbers,
        }
    }

    fn write(&self, target: Target, listing: &mut Listing) {
        let Function {
            header,
            blocks,
            variables,
            ..
        } = self.function;
        let text = header_text(header, &self.parameters, target);
        listing.push(format!("define {text} {{"), header.source);

        for (position, block) in blocks.iter().enumerate() {
            listing.push(format!("{}:", self.labels[position]), block.source);
            if position == 0 {
                for (variable, name) in variables.iter().zip(&self.variables) {
                    listing.push(
                        format!("  %{name} = alloca {}", spelled(&variable.ty)),
                        variable.source,
                    );
                }
            }

            for inst in &block.insts {
                listing.push(format!("  {}", self.instruction(inst)), inst.source);
            }
            listing.push(format!("  {}", self.exit(&block.exit)), block.exit_source);
        }
        listing.push("}".into(), header.source);
    }

    fn instruction(&self, inst: &Inst) -> String {
        match &inst.result {
            Some((temporary, ty)) => format!(
                "%{} = {}",
                self.numbers[*temporary],
                self.operation(&inst.op, ty)
            ),
            None => self.operation(&inst.op, &Type::Void),
        }
    }

    fn operation(&self, op: &Op, result: &Type) -> String {
        let typed = |value| self.typed(value);
        match op {
            Op::Load(address) => format!("load {}, {}", spelled(result), typed(address)),
            Op::Store { value, address } => format!("store {}, {}", typed(value), typed(address)),
            Op::Element { array, index } => {
                let ty = spelled(array.ty.inner());
                format!(
                    "getelementptr {ty}, {}, i32 0, {}",
                    typed(array),
                    typed(index)
                )
            }
            Op::Offset { pointer, index } => {
                let ty = spelled(pointer.ty.inner());
                format!("getelementptr {ty}, {}, {}", typed(pointer), typed(index))
            }
            Op::Binary(op, left, right) => {
                format!(
                    "{} {}, {}",
                    mnemonic(*op, left.ty.is_float()),
                    typed(left),
                    self.value(right)
                )
            }
            Op::Negate(value) => format!("fneg {}", typed(value)),
            Op::Convert(value) => {
                format!(
                    "{} {} to {}",
                    conversion(&value.ty, result),
                    typed(value),
                    spelled(result)
                )
            }
            Op::Call {
                name,
                signature,
                arguments,
            } => {
                let arguments: Vec<_> = arguments.iter().map(typed).collect();
                format!(
                    "call {} @{}({})",
                    called_type(signature),
                    identifier(name),
                    arguments.join(", ")
                )
            }
        }
    }

    fn exit(&self, exit: &Exit) -> String {
        let labels = &self.labels;
        match exit {
            Exit::Jump(target) => format!("br label %{}", labels[*target]),
            Exit::Branch {
                test,
                then,
                otherwise,
            } => {
                format!(
                    "br {}, label %{}, label %{}",
                    self.typed(test),
                    labels[*then],
                    labels[*otherwise]
                )
            }
            Exit::Return(Some(value)) => format!("ret {}", self.typed(value)),
            Exit::Return(None) => "ret void".into(),
        }
    }

    fn typed(&self, value: &Value) -> String {
        format!("{} {}", spelled(&value.ty), self.value(value))
    }

    fn value(&self, value: &Value) -> String {
        match value.kind {
            ValueKind::Constant(bits) => constant(bits, &value.ty),
            ValueKind::Temporary(temporary) => format!("%{}", self.numbers[temporary]),
            ValueKind::Parameter(position) => format!("%{}", self.parameters[position]),
            ValueKind::Variable(position) => format!("%{}", self.variables[position]),
            ValueKind::Global(position) => {
                format!("@{}", identifier(&self.program.globals[position].name))
            }
            ValueKind::String(position) => string_name(position),
        }
    }
}

/// A call of a variadic function gives its whole type, and any other only its result.
fn called_type(signature: &Signature) -> String {
    let result = spelled(&signature.result);
    if !signature.is_variadic {
        return result;
    }

    let fixed = signature.parameters.iter().map(spelled);
    let parameters: Vec<_> = fixed.chain(["...".into()]).collect();
    format!("{result} ({})", parameters.join(", "))
}

fn conversion(from: &Type, to: &Type) -> &'static str {
    match (from, to) {
        (Type::Truth, _) => "zext",
        (Type::Int, _) => "sitofp",
        (_, Type::Int) => "fptosi",
        (Type::Float, _) => "fpext",
        _ => "fptrunc",
    }
}

/// With a NaN, only `!=` holds. So it alone is an *unordered* comparison.
fn mnemonic(op: BinaryOp, is_float: bool) -> &'static str {
    let (of_integers, of_floats) = match op {
        BinaryOp::Add => ("add", "fadd"),
        BinaryOp::Subtract => ("sub", "fsub"),
        BinaryOp::Multiply => ("mul", "fmul"),
        BinaryOp::Divide => ("sdiv", "fdiv"),
        BinaryOp::Equal => ("icmp eq", "fcmp oeq"),
        BinaryOp::NotEqual => ("icmp ne", "fcmp une"),
        BinaryOp::Less => ("icmp slt", "fcmp olt"),
        BinaryOp::LessOrEqual => ("icmp sle", "fcmp ole"),
        BinaryOp::Greater => ("icmp sgt", "fcmp ogt"),
        BinaryOp::GreaterOrEqual => ("icmp sge", "fcmp oge"),
        BinaryOp::Remainder => return "srem",
        BinaryOp::And => return "and",
        BinaryOp::Or => return "or",
        BinaryOp::Xor => return "xor",
        BinaryOp::ShiftLeft => return "shl",
        BinaryOp::ShiftRight => return "ashr",
    };
    if is_float { of_floats } else { of_integers }
}

#[cfg(test)]
mod tests {
    use crate::course::typed::{Format, tests::check_example};

    #[test]
    fn example() {
        check_example(Format::Llvm, file!());
    }
}
