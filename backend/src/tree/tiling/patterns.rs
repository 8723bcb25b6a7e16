//! The tiles that match at a node. Every node has a tile that covers only itself and what it
//! cannot do without, so a tiling never gets stuck.
//!
//! A larger tile takes in a constant offset, or the `MOVE` to a temporary above it:
//!
//! ```before
//! int f(int a[]) { return a[3] + a[1000]; }
//! ```
//! ```after
//! function f(a)
//! LABEL L1
//!   MOVE(
//!     TEMP %RV,
//!     BINOP(PLUS,
//!       MEM(BINOP(PLUS, TEMP a, CONST 12)),
//!       MEM(BINOP(PLUS, TEMP a, CONST 4000))))
//!     both methods, cost 6:
//!       lw %1, 12(a)              # MEM(BINOP(PLUS, _, CONST))
//!       li %2, 4000               # CONST
//!       add %3, a, %2             # BINOP(PLUS, _, _)
//!       lw %4, 0(%3)              # MEM(_)
//!       add %RV, %1, %4           # MOVE(TEMP, BINOP(PLUS, _, _))
//! LABEL done
//! total cost: 6 by maximal munch, 6 by dynamic programming
//! ```

use smol_str::format_smolstr;

use super::instruction::{Format, Operand, fits_12_bits};
use super::tile::{Tile, Value};
use crate::ir::{Access, BinaryOp, Const, Test, Type};
use crate::tree::language::{Cjump, Exp, ExpKind, Label, StmKind, Temp};
use crate::tree::nodes::{Node, Position, Preorder};

pub(super) struct Matcher<'a> {
    pub(super) tree: &'a Preorder<'a>,
    pub(super) word: Type,
}

/// A way to write the address of a `MEM` as `offset(base)`.
struct AddressMode {
    /// The `MEM`, and the nodes below it that the mode takes in.
    covered: Vec<Position>,
    base: Position,
    offset: i64,
}

/// An operator with a constant operand.
pub(super) struct WithConstant {
    /// The operator and the `CONST`.
    pub(super) covered: [Position; 2],
    pub(super) other: Position,
    pub(super) constant: i64,
}

