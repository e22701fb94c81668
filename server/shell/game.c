#include "server/shell/game.h"

#include <stdlib.h>

#include "base/text.h"
#include "battle/compiler/compiler.h"
#include "content/content.h"
#include "protocol/battle_json.h"
#include "server/core/wallet.h"
#include "storage/battles.h"
#include "storage/holdings.h"

typedef struct loading {
    battle_pack *pack;
    buffer *report;
} loading;

typedef struct fitting {
    const battle_pack *pack;
    buffer *report;
    bool fits;
} fitting;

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
        pack = compiler_compile_files(files, options, report);
    }
    arena_free(&pool);
    return pack;
}

static void compile_stored(void *context, const void *result) {
    loading *load = context;
    const storage_pack *stored = result;
    if (stored != NULL) {
        load->pack = compiler_compile_source(stored->source, load->report);
    }
}

battle_pack *game_load_served(storage *store, buffer *report) {
    loading load = {.report = report};
    storage_batch *batch = storage_batch_new();
    storage_pack_load_served(batch, (storage_callback){compile_stored, &load});

    failure why;
    if (storage_run(store, batch, &why)) {
        storage_batch_complete(batch);
    } else {
        report_line(report, why.message);
    }
    storage_batch_free(batch);
    return load.pack;
}

// Many different builds can lack the same thing, which is worth one line.
static void note_misfit(fitting *check, const char *problem) {
    check->fits = false;
    if (strstr(buffer_text(check->report), problem) == NULL) {
        report_line(check->report, problem);
    }
}

static void check_build(fitting *check, const char *json) {
    char *wrapped = memory_format("{\"units\":[%s]}", json);
    arena pool = {0};
    battle_builds builds = {0};
    failure why;
    cJSON *root = json_parse(slice_of(wrapped), JSON_DEPTH_MAX, &why);

    if (root != NULL && battle_json_read_builds(root, "units", &pool, &builds, &why) &&
        !battle_check_build(check->pack, &builds.entries[0], &why)) {
        failure_set(&why, "players own the unit \"%s\", which no longer fits the tables: %s",
                    builds.entries[0].unit, why.message);
        note_misfit(check, why.message);
    }
    cJSON_Delete(root);
    arena_free(&pool);
    free(wrapped);
}

static void on_holdings(void *context, const void *result) {
    fitting *check = context;
    const storage_holdings *holdings = result;

    for (size_t i = 0; i < holdings->asset_count; i++) {
        const char *asset = holdings->assets[i];
        if (!text_equal(asset, WALLET_GOLD) && !text_equal(asset, WALLET_EXP) &&
            !battle_pack_has_item(check->pack, asset)) {
            failure why;
            failure_set(&why, "players own the item \"%s\", which is not in the tables", asset);
            note_misfit(check, why.message);
        }
    }
    for (size_t i = 0; i < holdings->build_count; i++) {
        check_build(check, holdings->builds[i]);
    }
}

bool game_fits_players(const game_source *source, const battle_pack *pack, storage *store,
                       buffer *report) {
    if (source->allow_removals) {
        return true;
    }

    fitting check = {.pack = pack, .report = report, .fits = true};
    storage_batch *batch = storage_batch_new();
    storage_holdings_load(batch, battle_pack_hash(pack), (storage_callback){on_holdings, &check});

    failure why;
    if (storage_run(store, batch, &why)) {
        storage_batch_complete(batch);
    } else {
        failure_set(&why, "cannot read what players own: %s", why.message);
        note_misfit(&check, why.message);
    }
    storage_batch_free(batch);
    return check.fits;
}
