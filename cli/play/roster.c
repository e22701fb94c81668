// The profile between battles: heroes, the line-up, skills and gear.

#include <inttypes.h>
#include <stdio.h>

#include "base/text.h"
#include "cli/play/game.h"

enum {
    KIND_COLUMN = 20,
    NOTES_COLUMN = 27,
    LEVEL_COLUMN = 22,
    BAR_WIDTH = 20,
};

static const cJSON *fetch_profile(play_game *game) {
    return json_member(play_call_with(game, "profile_get", NULL, NULL), "profile");
}

static const char *unit_of(const cJSON *build) {
    return json_string_or(build, "unit", "");
}

static const cJSON *build_of(const cJSON *profile, const char *unit) {
    return json_find(json_member(profile, "units"), "unit", unit);
}

// Picks among the rows of `table` that `list` names: each entry is an id, or has one as `key`.
static bool pick_among(play_game *game, const cJSON *list, const char *key, const char *table,
                       const char *word, const char *what, char id[PLAY_ID_SIZE]) {
    cJSON *rows = cJSON_CreateArray();

    JSON_EACH (entry, list) {
        const char *named =
            cJSON_IsString(entry) ? entry->valuestring : json_string_or(entry, key, "");
        cJSON *row = cJSON_CreateObject();
        cJSON_AddStringToObject(row, "id", named);
        cJSON_AddStringToObject(row, "name", play_row_name(game, table, named));
        cJSON_AddItemToArray(rows, row);
    }

    const cJSON *picked = play_pick(game, rows, "id", word, what);
    text_copy(id, PLAY_ID_SIZE, json_string_or(picked, "id", ""));
    cJSON_Delete(rows);
    return id[0] != '\0';
}

static bool pick_own_unit(play_game *game, const cJSON *profile, const char *word,
                          char id[PLAY_ID_SIZE]) {
    return profile != NULL && pick_among(game, json_member(profile, "units"), "unit", "units", word,
                                         "hero or pet of yours", id);
}

static void show_lineup(play_game *game, const cJSON *profile) {
    const cJSON *lineup = json_member(profile, "lineup");

    styled_write(game->out, STYLE_PLAIN, "Line-up: ");
    JSON_EACH (unit, lineup) {
        styled_write(game->out, STYLE_FRIEND, "%s%s", unit != lineup->child ? ", " : "",
                     play_row_name(game, "units", cJSON_IsString(unit) ? unit->valuestring : ""));
    }
    styled_end_line(game->out);
}

static double exp_for_level(const play_game *game, int64_t level) {
    char id[PLAY_ID_SIZE];
    (void)snprintf(id, sizeof id, "%" PRId64, level);
    return json_number_or(play_row(game, "levels", id), "exp", 0);
}

void play_profile(play_game *game, char *text) {
    (void)text;
    const cJSON *profile = fetch_profile(game);
    if (profile == NULL) {
        return;
    }

    int64_t level = json_integer_or(profile, "level", 1);
    double earned = json_number_or(profile, "exp", 0);
    double reached = exp_for_level(game, level);
    double needed = exp_for_level(game, level + 1);

    styled_write(game->out, STYLE_STRONG, "%s", play_name_of(profile));
    play_hint(game, "  %s", json_string_or(profile, "id", ""));
    styled_write(game->out, STYLE_PLAIN, "Level %" PRId64 ", %.15g exp", level, earned);
    if (needed > earned) {
        styled_tab(game->out, game->out->column + 2);
        styled_bar(game->out, earned - reached, needed - reached, BAR_WIDTH);
        styled_write(game->out, STYLE_FAINT, "  %.15g to the next", needed - earned);
    }
    styled_end_line(game->out);
    play_say(game, "Gold: %" PRId64, json_integer_or(profile, "gold", 0));
    show_lineup(game, profile);

    JSON_EACH (item, json_member(profile, "items")) {
        const char *id = json_string_or(item, "item", "");
        styled_write(game->out, STYLE_PLAIN, "%4" PRId64 " %s", json_integer_or(item, "count", 0),
                     play_row_name(game, "items", id));
        styled_tab(game->out, NOTES_COLUMN);
        play_end_with(game, json_string_or(play_row(game, "items", id), "description", ""));
    }
}

void play_note_level(play_game *game, const cJSON *message) {
    int64_t level = json_integer_or(json_member(message, "profile"), "level", game->level);
    if (level > game->level) {
        styled_line(game->out, STYLE_GOOD, "You reached level %" PRId64 "!", level);
    }
    game->level = level;
}

