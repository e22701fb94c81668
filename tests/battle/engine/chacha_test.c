#include <criterion/criterion.h>

#include "battle/state/dice.h"

Test(chacha, the_dice_give_the_block_of_rfc_8439_section_2_3_2) {
    static const uint32_t block[DICE_BLOCK_WORDS] = {
        0xe4e7f110, 0x15593bd1, 0x1fdd0f50, 0xc47120a3, 0xc7f4d1c7, 0x0368c033,
        0x9aaa2204, 0x4e6cd4c3, 0x466482d2, 0x09aa9f07, 0x05d7c214, 0xa2028bd9,
        0xd19c12b5, 0xb94e16de, 0xe883d0cb, 0x4e3c50a2,
    };

    uint8_t key[DICE_KEY_BYTES];
    for (int i = 0; i < DICE_KEY_BYTES; i++) {
        key[i] = (uint8_t)i;
    }

    // The vector's block counter is 1.
    dice stream = {.key = key, .nonce = {0x09000000, 0x4a000000}, .position = DICE_BLOCK_WORDS};
    for (int i = 0; i < DICE_BLOCK_WORDS; i++) {
        cr_expect_eq(dice_word(&stream), block[i], "word %d", i);
    }
}
