#include "battle/state/copy.h"

#include <stdalign.h>

_Static_assert(sizeof(trigger_limit) % alignof(int64_t) == 0, "the parts need no padding");

static void *next_part(char *block, size_t *end, size_t bytes) {
    *end += bytes;
    return block != NULL ? block + *end - bytes : NULL;
}

static size_t status_values_size(const battle *state, size_t statuses) {
    return statuses * state->resources[SCOPE_STATUS].width * sizeof(fixed);
}

static size_t status_limits_size(const battle *state, size_t statuses) {
    return statuses * state->pack->status_limits * sizeof(trigger_limit);
}

size_t copy_lay_out_growing(battle *state, room wanted, char *block, size_t start) {
    size_t end = start;
    state->statuses = next_part(block, &end, wanted.statuses * sizeof(status));
    state->status_values = next_part(block, &end, status_values_size(state, wanted.statuses));
    state->status_limits = next_part(block, &end, status_limits_size(state, wanted.statuses));
    state->objects = next_part(block, &end, wanted.objects * sizeof(object));
    state->parked = wanted.choices ? next_part(block, &end, sizeof(parked_stack)) : NULL;
    return end;
}

static room room_for(const battle *state, battle_fit fit) {
    return fit == BATTLE_WITH_ROOM ? state->room
                                   : (room){.statuses = state->status_count,
                                            .objects = state->object_count,
                                            .choices = state->asked != NULL};
}

static size_t fixed_size(const battle *state) {
    return (size_t)((const char *)state->statuses - (const char *)state);
}

size_t battle_copy_size(const battle *state, battle_fit fit) {
    battle planned;
    planned.pack = state->pack;
    planned.resources = state->resources;
    return copy_lay_out_growing(&planned, room_for(state, fit), NULL, fixed_size(state));
}

// Makes a pointer into `state` point at the same place in `copy`.
#define MOVE(pointer)                                                                              \
    ((pointer) = (void *)((char *)copy + ((char *)(pointer) - (const char *)state)))

// Only in a game of many resources does a battle have lists of its own.
static void move_resources(battle *copy, const battle *state) {
    resource_list *kept = (resource_list *)MOVE(copy->resources);
    for (resource_scope scope = 0; scope < SCOPES; scope++) {
        if (kept[scope].places != NULL) {
            MOVE(kept[scope].at);
            MOVE(kept[scope].places);
        }
    }
}

static void move_pointers(battle *copy, const battle *state) {
    if (state->resources != state->pack->resources) {
        move_resources(copy, state);
    }
    MOVE(copy->units);
    MOVE(copy->seats);
    MOVE(copy->side_values);
    MOVE(copy->values);
    MOVE(copy->catches);
    for (unit *who = copy->units; who < copy->units + copy->room.units; who++) {
        MOVE(who->stats);
        MOVE(who->values);
        MOVE(who->skills);
        MOVE(who->skill_values);
        MOVE(who->base);
    }
    for (seat *owner = copy->seats; owner < copy->seats + copy->seat_count; owner++) {
        MOVE(owner->bag);
        MOVE(owner->values);
        MOVE(owner->rewards);
    }
    for (size_t i = 0; i < copy->unit_count; i++) {
        MOVE(copy->line.units[i]);
    }
}

battle *battle_copy(void *memory, const battle *state, battle_fit fit) {
    battle *copy = memcpy(memory, state, fixed_size(state));
    move_pointers(copy, state);
    copy_lay_out_growing(copy, room_for(state, fit), memory, fixed_size(state));

    size_t statuses = state->status_count;
    memcpy(copy->statuses, state->statuses, statuses * sizeof(status));
    memcpy(copy->status_values, state->status_values, status_values_size(state, statuses));
    memcpy(copy->status_limits, state->status_limits, status_limits_size(state, statuses));
    memcpy(copy->objects, state->objects, state->object_count * sizeof(object));
    if (state->asked != NULL) {
        assert(copy->parked != NULL);
        *copy->parked = *state->parked;
    }
    return copy;
}
