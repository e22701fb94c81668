#include "server/shell/game.h"

#include "base/text.h"
#include "battle/import.h"
#include "content/content.h"
#include "storage/operations/battles/battles.h"

typedef struct loading {
    battle_pack *pack;
    buffer *report;
} loading;

static void report_line(buffer *report, const char *text) {
    text_append_safe(report, text);
    buffer_append_byte(report, '\n');
}

void game_log_report(log_level level, const char *report) {
    while (*report != '\0') {
        int length = (int)strcspn(report, "\n");
        log_about(level, (log_subject){0}, "%.*s", length, report);
        report += length + (report[length] == '\n' ? 1 : 0);
    }
}

battle_pack *game_compile(const game_source *source, buffer *report) {
    arena pool = {0};
    file_set files = content_sample;
    battle_pack *pack = NULL;
    failure why;

    if (source->folder != NULL && !content_read_folder(source->folder, &pool, &files, &why)) {
        report_line(report, why.message);
    } else {
        compiler_options options = {.keep_test_rows = source->test_rows,
                                    .encoding = source->encoding};
        pack = import_files(files, options, report);
    }
    arena_free(&pool);
    return pack;
}

static void compile_stored(void *context, const void *result) {
    loading *load = context;
    const storage_pack *stored = result;
    if (stored != NULL) {
        load->pack = import_stored(stored->source, load->report);
    }
}

battle_pack *game_load_served(storage *store, buffer *report) {
    loading load = {.report = report};
    storage_batch *batch = storage_batch_new();
    storage_pack_load_served(batch, (storage_callback){compile_stored, &load});

    failure why;
    if (!storage_run_through(store, batch, &why)) {
        report_line(report, why.message);
    }
    return load.pack;
}
