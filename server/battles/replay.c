#include "server/battles/replay.h"

#include "base/codec.h"
#include "base/json_write.h"
#include "server/battles/secrets.h"

enum {
    FORM = 1, // No compressed step begins with this byte.
    AS_JSON = 1 << BATTLE_VIEWS,
    SECRETS = 2 * AS_JSON,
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

static void add_json(replay_writer *self, battle_json_message source, unsigned views) {
    for (source.view = 0; source.view < BATTLE_VIEWS; source.view++) {
        if ((views >> source.view & 1) != 0) {
            unsigned alike = find_alike(source.record, source.view, views);
            views &= ~alike;
            self->part.length = 0;
            battle_json_write_message(&self->part, &source);
            add_part(&self->plain, alike | AS_JSON, buffer_slice(&self->part));
        }
    }
}

static void add_definitions(replay_writer *self, const compact_message *message) {
    // An encoder that has started afresh gives its numbers other meanings.
    if (self->taught.edition != message->edition || self->taught_bytes > DICTIONARY_BYTES_MAX) {
        replay_end_dictionary(self);
    }

    // The ids of battles and players take turns in a few entries, so they stay with the step.
    compact_message common = *message;
    common.id_count = 0;
    compact_prepare(self->encoder, &self->taught, &common, &self->shared);

    compact_message own = *message;
    own.entry_count = 0;
    memset(self->taught.ids, 0, sizeof self->taught.ids);
    self->part.length = 0;
    compact_prepare(self->encoder, &self->taught, &own, &self->part);
    if (self->part.length > 0) {
        add_part(&self->plain, 0, buffer_slice(&self->part));
    }
}

static void add_secrets(replay_writer *self, unsigned views) {
    self->part.length = 0;
    secrets_list(compact_latest_source(self->encoder), views, &self->part);
    if (self->part.length > 0) {
        add_part(&self->plain, SECRETS, buffer_slice(&self->part));
    }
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

// Returns NULL unless one that has been sent serves all of the views.
static const compact_message *find_sent(replay_writer *self, battle_record record, unsigned views,
                                        const replay_sent *sent) {
    for (int view = 0; view < BATTLE_VIEWS; view++) {
        const compact_message *made = sent->views[view];
        if (made != NULL && compact_is_current(self->encoder, made)) {
            bool serves = sent->has_no_secrets || find_alike(record, view, views) == views;
            return serves ? reuse(self, made) : NULL;
        }
    }
    return NULL;
}

replay_written replay_write(replay_writer *self, battle_json_message source, unsigned views,
                            replay_sent sent) {
    self->shared.length = 0;
    self->plain.length = 0;
    buffer_append_byte(&self->plain, FORM);

    const compact_message *message = find_sent(self, source.record, views, &sent);
    if (message == NULL) {
        message = compact_encode_views(self->encoder, &source, views, &self->pool);
        if (message != NULL && !sent.has_no_secrets) {
            add_secrets(self, views);
        }
    }
    if (message != NULL) {
        add_definitions(self, message);
        add_part(&self->plain, views, message->body);
    } else {
        add_json(self, source, views);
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

// One of a step's messages.
typedef struct message_part {
    unsigned views; // With AS_JSON, if it is.
    slice bytes;
    slice secrets;
} message_part;

// Takes the definitions on the way. Returns false at the end, or with `parts` failed.
static bool next_message(replay_reader *self, codec_reader *parts, message_part *found) {
    failure why;
    found->secrets = (slice){0};
    while (parts->rest.length > 0 && !parts->failed) {
        found->views = (unsigned)codec_get_unsigned(parts, SECRETS);
        found->bytes = codec_get_bytes(parts);
        if (found->views == 0) {
            parts->failed |= !compact_take_definitions(&self->decoder, &found->bytes, &why);
        } else if (found->views == SECRETS) {
            found->secrets = found->bytes;
        } else {
            return !parts->failed;
        }
    }
    return false;
}

// Returns what the view sees of it, until the next call; or NULL if it is damaged.
static const cJSON *decode(replay_reader *self, const message_part *part, int view) {
    failure why;
    arena_clear(&self->pool);
    const cJSON *message = (part->views & AS_JSON) != 0
                               ? json_parse_in(&self->pool, part->bytes, JSON_DEPTH_MAX, &why)
                               : compact_decode(&self->decoder, part->bytes, &self->pool, &why);
    return json_is(message, cJSON_Object) ? secrets_hide(message, part->secrets, view, &self->pool)
                                          : NULL;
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
    codec_reader parts = {.rest = {plain.data + 1, plain.length - 1}};
    const cJSON *message = NULL;
    for (message_part part; message == NULL && next_message(self, &parts, &part);) {
        message = (part.views >> view & 1) != 0 ? decode(self, &part, view) : NULL;
    }
    if (message == NULL) {
        return false;
    }

    const cJSON *events = json_member(message, "events");
    json_begin_value(out, key);
    write_tree(out, json_is(events, cJSON_Array) ? events : message);
    return true;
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
    buffer json = {0};
    buffer edited = {0};
    bool changed = false;
    codec_reader parts = {.rest = {plain.data + 1, plain.length - 1}};
    buffer_append_byte(out, FORM);
    for (message_part part; next_message(self, &parts, &part);) {
        for (unsigned left = part.views % AS_JSON; left != 0;) {
            int view = __builtin_ctz(left);
            unsigned served = part.secrets.length > 0 ? 1U << view : left;
            left &= ~served;

            slice bytes = part.bytes;
            json.length = edited.length = 0;
            if ((part.views & AS_JSON) == 0) {
                const cJSON *message = decode(self, &part, view);
                parts.failed |= message == NULL;
                write_tree(&json, message);
                bytes = buffer_slice(&json);
            }
            changed |= edit(context, bytes, &edited);
            add_part(out, served | AS_JSON, edited.length > 0 ? buffer_slice(&edited) : bytes);
        }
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
