// The feed of results. A cursor is written POSITION-STAMP.
#include "storage/operations/results.h"

#include <inttypes.h>
#include <stdlib.h>

#include "server/api/backend/backend.h"

enum {
    PAGE_DEFAULT = 100,
    PAGE_MAX = 1000,
    PAGE_BYTES_MAX = 512 * 1024,
    POSITION_DIGITS_MAX = 18,
};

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

static void on_results_read(struct call *call, const void *result) {
    const storage_results *page = result;
    if (page->state != STORAGE_CURSOR_GOOD) {
        refuse_cursor(call, page->state);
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

void backend_handle_results(struct call *call) {
    const char *after = json_string_or(call->query, "after", "");
    storage_cursor cursor;
    if (after[0] != '\0' && !read_cursor(after, &cursor)) {
        failure why;
        failure_set_field(&why, "after", "\"after\" must be the \"next\" of an earlier page.");
        call_refuse(call, CODE_BAD_REQUEST, &why);
        return;
    }

    int64_t limit = json_integer_or(call->query, "limit", PAGE_DEFAULT);
    storage_results_load(core_batch(call->core), after[0] != '\0' ? &cursor : NULL,
                         limit < PAGE_MAX ? limit : PAGE_MAX, PAGE_BYTES_MAX,
                         call_await(call, on_results_read));
}
