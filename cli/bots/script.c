#include "cli/bots/script.h"

#include "base/file.h"
#include "base/file_set.h"
#include "base/text.h"
#include "cli/options.h"

enum {
    SCRIPT_BYTES_MAX = 1 << 20,
    SCRIPT_DEPTH_MAX = 8,
    LIST_ENTRIES_MAX = 64,
    SHARE_MAX = 1000,
    PLAYERS_MAX = 1000000,
};

extern const file_set bots_scripts;

typedef struct field field;
typedef bool field_reader(const field *spec, const cJSON *value, void *target, arena *memory);

struct field {
    const char *name;
    field_reader *read;
    size_t offset;
    const char *expected;
    int least;
    int most;
    const char *const *choices;
};

static const char defaults[] =
    "{\"share\": 1, \"activity\": \"fight\", \"policy\": \"basic\", \"party_size\": 5,"
    " \"gather\": \"invite\", \"stage\": \"forest\", \"queue\": \"duel\", \"zone\": \"town\","
    " \"away_time\": [\"200ms\", \"2s\"], \"return_chance\": 1,"
    " \"checks\": true, \"players\": 10, \"duration\": \"10s\"}";

static const char *const activities[] = {
    "fight", "queue", "challenge", "watch", "company", "idle", NULL,
};
static const char *const policies[] = {"basic", "random", "skilled", "auto", NULL};
static const char *const gatherings[] = {"invite", "zone", "friend", "recruit", NULL};

static bool read_number(const field *spec, const cJSON *value, void *target, arena *memory) {
    (void)memory;
    int *number = target;

    for (int i = 0; spec->choices != NULL && spec->choices[i] != NULL; i++) {
        if (cJSON_IsString(value) && text_equal(value->valuestring, spec->choices[i])) {
            *number = i;
            return true;
        }
    }

    int64_t whole = 0;
    bool valid = spec->choices == NULL && json_as_integer(value, &whole) && whole >= spec->least &&
                 whole <= spec->most;
    *number = (int)whole;
    return valid;
}

static bool read_count(const field *spec, const cJSON *value, void *target, arena *memory) {
    int number = 0;
    bool valid = read_number(spec, value, &number, memory);
    *(int64_t *)target = number;
    return valid;
}

static bool read_name(const field *spec, const cJSON *value, void *target, arena *memory) {
    (void)spec;
    if (!cJSON_IsString(value) || value->valuestring[0] == '\0') {
        return false;
    }
    *(const char **)target = arena_string(memory, value->valuestring);
    return true;
}

// Reads a list, or one entry standing for a list of one. Returns the entries, or NULL.
static void *read_list(const field *spec, const cJSON *value, field_reader *read_entry,
                       size_t entry_size, size_t *count, arena *memory) {
    *count = cJSON_IsArray(value) ? (size_t)cJSON_GetArraySize(value) : 1;
    if (*count == 0 || *count > LIST_ENTRIES_MAX) {
        return NULL;
    }

    char *entries = arena_new(memory, *count, entry_size);
    const cJSON *entry = cJSON_IsArray(value) ? value->child : value;
    for (size_t i = 0; i < *count; i++, entry = entry->next) {
        if (!read_entry(spec, entry, entries + i * entry_size, memory)) {
            return NULL;
        }
    }
    return entries;
}

static bool read_numbers(const field *spec, const cJSON *value, void *target, arena *memory) {
    bots_numbers *list = target;
    list->values = read_list(spec, value, read_number, sizeof(int), &list->count, memory);
    return list->values != NULL;
}

static bool read_names(const field *spec, const cJSON *value, void *target, arena *memory) {
    bots_names *list = target;
    list->values = read_list(spec, value, read_name, sizeof(char *), &list->count, memory);
    return list->values != NULL;
}

static bool read_duration(const field *spec, const cJSON *value, void *target, arena *memory) {
    (void)spec;
    (void)memory;
    return cJSON_IsString(value) && cli_parse_duration(value->valuestring, target);
}

static bool read_span(const field *spec, const cJSON *value, void *target, arena *memory) {
    size_t count = 0;
    const int64_t *ends = read_list(spec, value, read_duration, sizeof *ends, &count, memory);
    if (ends == NULL || count > 2 || ends[0] > ends[count - 1]) {
        return false;
    }
    *(bots_span *)target = (bots_span){ends[0], ends[count - 1]};
    return true;
}

