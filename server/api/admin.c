// From a request to its handler. Checks go in the order token, route, rights, rules.
#include "server/api/admin.h"

#include <errno.h>
#include <stdlib.h>
#include <strings.h>

#include "base/text.h"
#include "server/api/backend/backend.h"
#include "server/api/links.h"
#include "server/api/operator/metrics.h"
#include "server/api/operator/node.h"
#include "server/api/relay.h"
#include "server/api/routes.h"
#include "server/battles/battles.h"
#include "server/core/outbox.h"

#define API_PREFIX "/v1/"
#define BEARER "Bearer "

enum {
    CALLS_MAX = 1024, // Waiting for storage, whether or not their clients still do.
};

typedef struct caller {
    admin_rights rights;
    int line; // Of their token in its file.
} caller;

static caller identify(const admin *self, const net_request *request) {
    const char *header = net_request_header(request, "Authorization");
    if (header == NULL || strncasecmp(header, BEARER, strlen(BEARER)) != 0) {
        return (caller){RIGHTS_NONE, 0};
    }

    const char *token = header + strlen(BEARER);
    slice offered = slice_of(token + strspn(token, " "));
    int admin_line = secrets_find(&self->admin_tokens, offered);
    int backend_line = secrets_find(&self->backend_tokens, offered);
    if (admin_line != 0) {
        return (caller){RIGHTS_ADMIN, admin_line};
    }
    return (caller){backend_line != 0 ? RIGHTS_BACKEND : RIGHTS_NONE, backend_line};
}

static void deny(admin *self, const net_request *request, net_exchange exchange, caller who) {
    failure why;

    self->denied++;
    log_debug("denied %s %s to %s", request->method, request->path, request->peer);
    if (who.rights != RIGHTS_NONE) {
        failure_set(&why, "This needs an admin token, not a backend's.");
        net_respond_error(exchange, NET_HTTP_FORBIDDEN, "forbidden", &why, NULL);
        return;
    }

    if (self->admin_tokens.count + self->backend_tokens.count == 0) {
        failure_set(&why, "The API is closed until the server is given --admin-token-file or "
                          "--backend-token-file.");
    } else {
        failure_set(&why,
                    "This needs the header \"Authorization: Bearer TOKEN\", with a current token.");
    }
    net_respond_error(exchange, NET_HTTP_UNAUTHORIZED, "bad_credentials", &why,
                      "WWW-Authenticate: Bearer\r\n");
}

// Returns NULL, having answered, if there is no such route.
static const admin_route *find_route(const net_request *request, net_exchange exchange) {
    const admin_route *found = NULL;
    buffer allowed = {0};

    for (const admin_route *route = admin_routes; route->method != NULL && found == NULL; route++) {
        cJSON *parameters = admin_route_match(route, request->path);
        if (parameters != NULL) {
            buffer_format(&allowed, "%s%s", allowed.length == 0 ? "Allow: " : ", ", route->method);
            found = text_equal(route->method, request->method) ? route : NULL;
        }
        cJSON_Delete(parameters);
    }

    failure why;
    if (allowed.length == 0) {
        failure_set(&why, "There is no such route.");
        net_respond_error(exchange, NET_HTTP_NOT_FOUND, "not_found", &why, NULL);
    } else if (found == NULL) {
        failure_set(&why, "This route does not take %s.", request->method);
        buffer_append_text(&allowed, "\r\n");
        net_respond_error(exchange, NET_HTTP_METHOD_NOT_ALLOWED, "method_not_allowed", &why,
                          buffer_text(&allowed));
    }
    buffer_free(&allowed);
    return found;
}

// A value that is no integer is left as text, for members_check to refuse.
static cJSON *read_query(const net_request *request, const member_rule *rules) {
    cJSON *query = cJSON_CreateObject();

    for (; rules != NULL && rules->name != NULL; rules++) {
        buffer value = {0};
        if (net_request_parameter(request, rules->name, &value)) {
            char *end = NULL;
            errno = 0;
            long long number = strtoll(buffer_text(&value), &end, 10);

            if (rules->kind == MEMBER_INTEGER && value.length > 0 && *end == '\0' && errno == 0) {
                cJSON_AddNumberToObject(query, rules->name, (double)number);
            } else {
                cJSON_AddStringToObject(query, rules->name, buffer_text(&value));
            }
        }
        buffer_free(&value);
    }
    return query;
}

// If a misspelt `after` were ignored, every call would read the feed of results from its start.
static bool check_query_names(struct call *call, const char *pair, failure *why) {
    for (pair += strspn(pair, "&"); *pair != '\0'; pair += strspn(pair, "&")) {
        slice name = {pair, strcspn(pair, "=&")};
        const char *shown = text_is_utf8(name) ? arena_copy(&call->pool, pair, name.length) : "?";
        if (!members_check_name(call->route->query, shown, why)) {
            return false;
        }
        pair += strcspn(pair, "&");
    }
    return true;
}

static bool check_text(const cJSON *parameters, failure *why) {
    JSON_EACH (parameter, parameters) {
        if (cJSON_IsString(parameter) && !text_is_utf8(slice_of(parameter->valuestring))) {
            return failure_set_field(why, parameter->string, "\"%s\" must be UTF-8.",
                                     parameter->string);
        }
    }
    return true;
}

