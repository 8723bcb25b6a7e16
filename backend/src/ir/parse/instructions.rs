//! The lines inside a block.

use super::Parser;
use crate::ir::{
    Access, Base, BasicBlock, BinaryOp, Call, Callee, Exit, Inst, Op, Origin, Reg, Test, Type,
    UnaryOp,
};

const EXITS: [&str; 7] = [
    "goto",
    "if",
    "table",
    "return",
    "tail",
    "unreachable",
    "trap",
];

impl Parser<'_> {
    /// statement = registers `=` assignment | effect | exit
    pub(super) fn statement(&mut self) -> Option<()> {
        let origin = Origin::default();

        let op = if self.tokens.contains(&"=") {
            let defs = self.list("=", Self::typed_reg)?;
            self.assignment(&defs)?
        } else if EXITS.contains(self.tokens.last()?) {
            let block = BasicBlock {
                exit: self.exit()?,
                insts: self.open_block.take()?,
                exit_origin: origin,
            };
            self.function.blocks.push(block);
            return Some(());
        } else {
            self.effect()?
        };

        self.open_block.as_mut()?.push(Inst { op, origin });
        Some(())
    }

    /// assignment = operand | operand test operand | operation
    fn assignment(&mut self, defs: &[Reg]) -> Option<Op> {
        let dst = *defs.first()?;

        // A variable may be called `add`, so the shape of the line decides.
        match self.tokens[..] {
            [_] => Some(Op::Copy {
                dst,
                src: self.operand()?,
            }),
            [_, middle, _] if Test::spelled(middle).is_some() => Some(Op::Compare {
                dst,
                left: self.operand()?,
                test: self.test()?,
                right: self.operand()?,
            }),
            [.., "call"] => self.after("call", |parser| parser.call(defs)).map(Op::Call),
            _ => self.operation(dst),
        }
    }

    fn operation(&mut self, dst: Reg) -> Option<Op> {
        match self.next()? {
            "address" => Some(Op::AddressOf {
                dst,
                address: self.address()?,
            }),
            "phi" => self.phi(dst),
            "line" => self.no_operands().and(Some(Op::Line { dst })),
            "varargs" => self.no_operands().and(Some(Op::VariadicArea { dst })),
            "alloca" => Some(Op::Alloca {
                dst,
                size: self.operand()?,
                below: self.after("below", Self::reg),
            }),
            word if let Some(suffix) = word.strip_prefix("load") => self.load(dst, suffix),
            word if let Some(op) = UnaryOp::spelled(word) => Some(Op::Unary {
                dst,
                op,
                src: self.operand()?,
            }),
            word => Some(Op::Binary {
                dst,
                op: BinaryOp::spelled(word)?,
                left: self.operand()?,
                right: self.after(",", Self::operand)?,
            }),
        }
    }

    /// An instruction without a result.
    fn effect(&mut self) -> Option<Op> {
        match self.next()? {
            "call" => self.call(&[]).map(Op::Call),
            "clear" => {
                let address = self.address()?;
                let (size, align) = self.size_and_align()?;
                Some(Op::Clear {
                    address,
                    size,
                    align,
                })
            }
            "move" => {
                let to = self.address()?;
                let from = self.after(",", Self::address)?;
                let (size, align) = self.size_and_align()?;
                Some(Op::CopyMemory {
                    to,
                    from,
                    size,
                    align,
                })
            }
            "check" => Some(Op::CheckIndex {
                index: self.operand()?,
                length: self.after("<", Self::number)?,
            }),
            "forget" if self.tokens.len() > 1 => Some(Op::Forget(Base::Reg(self.typed_reg()?))),
            "forget" => Some(Op::Forget(self.base()?)),
            word => self.store(word.strip_prefix("store")?),
        }
    }

    fn exit(&mut self) -> Option<Exit> {
        match self.next()? {
            "goto" => Some(Exit::Jump(self.block()?)),
            "if" => Some(Exit::Branch {
                left: self.operand()?,
                test: self.test()?,
                right: self.operand()?,
                then: self.after("goto", Self::block)?,
                otherwise: self.after("else", Self::block)?,
            }),
            "table" => Some(Exit::Table {
                index: self.operand()?,
                targets: self.after("goto", |parser| parser.list("", Self::block))?,
            }),
            "return" => Some(Exit::Return(self.list("", Self::operand)?.into())),
            "tail" => self
                .after("call", |parser| parser.call(&[]))
                .map(Exit::TailCall),
            "unreachable" => Some(Exit::Unreachable),
            "trap" => Some(Exit::Trap),
            _ => None,
        }
    }

    /// load = `load` suffix [`volatile`] address
    fn load(&mut self, dst: Reg, suffix: &str) -> Option<Op> {
        Some(Op::Load {
            dst,
            access: access(suffix, self.function.regs[dst].ty)?,
            volatile: self.eat("volatile"),
            address: self.address()?,
        })
    }

    /// store = `store` suffix [`volatile`] address `,` operand
    fn store(&mut self, suffix: &str) -> Option<Op> {
        let volatile = self.eat("volatile");
        let address = self.address()?;
        let value = self.after(",", Self::operand)?;

        let access = access(suffix, self.function.type_of(value))?;
        Some(Op::Store {
            value,
            access,
            address,
            volatile,
        })
    }

    /// phi = `phi` `(` block `:` operand, ... `)`
    fn phi(&mut self, dst: Reg) -> Option<Op> {
        let source = |parser: &mut Self| Some((parser.block()?, parser.after(":", Self::operand)?));

        self.expect("(")?;
        Some(Op::Phi {
            dst,
            sources: self.list(")", source)?,
        })
    }

    /// call = `call` (global | operand) `(` operands `)`
    fn call(&mut self, results: &[Reg]) -> Option<Box<Call>> {
        let callee = if self.tokens.last()?.starts_with('@') {
            Callee::Direct(self.global()?)
        } else {
            Callee::Indirect(self.operand()?)
        };

        let arguments = self.arguments(Self::operand)?;
        Some(Box::new(Call {
            callee,
            arguments: arguments.items,
            fixed: arguments.fixed,
            results: results.into(),
        }))
    }

    fn test(&mut self) -> Option<Test> {
        Test::spelled(self.next()?)
    }

    fn no_operands(&mut self) -> Option<()> {
        self.expect("(")?;
        self.expect(")")
    }
}

fn access(suffix: &str, whole: Type) -> Option<Access> {
    let all = [
        Access::I8,
        Access::U8,
        Access::I16,
        Access::U16,
        Access::Whole(whole),
    ];
    all.into_iter().find(|access| access.suffix() == suffix)
}