static bool read_chance(const field *spec, const cJSON *value, void *target, arena *memory) {
    (void)spec;
    (void)memory;
    *(double *)target = value->valuedouble;
    return cJSON_IsNumber(value) && value->valuedouble >= 0 && value->valuedouble <= 1;
}

static bool read_flag(const field *spec, const cJSON *value, void *target, arena *memory) {
    (void)spec;
    (void)memory;
    *(bool *)target = cJSON_IsTrue(value);
    return cJSON_IsBool(value);
}

#define ROLE(key, reader, member)                                                                  \
    .name = (key), .read = (reader), .offset = offsetof(bots_role, member)
#define SPAN(key, member)                                                                          \
    {                                                                                              \
        ROLE(key, read_span, member),                                                              \
            .expected = "a time such as \"2s\", or a range such as [\"1s\", \"3s\"]"               \
    }
#define CHANCE(member)                                                                             \
    { ROLE(#member, read_chance, member), .expected = "a number from 0 to 1" }

static const field role_fields[] = {
    {ROLE("share", read_number, share), .expected = "from 1 to 1000", .least = 1,
     .most = SHARE_MAX},
    {ROLE("activity", read_number, activity), .choices = activities,
     .expected = "fight, queue, challenge, watch, company or idle"},
    {ROLE("policy", read_number, policy), .choices = policies,
     .expected = "basic, random, skilled or auto"},
    {ROLE("party_size", read_numbers, party_sizes), .least = 1, .most = BOTS_PARTY_SIZE_MAX,
     .expected = "from 1 to 16, or a list of such sizes"},
    {ROLE("gather", read_numbers, gatherings), .choices = gatherings,
     .expected = "invite, zone, friend or recruit, or a list of them"},
    {ROLE("companions", read_number, companions), .most = BOTS_PARTY_SIZE_MAX - 1,
     .expected = "from 0 to 15"},
    {ROLE("stage", read_names, stages), .expected = "a stage's id, or a list of them"},
    {ROLE("queue", read_names, queues), .expected = "a queue's id, or a list of them"},
    {ROLE("zone", read_name, zone), .expected = "a zone's name"},
    {ROLE("honest", read_flag, honest), .expected = "true or false"},
    SPAN("think_time", think),
    SPAN("rest_time", rest),
    SPAN("away_time", away),
    CHANCE(idle_chance),
    CHANCE(drop_chance),
    CHANCE(return_chance),
    CHANCE(miss_chance),
    CHANCE(leave_chance),
    CHANCE(surrender_chance),
    CHANCE(chat_chance),
    CHANCE(compare_chance),
    {0},
};

static const field run_fields[] = {
    {"checks", read_flag, offsetof(bots_script, checks), .expected = "true or false"},
    {"players", read_count, offsetof(bots_script, players), .expected = "from 1 to 1000000",
     .least = 1, .most = PLAYERS_MAX},
    {"duration", read_duration, offsetof(bots_script, duration_ms),
     .expected = "a time such as \"30s\""},
    {"description", .read = NULL},
    {"mix", .read = NULL},
    {0},
};

static bool read_fields(const field *fields, const cJSON *object, void *target, arena *memory,
                        failure *why) {
    for (const field *spec = fields; spec->name != NULL; spec++) {
        const cJSON *value = json_member(object, spec->name);
        if (value != NULL && spec->read != NULL &&
            !spec->read(spec, value, (char *)target + spec->offset, memory)) {
            return failure_set(why, "\"%s\" must be %s", spec->name, spec->expected);
        }
    }
    return true;
}

static bool offer_names(const field *fields, text_suggestion *suggestion) {
    for (const field *spec = fields; spec->name != NULL; spec++) {
        if (text_equal(spec->name, suggestion->word)) {
            return true;
        }
        text_suggest(suggestion, spec->name);
    }
    return false;
}

static bool check_names(const cJSON *object, bool top_level, failure *why) {
    if (!cJSON_IsObject(object)) {
        return failure_set(why, "%s must be an object", top_level ? "it" : "each entry of \"mix\"");
    }

    for (const cJSON *member = object->child; member != NULL; member = member->next) {
        text_suggestion suggestion = {.word = member->string};
        if (offer_names(role_fields, &suggestion) ||
            (top_level && offer_names(run_fields, &suggestion))) {
            continue;
        }
        if (suggestion.best == NULL) {
            return failure_set(why, "unknown field \"%s\"", member->string);
        }
        return failure_set(why, "unknown field \"%s\" (did you mean \"%s\"?)", member->string,
                           suggestion.best);
    }
    return true;
}

// Each layer overrides those before it.
static bool read_script(const cJSON *base, const cJSON *root, const cJSON *overrides,
                        bots_script *script, failure *why) {
    const cJSON *mix = json_member(root, "mix");
    size_t count = mix != NULL ? (size_t)cJSON_GetArraySize(mix) : 1;
    if (mix != NULL && (!cJSON_IsArray(mix) || count == 0 || count > LIST_ENTRIES_MAX)) {
        return failure_set(why, "\"mix\" must be a list of 1 to %d roles", LIST_ENTRIES_MAX);
    }

    bots_role *roles = arena_new(&script->memory, count, sizeof *roles);
    script->roles = roles;
    script->role_count = count;

    bool valid = check_names(root, true, why);
    for (size_t i = 0; i < count && valid; i++) {
        const cJSON *entry = cJSON_GetArrayItem(mix, (int)i);
        const cJSON *layers[] = {base, root, entry, overrides};

        valid = entry == NULL || check_names(entry, false, why);
        for (size_t layer = 0; layer < COUNT_OF(layers) && valid; layer++) {
            valid = read_fields(role_fields, layers[layer], &roles[i], &script->memory, why) &&
                    read_fields(run_fields, layers[layer], script, &script->memory, why);
        }
    }
    return valid;
}

bool bots_script_check_overrides(const cJSON *overrides, failure *why) {
    bots_script script = {0};
    bool valid = read_script(NULL, overrides, NULL, &script, why);
    bots_script_free(&script);
    return valid;
}

static slice name_of(const file_entry *file) {
    return (slice){file->name, strcspn(file->name, ".")};
}

const char *bots_script_source(const char *name) {
    for (size_t i = 0; i < bots_scripts.count; i++) {
        slice known = name_of(&bots_scripts.files[i]);
        if (known.length == strlen(name) && memcmp(known.data, name, known.length) == 0) {
            return bots_scripts.files[i].data;
        }
    }
    return NULL;
}

static bool find_source(const char *name, buffer *text, failure *why) {
    const char *built_in = bots_script_source(name);
    if (built_in != NULL) {
        buffer_append_text(text, built_in);
        return true;
    }
    if (file_read(name, SCRIPT_BYTES_MAX, text, why)) {
        return true;
    }
    return strpbrk(name, "./") == NULL &&
           failure_set(why, "There is no script \"%s\". `turnstone bots --list` shows them.", name);
}

bool bots_script_load(const char *name, const cJSON *overrides, bots_script *script, failure *why) {
    *script = (bots_script){0};
    buffer text = {0};
    if (!find_source(name, &text, why)) {
        buffer_free(&text);
        return false;
    }

    failure cause;
    cJSON *base = json_parse(slice_of(defaults), SCRIPT_DEPTH_MAX, &cause);
    cJSON *root = json_parse(buffer_slice(&text), SCRIPT_DEPTH_MAX, &cause);
    bool valid = root != NULL && read_script(base, root, overrides, script, &cause);

    cJSON_Delete(root);
    cJSON_Delete(base);
    buffer_free(&text);
    return valid || failure_set(why, "%s: %s", name, cause.message);
}

void bots_script_free(bots_script *script) {
    arena_free(&script->memory);
}

void bots_script_list(buffer *out) {
    for (size_t i = 0; i < bots_scripts.count; i++) {
        const file_entry *file = &bots_scripts.files[i];
        slice name = name_of(file);
        failure why;
        cJSON *root = json_parse((slice){file->data, file->length}, SCRIPT_DEPTH_MAX, &why);

        buffer_format(out, "%-10.*s %s\n", (int)name.length, name.data,
                      json_string_or(root, "description", ""));
        cJSON_Delete(root);
    }
}
