#include "server/api/operator/live.h"

#include <stdlib.h>

#include "base/text.h"
#include "protocol/members.h"
#include "server/battles/history.h"
#include "server/players/sanctions.h"
#include "server/social/parties/parties.h"
#include "storage/operations/battles/battles.h"

enum {
    WATCH_STEPS_MAX = 100,
    WATCH_BYTES_MAX = 16 * 1024, // As stored. As JSON they more than fill a page.
};

// Keeps the players with the least ids past a cursor, from any order and without sorting them all.
typedef struct page {
    const char *after;
    size_t limit;
    size_t count; // One more than the limit if there is a further page.
    const struct player *entries[PAGE_LIMIT_MAX + 2];
} page;

static page page_of(const struct call *call) {
    return (page){
        .after = json_string_or(call->query, "after", ""),
        .limit = (size_t)members_page_limit(call->query),
    };
}

static void page_offer(page *self, const struct player *player) {
    const char *key = player->id;
    if (strcmp(key, self->after) <= 0) {
        return;
    }

    size_t place = self->count;
    for (; place > 0 && strcmp(key, self->entries[place - 1]->id) < 0; place--) {
        self->entries[place] = self->entries[place - 1];
    }
    self->entries[place] = player;
    self->count += self->count <= self->limit ? 1 : 0;
}

static void page_send(const page *self, struct call *call) {
    buffer *out = call_begin(call);

    json_array(out, "players");
    for (size_t i = 0; i < self->count && i < self->limit; i++) {
        json_object(out, NULL);
        live_write_player(call->core, out, self->entries[i]);
        json_object_end(out);
    }
    json_array_end(out);

    if (self->count > self->limit) {
        json_string(out, "next", self->entries[self->limit - 1]->id);
    }
    call_send(call, NET_HTTP_OK);
}

void live_write_player(const struct core *core, buffer *out, const struct player *player) {
    players_write_members(core, out, player);
    json_boolean(out, "online", player->session != 0);
    json_boolean(out, "muted", sanctions_in_force(core, player, SANCTION_MUTE));
    json_boolean(out, "banned", sanctions_in_force(core, player, SANCTION_BAN));

    const party *group = party_of(parties_registry(core), player->id);
    if (group != NULL) {
        json_string(out, "party", group->id);
    }
    if (player->battle != NULL) {
        json_string(out, "battle", player->battle->id);
    }
}

void live_handle_players(struct call *call) {
    const char *search = json_string_or(call->query, "search", "");
    char *folded = text_fold(search);
    page found = page_of(call);

    for (const struct player *player = players_next(call->core, NULL); player != NULL;
         player = players_next(call->core, player)) {
        if (player->session != 0 &&
            (strstr(player->folded_name, folded) != NULL || strstr(player->id, search) != NULL)) {
            page_offer(&found, player);
        }
    }
    free(folded);
    page_send(&found, call);
}

static void on_battle_read(struct call *call, const void *result) {
    const storage_battle *record = result;
    if (record == NULL) {
        failure why;
        failure_set_field(&why, "battle", "There is no such battle.");
        call_refuse(call, CODE_NOT_FOUND, &why);
        return;
    }

    buffer *out = call_begin(call);
    json_string(out, "battle", record->id);
    json_string(out, "stage", record->stage);
    json_optional(out, "outcome", record->outcome);
    history_write_steps(out, record, json_integer_or(call->query, "step", -1) + 1);

    const struct battle_host *host = battles_find(call->core, record->id);
    if (host != NULL) {
        json_object(out, "state");
        battles_write_state(call->core, out, host, BATTLE_VIEW_FULL, false);
        json_object_end(out);
    }
    call_send(call, NET_HTTP_OK);
}

void live_handle_watch(struct call *call) {
    int64_t seen = json_integer_or(call->query, "step", -1);
    storage_step_range range = {seen + 1, seen >= 0 ? WATCH_STEPS_MAX : 0, WATCH_BYTES_MAX};

    storage_battle_load(core_batch(call->core), call_parameter(call, "battle"), range,
                        call_await(call, on_battle_read));
}
