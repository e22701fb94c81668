// Holds protocol/schema.json and docs/events.md to the declarations of battle/kinds.h.
#include "battle/kinds.h"

#include <criterion/criterion.h>
#include <ctype.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/json_read.h"
#include "base/memory.h"
#include "base/text.h"

enum {
    FILE_BYTES_MAX = 1 << 20,
    TITLE_SIZE = 64,
};

static buffer text;
static cJSON *schema;

static void read_source(const char *path) {
    failure why;
    cr_assert(file_read(path, FILE_BYTES_MAX, &text, &why), "%s", why.message);
}

static void tear_down(void) {
    cJSON_Delete(schema);
    buffer_free(&text);
}

TestSuite(kinds, .fini = tear_down, .timeout = 60);

static const cJSON *definition(const char *title) {
    const cJSON *found = json_member(json_member(schema, "$defs"), title);
    cr_assert_not_null(found, "the schema does not define %s", title);
    return found;
}

static const cJSON *resolve(const cJSON *node) {
    const char *reference = json_string_or(node, "$ref", NULL);
    return reference != NULL ? definition(strrchr(reference, '/') + 1) : node;
}

static bool is_required(const cJSON *object, const char *name) {
    const cJSON *entry = NULL;
    cJSON_ArrayForEach (entry, json_member(object, "required")) {
        if (text_equal(entry->valuestring, name)) {
            return true;
        }
    }
    return false;
}

static void check_object(battle_kind kind, const cJSON *object, const char *title);

static void check_type(const battle_declared *rule, const cJSON *node, const char *title) {
    static const char *const types[] = {
        [BATTLE_TYPE_INTEGER] = "integer", [BATTLE_TYPE_NUMBER] = "number",
        [BATTLE_TYPE_FLAG] = "boolean",    [BATTLE_TYPE_NAME] = "string",
        [BATTLE_TYPE_TEXT] = "string",     [BATTLE_TYPE_OBJECT] = "object",
    };
    node = rule->may_be_false ? cJSON_GetArrayItem(json_member(node, "anyOf"), 0) : node;
    node = resolve(rule->is_list ? json_member(node, "items") : node);

    const char *type = json_member(node, "enum") ? "string" : json_string_or(node, "type", "");
    cr_assert_str_eq(type, types[rule->type], "in %s, `%s` must be %s%s", title,
                     battle_key_names[rule->key], rule->is_list ? "a list of " : "",
                     types[rule->type]);
    if (rule->is_by_row) {
        cr_expect_eq(node, definition("Values"), "in %s", title);
    } else if (rule->type == BATTLE_TYPE_OBJECT && !rule->is_patch) {
        check_object(rule->part, node, battle_key_names[rule->key]);
    }
}

static void check_object(battle_kind kind, const cJSON *object, const char *title) {
    const cJSON *properties = json_member(object, "properties");
    int count = kind < BATTLE_EVENT_KINDS ? 1 : 0; // For `kind`.
    for (const battle_declared *rule = battle_kinds[kind].members; rule->key != BATTLE_NO_KEY;
         rule++, count++) {
        const char *name = battle_key_names[rule->key];
        check_type(rule, json_member(properties, name), title);
        cr_expect_neq(is_required(object, name), rule->is_optional, "in %s, `%s` must be %s", title,
                      name, rule->is_optional ? "optional" : "required");
    }
    cr_expect_eq(cJSON_GetArraySize(properties), count, "%s has an undeclared member", title);
}

// "status_add" is defined as StatusAddEvent.
static void write_title(const char *name, char title[TITLE_SIZE]) {
    for (const char *at = name; *at != '\0'; at++) {
        if (*at != '_') {
            *title++ = (char)(at == name || at[-1] == '_' ? toupper(*at) : *at);
        }
    }
    memcpy(title, "Event", sizeof "Event");
}

