#include "server/core/parts.h"

#include <stdlib.h>

#include "base/memory.h"

enum {
    ID_TIME_DIGITS = 9, // Milliseconds until the year 3084.
    ID_RANDOM_DIGITS = CORE_ID_SIZE - 1 - ID_TIME_DIGITS,
    ID_BASE = 32,
};

typedef struct running_part {
    const core_part *part;
    void *state;
} running_part;

static hook_listener *gather_listeners(const running_part *parts) {
    hook_listener *all = memory_new(1, sizeof *all);
    size_t count = 0;
    for (const running_part *next = parts; next->part != NULL; next++) {
        for (const hook_listener *own = next->part->hooks; own != NULL && own->hook != NULL;
             own++) {
            all = memory_resize(all, count + 2, sizeof *all);
            all[count++] = *own;
        }
    }
    all[count] = (hook_listener){0};
    return all;
}

void parts_open(struct core *core, const core_part *const *parts, size_t count) {
    core->parts = memory_new(count + 1, sizeof *core->parts);
    for (size_t i = 0; i < count; i++) {
        size_t size = parts[i]->state_size;
        core->parts[i] = (running_part){parts[i], size > 0 ? memory_new(1, size) : NULL};
    }
    core->listeners = gather_listeners(core->parts);

    for (size_t i = 0; i < count; i++) {
        if (parts[i]->open != NULL) {
            parts[i]->open(core);
        }
    }
}

void parts_close(struct core *core) {
    size_t count = 0;
    while (core->parts[count].part != NULL) {
        count++;
    }
    while (count-- > 0) {
        if (core->parts[count].part->close != NULL) {
            core->parts[count].part->close(core);
        }
        free(core->parts[count].state);
    }
    free(core->parts);
    free(core->listeners);
}

void *parts_state(const struct core *core, const core_part *part) {
    const running_part *next = core->parts;
    while (next->part != NULL && next->part != part) {
        next++;
    }
    return next->state;
}

const hook_listener *parts_find_listener(const hook_listener *from, const char *hook) {
    while (from->hook != NULL && from->hook != hook) {
        from++;
    }
    return from->hook != NULL ? from : NULL;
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
