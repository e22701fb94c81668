// CPU per turn, of two servers that take the same load in turn. A machine's speed drifts, so only
// the ratio within a round means much.

#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/json_write.h"
#include "base/memory.h"
#include "base/text.h"
#include "content/content.h"
#include "tests/bench/figures.h"
#include "tests/bench/load.h"
#include "tests/bench/server.h"

enum {
    WARM_ROUNDS = 2,
    SCALE = 10,
    CHURN_BATTLES_MIN = 3, // For each party.
    HISTORY_ROUNDS = 3,    // That each generation of players adds to the history.
    PACED_SHARE = 3,       // Of the players, since a server is not meant to run full.
    PACED_ROUND_SECONDS = 4,
    MICROSECONDS = 1000000,
    PERCENT = 100,
    BYTES_APART_PERCENT_MAX =
        10, // A rival repeats one party, whose battles are not quite the mean.
};

// A party waits while the other server is measured, and is gone as soon as it disconnects.
#define PATIENT_FLAGS "--turn-timeout", "1h", "--idle-timeout", "1h", "--reconnect-window", "1ms"

static const char colyseus_script[] = BENCH_SOURCE_FOLDER "/colyseus.js";

typedef struct contender {
    server host; // Of a rival, only the process.
    load *players;
    int64_t turns;       // For each party in a round, if not as many as the settings say.
    bool json;           // Its players do not ask for the compact encoding.
    bool paced;          // They think, and a round lasts a time instead.
    bool own_bytes;      // It need not send as many as the other.
    const char *cpu_key; // These three are optional.
    const char *bytes_key;
    const char *percent_key;
    cJSON *rooms;
    double battles;
    double battles_min;
    double turns_played;
    double bytes_sent;
} contender;

static double play_round(contender *self, const bench_settings *settings, bool counts) {
    int64_t turns = self->turns > 0 ? self->turns : settings->turns;
    double before = process_cpu_seconds(&self->host.child);
    load_totals totals = self->paced ? load_play_paced(self->players, PACED_ROUND_SECONDS)
                                     : load_play(self->players, turns);
    double seconds = process_cpu_seconds(&self->host.child) - before;
    double cpu_us = seconds * MICROSECONDS / totals.turns;

    self->battles += totals.battles;
    if (counts) {
        self->turns_played += totals.turns;
        self->bytes_sent += totals.bytes_received;
    }
    if (counts && self->cpu_key != NULL) {
        figures_add(self->cpu_key, cpu_us);
        figures_add(self->bytes_key, totals.bytes_received / totals.turns);
    }
    if (counts && self->percent_key != NULL) {
        figures_add(self->percent_key, seconds * PERCENT / PACED_ROUND_SECONDS);
    }
    return cpu_us;
}

static void check_equal_work(const char *key, const contender *above, const contender *below) {
    double first = above->bytes_sent / above->turns_played;
    double second = below->bytes_sent / below->turns_played;
    if (fabs(first - second) * PERCENT > BYTES_APART_PERCENT_MAX * first) {
        bench_fail("%s would compare %.0f bytes a turn with %.0f.", key, first, second);
    }
}

// They take turns at going first.
static void compare(const char *key, contender *above, contender *below,
                    const bench_settings *settings) {
    for (int64_t round = -WARM_ROUNDS; round < settings->rounds; round++) {
        bool swapped = round % 2 != 0;
        double first = play_round(swapped ? below : above, settings, round >= 0);
        double second = play_round(swapped ? above : below, settings, round >= 0);
        if (round >= 0) {
            figures_add(key, swapped ? second / first : first / second);
        }
    }
    if (!above->own_bytes) {
        check_equal_work(key, above, below);
    }
}

static void gather(contender *self, load_dialect dialect, int64_t parties, const char *stage) {
    self->players = load_gather((load_plan){
        .dialect = dialect,
        .port = dialect == LOAD_WEBSOCKET ? self->host.web_port : self->host.tcp_port,
        .parties = (size_t)parties,
        .stage = stage,
        .json = self->json,
        .rooms = self->rooms,
    });
}

static double end_turnstone(contender *self) {
    return server_end(&self->host, self->players);
}

static void end_rival(contender *self) {
    process_stop(&self->host.child, SIGKILL);
    load_free(self->players);
    cJSON_Delete(self->rooms);
}

static void write_file(const char *path, slice bytes) {
    failure why;
    if (!file_write(path, bytes, S_IRUSR | S_IWUSR, &why)) {
        bench_fail("%s", why.message);
    }
}

// Has one party play all that each will in the comparison, for a rival to repeat. Returns the path.
static char *record_tape(const server *host, const char *stage, bool json,
                         const bench_settings *settings) {
    buffer tape = {0};
    json_array(&tape, NULL);
    load *party = load_gather((load_plan){LOAD_TCP, host->tcp_port, .parties = 1, .stage = stage,
                                          .json = json, .tape = &tape});
    load_play(party, (WARM_ROUNDS + settings->rounds) * settings->turns);
    load_free(party);
    json_array_end(&tape);

    char *path = bench_path("tape");
    write_file(path, buffer_slice(&tape));
    buffer_free(&tape);
    return path;
}

