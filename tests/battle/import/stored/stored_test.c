#include <criterion/criterion.h>

#include "battle/import.h"

// As release 1.0.0 stored it.
static const char source[] =
    "SOURCE";

Test(stored, a_released_pack_keeps_its_text_and_its_hash) {
    buffer report = {0};
    battle_pack *pack = import_stored(slice_of(source), &report);
    cr_assert_not_null(pack, "%s", buffer_text(&report));
    cr_expect_str_eq(compiler_pack_source(pack).data, source);
    cr_expect_str_eq(battle_pack_hash(pack), "def79e387b3e8ddc318b2ea8849383f6");
    compiler_pack_free(pack);
    buffer_free(&report);
}
