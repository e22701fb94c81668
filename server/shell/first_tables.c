#include "server/shell/first_tables.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/text.h"
#include "battle/import.h"
#include "server/shell/removals.h"
#include "storage/operations/cluster.h"

// A lone problem, such as a missing folder, is taken out of the report to be the whole message.
static bool blame_tables(buffer *report, failure *why) {
    size_t length = strcspn(buffer_text(report), "\n");
    if (length + 1 < report->length) {
        return failure_set(why, "cannot serve these tables");
    }

    failure_set(why, "--content: %.*s", (int)length, report->data);
    report->length = 0;
    return false;
}

static bool may_exist(storage_options database) {
    if (database.url != NULL) {
        return true;
    }

    char *path = memory_format("%s/" STORAGE_FILE_NAME, database.folder);
    bool exists = access(path, F_OK) == 0;
    free(path);
    return exists;
}

static void keep_flag(void *kept, const void *result) {
    *(bool *)kept = *(const bool *)result;
}

static bool find_cluster(storage *store, bool *running, failure *why) {
    if (storage_node(store) == 0) {
        return true;
    }

    storage_batch *batch = storage_batch_new();
    storage_cluster_is_running(batch, (storage_callback){keep_flag, running});
    return storage_run_through(store, batch, why);
}

// Replaces the folder's pack, if there is one. With no stored tables, nothing changes.
static bool take_stored(first_tables *chosen, failure *why) {
    buffer problems = {0};
    battle_pack *stored = game_load_served(chosen->store, &problems);
    bool sound = stored != NULL || problems.length == 0 ||
                 failure_set(why, "cannot load the tables that were served last: %.*s",
                             (int)strcspn(buffer_text(&problems), "\n"), buffer_text(&problems));
    buffer_free(&problems);
    if (stored == NULL) {
        return sound;
    }

    if (chosen->pack != NULL) {
        if (!text_equal(battle_pack_hash(chosen->pack), battle_pack_hash(stored))) {
            log_warn("serving the cluster's tables, %s, and not this node's own, %s; a reload here "
                     "would give those to every node",
                     battle_pack_hash(stored), battle_pack_hash(chosen->pack));
        }
        compiler_pack_free(chosen->pack);
    }
    chosen->pack = stored;
    chosen->stored = true;
    return true;
}

static bool choose(const game_source *source, first_tables *chosen, buffer *report, failure *why) {
    bool joining = false;
    if (!find_cluster(chosen->store, &joining, why) || (joining && !take_stored(chosen, why))) {
        return false;
    }

    if (!chosen->stored && chosen->pack != NULL &&
        !removals_check(source, chosen->pack, chosen->store, report)) {
        compiler_pack_free(chosen->pack);
        chosen->pack = NULL;
        chosen->folder_refused = true;
    }
    return chosen->pack != NULL || take_stored(chosen, why);
}

static bool blame_removals(storage_options database, failure *why) {
    return failure_set(why,
                       "these tables lack what the players in %s own; put it back, or choose "
                       "another database, or pass --allow-removals",
                       database.url != NULL ? "PostgreSQL" : database.folder);
}

bool first_tables_choose(const game_source *source, storage_options database, first_tables *chosen,
                         failure *why) {
    buffer report = {0};
    *chosen = (first_tables){.pack = game_compile(source, &report)};
    bool compiled = chosen->pack != NULL;
    chosen->folder_refused = !compiled;

    bool done = true;
    if (compiled || may_exist(database)) {
        chosen->store = storage_open(database, why);
        done = chosen->store != NULL && choose(source, chosen, &report, why);
    }
    if (done && chosen->pack == NULL) {
        done = compiled ? blame_removals(database, why) : blame_tables(&report, why);
    }

    if (!done) {
        (void)fputs(buffer_text(&report), stderr);
    } else if (chosen->folder_refused) {
        game_log_report(LOG_LEVEL_ERROR, buffer_text(&report));
        log_error("the tables are refused, so those that were served last stay in use; mend "
                  "them, and reload");
    } else {
        game_log_report(LOG_LEVEL_WARN, buffer_text(&report));
    }
    buffer_free(&report);

    if (!done) {
        compiler_pack_free(chosen->pack);
        chosen->pack = NULL;
    }
    return done;
}
