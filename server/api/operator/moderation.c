#include "server/api/operator/moderation.h"

#include <inttypes.h>

#include "protocol/members.h"
#include "server/api/operator/live.h"
#include "server/core/sessions.h"
#include "server/players/requests/profiles.h"
#include "server/players/sanctions.h"
#include "storage/operations/players/credentials.h"

// Does something to the player that the path names. The answer is the player as they are then.
typedef void player_action(struct call *call, struct player *player, sanction_kind kind);

typedef struct moderation {
    player_action *act; // NULL only to look.
    sanction_kind kind;
} moderation;

static const char *const sanction_names[SANCTION_KINDS] = {
    [SANCTION_MUTE] = "mute", [SANCTION_BAN] = "ban"};
static const char *const list_names[SANCTION_KINDS] = {
    [SANCTION_MUTE] = "mutes", [SANCTION_BAN] = "bans"};

static void on_account_read(struct call *call, const void *account) {
    if (account == NULL) {
        failure why;
        failure_set_field(&why, "player", "There is no player \"%s\".",
                          call_parameter(call, "player"));
        call_refuse(call, CODE_NOT_FOUND, &why);
        return;
    }

    const moderation *task = call->state;
    struct player *player = players_adopt(call->core, account);
    if (task->act != NULL) {
        task->act(call, player, task->kind);
    }

    buffer *out = call_begin(call);
    json_object(out, "player");
    live_write_player(call->core, out, player);
    json_object_end(out);
    call_send(call, NET_HTTP_OK);
}

static void act_on_player(struct call *call, moderation task) {
    call->state = arena_copy(&call->pool, &task, sizeof task);
    storage_account_load(core_batch(call->core), call_parameter(call, "player"),
                         call_await(call, on_account_read));
}

static void kick(struct call *call, struct player *player, sanction_kind kind) {
    (void)kind;
    call_log(call, (log_subject){.player = player->id}, "kick");
    sessions_dismiss(call->core, player->session, GOODBYE_KICKED);
}

static void change_name(struct call *call, struct player *player, sanction_kind kind) {
    (void)kind;
    call_log(call, (log_subject){.player = player->id}, "rename");
    players_set_identity(call->core, player, json_string_or(call->body, "name", NULL), NULL,
                         player->fixed_level);
    profiles_push(call->core, player, "renamed");
    PARTS_TELL(profiles_changed, call->core, &player, 1);
}

static void finish_revoking(struct call *call, struct player *player, sanction_kind kind) {
    (void)kind;
    call_log(call, (log_subject){.player = player->id}, "revoke tokens");
    sessions_dismiss(call->core, player->session, GOODBYE_KICKED);
}

static void impose(struct call *call, struct player *player, sanction_kind kind) {
    int64_t now_unix_ms = core_unix_ms(call->core);
    int64_t duration_ms = json_integer_or(call->body, "duration_ms", 0);
    storage_sanction sanction = {
        .kind = kind,
        .player = player->id,
        .reason = json_string_or(call->body, "reason", ""),
        .made_unix_ms = now_unix_ms,
        .ends_unix_ms = duration_ms > 0 ? now_unix_ms + duration_ms : SANCTION_FOREVER,
    };

    log_subject subject = {.player = player->id};
    if (duration_ms > 0) {
        call_log(call, subject, "%s for %" PRId64 " s, reason \"%s\"", sanction_names[kind],
                 duration_ms / 1000, sanction.reason);
    } else {
        call_log(call, subject, "%s for good, reason \"%s\"", sanction_names[kind],
                 sanction.reason);
    }
    sanctions_impose(call->core, player, &sanction);
}

static void lift(struct call *call, struct player *player, sanction_kind kind) {
    call_log(call, (log_subject){.player = player->id}, "lift the %s", sanction_names[kind]);
    sanctions_lift(call->core, player, kind);
}

static void write_sanction(buffer *out, const storage_sanction *sanction) {
    json_object(out, NULL);
    json_string(out, "player", sanction->player);
    json_string(out, "name", sanction->name);
    json_string(out, "reason", sanction->reason);
    json_integer(out, "made_at", sanction->made_unix_ms);
    if (sanction->ends_unix_ms != SANCTION_FOREVER) {
        json_integer(out, "ends_at", sanction->ends_unix_ms);
    }
    json_object_end(out);
}

static void on_sanctions_read(struct call *call, const void *result) {
    const storage_sanctions *page = result;
    const sanction_kind *kind = call->state;
    buffer *out = call_begin(call);

    json_array(out, list_names[*kind]);
    for (size_t i = 0; i < page->count; i++) {
        write_sanction(out, &page->entries[i]);
    }
    json_array_end(out);

    if (page->more) {
        json_string(out, "next", page->entries[page->count - 1].player);
    }
    call_send(call, NET_HTTP_OK);
}

static void list_sanctions(struct call *call, sanction_kind kind) {
    call->state = arena_copy(&call->pool, &kind, sizeof kind);
    storage_sanctions_load(core_batch(call->core), kind, core_unix_ms(call->core),
                           json_string_or(call->query, "after", ""),
                           members_page_limit(call->query), call_await(call, on_sanctions_read));
}

void moderation_handle_player(struct call *call) {
    act_on_player(call, (moderation){0});
}

void moderation_handle_kick(struct call *call) {
    act_on_player(call, (moderation){.act = kick});
}

void moderation_handle_rename(struct call *call) {
    act_on_player(call, (moderation){.act = change_name});
}

// The player is sent away only once the tokens are gone, so a login that was under way goes too.
void moderation_handle_revoke(struct call *call) {
    storage_tokens_revoke_all(core_batch(call->core), call_parameter(call, "player"));
    storage_transfer_code_revoke(core_batch(call->core), call_parameter(call, "player"));
    act_on_player(call, (moderation){.act = finish_revoking});
}

void moderation_handle_mutes(struct call *call) {
    list_sanctions(call, SANCTION_MUTE);
}

void moderation_handle_mute(struct call *call) {
    act_on_player(call, (moderation){impose, SANCTION_MUTE});
}

void moderation_handle_unmute(struct call *call) {
    act_on_player(call, (moderation){lift, SANCTION_MUTE});
}

void moderation_handle_bans(struct call *call) {
    list_sanctions(call, SANCTION_BAN);
}

void moderation_handle_ban(struct call *call) {
    act_on_player(call, (moderation){impose, SANCTION_BAN});
}

void moderation_handle_unban(struct call *call) {
    act_on_player(call, (moderation){lift, SANCTION_BAN});
}
