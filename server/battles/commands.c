// The requests of a player who is in a battle.
#include <inttypes.h>

#include "base/prefetch.h"
#include "base/text.h"
#include "protocol/json/battle_json.h"
#include "server/battles/host.h"
#include "server/battles/presence.h"
#include "server/core/packs.h"

enum {
    AUTO_BURST = 10,
    AUTO_INTERVAL_US = 5 * 1000 * 1000,
};

static const rate_limit auto_limit = {AUTO_INTERVAL_US, AUTO_BURST};

static const error_code verdict_codes[] = {
    [BATTLE_MALFORMED] = CODE_BAD_REQUEST,
    [BATTLE_NOT_YOUR_UNIT] = CODE_NOT_YOUR_UNIT,
    [BATTLE_ILLEGAL_SKILL] = CODE_ILLEGAL_SKILL,
    [BATTLE_ILLEGAL_TARGET] = CODE_ILLEGAL_TARGET,
};

// A command's members are checked before its sender's role, so even without a battle.
static bool read_command(const struct request *request, const cJSON *object,
                         battle_command_kind kind, battle_command *command, refusal *refused) {
    const struct battle_host *host = request->player->battle;
    const battle_pack *pack = host != NULL ? host->pack : packs_current(request->core);

    refused->code = CODE_BAD_REQUEST;
    if (!cJSON_IsObject(object)) {
        return failure_set_field(&refused->why, "actions",
                                 "Each of \"actions\" must be an object.");
    }
    if (!battle_json_read_command(object, pack, command, &refused->why)) {
        return false;
    }
    command->kind = kind;
    command->by = BATTLE_BY_PLAYER;
    return true;
}

static bool check_battle(const struct request *request, refusal *refused) {
    const struct battle_host *host = request->player->battle;
    if (host == NULL || !text_equal(host->id, json_string_or(request->body, "battle", ""))) {
        refusal_set(refused, CODE_NOT_IN_BATTLE, "You are not in that battle, or it is over.");
        return false;
    }
    return true;
}

static bool check_prompt(const struct request *request, refusal *refused) {
    int64_t open = request->player->battle->step + 1;
    return json_integer_or(request->body, "prompt", 0) == open ||
           refusal_set(refused, CODE_STALE_PROMPT, "The open prompt is %" PRId64 ".", open);
}

static bool check_command(const struct request *request, const battle_command *command,
                          refusal *refused) {
    struct core *core = request->core;
    const struct player *player = request->player;

    host_enter(core, player->battle);
    battle_verdict verdict = battle_check(player->battle->state, player->seat, command,
                                          battles_state(core)->work, &refused->why);
    host_exit(core);
    refused->code = verdict_codes[verdict];
    return verdict == BATTLE_LEGAL;
}

static bool check_spending(const struct request *request, battle_commands more, refusal *refused) {
    struct core *core = request->core;
    const struct battle_host *host = request->player->battle;

    host_enter(core, host);
    battle_verdict verdict =
        battle_check_spending(host->state, (battle_commands){host->commands, host->command_count},
                              more, battles_state(core)->work, &refused->why);
    host_exit(core);
    refused->code = verdict_codes[verdict];
    return verdict == BATTLE_LEGAL;
}

static bool read_actions(const struct request *request, battle_command *commands, size_t *count,
                         refusal *refused) {
    JSON_EACH (action, json_member(request->body, "actions")) {
        if (!read_command(request, action, BATTLE_COMMAND_CHOICE, &commands[(*count)++], refused)) {
            return false;
        }
    }
    if (!check_battle(request, refused) || !check_prompt(request, refused)) {
        return false;
    }

    for (size_t i = 0; i < *count; i++) {
        if (!check_command(request, &commands[i], refused)) {
            return false;
        }
    }
    return check_spending(request, (battle_commands){commands, *count}, refused);
}

// The first command of a turn finds its battle cold.
static void prefetch_battle(const struct battle_host *host) {
    prefetch(host, sizeof *host);
    if (host != NULL && host->command_count == 0) {
        prefetch(host->seats, host->setup.seat_count * sizeof *host->seats);
        prefetch(host->state, battle_copy_size(host->state, BATTLE_AT_REST));
    }
}

