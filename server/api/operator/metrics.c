#include "server/api/operator/metrics.h"

#include <inttypes.h>
#include <sys/resource.h>

#include "server/api/operator/node.h"
#include "server/cluster/cluster.h"
#include "server/core/nodes.h"
#include "server/core/packs.h"
#include "server/core/sessions.h"
#include "server/social/audiences/broadcast.h"
#include "server/social/parties/parties.h"
#include "server/social/versus/queues.h"

#define PREFIX "turnstone_"
#define US_PER_S 1e6

static void describe(buffer *out, const char *name, const char *type, const char *help) {
    buffer_format(out, "# HELP " PREFIX "%s %s\n# TYPE " PREFIX "%s %s\n", name, help, name, type);
}

static void gauge(buffer *out, const char *name, double value, const char *help) {
    describe(out, name, "gauge", help);
    buffer_format(out, PREFIX "%s %.15g\n", name, value);
}

static void counter(buffer *out, const char *name, uint64_t value, const char *help) {
    describe(out, name, "counter", help);
    buffer_format(out, PREFIX "%s %" PRIu64 "\n", name, value);
}

static void labelled(buffer *out, const char *name, const char *label, const char *text,
                     uint64_t value) {
    buffer_format(out, PREFIX "%s{%s=\"", name, label);
    for (; *text != '\0'; text++) {
        if (strchr("\\\"\n", *text) != NULL) {
            buffer_append_byte(out, '\\');
        }
        buffer_append_byte(out, *text == '\n' ? 'n' : *text);
    }
    buffer_format(out, "\"} %" PRIu64 "\n", value);
}

static void durations(buffer *out, const char *name, const histogram *values, const char *help) {
    uint64_t count = 0;

    describe(out, name, "histogram", help);
    for (int i = 0; i < HISTOGRAM_BOUNDS; i++) {
        count += values->counts[i];
        buffer_format(out, PREFIX "%s_bucket{le=\"%g\"} %" PRIu64 "\n", name,
                      (double)histogram_bounds_us[i] / US_PER_S, count);
    }

    count += values->counts[HISTOGRAM_BOUNDS];
    buffer_format(out, PREFIX "%s_bucket{le=\"+Inf\"} %" PRIu64 "\n", name, count);
    buffer_format(out, PREFIX "%s_sum %.6f\n", name, (double)values->sum_us / US_PER_S);
    buffer_format(out, PREFIX "%s_count %" PRIu64 "\n", name, count);
}

