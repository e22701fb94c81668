#include "server/inspect/doctor.h"

#include <stdlib.h>
#include <uthash.h>

#include "base/text.h"
#include "battle/import.h"
#include "party/party.h"
#include "server/battles/journal.h"
#include "storage/operations/social/parties.h"
#include "storage/sqlite/file.h"

typedef struct fighter {
    UT_hash_handle hh;
    const char *battle;
} fighter;

// What the live battles share while they are loaded, one after another.
typedef struct loading {
    doctor_check *check;
    const storage_live_battles *live;
    battle_pack **packs; // Matching those of `live`; NULL for one that does not compile.
    battle_workspace *work;
    fighter *fighters; // By player.
    arena pool;
} loading;

static PRINTF_LIKE(2) void add_problem(doctor_check *check, const char *format, ...) {
    if (check->problem_count == STORAGE_FINDINGS_MAX) {
        return;
    }

    va_list arguments;
    va_start(arguments, format);
    text_vformat_safe(&check->problems, format, arguments);
    va_end(arguments);
    buffer_append_byte(&check->problems, '\0');
    check->problem_count++;
}

static void on_findings(void *check, const void *result) {
    const storage_findings *findings = result;
    ((doctor_check *)check)->examined = findings->examined;
    for (size_t i = 0; i < findings->count; i++) {
        add_problem(check, "%s", findings->problems[i]);
    }
}

static void note_fighter(loading *all, const char *player, const char *battle_id) {
    fighter *known = NULL;
    HASH_FIND(hh, all->fighters, player, strlen(player), known);
    if (known != NULL) {
        add_problem(all->check, "%s is in both %s and %s", player, known->battle, battle_id);
        return;
    }

    fighter *added = arena_new(&all->pool, 1, sizeof *added);
    const char *key = arena_string(&all->pool, player);
    added->battle = battle_id;
    HASH_ADD_KEYPTR(hh, all->fighters, key, strlen(key), added);
}

static const battle_pack *pack_of(const loading *all, const storage_battle *record, failure *why) {
    for (size_t i = 0; i < all->live->pack_count; i++) {
        if (text_equal(all->live->packs[i].hash, record->content) && all->packs[i] != NULL) {
            return all->packs[i];
        }
    }
    failure_set(why, "its tables %s are missing or do not compile", record->content);
    return NULL;
}

static void load_battle(loading *all, const storage_battle *record) {
    arena pool = {0};
    battle_setup setup;
    uint32_t fighting = 0;
    failure why;

    bool whole = journal_read_setup(record, &pool, &setup, &fighting, &why);
    for (size_t i = 0; whole && i < setup.seat_count; i++) {
        if ((fighting & 1U << i) != 0) {
            note_fighter(all, setup.seats[i].player, record->id);
        }
    }

    const battle_pack *pack = whole ? pack_of(all, record, &why) : NULL;
    battle *state = pack != NULL ? journal_recover(pack, &setup, record, all->work, &why) : NULL;
    if (state == NULL) {
        add_problem(all->check, "%s does not load, so the next start would abort it: %s",
                    record->id, why.message);
    }
    free(state);
    arena_free(&pool);
}

static void on_live_battles(void *check, const void *result) {
    const storage_live_battles *live = result;
    loading all = {.check = check, .live = live, .work = memory_new(1, battle_workspace_size())};
    all.packs = arena_new(&all.pool, live->pack_count, sizeof(battle_pack *));
    for (size_t i = 0; i < live->pack_count; i++) {
        buffer report = {0};
        all.packs[i] = import_stored(live->packs[i].source, &report);
        buffer_free(&report);
    }

    all.check->examined = (int64_t)live->battle_count;
    for (size_t i = 0; i < live->battle_count; i++) {
        load_battle(&all, &live->battles[i]);
    }

    for (size_t i = 0; i < live->pack_count; i++) {
        compiler_pack_free(all.packs[i]);
    }
    HASH_CLEAR(hh, all.fighters);
    arena_free(&all.pool);
    free(all.work);
}

static void on_parties(void *check, const void *result) {
    const storage_parties *stored = result;
    party_registry *registry = party_registry_new(&(party_rules){.size_max = PARTY_SIZE_MAX});

    ((doctor_check *)check)->examined = (int64_t)stored->count;
    for (size_t i = 0; i < stored->count; i++) {
        if (party_restore(registry, stored->entries[i].state, 0) == NULL) {
            add_problem(check, "%s is damaged or shares a member, so the next start would drop it",
                        stored->entries[i].id);
        }
    }
    party_registry_free(registry);
}

static const struct {
    void (*queue)(storage_batch *batch, storage_callback callback);
    void (*judge)(void *check, const void *result);
} steps[DOCTOR_CHECKS] = {
    [DOCTOR_INTEGRITY] = {storage_file_check, on_findings},
    [DOCTOR_BALANCES] = {storage_survey_balances, on_findings},
    [DOCTOR_ENDINGS] = {storage_survey_endings, on_findings},
    [DOCTOR_LIVE_BATTLES] = {storage_battles_load_live, on_live_battles},
    [DOCTOR_PARTIES] = {storage_parties_load, on_parties},
    [DOCTOR_LADDERS] = {storage_survey_ladders, on_findings},
    [DOCTOR_COLLECTIONS] = {storage_survey_collections, on_findings},
    [DOCTOR_VARIABLES] = {storage_survey_variables, on_findings},
};

// Each has a batch of its own, so that damage which stops one leaves the others to report.
bool doctor_examine(storage *store, doctor_report *report) {
    *report = (doctor_report){0};
    bool sound = true;
    for (size_t i = 0; i < DOCTOR_CHECKS; i++) {
        doctor_check *check = &report->checks[i];
        storage_batch *batch = storage_batch_new();
        steps[i].queue(batch, (storage_callback){steps[i].judge, check});

        failure why;
        if (!storage_run_through(store, batch, &why)) {
            add_problem(check, "%s", why.message);
        }
        sound = sound && check->problem_count == 0;
    }
    return sound;
}

void doctor_report_free(doctor_report *report) {
    for (size_t i = 0; i < DOCTOR_CHECKS; i++) {
        buffer_free(&report->checks[i].problems);
    }
}
