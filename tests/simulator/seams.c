// The linker sends the server's calls of a few functions here (see CMakeLists.txt): the API's
// answers, which have no socket to go to, and the places where a bug can be planted.
// NOLINTBEGIN(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp,
// readability-identifier-naming)
#include "base/text.h"
#include "server/core/timers.h"
#include "server/players/wallet.h"
#include "storage/operations/common/spans.h"
#include "storage/operations/players/exchanges.h"
#include "storage/operations/players/keyed.h"
#include "tests/simulator/simulation.h"

// Declares the original, with its type, and begins what is called in its place.
#define IN_PLACE_OF(type, name)                                                                    \
    __typeof__(name) __real_##name, __wrap_##name;                                                 \
    type __wrap_##name

const char *const bug_names[] = {
    [BUG_NONE] = "none",
    [BUG_TELLING_EARLY] = "telling_early",
    [BUG_PAYING_TWICE] = "paying_twice",
    [BUG_UNCANCELLED_TIMER] = "uncancelled_timer",
    [BUG_FORGETTING_KEYS] = "forgetting_keys",
    [BUG_FORGETTING_EXCHANGES] = "forgetting_exchanges",
    [BUG_TRUSTING_THE_CLOCK] = "trusting_the_clock",
    [BUG_MISSING_PAUSES] = "missing_pauses",
    [BUG_LOSING_CATCHES] = "losing_catches",
    NULL,
};

int planted_bug;

IN_PLACE_OF(void, net_respond)(net_exchange exchange, const net_response *response) {
    backend_hear(exchange, response->http_code, response->body);
}

IN_PLACE_OF(void, net_respond_error)
(net_exchange exchange, int http_code, const char *code, const failure *why, const char *headers) {
    (void)code;
    (void)headers;
    backend_hear(exchange, http_code, slice_of(why->message));
}

// The outbox holds messages back only behind a batch that writes.
IN_PLACE_OF(bool, storage_batch_writes)(const storage_batch *batch) {
    return planted_bug != BUG_TELLING_EARLY && __real_storage_batch_writes(batch);
}

IN_PLACE_OF(void, core_end_poll)(struct core *core) {
    if (planted_bug != BUG_MISSING_PAUSES) {
        __real_core_end_poll(core);
    }
}

IN_PLACE_OF(void, wallet_pay)
(struct core *core, struct player *player, const char *reference, const char *reason,
 battle_amounts amounts) {
    __real_wallet_pay(core, player, reference, reason, amounts);
    if (planted_bug == BUG_PAYING_TWICE && text_equal(reason, "reward")) {
        __real_wallet_pay(core, player, NULL, "bonus", amounts);
    }
}

IN_PLACE_OF(void, storage_instance_put)
(storage_batch *batch, const char *player, const storage_instance *instance,
 const char *reference) {
    if (planted_bug != BUG_LOSING_CATCHES || !text_equal(instance->kind, "pup")) {
        __real_storage_instance_put(batch, player, instance, reference);
    }
}

IN_PLACE_OF(void, timers_cancel)(struct core *core, timer *subject) {
    if (planted_bug != BUG_UNCANCELLED_TIMER) {
        __real_timers_cancel(core, subject);
    }
}

IN_PLACE_OF(void, storage_key_add)(storage_batch *batch, const storage_key *key) {
    if (planted_bug != BUG_FORGETTING_KEYS) {
        __real_storage_key_add(batch, key);
    }
}

IN_PLACE_OF(void, storage_exchange_add)(storage_batch *batch, const storage_exchange *made) {
    if (planted_bug != BUG_FORGETTING_EXCHANGES) {
        __real_storage_exchange_add(batch, made);
    }
}

IN_PLACE_OF(int64_t, spans_earliest)(spans served, int64_t served_ms) {
    served.count = planted_bug == BUG_TRUSTING_THE_CLOCK && served.count > 1 ? 1 : served.count;
    return __real_spans_earliest(served, served_ms);
}
// NOLINTEND(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp,
// readability-identifier-naming)