void play_take_profile(play_game *game, const cJSON *message) {
    const cJSON *profile = json_member(message, "profile");
    text_copy(game->self.name, sizeof game->self.name, play_name_of(profile));

    if (text_equal(json_string_or(message, "reason", ""), "roster")) {
        play_announce(game, "Your heroes have changed. `heroes` shows them.");
    } else {
        play_announce(game, "Your purse has changed: %" PRId64 " gold. `profile` shows the rest.",
                      json_integer_or(profile, "gold", 0));
    }
    play_note_level(game, message);
}

void play_rename(play_game *game, char *text) {
    if (play_call_with(game, "profile_set", "name", text) == NULL) {
        return;
    }
    text_copy(game->self.name, sizeof game->self.name, text);
    play_say(game, "You are now called %s.", text);
    if (game->remembers_name) {
        play_hint(game, "To log in, this player is still --name %s.", game->login_name);
    }
}

static void write_unit_start(play_game *game, const char *unit, styled_style style) {
    styled_write(game->out, style, "  %s", play_row_name(game, "units", unit));
    styled_tab(game->out, KIND_COLUMN);
    styled_write(game->out, STYLE_FAINT, "%s",
                 json_string_or(play_row(game, "units", unit), "kind", ""));
    styled_tab(game->out, NOTES_COLUMN);
}

static void show_build(play_game *game, const cJSON *profile, const cJSON *build) {
    write_unit_start(game, unit_of(build), STYLE_FRIEND);
    if (json_find_text(json_member(profile, "lineup"), unit_of(build)) != NULL) {
        styled_write(game->out, STYLE_GOOD, "in the line-up  ");
    }

    JSON_EACH (gear, json_member(build, "gear")) {
        styled_write(game->out, STYLE_NOTICE, "%s  ",
                     play_row_name(game, "items", cJSON_IsString(gear) ? gear->valuestring : ""));
    }
    play_end_with(game, json_string_or(play_row(game, "units", unit_of(build)), "description", ""));
}

void play_heroes(play_game *game, char *text) {
    (void)text;
    const cJSON *profile = fetch_profile(game);
    if (profile == NULL) {
        return;
    }

    styled_line(game->out, STYLE_STRONG, "Yours");
    JSON_EACH (entry, json_member(profile, "units")) {
        show_build(game, profile, entry);
    }

    size_t offered = 0;
    JSON_EACH (entry, json_member(game->catalog, "units")) {
        const char *unit = json_string_or(entry, "id", "");
        if (json_member(entry, "unlock_cost") == NULL || build_of(profile, unit) != NULL) {
            continue;
        }
        if (offered++ == 0) {
            styled_line(game->out, STYLE_STRONG, "To unlock, with your %" PRId64 " gold",
                        json_integer_or(profile, "gold", 0));
        }
        write_unit_start(game, unit, STYLE_PLAIN);
        play_write_amounts(game, json_member(entry, "unlock_cost"), STYLE_NOTICE);
        styled_tab(game->out, game->out->column + 2);
        play_end_with(game, json_string_or(entry, "description", ""));
    }
}

// Any hero or pet, owned or not.
static bool pick_any_unit(play_game *game, const char *word, char id[PLAY_ID_SIZE]) {
    cJSON *playable = cJSON_CreateArray();
    JSON_EACH (row, json_member(game->catalog, "units")) {
        if (json_member(row, "skills") != NULL) {
            cJSON_AddItemToArray(playable, cJSON_CreateString(json_string_or(row, "id", "")));
        }
    }

    bool picked = pick_among(game, playable, "", "units", word, "hero or pet", id);
    cJSON_Delete(playable);
    return picked;
}

void play_unlock(play_game *game, char *text) {
    char unit[PLAY_ID_SIZE];
    if (!pick_any_unit(game, text, unit)) {
        return;
    }

    json_string(play_request_priced(game, "unit_unlock"), "unit", unit);
    if (play_call(game) != NULL) {
        styled_line(game->out, STYLE_GOOD, "%s joins you!", play_row_name(game, "units", unit));
        play_hint(game, "`lineup` with the names of a hero and a pet chooses who fights.");
    }
}

void play_lineup(play_game *game, char *text) {
    const cJSON *profile = fetch_profile(game);
    bool changes = text[0] != '\0';
    bool valid = profile != NULL;
    buffer units = {0};

    while (valid && text[0] != '\0') {
        char unit[PLAY_ID_SIZE];
        char *word = play_next_word(&text);
        word[strcspn(word, ",")] = '\0';
        valid = pick_own_unit(game, profile, word, unit);
        json_string(&units, NULL, valid ? unit : "");
    }

    if (valid && changes) {
        buffer *out = client_request(game->session, "lineup_set");
        json_array(out, "units");
        buffer_append(out, units.data, units.length);
        json_array_end(out);
        profile = json_member(play_call(game), "profile");
    }
    if (valid && profile != NULL) {
        show_lineup(game, profile);
    }
    buffer_free(&units);
}

