// Reads a scenario file, and unfolds its cases and modes.

#include <stdlib.h>

#include "base/file.h"
#include "battle/choices.h"
#include "battle/import.h"
#include "workbench/scenarios/parts.h"

const member_rule scenario_file_rules[] = {
    MEMBER_OF_TYPES("cases", cJSON_Array),
    MEMBER_OF_TYPES("name", cJSON_String),
    MEMBER_OF_TYPES("note", cJSON_String | cJSON_Array),
    MEMBER_OF_TYPES("content", cJSON_String | cJSON_False),
    MEMBER_OF_TYPES("tables", cJSON_Object),
    MEMBER_OF_TYPES("stage", cJSON_String | cJSON_Object),
    MEMBER_OF_TYPES("modes", cJSON_Array),
    MEMBER_OF_TYPES("seed", cJSON_Number | cJSON_String),
    MEMBER_OF_TYPES("allies", cJSON_Array),
    MEMBER_OF_TYPES("enemies", cJSON_Array),
    MEMBER_OF_TYPES("monsters", cJSON_Array),
    MEMBER_OF_TYPES("players", cJSON_Array),
    MEMBER_OF_TYPES("steps", cJSON_Array),
    MEMBER_OF_TYPES("problems", cJSON_Array),
    {0},
};

const cJSON *scenario_member(const scenario *source, const char *key) {
    const cJSON *member = json_member(source->own, key);
    return member != NULL ? member : json_member(source->shared, key);
}

static void add_scenario(scenario_file *file, scenario entry) {
    file->scenarios = memory_resize(file->scenarios, file->count + 1, sizeof entry);
    file->scenarios[file->count++] = entry;
}

static bool add_in_each_mode(scenario_file *file, scenario entry, failure *why) {
    const cJSON *list = scenario_member(&entry, "modes");
    if (cJSON_GetArraySize(list) == 0) {
        add_scenario(file, entry);
    }

    JSON_EACH (mode, list) {
        if (scenario_find_word(mode, pack_mode_names, "mode", why) < 0) {
            return false;
        }
        entry.mode = mode->valuestring;
        add_scenario(file, entry);
    }
    return true;
}

static bool add_cases(scenario_file *file, scenario entry, const cJSON *cases, failure *why) {
    if (cases->child == NULL) {
        return failure_set(why, "\"cases\" is empty");
    }

    size_t number = 0;
    cJSON_ArrayForEach (entry.own, cases) {
        char *place = memory_format("case %zu", ++number);
        entry.name = json_string_or(entry.own, "name", arena_string(&file->pool, place));
        bool added = (members_check_strictly(scenario_file_rules + 1, entry.own, why) ||
                      members_failed_from(why, place)) &&
                     add_in_each_mode(file, entry, why);
        free(place);

        if (!added) {
            return false;
        }
    }
    return true;
}

bool scenario_file_read(scenario_file *file, const char *path, failure *why) {
    *file = (scenario_file){0};

    buffer text = {0};
    if (file_read(path, SCENARIO_FILE_BYTES_MAX, &text, why)) {
        // Editors on Windows put a byte order mark first.
        const char mark[] = "\xEF\xBB\xBF";
        if (strncmp(buffer_text(&text), mark, strlen(mark)) == 0) {
            buffer_consume(&text, strlen(mark));
        }
        buffer_text(&text);
        tables_blank_json_comments(text.data);
        file->json = json_parse(buffer_slice(&text), JSON_DEPTH_MAX, why);
    }
    buffer_free(&text);

    if (file->json == NULL || !members_check_strictly(scenario_file_rules, file->json, why)) {
        return false;
    }

    scenario entry = {
        .path = arena_string(&file->pool, path),
        .name = json_string_or(file->json, "name", "unnamed"),
        .shared = file->json,
    };
    const cJSON *cases = json_member(file->json, "cases");
    return cases != NULL ? add_cases(file, entry, cases, why) : add_in_each_mode(file, entry, why);
}

void scenario_file_free(scenario_file *file) {
    free(file->scenarios);
    cJSON_Delete(file->json);
    arena_free(&file->pool);
    *file = (scenario_file){0};
}
