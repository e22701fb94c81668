// Matchmaking: a queue of tickets, each a lone player or a whole party, from which two sides are
// made. It is a pure state machine, with time handed in.
//
// Tickets take turns as the anchor, longest-waiting first. The anchor's window decides whose
// ratings are near enough; of those, the longest-waiting whose sizes add up are taken; and they are
// then divided into the two most even sides. A ticket is never split.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/attributes.h"

enum {
    MATCH_ID_SIZE = 65, // With its NUL.
    MATCH_SIDES = 2,
    MATCH_SEATS_MAX = 8, // On one side.
    MATCH_TICKETS_MAX = MATCH_SIDES * MATCH_SEATS_MAX,
};

typedef struct match_queue match_queue;

typedef struct match_rules {
    int seats;             // On each side: 1 to MATCH_SEATS_MAX.
    int window;            // The difference in rating that is accepted at once...
    int window_per_second; // ...how much each whole second of waiting adds...
    int window_max;        // ...and where that stops; 0 for nowhere.
    int64_t fill_after_ms; // When an anchor settles for empty seats; 0 for never.
} match_rules;

typedef struct match_entrant {
    char id[MATCH_ID_SIZE];
    int size;
    int rating;
    int side; // The anchor's is 0.
} match_entrant;

typedef struct match {
    match_entrant entrants[MATCH_TICKETS_MAX]; // The anchor, then the rest by length of wait.
    size_t count;
    int empty_seats[MATCH_SIDES]; // For the AI to fill.
} match;

match_queue *match_queue_new(const match_rules *rules);
void match_queue_free(match_queue *queue);

// Gives the waiting tickets new rules. Fails if the number of seats differs.
MUST_USE bool match_queue_adjust(match_queue *queue, const match_rules *rules);

size_t match_queue_length(const match_queue *queue);

// Fails if the id is already queued or `size` does not fit a side. A ticket that returns from a
// match which could not start keeps its place, by giving the time when it first came.
MUST_USE bool match_enqueue(match_queue *queue, const char *id, int size, int rating,
                            int64_t since_ms);

// Returns whether the ticket was there.
bool match_dequeue(match_queue *queue, const char *id);

// Takes up to `count_max` matches out of the queue, and returns how many. With n tickets this costs
// O(n log n), whether or not any match.
size_t match_find(match_queue *queue, int64_t now_ms, match *found, size_t count_max);
