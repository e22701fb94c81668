#include "server/social/zones.h"

#include "server/cluster/directory.h"

#include <stdlib.h>

struct zones {
    room world;
    room_directory named;
};

const char *zones_of(const struct core *core, const struct player *player) {
    return rooms_name_of(&core->zones->named, player);
}

const room *zones_players(const struct core *core, const char *zone) {
    return zone != NULL ? rooms_find(&core->zones->named, zone) : &core->zones->world;
}

void zones_handle_enter(struct request *request) {
    rooms_enter(&request->core->zones->named, json_string_or(request->body, "zone", ""),
                request->player);
    directory_publish(request->core, request->player);
    reply_ok(request);
}

void zones_handle_leave(struct request *request) {
    rooms_leave(&request->core->zones->named, request->player);
    directory_publish(request->core, request->player);
    reply_ok(request);
}

static void open_zones(struct core *core) {
    core->zones = memory_new(1, sizeof *core->zones);
}

static void close_zones(struct core *core) {
    room_free(&core->zones->world);
    rooms_free(&core->zones->named);
    free(core->zones);
}

// A client cannot tell whether its login replaced a connection, so every login starts in no zone,
// but for one that follows `goodbye moved`.
static void on_logged_in(struct core *core, struct player *player, bool was_online) {
    (void)was_online;
    room_add(&core->zones->world, player);
    if (!player->arriving) {
        rooms_leave(&core->zones->named, player);
    }
}

static void on_arrived(struct core *core, struct player *player, const char *zone) {
    room_add(&core->zones->world, player);
    if (zone != NULL) {
        rooms_enter(&core->zones->named, zone, player);
    }
}

static void on_went_offline(struct core *core, struct player *player) {
    room_remove(&core->zones->world, player);
    rooms_leave(&core->zones->named, player);
}

const core_part zones_part = {
    .open = open_zones,
    .close = close_zones,
    .logged_in = on_logged_in,
    .went_offline = on_went_offline,
    .arrived = on_arrived,
    .departed = on_went_offline,
};
