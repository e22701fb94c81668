#include "tests/bench/load.h"

#include <stdlib.h>
#include <sys/epoll.h>
#include <time.h>
#include <unistd.h>

#include "base/json_write.h"
#include "base/memory.h"
#include "tests/bench/bench.h"
#include "tests/bench/process.h"
#include "tests/bench/wire.h"

enum {
    PARTIES_AT_ONCE = 200,
    EVENTS_MAX = 256,
    PATIENCE_MS = 120000,
    TYPE_WITHIN_BYTES = 32, // In JSON and in Colyseus's framing alike.
    COLYSEUS_JOIN_ROOM = 10,
};

typedef struct player {
    struct party *party;
    wire connection;
    buffer id;
    size_t replies_owed;
    buffer request; // The next that it will send, if any.
    buffer heard;   // Since then, for the tape.
    buffer sent;
} player;

typedef struct party {
    load *owner;
    player seats[BENCH_SEATS];
    size_t seats_owed; // Those that are still to get a prompt, or the battle's end.
    int64_t turns_left;
} party;

struct load {
    load_plan plan;
    int poller;
    party *parties;
    load_totals totals;
    size_t next_to_ping;

    // A ring of the parties that wait for room to play.
    party **waiting;
    size_t first_waiting;
    size_t waiting_count;
    size_t playing_count;
};

static player *player_at(const load *self, size_t index) {
    return &self->parties[index / BENCH_SEATS].seats[index % BENCH_SEATS];
}

static bool is_leader(const player *self) {
    return self == self->party->seats;
}

static bool is_a(slice message, const char *type) {
    size_t length = message.length < TYPE_WITHIN_BYTES ? message.length : TYPE_WITHIN_BYTES;
    return memmem(message.data, length, type, strlen(type)) != NULL;
}

// Moves `text` past the next `mark`, and returns the scalar that follows, as JSON; or nothing.
static slice skim(slice *text, const char *mark) {
    const char *end = text->data + text->length;
    const char *found = memmem(text->data, text->length, mark, strlen(mark));
    slice value = {found != NULL ? found + strlen(mark) : end, 0};

    while (value.data + value.length < end && strchr(",]}", value.data[value.length]) == NULL) {
        value.length++;
    }
    *text = (slice){value.data, (size_t)(end - value.data)};
    return value;
}

static buffer *begin_request(player *self, const char *type) {
    self->request.length = 0;
    json_object(&self->request, NULL);
    json_string(&self->request, "type", type);
    return &self->request;
}

static void prepare_start(player *self) {
    json_string(begin_request(self, "battle_start_send"), "stage", self->party->owner->plan.stage);
    json_object_end(&self->request);
}

static void prepare_attacks(player *self, slice prompt) {
    buffer *out = begin_request(self, "battle_action_send");
    json_raw(out, "battle", skim(&prompt, "\"battle\":"));
    json_raw(out, "prompt", skim(&prompt, "\"prompt\":"));
    json_array(out, "actions");

    size_t count = 0;
    for (slice unit; (unit = skim(&prompt, "{\"unit\":")).length > 0; count++) {
        json_object(out, NULL);
        json_raw(out, "unit", unit);
        json_raw(out, "skill", skim(&prompt, "\"skill\":"));
        json_raw(out, "target", skim(&prompt, "\"targets\":["));
        json_object_end(out);
    }
    json_array_end(out);
    json_object_end(out);
    out->length = count > 0 ? out->length : 0;
}

static void take_message(void *owner, slice message) {
    player *self = owner;
    party *group = self->party;
    load *crowd = group->owner;
    bool canned = crowd->plan.dialect == LOAD_COLYSEUS;

    if (crowd->plan.tape != NULL) {
        buffer_format(&self->heard, "%.*s\n", (int)message.length, message.data);
    }
    if (is_a(message, "battle_turn_result")) {
        group->turns_left -= is_leader(self);
        crowd->totals.turns += is_leader(self);
    } else if (is_a(message, "battle_prompt")) {
        group->seats_owed--;
        if (!canned) {
            prepare_attacks(self, message);
        }
    } else if (is_a(message, "battle_end_sync")) {
        group->seats_owed--;
        self->request.length = 0;
        if (is_leader(self)) {
            crowd->totals.battles++;
            prepare_start(self);
        }
    } else if (is_a(message, "\"ok\"") || (canned && message.data[0] == COLYSEUS_JOIN_ROOM)) {
        slice id = skim(&message, "\"player\":{\"id\":");
        buffer_append(&self->id, id.data, id.length);
        self->replies_owed--;
    } else if (is_a(message, "\"error\"") || is_a(message, "\"goodbye\"")) {
        bench_fail("The server said %.*s", (int)message.length, message.data);
    }
}

