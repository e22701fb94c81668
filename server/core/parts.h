// The core from inside. It is a kernel that runs a list of parts and knows none of them. A part
// keeps its state to itself, calls the parts below it, and reaches those above only through hooks.
#pragma once

#include "server/core/core.h"

enum {
    CORE_ID_SIZE = 21, // What core_new_id writes, with the NUL.
};

// Whoever has logged in on a connection. The kernel hands the pointer around, and never follows it.
struct player;

// Totals since the start.
typedef struct core_counters {
    uint64_t requests;
    uint64_t requests_delayed; // Those that had to stand in line.
    uint64_t real_requests;    // Rises with every request that is not a heartbeat.
    uint64_t refusals[CODE_COUNT];
    uint64_t goodbyes[GOODBYE_COUNT];
    uint64_t logins;
} core_counters;

struct core {
    core_platform platform;
    core_settings settings;
    core_counters counters;
    bool ready;
    bool stopping;
    bool disk_low;
    bool draining;
    uint64_t last_batch; // It stops once this batch has committed; or 0.

    struct timers *timers;
    struct outbox *outbox;
    struct shares *shares;
    struct sessions *sessions;
    struct packs *packs;
    struct parts *parts;
};

// Any member may be zero. Parts are called in the order of the list that core_new was given.
struct core_part {
    // The kernel makes the state, zeroed, before `open`, and frees it after `close`.
    size_t state_size;

    // Queues the reads that recover the part's state.
    void (*open)(struct core *core);

    // Frees what the state owns, in the reverse order. It need not cancel timers or release
    // players.
    void (*close)(struct core *core);

    // What it listens to: HOOKS(ON(went_offline, forget_player), ...).
    const struct hook_listener *hooks;
};

// In constant time: a part's state, or a hook's listeners, which end with NULL. Returns NULL if
// this core has none. Safe in a signal handler.
void *parts_find(const struct core *core, const void *part_or_hook);

// Defines `struct NAME *NAME_state(core)`, for the part NAME_part.
#define PART_STATE(name)                                                                           \
    static inline struct name *name##_state(const struct core *core) {                             \
        return parts_find(core, &name##_part);                                                     \
    }

// A hook is how a folder speaks to those above it. Its header declares it, with the core as the
// first parameter. The variable is only an address to know it by, of which the linker keeps one.
#define DECLARE_HOOK(result, name, ...)                                                            \
    typedef result name##_listener(__VA_ARGS__);                                                   \
    __attribute__((common)) void *name##_hook

typedef void (*hook_function)(void); // Its real type is the one that the hook declares.

typedef struct hook_listener {
    const void *hook;
    hook_function function;
} hook_listener;

// clang-format off
#define HOOKS(...) ((const hook_listener[]){__VA_ARGS__, {0}})

// The generic selection refuses a function of another type than the hook's.
#define ON(name, function) \
    {&name##_hook, (hook_function)_Generic(&(function), name##_listener *: (function))}
// clang-format on

// Calls every listener, in the order of the parts: PARTS_TELL(went_offline, core, player). The
// arguments are evaluated once for each, so they must have no side effects.
#define PARTS_TELL(name, ...)                                                                      \
    for (const hook_function *next_ = PARTS_LISTENERS(name, __VA_ARGS__, 0);                       \
         next_ != NULL && *next_ != NULL; next_++) {                                               \
        ((name##_listener *)*next_)(__VA_ARGS__);                                                  \
    }

// For a hook that at most one part listens to: its answer, or else the fallback.
#define PARTS_ASK(name, fallback, ...)                                                             \
    (PARTS_LISTENERS(name, __VA_ARGS__, 0) != NULL                                                 \
         ? ((name##_listener *)*PARTS_LISTENERS(name, __VA_ARGS__, 0))(__VA_ARGS__)                \
         : (fallback))

#define PARTS_LISTENERS(name, core, ...) ((const hook_function *)parts_find(core, &name##_hook))

// The reads that `open` queued, and any that they led to, are done. Clocks start here.
DECLARE_HOOK(void, started, struct core *core);

// The server is stopping: the last chance to write. Only `close` follows.
DECLARE_HOOK(void, stopping, struct core *core);

// The last thing in every input, after its messages have been sent or left to wait.
DECLARE_HOOK(void, input_ended, struct core *core);

// For core.c.
void parts_open(struct core *core, const core_part *const *parts, size_t count);
void parts_close(struct core *core);

// The batch that writes go to. All that one input writes commits together, and whatever it sends
// waits for that commit.
storage_batch *core_batch(struct core *core);

int64_t core_unix_ms(const struct core *core);
int64_t core_work_us(const struct core *core);
void core_random(const struct core *core, void *bytes, size_t length);

// Writes an id that is unique everywhere and sorts by time.
void core_new_id(const struct core *core, char id[CORE_ID_SIZE]);
