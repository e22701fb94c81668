// Sets of online players: everyone, a zone, a battle's spectators. Members are kept in order of id,
// so an id is a cursor that stays good however the set changes. Nobody is held: the owner takes a
// player out when they go offline.
#pragma once

#include "server/players/players.h"

// A zeroed room is empty.
typedef struct room {
    struct player **players;
    size_t count;
    size_t capacity;
} room;

// Both do nothing if it is so already.
void room_add(room *place, struct player *player);
void room_remove(room *place, const struct player *player);

bool room_contains(const room *place, const struct player *player);

// The index of the first member whose id comes after `id`; 0 for the empty id.
size_t room_index_after(const room *place, const char *id);

void room_free(room *place);

// Rooms by name, with each player in at most one. A room exists while it has members. A zeroed
// directory is empty.
typedef struct room_directory {
    struct named_room *rooms;
    struct room_guest *guests;
} room_directory;

// Moves the player from wherever they were.
void rooms_enter(room_directory *directory, const char *name, struct player *player);
void rooms_leave(room_directory *directory, const struct player *player);

// The name of the player's room, or NULL.
const char *rooms_name_of(const room_directory *directory, const struct player *player);

// Returns an empty room if there is none of that name. Good until the directory changes.
const room *rooms_find(const room_directory *directory, const char *name);

void rooms_free(room_directory *directory);
