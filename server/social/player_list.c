// Every list is in order of id, and its cursor is the last id looked at.
#include "server/social/player_list.h"

#include <stdlib.h>

#include "base/text.h"
#include "protocol/members.h"
#include "protocol/paging.h"
#include "server/core/nodes.h"
#include "server/social/approaches/contact.h"
#include "server/social/audiences/zones.h"
#include "server/social/parties/parties.h"
#include "storage/operations/social/social.h"

enum {
    SCOPE_ZONE = STORAGE_LIST_BLOCKED + 1,
};

const char *const player_list_scopes[] = {
    [STORAGE_LIST_FRIENDS] = "friends",
    [STORAGE_LIST_REQUESTS] = "requests",
    [STORAGE_LIST_REQUESTS_SENT] = "requests_sent",
    [STORAGE_LIST_BLOCKED] = "blocked",
    [SCOPE_ZONE] = "zone",
    NULL,
};

static int scope_of(const struct request *request) {
    const char *name = json_string_or(request->body, "scope", "");
    int scope = 0;
    while (scope < SCOPE_ZONE && !text_equal(player_list_scopes[scope], name)) {
        scope++;
    }
    return scope;
}

static storage_card card_of(const struct core *core, const struct player *player) {
    return (storage_card){
        .id = player->id,
        .name = player->name,
        .portrait = player->portrait,
        .level = players_level(core, player),
        .online = player->session != 0,
        .in_party = parties_has_company(core, player),
        .watchable = player->battle != NULL && player->battle->watchable,
        .battle = player->battle != NULL ? player->battle->id : NULL,
    };
}

// Anyone can be blocked or asked, so those lists must not be a way to follow a stranger about.
static void write_card(const struct core *core, buffer *out, storage_card card, int scope) {
    bool shows_doings = scope == STORAGE_LIST_FRIENDS || scope == SCOPE_ZONE;

    json_object(out, NULL);
    json_string(out, "id", card.id);
    json_string(out, "name", card.name);
    json_integer(out, "level", contact_level(core, &card));
    json_string(out, "portrait", card.portrait);
    json_boolean(out, "online", card.online);
    if (shows_doings && card.in_party) {
        json_boolean(out, "in_party", true);
    }
    if (shows_doings && card.watchable) {
        json_string(out, "battle", card.battle);
    }
    json_object_end(out);
}

static void list_cards(struct request *request, const void *result) {
    const storage_cards *cards = result;
    buffer *out = reply_begin(request);
    json_array(out, "players");
    const char *next = cards->next;
    paging page = {0};
    for (size_t i = 0; i < cards->count; i++) {
        size_t start = out->length;
        const struct player *player = players_find(request->core, cards->entries[i].id);
        storage_card card = player != NULL ? card_of(request->core, player) : cards->entries[i];
        write_card(request->core, out, card, scope_of(request));
        if (!paging_keep(&page, out, start)) {
            next = cards->entries[i - 1].id;
            break;
        }
    }
    json_array_end(out);

    json_optional(out, "next", next);
    reply_send(request);
}

static void list_zone(struct request *request, storage_page page) {
    const char *zone = zones_of(request->core, request->player);
    if (zone != NULL && nodes_share_world(request->core)) {
        storage_zone_load(core_batch(request->core), zone, page,
                          request_await(request, list_cards));
        return;
    }

    const room *place = zone != NULL ? zones_players(request->core, zone) : &(room){0};
    size_t start = room_index_after(place, page.after);
    size_t stop =
        place->count - start > STORAGE_SEARCHED_MAX ? start + STORAGE_SEARCHED_MAX : place->count;

    buffer *out = reply_begin(request);
    json_array(out, "players");
    size_t end = start;
    for (paging shown = {0}; end < stop && (int64_t)shown.count < page.limit; end++) {
        if (strstr(place->players[end]->folded_name, page.search) != NULL) {
            size_t card = out->length;
            write_card(request->core, out, card_of(request->core, place->players[end]), SCOPE_ZONE);
            if (!paging_keep(&shown, out, card)) {
                break;
            }
        }
    }
    json_array_end(out);

    if (end < place->count) {
        json_string(out, "next", place->players[end - 1]->id);
    }
    reply_send(request);
}

void player_list_handle(struct request *request) {
    char *search = text_fold(json_string_or(request->body, "search", ""));
    storage_page page = {json_string_or(request->body, "after", ""), search,
                         members_page_limit(request->body)};
    int scope = scope_of(request);

    if (scope == SCOPE_ZONE) {
        list_zone(request, page);
    } else {
        storage_list_load(core_batch(request->core), request->player->id, (storage_list_scope)scope,
                          page, request_await(request, list_cards));
    }
    free(search);
}
