// Writes the engine's records as JSON.
#include "protocol/json/battle_json.h"

#include "base/fixed.h"
#include "base/json_write.h"

enum {
    KEY_TEXT_SIZE = 31,
    MEMBER_BYTES_MAX = 2 * BATTLE_ID_SIZE + sizeof "\"\":\"\",", // Unless its text is not plain.
    PLAIN_BYTES_MAX = BATTLE_ID_SIZE - 1,
    MEMBERS_AT_ONCE = 32,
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

static char *put_byte(char *next, char byte) {
    *next = byte;
    return next + 1;
}

static char *put_name(char *next, const char *name) {
    *next++ = '"';
    while (*name != '\0') {
        *next++ = *name++;
    }
    return put_byte(next, '"');
}

static char *put_key(char *next, const battle_member *member) {
    if (member->key == BATTLE_ROW_KEY) {
        return put_byte(put_name(next, member->row), ':');
    }
    const key_text *key = &key_texts[member->key];
    memcpy(next, key, sizeof *key);
    return next + key->length;
}

static char *put_number(char *next, fixed value) {
    return value % FIXED_ONE == 0 ? put_integer(next, value / FIXED_ONE)
                                  : put_decimal(next, value, FIXED_ONE);
}

// Returns NULL unless the text is short and needs no escape, as nearly all is.
static char *put_plain_text(char *next, const char *text) {
    *next++ = '"';
#pragma GCC unroll 8
    for (size_t i = 0; i < PLAIN_BYTES_MAX; i++) {
        if (json_needs_escape[(uint8_t)text[i]]) {
            return text[i] == '\0' ? put_byte(next + i, '"') : NULL;
        }
        next[i] = text[i];
    }
    return NULL;
}

// Writes some of the members, each whole value with a comma after it, and returns the next one. A
// turn has a thousand of a few bytes each, so the buffer's room and length are not seen to for
// each.
static const battle_member *write_some(buffer *out, const battle_member *member,
                                       const battle_member *end, unsigned view_bit) {
    char *next = buffer_reserve(out, MEMBERS_AT_ONCE * MEMBER_BYTES_MAX);
    bool has_comma = out->length > 0 && next[-1] == ','; // Which an end takes back.
    end = end - member > MEMBERS_AT_ONCE ? member + MEMBERS_AT_ONCE : end;
    for (; member < end; member++) {
        if ((member->views & view_bit) == 0) {
            member = battle_member_next(member) - 1;
            continue;
        }

        next = put_key(next, member);
        switch ((battle_type)member->type) {
        case BATTLE_TYPE_OBJECT:
            next = put_byte(next, '{');
            has_comma = false;
            continue;
        case BATTLE_TYPE_LIST:
            next = put_byte(next, '[');
            has_comma = false;
            continue;
        case BATTLE_TYPE_OBJECT_END:
            next = put_byte(next - has_comma, '}');
            break;
        case BATTLE_TYPE_LIST_END:
            next = put_byte(next - has_comma, ']');
            break;
        case BATTLE_TYPE_INTEGER:
            next = put_integer(next, member->value);
            break;
        case BATTLE_TYPE_NUMBER:
            next = put_number(next, member->value);
            break;
        case BATTLE_TYPE_FLAG:
            next = member->value != 0 ? stpcpy(next, "true") : stpcpy(next, "false");
            break;
        case BATTLE_TYPE_NAME:
            next = put_name(next, member->text);
            break;
        case BATTLE_TYPE_TEXT:
            out->length = (size_t)(next - out->data);
            next = put_plain_text(next, member->text);
            if (next == NULL) {
                json_append_quoted(out, slice_of(member->text));
                buffer_append_byte(out, ',');
                return member + 1;
            }
            break;
        }
        next = put_byte(next, ',');
        has_comma = true;
    }
    out->length = (size_t)(next - out->data);
    return member;
}

void battle_json_write_record(buffer *out, battle_record record, int view) {
    json_begin_value(out, NULL);
    const battle_member *end = record.members + record.count;
    for (const battle_member *member = record.members; member < end;) {
        member = write_some(out, member, end, 1U << view);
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
