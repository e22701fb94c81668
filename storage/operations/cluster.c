#include "storage/operations/cluster.h"

#include <stdlib.h>

#include "storage/operations/battles/shared.h"
#include "storage/operations/common/fragments.h"
#include "storage/operations/players/shared.h"
#include "storage/operations/social/shared.h"

// A handover's arguments, which its players follow.
enum {
    HANDOVER_TRANSFER,
    HANDOVER_NODE,
    HANDOVER_PARTY,
    HANDOVER_LETTER,
    HANDOVER_PLAYERS,
};

// Arguments: this node's addresses, whether it is open, and its players.
static const void *survey(sql *db, const sql_value *arguments) {
    sql_run(db,
            "UPDATE nodes SET tcp = ?1, web = ?2, open = ?3 <> 0, players = ?4 "
            "WHERE id = this_node()",
            arguments);

    sql_list list = {0};
    sql_rows *rows = sql_query(db,
                               "SELECT id, tcp, web, open, players, heir IS NOT NULL, heir, "
                               "floor(100 * extract(epoch FROM clock_timestamp() - renewed_at) / "
                               "extract(epoch FROM lease)), schema_version FROM nodes ORDER BY id",
                               NULL);
    while (sql_next(rows)) {
        *(storage_peer *)sql_list_add(db, &list, sizeof(storage_peer)) = (storage_peer){
            .node = sql_get_integer(rows, 0),
            .tcp = sql_get_text(rows, 1),
            .web = sql_get_text(rows, 2),
            .open = sql_get_integer(rows, 3) != 0,
            .players = sql_get_integer(rows, 4),
            .resigned = sql_get_integer(rows, 5) != 0,
            .successor = sql_get_integer(rows, 6),
            .lease_used_percent = sql_get_integer(rows, 7),
            .schema = sql_get_integer(rows, 8),
        };
    }

    rows = sql_query(db, "SELECT hash FROM packs ORDER BY served DESC LIMIT 1", NULL);
    storage_peers peers = {list.entries, list.count, sql_next(rows) ? sql_get_text(rows, 0) : NULL};
    return arena_copy(sql_pool(db), &peers, sizeof peers);
}

void storage_peers_survey(storage_batch *batch, const storage_peer *self,
                          storage_callback callback) {
    sql_queue_change(batch, survey,
                     SQL_VALUES(sql_text(self->tcp), sql_text(self->web), sql_integer(self->open),
                                sql_integer(self->players)),
                     callback);
}

static const void *is_running(sql *db, const sql_value *arguments) {
    bool running = sql_query_integer(db, "SELECT 1 FROM nodes WHERE heir IS NULL", arguments) == 1;
    return arena_copy(sql_pool(db), &running, sizeof running);
}

void storage_cluster_is_running(storage_batch *batch, storage_callback callback) {
    sql_queue_read(batch, is_running, NULL, callback);
}

void storage_node_resign(storage_batch *batch, int64_t successor) {
    sql_queue_write(batch, "UPDATE nodes SET heir = ?1, open = false WHERE id = this_node()",
                    SQL_VALUES(sql_integer(successor)));
}

// Arguments: the transfer and the stamp.
static const void *take_transfer(sql *db, const sql_value *arguments) {
    storage_transfer *transfer = arena_new(sql_pool(db), 1, sizeof *transfer);
    sql_list accounts = accounts_read_transfer(db, arguments);
    transfer->accounts = accounts.entries;
    transfer->account_count = accounts.count;
    transfer->parties = parties_read_transfer(db, arguments);
    transfer->battles = battles_read_transfer(db, arguments);

    sql_run(db, "UPDATE parties SET parcel = NULL WHERE" IN_TRANSFER, arguments);
    sql_run(db, "UPDATE live_battles SET parcel = NULL WHERE" IN_TRANSFER, arguments);

    sql_list residents = {0};
    SQL_EACH (rows, db,
              "UPDATE residents SET parcel = NULL, luggage = NULL, stamp = ?2 FROM (SELECT "
              "player AS owner, luggage AS brought FROM residents WHERE" IN_TRANSFER ") earlier "
              "WHERE player = owner RETURNING player, online, zone, brought",
              arguments) {
        *(storage_arrival *)sql_list_add(db, &residents, sizeof(storage_arrival)) =
            (storage_arrival){sql_get_text(rows, 0), sql_get_integer(rows, 1) != 0,
                              sql_get_text(rows, 2), sql_get_bytes(rows, 3)};
    }
    transfer->residents = residents.entries;
    transfer->resident_count = residents.count;
    return transfer;
}

void storage_transfer_take(storage_batch *batch, const char *transfer, int64_t stamp,
                           storage_callback callback) {
    sql_queue_change(batch, take_transfer, SQL_VALUES(sql_text(transfer), sql_integer(stamp)),
                     callback);
}

