//! The checks on memory: what may be read and written, and the life of the stack's bytes.
//!
//! Bytes become unset when `sp` rises past them. So a new frame holds nothing, whatever an earlier
//! one left there. Storing below `sp` is allowed, as many prologues do it just before they lower
//! `sp`. Reading there is not.

use super::Machine;
use super::fault::{Check, Checked, Fault};
use super::memory::{Refusal, flag};
use super::unset::{Origin, Source, Word};
use crate::image::{Image, Xlen};

/// An address this near to the stack or to a variable is described by its distance.
const NEAR_BYTES: u64 = 1 << 20;

impl Machine {
    /// Reads from one to eight bytes, and extends them with zeros.
    pub fn load(&mut self, address: u64, bytes: usize) -> Checked<Word> {
        if self.is_below_sp(address) {
            self.violate(Check::BelowStack, |it| it.describe_below_sp(address))?;
        }
        self.peek(address, bytes)
    }

    /// The same as [`Self::load`], with no regard to `sp`.
    pub fn peek(&self, address: u64, bytes: usize) -> Checked<Word> {
        self.check_readable(address, bytes as u64)?;
        Ok(self.memory.read(address, bytes, self.origin_of(address)))
    }

    /// Writes the lowest bytes of a word.
    pub fn store(&mut self, address: u64, bytes: usize, word: Word) -> Checked {
        self.check_writable(address, bytes as u64)?;
        self.memory.write(address, bytes, word);
        Ok(())
    }

    /// Copies bytes, and which of them are unset. The two ranges may overlap.
    pub fn copy(&mut self, to: u64, from: u64, size: u64) -> Checked {
        self.check_readable(from, size)?;
        self.check_writable(to, size)?;
        self.memory.copy(to, from, size, self.origin_of(from));
        self.charge_for_copy(size);
        Ok(())
    }

    pub fn fill(&mut self, address: u64, byte: u8, size: u64) -> Checked {
        self.check_writable(address, size)?;
        self.memory.fill(address..address + size, byte);
        self.charge_for_fill(size);
        Ok(())
    }

    #[inline(always)]
    pub(super) fn is_below_sp(&self, address: u64) -> bool {
        (address < self.sp()) & (address >= self.stack.start)
    }

    /// Follows a change of `sp`. A program may also keep a stack of its own, among its variables.
    #[inline]
    pub(super) fn release_stack(&mut self, old_sp: u64) {
        let sp = self.sp();
        if self.stack.start <= old_sp && old_sp < sp && sp <= self.stack.end {
            self.memory.mark(old_sp..sp, flag::UNSET);
        }
    }

    /// The origin of the bytes at an address, if nothing was ever stored there.
    fn origin_of(&self, address: u64) -> Origin {
        let is_on_stack = self.stack.contains(&address);
        Origin {
            source: if is_on_stack {
                Source::Stack
            } else {
                Source::Heap
            },
            read_at: self.last_place() as u32,
        }
    }

    fn check_readable(&self, address: u64, size: u64) -> Checked {
        let checked = self.memory.check(address, size, flag::ABSENT);
        checked.map_err(|refusal| self.describe_refusal("read", &refusal))
    }

    fn check_writable(&self, address: u64, size: u64) -> Checked {
        let checked = self
            .memory
            .check(address, size, flag::ABSENT | flag::READ_ONLY);
        checked.map_err(|refusal| self.describe_refusal("written", &refusal))
    }

    fn describe_below_sp(&self, address: u64) -> Box<Fault> {
        let message = format!(
            "this reads {} bytes below `sp`, where an interrupt or a call may overwrite anything",
            self.sp() - address
        );
        self.fault(Check::BelowStack, message)
    }

    fn describe_refusal(&self, verb: &str, &Refusal { address, flags }: &Refusal) -> Box<Fault> {
        let has_left_stack = (Image::LIMIT..self.stack.start).contains(&self.sp());
        let is_near_sp = address.abs_diff(self.sp()) < NEAR_BYTES;
        if address < self.stack.start
            && (has_left_stack && address >= self.sp() || is_near_sp && self.sp() >= Image::LIMIT)
        {
            let megabytes = (self.stack.end - self.stack.start) >> 20;
            let message = format!("stack overflow: the stack has {megabytes} MiB");
            return self.fault(Check::StackOverflow, message);
        }

        let shown = match self.image.xlen {
            Xlen::Rv32 => address & 0xffff_ffff,
            Xlen::Rv64 => address,
        };
        let reason = self.reason_for_refusal(address, flags);
        let message = format!("the address {shown:#x} cannot be {verb}: {reason}");
        self.fault(Check::BadAddress, message)
    }

    fn reason_for_refusal(&self, address: u64, flags: u8) -> String {
        let is_cut_short = self.image.xlen == Xlen::Rv64
            && address
                .checked_add(1 << 32)
                .is_some_and(|whole| self.stack.contains(&whole));

        if flags & flag::READ_ONLY != 0 {
            let owner = self.image.symbol_at(address);
            owner.map_or("it is read-only".into(), |symbol| {
                format!("it is in `{}`, which is read-only", symbol.name)
            })
        } else if flags & flag::FREED != 0 {
            "it is in a block that has been freed".into()
        } else if address < Image::PAGE_SIZE {
            "it is a null pointer, or a small number".into()
        } else if address.wrapping_sub(self.stack.end) < NEAR_BYTES {
            "it is above the top of the stack".into()
        } else if is_cut_short {
            "it looks like an address on the stack that was cut to 32 bits, as by `sw` or `addw`"
                .into()
        } else if self.heap.covers(address) {
            "it is outside the blocks that `malloc` has given".into()
        } else {
            self.distance_from_variable(address)
                .unwrap_or("nothing is there".into())
        }
    }

    fn distance_from_variable(&self, address: u64) -> Option<String> {
        let symbol = self
            .image
            .symbols
            .iter()
            .rfind(|it| it.address <= address)?;
        let offset = address - symbol.address;
        (symbol.address >= Image::DATA_START && offset < symbol.size + NEAR_BYTES).then(|| {
            format!(
                "it is at offset {offset} from `{}`, whose size is {}",
                symbol.name, symbol.size
            )
        })
    }
}
