#include "server/workbench/jobs.h"

#include <stdlib.h>

#include "base/json_write.h"

typedef struct job {
    uv_work_t work;
    jobs *home;
    answerer *answer;
    inquiry asked;
    cJSON *body;
    shelf_loan *loans[2];
    net_exchange exchange; // Of a question.
    int64_t number;        // Of a study...
    bool is_followed;      // ...and whether it has been asked after since the last patrol.

    bool done; // Until then, the rest is the working thread's.
    bool good;
    buffer out;
    failure why;
} job;

void jobs_respond(net_exchange exchange, slice json) {
    net_respond(exchange, &(net_response){NET_HTTP_OK, "application/json",
                                          "Cache-Control: no-store\r\n", json});
}

void jobs_refuse(net_exchange exchange, int http_code, const char *code, const char *message) {
    failure why;
    failure_set(&why, "%s", message);
    net_respond_error(exchange, http_code, code, &why, NULL);
}

static void respond_with_answer(const job *self, net_exchange exchange) {
    if (self->good) {
        jobs_respond(exchange, buffer_slice(&self->out));
    } else {
        net_respond_error(exchange, NET_HTTP_UNPROCESSABLE, "refused", &self->why, NULL);
    }
}

static void free_job(job *self) {
    if (self != NULL) {
        buffer_free(&self->out);
        free(self);
    }
}

static void work_out(uv_work_t *work) {
    job *self = work->data;
    self->good = self->answer(&self->asked, &self->out, &self->why);
}

static void finish(uv_work_t *work, int status) {
    (void)status;
    job *self = work->data;
    self->home->waiting--;
    self->done = true;
    shelf_return(self->loans[0]);
    shelf_return(self->loans[1]);
    cJSON_Delete(self->body);
    if (self->number == 0) {
        respond_with_answer(self, self->exchange);
        free_job(self);
    }
}

// Returns NULL once it has refused the request.
static job *start(jobs *home, answerer *answer, slice body, net_exchange exchange) {
    failure why;
    const shelf *editions = home->editions;
    if (home->waiting == JOBS_WAITING_MAX) {
        jobs_refuse(exchange, NET_HTTP_UNAVAILABLE, "busy",
                    "too many questions are waiting; try again");
        return NULL;
    }
    if (editions->good == NULL) {
        jobs_refuse(exchange, NET_HTTP_CONFLICT, "no_tables",
                    "the tables have problems to be mended first");
        return NULL;
    }
    cJSON *json = json_parse(body, PROTOCOL_DEPTH_MAX, &why);
    if (json == NULL) {
        net_respond_error(exchange, NET_HTTP_BAD_REQUEST, "bad_request", &why, NULL);
        return NULL;
    }

    job *self = memory_new(1, sizeof *self);
    *self = (job){.work.data = self,
                  .home = home,
                  .answer = answer,
                  .body = json,
                  .exchange = exchange,
                  .loans = {shelf_borrow(editions->good), shelf_borrow(editions->before)}};
    self->asked.body = json;
    self->asked.good = editions->good->tables;
    self->asked.before = editions->before != NULL ? editions->before->tables : NULL;
    home->waiting++;
    uv_queue_work(home->patrol.loop, &self->work, work_out, finish);
    return self;
}

void jobs_ask(jobs *self, answerer *answer, slice body, net_exchange exchange) {
    start(self, answer, body, exchange);
}

// An empty place, or else that of the oldest study that is over. NULL if too many are running.
static job **find_place(jobs *self) {
    job **place = NULL;
    int64_t oldest = INT64_MAX;
    size_t running = 0;
    for (job **each = self->studies; each < self->studies + JOBS_STUDIES_KEPT; each++) {
        int64_t number = *each != NULL ? (*each)->number : 0;
        if (*each != NULL && !(*each)->done) {
            running += (*each)->asked.control.stops ? 0 : 1;
        } else if (number < oldest) {
            oldest = number;
            place = each;
        }
    }
    return running < JOBS_STUDIES_MAX ? place : NULL;
}

void jobs_start_study(jobs *self, slice body, net_exchange exchange) {
    job **place = find_place(self);
    if (place == NULL) {
        jobs_refuse(exchange, NET_HTTP_UNAVAILABLE, "busy",
                    "two studies are running already; stop one, or wait");
        return;
    }
    job *study = start(self, answer_study, body, exchange);
    if (study == NULL) {
        return;
    }

    free_job(*place);
    *place = study;
    study->number = ++self->last_study;
    study->is_followed = true;
    buffer out = {0};
    json_object(&out, NULL);
    json_integer(&out, "study", study->number);
    json_object_end(&out);
    jobs_respond(exchange, buffer_slice(&out));
    buffer_free(&out);
}

static void respond_with_progress(const job *study, net_exchange exchange) {
    buffer out = {0};
    json_object(&out, NULL);
    json_integer(&out, "played", (int64_t)study->asked.control.played);
    json_integer(&out, "battles", (int64_t)study->asked.battles);
    json_object_end(&out);
    jobs_respond(exchange, buffer_slice(&out));
    buffer_free(&out);
}

void jobs_follow_study(jobs *self, int64_t number, bool stops, net_exchange exchange) {
    job *study = NULL;
    for (size_t i = 0; i < JOBS_STUDIES_KEPT; i++) {
        if (self->studies[i] != NULL && self->studies[i]->number == number) {
            study = self->studies[i];
        }
    }

    if (study == NULL) {
        jobs_refuse(exchange, NET_HTTP_NOT_FOUND, "not_found", "there is no such study");
    } else if (study->done && study->asked.control.stops) {
        jobs_respond(exchange, slice_of("{\"stopped\":true}"));
    } else if (study->done) {
        respond_with_answer(study, exchange);
    } else {
        study->asked.control.stops = study->asked.control.stops || stops;
        study->is_followed = true;
        respond_with_progress(study, exchange);
    }
}

// A page may go without a word, and its study would hold every core for hours.
static void stop_abandoned(uv_timer_t *patrol) {
    jobs *self = patrol->data;
    for (size_t i = 0; i < JOBS_STUDIES_KEPT; i++) {
        job *study = self->studies[i];
        if (study != NULL && !study->done) {
            study->asked.control.stops = study->asked.control.stops || !study->is_followed;
            study->is_followed = false;
        }
    }
}

void jobs_open(jobs *self, uv_loop_t *loop, shelf *editions, uint64_t patience_ms) {
    self->editions = editions;
    uv_timer_init(loop, &self->patrol);
    self->patrol.data = self;
    uv_timer_start(&self->patrol, stop_abandoned, patience_ms, patience_ms);
}

void jobs_stop(jobs *self) {
    uv_close((uv_handle_t *)&self->patrol, NULL);
    for (size_t i = 0; i < JOBS_STUDIES_KEPT; i++) {
        if (self->studies[i] != NULL) {
            self->studies[i]->asked.control.stops = true;
        }
    }
}

void jobs_free(jobs *self) {
    for (size_t i = 0; i < JOBS_STUDIES_KEPT; i++) {
        free_job(self->studies[i]);
    }
}
