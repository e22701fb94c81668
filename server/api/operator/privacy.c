#include "server/api/operator/privacy.h"

#include "server/battles/history.h"
#include "server/cluster/directory.h"
#include "server/core/nodes.h"
#include "server/social/deletion.h"
#include "storage/operations/players/deletion.h"
#include "storage/operations/players/personal.h"

enum {
    EXPORT_BATTLES_PER_READ = 100,
    PRUNE_GUESTS_PER_CALL = 200,
    TRANSIT_POLL_MS = 100,
};

typedef struct guest_pruning {
    storage_unused_guests guests;
    size_t next;
    int64_t pruned;
} guest_pruning;

static void refuse_unknown(struct call *call) {
    failure why;
    failure_set_field(&why, "player", "There is no player \"%s\".", call_parameter(call, "player"));
    call_refuse(call, CODE_NOT_FOUND, &why);
}

static void read_history(struct call *call, const char *after);

static void on_history_read(struct call *call, const void *result) {
    const storage_history *page = result;
    if (page == NULL) {
        refuse_unknown(call); // They have been deleted meanwhile.
        return;
    }

    for (size_t i = 0; i < page->count; i++) {
        history_write_entry(&call->reply, &page->entries[i]);
    }
    if (page->more) {
        read_history(call, page->entries[page->count - 1].battle);
    } else {
        json_array_end(&call->reply);
        call_send(call, NET_HTTP_OK);
    }
}

static void read_history(struct call *call, const char *after) {
    storage_history_load(core_batch(call->core), call_parameter(call, "player"), after,
                         EXPORT_BATTLES_PER_READ, call_await(call, on_history_read));
}

static void on_tables_exported(struct call *call, const void *members) {
    if (members == NULL) {
        refuse_unknown(call);
        return;
    }

    call_log(call, (log_subject){.player = call_parameter(call, "player")}, "export");
    buffer *out = call_begin(call);
    buffer_append_text(out, members);
    json_array(out, "history");
    read_history(call, NULL);
}

void privacy_handle_export(struct call *call) {
    storage_personal_export(core_batch(call->core), call_parameter(call, "player"),
                            call_await(call, on_tables_exported));
}

// `state` is set if this call has deleted the account.
static void on_deletion_sought(struct call *call, const void *erasing) {
    if (erasing == NULL && call->state == NULL) {
        refuse_unknown(call);
        return;
    }
    json_boolean(call_begin(call), "erased", erasing == NULL);
    call_send(call, NET_HTTP_OK);
}

static void report_deletion(struct call *call, const void *result) {
    (void)result;
    storage_deletion_find(core_batch(call->core), call_parameter(call, "player"),
                          call_await(call, on_deletion_sought));
}

static void try_deleting(struct call *call, const void *result);

static void on_account_read(struct call *call, const void *account) {
    struct player *player = account != NULL ? players_adopt(call->core, account) : NULL;
    if (player == NULL) {
        report_deletion(call, NULL);
    } else if (player->session == SESSION_IN_TRANSIT) {
        call_await_time(call, TRANSIT_POLL_MS, try_deleting);
    } else {
        call_log(call, (log_subject){.player = player->id}, "delete the account");
        call->state = call;
        deletion_begin(call->core, player, GOODBYE_KICKED, call_await(call, report_deletion));
    }
}

static void try_deleting(struct call *call, const void *result) {
    (void)result;
    storage_account_load(core_batch(call->core), call_parameter(call, "player"),
                         call_await(call, on_account_read));
}

void privacy_handle_delete(struct call *call) {
    try_deleting(call, NULL);
}

static void prune_next_guest(struct call *call, const void *result);

// One whom anything holds, such as a connection, a party or their first battle, is in use.
static void on_guest_read(struct call *call, const void *account) {
    guest_pruning *task = call->state;
    struct player *guest = account != NULL ? players_adopt(call->core, account) : NULL;
    if (guest == NULL || guest->away || guest->holds > 0) {
        prune_next_guest(call, NULL);
        return;
    }
    task->pruned++;
    deletion_begin(call->core, guest, GOODBYE_KICKED, call_await(call, prune_next_guest));
}

static void read_guest(struct call *call) {
    const guest_pruning *task = call->state;
    storage_account_load(core_batch(call->core), task->guests.ids[task->next - 1],
                         call_await(call, on_guest_read));
}

static void on_guest_sought(struct core *core, const cluster_waiter *waiter, const void *found) {
    (void)core;
    (void)found;
    read_guest(waiter->context);
}

static void prune_next_guest(struct call *call, const void *result) {
    (void)result;
    guest_pruning *task = call->state;
    if (task->next == task->guests.count) {
        call_log(call, (log_subject){0}, "prune %d guests", (int)task->pruned);
        buffer *out = call_begin(call);
        json_integer(out, "pruned", task->pruned);
        json_optional(out, "next", task->guests.next);
        call_send(call, NET_HTTP_OK);
        return;
    }

    const char *id = task->guests.ids[task->next++];
    if (nodes_share_world(call->core)) {
        directory_seek(call->core, DIRECTORY_CLAIM, id,
                       (cluster_waiter){.done = on_guest_sought, .context = call});
    } else {
        read_guest(call);
    }
}

static void on_guests_listed(struct call *call, const void *result) {
    const storage_unused_guests *page = result;
    const char **ids = arena_new(&call->pool, page->count + 1, sizeof *ids);
    for (size_t i = 0; i < page->count; i++) {
        ids[i] = arena_string(&call->pool, page->ids[i]);
    }

    const char *next = page->next != NULL ? arena_string(&call->pool, page->next) : NULL;
    guest_pruning task = {.guests = {ids, page->count, next}};
    call->state = arena_copy(&call->pool, &task, sizeof task);
    prune_next_guest(call, NULL);
}

void privacy_handle_prune(struct call *call) {
    int64_t age_ms = json_integer_or(call->body, "older_than_ms", JSON_INTEGER_MAX);
    storage_unused_guests_load(core_batch(call->core), json_string_or(call->body, "after", ""),
                               PRUNE_GUESTS_PER_CALL, core_unix_ms(call->core) - age_ms,
                               call_await(call, on_guests_listed));
}
