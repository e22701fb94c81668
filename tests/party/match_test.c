#include <criterion/criterion.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/buffer.h"
#include "party/match.h"

static match_queue *queue;
static buffer line;

static void end(void) {
    match_queue_free(queue);
    buffer_free(&line);
}

TestSuite(match, .fini = end);

static void open_queue(match_rules rules) {
    queue = match_queue_new(&rules);
}

static void join(const char *id, int size, int rating, int64_t now_ms) {
    cr_assert(match_enqueue(queue, id, size, rating, now_ms));
}

// The next match, as in "ac v b+2", where +2 is empty seats. Or "none".
static const char *next_match(int64_t now_ms) {
    match made;
    if (match_find(queue, now_ms, &made, 1) == 0) {
        return "none";
    }

    line.length = 0;
    for (int side = 0; side < MATCH_SIDES; side++) {
        buffer_append_text(&line, side > 0 ? " v " : "");
        for (size_t i = 0; i < made.count; i++) {
            buffer_append_text(&line, made.entrants[i].side == side ? made.entrants[i].id : "");
        }
        if (made.empty_seats[side] != 0) {
            buffer_format(&line, "+%d", made.empty_seats[side]);
        }
    }
    return buffer_text(&line);
}

Test(match, a_ticket_fits_a_side_and_queues_once) {
    open_queue((match_rules){.seats = 2});
    join("a", 2, 1000, 0);

    cr_assert_not(match_enqueue(queue, "a", 1, 1000, 0));
    cr_assert_not(match_enqueue(queue, "b", 3, 1000, 0));
    cr_assert_not(match_enqueue(queue, "b", 0, 1000, 0));
    cr_assert(match_dequeue(queue, "a"));
    cr_assert_not(match_dequeue(queue, "a"));
    cr_assert_str_eq(next_match(0), "none");
}

Test(match, a_ticket_that_returns_has_its_place_and_its_wait) {
    open_queue((match_rules){.seats = 1, .window_per_second = 10});
    join("b", 1, 1100, 9000);
    join("c", 1, 900, 9500);
    join("a", 1, 1000, 0);

    cr_assert_str_eq(next_match(9999), "none");
    cr_assert_str_eq(next_match(10000), "a v b");
}

Test(match, three_and_two_make_a_side_and_five_need_nobody) {
    open_queue((match_rules){.seats = 5});
    join("a", 3, 1000, 0);
    join("b", 3, 1000, 0);
    join("c", 2, 1000, 0);
    cr_assert_str_eq(next_match(0), "none");

    join("d", 5, 1000, 0);
    cr_assert_str_eq(next_match(0), "ac v d");
    cr_assert_eq(match_queue_length(queue), 1);
}

Test(match, ten_players_are_not_enough_if_a_party_would_split) {
    open_queue((match_rules){.seats = 5});
    join("a", 4, 1000, 0);
    join("b", 3, 1000, 0);
    join("c", 3, 1000, 0);

    cr_assert_str_eq(next_match(0), "none");
}

Test(match, the_window_widens_with_waiting_up_to_its_limit) {
    open_queue(
        (match_rules){.seats = 1, .window = 100, .window_per_second = 10, .window_max = 200});
    join("a", 1, 1000, 0);
    join("b", 1, 1150, 4000);
    cr_assert_str_eq(next_match(4999), "none");
    cr_assert_str_eq(next_match(5000), "a v b");

    join("c", 1, 1000, 5000);
    join("d", 1, 799, 5000);
    cr_assert_str_eq(next_match(1000000), "none");
}

Test(match, new_rules_apply_to_those_waiting_unless_the_seats_differ) {
    open_queue((match_rules){.seats = 1});
    join("a", 1, 1000, 0);
    join("b", 1, 1100, 0);

    cr_assert_not(match_queue_adjust(queue, &(match_rules){.seats = 2, .window = 100}));
    cr_assert_str_eq(next_match(0), "none");
    cr_assert(match_queue_adjust(queue, &(match_rules){.seats = 1, .window = 100}));
    cr_assert_str_eq(next_match(0), "a v b");
}

Test(match, those_who_waited_longest_go_first) {
    open_queue((match_rules){.seats = 1, .window = 100});
    join("x", 1, 3000, 0);
    join("a", 1, 1000, 1);
    join("b", 1, 1090, 2);
    join("c", 1, 1000, 3);

    cr_assert_str_eq(next_match(3), "a v b");
}

