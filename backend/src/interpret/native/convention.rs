//! Which registers hold the arguments and the result of a library function, by the RISC-V psABI.
//! No function has so many named arguments that one goes on the stack.

use glassc_hir::{Machine, Target};
use smallvec::SmallVec;

use super::signatures::Signature;
use super::{ArgumentRegister, Processor};
use crate::interpret::library::Argument;
use crate::interpret::value::Value;
use crate::ir::Type;

/// The upper half of a float register that holds a `float`.
const BOX: u64 = u64::MAX << 32;

pub(super) struct Convention {
    pub(super) target: Target,
    /// The size of the widest float that goes in a float register.
    float_bytes: u64,
}

impl Convention {
    pub(super) fn of(machine: &Machine) -> Self {
        Self {
            target: machine.target(),
            float_bytes: machine.float_abi().bytes(),
        }
    }

    pub(super) fn arguments<P: Processor>(
        &self,
        signature: Signature,
        processor: &mut P,
    ) -> Result<SmallVec<[Argument; 8]>, P::Error> {
        let mut ints = (0..).map(ArgumentRegister::Int);
        let mut floats = (0..).map(ArgumentRegister::Float);
        let mut arguments = SmallVec::new();

        // On RV32, the address for a result of 128 bits comes first.
        let address_of_result =
            (signature.result == b't' && self.target == Target::Rv32).then_some(&b'w');
        for &letter in address_of_result.into_iter().chain(signature.parameters) {
            for &ty in self.types(letter) {
                let registers: &mut dyn Iterator<Item = _> = if self.is_in_float_register(ty) {
                    &mut floats
                } else {
                    &mut ints
                };
                let bytes = self.bytes_in_each_register(ty);

                let mut bits = 0;
                for (shift, register) in (0..8 * ty.bytes()).step_by(8 * bytes).zip(registers) {
                    bits |= processor.argument(register, bytes)? << shift;
                }
                let value = Value::number(bits as i64).fitted(ty);
                arguments.push(Argument { value, ty });
            }
        }
        Ok(arguments)
    }

    pub(super) fn results(
        &self,
        signature: Signature,
        values: [Value; 2],
    ) -> Vec<(ArgumentRegister, u64)> {
        let mut results = Vec::new();
        for (&ty, value) in self.types(signature.result).iter().zip(values) {
            let bits = value.bits as u64;
            let next = ArgumentRegister::Int(results.len() as u8);

            match (
                self.is_in_float_register(ty),
                self.bytes_in_each_register(ty),
            ) {
                (true, 4) => results.push((ArgumentRegister::Float(0), bits | BOX)),
                (true, _) => results.push((ArgumentRegister::Float(0), bits)),
                (false, 4) => {
                    results.push((next, bits as i32 as u64));
                    if ty.bytes() == 8 {
                        results.push((ArgumentRegister::Int(1), (value.bits >> 32) as u64));
                    }
                }
                (false, _) => results.push((next, bits)),
            }
        }
        results
    }

    /// The values that a letter of a signature stands for. On RV32, 128 bits go by their address.
    fn types(&self, letter: u8) -> &'static [Type] {
        match (letter, self.target) {
            (b'i', _) | (b'w' | b't', Target::Rv32) => &[Type::I32],
            (b'w' | b'q', _) => &[Type::I64],
            (b'W', Target::Rv32) => &[Type::I32, Type::I32],
            (b'W' | b't', _) => &[Type::I64, Type::I64],
            (b'f', _) => &[Type::F32],
            (b'd', _) => &[Type::F64],
            _ => &[],
        }
    }

    fn is_in_float_register(&self, ty: Type) -> bool {
        ty.is_float() && ty.bytes() <= self.float_bytes
    }

    fn bytes_in_each_register(&self, ty: Type) -> usize {
        if self.is_in_float_register(ty) {
            ty.bytes() as usize
        } else {
            ty.bytes().min(self.target.word_bytes()) as usize
        }
    }
}
