// Zones, friends and blocking, and finding whom a name means.

#include <inttypes.h>
#include <stdlib.h>
#include <strings.h>

#include "base/text.h"
#include "cli/play/game.h"
#include "protocol/members.h"

enum {
    ACQUAINTANCES_MAX = 200,
    PAGE_SIZE = 100,
    SEARCHED_MAX = 1000,
    LISTED_MAX = 40,
    LEVEL_COLUMN = 22,
    NOTES_COLUMN = 32,
};

void play_note_person(play_game *game, const cJSON *player) {
    if (play_id_of(player)[0] == '\0' || text_equal(play_id_of(player), game->self.id)) {
        return;
    }

    cJSON *known = (cJSON *)json_find(game->acquaintances, "id", play_id_of(player));
    if (known == NULL && cJSON_GetArraySize(game->acquaintances) == ACQUAINTANCES_MAX) {
        known = game->acquaintances->child;
    }

    cJSON *noted = cJSON_CreateObject();
    cJSON_AddStringToObject(noted, "id", play_id_of(player));
    cJSON_AddStringToObject(noted, "name", play_name_of(player));
    cJSON_Delete(cJSON_DetachItemViaPointer(game->acquaintances, known));
    cJSON_AddItemToArray(game->acquaintances, noted);
}

// Adds the scope's players, but for oneself, to `people` until that has `count_max`. `search` is
// part of their names, or empty.
static bool fetch_people(play_game *game, const char *scope, const char *search, int count_max,
                         cJSON *people) {
    const cJSON *page = NULL;
    do {
        buffer *out = client_request(game->session, "player_list");
        json_string(out, "scope", scope);
        if (search[0] != '\0') {
            json_string(out, "search", search);
        }
        json_integer(out, "limit", PAGE_SIZE);
        client_request_after(out, json_member(page, "next"));
        page = play_call(game);

        JSON_EACH (player, json_member(page, "players")) {
            if (!text_equal(play_id_of(player), game->self.id) &&
                json_find(people, "id", play_id_of(player)) == NULL) {
                cJSON_AddItemToArray(people, cJSON_Duplicate(player, true));
            }
        }
    } while (json_member(page, "next") != NULL && cJSON_GetArraySize(people) < count_max);
    return page != NULL;
}

static bool take_person(play_game *game, const cJSON *people, const char *word,
                        play_person *found) {
    const cJSON *player = play_pick(game, people, "id", word, "player");
    text_copy(found->id, sizeof found->id, play_id_of(player));
    text_copy(found->name, sizeof found->name, play_name_of(player));
    text_copy(found->battle, sizeof found->battle, json_string_or(player, "battle", ""));
    play_note_person(game, player);
    return player != NULL;
}

// Those who are here, and friends, go before anyone of the same name who was only heard of.
bool play_find_person(play_game *game, const char *word, play_person *found) {
    static const char *const scopes[] = {"zone", "friends", "requests", "blocked"};
    cJSON *people = cJSON_CreateArray();
    const cJSON *match = NULL;

    // A zone may hold more than can be listed, so the server is asked for the name as well.
    bool may_be_name = text_is_visible(word) && text_length(word) <= PLAYER_NAME_LENGTH_MAX;
    bool fetched = !may_be_name || fetch_people(game, "zone", word, PAGE_SIZE, people);

    for (size_t i = 0; i < COUNT_OF(scopes) && fetched; i++) {
        fetched = fetch_people(game, scopes[i], "", SEARCHED_MAX, people);
        if (play_match(people, "id", word, &match) > 0 &&
            (strcasecmp(play_name_of(match), word) == 0 || i > 0)) {
            break;
        }
    }

    bool known = false;
    if (fetched && match != NULL) {
        known = take_person(game, people, word, found);
    } else if (fetched && play_match(game->acquaintances, "id", word, &match) > 0) {
        known = take_person(game, game->acquaintances, word, found);
    } else if (fetched && strchr(word, ':') != NULL) {
        *found = (play_person){0};
        text_copy(found->id, sizeof found->id, word);
        text_copy(found->name, sizeof found->name, word);
        known = true;
    } else if (fetched) {
        play_object(game, "Nobody else here is called \"%s\". `who` lists those who are.", word);
    }
    cJSON_Delete(people);
    return known;
}

const cJSON *play_call_about(play_game *game, const char *type, const char *word,
                             play_person *found) {
    return play_find_person(game, word, found) ? play_call_with(game, type, "player", found->id)
                                               : NULL;
}

