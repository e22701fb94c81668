// Lays a scenario's own tables over a game's, and compiles them.

#include <stdlib.h>

#include "base/text.h"
#include "content/content.h"
#include "workbench/scenarios/parts.h"

// Later ones replace the rows of earlier ones.
enum {
    LAYER_GAME,
    LAYER_FILE,
    LAYER_CASE,
    LAYER_IN_PLACE,
    LAYERS,
};

char *scenario_content_path(const scenario *source) {
    const char *named = cJSON_GetStringValue(scenario_member(source, "content"));
    if (named == NULL) {
        return NULL;
    }

    const char *slash = strrchr(source->path, '/');
    int folder_length = named[0] != '/' && slash != NULL ? (int)(slash - source->path) + 1 : 0;
    return memory_format("%.*s%s", folder_length, source->path, named);
}

static bool is_same_folder(const char *one, const char *other) {
    char *first = realpath(one, NULL);
    char *second = realpath(other, NULL);
    bool same = first != NULL && second != NULL && text_equal(first, second);
    free(first);
    free(second);
    return same;
}

static bool read_game(scenario_run *run, file_set *files) {
    const cJSON *content = scenario_member(run->source, "content");
    if (cJSON_IsFalse(content)) {
        return true;
    }
    if (content == NULL && run->content.folder == NULL) {
        *files = content_sample;
        return true;
    }

    char *path =
        content != NULL ? scenario_content_path(run->source) : memory_string(run->content.folder);
    failure why;
    bool found = run->content.files != NULL && is_same_folder(path, run->content.folder);
    if (found) {
        *files = *run->content.files;
    } else {
        found = content_read_folder(path, &run->pool, files, &why);
    }
    free(path);
    return found || scenario_fail(run, "%s", why.message);
}

static battle_pack *compile_layers(const scenario_run *run, file_set game, const cJSON *rows,
                                   table_problems *problems) {
    const scenario *source = run->source;
    const cJSON *objects[LAYERS] = {
        [LAYER_FILE] = json_member(source->shared, "tables"),
        [LAYER_CASE] = json_member(source->own, "tables"),
        [LAYER_IN_PLACE] = rows,
    };

    // What cannot be read is among the problems, which the compiler adds to and then goes by.
    table_set sets[LAYERS] = {0};
    if (game.count > 0) {
        tables_load(&sets[LAYER_GAME], game,
                    (table_options){run->content.encoding, compiler_is_table}, problems);
    }
    for (size_t i = 0; i < LAYERS; i++) {
        if (objects[i] != NULL) {
            tables_load_object(&sets[i], objects[i], source->path, problems);
        }
    }

    compiler_override mode = {"stages", run->setup.stage, "mode", source->mode};
    compiler_options options = {
        .keep_test_rows = true,
        // A stored battle becomes such a scenario, with its pack's source as the tables.
        .is_generated = cJSON_IsFalse(scenario_member(source, "content")),
        .overrides = &mode,
        .override_count = source->mode != NULL ? 1 : 0,
    };
    battle_pack *pack = import_tables(sets, LAYERS, options, problems);

    for (size_t i = 0; i < LAYERS; i++) {
        tables_free(&sets[i]);
    }
    return pack;
}

// A scenario uses few of a game's rows, so warnings would only hide the errors.
static void write_errors(const table_problems *problems, buffer *out) {
    table_problems errors = {0};
    for (size_t i = 0; i < problems->count; i++) {
        const table_problem *problem = &problems->entries[i];
        if (problem->severity == TABLE_ERROR) {
            table_error(&errors, problem->origin, "%s", problem->message);
        }
    }

    table_problems_write_text(&errors, out);
    table_problems_free(&errors);
    if (out->length > 0) {
        out->length--;
    }
}

static void check_problems(scenario_run *run, const cJSON *expected, const char *errors) {
    if (expected->child == NULL || scenario_member(run->source, "steps") != NULL) {
        scenario_fail(run, "\"problems\" needs at least one text, and leaves no use for \"steps\"");
        return;
    }

    JSON_EACH (text, expected) {
        if (run->pack != NULL) {
            scenario_differs(run, scenario_show(run, text), "the tables load", "problems");
        } else if (!cJSON_IsString(text) || strstr(errors, text->valuestring) == NULL) {
            scenario_differs(run, scenario_show(run, text), errors, "problems");
        }
    }
}

bool scenario_compile(scenario_run *run, const cJSON *rows) {
    file_set game = {0};
    if (!read_game(run, &game)) {
        return false;
    }

    table_problems problems = {0};
    buffer errors = {0};
    run->pack = compile_layers(run, game, rows, &problems);
    write_errors(&problems, &errors);
    table_problems_free(&problems);

    const cJSON *expected = scenario_member(run->source, "problems");
    if (expected != NULL) {
        check_problems(run, expected, buffer_text(&errors));
    } else if (run->pack == NULL) {
        scenario_fail(run, "the tables are refused:\n%s", buffer_text(&errors));
    }

    buffer_free(&errors);
    return expected == NULL && run->pack != NULL;
}
