// Every person in a party is held in memory, from the news of their joining to that of their
// departure.
#include "server/social/parties/parties.h"

#include "base/log.h"
#include "base/text.h"
#include "server/core/nodes.h"
#include "server/social/approaches/approaches.h"
#include "server/social/parties/party_sync.h"

enum {
    EXPIRIES_PER_TURN = 64,
};

_Static_assert((int)PARTY_SIZE_MAX <= (int)BATTLE_SEATS_MAX, "a party must fit a list of entrants");
_Static_assert((int)BATTLE_ID_SIZE <= (int)PARTY_COMPANION_SIZE, "any companion must be restored");

struct parties {
    party_registry *registry;
    int64_t started_ms; // The registry's time 0, so that recovery uses up nobody's window.
    timer alarm;
    buffer encoded;
};

PART_STATE(parties)

party_registry *parties_registry(const struct core *core) {
    return parties_state(core)->registry;
}

int64_t parties_now(const struct core *core) {
    return timers_now(core) - parties_state(core)->started_ms;
}

size_t parties_people(struct core *core, struct player *player,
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

size_t parties_count(const struct core *core) {
    return party_count(parties_registry(core));
}

party_role parties_role(const struct core *core, const struct player *player) {
    const party *group = party_of(parties_registry(core), player->id);
    if (group == NULL) {
        return PARTY_ROLE_NONE;
    }
    return text_equal(group->leader, player->id) ? PARTY_ROLE_LEADER : PARTY_ROLE_MEMBER;
}

bool parties_has_company(const struct core *core, const struct player *player) {
    return party_has_company(parties_registry(core), player->id);
}

size_t parties_entrants(struct core *core, struct player *player,
                        battle_entrant entrants[BATTLE_SEATS_MAX]) {
    const party *group = party_of(parties_registry(core), player->id);
    if (group == NULL) {
        entrants[0] = (battle_entrant){.player = player};
        return 1;
    }

    size_t count = 0;
    for (size_t i = 0; i < group->size; i++) {
        const party_member *member = &group->members[i];
        if (member->companion == NULL) {
            entrants[count++] = (battle_entrant){.player = players_find(core, member->id)};
            continue;
        }

        const battle_companion *companion = party_sync_companion(core, member->companion);
        if (companion != NULL) {
            entrants[count++] =
                (battle_entrant){.companion = companion, .companion_id = member->id};
        }
    }
    return count;
}

static void store(struct core *core, const party *group) {
    buffer *encoded = &parties_state(core)->encoded;
    encoded->length = 0;
    party_encode(group, encoded);
    storage_party_save(core_batch(core), &(storage_party){group->id, buffer_slice(encoded)});
}

static void publish_change(struct core *core, const party_news *news) {
    const party *group = party_find(parties_registry(core), news->party);
    if (group == NULL) {
        return;
    }

    store(core, group);
    outbox_message sync = party_sync_message(core, group);
    for (size_t i = 0; i < group->size; i++) {
        if (group->members[i].companion == NULL) {
            players_send(core, players_find(core, group->members[i].id), sync);
        }
    }

    for (size_t i = 0; news->roster_changed && i < group->size; i++) {
        if (group->members[i].companion == NULL) {
            struct player *player = players_find(core, group->members[i].id);
            PARTS_TELL(party_changed, core, player)
        }
    }
}

static void publish_departure(struct core *core, const party_news *news) {
    static const char *const reasons[] = {
        [PARTY_LEFT] = "left",
        [PARTY_KICKED] = "kicked",
        [PARTY_DISBANDED] = "disbanded",
    };

    struct player *player = players_find(core, news->player);
    if (news->reason != PARTY_TIMED_OUT) {
        json_string(outbox_begin(core, "party_disband"), "reason", reasons[news->reason]);
        players_send(core, player, outbox_end(core));
    }

    PARTS_TELL(party_changed, core, player)
    players_release(core, player);
}

static void publish_expiry(struct core *core, const party_news *news) {
    buffer *out = outbox_begin(core, "party_decline_recv");
    json_raw(out, "from", slice_of(news->label));
    json_string(out, "reason", "expired");
    players_send_to_id(core, news->player, outbox_end(core));
}

static void set_alarm(struct core *core) {
    struct parties *parties = parties_state(core);
    int64_t deadline_ms = party_next_deadline(parties->registry);
    if (deadline_ms == PARTY_NO_DEADLINE) {
        timers_cancel(core, &parties->alarm);
    } else {
        timers_set(core, &parties->alarm, parties->started_ms + deadline_ms);
    }
}

void parties_publish(struct core *core) {
    party_registry *registry = parties_registry(core);
    for (const party_news *news = party_next_news(registry); news != NULL;
         news = party_next_news(registry)) {
        switch (news->kind) {
        case PARTY_NEWS_JOINED:
            players_hold(core, players_find(core, news->player));
            break;
        case PARTY_NEWS_DEPARTED:
            publish_departure(core, news);
            break;
        case PARTY_NEWS_CHANGED:
            publish_change(core, news);
            break;
        case PARTY_NEWS_ENDED:
            storage_party_delete(core_batch(core), news->party);
            break;
        case PARTY_NEWS_INVITATION_EXPIRED:
            publish_expiry(core, news);
            break;
        case PARTY_NEWS_INVITATION_CLOSED:
            approaches_end(core, (approach){APPROACH_INVITE, news->player, news->target});
            break;
        case PARTY_NEWS_NOTICE_CLOSED:
            approaches_end(core, (approach){APPROACH_RECRUIT, news->player, APPROACH_EVERYONE});
            break;
        }
    }
    set_alarm(core);
}

// One at a time, so that each revision is pushed once.
static void expire(struct core *core, timer *fired) {
    (void)fired;
    party_registry *registry = parties_registry(core);
    int64_t now_ms = parties_now(core);
    for (int i = 0; i < EXPIRIES_PER_TURN && party_next_deadline(registry) <= now_ms; i++) {
        party_expire(registry, now_ms, 1);
        parties_publish(core);
    }
    set_alarm(core);
}

static void restore(struct core *core, const storage_parties *stored, int64_t now_ms) {
    for (size_t i = 0; i < stored->count; i++) {
        const party *group =
            party_restore(parties_registry(core), stored->entries[i].state, now_ms);
        if (group == NULL) {
            log_error("The stored party %s is damaged, so it is disbanded.", stored->entries[i].id);
            storage_party_delete(core_batch(core), stored->entries[i].id);
            continue;
        }

        for (size_t seat = 0; seat < group->size; seat++) {
            if (group->members[seat].companion == NULL) {
                players_recover(core, group->members[seat].id);
            }
        }
    }
}

static void on_loaded(void *core, const void *stored) {
    restore(core, stored, 0);
}

static void make_id(void *context, char id[PARTY_ID_SIZE]) {
    core_new_id(context, id);
}

static void open_parties(struct core *core) {
    parties_state(core)->alarm.fire = expire;
    parties_state(core)->registry = party_registry_new(&(party_rules){
        .size_max = (size_t)core->settings.party_size,
        .invitation_ms = core->settings.invite_timeout_ms,
        .reconnect_window_ms = core->settings.reconnect_window_ms,
        .make_id = make_id,
        .context = core,
    });
    if (!nodes_share_world(core)) {
        storage_parties_load(core_batch(core), (storage_callback){on_loaded, core});
    }
}

static void start_parties(struct core *core) {
    parties_state(core)->started_ms = timers_now(core);
    set_alarm(core);
}

static void close_parties(struct core *core) {
    party_registry_free(parties_state(core)->registry);
    buffer_free(&parties_state(core)->encoded);
}

static void on_logged_in(struct core *core, struct player *player, bool was_online) {
    (void)was_online;
    const party *group = party_of(parties_registry(core), player->id);
    if (party_set_online(parties_registry(core), player->id, true, parties_now(core))) {
        parties_publish(core);
    } else if (group != NULL) {
        players_send(core, player, party_sync_message(core, group));
    }
}

static void on_went_offline(struct core *core, struct player *player) {
    party_set_online(parties_registry(core), player->id, false, parties_now(core));
    parties_publish(core);
}

static void on_profiles_changed(struct core *core, struct player *const *players, size_t count) {
    // A party whose members all gained a level is told once.
    const party *touched = NULL;
    for (size_t i = 0; i < count; i++) {
        const party *group = party_of(parties_registry(core), players[i]->id);
        if (group != NULL && group != touched) {
            party_touch(parties_registry(core), players[i]->id);
            touched = group;
        }
    }
    parties_publish(core);
}

static void on_battle_started(struct core *core, struct battle_host *host) {
    for (size_t seat = 0; seat < host->setup.seat_count; seat++) {
        if (host->seats[seat].player != NULL) {
            party_close_notice(parties_registry(core), host->seats[seat].player->id);
        }
    }
    parties_publish(core);
}

void parties_adopt(struct core *core, const storage_parties *stored) {
    restore(core, stored, parties_now(core));
    set_alarm(core);
}

static void on_arrived(struct core *core, struct player *player, const char *zone) {
    (void)zone;
    on_logged_in(core, player, true);
}

static void save_transient(struct core *core, struct player *player, buffer *transient) {
    party_offers offers;
    party_list_offers(parties_registry(core), player->id, &offers);
    if (offers.recruiting) {
        json_boolean(transient, "recruiting", true);
    }
    if (offers.count == 0) {
        return;
    }

    json_array(transient, "invitations");
    for (size_t i = 0; i < offers.count; i++) {
        json_object(transient, NULL);
        json_string(transient, "target", offers.invitations[i].target);
        json_string(transient, "label", offers.invitations[i].label);
        json_integer(transient, "left_ms", offers.invitations[i].expires_ms - parties_now(core));
        json_object_end(transient);
    }
    json_array_end(transient);
}

static void restore_transient(struct core *core, struct player *player, const cJSON *transient) {
    party_offers offers = {.recruiting = json_boolean_or(transient, "recruiting", false)};
    JSON_EACH (entry, json_member(transient, "invitations")) {
        if (offers.count < PARTY_INVITATIONS_SENT_MAX) {
            offers.invitations[offers.count++] = (party_offer){
                json_string_or(entry, "target", ""), json_string_or(entry, "label", "{}"),
                parties_now(core) + json_integer_or(entry, "left_ms", 0)};
        }
    }
    party_restore_offers(parties_registry(core), player->id, &offers);
    parties_publish(core);
}

static void on_departed(struct core *core, struct player *player) {
    if (party_of(parties_registry(core), player->id) != NULL) {
        players_release(core, player);
    }
    party_forget(parties_registry(core), player->id);
}

const core_part parties_part = {
    .state_size = sizeof(struct parties),
    .open = open_parties,
    .close = close_parties,
    .hooks = HOOKS(ON(started, start_parties), ON(logged_in, on_logged_in),
                   ON(went_offline, on_went_offline), ON(profiles_changed, on_profiles_changed),
                   ON(battle_started, on_battle_started), ON(arrived, on_arrived),
                   ON(save_transient, save_transient), ON(restore_transient, restore_transient),
                   ON(departed, on_departed)),
};