void battles_handle_action(struct request *request) {
    prefetch_battle(request->player->battle);

    battle_command commands[BATTLE_UNITS_MAX];
    size_t count = 0;
    refusal refused;
    if (!read_actions(request, commands, &count, &refused)) {
        reply_failure(request, refused.code, &refused.why);
        return;
    }
    reply_ok(request);

    struct battle_host *host = request->player->battle;
    for (size_t i = 0; i < count; i++) {
        turns_add_command(host, commands[i]);
    }
    if (count > 0) {
        presence_note_command(request->core, host, (size_t)request->player->seat);
        turns_note_choosing(request->core, host, (size_t)request->player->seat);
        turns_review(request->core, host);
    }
}

void battles_handle_queue(struct request *request) {
    battle_command command = {0};
    refusal refused;
    if (!read_command(request, request->body, BATTLE_COMMAND_QUEUED, &command, &refused) ||
        !check_battle(request, &refused) || !check_command(request, &command, &refused)) {
        reply_failure(request, refused.code, &refused.why);
        return;
    }

    reply_ok(request);

    struct battle_host *host = request->player->battle;
    turns_add_command(host, command);
    presence_note_command(request->core, host, (size_t)request->player->seat);
    turns_schedule(request->core, host);
}

// Taking one's units back is never held up.
void battles_handle_auto(struct request *request) {
    struct battle_host *host = request->player->battle;
    host_seat *own = &host->seats[request->player->seat];
    bool on = json_boolean_or(request->body, "on", false);
    if (on && !own->automatic && !rate_take(request->core, &own->switches_to_auto, auto_limit)) {
        reply_retry_later(request, NULL,
                          rate_wait_ms(request->core, &own->switches_to_auto, auto_limit),
                          "You are switching to auto too often.");
        return;
    }

    reply_ok(request);
    presence_note_auto(request->core, host, (size_t)request->player->seat, on);
    turns_review(request->core, host);
}

static void leave(struct core *core, const struct player *player) {
    struct battle_host *host = player->battle;
    ending_leave(core, host, 1U << player->seat);
    turns_review(core, host);
}

void battles_handle_leave(struct request *request) {
    reply_ok(request);
    leave(request->core, request->player);
}

void battles_withdraw(struct core *core, struct player *player) {
    if (player->battle != NULL) {
        leave(core, player);
    }

    for (struct battle_host *next = battles_next(core, NULL); next != NULL;) {
        struct battle_host *host = next;
        next = battles_next(core, host);
        bool is_theirs = false;
        for (size_t i = 0; host->headless && i < host->setup.seat_count; i++) {
            is_theirs |= host->seats[i].payee == player;
        }
        if (is_theirs) {
            battles_abort(core, host, NULL);
        }
    }
}

// The reply lets a client that was suspended correct its countdown. It does not wait for storage,
// so it is silent about a prompt that a crash could still undo.
void battles_handle_ping(struct request *request) {
    struct core *core = request->core;
    const struct battle_host *host = request->player != NULL ? request->player->battle : NULL;
    buffer *out = reply_begin(request);
    if (host != NULL && host->prompt_batch <= outbox_committed_batch(core)) {
        int64_t left_ms = host->seats[request->player->seat].deadline_ms - timers_now(core);
        json_string(out, "battle", host->id);
        json_integer(out, "prompt", host->step + 1);
        json_integer(out, "time_left_ms", left_ms > 0 ? left_ms : 0);
    }
    reply_send(request);
}

void battles_handle_get(struct request *request) {
    buffer *out = reply_begin(request);
    json_object(out, "state");
    messages_write_own_state(request->core, out, request->player->battle,
                             (size_t)request->player->seat, true);
    json_object_end(out);
    reply_send(request);
}

// Acknowledging twice, or too late, is no error: a client cannot know whether the first arrived.
void battles_handle_ack(struct request *request) {
    struct player *player = request->player;
    if (player->receipt != NULL &&
        text_equal(player->receipt->battle, json_string_or(request->body, "battle", ""))) {
        players_set_receipt(player, NULL);
        storage_history_acknowledge(core_batch(request->core), player->id);
    }
    reply_ok(request);
}