impl Matcher<'_> {
    /// The tiles whose root is this node.
    pub(super) fn tiles(&self, at: Position) -> Vec<Tile> {
        match self.tree[at] {
            Node::Stm(stm) => self.statement(at, &stm.kind),
            Node::Exp(exp) => self.expression(at, exp),
        }
    }

    fn statement(&self, at: Position, kind: &StmKind) -> Vec<Tile> {
        let tile = Tile::covering(&[at]);

        match kind {
            StmKind::Move(destination, _) => match destination.kind {
                ExpKind::Temp(temp) => self.moves(at, temp, destination.ty),
                ExpKind::Mem(access, _) => self.stores(at, access),
                _ => unreachable!("a destination is a `TEMP` or a `MEM`"),
            },
            StmKind::Exp(value) if value.is_call() => {
                let mut call = self.call(self.child(at, 0), value, None);
                call.covered.insert(0, at);
                vec![call]
            }
            StmKind::Exp(_) => vec![tile],
            StmKind::Jump(target) => vec![tile.then("j", None, [label(*target)])],
            StmKind::Cjump(cjump) => vec![self.branch(at, cjump)],
            StmKind::Label(name) => {
                vec![tile.then("", None, [label(*name)]).in_format(Format::Label)]
            }
            StmKind::Seq(_) => unreachable!("a canonical tree has no `SEQ`"),
        }
    }

    fn expression(&self, at: Position, exp: &Exp) -> Vec<Tile> {
        let tile = Tile::covering(&[at]);

        match &exp.kind {
            ExpKind::Temp(temp) => vec![tile.standing_for(Value::Known(Operand::Temp(*temp)))],
            ExpKind::Const(constant) => vec![self.constant(tile, *constant)],
            ExpKind::Name(name) => {
                let symbol = Value::Known(Operand::Symbol(name.clone()));
                vec![tile.then("la", self.word, [symbol])]
            }
            ExpKind::Binop(op, ..) => self.binop(at, *op, exp.ty),
            ExpKind::Unop(op, operand) => vec![self.unop(at, *op, operand.ty, exp.ty)],
            ExpKind::Mem(access, _) => self.loads(at, *access),
            ExpKind::Call { .. } => vec![self.call(at, exp, Some(exp.ty))],
            ExpKind::Eseq(..) => unreachable!("a canonical tree has no `ESEQ`"),
        }
    }

    pub(super) fn child(&self, at: Position, index: usize) -> Position {
        self.tree.children(at)[index]
    }

    /// The children of a node, each in a register.
    pub(super) fn operands(&self, at: Position) -> Vec<Value> {
        let children = self.tree.children(at).iter();
        children.map(|&child| Value::Subtree(child)).collect()
    }

    /// Matches `BINOP(op, _, CONST)`, and `BINOP(op, CONST, _)` if the order does not matter.
    pub(super) fn with_constant(&self, at: Position, op: BinaryOp) -> Option<WithConstant> {
        let exp = self.tree[at].as_exp()?;
        if !matches!(exp.kind, ExpKind::Binop(found, ..) if found == op) {
            return None;
        }

        let split = |other, constant: Position| {
            Some(WithConstant {
                covered: [at, constant],
                other,
                constant: self.tree[constant].as_exp()?.as_int()?,
            })
        };
        let left = self.child(at, 0);
        let right = self.child(at, 1);
        split(left, right).or_else(|| split(right, left).filter(|_| op.is_commutative()))
    }

    /// A float is built as an integer, and then moved to a float register.
    fn constant(&self, tile: Tile, constant: Const) -> Tile {
        let with_bits = |tile: Tile, ty, bits| {
            tile.then("li", ty, [Value::immediate(Const::new(ty, bits).bits)])
        };
        let single = |tile, bits| {
            with_bits(tile, Type::I32, bits).then("fmv.w.x", Type::F32, [Value::Step(0)])
        };

        match (constant.ty, as_single(constant)) {
            (Type::I32 | Type::I64, _) if constant.bits == 0 => {
                tile.standing_for(Value::Known(Operand::Zero))
            }
            (Type::I32 | Type::I64, _) => with_bits(tile, constant.ty, constant.bits),
            (Type::F32, _) => single(tile, constant.bits),
            (Type::F64, Some(narrow)) => {
                single(tile, narrow.bits).then("fcvt.d.s", Type::F64, [Value::Step(1)])
            }
            (Type::F64, None) => {
                let bits = with_bits(tile, Type::I64, constant.bits);
                bits.then("fmv.d.x", Type::F64, [Value::Step(0)])
            }
        }
    }

    /// `MOVE(TEMP t, e)`. Any instruction that computes `e` can write `t` itself.
    fn moves(&self, at: Position, temp: Temp, ty: Type) -> Vec<Tile> {
        let covered = [at, self.child(at, 0)];
        let value = self.child(at, 1);
        let mnemonic = match ty {
            Type::F32 => "fmv.s",
            Type::F64 => "fmv.d",
            Type::I32 | Type::I64 => "mv",
        };

        let mut tiles = self.tiles(value);
        tiles.retain(|tile| !tile.steps.is_empty());
        for tile in &mut tiles {
            tile.covered = [&covered[..], &tile.covered].concat();
        }

        tiles.push(Tile::covering(&covered).then(mnemonic, ty, [Value::Subtree(value)]));
        for tile in &mut tiles {
            tile.destination = Some(temp);
        }
        tiles
    }

    fn address_modes(&self, mem: Position) -> Vec<AddressMode> {
        let address = self.child(mem, 0);
        let mut modes = vec![AddressMode {
            covered: vec![mem],
            base: address,
            offset: 0,
        }];

        if let Some(sum) = self.with_constant(address, BinaryOp::Add)
            && fits_12_bits(sum.constant)
        {
            modes.push(AddressMode {
                covered: [&[mem][..], &sum.covered].concat(),
                base: sum.other,
                offset: sum.constant,
            });
        }
        modes
    }

    fn loads(&self, at: Position, access: Access) -> Vec<Tile> {
        let mnemonic = match access {
            Access::I8 => "lb",
            Access::U8 => "lbu",
            Access::I16 => "lh",
            Access::U16 => "lhu",
            Access::Whole(Type::I32) => "lw",
            Access::Whole(Type::I64) => "ld",
            Access::Whole(Type::F32) => "flw",
            Access::Whole(Type::F64) => "fld",
        };

        let load = |mode: AddressMode| {
            let inputs = [Value::Subtree(mode.base), Value::immediate(mode.offset)];
            let tile = Tile::covering(&mode.covered).then(mnemonic, access.ty(), inputs);
            tile.in_format(Format::Memory)
        };
        self.address_modes(at).into_iter().map(load).collect()
    }

    fn stores(&self, at: Position, access: Access) -> Vec<Tile> {
        let mnemonic = match access {
            Access::I8 | Access::U8 => "sb",
            Access::I16 | Access::U16 => "sh",
            Access::Whole(Type::I32) => "sw",
            Access::Whole(Type::I64) => "sd",
            Access::Whole(Type::F32) => "fsw",
            Access::Whole(Type::F64) => "fsd",
        };

        let store = |mode: AddressMode| {
            let inputs = [
                Value::Subtree(self.child(at, 1)),
                Value::Subtree(mode.base),
                Value::immediate(mode.offset),
            ];
            let tile = Tile::covering(&[&[at][..], &mode.covered].concat());
            tile.then(mnemonic, None, inputs).in_format(Format::Memory)
        };
        let modes = self.address_modes(self.child(at, 0));
        modes.into_iter().map(store).collect()
    }

    /// The false label follows, so the branch names only the true one.
    fn branch(&self, at: Position, cjump: &Cjump) -> Tile {
        let tile = Tile::covering(&[at]);
        let target = label(cjump.if_true);
        let mut inputs = self.operands(at);
        if !cjump.left.ty.is_float() {
            inputs.push(target);
            return tile.then(branch_mnemonic(cjump.test), None, inputs);
        }

        // A comparison of floats gives 0 or 1. There is none for `!=`, `>` and `>=`.
        let (relation, branch) = match cjump.test {
            Test::Eq => ("feq", "bne"),
            Test::Ne => ("feq", "beq"),
            Test::Lt | Test::Gt => ("flt", "bne"),
            _ => ("fle", "bne"),
        };
        if matches!(cjump.test, Test::Gt | Test::Ge) {
            inputs.reverse();
        }

        let comparison = format_smolstr!("{relation}.{}", float_letter(cjump.left.ty));
        let outcome = [Value::Step(0), Value::Known(Operand::Zero), target];
        let tile = tile.then(comparison, Type::I32, inputs);
        tile.then(branch, None, outcome)
    }

    fn call(&self, at: Position, call: &Exp, result: Option<Type>) -> Tile {
        let ExpKind::Call { operands, fixed } = &call.kind else {
            unreachable!("it is a call")
        };
        let format = Format::Call {
            argument_types: operands[1..].iter().map(|argument| argument.ty).collect(),
            fixed: *fixed,
        };

        let mut tile = Tile::covering(&[at]);
        let mut inputs = self.operands(at);
        if let ExpKind::Name(function) = &operands[0].kind {
            tile.covered.push(self.child(at, 0));
            inputs[0] = Value::Known(Operand::Symbol(function.clone()));
        }
        tile.then("call", result, inputs).in_format(format)
    }
}

/// The `float` that is exactly equal to a constant.
pub(super) fn as_single(constant: Const) -> Option<Const> {
    let single = Const::float(Type::F32, constant.as_float());
    (Const::float(constant.ty, single.as_float()) == constant).then_some(single)
}

/// How a mnemonic names a floating type.
pub(super) fn float_letter(ty: Type) -> &'static str {
    if ty == Type::F32 { "s" } else { "d" }
}

fn label(label: Label) -> Value {
    Value::Known(Operand::Label(label))
}

fn branch_mnemonic(test: Test) -> &'static str {
    match test {
        Test::Eq => "beq",
        Test::Ne => "bne",
        Test::Lt => "blt",
        Test::Le => "ble",
        Test::Gt => "bgt",
        Test::Ge => "bge",
        Test::LtUnsigned => "bltu",
        Test::LeUnsigned => "bleu",
        Test::GtUnsigned => "bgtu",
        Test::GeUnsigned => "bgeu",
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn example() {
        crate::tree::tests::check_example(file!(), crate::tree::Stage::Tiles);
    }
}
