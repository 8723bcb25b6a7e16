//! The type of each function of the library, as far as it decides which registers are used.
//!
//! `i(ww)` takes two words and gives an `int`. Variadic arguments are not listed.
//!
//! ```text
//! i  int                            f  float           v  no result
//! w  a pointer, long or size_t      d  double          W  a result of two words
//! q  long long                      t  any 128 bits
//! ```

#[derive(Clone, Copy)]
pub(super) struct Signature {
    pub(super) result: u8,
    pub(super) parameters: &'static [u8],
}

/// Each type, and the functions that have it.
const FUNCTIONS: &[(&str, &str)] = &[
    // SysY
    ("i()", "getint getch"),
    ("f()", "getfloat"),
    ("i(w)", "getarray getfarray"),
    ("v(w)", "putf"),
    ("v(i)", "putint putch"),
    ("v(f)", "putfloat"),
    ("v(iw)", "putarray putfarray"),
    ("v()", "starttime stoptime _sysy_starttime _sysy_stoptime"),
    // <stdio.h>
    ("i()", "getchar"),
    ("i(i)", "putchar"),
    ("i(w)", "printf scanf puts getc fgetc feof ferror fflush"),
    (
        "i(ww)",
        "fprintf sprintf vprintf fscanf sscanf vscanf fputs",
    ),
    ("i(www)", "snprintf vfprintf vsprintf vfscanf vsscanf"),
    ("i(wwww)", "vsnprintf"),
    ("i(wwiw)", "setvbuf"),
    ("i(iw)", "putc fputc ungetc"),
    ("w(wiw)", "fgets"),
    ("w(wwww)", "fread fwrite"),
    ("v(w)", "clearerr perror"),
    ("v(ww)", "setbuf"),
    // <stdlib.h>, <time.h>, <setjmp.h>, <assert.h> and <errno.h>
    ("w(w)", "malloc atol labs getenv"),
    ("w(ww)", "calloc aligned_alloc realloc"),
    ("v(w)", "free __assert_fail"),
    ("i(w)", "atoi atexit setjmp _setjmp"),
    ("i(wi)", "longjmp _longjmp"),
    ("q(w)", "atoll time"),
    ("w(wwi)", "strtol strtoul"),
    ("q(wwi)", "strtoll strtoull strtoimax strtoumax"),
    ("d(w)", "atof"),
    ("d(ww)", "strtod"),
    ("f(ww)", "strtof"),
    ("i(i)", "abs"),
    ("q(q)", "llabs imaxabs"),
    ("W(ii)", "div"),
    ("W(ww)", "ldiv"),
    ("t(qq)", "lldiv imaxdiv"),
    ("i()", "rand"),
    ("w()", "clock __ctype_get_mb_cur_max __errno_location"),
    ("v(i)", "srand exit _Exit"),
    ("v()", "abort"),
    ("v(wwww)", "qsort"),
    ("w(wwwww)", "bsearch"),
    // <string.h> and <ctype.h>
    ("w(w)", "strlen strdup"),
    ("w(i)", "strerror"),
    ("w(wi)", "strchr strrchr"),
    (
        "w(ww)",
        "strnlen strcpy stpcpy strcat strndup strpbrk strstr strspn strcspn strtok",
    ),
    ("w(wiw)", "memset memchr"),
    ("w(www)", "memcpy memmove strncpy strncat strxfrm"),
    ("i(ww)", "strcmp strcoll strcasecmp"),
    ("i(www)", "memcmp strncmp strncasecmp"),
    (
        "i(i)",
        "isblank iscntrl ispunct isalnum isupper islower isalpha isdigit",
    ),
    ("i(i)", "isxdigit isspace isprint isgraph tolower toupper"),
    (
        "w()",
        "__ctype_b_loc __ctype_tolower_loc __ctype_toupper_loc",
    ),
    // <math.h>
    (
        "d(d)",
        "sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh exp exp2 expm1",
    ),
    (
        "f(f)",
        "sinf cosf tanf asinf acosf atanf sinhf coshf tanhf asinhf acoshf atanhf expf exp2f expm1f",
    ),
    (
        "d(d)",
        "log log2 log10 log1p sqrt cbrt floor ceil trunc round rint nearbyint fabs",
    ),
    (
        "f(f)",
        "logf log2f log10f log1pf sqrtf cbrtf floorf ceilf truncf roundf rintf nearbyintf fabsf",
    ),
    (
        "d(dd)",
        "atan2 pow hypot copysign fmod fmin fmax fdim remainder",
    ),
    (
        "f(ff)",
        "atan2f powf hypotf copysignf fmodf fminf fmaxf fdimf remainderf",
    ),
    ("d(ddd)", "fma"),
    ("f(fff)", "fmaf"),
    ("d(di)", "ldexp scalbn"),
    ("f(fi)", "ldexpf scalbnf"),
    ("d(dw)", "frexp modf"),
    ("f(fw)", "frexpf modff"),
    ("v(dww)", "sincos"),
    ("v(fww)", "sincosf"),
    ("w(d)", "lround lrint"),
    ("w(f)", "lroundf lrintf"),
    ("q(d)", "llround llrint"),
    ("q(f)", "llroundf llrintf"),
    ("i(d)", "__fpclassify __signbit"),
    ("i(f)", "__fpclassifyf __signbitf"),
    // libatomic, for an object of any size
    ("v(www)", "__atomic_load __atomic_store"),
    ("v(wwww)", "__atomic_exchange"),
    ("i(wwww)", "__atomic_compare_exchange"),
    // libgcc: integers
    ("i(i)", "__popcountsi2 __clzsi2 __ctzsi2 __bswapsi2"),
    ("i(q)", "__popcountdi2 __clzdi2 __ctzdi2"),
    ("q(q)", "__bswapdi2"),
    ("i(ii)", "__mulsi3 __divsi3 __modsi3 __udivsi3 __umodsi3"),
    ("q(qq)", "__muldi3 __divdi3 __moddi3 __udivdi3 __umoddi3"),
    ("q(qi)", "__ashldi3 __lshrdi3 __ashrdi3"),
    ("t(tt)", "__multi3 __divti3 __modti3 __udivti3 __umodti3"),
    ("t(ti)", "__ashlti3 __lshrti3 __ashrti3"),
    // libgcc: arithmetic on floats
    ("f(ff)", "__addsf3 __subsf3 __mulsf3 __divsf3"),
    ("d(dd)", "__adddf3 __subdf3 __muldf3 __divdf3"),
    ("t(tt)", "__addtf3 __subtf3 __multf3 __divtf3"),
    ("t(t)", "__negtf2"),
    (
        "i(ff)",
        "__eqsf2 __nesf2 __ltsf2 __lesf2 __gtsf2 __gesf2 __unordsf2",
    ),
    (
        "i(dd)",
        "__eqdf2 __nedf2 __ltdf2 __ledf2 __gtdf2 __gedf2 __unorddf2",
    ),
    (
        "i(tt)",
        "__eqtf2 __netf2 __lttf2 __letf2 __gttf2 __getf2 __unordtf2",
    ),
    // libgcc: conversions
    ("f(i)", "__floatsisf __floatunsisf"),
    ("f(q)", "__floatdisf __floatundisf"),
    ("f(d)", "__truncdfsf2"),
    ("f(t)", "__trunctfsf2 __floattisf __floatuntisf"),
    ("d(i)", "__floatsidf __floatunsidf"),
    ("d(q)", "__floatdidf __floatundidf"),
    ("d(f)", "__extendsfdf2"),
    ("d(t)", "__trunctfdf2 __floattidf __floatuntidf"),
    ("i(f)", "__fixsfsi __fixunssfsi"),
    ("i(d)", "__fixdfsi __fixunsdfsi"),
    ("i(t)", "__fixtfsi __fixunstfsi"),
    ("q(f)", "__fixsfdi __fixunssfdi"),
    ("q(d)", "__fixdfdi __fixunsdfdi"),
    ("q(t)", "__fixtfdi __fixunstfdi"),
    ("t(i)", "__floatsitf __floatunsitf"),
    ("t(q)", "__floatditf __floatunditf"),
    ("t(f)", "__extendsftf2 __fixsfti __fixunssfti"),
    ("t(d)", "__extenddftf2 __fixdfti __fixunsdfti"),
    ("t(t)", "__floattitf __floatuntitf __fixtfti __fixunstfti"),
];

