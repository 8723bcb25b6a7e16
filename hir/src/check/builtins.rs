//! gcc's builtin functions, and the library functions whose types a compiler knows without a header.

use glassc_syntax::Name;

use super::addresses::StaticAddress;
use super::conversions::Use;
use super::{Checker, count};
use crate::surface::{self, TypeName};
use crate::ty::Qualifiers;
use crate::typed::{AddressBase, BinaryOp, ExprId, ExprKind};
use crate::{
    Code, FloatKind, IntKind, Linked, NodeId, Parameter, Role, Signature, Symbol, SymbolKind, Ty,
    Value,
};

/// The result's letter, then one for each parameter: `v`oid, `i`nt, `u`nsigned, `l`ong, `q` for
/// `unsigned long long`, `z` for `size_t`, `f`loat, `d`ouble, `p` for `void *`, `k` for `const void *`,
/// `c` for `char *`, `s` for `const char *`, and `.` for more.
const KNOWN_FUNCTIONS: &[(&str, &str)] = &[
    ("abort", "v"),
    ("exit", "vi"),
    ("malloc", "pz"),
    ("calloc", "pzz"),
    ("realloc", "ppz"),
    ("free", "vp"),
    ("abs", "ii"),
    ("labs", "ll"),
    ("fabs", "dd"),
    ("fabsf", "ff"),
    ("sqrt", "dd"),
    ("sqrtf", "ff"),
    ("pow", "ddd"),
    ("sin", "dd"),
    ("cos", "dd"),
    ("floor", "dd"),
    ("ceil", "dd"),
    ("copysign", "ddd"),
    ("memcpy", "ppkz"),
    ("memmove", "ppkz"),
    ("memset", "ppiz"),
    ("memcmp", "ikkz"),
    ("memchr", "pkiz"),
    ("strlen", "zs"),
    ("strcpy", "ccs"),
    ("strncpy", "ccsz"),
    ("strcat", "ccs"),
    ("strcmp", "iss"),
    ("strncmp", "issz"),
    ("strchr", "csi"),
    ("strrchr", "csi"),
    ("printf", "is."),
    ("sprintf", "ics."),
    ("snprintf", "iczs."),
    ("scanf", "is."),
    ("puts", "is"),
    ("__signbit", "id"),
    ("__popcountdi2", "iq"),
    ("__clzdi2", "iq"),
    ("__ctzdi2", "iq"),
    ("__bswapsi2", "uu"),
    ("__bswapdi2", "qq"),
];

/// Whether the C standard says that the function never returns.
pub(super) fn never_returns(name: &str) -> bool {
    matches!(name, "abort" | "exit" | "_Exit" | "quick_exit" | "longjmp")
}

