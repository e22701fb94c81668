#include "server/core/outbox.h"

#include <stdlib.h>

#include "base/prefetch.h"
#include "server/core/nodes.h"
#include "server/core/sessions.h"

enum {
    BACKLOG_BYTES_MAX = 64 * 1024 * 1024,
    KEPT_BYTES_MAX = 4 * 1024 * 1024, // A queue that has grown past this gives its memory back.
    DRAFTS_BYTES = 64 * 1024,         // Enough for most inputs, which then allocate nothing.
    LINK_HOT_BYTES = 448,             // About how much of a link sending reads.
};

// Bytes in a queue.
typedef struct span {
    uint32_t start;
    uint32_t length;
} span;

// Each encoding's span is empty until that is first needed.
struct outbox_draft {
    battle_json_message source;
    span json;
    span frame;
    const compact_message *compact;
    bool is_json_only; // It is beyond the limits of the compact encoding.
};

typedef enum delivery_kind {
    DELIVER_JSON,
    DELIVER_FRAME,
    DELIVER_FAREWELL,
    DELIVER_UNFILLED, // JSON, with a blank just before its span.
} delivery_kind;

typedef struct blank {
    const char *key;
    const char *const *value;
} blank;

typedef struct delivery {
    session_id session;
    span message;
    uint32_t next; // While releasing: one more than the place of its session's next; or 0.
    delivery_kind kind;
} delivery;

typedef struct queue {
    buffer text;
    buffer deliveries;
} queue;

struct outbox {
    storage_batch *batch; // Being filled.
    queue open;           // Waits for that batch.
    queue waiting;        // Waits for the batch that is out.
    bool batch_is_out;
    bool writes_are_out;
    uint64_t committed;
    outbox_totals totals;
    buffer head;  // Of the message that is being written.
    arena drafts; // Those of the present input.
    compact_encoder *encoder;
    uint32_t *firsts; // By session, and like `next`: its first delivery. Otherwise all 0.
    size_t first_capacity;
};

static size_t queue_bytes(const queue *messages) {
    return messages->text.length + messages->deliveries.length;
}

static size_t queue_count(const queue *messages) {
    return messages->deliveries.length / sizeof(delivery);
}

static delivery *queue_at(const queue *messages, size_t index) {
    return (delivery *)(void *)messages->deliveries.data + index;
}

static void queue_add(queue *messages, delivery added) {
    buffer_append(&messages->deliveries, &added, sizeof added);
}

static void queue_free(queue *messages) {
    buffer_free(&messages->text);
    buffer_free(&messages->deliveries);
}

static void queue_clear(queue *messages) {
    if (messages->text.capacity + messages->deliveries.capacity > KEPT_BYTES_MAX) {
        queue_free(messages);
    }
    messages->text.length = 0;
    messages->deliveries.length = 0;
}

static void queue_move(queue *target, queue *source) {
    for (size_t i = 0; i < queue_count(source); i++) {
        delivery moved = *queue_at(source, i);
        moved.message.start += (uint32_t)target->text.length;
        queue_add(target, moved);
    }
    if (queue_count(source) > 0) {
        buffer_append(&target->text, source->text.data, source->text.length);
    }
    queue_clear(source);
}

static slice text_of(const queue *messages, span message) {
    return message.length > 0 ? (slice){messages->text.data + message.start, message.length}
                              : (slice){0};
}

static void hand_over(struct core *core, session_id id, delivery_kind kind, slice bytes) {
    void *link = sessions_link(core, id);
    if (link != NULL && kind == DELIVER_FAREWELL) {
        core->platform.close(link, bytes);
    } else if (link != NULL) {
        (kind == DELIVER_FRAME ? core->platform.send_frame : core->platform.send)(link, bytes);
    }
}

static void deliver(struct core *core, const queue *messages, delivery next) {
    hand_over(core, next.session, next.kind, text_of(messages, next.message));
}

static void release(struct core *core, queue *messages) {
    for (size_t i = 0; i < queue_count(messages); i++) {
        deliver(core, messages, *queue_at(messages, i));
    }
    queue_clear(messages);
}

