#include "server/cluster/transfers.h"

#include <stdlib.h>

#include "base/codec.h"
#include "server/cluster/forwarding.h"
#include "server/core/intake.h"
#include "server/core/sessions.h"
#include "server/social/parties/parties.h"
#include "server/social/versus/queues.h"

enum {
    KEPT_BYTES_MAX = 256 * 1024, // For one player. Past it they count as having dropped.
};

typedef struct arrival {
    UT_hash_handle hh;
    struct player *player; // Held.
    timer deadline;
    buffer kept; // Messages, as counted bytes.
} arrival;

struct transfers {
    arrival *expected;
};

PART_STATE(transfers)

// A transfer's letter, while the transfer is read.
typedef struct delivery {
    struct core *core;
    return_address from;
    int64_t stamp;
    size_t length;
    char text[];
} delivery;

transfer_verdict transfers_check(struct core *core, struct player *player) {
    struct player *people[BATTLE_SEATS_MAX];
    size_t count = parties_people(core, player, people);

    transfer_verdict verdict = TRANSFER_FREE;
    for (size_t i = 0; i < count; i++) {
        if (people[i]->battle != NULL) {
            return TRANSFER_FIGHTING;
        }
        if (people[i]->pins > 0 || people[i]->session == SESSION_IN_TRANSIT ||
            intake_awaits_storage(core, people[i]->session)) {
            verdict = TRANSFER_BUSY;
        }
    }
    return verdict;
}

void transfers_save_transient(struct core *core, struct player *player) {
    buffer transient = {0};
    json_object(&transient, NULL);
    size_t empty = transient.length;
    PARTS_TELL(save_transient, core, player, &transient);

    if (transient.length > empty) {
        json_object_end(&transient);
        storage_transient_set(core_batch(core), player->id, buffer_slice(&transient));
    }
    buffer_free(&transient);
}

void transfers_send(struct core *core, struct player *player, const storage_peer *destination,
                    session_id stays) {
    struct player *people[BATTLE_SEATS_MAX];
    const char *ids[BATTLE_SEATS_MAX];
    size_t count = parties_people(core, player, people);
    for (size_t i = 0; i < count; i++) {
        ids[i] = people[i]->id;
        transfers_save_transient(core, people[i]);
    }

    char transfer[CORE_ID_SIZE];
    core_new_id(core, transfer);
    // "parcel" is what the schema, and so every release, calls a transfer's id.
    json_string(mail_draft(core), "parcel", transfer);
    json_string(mail_draft(core), "player", player->id);

    const party *group = party_of(parties_registry(core), player->id);
    storage_transfer_send(core_batch(core), &(storage_handover){
                                                .transfer = transfer,
                                                .node = destination->node,
                                                .players = ids,
                                                .player_count = count,
                                                .party = group != NULL ? group->id : NULL,
                                                .letter = mail_end(core),
                                            });

    for (size_t i = 0; i < count; i++) {
        session_id session = people[i]->session;
        players_send_away(core, people[i], directory_new_stamp(core));
        PARTS_TELL(departed, core, people[i]);
        players_detach(core, people[i]);
        if (session != stays) {
            sessions_redirect(core, session, destination->tcp, destination->web);
        }
    }
}

static bool move_to_coordinator(struct core *core, const char *queue_id, struct player *leader) {
    const storage_peer *coordinator = cluster_find_peer(core, cluster_coordinator(core, queue_id));
    if (coordinator == NULL || transfers_check(core, leader) != TRANSFER_FREE) {
        return false;
    }
    mail_begin(core, LETTER_TRANSFER);
    transfers_send(core, leader, coordinator, 0);
    return true;
}

void transfers_handle_fetch(struct core *core, const letter *received) {
    struct player *player = players_find(core, json_string_or(received->body, "player", ""));
    const storage_peer *caller = cluster_find_peer(core, received->from.node);
    transfer_verdict verdict = player != NULL ? transfers_check(core, player) : TRANSFER_BUSY;
    if (verdict == TRANSFER_FREE && caller != NULL) {
        mail_begin(core, LETTER_TRANSFER);
        transfers_send(core, player, caller, 0);
    }

    json_boolean(mail_begin(core, LETTER_ANSWER), "fighting", verdict == TRANSFER_FIGHTING);
    mail_answer(core, received->from);
}

static arrival *find_arrival(const struct core *core, const struct player *player) {
    arrival *found = NULL;
    HASH_FIND_PTR(transfers_state(core)->expected, &player, found);
    return found;
}

static void stop_expecting(struct core *core, arrival *late) {
    HASH_DEL(transfers_state(core)->expected, late);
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
    arrival *late = CONTAINER_OF(fired, arrival, deadline);
    go_offline(core, late->player);
    stop_expecting(core, late);
}