// Sends the open request with an id.
static void ask(player *self) {
    json_integer(&self->request, "id", 1);
    json_object_end(&self->request);
    wire_send(&self->connection, buffer_slice(&self->request));
    self->request.length = 0;
    self->replies_owed++;
}

static void await_replies(player *self) {
    while (self->replies_owed > 0) {
        wire_read(&self->connection, take_message, self);
    }
}

static void connect_player(player *self) {
    static const wire_framing framings[] = {
        [LOAD_TCP] = WIRE_LINES,
        [LOAD_WEBSOCKET] = WIRE_WEBSOCKET_TEXT,
        [LOAD_FLOOR] = WIRE_LINES,
        [LOAD_COLYSEUS] = WIRE_WEBSOCKET_BINARY,
    };
    const load *crowd = self->party->owner;
    ptrdiff_t index = (self->party - crowd->parties) * BENCH_SEATS + (self - self->party->seats);
    const char *path = cJSON_GetStringValue(
        cJSON_GetArrayItem(json_member(crowd->plan.rooms, "paths"), (int)index));

    self->connection =
        wire_open(crowd->plan.port, framings[crowd->plan.dialect], path != NULL ? path : "/ws");
    epoll_ctl(crowd->poller, EPOLL_CTL_ADD, self->connection.socket,
              &(struct epoll_event){.events = EPOLLIN, .data.ptr = self});
}

static void log_in(player *self) {
    wire_finish_opening(&self->connection, take_message, self);
    json_integer(begin_request(self, "login"), "protocol", 1);
    json_string(&self->request, "name", "Juniper");
    ask(self);
}

static void be_invited(player *self) {
    if (!is_leader(self)) {
        json_raw(begin_request(self->party->seats, "party_invite_send"), "player",
                 buffer_slice(&self->id));
        ask(self->party->seats);
    }
}

static void accept_invitation(player *self) {
    if (!is_leader(self)) {
        json_raw(begin_request(self, "party_accept_send"), "player",
                 buffer_slice(&self->party->seats[0].id));
        ask(self);
    }
}

static void prepare_to_lead(player *self) {
    if (is_leader(self)) {
        prepare_start(self);
    }
}

static void join_room(player *self) {
    self->replies_owed++;
    await_replies(self);
    wire_send(&self->connection, (slice){&(char){COLYSEUS_JOIN_ROOM}, 1});

    const cJSON *byte = NULL;
    cJSON_ArrayForEach (byte, json_member(self->party->owner->plan.rooms, "command")) {
        buffer_append_byte(&self->request, (char)(int)byte->valuedouble);
    }
}

// Every player of the wave takes a step before any takes the next.
static void gather_wave(load *self, size_t first, size_t end) {
    typedef void step(player * self);
    static step *const turnstone[] = {connect_player,    log_in,          be_invited,
                                      accept_invitation, prepare_to_lead, NULL};
    static step *const floor[] = {connect_player, prepare_to_lead, NULL};
    static step *const colyseus[] = {connect_player, join_room, NULL};
    static step *const *const scripts[] = {
        [LOAD_TCP] = turnstone,
        [LOAD_WEBSOCKET] = turnstone,
        [LOAD_FLOOR] = floor,
        [LOAD_COLYSEUS] = colyseus,
    };

    for (step *const *next = scripts[self->plan.dialect]; *next != NULL; next++) {
        for (size_t i = first; i < end; i++) {
            player_at(self, i)->party = &self->parties[i / BENCH_SEATS];
            player_at(self, i)->party->owner = self;
            (*next)(player_at(self, i));
        }
        for (size_t i = first; i < end; i++) {
            await_replies(player_at(self, i));
        }
    }
}