static uint32_t *first_of(struct outbox *outbox, session_id id) {
    size_t index = sessions_index(id);
    size_t had = outbox->first_capacity;
    if (index >= had) {
        outbox->first_capacity = 2 * (index + 1);
        outbox->firsts = memory_resize(outbox->firsts, outbox->first_capacity, sizeof(uint32_t));
        memset(outbox->firsts + had, 0, (outbox->first_capacity - had) * sizeof(uint32_t));
    }
    return &outbox->firsts[index];
}

// The place of the next delivery that has yet to go, or the queue's count. Its link can come from
// memory while the kernel writes to the one before.
static size_t look_ahead(struct core *core, const queue *messages, size_t place) {
    for (; place < queue_count(messages); place++) {
        session_id id = queue_at(messages, place)->session;
        if (*first_of(core->outbox, id) != 0) {
            prefetch(sessions_link(core, id), LINK_HOT_BYTES);
            break;
        }
    }
    return place;
}

// A commit frees megabytes for thousands of connections. Each is given all of its own and written
// before the next, or every byte would be copied out to memory once more and fetched back.
static void release_by_session(struct core *core, queue *messages) {
    for (size_t i = queue_count(messages); i-- > 0;) {
        uint32_t *first = first_of(core->outbox, queue_at(messages, i)->session);
        queue_at(messages, i)->next = *first;
        *first = (uint32_t)i + 1;
    }

    for (size_t i = 0; i < queue_count(messages);) {
        session_id id = queue_at(messages, i)->session;
        uint32_t *first = first_of(core->outbox, id);
        void *link = sessions_link(core, id);
        for (; *first != 0; *first = queue_at(messages, *first - 1)->next) {
            deliver(core, messages, *queue_at(messages, *first - 1));
        }
        i = look_ahead(core, messages, i + 1);
        if (link != NULL && core->platform.flush != NULL) {
            core->platform.flush(link);
        }
    }
    queue_clear(messages);
}

storage_batch *core_batch(struct core *core) {
    return core->outbox->batch;
}

buffer *outbox_begin(struct core *core, const char *type) {
    buffer *head = &core->outbox->head;
    head->length = 0;
    json_object(head, NULL);
    json_string(head, "type", type);
    return head;
}

static outbox_message new_draft(arena *drafts) {
    if (drafts->newest == NULL) {
        arena_reserve(drafts, DRAFTS_BYTES);
    }
    return arena_new(drafts, 1, sizeof(struct outbox_draft));
}

outbox_message outbox_add(struct core *core, slice text) {
    arena *drafts = &core->outbox->drafts;
    outbox_message message = new_draft(drafts);
    message->source.head = (slice){arena_copy(drafts, text.data, text.length), text.length};
    return message;
}

outbox_message outbox_add_members(struct core *core, battle_json_message source) {
    arena *drafts = &core->outbox->drafts;
    outbox_message message = new_draft(drafts);
    battle_record head = source.head_members;
    message->source = source;
    message->source.head_members.members =
        arena_copy(drafts, head.members, head.count * sizeof *head.members);
    return message;
}

outbox_message outbox_end(struct core *core) {
    json_object_end(&core->outbox->head);
    return outbox_add(core, buffer_slice(&core->outbox->head));
}

outbox_message outbox_end_with_record(struct core *core, const char *list, battle_record record,
                                      int view) {
    outbox_message message = outbox_end(core);
    message->source = (battle_json_message){
        .head = message->source.head, .record = record, .list = list, .view = view};
    return message;
}

// What has been added to the open queue since it was `start` bytes long.
static span added_since(const struct outbox *outbox, size_t start) {
    return (span){(uint32_t)start, (uint32_t)(outbox->open.text.length - start)};
}

static span queue_json(struct outbox *outbox, outbox_message message) {
    if (message->json.length == 0) {
        size_t start = outbox->open.text.length;
        battle_json_write_message(&outbox->open.text, &message->source);
        message->json = added_since(outbox, start);
    }
    return message->json;
}

