// Players who do anything at any time, whether or not it makes sense.
#include <inttypes.h>

#include "base/json_write.h"
#include "base/text.h"
#include "tests/simulator/simulation.h"

enum {
    SPELL_MS = 15000, // The longest that someone idles or farms.
};

typedef enum habit_kind {
    HABIT_REQUEST,
    HABIT_OF_THE_FICKLE,
    HABIT_DROP,
    HABIT_HANG_UP,
    HABIT_SECOND_DEVICE,
    HABIT_SILENCE,
    HABIT_IDLING,
    HABIT_FARMING,
    HABIT_TRADING,
} habit_kind;

// In `fields`, ' stands for ". P is any other player, I the last inviter, C the last challenger, B
// anyone's last battle, O their own, S a stage, and F true or false.
static const struct habit {
    int weight;
    habit_kind kind;
    const char *type;
    const char *fields;
} habits[] = {
    {10, HABIT_REQUEST, "party_invite_send", "'player':'P'"},
    {12, HABIT_REQUEST, "party_accept_send", "'player':'I'"},
    {1, HABIT_REQUEST, "party_decline_send", "'player':'I'"},
    {2, HABIT_REQUEST, "party_join_send", "'player':'P'"},
    {1, HABIT_REQUEST, "party_add_bot", ""},
    {3, HABIT_REQUEST, "party_leave", ""},
    {2, HABIT_REQUEST, "party_kick", "'player':'P'"},
    {2, HABIT_REQUEST, "party_promote", "'player':'P'"},
    {1, HABIT_REQUEST, "party_disband", ""},
    {1, HABIT_REQUEST, "party_chat", "'text':'hi'"},
    {8, HABIT_REQUEST, "battle_start_send", "'stage':'S'"},
    {2, HABIT_REQUEST, "battle_auto", "'on':F"},
    {2, HABIT_REQUEST, "battle_leave", ""},
    {1, HABIT_REQUEST, "battle_get", ""},
    {2, HABIT_REQUEST, "battle_ack", "'battle':'O'"},
    {1, HABIT_REQUEST, "battle_queue_send", "'battle':'O','unit':1,'skill':'drink'"},
    {1, HABIT_REQUEST, "battle_history", ""},
    {1, HABIT_REQUEST, "replay_get", "'battle':'B','limit':3"},
    {1, HABIT_REQUEST, "profile_get", ""},
    {1, HABIT_REQUEST, "profile_set", "'name':'S'"},
    {1, HABIT_REQUEST, "unit_rename", "'unit':'hound','name':'S'"},
    {8, HABIT_REQUEST, "match_join", "'queue':'ranked'"},
    {4, HABIT_REQUEST, "match_join", "'queue':'teams'"},
    {1, HABIT_REQUEST, "match_leave", ""},
    {3, HABIT_REQUEST, "challenge_send", "'player':'P','stage':'arena'"},
    {4, HABIT_REQUEST, "challenge_accept_send", "'player':'C'"},
    {2, HABIT_REQUEST, "battle_surrender", ""},
    {3, HABIT_REQUEST, "battle_watch", "'battle':'B'"},
    {1, HABIT_REQUEST, "battle_unwatch", ""},
    {1, HABIT_REQUEST, "zone_enter", "'zone':'S'"},
    {1, HABIT_REQUEST, "player_list", "'scope':'friends'"},
    {2, HABIT_REQUEST, "chat_send", "'channel':'recruit','text':'come'"},
    {3, HABIT_REQUEST, "friend_add", "'player':'P'"},
    {1, HABIT_OF_THE_FICKLE, "friend_remove", "'player':'P'"},
    {1, HABIT_OF_THE_FICKLE, "player_block", "'player':'P','on':F"},
    {4, HABIT_DROP, NULL, NULL},
    {1, HABIT_HANG_UP, "battle_leave", ""},
    {2, HABIT_SECOND_DEVICE, NULL, NULL},
    {1, HABIT_SILENCE, NULL, NULL},
    {2, HABIT_IDLING, NULL, NULL},
    {2, HABIT_FARMING, NULL, NULL},
    {6, HABIT_TRADING, NULL, NULL},
};

static const struct habit heartbeat = {.type = "battle_get", .fields = ""};
static const struct habit farming[] = {
    {.type = "match_join", .fields = "'queue':'ranked'"},
    {.type = "match_join", .fields = "'queue':'ranked'"},
    {.type = "challenge_send", .fields = "'player':'P','stage':'arena'"},
    {.type = "challenge_accept_send", .fields = "'player':'C'"},
};
static const struct habit giving_up[] = {
    {.type = "battle_surrender", .fields = ""},
    {.type = "battle_leave", .fields = ""},
};

