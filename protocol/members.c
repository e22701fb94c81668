#include "protocol/members.h"

#include <stdlib.h>

#include "base/quantity.h"
#include "base/text.h"

typedef struct checker {
    const char *sender;
    bool strict;
    failure *why;
} checker;

// A value under check, with what an error calls it.
typedef struct subject {
    const cJSON *value; // NULL if it is missing.
    const char *key;    // NULL for an entry of a list.
    const char *within; // The name of the list or map that holds it, or NULL.
} subject;

static bool check_value(const checker *self, const member_rule *rule, subject it);

bool player_id_is_valid(const char *id) {
    size_t length = 0;
    while (id[length] >= ' ' && id[length] <= '~') {
        length++;
    }
    return id[length] == '\0' && length >= 1 && length <= PLAYER_ID_LENGTH_MAX;
}

// A failure begins with an empty path, and each level adds its step on the way out. So input that
// is good costs no paths.
static bool failed_under(failure *why, const char *step) {
    bool dotted = why->field[0] != '\0' && why->field[0] != '[';
    char *path = memory_format("%s%s%s", step, dotted ? "." : "", why->field);
    text_copy(why->field, sizeof why->field, path);
    free(path);
    return false;
}

bool members_failed_in(failure *why, const char *list, size_t index) {
    char *step = memory_format("%s[%zu]", list, index);
    failed_under(why, step);
    free(step);
    return false;
}

bool members_failed_from(failure *why, const char *source) {
    return strpbrk(why->field, ".[") != NULL
               ? failure_set(why, "%s: %s: %s", source, why->field, why->message)
               : failure_set(why, "%s: %s", source, why->message);
}

// `format` is the rest of a sentence about the subject.
PRINTF_LIKE(3) static bool refuse(const checker *self, subject it, const char *format, ...) {
    buffer text = {0};
    if (it.key == NULL) {
        buffer_format(&text, "Each entry of \"%s\" ", it.within);
    } else if (it.within != NULL) {
        buffer_format(&text, "\"%s\" in \"%s\" ", it.key, it.within);
    } else {
        buffer_format(&text, "\"%s\" %s", it.key, it.value == NULL ? "is missing; it " : "");
    }

    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(&text, format, arguments);
    va_end(arguments);
    failure_set(self->why, "%s.", buffer_text(&text));
    buffer_free(&text);
    return false;
}

static bool is_within(const member_rule *rule, double number) {
    return number >= rule->minimum && number <= rule->maximum;
}

static bool check_label(const checker *self, const member_rule *rule, subject it) {
    const char *text = it.value->valuestring;
    if (!is_within(rule, (double)text_length(text))) {
        return refuse(self, it, "must have %.0f to %.0f characters", rule->minimum, rule->maximum);
    }
    if (text_has_controls(text)) {
        return refuse(self, it, "must not have control characters");
    }
    return text[0] == '\0' || text_is_visible(text) ||
           refuse(self, it, "must have a visible character");
}

static bool check_player(const checker *self, const member_rule *rule, subject it) {
    const char *id = it.value->valuestring;
    if (!player_id_is_valid(id)) {
        return refuse(self, it, "must be a player's id: 1 to %d printable ASCII characters",
                      PLAYER_ID_LENGTH_MAX);
    }
    return rule->kind == MEMBER_PLAYER || self->sender == NULL || !text_equal(id, self->sender) ||
           refuse(self, it, "must be someone other than yourself");
}

int members_choice(const char *const *choices, const cJSON *value) {
    for (int i = 0; json_is(value, cJSON_String) && choices[i] != NULL; i++) {
        if (text_equal(value->valuestring, choices[i])) {
            return i;
        }
    }
    return -1;
}

static bool refuse_choice(const checker *self, const member_rule *rule, subject it) {
    buffer choices = {0};
    for (const char *const *choice = rule->choices; *choice != NULL; choice++) {
        buffer_format(&choices, "%s%s", choices.length > 0 ? ", " : "", *choice);
    }
    refuse(self, it, "must be one of: %s", buffer_text(&choices));
    buffer_free(&choices);
    return false;
}

static bool check_string(const checker *self, const member_rule *rule, subject it) {
    int64_t milliseconds = 0;
    if (rule->kind == MEMBER_DURATION) {
        return (json_is(it.value, cJSON_String) &&
                quantity_parse(it.value->valuestring, QUANTITY_MILLISECONDS, &milliseconds) &&
                milliseconds >= 0) ||
               refuse(self, it, "must be a time such as \"2s\"");
    }
    if (!json_is(it.value, cJSON_String)) {
        return refuse(self, it, "must be a string");
    }
    if (rule->kind == MEMBER_LANGUAGE) {
        return language_read(it.value->valuestring, &(language_tag){0}, &(failure){0}) ||
               refuse(self, it, "must be a language's tag, such as \"zh\" or \"pt-BR\"");
    }
    if (rule->kind == MEMBER_CHOICE) {
        return members_choice(rule->choices, it.value) >= 0 || refuse_choice(self, rule, it);
    }
    return rule->kind == MEMBER_STRING ||
           (rule->kind == MEMBER_LABEL ? check_label : check_player)(self, rule, it);
}

static bool check_number(const checker *self, const member_rule *rule, subject it) {
    int64_t whole = 0;
    if (rule->kind == MEMBER_INTEGER && !json_as_integer(it.value, &whole)) {
        return refuse(self, it, "must be an integer");
    }
    if (!json_is(it.value, cJSON_Number)) {
        return refuse(self, it, "must be a number");
    }
    return is_within(rule, it.value->valuedouble) ||
           refuse(self, it, "must be from %.15g to %.15g", rule->minimum, rule->maximum);
}

