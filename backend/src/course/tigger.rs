//! Writes Tigger, the register-level form of the MiniC course, after the compiler's own register allocation.

use cranelift_entity::{EntityRef, SecondaryMap};
use smol_str::{SmolStr, format_smolstr};

use super::select::select;
use super::{
    Element, Function, Global, Inexpressible, Listing, Local, Operation, Operator, Program, Source,
    Statement, Value, Variable,
};
use crate::Checkpoint;
use crate::machine::{self, Block, Class, Imm, Inst, Opcode, Reg, RegSet, Slot};
use crate::regalloc::allocate;

const ARGUMENT_REGISTERS: usize = 8;

pub(super) fn write(
    mut program: Program,
    listing: &mut Listing,
    checkpoint: Checkpoint<'_>,
) -> Result<(), Inexpressible> {
    for function in &program.functions {
        let calls = function
            .statements
            .iter()
            .filter_map(|(statement, source)| match statement {
                Statement::Call { arguments, .. } => Some((arguments.len(), *source)),
                _ => None,
            });
        let mut counts = [(function.parameters, function.source)]
            .into_iter()
            .chain(calls);
        if let Some((count, source)) = counts.find(|&(count, _)| count > ARGUMENT_REGISTERS) {
            return Err(Inexpressible {
                what: format!("more than eight arguments, and here are {count}"),
                source,
            });
        }
    }
    if program.is_whole {
        initialise_arrays(&mut program);
        for (number, global) in program.globals.iter().enumerate() {
            let value = match global.array_bytes {
                Some(bytes) => format!("malloc {bytes}"),
                None => global.words.first().map_or(0, |word| word.1).to_string(),
            };
            listing.push(
                format!("v{number} = {value} // {}", global.name),
                global.source,
            );
        }
    }
    for function in &program.functions {
        let mut code = select(&program, function);
        allocate(
            &mut code,
            RegSet::ALLOCATABLE & RegSet::of_class(Class::Int),
            None,
            checkpoint,
        );
        listing.start_function();
        Writer::new(&code, function, listing).write();
    }
    Ok(())
}

/// Tigger's arrays start as zeros, so `main` first calls a function that stores the other values. A flag keeps a
/// recursive `main` from storing them again.
fn initialise_arrays(program: &mut Program) {
    let arrays = program
        .globals
        .iter()
        .enumerate()
        .filter(|(_, global)| global.array_bytes.is_some());
    let stores = arrays.flat_map(|(number, global)| {
        let store =
            move |offset, word| Statement::Store(Element(Variable::Global(number), offset), word);
        global.words.iter().map(move |&(offset, word)| {
            (
                store(Value::Number(offset), Value::Number(word)),
                global.source,
            )
        })
    });
    let stores: Vec<_> = stores.collect();
    let mut name = SmolStr::new_static("initialise");
    while program
        .functions
        .iter()
        .any(|function| function.name == name)
    {
        name = format_smolstr!("{name}_");
    }
    let main = program
        .functions
        .iter_mut()
        .find(|function| function.name == "main");
    let (Some(main), Some(&(_, source))) = (main, stores.first()) else {
        return;
    };
    main.statements.insert(
        0,
        (
            Statement::Call {
                result: None,
                name: name.clone(),
                arguments: Vec::new(),
            },
            main.source,
        ),
    );

    let (flag, copy) = (Variable::Global(program.globals.len()), Variable::Local(0));
    program.globals.push(Global {
        name: format_smolstr!("{name} has run"),
        array_bytes: None,
        words: Vec::new(),
        source,
    });
    let before = [
        Statement::Copy(copy, Value::Variable(flag)),
        Statement::If(
            Operation(Value::Variable(copy), Operator::Ne, Value::Number(0)),
            0,
        ),
        Statement::Copy(flag, Value::Number(1)),
    ];
    let after = [Statement::Label(0), Statement::Return(None)].map(|statement| (statement, source));
    let statements = before
        .map(|statement| (statement, source))
        .into_iter()
        .chain(stores)
        .chain(after)
        .collect();
    program.functions.insert(
        0,
        Function {
            name,
            parameters: 0,
            locals: vec![Local::default()],
            statements,
            labels: 1,
            source,
        },
    );
}

struct Writer<'a> {
    code: &'a machine::Function,
    function: &'a Function,
    listing: &'a mut Listing,
    /// The callee-saved registers that are used. They have the first slots.
    saved: RegSet,
    first_words: SecondaryMap<Slot, u64>,
    words: u64,
    labels: SecondaryMap<Block, Option<usize>>,
}

fn register(reg: Reg) -> String {
    if reg == Reg::ZERO {
        "x0".into()
    } else {
        reg.to_string()
    }
}