_Static_assert(COUNT_OF(habits) <= HABITS_MAX, "each habit has a weight");

// Leaving some out altogether reaches states that an even mix never would.
void people_choose_habits(simulation *run) {
    for (size_t i = 0; i < COUNT_OF(habits); i++) {
        run->weather.habits[i] = habits[i].weight * dice_below(&run->luck, 4);
    }
    run->weather.habits[0]++;
}

static const person *anyone(simulation *run) {
    return &run->people[dice_below(&run->luck, run->weather.people)];
}

static const char *stand_in(simulation *run, const person *self, char letter) {
    static const char *const stages[] = {"glade", "cave", "ford", "spire"};
    switch (letter) {
    case '\'':
        return "\"";
    case 'P':
        return anyone(run)->id;
    case 'I':
        return self->inviter;
    case 'C':
        return self->challenger;
    case 'B':
        return anyone(run)->battle;
    case 'O':
        return self->battle;
    case 'S':
        return stages[dice_below(&run->luck, COUNT_OF(stages))];
    case 'F':
        return dice_percent(&run->luck, 40) ? "true" : "false";
    default:
        return NULL;
    }
}

static void begin_request(connection *line, const char *type, buffer *out) {
    json_object(out, NULL);
    json_string(out, "type", type);
    json_integer(out, "id", ++line->requests);
}

static void send_request(connection *line, buffer *out) {
    json_object_end(out);
    network_send(line, buffer_slice(out));
    buffer_free(out);
}

static void request(connection *line, const struct habit *chosen) {
    buffer out = {0};
    begin_request(line, chosen->type, &out);
    buffer_append_text(&out, chosen->fields[0] != '\0' ? "," : "");
    for (const char *next = chosen->fields; *next != '\0'; next++) {
        const char *text = stand_in(line->run, line->owner, *next);
        buffer_append(&out, text != NULL ? text : next, text != NULL ? strlen(text) : 1);
    }
    send_request(line, &out);
}

static void log_in(simulation *run, person *self) {
    if (run->server.resumes_at_ms > run->now_ms) {
        return;
    }

    connection *line = network_connect(run, self);
    buffer out = {0};
    begin_request(line, "login", &out);
    json_integer(&out, "protocol", 1);
    json_string(&out, "encoding", (self - run->people) % 3 == 0 ? "compact" : "json");
    if (self->token[0] != '\0') {
        json_string(&out, "token", self->token);
    } else {
        json_string(&out, "name", "Guest");
    }
    send_request(line, &out);
}

static const cJSON *any_of(simulation *run, const cJSON *list) {
    int count = cJSON_GetArraySize(list);
    return count > 0 ? cJSON_GetArrayItem(list, dice_below(&run->luck, count)) : NULL;
}

static void write_action(simulation *run, const cJSON *unit, buffer *out) {
    const cJSON *skills = json_member(unit, "skills");
    const cJSON *skill = any_of(run, skills);
    if (dice_percent(&run->luck, 50) || json_member(skill, "disabled") != NULL) {
        skill = cJSON_GetArrayItem(skills, 0);
    }

    json_object(out, NULL);
    json_integer(out, "unit", json_integer_or(unit, "unit", 0));
    json_string(out, "skill", json_string_or(skill, "skill", ""));
    const cJSON *target = any_of(run, json_member(skill, "targets"));
    if (target != NULL) {
        json_integer(out, "target", (int64_t)cJSON_GetNumberValue(target));
    }
    json_object_end(out);
}

static void answer(simulation *run, person *self) {
    buffer out = {0};
    begin_request(self->line, "battle_action_send", &out);
    json_string(&out, "battle", json_string_or(self->prompt, "battle", ""));
    json_integer(&out, "prompt", json_integer_or(self->prompt, "prompt", 0));
    json_array(&out, "actions");

    const cJSON *unit = NULL;
    cJSON_ArrayForEach (unit, json_member(self->prompt, "units")) {
        if (dice_percent(&run->luck, 97)) {
            write_action(run, unit, &out);
        }
    }
    json_array_end(&out);
    send_request(self->line, &out);
}

static const struct habit *choose_habit(simulation *run) {
    int total = 0;
    for (size_t i = 0; i < COUNT_OF(habits); i++) {
        total += run->weather.habits[i];
    }

    size_t index = 0;
    for (int left = dice_below(&run->luck, total); left >= run->weather.habits[index]; index++) {
        left -= run->weather.habits[index];
    }
    return &habits[index];
}

