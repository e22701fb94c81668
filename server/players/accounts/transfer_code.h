// A transfer code: 80 random bits in Crockford's base 32, such as 7K2M-9QXD-4B0T-HZ6W.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/attributes.h"

enum {
    TRANSFER_CODE_SYMBOLS = 16,
    TRANSFER_CODE_SIZE = 20, // With its hyphens and the NUL.
};

// Each random byte gives one symbol.
void transfer_code_write(const uint8_t random[TRANSFER_CODE_SYMBOLS],
                         char code[TRANSFER_CODE_SIZE]);

// Gives the code as it was written, from UTF-8 as a person may type it: in either case or width,
// with any spaces or dashes, and with O for 0 and I or L for 1. Returns false if it is no code.
MUST_USE bool transfer_code_read(const char *typed, char code[TRANSFER_CODE_SIZE]);
