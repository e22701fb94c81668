#include "server/net/upgrade.h"

#include <openssl/evp.h>
#include <openssl/sha.h>
#include <strings.h>

#include "server/net/list.h"

#define KEY_SUFFIX "258EAFA5-E914-47DA-95CA-C5AB0DC85B11"
#define BASE64_DIGITS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
#define SCHEME_END "://"

// No web page can send this, so there is no other site to keep out.
#define WECHAT_ORIGIN "weapp://wechat-game-runtime"

enum {
    KEY_DIGITS = 22, // Sixteen bytes in base64, before the padding.
    KEY_LENGTH = 24,
    ACCEPTANCE_SIZE = 29,
};

static const request_refusal wrong_method = {NET_HTTP_METHOD_NOT_ALLOWED, "method_not_allowed",
                                             "A WebSocket opens with GET.", "Allow: GET\r\n"};
static const request_refusal not_an_upgrade = {
    NET_HTTP_UPGRADE_REQUIRED, "bad_request",
    "This address is for WebSocket clients. A proxy must use HTTP/1.1 and pass on the Upgrade and "
    "Connection headers.",
    "Upgrade: websocket\r\nConnection: Upgrade\r\n"};
static const request_refusal wrong_version = {
    NET_HTTP_UPGRADE_REQUIRED, "bad_request", "Sec-WebSocket-Version must be 13.",
    "Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"};
static const request_refusal bad_key = {NET_HTTP_BAD_REQUEST, "bad_request",
                                        "Sec-WebSocket-Key must be 16 bytes in base64.", NULL};
static const request_refusal foreign_origin = {
    NET_HTTP_FORBIDDEN, "forbidden", "This Origin is not among the server's --origins.", NULL};

// Browsers send "null" for a local file, and some engines' web views "file://".
static bool is_origin(slice text) {
    const char *end = text.data + text.length;
    const char *mark = memmem(text.data, text.length, SCHEME_END, strlen(SCHEME_END));
    if (mark == NULL) {
        return list_item_is(text, "*") || list_item_is(text, "null");
    }

    for (const char *next = mark + strlen(SCHEME_END); next < end; next++) {
        if (strchr("/* ", *next) != NULL) {
            return false;
        }
    }
    return mark > text.data;
}

bool upgrade_check_origins(const char *origins, failure *why) {
    slice rest = slice_of(origins != NULL ? origins : "");
    slice item;

    while (list_next(&rest, &item)) {
        if (!is_origin(item)) {
            return failure_set(why,
                               "origin \"%.*s\" must be * or a scheme and a whole host with no "
                               "path, such as https://game.example",
                               (int)item.length, item.data);
        }
    }
    return true;
}

static slice without_suffix(slice text, const char *suffix) {
    size_t length = strlen(suffix);
    bool found = text.length >= length &&
                 list_item_is((slice){text.data + text.length - length, length}, suffix);
    return (slice){text.data, text.length - (found ? length : 0)};
}

// Browsers leave out the scheme's own port, and some engines spell it out.
static const char *default_port(const char *origin) {
    bool secure = strncasecmp(origin, "https:", strlen("https:")) == 0 ||
                  strncasecmp(origin, "wss:", strlen("wss:")) == 0;
    return secure ? ":443" : ":80";
}

static bool is_same_place(slice left, slice right, const char *port) {
    left = without_suffix(left, port);
    right = without_suffix(right, port);
    return left.length == right.length && strncasecmp(left.data, right.data, left.length) == 0;
}

// The scheme is not compared with our own, which a proxy may have changed.
static bool allows_origin(const net_request *request, const char *origins) {
    const char *origin = net_request_header(request, "Origin");
    if (origin == NULL || list_has(origins, "*") || strcasecmp(origin, WECHAT_ORIGIN) == 0) {
        return true;
    }

    const char *port = default_port(origin);
    slice rest = slice_of(origins != NULL ? origins : "");
    for (slice listed; list_next(&rest, &listed);) {
        if (is_same_place(listed, slice_of(origin), port)) {
            return true;
        }
    }

    const char *mark = strstr(origin, SCHEME_END);
    return mark != NULL && is_same_place(slice_of(mark + strlen(SCHEME_END)),
                                         slice_of(net_request_header(request, "Host")), port);
}

static bool any_header_has(const net_request *request, const char *name, const char *item) {
    for (size_t i = 0; i < request->header_count; i++) {
        if (strcasecmp(request->headers[i].name, name) == 0 &&
            list_has(request->headers[i].value, item)) {
            return true;
        }
    }
    return false;
}

const request_refusal *upgrade_check(const request_result *result, const char *origins) {
    const net_request *request = &result->request;
    if (strcmp(request->method, "GET") != 0) {
        return &wrong_method;
    }
    if (result->is_http_1_0 || !any_header_has(request, "Upgrade", "websocket") ||
        !any_header_has(request, "Connection", "Upgrade")) {
        return &not_an_upgrade;
    }

    const char *version = net_request_header(request, "Sec-WebSocket-Version");
    if (version == NULL || strcmp(version, "13") != 0) {
        return &wrong_version;
    }

    const char *key = net_request_header(request, "Sec-WebSocket-Key");
    if (key == NULL || strspn(key, BASE64_DIGITS) != KEY_DIGITS ||
        strcmp(key + KEY_DIGITS, "==") != 0) {
        return &bad_key;
    }
    return allows_origin(request, origins) ? NULL : &foreign_origin;
}

void upgrade_write_acceptance(buffer *out, const net_request *request) {
    unsigned char joined[KEY_LENGTH + sizeof KEY_SUFFIX];
    memcpy(joined, net_request_header(request, "Sec-WebSocket-Key"), KEY_LENGTH);
    memcpy(joined + KEY_LENGTH, KEY_SUFFIX, sizeof KEY_SUFFIX);

    unsigned char digest[SHA_DIGEST_LENGTH];
    unsigned char acceptance[ACCEPTANCE_SIZE];
    SHA1(joined, sizeof joined - 1, digest);
    EVP_EncodeBlock(acceptance, digest, sizeof digest);

    buffer_format(out,
                  "HTTP/1.1 101 Switching Protocols\r\n"
                  "Upgrade: websocket\r\n"
                  "Connection: Upgrade\r\n"
                  "Sec-WebSocket-Accept: %s\r\n\r\n",
                  (const char *)acceptance);
}
