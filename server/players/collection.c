#include "server/players/collection.h"
#include "server/players/variables.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/json_write.h"
#include "base/log.h"
#include "base/text.h"
#include "protocol/json/setup.h"

static bool read_instance(const keeping_entry *entry, arena *pool, keeping_instance *instance) {
    failure why;
    if (!setup_read_instance(slice_of(entry->stored), entry->is_gear, pool, instance, &why)) {
        log_error("a stored \"%s\" is damaged, and `doctor` says whose: %s", entry->id,
                  why.message);
        return false;
    }
    instance->id = instance->build.id = arena_string(pool, entry->id);
    instance->number = entry->number;
    return true;
}

// Its texts are one allocation, which begins with the id.
static keeping_entry new_entry(const storage_instance *row) {
    char *id = memory_new(strlen(row->id) + strlen(row->kind) + strlen(row->body) + 3, 1);
    char *kind = stpcpy(id, row->id) + 1;
    char *body = stpcpy(kind, row->kind) + 1;
    stpcpy(body, row->body);
    return (keeping_entry){id, kind, row->number, row->is_gear, body};
}

// The list and its texts are one allocation.
static keeping_ids new_lineup(const char *text) {
    size_t length = strlen(text);
    size_t count = length > 0 ? 1 : 0;
    for (size_t i = 0; i < length; i++) {
        count += text[i] == ' ';
    }

    const char **ids = memory_new(count * sizeof *ids + length + 1, 1);
    char *next = memcpy(ids + count, text, length + 1);
    for (size_t i = 0; i < count; i++) {
        ids[i] = next;
        next += strcspn(next, " ");
        *next++ = '\0';
    }
    return (keeping_ids){ids, count};
}

const char *collection_lineup_text(keeping_ids lineup, arena *pool) {
    size_t size = 1;
    for (size_t i = 0; i < lineup.count; i++) {
        size += strlen(lineup.entries[i]) + 1;
    }
    char *text = arena_new(pool, size, 1);
    char *end = text;
    for (size_t i = 0; i < lineup.count; i++) {
        end = stpcpy(stpcpy(end, i > 0 ? " " : ""), lineup.entries[i]);
    }
    return text;
}

void collection_fill(keeping_collection *owned, const storage_account *account) {
    keeping_entry *entries = memory_new(account->instance_count, sizeof *entries);
    for (size_t i = 0; i < account->instance_count; i++) {
        entries[i] = new_entry(&account->instances[i]);
    }
    *owned = (keeping_collection){
        .entries = entries,
        .count = account->instance_count,
        .made = account->instances_made,
        .lineup = new_lineup(account->lineup != NULL ? account->lineup : ""),
        .read = read_instance,
    };
}

void collection_free(keeping_collection *owned) {
    for (size_t i = 0; i < owned->count; i++) {
        free((char *)owned->entries[i].id);
    }
    free((void *)owned->entries);
    free((void *)owned->lineup.entries);
    *owned = (keeping_collection){0};
}

static storage_instance row_of(const keeping_instance *instance, arena *pool) {
    buffer text = {0};
    json_object(&text, NULL);
    setup_write_instance_members(&text, instance);
    json_object_end(&text);
    const char *body = arena_copy(pool, text.data, text.length);
    buffer_free(&text);
    return (storage_instance){instance->id, instance->number, keeping_kind(instance),
                              instance->item != NULL, body};
}

void collection_fill_account(storage_account *account, const keeping_changes *changes) {
    storage_instance *rows = arena_new(changes->pool, keeping_count(changes, NULL), sizeof *rows);
    account->instances = rows;
    account->instance_count = 0;
    for (const keeping_change *change = changes->instances; change != NULL; change = change->next) {
        rows[account->instance_count++] = row_of(&change->instance, changes->pool);
    }
    account->instances_made = changes->made;
    account->lineup = collection_lineup_text(changes->lineup, changes->pool);
}

void collection_store_all(struct core *core, const struct player *player, const char *reference) {
    for (size_t i = 0; i < player->collection.count; i++) {
        const keeping_entry *entry = &player->collection.entries[i];
        storage_instance row = {entry->id, entry->number, entry->kind, entry->is_gear,
                                entry->stored};
        storage_instance_put(core_batch(core), player->id, &row, reference);
    }
}

