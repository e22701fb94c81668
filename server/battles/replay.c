#include "server/battles/replay.h"

#include "base/codec.h"
#include "base/json_write.h"

enum {
    FORM = 1, // No compressed step begins with this byte.
    AS_JSON = 1 << BATTLE_VIEWS,
    UNPACKED_BYTES_MAX = 200, // Compressing less than this gains nothing.
    QUICK_BYTES_MAX = 1024,   // Up to this, LZ4 packs a step as tightly as Zstandard does.

    // A dictionary ends with the step that passes this, since each page of a replay reads all of
    // it.
    DICTIONARY_BYTES_MAX = 64 * 1024,
};

_Static_assert(BATTLE_VIEW_SPECTATOR == 2 && BATTLE_VIEW_FULL == 3, "the views' bits are stored");

// Those of `views` that see just what `view` does.
static unsigned find_alike(battle_record record, int view, unsigned views) {
    for (size_t i = 0; i < record.count && views != 1U << view; i++) {
        unsigned seeing = record.members[i].views;
        views &= battle_member_is_seen(&record.members[i], view) ? seeing : ~seeing;
    }
    return views;
}

static void add_part(buffer *out, unsigned views, slice bytes) {
    codec_put_unsigned(out, views);
    codec_put_bytes(out, bytes);
}

// One message, and the views that it serves.
typedef struct telling {
    const compact_message *message;
    int view;
    unsigned views;
} telling;

static void add_telling(replay_writer *self, battle_json_message source, const telling *told) {
    self->part.length = 0;
    if (told->message == NULL || !compact_is_current(self->encoder, told->message)) {
        source.view = told->view;
        battle_json_write_message(&self->part, &source);
        add_part(&self->plain, told->views | AS_JSON, buffer_slice(&self->part));
        return;
    }

    // An encoder that has started afresh gives its numbers other meanings.
    if (self->taught.edition != told->message->edition) {
        replay_end_dictionary(self);
    }

    // The ids of battles and players take turns in a few entries, so they stay with the step.
    compact_message common = *told->message;
    common.id_count = 0;
    compact_prepare(self->encoder, &self->taught, &common, &self->shared);
    compact_prepare(self->encoder, &self->taught, told->message, &self->part);
    if (self->part.length > 0) {
        add_part(&self->plain, 0, buffer_slice(&self->part));
    }
    add_part(&self->plain, told->views, told->message->body);
}

static slice pack_if_long(replay_writer *self) {
    if (self->plain.length <= UNPACKED_BYTES_MAX) {
        return buffer_slice(&self->plain);
    }
    self->part.length = 0;
    (self->plain.length <= QUICK_BYTES_MAX ? compression_pack_quickly : compression_pack)(
        &self->packer, buffer_slice(&self->plain), &self->part);
    return buffer_slice(&self->part);
}

// Only its events are read back, so it is stored without its battle's id.
static const compact_message *reuse(replay_writer *self, const compact_message *sent) {
    compact_message *message = arena_copy(&self->pool, sent, sizeof *sent);
    compact_id *ids = arena_copy(&self->pool, sent->ids, sent->id_count * sizeof *ids);
    for (size_t i = 0; i < sent->id_count; i++) {
        ids[i].text = ids[i].place == COMPACT_BATTLE_PLACE ? "" : ids[i].text;
    }
    message->ids = ids;
    return message;
}

// Returns NULL if none of these views has been sent.
static const compact_message *find_sent(const replay_writer *self, unsigned views,
                                        const replay_sent *sent) {
    for (int view = 0; view < BATTLE_VIEWS; view++) {
        const compact_message *made = sent->views[view];
        if ((views >> view & 1) != 0 && made != NULL && compact_is_current(self->encoder, made)) {
            return made;
        }
    }
    return NULL;
}

