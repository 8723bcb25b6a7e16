//! What all the functions of a program share: types, global variables, strings and callees.

use std::rc::Rc;
use std::sync::Arc;

use glassc_hir::typed::{DatumKind, Object, Procedure};
use glassc_hir::{FloatKind, IntKind, Length, Linkage, Ty, TyKind};
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::source_of;
use crate::course::Source;
use crate::course::typed::program::{
    Cell, Function, Global, Header, Program, Signature, Type, Value, ValueKind,
};
use crate::course::typed::{Input, Outcome, refuse};

pub(super) struct Symbols<'a> {
    input: &'a Input<'a>,
    /// All but its functions.
    program: Program,
    objects: FxHashMap<&'a str, &'a Object>,
    /// The positions in [`Program::globals`].
    globals: FxHashMap<&'a str, usize>,
    signatures: FxHashMap<SmolStr, Rc<Signature>>,
}

impl<'a> Symbols<'a> {
    pub(super) fn new(input: &'a Input<'a>) -> Self {
        let by_name = input
            .objects
            .iter()
            .map(|&object| (object.link.as_str(), object));
        Self {
            input,
            program: Program::default(),
            objects: by_name.collect(),
            globals: FxHashMap::default(),
            signatures: FxHashMap::default(),
        }
    }

    pub(super) fn into_program(self, functions: Vec<Function>) -> Program {
        Program {
            functions,
            is_whole: self.input.only.is_none(),
            ..self.program
        }
    }

    /// Adds the file's variables. A private `const` scalar waits until its address is needed, since
    /// each use of its value is a number.
    pub(super) fn add_variables(&mut self) -> Outcome<()> {
        for object in self.input.objects {
            let is_number = object.ty.is_const() && object.ty.is_scalar();
            if !is_number || self.is_exported(&object.link, object.linkage) {
                self.global(&object.link, Source::Declaration(object.place))?;
            }
        }
        Ok(())
    }

    /// The address of a global variable.
    pub(super) fn global(&mut self, link: &str, source: Source) -> Outcome<Value> {
        let Some(&object) = self.objects.get(link) else {
            return refuse(
                format!("`{link}`, a variable that the file does not define"),
                source,
            );
        };

        if !self.globals.contains_key(link) {
            self.globals
                .insert(&object.link, self.program.globals.len());
            let global = self.translated(object)?;
            self.program.globals.push(global);
        }

        let position = self.globals[link];
        Ok(Value {
            kind: ValueKind::Global(position),
            ty: self.program.globals[position].ty.clone().pointer(),
        })
    }

    fn translated(&self, object: &Object) -> Outcome<Global> {
        let source = Source::Declaration(object.place);
        let ty = type_of(&object.ty, source)?;
        let scalar_bytes = object.ty.innermost().size().unwrap_or(1);

        let mut cells = Vec::new();
        for datum in object.data.iter() {
            let DatumKind::Number { bits, .. } = datum.kind else {
                return refuse("an address in an initialiser", source);
            };
            let index = datum.offset / scalar_bytes;
            cells.push(Cell { index, bits });
        }

        Ok(Global {
            name: object.link.clone(),
            ty,
            is_constant: object.ty.innermost().is_const(),
            is_exported: self.is_exported(&object.link, object.linkage),
            cells,
            source,
        })
    }

    fn is_exported(&self, link: &str, linkage: Linkage) -> bool {
        linkage == Linkage::External && (link == "main" || !self.input.exports_only_main)
    }

    pub(super) fn string(&mut self, bytes: &Arc<[u8]>, source: Source) -> Value {
        self.program.strings.push((bytes.clone(), source));
        Value {
            kind: ValueKind::String(self.program.strings.len() - 1),
            ty: Type::Char.pointer(),
        }
    }

    /// The header of the function at this position of the input.
    pub(super) fn define(&mut self, procedure: Procedure<'_>, position: usize) -> Outcome<Header> {
        let function = procedure.function();
        let source = source_of(position, function.name);
        if function.variadic {
            return refuse("the definition of a variadic function", source);
        }

        let parameters = function
            .parameters
            .iter()
            .map(|(_, ty)| type_of(ty, source));
        let signature = Rc::new(Signature {
            parameters: parameters.collect::<Outcome<_>>()?,
            is_variadic: false,
            result: type_of(&function.result, source)?,
        });

        let name = procedure.link().clone();
        let linkage = function
            .symbol
            .linked()
            .map_or(Linkage::None, |linked| linked.linkage);
        self.signatures.insert(name.clone(), signature.clone());
        Ok(Header {
            is_exported: self.is_exported(&name, linkage),
            name,
            signature,
            source,
        })
    }

    /// The signature of a callee, which is declared if it is new. `called` is how this call sees it.
    pub(super) fn callee(
        &mut self,
        name: &SmolStr,
        called: Signature,
        source: Source,
    ) -> Outcome<Rc<Signature>> {
        match self.signatures.get(name) {
            Some(known) if **known == called => return Ok(known.clone()),
            Some(_) => {
                return refuse(
                    format!("a call that disagrees with the type of `{name}`"),
                    source,
                );
            }
            None => {}
        }

        let signature = Rc::new(called);
        self.signatures.insert(name.clone(), signature.clone());
        self.program.declarations.push(Header {
            name: name.clone(),
            signature: signature.clone(),
            is_exported: true,
            source,
        });
        Ok(signature)
    }
}

pub(super) fn type_of(ty: &Ty, source: Source) -> Outcome<Type> {
    if ty.is_shared() {
        return refuse("a volatile or atomic variable", source);
    }

    Ok(match ty.kind() {
        TyKind::Void => Type::Void,
        TyKind::Int(IntKind::Int) => Type::Int,
        TyKind::Float(FloatKind::Float) => Type::Float,
        TyKind::Float(FloatKind::Double) => Type::Double,
        TyKind::Pointer(inner) if matches!(inner.kind(), TyKind::Int(IntKind::Char)) => {
            Type::Char.pointer()
        }
        TyKind::Pointer(inner) if !inner.is_void() => type_of(inner, source)?.pointer(),
        TyKind::Array(element, Length::Known(length)) => {
            Type::Array(type_of(element, source)?.into(), *length)
        }
        TyKind::Array(_, Length::Variable(_)) => {
            return refuse("an array of variable length", source);
        }
        _ => return refuse(format!("the type `{}`", ty.unqualified()), source),
    })
}
