//! Writes the instructions. Each line takes as many words here as in the simulators' assemblers.
//!
//! An `auipc` or `lui` of an address becomes an `la` of a label near it. The instruction that
//! completes it then adds only the distance from that label.

use rustc_hash::FxHashSet;

use super::program::{NO_LABEL, OWN_PREFIX, Program};
use super::{Flavour, Listing, Written};
use crate::image::SymbolKind;
use crate::isa::{self, Decoded, Operand, Register, Transfer};
use crate::linker::map::{Reference, ReferenceKind};

/// The instructions of I and M that the simulators have.
const INTEGER_MNEMONICS: &str = "lui auipc jal jalr beq bne blt bge bltu bgeu lb lh lw ld lbu lhu \
    lwu sb sh sw sd addi slti sltiu xori ori andi slli srli srai add sub sll slt sltu xor srl sra \
    or and addiw slliw srliw sraiw addw subw sllw srlw sraw ecall ebreak \
    mul mulh mulhsu mulhu div divu rem remu mulw divw divuw remw remuw";

const ZERO: Register = Register::Int(0);
const RA: Register = Register::Int(1);
const T1: Register = Register::Int(6);

struct Writer<'a> {
    program: &'a Program<'a>,
    far_branches: &'a FxHashSet<u64>,
    listing: &'a mut Listing,
    piece: usize,
}

/// `far_branches` has the addresses of those that must become a branch over a jump.
pub(super) fn write(
    program: &Program,
    far_branches: &FxHashSet<u64>,
    listing: &mut Listing,
) -> Written {
    let mut writer = Writer {
        program,
        far_branches,
        listing,
        piece: 0,
    };

    for (index, piece) in program.pieces().filter(|(_, piece)| piece.is_code) {
        writer.piece = index;
        let mut address = piece.addresses.start;
        while address < piece.addresses.end {
            writer.label(address);
            address += writer.instructions(address)?;
        }
        writer.label(piece.addresses.end);
    }
    Ok(())
}

