// Reading what the player types, and naming what the server sends.

#include <inttypes.h>
#include <stdlib.h>
#include <strings.h>

#include "base/text.h"
#include "cli/play/game.h"

enum {
    NAMES_LISTED_MAX = 12,
    SHORTEST_TAIL = 12,
};

typedef enum likeness {
    UNLIKE,
    LIKE_A_LATER_WORD,
    LIKE_THE_START,
    LIKE_THE_NAME,
    LIKE_THE_ID,
} likeness;

char *play_next_word(char **text) {
    bool quoted = (*text)[0] == '"';
    char *word = *text + (quoted ? 1 : 0);
    char *end = word + strcspn(word, quoted ? "\"" : " \t");

    *text = *end != '\0' ? text_trim(end + 1) : end;
    *end = '\0';
    return word;
}

const char *play_name_of(const cJSON *entry) {
    return json_string_or(entry, "name", json_string_or(entry, "id", "someone"));
}

const char *play_id_of(const cJSON *entry) {
    return json_string_or(entry, "id", "");
}

static likeness likeness_of(const cJSON *entry, const char *key, const char *word) {
    const char *id = json_string_or(entry, key, "");
    const char *name = json_string_or(entry, "name", id);
    size_t length = strlen(word);

    if (length == 0) {
        return UNLIKE;
    }
    if (text_equal(id, word)) {
        return LIKE_THE_ID;
    }
    if (strcasecmp(name, word) == 0) {
        return LIKE_THE_NAME;
    }

    // A player's id has a colon, and "g" should not mean every guest.
    if (strncasecmp(name, word, length) == 0 ||
        (strncasecmp(id, word, length) == 0 &&
         (strchr(id, ':') == NULL || strchr(word, ':') != NULL))) {
        return LIKE_THE_START;
    }
    for (const char *gap = name; (gap = strchr(gap, ' ')) != NULL; gap++) {
        if (strncasecmp(gap + 1, word, length) == 0) {
            return LIKE_A_LATER_WORD;
        }
    }
    return UNLIKE;
}

size_t play_match(const cJSON *list, const char *key, const char *word, const cJSON **first) {
    likeness best = LIKE_A_LATER_WORD;
    size_t count = 0;

    *first = NULL;
    JSON_EACH (entry, list) {
        likeness found = likeness_of(entry, key, word);
        if (found > best) {
            best = found;
            count = 0;
        }
        if (found == best && count++ == 0) {
            *first = entry;
        }
    }
    return count;
}

// With `word` NULL, all of them.
static void list_candidates(play_game *game, const cJSON *list, const char *key, const char *word) {
    size_t shown = 0;

    JSON_EACH (entry, list) {
        const char *id = json_string_or(entry, key, "");
        if ((word != NULL && likeness_of(entry, key, word) == UNLIKE) ||
            shown++ >= NAMES_LISTED_MAX) {
            continue;
        }
        styled_write(game->out, STYLE_PLAIN, "%s%s", shown > 1 ? ", " : " ",
                     json_string_or(entry, "name", id));
        if (word != NULL) {
            styled_write(game->out, STYLE_FAINT, " (%s)", id);
        }
    }
    styled_line(game->out, STYLE_PLAIN, "%s", shown > NAMES_LISTED_MAX ? ", ..." : "");
}

const cJSON *play_pick(play_game *game, const cJSON *list, const char *key, const char *word,
                       const char *what) {
    const cJSON *found = NULL;
    size_t count = play_match(list, key, word, &found);
    if (count == 1) {
        return found;
    }

    if (count > 1 || word[0] == '\0') {
        styled_write(game->out, STYLE_BAD, "Which %s?", what);
    } else {
        styled_write(game->out, STYLE_BAD, "There is no %s called \"%s\".%s", what, word,
                     cJSON_GetArraySize(list) > 0 ? " Choose from:" : "");
    }
    list_candidates(game, list, key, count > 1 ? word : NULL);
    return NULL;
}

bool play_read_switch(play_game *game, const char *word, bool fallback, bool *on) {
    *on = word[0] == '\0' ? fallback : strcasecmp(word, "on") == 0;
    if (word[0] != '\0' && !*on && strcasecmp(word, "off") != 0) {
        play_object(game, "Say on or off.");
        return false;
    }
    return true;
}

bool play_read_count(play_game *game, const char *word, int64_t most, int64_t *count) {
    char *end = NULL;
    *count = strtoll(word, &end, 10);
    if (*end != '\0' || *count < 1 || *count > most) {
        play_object(game, "Give a number from 1 to %" PRId64 ".", most);
        return false;
    }
    return true;
}

const cJSON *play_row(const play_game *game, const char *table, const char *id) {
    return json_find(json_member(game->catalog, table), "id", id);
}

const char *play_skill_text(const play_game *game, const char *id, int64_t level) {
    const cJSON *row = play_row(game, "skills", id);
    const char *text =
        cJSON_GetStringValue(cJSON_GetArrayItem(json_member(row, "descriptions"), (int)level - 1));
    return text != NULL ? text : json_string_or(row, "description", "");
}

const char *play_row_name(const play_game *game, const char *table, const char *id) {
    return json_string_or(play_row(game, table, id), "name", id);
}

static void write_amount(play_game *game, int64_t count, const char *name, styled_style style,
                         bool *any) {
    if (count != 0) {
        styled_write(game->out, style, "%s%" PRId64 " %s", *any ? ", " : "", count, name);
        *any = true;
    }
}

bool play_write_amounts(play_game *game, const cJSON *amounts, styled_style style) {
    bool any = false;
    write_amount(game, json_integer_or(amounts, "exp", 0), "exp", style, &any);
    write_amount(game, json_integer_or(amounts, "gold", 0), "gold", style, &any);

    JSON_EACH (item, json_member(amounts, "items")) {
        write_amount(game, json_integer_or(item, "count", 0),
                     play_row_name(game, "items", json_string_or(item, "item", "")), style, &any);
    }
    return any;
}

void play_end_with(play_game *game, const char *text) {
    size_t columns = play_terminal_columns(game->terminal) - 1;
    size_t room = columns > game->out->column ? columns - game->out->column : 0;
    if (text_width(text) <= room || !play_terminal_is_interactive(game->terminal)) {
        play_hint(game, "%s", text);
        return;
    }

    char *fitting = memory_string(text);
    for (size_t size = strlen(text); size > 0 && text_width(fitting) >= room; size--) {
        text_copy(fitting, size, text);
    }
    play_hint(game, "%s%s", room >= SHORTEST_TAIL ? fitting : "", room >= SHORTEST_TAIL ? "…" : "");
    free(fitting);
}
