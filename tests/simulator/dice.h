// SplitMix64: all of a run's chance comes from its seed through here.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct dice {
    uint64_t state;
} dice;

static inline uint64_t dice_roll(dice *source) {
    uint64_t mixed = source->state += UINT64_C(0x9e3779b97f4a7c15);
    mixed = (mixed ^ mixed >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    mixed = (mixed ^ mixed >> 27) * UINT64_C(0x94d049bb133111eb);
    return mixed ^ mixed >> 31;
}

static inline int dice_below(dice *source, int64_t bound) {
    return (int)(dice_roll(source) % (uint64_t)bound);
}

static inline int dice_between(dice *source, int least, int most) {
    return least + dice_below(source, most - least + 1);
}

static inline bool dice_percent(dice *source, int chance) {
    return dice_below(source, 100) < chance;
}
