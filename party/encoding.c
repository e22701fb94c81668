// A stored party is: version, id, revision, size, the leader's place, and for each member an id
// and a companion, which is empty for a person. Version 2, for a party that has kicked someone,
// adds their number and their ids. Presence is not kept.
#include "base/codec.h"
#include "base/text.h"
#include "party/registry.h"

enum {
    VERSION_PLAIN = 1,
    VERSION_WITH_BARRED = 2,
};

typedef struct stored_member {
    char id[PARTY_ID_SIZE];
    char companion[PARTY_COMPANION_SIZE];
} stored_member;

typedef struct stored_party {
    char id[PARTY_ID_SIZE];
    int64_t revision;
    size_t size;
    size_t leader;
    stored_member members[PARTY_SIZE_MAX];
    size_t barred_count;
    char barred[PARTY_BARRED_MAX][PARTY_ID_SIZE];
} stored_party;

void party_encode(const party *group, buffer *out) {
    const party_entry *entry = CONTAINER_OF(group, party_entry, shown);
    size_t leader = 0;
    while (!text_equal(group->members[leader].id, group->leader)) {
        leader++;
    }

    codec_put_unsigned(out, entry->barred_count > 0 ? VERSION_WITH_BARRED : VERSION_PLAIN);
    codec_put_bytes(out, slice_of(group->id));
    codec_put_unsigned(out, (uint64_t)group->revision);
    codec_put_unsigned(out, group->size);
    codec_put_unsigned(out, leader);

    for (size_t i = 0; i < group->size; i++) {
        const party_member *member = &group->members[i];
        codec_put_bytes(out, slice_of(member->id));
        codec_put_bytes(out, slice_of(member->companion != NULL ? member->companion : ""));
    }

    if (entry->barred_count > 0) {
        codec_put_unsigned(out, entry->barred_count);
    }
    for (size_t i = 0; i < entry->barred_count; i++) {
        codec_put_bytes(out, slice_of(entry->barred[i]));
    }
}

static bool is_person(const stored_member *member) {
    return member->companion[0] == '\0';
}

static bool decode(slice encoded, stored_party *stored) {
    codec_reader reader = {.rest = encoded};
    uint64_t version = codec_get_unsigned(&reader, UINT64_MAX);
    if (version != VERSION_PLAIN && version != VERSION_WITH_BARRED) {
        return false;
    }

    codec_get_text(&reader, stored->id, sizeof stored->id);
    stored->revision = (int64_t)codec_get_unsigned(&reader, INT64_MAX / 2);
    stored->size = codec_get_unsigned(&reader, PARTY_SIZE_MAX);
    stored->leader = codec_get_unsigned(&reader, PARTY_SIZE_MAX);

    for (size_t i = 0; i < stored->size; i++) {
        codec_get_text(&reader, stored->members[i].id, PARTY_ID_SIZE);
        codec_get_text(&reader, stored->members[i].companion, PARTY_COMPANION_SIZE);
    }

    if (version == VERSION_WITH_BARRED) {
        stored->barred_count = codec_get_unsigned(&reader, PARTY_BARRED_MAX);
    }
    for (size_t i = 0; i < stored->barred_count; i++) {
        codec_get_text(&reader, stored->barred[i], PARTY_ID_SIZE);
    }

    return !reader.failed && reader.rest.length == 0 && stored->id[0] != '\0' &&
           stored->leader < stored->size && is_person(&stored->members[stored->leader]);
}

static bool members_are_free(const party_registry *registry, const stored_party *stored) {
    for (size_t i = 0; i < stored->size; i++) {
        const char *id = stored->members[i].id;
        if (id[0] == '\0' || party_of(registry, id) != NULL) {
            return false;
        }
        for (size_t earlier = 0; earlier < i; earlier++) {
            if (text_equal(stored->members[earlier].id, id)) {
                return false;
            }
        }
    }
    return true;
}

const party *party_restore(party_registry *registry, slice encoded, int64_t now_ms) {
    stored_party stored = {0};
    if (!decode(encoded, &stored) || party_find(registry, stored.id) != NULL ||
        !members_are_free(registry, &stored)) {
        return NULL;
    }

    party_entry *entry = party_entry_new(registry, stored.id);
    for (size_t i = 0; i < stored.size; i++) {
        const stored_member *member = &stored.members[i];
        if (!is_person(member)) {
            party_seat_bot(entry, member->id, member->companion);
            continue;
        }

        party_person *person = party_person_obtain(registry, member->id);
        person->recruiting = false;
        party_seat_person(entry, person)->online = false;
        party_absence_begin(registry, person, now_ms);
    }
    for (size_t i = 0; i < stored.barred_count; i++) {
        party_bar(entry, stored.barred[i]);
    }

    // Nobody sees this state: the first to return gives it a new revision.
    entry->shown.revision = stored.revision;
    entry->shown.leader = entry->shown.members[stored.leader].id;
    return &entry->shown;
}
