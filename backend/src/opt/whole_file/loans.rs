//! Finds the pointers that are only *lent*: passed to functions that read through them, and neither
//! write through them nor keep them. A variable whose address is only lent never changes.
//!
//! ```c
//! static struct Shape shape = {4, 32};        // as good as `const`
//! static int area(struct Shape *s) { return s->width * s->height; }
//! int f(void) { return area(&shape); }
//! ```

use cranelift_entity::{EntitySet, SecondaryMap};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use smol_str::SmolStr;

use super::summary::Summary;
use crate::ir::{Base, BinaryOp, Call, Callee, Exit, Function, Global, Op, Reg, Type};
use crate::opt::facts::program::FunctionFacts;

/// A pointer that flows into more registers than this is not followed.
const MOST_FOLLOWED: usize = 256;

/// The parameter to which a call passes a pointer.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Borrower {
    callee: SmolStr,
    position: usize,
    /// Those of all the call's arguments.
    types: Vec<Type>,
}

/// Where a function passes a pointer on. `None` if it does more with it than that and reading.
pub(super) type Loan = Option<Vec<Borrower>>;

/// What a function in SSA form does with each register.
pub(super) struct Uses<'a> {
    function: &'a Function,
    users: SecondaryMap<Reg, SmallVec<[&'a Op; 2]>>,
    /// The registers that an exit does more with than compare.
    returned: EntitySet<Reg>,
    addresses: SecondaryMap<Global, Vec<Reg>>,
}

impl<'a> Uses<'a> {
    pub(super) fn new(function: &'a Function) -> Self {
        let mut uses = Self {
            function,
            users: SecondaryMap::with_capacity(function.regs.len()),
            returned: EntitySet::new(),
            addresses: SecondaryMap::new(),
        };

        for block in function.blocks.values() {
            for inst in &block.insts {
                inst.op.for_each_use(|&reg| uses.users[reg].push(&inst.op));

                if let Op::AddressOf { dst, address } = inst.op
                    && let Base::Global(global) = address.base
                {
                    uses.addresses[global].push(dst);
                }
            }

            if !matches!(block.exit, Exit::Branch { .. }) {
                uses.returned.extend(block.exit.uses());
            }
        }
        uses
    }

    pub(super) fn loan_of_global(&self, global: Global) -> Loan {
        self.loan_of(&self.addresses[global])
    }

    /// Follows `pointers`, and all that is derived from them.
    pub(super) fn loan_of(&self, pointers: &[Reg]) -> Loan {
        let mut borrowers = Vec::new();
        let mut seen = FxHashSet::default();
        let mut worklist = pointers.to_vec();

        while let Some(pointer) = worklist.pop() {
            if !seen.insert(pointer) {
                continue;
            }
            if self.returned.contains(pointer) || seen.len() > MOST_FOLLOWED {
                return None;
            }

            for &op in &self.users[pointer] {
                match *op {
                    Op::Load { .. } | Op::Compare { .. } => {}
                    Op::CopyMemory { to, .. } if to.base != Base::Reg(pointer) => {}
                    Op::Copy { dst, .. }
                    | Op::Phi { dst, .. }
                    | Op::AddressOf { dst, .. }
                    | Op::Binary {
                        dst,
                        op: BinaryOp::Offset,
                        ..
                    } => worklist.push(dst),
                    Op::Call(ref call) => borrowers.extend(self.borrowers(call, pointer)?),
                    _ => return None,
                }
            }
        }

        borrowers.sort_unstable();
        borrowers.dedup();
        Some(borrowers)
    }

    fn borrowers(&self, call: &Call, pointer: Reg) -> Loan {
        let Callee::Direct(callee) = call.callee else {
            return None;
        };

        let mut borrowers = Vec::new();
        for (position, &argument) in call.arguments.iter().enumerate() {
            if argument == pointer.into() {
                borrowers.push(Borrower {
                    callee: self.function.globals[callee].name.clone(),
                    position,
                    types: self.function.types_of(&call.arguments),
                });
            }
        }
        Some(borrowers)
    }
}

/// A function's name, and a position among its parameters.
type Parameter<'a> = (&'a SmolStr, usize);

/// The parameters of the whole file that are only read through.
pub(super) struct Readers<'a> {
    summaries: FxHashMap<&'a SmolStr, &'a Summary>,
    functions: &'a FxHashMap<SmolStr, FunctionFacts>,
    /// The parameters that may be written through or kept.
    others: FxHashSet<Parameter<'a>>,
}

impl<'a> Readers<'a> {
    /// Starts by trusting every parameter. One that loses that trust takes it from its lenders.
    pub(super) fn find(
        summaries: &[&'a Summary],
        functions: &'a FxHashMap<SmolStr, FunctionFacts>,
    ) -> Self {
        let mut readers = Self {
            summaries: summaries.iter().map(|&one| (&one.name, one)).collect(),
            functions,
            others: FxHashSet::default(),
        };

        let mut lenders = FxHashMap::<Parameter<'_>, Vec<Parameter<'_>>>::default();
        let mut worklist = Vec::new();
        for &summary in summaries {
            for (position, loan) in summary.parameter_loans.iter().enumerate() {
                let parameter = (&summary.name, position);
                if summary.is_opaque || !readers.only_read(loan) {
                    worklist.push(parameter);
                }

                for borrower in loan.iter().flatten() {
                    let borrower = (&borrower.callee, borrower.position);
                    lenders.entry(borrower).or_default().push(parameter);
                }
            }
        }

        while let Some(parameter) = worklist.pop() {
            readers.others.insert(parameter);
            worklist.extend(lenders.remove(&parameter).unwrap_or_default());
        }
        readers
    }

    pub(super) fn only_read(&self, loan: &Loan) -> bool {
        let reads = |borrower| self.only_reads(borrower);
        loan.as_ref().is_some_and(|all| all.iter().all(reads))
    }

    fn only_reads(&self, borrower: &Borrower) -> bool {
        let Borrower {
            callee,
            position,
            types,
        } = borrower;

        if let Some(summary) = self.summaries.get(callee) {
            return summary.parameters == *types && !self.others.contains(&(callee, *position));
        }
        let library = self.functions.get(callee).and_then(|facts| facts.library);
        library.is_some_and(|function| function.only_reads_through(*position))
    }
}

#[cfg(test)]
mod tests {
    use glassc_hir::Target;

    use super::*;
    use crate::ir::parse_all;

    /// Whether `outer` only lends its pointer, if `inner` does this with it.
    fn is_only_read(instruction: &str) -> bool {
        let text = format!(
            "function outer(p: i64) {{
            B0:
              call @inner(p)
              return
            }}
            function inner(p: i64) {{
            B0:
              q: i64 = offset p, 4L
              {instruction}
              return
            }}"
        );
        let functions = parse_all(&text, Target::Rv64).unwrap();
        let [outer, inner] = [0, 1].map(|position| Summary::new(&functions[position], &[]));

        let library = FxHashMap::default();
        Readers::find(&[&outer, &inner], &library).only_read(&outer.parameter_loans[0])
    }

    #[test]
    fn a_callee_may_read_and_recurse() {
        assert!(is_only_read("x = load [q]"));
        assert!(is_only_read("call @outer(q)"));
    }

    #[test]
    fn a_callee_may_not_write_or_keep_the_pointer_or_give_it_away() {
        assert!(!is_only_read("store [q], 0"));
        assert!(!is_only_read("store [@kept], q"));
        assert!(!is_only_read("call @unknown(q)"));
    }
}
