//! Does the work of a small call of the C library in place: `memcpy`, `memmove` and `memset` of a
//! few bytes, `abs`, and `strlen` of a literal.
//!
//! No access is wider than its address is known to be aligned. Here nothing is known of `p`, so
//! its two bytes are read one by one. Scalar replacement can then keep `half` in a register.
//!
//! ```before
//! function f(p: i64) -> i32 {
//!   slot half, 2 align 2
//! B0:
//!   to: i64 = address [half]
//!   call @memcpy(to, p, 2L)
//!   value = load.u16 [half]
//!   return value
//! }
//! ```
//! ```after
//! function f(p: i64) -> i32 {
//!   slot half, 2 align 2
//! B0:
//!   to: i64 = address [half]
//!   %3 = load.u8 [p]
//!   %4 = load.u8 [p + 1]
//!   %5 = shl %4, 8
//!   %6 = or %3, %5
//!   store.u16 [half], %6
//!   value = load.u16 [half]
//!   return value
//! }
//! ```

use cranelift_entity::SecondaryMap;
use glassc_hir::Goal;

use crate::ir::{
    Access, Address, Base, BinaryOp, Call, Callee, Function, Inst, Op, Operand, Reg, Type, UnaryOp,
};
use crate::opt::facts::library::LibraryFunction;
use crate::opt::facts::program::Program;
use crate::opt::rewrite::emitter::Emitter;
use crate::opt::{Context, Pass};

pub(crate) const LIBRARY_CALLS: Pass = Pass::new("library-calls", run);

fn run(function: &mut Function, context: &mut Context<'_>) {
    let program = context.program;
    let is_known = |inst: &Inst| known_call(&inst.op, function, program).is_some();
    if !function.insts().any(is_known) {
        return;
    }

    let expander = Expander {
        addresses: fixed_addresses(function),
        most_accesses: most_accesses(context.goal()),
        program,
    };
    for block in function.blocks.keys() {
        let insts = std::mem::take(&mut function.blocks[block].insts);
        let mut code = Emitter::new(function, function.origin);

        for Inst { op, origin } in insts {
            code.origin = origin;
            let Some(src) = expander.expand(&mut code, &op) else {
                code.push(op);
                continue;
            };

            context.remark(origin, "done without a call");
            if let &[dst] = op.defs() {
                code.push(Op::Copy { dst, src });
            }
        }
        code.append_to(block);
    }
}

/// How many loads and stores may take the place of a call.
fn most_accesses(goal: Goal) -> u64 {
    match goal {
        Goal::Speed => 32,
        Goal::Size => 5,
        _ => 16,
    }
}

fn known_call<'a>(
    op: &'a Op,
    function: &Function,
    program: &dyn Program,
) -> Option<(LibraryFunction, &'a Call)> {
    let Op::Call(call) = op else {
        return None;
    };
    let Callee::Direct(global) = call.callee else {
        return None;
    };

    let facts = program.function(&function.globals[global].name)?;
    Some((facts.library?, call))
}

/// The address in each register that points into a slot or a global.
fn fixed_addresses(function: &Function) -> SecondaryMap<Reg, Option<Address>> {
    let mut addresses = SecondaryMap::new();

    for inst in function.insts() {
        if let Op::AddressOf { dst, address } = inst.op
            && !matches!(address.base, Base::Reg(_))
        {
            addresses[dst] = Some(address);
        }
    }
    addresses
}

struct Expander<'a> {
    addresses: SecondaryMap<Reg, Option<Address>>,
    most_accesses: u64,
    program: &'a dyn Program,
}

