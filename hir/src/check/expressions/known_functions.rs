//! The library functions that a compiler knows without a header.
//!
//! Their types serve a call that has no declaration, and a call such as `__builtin_memcpy(...)`.
//! A few of them are also folded: `__builtin_strlen("abc")` is the constant 3.

use glassc_syntax::Name;

use crate::check::Checker;
use crate::ty::{Qualifiers, Types};
use crate::typed::{AddressBase, ExprId, ExprKind};
use crate::{
    FloatKind, IntKind, Linked, NodeId, Parameter, Signature, Symbol, SymbolKind, Ty, Value,
};

/// The types that the known functions take and return.
#[derive(Clone, Copy)]
enum Known {
    Void,
    Int,
    Unsigned,
    Long,
    LongLong,
    /// `unsigned long long`
    U64,
    /// `size_t`
    Size,
    Float,
    Double,
    LongDouble,
    /// `void *`
    Ptr,
    /// `const void *`
    ConstPtr,
    /// `char *`
    Str,
    /// `const char *`
    ConstStr,
}

impl Checker<'_> {
    /// The function that a call of an undeclared name means. If it is not known, it is `int f()`.
    pub(super) fn implicit_function(&self, name: &str) -> Symbol {
        let signature = self.known_signature(name).unwrap_or_else(|| Signature {
            result: self.types.int(),
            parameters: Vec::new(),
            variadic: false,
            is_prototype: false,
        });
        let linked = Linked {
            never_returns: never_returns(name),
            ..Linked::external(name.into())
        };

        let kind = SymbolKind::Function(linked);
        Symbol::new(Name::from(name), kind, Ty::function(signature))
    }

    pub(super) fn known_signature(&self, name: &str) -> Option<Signature> {
        let (parameters, result) = prototype(name)?;
        let parameter = |known: &Known| Parameter {
            name: None,
            ty: known.ty(&self.types),
        };

        Some(Signature {
            result: result.ty(&self.types),
            parameters: parameters.iter().map(parameter).collect(),
            variadic: matches!(name, "printf" | "sprintf" | "snprintf" | "scanf"),
            is_prototype: true,
        })
    }

    /// A call of the known function `name`, whatever that name means in the program.
    pub(super) fn call_known(
        &mut self,
        name: &str,
        arguments: Vec<ExprId>,
        node: NodeId,
    ) -> ExprId {
        let symbol = self.implicit_function(name);
        let ty = symbol.ty.clone();
        let id = self.add_symbol(symbol);
        let function = self.add(ExprKind::Global(id), ty, node);
        let callee = self.decayed(function);

        let call = self.apply(callee, arguments, node);
        self.fold(call, self.known_result(name, call));
        call
    }

    /// The value of a call of a known function, if its argument is a constant.
    pub(super) fn known_result(&self, name: &str, call: ExprId) -> Option<Value> {
        let ExprKind::Call { arguments, .. } = &self.body[call].kind else {
            return None;
        };
        let argument = *arguments.first()?;

        // The program may have declared the name with another type.
        let result = &self.body[call].ty;
        if !result.matches(&self.known_signature(name)?.result) {
            return None;
        }
        if name == "strlen" {
            return self.string_length(argument);
        }

        let bits = self.body.constant(argument)?.bits(&self.body[argument].ty) as u64;
        let bits = match name {
            "__popcountdi2" => bits.count_ones().into(),
            "__clzdi2" => bits.leading_zeros().into(),
            "__ctzdi2" => bits.trailing_zeros().into(),
            "__popcountsi2" => (bits as u32).count_ones().into(),
            "__clzsi2" => (bits as u32).leading_zeros().into(),
            "__ctzsi2" => (bits as u32).trailing_zeros().into(),
            "__bswapsi2" => (bits as u32).swap_bytes().into(),
            "__bswapdi2" => bits.swap_bytes(),
            "abs" | "labs" | "llabs" => (bits as i64).unsigned_abs(),
            // These clear the sign bit.
            "fabs" => bits & !(1 << 63),
            "fabsf" => bits & !(1 << 31),
            _ => return None,
        };
        Some(Value::from_bits(bits.into(), result))
    }

    /// `strlen(pointer)`, if it points into a string literal.
    fn string_length(&self, pointer: ExprId) -> Option<Value> {
        let address = self.static_address(pointer)?;
        let Some(AddressBase::String(bytes)) = address.base else {
            return None;
        };

        let rest = bytes.get(usize::try_from(address.offset).ok()?..)?;
        let length = rest.iter().position(|&byte| byte == 0)?;
        Some(Value::Int(length as i128))
    }
}