// Returns false if the message must go as JSON.
static bool queue_frame(struct outbox *outbox, outbox_message message) {
    if (message->is_json_only ||
        (message->compact != NULL && compact_is_current(outbox->encoder, message->compact))) {
        return !message->is_json_only;
    }

    message->compact = compact_encode(outbox->encoder, &message->source, &outbox->drafts);
    message->is_json_only = message->compact == NULL;
    if (message->compact != NULL) {
        size_t start = outbox->open.text.length;
        buffer_append(&outbox->open.text, message->compact->body.data,
                      message->compact->body.length);
        message->frame = added_since(outbox, start);
    }
    return !message->is_json_only;
}

slice outbox_text(struct core *core, outbox_message message) {
    const battle_json_message *source = &message->source;
    bool is_all_head =
        source->head_members.count == 0 && source->record.count == 0 && source->list == NULL;
    return is_all_head ? source->head
                       : text_of(&core->outbox->open, queue_json(core->outbox, message));
}

const compact_message *outbox_compact(outbox_message message) {
    return message->compact;
}

compact_encoder *outbox_encoder(const struct core *core) {
    return core->outbox->encoder;
}

static void add_delivery(struct outbox *outbox, session_id id, delivery_kind kind, span bytes) {
    outbox->totals.bytes += bytes.length;
    queue_add(&outbox->open, (delivery){.session = id, .message = bytes, .kind = kind});
}

// A peer counts as having a definition from when that is queued. Whatever then keeps it from
// arriving also closes the connection.
void outbox_send_to_session(struct core *core, session_id id, outbox_message message) {
    struct outbox *outbox = core->outbox;
    outbox->totals.deliveries++;
    compact_peer *peer = sessions_compact_peer(core, id);
    if (peer == NULL || !queue_frame(outbox, message)) {
        add_delivery(outbox, id, DELIVER_JSON, queue_json(outbox, message));
        return;
    }

    size_t start = outbox->open.text.length;
    compact_prepare(outbox->encoder, peer, message->compact, &outbox->open.text);
    if (outbox->open.text.length > start) {
        add_delivery(outbox, id, DELIVER_FRAME, added_since(outbox, start));
    }
    add_delivery(outbox, id, DELIVER_FRAME, message->frame);
}

void outbox_send_with_blank(struct core *core, session_id id, slice text, const char *key,
                            const char *const *value) {
    struct outbox *outbox = core->outbox;
    buffer_append(&outbox->open.text, &(blank){key, value}, sizeof(blank));
    size_t start = outbox->open.text.length;
    buffer_append(&outbox->open.text, text.data, text.length);
    outbox->totals.deliveries++;
    add_delivery(outbox, id, DELIVER_UNFILLED, added_since(outbox, start));
}

static void fill_blank(queue *messages, delivery *unfilled) {
    blank wanted;
    memcpy(&wanted, messages->text.data + unfilled->message.start - sizeof wanted, sizeof wanted);
    unfilled->kind = DELIVER_JSON;
    if (*wanted.value == NULL) {
        return;
    }

    buffer whole = {0};
    buffer_append(&whole, messages->text.data + unfilled->message.start, unfilled->message.length);
    whole.length--; // Opens the object again.
    json_raw(&whole, wanted.key, slice_of(*wanted.value));
    json_object_end(&whole);
    unfilled->message = (span){(uint32_t)messages->text.length, (uint32_t)whole.length};
    buffer_append(&messages->text, whole.data, whole.length);
    buffer_free(&whole);
}

void outbox_send_urgently(struct core *core, session_id id, outbox_message message) {
    hand_over(core, id, DELIVER_JSON, outbox_text(core, message));
}

void outbox_close_urgently(struct core *core, session_id id, outbox_message farewell) {
    hand_over(core, id, DELIVER_FAREWELL, outbox_text(core, farewell));
}

