#include "party/match.h"

#include <stdlib.h>
#include <uthash.h>

#include "base/memory.h"
#include "base/text.h"
#include "party/match_sides.h"

enum {
    MS_PER_SECOND = 1000,
};

#define NOBODY SIZE_MAX

typedef struct ticket {
    match_entrant entrant;
    int64_t since_ms;
    UT_hash_handle hh;
} ticket;

struct match_queue {
    match_rules rules;
    ticket *tickets; // By id, and in order of arrival.
    int64_t latest_ms;
};

// During a search a ticket goes by its turn: its place in the order of arrival.
typedef struct shelved {
    int size;
    int rating;
    size_t turn;
} shelved;

// One search. The shelf is sorted by size and then rating, so the tickets of one size within a
// window are a run of it, and a tree of minimums over it gives a run's longest-waiting ticket.
typedef struct search {
    match_queue *queue;
    size_t count;
    ticket **tickets; // By turn; NULL once matched.
    size_t *places;   // By turn: where on the shelf.
    shelved *shelf;
    size_t size_starts[MATCH_SEATS_MAX + 2];
    size_t *tree; // Node i covers 2i and 2i + 1; the leaves start at `count`.
} search;

match_queue *match_queue_new(const match_rules *rules) {
    match_queue *queue = memory_new(1, sizeof *queue);
    queue->rules = *rules;
    return queue;
}

static void remove_ticket(match_queue *queue, ticket *gone) {
    HASH_DEL(queue->tickets, gone);
    free(gone);
}

void match_queue_free(match_queue *queue) {
    while (queue != NULL && queue->tickets != NULL) {
        remove_ticket(queue, queue->tickets);
    }
    free(queue);
}

bool match_queue_adjust(match_queue *queue, const match_rules *rules) {
    if (rules->seats != queue->rules.seats) {
        return false;
    }

    queue->rules = *rules;
    return true;
}

size_t match_queue_length(const match_queue *queue) {
    return HASH_COUNT(queue->tickets);
}

static ticket *find_ticket(const match_queue *queue, const char *id) {
    ticket *found = NULL;
    HASH_FIND_STR(queue->tickets, id, found);
    return found;
}

static int compare_arrivals(const ticket *left, const ticket *right) {
    return left->since_ms > right->since_ms ? 1 : -1;
}

bool match_enqueue(match_queue *queue, const char *id, int size, int rating, int64_t since_ms) {
    if (size < 1 || size > queue->rules.seats || find_ticket(queue, id) != NULL) {
        return false;
    }

    ticket *added = memory_new(1, sizeof *added);
    added->entrant = (match_entrant){.size = size, .rating = rating};
    added->since_ms = since_ms;
    text_copy(added->entrant.id, sizeof added->entrant.id, id);

    // Only one that returns has to look for its place, which is near the front.
    if (since_ms >= queue->latest_ms) {
        queue->latest_ms = since_ms;
        HASH_ADD_STR(queue->tickets, entrant.id, added);
    } else {
        HASH_ADD_INORDER(hh, queue->tickets, entrant.id, strlen(added->entrant.id), added,
                         compare_arrivals);
    }
    return true;
}

bool match_dequeue(match_queue *queue, const char *id) {
    ticket *found = find_ticket(queue, id);
    if (found == NULL) {
        return false;
    }

    remove_ticket(queue, found);
    return true;
}

static size_t earlier(size_t left, size_t right) {
    return left < right ? left : right;
}

static int compare_shelved(const void *left_item, const void *right_item) {
    const shelved *left = left_item;
    const shelved *right = right_item;
    if (left->size != right->size) {
        return left->size < right->size ? -1 : 1;
    }
    if (left->rating != right->rating) {
        return left->rating < right->rating ? -1 : 1;
    }
    return (left->turn > right->turn) - (left->turn < right->turn);
}

static search search_begin(match_queue *queue, arena *pool) {
    search run = {.queue = queue, .count = match_queue_length(queue)};
    run.tickets = arena_new(pool, run.count, sizeof(ticket *));
    run.places = arena_new(pool, run.count, sizeof *run.places);
    run.shelf = arena_new(pool, run.count, sizeof *run.shelf);
    run.tree = arena_new(pool, 2 * run.count, sizeof *run.tree);

    size_t turn = 0;
    for (ticket *next = queue->tickets; next != NULL; next = next->hh.next, turn++) {
        run.tickets[turn] = next;
        run.shelf[turn] = (shelved){next->entrant.size, next->entrant.rating, turn};
        run.size_starts[next->entrant.size + 1]++;
    }
    for (size_t size = 1; size < COUNT_OF(run.size_starts); size++) {
        run.size_starts[size] += run.size_starts[size - 1];
    }

    qsort(run.shelf, run.count, sizeof *run.shelf, compare_shelved);
    for (size_t place = 0; place < run.count; place++) {
        run.places[run.shelf[place].turn] = place;
        run.tree[run.count + place] = run.shelf[place].turn;
    }
    for (size_t node = run.count - 1; node > 0; node--) {
        run.tree[node] = earlier(run.tree[2 * node], run.tree[2 * node + 1]);
    }
    return run;
}

