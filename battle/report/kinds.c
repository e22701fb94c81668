// Turns the declarations of kinds.h into tables.
#include "battle/kinds.h"

#include <string.h>

#define HAS(name, ...) {.key = BATTLE_KEY_##name, __VA_ARGS__},
#define MAY(name, ...) {.key = BATTLE_KEY_##name, .is_optional = true, __VA_ARGS__},
#define INTEGER .type = BATTLE_TYPE_INTEGER
#define NUMBER .type = BATTLE_TYPE_NUMBER
#define FLAG .type = BATTLE_TYPE_FLAG
#define NAME .type = BATTLE_TYPE_NAME
#define TEXT .type = BATTLE_TYPE_TEXT
#define UNIT_ID INTEGER, .is_unit_id = true
#define OBJECT(kind) .type = BATTLE_TYPE_OBJECT, .part = BATTLE_PART_##kind
#define BY_ROW .type = BATTLE_TYPE_OBJECT, .is_by_row = true
#define PATCH .type = BATTLE_TYPE_OBJECT, .is_patch = true
#define LIST(...) __VA_ARGS__, .is_list = true
#define OR_FALSE(...) __VA_ARGS__, .may_be_false = true

#define MEMBERS(...) ((const battle_declared[]){__VA_ARGS__{.key = BATTLE_NO_KEY}})
#define EVENT_ROW(kind, name, changes, ...)                                                        \
    [BATTLE_EVENT_##kind] = {MEMBERS(__VA_ARGS__), BATTLE_CHANGES_##changes},
#define PART_ROW(kind, ...) [BATTLE_PART_##kind] = {MEMBERS(__VA_ARGS__), BATTLE_CHANGES_NOTHING},
#define EVENT_NAME(kind, name, ...) [BATTLE_EVENT_##kind] = (name),
#define KEY_NAME(key, name) [BATTLE_KEY_##key] = (name),

const battle_declaration battle_kinds[BATTLE_KINDS] = {
    [BATTLE_EVENT_KINDS] = {MEMBERS(), BATTLE_CHANGES_NOTHING},
    BATTLE_EACH_EVENT(EVENT_ROW) BATTLE_EACH_PART(PART_ROW)};
const char *const battle_event_names[BATTLE_EVENT_KINDS + 1] = {BATTLE_EACH_EVENT(EVENT_NAME)};
const char *const battle_key_names[BATTLE_KEYS] = {"", "", BATTLE_EACH_KEY(KEY_NAME)};

battle_kind battle_event_find(const char *name) {
    battle_kind kind = 0;
    while (kind < BATTLE_EVENT_KINDS && strcmp(battle_event_names[kind], name) != 0) {
        kind++;
    }
    return kind;
}

const battle_declared *battle_declared_find(battle_kind kind, const char *name) {
    for (const battle_declared *member = battle_kinds[kind].members; member->key != BATTLE_NO_KEY;
         member++) {
        if (strcmp(battle_key_names[member->key], name) == 0) {
            return member;
        }
    }
    return NULL;
}
