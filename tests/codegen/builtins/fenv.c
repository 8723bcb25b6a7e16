// Rounding modes and flags. No operation may be merged with another, or moved past a change of mode.

#include <fenv.h>
#include <stdio.h>

static volatile double one = 1, three = 3, zero = 0, huge = 1e308, sink;

int main(void) {
    const int modes[] = {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO, FE_TONEAREST};
    for (int i = 0; i < 4; i++) {
        fesetround(modes[i]);
        volatile float third = one / three, negative = -one / three;
        fesetround(FE_TONEAREST);
        printf("%ld %ld\n", (long)(third * 0x1p25), (long)(negative * 0x1p25));
    }

    double a = one, b = three;
    fesetround(FE_UPWARD);
    double up = a / b;
    fesetround(FE_DOWNWARD);
    double down = a / b;
    volatile double folded = 1.0 / 10;
    fesetenv(FE_DFL_ENV);
    printf("%d %d %d\n", up > down, folded == 0.1, fegetround() == FE_TONEAREST);

#define FLAGS(expression) \
    feclearexcept(FE_ALL_EXCEPT), sink = (expression), printf("%d ", fetestexcept(FE_ALL_EXCEPT));
    FLAGS(one + one) FLAGS(one / three) FLAGS(one / zero) FLAGS(zero / zero) FLAGS(huge * huge)
    FLAGS(1.0 / 0.0)

    volatile double nan = __builtin_nan("");
    FLAGS(nan < one) FLAGS(__builtin_isless(nan, one)) FLAGS(__builtin_isfinite(nan))
}
