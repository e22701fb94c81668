// Making a battle, once for each idempotency key. The key and the accounts are read together. The
// body is judged only after that, so that a repeat is answered even if the tables have changed.
#include "server/api/backend/backend.h"
#include "server/api/backend/order.h"
#include "server/api/calls/idempotency.h"
#include "server/core/packs.h"
#include "server/players/accounts/identity.h"

enum {
    // A repeated resolve looks this often, and this many times, for a result from another node.
    LOOK_AGAIN_MS = 100,
    LOOKS_MAX = 100,
};

typedef struct creation {
    struct call *call;
    bool headless;
    storage_key key;
    battle_waiter waiter;
    int looks;

    order wanted;
    struct player *drafts[BATTLE_SEATS_MAX];
    size_t draft_count;
} creation;

static void answer(creation *task);

static void look_again(struct call *call, const void *nothing) {
    (void)nothing;
    answer(call->state);
}

// A battle of stand-ins has no player to lead a repeat to the node that has adopted it.
static void on_summary_read(struct call *call, const void *result) {
    creation *task = call->state;
    const storage_summary *summary = result;

    if (summary == NULL || summary->outcome != NULL) {
        backend_send_summary(call, summary, NET_HTTP_CREATED);
    } else if (++task->looks < LOOKS_MAX) {
        call_await_time(call, LOOK_AGAIN_MS, look_again);
    } else {
        failure why;
        failure_set(&why, "Another server has yet to finish the battle. Try again shortly.");
        call_refuse(call, CODE_UNAVAILABLE, &why);
    }
}

static void on_battle_ended(battle_waiter *waiter) {
    const creation *task = CONTAINER_OF(waiter, creation, waiter);
    storage_summary_load(core_batch(task->call->core), task->key.subject,
                         call_await(task->call, on_summary_read));
}

static void answer(creation *task) {
    struct call *call = task->call;
    if (!task->headless) {
        json_string(call_begin(call), "battle", task->key.subject);
        call_send(call, NET_HTTP_CREATED);
        return;
    }

    struct battle_host *host = battles_find(call->core, task->key.subject);
    task->waiter.ended = on_battle_ended;
    if (host != NULL) {
        battles_await_end(host, &task->waiter);
    } else {
        on_battle_ended(&task->waiter);
    }
}

// A stand-in needs no account. Without one, or units of its own, it has a new player's.
static void seat_stand_in(struct call *call, const battle_stage *stage, const order_seat *seat,
                          battle_entrant *entrant) {
    const struct player *owner = players_find_copy(call->core, seat->id);
    battle_companion *double_of = arena_new(&call->pool, 1, sizeof *double_of);
    *double_of = (battle_companion){
        .name = identity_name(seat->entry, seat->id, &call->pool),
        .portrait = json_string_or(seat->entry, "portrait", owner != NULL ? owner->portrait : ""),
        .lineup = battle_starter_units(packs_current(call->core)),
    };

    if (owner != NULL) {
        double_of->name = json_string_or(seat->entry, "name", owner->name);
        double_of->lineup =
            keeping_fighters(packs_current(call->core), &owner->collection, &call->pool);
        entrant->level = entrant->level > 0
                             ? entrant->level
                             : battle_stage_level(stage, players_level(call->core, owner));
    }
    entrant->companion = double_of;
    entrant->companion_id = seat->id;
}

static bool seat_player(creation *task, const order_seat *seat, battle_entrant *entrant,
                        refusal *refused) {
    struct core *core = task->call->core;
    if (!players_is_here(core, seat->id)) {
        refused->code = CODE_IN_BATTLE;
        return failure_set_field(&refused->why, "id", "\"%s\" or their party is in a battle.",
                                 seat->id);
    }

    entrant->player = players_find(core, seat->id);
    if (entrant->player == NULL) {
        if (!identity_check_new_id(seat->id, "id", &refused->why)) {
            return false;
        }
        entrant->player = identity_draft(core, seat->id, seat->entry);
        task->drafts[task->draft_count++] = entrant->player;
    }

    const struct battle_host *busy_in = task->headless ? NULL : entrant->player->battle;
    if (busy_in != NULL) {
        refused->code = CODE_IN_BATTLE;
        return failure_set_field(&refused->why, "id", "\"%s\" is in the battle %s.", seat->id,
                                 busy_in->id);
    }
    return true;
}

