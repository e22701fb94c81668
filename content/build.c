#include "content/build.h"

#include "base/json_read.h"
#include "content/content.h"

battle_pack *content_build(content_source source, const char *extra, table_problems *problems) {
    arena pool = {0};
    file_set files = source.files != NULL ? *source.files : content_sample;
    failure why;
    if (source.files == NULL && source.path != NULL &&
        !content_read_folder(source.path, &pool, &files, &why)) {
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
                                .override_count = source.change_count,
                                .listener = source.listener};
    battle_pack *pack = import_tables(sets, COUNT_OF(sets), options, problems);
    tables_free(&sets[0]);
    tables_free(&sets[1]);
    arena_free(&pool);
    return pack;
}

battle_pack *content_build_or_report(content_source source, const char *extra, buffer *report) {
    table_problems problems = {0};
    battle_pack *pack = content_build(source, extra, &problems);
    if (pack == NULL) {
        table_problems_write_text(&problems, report);
    }
    table_problems_free(&problems);
    return pack;
}
