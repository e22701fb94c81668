#include "server/social/versus/challenges.h"

#include <stdlib.h>

#include "base/text.h"
#include "server/core/packs.h"
#include "server/players/catalog.h"
#include "server/social/approaches/approaches.h"
#include "server/social/approaches/contact.h"
#include "server/social/parties/parties.h"
#include "server/social/versus/teams.h"

typedef struct challenge {
    UT_hash_handle hh;         // By the challenger's id.
    struct player *challenger; // Online.
    struct player *target;     // Held.
    char stage[BATTLE_ID_SIZE];
    int64_t expires_ms;
    timer expiry;
} challenge;

struct challenges {
    challenge *open;
};

PART_STATE(challenges)

static challenge *sent_by(const struct core *core, const char *challenger) {
    challenge *found = NULL;
    HASH_FIND_STR(challenges_state(core)->open, challenger, found);
    return found;
}

static challenge *sent_to(const struct core *core, const char *challenger, const char *target) {
    challenge *found = sent_by(core, challenger);
    return found != NULL && text_equal(found->target->id, target) ? found : NULL;
}

static approach approach_of(const challenge *sent) {
    return (approach){APPROACH_CHALLENGE, sent->challenger->id, sent->target->id};
}

// For one that lives on, renewed or on another node. Takes NULL too.
static void remove_challenge(struct core *core, challenge *gone) {
    if (gone != NULL) {
        HASH_DEL(challenges_state(core)->open, gone);
        timers_cancel(core, &gone->expiry);
        players_release(core, gone->target);
        free(gone);
    }
}

// Takes NULL too.
static void end_challenge(struct core *core, challenge *gone) {
    if (gone != NULL) {
        approaches_end(core, approach_of(gone));
        remove_challenge(core, gone);
    }
}

void challenges_withdraw(struct core *core, const char *challenger, const char *target) {
    end_challenge(core, sent_to(core, challenger, target));
}

static void turn_down(struct core *core, challenge *refused, const char *reason) {
    json_string(contact_begin(core, "challenge_decline_recv", refused->target), "reason", reason);
    players_send(core, refused->challenger, outbox_end(core));
    end_challenge(core, refused);
}

static void expire(struct core *core, timer *fired) {
    turn_down(core, CONTAINER_OF(fired, challenge, expiry), "expired");
}

static bool is_arena(const battle_stage *stage) {
    return stage->versus && !stage->backend_only;
}

// Checks all that a battle between the two needs, and lists its sides.
static bool line_up(struct core *core, struct player *challenger, struct player *target,
                    const battle_stage *stage, teams *list, refusal *refused) {
    *list = (teams){.challenge = true};
    if (stage == NULL) {
        return refusal_set(refused, CODE_NOT_FOUND, "There is no such stage.");
    }
    if (!is_arena(stage)) {
        return refusal_set(refused, CODE_FORBIDDEN, "That stage is not for challenges.");
    }
    return teams_add_party(core, list, challenger, 0, stage->seats_max, refused) &&
           teams_add_party(core, list, target, 1, stage->seats_max, refused) &&
           teams_check_ready(core, list, stage, refused);
}

// The stage asked for, or else the first that suits both. NULL if there is none.
static const battle_stage *choose_stage(const struct request *request, struct player *target,
                                        teams *list, refusal *refused) {
    const battle_pack *pack = packs_current(request->core);
    const char *wanted = json_string_or(request->body, "stage", NULL);
    if (wanted != NULL) {
        const battle_stage *stage = battle_stage_find(pack, wanted);
        return line_up(request->core, request->player, target, stage, list, refused) ? stage : NULL;
    }

    refusal_set(refused, CODE_NOT_FOUND, "This game has no stage for challenges.");
    for (size_t i = 0; i < battle_stage_count(pack); i++) {
        const battle_stage *stage = battle_stage_at(pack, i);
        if (is_arena(stage) &&
            line_up(request->core, request->player, target, stage, list, refused)) {
            return stage;
        }
    }
    return NULL;
}

static void add_challenge(struct core *core, struct player *challenger, struct player *target,
                          const char *stage, int64_t life_ms) {
    remove_challenge(core, sent_by(core, challenger->id));

    challenge *added = memory_new(1, sizeof *added);
    added->challenger = challenger;
    added->target = target;
    added->expiry.fire = expire;
    text_copy(added->stage, sizeof added->stage, stage);
    players_hold(core, target);
    added->expires_ms = timers_now(core) + life_ms;
    timers_set(core, &added->expiry, added->expires_ms);
    HASH_ADD_KEYPTR(hh, challenges_state(core)->open, challenger->id, strlen(challenger->id),
                    added);
}

static void show_challenge(struct core *core, const challenge *sent, const teams *list) {
    int64_t size = 0;
    for (size_t i = 0; i < list->count; i++) {
        size += list->entrants[i].side == 0 ? 1 : 0;
    }

    approaches_show(core, approach_of(sent), sent->target);
    buffer *out = contact_begin(core, "challenge_recv", sent->challenger);
    json_string(out, "stage", sent->stage);
    json_integer(out, "size", size);
    json_integer(out, "expires_in_ms", core->settings.invite_timeout_ms);
    players_send(core, sent->target, outbox_end(core));
}

