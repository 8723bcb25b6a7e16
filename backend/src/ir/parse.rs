//! Reads the printer's text back, so that a pass can be tested on IR written by hand. `;` starts a comment.

use cranelift_entity::EntityRef;
use glassc_hir::Target;
use rustc_hash::FxHashMap;

use super::{
    Access, Address, Base, BasicBlock, BinaryOp, Block, Call, Callee, Const, Exit, Function, Global,
};
use super::{
    GlobalInfo, Inst, Op, Operand, Origin, Reg, RegInfo, Slot, SlotInfo, Test, Type, UnaryOp,
    Variable,
};

/// Reads one function for `rv64`. An error quotes its line.
pub fn parse(text: &str) -> Result<Function, String> {
    let functions: Result<[Function; 1], _> = parse_all(text, Target::Rv64)?.try_into();
    functions
        .map(|[it]| it)
        .map_err(|_| "expected exactly one function".into())
}

pub fn parse_all(text: &str, target: Target) -> Result<Vec<Function>, String> {
    let lines: Vec<&str> = text
        .lines()
        .map(str::trim)
        .filter(|it| !it.is_empty() && !it.starts_with(';'))
        .collect();
    lines
        .split_inclusive(|line| *line == "}")
        .map(|lines| function(lines, target))
        .collect()
}

fn function(lines: &[&str], target: Target) -> Result<Function, String> {
    let function = Function::empty("".into(), target, Origin::default());
    let mut parser = Parser {
        function,
        names: FxHashMap::default(),
        tokens: Vec::new(),
        open: None,
    };
    // A temporary keeps its number, so that the text prints as it was read.
    let numbers = lines
        .iter()
        .flat_map(|line| tokens(line))
        .filter_map(|token| number_after("t", token));
    (0..numbers.max().map_or(0, |last| last + 1))
        .for_each(|_| _ = parser.function.temporary(Type::I32));
    for line in lines {
        parser.tokens = tokens(line);
        parser.tokens.reverse();
        parser
            .line(line)
            .filter(|()| parser.tokens.is_empty())
            .ok_or_else(|| format!("cannot read `{line}`"))?;
    }
    if lines.last() == Some(&"}") {
        Ok(parser.function)
    } else {
        Err("expected `}`".into())
    }
}

fn tokens(line: &str) -> Vec<&str> {
    let is_mark = |c| "()[]{},:".contains(c);
    let words = line
        .split([';', '"'])
        .next()
        .unwrap_or_default()
        .split_whitespace();
    let pieces = words
        .flat_map(|word| word.split_inclusive(is_mark))
        .flat_map(|piece| {
            let (word, mark) = piece.split_at(piece.strip_suffix(is_mark).unwrap_or(piece).len());
            [word, mark]
        });
    pieces.filter(|it| !it.is_empty()).collect()
}

fn number_after(prefix: &str, token: &str) -> Option<usize> {
    token
        .strip_prefix(prefix)?
        .parse()
        .ok()
        .filter(|&number| number < 1 << 24)
}

fn constant(token: &str) -> Option<Const> {
    if let Some((bits, ty)) = token.strip_prefix("0x").and_then(|it| it.split_once('.')) {
        return Some(Const::new(
            Type::spelled(ty)?,
            u64::from_str_radix(bits, 16).ok()? as i64,
        ));
    }
    Some(
        match (
            token.strip_suffix('L'),
            token.strip_suffix('f'),
            token.parse(),
        ) {
            (Some(digits), ..) => Const::new(Type::I64, digits.parse().ok()?),
            (_, Some(digits), _) => Const::float(Type::F32, digits.parse::<f32>().ok()?.into()),
            (.., Ok(value)) => Const::new(Type::I32, value),
            _ => Const::float(Type::F64, token.parse().ok()?),
        },
    )
}

fn unescape(text: &str) -> Option<Vec<u8>> {
    let (mut rest, mut bytes) = (text.bytes(), Vec::new());
    while let Some(byte) = rest.next() {
        bytes.push(
            match if byte == b'\\' {
                Some(rest.next()?)
            } else {
                None
            } {
                None => byte,
                Some(b'n') => b'\n',
                Some(b'r') => b'\r',
                Some(b't') => b'\t',
                Some(b'x') => {
                    u8::from_str_radix(str::from_utf8(&[rest.next()?, rest.next()?]).ok()?, 16)
                        .ok()?
                }
                Some(other) => other,
            },
        );
    }
    Some(bytes)
}

struct Parser<'a> {
    function: Function,
    names: FxHashMap<&'a str, Base>,
    /// What is left of the line, backwards.
    tokens: Vec<&'a str>,
    /// The instructions of the block that has a label but no exit yet.
    open: Option<Vec<Inst>>,
}

impl<'a> Parser<'a> {
    fn eat(&mut self, token: &str) -> bool {
        self.tokens.pop_if(|it| *it == token).is_some()
    }

    fn expect(&mut self, token: &str) -> Option<&mut Self> {
        self.eat(token).then_some(self)
    }

