#include "protocol/compact/encoder.h"

#include <stdlib.h>

#include "protocol/compact/splitter.h"

struct compact_encoder {
    buffer members; // The latest source, flattened.
    compact_splitter splitter;
};

void compact_forget_addresses(compact_encoder *encoder) {
    memset(encoder->splitter.names, 0, sizeof encoder->splitter.names);
}

static void start_dictionary(compact_encoder *encoder) {
    compact_dictionary_clear(&encoder->splitter.dictionary);
    memset((void *)encoder->splitter.keys, 0, sizeof encoder->splitter.keys);
    compact_forget_addresses(encoder);
}

// Returns false, and starts a new dictionary, if this one had no room for the message.
static bool split(compact_encoder *encoder, battle_record message, unsigned views) {
    compact_split(&encoder->splitter, message, views);
    bool fits = !encoder->splitter.dictionary.overflowed;
    if (!fits) {
        start_dictionary(encoder);
    }
    return fits;
}

static const compact_message *keep(const compact_splitter *made, arena *pool) {
    compact_id *ids = arena_copy(pool, made->ids, made->found.id_count * sizeof *ids);
    for (size_t i = 0; i < made->found.id_count; i++) {
        ids[i].text = arena_string(pool, ids[i].text);
    }

    compact_message *message = arena_new(pool, 1, sizeof *message);
    *message = (compact_message){
        .body = {arena_copy(pool, made->body.data, made->body.length), made->body.length},
        .edition = made->dictionary.edition,
        .entries = arena_copy(pool, made->entries, made->found.entry_count * sizeof *made->entries),
        .entry_count = made->found.entry_count,
        .ids = ids,
        .id_count = made->found.id_count,
    };
    return message;
}

const compact_message *compact_encode(compact_encoder *encoder, const battle_json_message *source,
                                      arena *pool) {
    return compact_encode_views(encoder, source, 1U << source->view, pool);
}

battle_record compact_latest_source(const compact_encoder *encoder) {
    return (battle_record){(const void *)encoder->members.data,
                           encoder->members.length / sizeof(battle_member)};
}

const compact_message *compact_encode_views(compact_encoder *encoder,
                                            const battle_json_message *source, unsigned views,
                                            arena *pool) {
    bool is_whole = compact_flatten(source, pool, &encoder->members);
    battle_record flat = compact_latest_source(encoder);
    if (!is_whole || flat.count > COMPACT_MESSAGE_VALUES_MAX) {
        return NULL;
    }

    bool fits = split(encoder, flat, views);
    fits = fits || split(encoder, flat, views);
    const compact_splitter *made = &encoder->splitter;
    return fits && !made->found.too_large && made->body.length <= COMPACT_FRAME_BYTES_MAX
               ? keep(made, pool)
               : NULL;
}

bool compact_is_current(const compact_encoder *encoder, const compact_message *message) {
    return message->edition == encoder->splitter.dictionary.edition;
}

void compact_prepare(const compact_encoder *encoder, compact_peer *peer,
                     const compact_message *message, buffer *out) {
    if (peer->edition != message->edition) {
        peer->edition = message->edition;
        peer->known_words = 0;
    }
    compact_dictionary_teach(&encoder->splitter.dictionary, peer, message->entries,
                             message->entry_count, out);

    for (const compact_id *id = message->ids; id < message->ids + message->id_count; id++) {
        if (peer->ids[id->place] != id->hash) {
            peer->ids[id->place] = id->hash;
            compact_define_text(out, compact_entry_of_place(id->place), slice_of(id->text));
        }
    }
}

void compact_peer_free(compact_peer *peer) {
    free(peer->known);
    *peer = (compact_peer){0};
}

compact_encoder *compact_encoder_new(uint64_t seed) {
    compact_encoder *encoder = memory_new(1, sizeof *encoder);
    encoder->splitter.dictionary.seed = seed;
    start_dictionary(encoder);
    return encoder;
}

void compact_encoder_free(compact_encoder *encoder) {
    if (encoder != NULL) {
        compact_dictionary_clear(&encoder->splitter.dictionary);
        buffer_free(&encoder->members);
        buffer_free(&encoder->splitter.tokens);
        buffer_free(&encoder->splitter.body);
        free(encoder);
    }
}
