#include "tests/bench/nuisance.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include "base/file.h"
#include "base/json_write.h"
#include "base/memory.h"
#include "tests/bench/bench.h"
#include "tests/bench/process.h"
#include "tests/bench/wire.h"

#define LOGIN "{\"type\":\"login\",\"id\":1,\"protocol\":1,\"name\":\"Juniper\"}"
#define CATALOG_GET "{\"type\":\"catalog_get\",\"id\":2}"

enum {
    AI_BATTLES = 20,
    MONSTERS = 62,
    ITEMS = 4000, // With their descriptions, a catalog of 1 MB.
    DESCRIPTION_BYTES = 200,
    CHAT_CHARACTERS = 500,
    CATALOG_BURST = 30,
    PLAYERS_PER_ADDRESS = 250,
    EVENTS_MAX = 256,
    DISCARDED_BYTES_MAX = 1 << 20,
    NICENESS = 10,
};

typedef struct member {
    wire connection;
    double due; // When it next sends the script's requests.
    bool done;
} member;

typedef struct script {
    size_t players;
    double period; // In seconds.
    bool in_step;  // All send at the same instant.
    void (*prepare)(buffer *requests, int port);
} script;

static void write_table(const char *folder, const char *name, const char *rows) {
    char *path = memory_format("%s/%s.json", folder, name);
    char *text = memory_string(rows);
    for (char *quote = strchr(text, '\''); quote != NULL; quote = strchr(quote, '\'')) {
        *quote = '"';
    }

    failure why;
    if (!file_write(path, slice_of(text), S_IRUSR | S_IWUSR, &why)) {
        bench_fail("%s", why.message);
    }
    free(text);
    free(path);
}

char *nuisance_write_tables(void) {
    static const char *const tables[][2] = {
        {"game", "[{'id':'bench','starter_units':['knight']}]"},
        {"pipelines", "[{'id':'harm'}]"},
        {"effects", "[{'id':'hit','kind':'hit','pipeline':'harm','amount':1},"
                    "{'id':'growl','kind':'signal'}]"},
        {"skills", "[{'id':'strike','slot':'basic','effects':['hit']}]"},
        {"triggers", "[{'id':'react','on':'damage','watch':'any','effects':'growl,growl,growl'}]"},
        {"statuses", "[{'id':'alert','triggers':['react']}]"},
        {"units", "[{'id':'knight','kind':'hero','skills':'strike','stats':{'max_hp':1000000}},"
                  "{'id':'wall','skills':'strike','stats':{'max_hp':1000000}},"
                  "{'id':'imp','skills':'strike','passives':'alert','stats':{'max_hp':1000000}}]"},
        {"stages", "[{'id':'training','waves':['wall'],'round_cap':1000},"
                   "{'id':'horde','waves':['horde'],'round_cap':1000}]"},
    };
    char *folder = bench_path("tables");
    mkdir(folder, S_IRWXU);
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        write_table(folder, tables[i][0], tables[i][1]);
    }

    buffer rows = {0};
    buffer_append_text(&rows, "[{'id':'wall','units':['wall']},{'id':'horde','units':[");
    for (int i = 1; i <= MONSTERS; i++) {
        buffer_append_text(&rows, i < MONSTERS ? "'imp'," : "'imp']}]");
    }
    write_table(folder, "waves", buffer_text(&rows));

    rows.length = 0;
    for (int i = 0; i < ITEMS; i++) {
        buffer_format(&rows, "%c{'id':'item%d','description':'%0*d'}", i == 0 ? '[' : ',', i,
                      DESCRIPTION_BYTES, i);
    }
    buffer_append_byte(&rows, ']');
    write_table(folder, "items", buffer_text(&rows));
    buffer_free(&rows);
    return folder;
}

static void keep_reply(void *owner, slice message) {
    cJSON **reply = owner;
    failure why;
    cJSON *parsed = json_parse(message, JSON_DEPTH_MAX, &why);
    if (*reply == NULL && json_member(parsed, "id") != NULL) {
        *reply = parsed;
    } else {
        cJSON_Delete(parsed);
    }
}

