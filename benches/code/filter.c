// Signal processing in fixed point: a cascade of biquads, a moving median and an FIR filter.

#include "common.h"

enum { SAMPLES = 4000, TAPS = 24, SECTIONS = 3, MEDIAN = 5 };

typedef struct {
    int16_t forward[3], back[2];
    int16_t inputs[2], outputs[2];
} Biquad;

static int16_t signal[SAMPLES], smooth[SAMPLES], taps[TAPS];

static int16_t saturate(int32_t value) {
    if (value > INT16_MAX) return INT16_MAX;
    if (value < INT16_MIN) return INT16_MIN;
    return (int16_t)value;
}

static int16_t biquad_step(Biquad *section, int16_t input) {
    int32_t sum = section->forward[0] * input;
    for (int i = 0; i < 2; i++)
        sum += section->forward[i + 1] * section->inputs[i] - section->back[i] * section->outputs[i];

    section->inputs[1] = section->inputs[0];
    section->inputs[0] = input;
    section->outputs[1] = section->outputs[0];
    return section->outputs[0] = saturate(sum >> 14);
}

static int16_t median(const int16_t *window) {
    int16_t sorted[MEDIAN];
    for (int i = 0; i < MEDIAN; i++) {
        int place = i;
        for (; place > 0 && sorted[place - 1] > window[i]; place--)
            sorted[place] = sorted[place - 1];
        sorted[place] = window[i];
    }
    return sorted[MEDIAN / 2];
}

static void convolve(int16_t *out, const int16_t *in, int count) {
    for (int i = 0; i + TAPS <= count; i++) {
        int32_t sum = 1 << 14;
        for (int tap = 0; tap < TAPS; tap++)
            sum += in[i + tap] * taps[tap];
        out[i] = saturate(sum >> 15);
    }
}

static uint32_t one_round(void) {
    Biquad cascade[SECTIONS];
    for (int i = 0; i < SECTIONS; i++)
        cascade[i] = (Biquad){{1100, 2200, 1100}, {(int16_t)(-18700 + (int)random_below(500)), 6760}};
    for (int i = 0; i < TAPS; i++)
        taps[i] = (int16_t)random_below(2000);

    for (int i = 0; i < SAMPLES; i++) {
        int16_t sample = (int16_t)((int)random_below(40000) - 20000);
        for (int section = 0; section < SECTIONS; section++)
            sample = biquad_step(&cascade[section], sample);
        signal[i] = sample;
    }
    for (int i = 0; i + MEDIAN <= SAMPLES; i++)
        smooth[i] = median(signal + i);
    convolve(signal, smooth, SAMPLES);

    uint32_t checksum = 0;
    for (int i = 0; i < SAMPLES; i++)
        checksum = checksum * 5 + (uint16_t)signal[i];
    return checksum;
}
