#include "battle/state/dice.h"

#include <string.h>

enum {
    DOUBLE_ROUNDS = 10,
    KEY_AT = 4,
    COUNTER_AT = 12,
    NONCE_AT = 13,
};

static inline uint32_t rotate(uint32_t word, int bits) {
    return word << bits | word >> (32 - bits);
}

static inline void quarter_round(uint32_t *x, int a, int b, int c, int d) {
    x[a] += x[b];
    x[d] = rotate(x[d] ^ x[a], 16);
    x[c] += x[d];
    x[b] = rotate(x[b] ^ x[c], 12);
    x[a] += x[b];
    x[d] = rotate(x[d] ^ x[a], 8);
    x[c] += x[d];
    x[b] = rotate(x[b] ^ x[c], 7);
}

static void fill_block(dice *stream) {
    uint32_t input[DICE_BLOCK_WORDS] = {0x61707865, 0x3320646e, 0x79622d32, 0x6b206574};
    for (size_t i = 0; i < DICE_KEY_BYTES / 4; i++) {
        const uint8_t *bytes = &stream->key[4 * i];
        input[KEY_AT + i] = bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 |
                            (uint32_t)bytes[3] << 24;
    }
    input[COUNTER_AT] = (uint32_t)(stream->position / DICE_BLOCK_WORDS);
    memcpy(&input[NONCE_AT], stream->nonce, sizeof stream->nonce);

    uint32_t x[DICE_BLOCK_WORDS];
    memcpy(x, input, sizeof x);
    for (int i = 0; i < DOUBLE_ROUNDS; i++) {
        quarter_round(x, 0, 4, 8, 12);
        quarter_round(x, 1, 5, 9, 13);
        quarter_round(x, 2, 6, 10, 14);
        quarter_round(x, 3, 7, 11, 15);
        quarter_round(x, 0, 5, 10, 15);
        quarter_round(x, 1, 6, 11, 12);
        quarter_round(x, 2, 7, 8, 13);
        quarter_round(x, 3, 4, 9, 14);
    }

    for (int i = 0; i < DICE_BLOCK_WORDS; i++) {
        stream->block[i] = x[i] + input[i];
    }
    stream->has_block = true;
}

inline uint32_t dice_word(dice *stream) {
    if (!stream->has_block || stream->position % DICE_BLOCK_WORDS == 0) {
        fill_block(stream);
    }
    return stream->block[stream->position++ % DICE_BLOCK_WORDS];
}

uint32_t dice_roll(dice *stream, uint32_t sides) {
    // The lowest words, fewer than `sides`, would favour low rolls, so they are drawn again.
    uint32_t word = dice_word(stream);
    while (word < sides && word < (0U - sides) % sides) {
        word = dice_word(stream);
    }
    return word % sides;
}
