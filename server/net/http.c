// HTTP connections: requests in, responses out, and the upgrade to WebSocket.
#include <time.h>
#include <utlist.h>

#include "base/json_write.h"
#include "base/log.h"
#include "server/net/hub.h"
#include "server/net/upgrade.h"

#define WEBSOCKET_PATH "/ws"
#define JSON_TYPE "application/json"

enum {
    DATE_SIZE = 40,
};

static void write_date(buffer *out) {
    time_t now = time(NULL);
    struct tm parts;
    char date[DATE_SIZE];

    // The program never leaves the C locale for times, so the names are the English ones.
    if (strftime(date, sizeof date, "%a, %d %b %Y %H:%M:%S GMT", gmtime_r(&now, &parts)) > 0) {
        buffer_format(out, "Date: %s\r\n", date);
    }
}

static void write_response(net_connection *connection, const net_response *response,
                           bool keep_alive, bool omits_body) {
    buffer *out = output_queue(connection);

    buffer_format(out, "HTTP/1.1 %d %s\r\n", response->http_code,
                  request_phrase(response->http_code));
    write_date(out);
    if (response->content_type != NULL) {
        buffer_format(out, "Content-Type: %s\r\n", response->content_type);
    }
    if (response->http_code != NET_HTTP_NO_CONTENT &&
        response->http_code != NET_HTTP_NOT_MODIFIED) {
        buffer_format(out, "Content-Length: %zu\r\n", response->body.length);
    }
    buffer_format(out, "X-Content-Type-Options: nosniff\r\n%s%s\r\n",
                  response->headers != NULL ? response->headers : "",
                  keep_alive ? "" : "Connection: close\r\n");

    if (!omits_body) {
        buffer_append(out, response->body.data, response->body.length);
    }
}

static void write_error(buffer *body, const char *code, const char *message, const char *field) {
    json_object(body, NULL);
    json_string(body, "code", code);
    json_string(body, "message", message);
    if (*field != '\0') {
        json_string(body, "field", field);
    }
    json_object_end(body);
    buffer_append_byte(body, '\n');
}

void http_refuse(net_connection *connection, const request_refusal *refusal) {
    buffer body = {0};
    write_error(&body, refusal->code, refusal->message, "");

    net_response response = {refusal->http_code, JSON_TYPE, refusal->headers, buffer_slice(&body)};
    write_response(connection, &response, false,
                   connection->protocol == SPEAKS_HTTP && connection->http.omits_body);
    connection_close(connection);
    buffer_free(&body);
}

// A long response over a slow link needs more than the linger time.
void http_close_when_sent(net_connection *connection) {
    if (connection->phase == PHASE_OPEN) {
        connection_close(connection);
        deadline_set(connection, DEADLINE_KEEP_ALIVE);
    }
}

void http_give_up(net_connection *connection) {
    static const request_refusal too_slow = {NET_HTTP_REQUEST_TIMEOUT, "timeout",
                                             "The request took too long to arrive.", NULL};
    static const request_refusal unanswered = {
        NET_HTTP_UNAVAILABLE, "unavailable",
        "The server gave no answer in time. The request may or may not have taken effect.", NULL};

    if (connection->deadline == DEADLINE_ANSWER) {
        http_refuse(connection, &unanswered);
    } else if (connection->protocol == SPEAKS_HTTP && connection->http.reader != NULL &&
               !connection->hub->stopping) {
        http_refuse(connection, &too_slow);
    } else if (net_unsent_bytes(connection) > 0) {
        connection_close(connection);
    } else {
        connection_destroy(connection);
    }
}

static net_connection *find_waiting(net_exchange exchange) {
    net_connection *connection = NULL;

    DL_FOREACH2 (exchange.hub->due[DEADLINE_ANSWER], connection, due_next) {
        if (connection->http.serial == exchange.serial) {
            break;
        }
    }
    return connection;
}

// Idle connections must leave room for a newcomer, such as a health check. Closing one with its
// answer is safe, where closing an idle one could cross its next request.
static bool may_keep_alive(const net_connection *connection) {
    return !connection->refused && (connection->listener->kind != LISTENER_HTTP ||
                                    connection->hub->http_sockets <= NET_HTTP_KEPT_ALIVE_MAX);
}

