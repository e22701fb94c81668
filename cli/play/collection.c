// The player's units and pieces of gear: listing them, looking at one, naming it and giving it up.

#include <inttypes.h>
#include <stdlib.h>

#include "base/text.h"
#include "cli/play/keeping.h"

enum {
    KIND_COLUMN = 20,
    NOTES_COLUMN = 27,
    UNITS_A_PAGE = 20,
};

// The line-up's units come with the profile, and again in their page.
static void add_page(cJSON *profile, const cJSON *page) {
    cJSON *units = cJSON_GetObjectItemCaseSensitive(profile, "units");
    cJSON *pieces = cJSON_GetObjectItemCaseSensitive(profile, "pieces");
    JSON_EACH (unit, json_member(page, "units")) {
        if (json_find_text(json_member(profile, "lineup"), play_id_of(unit)) == NULL ||
            play_owned_unit(profile, play_id_of(unit)) == NULL) {
            cJSON_AddItemToArray(units, cJSON_Duplicate(unit, true));
        }
    }
    json_extend(pieces != NULL ? pieces : cJSON_AddArrayToObject(profile, "pieces"),
                json_member(page, "pieces"));
}

const cJSON *play_fetch_profile(play_game *game) {
    const cJSON *reply = play_call_with(game, "profile_get", NULL, NULL);
    cJSON_Delete(game->profile);
    game->profile = cJSON_Duplicate(json_member(reply, "profile"), true);

    const cJSON *next = json_member(game->profile, "collection_next");
    for (; next != NULL; next = json_member(reply, "next")) {
        client_request_after(client_request(game->session, "collection_list"), next);
        reply = play_call(game);
        add_page(game->profile, reply);
    }
    return reply != NULL ? game->profile : NULL;
}

const cJSON *play_owned_unit(const cJSON *profile, const char *id) {
    return json_find(json_member(profile, "units"), "id", id);
}

const cJSON *play_pick_instance(play_game *game, const cJSON *instances, const char *word,
                                const char *what) {
    cJSON *rows = cJSON_CreateArray();
    JSON_EACH (instance, instances) {
        cJSON *row = cJSON_CreateObject();
        cJSON_AddStringToObject(row, "id", play_id_of(instance));
        cJSON_AddStringToObject(row, "name", play_title_of(game, instance));
        cJSON_AddItemToArray(rows, row);
    }

    const cJSON *row = play_pick(game, rows, "id", word, what);
    const cJSON *picked = row != NULL ? json_find(instances, "id", play_id_of(row)) : NULL;
    cJSON_Delete(rows);
    return picked;
}

const cJSON *play_pick_unit(play_game *game, const cJSON *profile, const char *word) {
    return profile != NULL ? play_pick_instance(game, json_member(profile, "units"), word,
                                                "hero or pet of yours")
                           : NULL;
}

static const cJSON *kind_of(const play_game *game, const cJSON *unit) {
    return play_row(game, "units", json_string_or(unit, "unit", ""));
}

static void write_kind(play_game *game, const cJSON *row) {
    styled_tab(game->out, KIND_COLUMN);
    styled_write(game->out, STYLE_FAINT, "%s", json_string_or(row, "kind", ""));
    styled_tab(game->out, NOTES_COLUMN);
}

static void show_unit_line(play_game *game, const cJSON *profile, const cJSON *unit) {
    styled_write(game->out, STYLE_PLAIN, "  ");
    play_write_title(game, unit);
    write_kind(game, kind_of(game, unit));
    play_write_level(game, unit);
    play_write_stats(game, json_member(unit, "stats"));
    if (json_find_text(json_member(profile, "lineup"), play_id_of(unit)) != NULL) {
        styled_write(game->out, STYLE_GOOD, "in the line-up  ");
    }

    JSON_EACH (gear, json_member(unit, "gear")) {
        styled_write(game->out, STYLE_NOTICE, "%s  ",
                     play_row_name(game, "items", cJSON_IsString(gear) ? gear->valuestring : ""));
    }
    bool has_room = json_member(unit, "stats") == NULL;
    play_end_with(game, has_room ? json_string_or(kind_of(game, unit), "description", "") : "");
}