static void take_out(keeping_collection *owned, const keeping_entry *entry) {
    if (entry != NULL) {
        size_t after = (size_t)(owned->entries + --owned->count - entry);
        free((char *)entry->id);
        memmove((keeping_entry *)entry, entry + 1, after * sizeof *entry);
    }
}

static void put_in(keeping_collection *owned, const storage_instance *row) {
    keeping_entry *entries =
        memory_resize((void *)owned->entries, owned->count + 1, sizeof *entries);
    size_t place = owned->count++;
    for (; place > 0 && entries[place - 1].number > row->number; place--) {
        entries[place] = entries[place - 1];
    }
    entries[place] = new_entry(row);
    owned->entries = entries;
}

static void apply_one(struct core *core, struct player *player, const char *reference,
                      const keeping_change *change, arena *pool) {
    keeping_collection *owned = &player->collection;
    const keeping_entry *old = keeping_entry_of(owned, change->instance.id);
    if (change->verb == KEEPING_RELEASED) {
        storage_instance_delete(core_batch(core), player->id, change->instance.id);
        take_out(owned, old);
        return;
    }

    storage_instance row = row_of(&change->instance, pool);
    if (old == NULL || old->number != row.number || !text_equal(old->stored, row.body)) {
        storage_instance_put(core_batch(core), player->id, &row, reference);
        take_out(owned, old);
        put_in(owned, &row);
    }
}

void collection_apply(struct core *core, struct player *player, const char *reference,
                      const keeping_changes *changes) {
    keeping_collection *owned = &player->collection;
    if (changes->sets_lineup || changes->made > owned->made) {
        const char *lineup = collection_lineup_text(
            changes->sets_lineup ? changes->lineup : owned->lineup, changes->pool);
        free((void *)owned->lineup.entries);
        owned->lineup = new_lineup(lineup);
        owned->made = changes->made;
        storage_collection_set(core_batch(core), player->id, lineup, owned->made);
    }
    for (const keeping_change *change = changes->instances; change != NULL; change = change->next) {
        apply_one(core, player, reference, change, changes->pool);
    }
}

void collection_write_instance(buffer *out, const keeping_changes *view,
                               const keeping_instance *instance) {
    json_object(out, NULL);
    json_string(out, "id", instance->id);
    setup_write_instance_members(out, instance);
    int64_t next_exp = keeping_next_exp(view->pack, instance);
    if (next_exp > 0) {
        json_integer(out, "next_exp", next_exp);
    }
    if (instance->item == NULL) {
        variables_write(out, view, VARIABLE_UNIT, instance->id);
    }
    json_object_end(out);
}

static void write_entry(buffer *out, const keeping_changes *view, const keeping_entry *entry,
                        arena *scratch) {
    const keeping_instance *instance = keeping_open(&view->player.collection, entry, scratch);
    if (instance != NULL) {
        collection_write_instance(out, view, instance);
    }
    arena_clear(scratch);
}

void collection_write_page(buffer *out, const keeping_changes *view, collection_page page) {
    const keeping_collection *owned = &view->player.collection;
    size_t index = 0;
    while (index < owned->count && owned->entries[index].number <= page.after) {
        index++;
    }

    arena scratch = {0};
    buffer pieces = {0};
    size_t start = out->length;
    json_array(out, "units");
    for (size_t listed = 0; index < owned->count && listed < page.limit &&
                            out->length - start + pieces.length < page.bytes;
         index++, listed++) {
        const keeping_entry *entry = &owned->entries[index];
        if (entry->is_gear && pieces.length == 0) {
            json_array(&pieces, NULL);
        }
        write_entry(entry->is_gear ? &pieces : out, view, entry, &scratch);
    }

    bool has_more = index < owned->count;
    for (size_t i = 0; has_more && i < page.also.count &&
                       out->length - start + pieces.length < page.bytes + page.bytes / 2;
         i++) {
        const keeping_entry *entry = keeping_entry_of(owned, page.also.entries[i]);
        if (entry != NULL && entry >= owned->entries + index) {
            write_entry(out, view, entry, &scratch);
        }
    }
    json_array_end(out);

    if (pieces.length > 0) {
        json_array_end(&pieces);
        json_raw(out, "pieces", buffer_slice(&pieces));
    }
    if (has_more) {
        char cursor[sizeof "-9223372036854775808"];
        (void)snprintf(cursor, sizeof cursor, "%" PRId64, owned->entries[index - 1].number);
        json_string(out, page.next, cursor);
    }
    buffer_free(&pieces);
    arena_free(&scratch);
}