// Fills in one for each distinct view, and returns how many.
static size_t tell_views(replay_writer *self, battle_json_message source, unsigned views,
                         const replay_sent *sent, telling *told) {
    size_t count = 0;
    bool has_encoded = false;
    for (source.view = BATTLE_VIEW_FULL; source.view >= 0; source.view--) {
        if ((views >> source.view & 1) == 0) {
            continue;
        }
        unsigned alike =
            sent->has_no_secrets ? views : find_alike(source.record, source.view, views);
        views &= ~alike;

        const compact_message *message = find_sent(self, alike, sent);
        if (message != NULL) {
            message = reuse(self, message);
        } else {
            message = has_encoded ? compact_encode_again(self->encoder, source.view, &self->pool)
                                  : compact_encode(self->encoder, &source, &self->pool);
            has_encoded = true;
        }
        told[count++] = (telling){message, source.view, alike};
    }
    return count;
}

replay_written replay_write(replay_writer *self, battle_json_message source, unsigned views,
                            replay_sent sent) {
    telling told[BATTLE_VIEWS];
    size_t count = tell_views(self, source, views, &sent, told);

    if (self->taught_bytes > DICTIONARY_BYTES_MAX) {
        replay_end_dictionary(self);
    }
    memset(self->taught.ids, 0, sizeof self->taught.ids);
    self->shared.length = 0;
    self->plain.length = 0;
    buffer_append_byte(&self->plain, FORM);
    for (size_t i = 0; i < count; i++) {
        add_telling(self, source, &told[i]);
    }
    arena_clear(&self->pool);

    replay_written written = {pack_if_long(self), buffer_slice(&self->shared), self->taught_bytes};
    self->taught_bytes += self->shared.length;
    return written;
}

void replay_end_dictionary(replay_writer *self) {
    compact_peer_free(&self->taught);
    self->taught_bytes = 0;
}

void replay_writer_free(replay_writer *self) {
    compression_free(&self->packer);
    arena_free(&self->pool);
    compact_peer_free(&self->taught);
    buffer_free(&self->shared);
    buffer_free(&self->part);
    buffer_free(&self->plain);
}

// This is several times faster than json_tree, and a page has thousands of values.
static void write_tree(buffer *out, const cJSON *item) {
    int64_t integer = 0;
    if (json_is(item, cJSON_Object | cJSON_Array)) {
        bool is_list = json_is(item, cJSON_Array);
        (is_list ? json_array : json_object)(out, NULL);
        JSON_EACH (child, item) {
            if (!is_list) {
                json_key(out, child->string);
            }
            write_tree(out, child);
        }
        (is_list ? json_array_end : json_object_end)(out);
    } else if (json_is(item, cJSON_String)) {
        json_string(out, NULL, item->valuestring);
    } else if (json_is(item, cJSON_True | cJSON_False)) {
        json_boolean(out, NULL, json_is(item, cJSON_True));
    } else if (json_as_integer(item, &integer)) {
        json_integer(out, NULL, integer);
    } else {
        json_tree(out, NULL, item);
    }
}

static bool write_message(replay_reader *self, slice bytes, bool is_json, buffer *out,
                          const char *key) {
    failure why;
    arena_clear(&self->pool);
    const cJSON *message = is_json ? json_parse_in(&self->pool, bytes, JSON_DEPTH_MAX, &why)
                                   : compact_decode(&self->decoder, bytes, &self->pool, &why);
    if (!json_is(message, cJSON_Object)) {
        return false;
    }

    const cJSON *events = json_member(message, "events");
    json_begin_value(out, key);
    write_tree(out, json_is(events, cJSON_Array) ? events : message);
    return true;
}

// Returns the step uncompressed, or nothing if it is damaged.
static slice unpack(replay_reader *self, slice stored) {
    if (stored.length == 0 || stored.data[0] == FORM) {
        return stored;
    }
    self->plain.length = 0;
    bool whole = compression_unpack(&self->unpacker, stored, &self->plain);
    return whole ? buffer_slice(&self->plain) : (slice){0};
}