static void show_locked_units(play_game *game, const cJSON *profile) {
    size_t offered = 0;
    JSON_EACH (row, json_member(game->catalog, "units")) {
        if (json_member(row, "unlock_cost") == NULL ||
            json_find(json_member(profile, "units"), "unit", play_id_of(row)) != NULL) {
            continue;
        }
        if (offered++ == 0) {
            styled_line(game->out, STYLE_STRONG, "To unlock, with your %" PRId64 " gold",
                        json_integer_or(profile, "gold", 0));
        }
        styled_write(game->out, STYLE_PLAIN, "  %s", play_name_of(row));
        write_kind(game, row);
        play_write_amounts(game, json_member(row, "unlock_cost"), STYLE_NOTICE);
        styled_tab(game->out, game->out->column + 2);
        play_end_with(game, json_string_or(row, "description", ""));
    }
}

void play_heroes(play_game *game, char *text) {
    const cJSON *profile = play_fetch_profile(game);
    if (profile == NULL) {
        return;
    }
    const cJSON *units = json_member(profile, "units");
    int64_t last = (cJSON_GetArraySize(units) - 1) / UNITS_A_PAGE + 1;
    int64_t page = 1;
    if (text[0] != '\0' && !play_read_count(game, text, last, &page)) {
        return;
    }

    styled_line(game->out, STYLE_STRONG, "Yours");
    int64_t place = 0;
    JSON_EACH (unit, units) {
        if (place++ / UNITS_A_PAGE + 1 == page) {
            show_unit_line(game, profile, unit);
        }
    }
    if (last > 1) {
        play_hint(game, "Page %" PRId64 " of %" PRId64 ". `heroes N` shows another.", page, last);
    }
    show_locked_units(game, profile);
}

static void show_gear(play_game *game, const cJSON *unit) {
    JSON_EACH (gear, json_member(unit, "gear")) {
        const char *slot = gear->string != NULL ? gear->string : "";
        styled_write(game->out, STYLE_NOTICE, "  %s: %s  ", play_row_name(game, "gear_slots", slot),
                     play_row_name(game, "items", cJSON_IsString(gear) ? gear->valuestring : ""));
        play_write_stats(game,
                         json_member(json_member(json_member(unit, "pieces"), slot), "stats"));
        styled_end_line(game->out);
    }
}

void play_unit(play_game *game, char *text) {
    const cJSON *unit = play_pick_unit(game, play_fetch_profile(game), text);
    const cJSON *sheet =
        unit != NULL ? play_call_with(game, "unit_get", "unit", play_id_of(unit)) : NULL;
    if (sheet == NULL) {
        return;
    }

    play_write_title(game, unit);
    play_write_level(game, unit);
    play_end_with(game, json_string_or(kind_of(game, unit), "description", ""));
    styled_write(game->out, STYLE_PLAIN, "  ");
    play_write_stats(game, json_member(sheet, "stats"));
    play_write_variables(game, json_member(unit, "variables"));
    styled_end_line(game->out);
    show_gear(game, unit);
    play_show_unit_offers(game, play_id_of(unit));
}

void play_nickname(play_game *game, char *text) {
    const cJSON *unit = play_pick_unit(game, play_fetch_profile(game), play_next_word(&text));
    if (unit == NULL) {
        return;
    }

    buffer *out = client_request(game->session, "unit_rename");
    json_string(out, "unit", play_id_of(unit));
    json_optional(out, "name", text[0] != '\0' ? text : NULL);
    if (play_call(game) != NULL) {
        play_say(game, "%s is now called %s.", play_title_of(game, unit),
                 text[0] != '\0' ? text : play_name_of(kind_of(game, unit)));
    }
}

static void release(play_game *game, const cJSON *instance) {
    buffer *out = client_request(game->session, "collection_release");
    json_array(out, "ids");
    json_string(out, NULL, play_id_of(instance));
    json_array_end(out);
    if (play_call(game) != NULL) {
        play_say(game, "You gave up %s.", play_title_of(game, instance));
    }
}

void play_release(play_game *game, char *text) {
    const cJSON *profile = play_fetch_profile(game);
    if (profile == NULL) {
        return;
    }
    cJSON *all = cJSON_CreateArray();
    json_extend(all, json_member(profile, "units"));
    json_extend(all, json_member(profile, "pieces"));

    const cJSON *picked =
        play_pick_instance(game, all, play_next_word(&text), "unit or piece of yours");
    if (picked != NULL && text_equal(text, "forever")) {
        release(game, picked);
    } else if (picked != NULL) {
        play_announce(game, "`release %s forever` gives up %s. It cannot be undone.",
                      play_id_of(picked), play_title_of(game, picked));
    }
    cJSON_Delete(all);
}
