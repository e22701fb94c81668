#include "storage/operations/players/personal.h"

#include "base/json_write.h"

#define ROWS(members, from)                                                                        \
    SQL_EITHER("SELECT json_object(" members ") FROM " from,                                       \
               "SELECT json_build_object(" members ")::TEXT FROM " from)

// Columns as the arguments of those functions: FIRST(queue) AND(rating).
#define FIRST(column) "'" #column "', " #column
#define AND(column) ", " FIRST(column)

// A table whose column `player` says whose each row is.
#define BY_PLAYER(table, members)                                                                  \
    { table, "DELETE FROM " table " WHERE player = ?1", ROWS(members, table " WHERE player = ?1") }

// The same, where a row may also name them as the `other`. Such a row is not theirs to see.
#define BY_EITHER(table, members)                                                                  \
    {                                                                                              \
        table, "DELETE FROM " table " WHERE player = ?1 OR other = ?1",                            \
            ROWS(members, table " WHERE player = ?1")                                              \
    }

// clang-format off
const personal_table personal_tables[] = {
    {"players", "DELETE FROM players WHERE id = ?1",
     ROWS(FIRST(id) AND(name) AND(portrait) AND(level) AND(lineup) AND(created_at),
          "players WHERE id = ?1")},
    BY_PLAYER("tokens", FIRST(expires_at)),
    BY_PLAYER("transfer_codes", FIRST(made_at) AND(used_at)),
    BY_PLAYER("links", FIRST(subject)),
    BY_PLAYER("instances", FIRST(id) AND(kind) AND(body) AND(reference)),
    BY_PLAYER("balances", FIRST(asset) AND(amount)),
    BY_PLAYER("variables", FIRST(name) AND(amount) AND(since)),
    BY_PLAYER("last_battles", FIRST(battle) AND(acknowledged)),
    BY_PLAYER("sanctions", "'kind', CASE kind WHEN 0 THEN 'mute' ELSE 'ban' END"
                           AND(reason) AND(made_at) ", 'ends_at', nullif(ends_at, 9223372036854775807)"),
    BY_EITHER("friends", FIRST(other)),
    BY_EITHER("blocks", FIRST(other)),
    BY_PLAYER("unwatched_players", FIRST(player)),
    BY_PLAYER("ratings", FIRST(queue) AND(season) AND(rating) AND(battles)),
    BY_PLAYER("standings", FIRST(queue) AND(season) AND(rating) AND(battles) AND(final_rank)),
    {"meetings", "DELETE FROM meetings WHERE player = ?1 OR other = ?1",
     ROWS(FIRST(player) AND(other) AND(queue) AND(battle) AND(rated_at),
          "meetings WHERE player = ?1 OR other = ?1")},
    BY_PLAYER("leavers", FIRST(left_at) AND(wait_ms)),
    BY_PLAYER("exchanges", FIRST(name) AND(result) AND(reference) AND(made_at)),

    // Whoever made a report is not told what came of it, nor its subject who made it.
    {"reports", "DELETE FROM reports WHERE player = ?1 OR reporter = ?1",
     ROWS(FIRST(player) AND(reason) AND(lines) AND(made_at),
          "(SELECT player, reason, '' AS lines, made_at FROM reports WHERE reporter = ?1 UNION ALL "
          "SELECT player, '', lines, made_at FROM reports WHERE player = ?1) AS theirs")},

    // These grow with a history. An export has the history itself, with what each battle paid.
    {"ledger", NULL,
     ROWS(FIRST(reference) AND(reason) AND(asset) AND(amount) AND(made_at),
          "(SELECT * FROM ledger WHERE" PERSONAL_ENTRIES "UNION ALL SELECT ledger.* FROM "
          "unlisted_battles JOIN ledger ON reference = battle AND ledger.player = ?1 "
          "WHERE unlisted_battles.player = ?1) AS entries ORDER BY made_at")},
    {"unlisted_battles", NULL, ROWS(FIRST(battle), "unlisted_battles WHERE player = ?1")},
    {.name = "history"},
    {.name = "battles"},
    {.name = "steps"},
    {.name = "results"},

    // These let go of a player by themselves: as they leave the party, as their record leaves a
    // node's memory, as a letter is read, as a season's ranking moves on, and as the deletion ends.
    {.name = "parties"},
    {.name = "residents"},
    {.name = "mail"},
    {.name = "ended_seasons"},
    {.name = "deletions"},
    {.name = "erasures"},
    {0},
};

// No user's text enters a snapshot, a battle's seats or a dictionary. An idempotency key has its
// request only as a digest.
const char *const impersonal_tables[] = {
    "battles_to_upgrade", "definitions", "dictionary_users", "dictionary_writers",
    "idempotency_keys", "live_battles", "nodes", "packs", "rating_counts", "results_start",
    "retired_tokens", "running_seasons", "season_rewards", "served_spans", "snapshots",
    "step_marks", "turnstone_schema",
    NULL,
};
// clang-format on

void personal_erase(sql *db, const char *player) {
    for (const personal_table *table = personal_tables; table->name != NULL; table++) {
        if (table->erase != NULL) {
            sql_run(db, table->erase, SQL_VALUES(sql_text(player)));
        }
    }
}

static const void *export_tables(sql *db, const sql_value *player) {
    if (sql_query_integer(db, "SELECT 1 FROM players WHERE id = ?1", player) == 0) {
        return NULL;
    }

    buffer out = {0};
    for (const personal_table *table = personal_tables; table->name != NULL; table++) {
        if (table->export != NULL) {
            json_array(&out, table->name);
            SQL_EACH (row, db, table->export, player) {
                json_raw(&out, NULL, sql_get_bytes(row, 0));
            }
            json_array_end(&out);
        }
    }

    const char *members = arena_string(sql_pool(db), buffer_text(&out));
    buffer_free(&out);
    return members;
}

void storage_personal_export(storage_batch *batch, const char *player, storage_callback callback) {
    sql_queue_read(batch, export_tables, SQL_VALUES(sql_text(player)), callback);
}