static void compare_with_floor(const char *key, const char *stage, contender ours, contender floor,
                               const bench_settings *settings) {
    server_start(&ours.host, settings, ARGUMENTS(PATIENT_FLAGS));
    char *tape = record_tape(&ours.host, stage, ours.json, settings);
    floor.host.child =
        process_start(PROCESS_SERVER_CORE, ARGUMENTS(BENCH_BUILD_FOLDER "/bench_floor"),
                      ARGUMENTS(tape), STDERR_FILENO);
    floor.host.tcp_port = server_port_in(process_read_line(&floor.host.child), " tcp=");
    free(tape);

    gather(&ours, LOAD_TCP, settings->parties, stage);
    gather(&floor, LOAD_FLOOR, settings->parties, stage);
    compare(key, &ours, &floor, settings);
    if (ours.battles < ours.battles_min) {
        bench_fail("Too few battles ended to measure %s. Play more --turns or --rounds.", key);
    }
    end_turnstone(&ours);
    end_rival(&floor);
}

void measure_turns(const bench_settings *settings) {
    compare_with_floor("turn_cpu_over_floor", "training",
                       (contender){.cpu_key = "turn_cpu_us", .bytes_key = "turn_bytes"},
                       (contender){.cpu_key = "turn_floor_cpu_us", .bytes_key = "turn_floor_bytes"},
                       settings);
}

void measure_churn(const bench_settings *settings) {
    compare_with_floor(
        "churn_cpu_over_floor", "forest",
        (contender){.cpu_key = "churn_cpu_us",
                    .bytes_key = "churn_bytes",
                    .battles_min = CHURN_BATTLES_MIN * (double)settings->parties},
        (contender){.cpu_key = "churn_floor_cpu_us", .bytes_key = "churn_floor_bytes"}, settings);
}

void measure_json_turns(const bench_settings *settings) {
    compare_with_floor(
        "json_cpu_over_floor", "training",
        (contender){.json = true, .cpu_key = "json_cpu_us", .bytes_key = "json_bytes"},
        (contender){0}, settings);
}

// The tape is of players who do not think, so the floor is spared what tells a party who is ready.
void measure_paced(const bench_settings *settings) {
    bench_settings paced = *settings;
    paced.parties = (settings->players / BENCH_SEATS - 1) / PACED_SHARE + 1;
    paced.rounds = settings->rounds / 3 + 1;
    compare_with_floor("paced_cpu_over_floor", "forest",
                       (contender){.paced = true,
                                   .own_bytes = true,
                                   .cpu_key = "paced_cpu_us",
                                   .bytes_key = "paced_bytes",
                                   .percent_key = "paced_cpu_percent"},
                       (contender){.paced = true,
                                   .cpu_key = "paced_floor_cpu_us",
                                   .bytes_key = "paced_floor_bytes"},
                       &paced);
}

// A build that lacks the compact encoding answers in JSON.
static void compare_builds(const char *key, const char *stage, bool json,
                           const bench_settings *settings) {
    bench_settings others = *settings;
    others.program = settings->against;
    contender ours = {.json = json, .own_bytes = !json};
    contender other = {.json = json};
    server_start(&ours.host, settings, ARGUMENTS(PATIENT_FLAGS));
    server_start(&other.host, &others, ARGUMENTS(PATIENT_FLAGS));

    gather(&ours, LOAD_TCP, settings->parties, stage);
    gather(&other, LOAD_TCP, settings->parties, stage);
    compare(key, &ours, &other, settings);
    end_turnstone(&ours);
    end_turnstone(&other);
}

void measure_against(const bench_settings *settings) {
    compare_builds("turn_cpu_over_other", "training", false, settings);
    compare_builds("churn_cpu_over_other", "forest", false, settings);
}

void measure_json_against(const bench_settings *settings) {
    compare_builds("json_turn_cpu_over_other", "training", true, settings);
    compare_builds("json_churn_cpu_over_other", "forest", true, settings);
}

void measure_colyseus(const bench_settings *settings) {
    contender ours = {.cpu_key = "websocket_cpu_us", .bytes_key = "websocket_bytes"};
    contender rival = {
        .cpu_key = "colyseus_cpu_us", .bytes_key = "colyseus_bytes", .own_bytes = true};
    server_start(&ours.host, settings, ARGUMENTS(PATIENT_FLAGS));
    char *tape = record_tape(&ours.host, "training", true, settings);
    char *rooms = memory_format("%d", (int)settings->parties);

    rival.host.child =
        process_start(PROCESS_SERVER_CORE, ARGUMENTS("env", "NODE_ENV=production"),
                      ARGUMENTS("node", colyseus_script, tape, rooms), STDERR_FILENO);
    rival.rooms = process_read_json(&rival.host.child);
    rival.host.tcp_port = (int)json_integer_or(rival.rooms, "port", 0);
    free(rooms);
    free(tape);

    gather(&rival, LOAD_COLYSEUS, settings->parties, "training");
    gather(&ours, LOAD_WEBSOCKET, settings->parties, "training");
    compare("colyseus_over_ours", &rival, &ours, settings);
    end_turnstone(&ours);
    end_rival(&rival);
}

