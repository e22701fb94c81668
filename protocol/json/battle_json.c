// Writes the engine's records as JSON.
#include "protocol/json/battle_json.h"

#include "base/fixed.h"
#include "base/json_write.h"

enum {
    KEY_TEXT_SIZE = 31,
    MEMBER_BYTES_MAX = 2 * BATTLE_ID_SIZE + sizeof "\"\":\"\",", // Unless its value is text.
};

// Each key with its quotes and colon, in an array of one size that a single move can copy.
#define KEY_TEXT(key, name) [BATTLE_KEY_##key] = {"\"" name "\":", sizeof "\"" name "\":" - 1},
static const struct {
    char text[KEY_TEXT_SIZE];
    uint8_t length;
} key_texts[BATTLE_KEYS] = {BATTLE_EACH_KEY(KEY_TEXT)};

void battle_json_write_number(buffer *out, const char *key, int64_t value) {
    json_decimal(out, key, value, FIXED_DECIMALS);
}

static char *put_name(char *next, const char *name) {
    *next = '"';
    next = stpcpy(next + 1, name);
    *next = '"';
    return next + 1;
}

static char *put_key(char *next, const battle_member *member) {
    if (member->key == BATTLE_ROW_KEY) {
        return mempcpy(put_name(next, member->row), ":", 1);
    }
    memcpy(next, &key_texts[member->key], sizeof key_texts[0]);
    return next + key_texts[member->key].length;
}

// Every whole value is followed by a comma, which an end takes back.
static void write_member(buffer *out, const battle_member *member) {
    char *next = put_key(buffer_reserve(out, MEMBER_BYTES_MAX), member);
    char last = ',';
    switch ((battle_type)member->type) {
    case BATTLE_TYPE_INTEGER:
        next = put_integer(next, member->value);
        break;
    case BATTLE_TYPE_NUMBER:
        next = put_decimal(next, member->value, FIXED_ONE);
        break;
    case BATTLE_TYPE_FLAG:
        next = member->value != 0 ? stpcpy(next, "true") : stpcpy(next, "false");
        break;
    case BATTLE_TYPE_NAME:
        next = put_name(next, member->text);
        break;
    case BATTLE_TYPE_TEXT:
        out->length = (size_t)(next - out->data);
        json_append_quoted(out, slice_of(member->text));
        next = buffer_reserve(out, 1);
        break;
    case BATTLE_TYPE_OBJECT:
        last = '{';
        break;
    case BATTLE_TYPE_LIST:
        last = '[';
        break;
    case BATTLE_TYPE_OBJECT_END:
    case BATTLE_TYPE_LIST_END:
        next -= next[-1] == ',';
        *next++ = member->type == BATTLE_TYPE_OBJECT_END ? '}' : ']';
        break;
    }
    *next = last;
    out->length = (size_t)(next + 1 - out->data);
}

void battle_json_write_record(buffer *out, battle_record record, int view) {
    json_begin_value(out, NULL);
    const battle_member *end = record.members + record.count;
    for (const battle_member *member = record.members; member < end;) {
        if (battle_member_is_seen(member, view)) {
            write_member(out, member++);
        } else {
            member = battle_member_next(member);
        }
    }
    out->length -= out->length > 0 && out->data[out->length - 1] == ',';
}

void battle_json_write_state(buffer *out, const battle *state, int view, battle_workspace *work) {
    battle_json_write_record(out, battle_record_state(state, work), view);
}

void battle_json_write_events(buffer *out, const char *key, int view,
                              const battle_workspace *work) {
    json_array(out, key);
    battle_json_write_record(out, battle_record_events(work), view);
    json_array_end(out);
}
