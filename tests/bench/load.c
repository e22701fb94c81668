#include "tests/bench/load.h"

#include <stdlib.h>
#include <sys/epoll.h>
#include <time.h>
#include <unistd.h>

#include "base/json_write.h"
#include "base/memory.h"
#include "base/text.h"
#include "protocol/compact/decoder.h"
#include "tests/bench/bench.h"
#include "tests/bench/process.h"
#include "tests/bench/wire.h"

enum {
    PARTIES_AT_ONCE = 200,
    EVENTS_MAX = 256,
    PATIENCE_MS = 120000,
    TYPE_WITHIN_BYTES = 32, // In JSON and in Colyseus's framing alike.
    COLYSEUS_JOIN_ROOM = 10,
    THINK_MS_MIN = 1500,
    THINK_MS_MAX = 2500,
    HEAD_START_TURNS_MAX = 16,
    MILLISECONDS = 1000,
};

typedef struct player {
    struct party *party;
    wire connection;
    compact_decoder decoder;
    struct player *next_thinker;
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
    arena decoded;

    // At a human pace, a ring of those who think: a list for each millisecond in which some finish.
    bool is_paced;
    size_t now_ms;
    player *thinkers[THINK_MS_MAX + 1];
    unsigned short luck[3];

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

// As prepare_attacks, from a decoded prompt.
static void prepare_decoded_attacks(player *self, const cJSON *prompt) {
    const cJSON *units = json_member(prompt, "units");
    buffer *out = begin_request(self, "battle_action_send");
    json_tree(out, "battle", json_member(prompt, "battle"));
    json_tree(out, "prompt", json_member(prompt, "prompt"));
    json_array(out, "actions");

    JSON_EACH (choices, units) {
        const cJSON *attack = json_first(json_member(choices, "skills"));
        json_object(out, NULL);
        json_tree(out, "unit", json_member(choices, "unit"));
        json_tree(out, "skill", json_member(attack, "skill"));
        json_tree(out, "target", json_first(json_member(attack, "targets")));
        json_object_end(out);
    }
    json_array_end(out);
    json_object_end(out);
    out->length = json_first(units) != NULL ? out->length : 0;
}

// `head` is a message's type, or its first bytes with the type among them.
static void keep_count(player *self, slice head) {
    party *group = self->party;
    load *crowd = group->owner;

    if (is_a(head, "battle_turn_result")) {
        group->turns_left -= is_leader(self);
        crowd->totals.turns += is_leader(self);
    } else if (is_a(head, "battle_prompt")) {
        group->seats_owed--;
    } else if (is_a(head, "battle_start_sync")) {
        crowd->totals.battles_begun += is_leader(self);
    } else if (is_a(head, "battle_end_sync")) {
        group->seats_owed--;
        self->request.length = 0;
        if (is_leader(self)) {
            crowd->totals.battles++;
            prepare_start(self);
        }
    }
}

static void take_text(player *self, slice message) {
    bool canned = self->party->owner->plan.dialect == LOAD_COLYSEUS;
    keep_count(self, message);

    if (!canned && is_a(message, "battle_prompt")) {
        prepare_attacks(self, message);
    } else if (is_a(message, "\"ok\"") || (canned && message.data[0] == COLYSEUS_JOIN_ROOM)) {
        slice id = skim(&message, "\"player\":{\"id\":");
        buffer_append(&self->id, id.data, id.length);
        self->replies_owed -= self->replies_owed > 0; // The floor repeats some that nobody awaits.
    } else if (is_a(message, "\"error\"") || is_a(message, "\"goodbye\"")) {
        bench_fail("The server said %.*s", (int)message.length, message.data);
    }
}

static const cJSON *require_decoded(const cJSON *message, const failure *why) {
    if (message == NULL) {
        bench_fail("The server's stream is wrong: %s.", why->message);
    }
    return message;
}

// Only what must be answered is decoded beyond its head, so that the load keeps up with the floor.
static void take_frame(player *self, slice frame) {
    arena *pool = &self->party->owner->decoded;
    failure why;
    if (!compact_take_definitions(&self->decoder, &frame, &why)) {
        require_decoded(NULL, &why);
    }
    if (frame.length == 0) {
        return;
    }

    slice rest = frame;
    const cJSON *head = compact_decode_head(&self->decoder, &rest, pool, &why);
    const char *type = json_string_or(require_decoded(head, &why), "type", "");
    keep_count(self, slice_of(type));

    if (text_has_word("battle_prompt ok error goodbye", type)) {
        const cJSON *whole =
            require_decoded(compact_decode(&self->decoder, frame, pool, &why), &why);
        if (text_equal(type, "battle_prompt")) {
            prepare_decoded_attacks(self, whole);
        } else {
            take_text(self, slice_of(json_print_in(pool, whole, "")));
        }
    }
    arena_clear(pool);
}

static void take_message(void *owner, slice message) {
    player *self = owner;
    if (self->connection.is_binary && self->party->owner->plan.dialect != LOAD_COLYSEUS) {
        take_frame(self, message);
    } else {
        take_text(self, message);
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

    self->connection = crowd->plan.tls != NULL
                           ? wire_open_tls(crowd->plan.port, crowd->plan.tls)
                           : wire_open(crowd->plan.port, framings[crowd->plan.dialect],
                                       path != NULL ? path : "/ws");
    self->connection.copy = crowd->plan.tape != NULL ? &self->heard : NULL;
    epoll_ctl(crowd->poller, EPOLL_CTL_ADD, self->connection.socket,
              &(struct epoll_event){.events = EPOLLIN, .data.ptr = self});
}

static void log_in(player *self) {
    wire_finish_opening(&self->connection, take_message, self);
    json_integer(begin_request(self, "login"), "protocol", 1);
    json_string(&self->request, "encoding", self->party->owner->plan.json ? "json" : "compact");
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
        compact_decoder_free(&gone->decoder);
        buffer_free(&gone->id);
        buffer_free(&gone->request);
        buffer_free(&gone->heard);
        buffer_free(&gone->sent);
    }
    close(self->poller);
    arena_free(&self->decoded);
    free(self->waiting);
    free(self->parties);
    free(self);
}

static void think(player *self, size_t least_ms) {
    load *crowd = self->party->owner;
    size_t ms = least_ms + (size_t)nrand48(crowd->luck) % (THINK_MS_MAX - least_ms);
    player **list = &crowd->thinkers[(crowd->now_ms + ms) % COUNT_OF(crowd->thinkers)];
    self->next_thinker = *list;
    *list = self;
}

static void begin_exchange(party *group) {
    group->seats_owed = BENCH_SEATS;
    for (player *seat = group->seats; seat < group->seats + BENCH_SEATS; seat++) {
        if (seat->request.length > 0 && group->owner->is_paced) {
            think(seat, group->owner->now_ms > 0 ? THINK_MS_MIN : 0);
        } else if (seat->request.length > 0) {
            wire_send(&seat->connection, buffer_slice(&seat->request));
        }
        if (group->owner->plan.tape != NULL) {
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
        buffer digits = {0};
        buffer_append_hex(&digits, seat->heard.data, seat->heard.length);
        json_string(tape, "received", buffer_text(&digits));
        json_object_end(tape);
        buffer_free(&digits);
        seat->heard.length = 0;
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

    if (self->is_paced) {
        begin_exchange(group);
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

// Each party plays `turns`, and fewer than `spread` more.
static load_totals play(load *self, int64_t turns, size_t spread) {
    self->totals = (load_totals){0};
    for (size_t i = 0; i < self->plan.parties; i++) {
        self->parties[i].turns_left = turns + (int64_t)(i % spread);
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

load_totals load_play(load *self, int64_t turns) {
    return play(self, turns, 1);
}

load_totals load_play_paced(load *self, double seconds) {
    if (!self->is_paced) {
        play(self, 1, HEAD_START_TURNS_MAX);
        self->is_paced = true;
        for (size_t i = 0; i < self->plan.parties; i++) {
            begin_exchange(&self->parties[i]);
        }
    }

    self->totals = (load_totals){0};
    double began = clock_seconds(CLOCK_MONOTONIC);
    for (int ms = 1; ms <= seconds * MILLISECONDS; ms++) {
        player **due = &self->thinkers[self->now_ms++ % COUNT_OF(self->thinkers)];
        for (; *due != NULL; *due = (*due)->next_thinker) {
            wire_send(&(*due)->connection, buffer_slice(&(*due)->request));
        }
        sleep_seconds(began + (double)ms / MILLISECONDS - clock_seconds(CLOCK_MONOTONIC));
        read_ready(self, 0);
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
