// Instances, variables, prices and locks, in words.

#include <inttypes.h>

#include "base/text.h"
#include "cli/play/keeping.h"

enum {
    MS_PER_MINUTE = 60 * MS_PER_SECOND,
    MINUTES_PER_HOUR = 60,
    PERCENT = 100,
};

const char *play_title_of(const play_game *game, const cJSON *instance) {
    const char *unit = json_string_or(instance, "unit", NULL);
    return unit != NULL ? json_string_or(instance, "name", play_row_name(game, "units", unit))
                        : play_row_name(game, "items", json_string_or(instance, "item", ""));
}

const char *play_asset_name(const play_game *game, const char *asset) {
    return play_row_name(game, play_row(game, "items", asset) != NULL ? "items" : "units", asset);
}

// The id is what tells two of a kind apart in a command.
void play_write_title(play_game *game, const cJSON *instance) {
    const char *id = play_id_of(instance);
    styled_write(game->out, STYLE_FRIEND, "%s", play_title_of(game, instance));
    if (!text_equal(id, json_string_or(instance, "unit", ""))) {
        styled_write(game->out, STYLE_FAINT, " (%s)", id);
    }
    styled_write(game->out, STYLE_PLAIN, "  ");
}

void play_write_level(play_game *game, const cJSON *instance) {
    if (json_member(instance, "level") == NULL) {
        return;
    }
    styled_write(game->out, STYLE_PLAIN, "level %" PRId64, json_integer_or(instance, "level", 1));
    if (json_member(instance, "next_exp") != NULL) {
        styled_write(game->out, STYLE_PLAIN, ", %" PRId64 "/%" PRId64 " exp",
                     json_integer_or(instance, "exp", 0), json_integer_or(instance, "next_exp", 0));
    }
    styled_write(game->out, STYLE_PLAIN, "  ");
}

void play_write_stats(play_game *game, const cJSON *stats) {
    JSON_EACH (stat, stats) {
        const char *id = stat->string != NULL ? stat->string : "";
        bool is_rate = json_boolean_or(play_row(game, "stats", id), "percent", false);
        styled_write(game->out, STYLE_PLAIN, "%s %.14g%s  ", play_row_name(game, "stats", id),
                     stat->valuedouble * (is_rate ? PERCENT : 1), is_rate ? "%" : "");
    }
}

static void write_next_change(play_game *game, const cJSON *row, int64_t next_at) {
    uv_timeval64_t now = {0};
    (void)uv_gettimeofday(&now);
    int64_t wait_ms = next_at - now.tv_sec * MS_PER_SECOND;
    int64_t minutes = wait_ms > MS_PER_MINUTE ? (wait_ms - 1) / MS_PER_MINUTE + 1 : 1;

    if (json_member(row, "refill_seconds") != NULL) {
        styled_write(game->out, STYLE_FAINT, " (%+" PRId64 " in ",
                     json_integer_or(row, "refill_amount", 1));
    } else {
        styled_write(game->out, STYLE_FAINT, " (resets in ");
    }
    if (minutes >= MINUTES_PER_HOUR) {
        styled_write(game->out, STYLE_FAINT, "%" PRId64 " h ", minutes / MINUTES_PER_HOUR);
    }
    styled_write(game->out, STYLE_FAINT, "%" PRId64 " min)", minutes % MINUTES_PER_HOUR);
}

void play_write_variables(play_game *game, const cJSON *variables) {
    JSON_EACH (variable, variables) {
        const char *id = variable->string != NULL ? variable->string : "";
        int64_t full = json_integer_or(variable, "refill_to", 0);
        full = full != 0 ? full : json_integer_or(variable, "max", 0);

        styled_write(game->out, STYLE_PLAIN, "%s %" PRId64, play_row_name(game, "variables", id),
                     json_integer_or(variable, "value", 0));
        if (full != 0) {
            styled_write(game->out, STYLE_PLAIN, "/%" PRId64, full);
        }
        if (json_member(variable, "next_at") != NULL) {
            write_next_change(game, play_row(game, "variables", id),
                              json_integer_or(variable, "next_at", 0));
        }
        styled_write(game->out, STYLE_PLAIN, "  ");
    }
}

static bool has_scope(const play_game *game, const char *variable, const char *scope) {
    return text_equal(json_string_or(play_row(game, "variables", variable), "scope", ""), scope);
}

