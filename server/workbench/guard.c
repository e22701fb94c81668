#include "server/workbench/guard.h"

#include <arpa/inet.h>
#include <stdlib.h>
#include <strings.h>

#include "base/memory.h"
#include "base/text.h"

enum {
    TOKEN_BYTES = 16,
};

bool guard_open(guard *self, const char *listen, const char *token_file, failure *why) {
    if (token_file != NULL) {
        return secrets_read(token_file, &self->tokens, why) &&
               (self->tokens.count > 0 || failure_set(why, "%s holds no token", token_file));
    }
    if (net_address_is_loopback(listen)) {
        return true;
    }

    uint8_t bytes[TOKEN_BYTES];
    int status = uv_random(NULL, NULL, bytes, sizeof bytes, 0, NULL);
    if (status != 0) {
        return failure_set(why, "cannot make a token: %s", uv_strerror(status));
    }
    buffer text = {0};
    buffer_append_hex(&text, bytes, sizeof bytes);
    secret made = {memory_string(buffer_text(&text)), 1};
    self->tokens = (secrets){memory_copy(&made, sizeof made), 1};
    self->made_up = made.text;
    buffer_free(&text);
    return true;
}

void guard_close(guard *self) {
    secrets_free(&self->tokens);
}

// No name is looked up: whoever owns one can point it at loopback, and their page would then be of
// the same origin as ours.
static bool names_this_machine(const char *host) {
    bool is_bracketed = host[0] == '[';
    const char *start = is_bracketed ? host + 1 : host;
    char *name = memory_copy(start, strcspn(start, is_bracketed ? "]" : ":"));
    struct in6_addr address;
    bool is_ours = strcasecmp(name, "localhost") == 0 ||
                   inet_pton(is_bracketed ? AF_INET6 : AF_INET, name, &address) == 1;
    free(name);
    return is_ours;
}

const request_refusal *guard_judge_visit(const guard *self, const net_request *request) {
    static const request_refusal misnamed = {
        NET_HTTP_FORBIDDEN, "forbidden",
        "Open the workbench as localhost or by its IP address, or give it a token.", NULL};

    const char *host = net_request_header(request, "Host");
    return self->tokens.count > 0 || (host != NULL && names_this_machine(host)) ? NULL : &misnamed;
}

static bool is_from_own_page(const net_request *request) {
    const char *host = net_request_header(request, "Host");
    const char *origin = net_request_header(request, "Origin");
    const char *site = net_request_header(request, "Sec-Fetch-Site");
    const char *after_scheme = origin != NULL ? strstr(origin, "://") : NULL;
    return (site == NULL || text_equal(site, "same-origin")) &&
           (origin == NULL || (after_scheme != NULL && host != NULL &&
                               strcasecmp(after_scheme + strlen("://"), host) == 0));
}

static bool has_token(const guard *self, const net_request *request) {
    const char scheme[] = "Bearer ";
    const char *offered = net_request_header(request, "Authorization");
    return offered != NULL && strncasecmp(offered, scheme, strlen(scheme)) == 0 &&
           secrets_find(&self->tokens, slice_of(offered + strlen(scheme))) != 0;
}

const request_refusal *guard_judge_call(const guard *self, const net_request *request) {
    static const request_refusal foreign = {NET_HTTP_FORBIDDEN, "forbidden",
                                            "Only the workbench's own page may ask this.", NULL};
    static const request_refusal no_token = {NET_HTTP_UNAUTHORIZED, "unauthorized",
                                             "This workbench needs its token.",
                                             "WWW-Authenticate: Bearer\r\n"};

    if (!is_from_own_page(request)) {
        return &foreign;
    }
    if (self->tokens.count > 0 && !has_token(self, request)) {
        return &no_token;
    }
    return guard_judge_visit(self, request);
}
