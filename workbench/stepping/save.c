// Turns a moment of a tape back into a scenario.
#include <libgen.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/text.h"
#include "protocol/json/battle_json.h"
#include "workbench/stepping/layout.h"
#include "workbench/stepping/tape.h"

enum {
    FILE_MODE = 0644,
};

// What the saved moment expects. The other kinds follow from these, or are only for show.
static const bool expected_kinds[BATTLE_EVENT_KINDS + 1] = {
    [BATTLE_EVENT_ACTION] = true,        [BATTLE_EVENT_SKIP] = true,
    [BATTLE_EVENT_DAMAGE] = true,        [BATTLE_EVENT_HEAL] = true,
    [BATTLE_EVENT_DODGE] = true,         [BATTLE_EVENT_DEATH] = true,
    [BATTLE_EVENT_REVIVE] = true,        [BATTLE_EVENT_STATUS_ADD] = true,
    [BATTLE_EVENT_STATUS_REMOVE] = true, [BATTLE_EVENT_END] = true,
};

// A case's rows come after the file's, and replace those with the same id.
static void merge_tables(cJSON *tables, const cJSON *later) {
    JSON_EACH (added, later) {
        cJSON *rows = cJSON_GetObjectItemCaseSensitive(tables, added->string);
        if (!cJSON_IsArray(rows) || !cJSON_IsArray(added)) {
            cJSON_DeleteItemFromObjectCaseSensitive(tables, added->string);
            cJSON_AddItemToObject(tables, added->string, cJSON_Duplicate(added, true));
            continue;
        }

        JSON_EACH (row, added) {
            for (cJSON *old = rows->child; old != NULL; old = old->next) {
                if (cJSON_Compare(json_member(old, "id"), json_member(row, "id"), true)) {
                    cJSON_Delete(cJSON_DetachItemViaPointer(rows, old));
                    break;
                }
            }
            cJSON_AddItemToArray(rows, cJSON_Duplicate(row, true));
        }
    }
}

// Both paths are absolute and end with a slash.
static void append_way(buffer *out, const char *from, const char *to) {
    size_t shared = 0;
    for (size_t i = 0; from[i] != '\0' && from[i] == to[i]; i++) {
        shared = from[i] == '/' ? i + 1 : shared;
    }
    for (const char *rest = from + shared; *rest != '\0'; rest++) {
        buffer_append_text(out, *rest == '/' ? "../" : "");
    }
    buffer_append_text(out, to + shared);
    if (out->length > 0) {
        out->length--;
    } else {
        buffer_append_byte(out, '.');
    }
}

static char *absolute_with_slash(const char *path) {
    char *real = realpath(path, NULL);
    char *ended =
        real != NULL ? memory_format("%s%s", real, text_equal(real, "/") ? "" : "/") : NULL;
    free(real);
    return ended;
}

static void add_content(cJSON *saved, const scenario *source, const char *folder) {
    const cJSON *content = scenario_member(source, "content");
    if (!cJSON_IsString(content) || content->valuestring[0] == '/') {
        cJSON_AddItemToObject(saved, "content", cJSON_Duplicate(content, true));
        return;
    }

    char *path = scenario_content_path(source);
    char *to = absolute_with_slash(path);
    char *from = absolute_with_slash(folder);
    buffer way = {0};
    if (to != NULL && from != NULL) {
        append_way(&way, from, to);
    } else {
        buffer_append_text(&way, content->valuestring);
    }
    cJSON_AddStringToObject(saved, "content", buffer_text(&way));

    buffer_free(&way);
    free(from);
    free(to);
    free(path);
}

static void add_setup(cJSON *saved, const scenario *source, const char *folder) {
    static const char *const keys[] = {"stage", "seed", "allies", "players", "enemies", "monsters"};

    add_content(saved, source, folder);
    if (source->mode != NULL) {
        cJSON_AddItemToObject(saved, "modes", cJSON_CreateStringArray(&source->mode, 1));
    }
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        cJSON_AddItemToObject(saved, keys[i],
                              cJSON_Duplicate(scenario_member(source, keys[i]), true));
    }
}

static bool is_word(const char *text) {
    return text != NULL && text[0] != '\0' && strchr(text, ' ') == NULL;
}

// A command with no more than a unit, a skill and a target is written "hero attack slime".
static cJSON *shorten(const cJSON *command) {
    const char *unit = json_string_or(command, "unit", NULL);
    const char *skill = json_string_or(command, "skill", NULL);
    const char *target = json_string_or(command, "target", NULL);
    if (!is_word(unit) || !is_word(skill) ||
        cJSON_GetArraySize(command) != (is_word(target) ? 3 : 2)) {
        return cJSON_Duplicate(command, true);
    }

    char *words = target != NULL ? memory_format("%s %s %s", unit, skill, target)
                                 : memory_format("%s %s", unit, skill);
    cJSON *item = cJSON_CreateString(words);
    free(words);
    return item;
}