static int64_t skill_level(const cJSON *build, const char *skill) {
    return json_integer_or(json_member(build, "skills"), skill, 1);
}

static void show_skills(play_game *game, const cJSON *profile, const char *unit) {
    styled_line(game->out, STYLE_STRONG, "%s", play_row_name(game, "units", unit));

    JSON_EACH (entry, json_member(play_row(game, "units", unit), "skills")) {
        const char *skill = cJSON_IsString(entry) ? entry->valuestring : "";
        const cJSON *row = play_row(game, "skills", skill);
        int64_t level = skill_level(build_of(profile, unit), skill);
        const cJSON *price =
            cJSON_GetArrayItem(json_member(row, "upgrade_costs"), (int)(level - 1));

        styled_write(game->out, STYLE_FRIEND, "  %s", play_row_name(game, "skills", skill));
        styled_tab(game->out, LEVEL_COLUMN);
        styled_write(game->out, STYLE_PLAIN, "level %" PRId64 " of %" PRId64 "%s", level,
                     json_integer_or(row, "max_level", 1),
                     price != NULL ? "; the next costs " : "");
        if (price != NULL && !play_write_amounts(game, price, STYLE_NOTICE)) {
            styled_write(game->out, STYLE_NOTICE, "nothing");
        }
        styled_end_line(game->out);
        if (json_member(row, "description") != NULL) {
            play_hint(game, "    %s", play_skill_text(game, skill, level));
        }
    }
}

void play_skills(play_game *game, char *text) {
    const cJSON *profile = fetch_profile(game);
    char unit[PLAY_ID_SIZE];
    if (text[0] != '\0') {
        if (profile != NULL && pick_any_unit(game, text, unit)) {
            show_skills(game, profile, unit);
        }
        return;
    }

    JSON_EACH (fielded, json_member(profile, "lineup")) {
        show_skills(game, profile, cJSON_IsString(fielded) ? fielded->valuestring : "");
    }
}

static const cJSON *change_unit(play_game *game, const char *type, const char *unit,
                                const char *key, const char *value) {
    buffer *out = play_request_priced(game, type);
    json_string(out, "unit", unit);
    json_string(out, key, value);
    return json_member(play_call(game), "profile");
}

void play_upgrade(play_game *game, char *text) {
    char unit[PLAY_ID_SIZE];
    char skill[PLAY_ID_SIZE];
    if (!pick_own_unit(game, fetch_profile(game), play_next_word(&text), unit) ||
        !pick_among(game, json_member(play_row(game, "units", unit), "skills"), "", "skills", text,
                    "skill", skill)) {
        return;
    }

    const cJSON *profile = change_unit(game, "skill_upgrade", unit, "skill", skill);
    if (profile != NULL) {
        styled_line(game->out, STYLE_GOOD, "%s is now level %" PRId64 ".",
                    play_row_name(game, "skills", skill),
                    skill_level(build_of(profile, unit), skill));
    }
}

void play_equip(play_game *game, char *text) {
    const cJSON *profile = fetch_profile(game);
    char unit[PLAY_ID_SIZE];
    char item[PLAY_ID_SIZE];

    if (pick_own_unit(game, profile, play_next_word(&text), unit) &&
        pick_among(game, json_member(profile, "items"), "item", "items", text, "item in your bag",
                   item) &&
        change_unit(game, "gear_equip", unit, "item", item) != NULL) {
        play_say(game, "%s puts on %s.", play_row_name(game, "units", unit),
                 play_row_name(game, "items", item));
    }
}

void play_unequip(play_game *game, char *text) {
    const cJSON *profile = fetch_profile(game);
    char unit[PLAY_ID_SIZE];
    char item[PLAY_ID_SIZE];
    if (!pick_own_unit(game, profile, play_next_word(&text), unit)) {
        return;
    }

    const cJSON *worn = json_member(build_of(profile, unit), "gear");
    if (pick_among(game, worn, "", "items", text, "worn item", item) &&
        json_find_text(worn, item) != NULL &&
        change_unit(game, "gear_equip", unit, "slot", json_find_text(worn, item)->string) != NULL) {
        play_say(game, "%s takes off %s.", play_row_name(game, "units", unit),
                 play_row_name(game, "items", item));
    }
}
