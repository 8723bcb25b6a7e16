//! Generated code, run under QEMU.

mod abi;
mod programs;
