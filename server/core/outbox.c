#include "server/core/outbox.h"

#include <stdlib.h>

#include "server/core/nodes.h"
#include "server/core/sessions.h"

enum {
    BACKLOG_BYTES_MAX = 64 * 1024 * 1024,
    KEPT_BYTES_MAX = 4 * 1024 * 1024, // A queue that has grown past this gives its memory back.
};

typedef struct delivery {
    session_id session;
    outbox_message message;
    uint32_t next; // While releasing: one more than the place of its session's next; or 0.
    bool closes;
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
    size_t message_start;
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

static slice text_of(const queue *messages, outbox_message message) {
    return message.length > 0 ? (slice){messages->text.data + message.start, message.length}
                              : (slice){0};
}

static void deliver(struct core *core, const queue *messages, delivery next) {
    void *link = sessions_link(core, next.session);
    if (link != NULL) {
        (next.closes ? core->platform.close : core->platform.send)(link,
                                                                   text_of(messages, next.message));
    }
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

// A commit frees megabytes for thousands of connections. Each is given all of its own and written
// before the next, or every byte would be copied out to memory once more and fetched back.
static void release_by_session(struct core *core, queue *messages) {
    for (size_t i = queue_count(messages); i-- > 0;) {
        uint32_t *first = first_of(core->outbox, queue_at(messages, i)->session);
        queue_at(messages, i)->next = *first;
        *first = (uint32_t)i + 1;
    }

    for (size_t i = 0; i < queue_count(messages); i++) {
        session_id id = queue_at(messages, i)->session;
        uint32_t *first = first_of(core->outbox, id);
        void *link = *first != 0 ? sessions_link(core, id) : NULL;
        for (; *first != 0; *first = queue_at(messages, *first - 1)->next) {
            deliver(core, messages, *queue_at(messages, *first - 1));
        }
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
    buffer *text = &core->outbox->open.text;
    core->outbox->message_start = text->length;
    buffer_append_byte(text, '{');
    json_string(text, "type", type);
    return text;
}

outbox_message outbox_end(struct core *core) {
    struct outbox *outbox = core->outbox;
    json_object_end(&outbox->open.text);
    return (outbox_message){(uint32_t)outbox->message_start,
                            (uint32_t)(outbox->open.text.length - outbox->message_start)};
}

outbox_message outbox_add(struct core *core, slice text) {
    outbox_message message = {(uint32_t)core->outbox->open.text.length, (uint32_t)text.length};
    buffer_append(&core->outbox->open.text, text.data, text.length);
    return message;
}

slice outbox_text(const struct core *core, outbox_message message) {
    return text_of(&core->outbox->open, message);
}

void outbox_send_to_session(struct core *core, session_id id, outbox_message message) {
    core->outbox->totals.deliveries++;
    core->outbox->totals.bytes += message.length;
    queue_add(&core->outbox->open, (delivery){.session = id, .message = message});
}

void outbox_send_urgently(struct core *core, session_id id, outbox_message message) {
    deliver(core, &core->outbox->open, (delivery){.session = id, .message = message});
    core->outbox->open.text.length = message.start;
}

void outbox_close_urgently(struct core *core, session_id id, outbox_message farewell) {
    deliver(core, &core->outbox->open,
            (delivery){.session = id, .message = farewell, .closes = true});
    core->outbox->open.text.length = farewell.start;
}

void outbox_close_session(struct core *core, session_id id, outbox_message farewell) {
    queue_add(&core->outbox->open, (delivery){.session = id, .message = farewell, .closes = true});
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
}

void outbox_close(struct core *core) {
    storage_batch_free(core->outbox->batch);
    queue_free(&core->outbox->open);
    queue_free(&core->outbox->waiting);
    free(core->outbox->firsts);
    free(core->outbox);
}
