#include "server/players/accounts/transfer_code.h"

#include <stdlib.h>

#include "base/text.h"

enum {
    GROUP_SYMBOLS = 4,
    TYPED_BYTES_MAX = 200,
};

static const char alphabet[] = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";

void transfer_code_write(const uint8_t random[TRANSFER_CODE_SYMBOLS],
                         char code[TRANSFER_CODE_SIZE]) {
    for (size_t i = 0; i < TRANSFER_CODE_SYMBOLS; i++) {
        if (i > 0 && i % GROUP_SYMBOLS == 0) {
            *code++ = '-';
        }
        *code++ = alphabet[random[i] % (sizeof alphabet - 1)];
    }
    *code = '\0';
}

// Returns NULL for U, which the alphabet leaves out.
static const char *find_symbol(char letter) {
    if (letter == 'O') {
        return strchr(alphabet, '0');
    }
    return strchr(alphabet, letter == 'I' || letter == 'L' ? '1' : letter);
}

bool transfer_code_read(const char *typed, char code[TRANSFER_CODE_SIZE]) {
    if (strlen(typed) > TYPED_BYTES_MAX) {
        return false;
    }

    uint8_t symbols[TRANSFER_CODE_SYMBOLS];
    size_t count = 0;
    bool is_code = true;
    char *folded = text_fold(typed);
    for (const char *next = folded; *next != '\0' && is_code; next++) {
        bool is_small = *next >= 'a' && *next <= 'z';
        if (is_small || (*next >= '0' && *next <= '9')) {
            const char *symbol = find_symbol((char)(is_small ? *next - 'a' + 'A' : *next));
            is_code = symbol != NULL && count < TRANSFER_CODE_SYMBOLS;
            if (is_code) {
                symbols[count++] = (uint8_t)(symbol - alphabet);
            }
        }
    }
    free(folded);

    if (!is_code || count != TRANSFER_CODE_SYMBOLS) {
        return false;
    }
    transfer_code_write(symbols, code);
    return true;
}
