#include "server/social/deletion.h"

#include "base/log.h"
#include "server/battles/pruning.h"
#include "server/battles/redaction.h"
#include "server/core/sessions.h"
#include "server/players/accounts/accounts.h"
#include "server/players/sanctions.h"
#include "server/social/audiences/heard.h"
#include "server/social/friends.h"
#include "server/social/parties/parties.h"
#include "storage/operations/players/credentials.h"

struct deletion {
    timer next_slice;
    bool waits; // Some deleted player may be named in a live battle.
};

PART_STATE(deletion)

// Between the two rounds of one deletion. The player is held and pinned.
typedef struct leaving {
    struct core *core;
    struct player *player;
    goodbye_reason reason;
    storage_callback done;
} leaving;

static void on_erased(void *context, const void *result) {
    struct core *core = context;
    const storage_erasing *outcome = result;
    deletion_state(core)->waits |= outcome->waits;
    if (outcome->more) {
        timers_set_background(core, &deletion_state(core)->next_slice);
    }
}

static void erase_more(struct core *core) {
    deletion_state(core)->waits = false;
    storage_deletions_continue(core_batch(core), redaction_of_stored,
                               (storage_callback){on_erased, core});
}

static void on_slice_due(struct core *core, timer *fired) {
    (void)fired;
    erase_more(core);
}

void deletion_forget(struct core *core, const char *id) {
    deletion_state(core)->waits |= redaction_of_live(core, id);
    heard_forget(core, id);
    party_erase(parties_registry(core), id);
    parties_publish(core);
}

// The name goes first, so that none of the pushes that follow has it.
static void remove_player(struct core *core, struct player *player, goodbye_reason reason) {
    players_set_identity(core, player, REDACTED_NAME, "", player->fixed_level);
    deletion_forget(core, player->id);
    sessions_dismiss(core, player->session, reason);
    battles_withdraw(core, player);
    if (party_leave(parties_registry(core), player->id) == PARTY_OK) {
        parties_publish(core);
    }
    friends_take_leave(core, player);
    storage_account_delete(core_batch(core), player->id, core_unix_ms(core), redaction_of_stored,
                           (storage_callback){on_erased, core});
}

// Whatever read the account before it was deleted has now acted on it, perhaps by logging in or
// paying a grant. A second round undoes that, and nothing can follow it.
static void on_deleted(void *context, const void *result) {
    (void)result;
    const leaving *task = context;
    struct core *core = task->core;
    remove_player(core, task->player, task->reason);
    PARTS_TELL(account_deleted, core, task->player->id);

    players_discard(task->player);
    task->player->pins--;
    players_release(core, task->player);
    if (task->done.done != NULL) {
        task->done.done(task->done.context, NULL);
    }
}

void deletion_begin(struct core *core, struct player *player, goodbye_reason reason,
                    storage_callback done) {
    log_about(LOG_LEVEL_INFO, (log_subject){.player = player->id}, "account deleted");
    players_hold(core, player);
    player->pins++;
    remove_player(core, player, reason);

    leaving *task = storage_batch_scratch(core_batch(core), sizeof *task);
    *task = (leaving){core, player, reason, done};
    storage_barrier(core_batch(core), (storage_callback){on_deleted, task});
}

// One whom tickets let in would be back with the next, as the same person, but rid of their rating,
// their mute and any loss that the backend has yet to read.
static void delete_if_allowed(struct request *request, const void *subject) {
    if (subject != NULL && !request->core->settings.deletion_for_tickets) {
        reply_forbidden(request, "turned_off", "The game's backend deletes this account.");
    } else if (subject == NULL || sanctions_check(request, request->player, SANCTION_MUTE)) {
        reply_ok(request);
        deletion_begin(request->core, request->player, GOODBYE_LOGOUT, (storage_callback){0});
    }
}

void deletion_handle_request(struct request *request) {
    if (accounts_is_guest(request->player->id)) {
        storage_link_find_subject(core_batch(request->core), request->player->id,
                                  request_await(request, delete_if_allowed));
    } else {
        delete_if_allowed(request, request->player->id);
    }
}

static void on_battle_ended(struct core *core, struct battle_host *host, battle_ending *ending) {
    (void)host;
    (void)ending;
    if (deletion_state(core)->waits) {
        timers_set_background(core, &deletion_state(core)->next_slice);
    }
}

static void on_battle_started(struct core *core, struct battle_host *host) {
    for (size_t i = 0; i < host->setup.seat_count; i++) {
        const char *id = host->setup.seats[i].player;
        if (host->seats[i].player == NULL && strncmp(id, "bot:", strlen("bot:")) != 0) {
            storage_unlisted_battle_add(core_batch(core), id, host->id);
        }
    }
}

static void open_deletion(struct core *core) {
    deletion_state(core)->next_slice.fire = on_slice_due;
}

// Pruning's turn takes up what a restart, or a node that has gone, has left undone.
const core_part deletion_part = {
    .state_size = sizeof(struct deletion),
    .open = open_deletion,
    .hooks = HOOKS(ON(pruning, erase_more), ON(battle_started, on_battle_started),
                   ON(battle_ended, on_battle_ended)),
};
