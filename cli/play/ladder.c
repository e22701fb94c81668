// Ladders and seasons.

#include <inttypes.h>
#include <time.h>

#include "base/text.h"
#include "cli/play/game.h"

enum {
    NAME_COLUMN = 10,
    RATING_COLUMN = 38,
    MOMENT_SIZE = 32,
};

static void write_standing(play_game *game, const cJSON *player, const cJSON *own) {
    bool is_own = text_equal(json_string_or(player, "id", ""), json_string_or(own, "id", ""));
    styled_write(game->out, STYLE_FAINT, "  %" PRId64, json_integer_or(player, "rank", 0));
    styled_tab(game->out, NAME_COLUMN);
    styled_write(game->out, is_own ? STYLE_STRONG : STYLE_PLAIN, "%s", play_name_of(player));
    styled_tab(game->out, RATING_COLUMN);
    styled_write(game->out, STYLE_PLAIN, "%" PRId64, json_integer_or(player, "rating", 0));
    styled_end_line(game->out);
}

static void write_season(play_game *game, const cJSON *season) {
    char moment[MOMENT_SIZE];
    struct tm parts;
    time_t end = json_integer_or(season, "ends_at", 0) / MS_PER_SECOND;
    if (season != NULL && localtime_r(&end, &parts) != NULL &&
        strftime(moment, sizeof moment, "%F %R", &parts) > 0) {
        play_say(game, "%s ends on %s.", play_name_of(season), moment);
    }
}

// Without a word, the first that is ranked.
static bool pick_queue(play_game *game, const char *word, char id[PLAY_ID_SIZE]) {
    const cJSON *queues =
        json_member(play_call_with(game, "queue_list", "language", game->language), "queues");
    const cJSON *found =
        queues != NULL && word[0] != '\0' ? play_pick(game, queues, "id", word, "queue") : NULL;
    JSON_EACH (queue, word[0] == '\0' ? queues : NULL) {
        found = found == NULL && json_boolean_or(queue, "ranked", false) ? queue : found;
    }
    if (found == NULL && queues != NULL && word[0] == '\0') {
        play_object(game, "This game has no ranked queue.");
    }
    text_copy(id, PLAY_ID_SIZE, json_string_or(found, "id", ""));
    return found != NULL;
}

static void show(play_game *game, const char *word, const char *scope) {
    char queue[PLAY_ID_SIZE];
    if (!pick_queue(game, word, queue)) {
        return;
    }

    buffer *request = client_request(game->session, "leaderboard_get");
    json_string(request, "queue", queue);
    json_string(request, "scope", scope);
    json_optional(request, "language", game->language);
    const cJSON *reply = play_call(game);
    if (reply == NULL) {
        return;
    }

    const cJSON *own = json_member(reply, "own");
    write_season(game, json_member(reply, "season"));
    JSON_EACH (player, json_member(reply, "players")) {
        write_standing(game, player, own);
    }
    if (own != NULL) {
        play_say(game, "You are ranked %" PRId64 " of %" PRId64 ".",
                 json_integer_or(own, "rank", 0), json_integer_or(reply, "total", 0));
    } else {
        play_hint(game, "Finish a battle in `queue %s` to get on the ladder.", queue);
    }
}

void play_ladder(play_game *game, char *text) {
    show(game, text, "top");
}

void play_rank(play_game *game, char *text) {
    show(game, text, "around");
}

void play_rivals(play_game *game, char *text) {
    show(game, text, "friends");
}

void play_take_season_end(play_game *game, const cJSON *message) {
    styled_write(game->out, STYLE_NOTICE, "The season in %s is over. You were ranked %" PRId64 ". ",
                 play_row_name(game, "queues", json_string_or(message, "queue", "")),
                 json_integer_or(message, "rank", 0));
    bool is_paid = play_write_amounts(game, json_member(message, "rewards"), STYLE_NOTICE);
    play_announce(game, "%s", is_paid ? " for you." : "That earns no reward.");
}
