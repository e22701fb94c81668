#include "cli/bots/script.h"

#include "base/file.h"
#include "base/file_set.h"
#include "base/quantity.h"
#include "protocol/members.h"

enum {
    SCRIPT_BYTES_MAX = 1 << 20,
    SCRIPT_DEPTH_MAX = 8,
    LIST_ENTRIES_MAX = 64,
    SHARE_MAX = 1000,
    PLAYERS_MAX = 1000000,
    RUN_MEMBERS = 5,
};

extern const file_set bots_scripts;

static const char defaults[] =
    "{\"share\": 1, \"activity\": \"fight\", \"policy\": \"basic\", \"party_size\": 5,"
    " \"gather\": \"invite\", \"stage\": \"forest\", \"queue\": \"duel\", \"zone\": \"town\","
    " \"away_time\": [\"200ms\", \"2s\"], \"return_chance\": 1,"
    " \"checks\": true, \"players\": 10, \"duration\": \"10s\"}";

static const char *const activities[] = {[BOTS_FIGHT] = "fight",
                                         [BOTS_QUEUE] = "queue",
                                         [BOTS_CHALLENGE] = "challenge",
                                         [BOTS_WATCH] = "watch",
                                         [BOTS_COMPANY] = "company",
                                         [BOTS_IDLE] = "idle",
                                         NULL};
static const char *const policies[] = {[BOTS_BASIC] = "basic",
                                       [BOTS_RANDOM] = "random",
                                       [BOTS_SKILLED] = "skilled",
                                       [BOTS_AUTO] = "auto",
                                       NULL};
static const char *const gatherings[] = {[BOTS_BY_INVITATION] = "invite",
                                         [BOTS_BY_ZONE] = "zone",
                                         [BOTS_BY_FRIENDSHIP] = "friend",
                                         [BOTS_BY_RECRUITING] = "recruit",
                                         NULL};

#define ONE_OR_MORE(key, most, ...)                                                                \
    { key, MEMBER_LIST, .optional = true, 1, most, .or_one = true, MEMBER_EACH(__VA_ARGS__) }
#define NAME MEMBER_LABEL, .minimum = 1, .maximum = SCRIPT_BYTES_MAX
#define SPAN(key) ONE_OR_MORE(key, 2, MEMBER_DURATION)
#define CHANCE(key)                                                                                \
    { key, MEMBER_NUMBER, .optional = true, .maximum = 1 }

// A role has the members that follow those of the whole run.
static const member_rule script_rules[] = {
    MEMBER_KNOWN("description"),
    {"checks", MEMBER_BOOLEAN, .optional = true},
    {"players", MEMBER_INTEGER, .optional = true, 1, PLAYERS_MAX},
    {"duration", MEMBER_DURATION, .optional = true},
    {"mix", MEMBER_LIST, .optional = true, 1, LIST_ENTRIES_MAX,
     MEMBER_EACH(MEMBER_OBJECT, .members = script_rules + RUN_MEMBERS)},

    [RUN_MEMBERS] = {"share", MEMBER_INTEGER, .optional = true, 1, SHARE_MAX},
    {"activity", MEMBER_CHOICE, .optional = true, .choices = activities},
    {"policy", MEMBER_CHOICE, .optional = true, .choices = policies},
    ONE_OR_MORE("party_size", LIST_ENTRIES_MAX, MEMBER_INTEGER, .minimum = 1,
                .maximum = BOTS_PARTY_SIZE_MAX),
    ONE_OR_MORE("gather", LIST_ENTRIES_MAX, MEMBER_CHOICE, .choices = gatherings),
    {"companions", MEMBER_INTEGER, .optional = true, .maximum = BOTS_PARTY_SIZE_MAX - 1},
    ONE_OR_MORE("stage", LIST_ENTRIES_MAX, NAME),
    ONE_OR_MORE("queue", LIST_ENTRIES_MAX, NAME),
    {"zone", NAME, .optional = true},
    {"honest", MEMBER_BOOLEAN, .optional = true},
    SPAN("think_time"),
    SPAN("rest_time"),
    SPAN("away_time"),
    CHANCE("idle_chance"),
    CHANCE("drop_chance"),
    CHANCE("return_chance"),
    CHANCE("miss_chance"),
    CHANCE("leave_chance"),
    CHANCE("surrender_chance"),
    CHANCE("chat_chance"),
    CHANCE("compare_chance"),
    {0},
};

// Checked objects, in which a member is looked for in order: the flags, an entry of `mix`, the
// script, and the defaults.
typedef struct layers {
    const cJSON *objects[4];
    arena *memory;
} layers;

static const cJSON *pick(const layers *from, const char *key) {
    const cJSON *value = NULL;
    for (size_t i = 0; i < COUNT_OF(from->objects) && value == NULL; i++) {
        value = json_member(from->objects[i], key);
    }
    return value;
}

