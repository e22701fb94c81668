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

    struct running_part *parts; // Ends with a zeroed entry, as does the next.
    struct hook_listener *listeners;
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

// Returns NULL if the part has no state, or is not among this core's. Safe in a signal handler.
void *parts_state(const struct core *core, const core_part *part);

// Defines `struct NAME *NAME_state(core)`, for the part NAME_part.
#define PART_STATE(name)                                                                           \
    static inline struct name *name##_state(const struct core *core) {                             \
        return parts_state(core, &name##_part);                                                    \
    }

// A hook is how a folder speaks to those above it. Its header declares the hook, with the core as
// the first parameter, and one of its files defines it.
#define DECLARE_HOOK(result, name, ...)                                                            \
    typedef result name##_listener(__VA_ARGS__);                                                   \
    extern const char name##_hook[]
#define DEFINE_HOOK(name) const char name##_hook[] = #name

typedef struct hook_listener {
    const char *hook;       // Compared by address.
    void (*function)(void); // Its real type is the one that the hook declares.
} hook_listener;

// clang-format off
#define HOOKS(...) ((const hook_listener[]){__VA_ARGS__, {0}})

// The generic selection refuses a function of another type than the hook's.
#define ON(name, function) \
    {name##_hook, (void (*)(void))_Generic(&(function), name##_listener *: (function))}
// clang-format on

// Calls every listener, in the order of the parts: PARTS_TELL(went_offline, core, player). The
// arguments are evaluated once for each, so they must have no side effects.
#define PARTS_TELL(name, ...)                                                                      \
    for (const hook_listener *next_ = PARTS_FIRST(name, __VA_ARGS__, 0); next_ != NULL;            \
         next_ = parts_find_listener(next_ + 1, name##_hook)) {                                    \
        ((name##_listener *)next_->function)(__VA_ARGS__);                                         \
    }

// For a hook that at most one part listens to: its answer, or else the fallback.
#define PARTS_ASK(name, fallback, ...)                                                             \
    (PARTS_FIRST(name, __VA_ARGS__, 0) != NULL                                                     \
         ? ((name##_listener *)PARTS_FIRST(name, __VA_ARGS__, 0)->function)(__VA_ARGS__)           \
         : (fallback))

// For those two: the first listener to the hook from `from` on, or NULL.
const hook_listener *parts_find_listener(const hook_listener *from, const char *hook);
#define PARTS_FIRST(name, core, ...) parts_find_listener((core)->listeners, name##_hook)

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
