//! Parses Koopa IR by recursive descent. Each rule stands above its function.

use glassc_hir::Code;

use super::lexer::{Kind, Lexer, Token};
use super::syntax::{
    Block, Exit, Function, Invocation, Item, Name, Op, Operator, Signature, Statement, Type, Value,
    ValueKind,
};
use super::{Outcome, Span, fail};
use crate::ir::{BinaryOp, Test};

/// Of types, and of the lists in an initialiser.
const MAX_NESTING: usize = 256;
/// As for a variable in C.
const MAX_TYPE_BYTES: u64 = 2047 << 20;

const EXITS: [&str; 3] = ["br", "jump", "ret"];

/// `text = item*`
pub(super) fn items(text: &str) -> Outcome<Vec<Item<'_>>> {
    let mut lexer = Lexer::new(text);
    let mut parser = Parser {
        token: lexer.next_token()?,
        lexer,
        previous: Span { start: 0, end: 0 },
        depth: 0,
    };

    let mut items = Vec::new();
    while parser.token.kind != Kind::End {
        items.push(parser.item()?);
    }
    Ok(items)
}

struct Parser<'t> {
    /// It stands after `token`.
    lexer: Lexer<'t>,
    token: Token<'t>,
    previous: Span,
    depth: usize,
}

// The grammar.
impl<'t> Parser<'t> {
    /// `item = "global" global | "decl" declaration | "fun" function`
    fn item(&mut self) -> Outcome<Item<'t>> {
        if self.eat("global")? {
            self.global()
        } else if self.eat("decl")? {
            self.declaration()
        } else if self.eat("fun")? {
            self.function().map(Item::Function)
        } else {
            self.expected("`fun`, `decl` or `global`")
        }
    }

    /// `global = SYMBOL "=" "alloc" type "," initialiser`
    fn global(&mut self) -> Outcome<Item<'t>> {
        let name = self.name()?;
        self.expect("=")?;
        self.expect("alloc")?;
        let ty = self.ty()?;
        self.expect(",")?;
        let value = self.initialiser()?;
        Ok(Item::Global { name, ty, value })
    }

    /// `declaration = SYMBOL "(" type,* ")" (":" type)?`
    fn declaration(&mut self) -> Outcome<Item<'t>> {
        let name = self.name()?;
        let parameters = self.parenthesised(Self::passed_type)?;
        let result = self.result_type()?;
        Ok(Item::Declaration(name, Signature { parameters, result }))
    }

    /// `function = SYMBOL "(" parameter,* ")" (":" type)? "{" block+ "}"`
    fn function(&mut self) -> Outcome<Function<'t>> {
        let name = self.name()?;
        let parameters = self.parenthesised(Self::parameter)?;
        let result = self.result_type()?;
        self.expect("{")?;

        let mut blocks = Vec::new();
        while blocks.is_empty() || !self.eat("}")? {
            self.check_block_start(blocks.is_empty())?;
            blocks.push(self.block()?);
        }
        Ok(Function {
            name,
            parameters,
            result,
            blocks,
        })
    }

    fn check_block_start(&self, is_first: bool) -> Outcome<()> {
        if self.at_label() {
            Ok(())
        } else if is_first {
            self.expected("a label such as `%entry:`")
        } else if self.token.kind == Kind::End
            || matches!(self.token.text, "fun" | "decl" | "global")
        {
            self.expected("`}`")
        } else {
            let message = "the block has ended with the `br`, `jump` or `ret` above; \
                           leave this out, or start a new block with a label";
            fail(Code::Syntax, self.token.span, message)
        }
    }

    /// `block = SYMBOL ("(" parameter,* ")")? ":" statement* exit`
    fn block(&mut self) -> Outcome<Block<'t>> {
        let label = self.name()?;
        let parameters = self.optionally_parenthesised(Self::parameter)?;
        self.expect(":")?;

        let mut statements = Vec::new();
        while !EXITS.contains(&self.token.text) {
            if self.token.text == "}" || self.at_label() {
                let message = format!(
                    "the block `{}` must end with a `br`, a `jump` or a `ret`",
                    label.text
                );
                return fail(Code::Syntax, label.span, message);
            }
            statements.push(self.statement()?);
        }

        let start = self.token.span;
        let exit = self.exit()?;
        let exit_span = self.span_from(start);
        Ok(Block {
            label,
            parameters,
            statements,
            exit,
            exit_span,
        })
    }

    /// `statement = SYMBOL "=" expression | "store" (value | initialiser) "," SYMBOL | "call" call`
    fn statement(&mut self) -> Outcome<Statement<'t>> {
        let start = self.token.span;
        let mut result = None;

        let op = if self.token.kind == Kind::Symbol {
            result = Some(self.name()?);
            self.expect("=")?;
            self.expression()?
        } else if self.eat("store")? {
            let value = match self.token.kind {
                Kind::Symbol => self.value()?,
                _ => self.initialiser()?,
            };
            self.expect(",")?;
            Op::Store(value, self.name()?)
        } else if self.eat("call")? {
            Op::Call(self.call()?)
        } else {
            return self.expected("an instruction, such as `%0 = add 1, 2`");
        };

        let span = self.span_from(start);
        Ok(Statement { result, op, span })
    }

    /// ```text
    /// expression = "alloc" type | "load" SYMBOL | "call" call
    ///            | ("getptr" | "getelemptr") SYMBOL "," value | OPERATOR value "," value
    /// ```
    fn expression(&mut self) -> Outcome<Op<'t>> {
        if let Some(operator) = operator(self.token.text) {
            self.advance()?;
            let left = self.value()?;
            return Ok(Op::Binary(operator, left, self.second_operand()?));
        }

        if self.eat("alloc")? {
            Ok(Op::Alloc(self.ty()?))
        } else if self.eat("load")? {
            Ok(Op::Load(self.name()?))
        } else if self.eat("call")? {
            Ok(Op::Call(self.call()?))
        } else if self.eat("getptr")? {
            Ok(Op::GetPointer(self.name()?, self.second_operand()?))
        } else if self.eat("getelemptr")? {
            Ok(Op::GetElementPointer(self.name()?, self.second_operand()?))
        } else if matches!(self.token.kind, Kind::Symbol | Kind::Number(_)) {
            let message = format!(
                "Koopa IR has no copy; use `{}` itself, or add 0 to it",
                self.token.text
            );
            fail(Code::Syntax, self.token.span, message)
        } else {
            self.expected("an operation such as `add`, `load` or `call`")
        }
    }

    fn second_operand(&mut self) -> Outcome<Value<'t>> {
        self.expect(",")?;
        self.value()
    }

    /// `call = SYMBOL "(" value,* ")"`
    fn call(&mut self) -> Outcome<Invocation<'t>> {
        let name = self.name()?;
        let arguments = self.parenthesised(Self::value)?;
        Ok(Invocation { name, arguments })
    }

    /// `exit = "br" value "," target "," target | "jump" target | "ret" value?`
    fn exit(&mut self) -> Outcome<Exit<'t>> {
        if self.eat("jump")? {
            return Ok(Exit::Jump(self.target()?));
        }
        if self.eat("ret")? {
            let has_value =
                !self.token.starts_line && self.token.text != "}" && self.token.kind != Kind::End;
            return Ok(Exit::Return(has_value.then(|| self.value()).transpose()?));
        }

        self.expect("br")?;
        let condition = self.value()?;
        self.expect(",")?;
        let then = self.target()?;
        self.expect(",")?;
        Ok(Exit::Branch(condition, Box::new([then, self.target()?])))
    }

    /// `target = SYMBOL ("(" value,* ")")?`
    fn target(&mut self) -> Outcome<Invocation<'t>> {
        let name = self.name()?;
        let arguments = self.optionally_parenthesised(Self::value)?;
        Ok(Invocation { name, arguments })
    }

    /// `value = SYMBOL | INT | "undef"`
    fn value(&mut self) -> Outcome<Value<'t>> {
        let kind = match self.token.kind {
            Kind::Symbol => ValueKind::Symbol(self.token.text),
            Kind::Number(number) => ValueKind::Number(number),
            _ if self.token.text == "undef" => ValueKind::Undefined,
            _ => return self.expected("a symbol or a number"),
        };
        let span = self.advance()?.span;
        Ok(Value { kind, span })
    }

    /// `initialiser = INT | "undef" | "zeroinit" | "{" initialiser,+ "}"`
    fn initialiser(&mut self) -> Outcome<Value<'t>> {
        let start = self.token.span;
        let kind = if self.eat("zeroinit")? {
            ValueKind::Zeros
        } else if self.eat("{")? {
            ValueKind::List(self.nested(|parser| parser.separated(Self::initialiser, "}"))?)
        } else if matches!(self.token.kind, Kind::Number(_)) || self.token.text == "undef" {
            return self.value();
        } else {
            return self.expected("a number, `zeroinit` or a list in braces");
        };

        let span = self.span_from(start);
        Ok(Value { kind, span })
    }

    /// `parameter = SYMBOL ":" type`
    fn parameter(&mut self) -> Outcome<(Name<'t>, Type)> {
        let name = self.name()?;
        self.expect(":")?;
        Ok((name, self.passed_type()?))
    }

    fn result_type(&mut self) -> Outcome<Option<Type>> {
        self.eat(":")?.then(|| self.passed_type()).transpose()
    }

    /// The type of a parameter or a result.
    fn passed_type(&mut self) -> Outcome<Type> {
        let start = self.token.span;
        let ty = self.ty()?;
        if ty.is_array() {
            let message =
                "passing a whole array is not supported; pass a pointer to its first element";
            return fail(Code::Unsupported, self.span_from(start), message);
        }
        Ok(ty)
    }

    /// `type = "i32" | "*" type | "[" type "," INT "]"`
    fn ty(&mut self) -> Outcome<Type> {
        if self.eat("i32")? {
            Ok(Type::Int)
        } else if self.eat("*")? {
            Ok(Type::Pointer(self.nested(Self::ty)?.into()))
        } else if self.eat("[")? {
            self.nested(Self::array_type)
        } else if self.token.text == "(" {
            fail(
                Code::Unsupported,
                self.token.span,
                "a function as a value is not supported",
            )
        } else {
            self.expected("a type such as `i32`, `*i32` or `[i32, 10]`")
        }
    }

    fn array_type(&mut self) -> Outcome<Type> {
        let element = self.ty()?;
        self.expect(",")?;

        let Token {
            kind, text, span, ..
        } = self.token;
        let (Kind::Number(_), Ok(length @ 1..)) = (kind, text.parse::<u64>()) else {
            return self.expected("a length above 0");
        };
        if length.saturating_mul(element.size()) > MAX_TYPE_BYTES {
            let message = format!("an array can have at most {} MiB", MAX_TYPE_BYTES >> 20);
            return fail(Code::TooLarge, span, message);
        }

        self.advance()?;
        self.expect("]")?;
        Ok(Type::Array(element.into(), length))
    }
}

