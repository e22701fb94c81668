// Any JSON is refused with a readable cause, or is a setup that survives being written and read
// again. What passes the strict check of members passes the lenient one.
#include "protocol/json/setup.h"

#include "base/text.h"
#include "tests/fuzz/fuzz.h"

static void check_round_trip(const battle_setup *setup, arena *pool) {
    buffer first = {0};
    buffer second = {0};
    failure why;
    battle_setup again;

    setup_write(&first, NULL, setup);
    const cJSON *written = json_parse_in(pool, buffer_slice(&first), JSON_DEPTH_MAX, &why);
    FUZZ_REQUIRE(setup_read(written, pool, &again, &why));
    setup_write(&second, NULL, &again);
    FUZZ_REQUIRE(text_equal(buffer_text(&first), buffer_text(&second)));

    buffer_free(&first);
    buffer_free(&second);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    arena pool = {0};
    failure why;
    battle_setup setup;
    const cJSON *json =
        json_parse_in(&pool, (slice){(const char *)data, size}, JSON_DEPTH_MAX, &why);

    if (members_check_strictly(setup_sides_rules, json, &why)) {
        FUZZ_REQUIRE(members_check(setup_sides_rules, json, NULL, &why));
    } else {
        FUZZ_REQUIRE(text_is_utf8(slice_of(why.message)) && text_is_utf8(slice_of(why.field)));
    }

    if (setup_read(json, &pool, &setup, &why)) {
        check_round_trip(&setup, &pool);
    } else {
        FUZZ_REQUIRE(why.message[0] != '\0' && text_is_utf8(slice_of(why.message)));
    }
    arena_free(&pool);
    return 0;
}
