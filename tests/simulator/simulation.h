// One run: the real core and the real SQLite, with simulated players, backend, network,
// clock and disk.
#pragma once

#include <uthash.h>

#include "base/json_read.h"
#include "base/memory.h"
#include "protocol/compact/decoder.h"
#include "server/api/admin.h"
#include "server/core/parts.h"
#include "storage/storage.h"
#include "tests/simulator/dice.h"

#define BACKEND_TOKEN "the-token-of-a-backend"

enum {
    PEOPLE_MAX = 9,
    FICKLE_PEOPLE = 2, // Only the first few end friendships, so the others' must last.
    ID_SIZE = 65,
    HABITS_MAX = 64,
    FIGHTERS_MAX = 16,
};

// What must each happen at least once in a set of runs, lest the checks pass for want of trying.
// clang-format off
#define TALLIES(X) \
    X(commits) X(slow_commits) X(failed_commits) X(kills) X(power_losses) X(crashes_in_commits) \
    X(crashes_in_recovery) X(clean_stops) X(reloads) X(drops) X(duplicate_logins) X(party_syncs) \
    X(steps) X(resumptions) X(victories) X(aborts) X(matches) X(ratings) X(watched_steps) \
    X(friendships) X(replays_verified) X(idlers) X(leavers) X(unpaid_victories) X(rematches) \
    X(waits) X(pauses) X(clock_jumps) X(backend_battles) X(sweeps) X(grants) X(repeated_orders) \
    X(results_read) X(variables) X(exchanges) X(repeated_exchanges) X(deductions)
// clang-format on

typedef struct tallies {
#define TALLY_FIELD(name) int64_t name;
    TALLIES(TALLY_FIELD)
} tallies;

typedef struct simulation_options {
    const char *folder; // For the lock. The database is on the simulated disk.
    const char *token_file;
    bool trace;
    bool synchronous_normal;
} simulation_options;

typedef struct person {
    char id[ID_SIZE]; // These two are empty until a login has been answered.
    char token[ID_SIZE];
    struct connection *line; // The newest, or NULL.
    int64_t acts_at_ms;
    int64_t answers_at_ms;
    int64_t idles_until_ms; // They stay connected, and do nothing.
    int64_t farms_until_ms; // They seek matches, and give each up at once.

    // What they last heard of.
    cJSON *prompt;
    char inviter[ID_SIZE];
    char challenger[ID_SIZE];
    char battle[ID_SIZE];
} person;

typedef struct connection {
    struct connection *next;
    struct simulation *run;
    person *owner;
    session_id session;
    buffer in_flight; // Counted messages on their way to the server.
    int64_t arrives_at_ms;
    compact_decoder decoder;
    bool hangs_up; // Once all has arrived.
    bool closed;   // The core has yet to hear of it.

    // For the witness.
    int64_t requests;
    int64_t replies;
    int64_t trade; // The latest request that repeats an exchange known to be made.
    int64_t revision;
    char player[ID_SIZE];
    char battle[ID_SIZE];
    int64_t step;
    char party[ID_SIZE];
    char latest_battle[ID_SIZE];
    char opponent[ID_SIZE];           // In that, if it had two seats.
    uint64_t fighters[FIGHTERS_MAX];  // Digests of that battle's players' ids...
    uint64_t presences[FIGHTERS_MAX]; // ...and of their presence as last told.
    uint64_t own_units;               // A bit for each id that a prompt of that battle has named.
} connection;

// How often things go wrong in this run. Each seed has its own, and many are 0.
typedef struct climate {
    int people;
    int habits[HABITS_MAX]; // A weight for each thing that a person may do.
    int pause_ms;
    int latency_ms;
    int commit_ms;
    int slow_commit_percent;
    int commit_fault_percent;
    int mishap_every_ms;
    bool has_backend;
    bool clock_jumps; // Rules that go by the calendar are then not checked.
} climate;

typedef struct machine {
    core_settings settings;
    int edition;
    storage *store;
    struct core *core; // NULL while it is down.
    admin *api;
    int64_t boots_at_ms;
    int64_t polls_at_ms;   // At the latest.
    int64_t resumes_at_ms; // Until then the process is paused, as by SIGSTOP.
    int64_t paused_at_ms;  // On the game's clock; 0 once that has been checked.
    bool confirming;       // Inside core_batch_committed.
    bool serving;

    storage_batch *batch; // That is out.
    bool batch_has_run;
    int64_t batch_due_ms;

    // Digests of the parties, battles and their players' goods, as of the last batch that was
    // confirmed, and of the one after it. A restart must find one or the other.
    uint64_t confirmed;
    uint64_t in_doubt;
} machine;

