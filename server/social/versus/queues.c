#include "server/social/versus/queues.h"

#include <stdlib.h>

#include "base/log.h"
#include "base/text.h"
#include "party/match.h"
#include "server/core/nodes.h"
#include "server/core/packs.h"
#include "server/players/accounts/accounts.h"
#include "server/players/catalog.h"
#include "server/social/parties/parties.h"

enum {
    MATCHES_PER_TURN = 16,
    MOVES_PER_TURN = 64,
};

_Static_assert((int)MATCH_TICKETS_MAX <= (int)BATTLE_SEATS_MAX, "a match must fit a battle");

// One of the tables' queues, from its first arrival until a search finds it empty.
typedef struct line {
    UT_hash_handle hh;
    char id[BATTLE_ID_SIZE];
    match_queue *tickets; // Named by their leaders' ids.
    size_t waiting;
    int64_t search_ms;
    timer search;
} line;

typedef struct waiter {
    UT_hash_handle hh; // By the player's id.
    struct player *player;
    struct ticket *ticket;
} waiter;

typedef struct ticket {
    line *line;
    const char *leader;
    int rating;
    int64_t joined_ms;
    size_t count;
    waiter waiters[]; // The party's people.
} ticket;

struct queues {
    line *lines;
    waiter *waiters;
};

PART_STATE(queues)

static line *find_line(const struct core *core, const char *id) {
    line *found = NULL;
    HASH_FIND_STR(queues_state(core)->lines, id, found);
    return found;
}

static waiter *find_waiter(const struct core *core, const char *id) {
    waiter *found = NULL;
    HASH_FIND_STR(queues_state(core)->waiters, id, found);
    return found;
}

size_t queues_waiting(const struct core *core, const char *queue_id) {
    const line *found = find_line(core, queue_id);
    return found != NULL ? found->waiting : 0;
}

const char *queues_of(const struct core *core, const struct player *player) {
    const waiter *found = find_waiter(core, player->id);
    return found != NULL ? found->ticket->line->id : NULL;
}

static outbox_message sync_message(struct core *core, const char *queue, const char *state,
                                   const char *reason) {
    buffer *out = outbox_begin(core, "match_sync");
    json_string(out, "queue", queue);
    json_string(out, "state", state);
    json_optional(out, "reason", reason);
    return outbox_end(core);
}

static void tell(struct core *core, const ticket *queued, const char *state, const char *reason) {
    outbox_message message = sync_message(core, queued->line->id, state, reason);
    for (size_t i = 0; i < queued->count; i++) {
        players_send(core, queued->waiters[i].player, message);
    }
}

static void free_ticket(struct core *core, ticket *queued) {
    for (size_t i = 0; i < queued->count; i++) {
        HASH_DEL(queues_state(core)->waiters, &queued->waiters[i]);
    }
    queued->line->waiting -= queued->count;
    free(queued);
}

// `reason` is NULL for a party that has been matched.
static void dismiss(struct core *core, ticket *queued, const char *reason) {
    tell(core, queued, reason != NULL ? "left" : "matched", reason);
    match_dequeue(queued->line->tickets, queued->leader);
    free_ticket(core, queued);
}

void queues_withdraw(struct core *core, const struct player *player, const char *reason) {
    waiter *found = find_waiter(core, player->id);
    if (found != NULL) {
        dismiss(core, found->ticket, reason);
    }
}

static void free_line(struct core *core, line *gone) {
    HASH_DEL(queues_state(core)->lines, gone);
    match_queue_free(gone->tickets);
    free(gone);
}

static void close_line(struct core *core, line *gone) {
    waiter *next = queues_state(core)->waiters;
    while (gone->waiting > 0 && next != NULL) {
        ticket *queued = next->ticket;
        next = queued->waiters[queued->count - 1].hh.next;
        if (queued->line == gone) {
            dismiss(core, queued, "unavailable");
        }
    }

    timers_cancel(core, &gone->search);
    free_line(core, gone);
}

static match_rules rules_of(const struct core *core, const battle_queue *row) {
    return (match_rules){
        .seats = row->seats,
        .window = row->window,
        .window_per_second = row->window_per_second,
        .window_max = row->window_max,
        .fill_after_ms = battle_companion_count(packs_current(core)) > 0 ? row->fill_after_ms : 0,
    };
}

// What was true when the party queued may not be now: it may have spent the entry fee.
static bool seat_party(struct core *core, const battle_queue *row, const match_entrant *entrant,
                       teams *list) {
    struct player *leader = players_find(core, entrant->id);
    refusal refused = {0};
    teams members = {0};
    return teams_add_party(core, &members, leader, entrant->side, entrant->size, &refused) &&
           teams_check_ready(core, &members, row->stage, &refused) &&
           teams_add_party(core, list, leader, entrant->side, entrant->size, &refused);
}

