// Whatever clients send to the core, it answers in JSON, its batches commit, and nothing remains
// once they have gone.
//
// Each line of the input begins with a byte that says what happens: a digit sends the rest from
// that client, who has logged in unless it is the last; `a` to `d` drops one; `t` lets a turn pass.
// In a message, $0 to $3 stand for the clients' ids, and $b for the latest battle's.
#include "base/json_read.h"
#include "base/log.h"
#include "base/text.h"
#include "server/assembly/server.h"
#include "server/battles/battles.h"
#include "storage/storage.h"
#include "tests/fuzz/fuzz.h"
#include "tests/simulator/dice.h"
#include "tests/simulator/game.h"

enum {
    CLIENTS = 4,
    ID_SIZE = 65,
    TURN_MS = 1000,
    TURNS_TO_FORGET = 23, // A deserted battle first stands still for ten reconnect windows.
};

typedef struct peer {
    struct rig *home;
    session_id session; // 0 once the core knows that it has gone.
    bool closed;
    char id[ID_SIZE];
} peer;

typedef struct rig {
    struct core *core;
    storage *store;
    int64_t now_ms;
    dice luck;
    peer peers[CLIENTS];
    char battle[ID_SIZE];
} rig;

static int64_t read_clock(void *context) {
    return ((rig *)context)->now_ms;
}

static void random_bytes(void *context, void *bytes, size_t length) {
    for (size_t i = 0; i < length; i++) {
        ((uint8_t *)bytes)[i] = (uint8_t)dice_roll(&((rig *)context)->luck);
    }
}

static void on_send(void *link, slice text) {
    peer *self = link;
    failure why;
    cJSON *message = json_parse(text, JSON_DEPTH_MAX, &why);
    FUZZ_REQUIRE(json_string_or(message, "type", NULL) != NULL);
    FUZZ_REQUIRE(memchr(text.data, '\n', text.length) == NULL);

    if (json_member(message, "token") != NULL) {
        text_copy(self->id, ID_SIZE, json_string_or(json_member(message, "player"), "id", ""));
    }
    if (json_member(message, "battle") != NULL) {
        text_copy(self->home->battle, ID_SIZE, json_string_or(message, "battle", ""));
    }
    cJSON_Delete(message);
}

static void on_send_frame(void *link, slice frame) {
    (void)link;
    FUZZ_REQUIRE(frame.length > 0);
}

static void on_close(void *link, slice farewell) {
    (void)farewell;
    ((peer *)link)->closed = true;
}

static void on_set_reading(void *link, bool reading) {
    (void)link;
    (void)reading;
}

static void on_probe(void *link) {
    (void)link;
}

static void settle(rig *self) {
    for (bool busy = true; busy;) {
        for (peer *each = self->peers; each < self->peers + CLIENTS; each++) {
            if (each->closed && each->session != 0) {
                core_disconnect(self->core, each->session);
                each->session = 0;
            }
        }

        storage_batch *batch = core_take_batch(self->core);
        busy = batch != NULL || core_wait_ms(self->core) == 0;
        if (batch != NULL) {
            failure why;
            FUZZ_REQUIRE(storage_run(self->store, batch, &why));
            core_batch_committed(self->core, batch);
        } else if (busy) {
            core_tick(self->core);
        }
    }
}

static void send_line(rig *self, const peer *sender, slice line) {
    buffer message = {0};
    for (size_t i = 0; i < line.length; i++) {
        int name = line.data[i] == '$' && i + 1 < line.length ? line.data[i + 1] : 0;
        if (name == 'b' || (name >= '0' && name < '0' + CLIENTS)) {
            buffer_append_text(&message, name == 'b' ? self->battle : self->peers[name - '0'].id);
            i++;
        } else {
            buffer_append_byte(&message, line.data[i]);
        }
    }
    core_receive(self->core, sender->session, (slice){buffer_text(&message), message.length});
    buffer_free(&message);
}

static void obey(rig *self, char order, slice rest) {
    if (order >= '0' && order < '0' + CLIENTS) {
        send_line(self, &self->peers[order - '0'], rest);
    } else if (order >= 'a' && order < 'a' + CLIENTS) {
        self->peers[order - 'a'].closed = true;
    } else if (order == 't') {
        self->now_ms += TURN_MS;
    }
    settle(self);
}

static void begin(rig *self) {
    failure why;
    log_configure(LOG_LEVEL_OFF, LOG_FORMAT_TEXT);
    self->store = storage_open((storage_options){0}, &why);
    core_platform platform = {
        .context = self,
        .monotonic_ms = read_clock,
        .unix_ms = read_clock,
        .random = random_bytes,
        .send = on_send,
        .send_frame = on_send_frame,
        .close = on_close,
        .set_reading = on_set_reading,
        .probe = on_probe,
    };
    core_settings settings = {
        .turn_timeout_ms = TURN_MS,
        .reconnect_window_ms = 2 * TURN_MS,
        .invite_timeout_ms = 2 * TURN_MS,
        .login_timeout_ms = 10 * TURN_MS,
        .idle_timeout_ms = 20 * TURN_MS,
        .party_size = 3,
        .guests = true,
    };
    self->core = server_new(&platform, &settings, game_pack(0));
    settle(self);

    for (int i = 0; i < CLIENTS; i++) {
        self->peers[i].home = self;
        self->peers[i].session = core_connect(self->core, &self->peers[i], 0);
        if (i < CLIENTS - 1) {
            obey(self, (char)('0' + i),
                 slice_of("{\"type\":\"login\",\"protocol\":1,\"name\":\"Ann\"}"));
        }
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    rig self = {.now_ms = 1};
    begin(&self);
    for (const char *line = (const char *)data, *end = line + size; line < end;) {
        const char *stop = memchr(line + 1, '\n', (size_t)(end - line - 1));
        stop = stop != NULL ? stop : end;
        obey(&self, line[0], (slice){line + 1, (size_t)(stop - line - 1)});
        line = stop < end ? stop + 1 : end;
    }

    for (int i = 0; i < CLIENTS + TURNS_TO_FORGET; i++) {
        obey(&self, (char)(i < CLIENTS ? 'a' + i : 't'), (slice){0});
    }
    FUZZ_REQUIRE(battles_count(self.core) == 0 && players_count(self.core) == 0);
    FUZZ_REQUIRE(battles_counted(self.core)->aborted == 0);
    core_free(self.core);
    storage_close(self.store);
    return 0;
}
