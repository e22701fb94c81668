// A recording as one JSON file, with a line for each step.
#include <inttypes.h>
#include <stdlib.h>

#include "base/json_read.h"
#include "base/json_write.h"
#include "base/text.h"
#include "server/inspect/recording.h"

#define FORMAT_NAME "turnstone-replay"
#define HEX_DIGITS "0123456789abcdef"

enum {
    FORMAT_VERSION = 1,
    HASH_DIGITS = 16,
};

static void write_step(buffer *out, const storage_step *step) {
    json_begin_value(out, NULL);
    buffer_append_text(out, "\n{");
    json_integer(out, "step", step->step);
    json_integer(out, "round", step->round);
    buffer_format(out, ",\"hash\":\"%016" PRIx64 "\"", step->hash);
    if (step->commands.data != NULL) {
        buffer_append_text(out, ",\"commands\":\"");
        buffer_append_hex(out, step->commands.data, step->commands.length);
        buffer_append_byte(out, '"');
    }
    json_raw(out, step->step == 0 ? "state" : "events", step->events);
    json_object_end(out);
}

// The terms stay out: they hold a backend's metadata, which has no place in a bug report.
void recording_write(const recording *record, buffer *out) {
    const storage_battle *stored = &record->battle;
    json_object(out, NULL);
    json_string(out, "format", FORMAT_NAME);
    json_integer(out, "version", FORMAT_VERSION);
    json_string(out, "release", TURNSTONE_VERSION);
    json_string(out, "battle", stored->id);
    json_string(out, "stage", stored->stage);
    json_string(out, "content", stored->content);
    json_integer(out, "rules", stored->rules);
    json_integer(out, "started_at", stored->started_unix_ms);
    if (stored->outcome != NULL) {
        json_integer(out, "ended_at", stored->ended_unix_ms);
        json_string(out, "outcome", stored->outcome);
    }
    if (stored->fault != NULL) {
        json_string(out, "fault", stored->fault);
    }
    json_raw(out, "setup", stored->setup);

    json_array(out, "steps");
    for (size_t i = 0; i < stored->step_count; i++) {
        write_step(out, &stored->steps[i]);
    }
    buffer_append_text(out, "\n]");
    json_raw(out, "tables", record->tables);
    buffer_append_text(out, "}\n");
}

static bool get_json(const cJSON *object, const char *key, arena *pool, slice *json, failure *why) {
    const cJSON *value = NULL;
    if (!json_get_object(object, key, &value, why)) {
        return false;
    }
    *json = slice_of(json_print_in(pool, value, "null"));
    return true;
}

static bool get_text(const cJSON *object, const char *key, arena *pool, const char **text,
                     failure *why) {
    if (!json_get_string(object, key, text, why)) {
        return false;
    }
    *text = arena_string(pool, *text);
    return true;
}

static bool get_count(const cJSON *object, const char *key, int64_t *value, failure *why) {
    return json_get_integer(object, key, 0, JSON_INTEGER_MAX, value, why);
}

static bool get_hex(const cJSON *object, const char *key, const char **digits, failure *why) {
    return json_get_string(object, key, digits, why) &&
           ((strlen(*digits) % 2 == 0 && (*digits)[strspn(*digits, HEX_DIGITS)] == '\0') ||
            failure_set(why, "\"%s\" must be bytes in hexadecimal.", key));
}

static slice decode_hex(arena *pool, const char *digits) {
    size_t length = strlen(digits) / 2;
    char *bytes = arena_new(pool, length + 1, 1);
    for (size_t i = 0; i < length; i++) {
        bytes[i] = (char)strtol((char[]){digits[2 * i], digits[2 * i + 1], '\0'}, NULL, 16);
    }
    return (slice){bytes, length};
}

static bool read_step(const cJSON *object, int64_t number, arena *pool, storage_step *step,
                      failure *why) {
    const char *digits = NULL;
    if (!json_get_integer(object, "step", number, number, &step->step, why) ||
        !get_count(object, "round", &step->round, why) || !get_hex(object, "hash", &digits, why)) {
        return false;
    }
    if (strlen(digits) != HASH_DIGITS) {
        return failure_set(why, "\"hash\" must have %d digits.", HASH_DIGITS);
    }
    step->hash = strtoull(digits, NULL, 16);

    if (number > 0 || json_member(object, "commands") != NULL) {
        if (!get_hex(object, "commands", &digits, why)) {
            return false;
        }
        step->commands = decode_hex(pool, digits);
    }
    if (number == 0) {
        return get_json(object, "state", pool, &step->events, why);
    }

    const cJSON *events = NULL;
    if (!json_get_list(object, "events", INT32_MAX, &events, why)) {
        return false;
    }
    step->events = slice_of(json_print_in(pool, events, "null"));
    return true;
}

static bool read_steps(const cJSON *file, recording *out, failure *why) {
    const cJSON *list = NULL;
    if (!json_get_list(file, "steps", INT32_MAX, &list, why)) {
        return false;
    }
    if (list->child == NULL) {
        return failure_set(why, "it has no steps");
    }

    storage_step *steps = arena_new(&out->pool, (size_t)cJSON_GetArraySize(list), sizeof *steps);
    int64_t count = 0;
    for (const cJSON *step = list->child; step != NULL; step = step->next, count++) {
        if (!read_step(step, count, &out->pool, &steps[count], why)) {
            return failure_set(why, "step %" PRId64 ": %s", count, why->message);
        }
    }

    out->battle.steps = steps;
    out->battle.step_count = (size_t)count;
    out->battle.last_step = count - 1;
    return true;
}

static bool read_ending(const cJSON *file, arena *pool, storage_battle *stored, failure *why) {
    if (json_member(file, "outcome") == NULL) {
        return true;
    }
    return get_text(file, "outcome", pool, &stored->outcome, why) &&
           get_count(file, "ended_at", &stored->ended_unix_ms, why) &&
           (json_member(file, "fault") == NULL ||
            get_text(file, "fault", pool, &stored->fault, why));
}

static bool read_file(const cJSON *file, recording *out, failure *why) {
    int64_t version = 0;
    if (!text_equal(json_string_or(file, "format", ""), FORMAT_NAME)) {
        return failure_set(why, "it was not made by `turnstone replay export`");
    }
    if (!get_count(file, "version", &version, why)) {
        return false;
    }
    if (version > FORMAT_VERSION) {
        return failure_set(why, "it is from a newer release (%s); read it with that one",
                           json_string_or(file, "release", "unknown"));
    }

    storage_battle *stored = &out->battle;
    arena *pool = &out->pool;
    return get_text(file, "battle", pool, &stored->id, why) &&
           get_text(file, "stage", pool, &stored->stage, why) &&
           get_text(file, "content", pool, &stored->content, why) &&
           get_count(file, "rules", &stored->rules, why) &&
           get_count(file, "started_at", &stored->started_unix_ms, why) &&
           read_ending(file, pool, stored, why) &&
           get_json(file, "setup", pool, &stored->setup, why) &&
           get_json(file, "tables", pool, &out->tables, why) && read_steps(file, out, why);
}

bool recording_read(recording *out, slice text, failure *why) {
    cJSON *file = json_parse(text, JSON_DEPTH_MAX, why);
    bool done = file != NULL && read_file(file, out, why);
    cJSON_Delete(file);
    return done;
}
