#include "server/social/ladders/payouts.h"

#include "base/text.h"
#include "battle/rows.h"
#include "protocol/members.h"
#include "server/core/nodes.h"
#include "server/core/packs.h"
#include "server/players/changes.h"
#include "server/players/requests/profiles.h"
#include "server/players/wallet.h"
#include "server/social/ladders/leaderboard.h"
#include "storage/operations/ladders/seasons.h"

// A player who is being brought into memory, for the next slice to pay.
typedef struct payee {
    player_claim claim;
    struct core *core;
    struct player *held;
    char id[PLAYER_ID_LENGTH_MAX + 1];
} payee;

struct payouts {
    payee payees[STORAGE_FINISHES_PER_SLICE];
    size_t payee_count;
    size_t waits;
    bool made_progress;
    payouts_done *done;
};

PART_STATE(payouts)

static void tell(struct core *core, const storage_finish *finish) {
    buffer *out = outbox_begin(core, "season_end_sync");
    json_string(out, "queue", finish->queue);
    leaderboard_write_finish(out, finish);
    players_send_to_id(core, finish->player, outbox_end(core));
}

// Like a battle's, the reward is given even if the collection is full.
static void pay(struct core *core, struct player *player, const storage_finish *finish) {
    arena pool = {0};
    failure why;
    int level = players_level(core, player);
    const cJSON *rewards = json_parse_in(&pool, slice_of(finish->rewards), JSON_DEPTH_MAX, &why);
    battle_amounts assets = wallet_read(rewards, &pool);
    keeping_changes changes = changes_begin(core, player, &pool);
    for (size_t i = 0; i < assets.count; i++) {
        keeping_give(&changes, assets.entries[i].asset, assets.entries[i].count);
    }
    changes_apply(core, player, finish->reference, "season", &changes);
    arena_free(&pool);

    profiles_push(core, player, "season");
    if (players_level(core, player) != level) {
        PARTS_TELL(profiles_changed, core, &player, 1);
    }
}

static void end_wait(struct core *core) {
    struct payouts *self = payouts_state(core);
    if (--self->waits == 0) {
        self->done(core, self->made_progress);
    }
}

static void hold(payee *wanted, struct player *player) {
    if (wanted->held == NULL) {
        players_hold(wanted->core, player);
        wanted->held = player;
    }
}

static void on_account_read(void *context, const void *account) {
    payee *wanted = context;
    if (account != NULL) {
        hold(wanted, players_adopt(wanted->core, account));
        payouts_state(wanted->core)->made_progress = true;
    }
    end_wait(wanted->core);
}

static void read_account(payee *wanted) {
    storage_account_load(core_batch(wanted->core), wanted->id,
                         (storage_callback){on_account_read, wanted});
}

static void on_claimed(player_claim *claim, struct player *claimed) {
    payee *wanted = CONTAINER_OF(claim, payee, claim);
    if (claimed != NULL) {
        hold(wanted, claimed);
        read_account(wanted);
    } else {
        end_wait(wanted->core);
    }
}

static void bring(struct core *core, const char *id) {
    struct payouts *self = payouts_state(core);
    payee *wanted = &self->payees[self->payee_count++];
    *wanted = (payee){.claim.done = on_claimed, .core = core};
    text_copy(wanted->id, sizeof wanted->id, id);
    self->waits++;
    if (!PARTS_ASK(claims_player, false, core, id, &wanted->claim)) {
        read_account(wanted);
    }
}

// One who has come here since the read may have been paid by another node meanwhile.
static bool settle(struct core *core, const storage_finish *finish) {
    struct player *player = finish->is_at_home ? players_find(core, finish->player) : NULL;
    if (finish->rewards != NULL && player == NULL) {
        return false;
    }

    bool is_online = player != NULL && player->session != 0;
    storage_finish_set_paid(core_batch(core), finish, is_online);
    if (finish->rewards != NULL) {
        pay(core, player, finish);
    }
    if (is_online) {
        tell(core, finish);
    }
    return true;
}

void payouts_rest(struct core *core) {
    struct payouts *self = payouts_state(core);
    for (size_t i = 0; i < self->payee_count; i++) {
        if (self->payees[i].held != NULL) {
            players_release(core, self->payees[i].held);
        }
    }
    self->payee_count = 0;
}

// Pays those whom the last slice brought, and brings the next. A record that is released stays in
// memory until the input ends.
static void on_unpaid_read(void *context, const void *result) {
    struct core *core = context;
    const storage_finishes *unpaid = result;
    payouts_rest(core);
    for (size_t i = 0; i < unpaid->count; i++) {
        if (settle(core, &unpaid->entries[i])) {
            payouts_state(core)->made_progress = true;
        } else if (payouts_state(core)->payee_count < STORAGE_FINISHES_PER_SLICE) {
            bring(core, unpaid->entries[i].player);
        }
    }
    end_wait(core);
}

void payouts_run_slice(struct core *core, bool with_homeless, payouts_done *done) {
    struct payouts *self = payouts_state(core);
    self->done = done;
    self->waits = 1;
    self->made_progress = false;

    storage_payees own = with_homeless ? PAYEES_HERE_OR_HOMELESS : PAYEES_HERE;
    storage_finishes_load_unpaid(core_batch(core), nodes_share_world(core) ? own : PAYEES_ALL,
                                 (storage_callback){on_unpaid_read, core});
}

static void on_untold_taken(void *core, const void *result) {
    const storage_finishes *untold = result;
    for (size_t i = 0; i < untold->count; i++) {
        tell(core, &untold->entries[i]);
    }
}

// Reading first spares most logins a commit.
static void on_untold_read(void *core, const void *result) {
    const storage_finishes *untold = result;
    if (untold->count > 0 && players_find_online(core, untold->entries[0].player) != NULL) {
        storage_finishes_load_untold(core_batch(core), untold->entries[0].player, true,
                                     (storage_callback){on_untold_taken, core});
    }
}

static void on_logged_in(struct core *core, struct player *player, bool was_online) {
    (void)was_online;
    if (packs_current(core)->tables[TABLE_SEASONS].count > 0) {
        storage_finishes_load_untold(core_batch(core), player->id, false,
                                     (storage_callback){on_untold_read, core});
    }
}

const core_part payouts_part = {
    .state_size = sizeof(struct payouts),
    .hooks = HOOKS(ON(logged_in, on_logged_in)),
};