load *load_gather(load_plan plan) {
    load *self = memory_new(1, sizeof *self);
    self->plan = plan;
    self->poller = epoll_create1(EPOLL_CLOEXEC);
    self->parties = memory_new(plan.parties, sizeof *self->parties);
    self->waiting = memory_new(plan.parties, sizeof(party *));

    for (size_t first = 0; first < plan.parties; first += PARTIES_AT_ONCE) {
        size_t end =
            first + PARTIES_AT_ONCE < plan.parties ? first + PARTIES_AT_ONCE : plan.parties;
        gather_wave(self, first * BENCH_SEATS, end * BENCH_SEATS);
    }
    return self;
}

void load_free(load *self) {
    for (size_t i = 0; i < self->plan.parties * BENCH_SEATS; i++) {
        player *gone = player_at(self, i);
        wire_close(&gone->connection);
        buffer_free(&gone->id);
        buffer_free(&gone->request);
        buffer_free(&gone->heard);
        buffer_free(&gone->sent);
    }
    close(self->poller);
    free(self->waiting);
    free(self->parties);
    free(self);
}

static void begin_exchange(party *group) {
    group->seats_owed = BENCH_SEATS;
    for (player *seat = group->seats; seat < group->seats + BENCH_SEATS; seat++) {
        if (seat->request.length > 0) {
            wire_send(&seat->connection, buffer_slice(&seat->request));
        }
        if (group->owner->plan.tape != NULL) {
            seat->heard.length = 0;
            seat->sent.length = 0;
            buffer_append(&seat->sent, seat->request.data, seat->request.length);
        }
    }
}

static void record_exchange(party *group, buffer *tape) {
    json_array(tape, NULL);
    for (player *seat = group->seats; seat < group->seats + BENCH_SEATS; seat++) {
        json_object(tape, NULL);
        json_string(tape, "sent", buffer_text(&seat->sent));
        json_string(tape, "received", buffer_text(&seat->heard));
        json_object_end(tape);
    }
    json_array_end(tape);
}

static void enqueue(load *self, party *group) {
    self->waiting[(self->first_waiting + self->waiting_count++) % self->plan.parties] = group;
}

static void admit_waiting(load *self) {
    for (; self->waiting_count > 0 && self->playing_count < PARTIES_AT_ONCE;
         self->playing_count++) {
        begin_exchange(self->waiting[self->first_waiting]);
        self->first_waiting = (self->first_waiting + 1) % self->plan.parties;
        self->waiting_count--;
    }
}

static void read_player(load *self, player *reader) {
    party *group = reader->party;
    bool was_playing = group->seats_owed > 0;
    self->totals.bytes_received += (double)wire_read(&reader->connection, take_message, reader);
    if (!was_playing || group->seats_owed > 0) {
        return;
    }

    if (self->plan.tape != NULL) {
        record_exchange(group, self->plan.tape);
    }
    if (group->turns_left > 0) {
        enqueue(self, group);
    }
    self->playing_count--;
    admit_waiting(self);
}

// Returns whether anything came.
static bool read_ready(load *self, int patience_ms) {
    struct epoll_event events[EVENTS_MAX];
    int count = epoll_wait(self->poller, events, EVENTS_MAX, patience_ms);
    for (int i = 0; i < count; i++) {
        read_player(self, events[i].data.ptr);
    }
    return count > 0;
}

load_totals load_play(load *self, int64_t turns) {
    self->totals = (load_totals){0};
    for (size_t i = 0; i < self->plan.parties; i++) {
        self->parties[i].turns_left = turns;
        enqueue(self, &self->parties[i]);
    }

    admit_waiting(self);
    while (self->playing_count > 0) {
        if (!read_ready(self, PATIENCE_MS)) {
            bench_fail("The server has stopped answering.");
        }
    }
    return self->totals;
}

void load_idle(load *self, double period_seconds, double seconds) {
    size_t players = self->plan.parties * BENCH_SEATS;
    double gap = period_seconds / (double)players;
    double began = clock_seconds(CLOCK_MONOTONIC);

    for (size_t i = 0; (double)i * gap < seconds; i++) {
        player *next = player_at(self, self->next_to_ping++ % players);
        wire_send(&next->connection, slice_of("{\"type\":\"ping\",\"id\":1}"));
        next->replies_owed++;
        sleep_seconds(began + (double)(i + 1) * gap - clock_seconds(CLOCK_MONOTONIC));
        read_ready(self, 0);
    }
}
