#include <stdio.h>

#define CHECK(...) ((__VA_ARGS__) ? 0 : printf("line %d: %s\n", __LINE__, #__VA_ARGS__))
#define HAS_TYPE(value, type) _Generic((value), type: 1, default: 0)
