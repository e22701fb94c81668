#include "server/social/audiences/heard.h"

#include <stdlib.h>
#include <sys/param.h>
#include <uthash.h>
#include <utlist.h>

#include "base/json_read.h"
#include "base/json_write.h"
#include "server/core/timers.h"

enum {
    SWEEP_EVERY_MS = 60 * 1000,
    WORD_BITS = 64,
};

typedef struct line {
    UT_hash_handle hh;
    heard_id id;
    int64_t said_ms;
    struct person *speaker;
    struct line *prev; // Among the speaker's.
    struct line *next;
    char *quote; // As heard_quote writes it.

    // A bit for each listener's number: only the words from the first to the last that has any.
    uint64_t *words;
    size_t first_word;
    size_t word_count;
} line;

// One who has said or been sent a line that is kept. Once all such have gone, another takes their
// number.
typedef struct person {
    UT_hash_handle hh;
    struct person *next_spare;
    char *player;
    size_t number;
    heard_id latest;
    line *said; // Oldest first.
} person;

struct heard {
    line *lines; // Oldest first.
    heard_id last_id;
    size_t bytes;
    person *people;
    person *spares;
    size_t numbers_used;
    timer sweep;
};

PART_STATE(heard)

static size_t size_of(const line *kept) {
    return sizeof *kept + strlen(kept->quote) + kept->word_count * sizeof *kept->words;
}

static void drop(struct heard *self, line *kept) {
    HASH_DEL(self->lines, kept);
    DL_DELETE(kept->speaker->said, kept);
    self->bytes -= size_of(kept);
    free(kept->quote);
    free(kept->words);
    free(kept);
}

static bool is_recent(const struct core *core, const line *kept) {
    return timers_now(core) - kept->said_ms < HEARD_KEPT_MS;
}

static void retire_people(struct heard *self) {
    person *next = NULL;
    for (person *each = self->people; each != NULL; each = next) {
        next = each->hh.next;
        if (self->lines == NULL || each->latest < self->lines->id) {
            HASH_DEL(self->people, each);
            free(each->player);
            LL_PREPEND2(self->spares, each, next_spare);
        }
    }
}

static void sweep(struct core *core, timer *fired) {
    struct heard *self = heard_state(core);
    while (self->lines != NULL && !is_recent(core, self->lines)) {
        drop(self, self->lines);
    }
    retire_people(self);
    if (self->lines != NULL) {
        timers_set(core, fired, timers_now(core) + SWEEP_EVERY_MS);
    }
}

static char *make_quote(const struct core *core, const cJSON *message) {
    buffer out = {0};
    json_object(&out, NULL);
    json_integer(&out, "said_at", core_unix_ms(core));
    json_string(&out, "channel", json_string_or(message, "channel", "party"));
    json_string(&out, "text", json_string_or(message, "text", ""));
    json_object_end(&out);

    char *quote = memory_format("%s,", buffer_text(&out));
    buffer_free(&out);
    return quote;
}

static person *find_person(const struct heard *self, const char *player) {
    person *found = NULL;
    HASH_FIND_STR(self->people, player, found);
    return found;
}

static person *find_or_add_person(struct heard *self, const char *player) {
    person *who = find_person(self, player);
    if (who != NULL) {
        return who;
    }

    who = self->spares;
    if (who != NULL) {
        self->spares = who->next_spare;
    } else {
        who = memory_new(1, sizeof *who);
        who->number = self->numbers_used++;
    }
    who->player = memory_string(player);
    HASH_ADD_KEYPTR(hh, self->people, who->player, strlen(player), who);
    return who;
}

