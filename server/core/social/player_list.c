// Every list is in order of id, and its cursor is the last id shown.
#include "server/core/social/player_list.h"

#include "base/text.h"
#include "protocol/fields.h"
#include "server/core/social/contact.h"
#include "server/core/social/parties.h"
#include "server/core/social/zones.h"
#include "storage/social.h"

enum {
    SCOPE_ZONE = STORAGE_LIST_BLOCKED + 1,
};

const char *const player_list_scopes[] = {
    [STORAGE_LIST_FRIENDS] = "friends",
    [STORAGE_LIST_REQUESTS] = "requests",
    [STORAGE_LIST_BLOCKED] = "blocked",
    [SCOPE_ZONE] = "zone",
    NULL,
};

static void write_player(const struct core *core, buffer *out, const struct player *player) {
    json_object(out, NULL);
    players_write_members(core, out, player);
    json_boolean(out, "online", player->session != 0);
    if (parties_role(core, player) != PARTY_ROLE_NONE) {
        json_boolean(out, "in_party", true);
    }
    if (player->battle != NULL && player->battle->watchable) {
        json_string(out, "battle", player->battle->id);
    }
    json_object_end(out);
}

static void write_card(const struct core *core, buffer *out, const storage_card *card) {
    const struct player *player = players_find(core, card->id);
    if (player != NULL) {
        write_player(core, out, player);
        return;
    }

    json_object(out, NULL);
    json_string(out, "id", card->id);
    json_string(out, "name", card->name);
    json_integer(out, "level", contact_level(core, card));
    json_string(out, "portrait", card->portrait);
    json_boolean(out, "online", card->online);
    if (card->in_party) {
        json_boolean(out, "in_party", true);
    }
    if (card->watchable) {
        json_string(out, "battle", card->battle);
    }
    json_object_end(out);
}

static void list_cards(struct request *request, const void *result) {
    const storage_cards *cards = result;
    buffer *out = reply_begin(request);
    json_array(out, "players");
    for (size_t i = 0; i < cards->count; i++) {
        write_card(request->core, out, &cards->entries[i]);
    }
    json_array_end(out);

    if (cards->more) {
        json_string(out, "next", cards->entries[cards->count - 1].id);
    }
    reply_send(request);
}

static void list_zone(struct request *request, const char *after, size_t limit) {
    const char *zone = zones_of(request->core, request->player);
    if (zone != NULL && request->core->cluster != NULL) {
        storage_zone_load(core_batch(request->core), zone, after, (int64_t)limit,
                          request_await(request, list_cards));
        return;
    }

    const room *place = zone != NULL ? zones_players(request->core, zone) : &(room){0};
    size_t start = room_index_after(place, after);
    size_t end = place->count - start > limit ? start + limit : place->count;

    buffer *out = reply_begin(request);
    json_array(out, "players");
    for (size_t i = start; i < end; i++) {
        write_player(request->core, out, place->players[i]);
    }
    json_array_end(out);

    if (end < place->count) {
        json_string(out, "next", place->players[end - 1]->id);
    }
    reply_send(request);
}

void player_list_handle(struct request *request) {
    const char *name = json_string_or(request->body, "scope", "");
    const char *after = json_string_or(request->body, "after", "");
    int64_t limit = fields_page_limit(request->body);

    int scope = 0;
    while (scope < SCOPE_ZONE && !text_equal(player_list_scopes[scope], name)) {
        scope++;
    }

    if (scope == SCOPE_ZONE) {
        list_zone(request, after, (size_t)limit);
    } else {
        storage_list_load(core_batch(request->core), request->player->id, (storage_list_scope)scope,
                          after, limit, request_await(request, list_cards));
    }
}