static void expect(struct core *core, struct player *player) {
    arrival *coming = memory_new(1, sizeof *coming);
    coming->player = player;
    coming->deadline.fire = on_late;
    HASH_ADD_PTR(transfers_state(core)->expected, player, coming);
    timers_set(core, &coming->deadline, timers_now(core) + core->settings.login_timeout_ms);

    players_hold(core, player);
    player->session = SESSION_IN_TRANSIT;
    player->arriving = true;
}

static bool has_type(slice message, const char *start) {
    size_t offset = strlen("{\"type\":\"");
    return message.length > offset + strlen(start) &&
           memcmp(message.data + offset, start, strlen(start)) == 0;
}

// A login brings the party and the player's own battle as they then are.
static void keep(struct core *core, const struct player *player, slice message) {
    if (has_type(message, "party_sync") || has_type(message, "battle_end_sync") ||
        (player->battle != NULL && has_type(message, "battle_"))) {
        return;
    }

    arrival *coming = find_arrival(core, player);
    if (coming->kept.length + message.length <= KEPT_BYTES_MAX) {
        codec_put_bytes(&coming->kept, message);
    } else {
        timers_set(core, &coming->deadline, timers_now(core));
    }
}

static void on_logged_in(struct core *core, struct player *player, bool was_online) {
    (void)was_online;
    arrival *come = find_arrival(core, player);
    if (come == NULL) {
        return;
    }

    codec_reader reader = {.rest = buffer_slice(&come->kept)};
    while (reader.rest.length > 0) {
        players_send(core, player, outbox_add(core, codec_get_bytes(&reader)));
    }
    stop_expecting(core, come);
}

static void restore_transient(struct core *core, const storage_arrival *resident) {
    failure why;
    struct player *player = players_find(core, resident->player);
    cJSON *transient = player != NULL && resident->transient.length > 0
                           ? json_parse(resident->transient, JSON_DEPTH_MAX, &why)
                           : NULL;
    if (transient != NULL) {
        PARTS_TELL(restore_transient, core, player, transient);
        cJSON_Delete(transient);
    }
}

void transfers_take_in(struct core *core, const storage_transfer *transfer, int64_t stamp,
                       bool announced) {
    for (size_t i = 0; i < transfer->resident_count; i++) {
        players_claim(core, transfer->residents[i].player, stamp);
    }
    for (size_t i = 0; i < transfer->account_count; i++) {
        players_adopt(core, &transfer->accounts[i]);
    }
    parties_adopt(core, &transfer->parties);
    battles_adopt(core, &transfer->battles);

    for (size_t i = 0; i < transfer->resident_count; i++) {
        const storage_arrival *resident = &transfer->residents[i];
        struct player *player = players_find(core, resident->player);
        if (player != NULL && resident->online && announced) {
            expect(core, player);
            PARTS_TELL(arrived, core, player, resident->zone);
        } else if (player != NULL && resident->online) {
            go_offline(core, player);
        }
    }
    for (size_t i = 0; announced && i < transfer->resident_count; i++) {
        restore_transient(core, &transfer->residents[i]);
    }
}

static void on_transfer_read(void *context, const void *transfer) {
    const delivery *note = context;
    struct core *core = note->core;
    transfers_take_in(core, transfer, note->stamp, true);

    failure why;
    letter received = {.from = note->from, .text = {note->text, note->length}};
    cJSON *body = json_parse(received.text, JSON_DEPTH_MAX, &why);
    received.body = body;
    if (json_member(body, "request") != NULL) {
        forwarding_handle_letter(core, &received);
    }
    cJSON_Delete(body);
}

void transfers_handle_letter(struct core *core, const letter *received) {
    delivery *note = storage_batch_scratch(core_batch(core), sizeof *note + received->text.length);
    *note = (delivery){core, received->from, directory_new_stamp(core), received->text.length};
    memcpy(note->text, received->text.data, note->length);

    storage_transfer_take(core_batch(core), json_string_or(received->body, "parcel", ""),
                          note->stamp, (storage_callback){on_transfer_read, note});
}

// Other parts' timers have been freed by now, so none may be cancelled.
static void close_transfers(struct core *core) {
    arrival *coming = transfers_state(core)->expected;
    HASH_CLEAR(hh, transfers_state(core)->expected);
    while (coming != NULL) {
        arrival *next = coming->hh.next;
        buffer_free(&coming->kept);
        free(coming);
        coming = next;
    }
}

const core_part transfers_part = {
    .state_size = sizeof(struct transfers),
    .close = close_transfers,
    .hooks = HOOKS(ON(logged_in, on_logged_in), ON(keep_for_arrival, keep),
                   ON(moves_to_coordinator, move_to_coordinator)),
};