void outbox_close_session(struct core *core, session_id id, outbox_message farewell) {
    add_delivery(core->outbox, id, DELIVER_FAREWELL,
                 farewell != NULL ? queue_json(core->outbox, farewell) : (span){0});
}

void outbox_list_waiting(struct core *core, void (*visit)(struct core *core, session_id id)) {
    const queue *queues[] = {&core->outbox->waiting, &core->outbox->open};
    for (size_t i = 0; i < COUNT_OF(queues); i++) {
        for (size_t j = 0; j < queue_count(queues[i]); j++) {
            visit(core, queue_at(queues[i], j)->session);
        }
    }
}

outbox_totals outbox_get_totals(const struct core *core) {
    return core->outbox->totals;
}

size_t outbox_backlog_bytes(const struct core *core) {
    const struct outbox *outbox = core->outbox;
    return storage_batch_bytes(outbox->batch) + queue_bytes(&outbox->open) +
           queue_bytes(&outbox->waiting);
}

bool outbox_is_full(const struct core *core) {
    return outbox_backlog_bytes(core) >= BACKLOG_BYTES_MAX;
}

uint64_t outbox_last_batch(const struct core *core) {
    const struct outbox *outbox = core->outbox;
    return outbox->committed + (outbox->batch_is_out ? 1 : 0) +
           (storage_batch_is_empty(outbox->batch) ? 0 : 1);
}

uint64_t outbox_committed_batch(const struct core *core) {
    return core->outbox->committed;
}

void outbox_settle(struct core *core) {
    struct outbox *outbox = core->outbox;
    arena_clear(&outbox->drafts);
    if (storage_batch_writes(outbox->batch)) {
        return;
    }
    if (queue_count(&outbox->open) > 0 && PARTS_ASK(lease_is_in_doubt, false, core)) {
        storage_batch_force_commit(outbox->batch);
        return;
    }

    if (outbox->writes_are_out) {
        queue_move(&outbox->waiting, &outbox->open);
    } else {
        release(core, &outbox->open);
    }
}

static void swap_queues(struct outbox *outbox) {
    queue emptied = outbox->waiting;
    outbox->waiting = outbox->open;
    outbox->open = emptied;
}

storage_batch *outbox_take_batch(struct core *core) {
    struct outbox *outbox = core->outbox;
    storage_batch *batch = outbox->batch;
    if (outbox->batch_is_out || storage_batch_is_empty(batch)) {
        return NULL;
    }

    outbox->batch = storage_batch_new();
    outbox->batch_is_out = true;
    outbox->writes_are_out = storage_batch_writes(batch);

    swap_queues(outbox);
    return batch;
}

void outbox_batch_committed(struct core *core, storage_batch *batch) {
    struct outbox *outbox = core->outbox;
    for (size_t i = 0; i < queue_count(&outbox->waiting); i++) {
        if (queue_at(&outbox->waiting, i)->kind == DELIVER_UNFILLED) {
            fill_blank(&outbox->waiting, queue_at(&outbox->waiting, i));
        }
    }
    if (PARTS_ASK(lease_is_in_doubt, false, core)) {
        queue_move(&outbox->waiting, &outbox->open);
        swap_queues(outbox);
    }

    release_by_session(core, &outbox->waiting);
    outbox->batch_is_out = false;
    outbox->writes_are_out = false;
    outbox->committed++;

    if (!core->stopping) {
        storage_batch_complete(batch);
    }
    storage_batch_free(batch);
}

void outbox_open(struct core *core) {
    core->outbox = memory_new(1, sizeof *core->outbox);
    core->outbox->batch = storage_batch_new();

    uint64_t seed = 0;
    core_random(core, &seed, sizeof seed);
    core->outbox->encoder = compact_encoder_new(seed);
}

void outbox_close(struct core *core) {
    storage_batch_free(core->outbox->batch);
    queue_free(&core->outbox->open);
    queue_free(&core->outbox->waiting);
    buffer_free(&core->outbox->head);
    arena_free(&core->outbox->drafts);
    compact_encoder_free(core->outbox->encoder);
    free(core->outbox->firsts);
    free(core->outbox);
}
