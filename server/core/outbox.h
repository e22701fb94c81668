// Commit, then tell. Messages wait here, first in, first out, until every write that was queued
// before them, or by the same input, is durable. So nobody sees what a crash could undo.
#pragma once

#include "base/json_write.h"
#include "protocol/compact/encoder.h"
#include "server/core/parts.h"

// A finished message. It can be sent to any number of players until the present input ends. It is
// encoded when it is first sent, once for each encoding that its receivers use.
typedef struct outbox_draft *outbox_message;

// Opens a message's object. Add its members to the buffer, then call outbox_end. One at a time.
buffer *outbox_begin(struct core *core, const char *type);
outbox_message outbox_end(struct core *core);

// Ends it with what the view sees of a record: as members, or as the entries of a list called
// `list`. The record is not copied, so send the message only while that lasts.
outbox_message outbox_end_with_record(struct core *core, const char *list, battle_record record,
                                      int view);

// A message with a head of members, which saves writing and parsing JSON for those of every turn.
// The head is copied but its texts are not, so they must last as the record does.
outbox_message outbox_add_members(struct core *core, battle_json_message source);

// Makes a message of a whole JSON object that was kept from an earlier input.
outbox_message outbox_add(struct core *core, slice text);

// The message as JSON, valid until the next call into the outbox.
slice outbox_text(struct core *core, outbox_message message);

// The message in the compact encoding, if it has been sent so; otherwise NULL.
const struct compact_message *outbox_compact(outbox_message message);

// What encodes those. Others may use it too.
struct compact_encoder *outbox_encoder(const struct core *core);

void outbox_send_to_session(struct core *core, session_id id, outbox_message message);

// Sends a message, as JSON, whose last member storage works out in the open batch, which must
// write. By its commit `*value` is that member's JSON, or NULL to leave it out. `key` is a literal.
void outbox_send_with_blank(struct core *core, session_id id, slice text, const char *key,
                            const char *const *value);

// Sends it ahead of all that is waiting. It goes as JSON, since it may overtake definitions.
void outbox_send_urgently(struct core *core, session_id id, outbox_message message);

// The same, as the connection's last.
void outbox_close_urgently(struct core *core, session_id id, outbox_message farewell);

// Closes the connection when its turn comes. `farewell` may be NULL.
void outbox_close_session(struct core *core, session_id id, outbox_message farewell);

// Calls back with the session of each message that waits.
void outbox_list_waiting(struct core *core, void (*visit)(struct core *core, session_id id));

// What has been sent to connections since the start, or waits to be.
typedef struct outbox_totals {
    int64_t deliveries;
    int64_t bytes;
} outbox_totals;

outbox_totals outbox_get_totals(const struct core *core);

// The memory of the messages that wait, and of the operations not yet handed to storage.
size_t outbox_backlog_bytes(const struct core *core);

// Whether storage is so far behind that new work must be refused.
bool outbox_is_full(const struct core *core);

// Batches are numbered from 1. What has been queued so far is durable once the second of these has
// reached what the first is now.
uint64_t outbox_last_batch(const struct core *core);
uint64_t outbox_committed_batch(const struct core *core);

// The rest is for core.c. Every input ends with outbox_settle, which sends what need not wait.
void outbox_settle(struct core *core);
storage_batch *outbox_take_batch(struct core *core);
void outbox_batch_committed(struct core *core, storage_batch *batch);
void outbox_open(struct core *core);
void outbox_close(struct core *core);
