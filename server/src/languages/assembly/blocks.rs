//! Divides a function's instructions into basic blocks (Dragon book, section 8.4).
//!
//! A block starts at a *leader*: the first instruction, the target of a jump, or the instruction
//! after one. A call ends no block, unless it is known not to return.
//!
//! ```text
//! abs:  bgez a0, 1f     B0 → B2, B1
//!       neg  a0, a0     B1 → B2
//! 1:    ret             B2
//! ```

use std::ops::Range;

use glassc_backend::analysis::Cfg;
use glassc_backend::ir::Block;
use glassc_backend::machine::{Reg, RegSet};
use glassc_simulator::assembler::{Function, Listed, Target};
use glassc_simulator::image::Xlen;
use glassc_simulator::isa::{self, Decoded, Register, Transfer};

const ZERO: Register = Register::Int(0);
const RA: Register = Register::Int(1);
const A0: Register = Register::Int(10);
const A7: Register = Register::Int(17);

const NEVER_RETURN: [&str; 3] = ["exit", "_exit", "abort"];
/// The environment calls that end a program. Linux and RARS take the number in `a7`.
const EXITS_BY_A7: [i64; 3] = [10, 93, 94];
/// Venus takes it in `a0`.
const EXITS_BY_A0: [i64; 2] = [10, 17];
/// The number of an environment call is looked for in so many instructions before it.
const MAX_LOOK_BACK: usize = 16;

#[derive(Debug, PartialEq)]
pub(crate) struct FlowGraph {
    /// One for each instruction.
    pub(crate) steps: Vec<Step>,
    pub(crate) blocks: Vec<BasicBlock>,
    /// Whether it has an environment call that ends the program.
    pub(super) exits: bool,
}

/// What an instruction does with registers.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Step {
    pub(super) reads: RegSet,
    pub(super) writes: RegSet,
    pub(super) calls: Option<Callee>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Callee {
    /// An index into the file's functions.
    Local(usize),
    External(String),
    /// Its address is in a register.
    Unknown,
    /// The operating system or the simulator, which `ecall` asks.
    Environment,
}

#[derive(Debug, PartialEq)]
pub(crate) struct BasicBlock {
    pub(crate) steps: Range<usize>,
    pub(crate) edges: Vec<(Block, Condition)>,
    /// The ways in which it leaves the function.
    pub(super) departures: Vec<Departure>,
}

/// When control takes an edge.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Condition {
    Always,
    Taken,
    NotTaken,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Departure {
    Return,
    TailCall(Callee),
    /// To code of which nothing is known, as `mret` goes.
    Anywhere,
}

/// Where control may go after an instruction.
enum Way {
    /// To the instruction with this index.
    To(usize, Condition),
    Out(Departure),
}

struct Builder<'a> {
    index: usize,
    function: &'a Function,
    /// `None` for a word of `.insn` that is no known instruction.
    decoded: &'a [Option<Decoded>],
    is_for_venus: bool,
}

impl FlowGraph {
    pub(crate) fn cfg(&self) -> Cfg {
        Cfg::from_successors(self.blocks.len(), |block| {
            self.block(block).edges.iter().map(|&(to, _)| to)
        })
    }

    pub(crate) fn block(&self, block: Block) -> &BasicBlock {
        &self.blocks[block.as_u32() as usize]
    }
}

pub(super) fn graphs(functions: &[Function], xlen: Xlen) -> Vec<FlowGraph> {
    let decode = |function: &Function| -> Vec<_> {
        let instructions = function.instructions.iter();
        instructions.map(|it| isa::decode(it.word, xlen)).collect()
    };
    let decoded: Vec<_> = functions.iter().map(decode).collect();

    let mut all = decoded.iter().flatten().flatten();
    let is_for_venus = !all.any(|instruction| instruction.destination() == Some(A7));

    let build = |(index, function)| {
        let builder = Builder {
            index,
            function,
            decoded: &decoded[index],
            is_for_venus,
        };
        builder.graph()
    };
    functions.iter().enumerate().map(build).collect()
}

