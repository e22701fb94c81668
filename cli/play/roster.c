// The profile between battles: the bag, unlocking, the line-up, skills and gear.

#include <inttypes.h>
#include <stdio.h>

#include "base/text.h"
#include "cli/play/keeping.h"

enum {
    NOTES_COLUMN = 27,
    LEVEL_COLUMN = 22,
    BAR_WIDTH = 20,
};

static const char *text_of(const cJSON *entry) {
    return cJSON_IsString(entry) ? entry->valuestring : "";
}

// Picks among the rows of `table` whose ids `list` holds.
static bool pick_among(play_game *game, const cJSON *list, const char *table, const char *word,
                       const char *what, char id[PLAY_ID_SIZE]) {
    cJSON *rows = cJSON_CreateArray();

    JSON_EACH (entry, list) {
        const char *named = text_of(entry);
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

static void show_lineup(play_game *game, const cJSON *profile) {
    const cJSON *lineup = json_member(profile, "lineup");

    styled_write(game->out, STYLE_PLAIN, "Line-up: ");
    JSON_EACH (unit, lineup) {
        styled_write(game->out, STYLE_FRIEND, "%s%s", unit != lineup->child ? ", " : "",
                     play_title_of(game, play_owned_unit(profile, text_of(unit))));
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
    const cJSON *profile = play_fetch_profile(game);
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
    if (json_member(profile, "variables") != NULL) {
        play_write_variables(game, json_member(profile, "variables"));
        styled_end_line(game->out);
    }
    show_lineup(game, profile);

    JSON_EACH (item, json_member(profile, "items")) {
        const char *id = json_string_or(item, "item", "");
        styled_write(game->out, STYLE_PLAIN, "%4" PRId64 " %s", json_integer_or(item, "count", 0),
                     play_row_name(game, "items", id));
        styled_tab(game->out, NOTES_COLUMN);
        play_end_with(game, json_string_or(play_row(game, "items", id), "description", ""));
    }
    JSON_EACH (piece, json_member(profile, "pieces")) {
        styled_write(game->out, STYLE_PLAIN, "     ");
        play_write_title(game, piece);
        play_write_stats(game, json_member(piece, "stats"));
        styled_end_line(game->out);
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

// Any hero or pet, owned or not.
static bool pick_any_unit(play_game *game, const char *word, char id[PLAY_ID_SIZE]) {
    cJSON *playable = cJSON_CreateArray();
    JSON_EACH (row, json_member(game->catalog, "units")) {
        if (json_member(row, "skills") != NULL) {
            cJSON_AddItemToArray(playable, cJSON_CreateString(json_string_or(row, "id", "")));
        }
    }

    bool picked = pick_among(game, playable, "units", word, "hero or pet", id);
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
    const cJSON *profile = play_fetch_profile(game);
    bool changes = text[0] != '\0';
    bool valid = profile != NULL;
    buffer units = {0};

    while (valid && text[0] != '\0') {
        char *word = play_next_word(&text);
        word[strcspn(word, ",")] = '\0';
        const cJSON *unit = play_pick_unit(game, profile, word);
        valid = unit != NULL;
        json_string(&units, NULL, play_id_of(unit));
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

// Its kind's, and those that it has learned. The caller deletes the list.
static cJSON *skills_of(const play_game *game, const cJSON *build) {
    const cJSON *kind = play_row(game, "units", json_string_or(build, "unit", ""));
    cJSON *skills = cJSON_CreateArray();
    json_extend(skills, json_member(kind, "skills"));
    json_extend(skills, json_member(build, "learned"));
    return skills;
}

static void show_skills(play_game *game, const cJSON *build) {
    styled_line(game->out, STYLE_STRONG, "%s", play_title_of(game, build));

    cJSON *skills = skills_of(game, build);
    JSON_EACH (entry, skills) {
        const char *skill = text_of(entry);
        const cJSON *row = play_row(game, "skills", skill);
        int64_t level = skill_level(build, skill);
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
    cJSON_Delete(skills);
}

// A word may mean an owned unit by its id or nickname, or any kind.
static void show_skills_of(play_game *game, const cJSON *profile, const char *word) {
    const cJSON *build = NULL;
    char kind[PLAY_ID_SIZE];
    if (play_match(json_member(profile, "units"), "id", word, &build) == 1) {
        show_skills(game, build);
    } else if (pick_any_unit(game, word, kind)) {
        cJSON *unowned = cJSON_CreateObject();
        cJSON_AddStringToObject(unowned, "unit", kind);
        build = json_find(json_member(profile, "units"), "unit", kind);
        show_skills(game, build != NULL ? build : unowned);
        cJSON_Delete(unowned);
    }
}

void play_skills(play_game *game, char *text) {
    const cJSON *profile = play_fetch_profile(game);
    if (profile != NULL && text[0] != '\0') {
        show_skills_of(game, profile, text);
        return;
    }
    JSON_EACH (fielded, json_member(profile, "lineup")) {
        show_skills(game, play_owned_unit(profile, text_of(fielded)));
    }
}

static bool change_unit(play_game *game, const char *type, const cJSON *unit, const char *key,
                        const char *value) {
    buffer *out = play_request_priced(game, type);
    json_string(out, "unit", play_id_of(unit));
    json_string(out, key, value);
    return play_call(game) != NULL;
}

void play_upgrade(play_game *game, char *text) {
    const cJSON *unit = play_pick_unit(game, play_fetch_profile(game), play_next_word(&text));
    cJSON *skills = skills_of(game, unit);
    char skill[PLAY_ID_SIZE];

    if (unit != NULL && pick_among(game, skills, "skills", text, "skill", skill) &&
        change_unit(game, "skill_upgrade", unit, "skill", skill)) {
        styled_line(game->out, STYLE_GOOD, "%s is now level %" PRId64 ".",
                    play_row_name(game, "skills", skill), skill_level(unit, skill) + 1);
    }
    cJSON_Delete(skills);
}

// Its items and pieces alike, each with the `id` that puts it on. The caller deletes the list.
static cJSON *bag_of(const cJSON *profile) {
    cJSON *bag = cJSON_CreateArray();
    json_extend(bag, json_member(profile, "items"));
    for (cJSON *item = bag->child; item != NULL; item = item->next) {
        cJSON_AddStringToObject(item, "id", json_string_or(item, "item", ""));
    }
    json_extend(bag, json_member(profile, "pieces"));
    return bag;
}

void play_equip(play_game *game, char *text) {
    const cJSON *profile = play_fetch_profile(game);
    const cJSON *unit = play_pick_unit(game, profile, play_next_word(&text));
    cJSON *bag = bag_of(profile);
    const cJSON *item =
        unit != NULL ? play_pick_instance(game, bag, text, "item in your bag") : NULL;

    if (item != NULL && change_unit(game, "gear_equip", unit, "item", play_id_of(item))) {
        play_say(game, "%s puts on %s.", play_title_of(game, unit), play_title_of(game, item));
    }
    cJSON_Delete(bag);
}

void play_unequip(play_game *game, char *text) {
    const cJSON *unit = play_pick_unit(game, play_fetch_profile(game), play_next_word(&text));
    const cJSON *worn = json_member(unit, "gear");
    char item[PLAY_ID_SIZE];

    if (unit != NULL && pick_among(game, worn, "items", text, "worn item", item) &&
        json_find_text(worn, item) != NULL &&
        change_unit(game, "gear_equip", unit, "slot", json_find_text(worn, item)->string)) {
        play_say(game, "%s takes off %s.", play_title_of(game, unit),
                 play_row_name(game, "items", item));
    }
}
