#include "server/core/parts.h"

#include <assert.h>
#include <stdlib.h>

#include "base/memory.h"

enum {
    ID_TIME_DIGITS = 9, // Milliseconds until the year 3084.
    ID_RANDOM_DIGITS = CORE_ID_SIZE - 1 - ID_TIME_DIGITS,
    ID_BASE = 32,
    INDEX_SIZE = 1024, // Many times the parts and hooks, so that few share a place.
};

// A hash table from the address of a part to its state, and from that of a hook to its listeners.
// It is filled before any part opens, and owns the values.
struct parts {
    struct parts_entry {
        const void *key;
        void *value;
    } index[INDEX_SIZE];
    size_t count;
    const core_part *list[];
};

// The entry that has the key, or else the empty one where it belongs.
static struct parts_entry *entry_of(struct parts *parts, const void *key) {
    size_t home = (uintptr_t)key / sizeof key;
    for (size_t i = 0; i < INDEX_SIZE; i++) {
        struct parts_entry *entry = &parts->index[(home + i) % INDEX_SIZE];
        if (entry->key == key || entry->key == NULL) {
            return entry;
        }
    }
    abort(); // There are more parts and hooks than INDEX_SIZE.
}

static void add_listener(struct parts *parts, const hook_listener *listener) {
    struct parts_entry *entry = entry_of(parts, listener->hook);
    if (entry->key == NULL) {
        *entry = (struct parts_entry){listener->hook,
                                      memory_new(parts->count + 1, sizeof(hook_function))};
    }
    hook_function *vacant = entry->value;
    while (*vacant != NULL) {
        vacant++;
    }
    assert(vacant < (hook_function *)entry->value + parts->count); // Each part listens once.
    *vacant = listener->function;
}

void parts_open(struct core *core, const core_part *const *parts, size_t count) {
    core->parts = memory_new(1, sizeof *core->parts + count * sizeof(core_part *));
    core->parts->count = count;
    for (size_t i = 0; i < count; i++) {
        const core_part *part = core->parts->list[i] = parts[i];
        if (part->state_size > 0) {
            *entry_of(core->parts, part) =
                (struct parts_entry){part, memory_new(1, part->state_size)};
        }
        for (const hook_listener *own = part->hooks; own != NULL && own->hook != NULL; own++) {
            add_listener(core->parts, own);
        }
    }

    for (size_t i = 0; i < count; i++) {
        if (parts[i]->open != NULL) {
            parts[i]->open(core);
        }
    }
}

void parts_close(struct core *core) {
    for (size_t i = core->parts->count; i-- > 0;) {
        if (core->parts->list[i]->close != NULL) {
            core->parts->list[i]->close(core);
        }
    }
    for (size_t i = 0; i < INDEX_SIZE; i++) {
        free(core->parts->index[i].value);
    }
    free(core->parts);
}

void *parts_find(const struct core *core, const void *part_or_hook) {
    return entry_of(core->parts, part_or_hook)->value;
}

int64_t core_unix_ms(const struct core *core) {
    return core->platform.unix_ms(core->platform.context);
}

int64_t core_work_us(const struct core *core) {
    return core->platform.work_us != NULL ? core->platform.work_us(core->platform.context) : 0;
}

void core_random(const struct core *core, void *bytes, size_t length) {
    core->platform.random(core->platform.context, bytes, length);
}

void core_new_id(const struct core *core, char id[CORE_ID_SIZE]) {
    static const char digits[] = "0123456789abcdefghjkmnpqrstvwxyz";

    uint64_t time = (uint64_t)core_unix_ms(core);
    for (int i = ID_TIME_DIGITS - 1; i >= 0; i--) {
        id[i] = digits[time % ID_BASE];
        time /= ID_BASE;
    }

    uint8_t noise[ID_RANDOM_DIGITS];
    core_random(core, noise, sizeof noise);
    for (int i = 0; i < ID_RANDOM_DIGITS; i++) {
        id[ID_TIME_DIGITS + i] = digits[noise[i] % ID_BASE];
    }
    id[CORE_ID_SIZE - 1] = '\0';
}