static bool refuse_type(const checker *self, int types, subject it) {
    static const struct {
        int type;
        const char *words;
    } names[] = {
        {cJSON_String, "a string"},  {cJSON_Number, "a number"}, {cJSON_Array, "a list"},
        {cJSON_Object, "an object"}, {cJSON_True, "true"},       {cJSON_False, "false"},
    };

    buffer wanted = {0};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if ((types & names[i].type) != 0) {
            buffer_format(&wanted, "%s%s", wanted.length > 0 ? " or " : "", names[i].words);
        }
    }
    refuse(self, it, "must be %s", wanted.length > 0 ? buffer_text(&wanted) : "given");
    buffer_free(&wanted);
    return false;
}

static bool check_type(const checker *self, int types, subject it) {
    return json_is(it.value, types != 0 ? types : ~0) || refuse_type(self, types, it);
}

static bool check_entries(const checker *self, const member_rule *rule, subject it) {
    if (rule->or_one && !json_is(it.value, cJSON_Array)) {
        return check_value(self, rule->each, it);
    }

    bool is_list = rule->kind == MEMBER_LIST;
    bool empty = json_is(it.value, cJSON_Array | cJSON_Object) && it.value->child == NULL;
    if (!empty && !check_type(self, is_list ? cJSON_Array : cJSON_Object, it)) {
        return false;
    }
    if (!is_within(rule, cJSON_GetArraySize(it.value))) {
        return rule->minimum > 0 ? refuse(self, it, "must have %.0f to %.0f entries", rule->minimum,
                                          rule->maximum)
                                 : refuse(self, it, "may have at most %.0f entries", rule->maximum);
    }

    // A map's keys are data, of any length and spelling, so the path ends at the map.
    size_t index = 0;
    for (const cJSON *entry = it.value->child; rule->each != NULL && entry != NULL;
         entry = entry->next, index++) {
        subject inner = {entry, entry->string, it.key != NULL ? it.key : it.within};
        if (!check_value(self, rule->each, inner)) {
            return is_list && members_failed_in(self->why, "", index);
        }
    }
    return true;
}

bool members_check_name(const member_rule *rules, const char *name, failure *why) {
    for (const member_rule *rule = rules; rule != NULL && rule->name != NULL; rule++) {
        if (text_equal(name, rule->name)) {
            return true;
        }
    }

    text_suggestion suggestion = {.word = name};
    for (; rules != NULL && rules->name != NULL; rules++) {
        text_suggest(&suggestion, rules->name);
    }
    return suggestion.best == NULL
               ? failure_set_field(why, name, "\"%s\" is not known here.", name)
               : failure_set_field(why, name, "\"%s\" is not known here (did you mean \"%s\"?).",
                                   name, suggestion.best);
}

static bool check_members(const checker *self, const member_rule *rules, const cJSON *object) {
    // Names come first, since a misspelt one is the likely cause of one that is missing.
    for (const cJSON *member = self->strict ? object->child : NULL; member != NULL;
         member = member->next) {
        if (!json_is(member, cJSON_NULL) && !members_check_name(rules, member->string, self->why)) {
            return false;
        }
    }

    for (; rules != NULL && rules->name != NULL; rules++) {
        subject it = {.value = json_member(object, rules->name), .key = rules->name};
        if ((it.value != NULL || !rules->optional) && !check_value(self, rules, it)) {
            return failed_under(self->why, rules->name);
        }
    }
    return true;
}

// The recursion is as deep as the rules, however deep the input.
static bool check_value(const checker *self, const member_rule *rule, subject it) {
    switch (rule->kind) {
    case MEMBER_STRING:
    case MEMBER_LABEL:
    case MEMBER_PLAYER:
    case MEMBER_OTHER_PLAYER:
    case MEMBER_CHOICE:
    case MEMBER_DURATION:
    case MEMBER_LANGUAGE:
        return check_string(self, rule, it);
    case MEMBER_INTEGER:
    case MEMBER_NUMBER:
        return check_number(self, rule, it);
    case MEMBER_BOOLEAN:
        return check_type(self, cJSON_True | cJSON_False, it);
    case MEMBER_OBJECT:
        return check_type(self, cJSON_Object, it) && check_members(self, rule->members, it.value);
    case MEMBER_LIST:
    case MEMBER_MAP:
        return check_entries(self, rule, it);
    case MEMBER_ANY:
        return check_type(self, rule->types, it);
    }
    return false;
}

bool members_check(const member_rule *rules, const cJSON *object, const char *sender,
                   failure *why) {
    return check_members(&(checker){.sender = sender, .why = why}, rules, object);
}

bool members_check_strictly(const member_rule *rules, const cJSON *object, failure *why) {
    return json_is(object, cJSON_Object)
               ? check_members(&(checker){.strict = true, .why = why}, rules, object)
               : failure_set(why, "It must be an object.");
}

int64_t members_page_limit(const cJSON *body) {
    int64_t limit = json_integer_or(body, "limit", PAGE_LIMIT_DEFAULT);
    return limit < PAGE_LIMIT_MAX ? limit : PAGE_LIMIT_MAX;
}

language_tag members_language(const cJSON *object) {
    language_tag tag;
    bool is_given = language_read(json_string_or(object, "language", ""), &tag, &(failure){0});
    return is_given ? tag : (language_tag){0};
}