// Arguments: the transfer, the stamp and the node. A row that is locked is left for the next
// survey: its node is in a transaction that is now being ended, or another node is adopting it.
static const void *adopt(sql *db, const sql_value *arguments) {
    const sql_value *node = arguments + 2;
    sql_run(db, "SELECT disconnect_lapsed_nodes()", NULL);
    if (sql_query_integer(db,
                          "DELETE FROM nodes WHERE id = (SELECT id FROM nodes WHERE id = ?1 AND "
                          "(heir IS NOT NULL OR renewed_at + lease < clock_timestamp() AND "
                          "id IN (SELECT id FROM lapsed_nodes)) "
                          "FOR UPDATE SKIP LOCKED) RETURNING 1",
                          node) == 0) {
        return NULL;
    }

    const sql_value *move = SQL_VALUES(arguments[0], *node);
    sql_run(db, "UPDATE residents SET node = this_node(), parcel = ?1 WHERE node = ?2", move);
    sql_run(db, "UPDATE parties SET node = this_node(), parcel = ?1 WHERE node = ?2", move);
    sql_run(db, "UPDATE live_battles SET node = this_node(), parcel = ?1 WHERE node = ?2", move);
    sql_run(db, "DELETE FROM mail WHERE node NOT IN (SELECT id FROM nodes)", NULL);
    return take_transfer(db, arguments);
}

void storage_node_adopt(storage_batch *batch, int64_t node, const char *transfer, int64_t stamp,
                        storage_callback callback) {
    sql_queue_change(batch, adopt,
                     SQL_VALUES(sql_text(transfer), sql_integer(stamp), sql_integer(node)),
                     callback);
}

// A storage_home, from a row's `node` and `parcel`. The reader's last survey may be older than a
// resignation, and a player who was sent back to the node that has just stopped would be stranded.
#define SELECT_HOME                                                                                \
    "SELECT node, parcel IS NOT NULL OR node IN (SELECT id FROM nodes WHERE heir IS NOT NULL)"

static const void *read_home(sql *db, const char *statement, const sql_value *arguments) {
    storage_home *home = arena_new(sql_pool(db), 1, sizeof *home);
    sql_rows *rows = sql_query(db, statement, arguments);
    if (sql_next(rows)) {
        *home = (storage_home){sql_get_integer(rows, 0), sql_get_integer(rows, 1) != 0};
    }
    return home;
}

// It looks before it inserts, since a conflict would wait for the commit of the player's home.
static const void *claim(sql *db, const sql_value *arguments) {
    return read_home(
        db,
        "WITH found AS (SELECT node, parcel FROM residents WHERE player = ?1), "
        "stamped AS (UPDATE residents SET stamp = ?2 WHERE player = ?1 "
        "AND node = this_node() AND parcel IS NULL), "
        "added AS (INSERT INTO residents (player, stamp) SELECT ?1, ?2 WHERE NOT "
        "EXISTS (SELECT FROM found) ON CONFLICT DO NOTHING RETURNING node, parcel) " SELECT_HOME
        " FROM (TABLE found UNION TABLE added) homes",
        arguments);
}

void storage_home_claim(storage_batch *batch, const char *player, int64_t stamp,
                        storage_callback callback) {
    sql_queue_change(batch, claim, SQL_VALUES(sql_text(player), sql_integer(stamp)), callback);
}

static const void *locate_player(sql *db, const sql_value *id) {
    return read_home(db, SELECT_HOME " FROM residents WHERE player = ?1", id);
}

void storage_home_of_player(storage_batch *batch, const char *player, storage_callback callback) {
    sql_queue_read(batch, locate_player, SQL_VALUES(sql_text(player)), callback);
}

static const void *locate_battle(sql *db, const sql_value *id) {
    return read_home(db, SELECT_HOME " FROM live_battles WHERE id = ?1", id);
}

void storage_home_of_battle(storage_batch *batch, const char *battle, storage_callback callback) {
    sql_queue_read(batch, locate_battle, SQL_VALUES(sql_text(battle)), callback);
}

void storage_home_add(storage_batch *batch, const char *player, int64_t stamp) {
    sql_queue_write(batch, "INSERT INTO residents (player, stamp) VALUES (?1, ?2)",
                    SQL_VALUES(sql_text(player), sql_integer(stamp)));
}

void storage_home_release(storage_batch *batch, const char *player, int64_t stamp) {
    sql_queue_write(batch,
                    "DELETE FROM residents WHERE player = ?1 AND stamp = ?2 "
                    "AND node = this_node() AND parcel IS NULL",
                    SQL_VALUES(sql_text(player), sql_integer(stamp)));
}

