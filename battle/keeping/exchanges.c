#include "battle/exchanges.h"

#include <stdio.h>

#include "base/text.h"
#include "battle/keeping/instances.h"
#include "battle/keeping/scene.h"
#include "battle/rules/drops.h"
#include "battle/rules/roster.h"

#define BILLION INT64_C(1000000000)

// An order is made some number of times. This is the player at the outset of one of them, which is
// what its formulas see. It points into itself.
typedef struct outset {
    keeping_changes before;
    keeping_player so_far;
    keeping_scene scene;
    profile known;
    reader with;
} outset;

// An order under way.
typedef struct dealing {
    drop_roller roller;
    keeping_changes *changes;
    exchange_order order;
    exchange_result result;
    exchange_drop **last_dropped;
    battle_amounts gained; // By the present time.
} dealing;

bool exchange_is_about(const exchange_row *row, const char *kind) {
    if (kind == NULL || row->about != ABOUT_UNIT) {
        return kind == NULL && row->about != ABOUT_UNIT;
    }

    bool is_listed = row->units.count == 0;
    for (size_t i = 0; i < row->units.count; i++) {
        is_listed = is_listed || text_equal(row->units.at[i]->head.id, kind);
    }
    return is_listed;
}

static bool uses_owned(const formula *node) {
    bool uses = node != NULL && node->op == OP_OWNED;
    for (size_t i = 0; node != NULL && !uses && i < node->count; i++) {
        uses = uses_owned(node->arguments[i]);
    }
    return uses;
}

static bool reads_owned(const exchange_row *row) {
    const row_map maps[] = {row->cost, row->spends, row->gives, row->sets};
    bool reads = uses_owned(row->condition) || uses_owned(row->unit_exp);
    for (size_t i = 0; i < COUNT_OF(maps); i++) {
        for (size_t j = 0; j < maps[i].count; j++) {
            reads = reads || uses_owned(maps[i].at[j].value);
        }
    }
    return reads;
}

static void note_outset(outset *self, const keeping_changes *changes, exchange_order order) {
    self->before = *changes;
    self->scene = scene_of(&self->before, NULL, order.row->head.id, order.unit);
    self->known = scene_profile(&self->scene);
    self->with = (reader){.profile = &self->known};

    // This takes time in a large collection. Formulas only count its entries, and read none.
    if (reads_owned(order.row) && (changes->assets.count > 0 || changes->instances != NULL)) {
        self->so_far = keeping_apply(changes);
        self->known.owned = self->so_far.assets;
        self->known.collection = &self->so_far.collection;
    }

    const keeping_instance *owned = order.unit != NULL ? keeping_find(changes, order.unit) : NULL;
    if (owned != NULL) {
        self->known.build = arena_copy(changes->pool, &owned->build, sizeof owned->build);
        self->known.level = order.row->raises != NULL
                                ? roster_skill_level(&owned->build, order.row->raises)
                                : roster_level(&owned->build, changes->player.level);
    }
}

static int64_t count_of(const reader *with, const formula *node, int64_t fallback) {
    return node != NULL ? fixed_max(0, evaluate(with, node)) / FIXED_ONE : fallback;
}

static battle_amounts amounts_of(const outset *self, row_map map, int times) {
    battle_amount *entries = arena_new(self->before.pool, map.count, sizeof *entries);
    size_t count = 0;
    for (size_t i = 0; i < map.count; i++) {
        entries[count] =
            (battle_amount){map.at[i].key, count_of(&self->with, map.at[i].value, 0) * times};
        count += entries[count].count > 0;
    }
    return (battle_amounts){entries, count};
}

