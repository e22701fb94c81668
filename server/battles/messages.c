// What a battle's players are sent. Each message is encoded once for all who share it.
#include <assert.h>

#include "battle/record.h"
#include "protocol/json/battle_json.h"
#include "server/battles/host.h"
#include "server/battles/presence.h"

enum {
    HEAD_MEMBERS_MAX = 12,
};

// The head of a message of every turn, for outbox_add_members. Keys and names must be literals.
typedef struct head {
    battle_member members[HEAD_MEMBERS_MAX];
    size_t count;
} head;

static battle_member *add_member(head *self, const char *key, battle_type type) {
    assert(self->count < HEAD_MEMBERS_MAX);
    self->members[self->count] = (battle_member){
        .row = key, .key = BATTLE_ROW_KEY, .type = (uint8_t)type, .views = UINT8_MAX};
    return &self->members[self->count++];
}

static void add_integer(head *self, const char *key, int64_t value) {
    add_member(self, key, BATTLE_TYPE_INTEGER)->value = value;
}

static void add_name(head *self, const char *key, const char *name) {
    add_member(self, key, BATTLE_TYPE_NAME)->text = name;
}

static void begin_head(head *self, const char *type, const struct battle_host *host) {
    self->count = 0;
    add_name(self, "type", type);
    battle_member *id = add_member(self, "battle", BATTLE_TYPE_TEXT);
    id->text = host->id;
    id->is_given = true;
}

static outbox_message end_head(struct core *core, const head *self, const char *list,
                               battle_record record, int view) {
    return outbox_add_members(core, (battle_json_message){
                                        .head_members = {self->members, self->count},
                                        .record = record,
                                        .list = list,
                                        .view = view,
                                    });
}

static void write_players(buffer *out, const struct battle_host *host) {
    json_array(out, "players");
    for (size_t i = 0; i < host->setup.seat_count; i++) {
        slice unclosed = slice_of(host->seats[i].card);
        unclosed.length--;
        json_raw(out, NULL, unclosed);
        json_string(out, "presence", presence_name(host->seats[i].presence));
        json_object_end(out);
    }
    json_array_end(out);
}

void battles_write_state_head(buffer *out, const struct battle_host *host, int view, bool resumed) {
    json_string(out, "battle", host->id);
    json_boolean(out, "resumed", resumed);
    json_integer(out, "step", host->step);
    if (view < BATTLE_SIDES) {
        json_integer(out, "side", view);
    }
    write_players(out, host);
}

battle_record battles_record_state(struct core *core, const struct battle_host *host) {
    host_enter(core, host);
    battle_record state = battle_record_state(host->state, battles_state(core)->work);
    host_exit(core);
    return state;
}

void battles_write_state(struct core *core, buffer *out, const struct battle_host *host, int view,
                         bool resumed) {
    battles_write_state_head(out, host, view, resumed);
    battle_json_write_record(out, battles_record_state(core, host), view);
}

static void write_own_head(buffer *out, const struct battle_host *host, size_t seat, bool resumed) {
    battles_write_state_head(out, host, host->setup.seats[seat].side, resumed);
    if (host->seats[seat].automatic) {
        json_boolean(out, "auto", true);
    }
}

void messages_write_own_state(struct core *core, buffer *out, const struct battle_host *host,
                              size_t seat, bool resumed) {
    write_own_head(out, host, seat, resumed);
    battle_json_write_record(out, battles_record_state(core, host), host->setup.seats[seat].side);
}

static outbox_message state_message(struct core *core, const struct battle_host *host, size_t seat,
                                    bool resumed, battle_record state) {
    write_own_head(outbox_begin(core, "battle_start_sync"), host, seat, resumed);
    return outbox_end_with_record(core, NULL, state, host->setup.seats[seat].side);
}

void messages_send_resumption(struct core *core, const struct battle_host *host, size_t seat) {
    players_send(core, host_player(host, seat),
                 state_message(core, host, seat, true, battles_record_state(core, host)));
    messages_send_prompt(core, host, seat);
}

