//! Calls and returns, and the rules of the calling convention.
//!
//! A jump that writes `ra` is a call, and gets a [`Frame`]. A tail call is a plain jump, so its
//! return is checked against the frame of the function that made it.

use super::fault::{Check, Checked, Note};
use super::register_file::Bookmark;
use super::registers::Register;
use super::{Machine, position};
use crate::image::Image;

/// The return address of a function that the host has called. Nothing is there.
pub(super) const HOST: u64 = Image::TEXT_START - Image::PAGE_SIZE;

/// What `sp` is a multiple of at a call.
const STACK_ALIGN: u64 = 16;
/// The simulator keeps about 100 bytes for each call, so it ends an endless recursion here.
const DEEPEST: usize = 1 << 22;

/// A call that has not returned yet.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    /// The instruction that made it. For a call by the host, that of the library's caller, or 0.
    pub(super) call: u32,
    return_address: u32,
    pub(super) sp: u64,
    bookmark: Bookmark,
}

impl Machine {
    // The ordinary cases, for the inner loop

    #[inline(always)]
    pub(super) fn may_call(&self) -> bool {
        self.sp().is_multiple_of(STACK_ALIGN) && self.frames.len() < DEEPEST
    }

    #[inline]
    pub(super) fn enter(&mut self, call: u64, return_address: u64) {
        self.frames.push(Frame {
            call: call as u32,
            return_address: return_address as u32,
            sp: self.sp(),
            bookmark: self.registers.begin_call(),
        });
    }

    /// Whether a jump to `target` is a return that keeps all the rules.
    #[inline]
    pub(super) fn may_return(&self, target: u64) -> bool {
        self.frames.last().is_some_and(|frame| {
            u64::from(frame.return_address) == target
                && frame.sp == self.sp()
                && self.registers.unrestored(frame.bookmark).is_none()
        })
    }

    #[inline]
    pub(super) fn leave(&mut self) {
        if let Some(frame) = self.frames.pop() {
            self.registers.end_call(frame.bookmark, frame.call);
            self.last_call = frame.call.into();
        }
    }

    /// Whether a `jr` through a register other than `ra` is meant as a return. A jump table may lead
    /// to a return address too, in a function that calls itself, but then `sp` differs.
    #[inline]
    pub(super) fn is_return_in_disguise(&self, target: u64) -> bool {
        self.frames.last().is_some_and(|frame| {
            u64::from(frame.return_address) == target && (frame.sp == self.sp() || target == HOST)
        })
    }

    #[inline(always)]
    pub(super) fn sp(&self) -> u64 {
        self.registers.bits(Register::SP)
    }

    // The checks

    pub(super) fn check_call(&mut self) -> Checked {
        if self.frames.len() >= DEEPEST {
            let message = format!("stack overflow: {DEEPEST} calls have not returned");
            return Err(self.fault(Check::StackOverflow, message));
        }

        let excess = self.sp() % STACK_ALIGN;
        if excess == 0 {
            return Ok(());
        }

        let message = || {
            format!(
                "`sp` must be a multiple of {STACK_ALIGN} at a call, but it is {excess} more than one; \
                 round the size of the frame up"
            )
        };
        if !self.is_standalone {
            return self.violate(Check::StackAlignment, |it| {
                it.fault(Check::StackAlignment, message())
            });
        }

        // Textbooks and their simulators push single words, so one warning is enough.
        if self.warned.insert((Check::StackAlignment, 0)) {
            self.warnings
                .push(*self.fault(Check::StackAlignment, message()));
        }
        Ok(())
    }

    /// Checks a return to `target`, and ends the call.
    pub(super) fn return_to(&mut self, target: u64) -> Checked {
        let Some(&frame) = self.frames.last() else {
            // Start-up code may jump through `ra`.
            return Ok(());
        };

        if u64::from(frame.return_address) != target {
            return self.return_elsewhere(target);
        }
        self.check_sp(frame)?;
        self.check_saved_registers(frame)?;
        self.leave();
        Ok(())
    }

    /// A function may leave several calls at once, as `longjmp` does. Anything else is a fault.
    fn return_elsewhere(&mut self, target: u64) -> Checked {
        let sp = self.sp();
        let mut nearby = self.frames.iter().rev().take_while(|frame| frame.sp <= sp);
        let is_meant = |frame: &Frame| u64::from(frame.return_address) == target && frame.sp == sp;
        if let Some(skipped) = nearby.position(is_meant) {
            for _ in 0..=skipped {
                self.leave();
            }
            return Ok(());
        }

        self.violate(Check::ReturnAddress, |it| {
            let function = it.function_name(it.last_place());
            let mut fault = it.fault(
                Check::ReturnAddress,
                format!("{function} returns to {target:#x}, which is not where it was called from"),
            );

            if target == it.last_call + 4 && position(it.last_call) < it.code.len() {
                fault.message = format!(
                    "{function} does not return to its caller, because a call has changed `ra`; \
                     save `ra` before the call, and restore it"
                );
                fault
                    .notes
                    .push(Note::new(it.last_call, "this call changes `ra`"));
            }
            fault
        })
    }

    fn check_sp(&mut self, frame: Frame) -> Checked {
        let distance = self.sp().abs_diff(frame.sp);
        if distance == 0 {
            return Ok(());
        }

        self.violate(Check::StackPointer, |it| {
            let function = it.function_name(it.last_place());
            let side = if it.sp() < frame.sp { "lower" } else { "higher" };
            let message = format!(
                "{function} does not restore `sp`, which is {distance} bytes {side} than at the call"
            );
            it.fault(Check::StackPointer, message)
        })
    }

    fn check_saved_registers(&mut self, frame: Frame) -> Checked {
        let Some(old) = self.registers.unrestored(frame.bookmark) else {
            return Ok(());
        };

        self.violate(Check::CalleeSaved, |it| {
            let register = old.register;
            let message = format!(
                "{} does not restore `{register}`, which is callee-saved: it was {}, and is now {}",
                it.function_name(it.last_place()),
                it.number(old.bits),
                it.number(it.registers.bits(register)),
            );

            let mut fault = it.fault(Check::CalleeSaved, message);
            let note = Note::new(
                old.written_at.into(),
                format!("`{register}` is first changed here"),
            );
            fault.notes.push(note);
            fault
        })
    }
}
