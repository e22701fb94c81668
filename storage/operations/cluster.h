// What the nodes of a cluster share: who they are, where each player lives, and their mail. These
// operations need PostgreSQL, and act as the node that runs them. The schema calls a transfer's id
// `parcel`, transient state `luggage`, and a successor `heir`.
#pragma once

#include "storage/operations/battles/battles.h"
#include "storage/operations/players/accounts.h"
#include "storage/operations/social/parties.h"

typedef struct storage_peer {
    int64_t node;
    const char *tcp; // Where clients reach it. Either may be empty.
    const char *web;
    bool open; // It takes players from other nodes.
    int64_t players;

    // Filled in by reads.
    int64_t lease_used_percent; // Since its last commit, by the database's clock.
    bool resigned;
    int64_t successor; // Its choice, if it has resigned; or 0.
    int64_t schema;    // Of its release. It can be adopted only by a node whose own is no lower.
} storage_peer;

typedef struct storage_peers {
    const storage_peer *entries; // By number, with this node among them.
    size_t count;
    const char *tables; // The hash of the pack that was served last; or NULL.
} storage_peers;

typedef struct storage_home {
    int64_t node;    // 0 for none.
    bool in_transit; // That node has yet to take them in, or has resigned.
} storage_home;

// What other nodes may know of a resident.
typedef struct storage_presence {
    const char *player;
    bool online;
    const char *zone; // These two may be NULL.
    const char *battle;
    bool watchable;
    bool in_party;
} storage_presence;

typedef struct storage_arrival {
    const char *player;
    bool online;
    const char *zone; // Or NULL.
    slice transient;  // Perhaps empty.
} storage_arrival;

// Players who change nodes together, with their parties and battles.
typedef struct storage_transfer {
    const storage_account *accounts;
    size_t account_count;
    const storage_arrival *residents;
    size_t resident_count;
    storage_parties parties;
    storage_live_battles battles;
} storage_transfer;

typedef struct storage_handover {
    const char *transfer; // A new id.
    int64_t node;
    const char *const *players;
    size_t player_count;
    const char *party; // Or NULL.
    slice letter;      // That tells the node of it.
} storage_handover;

typedef struct storage_letter {
    int64_t id;
    int64_t sender;
    slice body;
} storage_letter;

typedef struct storage_letters {
    const storage_letter *entries; // Each sender's are in order.
    size_t count;
} storage_letters;

// Describes this node to the others. The result is a storage_peers.
void storage_peers_survey(storage_batch *batch, const storage_peer *self,
                          storage_callback callback);

// The result is a bool: whether any node is running, or has ended without resigning.
void storage_cluster_is_running(storage_batch *batch, storage_callback callback);

// Gives up the lease. The node can write nothing after this batch.
void storage_node_resign(storage_batch *batch, int64_t successor);

// Takes all that a node holds, if it has resigned or its lease has run out, and no other node has
// done so first. The result is a storage_transfer, or NULL. Its residents get the stamp.
void storage_node_adopt(storage_batch *batch, int64_t node, const char *transfer, int64_t stamp,
                        storage_callback callback);

// The result of these three is a storage_home. A claim makes this node the home of a player who has
// none, and stamps one who lives here. It finds no home only when it loses a race.
void storage_home_claim(storage_batch *batch, const char *player, int64_t stamp,
                        storage_callback callback);
void storage_home_of_player(storage_batch *batch, const char *player, storage_callback callback);
void storage_home_of_battle(storage_batch *batch, const char *battle, storage_callback callback);

// For an id that no node can have heard of.
void storage_home_add(storage_batch *batch, const char *player, int64_t stamp);

// Does nothing if a later claim has stamped the player.
void storage_home_release(storage_batch *batch, const char *player, int64_t stamp);
void storage_presence_set(storage_batch *batch, const storage_presence *presence);

// For a resident who is about to change nodes. It comes out of their next transfer, once.
void storage_transient_set(storage_batch *batch, const char *player, slice transient);

// If the node has gone meanwhile, the transfer and its letter come back to this one.
void storage_transfer_send(storage_batch *batch, const storage_handover *handover);

// The result is a storage_transfer. Its residents get the stamp.
void storage_transfer_take(storage_batch *batch, const char *transfer, int64_t stamp,
                           storage_callback callback);

// To one node; to every other; to the player's home, if they are online.
void storage_mail_send(storage_batch *batch, int64_t node, slice body);
void storage_mail_send_to_all(storage_batch *batch, slice body);
void storage_mail_send_to_player(storage_batch *batch, const char *player, slice body);

// The result is a storage_letters. Each comes again until it is deleted.
void storage_mail_read(storage_batch *batch, int64_t limit, storage_callback callback);
void storage_mail_delete(storage_batch *batch, int64_t letter);