cJSON *tape_step(const tape *self, size_t result) {
    const recorded_result *played = &self->results[result];
    bool is_opening = result == 1;
    cJSON *step = cJSON_CreateObject();
    if (played->setting != NULL) {
        cJSON_AddNumberToObject(cJSON_AddObjectToObject(step, "set"), played->setting->string,
                                played->setting->valuedouble);
        return step;
    }
    if (is_opening) {
        cJSON_AddStringToObject(step, "note", "The opening.");
    }

    cJSON *rolls = played->roll_count > 0 ? cJSON_AddArrayToObject(step, "rolls") : NULL;
    for (size_t i = 0; i < played->roll_count; i++) {
        cJSON_AddItemToArray(rolls, cJSON_CreateNumber((double)played->rolls[i]));
    }

    cJSON *force = played->forced_count > 0 ? cJSON_AddObjectToObject(step, "force") : NULL;
    for (size_t i = 0; i < played->forced_count; i++) {
        char *number = memory_format("%zu", played->forced[i].number);
        cJSON_AddNumberToObject(force, number, (double)played->forced[i].value);
        free(number);
    }

    cJSON *commands = tape_parse(played->commands);
    cJSON *list = is_opening ? NULL : cJSON_AddArrayToObject(step, "do");
    JSON_EACH (command, commands) {
        cJSON_AddItemToArray(list, shorten(command));
    }
    cJSON_Delete(commands);
    return step;
}

static void expect_events(const tape *self, size_t result, cJSON *step) {
    cJSON *events = tape_parse(self->results[result].events);
    for (cJSON *event = events->child, *next = NULL; event != NULL; event = next) {
        next = event->next;
        scenario_trim_event(event, NULL);
        if (!expected_kinds[battle_json_event_kind(event)]) {
            cJSON_Delete(cJSON_DetachItemViaPointer(events, event));
        }
    }

    scenario_name_units(&self->run, events);
    if (events->child == NULL || !cJSON_AddItemToObject(step, "events", events)) {
        cJSON_Delete(events);
    }
}

static void expect_state(tape *self, size_t result, cJSON *step) {
    tape_visit(self, result);
    cJSON *state = scenario_get_state(&self->run, BATTLE_VIEW_FULL);
    scenario_name_units(&self->run, state);

    cJSON *patterns = cJSON_AddArrayToObject(cJSON_AddObjectToObject(step, "state"), "units");
    JSON_EACH (unit, json_member(state, "units")) {
        cJSON *pattern = cJSON_CreateObject();
        cJSON_AddItemToObject(pattern, "id", cJSON_Duplicate(json_member(unit, "id"), true));
        cJSON_AddItemToObject(pattern, "hp", cJSON_Duplicate(json_member(unit, "hp"), true));
        cJSON_AddItemToArray(patterns, pattern);
    }
    cJSON_AddStringToObject(step, "outcome", scenario_outcome(&self->run));
    cJSON_Delete(state);
}

cJSON *tape_to_scenario(tape *self, size_t result, const char *folder) {
    const scenario *source = self->run.source;
    cJSON *saved = cJSON_CreateObject();
    cJSON_AddStringToObject(saved, "name", source->name);
    add_setup(saved, source, folder);

    cJSON *steps = cJSON_AddArrayToObject(saved, "steps");
    for (size_t i = 1; i <= result; i++) {
        cJSON *step = tape_step(self, i);
        cJSON_AddItemToArray(steps, step);
        if (i == result) {
            expect_events(self, result, step);
            expect_state(self, result, step);
        }
    }

    cJSON *tables = cJSON_CreateObject();
    merge_tables(tables, json_member(source->shared, "tables"));
    merge_tables(tables, json_member(source->own, "tables"));
    if (tables->child == NULL || !cJSON_AddItemToObject(saved, "tables", tables)) {
        cJSON_Delete(tables);
    }
    return saved;
}

bool tape_save(tape *self, size_t result, const char *path, failure *why) {
    struct stat status;
    if (lstat(path, &status) == 0) {
        return failure_set(why, "%s is there already; give another name", path);
    }

    char *folder = memory_string(path);
    cJSON *saved = tape_to_scenario(self, result, dirname(folder));
    buffer text = {0};
    layout_append(&text, saved);
    bool written = file_write(path, buffer_slice(&text), FILE_MODE, why);

    buffer_free(&text);
    cJSON_Delete(saved);
    free(folder);
    return written;
}
