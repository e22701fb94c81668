// Keeps a paged reply within 60 KiB, since Godot's WebSocket closes at 64 KiB unless it is told
// otherwise.
#pragma once

#include <stdbool.h>

#include "base/buffer.h"

enum {
    PAGING_MESSAGE_BYTES_MAX = 60 * 1024,
    PAGING_ENTRIES_BYTES_MAX = PAGING_MESSAGE_BYTES_MAX - 1024, // The rest is for other members.
};

// Start from a zeroed one.
typedef struct paging {
    size_t count; // Of the entries that were kept.
    size_t bytes;
} paging;

// Judges the entry that was written from `start` on. One that would overfill the page is taken back
// out, and belongs on the next. The first is kept whatever its size, so that paging always ends.
static inline bool paging_keep(paging *page, buffer *out, size_t start) {
    size_t bytes = page->bytes + out->length - start;
    if (page->count > 0 && bytes > PAGING_ENTRIES_BYTES_MAX) {
        out->length = start;
        return false;
    }
    *page = (paging){page->count + 1, bytes};
    return true;
}
