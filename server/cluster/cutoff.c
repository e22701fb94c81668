#include "server/cluster/cutoff.h"

#include "base/log.h"
#include "server/cluster/cluster.h"
#include "server/core/nodes.h"
#include "server/core/outbox.h"
#include "server/core/sessions.h"
#include "server/players/hooks.h"

enum {
    // When every node is cut off, they pass clients to each other no faster than this.
    SEND_ON_EVERY_MS = 1000,
};

struct cutoff {
    bool active;
    int64_t send_on_at_ms;
};

PART_STATE(cutoff)

static void send_away(struct core *core, session_id id) {
    sessions_cut(core, id, "", "");
}

// `moved` promises that a request with no reply was not carried out, and that no push was lost.
// Whoever cannot be promised that hears `shutdown`, and is redirected if they connect here again.
static void close_every_connection(struct core *core) {
    outbox_list_waiting(core, send_away);
    for (session_id id = sessions_next(core, 0); id != 0; id = sessions_next(core, id)) {
        const storage_peer *peer = sessions_is_suspended(core, id) ? NULL : cluster_any_peer(core);
        if (peer != NULL) {
            sessions_cut(core, id, peer->tcp, peer->web);
        } else {
            send_away(core, id);
        }
    }
}

static void send_everyone_on(void *context) {
    struct core *core = context;
    int64_t now_ms = core->platform.monotonic_ms(core->platform.context);
    if (cutoff_state(core)->active && now_ms < cutoff_state(core)->send_on_at_ms) {
        return;
    }
    cutoff_state(core)->send_on_at_ms = now_ms + SEND_ON_EVERY_MS;
    close_every_connection(core);
    if (cutoff_state(core)->active || core->stopping) {
        return;
    }

    log_warn("PostgreSQL has been silent for a lease, so %zu players are sent to other nodes",
             sessions_online_count(core));
    cutoff_state(core)->active = true;
    PARTS_TELL(interrupted, core);
    for (session_id id = sessions_next(core, 0); id != 0; id = sessions_next(core, id)) {
        sessions_retire(core, id);
    }
}

void cutoff_send_everyone_on(struct core *core) {
    core_call(core, send_everyone_on, core);
}

// Nothing that it asks is done, so it can be sent on with `moved`.
static void on_connected(struct core *core, session_id id) {
    if (cutoff_state(core)->active) {
        sessions_retire(core, id);
    }
}

// A commit shows that the node was not adopted.
static void on_batch_committed(struct core *core) {
    if (cutoff_state(core)->active) {
        log_info("no other node has adopted this one, so it takes its players back");
        close_every_connection(core);
        cutoff_state(core)->active = false;
    }
}

const core_part cutoff_part = {
    .state_size = sizeof(struct cutoff),
    .hooks = HOOKS(ON(connected, on_connected), ON(batch_committed, on_batch_committed)),
};