impl<'a> Writer<'a> {
    fn new(code: &'a machine::Function, function: &'a Function, listing: &'a mut Listing) -> Self {
        let saved = code.insts().map(|inst| inst.rd).collect::<RegSet>() & RegSet::CALLEE_SAVED;
        let (mut first_words, mut words) = (SecondaryMap::new(), saved.len() as u64);
        for (slot, info) in &code.slots {
            first_words[slot] = words;
            words += info.size / 4;
        }
        let mut labels = SecondaryMap::<Block, Option<usize>>::new();
        code.blocks
            .keys()
            .filter_map(|block| jump_target(code, block))
            .for_each(|target| labels[target] = Some(0));
        for label in labels.values_mut().flatten() {
            *label = listing.labels;
            listing.labels += 1;
        }
        Self {
            code,
            function,
            listing,
            saved,
            first_words,
            words,
            labels,
        }
    }

    fn write(&mut self) {
        let Function {
            ref name,
            parameters,
            source,
            ..
        } = *self.function;
        self.listing
            .push(format!("f_{name} [{parameters}] [{}]", self.words), source);
        for (slot, reg) in self.saved.iter().enumerate() {
            self.listing.push(format!("  store {reg} {slot}"), source);
        }
        for (block, data) in &self.code.blocks {
            for (position, inst) in data.insts.iter().enumerate() {
                let source = if let Source::Code(function, _) = source {
                    Source::Code(function, inst.origin)
                } else {
                    source
                };
                if let (0, Some(label)) = (position, self.labels[block]) {
                    self.listing.push(format!("l{label}:"), source);
                }
                for (slot, reg) in self
                    .saved
                    .iter()
                    .enumerate()
                    .filter(|_| inst.op == Opcode::Ret)
                {
                    self.listing.push(format!("  load {slot} {reg}"), source);
                }
                if let Some(text) = self.instruction(inst, block) {
                    self.listing.push(format!("  {text}"), source);
                }
            }
        }
        self.listing.push(format!("end f_{name}"), source);
    }

    fn instruction(&self, inst: &Inst, block: Block) -> Option<String> {
        let [rd, rs1, rs2] = [inst.rd, inst.rs1, inst.rs2].map(register);
        let (is_named, imm) = match inst.imm {
            Imm::Int(number) => (false, number.to_string()),
            Imm::Slot(slot, offset) => (
                true,
                (self.first_words[slot] + offset as u64 / 4).to_string(),
            ),
            Imm::Global(global, _) | Imm::Passes(Some(global), _) => {
                (true, self.code.globals[global].name.to_string())
            }
            _ => (false, String::new()),
        };
        let goto = || {
            Some(format!(
                "goto l{}",
                self.labels[jump_target(self.code, block)?]?
            ))
        };
        let branch =
            |operator: Operator| Some(format!("if {rs1} {} {rs2} {}", operator.symbol(), goto()?));
        let right = if imm.is_empty() { &rs2 } else { &imm };
        let binary = |operator: Operator| format!("{rd} = {rs1} {} {right}", operator.symbol());
        Some(match inst.op {
            Opcode::Li => format!("{rd} = {imm}"),
            Opcode::Mv => format!("{rd} = {rs1}"),
            Opcode::Neg => format!("{rd} = -{rs1}"),
            Opcode::Seqz => format!("{rd} = !{rs1}"),
            Opcode::Snez => format!("{rd} = {rs1} != x0"),
            Opcode::Add => binary(Operator::Add),
            Opcode::Sub => binary(Operator::Sub),
            Opcode::Mul => binary(Operator::Mul),
            Opcode::Div => binary(Operator::Div),
            Opcode::Rem => binary(Operator::Rem),
            Opcode::Slt => binary(Operator::Lt),
            Opcode::Lla | Opcode::Addi => format!("loadaddr {imm} {rd}"),
            Opcode::Lw if is_named => format!("load {imm} {rd}"),
            Opcode::Lw => format!("{rd} = {rs1}[{imm}]"),
            Opcode::Sw if is_named => format!("store {rs2} {imm}"),
            Opcode::Sw => format!("{rs1}[{imm}] = {rs2}"),
            Opcode::Beq => branch(Operator::Eq)?,
            Opcode::Bne => branch(Operator::Ne)?,
            Opcode::Blt => branch(Operator::Lt)?,
            Opcode::Bge => branch(Operator::Ge)?,
            Opcode::J => goto()?,
            Opcode::Call => format!("call {imm}"),
            Opcode::Ret => "return".into(),
            op => unreachable!("neither selection nor allocation makes {op:?}"),
        })
    }
}

/// Where the block's exit jumps, unless it only falls through to the next block.
fn jump_target(code: &machine::Function, block: Block) -> Option<Block> {
    match *code.blocks[block].successors {
        [next] if next.index() == block.index() + 1 => None,
        ref successors => successors.first().copied(),
    }
}