static void find_odds(const outset *self, const exchange_row *row, exchange_terms *terms) {
    drop_list reached = row->reached;
    int64_t *shares = arena_new(self->before.pool, reached.count, sizeof *shares);
    fixed_wide *totals = arena_new(self->before.pool, reached.count, sizeof *totals);
    for (size_t i = 0; i < row->drops.count; i++) {
        drops_find_odds(&self->with, row->drops.at[i], reached, shares);
        for (size_t j = 0; j < reached.count; j++) {
            totals[j] += shares[j];
        }
    }

    const int64_t billionth = DROPS_CERTAIN / BILLION;
    exchange_odds *odds = arena_new(self->before.pool, reached.count, sizeof *odds);
    terms->odds = odds;
    for (size_t i = 0; i < reached.count; i++) {
        int64_t count = count_of(&self->with, reached.at[i]->count, 1);
        if (reached.at[i]->asset != NULL && totals[i] > 0 && count > 0) {
            odds[terms->odds_count++] = (exchange_odds){
                reached.at[i], count, (int64_t)((totals[i] + billionth / 2) / billionth)};
        }
    }
}

exchange_terms exchange_quote(keeping_changes *changes, exchange_order order) {
    outset now;
    note_outset(&now, changes, order);
    exchange_terms terms = {
        .cost = amounts_of(&now, order.row->cost, 1),
        .spends = amounts_of(&now, order.row->spends, 1),
        .gives = amounts_of(&now, order.row->gives, 1),
        .unit_exp = count_of(&now.with, order.row->unit_exp, 0),
    };
    find_odds(&now, order.row, &terms);
    return terms;
}

static bool check_subject(keeping_changes *changes, exchange_order order) {
    const char *id = order.row->head.id;
    if ((order.unit != NULL) != (order.row->about == ABOUT_UNIT)) {
        changes->is_malformed = true;
        return keeping_refuse(changes, NULL, "unit",
                              order.unit != NULL ? "The exchange \"%s\" is about no unit."
                                                 : "The exchange \"%s\" needs a \"unit\".",
                              id);
    }
    if (order.unit == NULL) {
        return true;
    }

    const keeping_instance *owned = keeping_find_unit(changes, order.unit);
    if (owned == NULL) {
        return false;
    }
    return exchange_is_about(order.row, owned->build.unit) ||
           keeping_refuse(changes, "condition", "unit", "The exchange \"%s\" is not for a \"%s\".",
                          id, owned->build.unit);
}

// Experience that a unit cannot take is not sold, unless something else comes with it.
static bool feed(keeping_changes *changes, const exchange_row *row, keeping_instance *owned,
                 int64_t exp) {
    int64_t before = owned->exp;
    keeping_give_exp(changes, owned, exp);
    bool does_more = row->gives.count + row->drops.count > 0 || row->becomes != NULL ||
                     row->teaches != NULL || row->raises != NULL;
    return owned->exp > before || does_more ||
           keeping_refuse(changes, "condition", "unit", "\"%s\" can gain no more experience.",
                          owned->id);
}

static bool change_unit(keeping_changes *changes, exchange_order order, const outset *now) {
    const exchange_row *row = order.row;
    keeping_instance *owned = keeping_edit(changes, order.unit);
    int64_t exp = count_of(&now->with, row->unit_exp, 0);
    return (exp == 0 || feed(changes, row, owned, exp)) &&
           (row->becomes == NULL || keeping_evolve(changes, owned, row->becomes->head.id)) &&
           (row->teaches == NULL || keeping_learn(changes, owned, row->teaches->head.id)) &&
           (row->raises == NULL || instances_raise_skill(changes, &owned->build, row->raises)) &&
           (!row->releases || keeping_release(changes, order.unit));
}

// Asks for the room that `gives` needs, and the largest drop. Whatever is rolled is then kept.
static bool check_room(keeping_changes *changes, const exchange_row *row, const outset *now,
                       battle_amounts gives) {
    int64_t needed = 0;
    for (size_t i = 0; i < row->reached.count; i++) {
        const drop_row *drop = row->reached.at[i];
        if (drop->asset != NULL && battle_pack_gives_instance(changes->pack, drop->asset)) {
            needed = fixed_max(needed, count_of(&now->with, drop->count, 1));
        }
    }
    for (size_t i = 0; i < gives.count; i++) {
        if (battle_pack_gives_instance(changes->pack, gives.entries[i].asset)) {
            needed += gives.entries[i].count;
        }
    }
    return needed == 0 ||
           (int64_t)keeping_count(changes, NULL) + needed <= changes->pack->game->max_collection ||
           instances_refuse_full(changes);
}

