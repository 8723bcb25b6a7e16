//! Integer arithmetic and comparisons, on 64-bit registers.
//!
//! RV32 needs no arithmetic of its own. Its values are kept sign-extended, so its `add` is RV64's
//! `addw`, and its `and` and `sltu` are RV64's.

/// Each is named for its instruction. A name with `32` is the form that only RV32 has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum IntegerOp {
    Add,
    Addw,
    Sub,
    Subw,
    And,
    Or,
    Xor,
    Sll,
    Sllw,
    Srl,
    Srlw,
    Sra,
    Sraw,
    Slt,
    Sltu,

    // M
    Mul,
    Mulw,
    Mulh,
    Mulhsu,
    Mulhu,
    Mulh32,
    Mulhsu32,
    Mulhu32,
    Div,
    Divu,
    Divw,
    Divuw,
    Rem,
    Remu,
    Remw,
    Remuw,

    // Zba
    Sh1add,
    Sh2add,
    Sh3add,
    Sh1add32,
    Sh2add32,
    Sh3add32,
    AddUw,
    Sh1addUw,
    Sh2addUw,
    Sh3addUw,
    SlliUw,

    // Zbb
    Andn,
    Orn,
    Xnor,
    Clz,
    Clzw,
    Ctz,
    Ctzw,
    Cpop,
    Cpopw,
    Max,
    Maxu,
    Min,
    Minu,
    SextB,
    SextH,
    ZextH,
    Rol,
    Rolw,
    Ror,
    Rorw,
    OrcB,
    OrcB32,
    Rev8,
    Rev832,
}

impl IntegerOp {
    #[inline(always)]
    pub(super) fn apply(self, a: u64, b: u64) -> u64 {
        let [signed_a, signed_b] = [a as i64, b as i64];
        let [low_a, low_b] = [a as u32, b as u32];

        match self {
            Self::Add => a.wrapping_add(b),
            Self::Addw => word(a.wrapping_add(b)),
            Self::Sub => a.wrapping_sub(b),
            Self::Subw => word(a.wrapping_sub(b)),
            Self::And => a & b,
            Self::Or => a | b,
            Self::Xor => a ^ b,
            Self::Sll => a.wrapping_shl(low_b),
            Self::Sllw => word(low_a.wrapping_shl(low_b).into()),
            Self::Srl => a.wrapping_shr(low_b),
            Self::Srlw => word(low_a.wrapping_shr(low_b).into()),
            Self::Sra => signed_a.wrapping_shr(low_b) as u64,
            Self::Sraw => (a as i32).wrapping_shr(low_b) as u64,
            Self::Slt => (signed_a < signed_b).into(),
            Self::Sltu => (a < b).into(),

            Self::Mul => a.wrapping_mul(b),
            Self::Mulw => word(a.wrapping_mul(b)),
            Self::Mulh => upper_half(signed_a.into(), signed_b.into()),
            Self::Mulhsu => upper_half(signed_a.into(), b.into()),
            Self::Mulhu => upper_half(a.into(), b.into()),
            Self::Mulh32 => word(a.wrapping_mul(b) >> 32),
            Self::Mulhsu32 => word(a.wrapping_mul(low_b.into()) >> 32),
            Self::Mulhu32 => word(u64::from(low_a).wrapping_mul(low_b.into()) >> 32),

            // A division by zero does not trap. It gives all ones, and the dividend remains.
            Self::Div if b == 0 => u64::MAX,
            Self::Div => signed_a.wrapping_div(signed_b) as u64,
            Self::Divw if low_b == 0 => u64::MAX,
            Self::Divw => (a as i32).wrapping_div(b as i32) as u64,
            Self::Divu => a.checked_div(b).unwrap_or(u64::MAX),
            Self::Divuw => word(low_a.checked_div(low_b).unwrap_or(u32::MAX).into()),
            Self::Rem if b == 0 => a,
            Self::Rem => signed_a.wrapping_rem(signed_b) as u64,
            Self::Remw if low_b == 0 => word(a),
            Self::Remw => (a as i32).wrapping_rem(b as i32) as u64,
            Self::Remu => a.checked_rem(b).unwrap_or(a),
            Self::Remuw => word(low_a.checked_rem(low_b).unwrap_or(low_a).into()),

            Self::Sh1add => b.wrapping_add(a << 1),
            Self::Sh2add => b.wrapping_add(a << 2),
            Self::Sh3add => b.wrapping_add(a << 3),
            Self::Sh1add32 => word(b.wrapping_add(a << 1)),
            Self::Sh2add32 => word(b.wrapping_add(a << 2)),
            Self::Sh3add32 => word(b.wrapping_add(a << 3)),
            Self::AddUw => b.wrapping_add(low_a.into()),
            Self::Sh1addUw => b.wrapping_add(u64::from(low_a) << 1),
            Self::Sh2addUw => b.wrapping_add(u64::from(low_a) << 2),
            Self::Sh3addUw => b.wrapping_add(u64::from(low_a) << 3),
            Self::SlliUw => u64::from(low_a).wrapping_shl(low_b),

            Self::Andn => a & !b,
            Self::Orn => a | !b,
            Self::Xnor => !(a ^ b),
            Self::Clz => a.leading_zeros().into(),
            Self::Clzw => low_a.leading_zeros().into(),
            Self::Ctz => a.trailing_zeros().into(),
            Self::Ctzw => low_a.trailing_zeros().into(),
            Self::Cpop => a.count_ones().into(),
            Self::Cpopw => low_a.count_ones().into(),
            Self::Max => signed_a.max(signed_b) as u64,
            Self::Maxu => a.max(b),
            Self::Min => signed_a.min(signed_b) as u64,
            Self::Minu => a.min(b),
            Self::SextB => a as i8 as u64,
            Self::SextH => a as i16 as u64,
            Self::ZextH => (a as u16).into(),
            Self::Rol => a.rotate_left(low_b),
            Self::Rolw => word(low_a.rotate_left(low_b).into()),
            Self::Ror => a.rotate_right(low_b),
            Self::Rorw => word(low_a.rotate_right(low_b).into()),
            Self::OrcB => fill_bytes(a),
            Self::OrcB32 => word(fill_bytes(a)),
            Self::Rev8 => a.swap_bytes(),
            Self::Rev832 => word(low_a.swap_bytes().into()),
        }
    }

