#include <criterion/criterion.h>

#include "battle/import.h"

// The hash is the one that release 1.0.0 gives these tables.
static const char source[] =
    "{\"stats\":[{\"id\":\"max_hp\"},{\"id\":\"speed\"}],\"resources\":[{\"id\":\"combo\"},{\"id\":"
    "\"cooldown\"},{\"id\":\"duration\"},{\"id\":\"hp\"},{\"id\":\"stacks\"},{\"id\":\"value\"}],"
    "\"skills\":[{\"id\":\"hex\",\"name\":\"\\\"火\\\"\",\"tags\":[\"a\",\"b\"],\"condition\":"
    "\"not target.alive or has_tag(target, a) and true\",\"cost\":{},\"wait\":\"(1 + -2) * "
    "0.5\",\"releases\":[\"0\",\"1.5\"],\"effects\":[\"skill.hex.effects.1\"]}],\"effects\":[{"
    "\"id\":\"skill.hex.effects.1\",\"kind\":\"flee\"}],\"game\":[{\"id\":\"game\"}]}";

Test(stored, a_released_pack_keeps_its_text_and_its_hash) {
    buffer report = {0};
    battle_pack *pack = import_stored(slice_of(source), &report);
    cr_assert_not_null(pack, "%s", buffer_text(&report));
    cr_expect_str_eq(compiler_pack_source(pack).data, source);
    cr_expect_str_eq(battle_pack_hash(pack), "def79e387b3e8ddc318b2ea8849383f6");
    compiler_pack_free(pack);
    buffer_free(&report);
}
