// Works out answers off the loop. A question's answer goes to its request. A study may outlast any
// request, so it is given a number, by which it is followed, fetched and stopped.
#pragma once

#include "server/net/http.h"
#include "server/workbench/shelf.h"
#include "workbench/answers/answers.h"

enum {
    JOBS_WAITING_MAX = 64,
    JOBS_STUDIES_MAX = 2, // That leaves two of libuv's threads for the shelf and for questions.
    JOBS_STUDIES_KEPT = 8,
};

typedef struct jobs {
    shelf *editions;
    uv_timer_t patrol;
    size_t waiting;
    struct job *studies[JOBS_STUDIES_KEPT];
    int64_t last_study;
} jobs;

// Start from a zeroed one. A study is stopped once nobody has asked after it for between one and
// two times `patience_ms`.
void jobs_open(jobs *self, uv_loop_t *loop, shelf *editions, uint64_t patience_ms);

// Each of these sees to it that the request is answered.
void jobs_ask(jobs *self, answerer *answer, slice body, net_exchange exchange);
void jobs_start_study(jobs *self, slice body, net_exchange exchange);
void jobs_follow_study(jobs *self, int64_t number, bool stops, net_exchange exchange);

// After jobs_stop the loop soon runs out of their work, and then they can be freed.
void jobs_stop(jobs *self);
void jobs_free(jobs *self);

// These answer with JSON that no cache keeps, and with an error.
void jobs_respond(net_exchange exchange, slice json);
void jobs_refuse(net_exchange exchange, int http_code, const char *code, const char *message);