static double pick_number(const layers *from, const char *key) {
    const cJSON *value = pick(from, key);
    return value != NULL ? value->valuedouble : 0;
}

// One value stands for a list of one.
static size_t count_of(const cJSON *list) {
    return cJSON_IsArray(list) ? (size_t)cJSON_GetArraySize(list) : 1;
}

static const cJSON *entry_of(const cJSON *list, size_t index) {
    return cJSON_IsArray(list) ? cJSON_GetArrayItem(list, (int)index) : list;
}

// With `choices`, the entries are words, and their numbers are their places there.
static bots_numbers pick_numbers(const layers *from, const char *key, const char *const *choices) {
    const cJSON *list = pick(from, key);
    int *values = arena_new(from->memory, count_of(list), sizeof *values);
    for (size_t i = 0; i < count_of(list); i++) {
        const cJSON *entry = entry_of(list, i);
        values[i] = choices != NULL ? members_choice(choices, entry) : (int)entry->valuedouble;
    }
    return (bots_numbers){values, count_of(list)};
}

static bots_names pick_names(const layers *from, const char *key) {
    const cJSON *list = pick(from, key);
    const char **values = arena_new(from->memory, count_of(list), sizeof *values);
    for (size_t i = 0; i < count_of(list); i++) {
        values[i] = arena_string(from->memory, entry_of(list, i)->valuestring);
    }
    return (bots_names){values, count_of(list)};
}

static int64_t milliseconds_of(const cJSON *time) {
    int64_t value = 0;
    return time != NULL && quantity_parse(time->valuestring, QUANTITY_MILLISECONDS, &value) ? value
                                                                                            : 0;
}

static bool pick_span(const layers *from, const char *key, bots_span *span, failure *why) {
    const cJSON *ends = pick(from, key);
    *span = (bots_span){milliseconds_of(entry_of(ends, 0)),
                        milliseconds_of(entry_of(ends, count_of(ends) - 1))};
    return span->least_ms <= span->most_ms ||
           failure_set(why, "\"%s\" must have the shorter time first.", key);
}

static bool read_role(const layers *from, bots_role *role, failure *why) {
    *role = (bots_role){
        .share = (int)pick_number(from, "share"),
        .activity = members_choice(activities, pick(from, "activity")),
        .policy = members_choice(policies, pick(from, "policy")),
        .party_sizes = pick_numbers(from, "party_size", NULL),
        .gatherings = pick_numbers(from, "gather", gatherings),
        .companions = (int)pick_number(from, "companions"),
        .stages = pick_names(from, "stage"),
        .queues = pick_names(from, "queue"),
        .zone = pick_names(from, "zone").values[0],
        .honest = cJSON_IsTrue(pick(from, "honest")),
        .idle_chance = pick_number(from, "idle_chance"),
        .drop_chance = pick_number(from, "drop_chance"),
        .return_chance = pick_number(from, "return_chance"),
        .miss_chance = pick_number(from, "miss_chance"),
        .leave_chance = pick_number(from, "leave_chance"),
        .surrender_chance = pick_number(from, "surrender_chance"),
        .chat_chance = pick_number(from, "chat_chance"),
        .compare_chance = pick_number(from, "compare_chance"),
    };
    return pick_span(from, "think_time", &role->think, why) &&
           pick_span(from, "rest_time", &role->rest, why) &&
           pick_span(from, "away_time", &role->away, why);
}

static bool read_script(const cJSON *root, const cJSON *overrides, bots_script *script,
                        failure *why) {
    if (!members_check_strictly(script_rules, root, why) ||
        !members_check(script_rules, overrides, NULL, why)) {
        return false;
    }

    const cJSON *base = json_parse_in(&script->memory, slice_of(defaults), SCRIPT_DEPTH_MAX, why);
    layers from = {{overrides, NULL, root, base}, &script->memory};
    script->checks = cJSON_IsTrue(pick(&from, "checks"));
    script->players = (int64_t)pick_number(&from, "players");
    script->duration_ms = milliseconds_of(pick(&from, "duration"));

    const cJSON *mix = json_member(root, "mix");
    bots_role *roles = arena_new(&script->memory, count_of(mix), sizeof *roles);
    script->roles = roles;
    script->role_count = count_of(mix);
    for (size_t i = 0; i < script->role_count; i++) {
        from.objects[1] = entry_of(mix, i);
        if (!read_role(&from, &roles[i], why)) {
            return false;
        }
    }
    return true;
}

bool bots_script_check_overrides(const cJSON *overrides, failure *why) {
    bots_script script = {0};
    bool valid = read_script(overrides, NULL, &script, why);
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

    const cJSON *root = json_parse_in(&script->memory, buffer_slice(&text), SCRIPT_DEPTH_MAX, why);
    buffer_free(&text);
    return (root != NULL && read_script(root, overrides, script, why)) ||
           members_failed_from(why, name);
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