static void give(dealing *self, battle_amount amount) {
    arena *pool = self->changes->pool;
    keeping_give(self->changes, amount.asset, amount.count);
    self->gained = keeping_add_amount(pool, self->gained, amount);
    self->result.gained = keeping_add_amount(pool, self->result.gained, amount);
}

static int64_t roll(drop_roller *roller, int64_t sides) {
    return dice_roll(((dealing *)roller)->changes->dice, (uint32_t)sides);
}

static void take(drop_roller *roller, const drop_row *drop) {
    dealing *self = (dealing *)roller;
    exchange_drop taken = {.drop = drop,
                           .count = count_of(roller->with, drop->count, 1),
                           .time = self->result.times + 1};
    if (drop->asset != NULL && taken.count > 0) {
        give(self, (battle_amount){drop->asset, taken.count});
        *self->last_dropped = arena_copy(self->changes->pool, &taken, sizeof taken);
        self->last_dropped = &(*self->last_dropped)->next;
    }
}

static const formula *constant(arena *pool, int64_t count) {
    formula node = {.op = OP_CONSTANT, .value = fixed_of(count)};
    node.evaluate = formula_evaluator(&node);
    return arena_copy(pool, &node, sizeof node);
}

static bool is_plain(row_map map) {
    for (size_t i = 0; i < map.count; i++) {
        if (map.at[i].value->op != OP_CONSTANT) {
            return false;
        }
    }
    return true;
}

// A price of plain numbers is asked for all the times at the first, so that a refusal names all
// that is lacking. It is asked of a copy, since each time still pays its own.
static bool can_pay_for_all(dealing *self, const outset *now) {
    const exchange_row *row = self->order.row;
    keeping_changes trial = *self->changes;
    keeping_scene scene = scene_of(&trial, NULL, row->head.id, self->order.unit);
    bool can = !is_plain(row->cost) ||
               keeping_charge(&trial, amounts_of(now, row->cost, self->order.times));
    if (can && is_plain(row->spends)) {
        map_entry *all = arena_new(trial.pool, row->spends.count, sizeof *all);
        for (size_t i = 0; i < row->spends.count; i++) {
            all[i] = row->spends.at[i];
            all[i].value =
                constant(trial.pool, count_of(&now->with, all[i].value, 0) * self->order.times);
        }
        can = scene_spend(&scene, &now->known, (row_map){all, row->spends.count});
    }
    if (!can) {
        *self->changes = trial;
    }
    return can;
}

// A refusal compares its price with what the player had before the order, so what earlier times
// took or gave is added to the price. Returns false.
static bool count_earlier_times(keeping_changes *changes) {
    for (size_t i = 0; i < changes->assets.count; i++) {
        const battle_amount *moved = &changes->assets.entries[i];
        changes->price = keeping_add_amount(changes->pool, changes->price,
                                            (battle_amount){moved->asset, -moved->count});
    }
    return false;
}

static bool pay(dealing *self, const outset *now, const keeping_scene *scene) {
    const exchange_row *row = self->order.row;
    battle_amounts price = amounts_of(now, row->cost, 1);
    if (self->result.times == 0 && !can_pay_for_all(self, now)) {
        return false;
    }
    if (!keeping_charge(self->changes, price)) {
        return count_earlier_times(self->changes);
    }
    for (size_t i = 0; i < price.count; i++) {
        self->result.spent =
            keeping_add_amount(self->changes->pool, self->result.spent, price.entries[i]);
    }
    return scene_spend(scene, &now->known, row->spends);
}

