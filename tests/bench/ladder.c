// What it costs the database to find a player's rank and neighbours, on a short and a long ladder.
#include <stdlib.h>
#include <time.h>

#include "storage/operations/ladders/ladders.h"
#include "storage/sql/sql.h"
#include "storage/storage.h"
#include "tests/bench/figures.h"

#define EACH_PLAYER                                                                                \
    "WITH RECURSIVE each (n) AS (VALUES (1) UNION ALL SELECT n + 1 FROM each WHERE n < ?1) "

enum {
    FEW = 10000,
    MANY = 1000000,
    RATINGS = 2000, // That both ladders spread over. A real one has fewer.
    ROUNDS = 7,
    READS = 200,
    PAGE = 20,
};

static void run(storage *store, storage_batch *batch) {
    failure why;
    if (!storage_run_through(store, batch, &why)) {
        bench_fail("The ladder's database failed: %s.", why.message);
    }
}

static storage *open_ladder(int64_t players) {
    failure why;
    char *folder = bench_path("ladder");
    storage *store = storage_open((storage_options){.folder = folder}, &why);
    free(folder);
    if (store == NULL) {
        bench_fail("Cannot make the ladder's database: %s.", why.message);
    }

    const sql_value *sizes = SQL_VALUES(sql_integer(players), sql_integer(RATINGS));
    storage_batch *batch = storage_batch_new();
    sql_queue_write(batch,
                    EACH_PLAYER
                    "INSERT INTO players (id, name, portrait, level, roster, created_at) "
                    "SELECT printf('%07d', n), 'Ann', '', 1, '', 0 FROM each",
                    sizes);
    sql_queue_write(batch,
                    EACH_PLAYER "INSERT INTO standings (player, queue, season, rating, battles, "
                                "hidden_until) SELECT printf('%07d', n), 'duel', 0, "
                                "(n - 1) * ?2 / ?1, 1, 0 FROM each",
                    sizes);
    run(store, batch);
    return store;
}

static void check_rank(void *wanted, const void *result) {
    const storage_ladder *ladder = result;
    if (ladder->own == NULL || ladder->own->rank != *(const int64_t *)wanted) {
        bench_fail("The ladder gave a wrong rank.");
    }
}

static double cpu_us(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

// The readers are in the lower half, where counting those above would cost the most.
static double time_reads(storage *store, int64_t players) {
    double start_us = cpu_us();
    for (int64_t i = 0; i < READS; i++) {
        int64_t place = i * (players / 2 / READS);
        int64_t tied = players / RATINGS;
        int64_t rank = players - (place / tied + 1) * tied + 1;
        char *viewer = memory_format("%07d", (int)place + 1);
        storage_ladder_query query = {"duel", .viewer = viewer, .scope = LADDER_AROUND,
                                      .limit = PAGE};
        storage_batch *batch = storage_batch_new();
        storage_ladder_load(batch, &query, (storage_callback){check_rank, &rank});
        run(store, batch);
        free(viewer);
    }
    return (cpu_us() - start_us) / READS;
}

void measure_ladder(const bench_settings *settings) {
    (void)settings;
    storage *few = open_ladder(FEW);
    storage *many = open_ladder(MANY);
    for (int round = 0; round < ROUNDS; round++) {
        bench_heed_interrupt();
        double few_us = time_reads(few, FEW);
        double many_us = time_reads(many, MANY);
        figures_add("rank_at_100x_players", many_us / few_us);
        figures_add("rank_cpu_us", many_us);
    }
    storage_close(few);
    storage_close(many);
}