void messages_send_start(struct core *core, const struct battle_host *host, battle_record state) {
    outbox_message by_side[BATTLE_SIDES] = {0};
    for (size_t i = 0; i < host->setup.seat_count; i++) {
        outbox_message *message = &by_side[host->setup.seats[i].side];
        if (!host_is_connected(host, i)) {
            continue;
        }
        if (*message == NULL) {
            *message = state_message(core, host, i, false, state);
        }
        players_send(core, host_player(host, i), *message);
    }
}

void messages_send_prompt(struct core *core, const struct battle_host *host, size_t seat) {
    battle_decision decision;
    battle_get_decision(host->state, &decision);
    int64_t left_ms = host->seats[seat].deadline_ms - timers_now(core);

    head out;
    begin_head(&out, "battle_prompt", host);
    add_integer(&out, "prompt", host->step + 1);
    add_name(&out, "kind", decision.mid_resolution ? "choice" : "turn");
    add_integer(&out, "round", battle_round(host->state));
    add_integer(&out, "time_left_ms", left_ms > 0 ? left_ms : 0);
    if (host->stage->fair_play.bank > 0) {
        add_integer(&out, "bank_ms", banks_left_ms(host, seat));
    }

    host_enter(core, host);
    battle_record prompt = battle_record_prompt(host->state, (int)seat, host->commands,
                                                host->command_count, battles_state(core)->work);
    host_exit(core);
    players_send(core, host_player(host, seat),
                 end_head(core, &out, NULL, prompt, BATTLE_VIEW_FULL));
}

void messages_send_ready(struct core *core, const struct battle_host *host, uint32_t ready_seats) {
    battle_member players[BATTLE_SEATS_MAX];
    size_t count = 0;
    for (size_t i = 0; i < host->setup.seat_count; i++) {
        if ((ready_seats & 1U << i) != 0) {
            players[count++] = (battle_member){.text = host->setup.seats[i].player,
                                               .type = BATTLE_TYPE_TEXT,
                                               .views = UINT8_MAX,
                                               .is_given = true};
        }
    }

    head out;
    begin_head(&out, "battle_ready", host);
    add_integer(&out, "prompt", host->step + 1);
    outbox_message message =
        end_head(core, &out, "players", (battle_record){players, count}, BATTLE_VIEW_FULL);
    for (size_t i = 0; i < host->setup.seat_count; i++) {
        players_send(core, host_player(host, i), message);
    }
}

void messages_send_presence(struct core *core, const struct battle_host *host, size_t seat,
                            bool returning) {
    buffer *out = outbox_begin(core, "battle_presence");
    json_string(out, "battle", host->id);
    json_string(out, "player", host->setup.seats[seat].player);
    json_string(out, "presence", presence_name(host->seats[seat].presence));

    outbox_message message = outbox_end(core);
    for (size_t i = 0; i < host->setup.seat_count; i++) {
        if (i != seat || !returning) {
            players_send(core, host_player(host, i), message);
        }
    }
    PARTS_TELL(battle_announced, core, host, message);
}

outbox_message battles_step_message(struct core *core, const struct battle_host *host, int view) {
    struct battles *battles = battles_state(core);
    view = battles->step_has_secrets ? view : BATTLE_VIEW_FULL;
    if (battles->step_messages[view] == NULL) {
        head out;
        begin_head(&out, "battle_turn_result", host);
        add_integer(&out, "step", host->step);
        add_integer(&out, "round", battles->step_round);
        battles->step_messages[view] =
            end_head(core, &out, "events", battle_record_events(battles->work), view);
    }
    return battles->step_messages[view];
}

void messages_send_step(struct core *core, const struct battle_host *host, int round) {
    struct battles *battles = battles_state(core);
    battles->step_round = round;
    battles->step_has_secrets = battle_events_have_secrets(battles->work);
    memset((void *)battles->step_messages, 0, sizeof battles->step_messages);

    for (size_t i = 0; i < host->setup.seat_count; i++) {
        if (host_is_connected(host, i)) {
            players_send(core, host_player(host, i),
                         battles_step_message(core, host, host->setup.seats[i].side));
        }
    }
}