static struct battle_host *prepare(creation *task, refusal *refused) {
    struct call *call = task->call;
    order *wanted = &task->wanted;
    refused->code = CODE_BAD_REQUEST;
    if (!order_read(packs_current(call->core), call->body, task->headless, &call->pool, wanted,
                    &refused->why)) {
        return NULL;
    }

    for (size_t i = 0; i < wanted->plan.entrant_count; i++) {
        const order_seat *seat = &wanted->seats[i];
        if (seat->stand_in) {
            seat_stand_in(call, wanted->plan.stage, seat, &wanted->entrants[i]);
        } else if (seat->id != NULL && !seat_player(task, seat, &wanted->entrants[i], refused)) {
            members_failed_in(&refused->why, "players", i);
            return NULL;
        }
    }
    return battles_prepare(call->core, &wanted->plan, refused);
}

// To a backend, 403 is about its token; so what the game's rules refuse is 422.
static void refuse(struct call *call, refusal *refused) {
    if (refused->code == CODE_FORBIDDEN) {
        failure_set_field(&refused->why, "players", "%s", refused->why.message);
        call_fail(call, NET_HTTP_UNPROCESSABLE, "against_rules", &refused->why);
    } else {
        call_refuse(call, refused->code, &refused->why);
    }
}

static void create(creation *task) {
    struct call *call = task->call;
    refusal refused = {0};
    struct battle_host *host = prepare(task, &refused);

    for (size_t i = 0; i < task->draft_count; i++) {
        if (host != NULL) {
            players_enroll(call->core, task->drafts[i]);
        } else {
            players_discard(task->drafts[i]);
        }
    }
    if (host == NULL) {
        refuse(call, &refused);
        return;
    }

    task->key.subject = arena_string(&call->pool, host->id);
    idempotency_claim(call, &task->key);
    battles_launch(call->core, host);
    answer(task);
}

static void look_up(struct call *call);

static void on_key_read(struct call *call, const void *result) {
    creation *task = call->state;
    const storage_key *earlier = result;

    if (earlier == NULL && idempotency_is_claimed(call)) {
        look_up(call);
    } else if (earlier == NULL) {
        create(task);
    } else if (idempotency_check_repeat(call, &task->key, earlier)) {
        task->key.subject = arena_string(&call->pool, earlier->subject);
        answer(task);
    }
}

// A batch's callbacks are one input, so the record is still in memory when the key has been read.
static void on_account_read(void *core, const void *account) {
    if (account != NULL) {
        players_adopt(core, account);
    }
}

static void look_up(struct call *call) {
    storage_batch *batch = core_batch(call->core);
    const cJSON *players = json_member(call->body, "players");

    for (int i = 0; i < BATTLE_SEATS_MAX; i++) {
        const char *id = json_string_or(cJSON_GetArrayItem(players, i), "id", "");
        if (player_id_is_valid(id)) {
            storage_account_load(batch, id, (storage_callback){on_account_read, call->core});
        }
    }
    storage_key_load(batch, call->idempotency_key, call_await(call, on_key_read));
}

static void begin(struct call *call, bool headless) {
    creation *task = arena_new(&call->pool, 1, sizeof *task);
    task->call = call;
    task->headless = headless;
    call->state = task;

    if (idempotency_read(call, &task->key)) {
        look_up(call);
    }
}

void backend_handle_create(struct call *call) {
    begin(call, false);
}

void backend_handle_resolve(struct call *call) {
    begin(call, true);
}