Test(match, sides_are_as_even_as_ratings_allow) {
    open_queue((match_rules){.seats = 2, .window = 500});
    join("a", 1, 1400, 0);
    join("b", 1, 1300, 0);
    join("c", 1, 1100, 0);
    join("d", 1, 1000, 0);

    cr_assert_str_eq(next_match(0), "ad v bc");
}

Test(match, the_ai_fills_only_what_people_cannot) {
    open_queue((match_rules){.seats = 5, .fill_after_ms = 20000});
    join("a", 3, 1000, 0);
    join("b", 3, 1000, 19000);
    join("c", 3, 1000, 19000);
    join("d", 2, 1000, 19000);
    cr_assert_str_eq(next_match(19999), "none");

    cr_assert_str_eq(next_match(20000), "ad v b+2");
    cr_assert_str_eq(next_match(38999), "none");
    cr_assert_str_eq(next_match(39000), "c+2 v +5");
}

static uint32_t random_below(uint32_t *state, uint32_t bound) {
    *state = *state * 1664525 + 1013904223;
    return (*state >> 8) % bound;
}

// By brute force: the tickets, as bits with the oldest highest, of the match that has the longest
// waiters. 0 if there is none.
static unsigned fairest(const int *sizes, int count, int seats) {
    for (unsigned taken = (1U << count) - 1; taken > 0; taken--) {
        unsigned sums = 1;
        int total = 0;
        for (int i = 0; i < count; i++) {
            int size = (taken >> (count - 1 - i) & 1) != 0 ? sizes[i] : 0;
            sums |= sums << size;
            total += size;
        }
        if (total == 2 * seats && (sums >> seats & 1) != 0) {
            return taken;
        }
    }
    return 0;
}

Test(match, agrees_with_brute_force) {
    uint32_t state = 7;
    int matches = 0;
    for (int round = 0; round < 400; round++) {
        int seats = 1 + (int)random_below(&state, MATCH_SEATS_MAX);
        int count = 1 + (int)random_below(&state, 9);
        int sizes[9];
        match_queue_free(queue);
        open_queue((match_rules){.seats = seats, .window = 100});
        for (int i = 0; i < count; i++) {
            sizes[i] = 1 + (int)random_below(&state, seats);
            join((char[]){(char)('a' + i), '\0'}, sizes[i], (int)random_below(&state, 100), 0);
        }

        match made = {0};
        matches += (int)match_find(queue, 0, &made, 1);
        unsigned taken = 0;
        for (size_t i = 0; i < made.count; i++) {
            taken |= 1U << (count - 1 - (made.entrants[i].id[0] - 'a'));
        }
        cr_assert_eq(taken, fairest(sizes, count, seats), "round %d", round);
        cr_assert(made.empty_seats[0] == 0 && made.empty_seats[1] == 0);
    }
    cr_assert(matches > 100 && matches < 400);
}

enum {
    CROWD = 5000,
};

Test(match, thousands_are_each_matched_once_within_the_window) {
    static match found[CROWD];
    static int times_matched[CROWD];
    uint32_t state = 1;
    open_queue((match_rules){.seats = 5, .window = 50, .fill_after_ms = 1000});
    for (int i = 0; i < CROWD; i++) {
        char id[MATCH_ID_SIZE];
        (void)snprintf(id, sizeof id, "%d", i);
        join(id, 1 + (int)random_below(&state, 5), (int)random_below(&state, 2000), 0);
    }

    size_t full = match_find(queue, 0, found, CROWD);
    cr_assert_lt(match_queue_length(queue), CROWD / 5);
    size_t count = full + match_find(queue, 1000, found + full, CROWD - full);

    int faults = 0;
    for (size_t m = 0; m < count; m++) {
        int seats[MATCH_SIDES] = {found[m].empty_seats[0], found[m].empty_seats[1]};
        faults += seats[0] < 0 || seats[1] < 0 || (m < full && seats[0] + seats[1] > 0);
        for (size_t i = 0; i < found[m].count; i++) {
            const match_entrant *entrant = &found[m].entrants[i];
            times_matched[strtol(entrant->id, NULL, 10)]++;
            seats[entrant->side] += entrant->size;
            faults += abs(entrant->rating - found[m].entrants[0].rating) > 50;
        }
        faults += seats[0] != 5 || seats[1] != 5;
    }
    for (int i = 0; i < CROWD; i++) {
        faults += times_matched[i] != 1;
    }
    cr_assert_eq(faults, 0);
}