static void follow_habit(simulation *run, person *self) {
    const struct habit *chosen = choose_habit(run);
    connection *line = self->line;
    bool fickle = self - run->people < FICKLE_PEOPLE;
    if (chosen->type != NULL && (chosen->kind != HABIT_OF_THE_FICKLE || fickle)) {
        request(line, chosen);
    }

    if (chosen->kind == HABIT_DROP) {
        run->totals->drops++;
        network_drop(line);
    } else if (chosen->kind == HABIT_HANG_UP) {
        line->hangs_up = true;
        self->line = NULL;
    } else if (chosen->kind == HABIT_SECOND_DEVICE && self->token[0] != '\0') {
        run->totals->duplicate_logins++;
        log_in(run, self);
    } else if (chosen->kind == HABIT_SILENCE) {
        self->acts_at_ms += run->server.settings.idle_timeout_ms;
        self->answers_at_ms = CORE_NEVER;
    } else if (chosen->kind == HABIT_IDLING) {
        self->idles_until_ms = run->now_ms + dice_below(&run->luck, SPELL_MS);
    } else if (chosen->kind == HABIT_TRADING) {
        trades_send(line);
    } else if (chosen->kind == HABIT_FARMING) {
        self->farms_until_ms = run->now_ms + dice_below(&run->luck, SPELL_MS);
    }
}

static void meet_prompt(simulation *run, person *self) {
    if (self->farms_until_ms > run->now_ms) {
        request(self->line, &giving_up[dice_below(&run->luck, COUNT_OF(giving_up))]);
    } else if (self->idles_until_ms <= run->now_ms) {
        answer(run, self);
    }
}

static void pass_time(simulation *run, person *self) {
    if (self->farms_until_ms > run->now_ms) {
        request(self->line, &farming[dice_below(&run->luck, COUNT_OF(farming))]);
    } else if (self->idles_until_ms > run->now_ms) {
        request(self->line, &heartbeat);
    } else {
        follow_habit(run, self);
    }
}

static int64_t due_ms_of(const person *self) {
    return self->prompt != NULL && self->answers_at_ms < self->acts_at_ms ? self->answers_at_ms
                                                                          : self->acts_at_ms;
}

static size_t next_person(const simulation *run) {
    size_t first = 0;
    for (size_t i = 1; i < (size_t)run->weather.people; i++) {
        first = due_ms_of(&run->people[i]) < due_ms_of(&run->people[first]) ? i : first;
    }
    return first;
}

int64_t people_due_ms(const simulation *run) {
    return run->server.serving && !run->calm ? due_ms_of(&run->people[next_person(run)])
                                             : CORE_NEVER;
}

void people_act(simulation *run) {
    person *self = &run->people[next_person(run)];
    if (self->acts_at_ms > run->now_ms) {
        self->answers_at_ms = dice_percent(&run->luck, 10) ? run->now_ms : CORE_NEVER;
        if (self->line != NULL) {
            meet_prompt(run, self);
        }
        return;
    }

    // With no pause, the next request shares this one's packet.
    bool hurries = dice_percent(&run->luck, 25);
    self->acts_at_ms = run->now_ms + (hurries ? 0 : dice_below(&run->luck, run->weather.pause_ms));
    if (self->line != NULL) {
        pass_time(run, self);
    } else {
        log_in(run, self);
    }
}

static void remember(char kept[ID_SIZE], const cJSON *object, const char *key) {
    text_copy(kept, ID_SIZE, json_string_or(object, key, ""));
}

void people_hear(connection *line, const cJSON *message) {
    simulation *run = line->run;
    person *self = line->owner;
    const char *type = json_string_or(message, "type", "");

    if (json_member(message, "token") != NULL && self->token[0] == '\0') {
        remember(self->token, message, "token");
        remember(self->id, json_member(message, "player"), "id");
    } else if (text_equal(type, "error") && line->player[0] == '\0') {
        network_drop(line);
    } else if (text_equal(type, "party_invite_recv")) {
        remember(self->inviter, json_member(message, "from"), "id");
    } else if (text_equal(type, "challenge_recv")) {
        remember(self->challenger, json_member(message, "from"), "id");
    } else if (text_equal(type, "battle_prompt")) {
        remember(self->battle, message, "battle");
        cJSON_Delete(self->prompt);
        self->prompt = cJSON_Duplicate(message, true);

        // Some answers land on the deadline itself.
        int64_t left_ms = json_integer_or(message, "time_left_ms", 0);
        self->answers_at_ms =
            run->now_ms +
            (dice_percent(&run->luck, 10) ? left_ms : dice_below(&run->luck, left_ms / 3 + 1));
    }
}
