// The party, and the offers that lead into one or into a battle.

#include <inttypes.h>

#include "base/text.h"
#include "cli/play/game.h"

enum {
    OFFERS_MAX = 50,
    BAR_COLUMN = 22,
    BAR_WIDTH = 12,
    NOTES_COLUMN = 46,
};

static const cJSON *members_of(const cJSON *party) {
    return json_member(party, "members");
}

static bool leads(const cJSON *party, const char *id) {
    return text_equal(json_string_or(party, "leader", ""), id);
}

static bool is_offer(const cJSON *entry, const char *offer) {
    return text_equal(json_string_or(entry, "offer", ""), offer);
}

static void forget_offer(play_game *game, const char *id, const char *offer) {
    for (cJSON *entry = game->offers->child; entry != NULL; entry = entry->next) {
        if (text_equal(play_id_of(entry), id) && is_offer(entry, offer)) {
            cJSON_Delete(cJSON_DetachItemViaPointer(game->offers, entry));
            return;
        }
    }
}

void play_note_offer(play_game *game, const cJSON *message, const char *offer) {
    const cJSON *from = json_member(message, "from");
    forget_offer(game, play_id_of(from), offer);
    if (cJSON_GetArraySize(game->offers) == OFFERS_MAX) {
        cJSON_DeleteItemFromArray(game->offers, 0);
    }

    cJSON *entry = cJSON_CreateObject();
    cJSON_AddStringToObject(entry, "id", play_id_of(from));
    cJSON_AddStringToObject(entry, "name", play_name_of(from));
    cJSON_AddStringToObject(entry, "offer", offer);
    cJSON_AddItemToArray(game->offers, entry);
}

// Finds the newest offer of a seat, or of anything else, from whoever `word` means or from anyone.
// Returns its kind, or NULL.
static const char *find_offer(play_game *game, const char *word, bool seats, play_person *from) {
    const cJSON *named = NULL;
    if (word[0] != '\0' && play_match(game->offers, "id", word, &named) == 0) {
        return NULL;
    }

    const cJSON *newest = NULL;
    JSON_EACH (entry, game->offers) {
        if (is_offer(entry, "seat") == seats &&
            (named == NULL || text_equal(play_id_of(entry), play_id_of(named)))) {
            newest = entry;
        }
    }
    if (newest == NULL) {
        return NULL;
    }

    const char *kind = is_offer(newest, "party") ? "party" : "challenge";
    text_copy(from->id, sizeof from->id, play_id_of(newest));
    text_copy(from->name, sizeof from->name, play_name_of(newest));
    return seats ? "seat" : kind;
}

static void answer_offer(play_game *game, const char *word, bool accepts) {
    static const char *const types[2][2] = {
        {"challenge_decline_send", "challenge_accept_send"},
        {"party_decline_send", "party_accept_send"},
    };
    play_person from;
    const char *offer = find_offer(game, word, false, &from);

    if (offer == NULL) {
        play_object(game, "There is no invitation or challenge to answer.");
    } else if (play_call_with(game, types[text_equal(offer, "party")][accepts], "player",
                              from.id) != NULL &&
               !accepts) {
        play_say(game, "You turned %s down.", from.name);
    }
}

void play_accept(play_game *game, char *text) {
    answer_offer(game, text, true);
}

void play_decline(play_game *game, char *text) {
    answer_offer(game, text, false);
}

void play_join(play_game *game, char *text) {
    play_person leader;
    if (find_offer(game, text, true, &leader) != NULL) {
        play_call_with(game, "party_join_send", "player", leader.id);
    } else if (text[0] != '\0') {
        play_call_about(game, "party_join_send", text, &leader);
    } else {
        play_object(game, "Nobody has been recruiting. `recruit` posts a notice of your own.");
    }
}

void play_invite(play_game *game, char *text) {
    play_person person;
    if (play_call_about(game, "party_invite_send", text, &person) != NULL) {
        play_say(game, "You invited %s.", person.name);
    }
}

static void show_party(play_game *game) {
    styled_line(game->out, STYLE_STRONG, "Your party, %d of %" PRId64,
                cJSON_GetArraySize(members_of(game->party)),
                json_integer_or(game->party, "max_size", 0));

    JSON_EACH (member, members_of(game->party)) {
        styled_write(game->out, STYLE_FRIEND, "  %s", play_name_of(member));
        styled_tab(game->out, BAR_COLUMN);
        styled_bar(game->out, json_number_or(member, "hp", 0), json_number_or(member, "max_hp", 0),
                   BAR_WIDTH);
        styled_write(game->out, STYLE_PLAIN, " level %" PRId64,
                     json_integer_or(member, "level", 1));
        styled_tab(game->out, NOTES_COLUMN);
        play_hint(game, "%s%s%s", leads(game->party, play_id_of(member)) ? "leader  " : "",
                  json_boolean_or(member, "bot", false) ? "AI  " : "",
                  json_boolean_or(member, "online", true) ? "" : "offline");
    }
}