// Parties that cannot be seated leave, and the others keep their places. Returns whether all sit.
static bool seat_parties(struct core *core, line *queue, const battle_queue *row, const match *made,
                         teams *list) {
    bool seated[MATCH_TICKETS_MAX] = {false};
    bool all_seated = true;
    for (size_t i = 0; i < made->count; i++) {
        seated[i] = seat_party(core, row, &made->entrants[i], list);
        all_seated = all_seated && seated[i];
    }

    for (size_t i = 0; !all_seated && i < made->count; i++) {
        const match_entrant *entrant = &made->entrants[i];
        const waiter *leader = find_waiter(core, entrant->id);
        if (!seated[i] || !match_enqueue(queue->tickets, entrant->id, entrant->size,
                                         entrant->rating, leader->ticket->joined_ms)) {
            queues_withdraw(core, players_find(core, entrant->id), "unavailable");
        }
    }
    return all_seated;
}

static void start_match(struct core *core, line *queue, const battle_queue *row,
                        const match *made) {
    teams list = {0};
    if (!seat_parties(core, queue, row, made, &list)) {
        return;
    }
    for (int side = 0; side < MATCH_SIDES; side++) {
        teams_add_companions(core, &list, side, made->empty_seats[side]);
    }

    refusal refused = {0};
    struct battle_host *host = teams_prepare(core, &list, row->stage, row, &refused);
    for (size_t i = 0; i < made->count; i++) {
        queues_withdraw(core, players_find(core, made->entrants[i].id),
                        host != NULL ? NULL : "unavailable");
    }

    if (host != NULL) {
        battles_launch(core, host);
    } else {
        log_warn("A match in the queue %s could not start: %s", row->id, refused.why.message);
    }
}

// In a cluster, parties that find no match where they are gather on the queue's coordinator. So a
// busy queue is matched on every node, and a quiet one still brings everyone together.
static void send_leftovers_on(struct core *core, const line *queue) {
    waiter *next = nodes_is_coordinator(core, queue->id) ? NULL : queues_state(core)->waiters;
    for (int moves = 0; next != NULL && moves < MOVES_PER_TURN;) {
        ticket *queued = next->ticket;
        struct player *leader = players_find(core, queued->leader);
        next = queued->waiters[queued->count - 1].hh.next;

        if (queued->line == queue && timers_now(core) - queued->joined_ms >= QUEUES_LOCAL_WAIT_MS &&
            PARTS_ASK(moves_to_coordinator, false, core, queue->id, leader)) {
            moves++;
        }
    }
}

static void search_within(struct core *core, line *queue, int64_t delay_ms) {
    int64_t due_ms = timers_now(core) + delay_ms;
    if (due_ms < queue->search_ms) {
        queue->search_ms = due_ms;
        timers_set(core, &queue->search, due_ms);
    }
}

static void search(struct core *core, timer *fired) {
    line *queue = CONTAINER_OF(fired, line, search);
    const battle_queue *row = battle_queue_find(packs_current(core), queue->id);

    match found[MATCHES_PER_TURN];
    size_t count = match_find(queue->tickets, timers_now(core), found, MATCHES_PER_TURN);
    for (size_t i = 0; i < count; i++) {
        start_match(core, queue, row, &found[i]);
    }

    if (count < MATCHES_PER_TURN) {
        send_leftovers_on(core, queue);
    }
    if (queue->waiting == 0) {
        close_line(core, queue);
        return;
    }
    queue->search_ms = CORE_NEVER;
    search_within(core, queue, count == MATCHES_PER_TURN ? 1 : QUEUES_SEARCH_INTERVAL_MS);
}

static line *obtain_line(struct core *core, const battle_queue *row) {
    line *queue = find_line(core, row->id);
    if (queue != NULL) {
        return queue;
    }

    match_rules rules = rules_of(core, row);
    queue = memory_new(1, sizeof *queue);
    queue->tickets = match_queue_new(&rules);
    queue->search_ms = CORE_NEVER;
    queue->search.fire = search;
    text_copy(queue->id, sizeof queue->id, row->id);
    HASH_ADD_STR(queues_state(core)->lines, id, queue);
    return queue;
}

// A ticket's waiters are added together, and so are neighbours in the table's order.
static ticket *add_ticket(struct core *core, line *queue, const struct player *leader,
                          const teams *members, int rating) {
    ticket *queued = memory_new(1, sizeof *queued + members->count * sizeof(waiter));
    queued->line = queue;
    queued->leader = leader->id;
    queued->rating = rating;
    queued->joined_ms = timers_now(core);

    for (size_t i = 0; i < members->count; i++) {
        struct player *player = members->entrants[i].player;
        if (player != NULL) {
            waiter *added = &queued->waiters[queued->count++];
            added->player = player;
            added->ticket = queued;
            HASH_ADD_KEYPTR(hh, queues_state(core)->waiters, player->id, strlen(player->id), added);
        }
    }
    queue->waiting += queued->count;
    return queued;
}