static void set_available(search *run, size_t turn, bool available) {
    size_t node = run->count + run->places[turn];
    run->tree[node] = available ? turn : NOBODY;
    for (node /= 2; node > 0; node /= 2) {
        run->tree[node] = earlier(run->tree[2 * node], run->tree[2 * node + 1]);
    }
}

static size_t longest_waiting(const search *run, size_t start, size_t end) {
    size_t turn = NOBODY;
    for (start += run->count, end += run->count; start < end; start /= 2, end /= 2) {
        if (start % 2 == 1) {
            turn = earlier(turn, run->tree[start++]);
        }
        if (end % 2 == 1) {
            turn = earlier(turn, run->tree[--end]);
        }
    }
    return turn;
}

// Where the tickets of this size that are rated `rating` or more begin.
static size_t first_place(const search *run, int size, int64_t rating) {
    size_t start = run->size_starts[size];
    size_t end = run->size_starts[size + 1];
    while (start < end) {
        size_t middle = start + (end - start) / 2;
        if (run->shelf[middle].rating < rating) {
            start = middle + 1;
        } else {
            end = middle;
        }
    }
    return start;
}

static int64_t window_after(const match_rules *rules, int64_t waited_ms) {
    int64_t window = rules->window + waited_ms / MS_PER_SECOND * rules->window_per_second;
    return rules->window_max > 0 && window > rules->window_max ? rules->window_max : window;
}

static void insert_in_order(size_t *turns, size_t count, size_t turn) {
    for (; count > 0 && turns[count - 1] > turn; count--) {
        turns[count] = turns[count - 1];
    }
    turns[count] = turn;
}

// Lists, by turn, as many of each size as a match could use, and makes them unavailable.
static size_t take_candidates(search *run, int rating, int64_t window, size_t *turns) {
    int seats = run->queue->rules.seats;
    size_t count = 0;
    for (int size = 1; size <= seats; size++) {
        size_t start = first_place(run, size, rating - window);
        size_t end = first_place(run, size, rating + window + 1);

        for (int wanted = MATCH_SIDES * (seats / size); wanted > 0; wanted--) {
            size_t turn = longest_waiting(run, start, end);
            if (turn == NOBODY) {
                break;
            }
            set_available(run, turn, false);
            insert_in_order(turns, count++, turn);
        }
    }
    return count;
}

static void move_to_match(search *run, size_t turn, match *made) {
    made->entrants[made->count++] = run->tickets[turn]->entrant;
    remove_ticket(run->queue, run->tickets[turn]);
    run->tickets[turn] = NULL;
}

static bool try_anchor(search *run, size_t anchor_turn, int64_t now_ms, match *made) {
    const match_rules *rules = &run->queue->rules;
    const ticket *anchor = run->tickets[anchor_turn];
    int64_t waited_ms = now_ms - anchor->since_ms;
    bool partial = rules->fill_after_ms > 0 && waited_ms >= rules->fill_after_ms;

    size_t turns[MATCH_CANDIDATES_MAX];
    int sizes[MATCH_CANDIDATES_MAX];
    set_available(run, anchor_turn, false);
    size_t count =
        take_candidates(run, anchor->entrant.rating, window_after(rules, waited_ms), turns);
    for (size_t i = 0; i < count; i++) {
        sizes[i] = run->shelf[run->places[turns[i]]].size;
    }

    bool chosen[MATCH_CANDIDATES_MAX] = {false};
    bool matched = match_choose(rules->seats, anchor->entrant.size, sizes, count, partial, chosen);
    if (matched) {
        made->count = 0;
        move_to_match(run, anchor_turn, made);
    } else {
        set_available(run, anchor_turn, true);
    }

    for (size_t i = 0; i < count; i++) {
        if (chosen[i]) {
            move_to_match(run, turns[i], made);
        } else {
            set_available(run, turns[i], true);
        }
    }
    return matched;
}

size_t match_find(match_queue *queue, int64_t now_ms, match *found, size_t count_max) {
    if (queue->tickets == NULL) {
        return 0;
    }

    arena pool = {0};
    search run = search_begin(queue, &pool);
    size_t count = 0;
    for (size_t turn = 0; turn < run.count && count < count_max; turn++) {
        if (run.tickets[turn] != NULL && try_anchor(&run, turn, now_ms, &found[count])) {
            match_balance(queue->rules.seats, &found[count++]);
        }
    }

    arena_free(&pool);
    return count;
}
