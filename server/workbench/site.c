#include "server/workbench/site.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/json_write.h"
#include "base/text.h"
#include "server/workbench/guard.h"
#include "server/workbench/jobs.h"

#define CALLS "/api/"

enum {
    UPLOAD_TIMEOUT_MS = 60 * 1000,
    ANSWER_TIMEOUT_MS = 300 * 1000,
    STUDY_PATIENCE_MS = 90 * 1000, // A tab in the background may ask only once a minute.
};

static const int stop_signals[] = {SIGINT, SIGTERM};

typedef struct site {
    const site_settings *settings;
    uv_loop_t loop;
    uv_signal_t signals[COUNT_OF(stop_signals)];
    net *hub;
    guard gate;
    shelf editions;
    jobs work;
} site;

static int64_t number_in(const net_request *request, const char *parameter) {
    buffer text = {0};
    net_request_parameter(request, parameter, &text);
    int64_t number = strtoll(buffer_text(&text), NULL, 10);
    buffer_free(&text);
    return number;
}

static void write_tables(buffer *out, const shelf *editions) {
    json_integer(out, "good", editions->good_serial);
    json_string(out, "folder", editions->source.path);
    json_integer(out, "errors", (int64_t)editions->latest->tables->problems.errors);
    json_integer(out, "warnings", (int64_t)editions->latest->tables->problems.warnings);
    table_problems_write_json(&editions->latest->tables->problems, out, "problems");
    json_array(out, "dropped");
    for (size_t i = 0; i < editions->dropped_count; i++) {
        json_string(out, NULL, editions->dropped[i].name);
    }
    json_array_end(out);
}

// The page asks often, so it is told no more than the serial if it knows that one.
static void get_tables(site *self, const net_request *request, net_exchange exchange) {
    buffer out = {0};
    json_object(&out, NULL);
    json_integer(&out, "serial", self->editions.serial);
    if (number_in(request, "known") != self->editions.serial) {
        write_tables(&out, &self->editions);
    }
    json_object_end(&out);
    jobs_respond(exchange, buffer_slice(&out));
    buffer_free(&out);
}

static void put_dropped(site *self, const net_request *request, net_exchange exchange) {
    buffer name = {0};
    failure why;
    net_request_parameter(request, "name", &name);
    slice bytes = request->body.length > 0 ? request->body : slice_of("");
    if (shelf_drop(&self->editions, buffer_text(&name), bytes, &why)) {
        jobs_respond(exchange, slice_of("{}"));
    } else {
        net_respond_error(exchange, NET_HTTP_UNPROCESSABLE, "refused", &why, NULL);
    }
    buffer_free(&name);
}

static void delete_dropped(site *self, const net_request *request, net_exchange exchange) {
    (void)request;
    shelf_forget_dropped(&self->editions);
    jobs_respond(exchange, slice_of("{}"));
}

static void post_study(site *self, const net_request *request, net_exchange exchange) {
    jobs_start_study(&self->work, request->body, exchange);
}

static void follow_study(site *self, const net_request *request, net_exchange exchange) {
    jobs_follow_study(&self->work, number_in(request, "number"),
                      text_equal(request->method, "DELETE"), exchange);
}

static const struct {
    const char *method;
    const char *name;
    answerer *answer; // Or, for what is done on the loop:
    void (*handle)(site *self, const net_request *request, net_exchange exchange);
} calls[] = {
    {"GET", "tables", .handle = get_tables},
    {"PUT", "dropped", .handle = put_dropped},
    {"DELETE", "dropped", .handle = delete_dropped},
    {"POST", "game", .answer = answer_game},
    {"POST", "tree", .answer = answer_tree},
    {"POST", "waves", .answer = answer_waves},
    {"POST", "battle", .answer = answer_battle},
    {"POST", "reasons", .answer = answer_reasons},
    {"POST", "save", .answer = answer_save},
    {"POST", "scenarios", .answer = answer_scenarios},
    {"POST", "study", .handle = post_study},
    {"GET", "study", .handle = follow_study},
    {"DELETE", "study", .handle = follow_study},
};

