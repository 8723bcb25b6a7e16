//! How types, operators and constants are written.

use std::fmt;

use crate::ir::{Access, BinaryOp, Const, Test, Type, UnaryOp};

/// Gives an enum a table of spellings, for printing and for parsing.
macro_rules! spellings {
    ($ty:ident: $($variant:ident $text:literal)*) => {
        impl $ty {
            pub fn spelling(self) -> &'static str {
                match self { $(Self::$variant => $text),* }
            }

            pub(in crate::ir) fn spelled(text: &str) -> Option<Self> {
                match text { $($text => Some(Self::$variant),)* _ => None }
            }
        }

        impl fmt::Display for $ty {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(self.spelling())
            }
        }
    };
}

spellings! {
    Type:
    I32 "i32"
    I64 "i64"
    F32 "f32"
    F64 "f64"
}

spellings! {
    Test:
    Eq "=="
    Ne "!="
    Lt "<"
    Le "<="
    Gt ">"
    Ge ">="
    LtUnsigned "<u"
    LeUnsigned "<=u"
    GtUnsigned ">u"
    GeUnsigned ">=u"
}

spellings! {
    UnaryOp:
    Neg "neg"
    Not "not"
    SignExtend8 "sext8"
    SignExtend16 "sext16"
    SignExtend "sext"
    ZeroExtend "zext"
    Truncate "trunc"
    SignedToFloat "itof"
    UnsignedToFloat "utof"
    FloatToSigned "ftoi"
    FloatToUnsigned "ftou"
    FloatToFloat "ftof"
    Reinterpret "bits"
}

spellings! {
    BinaryOp:
    Add "add"
    Sub "sub"
    Mul "mul"
    Div "div"
    DivUnsigned "divu"
    Rem "rem"
    RemUnsigned "remu"
    MulHigh "mulh"
    MulHighUnsigned "mulhu"
    And "and"
    Or "or"
    Xor "xor"
    Shl "shl"
    Shr "shr"
    ShrUnsigned "shru"
    Offset "offset"
}

impl Access {
    pub(in crate::ir) fn suffix(self) -> &'static str {
        match self {
            Self::I8 => ".i8",
            Self::U8 => ".u8",
            Self::I16 => ".i16",
            Self::U16 => ".u16",
            Self::Whole(_) => "",
        }
    }
}

impl fmt::Display for Const {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.ty {
            Type::I32 => write!(f, "{}", self.bits),
            Type::I64 => write!(f, "{}L", self.bits),
            ty if !self.as_float().is_finite() => write!(f, "0x{:x}.{ty}", self.bits),
            Type::F32 => write!(f, "{:?}f", self.as_float() as f32),
            Type::F64 => write!(f, "{:?}", self.as_float()),
        }
    }
}