impl Writer<'_> {
    fn label(&mut self, address: u64) {
        if let Some(label) = self.program.label((self.piece, address)) {
            let symbol = self.program.image.symbol_at(address);
            if symbol.is_some_and(|it| (it.address, it.kind) == (address, SymbolKind::Function)) {
                self.listing.push_blank();
            }
            self.listing.push_label(label);
        }
    }

    /// Writes the instruction at an address, perhaps with the next. Returns how many bytes that is.
    fn instructions(&mut self, address: u64) -> Written<u64> {
        let decoded = self.decode(address)?;
        if let Some(pair) = self.pair(address, decoded)? {
            self.listing.push(&pair);
            return Ok(8);
        }

        match (self.reference(address), decoded.transfer()) {
            (Some(upper), _) if upper.kind == ReferenceKind::Upper => self.upper(decoded, upper)?,
            (Some(lower), _) if lower.kind == ReferenceKind::Lower => self.lower(address, lower)?,
            (Some(jump), Transfer::Branch(_) | Transfer::Jump { .. }) => {
                self.jump(address, self.program.label_at(jump.address())?);
            }
            (None, Transfer::Branch(8)) => return self.skip(address).map(|()| 8),
            (_, Transfer::Branch(_) | Transfer::Jump { .. }) => return Err(NO_LABEL.into()),
            _ => self.plain(self.program.word(address)),
        }
        Ok(4)
    }

    fn decode(&self, address: u64) -> Written<Decoded> {
        let Program { flavour, image, .. } = *self.program;
        let owner = || self.program.owner(address);
        let decoded = isa::decode(self.program.word(address), image.xlen);
        let decoded = decoded.filter(|_| image.place_of(address).is_some());
        let decoded = decoded.ok_or_else(|| format!("{} has data among its code", owner()))?;

        let mnemonic = decoded.mnemonic();
        let is_integer = INTEGER_MNEMONICS.split(' ').any(|known| known == mnemonic);
        let is_float = mnemonic.starts_with('f') && !mnemonic.starts_with("fence");
        match flavour {
            _ if is_integer => Ok(decoded),
            Flavour::Rars if is_float => Ok(decoded),
            Flavour::Venus if is_float => Err(format!(
                "{} uses floats, which are not supported for Venus",
                owner()
            )),
            _ => Err(format!(
                "{} uses the instruction `{mnemonic}`, which is not supported for {}",
                owner(),
                flavour.name()
            )),
        }
    }

    fn reference(&self, address: u64) -> Option<Reference> {
        self.program.map.references.get(&address).copied()
    }

    /// The pseudo-instruction for this instruction and the next, if there is one.
    fn pair(&self, address: u64, first: Decoded) -> Written<Option<String>> {
        let next = address + 4;
        if !matches!(first.mnemonic(), "lui" | "auipc")
            || next == self.program.map.pieces[self.piece].addresses.end
            || self.program.label((self.piece, next)).is_some()
        {
            return Ok(None);
        }

        let second = self.decode(next)?;
        let (rd, word) = (
            first.destination().unwrap_or(ZERO),
            self.program.word(address),
        );
        Ok(
            match (
                self.reference(address),
                self.reference(next),
                second.transfer(),
            ) {
                (Some(upper), Some(_), Transfer::Indirect { link, base }) if base == rd => {
                    match (self.program.anchor(upper)?, link, base) {
                        ((label, 0), RA, RA) => Some(format!("call {label}")),
                        ((label, 0), ZERO, T1) => Some(format!("tail {label}")),
                        _ => None,
                    }
                }
                (None, None, _) if first.mnemonic() == "lui" && self.adds_to(second, rd) => {
                    let lower = second.immediate().filter(|&lower| lower != 0);
                    let number = |lower| ((word & !0xfff) as i32).wrapping_add(lower as i32);
                    lower.map(|lower| format!("li {rd}, {}", number(lower)))
                }
                _ => None,
            },
        )
    }

    /// Whether it is the second half of an `li`.
    fn adds_to(&self, instruction: Decoded, rd: Register) -> bool {
        let add_word = ["addi", "addiw"][usize::from(self.program.image.xlen.bits() == 64)];
        instruction.mnemonic() == add_word
            && instruction.destination() == Some(rd)
            && instruction.sources().eq([rd])
    }

    /// What the instruction after it cannot add is added here.
    fn upper(&mut self, decoded: Decoded, reference: Reference) -> Written {
        let (label, offset) = self.program.anchor(reference)?;
        let rd = decoded.destination().unwrap_or(ZERO);
        self.listing.push(&format!("la {rd}, {label}"));

        let step = 1024 * offset.signum();
        for _ in 0..(offset - lower_part(offset)).abs() / 1024 {
            self.listing.push(&format!("addi {rd}, {rd}, {step}"));
        }
        Ok(())
    }

    fn lower(&mut self, address: u64, reference: Reference) -> Written {
        let (_, offset) = self.program.anchor(reference)?;
        let decoded = self.decode(address)?;
        let rd = decoded.destination();
        if offset == 0 && decoded.mnemonic() == "addi" && decoded.sources().eq(rd) {
            return Ok(());
        }

        let field = rd.map_or(Operand::StoreOffset, |_| Operand::Imm12);
        let rest = self.program.word(address) & !field.encode(-1);
        self.plain(rest | field.encode(lower_part(offset)));
        Ok(())
    }

    fn plain(&mut self, word: u32) {
        let text = self.text(word, "");
        let is_general_jalr = text.starts_with("jalr") && text.contains('(');
        if !is_general_jalr {
            return self.listing.push(&text);
        }

        // Only this order of its operands is known everywhere.
        let register = |field: Operand| Register::Int(field.decode(word) as u8);
        let (rd, rs1) = (register(Operand::Rd), register(Operand::Rs1));
        let offset = Operand::Imm12.decode(word);
        self.listing.push(&format!("jalr {rd}, {rs1}, {offset}"));
    }

    fn jump(&mut self, address: u64, label: &str) {
        let word = self.program.word(address);
        if !self.far_branches.contains(&address) {
            let line = self.listing.lines.len();
            self.listing.branches.push((line, address));
            return self.listing.push(&self.text(word, label));
        }
        self.branch_over_jump(address, word ^ isa::OPPOSITE_BRANCH, label);
    }

    /// Writes a branch that the assembler has already made far, with its jump.
    fn skip(&mut self, address: u64) -> Written {
        let is_jump = matches!(
            self.decode(address + 4)?.transfer(),
            Transfer::Jump { link: ZERO, .. }
        );
        let jump = self.reference(address + 4).filter(|_| is_jump);
        let jump = jump.ok_or(NO_LABEL)?;

        let label = self.program.label_at(jump.address())?;
        self.branch_over_jump(address, self.program.word(address), label);
        Ok(())
    }

    fn branch_over_jump(&mut self, address: u64, branch: u32, label: &str) {
        let near = format!("{OWN_PREFIX}_near_{address:x}");
        self.listing.push(&self.text(branch, &near));
        self.listing.push(&format!("j {label}"));
        self.listing.push_label(&near);
    }

    fn text(&self, word: u32, target: &str) -> String {
        let decoded = isa::decode_with_aliases(word, self.program.image.xlen);
        decoded.map_or_else(String::new, |decoded| decoded.text(|_| target.into()))
    }
}

/// The lowest 12 bits, as a signed number.
fn lower_part(offset: i64) -> i64 {
    offset << 52 >> 52
}
