// What the backend does to a player's belongings: reading and setting the roster, and grants.
#include "base/text.h"
#include "server/api/backend/backend.h"
#include "server/api/backend/instances.h"
#include "server/api/backend/reading.h"
#include "server/api/calls/idempotency.h"
#include "server/battles/battles.h"
#include "server/core/packs.h"
#include "server/players/changes.h"
#include "server/players/identity.h"
#include "server/players/profiles.h"
#include "server/players/wallet.h"

enum {
    ROSTER_UNITS_MAX = 1000,
    GRANT_ITEMS_MAX = 100,
};

static const member_rule roster_rules[] = {
    SETUP_BUILDS("units", .minimum = 1, .maximum = ROSTER_UNITS_MAX),
    {"lineup", MEMBER_LIST, .optional = true, .maximum = BATTLE_UNITS_MAX,
     MEMBER_EACH(MEMBER_STRING)},
    IDENTITY_MEMBERS,
    {0},
};

static const member_rule grant_rules[] = {
    {WALLET_GOLD, MEMBER_INTEGER, .optional = true, .maximum = JSON_INTEGER_MAX},
    {WALLET_EXP, MEMBER_INTEGER, .optional = true, .maximum = JSON_INTEGER_MAX},
    SETUP_ITEMS(GRANT_ITEMS_MAX),
    {0},
};

typedef struct grant {
    storage_key key;
    char id[CORE_ID_SIZE];
    battle_amounts amounts;
    failure why; // If the body is bad.
} grant;

// Another request may have made the account since it was looked for.
static struct player *find_player(const struct call *call, const storage_account *account) {
    return account != NULL ? players_adopt(call->core, account)
                           : players_find(call->core, call_parameter(call, "player"));
}

static void refuse_stranger(struct call *call) {
    failure why;
    failure_set_field(&why, "player", "There is no player \"%s\".", call_parameter(call, "player"));
    call_refuse(call, CODE_NOT_FOUND, &why);
}

struct player *backend_find_player(struct call *call, const storage_account *account) {
    struct player *player = find_player(call, account);
    if (player == NULL) {
        refuse_stranger(call);
    }
    return player;
}

static void send_profile(struct call *call, const struct player *player, int http_code) {
    buffer *out = call_begin(call);
    profiles_write_whole(call->core, out, "profile", player);
    if (player->battle != NULL) {
        json_string(out, "battle", player->battle->id);
    }
    call_send(call, http_code);
}

static void on_read_for_roster(struct call *call, const void *account) {
    const struct player *player = backend_find_player(call, account);
    if (player != NULL) {
        send_profile(call, player, NET_HTTP_OK);
    }
}

void backend_handle_roster(struct call *call) {
    storage_account_load(core_batch(call->core), call_parameter(call, "player"),
                         call_await(call, on_read_for_roster));
}

static bool may_make_account(const struct call *call, refusal *refused) {
    return identity_check_new_id(call_parameter(call, "player"), "player", &refused->why) &&
           (!call->core->disk_low || refusal_set(refused, CODE_UNAVAILABLE,
                                                 "The server is short of disk for new accounts."));
}

static void on_read_for_change(struct call *call, const void *account) {
    struct core *core = call->core;
    struct player *player = find_player(call, account);
    bool is_new = player == NULL;

    refusal refused = {.code = CODE_BAD_REQUEST};
    if (!members_check_strictly(roster_rules, call->body, &refused.why) ||
        (is_new && !may_make_account(call, &refused))) {
        call_refuse(call, refused.code, &refused.why);
        return;
    }

    player = is_new ? identity_draft(core, call_parameter(call, "player"), call->body) : player;
    keeping_changes changes = changes_begin(core, player, &call->pool);
    if (!instances_read_roster(call->body, &changes)) {
        if (is_new) {
            players_discard(player);
        }
        call_refuse(call, CODE_BAD_REQUEST, &changes.why);
        return;
    }

    if (is_new) {
        players_enroll(core, player);
    }
    identity_update(core, player, call->body);
    changes_apply(core, player, NULL, "roster", &changes);
    profiles_push(core, player, "roster");
    PARTS_TELL(profiles_changed, core, &player, 1);
    send_profile(call, player, is_new ? NET_HTTP_CREATED : NET_HTTP_OK);
}