// The process ends soon enough for nothing in it to be freed.
static const cJSON *ask(wire *connection, const char *request) {
    cJSON *reply = NULL;
    wire_send(connection, slice_of(request));
    while (reply == NULL) {
        wire_read(connection, keep_reply, &reply);
    }
    return reply;
}

static const cJSON *ask_ok(wire *connection, const char *request) {
    const cJSON *reply = ask(connection, request);
    if (json_member(reply, "code") != NULL) {
        bench_fail("%s was refused: %s", request, json_string_or(reply, "message", ""));
    }
    return reply;
}

static wire connect_as(size_t index, int port) {
    return wire_open_from((wire_origin){.address = 2 + (uint32_t)(index / PLAYERS_PER_ADDRESS)},
                          port);
}

// Starts a battle as a new player, who then drops and so leaves it to the AI. Returns its id.
static const char *abandon(const char *stage, int port) {
    wire player = wire_open(port, WIRE_LINES, NULL);
    ask_ok(&player, LOGIN);
    const cJSON *started =
        ask_ok(&player,
               memory_format("{\"type\":\"battle_start_send\",\"id\":2,\"stage\":\"%s\"}", stage));
    wire_close(&player);
    return json_string_or(started, "battle", "");
}

static void write_replay_request(buffer *out, int port) {
    static const double poll_seconds = 0.1;
    wire reader = wire_open(port, WIRE_LINES, NULL);
    ask_ok(&reader, LOGIN);
    buffer_format(out, "{\"type\":\"replay_get\",\"id\":2,\"limit\":1,\"battle\":\"%s\"}",
                  abandon("training", port));
    while (strcmp(json_string_or(ask(&reader, buffer_text(out)), "code", ""), "in_battle") == 0) {
        sleep_seconds(poll_seconds);
    }
    ask_ok(&reader, buffer_text(out));
}

static void write_catalog_burst(buffer *out, int port) {
    (void)port;
    buffer_append_text(out, "{\"type\":\"profile_set\",\"portrait\":\"fox\"}");
    for (int i = 0; i < CATALOG_BURST; i++) {
        buffer_append_text(out, "\n" CATALOG_GET);
    }
}

static void write_chat(buffer *out, int port) {
    (void)port;
    buffer_append_text(out, "{\"type\":\"chat_send\",\"channel\":\"world\",\"text\":\"");
    for (int i = 0; i < CHAT_CHARACTERS; i++) {
        buffer_append_text(out, "战");
    }
    buffer_append_text(out, "\"}");
}

static void note_result(void *owner, slice message) {
    static const char result[] = "{\"type\":\"battle_turn_result\"";
    *(bool *)owner |=
        message.length > strlen(result) && memcmp(message.data, result, strlen(result)) == 0;
}

// The AI makes this load, once it has taken over. All that is left to send is a sign of life.
static void abandon_battles(buffer *out, int port) {
    wire spectator = wire_open(port, WIRE_LINES, NULL);
    ask_ok(&spectator, LOGIN);
    const char *last = NULL;
    for (int i = 0; i < AI_BATTLES; i++) {
        last = abandon("horde", port);
    }

    ask_ok(&spectator,
           memory_format("{\"type\":\"battle_watch\",\"id\":2,\"battle\":\"%s\"}", last));
    for (bool has_begun = false; !has_begun;) {
        wire_read(&spectator, note_result, &has_begun);
    }
    wire_close(&spectator);
    buffer_append_text(out, "{\"type\":\"ping\"}");
}

static void ask_for_next_page(void *owner, slice message) {
    static const char mark[] = "\"next\":\"";
    member *self = owner;
    const char *end = message.data + message.length;
    const char *next = memmem(message.data, message.length, mark, strlen(mark));

    if (next != NULL) {
        next += strlen(mark);
        char *request = memory_format("{\"type\":\"catalog_get\",\"id\":2,\"after\":\"%.*s",
                                      (int)(end - next), next);
        wire_send(&self->connection, slice_of(request));
        free(request);
    } else if (memmem(message.data, message.length, "\"token\":", strlen("\"token\":")) == NULL) {
        self->done = true;
    }
}

