// A recording as one JSON file, with a line for each step.
#include <inttypes.h>
#include <stdlib.h>

#include "base/json_write.h"
#include "base/text.h"
#include "protocol/members.h"
#include "server/inspect/recording.h"

#define FORMAT_NAME "turnstone-replay"
#define HEX_DIGITS "0123456789abcdef"

enum {
    FORMAT_VERSION = 1,
    HASH_DIGITS = 16,
};

#define TEXT(key)                                                                                  \
    { .name = (key), .kind = MEMBER_STRING }
#define COUNT(key)                                                                                 \
    { .name = (key), .kind = MEMBER_INTEGER, .maximum = JSON_INTEGER_MAX }
#define OBJECT(key)                                                                                \
    { .name = (key), .kind = MEMBER_OBJECT }

static const member_rule *const version_rules = MEMBERS(COUNT("version"));
static const member_rule *const file_rules = MEMBERS(
    TEXT("battle"), TEXT("stage"), TEXT("content"), COUNT("rules"), COUNT("started_at"),
    OBJECT("setup"), OBJECT("tables"), {"steps", MEMBER_LIST, .minimum = 1, .maximum = INT32_MAX});
static const member_rule *const ending_rules =
    MEMBERS(TEXT("outcome"), COUNT("ended_at"), {"fault", MEMBER_STRING, .optional = true});
static const member_rule *const first_step_rules = MEMBERS(
    COUNT("round"), TEXT("hash"), {"commands", MEMBER_STRING, .optional = true}, OBJECT("state"));
static const member_rule *const step_rules = MEMBERS(COUNT("round"), TEXT("hash"), TEXT("commands"),
                                                     {"events", MEMBER_LIST, .maximum = INT32_MAX});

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
    json_optional(out, "fault", stored->fault);
    json_raw(out, "setup", stored->setup);

    json_array(out, "steps");
    for (size_t i = 0; i < stored->step_count; i++) {
        write_step(out, &stored->steps[i]);
    }
    buffer_append_text(out, "\n]");
    json_raw(out, "tables", record->tables);
    buffer_append_text(out, "}\n");
}

static slice json_of(const cJSON *object, const char *key, arena *pool) {
    return slice_of(json_print_in(pool, json_member(object, key), "null"));
}

static const char *text_of(const cJSON *object, const char *key, arena *pool) {
    const char *text = json_string_or(object, key, NULL);
    return text != NULL ? arena_string(pool, text) : NULL;
}

static bool is_hex(const char *digits) {
    return strlen(digits) % 2 == 0 && digits[strspn(digits, HEX_DIGITS)] == '\0';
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
    if (!json_get_integer(object, "step", number, number, &step->step, why) ||
        !members_check(number == 0 ? first_step_rules : step_rules, object, NULL, why)) {
        return false;
    }

    const char *hash = json_string_or(object, "hash", "");
    const char *commands = json_string_or(object, "commands", NULL);
    if (!is_hex(hash) || strlen(hash) != HASH_DIGITS) {
        return failure_set(why, "\"hash\" must be %d hexadecimal digits.", HASH_DIGITS);
    }
    if (commands != NULL && !is_hex(commands)) {
        return failure_set(why, "\"commands\" must be bytes in hexadecimal.");
    }

    step->round = json_integer_or(object, "round", 0);
    step->hash = strtoull(hash, NULL, 16);
    step->commands = commands != NULL ? decode_hex(pool, commands) : (slice){0};
    step->events = json_of(object, number == 0 ? "state" : "events", pool);
    return true;
}

static bool read_steps(const cJSON *list, recording *out, failure *why) {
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

static bool read_file(const cJSON *file, recording *out, failure *why) {
    if (!text_equal(json_string_or(file, "format", ""), FORMAT_NAME)) {
        return failure_set(why, "it was not made by `turnstone replay export`");
    }
    if (!members_check(version_rules, file, NULL, why)) {
        return false;
    }
    if (json_integer_or(file, "version", 0) > FORMAT_VERSION) {
        return failure_set(why, "it is from a newer release (%s); read it with that one",
                           json_string_or(file, "release", "unknown"));
    }

    bool ended = json_member(file, "outcome") != NULL;
    if (!members_check(file_rules, file, NULL, why) ||
        (ended && !members_check(ending_rules, file, NULL, why))) {
        return false;
    }

    storage_battle *stored = &out->battle;
    arena *pool = &out->pool;
    stored->id = text_of(file, "battle", pool);
    stored->stage = text_of(file, "stage", pool);
    stored->content = text_of(file, "content", pool);
    stored->rules = json_integer_or(file, "rules", 0);
    stored->started_unix_ms = json_integer_or(file, "started_at", 0);
    if (ended) {
        stored->outcome = text_of(file, "outcome", pool);
        stored->ended_unix_ms = json_integer_or(file, "ended_at", 0);
        stored->fault = text_of(file, "fault", pool);
    }
    stored->setup = json_of(file, "setup", pool);
    out->tables = json_of(file, "tables", pool);
    return read_steps(json_member(file, "steps"), out, why);
}

bool recording_read(recording *out, slice text, failure *why) {
    cJSON *file = json_parse(text, JSON_DEPTH_MAX, why);
    bool done = file != NULL && read_file(file, out, why);
    cJSON_Delete(file);
    return done;
}