typedef struct simulation {
    uint64_t seed;
    simulation_options options;
    dice luck;
    climate weather;
    bool calm; // Nothing more goes wrong, and nobody does anything new.
    int64_t now_ms;
    int64_t clock_error_ms; // How far ahead the wall clock is.

    machine server;
    person people[PEOPLE_MAX];
    connection *connections;

    struct backend *studio;
    struct trades *market;
    struct told *told;
    uint64_t transcript; // A digest of every message.
    tallies *totals;
    arena *pool;
} simulation;

// In run.c. Returns the run's transcript. If a check fails, it says why and exits with 1.
uint64_t simulation_run(uint64_t seed, simulation_options options, tallies *totals);
PRINTF_LIKE(2) void simulation_trace(const simulation *run, const char *format, ...);
PRINTF_LIKE(2) _Noreturn void simulation_fail(const simulation *run, const char *format, ...);

#define REQUIRE(run, condition, ...) ((condition) ? (void)0 : simulation_fail(run, __VA_ARGS__))

// FNV-1a.
static inline uint64_t digest_bytes(uint64_t digest, const void *bytes, size_t length) {
    for (size_t i = 0; i < length; i++) {
        digest = (digest ^ ((const uint8_t *)bytes)[i]) * UINT64_C(0x100000001b3);
    }
    return digest;
}

static inline uint64_t digest_text(uint64_t digest, const char *text) {
    return digest_bytes(digest, text, strlen(text) + 1);
}

static inline uint64_t digest_integer(uint64_t digest, int64_t value) {
    return digest_bytes(digest, &value, sizeof value);
}

// In machine.c: the server's process. Each `due` function says when its `act` next has work.
int64_t machine_due_ms(simulation *run);
void machine_act(simulation *run);
void machine_suffer_mishap(simulation *run);
void machine_crash(simulation *run, bool power_is_lost);

// In network.c. `network_platform` has the members of a core_platform that take a link.
extern const core_platform network_platform;
connection *network_connect(simulation *run, person *owner);
void network_send(connection *line, slice message);
void network_drop(connection *line);
int64_t network_due_ms(const simulation *run);
void network_act(simulation *run);

// Forgets every connection, and tells the core nothing.
void network_reset(simulation *run);

// In people.c.
void people_choose_habits(simulation *run);
int64_t people_due_ms(const simulation *run);
void people_act(simulation *run);
void people_hear(connection *line, const cJSON *message);

// In backend.c. At each start, the database must have every key that was answered.
void backend_begin(simulation *run);
int64_t backend_due_ms(const simulation *run);
void backend_act(simulation *run);
void backend_hear(net_exchange exchange, int status, slice text);
void backend_check_storage(simulation *run);
bool backend_has_read_all(const simulation *run);
void backend_end(simulation *run);

// In trades.c. The last is how many times the database says that the player has drawn a gem. It
// must have every exchange that was answered.
void trades_begin(simulation *run);
void trades_send(connection *line);
void trades_hear(connection *line, const cJSON *message);
int64_t trades_count(const simulation *run, const char *player);

// In seams.c: bugs that can be planted in the server, to show that the checks find them.
enum {
    BUG_NONE,
    BUG_TELLING_EARLY,
    BUG_PAYING_TWICE,
    BUG_UNCANCELLED_TIMER,
    BUG_FORGETTING_KEYS,
    BUG_FORGETTING_EXCHANGES,
    BUG_TRUSTING_THE_CLOCK,
    BUG_MISSING_PAUSES,
    BUG_LOSING_CATCHES,
};
extern const char *const bug_names[];
extern int planted_bug;

// In witness.c: hears all that the server says, and holds it to that.
void witness_begin(simulation *run);
void witness_hear(connection *line, const cJSON *message);
void witness_end(simulation *run);

// That the database has all that was told. `thorough` also compares each step's events.
void witness_check_storage(simulation *run, bool thorough);

// In audit.c: checks of the server's memory and database.

// Also checks that nobody is in two battles.
uint64_t audit_digest(const simulation *run);

// For when no batch is out or waiting: each reward has landed once, in memory and in the database.
void audit_wallets(const simulation *run);

// For when everyone has long gone.
bool audit_is_idle(const simulation *run);
void audit_finally(simulation *run);

// The first column of the first row, or NULL; it lasts as long as the run. The statement's
// parameters follow it, and end with NULL.
const char *audit_query(const simulation *run, const char *statement, ...);

// The table of results, with each one's JSON as `body`.
#define RESULTS "(SELECT battle, unpacked(packed_body) AS body FROM results) AS results"
