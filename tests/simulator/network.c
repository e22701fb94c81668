// Connections that delay what clients send, and that break. What the server sends counts as told at
// once, which is the strictest reading.
#include <stdlib.h>
#include <utlist.h>

#include "base/codec.h"
#include "tests/simulator/simulation.h"

static int number_of(const connection *line) {
    return (int)(line->owner - line->run->people);
}

static void wait_for_latency(connection *line) {
    simulation *run = line->run;
    line->arrives_at_ms = run->now_ms + dice_below(&run->luck, run->weather.latency_ms + 1);
}

static void on_send(void *link, slice message) {
    connection *line = link;
    simulation *run = line->run;
    if (line->closed || message.length == 0) {
        return;
    }

    simulation_trace(run, "%d < %.*s", number_of(line), (int)message.length, message.data);
    run->transcript = digest_bytes(run->transcript, message.data, message.length);

    failure why;
    cJSON *parsed = json_parse(message, JSON_DEPTH_MAX, &why);
    REQUIRE(run, parsed != NULL, "the server sent bad JSON: %s", why.message);
    witness_hear(line, parsed);
    trades_hear(line, parsed);
    people_hear(line, parsed);
    cJSON_Delete(parsed);
}

static void on_send_frame(void *link, slice frame) {
    connection *line = link;
    failure why;
    if (line->closed) {
        return;
    }
    REQUIRE(line->run, compact_take_definitions(&line->decoder, &frame, &why), "%s", why.message);
    if (frame.length > 0) {
        arena pool = {0};
        const cJSON *message = compact_decode(&line->decoder, frame, &pool, &why);
        REQUIRE(line->run, message != NULL, "the server sent a bad frame: %s", why.message);
        on_send(link, slice_of(json_print_in(&pool, message, "")));
        arena_free(&pool);
    }
}

static void on_close(void *link, slice farewell) {
    on_send(link, farewell);
    network_drop(link);
}

// A real socket still hands over what it had already read, so this may deliver on.
static void on_set_reading(void *link, bool reading) {
    (void)link;
    (void)reading;
}

static void on_probe(void *link) {
    (void)link;
}

const core_platform network_platform = {
    .send = on_send,
    .send_frame = on_send_frame,
    .close = on_close,
    .set_reading = on_set_reading,
    .probe = on_probe,
};

connection *network_connect(simulation *run, person *owner) {
    connection *line = memory_new(1, sizeof *line);
    *line = (connection){.run = run, .owner = owner, .arrives_at_ms = CORE_NEVER};
    LL_APPEND(run->connections, line);
    owner->line = line;
    line->session = core_connect(run->server.core, line, (uint64_t)number_of(line));
    return line;
}

void network_send(connection *line, slice message) {
    if (line->closed || line->hangs_up) {
        return;
    }
    if (line->in_flight.length == 0) {
        wait_for_latency(line);
    }
    codec_put_bytes(&line->in_flight, message);
}

void network_drop(connection *line) {
    if (!line->closed) {
        line->closed = true;
        wait_for_latency(line);
    }
    if (line->owner->line == line) {
        line->owner->line = NULL;
    }
}

static void forget(simulation *run, connection *line) {
    network_drop(line);
    LL_DELETE(run->connections, line);
    buffer_free(&line->in_flight);
    compact_decoder_free(&line->decoder);
    free(line);
}

// What was in flight when a connection broke may still arrive, just before the news of that.
static void deliver(simulation *run, connection *line) {
    struct core *core = run->server.core;
    bool broken = line->closed;
    buffer arrived = line->in_flight;
    line->in_flight = (buffer){0};
    line->arrives_at_ms = CORE_NEVER;

    codec_reader reader = {.rest = buffer_slice(&arrived)};
    while (reader.rest.length > 0 && (!broken || dice_percent(&run->luck, 70))) {
        slice message = codec_get_bytes(&reader);
        simulation_trace(run, "%d > %.*s", number_of(line), (int)message.length, message.data);
        core_receive(core, line->session, message);
    }
    buffer_free(&arrived);

    if (broken) {
        simulation_trace(run, "%d is disconnected", number_of(line));
        core_disconnect(core, line->session);
        forget(run, line);
    } else if (line->hangs_up) {
        core_hang_up(core, line->session);
    }
}

int64_t network_due_ms(const simulation *run) {
    int64_t due_ms = CORE_NEVER;
    for (const connection *line = run->connections; line != NULL; line = line->next) {
        due_ms = line->arrives_at_ms < due_ms ? line->arrives_at_ms : due_ms;
    }
    return due_ms;
}

void network_act(simulation *run) {
    connection *chosen = NULL;
    int candidates = 0;
    for (connection *line = run->connections; line != NULL; line = line->next) {
        if (line->arrives_at_ms <= run->now_ms && dice_below(&run->luck, ++candidates) == 0) {
            chosen = line;
        }
    }
    if (chosen != NULL) {
        deliver(run, chosen);
    }
}

void network_reset(simulation *run) {
    while (run->connections != NULL) {
        forget(run, run->connections);
    }
}
