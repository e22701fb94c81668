#include "storage/sql/batch.h"

#include <stdio.h>
#include <stdlib.h>
#include <utlist.h>

#include "storage/sql/sql.h"

typedef struct operation {
    struct operation *next;
    const char *statement; // One of these two, or neither for a barrier.
    sql_task *task;
    storage_callback callback;
    storage_stopwatch *watch; // Or NULL.
    const void *result;
    sql_value values[];
} operation;

typedef struct lock {
    struct lock *next;
    char name[];
} lock;

struct storage_batch {
    arena pool;
    operation *first;
    operation *last;
    operation *first_answer; // No earlier one has a callback, and most batches have none.
    lock *locks;
    storage_stopwatch *next_watch;
    size_t bytes;
    bool writes;
};

storage_batch *storage_batch_new(void) {
    return memory_new(1, sizeof(storage_batch));
}

void storage_batch_complete(storage_batch *batch) {
    for (const operation *done = batch->first_answer; done != NULL; done = done->next) {
        if (done->callback.done != NULL) {
            done->callback.done(done->callback.context, done->result);
        }
    }
}

void storage_batch_free(storage_batch *batch) {
    if (batch != NULL) {
        arena_free(&batch->pool);
        free(batch);
    }
}

bool storage_batch_is_empty(const storage_batch *batch) {
    return batch->first == NULL;
}

bool storage_batch_writes(const storage_batch *batch) {
    return batch->writes;
}

size_t storage_batch_bytes(const storage_batch *batch) {
    return batch->bytes;
}

void *storage_batch_scratch(storage_batch *batch, size_t size) {
    batch->bytes += size;
    return arena_new(&batch->pool, 1, size);
}

void storage_batch_time_next(storage_batch *batch, storage_stopwatch *watch) {
    batch->next_watch = watch;
}

static operation *add_operation(storage_batch *batch, const sql_value *values) {
    size_t count = 0;
    while (values != NULL && values[count].type != SQL_END) {
        count++;
    }

    operation *added = storage_batch_scratch(batch, sizeof *added + (count + 1) * sizeof *values);
    for (size_t i = 0; i < count; i++) {
        slice bytes = values[i].bytes;
        added->values[i] = values[i];
        if (bytes.data != NULL) {
            added->values[i].bytes.data = arena_copy(&batch->pool, bytes.data, bytes.length);
            batch->bytes += bytes.length;
        }
    }

    *(batch->last != NULL ? &batch->last->next : &batch->first) = added;
    batch->last = added;
    return added;
}

void sql_queue_write(storage_batch *batch, const char *statement, const sql_value *values) {
    add_operation(batch, values)->statement = statement;
    batch->writes = true;
}

void sql_queue_read(storage_batch *batch, sql_task *task, const sql_value *arguments,
                    storage_callback callback) {
    operation *added = add_operation(batch, arguments);
    added->task = task;
    added->callback = callback;
    added->watch = batch->next_watch;
    batch->next_watch = NULL;
    if (batch->first_answer == NULL) {
        batch->first_answer = added;
    }
}

void storage_barrier(storage_batch *batch, storage_callback callback) {
    sql_queue_read(batch, NULL, NULL, callback);
}

void sql_queue_change(storage_batch *batch, sql_task *task, const sql_value *arguments,
                      storage_callback callback) {
    sql_queue_read(batch, task, arguments, callback);
    batch->writes = true;
}

void storage_batch_force_commit(storage_batch *batch) {
    sql_queue_change(batch, NULL, NULL, (storage_callback){0});
}

void sql_queue_lock(storage_batch *batch, const char *first, const char *second) {
    size_t size = strlen(first) + strlen(second) + sizeof "\t";
    lock *added = storage_batch_scratch(batch, sizeof *added + size);
    (void)snprintf(added->name, size, "%s\t%s", first, second);
    LL_PREPEND(batch->locks, added);
}

static int compare_locks(const lock *left, const lock *right) {
    return strcmp(left->name, right->name);
}

static void take_locks(sql *db, storage_batch *batch) {
    LL_SORT(batch->locks, compare_locks);
    for (const lock *next = batch->locks; next != NULL; next = next->next) {
        sql_run(db, SQL_POSTGRES("SELECT pg_advisory_xact_lock(hashtextextended(?1, 0))"),
                SQL_VALUES(sql_text(next->name)));
    }
}

static void run_timed_task(sql *db, operation *timed, bool follows_writes) {
    // PostgreSQL is sent writes without waiting, and their time would be laid on the next query.
    if (follows_writes) {
        sql_query_integer(db, SQL_POSTGRES("SELECT 0"), NULL);
    }

    storage_stopwatch *watch = timed->watch;
    int64_t began_us = watch->clock_us(watch->context);
    timed->result = timed->task(db, timed->values);
    watch->elapsed_us += watch->clock_us(watch->context) - began_us;
}

void sql_perform(sql *db, storage_batch *batch) {
    take_locks(db, batch);
    bool follows_writes = false;
    for (operation *next = batch->first; next != NULL; next = next->next) {
        if (next->statement != NULL) {
            sql_run(db, next->statement, next->values);
            follows_writes = true;
        } else if (next->task != NULL && next->watch != NULL) {
            run_timed_task(db, next, follows_writes);
            follows_writes = false;
        } else if (next->task != NULL) {
            next->result = next->task(db, next->values);
        }
    }
}

arena *sql_batch_pool(storage_batch *batch) {
    return &batch->pool;
}
