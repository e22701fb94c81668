#include "server/social/audiences/broadcast.h"

#include <stdlib.h>
#include <utlist.h>

#include "base/text.h"
#include "protocol/members.h"
#include "server/core/packs.h"
#include "server/core/sessions.h"
#include "server/players/catalog.h"
#include "server/social/audiences/zones.h"

typedef struct broadcast {
    struct broadcast *prev;
    struct broadcast *next;
    char *zone;
    char *text;
    size_t length;
    char **deaf;
    size_t deaf_count;
    const room *absent;
    bool may_shed;
    heard_id line;
} broadcast;

struct broadcaster {
    timer turn;
    broadcast *waiting;
    size_t waiting_count;

    // A pass takes these to one audience, in order of id. `reached` is how far it has come.
    broadcast *pass[BROADCAST_PASS_MESSAGES_MAX];
    size_t pass_count;
    char reached[PLAYER_ID_LENGTH_MAX + 1];
};

struct broadcasts {
    broadcaster *tables_news;
    uint64_t shed;
};

PART_STATE(broadcasts)

static void broadcast_free(broadcast *message) {
    for (size_t i = 0; i < message->deaf_count; i++) {
        free(message->deaf[i]);
    }
    free(message->deaf);
    free(message->text);
    free(message->zone);
    free(message);
}

static bool same_audience(const broadcast *left, const broadcast *right) {
    if (left->zone == NULL || right->zone == NULL) {
        return left->zone == right->zone;
    }
    return text_equal(left->zone, right->zone);
}

static void begin_pass(broadcaster *sender) {
    broadcast *message = sender->waiting;
    while (message != NULL && sender->pass_count < BROADCAST_PASS_MESSAGES_MAX) {
        broadcast *next = message->next;
        if (sender->pass_count == 0 || same_audience(sender->pass[0], message)) {
            DL_DELETE(sender->waiting, message);
            sender->waiting_count--;
            sender->pass[sender->pass_count++] = message;
        }
        message = next;
    }
    sender->reached[0] = '\0';
}

static void end_pass(broadcaster *sender) {
    while (sender->pass_count > 0) {
        broadcast_free(sender->pass[--sender->pass_count]);
    }
}

static bool may_hear(const broadcast *message, const struct player *player) {
    storage_ids deaf = {(const char *const *)message->deaf, message->deaf_count};
    return !storage_ids_contain(&deaf, player->id) &&
           (message->absent == NULL || !room_contains(message->absent, player));
}

// What is queued cannot be overtaken, so the only way for a battle to go first is to queue no chat
// where there is a queue.
static bool is_behind(const struct core *core, const struct player *player) {
    void *link =
        player->session != SESSION_IN_TRANSIT ? sessions_link(core, player->session) : NULL;
    return link != NULL && core->platform.backlog != NULL &&
           core->platform.backlog(link) >= BROADCAST_SHED_BYTES;
}

static void deliver(struct core *core, const broadcaster *sender, const outbox_message *encoded,
                    const struct player *player) {
    bool behind = is_behind(core, player);
    heard_id lines[BROADCAST_PASS_MESSAGES_MAX] = {0};
    size_t line_count = 0;
    for (size_t m = 0; m < sender->pass_count; m++) {
        if (!may_hear(sender->pass[m], player)) {
            continue;
        }
        if (behind && sender->pass[m]->may_shed) {
            broadcasts_state(core)->shed++;
        } else {
            players_send(core, player, encoded[m]);
            lines[line_count++] = sender->pass[m]->line;
        }
    }
    heard_by(core, player->id, lines, line_count);
}

// Returns how many players it reached: at most `budget`.
static size_t continue_pass(struct core *core, broadcaster *sender, size_t budget) {
    const room *audience = zones_players(core, sender->pass[0]->zone);
    size_t start = room_index_after(audience, sender->reached);
    size_t end = audience->count - start > budget ? start + budget : audience->count;

    outbox_message encoded[BROADCAST_PASS_MESSAGES_MAX] = {0};
    for (size_t m = 0; m < sender->pass_count; m++) {
        encoded[m] = outbox_add(core, (slice){sender->pass[m]->text, sender->pass[m]->length});
    }
    for (size_t i = start; i < end; i++) {
        deliver(core, sender, encoded, audience->players[i]);
    }

    if (end < audience->count) {
        text_copy(sender->reached, sizeof sender->reached, audience->players[end - 1]->id);
    } else {
        end_pass(sender);
    }
    return end - start;
}

static bool has_work(const broadcaster *sender) {
    return sender->pass_count > 0 || sender->waiting != NULL;
}

static void take_turn(struct core *core, timer *fired) {
    broadcaster *sender = CONTAINER_OF(fired, broadcaster, turn);

    // A pass counts as a player itself, so that empty zones cannot make a turn long.
    for (size_t spent = 0; spent < BROADCAST_SLICE_PLAYERS && has_work(sender); spent++) {
        if (sender->pass_count == 0) {
            begin_pass(sender);
        }
        spent += continue_pass(core, sender, BROADCAST_SLICE_PLAYERS - spent);
    }

    if (has_work(sender)) {
        timers_set_background(core, &sender->turn);
    }
}

broadcaster *broadcaster_new(void) {
    broadcaster *sender = memory_new(1, sizeof *sender);
    sender->turn.fire = take_turn;
    return sender;
}

void broadcaster_free(broadcaster *sender) {
    while (has_work(sender)) {
        begin_pass(sender);
        end_pass(sender);
    }
    free(sender);
}

bool broadcaster_is_full(const broadcaster *sender) {
    return sender->waiting_count >= BROADCAST_WAITING_MAX;
}

void broadcaster_send(struct core *core, broadcaster *sender, broadcast_audience audience,
                      slice text) {
    const storage_ids *deaf = &audience.deaf;
    broadcast *message = memory_new(1, sizeof *message);
    message->zone = audience.zone != NULL ? memory_string(audience.zone) : NULL;
    message->absent = audience.absent;
    message->may_shed = audience.may_shed;
    message->line = audience.line;
    message->text = memory_copy(text.data, text.length);
    message->length = text.length;
    message->deaf = deaf->count > 0 ? memory_new(deaf->count, sizeof(char *)) : NULL;
    message->deaf_count = deaf->count;
    for (size_t i = 0; i < deaf->count; i++) {
        message->deaf[i] = memory_string(deaf->entries[i]);
    }

    if (!has_work(sender)) {
        timers_set_background(core, &sender->turn);
    }
    DL_APPEND(sender->waiting, message);
    sender->waiting_count++;
}

uint64_t broadcasts_shed(const struct core *core) {
    return broadcasts_state(core)->shed;
}

static void on_tables_changed(struct core *core, const battle_pack *earlier) {
    (void)earlier;
    catalog_write_content(core, outbox_begin(core, "tables_sync"));
    broadcaster_send(core, broadcasts_state(core)->tables_news, (broadcast_audience){0},
                     outbox_text(core, outbox_end(core)));
}

static void open_broadcasts(struct core *core) {
    broadcasts_state(core)->tables_news = broadcaster_new();
}

static void close_broadcasts(struct core *core) {
    broadcaster_free(broadcasts_state(core)->tables_news);
}

const core_part broadcasts_part = {
    .state_size = sizeof(struct broadcasts),
    .open = open_broadcasts,
    .close = close_broadcasts,
    .hooks = HOOKS(ON(tables_changed, on_tables_changed)),
};
