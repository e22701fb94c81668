// Whatever is read as a transfer code is written in the one form, which reads as itself.
#include "server/players/accounts/transfer_code.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *typed = memory_copy(data, size);
    char code[TRANSFER_CODE_SIZE];
    char again[TRANSFER_CODE_SIZE];
    if (transfer_code_read(typed, code)) {
        FUZZ_REQUIRE(strlen(code) == TRANSFER_CODE_SIZE - 1);
        FUZZ_REQUIRE(transfer_code_read(code, again) && strcmp(code, again) == 0);
    }
    free(typed);
    return 0;
}