static bool make_once(dealing *self) {
    keeping_changes *changes = self->changes;
    const exchange_row *row = self->order.row;
    if (!check_subject(changes, self->order)) {
        return false;
    }

    outset now;
    note_outset(&now, changes, self->order);
    keeping_scene scene = scene_of(changes, NULL, row->head.id, self->order.unit);
    battle_amounts gives = amounts_of(&now, row->gives, 1);
    char what[BATTLE_ID_SIZE + sizeof "\"\""];
    (void)snprintf(what, sizeof what, "\"%s\"", row->head.id);
    if (!scene_require(&scene, &now.known, row->condition, "exchange", what) ||
        (self->order.unit != NULL && !change_unit(changes, self->order, &now)) ||
        !pay(self, &now, &scene) || !check_room(changes, row, &now, gives)) {
        return false;
    }

    self->gained = (battle_amounts){0};
    for (size_t i = 0; i < gives.count; i++) {
        give(self, gives.entries[i]);
    }
    self->roller = (drop_roller){&now.with, roll, take};
    for (size_t i = 0; i < row->drops.count; i++) {
        drops_roll(&self->roller, row->drops.at[i]);
    }
    self->roller.with = NULL;

    now.known.variables = &scene.reader;
    now.known.gained = self->gained;
    scene_set(&scene, &now.known, row->sets);
    return keeping_check_balances(changes);
}

bool exchange_make(keeping_changes *changes, exchange_order order, exchange_result *result) {
    dealing self = {.changes = changes, .order = order};
    self.last_dropped = &self.result.dropped;
    bool has_rolled = false;
    while (self.result.times < order.times && make_once(&self)) {
        self.result.times++;
        has_rolled = changes->dice->position > 0;
    }
    *result = self.result;
    if (result->times == order.times || !has_rolled) {
        return result->times == order.times;
    }

    // The time that failed has left half of its changes in the list. So the order is made again
    // without it, from the same dice, which roll the same.
    *changes = keeping_begin(changes->pack, changes->player, changes->dice->key, changes->pool);
    order.times = result->times;
    return exchange_make(changes, order, result);
}

bool exchange_unlock(keeping_changes *changes, const char *kind) {
    const unit_row *wanted = pack_find(changes->pack, TABLE_UNITS, kind);
    if (wanted == NULL) {
        return keeping_refuse_missing(changes, "", "unit", kind);
    }
    if (keeping_count(changes, kind) > 0) {
        return keeping_refuse(changes, "owned", "", "You already have \"%s\".", kind);
    }
    if (!roster_is_ownable(wanted) || wanted->unlock_cost.count == 0) {
        return keeping_refuse(changes, NULL, "unit", "The unit \"%s\" cannot be unlocked.", kind);
    }

    battle_amounts price = wanted->unlock_cost;
    map_entry *cost = arena_new(changes->pool, price.count, sizeof *cost);
    for (size_t i = 0; i < price.count; i++) {
        cost[i] = (map_entry){price.entries[i].asset,
                              .value = constant(changes->pool, price.entries[i].count)};
    }
    exchange_row row = {.head = wanted->head, .cost = {cost, price.count}};
    exchange_result result;
    if (!exchange_make(changes, (exchange_order){&row, NULL, 1}, &result)) {
        return false;
    }

    // Not through `gives`, where an item of the same id, such as the unit's shard, would go first.
    keeping_make_unit(changes, wanted->head.id);
    return keeping_check_room(changes);
}

bool exchange_upgrade(keeping_changes *changes, const char *unit_id, const char *skill) {
    const skill_row *raised = pack_find(changes->pack, TABLE_SKILLS, skill);
    if (raised == NULL) {
        return keeping_refuse_missing(changes, "", "skill", skill);
    }

    exchange_row row = {
        .head = raised->head, .cost = raised->upgrade_cost, .about = ABOUT_UNIT, .raises = raised};
    exchange_result result;
    return exchange_make(changes, (exchange_order){&row, unit_id, 1}, &result);
}
