#include "server/shell/storage_thread.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "base/log.h"
#include "base/memory.h"

struct storage_thread {
    storage *store;
    storage_thread_callback *finished;
    void *context;

    uv_thread_t thread;
    uv_sem_t submitted;
    uv_async_t wakeup;

    // The semaphore hands these to the thread, and `done` hands them back. No batch means stop.
    storage_batch *batch;
    bool committed;
    failure why;
    atomic_bool done;
};

static void run_batches(void *argument) {
    storage_thread *thread = argument;

    // Signals from outside, such as a watchdog's, belong to the loop's thread.
    sigset_t outside;
    sigemptyset(&outside);
    sigaddset(&outside, SIGABRT);
    pthread_sigmask(SIG_BLOCK, &outside, NULL);
    pthread_setname_np(pthread_self(), "storage");

    for (uv_sem_wait(&thread->submitted); thread->batch != NULL; uv_sem_wait(&thread->submitted)) {
        thread->committed = storage_run(thread->store, thread->batch, &thread->why);
        atomic_store(&thread->done, true);
        uv_async_send(&thread->wakeup);
    }
}

static void on_wakeup(uv_async_t *wakeup) {
    storage_thread *thread = wakeup->data;
    if (atomic_exchange(&thread->done, false)) {
        thread->finished(thread->context, thread->batch, thread->committed ? NULL : &thread->why);
    }
}

storage_thread *storage_thread_start(uv_loop_t *loop, storage *store,
                                     storage_thread_callback *finished, void *context) {
    storage_thread *thread = memory_new(1, sizeof *thread);
    thread->store = store;
    thread->finished = finished;
    thread->context = context;
    thread->wakeup.data = thread;

    if (uv_sem_init(&thread->submitted, 0) != 0 ||
        uv_async_init(loop, &thread->wakeup, on_wakeup) != 0 ||
        uv_thread_create(&thread->thread, run_batches, thread) != 0) {
        log_error("cannot start the storage thread");
        exit(EXIT_FAILURE);
    }
    return thread;
}

void storage_thread_submit(storage_thread *thread, storage_batch *batch) {
    thread->batch = batch;
    uv_sem_post(&thread->submitted);
}

static void on_closed(uv_handle_t *wakeup) {
    free(wakeup->data);
}

void storage_thread_stop(storage_thread *thread) {
    storage_thread_submit(thread, NULL);
    uv_thread_join(&thread->thread);
    uv_sem_destroy(&thread->submitted);
    uv_close((uv_handle_t *)&thread->wakeup, on_closed);
}
