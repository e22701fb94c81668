#include "server/social/audiences/zones.h"

struct zones {
    room world;
    room_directory named;
};

PART_STATE(zones)

const char *zones_of(const struct core *core, const struct player *player) {
    return rooms_name_of(&zones_state(core)->named, player);
}

const room *zones_players(const struct core *core, const char *zone) {
    return zone != NULL ? rooms_find(&zones_state(core)->named, zone) : &zones_state(core)->world;
}

void zones_handle_enter(struct request *request) {
    rooms_enter(&zones_state(request->core)->named, json_string_or(request->body, "zone", ""),
                request->player);
    PARTS_TELL(whereabouts_changed, request->core, request->player);
    reply_ok(request);
}

void zones_handle_leave(struct request *request) {
    rooms_leave(&zones_state(request->core)->named, request->player);
    PARTS_TELL(whereabouts_changed, request->core, request->player);
    reply_ok(request);
}

static void close_zones(struct core *core) {
    room_free(&zones_state(core)->world);
    rooms_free(&zones_state(core)->named);
}

// A client cannot tell whether its login replaced a connection, so every login starts in no zone,
// but for one that follows `goodbye moved`.
static void on_logged_in(struct core *core, struct player *player, bool was_online) {
    (void)was_online;
    room_add(&zones_state(core)->world, player);
    if (!player->arriving) {
        rooms_leave(&zones_state(core)->named, player);
    }
}

static void on_arrived(struct core *core, struct player *player, const char *zone) {
    room_add(&zones_state(core)->world, player);
    if (zone != NULL) {
        rooms_enter(&zones_state(core)->named, zone, player);
    }
}

static void on_went_offline(struct core *core, struct player *player) {
    room_remove(&zones_state(core)->world, player);
    rooms_leave(&zones_state(core)->named, player);
}

const core_part zones_part = {
    .state_size = sizeof(struct zones),
    .close = close_zones,
    .hooks = HOOKS(ON(logged_in, on_logged_in), ON(went_offline, on_went_offline),
                   ON(arrived, on_arrived), ON(departed, on_went_offline)),
};
