// Writes the engine's records as JSON.
#include "protocol/json/battle_json.h"

#include "base/fixed.h"
#include "base/json_write.h"

enum {
    KEY_TEXT_SIZE = 31,
    MEMBER_BYTES_MAX = 2 * BATTLE_ID_SIZE + sizeof "\"\":\"\",", // Unless its text is not plain.
};

// A key with its quotes and colon, padded so that it is copied without a loop.
typedef struct key_text {
    char text[KEY_TEXT_SIZE];
    uint8_t length;
} key_text;

#define KEY_TEXT(key, name) [BATTLE_KEY_##key] = {"\"" name "\":", sizeof "\"" name "\":" - 1},
static const key_text key_texts[BATTLE_KEYS] = {BATTLE_EACH_KEY(KEY_TEXT)};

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
    const key_text *key = &key_texts[member->key];
    memcpy(next, key, sizeof *key);
    return next + key->length;
}

// Returns NULL unless the text is short and needs no escape, as nearly all is.
static char *put_plain_text(char *next, const char *text) {
    *next++ = '"';
    size_t length = 0;
    for (; length < BATTLE_ID_SIZE && !json_needs_escape[(uint8_t)text[length]]; length++) {
        next[length] = text[length];
    }
    return text[length] == '\0' ? mempcpy(next + length, "\",", 2) : NULL;
}

// Writes a value, or opens or ends one. Each whole value is followed by a comma, which an end takes
// back. Returns NULL for text that is not plain.
static char *put_value(char *next, const battle_member *member) {
    switch ((battle_type)member->type) {
    case BATTLE_TYPE_INTEGER:
        next = put_integer(next, member->value);
        break;
    case BATTLE_TYPE_NUMBER:
        next = put_decimal(next, member->value, FIXED_ONE);
        break;
    case BATTLE_TYPE_FLAG:
        return member->value != 0 ? stpcpy(next, "true,") : stpcpy(next, "false,");
    case BATTLE_TYPE_NAME:
        next = put_name(next, member->text);
        break;
    case BATTLE_TYPE_TEXT:
        return put_plain_text(next, member->text);
    case BATTLE_TYPE_OBJECT:
        return mempcpy(next, "{", 1);
    case BATTLE_TYPE_LIST:
        return mempcpy(next, "[", 1);
    case BATTLE_TYPE_OBJECT_END:
        return mempcpy(next - (next[-1] == ','), "},", 2);
    case BATTLE_TYPE_LIST_END:
        return mempcpy(next - (next[-1] == ','), "],", 2);
    }
    return mempcpy(next, ",", 1);
}

// Writes members until the buffer may have moved or be full, and returns the next one. A turn has a
// thousand members of a few bytes each, so the buffer's length is not kept up for each.
static const battle_member *write_members(buffer *out, const battle_member *member,
                                          const battle_member *end, int view) {
    char *next = buffer_reserve(out, 2 * MEMBER_BYTES_MAX);
    const char *limit = out->data + out->capacity - MEMBER_BYTES_MAX;
    while (member < end && next < limit) {
        if (!battle_member_is_seen(member, view)) {
            member = battle_member_next(member);
            continue;
        }

        char *value = put_key(next, member);
        next = put_value(value, member);
        if (next == NULL) {
            out->length = (size_t)(value - out->data);
            json_append_quoted(out, slice_of(member->text));
            buffer_append_byte(out, ',');
            return member + 1;
        }
        member++;
    }
    out->length = (size_t)(next - out->data);
    return member;
}

void battle_json_write_record(buffer *out, battle_record record, int view) {
    json_begin_value(out, NULL);
    const battle_member *end = record.members + record.count;
    for (const battle_member *member = record.members; member < end;) {
        member = write_members(out, member, end, view);
    }
    out->length -= out->length > 0 && out->data[out->length - 1] == ',';
}

void battle_json_write_message(buffer *out, const battle_json_message *message) {
    slice head = message->head.length > 0 ? message->head : slice_of("{}");
    buffer_append(out, head.data, head.length - 1);
    if (message->head_members.count > 0) {
        battle_json_write_record(out, message->head_members, message->view);
    }
    if (message->list != NULL) {
        json_array(out, message->list);
    }
    if (message->record.count > 0) {
        battle_json_write_record(out, message->record, message->view);
    }
    if (message->list != NULL) {
        json_array_end(out);
    }
    json_object_end(out);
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
