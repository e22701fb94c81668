// Works out answers off the loop. A question's answer goes to its request. A study may outlast any
// request, so it is given a number, by which it is followed, fetched and stopped.
#pragma once

#include "server/net/http.h"
#include "server/workbench/shelf.h"
#include "workbench/answers/answers.h"

enum {
    JOBS_WAITING_MAX = 64,
    JOBS_STUDIES_MAX =
        2, // Of libuv's four threads, that leaves two for the shelf and for questions.
    JOBS_STUDIES_KEPT = 8,
};

// Zero it, and set the first two members.
typedef struct jobs {
    uv_loop_t *loop;
    shelf *editions;
    size_t waiting;
    struct job *studies[JOBS_STUDIES_KEPT];
    int64_t last_study;
} jobs;

// Each of these sees to it that the request is answered.
void jobs_ask(jobs *self, answerer *answer, slice body, net_exchange exchange);
void jobs_start_study(jobs *self, slice body, net_exchange exchange);
void jobs_follow_study(jobs *self, int64_t number, bool stops, net_exchange exchange);

// After jobs_stop the loop soon runs out of their work, and then they can be freed.
void jobs_stop(jobs *self);
void jobs_free(jobs *self);

// Answers with JSON that no cache keeps.
void jobs_respond(net_exchange exchange, slice json);
