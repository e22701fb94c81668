// The feed of results. A cursor is written POSITION-STAMP.
#include "storage/operations/battles/results.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/param.h>

#include "server/api/backend/backend.h"
#include "server/battles/battles.h"
#include "server/core/nodes.h"

enum {
    PAGE_DEFAULT = 100,
    PAGE_MAX = 1000,
    PAGE_BYTES_MAX = 512 * 1024,
    POSITION_DIGITS_MAX = 18,
    WAITING_MAX = 128,
    OTHER_NODES_POLL_MS = 250, // They do not announce their results.
};

typedef struct feed_reading {
    storage_cursor after; // Without a stamp for the oldest.
    int64_t until_ms;
    uint64_t ended; // How many battles had when the read was queued.
} feed_reading;

static bool read_cursor(const char *text, storage_cursor *cursor) {
    size_t digits = strspn(text, "0123456789");
    if (digits == 0 || digits > POSITION_DIGITS_MAX || text[digits] != '-') {
        return false;
    }
    *cursor = (storage_cursor){strtoll(text, NULL, 10), text + digits + 1};
    return true;
}

static void refuse_cursor(struct call *call, storage_cursor_state state) {
    bool expired = state == STORAGE_CURSOR_EXPIRED;
    failure why;
    failure_set_field(&why, "after", "%s Leave \"after\" out to read from the oldest that is kept.",
                      expired ? "Results that came after this cursor have outlived "
                                "--result-retention."
                              : "This database lacks the cursor's result; it may have been "
                                "restored from a backup.");
    call_fail(call, NET_HTTP_GONE, expired ? "cursor_expired" : "cursor_unknown", &why);
}

static void read_page(struct call *call, const void *unused);

static size_t count_waiting(const admin *owner) {
    size_t count = 0;
    for (const struct call *each = owner->calls; each != NULL; each = each->next) {
        count += each->awaits_result ? 1 : 0;
    }
    return count;
}

static void wait_for_result(struct call *call, int64_t wait_ms) {
    const feed_reading *reading = call->state;
    if (battles_counted(call->core)->ended != reading->ended) {
        read_page(call, NULL);
    } else if (count_waiting(call->owner) >= WAITING_MAX) {
        failure why;
        failure_set(&why, "%d readers are waiting already. Try again shortly.", WAITING_MAX);
        call_refuse(call, CODE_UNAVAILABLE, &why);
    } else {
        call->awaits_result = true;
        call_await_time(call,
                        nodes_share_world(call->core) ? MIN(wait_ms, OTHER_NODES_POLL_MS) : wait_ms,
                        read_page);
    }
}

void backend_announce_result(void *owner) {
    for (struct call *each = ((admin *)owner)->calls; each != NULL; each = each->next) {
        if (each->awaits_result) {
            call_await_time(each, 0, read_page);
        }
    }
}

static void on_results_read(struct call *call, const void *result) {
    const storage_results *page = result;
    if (page->state != STORAGE_CURSOR_GOOD) {
        refuse_cursor(call, page->state);
        return;
    }

    int64_t wait_ms = ((const feed_reading *)call->state)->until_ms - timers_now(call->core);
    if (page->count == 0 && wait_ms > 0 && !call->core->stopping) {
        wait_for_result(call, wait_ms);
        return;
    }

    buffer *out = call_begin(call);
    json_array(out, "results");
    for (size_t i = 0; i < page->count; i++) {
        json_raw(out, NULL, page->bodies[i]);
    }
    json_array_end(out);

    char *next = memory_format("%" PRId64 "-%s", page->next.position, page->next.stamp);
    json_string(out, "next", next);
    free(next);
    json_boolean(out, "more", page->more);
    call_send(call, NET_HTTP_OK);
}

static void read_page(struct call *call, const void *unused) {
    (void)unused;
    feed_reading *reading = call->state;
    reading->ended = battles_counted(call->core)->ended;
    call->awaits_result = false;
    storage_results_load(core_batch(call->core),
                         reading->after.stamp != NULL ? &reading->after : NULL,
                         MIN(json_integer_or(call->query, "limit", PAGE_DEFAULT), PAGE_MAX),
                         PAGE_BYTES_MAX, call_await(call, on_results_read));
}

void backend_handle_results(struct call *call) {
    const char *after = json_string_or(call->query, "after", "");
    feed_reading *reading = arena_new(&call->pool, 1, sizeof *reading);
    if (after[0] != '\0' && !read_cursor(after, &reading->after)) {
        failure why;
        failure_set_field(&why, "after", "\"after\" must be the \"next\" of an earlier page.");
        call_refuse(call, CODE_BAD_REQUEST, &why);
        return;
    }

    reading->until_ms = timers_now(call->core) + json_integer_or(call->query, "wait_ms", 0);
    call->state = reading;
    read_page(call, NULL);
}