type Rule<'t, T> = fn(&mut Parser<'t>) -> Outcome<T>;

// Tokens and lists.
impl<'t> Parser<'t> {
    fn advance(&mut self) -> Outcome<Token<'t>> {
        let next = self.lexer.next_token()?;
        self.previous = self.token.span;
        Ok(std::mem::replace(&mut self.token, next))
    }

    fn eat(&mut self, text: &str) -> Outcome<bool> {
        let is_there = self.token.text == text;
        if is_there {
            self.advance()?;
        }
        Ok(is_there)
    }

    fn expect(&mut self, text: &str) -> Outcome<()> {
        if self.eat(text)? {
            Ok(())
        } else {
            self.expected(&format!("`{text}`"))
        }
    }

    fn expected<T>(&self, what: &str) -> Outcome<T> {
        match self.token.kind {
            Kind::End => fail(
                Code::Syntax,
                self.previous,
                format!("expected {what} after this, but the file ends"),
            ),
            _ => fail(
                Code::Syntax,
                self.token.span,
                format!("expected {what}, not `{}`", self.token.text),
            ),
        }
    }

    fn name(&mut self) -> Outcome<Name<'t>> {
        if self.token.kind != Kind::Symbol {
            return self.expected("a symbol such as `@x` or `%0`");
        }
        let Token { text, span, .. } = self.advance()?;
        Ok(Name { text, span })
    }

    fn at_label(&self) -> bool {
        let opens_block = |next: Token| matches!(next.text, ":" | "(");
        self.token.kind == Kind::Symbol && self.lexer.clone().next_token().is_ok_and(opens_block)
    }

    /// From `start` to the last token that was taken.
    fn span_from(&self, start: Span) -> Span {
        Span {
            start: start.start,
            end: self.previous.end,
        }
    }

    fn optionally_parenthesised<T>(&mut self, rule: Rule<'t, T>) -> Outcome<Vec<T>> {
        if self.token.text == "(" {
            self.parenthesised(rule)
        } else {
            Ok(Vec::new())
        }
    }

    fn parenthesised<T>(&mut self, rule: Rule<'t, T>) -> Outcome<Vec<T>> {
        self.expect("(")?;
        if self.eat(")")? {
            Ok(Vec::new())
        } else {
            self.separated(rule, ")")
        }
    }

    /// One or more with commas between them, and then `closer`.
    fn separated<T>(&mut self, rule: Rule<'t, T>, closer: &str) -> Outcome<Vec<T>> {
        let mut list = vec![rule(self)?];
        while self.eat(",")? {
            list.push(rule(self)?);
        }
        self.expect(closer)?;
        Ok(list)
    }

    fn nested<T>(&mut self, rule: Rule<'t, T>) -> Outcome<T> {
        if self.depth == MAX_NESTING {
            let message = format!("this is nested more than {MAX_NESTING} levels deep");
            return fail(Code::TooDeep, self.previous, message);
        }

        self.depth += 1;
        let outcome = rule(self);
        self.depth -= 1;
        outcome
    }
}

fn operator(word: &str) -> Option<Operator> {
    use Operator::{Arithmetic, Comparison};

    Some(match word {
        "add" => Arithmetic(BinaryOp::Add),
        "sub" => Arithmetic(BinaryOp::Sub),
        "mul" => Arithmetic(BinaryOp::Mul),
        "div" => Arithmetic(BinaryOp::Div),
        "mod" => Arithmetic(BinaryOp::Rem),
        "and" => Arithmetic(BinaryOp::And),
        "or" => Arithmetic(BinaryOp::Or),
        "xor" => Arithmetic(BinaryOp::Xor),
        "shl" => Arithmetic(BinaryOp::Shl),
        "shr" => Arithmetic(BinaryOp::ShrUnsigned),
        "sar" => Arithmetic(BinaryOp::Shr),
        "eq" => Comparison(Test::Eq),
        "ne" => Comparison(Test::Ne),
        "lt" => Comparison(Test::Lt),
        "le" => Comparison(Test::Le),
        "gt" => Comparison(Test::Gt),
        "ge" => Comparison(Test::Ge),
        _ => return None,
    })
}