    /// What does on RV32 what this does on RV64.
    pub(super) fn on_rv32(self) -> Self {
        match self {
            Self::Add => Self::Addw,
            Self::Sub => Self::Subw,
            Self::Sll => Self::Sllw,
            Self::Srl => Self::Srlw,
            Self::Sra => Self::Sraw,
            Self::Mul => Self::Mulw,
            Self::Mulh => Self::Mulh32,
            Self::Mulhsu => Self::Mulhsu32,
            Self::Mulhu => Self::Mulhu32,
            Self::Div => Self::Divw,
            Self::Divu => Self::Divuw,
            Self::Rem => Self::Remw,
            Self::Remu => Self::Remuw,
            Self::Sh1add => Self::Sh1add32,
            Self::Sh2add => Self::Sh2add32,
            Self::Sh3add => Self::Sh3add32,
            Self::Clz => Self::Clzw,
            Self::Ctz => Self::Ctzw,
            Self::Cpop => Self::Cpopw,
            Self::Rol => Self::Rolw,
            Self::Ror => Self::Rorw,
            Self::OrcB => Self::OrcB32,
            Self::Rev8 => Self::Rev832,
            same => same,
        }
    }

    pub(super) fn is_product(self) -> bool {
        use IntegerOp::*;
        matches!(
            self,
            Mul | Mulw | Mulh | Mulhsu | Mulhu | Mulh32 | Mulhsu32 | Mulhu32
        )
    }

    pub(super) fn is_division(self) -> bool {
        use IntegerOp::*;
        matches!(self, Div | Divu | Divw | Divuw | Rem | Remu | Remw | Remuw)
    }
}

/// The lower half, sign-extended.
#[inline(always)]
pub(super) fn word(bits: u64) -> u64 {
    bits as i32 as u64
}

fn upper_half(a: i128, b: i128) -> u64 {
    (a.wrapping_mul(b) >> 64) as u64
}

/// Sets all the bits of each byte that is not zero.
fn fill_bytes(bits: u64) -> u64 {
    let filled = |byte| if byte == 0 { 0 } else { u8::MAX };
    u64::from_le_bytes(bits.to_le_bytes().map(filled))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Condition {
    Eq,
    Ne,
    Lt,
    Ge,
    Ltu,
    Geu,
}

impl Condition {
    #[inline(always)]
    pub(super) fn holds(self, a: u64, b: u64) -> bool {
        match self {
            Self::Eq => a == b,
            Self::Ne => a != b,
            Self::Lt => (a as i64) < b as i64,
            Self::Ge => a as i64 >= b as i64,
            Self::Ltu => a < b,
            Self::Geu => a >= b,
        }
    }
}