void play_party(play_game *game, char *text) {
    (void)text;
    if (game->party != NULL) {
        show_party(game);
    } else {
        play_say(game, "You are in no party. Start one with `invite NAME`, `recruit` or `addbot`.");
    }
}

void play_add_bot(play_game *game, char *text) {
    play_call_with(game, "party_add_bot", "companion", text[0] != '\0' ? text : NULL);
}

void play_leave(play_game *game, char *text) {
    (void)text;
    play_call_with(game, "party_leave", NULL, NULL);
    if (game->battle.log.state != NULL) {
        play_hint(game, "To leave the battle, type `%s`.",
                  game->battle.watching ? "unwatch" : "retreat");
    }
}

static void call_about_member(play_game *game, const char *type, const char *word) {
    if (game->party == NULL) {
        play_object(game, "You are in no party.");
        return;
    }
    const cJSON *member = play_pick(game, members_of(game->party), "id", word, "member");
    if (member != NULL) {
        play_call_with(game, type, "player", play_id_of(member));
    }
}

void play_kick(play_game *game, char *text) {
    call_about_member(game, "party_kick", text);
}

void play_promote(play_game *game, char *text) {
    call_about_member(game, "party_promote", text);
}

void play_disband(play_game *game, char *text) {
    (void)text;
    play_call_with(game, "party_disband", NULL, NULL);
}

static void tell_changes(play_game *game, const cJSON *before, const cJSON *after) {
    JSON_EACH (member, members_of(before)) {
        if (json_find(members_of(after), "id", play_id_of(member)) == NULL) {
            play_announce(game, "%s is no longer in the party.", play_name_of(member));
        }
    }

    JSON_EACH (member, members_of(after)) {
        const cJSON *known = json_find(members_of(before), "id", play_id_of(member));
        bool online = json_boolean_or(member, "online", true);

        if (known == NULL) {
            play_announce(game, "%s joined the party (%d of %" PRId64 ").", play_name_of(member),
                          cJSON_GetArraySize(members_of(after)),
                          json_integer_or(after, "max_size", 0));
        } else if (online != json_boolean_or(known, "online", true)) {
            play_announce(game, "%s %s.", play_name_of(member), online ? "is back" : "has dropped");
        }
        if (leads(after, play_id_of(member)) && !leads(before, play_id_of(member))) {
            play_announce(game, "%s now leads the party.", play_name_of(member));
        }
    }
}

void play_take_party(play_game *game, const cJSON *message) {
    cJSON *before = game->party;
    game->party = cJSON_Duplicate(json_member(message, "party"), true);

    if (before != NULL && text_equal(play_id_of(before), play_id_of(game->party))) {
        tell_changes(game, before, game->party);
    } else if (!game->had_party) {
        show_party(game);
        play_hint(game, leads(game->party, game->self.id)
                            ? "`fight` starts a battle for all of you. `say` talks to them."
                            : "The leader starts the battles. `say` talks to the party.");
    }
    cJSON_Delete(before);

    JSON_EACH (member, members_of(game->party)) {
        play_note_person(game, member);
    }
}

void play_take_disband(play_game *game, const cJSON *message) {
    const char *reason = json_string_or(message, "reason", "");
    cJSON_Delete(game->party);
    game->party = NULL;

    if (text_equal(reason, "left")) {
        play_announce(game, "You left the party.");
    } else {
        play_announce(game, text_equal(reason, "kicked") ? "You were removed from the party."
                                                         : "The party is disbanded.");
    }
}

void play_take_invitation(play_game *game, const cJSON *message) {
    play_note_offer(game, message, "party");
    play_announce(game, "%s invites you to a party. Type `accept` or `decline`.",
                  play_name_of(json_member(message, "from")));
}

void play_take_approach_end(play_game *game, const cJSON *message) {
    static const char *const offers[][2] = {
        {"invite", "party"}, {"challenge", "challenge"}, {"recruit", "seat"}, {0}};
    forget_offer(game, json_string_or(message, "player", ""),
                 text_look_up(offers, json_string_or(message, "kind", ""), ""));
}

void play_take_decline(play_game *game, const cJSON *message) {
    bool expired = text_equal(json_string_or(message, "reason", ""), "expired");
    play_announce(game, "%s %s your invitation.", play_name_of(json_member(message, "from")),
                  expired ? "did not answer" : "declined");
}