static void write_process(buffer *out, const struct core *core, const admin_readings *readings) {
    describe(out, "build_info", "gauge", "The release, and the hash of the current tables.");
    buffer_format(out, PREFIX "build_info{version=\"%s\",content=\"%s\"} 1\n", TURNSTONE_VERSION,
                  battle_pack_hash(packs_current(core)));
    gauge(out, "ready", node_unreadiness(core, readings) == NULL, "Whether /readyz answers 200.");
    gauge(out, "draining", core->draining, "Whether it will exit after the last battle.");
    gauge(out, "last_reload_successful", !readings->reload_failed,
          "0 while the latest reload has failed.");
    gauge(out, "start_time_seconds", (double)readings->started_unix_ms / 1000, "When it started.");
    if (readings->certificate_expiry_unix_s != 0) {
        gauge(out, "certificate_expiry_timestamp_seconds",
              (double)readings->certificate_expiry_unix_s, "When the TLS certificate expires.");
    }

    size_t resident_bytes = 0;
    uv_resident_set_memory(&resident_bytes);
    gauge(out, "resident_memory_bytes", (double)resident_bytes, "Memory in use.");

    struct rusage usage = {0};
    getrusage(RUSAGE_SELF, &usage);
    describe(out, "cpu_seconds_total", "counter", "Processor time, of all threads.");
    buffer_format(out, PREFIX "cpu_seconds_total %.6f\n",
                  (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
                      (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / US_PER_S);
    durations(out, "loop_lag_seconds", &readings->loop_lag, "How late the event loop ran a timer.");
}

static void write_network(buffer *out, const admin_readings *readings) {
    const net_statistics *totals = &readings->net;

    describe(out, "connections", "gauge", "Players' connections, logged in or not.");
    labelled(out, "connections", "transport", "tcp", (uint64_t)totals->tcp_players);
    labelled(out, "connections", "transport", "websocket", (uint64_t)totals->websocket_players);
    gauge(out, "connections_limit", (double)totals->connections_max, "The most that it will take.");
    gauge(out, "sockets", (double)totals->sockets, "All connections, also HTTP and closing ones.");
    gauge(out, "unsent_bytes", (double)readings->unsent_bytes, "Queued for slow readers.");
    counter(out, "connections_accepted_total", totals->accepted, "Sockets accepted, on any port.");
    counter(out, "connections_refused_total", totals->refused, "Those that were over a limit.");
    counter(out, "handshake_failures_total", totals->failed_handshakes,
            "Failed TLS and WebSocket handshakes.");
    counter(out, "received_bytes_total", totals->bytes_received, "Bytes read from sockets.");
    counter(out, "sent_bytes_total", totals->bytes_sent, "Bytes written to sockets.");
}

static void write_players(buffer *out, const struct core *core) {
    const core_counters *totals = &core->counters;

    gauge(out, "players_online", (double)sessions_online_count(core), "Players who are logged in.");
    gauge(out, "parties", (double)parties_count(core), "Parties.");
    counter(out, "logins_total", totals->logins, "Logins that succeeded.");
    counter(out, "requests_total", totals->requests, "Messages from players.");
    counter(out, "requests_delayed_total", totals->requests_delayed,
            "Those that waited in line, so that turns and lighter clients could go first.");

    describe(out, "refusals_total", "counter", "Players' requests that were refused.");
    for (int code = 0; code < CODE_COUNT; code++) {
        labelled(out, "refusals_total", "code", error_code_names[code], totals->refusals[code]);
    }
    describe(out, "goodbyes_total", "counter", "Connections that the server closed.");
    for (int reason = 0; reason < GOODBYE_COUNT; reason++) {
        labelled(out, "goodbyes_total", "reason", goodbye_reason_names[reason],
                 totals->goodbyes[reason]);
    }

    const battle_pack *pack = packs_current(core);
    describe(out, "match_queue_players", "gauge", "Players waiting for a match.");
    for (size_t i = 0; i < battle_queue_count(pack); i++) {
        const char *queue = battle_queue_at(pack, i)->id;
        labelled(out, "match_queue_players", "queue", queue, queues_waiting(core, queue));
    }
}

static void write_battles(buffer *out, const struct core *core, const admin_readings *readings) {
    const battles_counters *totals = battles_counted(core);

    gauge(out, "battles", (double)battles_count(core), "Live battles.");
    counter(out, "battles_started_total", totals->started, "Battles started.");
    counter(out, "battles_ended_total", totals->ended, "Battles ended, in any way.");
    counter(out, "battles_aborted_total", totals->aborted, "Battles ended with refunds.");
    counter(out, "battle_faults_total", totals->faults,
            "Battles aborted because their rules broke.");
    counter(out, "turns_total", totals->turns, "Steps resolved.");
    counter(out, "timeouts_total", totals->timeouts, "Units whose player let the deadline pass.");
    counter(out, "chats_shed_total", broadcasts_shed(core),
            "Deliveries of public chat left out because the connection was behind.");
    counter(out, "takeovers_total", totals->takeovers,
            "Players whose units the AI took at a drop.");
    durations(
        out, "turn_latency_seconds", &readings->turn_latency,
        "From the command or deadline that resolves a step until its result is durable and sent.");
}

static void write_storage(buffer *out, const struct core *core, const admin_readings *readings) {
    durations(out, "commit_seconds", &readings->commit_time, "Transactions that write.");
    gauge(out, "storage_backlog_bytes", (double)outbox_backlog_bytes(core),
          "Writes and messages that wait for a commit.");
    gauge(out, "storage_wait_seconds", (double)readings->storage_wait_us / US_PER_S,
          "The age of the transaction in flight.");
    gauge(out, "disk_free_bytes", (double)readings->disk_free_bytes,
          "Free space for the data folder.");
    gauge(out, "disk_low", core->disk_low,
          "Whether new accounts and battles are refused for space.");
}

static void write_cluster(buffer *out, const struct core *core) {
    cluster_counters counted =
        nodes_share_world(core) ? *cluster_counted(core) : (cluster_counters){0};
    gauge(out, "cluster_nodes", (double)nodes_count(core), "Nodes that answer, this one included.");
    counter(out, "cluster_letters_total", counted.letters, "Messages to other nodes.");
    counter(out, "cluster_adoptions_total", counted.adoptions,
            "Nodes whose players this one has taken over.");
}

void metrics_respond(const admin *self, net_exchange exchange) {
    admin_readings readings;
    self->platform.read(self->platform.context, &readings);

    buffer out = {0};
    write_process(&out, self->core, &readings);
    write_network(&out, &readings);
    write_players(&out, self->core);
    write_battles(&out, self->core, &readings);
    write_storage(&out, self->core, &readings);
    write_cluster(&out, self->core);
    counter(&out, "admin_denied_total", self->denied, "API requests without a sufficient token.");

    net_respond(exchange, &(net_response){NET_HTTP_OK, "text/plain; version=0.0.4; charset=utf-8",
                                          "Cache-Control: no-store\r\n", buffer_slice(&out)});
    buffer_free(&out);
}