static void show_person(play_game *game, const cJSON *people, const cJSON *player) {
    const cJSON *first = NULL;
    bool online = json_boolean_or(player, "online", true);

    play_note_person(game, player);
    styled_write(game->out, online ? STYLE_FRIEND : STYLE_FAINT, "  %s", play_name_of(player));
    styled_tab(game->out, LEVEL_COLUMN);
    styled_write(game->out, STYLE_PLAIN, "level %" PRId64, json_integer_or(player, "level", 1));
    styled_tab(game->out, NOTES_COLUMN);
    play_hint(game, "%s%s%s%s", online ? "" : "offline  ",
              json_boolean_or(player, "in_party", false) ? "in a party  " : "",
              json_member(player, "battle") != NULL ? "fighting  " : "",
              play_match(people, "id", play_name_of(player), &first) > 1 ? play_id_of(player) : "");
}

// Returns how many there are, or -1.
static int show_people(play_game *game, const char *scope, const char *search,
                       const char *heading) {
    cJSON *people = cJSON_CreateArray();
    int count =
        fetch_people(game, scope, search, LISTED_MAX + 1, people) ? cJSON_GetArraySize(people) : -1;

    if (count > 0) {
        styled_line(game->out, STYLE_STRONG, "%s", heading);
    }
    for (int i = 0; i < count && i < LISTED_MAX; i++) {
        show_person(game, people, cJSON_GetArrayItem(people, i));
    }
    if (count > LISTED_MAX) {
        play_hint(game, "  ...and more.");
    }
    cJSON_Delete(people);
    return count;
}

void play_who(play_game *game, char *text) {
    char *heading = memory_format("In %s", game->zone);
    int count = show_people(game, "zone", text, heading);
    if (count == 0 && text[0] != '\0') {
        play_say(game, "Nobody else in %s has such a name.", game->zone);
    } else if (count == 0) {
        play_say(game, "You are alone in %s.", game->zone);
        play_hint(
            game,
            "For company: `addbot`, or `turnstone bots --script company` in another terminal.");
    }
    free(heading);
}

void play_zone(play_game *game, char *text) {
    if (text[0] == '\0') {
        play_say(game, "You are in %s. Any name is a zone: `zone NAME` goes there.", game->zone);
    } else if (play_call_with(game, "zone_enter", "zone", text) != NULL) {
        free(game->zone);
        game->zone = memory_string(text);
        play_who(game, (char[]){""});
    }
}

void play_friends(play_game *game, char *text) {
    (void)text;
    int friends = show_people(game, "friends", "", "Friends");
    if (friends == 0) {
        play_say(game, "You have no friends here yet. `friend NAME` asks someone.");
    }
    if (friends >= 0) {
        show_people(game, "requests", "", "Asking to be friends");
        show_people(game, "blocked", "", "Blocked");
    }
}

void play_friend(play_game *game, char *text) {
    play_person person;
    const cJSON *reply = play_call_about(game, "friend_add", text, &person);
    if (json_boolean_or(reply, "friends", false)) {
        play_say(game, "You and %s are friends.", person.name);
    } else if (reply != NULL) {
        play_say(game, "You asked %s to be friends.", person.name);
    }
}

void play_unfriend(play_game *game, char *text) {
    play_person person;
    if (play_call_about(game, "friend_remove", text, &person) != NULL) {
        play_say(game, "You and %s are not friends.", person.name);
    }
}

static void set_block(play_game *game, const char *word, bool on) {
    play_person person;
    if (!play_find_person(game, word, &person)) {
        return;
    }

    buffer *out = client_request(game->session, "player_block");
    json_string(out, "player", person.id);
    json_boolean(out, "on", on);
    if (play_call(game) != NULL) {
        play_say(game, "%s is %s.", person.name, on ? "blocked" : "no longer blocked");
    }
}

void play_block(play_game *game, char *text) {
    set_block(game, text, true);
}

void play_unblock(play_game *game, char *text) {
    set_block(game, text, false);
}

void play_report(play_game *game, char *text) {
    const char *word = play_next_word(&text);
    play_person person;
    if (text[0] == '\0') {
        play_object(game, "Report %s for what?", word);
    } else if (play_find_person(game, word, &person)) {
        buffer *out = client_request(game->session, "player_report");
        json_string(out, "player", person.id);
        json_string(out, "reason", text);
        if (play_call(game) != NULL) {
            play_say(game, "You reported %s.", person.name);
        }
    }
}

void play_take_friend_request(play_game *game, const cJSON *message) {
    const char *name = play_name_of(json_member(message, "from"));
    if (json_boolean_or(message, "friends", false)) {
        play_announce(game, "You and %s are friends.", name);
    } else {
        play_announce(game, "%s asks to be friends. `friend %s` agrees.", name, name);
    }
}

void play_take_friend_removal(play_game *game, const cJSON *message) {
    play_hint(game, "%s is no longer your friend.", play_name_of(json_member(message, "from")));
}

void play_take_presence(play_game *game, const cJSON *message) {
    play_note_person(game, json_member(message, "player"));
    play_hint(game, "Your friend %s is %s.", play_name_of(json_member(message, "player")),
              json_boolean_or(message, "online", false) ? "online" : "offline");
}
