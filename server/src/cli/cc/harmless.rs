//! The flags of gcc that glassc accepts and ignores, because a correct program behaves the same.

/// glassc does this anyway.
const ALREADY_SO: &str = "-fno-stack-protector -fno-stack-check -fno-stack-clash-protection \
    -fcf-protection=none -fno-sanitize=all -fno-exceptions -fno-rtti -fno-trapv -fno-strict-overflow \
    -fno-gnu89-inline -fno-ms-extensions -fno-short-wchar -fsigned-bitfields -fdollars-in-identifiers \
    -fno-single-precision-constant -fno-rounding-math -fno-signaling-nans -fzero-initialized-in-bss \
    -fstrict-volatile-bitfields -fjump-tables -fplt -fsemantic-interposition -fasm \
    -finput-charset=UTF-8 -finput-charset=utf-8 -fexec-charset=UTF-8 -fexec-charset=utf-8 \
    -mlittle-endian -mplt -mdiv -mfdiv -mriscv-attribute -mpreferred-stack-boundary=4";

/// These only concern the compiler's own work, its messages, or details of the debug information.
const ABOUT_THE_COMPILER: &str = "-pipe -pedantic -pedantic-errors -fident -fno-ident \
    -fverbose-asm -fno-show-column -fvar-tracking -fvar-tracking-assignments -fno-var-tracking \
    -fno-var-tracking-assignments -gstrict-dwarf -gno-strict-dwarf -gcolumn-info -gno-column-info \
    -grecord-gcc-switches -gno-record-gcc-switches -fno-working-directory -fno-dwarf2-cfi-asm \
    -fno-eliminate-unused-debug-types -fcolor-diagnostics -fno-color-diagnostics";

/// `-fNAME` lets gcc optimise in some way, and `-fno-NAME` stops that. What only the first allows,
/// such as assuming that pointers of different types never meet, glassc does with neither.
const OPTIMISATIONS: &str = "strict-aliasing strict-overflow wrapv delete-null-pointer-checks \
    allow-store-data-races aggressive-loop-optimizations fast-math finite-math-only math-errno \
    trapping-math signed-zeros unsafe-math-optimizations associative-math reciprocal-math \
    inline inline-functions inline-small-functions inline-functions-called-once partial-inlining \
    unroll-loops unroll-all-loops peel-loops unswitch-loops move-loop-invariants ivopts gcse \
    optimize-sibling-calls reorder-blocks reorder-functions reorder-blocks-and-partition \
    schedule-insns schedule-insns2 shrink-wrap crossjumping defer-pop expensive-optimizations \
    merge-constants merge-all-constants conserve-stack section-anchors caller-saves \
    rename-registers web strength-reduce unit-at-a-time toplevel-reorder \
    lto fat-lto-objects use-linker-plugin";

/// Families of flags of the same kinds.
const STARTS: &str = "-fdiagnostics- -fno-diagnostics- -fmessage-length= -fmax-errors= \
    -ftrack-macro-expansion -frandom-seed= -ftree- -fno-tree- -fipa- -fno-ipa- -flto= \
    -finline-limit= -ffp-contract= -fexcess-precision= -falign-loops -falign-jumps -falign-labels \
    -fno-align- -ftls-model= -mtune= -mbranch-cost= -msmall-data-limit= -malign-data=";

/// `-mNAME` and `-mno-NAME` choose between sequences of instructions that do the same.
const MACHINE_CHOICES: &str = "save-restore explicit-relocs shorten-memrefs memcpy";

pub(super) fn is_harmless(flag: &str) -> bool {
    let is_switch = |kind: &str, names: &str| {
        let name = flag.strip_prefix(kind);
        name.is_some_and(|name| has(names, name.strip_prefix("no-").unwrap_or(name)))
    };

    has(ALREADY_SO, flag)
        || has(ABOUT_THE_COMPILER, flag)
        || is_switch("-f", OPTIMISATIONS)
        || is_switch("-m", MACHINE_CHOICES)
        || STARTS.split(' ').any(|start| flag.starts_with(start))
}

fn has(list: &str, word: &str) -> bool {
    list.split(' ').any(|entry| entry == word)
}

#[cfg(test)]
mod tests {
    use super::is_harmless;

    #[test]
    fn a_flag_may_be_harmless_though_its_opposite_is_not() {
        assert!(is_harmless("-fno-stack-protector"));
        assert!(!is_harmless("-fstack-protector"));
        assert!(is_harmless("-fstrict-aliasing") && is_harmless("-fno-strict-aliasing"));
    }
}
