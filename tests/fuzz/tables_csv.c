#include "tests/fuzz/tables.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_table_file("skills.csv", data, size);
    return 0;
}