impl Expander<'_> {
    /// Emits the work of a call and gives its result, unless the call should stay.
    fn expand(&self, code: &mut Emitter<'_>, op: &Op) -> Option<Operand> {
        use LibraryFunction::{Abs, Memcpy, Memmove, Memset, Strlen};

        // The program may have declared the name with other types.
        let (callee, call) = known_call(op, code.function, self.program)?;
        let first = *call.arguments.first()?;
        let ty = code.function.type_of(first);
        let returns_same_type = |&result: &Reg| code.function.regs[result].ty == ty;
        if ty.is_float() || call.results.len() > 1 || !call.results.iter().all(returns_same_type) {
            return None;
        }

        match (callee, &call.arguments[..]) {
            (Abs, [_]) => return Some(absolute_value(code, first)),
            (Strlen, [_]) => return self.length_of_literal(code.function, first),
            (Memcpy | Memmove, &[to, from, size]) => {
                let to = self.buffer(code.function, to, size)?;
                let from = self.buffer(code.function, from, size)?;
                self.copy(code, to, from, callee)?;
            }
            (Memset, &[to, byte, size]) => {
                let to = self.buffer(code.function, to, size)?;
                self.fill(code, to, byte.as_int()? as u8)?;
            }
            _ => return None,
        }
        Some(first)
    }

    fn length_of_literal(&self, function: &Function, pointer: Operand) -> Option<Operand> {
        let address = self.addresses[pointer.as_reg()?]?;
        let Base::Global(global) = address.base else {
            return None;
        };

        let bytes = function.globals[global].bytes.as_ref()?;
        let rest = bytes.get(usize::try_from(address.offset).ok()?..)?;
        let length = rest.iter().position(|&byte| byte == 0)?;
        Some(Operand::int(function.type_of(pointer), length as i64))
    }

    /// `None` unless the size is a small constant.
    fn buffer(&self, function: &Function, pointer: Operand, size: Operand) -> Option<Buffer> {
        let word = Type::word(function.target);
        let size = u64::try_from(size.as_int()?).ok()?;
        let is_small = (1..=self.most_accesses * word.bytes()).contains(&size);
        if !is_small || function.type_of(pointer) != word {
            return None;
        }

        let pointer = pointer.as_reg()?;
        let start = self.addresses[pointer].unwrap_or(Address::new(Base::Reg(pointer)));
        start.offset.checked_add(size as i32)?;

        let object_align = match start.base {
            Base::Slot(slot) => function.slots[slot].align,
            Base::Global(global) if function.globals[global].is_defined => {
                let object = self.program.object(&function.globals[global].name);
                object.map_or(1, |object| object.align)
            }
            _ => 1,
        };
        let align = 1 << (object_align | start.offset as u64 | word.bytes()).trailing_zeros();
        Some(Buffer { start, size, align })
    }

    fn copy(
        &self,
        code: &mut Emitter<'_>,
        to: Buffer,
        from: Buffer,
        callee: LibraryFunction,
    ) -> Option<()> {
        // A copy to or from a whole scalar, as in `memcpy(&word, p, 4)`.
        let size = to.size;
        let is_scalar = size.is_power_of_two() && size <= to.align.max(from.align);
        if is_scalar && to.chunks().count() + from.chunks().count() <= self.most_accesses as usize {
            let value = from.load(code);
            to.store(code, value);
            return Some(());
        }

        let align = to.align.min(from.align);
        let accesses = 2 * Buffer { align, ..to }.chunks().count() as u64;
        if callee == LibraryFunction::Memmove || accesses > self.most_accesses {
            return None;
        }
        code.push(Op::CopyMemory {
            to: to.start,
            from: from.start,
            size,
            align: align as u8,
        });
        Some(())
    }

    fn fill(&self, code: &mut Emitter<'_>, to: Buffer, byte: u8) -> Option<()> {
        if to.chunks().count() as u64 > self.most_accesses {
            return None;
        }

        if byte == 0 {
            code.push(Op::Clear {
                address: to.start,
                size: to.size,
                align: to.align as u8,
            });
            return Some(());
        }

        let pattern = i64::from_le_bytes([byte; 8]);
        for chunk in to.chunks() {
            chunk.store(code, Operand::int(chunk.access.ty(), pattern));
        }
        Some(())
    }
}

/// `(x ^ sign) - sign`, where `sign` is 0 or -1.
fn absolute_value(code: &mut Emitter<'_>, x: Operand) -> Operand {
    let sign_bit = code.function.type_of(x).bits() - 1;
    let sign = code.immediate(BinaryOp::Shr, x, sign_bit.into());
    let flipped = code.binary(BinaryOp::Xor, x, sign);
    code.binary(BinaryOp::Sub, flipped, sign)
}