impl Checker<'_> {
    fn known_signature(&self, name: &str) -> Option<Signature> {
        let (_, letters) = KNOWN_FUNCTIONS.iter().find(|(known, _)| *known == name)?;
        let (types, constant) = (
            &self.types,
            Qualifiers {
                is_const: true,
                is_volatile: false,
            },
        );
        let mut parts =
            letters
                .chars()
                .filter(|&letter| letter != '.')
                .map(|letter| match letter {
                    'v' => types.void.clone(),
                    'u' => types.integer(IntKind::Unsigned),
                    'l' => types.integer(IntKind::Long),
                    'q' => types.integer(IntKind::UnsignedLongLong),
                    'z' => types.size(),
                    'f' => types.float(FloatKind::Float),
                    'd' => types.float(FloatKind::Double),
                    'p' => types.pointer(&types.void),
                    'k' => types.pointer(&types.void.qualified(constant)),
                    'c' => types.pointer(&types.integer(IntKind::Char)),
                    's' => types.pointer(&types.integer(IntKind::Char).qualified(constant)),
                    _ => types.int(),
                });
        let (result, variadic) = (parts.next()?, letters.ends_with('.'));
        Some(Signature {
            result,
            parameters: parts.map(|ty| Parameter { name: None, ty }).collect(),
            variadic,
            is_prototype: true,
        })
    }

    /// The function that a call of an undeclared name means.
    pub(super) fn implicit_function(&self, name: &str) -> Symbol {
        let unknown = || Signature {
            result: self.types.int(),
            parameters: Vec::new(),
            variadic: false,
            is_prototype: false,
        };
        let linked = Linked {
            never_returns: never_returns(name),
            ..Linked::external(name.into())
        };
        Symbol::new(
            Name::from(name),
            SymbolKind::Function(linked),
            Ty::function(self.known_signature(name).unwrap_or_else(unknown)),
        )
    }

    fn call_known(&mut self, name: &str, arguments: Vec<ExprId>, node: NodeId) -> ExprId {
        let symbol = self.implicit_function(name);
        let (ty, id) = (symbol.ty.clone(), self.add_symbol(symbol));
        let function = self.add(ExprKind::Global(id), ty, node);
        let callee = self.decayed(function);

        let call = self.apply(callee, arguments, node);
        self.fold(call, self.known_result(name, call));
        call
    }

    /// The value of a call of a builtin whose argument is a constant.
    pub(super) fn known_result(&self, name: &str, call: ExprId) -> Option<Value> {
        let ExprKind::Call { arguments, .. } = &self.body[call].kind else {
            return None;
        };
        let argument = *arguments.first()?;
        let result = &self.body[call].ty;
        if !result.matches(&self.known_signature(name)?.result) {
            return None;
        }

        if name == "strlen" {
            let StaticAddress {
                base: Some(AddressBase::String(bytes)),
                offset,
            } = self.static_address(argument)?
            else {
                return None;
            };
            let rest = bytes.get(usize::try_from(offset).ok()?..)?;
            return Some(Value::Int(rest.iter().position(|&byte| byte == 0)? as i128));
        }

        let bits = self.body.constant(argument)?.bits(&self.body[argument].ty) as u64;
        let bits = match name {
            "__popcountdi2" => bits.count_ones().into(),
            "__clzdi2" => bits.leading_zeros().into(),
            "__ctzdi2" => bits.trailing_zeros().into(),
            "__bswapsi2" => (bits as u32).swap_bytes().into(),
            "__bswapdi2" => bits.swap_bytes(),
            "abs" | "labs" => (bits as i64).unsigned_abs(),
            "fabs" => bits & !(1 << 63),
            "fabsf" => bits & !(1 << 31),
            _ => return None,
        };
        Some(Value::from_bits(bits.into(), result))
    }

    /// A call of `__builtin_` and `name`.
    pub(super) fn builtin(
        &mut self,
        name: &str,
        written: &[surface::Expr],
        node: NodeId,
    ) -> ExprId {
        let void = self.types.void.clone();
        match (name, written) {
            ("va_start", [list, last]) => {
                let list = self.target(list, Role::Write);
                self.expr(last);
                if !self.flow.is_variadic {
                    return self.reject(
                        Code::BadOperand,
                        node,
                        "`va_start` needs a function whose parameters end with `...`",
                    );
                }
                let area = self.add(ExprKind::VariadicArea, self.types.pointer(&void), node);
                let start = self.assign(list, area, node);
                return self.cast(start, &void, node);
            }
            ("va_copy", [to, from]) => {
                let copy = self.assignment(glassc_syntax::SyntaxKind::Eq, to, from, node);
                return self.cast(copy, &void, node);
            }
            ("choose_expr", [test, then, otherwise]) => {
                let (test, then, otherwise) = (
                    self.constant_integer(test, "the condition"),
                    self.expr(then),
                    self.expr(otherwise),
                );
                return test.map_or_else(
                    || self.broken(node),
                    |test| if test != 0 { then } else { otherwise },
                );
            }
            _ => {}
        }
        let arguments: Vec<_> = written
            .iter()
            .map(|argument| self.value(argument))
            .collect();
        let argument = |position| Use::Argument {
            position,
            callee: "this builtin",
            declared: None,
        };
        let float_kind = |suffix: &str| {
            [
                ("f", FloatKind::Float),
                ("", FloatKind::Double),
                ("l", FloatKind::LongDouble),
            ]
            .into_iter()
            .find(|it| it.0 == suffix)
        };
        let special = [
            ("huge_val", Value::infinity()),
            ("inf", Value::infinity()),
            ("nan", Value::nan()),
        ];
        if let Some(((_, kind), value)) = special
            .into_iter()
            .find_map(|(stem, value)| Some((float_kind(name.strip_prefix(stem)?)?, value)))
        {
            return self.add_folded(
                ExprKind::Constant,
                self.types.float(kind),
                node,
                Some(value),
            );
        }
        match (name, &arguments[..]) {
            ("va_end" | "prefetch", [first, ..]) => self.cast(*first, &void, node),
            ("expect", [value, _]) => {
                self.coerce(*value, &self.types.integer(IntKind::Long), argument(0))
            }
            ("constant_p", [value]) => {
                self.integer(self.body.constant(*value).is_some(), self.types.int(), node)
            }
            ("unreachable" | "trap", []) => self.add(ExprKind::Trap, void, node),
            ("alloca", [size]) => {
                let size = self.coerce(*size, &self.types.size(), argument(0));
                self.add(ExprKind::Alloca(size), self.types.pointer(&void), node)
            }
            ("isgreater", &[a, b]) => self.binary(BinaryOp::Greater, a, b, node),
            ("isgreaterequal", &[a, b]) => self.binary(BinaryOp::GreaterOrEqual, a, b, node),
            ("isless", &[a, b]) => self.binary(BinaryOp::Less, a, b, node),
            ("islessequal", &[a, b]) => self.binary(BinaryOp::LessOrEqual, a, b, node),
            ("islessgreater", &[a, b]) => self.any_of(
                [a, b],
                [(BinaryOp::Less, 0, 1), (BinaryOp::Greater, 0, 1)],
                node,
            ),
            ("isunordered", &[a, b]) => self.any_of(
                [a, b],
                [(BinaryOp::NotEqual, 0, 0), (BinaryOp::NotEqual, 1, 1)],
                node,
            ),
            ("isnan", &[a]) => self.any_of([a], [(BinaryOp::NotEqual, 0, 0)], node),
            // A conversion to `double` keeps the sign, even that of a NaN.
            ("signbit" | "signbitf" | "signbitl", [_]) => {
                self.call_known("__signbit", arguments, node)
            }
            ("bswap64", _) => self.call_known("__bswapdi2", arguments, node),
            ("bswap32", _) => self.call_known("__bswapsi2", arguments, node),
            ("bswap16", _) => {
                let (swapped, sixteen) = (
                    self.call_known("__bswapsi2", arguments, node),
                    self.integer(16, self.types.int(), node),
                );
                let shifted = self.binary(BinaryOp::ShiftRight, swapped, sixteen, node);
                self.cast(shifted, &self.types.integer(IntKind::UnsignedShort), node)
            }
            (_, &[value]) if matches!(name.trim_end_matches('l'), "popcount" | "clz" | "ctz") => {
                let stem = name.trim_end_matches('l');
                let ty = self.types.integer(
                    [
                        IntKind::Unsigned,
                        IntKind::UnsignedLong,
                        IntKind::UnsignedLongLong,
                    ][(name.len() - stem.len()).min(2)],
                );
                let value = self.coerce(value, &ty, argument(0));
                let counted = self.call_known(&format!("__{stem}di2"), vec![value], node);
                if stem != "clz" || ty.size() == Some(8) {
                    return counted;
                }
                let surplus = self.integer(32, self.types.int(), node);
                self.binary(BinaryOp::Subtract, counted, surplus, node)
            }
            _ if self.known_signature(name).is_some() => self.call_known(name, arguments, node),
            _ => self.reject(
                Code::Unsupported,
                node,
                format!(
                    "`__builtin_{name}` with {} is not supported",
                    count(written.len(), "argument")
                ),
            ),
        }
    }

    /// Evaluates each value once, and asks whether any of the comparisons between them holds.
    fn any_of<const N: usize, const M: usize>(
        &mut self,
        values: [ExprId; N],
        tests: [(BinaryOp, usize, usize); M],
        node: NodeId,
    ) -> ExprId {
        if values
            .iter()
            .all(|&value| self.body.constant(value).is_some())
        {
            let tests =
                tests.map(|(op, left, right)| self.binary(op, values[left], values[right], node));
            return self.logical(false, tests.into(), node);
        }

        let stored = values.map(|value| self.stored(value, self.ty(value).unqualified()));
        let tests = tests.map(|(op, left, right)| {
            let [left, right] = [stored[left].0, stored[right].0]
                .map(|local| self.add(ExprKind::Local(local), self.body[local].ty.clone(), node));
            self.binary(op, left, right, node)
        });
        let any = self.logical(false, tests.into(), node);
        self.sequence(
            stored
                .iter()
                .map(|(_, store)| *store)
                .chain([any])
                .collect(),
            node,
        )
    }

    pub(super) fn next_argument(
        &mut self,
        list: &surface::Expr,
        ty: &TypeName,
        node: NodeId,
    ) -> ExprId {
        let (list, ty) = (
            self.target(list, Role::Read),
            self.type_name(ty).unqualified(),
        );
        let passed_as = self.argument_promotion(&ty);
        match () {
            () if self.is_broken(list) || ty.is_error() => self.broken(node),
            () if !self.body[list].ty.pointee().is_some_and(Ty::is_void) => self.reject(
                Code::BadOperand,
                self.node(list),
                "`va_arg` needs a `va_list`",
            ),
            () if ty.size().is_none() || ty.is_array() => self.reject(
                Code::IncompleteType,
                node,
                format!("no argument can have the type `{ty}`"),
            ),
            () => {
                if !passed_as.matches(&ty) {
                    self.strict(
                        Code::ArgumentType,
                        node,
                        format!("a `{ty}` arrives as `{passed_as}`; ask `va_arg` for that"),
                    );
                }
                let argument = self.add(ExprKind::NextArgument(list), passed_as, node);
                self.convert(argument, &ty)
            }
        }
    }
}
