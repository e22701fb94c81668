// A battle's messages are shared by its players, so they carry the tables' first names. This puts
// the player's language in their place, from the catalog.
#include "base/text.h"
#include "cli/play/game.h"

// The member that holds a row's id, and the row's table.
static const char *const tables[][2] = {
    {"unit", "units"}, {"skill", "skills"}, {"status", "statuses"}, {"field", "fields"}};

// A nickname is not the row's first name, and stays.
static void translate_name(const play_game *game, cJSON *entry, cJSON *name) {
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        const cJSON *row = play_row(game, tables[i][1], json_string_or(entry, tables[i][0], ""));
        const char *original = json_string_or(row, "original_name", NULL);
        if (original != NULL && text_equal(original, name->valuestring)) {
            cJSON_SetValuestring(name, json_string_or(row, "name", original));
            return;
        }
    }
}

void play_translate(const play_game *game, cJSON *tree) {
    if (game->language == NULL || tree == NULL) {
        return;
    }
    for (cJSON *child = tree->child; child != NULL; child = child->next) {
        if (cJSON_IsString(child) && child->string != NULL && text_equal(child->string, "name")) {
            translate_name(game, tree, child);
        }
        play_translate(game, child);
    }
}
