#include "tests/support/world.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <utlist.h>

#include "base/json_read.h"
#include "base/log.h"
#include "battle/import.h"
#include "content/content.h"
#include "protocol/compact/format.h"
#include "server/assembly/server.h"
#include "storage/sql/sql.h"
#include "tests/support/database.h"

#define UNIX_MS_AT_START INT64_C(1800000000000)

enum {
    HEARTBEAT_MS = 10000,
    PAUSE_MS = 1000,
    PAUSES_MAX = 10,
};

typedef struct world_client {
    client base;
    struct world_client *next;
    world *home;
    session_id session; // 0 once the core has been told that it is gone.
    bool silent;
    size_t backlog;
    buffer unsent; // What it has written, short of a newline.
} world_client;

static int64_t monotonic_ms(void *context) {
    return ((world *)context)->now_ms;
}

static int64_t unix_ms(void *context) {
    return UNIX_MS_AT_START + monotonic_ms(context) + ((world *)context)->clock_error_ms;
}

// SplitMix64.
static void random_bytes(void *context, void *bytes, size_t length) {
    world *self = context;
    for (size_t i = 0; i < length; i++) {
        uint64_t mixed = self->random_state += UINT64_C(0x9e3779b97f4a7c15);
        mixed = (mixed ^ mixed >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
        mixed = (mixed ^ mixed >> 27) * UINT64_C(0x94d049bb133111eb);
        ((uint8_t *)bytes)[i] = (uint8_t)(mixed >> 56);
    }
}

static void trace(void *link, char mark) {
    world *home = ((world_client *)link)->home;
    if (home->traces) {
        buffer_append_byte(&home->traffic, mark);
    }
}

static void flush_link(void *link) {
    trace(link, ' ');
}

static void send_message(void *link, slice message) {
    client *receiver = link;
    trace(link, 's');
    if (!receiver->closed && message.length > 0) {
        client_receive(receiver, message);
        client_receive(receiver, slice_of("\n"));
    }
}

static void send_frame(void *link, slice frame) {
    client *receiver = link;
    if ((uint8_t)frame.data[0] != COMPACT_DEFINE) {
        trace(link, 's');
    }
    if (!receiver->closed) {
        buffer stream = {0};
        frame_write_binary(&stream, frame);
        client_receive(receiver, buffer_slice(&stream));
        buffer_free(&stream);
    }
}

static void close_link(void *link, slice farewell) {
    send_message(link, farewell);
    ((client *)link)->closed = true;
}

static void set_reading(void *link, bool reading) {
    (void)link;
    (void)reading;
}

static size_t backlog(void *link) {
    return ((world_client *)link)->backlog;
}

static void probe(void *link) {
    (void)link;
}

static bool report_closed_links(world *self) {
    bool any = false;
    for (world_client *each = self->clients; each != NULL; each = each->next) {
        if (each->base.closed && each->session != 0) {
            core_disconnect(self->core, each->session);
            each->session = 0;
            any = true;
        }
    }
    return any;
}

static bool commit(world *self) {
    if (self->held_batch == NULL) {
        self->held_batch = core_take_batch(self->core);
    }
    if (self->held_batch == NULL || self->stalled) {
        return false;
    }

    storage_batch *batch = self->held_batch;
    self->held_batch = NULL;
    failure why;
    cr_assert(storage_run(self->store, batch, &why), "a commit failed: %s", why.message);
    core_batch_committed(self->core, batch);
    return true;
}

void world_settle(world *self) {
    for (;;) {
        if (commit(self) || report_closed_links(self)) {
            continue;
        }
        if (core_wait_ms(self->core) > 0) {
            return;
        }
        core_tick(self->core);
    }
}

static battle_pack *compile_object(const char *source, buffer *report) {
    failure why;
    cJSON *object = json_parse(slice_of(source), JSON_DEPTH_MAX, &why);
    cr_assert_not_null(object, "%s", why.message);

    table_set set = {0};
    table_problems problems = {0};
    tables_load_object(&set, object, "tables", &problems);
    battle_pack *pack = import_tables(&set, 1, (compiler_options){0}, &problems);
    table_problems_write_text(&problems, report);

    table_problems_free(&problems);
    tables_free(&set);
    cJSON_Delete(object);
    return pack;
}

static battle_pack *compile_tables(const world *self) {
    buffer report = {0};
    battle_pack *pack = NULL;
    if (self->tables == NULL) {
        pack = import_files(content_sample, (compiler_options){0}, &report);
    } else {
        char *source = memory_string(self->tables);
        for (char *quote = strchr(source, '\''); quote != NULL; quote = strchr(quote, '\'')) {
            *quote = '"';
        }
        pack = compile_object(source, &report);
        free(source);
    }

    cr_assert_not_null(pack, "the tables do not compile:\n%s", buffer_text(&report));
    buffer_free(&report);
    return pack;
}

static void default_to(int64_t *setting, int64_t value) {
    *setting = *setting != 0 ? *setting : value;
}

static void start_core(world *self) {
    core_settings *settings = &self->settings;
    default_to(&settings->turn_timeout_ms, 30000);
    default_to(&settings->reconnect_window_ms, 60000);
    default_to(&settings->invite_timeout_ms, 30000);
    default_to(&settings->login_timeout_ms, 10000);
    default_to(&settings->idle_timeout_ms, 45000);
    default_to(&settings->session_ttl_ms, 86400000);
    default_to(&settings->party_size, 5);
    settings->guests = !self->no_guests;

    core_platform platform = {
        .context = self,
        .monotonic_ms = monotonic_ms,
        .unix_ms = unix_ms,
        .random = random_bytes,
        .send = send_message,
        .send_frame = send_frame,
        .flush = flush_link,
        .close = close_link,
        .set_reading = set_reading,
        .probe = probe,
        .backlog = backlog,
    };
    self->core = server_new(&platform, settings, compile_tables(self));
    world_settle(self);
    cr_assert(core_is_ready(self->core));
}

static void kill_core(world *self) {
    for (world_client *each = self->clients; each != NULL; each = each->next) {
        each->base.closed = true;
        each->session = 0;
    }
    storage_batch_free(self->held_batch);
    self->held_batch = NULL;
    self->stalled = false;
    core_free(self->core);
}

void world_start(world *self) {
    log_configure(LOG_LEVEL_WARN, LOG_FORMAT_TEXT);
    failure why;
    const char *url = self->folder == NULL ? database_prepare() : NULL;
    self->store = storage_open((storage_options){.folder = self->folder, .url = url}, &why);
    cr_assert_not_null(self->store, "%s", why.message);
    start_core(self);
}

void world_end(world *self) {
    buffer_free(&self->traffic);
    self->traces = false;
    kill_core(self);
    storage_close(self->store);
    while (self->clients != NULL) {
        world_client *first = self->clients;
        self->clients = first->next;
        client_release(&first->base);
        buffer_free(&first->unsent);
        free(first);
    }
    *self = (world){0};
}

void world_crash(world *self) {
    kill_core(self);
    start_core(self);
}

void world_restart(world *self) {
    core_stop(self->core);
    world_stall(self, false);
    world_crash(self);
}

void world_reload(world *self) {
    core_set_pack(self->core, compile_tables(self));
    world_settle(self);
}

void world_stall(world *self, bool stalled) {
    self->stalled = stalled;
    world_settle(self);
}

void world_advance(world *self, int64_t milliseconds) {
    int64_t end_ms = self->now_ms + milliseconds;
    int64_t heartbeat_ms = self->settings.idle_timeout_ms / 2;
    heartbeat_ms = heartbeat_ms < HEARTBEAT_MS ? heartbeat_ms + 1 : HEARTBEAT_MS;

    while (self->now_ms < end_ms) {
        for (const world_client *each = self->clients; each != NULL; each = each->next) {
            if (!each->silent) {
                core_alive(self->core, each->session);
            }
        }

        int64_t step_ms = core_wait_ms(self->core);
        step_ms = step_ms < heartbeat_ms ? step_ms : heartbeat_ms;
        self->now_ms += step_ms < end_ms - self->now_ms ? step_ms : end_ms - self->now_ms;
        world_settle(self);
    }
}

void world_set_backlog(client *slow, size_t bytes) {
    ((world_client *)slow)->backlog = bytes;
}

void world_silence(client *quiet) {
    ((world_client *)quiet)->silent = true;
}

// Lines that are written together reach the core with no commit or timer between them.
static void write_bytes(client *base, slice bytes) {
    world_client *self = (world_client *)base;
    buffer_append(&self->unsent, bytes.data, bytes.length);

    const char *end = NULL;
    while ((end = memchr(self->unsent.data, '\n', self->unsent.length)) != NULL) {
        size_t length = end - self->unsent.data;
        core_receive(self->home->core, self->session, (slice){self->unsent.data, length});
        buffer_consume(&self->unsent, length + 1);
    }
    world_settle(self->home);
}

static bool wait_in_vain(client *base) {
    (void)base;
    return false;
}

static bool pause_for_more(client *base) {
    size_t received = base->transcript.length;
    for (int i = 0; i < PAUSES_MAX && base->transcript.length == received; i++) {
        world_advance(((world_client *)base)->home, PAUSE_MS);
    }
    return base->transcript.length > received;
}

static void disconnect(client *base) {
    base->closed = true;
    report_closed_links(((world_client *)base)->home);
    world_settle(((world_client *)base)->home);
}

client *world_connect(world *self) {
    world_client *added = memory_new(1, sizeof *added);
    client_init(&added->base);
    added->base.write = write_bytes;
    added->base.wait = wait_in_vain;
    added->base.pause = pause_for_more;
    added->base.disconnect = disconnect;
    added->home = self;
    LL_APPEND(self->clients, added);

    added->session = core_connect(self->core, added, self->address);
    return &added->base;
}

client *world_login(world *self, const char *name) {
    return log_in_as_guest(world_connect(self), name);
}

client *world_return(world *self, const client *earlier) {
    return log_in_again(world_connect(self), earlier);
}

typedef struct query {
    const char *statement;
    int64_t result;
} query;

// Arguments: the parameter, and the bytes of a pointer to the query.
static const void *run_query(sql *db, const sql_value *arguments) {
    query *asked = NULL;
    memcpy(&asked, arguments[1].bytes.data, sizeof(query *));
    asked->result = sql_query_integer(db, asked->statement, arguments);
    return NULL;
}

int64_t world_query(world *self, const char *statement, const char *parameter) {
    query asked = {.statement = statement};
    query *address = &asked;

    storage_batch *batch = storage_batch_new();
    sql_queue_change(
        batch, run_query,
        SQL_VALUES(sql_text(parameter), sql_blob((slice){(const char *)&address, sizeof(query *)})),
        (storage_callback){0});
    failure why;
    cr_assert(storage_run(self->store, batch, &why), "%s: %s", statement, why.message);
    storage_batch_free(batch);
    return asked.result;
}
