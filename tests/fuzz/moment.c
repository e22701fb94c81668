// The end of a season: whatever is accepted is a time in whole seconds, within the years allowed.
#include <stdlib.h>

#include "base/json_write.h"
#include "battle/import.h"
#include "battle/rows.h"
#include "tests/fuzz/fuzz.h"

#define YEAR_10001_MS INT64_C(253433923200000)

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    buffer text = {0};
    buffer_append_text(&text, "[{\"id\":\"s\"");
    json_slice(&text, "ends", (slice){(const char *)data, size});
    buffer_append_text(&text, "}]");

    buffer report = {0};
    file_entry file = {"seasons.json", buffer_text(&text), text.length};
    battle_pack *pack = import_files((file_set){&file, 1}, (compiler_options){0}, &report);
    if (pack != NULL) {
        const season_row *season = pack_find(pack, TABLE_SEASONS, "s");
        FUZZ_REQUIRE(season->ends_unix_ms % 1000 == 0 && season->ends_unix_ms < YEAR_10001_MS);
        compiler_pack_free(pack);
    }
    buffer_free(&report);
    buffer_free(&text);
    return 0;
}
