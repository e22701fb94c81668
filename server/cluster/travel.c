#include "server/cluster/travel.h"

#include <stdlib.h>

#include "base/codec.h"
#include "server/cluster/visits.h"
#include "server/core/intake.h"
#include "server/core/sessions.h"
#include "server/social/parties.h"

enum {
    KEPT_BYTES_MAX = 256 * 1024, // For one traveller. Past it they count as having dropped.
};

typedef struct traveller {
    UT_hash_handle hh;
    struct player *player; // Held.
    timer deadline;
    buffer kept; // Messages, as counted bytes.
} traveller;

struct travel {
    traveller *expected;
};

// A parcel's letter, while the parcel is read.
typedef struct delivery {
    struct core *core;
    post_return from;
    int64_t stamp;
    size_t length;
    char text[];
} delivery;

size_t travel_companions(struct core *core, struct player *player,
                         struct player *people[BATTLE_SEATS_MAX]) {
    battle_entrant members[BATTLE_SEATS_MAX];
    size_t member_count = parties_entrants(core, player, members);
    size_t count = 0;
    for (size_t i = 0; i < member_count; i++) {
        if (members[i].player != NULL) {
            people[count++] = members[i].player;
        }
    }
    return count;
}

travel_verdict travel_check(struct core *core, struct player *player) {
    struct player *people[BATTLE_SEATS_MAX];
    size_t count = travel_companions(core, player, people);

    travel_verdict verdict = TRAVEL_FREE;
    for (size_t i = 0; i < count; i++) {
        if (people[i]->battle != NULL) {
            return TRAVEL_FIGHTING;
        }
        if (people[i]->pins > 0 || people[i]->session == SESSION_TRAVELLING ||
            intake_awaits_storage(core, people[i]->session)) {
            verdict = TRAVEL_BUSY;
        }
    }
    return verdict;
}

void travel_pack_luggage(struct core *core, struct player *player) {
    buffer luggage = {0};
    json_object(&luggage, NULL);
    size_t empty = luggage.length;
    PARTS_TELL(pack_luggage, core, player, &luggage);

    if (luggage.length > empty) {
        json_object_end(&luggage);
        storage_luggage_set(core_batch(core), player->id, buffer_slice(&luggage));
    }
    buffer_free(&luggage);
}

void travel_depart(struct core *core, struct player *player, const storage_peer *destination,
                   session_id stays) {
    struct player *people[BATTLE_SEATS_MAX];
    const char *ids[BATTLE_SEATS_MAX];
    size_t count = travel_companions(core, player, people);
    for (size_t i = 0; i < count; i++) {
        ids[i] = people[i]->id;
        travel_pack_luggage(core, people[i]);
    }

    char parcel[CORE_ID_SIZE];
    core_new_id(core, parcel);
    json_string(post_draft(core), "parcel", parcel);
    json_string(post_draft(core), "player", player->id);

    const party *group = party_of(parties_registry(core), player->id);
    storage_parcel_send(core_batch(core), &(storage_handover){
                                              .parcel = parcel,
                                              .node = destination->node,
                                              .players = ids,
                                              .player_count = count,
                                              .party = group != NULL ? group->id : NULL,
                                              .letter = post_end(core),
                                          });

    for (size_t i = 0; i < count; i++) {
        session_id session = people[i]->session;
        players_send_away(core, people[i], homes_new_stamp(core));
        PARTS_TELL(departed, core, people[i]);
        sessions_detach(core, session);
        if (session != stays) {
            sessions_redirect(core, session, destination->tcp, destination->web);
        }
    }
}

void travel_handle_summons(struct core *core, const letter *received) {
    struct player *player = players_find(core, json_string_or(received->body, "player", ""));
    const storage_peer *caller = cluster_find_peer(core, received->from.node);
    travel_verdict verdict = player != NULL ? travel_check(core, player) : TRAVEL_BUSY;
    if (verdict == TRAVEL_FREE && caller != NULL) {
        post_begin(core, LETTER_PARCEL);
        travel_depart(core, player, caller, 0);
    }

    json_boolean(post_begin(core, LETTER_ANSWER), "fighting", verdict == TRAVEL_FIGHTING);
    post_answer(core, received->from);
}

static traveller *find_traveller(const struct core *core, const struct player *player) {
    traveller *found = NULL;
    HASH_FIND_PTR(core->travel->expected, &player, found);
    return found;
}

static void stop_expecting(struct core *core, traveller *late) {
    HASH_DEL(core->travel->expected, late);
    timers_cancel(core, &late->deadline);
    players_release(core, late->player);
    buffer_free(&late->kept);
    free(late);
}

static void go_offline(struct core *core, struct player *player) {
    player->session = 0;
    player->arriving = false;
    player->offline_since_ms = timers_now(core);
    PARTS_TELL(went_offline, core, player);
}