heard_id heard_add(struct core *core, slice message) {
    struct heard *self = heard_state(core);
    while (self->bytes > HEARD_BYTES_MAX) {
        drop(self, self->lines);
    }

    failure why;
    cJSON *said = json_parse(message, JSON_DEPTH_MAX, &why);
    line *kept = memory_new(1, sizeof *kept);
    kept->id = ++self->last_id;
    kept->said_ms = timers_now(core);
    kept->speaker = find_or_add_person(self, json_string_or(json_member(said, "from"), "id", ""));
    kept->speaker->latest = kept->id;
    kept->quote = make_quote(core, said);
    cJSON_Delete(said);

    HASH_ADD(hh, self->lines, id, sizeof kept->id, kept);
    DL_APPEND(kept->speaker->said, kept);
    self->bytes += size_of(kept);
    if (!timers_is_set(&self->sweep)) {
        self->sweep.fire = sweep;
        timers_set(core, &self->sweep, timers_now(core) + SWEEP_EVERY_MS);
    }
    return kept->id;
}

static bool has_word(const line *kept, size_t word) {
    return word >= kept->first_word && word - kept->first_word < kept->word_count;
}

static void make_room(struct heard *self, line *kept, size_t word) {
    size_t old_first = kept->word_count > 0 ? kept->first_word : word;
    size_t first = MIN(old_first, word);
    size_t count = MAX(old_first + kept->word_count, word + 1) - first;
    uint64_t *words = memory_new(count, sizeof *words);
    for (size_t i = 0; i < kept->word_count; i++) {
        words[old_first - first + i] = kept->words[i];
    }

    self->bytes += (count - kept->word_count) * sizeof *words;
    free(kept->words);
    kept->words = words;
    kept->first_word = first;
    kept->word_count = count;
}

static void mark(struct heard *self, line *kept, person *who) {
    size_t word = who->number / WORD_BITS;
    if (!has_word(kept, word)) {
        make_room(self, kept, word);
    }
    kept->words[word - kept->first_word] |= UINT64_C(1) << who->number % WORD_BITS;
    who->latest = MAX(who->latest, kept->id);
}

static bool is_marked(const line *kept, const person *who) {
    size_t word = who->number / WORD_BITS;
    return has_word(kept, word) &&
           (kept->words[word - kept->first_word] >> who->number % WORD_BITS & 1) != 0;
}

void heard_by(struct core *core, const char *player, const heard_id *lines, size_t count) {
    struct heard *self = heard_state(core);
    person *who = NULL;
    for (size_t i = 0; i < count; i++) {
        line *kept = NULL;
        HASH_FIND(hh, self->lines, &lines[i], sizeof *lines, kept);
        if (kept != NULL) {
            who = who != NULL ? who : find_or_add_person(self, player);
            mark(self, kept, who);
        }
    }
}

void heard_quote(const struct core *core, buffer *out, const char *hearer, const char *speaker,
                 size_t count_max) {
    const person *who = find_person(heard_state(core), hearer);
    const person *author = find_person(heard_state(core), speaker);
    if (who == NULL || author == NULL) {
        return;
    }

    size_t left = 0;
    for (const line *kept = author->said; kept != NULL; kept = kept->next) {
        left += is_marked(kept, who) && is_recent(core, kept) ? 1 : 0;
    }
    for (const line *kept = author->said; kept != NULL; kept = kept->next) {
        if (is_marked(kept, who) && is_recent(core, kept) && left-- <= count_max) {
            buffer_append_text(out, kept->quote);
        }
    }
}

void heard_forget(struct core *core, const char *speaker) {
    const person *author = find_person(heard_state(core), speaker);
    line *next = NULL;
    for (line *kept = author != NULL ? author->said : NULL; kept != NULL; kept = next) {
        next = kept->next;
        drop(heard_state(core), kept);
    }
}

static void close_heard(struct core *core) {
    struct heard *self = heard_state(core);
    while (self->lines != NULL) {
        drop(self, self->lines);
    }
    retire_people(self);
    while (self->spares != NULL) {
        person *spare = self->spares;
        self->spares = spare->next_spare;
        free(spare);
    }
}

const core_part heard_part = {
    .state_size = sizeof(struct heard),
    .close = close_heard,
};