static void send_challenge(struct request *request, const void *result) {
    const storage_relation *relation = result;
    struct core *core = request->core;
    struct player *target =
        catalog_check_content(request) ? contact_reach(request, relation) : NULL;
    if (target == NULL) {
        return;
    }
    if (target->away && relation->online_card->battle != NULL) {
        reply_error(request, CODE_IN_BATTLE, "%s is in a battle.", target->name);
        return;
    }

    teams list = {0};
    refusal refused = {0};
    const battle_stage *stage = choose_stage(request, target, &list, &refused);
    if (stage == NULL) {
        reply_refusal(request, &refused);
        return;
    }

    approach made = {APPROACH_CHALLENGE, request->player->id, target->id};
    challenge *earlier = sent_by(core, made.sender);
    bool same =
        earlier != NULL && earlier->target == target && text_equal(earlier->stage, stage->id);
    bool renewal = same && approaches_is_showing(core, made, target);
    if (!renewal && !approaches_check(request, made)) {
        return;
    }

    reply_ok(request);
    if (!same) {
        end_challenge(core, earlier);
    }
    add_challenge(core, request->player, target, stage->id, core->settings.invite_timeout_ms);
    if (!renewal) {
        show_challenge(core, sent_by(core, made.sender), &list);
    }
}

void challenges_handle_send(struct request *request) {
    contact_await(request, send_challenge);
}

// Returns the challenge that the request answers; or NULL, having refused it.
static challenge *find_answered(const struct request *request) {
    challenge *found = sent_to(request->core, contact_target(request), request->player->id);
    if (found == NULL) {
        reply_error(request, CODE_NO_INVITE, "You hold no challenge from that player.");
    }
    return found;
}

void challenges_handle_accept(struct request *request) {
    struct core *core = request->core;
    const challenge *taken = find_answered(request);
    if (taken == NULL) {
        return;
    }

    teams list = {0};
    refusal refused = {0};
    const battle_stage *stage = battle_stage_find(packs_current(core), taken->stage);
    struct battle_host *host = NULL;
    if (line_up(core, taken->challenger, request->player, stage, &list, &refused)) {
        if (players_send_for(request)) {
            return;
        }
        host = teams_prepare(core, &list, stage, NULL, &refused);
    }
    if (host == NULL) {
        reply_refusal(request, &refused);
        return;
    }

    reply_ok(request);
    approaches_note_yes(core, approach_of(taken));
    battles_launch(core, host);
}

void challenges_handle_decline(struct request *request) {
    challenge *refused = find_answered(request);
    if (refused != NULL) {
        reply_ok(request);
        approaches_note_no(request->core, approach_of(refused));
        turn_down(request->core, refused, "declined");
    }
}

static void close_challenges(struct core *core) {
    while (challenges_state(core)->open != NULL) {
        challenge *gone = challenges_state(core)->open;
        HASH_DEL(challenges_state(core)->open, gone);
        free(gone);
    }
}

static void on_went_offline(struct core *core, struct player *player) {
    end_challenge(core, sent_by(core, player->id));
}

static void on_departed(struct core *core, struct player *player) {
    remove_challenge(core, sent_by(core, player->id));
}

static void on_party_changed(struct core *core, struct player *player) {
    if (parties_role(core, player) == PARTY_ROLE_MEMBER) {
        end_challenge(core, sent_by(core, player->id));
    }
}

// The challenger agreed to the stage's earlier price.
static void on_tables_changed(struct core *core, const battle_pack *earlier) {
    for (challenge *sent = challenges_state(core)->open, *next = NULL; sent != NULL; sent = next) {
        next = sent->hh.next;
        if (!catalog_stage_is_unchanged(core, earlier, sent->stage)) {
            turn_down(core, sent, "expired");
        }
    }
}

// This also uses up a challenge that has just been accepted.
static void on_battle_started(struct core *core, struct battle_host *host) {
    for (size_t seat = 0; seat < host->setup.seat_count; seat++) {
        if (host->seats[seat].player != NULL) {
            end_challenge(core, sent_by(core, host->seats[seat].player->id));
        }
    }
}

static void save_transient(struct core *core, struct player *player, buffer *transient) {
    const challenge *sent = sent_by(core, player->id);
    if (sent != NULL) {
        json_object(transient, "challenge");
        players_write(core, transient, "target", sent->target);
        json_string(transient, "stage", sent->stage);
        json_integer(transient, "left_ms", sent->expires_ms - timers_now(core));
        json_object_end(transient);
    }
}

static void restore_transient(struct core *core, struct player *player, const cJSON *transient) {
    const cJSON *sent = json_member(transient, "challenge");
    struct player *target = sent != NULL && player->session != 0
                                ? players_read_stand_in(core, json_member(sent, "target"))
                                : NULL;
    if (target != NULL) {
        add_challenge(core, player, target, json_string_or(sent, "stage", ""),
                      json_integer_or(sent, "left_ms", 0));
    }
}

const core_part challenges_part = {
    .state_size = sizeof(struct challenges),
    .close = close_challenges,
    .hooks = HOOKS(ON(went_offline, on_went_offline), ON(tables_changed, on_tables_changed),
                   ON(party_changed, on_party_changed), ON(battle_started, on_battle_started),
                   ON(save_transient, save_transient), ON(restore_transient, restore_transient),
                   ON(departed, on_departed)),
};