void queues_join(struct core *core, const battle_queue *row, const struct player *leader,
                 const teams *members, int rating) {
    line *queue = obtain_line(core, row);
    search_within(core, queue, QUEUES_SEARCH_DELAY_MS);

    if (match_enqueue(queue->tickets, leader->id, (int)members->count, rating, timers_now(core))) {
        queues_withdraw(core, leader, "cancelled");
        tell(core, add_ticket(core, queue, leader, members, rating), "queued", NULL);
    }
}

static void save_transient(struct core *core, struct player *player, buffer *transient) {
    const waiter *found = find_waiter(core, player->id);
    if (found != NULL && text_equal(found->ticket->leader, player->id)) {
        json_string(transient, "queue", found->ticket->line->id);
        json_integer(transient, "rating", found->ticket->rating);
    }
}

static void restore_transient(struct core *core, struct player *leader, const cJSON *transient) {
    const char *id = json_string_or(transient, "queue", NULL);
    if (id == NULL) {
        return;
    }

    const battle_queue *row = battle_queue_find(packs_current(core), id);
    teams members = {0};
    refusal refused = {0};
    if (row != NULL && teams_add_party(core, &members, leader, 0, row->seats, &refused) &&
        teams_check_ready(core, &members, row->stage, &refused)) {
        queues_join(core, row, leader, &members, (int)json_integer_or(transient, "rating", 0));
        return;
    }

    struct player *people[BATTLE_SEATS_MAX];
    outbox_message message = sync_message(core, id, "left", "unavailable");
    for (size_t i = parties_people(core, leader, people); i-- > 0;) {
        players_send(core, people[i], message);
    }
}

static void close_queues(struct core *core) {
    while (queues_state(core)->waiters != NULL) {
        free_ticket(core, queues_state(core)->waiters->ticket);
    }
    while (queues_state(core)->lines != NULL) {
        free_line(core, queues_state(core)->lines);
    }
}

// A login that replaces a connection keeps its place, and the new client needs to know.
static void on_answering_login(struct core *core, const struct player *player, buffer *out) {
    const char *queue = queues_of(core, player);
    json_optional(out, "queue", queue);
}

static void on_logged_in(struct core *core, struct player *player, bool was_online) {
    const waiter *found = was_online && !player->arriving ? find_waiter(core, player->id) : NULL;
    if (found != NULL) {
        tell(core, found->ticket, "queued", NULL);
    }
}

static void on_went_offline(struct core *core, struct player *player) {
    queues_withdraw(core, player, "offline");
}

static void on_party_changed(struct core *core, struct player *player) {
    queues_withdraw(core, player, "party_changed");
}

static void on_battle_started(struct core *core, struct battle_host *host) {
    for (size_t seat = 0; seat < host->setup.seat_count; seat++) {
        if (host->seats[seat].player != NULL) {
            queues_withdraw(core, host->seats[seat].player, "in_battle");
        }
    }
}

// Brings the line up to date with a reload. Fails if its players would no longer get the stage,
// price, stakes or number of seats that they queued for.
static bool follow_tables(struct core *core, line *queue, const battle_pack *earlier) {
    const battle_queue *before = battle_queue_find(earlier, queue->id);
    const battle_queue *row = battle_queue_find(packs_current(core), queue->id);
    if (row == NULL || (row->ranked && !before->ranked) ||
        !text_equal(row->stage->id, before->stage->id) ||
        !catalog_stage_is_unchanged(core, earlier, row->stage->id)) {
        return false;
    }

    match_rules rules = rules_of(core, row);
    return match_queue_adjust(queue->tickets, &rules);
}

static void on_tables_changed(struct core *core, const battle_pack *earlier) {
    for (line *queue = queues_state(core)->lines, *next = NULL; queue != NULL; queue = next) {
        next = queue->hh.next;
        if (!follow_tables(core, queue, earlier)) {
            close_line(core, queue);
        }
    }
}

static void on_departed(struct core *core, struct player *player) {
    const waiter *found = find_waiter(core, player->id);
    if (found != NULL) {
        match_dequeue(found->ticket->line->tickets, found->ticket->leader);
        free_ticket(core, found->ticket);
    }
}

const core_part queues_part = {
    .state_size = sizeof(struct queues),
    .close = close_queues,
    .hooks = HOOKS(ON(answering_login, on_answering_login), ON(logged_in, on_logged_in),
                   ON(went_offline, on_went_offline), ON(tables_changed, on_tables_changed),
                   ON(party_changed, on_party_changed), ON(battle_started, on_battle_started),
                   ON(save_transient, save_transient), ON(restore_transient, restore_transient),
                   ON(departed, on_departed)),
};