impl Signature {
    pub(super) const NOTHING: Self = Self::spelled("v()");

    pub(super) fn of(name: &str) -> Option<Self> {
        let mut rows = FUNCTIONS.iter();
        let row = rows.find(|(_, names)| names.split(' ').any(|listed| listed == name));
        let spelling = row
            .map(|&(spelling, _)| spelling)
            .or_else(|| atomic_of_one_size(name));
        spelling.map(Self::spelled)
    }

    const fn spelled(spelling: &'static str) -> Self {
        let [result, b'(', parameters @ .., b')'] = spelling.as_bytes() else {
            panic!("a signature is spelled as in `i(ww)`");
        };
        Self {
            result: *result,
            parameters,
        }
    }
}

/// The type of a function such as `__atomic_fetch_add_4`.
fn atomic_of_one_size(name: &str) -> Option<&'static str> {
    let (operation, size) = name.strip_prefix("__atomic_")?.rsplit_once('_')?;
    let [narrow, wide] = match operation {
        "load" => ["i(w)", "q(w)"],
        "store" => ["v(wi)", "v(wq)"],
        "compare_exchange" => ["i(wwi)", "i(wwq)"],
        _ => ["i(wi)", "q(wq)"],
    };

    match size {
        "1" | "2" | "4" => Some(narrow),
        "8" => Some(wide),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use glassc_hir::atomic::{SIGNAL_FENCE, THREAD_FENCE};
    use glassc_hir::intrinsic::FRAME_ADDRESS;

    use super::{FUNCTIONS, Signature};
    use crate::interpret::library;

    #[test]
    fn the_table_has_exactly_the_functions_of_the_library() {
        // These become instructions, so machine code never calls them.
        let inline = [THREAD_FENCE, SIGNAL_FENCE, FRAME_ADDRESS];
        for builtin in library::all_for_machine_code() {
            let name = builtin.name;
            assert!(
                Signature::of(name).is_some() || inline.contains(&name),
                "{name}"
            );
        }

        for name in FUNCTIONS.iter().flat_map(|(_, names)| names.split(' ')) {
            assert!(library::find_for_machine_code(name).is_some(), "{name}");
        }
    }
}