// An exchange's own limit is shown among its variables, and is no price.
bool play_write_price(play_game *game, const cJSON *entry) {
    bool any = play_write_amounts(game, json_member(entry, "cost"), STYLE_NOTICE);
    JSON_EACH (spent, json_member(entry, "spends")) {
        const char *id = spent->string != NULL ? spent->string : "";
        if (!has_scope(game, id, "exchange")) {
            styled_write(game->out, STYLE_NOTICE, "%s%.15g %s", any ? ", " : "", spent->valuedouble,
                         play_row_name(game, "variables", id));
            any = true;
        }
    }
    return any;
}

static void write_need(play_game *game, const cJSON *need) {
    const char *kind = json_string_or(need, "kind", "");
    const char *id = json_string_or(need, "id", "");
    const char *of = json_string_or(need, "of", "");
    const char *must = json_string_or(need, "must", "");

    styled_write(game->out, STYLE_BAD, " %s",
                 text_equal(kind, "level")   ? "Level"
                 : text_equal(kind, "asset") ? play_asset_name(game, id)
                                             : play_row_name(game, "variables", id));
    if (text_equal(of, "*")) {
        styled_write(game->out, STYLE_BAD, " in all");
    } else if (of[0] != '\0' && has_scope(game, id, "stage")) {
        styled_write(game->out, STYLE_BAD, " at %s", play_row_name(game, "stages", of));
    }
    styled_write(game->out, STYLE_BAD, ": %.15g%s%s %.15g.", json_number_or(need, "has", 0),
                 text_equal(must, ">=") ? " " : ", must be ", text_equal(must, ">=") ? "of" : must,
                 json_number_or(need, "value", 0));
}

static void write_lacks(play_game *game, const cJSON *refusal) {
    if (json_member(refusal, "lacking") != NULL) {
        styled_write(game->out, STYLE_BAD, " You need another ");
        play_write_amounts(game, json_member(refusal, "lacking"), STYLE_BAD);
        styled_write(game->out, STYLE_BAD, ".");
    }
    JSON_EACH (need, json_member(refusal, "needs")) {
        write_need(game, need);
    }
}

static bool names_lacks(const cJSON *refusal) {
    return json_member(refusal, "lacking") != NULL ||
           json_first(json_member(refusal, "needs")) != NULL;
}

void play_show_refusal(play_game *game, const cJSON *error) {
    const char *player = json_string_or(error, "player", game->self.id);
    if (names_lacks(error) && text_equal(player, game->self.id)) {
        styled_write(game->out, STYLE_BAD, "You cannot do that now.");
        write_lacks(game, error);
        styled_end_line(game->out);
    } else {
        play_object(game, "%s", json_string_or(error, "message", "The server refuses that."));
    }
}

void play_show_lock(play_game *game, const cJSON *entry) {
    const cJSON *lock = json_member(entry, "locked");
    if (lock == NULL) {
        return;
    }

    styled_write(game->out, STYLE_BAD, "    Locked.");
    if (names_lacks(lock)) {
        write_lacks(game, lock);
    } else {
        styled_write(game->out, STYLE_BAD, " %s", json_string_or(lock, "message", ""));
    }
    styled_end_line(game->out);
}

static void show_moved(play_game *game, const cJSON *changes, const cJSON *moved) {
    const char *key = moved->string != NULL ? moved->string : "";
    const char *colon = strchr(key, ':');
    char id[PLAY_ID_SIZE];
    size_t length = strcspn(key, ":");
    text_copy(id, length < sizeof id ? length + 1 : sizeof id, key);

    styled_write(game->out, STYLE_PLAIN, "  %s %+.15g", play_row_name(game, "variables", id),
                 moved->valuedouble);
    if (colon != NULL && has_scope(game, id, "unit")) {
        const cJSON *unit = json_find(json_member(changes, "changed"), "id", colon + 1);
        styled_write(game->out, STYLE_PLAIN, " on %s",
                     unit != NULL ? play_title_of(game, unit)
                                  : play_row_name(game, "units", colon + 1));
    }
    styled_end_line(game->out);
}

void play_show_changes(play_game *game, const cJSON *changes) {
    JSON_EACH (instance, json_member(changes, "made")) {
        styled_write(game->out, STYLE_GOOD, "  New: ");
        play_write_title(game, instance);
        play_write_level(game, instance);
        play_write_stats(game, json_member(instance, "stats"));
        styled_end_line(game->out);
    }
    JSON_EACH (instance, json_member(changes, "changed")) {
        styled_write(game->out, STYLE_PLAIN, "  ");
        play_write_title(game, instance);
        play_write_level(game, instance);
        styled_end_line(game->out);
    }
    JSON_EACH (moved, json_member(changes, "variables")) {
        show_moved(game, changes, moved);
    }
}
