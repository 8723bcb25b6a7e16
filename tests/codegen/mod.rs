//! Generated code, run under QEMU.

mod abi;
mod asm;
mod programs;
mod targets;
