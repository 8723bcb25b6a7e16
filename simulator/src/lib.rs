//! A RISC-V assembler and simulator. It knows no syntax tree and no editor.

pub mod assembler;
pub mod flavour;
pub mod image;
pub mod isa;
pub mod linker;
pub mod machine;