    fn number<T: std::str::FromStr>(&mut self) -> Option<T> {
        self.tokens.pop()?.parse().ok()
    }

    /// Items between commas, up to `end` or the end of the line.
    fn list<T>(
        &mut self,
        end: &str,
        mut item: impl FnMut(&mut Self) -> Option<T>,
    ) -> Option<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(end) && !self.tokens.is_empty() {
            (items.is_empty() || self.eat(",")).then_some(())?;
            items.push(item(self)?);
        }
        Some(items)
    }

    fn base(&mut self) -> Option<Base> {
        let name = self.tokens.pop()?;
        if let Some(number) = number_after("t", name) {
            return Some(Base::Reg(Reg::new(number)));
        }
        let function = &mut self.function;
        Some(
            *self
                .names
                .entry(name)
                .or_insert_with(|| match name.strip_prefix('@') {
                    Some(name) => {
                        let info = GlobalInfo {
                            name: name.into(),
                            is_defined: true,
                            is_read_only: false,
                            bytes: None,
                        };
                        Base::Global(function.globals.push(info))
                    }
                    None => Base::Reg(function.regs.push(RegInfo {
                        ty: Type::I32,
                        variable: variable(name),
                    })),
                }),
        )
    }

    fn reg(&mut self) -> Option<Reg> {
        if let Base::Reg(reg) = self.base()? {
            Some(reg)
        } else {
            None
        }
    }

    fn global(&mut self) -> Option<Global> {
        if let Base::Global(global) = self.base()? {
            Some(global)
        } else {
            None
        }
    }

    fn typed_reg(&mut self) -> Option<Reg> {
        let reg = self.reg()?;
        if self.eat(":") {
            self.function.regs[reg].ty = Type::spelled(self.tokens.pop()?)?;
        }
        Some(reg)
    }

    fn operand(&mut self) -> Option<Operand> {
        match self
            .tokens
            .pop_if(|it| it.starts_with(|c: char| c == '-' || c.is_ascii_digit()))
        {
            Some(token) => constant(token).map(Operand::Const),
            None => self.reg().map(Operand::Reg),
        }
    }

    fn block(&mut self) -> Option<Block> {
        number_after("B", self.tokens.pop()?).map(Block::new)
    }

    fn address(&mut self) -> Option<Address> {
        let base = self.expect("[")?.base()?;
        let sign = i64::from(self.eat("+")) - i64::from(self.eat("-"));
        let offset = if sign == 0 {
            0
        } else {
            (sign * self.number::<i64>()?).try_into().ok()?
        };
        self.expect("]").map(|_| Address { base, offset })
    }

    fn size_and_align(&mut self) -> Option<(u64, u8)> {
        Some((self.expect(",")?.number()?, self.expect("align")?.number()?))
    }

    fn test(&mut self) -> Option<(Operand, Test, Operand)> {
        Some((
            self.operand()?,
            Test::spelled(self.tokens.pop()?)?,
            self.operand()?,
        ))
    }

    fn call(&mut self, results: &[Reg]) -> Option<Box<Call>> {
        let is_direct = self.tokens.last()?.starts_with('@');
        let callee = if is_direct {
            Callee::Direct(self.global()?)
        } else {
            Callee::Indirect(self.operand()?)
        };
        let items = self.expect("(")?.list(")", |it| {
            if it.eat("...") {
                Some(None)
            } else {
                it.operand().map(Some)
            }
        })?;
        let (fixed, arguments) = (
            items.iter().position(Option::is_none),
            items.into_iter().flatten().collect(),
        );
        Some(Box::new(Call {
            callee,
            arguments,
            fixed,
            results: results.into(),
        }))
    }

    fn line(&mut self, text: &str) -> Option<()> {
        if self.open.is_some() {
            return self.statement();
        }
        match self.tokens.pop()? {
            "function" => {
                self.function.name = self.tokens.pop()?.into();
                let parameter = |it: &mut Self| {
                    if it.eat("...") {
                        Some(None)
                    } else {
                        it.typed_reg().map(Some)
                    }
                };
                let parameters = self.expect("(")?.list(")", parameter)?;
                self.function.variadic = parameters.contains(&None);
                self.function.parameters = parameters.into_iter().flatten().collect();
                self.eat("->");
                self.function.results =
                    self.list("{", |it| Type::spelled(it.tokens.pop()?))?.into();
            }
            "slot" => {
                let (name, (size, align)) = (self.tokens.pop()?, self.size_and_align()?);
                let variable = variable(name).filter(|_| number_after("slot", name).is_none());
                let slot: Slot = self.function.slots.push(SlotInfo {
                    size,
                    align: align.into(),
                    variable,
                });
                self.names.insert(name, Base::Slot(slot));
            }
            "data" => {
                let (global, bytes) = (
                    self.global()?,
                    unescape(text.split_once('"')?.1.strip_suffix('"')?)?,
                );
                let info = &mut self.function.globals[global];
                (info.is_read_only, info.bytes) = (true, Some(bytes.into()));
            }
            "}" => {}
            label => {
                (number_after("B", label)? == self.function.blocks.len() && self.eat(":"))
                    .then_some(())?;
                self.open = Some(Vec::new());
            }
        }
        Some(())
    }

    fn statement(&mut self) -> Option<()> {
        let op = if self.tokens.contains(&"=") {
            let defs = self.list("=", Self::typed_reg)?;
            self.assignment(&defs)?
        } else {
            match self.tokens.pop()? {
                "call" => Op::Call(self.call(&[])?),
                "clear" => {
                    let (address, (size, align)) = (self.address()?, self.size_and_align()?);
                    Op::Clear {
                        address,
                        size,
                        align,
                    }
                }
                "move" => {
                    let (to, from) = (self.address()?, self.expect(",")?.address()?);
                    self.size_and_align().map(|(size, align)| Op::CopyMemory {
                        to,
                        from,
                        size,
                        align,
                    })?
                }
                "check" => Op::CheckIndex {
                    index: self.operand()?,
                    length: self.expect("<")?.number()?,
                },
                "forget" if self.tokens.len() > 1 => Op::Forget(Base::Reg(self.typed_reg()?)),
                "forget" => Op::Forget(self.base()?),
                word if word.starts_with("store") => {
                    let (volatile, address, value) = (
                        self.eat("volatile"),
                        self.address()?,
                        self.expect(",")?.operand()?,
                    );
                    let access = access(&word["store".len()..], self.function.type_of(value))?;
                    Op::Store {
                        value,
                        access,
                        address,
                        volatile,
                    }
                }
                word => {
                    let (exit, insts) = (self.exit(word)?, self.open.take()?);
                    self.function.blocks.push(BasicBlock {
                        insts,
                        exit,
                        exit_origin: Origin::default(),
                    });
                    return Some(());
                }
            }
        };
        self.open.as_mut().map(|insts| {
            insts.push(Inst {
                op,
                origin: Origin::default(),
            })
        })
    }

    fn assignment(&mut self, defs: &[Reg]) -> Option<Op> {
        let dst = *defs.first()?;
        match self.tokens[..] {
            [_] => {
                return Some(Op::Copy {
                    dst,
                    src: self.operand()?,
                });
            }
            [_, test, _] if Test::spelled(test).is_some() => {
                return self.test().map(|(left, test, right)| Op::Compare {
                    dst,
                    test,
                    left,
                    right,
                });
            }
            _ => {}
        }
        Some(match self.tokens.pop()? {
            "call" => Op::Call(self.call(defs)?),
            "address" => Op::AddressOf {
                dst,
                address: self.address()?,
            },
            "phi" => {
                let source = |it: &mut Self| Some((it.block()?, it.expect(":")?.operand()?));
                Op::Phi {
                    dst,
                    sources: self.expect("(")?.list(")", source)?,
                }
            }
            "line" => self.expect("(")?.expect(")").map(|_| Op::Line { dst })?,
            "varargs" => self
                .expect("(")?
                .expect(")")
                .map(|_| Op::VariadicArea { dst })?,
            "alloca" => Op::Alloca {
                dst,
                size: self.operand()?,
                below: self.expect("below").and_then(Self::reg),
            },
            word if word.starts_with("load") => {
                let access = access(&word["load".len()..], self.function.regs[dst].ty)?;
                Op::Load {
                    dst,
                    access,
                    volatile: self.eat("volatile"),
                    address: self.address()?,
                }
            }
            word => match UnaryOp::spelled(word) {
                Some(op) => Op::Unary {
                    dst,
                    op,
                    src: self.operand()?,
                },
                None => {
                    let (op, left) = (BinaryOp::spelled(word)?, self.operand()?);
                    Op::Binary {
                        dst,
                        op,
                        left,
                        right: self.expect(",")?.operand()?,
                    }
                }
            },
        })
    }

    fn exit(&mut self, word: &str) -> Option<Exit> {
        Some(match word {
            "goto" => Exit::Jump(self.block()?),
            "if" => {
                let ((left, test, right), then) = (self.test()?, self.expect("goto")?.block()?);
                Exit::Branch {
                    test,
                    left,
                    right,
                    then,
                    otherwise: self.expect("else")?.block()?,
                }
            }
            "table" => Exit::Table {
                index: self.operand()?,
                targets: self.expect("goto")?.list("", Self::block)?,
            },
            "return" => Exit::Return(self.list("", Self::operand)?.into()),
            "tail" => Exit::TailCall(self.expect("call")?.call(&[])?),
            "unreachable" => Exit::Unreachable,
            "trap" => Exit::Trap,
            _ => return None,
        })
    }
}

fn variable(name: &str) -> Option<Variable> {
    Some(Variable {
        name: name.into(),
        local: None,
    })
}

fn access(suffix: &str, whole: Type) -> Option<Access> {
    [
        Access::I8,
        Access::U8,
        Access::I16,
        Access::U16,
        Access::Whole(whole),
    ]
    .into_iter()
    .find(|it| it.suffix() == suffix)
}
