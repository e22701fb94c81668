// What the backend does to a player's roster: reading and setting it.
#include "server/api/backend/backend.h"
#include "server/api/backend/instances.h"
#include "server/battles/battles.h"
#include "server/players/accounts/identity.h"
#include "server/players/changes.h"
#include "server/players/requests/profiles.h"

enum {
    ROSTER_UNITS_MAX = 1000,
};

static const member_rule roster_rules[] = {
    SETUP_BUILDS("units", .minimum = 1, .maximum = ROSTER_UNITS_MAX),
    {"lineup", MEMBER_LIST, .optional = true, .maximum = BATTLE_UNITS_MAX,
     MEMBER_EACH(MEMBER_STRING)},
    IDENTITY_MEMBERS,
    {0},
};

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