void backend_handle_set_roster(struct call *call) {
    instances_drop_readings(call->body);
    storage_account_load(core_batch(call->core), call_parameter(call, "player"),
                         call_await(call, on_read_for_change));
}

static bool read_grant(struct call *call, battle_amounts *amounts, failure *why) {
    if (!members_check_strictly(grant_rules, call->body, why) ||
        !reading_check_items(packs_current(call->core),
                             setup_items(json_member(call->body, "items"), &call->pool), why)) {
        return false;
    }

    battle_amounts all = wallet_read(call->body, &call->pool);
    battle_amount *entries = arena_new(&call->pool, all.count, sizeof *entries);
    *amounts = (battle_amounts){entries, 0};
    for (size_t i = 0; i < all.count; i++) {
        if (all.entries[i].count > 0) {
            entries[amounts->count++] = all.entries[i];
        }
    }
    return amounts->count > 0 ||
           failure_set_field(why, "items", "A grant needs some \"items\", \"gold\" or \"exp\".");
}

static void send_grant(struct call *call, const char *id) {
    json_string(call_begin(call), "grant", id);
    call_send(call, NET_HTTP_CREATED);
}

static void answer_repeat(struct call *call, const storage_key *earlier) {
    const grant *gift = call->state;
    if (idempotency_check_repeat(call, &gift->key, earlier)) {
        send_grant(call, earlier->subject);
    }
}

// Reads and writes call back in the order that they ran. So a record that is in memory now was read
// before the grant, and one that is read later will have it.
static void note_paid(struct call *call, const grant *gift) {
    const char *id = call_parameter(call, "player");
    struct player *player = players_find(call->core, id);
    if (player != NULL) {
        int level = players_level(call->core, player);
        for (size_t i = 0; i < gift->amounts.count; i++) {
            players_add_asset(player, gift->amounts.entries[i].asset,
                              gift->amounts.entries[i].count);
        }
        profiles_push(call->core, player, "grant");
        if (players_level(call->core, player) != level) {
            PARTS_TELL(profiles_changed, call->core, &player, 1);
        }
    }

    call_log(call, (log_subject){.player = id}, "grant %s", gift->id);
    send_grant(call, gift->id);
}

static void refuse_overflow(struct call *call, const char *asset) {
    bool currency = text_equal(asset, WALLET_GOLD) || text_equal(asset, WALLET_EXP);
    failure why;
    failure_set_field(&why, currency ? asset : "items",
                      "The player's \"%s\" would have more than 15 digits.", asset);
    call_fail(call, NET_HTTP_UNPROCESSABLE, "against_rules", &why);
}

static void on_granted(struct call *call, const void *result) {
    const storage_grant *judged = result;

    switch (judged->verdict) {
    case STORAGE_GRANT_PAID:
        note_paid(call, call->state);
        break;
    case STORAGE_GRANT_KEY_USED:
        answer_repeat(call, judged->earlier);
        break;
    case STORAGE_GRANT_NO_PLAYER:
        refuse_stranger(call);
        break;
    case STORAGE_GRANT_OVERFLOWS:
        refuse_overflow(call, judged->asset);
        break;
    }
}

// A grant that was paid stays paid, even if the tables have since lost its item.
static void on_bad_grants_key_read(struct call *call, const void *earlier) {
    const grant *gift = call->state;
    if (earlier != NULL) {
        answer_repeat(call, earlier);
    } else {
        call_refuse(call, CODE_BAD_REQUEST, &gift->why);
    }
}

void backend_handle_grant(struct call *call) {
    storage_batch *batch = core_batch(call->core);
    grant *gift = arena_new(&call->pool, 1, sizeof *gift);
    call->state = gift;
    if (!idempotency_read(call, &gift->key)) {
        return;
    }
    if (!read_grant(call, &gift->amounts, &gift->why)) {
        storage_key_load(batch, gift->key.name, call_await(call, on_bad_grants_key_read));
        return;
    }

    core_new_id(call->core, gift->id);
    gift->key.subject = gift->id;
    idempotency_reserve(call);
    storage_grant_pay(batch, &gift->key, call_parameter(call, "player"), gift->amounts,
                      JSON_INTEGER_MAX, call_await(call, on_granted));
}
