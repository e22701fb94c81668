#include "protocol/compact/flatten.h"

#include <math.h>
#include <stdio.h>

#include "base/fixed.h"

enum {
    NUMERAL_SIZE = 32,
};

static battle_member member_called(const char *key, uint8_t type) {
    return (battle_member){
        .row = key,
        .key = key != NULL ? COMPACT_JSON_KEY : BATTLE_NO_KEY,
        .type = type,
        .views = UINT8_MAX,
    };
}

// Returns its place.
static size_t add(buffer *members, battle_member member) {
    buffer_append(members, &member, sizeof member);
    return members->length / sizeof member - 1;
}

static void add_end(buffer *members, size_t opening, battle_type type) {
    size_t end = add(members, member_called(NULL, (uint8_t)type));
    ((battle_member *)(void *)members->data)[opening].value = (int64_t)(end - opening);
}

static battle_member number_member(const cJSON *item, arena *pool) {
    battle_member member = member_called(item->string, BATTLE_TYPE_INTEGER);
    double number = item->valuedouble;
    bool is_minus_zero = number == 0 && signbit(number); // Only a numeral keeps its sign.
    if (!is_minus_zero && json_as_integer(item, &member.value)) {
        return member;
    }

    double scaled = round(number * FIXED_ONE);
    if (!is_minus_zero && fabs(scaled) <= (double)JSON_INTEGER_MAX &&
        scaled / FIXED_ONE == number) {
        member.type = BATTLE_TYPE_NUMBER;
        member.value = (int64_t)scaled;
    } else {
        char numeral[NUMERAL_SIZE];
        (void)snprintf(numeral, sizeof numeral, "%.17g", number);
        member.type = COMPACT_TYPE_NUMERAL;
        member.text = arena_string(pool, numeral);
    }
    return member;
}

static void add_tree(buffer *members, const cJSON *item, arena *pool) {
    battle_member member = member_called(item->string, COMPACT_TYPE_NULL);
    if (json_is(item, cJSON_Object | cJSON_Array)) {
        bool is_list = json_is(item, cJSON_Array);
        member.type = is_list ? BATTLE_TYPE_LIST : BATTLE_TYPE_OBJECT;
        size_t opening = add(members, member);
        JSON_EACH (child, item) {
            add_tree(members, child, pool);
        }
        add_end(members, opening, is_list ? BATTLE_TYPE_LIST_END : BATTLE_TYPE_OBJECT_END);
        return;
    }

    if (json_is(item, cJSON_Number)) {
        member = number_member(item, pool);
    } else if (json_is(item, cJSON_String)) {
        member.type = BATTLE_TYPE_TEXT;
        member.text = item->valuestring;
        member.is_given = true;
    } else if (json_is(item, cJSON_True | cJSON_False)) {
        member.type = BATTLE_TYPE_FLAG;
        member.value = json_is(item, cJSON_True);
    }
    add(members, member);
}

static void add_record(buffer *members, battle_record record) {
    buffer_append(members, record.members, record.count * sizeof *record.members);
}

static bool add_head(buffer *members, slice text, arena *pool) {
    failure why;
    const cJSON *head = json_parse_in(pool, text, JSON_DEPTH_MAX, &why);
    if (!json_is(head, cJSON_Object)) {
        return false;
    }
    JSON_EACH (child, head) {
        add_tree(members, child, pool);
    }
    return true;
}

bool compact_flatten(const battle_json_message *source, arena *pool, buffer *members) {
    members->length = 0;
    size_t message = add(members, member_called(NULL, BATTLE_TYPE_OBJECT));
    if (source->head.length > 0 && !add_head(members, source->head, pool)) {
        return false;
    }
    add_record(members, source->head_members);

    bool is_list = source->list != NULL;
    size_t list = is_list ? add(members, member_called(source->list, BATTLE_TYPE_LIST)) : 0;
    add_record(members, source->record);
    if (is_list) {
        add_end(members, list, BATTLE_TYPE_LIST_END);
    }
    add_end(members, message, BATTLE_TYPE_OBJECT_END);
    return true;
}