// A member who is cut off, as a slow reader, drops out. Returns how many have finished just now.
static size_t read_members(int poller, nuisance_kind kind) {
    struct epoll_event events[EVENTS_MAX];
    int count = epoll_wait(poller, events, EVENTS_MAX, 1);
    size_t finished = 0;

    for (int i = 0; i < count; i++) {
        member *reader = events[i].data.ptr;
        if (kind == NUISANCE_LOGINS) {
            wire_read(&reader->connection, ask_for_next_page, reader);
        } else {
            static char unused[DISCARDED_BYTES_MAX];
            reader->done = recv(reader->connection.socket, unused, sizeof unused, MSG_TRUNC) <= 0;
        }
        if (reader->done) {
            epoll_ctl(poller, EPOLL_CTL_DEL, reader->connection.socket, NULL);
            finished++;
        }
    }
    return finished;
}

static member *gather(nuisance_kind kind, size_t players, int port, int poller) {
    member *members = memory_new(players, sizeof *members);
    for (size_t i = 0; i < players; i++) {
        wire *connection = &members[i].connection;
        *connection = connect_as(i, port);
        epoll_ctl(poller, EPOLL_CTL_ADD, connection->socket,
                  &(struct epoll_event){.events = EPOLLIN, .data.ptr = &members[i]});
        if (kind != NUISANCE_LOGINS) {
            ask_ok(connection, LOGIN);
        }
    }
    return members;
}

static void write_login_and_catalog(buffer *out, int port) {
    (void)port;
    buffer_append_text(out, LOGIN "\n" CATALOG_GET);
}

static void play(nuisance_kind kind, int port, int signs) {
    static const script scripts[] = {
        [NUISANCE_REPLAYS] = {250, 0.055, false, write_replay_request},
        [NUISANCE_CATALOG] = {200, 2, true, write_catalog_burst},
        [NUISANCE_LOGINS] = {1000, 3600, true, write_login_and_catalog},
        [NUISANCE_CHAT] = {250, 1, false, write_chat},
        [NUISANCE_BATTLES] = {1, 10, false, abandon_battles},
    };
    const script *plan = &scripts[kind];
    buffer requests = {0};
    plan->prepare(&requests, port);
    buffer_append_byte(&requests, '\n');

    int poller = epoll_create1(EPOLL_CLOEXEC);
    member *members = gather(kind, plan->players, port, poller);
    double began = clock_seconds(CLOCK_MONOTONIC);
    for (size_t i = 0; i < plan->players; i++) {
        members[i].due =
            began + (plan->in_step ? 0 : plan->period * (double)i / (double)plan->players);
    }
    if (write(signs, "", 1) != 1) {
        return;
    }

    for (size_t finished = 0; finished < plan->players; finished += read_members(poller, kind)) {
        double now = clock_seconds(CLOCK_MONOTONIC);
        for (member *next = members; next < members + plan->players; next++) {
            if (!next->done && next->due <= now) {
                next->due = now + plan->period;
                (void)send(next->connection.socket, requests.data, requests.length, MSG_NOSIGNAL);
            }
        }
    }
}

nuisance nuisance_start(nuisance_kind kind, int port) {
    int signs[2];
    pid_t pid = pipe2(signs, O_CLOEXEC) == 0 ? fork() : -1;
    if (pid == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        setpriority(PRIO_PROCESS, 0, NICENESS);
        play(kind, port, signs[1]);
        _Exit(EXIT_SUCCESS);
    }

    char sign = 0;
    if (pid < 0 || close(signs[1]) != 0 || read(signs[0], &sign, 1) != 1) {
        bench_fail("The load did not begin.");
    }
    return (nuisance){pid, signs[0]};
}

bool nuisance_is_over(const nuisance *self) {
    return poll(&(struct pollfd){.fd = self->signs, .events = POLLIN}, 1, 0) > 0;
}

void nuisance_stop(nuisance *self) {
    int status = 0;
    kill(self->pid, SIGKILL);
    waitpid(self->pid, &status, 0);
    close(self->signs);
    if (WIFEXITED(status) ? WEXITSTATUS(status) != EXIT_SUCCESS : WTERMSIG(status) != SIGKILL) {
        bench_fail("The load broke off.");
    }
}
