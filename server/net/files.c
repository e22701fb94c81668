// Static files from memory.
#include <inttypes.h>
#include <stdio.h>

#include "base/text.h"
#include "server/net/hub.h"
#include "server/net/list.h"

// Files are always revalidated, so that an upgrade never leaves a page with an old script.
#define FILE_HEADERS                                                                               \
    "Cache-Control: no-cache\r\n"                                                                  \
    "Content-Security-Policy: default-src 'none'; script-src 'self'; style-src 'self'; "           \
    "img-src 'self' data:; font-src 'self'; connect-src %s; manifest-src 'self'; "                 \
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'\r\n"                              \
    "Cross-Origin-Opener-Policy: same-origin\r\n"                                                  \
    "Referrer-Policy: no-referrer\r\n"                                                             \
    "ETag: %s\r\n"

#define FNV_OFFSET UINT64_C(0xcbf29ce484222325)
#define FNV_PRIME UINT64_C(0x100000001b3)

enum {
    TAG_SIZE = 24,
};

static const struct {
    const char *ending;
    const char *type;
} content_types[] = {
    {".html", "text/html; charset=utf-8"},
    {".css", "text/css; charset=utf-8"},
    {".js", "text/javascript; charset=utf-8"},
    {".mjs", "text/javascript; charset=utf-8"},
    {".txt", "text/plain; charset=utf-8"},
    {".json", "application/json"},
    {".webmanifest", "application/manifest+json"},
    {".svg", "image/svg+xml"},
    {".png", "image/png"},
    {".webp", "image/webp"},
    {".ico", "image/x-icon"},
    {".woff2", "font/woff2"},
};

static const char *content_type_of(const char *name) {
    const char *ending = strrchr(name, '.');

    for (size_t i = 0; ending != NULL && i < COUNT_OF(content_types); i++) {
        if (text_equal(ending, content_types[i].ending)) {
            return content_types[i].type;
        }
    }
    return "application/octet-stream";
}

static const file_entry *find_file(const file_set *files, const char *path) {
    buffer name = {0};
    net_percent_decode(&name, slice_of(path + 1));
    if (name.length == 0 || name.data[name.length - 1] == '/') {
        buffer_append_text(&name, "index.html");
    }

    const file_entry *found = NULL;
    for (size_t i = 0; found == NULL && i < files->count; i++) {
        if (text_equal(files->files[i].name, buffer_text(&name))) {
            found = &files->files[i];
        }
    }
    buffer_free(&name);
    return found;
}

// Returns the weak form, W/"...", of which the strong one is the end.
static void make_tag(const file_entry *file, char tag[TAG_SIZE]) {
    uint64_t hash = FNV_OFFSET;

    for (size_t i = 0; i < file->length; i++) {
        hash = (hash ^ (unsigned char)file->data[i]) * FNV_PRIME;
    }
    (void)snprintf(tag, TAG_SIZE, "W/\"%016" PRIx64 "\"", hash);
}

static void respond_with(net_exchange exchange, const net_request *request, const file_entry *file,
                         const char *connect_sources) {
    char weak_tag[TAG_SIZE];
    make_tag(file, weak_tag);
    const char *tag = weak_tag + strlen("W/");

    buffer headers = {0};
    buffer_format(&headers, FILE_HEADERS, connect_sources, tag);
    net_response response = {.http_code = NET_HTTP_NOT_MODIFIED, .headers = buffer_text(&headers)};

    // A proxy that compresses the file weakens its tag.
    const char *cached = net_request_header(request, "If-None-Match");
    if (!list_has(cached, tag) && !list_has(cached, weak_tag) && !list_has(cached, "*")) {
        response.http_code = NET_HTTP_OK;
        response.content_type = content_type_of(file->name);
        response.body = (slice){file->data, file->length};
    }
    net_respond(exchange, &response);
    buffer_free(&headers);
}

static void respond(net_exchange exchange, const net_request *request, const file_set *files,
                    const char *connect_sources) {
    const file_entry *file = find_file(files, request->path);
    failure why;

    if (file == NULL) {
        failure_set(&why, "There is nothing at this address.");
        net_respond_error(exchange, NET_HTTP_NOT_FOUND, "not_found", &why, NULL);
    } else if (!text_equal(request->method, "GET") && !text_equal(request->method, "HEAD")) {
        failure_set(&why, "This address takes GET and HEAD.");
        net_respond_error(exchange, NET_HTTP_METHOD_NOT_ALLOWED, "method_not_allowed", &why,
                          "Allow: GET, HEAD\r\n");
    } else {
        respond_with(exchange, request, file, connect_sources);
    }
}

void net_respond_file(net_exchange exchange, const net_request *request, const file_set *files) {
    respond(exchange, request, files, "'self'");
}

// A player may be sent on to another node, whose address is not known here.
void files_respond_to_player(net_exchange exchange, const net_request *request,
                             const file_set *files) {
    respond(exchange, request, files, "'self' ws: wss:");
}
