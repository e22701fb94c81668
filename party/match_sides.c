#include "party/match_sides.h"

#include <stdlib.h>

// A set of numbers of seats, one bit each.
typedef unsigned seat_set;

// fills[i][near] holds `far` if the tickets from i on can supply exactly `near` seats on the
// anchor's side and `far` on the other.
typedef seat_set fill_table[MATCH_CANDIDATES_MAX + 1][MATCH_SEATS_MAX + 1];

static bool holds(seat_set set, int number) {
    return number >= 0 && (set >> (unsigned)number & 1U) != 0;
}

static void tabulate(fill_table fills, int seats, const int *sizes, size_t count) {
    seat_set possible = (2U << (unsigned)seats) - 1;
    for (int near = 0; near <= seats; near++) {
        fills[count][near] = near == 0 ? 1 : 0;
    }

    for (size_t i = count; i-- > 0;) {
        const seat_set *later = fills[i + 1];
        for (int near = 0; near <= seats; near++) {
            seat_set on_near = near >= sizes[i] ? later[near - sizes[i]] : 0;
            seat_set on_far = later[near] << (unsigned)sizes[i];
            fills[i][near] = (later[near] | on_near | on_far) & possible;
        }
    }
}

// Those of `nears` with which one row of the table can supply `total` seats on the two sides.
static seat_set feasible(const seat_set *row, int seats, seat_set nears, int total) {
    seat_set kept = 0;
    for (int near = 0; near <= seats; near++) {
        if (holds(nears, near) && holds(row[near], total - near)) {
            kept |= 1U << (unsigned)near;
        }
    }
    return kept;
}

bool match_choose(int seats, int anchor_size, const int *sizes, size_t count, bool partial,
                  bool *chosen) {
    fill_table fills;
    tabulate(fills, seats, sizes, count);

    seat_set room = (2U << (unsigned)(seats - anchor_size)) - 1;
    int total = MATCH_SIDES * seats - anchor_size;
    seat_set nears = feasible(fills[0], seats, room, total);
    while (nears == 0 && partial) {
        total--;
        nears = feasible(fills[0], seats, room, total);
    }
    if (nears == 0) {
        return false;
    }

    // Sides are left open, as a set of possibilities, so that they never cost a ticket its turn.
    for (size_t i = 0; i < count; i++) {
        seat_set either_side = nears | nears >> (unsigned)sizes[i];
        seat_set with = feasible(fills[i + 1], seats, either_side, total - sizes[i]);
        chosen[i] = with != 0;
        if (chosen[i]) {
            nears = with;
            total -= sizes[i];
        }
    }
    return true;
}

// The anchor's side less the other, for a division whose bit i sends entrant i to the other side.
typedef struct division {
    unsigned far;
    int seat_lead;
    int64_t rating_lead;
} division;

static void change_side(division *current, const match *made, unsigned index) {
    const match_entrant *entrant = &made->entrants[index];
    current->far ^= 1U << index;
    int seats = holds(current->far, (int)index) ? -2 * entrant->size : 2 * entrant->size;
    current->seat_lead += seats;
    current->rating_lead += (int64_t)seats * entrant->rating;
}

static bool is_more_even(const division *left, const division *right) {
    if (abs(left->seat_lead) != abs(right->seat_lead)) {
        return abs(left->seat_lead) < abs(right->seat_lead);
    }
    return llabs(left->rating_lead) < llabs(right->rating_lead);
}

void match_balance(int seats, match *made) {
    division current = {0};
    for (size_t i = 0; i < made->count; i++) {
        current.seat_lead += made->entrants[i].size;
        current.rating_lead += (int64_t)made->entrants[i].size * made->entrants[i].rating;
    }

    // A Gray code visits every division by moving one entrant at a time. Some division fits the
    // seats, so the most even one does.
    division best = current;
    for (unsigned step = 1; step < (1U << made->count) / 2; step++) {
        change_side(&current, made, (unsigned)__builtin_ctz(step) + 1);
        if (is_more_even(&current, &best)) {
            best = current;
        }
    }

    made->empty_seats[0] = seats;
    made->empty_seats[1] = seats;
    for (size_t i = 0; i < made->count; i++) {
        match_entrant *entrant = &made->entrants[i];
        entrant->side = holds(best.far, (int)i) ? 1 : 0;
        made->empty_seats[entrant->side] -= entrant->size;
    }
}
