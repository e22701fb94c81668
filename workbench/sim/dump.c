// Battles as plain text, a line for each thing that matters, to keep and to compare with diff.
#include <inttypes.h>
#include <stdlib.h>

#include "base/text.h"
#include "battle/inspect.h"
#include "workbench/describe/phrases.h"
#include "workbench/sim/trial.h"

typedef struct dump {
    buffer *out;
    census units;
    bool ai_plays;
    bool is_picking; // Whether the AI's latest choice is a pick that counts.
    int picker;
    buffer picks; // The battle_notes of those made in this advance, in order.
} dump;

static void append_unit(dump *self, int64_t id) {
    const census_unit *who = census_find(&self->units, id);
    buffer_format(self->out, " %s#%" PRId64, who != NULL ? who->row->head.id : "", id);
}

static void append_hp(dump *self, int64_t id) {
    append_unit(self, id);
    buffer_append_text(self->out, " hp ");
    phrase_number(self->out, census_find(&self->units, id)->hp);
    buffer_append_byte(self->out, '\n');
}

static void append_units(dump *self, const char *word) {
    for (int64_t id = 0; id < (int64_t)self->units.count; id++) {
        if (census_find(&self->units, id) != NULL) {
            buffer_format(self->out, "%s side %d", word, self->units.units[id].side);
            append_hp(self, id);
        }
    }
}

static void append_point(dump *self, const char *word, const battle_member *point) {
    buffer_format(self->out, " %s ", word);
    phrase_number(self->out, census_value(point, BATTLE_KEY_X));
    buffer_append_byte(self->out, ',');
    phrase_number(self->out, census_value(point, BATTLE_KEY_Y));
}

static void append_move(dump *self, const battle_member *event) {
    buffer_append_text(self->out, "    move");
    append_unit(self, census_value(event, BATTLE_KEY_TARGET));
    append_point(self, "to", census_member(event, BATTLE_KEY_SET));
    buffer_append_byte(self->out, '\n');
}

static void append_pick(dump *self, const battle_note *pick) {
    buffer_append_text(self->out, "    pick");
    if (pick->source != BATTLE_NO_UNIT) {
        append_unit(self, pick->source);
    }
    buffer_format(self->out, " %s:", pick->row);
    if (pick->subject != NULL) {
        buffer_format(self->out, " %s", pick->subject);
    } else if (pick->target != BATTLE_NO_UNIT) {
        append_unit(self, pick->target);
    } else {
        buffer_format(self->out, " place %d", pick->place);
    }
    buffer_append_byte(self->out, '\n');
}

static void append_action(dump *self, const battle_member *event) {
    const battle_member *targets = census_member(event, BATTLE_KEY_TARGETS);
    buffer_append_byte(self->out, ' ');
    append_unit(self, census_value(event, BATTLE_KEY_UNIT));
    buffer_format(self->out, " %s", census_text(event, BATTLE_KEY_SKILL));
    for (int64_t i = 1; targets != NULL && i < targets->value; i++) {
        append_unit(self, targets[i].value);
    }
    buffer_append_byte(self->out, '\n');
}

static void append_end(dump *self, const battle_member *event) {
    const battle_member *winner = census_member(event, BATTLE_KEY_WINNER);
    buffer_format(self->out, "end %s, ", census_text(event, BATTLE_KEY_REASON));
    if (winner != NULL) {
        buffer_format(self->out, "side %" PRId64 " wins\n", winner->value);
    } else {
        buffer_append_text(self->out, "a draw\n");
    }
}

