// What this node has lately sent as chat, and to whom, so that a report can quote it. It is in
// memory only. A line costs a bit for each listener, so one for the whole world stays small.
#pragma once

#include "base/buffer.h"
#include "server/core/parts.h"

enum {
    HEARD_KEPT_MS = 15 * 60 * 1000,
    HEARD_BYTES_MAX = 64 * 1024 * 1024, // Beyond this the oldest lines go sooner.
};

extern const core_part heard_part;

// Names a line, and stays safe to use after it has gone. 0 names none.
typedef uint64_t heard_id;

// Keeps a `chat_recv` or `party_chat`, which nobody has been sent yet.
heard_id heard_add(struct core *core, slice message);

// Notes that the player has been sent these lines.
void heard_by(struct core *core, const char *player, const heard_id *lines, size_t count);

// Appends, each with a comma after it, {said_at, channel, text} for the latest lines that the
// hearer was sent by the speaker.
void heard_quote(const struct core *core, buffer *out, const char *hearer, const char *speaker,
                 size_t count_max);

// Drops all that the player has said.
void heard_forget(struct core *core, const char *speaker);