static void compare_sizes(const char *key, contender *large, contender *small,
                          const bench_settings *settings) {
    bench_settings fewer = *settings;
    fewer.rounds = settings->rounds / 2 + 1;
    compare(key, large, small, &fewer);
    end_turnstone(small);
}

void measure_players(const bench_settings *settings) {
    // Both play the same number of turns in a round.
    contender large = {.turns = 2};
    contender small = {.turns = 2 * SCALE};
    int64_t parties = (settings->players / BENCH_SEATS + SCALE - 1) / SCALE;

    server_start(&large.host, settings, ARGUMENTS(PATIENT_FLAGS));
    server_start(&small.host, settings, ARGUMENTS(PATIENT_FLAGS));
    gather(&large, LOAD_TCP, parties * SCALE, "training");
    gather(&small, LOAD_TCP, parties, "training");
    compare_sizes("cpu_at_10x_players", &large, &small, settings);
    end_turnstone(&large);
}

// Each generation is new players, since veterans win sooner. The last is left to be measured.
// The AI finishes the battles that the others leave, so those are stored too.
static void make_history(contender *self, int generations, const bench_settings *settings) {
    server_start(&self->host, settings, ARGUMENTS(PATIENT_FLAGS));
    for (int i = 0; i < generations; i++) {
        gather(self, LOAD_TCP, settings->parties, "forest");
        self->battles += load_play(self->players, HISTORY_ROUNDS * settings->turns).battles_begun;
        load_free(self->players);
    }
    gather(self, LOAD_TCP, settings->parties, "forest");
}

void measure_history(const bench_settings *settings) {
    contender large = {0};
    contender small = {0};
    make_history(&large, SCALE, settings);
    make_history(&small, 1, settings);
    compare_sizes("cpu_at_10x_history", &large, &small, settings);
    figures_add("stored_bytes_per_battle", end_turnstone(&large) / large.battles);
}

// These grow with a game. The others, such as its stats and its levels, say what kind it is.
static bool grows(const char *file) {
    static const char *const files[] = {
        "effects.json",     "fields.json",    "items.json",  "modifiers.json",
        "projectiles.json", "selectors.json", "skills.json", "stages.json",
        "statuses.json",    "triggers.json",  "units.json",  "waves.json",
    };
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        if (text_equal(files[i], file)) {
            return true;
        }
    }
    return false;
}

static void rename_in_copy(cJSON *row, const char *key, int copy) {
    if (json_string_or(row, key, NULL) != NULL) {
        char *id = memory_format("%s_copy%d", json_string_or(row, key, ""), copy);
        cJSON_ReplaceItemInObject(row, key, cJSON_CreateString(id));
        free(id);
    }
}

// The copies go first, so that nothing which searches in order finds the real rows early.
static char *multiply_rows(const file_entry *table) {
    failure why;
    cJSON *rows = json_parse((slice){table->data, table->length}, JSON_DEPTH_MAX, &why);
    cJSON *all = cJSON_CreateArray();

    for (int copy = grows(table->name) ? SCALE - 1 : 0; copy >= 0; copy--) {
        const cJSON *row = NULL;
        cJSON_ArrayForEach (row, rows) {
            cJSON *added = cJSON_Duplicate(row, true);
            if (copy > 0) {
                rename_in_copy(added, "id", copy);
                rename_in_copy(added, "skill", copy); // No two items may share one.
            }
            cJSON_AddItemToArray(all, added);
        }
    }

    char *text = cJSON_PrintUnformatted(all);
    cJSON_Delete(all);
    cJSON_Delete(rows);
    return text;
}

void measure_rows(const bench_settings *settings) {
    char *folder = bench_path("tables");
    mkdir(folder, S_IRWXU);
    for (size_t i = 0; i < content_sample.count; i++) {
        char *path = memory_format("%s/%s", folder, content_sample.files[i].name);
        char *text = multiply_rows(&content_sample.files[i]);
        write_file(path, slice_of(text));
        cJSON_free(text);
        free(path);
    }

    contender large = {0};
    contender small = {0};
    server_start(&large.host, settings, ARGUMENTS(PATIENT_FLAGS, "--content", folder));
    server_start(&small.host, settings, ARGUMENTS(PATIENT_FLAGS));
    gather(&large, LOAD_TCP, settings->parties, "forest");
    gather(&small, LOAD_TCP, settings->parties, "forest");
    compare_sizes("cpu_at_10x_rows", &large, &small, settings);
    end_turnstone(&large);
    free(folder);
}
