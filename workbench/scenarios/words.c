// Finds a scenario's words among those that are known, so that a misspelt one is never passed over.

#include "base/text.h"
#include "workbench/scenarios/parts.h"

bool scenario_unknown(failure *why, const char *what, const char *word, const char *best) {
    if (best != NULL) {
        return failure_set(why, "unknown %s \"%s\" (did you mean \"%s\"?)", what, word, best);
    }
    return failure_set(why, "unknown %s \"%s\"", what, word);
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
