#include "tests/battle/engine/coverage.h"

#include <criterion/criterion.h>

static uint64_t bit_of(const char *const *names, const char *name) {
    size_t place = 0;
    while (names[place] != NULL && strcmp(names[place], name) != 0) {
        place++;
    }
    if (names[place] == NULL) {
        cr_assert_fail("\"%s\" is of no known kind", name);
    }
    return UINT64_C(1) << place;
}

void coverage_note(void *user, const battle_note *note) {
    coverage *seen = user;
    if (note->kind == BATTLE_NOTE_EFFECT) {
        seen->effects |= bit_of(pack_effect_names, note->detail);
    } else if (note->kind == BATTLE_NOTE_TRIGGER && strcmp(note->detail, "fired") == 0) {
        const trigger_row *row = pack_find(seen->pack, TABLE_TRIGGERS, note->row);
        seen->triggers[row->when] |= UINT64_C(1) << row->on;
    } else if (note->kind == BATTLE_NOTE_SELECTOR && note->value > 0) {
        const selector_row *row = pack_find(seen->pack, TABLE_SELECTORS, note->row);
        seen->orders |= UINT64_C(1) << row->order;
        seen->shapes |= UINT64_C(1) << row->shape.kind;
    }
}

void coverage_add_events(coverage *seen, battle_record events) {
    for (const battle_member *event = events.members; event < events.members + events.count;
         event = battle_member_next(event)) {
        seen->told |= UINT64_C(1) << event->kind;
    }
}

static void expect_each(const char *const *names, uint64_t seen, const char *noun) {
    for (size_t i = 0; names[i] != NULL; i++) {
        cr_expect((seen >> i & 1) != 0, "the %s \"%s\" never ran", noun, names[i]);
    }
}

void coverage_expect_all(const coverage *seen) {
    expect_each(pack_effect_names, seen->effects, "effect");
    expect_each(pack_trigger_event_names, seen->triggers[WHEN_AFTER], "trigger after");
    for (size_t i = 0; i < TRIGGER_EVENT_KINDS; i++) {
        cr_expect(!pack_trigger_event_has_before[i] || (seen->triggers[WHEN_BEFORE] >> i & 1) != 0,
                  "the trigger before \"%s\" never ran", pack_trigger_event_names[i]);
    }
    expect_each(pack_order_names, seen->orders, "selector order");
    expect_each(pack_shape_names, seen->shapes, "selector shape");
    expect_each(battle_event_names, seen->told, "event");
    cr_expect_gt(seen->choices, 0, "nobody was asked in the middle of resolution");
    cr_expect_gt(seen->picks, 0, "nobody was asked to pick from a group");
}
