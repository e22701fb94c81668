// Reads a scenario's commands, and judges them as the server would.

#include <math.h>
#include <stdlib.h>

#include "base/text.h"
#include "protocol/json/battle_json.h"
#include "workbench/scenarios/parts.h"

static const member_rule command_rules[] = {
    MEMBER_OF_TYPES("unit", cJSON_String | cJSON_Number),
    MEMBER_OF_TYPES("skill", cJSON_String),
    MEMBER_OF_TYPES("instance", cJSON_Number),
    MEMBER_OF_TYPES("target", cJSON_String | cJSON_Number),
    MEMBER_OF_TYPES("position", cJSON_Object),
    MEMBER_OF_TYPES("direction", cJSON_Number),
    MEMBER_OF_TYPES("option", cJSON_String),
    MEMBER_OF_TYPES("picks", cJSON_Array),
    MEMBER_OF_TYPES("kind", cJSON_String),
    MEMBER_OF_TYPES("by", cJSON_String),
    MEMBER_OF_TYPES("share", cJSON_Number),
    MEMBER_OF_TYPES("if_asked", cJSON_True | cJSON_False),
    {0},
};

static void add_picks(cJSON *picks, char **rest) {
    for (char *word = NULL; (word = strtok_r(NULL, " ", rest)) != NULL;) {
        bool is_place = word[strspn(word, "0123456789")] == '\0';
        cJSON_AddItemToArray(picks, is_place ? cJSON_CreateNumber(strtod(word, NULL))
                                             : cJSON_CreateString(word));
    }
}

// Adds "3,1" as a position. Returns false if the word is none.
static bool add_position(cJSON *object, const char *word) {
    char *comma = NULL;
    char *end = NULL;
    double x = strtod(word, &comma);
    double y = comma != word && *comma == ',' ? strtod(comma + 1, &end) : 0;
    if (end == NULL || end == comma + 1 || *end != '\0' || !isfinite(x + y)) {
        return false;
    }
    cJSON *position = cJSON_AddObjectToObject(object, "position");
    cJSON_AddNumberToObject(position, "x", x);
    cJSON_AddNumberToObject(position, "y", y);
    return true;
}

// "hero attack slime" and "hero picks: wolf fox" are short for objects.
static cJSON *expand(const char *text, failure *why) {
    static const char *const keys[] = {"unit", "skill", "target"};

    cJSON *object = cJSON_CreateObject();
    char *words = memory_string(text);
    char *rest = NULL;
    char *word = strtok_r(words, " ", &rest);
    for (size_t i = 0; i < COUNT_OF(keys) && word != NULL; i++) {
        if (i == 1 && text_equal(word, "picks:")) {
            add_picks(cJSON_AddArrayToObject(object, "picks"), &rest);
        } else if (i + 1 < COUNT_OF(keys) || !add_position(object, word)) {
            cJSON_AddStringToObject(object, keys[i], word);
        }
        word = strtok_r(NULL, " ", &rest);
    }

    if (word != NULL) {
        failure_set(why, "a command is a unit, a skill and perhaps a target");
        cJSON_Delete(object);
        object = NULL;
    }
    free(words);
    return object;
}

static bool number_unit(const scenario_run *run, cJSON *object, const char *key, int *unit,
                        failure *why) {
    if (!scenario_read_unit(run, json_member(object, key), unit, why)) {
        return false;
    }
    cJSON_ReplaceItemInObjectCaseSensitive(object, key, cJSON_CreateNumber(*unit));
    return true;
}

// A name that the tables lack is a slip of the writer's, even in a command that is to be refused.
static bool read_skill(const scenario_run *run, cJSON *object, battle_command *command,
                       failure *why) {
    int target = BATTLE_NO_UNIT;
    if ((json_member(object, "target") != NULL &&
         !number_unit(run, object, "target", &target, why)) ||
        !battle_json_read_command(object, run->pack, command, why)) {
        return false;
    }

    if (command->skill == BATTLE_UNKNOWN) {
        return scenario_unknown(why, "skill", json_string_or(object, "skill", ""), NULL);
    }
    if (command->aim == BATTLE_AIM_OPTION && command->option == BATTLE_UNKNOWN) {
        return scenario_unknown(why, "option", json_string_or(object, "option", ""), NULL);
    }
    return true;
}

