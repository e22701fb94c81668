#include "server/social/audiences/rooms.h"

#include <stdlib.h>

typedef struct named_room {
    UT_hash_handle hh;
    room members;
    char name[];
} named_room;

typedef struct room_guest {
    UT_hash_handle hh;
    const struct player *player;
    named_room *place;
} room_guest;

size_t room_index_after(const room *place, const char *id) {
    size_t start = 0;
    size_t end = place->count;
    while (start < end) {
        size_t middle = start + (end - start) / 2;
        if (strcmp(place->players[middle]->id, id) <= 0) {
            start = middle + 1;
        } else {
            end = middle;
        }
    }
    return start;
}

bool room_contains(const room *place, const struct player *player) {
    size_t next = room_index_after(place, player->id);
    return next > 0 && place->players[next - 1] == player;
}

void room_add(room *place, struct player *player) {
    size_t index = room_index_after(place, player->id);
    if (index > 0 && place->players[index - 1] == player) {
        return;
    }

    if (place->count == place->capacity) {
        place->capacity = 2 * place->capacity + 1;
        place->players = memory_resize(place->players, place->capacity, sizeof(struct player *));
    }
    memmove(place->players + index + 1, place->players + index,
            (place->count - index) * sizeof(struct player *));
    place->players[index] = player;
    place->count++;
}

void room_remove(room *place, const struct player *player) {
    size_t next = room_index_after(place, player->id);
    if (next > 0 && place->players[next - 1] == player) {
        memmove(place->players + next - 1, place->players + next,
                (place->count - next) * sizeof(struct player *));
        place->count--;
    }
}

void room_free(room *place) {
    free(place->players);
    *place = (room){0};
}

static named_room *find_room(const room_directory *directory, const char *name) {
    named_room *found = NULL;
    HASH_FIND_STR(directory->rooms, name, found);
    return found;
}

static room_guest *find_guest(const room_directory *directory, const struct player *player) {
    room_guest *found = NULL;
    HASH_FIND_PTR(directory->guests, &player, found);
    return found;
}

static void remove_room(room_directory *directory, named_room *place) {
    HASH_DEL(directory->rooms, place);
    room_free(&place->members);
    free(place);
}

static void remove_guest(room_directory *directory, room_guest *guest) {
    HASH_DEL(directory->guests, guest);
    free(guest);
}

void rooms_leave(room_directory *directory, const struct player *player) {
    room_guest *guest = find_guest(directory, player);
    if (guest == NULL) {
        return;
    }

    room_remove(&guest->place->members, player);
    if (guest->place->members.count == 0) {
        remove_room(directory, guest->place);
    }
    remove_guest(directory, guest);
}

void rooms_enter(room_directory *directory, const char *name, struct player *player) {
    rooms_leave(directory, player);

    named_room *place = find_room(directory, name);
    if (place == NULL) {
        size_t size = strlen(name) + 1;
        place = memory_new(1, sizeof *place + size);
        memcpy(place->name, name, size);
        HASH_ADD_STR(directory->rooms, name, place);
    }
    room_add(&place->members, player);

    room_guest *guest = memory_new(1, sizeof *guest);
    guest->player = player;
    guest->place = place;
    HASH_ADD_PTR(directory->guests, player, guest);
}

const char *rooms_name_of(const room_directory *directory, const struct player *player) {
    const room_guest *guest = find_guest(directory, player);
    return guest != NULL ? guest->place->name : NULL;
}

const room *rooms_find(const room_directory *directory, const char *name) {
    static const room empty;
    const named_room *place = find_room(directory, name);
    return place != NULL ? &place->members : &empty;
}

void rooms_free(room_directory *directory) {
    while (directory->guests != NULL) {
        remove_guest(directory, directory->guests);
    }
    while (directory->rooms != NULL) {
        remove_room(directory, directory->rooms);
    }
}
