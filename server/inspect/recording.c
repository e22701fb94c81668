#include "server/inspect/recording.h"

#include <unistd.h>

#include "base/file.h"
#include "server/battles/replay.h"

// Turns the steps' events into JSON, as far as they are whole.
static void unpack_steps(recording *out) {
    storage_battle *record = &out->battle;
    storage_step *steps = arena_new(&out->pool, record->step_count, sizeof *steps);
    replay_reader reader = {0};
    buffer json = {0};
    size_t count = 0;
    for (; count < record->step_count &&
           replay_read(&reader, &record->steps[count], BATTLE_VIEW_FULL, &json, NULL);
         count++) {
        steps[count] = record->steps[count];
        steps[count].events = slice_of(arena_string(&out->pool, buffer_text(&json)));
        json.length = 0;
    }
    buffer_free(&json);
    replay_reader_free(&reader);
    record->steps = steps;
    record->step_count = count;
}

static bool check_steps(const storage_battle *record, failure *why) {
    if (record->setup.data == NULL) {
        return failure_set(why, "the replay of %s is no longer kept; see --replay-retention",
                           record->id);
    }

    size_t whole = 0;
    while (whole < record->step_count && record->steps[whole].step == (int64_t)whole) {
        whole++;
    }
    return (whole > 0 && whole == record->step_count) ||
           failure_set(why, "step %zu of %s is missing; try `turnstone doctor`", whole, record->id);
}

// A battle whose tables are missing can still be watched.
static bool load_tables(recording *out, storage *store, failure *why) {
    const void *result = NULL;
    storage_batch *batch = storage_batch_new();
    storage_pack_load(batch, out->battle.content, inspect_keep(&result));
    bool done = inspect_read(store, batch, why);

    const storage_pack *pack = result;
    slice source = pack != NULL ? pack->source : slice_of("{}");
    out->tables = (slice){arena_copy(&out->pool, source.data, source.length), source.length};
    storage_batch_free(batch);
    return done;
}

bool recording_load(recording *out, storage *store, const char *id, failure *why) {
    const void *result = NULL;
    storage_step_range all = {.count = INT64_MAX, .bytes_max = INT64_MAX};
    out->batch = storage_batch_new();
    storage_battle_load(out->batch, id, all, inspect_keep(&result));
    if (!inspect_read(store, out->batch, why)) {
        return false;
    }
    if (result == NULL) {
        return failure_set(why, "there is no file or battle \"%s\"; see `turnstone replay list`",
                           id);
    }

    out->battle = *(const storage_battle *)result;
    unpack_steps(out);
    return check_steps(&out->battle, why) && load_tables(out, store, why);
}

static bool open_file(recording *out, const char *path, failure *why) {
    buffer text = {0};
    bool done = file_read(path, RECORDING_FILE_BYTES_MAX, &text, why) &&
                (recording_read(out, buffer_slice(&text), why) ||
                 failure_set(why, "cannot read %s: %s", path, why->message));
    buffer_free(&text);
    return done;
}

bool recording_open(recording *out, const char *name, storage_options database, failure *why) {
    // No battle's id has a dot or a slash.
    if (strpbrk(name, "./") != NULL || access(name, F_OK) == 0) {
        return open_file(out, name, why);
    }

    storage *store = storage_open(database, why);
    bool done = store != NULL && recording_load(out, store, name, why);
    storage_close(store);
    return done;
}

void recording_free(recording *record) {
    storage_batch_free(record->batch);
    arena_free(&record->pool);
    *record = (recording){0};
}
