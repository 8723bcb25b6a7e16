// Arithmetic on long numbers: a Fibonacci number, its square, and the square's decimal digits.

#include "common.h"

enum { LIMBS = 160 };

typedef struct {
    int length;
    uint32_t limbs[LIMBS];
} Number;

static void add(Number *sum, const Number *other) {
    uint64_t carry = 0;
    int i;
    for (i = 0; i < other->length || carry; i++) {
        if (i < sum->length) carry += sum->limbs[i];
        if (i < other->length) carry += other->limbs[i];
        sum->limbs[i] = (uint32_t)carry;
        carry >>= 32;
    }
    if (i > sum->length) sum->length = i;
}

static void trim(Number *number) {
    while (number->length > 0 && number->limbs[number->length - 1] == 0)
        number->length--;
}

static void multiply(Number *product, const Number *a, const Number *b) {
    product->length = a->length + b->length;
    for (int i = 0; i < product->length; i++)
        product->limbs[i] = 0;

    for (int i = 0; i < a->length; i++) {
        uint64_t carry = 0;
        for (int j = 0; j < b->length; j++) {
            carry += (uint64_t)a->limbs[i] * b->limbs[j] + product->limbs[i + j];
            product->limbs[i + j] = (uint32_t)carry;
            carry >>= 32;
        }
        product->limbs[i + b->length] = (uint32_t)carry;
    }
    trim(product);
}

static uint32_t divide(Number *number, uint32_t divisor) {
    uint64_t rest = 0;
    for (int i = number->length - 1; i >= 0; i--) {
        rest = rest << 32 | number->limbs[i];
        number->limbs[i] = (uint32_t)(rest / divisor);
        rest %= divisor;
    }
    trim(number);
    return (uint32_t)rest;
}

static uint32_t one_round(void) {
    Number a = {1, {1 + random_below(100)}}, b = {1, {1 + random_below(100)}}, square;
    for (int i = 0; i < 1500; i++) {
        add(&a, &b);
        add(&b, &a);
    }

    uint32_t checksum = 0;
    for (int i = 0; i < 4; i++) {
        multiply(&square, &a, &b);
        add(&a, &b);
        while (square.length > 0)
            checksum = checksum * 7 + divide(&square, 1000000000);
    }
    return checksum;
}