static void take_call(site *self, const net_request *request, net_exchange exchange) {
    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        if (text_equal(request->method, calls[i].method) &&
            text_equal(request->path + strlen(CALLS), calls[i].name)) {
            if (calls[i].answer != NULL) {
                jobs_ask(&self->work, calls[i].answer, request->body, exchange);
            } else {
                calls[i].handle(self, request, exchange);
            }
            return;
        }
    }
    jobs_refuse(exchange, NET_HTTP_NOT_FOUND, "not_found", "there is no such call");
}

// Memory for a workbook is spent only on those who may drop one.
static size_t limit_body(void *context, const net_request *head) {
    const site *self = context;
    bool drops =
        text_equal(head->path, CALLS "dropped") && guard_judge_call(&self->gate, head) == NULL;
    return drops ? TABLE_FILE_BYTES_MAX : NET_BODY_BYTES_MAX;
}

static void take_request(void *context, const net_request *request, net_exchange exchange) {
    site *self = context;
    bool is_call = strncmp(request->path, CALLS, strlen(CALLS)) == 0;
    const request_refusal *refusal =
        is_call ? guard_judge_call(&self->gate, request) : guard_judge_visit(&self->gate, request);

    if (refusal != NULL) {
        failure why;
        failure_set(&why, "%s", refusal->message);
        net_respond_error(exchange, refusal->http_code, refusal->code, &why, refusal->headers);
    } else if (request->over_limit) {
        jobs_refuse(exchange, NET_HTTP_UNAVAILABLE, "busy", "there are too many connections");
    } else if (is_call) {
        take_call(self, request, exchange);
    } else {
        net_respond_file(exchange, request, self->settings->page);
    }
}

static void stop(uv_signal_t *handle, int number) {
    (void)number;
    site *self = handle->data;
    for (size_t i = 0; i < COUNT_OF(stop_signals); i++) {
        uv_close((uv_handle_t *)&self->signals[i], NULL);
    }
    jobs_stop(&self->work);
    shelf_stop(&self->editions);
    net_stop(self->hub);
}

// The token goes after the #, which a browser sends to nobody.
static void announce(const site *self, const char *bound) {
    const char *token = self->gate.made_up;
    char *link = memory_format("http://%s/%s%s", bound, token != NULL ? "#token=" : "",
                               token != NULL ? token : "");
    self->settings->ready(link);
    free(link);
}

static bool serve(site *self, failure *why) {
    char bound[NET_ADDRESS_SIZE];
    bool listens =
        net_listen_http(self->hub, self->settings->listen, NULL, take_request, self, bound, why);
    if (listens) {
        shelf_open(&self->editions, &self->loop, self->settings->source);
        jobs_open(&self->work, &self->loop, &self->editions, STUDY_PATIENCE_MS);
        for (size_t i = 0; i < COUNT_OF(stop_signals); i++) {
            uv_signal_init(&self->loop, &self->signals[i]);
            self->signals[i].data = self;
            uv_signal_start(&self->signals[i], stop, stop_signals[i]);
        }
        announce(self, bound);
    } else {
        net_stop(self->hub);
    }
    uv_run(&self->loop, UV_RUN_DEFAULT);
    return listens;
}

bool site_run(const site_settings *settings, failure *why) {
    struct stat status;
    if (stat(settings->source.path, &status) != 0 || !S_ISDIR(status.st_mode)) {
        return failure_set(why, "%s is not a folder; `turnstone content init` makes one",
                           settings->source.path);
    }

    site self = {.settings = settings};
    net_settings limits = {.body_limit = limit_body,
                           .context = &self,
                           .request_timeout_ms = UPLOAD_TIMEOUT_MS,
                           .keep_alive_ms = ANSWER_TIMEOUT_MS};
    int started = uv_loop_init(&self.loop);
    if (started != 0) {
        return failure_set(why, "cannot start: %s", uv_strerror(started));
    }
    if (guard_open(&self.gate, settings->listen, settings->token_file, why)) {
        self.hub = net_new(&self.loop, &limits, why);
    }

    bool served = self.hub != NULL && serve(&self, why);
    if (self.hub != NULL) {
        net_free(self.hub);
    }
    jobs_free(&self.work);
    shelf_free(&self.editions);
    guard_close(&self.gate);
    uv_loop_close(&self.loop);
    return served;
}
