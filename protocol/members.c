#include "protocol/members.h"

#include <inttypes.h>

#include "base/text.h"

bool player_id_is_valid(const char *id) {
    size_t length = 0;
    while (id[length] >= ' ' && id[length] <= '~') {
        length++;
    }
    return id[length] == '\0' && length >= 1 && length <= PLAYER_ID_LENGTH_MAX;
}

static bool check_length(const member_rule *declared, const char *text, failure *why) {
    int64_t length = (int64_t)text_length(text);
    return (length >= declared->minimum && length <= declared->maximum) ||
           failure_set_field(why, declared->name,
                             "\"%s\" must have %" PRId64 " to %" PRId64 " characters.",
                             declared->name, declared->minimum, declared->maximum);
}

static bool check_label(const char *name, const char *text, failure *why) {
    if (text_has_controls(text)) {
        return failure_set_field(why, name, "\"%s\" must not have control characters.", name);
    }
    return text[0] == '\0' || text_is_visible(text) ||
           failure_set_field(why, name, "\"%s\" must have a visible character.", name);
}

static bool check_player(const member_rule *declared, const char *id, const char *sender,
                         failure *why) {
    const char *name = declared->name;
    if (!player_id_is_valid(id)) {
        return failure_set_field(
            why, name, "\"%s\" must be a player's id: 1 to %d printable ASCII characters.", name,
            PLAYER_ID_LENGTH_MAX);
    }
    if (declared->kind == MEMBER_OTHER_PLAYER && sender != NULL && text_equal(id, sender)) {
        return failure_set_field(why, name, "\"%s\" must be someone other than yourself.", name);
    }
    return true;
}

static bool check_choice(const member_rule *declared, const char *text, failure *why) {
    for (const char *const *choice = declared->choices; *choice != NULL; choice++) {
        if (text_equal(text, *choice)) {
            return true;
        }
    }

    buffer choices = {0};
    for (const char *const *choice = declared->choices; *choice != NULL; choice++) {
        buffer_format(&choices, "%s%s", choices.length > 0 ? ", " : "", *choice);
    }
    failure_set_field(why, declared->name, "\"%s\" must be one of: %s.", declared->name,
                      buffer_text(&choices));
    buffer_free(&choices);
    return false;
}

static bool check_field(const member_rule *declared, const cJSON *body, const char *sender,
                        failure *why) {
    const char *name = declared->name;
    const char *text = NULL;
    const cJSON *list = NULL;
    int64_t integer = 0;
    bool boolean = false;

    switch (declared->kind) {
    case MEMBER_STRING:
        return json_get_string(body, name, &text, why);
    case MEMBER_LABEL:
        return json_get_string(body, name, &text, why) && check_length(declared, text, why) &&
               check_label(name, text, why);
    case MEMBER_PLAYER:
    case MEMBER_OTHER_PLAYER:
        return json_get_string(body, name, &text, why) && check_player(declared, text, sender, why);
    case MEMBER_CHOICE:
        return json_get_string(body, name, &text, why) && check_choice(declared, text, why);
    case MEMBER_INTEGER:
        return json_get_integer(body, name, declared->minimum, declared->maximum, &integer, why);
    case MEMBER_BOOLEAN:
        return json_get_boolean(body, name, &boolean, why);
    case MEMBER_LIST:
        return json_get_list(body, name, (size_t)declared->maximum, &list, why);
    }
    return false;
}

bool members_check(const member_rule *members, const cJSON *body, const char *sender,
                   failure *why) {
    for (; members != NULL && members->name != NULL; members++) {
        bool left_out = members->optional && json_member(body, members->name) == NULL;
        if (!left_out && !check_field(members, body, sender, why)) {
            return false;
        }
    }
    return true;
}

int64_t members_page_limit(const cJSON *body) {
    int64_t limit = json_integer_or(body, "limit", PAGE_LIMIT_DEFAULT);
    return limit < PAGE_LIMIT_MAX ? limit : PAGE_LIMIT_MAX;
}