void net_respond(net_exchange exchange, const net_response *response) {
    net_connection *connection = find_waiting(exchange);
    if (connection == NULL) {
        return;
    }

    connection->http.keep_alive = connection->http.keep_alive && may_keep_alive(connection);
    write_response(connection, response, connection->http.keep_alive, connection->http.omits_body);
    connection->http.omits_body = false;
    if (connection->http.keep_alive) {
        deadline_set(connection, DEADLINE_KEEP_ALIVE);
        net_resume(connection);
    } else {
        http_close_when_sent(connection);
    }
}

void net_respond_error(net_exchange exchange, int http_code, const char *code, const failure *why,
                       const char *headers) {
    buffer body = {0};

    write_error(&body, code, why->message, why->field);
    net_respond(exchange, &(net_response){http_code, JSON_TYPE, headers, buffer_slice(&body)});
    buffer_free(&body);
}

// A refused connection is upgraded too: a browser's script cannot see an HTTP status.
static void upgrade(net_connection *connection, const request_result *result, ip_address client) {
    const request_refusal *refusal = upgrade_check(result, connection->hub->origins);
    if (refusal != NULL) {
        const char *origin = net_request_header(&result->request, "Origin");
        bool warns = refusal->http_code == NET_HTTP_FORBIDDEN && hub_may_warn(connection->hub);
        log_about(warns ? LOG_LEVEL_WARN : LOG_LEVEL_DEBUG, (log_subject){0},
                  "refused a WebSocket from %s, with origin %s: %s", result->request.peer,
                  origin != NULL ? origin : "none", refusal->message);
        connection->hub->statistics.failed_handshakes++;
        http_refuse(connection, refusal);
        return;
    }

    upgrade_write_acceptance(output_queue(connection), &result->request);
    connection->protocol = SPEAKS_WEBSOCKET;
    connection->frames = (websocket_reader){0};
    admission_forward(connection, client);
    player_open(connection);
}

static void dispatch(net_connection *connection, const request_result *result) {
    net *hub = connection->hub;
    const net_listener *listener = connection->listener;
    net_exchange exchange = {hub, ++hub->last_serial};

    connection->http.serial = exchange.serial;
    connection->http.keep_alive = result->keep_alive;
    deadline_set(connection, DEADLINE_ANSWER);
    net_pause(connection);

    if (listener->kind == LISTENER_WEB) {
        files_respond_to_player(exchange, &result->request, listener->page);
    } else {
        listener->handler(listener->context, &result->request, exchange);
    }
}

static void take_request(net_connection *connection, request_result result) {
    static const request_refusal full = {NET_HTTP_UNAVAILABLE, "unavailable",
                                         "There are too many connections.", "Retry-After: 5\r\n"};
    char peer[NET_ADDRESS_SIZE];
    ip_address client =
        ip_of_client(&result.request, connection->address, &connection->hub->proxies);

    ip_format(client, peer);
    result.request.peer = peer;
    result.request.over_limit = connection->refused;
    connection->http.omits_body = strcmp(result.request.method, "HEAD") == 0;

    if (connection->listener->kind == LISTENER_WEB &&
        strcmp(result.request.path, WEBSOCKET_PATH) == 0) {
        upgrade(connection, &result, client);
    } else if (connection->listener->kind == LISTENER_WEB && connection->refused) {
        http_refuse(connection, &full);
    } else {
        dispatch(connection, &result);
    }
}

static size_t limit_body(void *context, const net_request *head) {
    const net_connection *connection = context;
    const net_settings *settings = &connection->hub->settings;
    if (connection->listener->kind != LISTENER_HTTP) {
        return 0;
    }
    return settings->body_limit != NULL ? settings->body_limit(settings->context, head)
                                        : NET_BODY_BYTES_MAX;
}

bool http_read_request(net_connection *connection, slice *input) {
    if (input->length == 0) {
        return false;
    }
    if (connection->http.reader == NULL) {
        connection->http.reader = request_reader_new(limit_body, connection);
    }
    if (connection->deadline != DEADLINE_REQUEST) {
        deadline_set(connection, DEADLINE_REQUEST);
    }

    request_reader *reader = connection->http.reader;
    switch (request_read(reader, input)) {
    case REQUEST_COMPLETE:
        connection->http.reader = NULL;
        take_request(connection, *request_reader_result(reader));
        request_reader_free(reader);
        return true;
    case REQUEST_WANTS_CONTINUE:
        buffer_append_text(output_queue(connection), "HTTP/1.1 100 Continue\r\n\r\n");
        return false;
    case REQUEST_REFUSED:
        http_refuse(connection, &request_reader_result(reader)->refusal);
        return false;
    default:
        return false;
    }
}
