#include "server/battles/secrets.h"

#include "base/codec.h"

void secrets_list(battle_record message, unsigned views, buffer *out) {
    uint64_t between = 0;
    const battle_member *end = message.members + message.count;
    for (const battle_member *member = message.members; member < end;) {
        unsigned seeing = member->views & views;
        if (seeing == views) {
            between +=
                member->type != BATTLE_TYPE_OBJECT_END && member->type != BATTLE_TYPE_LIST_END;
        } else if (seeing != 0) {
            codec_put_unsigned(out, between << BATTLE_VIEWS | seeing);
            between = 0;
        }
        member = seeing != 0 ? member + 1 : battle_member_next(member);
    }
}

typedef struct sieve {
    codec_reader secrets;
    int view;
    arena *pool;
    uint64_t next; // As in the list, but counting down. It is 0 when the list has been used up.
} sieve;

static void read_next(sieve *self) {
    self->next = self->secrets.rest.length > 0 ? codec_get_unsigned(&self->secrets, UINT32_MAX) : 0;
    self->secrets.failed |= self->next == 0 && self->secrets.rest.length > 0;
}

// Moves on by one value.
static bool is_seen(sieve *self) {
    uint64_t secret = self->next;
    if (secret >> BATTLE_VIEWS != 0) {
        self->next -= 1U << BATTLE_VIEWS;
    } else if (secret != 0) {
        read_next(self);
        return (secret >> self->view & 1) != 0;
    }
    return true;
}

// Returns a copy of what the view sees of it, or NULL.
static cJSON *sift(sieve *self, const cJSON *item) {
    bool seen = is_seen(self);
    cJSON *copy = arena_new(self->pool, 1, sizeof *copy);
    *copy = *item;
    copy->next = copy->prev = copy->child = NULL;

    cJSON **tail = &copy->child;
    for (const cJSON *child = item->child; child != NULL; child = child->next) {
        *tail = sift(self, child);
        tail = *tail != NULL ? &(*tail)->next : tail;
    }
    return seen ? copy : NULL;
}

const cJSON *secrets_hide(const cJSON *message, slice secrets, int view, arena *pool) {
    if (secrets.length == 0) {
        return message;
    }

    sieve self = {.secrets = {.rest = secrets}, .view = view, .pool = pool};
    read_next(&self);
    const cJSON *seen = sift(&self, message);
    return self.next == 0 && !self.secrets.failed ? seen : NULL;
}
