// Any text is either refused with a readable reason, or is a formula that a battle can evaluate to
// a number within bounds, changing nothing.
#include "base/fixed.h"
#include "base/text.h"
#include "tests/battle/engine/games/game.h"
#include "tests/fuzz/fuzz.h"

static game made;
static battle *state;
static battle_workspace *work;

static void set_up(void) {
    failure why;
    game_make(&made, 0);
    work = memory_new(1, battle_workspace_size());
    state = battle_start(memory_new(1, made.size), made.pack, &made.setup, work);
    FUZZ_REQUIRE(battle_advance(state, NULL, 0, work, &why) != BATTLE_FAULT);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (state == NULL) {
        set_up();
    }
    arena pool = {0};
    failure why = {0};
    const char *text = arena_copy(&pool, data, size);
    if (!text_is_utf8(slice_of(text))) {
        arena_free(&pool);
        return 0;
    }

    const battle_formula *node = compiler_compile_formula(made.pack, text, &pool, &why);
    if (node == NULL) {
        FUZZ_REQUIRE(why.message[0] != '\0' && text_is_utf8(slice_of(why.message)));
    } else {
        uint64_t hash = battle_hash(state);
        for (int owner = BATTLE_NO_UNIT; owner <= 1; owner++) {
            int64_t value = battle_evaluate(state, node, owner, 3 * owner, work);
            FUZZ_REQUIRE(value >= -FIXED_MAX && value <= FIXED_MAX);
        }
        FUZZ_REQUIRE(battle_hash(state) == hash);
    }
    arena_free(&pool);
    return 0;
}
