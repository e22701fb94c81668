// Turns a message's JSON and its record into one record, so that the encoder has one kind of
// input. Private to this folder.
#pragma once

#include "protocol/json/battle_json.h"

// What JSON can hold and the engine's records cannot.
enum {
    COMPACT_TYPE_NULL = BATTLE_TYPE_LIST_END + 1,
    COMPACT_TYPE_NUMERAL, // Its text is a number that is not fixed-point.
};

enum {
    COMPACT_JSON_KEY = BATTLE_KEYS, // As BATTLE_ROW_KEY, but the name lasts only as `pool` does.
};

// Fills `members` with one object, whose texts live in `pool` or the record. A member that came
// from the JSON has COMPACT_JSON_KEY, and its text `is_given`. Returns false if that is no object.
MUST_USE bool compact_flatten(const battle_json_message *source, arena *pool, buffer *members);