static bool is_called(const cJSON *candidate, const char *name) {
    const char *unit = json_string_or(candidate, "unit", "");
    return text_equal(json_string_or(candidate, "skill", json_string_or(candidate, "status", unit)),
                      name);
}

static bool is_picked(const cJSON *picks, int place) {
    JSON_EACH (pick, picks) {
        if (cJSON_IsNumber(pick) && pick->valueint == place) {
            return true;
        }
    }
    return false;
}

// Turns each name into the place of the first candidate of that name that is not yet picked. With
// none, it is a place that no candidate has, which the engine refuses.
static void number_picks(scenario_run *run, int unit, cJSON *picks) {
    cJSON *prompted = scenario_get_prompted(run);
    const char *name = scenario_unit_name(run, unit);
    const cJSON *asked = json_find(prompted, "unit", name != NULL ? name : "");
    const cJSON *from = json_member(json_member(asked, "pick"), "from");

    for (int i = 0; i < cJSON_GetArraySize(picks); i++) {
        const char *wanted = cJSON_GetStringValue(cJSON_GetArrayItem(picks, i));
        int place = 0;
        JSON_EACH (candidate, from) {
            if (wanted == NULL || (is_called(candidate, wanted) && !is_picked(picks, place))) {
                break;
            }
            place++;
        }
        if (wanted != NULL) {
            cJSON_ReplaceItemInArray(picks, i, cJSON_CreateNumber(place));
        }
    }
    cJSON_Delete(prompted);
}

static int read_word(const cJSON *object, const char *key, const char *const *words, failure *why) {
    const cJSON *word = json_member(object, key);
    return word != NULL ? scenario_find_word(word, words, key, why) : 0;
}

static bool read_share(const cJSON *object, battle_command *command, failure *why) {
    int64_t share = 0;
    if (!battle_json_read_number(json_member(object, "share"), "share", &share, why) || share < 0 ||
        share > BATTLE_NUMBER_ONE) {
        return failure_set(why, "\"share\" must be a number from 0 to 1");
    }
    command->target = (int)share;
    return true;
}

static bool read_object(scenario_run *run, cJSON *object, battle_command *command, failure *why) {
    *command = (battle_command){.skill = BATTLE_PASS};
    if (!members_check_strictly(command_rules, object, why) ||
        !number_unit(run, object, "unit", &command->unit, why)) {
        return false;
    }

    int kind = read_word(object, "kind", battle_json_command_kinds, why);
    int by = read_word(object, "by", battle_json_command_givers, why);
    if (kind < 0 || by < 0) {
        return false;
    }

    // Only the AI and the clock can pass.
    bool needs_skill =
        kind == BATTLE_COMMAND_QUEUED || (kind == BATTLE_COMMAND_CHOICE && by == BATTLE_BY_PLAYER);
    cJSON *picks = cJSON_GetObjectItemCaseSensitive(object, "picks");
    if (picks != NULL) {
        number_picks(run, command->unit, picks);
    }
    if ((needs_skill || picks != NULL || json_member(object, "skill") != NULL) &&
        !read_skill(run, object, command, why)) {
        return false;
    }

    command->kind = (battle_command_kind)kind;
    command->by = (battle_by)by;
    return kind != BATTLE_COMMAND_PARTICIPATION || read_share(object, command, why);
}

bool scenario_read_command(scenario_run *run, const cJSON *item, battle_command *command) {
    failure why;
    cJSON *object =
        cJSON_IsString(item) ? expand(item->valuestring, &why) : cJSON_Duplicate(item, true);
    bool good = object != NULL && read_object(run, object, command, &why);
    cJSON_Delete(object);
    return good || scenario_fail(run, "%s: %s", scenario_show(run, item), why.message);
}

const char *scenario_judge(scenario_run *run, const battle_command *command, failure *why) {
    static const char *const codes[] = {
        [BATTLE_LEGAL] = "accepted",
        [BATTLE_MALFORMED] = "bad_request",
        [BATTLE_NOT_YOUR_UNIT] = "not_your_unit",
        [BATTLE_ILLEGAL_SKILL] = "illegal_skill",
        [BATTLE_ILLEGAL_TARGET] = "illegal_target",
    };

    battle_verdict verdict = BATTLE_NOT_YOUR_UNIT;
    for (size_t seat = 0; seat < run->setup.seat_count && verdict == BATTLE_NOT_YOUR_UNIT; seat++) {
        verdict = battle_check(run->state, (int)seat, command, run->work, why);
    }
    return codes[verdict];
}
