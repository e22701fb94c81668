// Dice that players cannot predict: the ChaCha20 key stream of RFC 8439, keyed by a battle's seed.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    DICE_KEY_BYTES = 32,
    DICE_NONCE_WORDS = 3,
    DICE_BLOCK_WORDS = 16,
};

// Set the first three members and zero the rest. Only `position` changes as they are rolled.
typedef struct dice {
    const uint8_t *key;
    uint32_t nonce[DICE_NONCE_WORDS];
    uint64_t position; // How many words of the stream are used.

    bool has_block;
    uint32_t block[DICE_BLOCK_WORDS];
} dice;

uint32_t dice_word(dice *stream);

// A whole number from 0 to `sides` - 1, each as likely. `sides` is at least 1.
uint32_t dice_roll(dice *stream, uint32_t sides);
