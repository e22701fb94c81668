#include "tests/party/fixture.h"

TestSuite(encoding, .init = fixture_begin, .fini = fixture_end);

static const char stored[] = "\1\2p1\3\3\1"
                             "\1A\0"
                             "\1B\0"
                             "\1b\4monk";
static const slice whole = {stored, sizeof stored - 1};

Test(encoding, version_1_has_these_bytes) {
    form("AB");
    cr_assert_eq(party_add_bot(registry, "A", "b", "monk"), PARTY_OK);
    cr_assert_eq(party_promote(registry, "A", "B"), PARTY_OK);

    buffer out = {0};
    party_encode(party_of(registry, "A"), &out);
    cr_assert_eq(out.length, whole.length);
    cr_assert_arr_eq(out.data, stored, whole.length);
    buffer_free(&out);
}

Test(encoding, a_restored_party_gets_a_fresh_window_and_a_later_revision) {
    const party *group = party_restore(registry, whole, 500);
    cr_assert_str_eq(roster("A"), "A? B*? b");
    cr_assert_str_eq(group->members[2].companion, "monk");
    cr_assert_eq(party_next_deadline(registry), 500 + WINDOW_MS);

    party_set_online(registry, "A", true, 600);
    cr_assert_eq(party_find(registry, "p1")->revision, 4);
}

Test(encoding, a_party_outlives_a_smaller_limit) {
    party_registry_free(registry);
    registry = registry_of_size(2);

    cr_assert_eq(party_restore(registry, whole, 0)->size, 3);
    cr_assert_eq(party_check_inviter(registry, "B"), PARTY_FULL);
}

static bool restores_with(size_t index, char byte) {
    char changed[sizeof stored];
    memcpy(changed, stored, sizeof stored);
    changed[index] = byte;
    return party_restore(registry, (slice){changed, whole.length}, 0) != NULL;
}

Test(encoding, damage_is_refused_and_changes_nothing) {
    for (size_t length = 0; length < whole.length; length++) {
        cr_assert_null(party_restore(registry, (slice){stored, length}, 0));
    }
    cr_assert_null(party_restore(registry, (slice){stored, sizeof stored}, 0));
    cr_assert_not(restores_with(0, 3), "a later version");
    cr_assert_not(restores_with(6, 2), "a bot as leader");
    cr_assert_not(restores_with(6, 3), "nobody as leader");
    cr_assert_not(restores_with(11, 'A'), "a member twice");
    cr_assert_eq(party_people_count(registry), 0);
}

Test(encoding, nobody_is_restored_into_a_second_party) {
    cr_assert_not_null(party_restore(registry, whole, 0));

    cr_assert_not(restores_with(3, '2'));
    cr_assert_eq(party_count(registry), 1);
}