impl Builder<'_> {
    fn graph(&self) -> FlowGraph {
        let count = self.decoded.len();
        let ways: Vec<_> = (0..count).map(|at| self.ways(at)).collect();
        let leaders = leaders(&ways);
        let block_at = |at| Block::from_u32(leaders.partition_point(|&it| it < at) as u32);

        let mut blocks = Vec::new();
        for (number, &start) in leaders.iter().enumerate() {
            let end = leaders.get(number + 1).copied().unwrap_or(count);
            let mut block = BasicBlock {
                steps: start..end,
                edges: Vec::new(),
                departures: Vec::new(),
            };

            for way in &ways[end - 1] {
                match way {
                    Way::To(at, condition) => block.edges.push((block_at(*at), *condition)),
                    Way::Out(departure) => block.departures.push(departure.clone()),
                }
            }
            blocks.push(block);
        }

        FlowGraph {
            steps: (0..count).map(|at| self.step(at)).collect(),
            blocks,
            exits: (0..count).any(|at| self.is_exit(at)),
        }
    }

    fn step(&self, at: usize) -> Step {
        let Some(decoded) = self.decoded[at] else {
            return Step::default();
        };

        let calls = match decoded.transfer() {
            Transfer::Jump { link, .. } | Transfer::Indirect { link, .. } if link != ZERO => {
                Some(callee(&self.function.instructions[at]))
            }
            _ => (decoded.mnemonic() == "ecall").then_some(Callee::Environment),
        };
        Step {
            reads: set_of(decoded.sources()),
            writes: set_of(decoded.destination()),
            calls,
        }
    }

    fn ways(&self, at: usize) -> Vec<Way> {
        let instruction = &self.function.instructions[at];
        let transfer = self.decoded[at].map_or(Transfer::Next, |decoded| decoded.transfer());

        match transfer {
            Transfer::Branch(_) => vec![
                self.jump(instruction, Condition::Taken),
                self.fall_through(at, Condition::NotTaken),
            ],
            Transfer::LeaveTrap => vec![Way::Out(Departure::Anywhere)],
            Transfer::Indirect { link: ZERO, base } if instruction.target.is_none() => {
                self.indirect_jump(base)
            }
            Transfer::Jump { link: ZERO, .. } | Transfer::Indirect { link: ZERO, .. } => {
                vec![self.jump(instruction, Condition::Always)]
            }
            Transfer::Jump { .. } | Transfer::Indirect { .. } if !self.returns(at) => Vec::new(),
            _ if self.is_exit(at) => Vec::new(),
            _ => vec![self.fall_through(at, Condition::Always)],
        }
    }

    fn jump(&self, from: &Listed, condition: Condition) -> Way {
        match from.target {
            Some(Target::Code {
                function,
                instruction,
            }) if function == self.index => Way::To(instruction, condition),
            Some(Target::Code { instruction: 0, .. } | Target::Symbol(_)) => {
                Way::Out(Departure::TailCall(callee(from)))
            }
            _ => Way::Out(Departure::Anywhere),
        }
    }

    fn fall_through(&self, at: usize, condition: Condition) -> Way {
        if at + 1 < self.decoded.len() {
            Way::To(at + 1, condition)
        } else if self.function.touches_next {
            Way::Out(Departure::TailCall(Callee::Local(self.index + 1)))
        } else {
            Way::Out(Departure::Return)
        }
    }

    /// `jr` goes to any label of the function whose address is taken, as those of a `switch` are.
    fn indirect_jump(&self, base: Register) -> Vec<Way> {
        if base == RA {
            return vec![Way::Out(Departure::Return)];
        }

        let instructions = self.function.instructions.iter().enumerate().skip(1);
        let cases = instructions.filter(|(_, instruction)| instruction.is_address_taken);
        let ways: Vec<_> = cases
            .map(|(at, _)| Way::To(at, Condition::Always))
            .collect();
        if ways.is_empty() {
            return vec![Way::Out(Departure::TailCall(Callee::Unknown))];
        }
        ways
    }

    /// A compiler ends a function with a call only if that does not return.
    fn returns(&self, call: usize) -> bool {
        match &self.function.instructions[call].target {
            Some(Target::Symbol(name)) if NEVER_RETURN.contains(&name.as_str()) => false,
            _ => call + 1 < self.decoded.len(),
        }
    }

    fn is_exit(&self, at: usize) -> bool {
        let (register, exits) = match self.is_for_venus {
            true => (A0, &EXITS_BY_A0[..]),
            false => (A7, &EXITS_BY_A7[..]),
        };
        self.decoded[at].is_some_and(|decoded| decoded.mnemonic() == "ecall")
            && (self.constant_before(at, register)).is_some_and(|number| exits.contains(&number))
    }

    /// The number that an `li` has put in the register, if no label and no call comes between.
    fn constant_before(&self, at: usize, register: Register) -> Option<i64> {
        for before in (at.saturating_sub(MAX_LOOK_BACK)..at).rev() {
            let decoded = self.decoded[before]?;
            let is_entered = self.function.instructions[before + 1].label.is_some();
            if is_entered || decoded.transfer() != Transfer::Next {
                return None;
            }
            if decoded.destination() == Some(register) {
                let is_li = decoded.mnemonic() == "addi" && decoded.sources().eq([ZERO]);
                return decoded.immediate().filter(|_| is_li);
            }
        }
        None
    }
}

/// The indices of the instructions that start a block, in order.
fn leaders(ways: &[Vec<Way>]) -> Vec<usize> {
    let mut leaders = vec![0];
    for (at, ways) in ways.iter().enumerate() {
        if matches!(ways[..], [Way::To(next, _)] if next == at + 1) {
            continue;
        }

        leaders.push(at + 1);
        leaders.extend(ways.iter().filter_map(|way| match way {
            Way::To(target, _) => Some(*target),
            Way::Out(_) => None,
        }));
    }

    leaders.retain(|&leader| leader < ways.len());
    leaders.sort_unstable();
    leaders.dedup();
    leaders
}

fn callee(call: &Listed) -> Callee {
    match &call.target {
        Some(Target::Code {
            function,
            instruction: 0,
        }) => Callee::Local(*function),
        Some(Target::Symbol(name)) => Callee::External(name.clone()),
        _ => Callee::Unknown,
    }
}

/// `zero` holds no value, so it is left out.
fn set_of(registers: impl IntoIterator<Item = Register>) -> RegSet {
    let reg = |register| match register {
        Register::Int(number) => Reg::new(number.into()),
        Register::Float(number) => Reg::new(32 + usize::from(number)),
    };
    let holders = registers.into_iter().filter(|&register| register != ZERO);
    holders.map(reg).collect()
}