/// The bytes that a call reads or writes through one of its pointers.
#[derive(Clone, Copy)]
struct Buffer {
    start: Address,
    size: u64,
    /// At most a word's.
    align: u64,
}

/// The part of a buffer that one load or store moves.
struct Chunk {
    address: Address,
    access: Access,
    /// How many bits of the buffer come before it.
    shift: i64,
}

impl Buffer {
    fn chunks(self) -> impl Iterator<Item = Chunk> {
        let mut done = 0;

        std::iter::from_fn(move || {
            let access = match (self.size - done).min(self.align) {
                0 => return None,
                1 => Access::U8,
                2 | 3 => Access::U16,
                4..8 => Access::Whole(Type::I32),
                _ => Access::Whole(Type::I64),
            };
            let mut address = self.start;
            address.offset += done as i32;
            let shift = 8 * done as i64;

            done += access.bytes();
            Some(Chunk {
                address,
                access,
                shift,
            })
        })
    }

    /// Reads 1, 2, 4 or 8 bytes as one little-endian integer.
    fn load(self, code: &mut Emitter<'_>) -> Operand {
        let ty = if self.size == 8 { Type::I64 } else { Type::I32 };
        let mut whole = Operand::int(ty, 0);

        for chunk in self.chunks() {
            let mut part = code.compute(chunk.access.ty(), |dst| Op::Load {
                dst,
                access: chunk.access,
                address: chunk.address,
                volatile: false,
            });
            if chunk.access.ty() != ty {
                part = code.unary(UnaryOp::ZeroExtend, part, ty);
            }

            let placed = code.immediate(BinaryOp::Shl, part, chunk.shift);
            whole = code.binary(BinaryOp::Or, whole, placed);
        }
        whole
    }

    /// The opposite of [`Self::load`].
    fn store(self, code: &mut Emitter<'_>, whole: Operand) {
        for chunk in self.chunks() {
            let mut part = code.immediate(BinaryOp::ShrUnsigned, whole, chunk.shift);
            if chunk.access.ty() != code.function.type_of(whole) {
                part = code.unary(UnaryOp::Truncate, part, Type::I32);
            }
            chunk.store(code, part);
        }
    }
}

impl Chunk {
    fn store(&self, code: &mut Emitter<'_>, value: Operand) {
        code.push(Op::Store {
            value,
            access: self.access,
            address: self.address,
            volatile: false,
        });
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::LIBRARY_CALLS;
    use crate::opt::testing::{check, check_prevented};

    const COPY: &str = "
        function f(p: i64, q: i64, n: i64) {
        B0:
          call @memcpy(p, q, 6L)
          return
        }";

    #[test]
    fn only_a_small_constant_size_is_copied_in_place() {
        check_prevented(LIBRARY_CALLS, COPY, "6L", "n");
        check_prevented(LIBRARY_CALLS, COPY, "6L", "100L");
    }

    #[test]
    fn buffers_that_may_overlap_keep_their_call() {
        check_prevented(LIBRARY_CALLS, COPY, "memcpy", "memmove");
    }

    #[test]
    fn a_function_of_the_file_is_not_the_library() {
        let own = "}\nfunction memcpy(p: i64, q: i64, n: i64) {\nB0:\nreturn\n}";
        check_prevented(LIBRARY_CALLS, COPY, "}", own);
    }

    #[test]
    fn the_offset_limits_the_alignment() {
        check(
            LIBRARY_CALLS,
            "function f() -> i64 {
              slot buffer, 16 align 8
            B0:
              p: i64 = address [buffer + 2]
              same: i64 = call @memset(p, 257, 5L)
              return same
            }",
            expect![[r#"
                function f() -> i64 {
                  slot buffer, 16 align 8
                B0:
                  p: i64 = address [buffer + 2]
                  store.u16 [buffer + 2], 16843009
                  store.u16 [buffer + 4], 16843009
                  store.u8 [buffer + 6], 16843009
                  same: i64 = p
                  return same
                }
            "#]],
        );
    }
}
