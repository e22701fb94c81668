// Giving to a player and taking from one, each exactly once under the backend's key.
#include "base/text.h"
#include "server/api/backend/backend.h"
#include "server/api/backend/instances.h"
#include "server/api/backend/reading.h"
#include "server/api/calls/idempotency.h"
#include "server/core/packs.h"
#include "server/players/changes.h"
#include "server/players/requests/profiles.h"
#include "server/players/variables.h"
#include "server/players/wallet.h"

enum {
    ITEMS_MAX = 100,
};

// clang-format off
#define AMOUNT(asset) {(asset), MEMBER_INTEGER, .optional = true, .maximum = JSON_INTEGER_MAX}
#define COUNTS AMOUNT(WALLET_GOLD), AMOUNT(WALLET_EXP), SETUP_ITEMS(ITEMS_MAX), SETUP_VARIABLES
// clang-format on

typedef struct direction {
    const char *word; // In the answer, the ledger, the log and `profile_sync`.
    const member_rule *rules;

    // Lists the changes, or refuses the call.
    bool (*judge)(struct call *call, battle_amounts amounts, keeping_changes *changes);
} direction;

typedef struct adjustment {
    const direction *way;
    storage_key key;
    const storage_key *earlier;
} adjustment;

// These two return false.
static bool refuse_as_bad(struct call *call, const failure *why) {
    call_refuse(call, CODE_BAD_REQUEST, why);
    return false;
}

static bool refuse_by_rules(struct call *call, const keeping_changes *changes) {
    if (changes->price.count == 0) {
        call_fail(call, NET_HTTP_UNPROCESSABLE, "against_rules", &changes->why);
        return false;
    }

    buffer *out = call_begin(call);
    json_string(out, "code", "against_rules");
    json_string(out, "message", changes->why.message);
    wallet_explain_refusal(
        call->core, &(refusal){.price = changes->price, .owned = changes->player.assets}, out);
    call_send(call, NET_HTTP_UNPROCESSABLE);
    return false;
}

// What the tables lack is a bad request.
static bool judge_variables(struct call *call, keeping_changes *changes, int sign) {
    if (variables_read_changes(call->body, changes, sign)) {
        return true;
    }
    return changes->is_missing ? refuse_as_bad(call, &changes->why)
                               : refuse_by_rules(call, changes);
}

static bool judge_grant(struct call *call, battle_amounts amounts, keeping_changes *changes) {
    if (!instances_read_grant(call->body, changes)) {
        return refuse_as_bad(call, &changes->why);
    }
    for (size_t i = 0; i < amounts.count; i++) {
        keeping_give(changes, amounts.entries[i].asset, amounts.entries[i].count);
    }
    if (!keeping_check_balances(changes) || !keeping_check_room(changes)) {
        return refuse_by_rules(call, changes);
    }
    return judge_variables(call, changes, 1);
}

static bool judge_deduction(struct call *call, battle_amounts amounts, keeping_changes *changes) {
    if (!keeping_charge(changes, amounts)) {
        failure_set(&changes->why, "The player has less than that. \"lacking\" says by how much.");
        return refuse_by_rules(call, changes);
    }
    return judge_variables(call, changes, -1) &&
           (instances_read_deduction(call->body, changes) || refuse_by_rules(call, changes));
}

static const direction granting = {"grant", MEMBERS(COUNTS, INSTANCES_GRANT_MEMBERS), judge_grant};
static const direction deducting = {"deduction", MEMBERS(COUNTS, INSTANCES_DEDUCTION_MEMBERS),
                                    judge_deduction};

static void answer(struct call *call, const char *reference) {
    const adjustment *task = call->state;
    json_string(call_begin(call), task->way->word, reference);
    call_send(call, NET_HTTP_CREATED);
}

static void commit(struct call *call, struct player *player, keeping_changes *changes) {
    struct core *core = call->core;
    adjustment *task = call->state;
    char reference[CORE_ID_SIZE];
    core_new_id(core, reference);
    task->key.subject = reference;
    idempotency_claim(call, &task->key);

    int level = players_level(core, player);
    changes_apply(core, player, reference, task->way->word, changes);
    profiles_push(core, player, task->way->word);
    if (players_level(core, player) != level || changes->instances != NULL) {
        PARTS_TELL(profiles_changed, core, &player, 1);
    }
    call_log(call, (log_subject){.player = player->id}, "%s %s", task->way->word, reference);
    answer(call, reference);
}

static void adjust(struct call *call, const storage_account *account) {
    const direction *way = ((const adjustment *)call->state)->way;
    failure why;
    if (!members_check_strictly(way->rules, call->body, &why) ||
        !reading_check_items(packs_current(call->core),
                             setup_items(json_member(call->body, "items"), &call->pool), &why)) {
        call_refuse(call, CODE_BAD_REQUEST, &why);
        return;
    }

    struct player *player = backend_find_player(call, account);
    if (player == NULL) {
        return;
    }

    keeping_changes changes = changes_begin(call->core, player, &call->pool);
    if (!way->judge(call, wallet_read(call->body, &call->pool), &changes)) {
        return;
    }
    if (changes.assets.count + changes.variables.count == 0 && changes.instances == NULL) {
        failure_set_field(&why, "items",
                          "A %s needs some \"items\", \"gold\" or \"exp\", or the like.",
                          way->word);
        call_refuse(call, CODE_BAD_REQUEST, &why);
        return;
    }
    commit(call, player, &changes);
}

static void look_up(struct call *call);

// The key comes first: what was done stays done, even if the tables have since lost its item.
static void on_read(struct call *call, const void *account) {
    const adjustment *task = call->state;
    if (task->earlier == NULL && idempotency_is_claimed(call)) {
        look_up(call);
    } else if (task->earlier == NULL) {
        adjust(call, account);
    } else if (idempotency_check_repeat(call, &task->key, task->earlier)) {
        answer(call, task->earlier->subject);
    }
}

static void note_key(void *task, const void *earlier) {
    ((adjustment *)task)->earlier = earlier;
}

// The two reads are of one batch, so they call back in one input.
static void look_up(struct call *call) {
    adjustment *task = call->state;
    storage_batch *batch = core_batch(call->core);
    storage_key_load(batch, task->key.name, (storage_callback){note_key, task});
    storage_account_load(batch, call_parameter(call, "player"), call_await(call, on_read));
}

static void begin(struct call *call, const direction *way) {
    adjustment *task = arena_new(&call->pool, 1, sizeof *task);
    task->way = way;
    call->state = task;
    if (idempotency_read(call, &task->key)) {
        look_up(call);
    }
}

void backend_handle_grant(struct call *call) {
    begin(call, &granting);
}

void backend_handle_deduction(struct call *call) {
    begin(call, &deducting);
}
