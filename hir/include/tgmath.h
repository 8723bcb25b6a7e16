#error glassc does not support type-generic maths, which needs complex numbers; use <math.h>
