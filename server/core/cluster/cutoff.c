#include "server/core/cluster/cutoff.h"

#include "base/log.h"
#include "server/core/cluster/travel.h"
#include "server/core/outbox.h"
#include "server/core/sessions.h"

enum {
    // When every node is cut off, they pass clients to each other no faster than this.
    SEND_ON_EVERY_MS = 1000,
};

static void send_on(struct core *core, session_id id, const storage_peer *peer) {
    struct player *player =
        sessions_cut(core, id, peer != NULL ? peer->tcp : "", peer != NULL ? peer->web : "");
    if (player != NULL) {
        travel_expect(core, player);
        player->arriving = peer != NULL; // A client that hears `shutdown` starts afresh.
        players_release(core, player);
    }
}

static void send_away(struct core *core, session_id id) {
    send_on(core, id, NULL);
}

// `moved` promises that nothing was missed, and that a request with no reply was not carried out.
// Whoever cannot be promised that hears `shutdown`, and is redirected if they connect here again.
static void close_every_session(struct core *core) {
    outbox_list_waiting(core, send_away);
    for (session_id id = sessions_next(core, 0); id != 0; id = sessions_next(core, id)) {
        send_on(core, id, sessions_is_suspended(core, id) ? NULL : cluster_any_peer(core));
    }
}

void cutoff_send_everyone_on(struct core *core) {
    int64_t now_ms = core->host.monotonic_ms(core->host.context);
    if (!core->cut_off) {
        log_warn("PostgreSQL has been silent for a lease, so %zu players are sent to other nodes",
                 sessions_online_count(core));
    } else if (now_ms < core->send_on_at_ms) {
        return;
    }

    core->cut_off = true;
    core->send_on_at_ms = now_ms + SEND_ON_EVERY_MS;
    close_every_session(core);
}

void cutoff_end(struct core *core) {
    if (!core->cut_off) {
        return;
    }

    close_every_session(core);
    core->cut_off = false;
    if (!core->stopping) {
        log_info("no other node has adopted this one, so it takes its players back");
        PARTS_TELL(resumed, core);
    }
}