void storage_presence_set(storage_batch *batch, const storage_presence *presence) {
    sql_queue_write(batch,
                    "UPDATE residents SET online = ?2 <> 0, zone = ?3, battle = ?4, "
                    "watchable = ?5 <> 0, in_party = ?6 <> 0 WHERE player = ?1",
                    SQL_VALUES(sql_text(presence->player), sql_integer(presence->online),
                               sql_text(presence->zone), sql_text(presence->battle),
                               sql_integer(presence->watchable), sql_integer(presence->in_party)));
}

void storage_transient_set(storage_batch *batch, const char *player, slice transient) {
    sql_queue_write(batch, "UPDATE residents SET luggage = ?2 WHERE player = ?1",
                    SQL_VALUES(sql_text(player), sql_slice(transient)));
}

// The lock keeps the node from being adopted until the transfer is there to be adopted with it.
static const void *send_transfer(sql *db, const sql_value *arguments) {
    sql_value transfer = arguments[HANDOVER_TRANSFER];
    sql_value node = sql_integer(sql_query_integer(
        db, "SELECT coalesce((SELECT id FROM nodes WHERE id = ?1 FOR KEY SHARE), this_node())",
        arguments + HANDOVER_NODE));

    for (const sql_value *id = arguments + HANDOVER_PLAYERS; id->type != SQL_END; id++) {
        sql_run(db, "UPDATE residents SET parcel = ?1, node = ?2 WHERE player = ?3",
                SQL_VALUES(transfer, node, *id));
    }
    sql_run(db, "UPDATE parties SET parcel = ?1, node = ?2 WHERE id = ?3",
            SQL_VALUES(transfer, node, arguments[HANDOVER_PARTY]));
    sql_run(db, "INSERT INTO mail (node, body) VALUES (?1, ?2)",
            SQL_VALUES(node, arguments[HANDOVER_LETTER]));
    return NULL;
}

void storage_transfer_send(storage_batch *batch, const storage_handover *handover) {
    sql_value *arguments =
        memory_new(HANDOVER_PLAYERS + handover->player_count + 1, sizeof *arguments);
    arguments[HANDOVER_TRANSFER] = sql_text(handover->transfer);
    arguments[HANDOVER_NODE] = sql_integer(handover->node);
    arguments[HANDOVER_PARTY] = sql_text(handover->party);
    arguments[HANDOVER_LETTER] = sql_slice(handover->letter);
    for (size_t i = 0; i < handover->player_count; i++) {
        arguments[HANDOVER_PLAYERS + i] = sql_text(handover->players[i]);
    }

    sql_queue_change(batch, send_transfer, arguments, (storage_callback){0});
    free(arguments);
}

void storage_mail_send(storage_batch *batch, int64_t node, slice body) {
    sql_queue_write(batch, "INSERT INTO mail (node, body) SELECT id, ?2 FROM nodes WHERE id = ?1",
                    SQL_VALUES(sql_integer(node), sql_slice(body)));
}

void storage_mail_send_to_all(storage_batch *batch, slice body) {
    sql_queue_write(batch,
                    "INSERT INTO mail (node, body) SELECT id, ?1 FROM nodes "
                    "WHERE id <> this_node() AND heir IS NULL",
                    SQL_VALUES(sql_slice(body)));
}

void storage_mail_send_to_player(storage_batch *batch, const char *player, slice body) {
    sql_queue_write(batch,
                    "INSERT INTO mail (node, body) SELECT node, ?2 FROM residents "
                    "WHERE player = ?1 AND online",
                    SQL_VALUES(sql_text(player), sql_slice(body)));
}

static const void *read_mail(sql *db, const sql_value *limit) {
    sql_list list = {0};
    SQL_EACH (rows, db,
              "SELECT id, sender, body FROM mail WHERE node = "
              "(SELECT this_node()) ORDER BY id LIMIT ?1",
              limit) {
        *(storage_letter *)sql_list_add(db, &list, sizeof(storage_letter)) = (storage_letter){
            sql_get_integer(rows, 0), sql_get_integer(rows, 1), sql_get_bytes(rows, 2)};
    }

    storage_letters letters = {list.entries, list.count};
    return arena_copy(sql_pool(db), &letters, sizeof letters);
}

void storage_mail_read(storage_batch *batch, int64_t limit, storage_callback callback) {
    sql_queue_read(batch, read_mail, SQL_VALUES(sql_integer(limit)), callback);
}

void storage_mail_delete(storage_batch *batch, int64_t letter) {
    sql_queue_write(batch, "DELETE FROM mail WHERE node = this_node() AND id = ?1",
                    SQL_VALUES(sql_integer(letter)));
}