Test(kinds, the_schema_has_what_is_declared_and_no_more) {
    failure why;
    read_source(TURNSTONE_SOURCE_FOLDER "/protocol/schema.json");
    schema = json_parse(buffer_slice(&text), JSON_DEPTH_MAX, &why);
    cr_assert_not_null(schema, "%s", why.message);
    check_object(BATTLE_PART_STATE, definition("BattleState"), "BattleState");
    check_object(BATTLE_PART_CHOICES, definition("PromptUnit"), "PromptUnit");
    check_object(BATTLE_PART_EVENT, definition("EventBase"), "EventBase");

    const cJSON *all = json_member(definition("BattleEvent"), "oneOf");
    for (battle_kind kind = 0; kind < BATTLE_EVENT_KINDS; kind++) {
        char title[TITLE_SIZE];
        write_title(battle_event_names[kind], title);
        cr_assert_eq(resolve(cJSON_GetArrayItem(all, (int)kind)), definition(title),
                     "%s must be number %d in BattleEvent", title, (int)kind + 1);

        const cJSON *own = cJSON_GetArrayItem(json_member(definition(title), "allOf"), 1);
        const cJSON *tag = json_member(json_member(own, "properties"), "kind");
        cr_expect_str_eq(json_string_or(tag, "const", ""), battle_event_names[kind]);
        check_object(kind, own, title);
    }
    cr_expect_eq(cJSON_GetArraySize(all), BATTLE_EVENT_KINDS);
}

// Whether the text has the word in backquotes.
static bool quotes(const char *cell, const char *word) {
    char *quoted = memory_format("`%s`", word);
    bool found = strstr(cell, quoted) != NULL;
    free(quoted);
    return found;
}

static const char *words_for_change(battle_kind kind) {
    battle_change changes = battle_kinds[kind].changes;
    if (changes == BATTLE_CHANGES_NOTHING) {
        return battle_declared_find(kind, "hp") != NULL ? "hp" : "";
    }
    if (changes == BATTLE_CHANGES_HOLDER) {
        return "its holder";
    }
    return changes == BATTLE_CHANGES_STATE ? "state" : battle_key_names[changes];
}

// A row may be for several kinds. Counts each of them in `rows`.
static void check_row(char *row, int rows[BATTLE_EVENT_KINDS]) {
    const char *kinds = strsep(&row, "|");
    const char *members = strsep(&row, "|");
    strsep(&row, "|");
    char *changes = row + strspn(row, " `");
    changes[strcspn(changes, "`|")] = '\0';

    bool is_declared[BATTLE_KEYS] = {0};
    int found = 0;
    for (battle_kind kind = 0; kind < BATTLE_EVENT_KINDS; kind++) {
        if (!quotes(kinds, battle_event_names[kind])) {
            continue;
        }
        found++;
        rows[kind]++;
        const char *words = words_for_change(kind);
        cr_expect(strncmp(changes, words, strlen(words)) == 0 && (*changes == 0) == (*words == 0),
                  "%s changes \"%s\"", kinds, words);
        for (const battle_declared *rule = battle_kinds[kind].members; rule->key != BATTLE_NO_KEY;
             rule++) {
            is_declared[rule->key] = true;
        }
    }

    cr_expect_gt(found, 0, "%s is not declared", kinds);
    for (battle_key key = BATTLE_ROW_KEY + 1; key < BATTLE_KEYS; key++) {
        if (quotes(members, battle_key_names[key]) != is_declared[key]) {
            cr_expect_fail("the row of%sis wrong about `%s`", kinds, battle_key_names[key]);
        }
    }
}

Test(kinds, the_manual_has_a_true_row_for_each_event) {
    read_source(TURNSTONE_SOURCE_FOLDER "/docs/events.md");
    char *rest = strstr(buffer_text(&text), "| Kind | Members | Means | Changes |\n");
    cr_assert_not_null(rest);
    strsep(&rest, "\n");
    strsep(&rest, "\n");

    int rows[BATTLE_EVENT_KINDS] = {0};
    while (rest[0] == '|') {
        check_row(strsep(&rest, "\n") + 1, rows);
    }
    for (battle_kind kind = 0; kind < BATTLE_EVENT_KINDS; kind++) {
        cr_expect_eq(rows[kind], 1, "`%s` must have one row", battle_event_names[kind]);
    }
}