static bool read_call(struct call *call, const net_request *request, refusal *refused) {
    static const member_rule path_rules[] = {{"player", MEMBER_PLAYER, .optional = true}, {0}};
    failure *why = &refused->why;

    call->path = admin_route_match(call->route, request->path);
    call->query = read_query(request, call->route->query);
    call->body = request->body.length > 0 ? json_parse(request->body, PROTOCOL_DEPTH_MAX, why)
                                          : cJSON_CreateObject();
    if (call->body == NULL) {
        return refusal_set(refused, CODE_BAD_JSON, "The body is not valid JSON: %s.", why->message);
    }
    if (!cJSON_IsObject(call->body)) {
        return refusal_set(refused, CODE_BAD_JSON, "The body must be a JSON object.");
    }

    const char *key = net_request_header(request, "Idempotency-Key");
    call->idempotency_key = key != NULL ? arena_string(&call->pool, key) : NULL;
    refused->code = CODE_BAD_REQUEST;

    // If a misspelt `duration_ms` were ignored, an hour's ban would be for good. A route that has
    // no rules for its body judges it itself.
    const member_rule *body_rules = call->route->body;
    return check_query_names(call, request->query, why) && check_text(call->path, why) &&
           check_text(call->query, why) && members_check(path_rules, call->path, NULL, why) &&
           members_check(call->route->query, call->query, NULL, why) &&
           (body_rules == NULL || members_check_strictly(body_rules, call->body, why));
}

static void run_handler(void *context) {
    links_resolve(context, relay_run);
}

static void start_call(admin *self, const admin_route *route, const net_request *request,
                       net_exchange exchange, caller who) {
    struct call *call = call_new(self, route, exchange);
    refusal refused;
    if (!read_call(call, request, &refused)) {
        net_respond_error(exchange, NET_HTTP_BAD_REQUEST, error_code_names[refused.code],
                          &refused.why, NULL);
        call_free(call);
        return;
    }

    char *name =
        memory_format("%s token %d from %s", who.rights == RIGHTS_ADMIN ? "admin" : "backend",
                      who.line, request->peer);
    call->caller = arena_string(&call->pool, name);
    free(name);
    core_call(self->core, run_handler, call);
}

static bool can_take(const admin *self, const admin_route *route, failure *why) {
    if (self->core->stopping) {
        return failure_set(why, "The server is stopping. Try again shortly.");
    }
    return route->urgent || (!outbox_is_full(self->core) && self->call_count < CALLS_MAX) ||
           failure_set(why, "Storage is far behind. Try again shortly.");
}

static void handle_api(admin *self, const net_request *request, net_exchange exchange) {
    caller who = identify(self, request);
    if (who.rights == RIGHTS_NONE) {
        deny(self, request, exchange, who);
        return;
    }

    const admin_route *route = find_route(request, exchange);
    if (route == NULL) {
        return;
    }

    failure why;
    if (who.rights < route->rights) {
        deny(self, request, exchange, who);
    } else if (!can_take(self, route, &why)) {
        net_respond_error(exchange, NET_HTTP_UNAVAILABLE, "unavailable", &why,
                          "Retry-After: 1\r\n");
    } else {
        start_call(self, route, request, exchange, who);
    }
}

void admin_handle(void *context, const net_request *request, net_exchange exchange) {
    admin *self = context;

    if (text_equal(request->path, "/healthz")) {
        node_respond_health(exchange);
    } else if (text_equal(request->path, "/readyz")) {
        node_respond_readiness(self, exchange);
    } else if (text_equal(request->path, "/metrics")) {
        metrics_respond(self, exchange);
    } else if (request->over_limit) {
        failure why;
        failure_set(&why, "There are too many connections.");
        net_respond_error(exchange, NET_HTTP_UNAVAILABLE, "unavailable", &why,
                          "Retry-After: 5\r\n");
    } else if (strncmp(request->path, API_PREFIX, strlen(API_PREFIX)) == 0) {
        handle_api(self, request, exchange);
    } else {
        net_respond_file(exchange, request, self->settings.page);
    }
}

bool admin_reload_tokens(admin *self, failure *why) {
    secrets admin_tokens;
    secrets backend_tokens;
    if (!secrets_read(self->settings.admin_token_file, &admin_tokens, why) ||
        !secrets_read(self->settings.backend_token_file, &backend_tokens, why)) {
        secrets_free(&admin_tokens);
        return false;
    }

    secrets_free(&self->admin_tokens);
    secrets_free(&self->backend_tokens);
    self->admin_tokens = admin_tokens;
    self->backend_tokens = backend_tokens;
    return true;
}

admin *admin_new(struct core *core, const admin_platform *platform, const admin_settings *settings,
                 failure *why) {
    admin *self = memory_new(1, sizeof *self);
    self->core = core;
    self->platform = *platform;
    self->settings = *settings;

    if (!admin_reload_tokens(self, why)) {
        free(self);
        return NULL;
    }
    relay_listen(self);
    battles_watch_ends(core, backend_announce_result, self);
    return self;
}

void admin_free(admin *self) {
    if (self == NULL) {
        return;
    }

    battles_watch_ends(self->core, NULL, NULL);
    while (self->calls != NULL) {
        call_free(self->calls);
    }
    secrets_free(&self->admin_tokens);
    secrets_free(&self->backend_tokens);
    free(self);
}