pub(super) fn exists(name: &str) -> bool {
    prototype(name).is_some()
}

/// Whether the C standard says that the function never returns.
pub(crate) fn never_returns(name: &str) -> bool {
    matches!(name, "abort" | "exit" | "_Exit" | "quick_exit" | "longjmp")
}

/// The parameters and the result of a known function.
fn prototype(name: &str) -> Option<(&'static [Known], Known)> {
    use Known::*;

    Some(match name {
        "abort" => (&[], Void),
        "exit" => (&[Int], Void),
        "malloc" => (&[Size], Ptr),
        "calloc" => (&[Size, Size], Ptr),
        "realloc" => (&[Ptr, Size], Ptr),
        "free" => (&[Ptr], Void),
        "abs" => (&[Int], Int),
        "labs" => (&[Long], Long),
        "llabs" => (&[LongLong], LongLong),

        "fabs" | "sqrt" | "sin" | "cos" | "floor" | "ceil" | "trunc" | "round" | "exp" | "log" => {
            (&[Double], Double)
        }
        "fabsf" | "sqrtf" | "floorf" | "ceilf" => (&[Float], Float),
        "fabsl" | "sqrtl" => (&[LongDouble], LongDouble),
        "pow" | "copysign" | "fmin" | "fmax" | "fmod" => (&[Double, Double], Double),
        "copysignf" | "fminf" | "fmaxf" => (&[Float, Float], Float),
        "fma" => (&[Double, Double, Double], Double),
        "fmaf" => (&[Float, Float, Float], Float),
        "__signbit" => (&[Double], Int),

        "memcpy" | "memmove" => (&[Ptr, ConstPtr, Size], Ptr),
        "memset" => (&[Ptr, Int, Size], Ptr),
        "memcmp" => (&[ConstPtr, ConstPtr, Size], Int),
        "memchr" => (&[ConstPtr, Int, Size], Ptr),
        "strlen" => (&[ConstStr], Size),
        "strnlen" => (&[ConstStr, Size], Size),
        "strspn" | "strcspn" => (&[ConstStr, ConstStr], Size),
        "strstr" | "strpbrk" => (&[ConstStr, ConstStr], Str),
        "strcpy" | "strcat" => (&[Str, ConstStr], Str),
        "strncpy" | "strncat" => (&[Str, ConstStr, Size], Str),
        "strcmp" => (&[ConstStr, ConstStr], Int),
        "strncmp" => (&[ConstStr, ConstStr, Size], Int),
        "strchr" | "strrchr" => (&[ConstStr, Int], Str),

        "putchar" => (&[Int], Int),
        "printf" | "scanf" | "puts" => (&[ConstStr], Int),
        "sprintf" => (&[Str, ConstStr], Int),
        "snprintf" => (&[Str, Size, ConstStr], Int),

        // These are in libgcc.
        "__popcountdi2" | "__clzdi2" | "__ctzdi2" => (&[U64], Int),
        "__popcountsi2" | "__clzsi2" | "__ctzsi2" => (&[Unsigned], Int),
        "__bswapsi2" => (&[Unsigned], Unsigned),
        "__bswapdi2" => (&[U64], U64),
        _ => return None,
    })
}

impl Known {
    fn ty(self, types: &Types) -> Ty {
        let constant = Qualifiers::CONST;

        match self {
            Self::Void => types.void.clone(),
            Self::Int => types.int(),
            Self::Unsigned => types.integer(IntKind::Unsigned),
            Self::Long => types.integer(IntKind::Long),
            Self::LongLong => types.integer(IntKind::LongLong),
            Self::U64 => types.integer(IntKind::UnsignedLongLong),
            Self::Size => types.size(),
            Self::Float => types.float(FloatKind::Float),
            Self::Double => types.float(FloatKind::Double),
            Self::LongDouble => types.float(FloatKind::LongDouble),
            Self::Ptr => types.pointer(&types.void),
            Self::ConstPtr => types.pointer(&types.void.qualified(constant)),
            Self::Str => types.pointer(&types.integer(IntKind::Char)),
            Self::ConstStr => types.pointer(&types.integer(IntKind::Char).qualified(constant)),
        }
    }
}
