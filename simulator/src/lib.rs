//! A RISC-V assembler and simulator. It knows no syntax tree and no editor.

pub mod image;
