// Strict reading of a scenario's objects, so that a misspelt word is never passed over.

#include "base/text.h"
#include "workbench/scenarios/parts.h"

bool scenario_unknown(failure *why, const char *what, const char *word, const char *best) {
    if (best != NULL) {
        return failure_set(why, "unknown %s \"%s\" (did you mean \"%s\"?)", what, word, best);
    }
    return failure_set(why, "unknown %s \"%s\"", what, word);
}

static bool wrong_type(const scenario_rule *rule, failure *why) {
    static const scenario_rule types[] = {
        {"text", cJSON_String},      {"a number", cJSON_Number}, {"a list", cJSON_Array},
        {"an object", cJSON_Object}, {"true", cJSON_True},       {"false", cJSON_False},
    };

    buffer wanted = {0};
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        if ((rule->types & types[i].types) != 0) {
            buffer_format(&wanted, "%s%s", wanted.length > 0 ? " or " : "", types[i].key);
        }
    }

    failure_set(why, "\"%s\" must be %s", rule->key, buffer_text(&wanted));
    buffer_free(&wanted);
    return false;
}

bool scenario_check_members(const cJSON *object, const scenario_rule *rules, const char *what,
                            failure *why) {
    if (!cJSON_IsObject(object)) {
        return failure_set(why, "%s must be an object", what);
    }

    const cJSON *member = NULL;
    cJSON_ArrayForEach (member, object) {
        text_suggestion suggestion = {.word = member->string};
        const scenario_rule *rule = rules;
        for (; rule->key != NULL && !text_equal(rule->key, member->string); rule++) {
            text_suggest(&suggestion, rule->key);
        }

        if (rule->key == NULL) {
            failure unknown;
            scenario_unknown(&unknown, "member", member->string, suggestion.best);
            return failure_set(why, "%s has an %s", what, unknown.message);
        }
        if ((member->type & rule->types) == 0) {
            return wrong_type(rule, why);
        }
    }
    return true;
}

int scenario_find_word(const cJSON *item, const char *const *words, const char *what,
                       failure *why) {
    if (!cJSON_IsString(item)) {
        failure_set(why, "each %s must be text, such as \"%s\"", what, words[0]);
        return -1;
    }

    text_suggestion suggestion = {.word = item->valuestring};
    for (int i = 0; words[i] != NULL; i++) {
        if (text_equal(words[i], item->valuestring)) {
            return i;
        }
        text_suggest(&suggestion, words[i]);
    }

    scenario_unknown(why, what, item->valuestring, suggestion.best);
    return -1;
}
