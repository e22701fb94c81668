#include "cli/content/game.h"

#include <errno.h>
#include <stdio.h>

#include "base/json_read.h"
#include "cli/options.h"
#include "content/content.h"

battle_pack *game_build(game_source source, const char *extra, table_problems *problems) {
    arena pool = {0};
    file_set files = content_sample;
    failure why;
    if (source.path != NULL && !content_read_folder(source.path, &pool, &files, &why)) {
        table_error(problems, (table_origin){0}, "%s", why.message);
        arena_free(&pool);
        return NULL;
    }

    table_set sets[2] = {0};
    tables_load(&sets[0], files, (table_options){source.encoding, compiler_is_table}, problems);
    if (extra != NULL) {
        cJSON *object = json_parse(slice_of(extra), JSON_DEPTH_MAX, &why);
        tables_load_object(&sets[1], object, "built-in", problems);
        cJSON_Delete(object);
    }

    compiler_options options = {.keep_test_rows = source.test_rows,
                                .overrides = source.changes,
                                .override_count = source.change_count};
    battle_pack *pack = compiler_compile(sets, COUNT_OF(sets), options, problems);
    tables_free(&sets[0]);
    tables_free(&sets[1]);
    arena_free(&pool);
    return pack;
}

battle_pack *game_build_or_explain(game_source source, const char *extra) {
    table_problems problems = {0};
    battle_pack *pack = game_build(source, extra, &problems);
    if (pack == NULL) {
        buffer report = {0};
        table_problems_write_text(&problems, &report);
        (void)fputs(buffer_text(&report), stderr);
        buffer_free(&report);
    }
    table_problems_free(&problems);
    return pack;
}

int game_print(buffer *text) {
    int exit_code = CLI_SUCCESS;
    if (fputs(buffer_text(text), stdout) == EOF || fflush(stdout) != 0) {
        exit_code = cli_fail("cannot write the output: %s", strerror(errno));
    }
    buffer_free(text);
    return exit_code;
}
