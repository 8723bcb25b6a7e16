//! The addresses of variables and of elements, and the first values of local variables.

use glassc_hir::typed::{BinaryOp, ExprId, ExprKind, Initializer, LocalId};
use rustc_hash::FxHashMap;

use super::Translator;
use super::expression::unsupported;
use super::symbols::type_of;
use crate::course::Source;
use crate::course::typed::program::{Type, Value, ValueKind};
use crate::course::typed::{Outcome, refuse};

/// An array of more scalars is cleared by a loop. LLVM would turn one store into as many.
const MAX_CLEARED_AT_ONCE: u64 = 64;

impl Translator<'_, '_> {
    pub(super) fn address(&mut self, id: ExprId) -> Outcome<Value> {
        let body = self.body;
        let source = self.source(body[id].node);
        type_of(&body[id].ty, source)?;

        match body[id].kind {
            ExprKind::Local(local) => self.home(local),
            ExprKind::Global(symbol) => {
                let symbol = &body.facts[symbol];
                match symbol.linked() {
                    Some(linked) if !symbol.is_thread_local() && symbol.register().is_none() => {
                        self.symbols.global(&linked.link, source)
                    }
                    _ => refuse("a variable of a thread, or in a fixed register", source),
                }
            }
            ExprKind::Deref(pointer) => self.value(pointer),
            ExprKind::Index {
                pointer,
                index,
                scale,
            } => self.element(pointer, index, scale, source),
            ref other => refuse(unsupported(other), source),
        }
    }

    /// The address of a local's cell, which is made when it is first needed.
    pub(super) fn home(&mut self, id: LocalId) -> Outcome<Value> {
        if let Some(home) = self.homes.get(&id) {
            return Ok(home.clone());
        }

        let local = &self.body[id];
        let source = self.source(local.node);
        let name = if local.name.is_empty() {
            "unnamed"
        } else {
            &local.name
        };
        let home = self
            .code
            .new_variable(name, type_of(&local.ty, source)?, source);

        if let Some(value) = self.constants.remove(&id) {
            self.code.store_on_entry(value, home.clone(), source);
        }
        self.homes.insert(id, home.clone());
        Ok(home)
    }

    /// The address of the first element of an array.
    pub(super) fn decayed(&mut self, array: ExprId) -> Outcome<Value> {
        let source = self.source(self.body[array].node);
        if let ExprKind::String(bytes) = &self.body[array].kind {
            return Ok(self.symbols.string(bytes, source));
        }

        let address = self.address(array)?;
        Ok(self.code.element(address, Value::int(0), source))
    }

    /// `pointer + index`, or `pointer - index` if the scale is negative.
    pub(super) fn element(
        &mut self,
        pointer: ExprId,
        index: ExprId,
        scale: i64,
        source: Source,
    ) -> Outcome<Value> {
        let body = self.body;
        let array = match body[pointer].kind {
            ExprKind::AddressOf {
                place,
                implicit: true,
            } if !matches!(body[place].kind, ExprKind::String(_)) => Some(place),
            _ => None,
        };

        let start = match array {
            Some(array) => self.address(array)?,
            None => self.value(pointer)?,
        };
        let mut index = self.index(index)?;
        if scale < 0 {
            index = self.binary(BinaryOp::Subtract, Value::int(0), index, source)?;
        }

        Ok(match array {
            Some(_) => self.code.element(start, index, source),
            None => self.code.offset(start, index, source),
        })
    }

    /// An index as an `int`. The checker has made it as wide as a pointer.
    pub(super) fn index(&mut self, id: ExprId) -> Outcome<Value> {
        let constant = self
            .body
            .constant(id)
            .and_then(|constant| constant.as_int());
        if let Some(Ok(number)) = constant.map(i32::try_from) {
            return Ok(Value::int(number));
        }

        match self.body[id].kind {
            ExprKind::Convert {
                operand,
                implicit: true,
            } => self.index(operand),
            ExprKind::Operand => Ok(self.modification().operand.clone()),
            _ => self.value(id),
        }
    }

    pub(super) fn declare(
        &mut self,
        id: LocalId,
        initializer: Option<&Initializer>,
    ) -> Outcome<()> {
        let local = &self.body[id];
        let source = self.source(local.node);
        if self.body.cleanup(id).is_some() {
            return refuse("the attribute `cleanup`", source);
        }

        let Some(initializer) = initializer else {
            return self.home(id).map(drop);
        };
        if let [only] = &initializer.parts[..]
            && local.ty.is_const()
            && local.ty.is_scalar()
            && self.body.constant(only.value).is_some()
        {
            return self.declare_constant(id, only.value);
        }

        let home = self.home(id)?;
        self.initialise(
            home,
            initializer,
            local.ty.innermost().size().unwrap_or(1),
            source,
        )
    }

    fn declare_constant(&mut self, id: LocalId, value: ExprId) -> Outcome<()> {
        let value = self.value(value)?;
        self.constants.insert(id, value);
        Ok(())
    }

    fn initialise(
        &mut self,
        home: Value,
        initializer: &Initializer,
        scalar_bytes: u64,
        source: Source,
    ) -> Outcome<()> {
        let has_gaps = (initializer.parts.len() as u64) < home.ty.inner().scalar_count();
        if has_gaps {
            self.clear(home.clone(), source)?;
        }

        // `[first ... last] = value` gives one expression to many parts, and evaluates it once.
        let mut values = FxHashMap::<ExprId, Value>::default();
        for part in &initializer.parts {
            let value = match values.get(&part.value) {
                Some(known) => known.clone(),
                None => self.value(part.value)?,
            };
            values.insert(part.value, value.clone());

            if !has_gaps || !matches!(value.kind, ValueKind::Constant(0)) {
                let source = self.source(self.body[part.value].node);
                let address = self.scalar_at(home.clone(), part.offset / scalar_bytes, source);
                self.code.store(value, address, source);
            }
        }
        Ok(())
    }

    /// The address of a scalar of an array. `index` counts them row after row.
    fn scalar_at(&mut self, mut address: Value, mut index: u64, source: Source) -> Value {
        while let Type::Array(element, _) = address.ty.inner() {
            let width = element.scalar_count();
            address = self
                .code
                .element(address, Value::int((index / width) as i32), source);
            index %= width;
        }
        address
    }

    fn clear(&mut self, home: Value, source: Source) -> Outcome<()> {
        let ty = home.ty.inner().clone();
        let count = ty.scalar_count();
        if count <= MAX_CLEARED_AT_ONCE {
            self.code.store(Value::constant(0, ty), home, source);
            return Ok(());
        }

        let first = self.scalar_at(home, 0, source);
        let counter = self.code.new_variable("cleared", Type::Int, source);
        let [again, end] = self.code.new_blocks(["clear", "end"], source);
        self.code.store(Value::int(0), counter.clone(), source);

        self.code.start(again);
        let index = self.code.load(counter.clone(), source);
        let address = self.code.offset(first, index.clone(), source);
        self.code
            .store(Value::constant(0, ty.scalar().clone()), address, source);

        let next = self.binary(BinaryOp::Add, index, Value::int(1), source)?;
        self.code.store(next.clone(), counter, source);
        let has_more = self.binary(BinaryOp::Less, next, Value::int(count as i32), source)?;
        self.code.branch(has_more, again, end, source);
        self.code.start(end);
        Ok(())
    }
}