static void append_event(dump *self, const battle_pack *pack, const battle_member *event) {
    int64_t change = census_follow(&self->units, pack, event);
    battle_kind kind = event->kind;
    const char *name = battle_event_names[kind];
    if (kind == BATTLE_EVENT_ROUND || kind == BATTLE_EVENT_WAVE) {
        battle_key key = kind == BATTLE_EVENT_ROUND ? BATTLE_KEY_ROUND : BATTLE_KEY_WAVE;
        buffer_format(self->out, "%s %" PRId64 "\n", name, census_value(event, key));
    } else if (kind == BATTLE_EVENT_ACTION) {
        append_action(self, event);
    } else if (kind == BATTLE_EVENT_MOVE) {
        append_move(self, event);
    } else if (kind == BATTLE_EVENT_END) {
        append_end(self, event);
    } else if (change != 0 || kind == BATTLE_EVENT_ENTER || kind == BATTLE_EVENT_DEATH ||
               kind == BATTLE_EVENT_DODGE) {
        buffer_format(self->out, "    %s",
                      census_value(event, BATTLE_KEY_CRIT) != 0 ? "crit" : name);
        append_hp(self, census_value(event, BATTLE_KEY_TARGET));
    }
}

// No event tells of a pick, but the AI makes its own as the question is put. What it would pick for
// a player counts only if it plays for them.
static void keep_pick(void *user, const battle_note *note) {
    dump *self = user;
    if (note->kind == BATTLE_NOTE_THINKS) {
        self->picker = note->source;
        self->is_picking = text_equal(note->detail, "picks") ||
                           (self->ai_plays && text_equal(note->detail, "would pick"));
    } else if (note->kind == BATTLE_NOTE_CHOSEN && !note->aside && self->is_picking) {
        battle_note pick = *note;
        pick.source = self->picker;
        buffer_append(&self->picks, &pick, sizeof pick);
    }
}

// Appends the picks from `offset` on that came after no more than so many events. Returns the
// offset of the next.
static size_t append_picks(dump *self, size_t offset, size_t events) {
    for (battle_note pick; offset < self->picks.length; offset += sizeof pick) {
        memcpy(&pick, self->picks.data + offset, sizeof pick);
        if (pick.events > events) {
            break;
        }
        append_pick(self, &pick);
    }
    return offset;
}

static void watch(void *user, trial_player *player) {
    dump *self = user;
    size_t offset = 0;
    size_t told = 0;
    battle_record events = battle_record_events(player->work);
    for (const battle_member *member = events.members; member < events.members + events.count;
         member = battle_member_next(member)) {
        offset = append_picks(self, offset, told);
        told += member->views != 0;
        if (battle_member_is_seen(member, BATTLE_VIEW_FULL)) {
            append_event(self, player->home->pack, member);
        }
    }
    append_picks(self, offset, SIZE_MAX);
    self->picks.length = 0;
}

static void append_heading(buffer *out, const trial *self) {
    buffer_format(
        out, "turnstone " TURNSTONE_VERSION ", rules %d\ncontent %s\nstage %s\nseed %" PRId64 "\n",
        BATTLE_RULES_VERSION, battle_pack_hash(self->pack), self->setup.stage, self->plan->seed);
    for (int side = 0; side < BATTLE_SIDES; side++) {
        buffer_format(out, "side %d: ", side);
        trial_append_lineup(out, self, side);
        buffer_append_byte(out, '\n');
    }
}

bool trial_dump(buffer *out, const trial *self, size_t index, failure *why) {
    if (index == 0) {
        append_heading(out, self);
    }

    trial_player player = trial_player_new(self);
    dump text = {.out = out, .ai_plays = !self->plan->basic_only};
    trial_player_start(&player, index);
    census_begin(&text.units, self->pack, battle_record_state(player.state, player.work));
    buffer_format(out, "\nbattle %zu, dice ", index + 1);
    buffer_append_hex(out, player.setup.seed, sizeof player.setup.seed);
    buffer_append_byte(out, '\n');
    append_units(&text, "start");
    buffer_append_text(out, "round 1\n");

    battle_use_tracer(player.work, keep_pick, &text);
    bool sound = trial_player_finish(&player, watch, &text, why);
    append_units(&text, "final");
    buffer_free(&text.picks);
    free(text.units.units);
    trial_player_free(&player);
    return sound;
}
