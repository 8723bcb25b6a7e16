//! The prologue, which makes the frame and saves registers, and the epilogue, which undoes that.
//!
//! In full they look like this. A step that has nothing to do is left out.
//!
//! ```text
//! prologue                            epilogue
//!
//! sp = sp − first_step                sp = sp + the rest, or s0 − first_step
//! store the saved registers           load the saved registers
//! s0 = sp + first_step                sp = sp + first_step
//! sp = sp − the rest
//! ```

use super::{Frame, SavedRegister};
use crate::machine::{BasicBlock, Block, Function, Imm, Inst, Opcode, Origin, Reg, RegSet};

/// Puts the prologue in the first block of `region`, and an epilogue before each way out of it.
pub(super) fn insert(function: &mut Function, frame: &Frame, region: &[Block]) {
    for &block in region {
        let exit = *function.blocks[block].exit();
        if exit.leaves_function() {
            let epilogue = frame.epilogue(function, exit.origin);
            let insts = &mut function.blocks[block].insts;
            let before_exit = insts.len() - 1;
            insts.splice(before_exit..before_exit, epilogue);
        }
    }

    let prologue = frame.prologue(function);
    function.blocks[region[0]].insts.splice(0..0, prologue);
}

/// If `region` has more than `most` returns, makes them all jump to one, to share its epilogue.
pub(super) fn share_returns(function: &mut Function, region: &mut Vec<Block>, most: usize) {
    let mut returns = region.clone();
    returns.retain(|&block| function.blocks[block].exit().op == Opcode::Ret);
    if returns.len() <= most {
        return;
    }

    let mut results = RegSet::EMPTY;
    for &block in &returns {
        results |= function.blocks[block].exit().uses().physical;
    }
    let ret = Inst::bare(Opcode::Ret, Imm::Passes(None, results), function.origin);
    let shared = function.blocks.push(BasicBlock {
        insts: vec![ret],
        ..BasicBlock::default()
    });

    for block in returns {
        function.blocks[block].end_with_jump(shared);
    }
    region.push(shared);
}

impl Frame {
    fn prologue(&self, function: &Function) -> Vec<Inst> {
        let origin = function.origin;
        let first_step = self.first_step as i64;
        let rest = self.size as i64 - first_step;
        let mut out = Vec::new();

        self.push_add(Reg::SP, Reg::SP, -first_step, origin, &mut out);
        for saved in &self.saved {
            out.push(Inst {
                imm: self.offset_of(function, saved),
                ..Inst::store(saved.ty, saved.reg, saved.slot, origin)
            });
        }

        if let Some(depth) = self.pointer_depth {
            self.push_add(
                Reg::FP,
                Reg::SP,
                first_step - depth as i64,
                origin,
                &mut out,
            );
        }
        self.push_add(Reg::SP, Reg::SP, -rest, origin, &mut out);
        out
    }

    fn epilogue(&self, function: &Function, origin: Origin) -> Vec<Inst> {
        let first_step = self.first_step as i64;
        let rest = self.size as i64 - first_step;
        let mut out = Vec::new();

        // After `alloca`, only the frame pointer tells where the frame is.
        if let Some(depth) = self.pointer_depth.filter(|_| self.has_pointer) {
            self.push_add(
                Reg::SP,
                Reg::FP,
                depth as i64 - first_step,
                origin,
                &mut out,
            );
        } else {
            self.push_add(Reg::SP, Reg::SP, rest, origin, &mut out);
        }

        for saved in &self.saved {
            out.push(Inst {
                imm: self.offset_of(function, saved),
                ..Inst::load(saved.ty, saved.reg, saved.slot, origin)
            });
        }
        self.push_add(Reg::SP, Reg::SP, first_step, origin, &mut out);
        out
    }

    fn offset_of(&self, function: &Function, saved: &SavedRegister) -> Imm {
        let offset = self.save_offset(&function.slots[saved.slot]);
        Imm::Int(offset.expect("a saved register has been placed"))
    }
}
