// A small game with seasons. Its queues are `casual` and the ranked `duel`, whose seasons are s1,
// s2 and s3. Each keeps half of a rating, and pays 500 gold and a pet for rank 1 and 50 for the top
// half.
#pragma once

#include <stdint.h>

// JSON {table: rows}, with ' for ", to free. Ends are rounded down to a second.
char *seasons_tables(int64_t first_end_unix_ms, int64_t length_ms);

// Writes the same into a folder, for --content.
void seasons_write_tables(const char *folder, int64_t first_end_unix_ms, int64_t length_ms);