static void on_late(struct core *core, timer *fired) {
    traveller *late = CONTAINER_OF(fired, traveller, deadline);
    go_offline(core, late->player);
    stop_expecting(core, late);
}

static void expect(struct core *core, struct player *player) {
    traveller *coming = memory_new(1, sizeof *coming);
    coming->player = player;
    coming->deadline.fire = on_late;
    HASH_ADD_PTR(core->travel->expected, player, coming);
    timers_set(core, &coming->deadline, timers_now(core) + core->settings.login_timeout_ms);

    players_hold(core, player);
    player->session = SESSION_TRAVELLING;
    player->arriving = true;
}

static bool has_type(slice message, const char *start) {
    size_t offset = strlen("{\"type\":\"");
    return message.length > offset + strlen(start) &&
           memcmp(message.data + offset, start, strlen(start)) == 0;
}

// A login brings the party and the player's own battle as they then are.
void travel_keep(struct core *core, const struct player *player, slice message) {
    if (has_type(message, "party_sync") || has_type(message, "battle_end_sync") ||
        (player->battle != NULL && has_type(message, "battle_"))) {
        return;
    }

    traveller *coming = find_traveller(core, player);
    if (coming->kept.length + message.length <= KEPT_BYTES_MAX) {
        codec_put_bytes(&coming->kept, message);
    } else {
        timers_set(core, &coming->deadline, timers_now(core));
    }
}

static void on_logged_in(struct core *core, struct player *player, bool was_online) {
    (void)was_online;
    traveller *come = find_traveller(core, player);
    if (come == NULL) {
        return;
    }

    codec_reader reader = {.rest = buffer_slice(&come->kept)};
    while (reader.rest.length > 0) {
        outbox_send(core, player, outbox_add(core, codec_get_bytes(&reader)));
    }
    stop_expecting(core, come);
}

static void unpack_luggage(struct core *core, const storage_arrival *resident) {
    failure why;
    struct player *player = players_find(core, resident->player);
    cJSON *luggage = player != NULL && resident->luggage.length > 0
                         ? json_parse(resident->luggage, JSON_DEPTH_MAX, &why)
                         : NULL;
    if (luggage != NULL) {
        PARTS_TELL(unpack_luggage, core, player, luggage);
        cJSON_Delete(luggage);
    }
}

void travel_unpack(struct core *core, const storage_parcel *parcel, int64_t stamp, bool announced) {
    for (size_t i = 0; i < parcel->resident_count; i++) {
        players_claim(core, parcel->residents[i].player, stamp);
    }
    for (size_t i = 0; i < parcel->account_count; i++) {
        players_adopt(core, &parcel->accounts[i]);
    }
    PARTS_TELL(adopt, core, parcel);

    for (size_t i = 0; i < parcel->resident_count; i++) {
        const storage_arrival *resident = &parcel->residents[i];
        struct player *player = players_find(core, resident->player);
        if (player != NULL && resident->online && announced) {
            expect(core, player);
            PARTS_TELL(arrived, core, player, resident->zone);
        } else if (player != NULL && resident->online) {
            go_offline(core, player);
        }
    }
    for (size_t i = 0; announced && i < parcel->resident_count; i++) {
        unpack_luggage(core, &parcel->residents[i]);
    }
}

static void on_parcel_read(void *context, const void *parcel) {
    const delivery *note = context;
    struct core *core = note->core;
    travel_unpack(core, parcel, note->stamp, true);

    failure why;
    letter received = {.from = note->from, .text = {note->text, note->length}};
    cJSON *body = json_parse(received.text, JSON_DEPTH_MAX, &why);
    received.body = body;
    if (json_member(body, "request") != NULL) {
        visits_handle_letter(core, &received);
    }
    cJSON_Delete(body);
}

void travel_handle_parcel(struct core *core, const letter *received) {
    delivery *note = storage_batch_scratch(core_batch(core), sizeof *note + received->text.length);
    *note = (delivery){core, received->from, homes_new_stamp(core), received->text.length};
    memcpy(note->text, received->text.data, note->length);

    storage_parcel_take(core_batch(core), json_string_or(received->body, "parcel", ""), note->stamp,
                        (storage_callback){on_parcel_read, note});
}

static void open_travel(struct core *core) {
    core->travel = memory_new(1, sizeof *core->travel);
}

// Other parts' timers have been freed by now, so none may be cancelled.
static void close_travel(struct core *core) {
    traveller *coming = core->travel->expected;
    HASH_CLEAR(hh, core->travel->expected);
    while (coming != NULL) {
        traveller *next = coming->hh.next;
        buffer_free(&coming->kept);
        free(coming);
        coming = next;
    }
    free(core->travel);
}

const core_part travel_part = {
    .open = open_travel,
    .close = close_travel,
    .logged_in = on_logged_in,
};