static bool read_released(slice json, int view, buffer *out, const char *key) {
    bool is_seen = view == BATTLE_VIEW_FULL && (json.data[0] == '[' || json.data[0] == '{');
    if (is_seen) {
        json_raw(out, key, json);
    }
    return is_seen;
}

static bool read_parts(replay_reader *self, slice plain, int view, buffer *out, const char *key) {
    failure why;
    codec_reader parts = {.rest = {plain.data + 1, plain.length - 1}};
    while (parts.rest.length > 0 && !parts.failed) {
        uint64_t views = codec_get_unsigned(&parts, 2 * AS_JSON - 1);
        slice bytes = codec_get_bytes(&parts);
        if (views == 0) {
            parts.failed |= !compact_take_definitions(&self->decoder, &bytes, &why);
        } else if ((views >> view & 1) != 0) {
            return !parts.failed && write_message(self, bytes, (views & AS_JSON) != 0, out, key);
        }
    }
    return false;
}

// Takes its definitions, and returns it uncompressed; or nothing if it is damaged.
static slice open_step(replay_reader *self, const storage_step *step) {
    failure why;
    slice definitions = step->definitions;
    if (step->dictionary != self->dictionary) {
        compact_decoder_free(&self->decoder);
        bool whole = compact_take_definitions(&self->decoder, &definitions, &why);
        self->dictionary = whole ? step->dictionary : 0;
        if (!whole) {
            return (slice){0};
        }
    }
    return unpack(self, step->events);
}

bool replay_read(replay_reader *self, const storage_step *step, int view, buffer *out,
                 const char *key) {
    slice plain = open_step(self, step);
    return plain.length > 0 && (plain.data[0] == FORM ? read_parts(self, plain, view, out, key)
                                                      : read_released(plain, view, out, key));
}

// Every message becomes JSON, so that the step's own definitions, which hold ids, can go.
static bool edit_parts(replay_reader *self, slice plain, replay_editor *edit, const void *context,
                       buffer *out) {
    failure why;
    buffer json = {0};
    buffer edited = {0};
    bool changed = false;
    codec_reader parts = {.rest = {plain.data + 1, plain.length - 1}};
    buffer_append_byte(out, FORM);
    while (parts.rest.length > 0 && !parts.failed) {
        unsigned views = (unsigned)codec_get_unsigned(&parts, 2 * AS_JSON - 1);
        slice bytes = codec_get_bytes(&parts);
        if (views == 0) {
            parts.failed |= !compact_take_definitions(&self->decoder, &bytes, &why);
            continue;
        }

        json.length = edited.length = 0;
        if ((views & AS_JSON) == 0) {
            arena_clear(&self->pool);
            const cJSON *message = compact_decode(&self->decoder, bytes, &self->pool, &why);
            parts.failed |= message == NULL;
            write_tree(&json, message);
            bytes = buffer_slice(&json);
        }
        changed |= edit(context, bytes, &edited);
        add_part(out, views | AS_JSON, edited.length > 0 ? buffer_slice(&edited) : bytes);
    }
    buffer_free(&json);
    buffer_free(&edited);
    return changed && !parts.failed;
}

void replay_edit(replay_reader *self, const storage_step *step, replay_editor *edit,
                 const void *context, buffer *out) {
    buffer edited = {0};
    slice plain = open_step(self, step);
    if (plain.length > 0 && (plain.data[0] == FORM ? edit_parts(self, plain, edit, context, &edited)
                                                   : edit(context, plain, &edited))) {
        compression_pack(&self->unpacker, buffer_slice(&edited), out);
    }
    buffer_free(&edited);
}

void replay_reader_free(replay_reader *self) {
    compact_decoder_free(&self->decoder);
    compression_free(&self->unpacker);
    arena_free(&self->pool);
    buffer_free(&self->plain);
}
