//! Reads machine code for tests. It panics on anything that it cannot read.

use glassc_hir::Target;

use self::Operand::*;
use crate::analysis::{Dominators, Loops};
use crate::codegen::loop_depth;
use crate::ir::GlobalInfo;
use crate::machine::{
    BasicBlock, Block, Format, Function, Global, Imm, Inst, Opcode, Origin, Reg, RegSet, Slot,
    SlotRole, Type, Variable,
};

/// Reads a function for RV64. Blocks and slots must be written in the order of their numbers.
pub(crate) fn parse(text: &str) -> Function {
    let mut parser = Parser {
        function: Function::new("f".into(), Target::Rv64, Origin::default()),
        words: Vec::new(),
    };
    for line in text.lines() {
        let words = line.split(|character| " ,:(){}".contains(character));
        parser.words = words.filter(|word| !word.is_empty()).rev().collect();
        parser.line();
        assert!(parser.words.is_empty(), "cannot read `{line}`");
    }

    let mut function = parser.function;
    let cfg = function.cfg();
    loop_depth::record(&mut function, &Loops::new(&cfg, &Dominators::new(&cfg)));
    function
}

struct Parser<'a> {
    function: Function,
    /// The rest of the line, with the next word last.
    words: Vec<&'a str>,
}

impl<'a> Parser<'a> {
    fn line(&mut self) {
        let Some(first) = self.words.pop() else {
            return;
        };

        if let Some(number) = number_after("B", first) {
            let block = self.function.blocks.push(BasicBlock::default());
            assert_eq!(block.as_u32(), number);
        } else if let Some(number) = number_after("slot", first) {
            assert_eq!(self.slot_declaration().as_u32(), number);
        } else {
            let inst = self.instruction(first);
            let count = self.repetitions();
            self.block().insts.extend(std::iter::repeat_n(inst, count));
        }
    }

    /// `Spill, 8 bytes`
    fn slot_declaration(&mut self) -> Slot {
        let role = match self.word() {
            "Local" => SlotRole::Local,
            "Spill" => SlotRole::Spill,
            "Incoming" => SlotRole::Incoming,
            other => panic!("`{other}` is not a role"),
        };
        let size = self.word().parse().unwrap();
        assert_eq!(self.word(), "bytes");

        let slot = self.function.new_slot(size, role, None);
        self.function.slots[slot].align = Type::I64.bytes();
        slot
    }

    /// `* 2000 times`, or nothing.
    fn repetitions(&mut self) -> usize {
        if self.words.pop_if(|word| *word == "*").is_none() {
            return 1;
        }
        let count = self.word().parse().unwrap();
        assert_eq!(self.word(), "times");
        count
    }

    fn instruction(&mut self, mnemonic: &str) -> Inst {
        let compares_with_zero = matches!(mnemonic, "beqz" | "bnez");
        let mnemonic = if compares_with_zero {
            &mnemonic[..3]
        } else {
            mnemonic
        };
        let op = Opcode::named(mnemonic).unwrap_or_else(|| panic!("no opcode is `{mnemonic}`"));

        let operands: &[Operand] = match op.format() {
            Format::Constant => &[Rd, Immediate],
            Format::Unary => &[Rd, Rs1],
            Format::Binary => &[Rd, Rs1, Rs2],
            Format::Immediate => &[Rd, Rs1, Immediate],
            Format::Load => &[Rd, Immediate, Rs1],
            Format::Store => &[Rs2, Immediate, Rs1],
            Format::Branch if compares_with_zero => &[Rs1, Successor, Else, Successor],
            Format::Branch => &[Rs1, Rs2, Successor, Else, Successor],
            Format::Target if op == Opcode::J => &[Successor],
            Format::Target => &[CalleeAndArguments],
            Format::Bare if op == Opcode::Ret => &[Results],
            Format::Bare => &[],
            Format::Truncating | Format::Register => panic!("`{mnemonic}` cannot be read"),
        };

        let mut inst = Inst::bare(op, Imm::None, Origin::default());
        for operand in operands {
            self.operand(operand, &mut inst);
        }
        inst
    }

    fn operand(&mut self, operand: &Operand, inst: &mut Inst) {
        match operand {
            Rd => inst.rd = self.reg(),
            Rs1 => inst.rs1 = self.reg(),
            Rs2 => inst.rs2 = self.reg(),
            Immediate => inst.imm = self.immediate(),
            Successor => {
                let number = number_after("B", self.word()).expect("a block");
                self.block().successors.push(Block::from_u32(number));
            }
            Else => assert_eq!(self.word(), "else"),
            CalleeAndArguments => {
                let name = self.word();
                inst.imm = Imm::Passes(Some(self.global(name)), self.reg_set());
            }
            Results => inst.imm = Imm::Passes(None, self.reg_set()),
        }
    }

    fn reg(&mut self) -> Reg {
        let word = self.word();
        let Some(name) = word.strip_prefix('%') else {
            return Reg::named(word).unwrap_or_else(|| panic!("no register is `{word}`"));
        };

        let variable = Variable {
            name: name.into(),
            local: None,
        };
        for reg in self.function.virtual_regs() {
            if self.function.variable(reg) == Some(&variable) {
                return reg;
            }
        }
        self.function.new_virtual(Type::I64, Some(variable))
    }

    /// The registers up to the end of the line.
    fn reg_set(&mut self) -> RegSet {
        let mut set = RegSet::EMPTY;
        while !self.words.is_empty() {
            set |= RegSet::of(self.reg());
        }
        set
    }

    fn immediate(&mut self) -> Imm {
        let word = self.word();
        if let Ok(value) = word.parse() {
            Imm::Int(value)
        } else if let Some(number) = number_after("slot", word) {
            Imm::Slot(Slot::from_u32(number), 0)
        } else {
            Imm::Global(self.global(word), 0)
        }
    }

    fn global(&mut self, name: &str) -> Global {
        let globals = &mut self.function.globals;
        if let Some(known) = globals.keys().find(|&global| globals[global].name == name) {
            return known;
        }
        globals.push(GlobalInfo {
            name: name.into(),
            is_defined: true,
            is_read_only: false,
            bytes: None,
        })
    }

    fn word(&mut self) -> &'a str {
        self.words.pop().expect("the line ends too soon")
    }

    /// The block that is being read.
    fn block(&mut self) -> &mut BasicBlock {
        let mut blocks = self.function.blocks.values_mut();
        blocks.next_back().expect("a label comes first")
    }
}

/// What may follow a mnemonic.
enum Operand {
    Rd,
    Rs1,
    Rs2,
    Immediate,
    Successor,
    Else,
    CalleeAndArguments,
    Results,
}

fn number_after(prefix: &str, word: &str) -> Option<u32> {
    word.strip_prefix(prefix)?.parse().ok()
}
