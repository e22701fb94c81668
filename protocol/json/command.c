// Commands, as clients send them and as replays and scenarios show them.
#include <limits.h>
#include <math.h>

#include "base/json_write.h"
#include "protocol/json/battle_json.h"

enum {
    NO_SUCH_UNIT = -1,
};

const char *const battle_json_command_kinds[] = {
    [BATTLE_COMMAND_CHOICE] = "choice",
    [BATTLE_COMMAND_QUEUED] = "queue",
    [BATTLE_COMMAND_SURRENDER] = "surrender",
    [BATTLE_COMMAND_WITHDRAW] = "withdraw",
    [BATTLE_COMMAND_PARTICIPATION] = "participation",
    NULL,
};

const char *const battle_json_command_givers[] = {
    [BATTLE_BY_PLAYER] = "player",
    [BATTLE_BY_TIMEOUT] = "timeout",
    [BATTLE_BY_AI] = "ai",
    NULL,
};

bool battle_json_read_number(const cJSON *item, const char *field, int64_t *value, failure *why) {
    double scaled = cJSON_IsNumber(item) ? round(item->valuedouble * BATTLE_NUMBER_ONE) : NAN;
    if (!(fabs(scaled) <= (double)JSON_INTEGER_MAX)) {
        return failure_set_field(why, field, "\"%s\" must be a number between -10^11 and 10^11.",
                                 field);
    }
    *value = (int64_t)scaled;
    return true;
}

// Any integer is well formed. One that no unit can have is for battle_check to refuse.
static bool read_unit(const cJSON *object, const char *key, int *unit, failure *why) {
    int64_t id = 0;
    if (!json_get_integer(object, key, -JSON_INTEGER_MAX, JSON_INTEGER_MAX, &id, why)) {
        return false;
    }
    *unit = id >= 0 && id <= INT_MAX ? (int)id : NO_SUCH_UNIT;
    return true;
}

static bool read_position(const cJSON *position, battle_command *command, failure *why) {
    return (battle_json_read_number(json_member(position, "x"), "x", &command->x, why) &&
            battle_json_read_number(json_member(position, "y"), "y", &command->y, why)) ||
           failure_set_field(why, "position",
                             "\"position\" must be an object with \"x\" and \"y\" in metres.");
}

static bool read_aim(const cJSON *object, const battle_pack *pack, battle_command *command,
                     failure *why) {
    const cJSON *position = json_member(object, "position");
    const cJSON *direction = json_member(object, "direction");
    const cJSON *option = json_member(object, "option");
    if ((position != NULL) + (direction != NULL) + (option != NULL) > 1) {
        return failure_set_field(why, option != NULL ? "option" : "direction",
                                 "Give only one of \"position\", \"direction\" and \"option\".");
    }

    if (position != NULL) {
        command->aim = BATTLE_AIM_POSITION;
        return read_position(position, command, why);
    }
    if (direction != NULL) {
        command->aim = BATTLE_AIM_DIRECTION;
        return battle_json_read_number(direction, "direction", &command->x, why);
    }
    if (option != NULL) {
        const char *name = NULL;
        if (!json_get_string(object, "option", &name, why)) {
            return false;
        }
        command->aim = BATTLE_AIM_OPTION;
        command->option = battle_option_find(pack, name);
    }
    return true;
}

static bool read_picks(const cJSON *object, battle_command *command, failure *why) {
    static const char *const others[] = {"skill", "target", "position", "direction", "option"};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        if (json_member(object, others[i]) != NULL) {
            return failure_set_field(why, others[i], "\"picks\" go with no \"%s\".", others[i]);
        }
    }

    const cJSON *list = json_member(object, "picks");
    bool fits = cJSON_IsArray(list) ? cJSON_GetArraySize(list) <= BATTLE_PICKS_MAX
                                    : cJSON_IsObject(list) && list->child == NULL; // As Lua has it.
    for (const cJSON *item = list->child; fits && item != NULL; item = item->next) {
        int64_t place = 0;
        fits = json_as_integer(item, &place) && place >= 0 && place <= UINT8_MAX;
        command->picks.at[command->picks.count++] = (uint8_t)place;
    }
    command->skill = BATTLE_PASS;
    command->aim = BATTLE_AIM_PICKS;
    return fits ||
           failure_set_field(why, "picks",
                             "\"picks\" must be a list of up to %d whole numbers from 0 to %d.",
                             BATTLE_PICKS_MAX, UINT8_MAX);
}

bool battle_json_read_command(const cJSON *object, const battle_pack *pack, battle_command *command,
                              failure *why) {
    *command = (battle_command){0};
    const char *skill = NULL;
    if (!read_unit(object, "unit", &command->unit, why)) {
        return false;
    }
    if (json_member(object, "picks") != NULL) {
        return read_picks(object, command, why);
    }
    if (!json_get_string(object, "skill", &skill, why)) {
        return false;
    }
    command->skill = battle_skill_find(pack, skill);

    int64_t instance = 0;
    if (json_member(object, "instance") != NULL &&
        !json_get_integer(object, "instance", 1, INT_MAX, &instance, why)) {
        return false;
    }
    command->instance = (int)instance;

    bool has_target = json_member(object, "target") != NULL;
    return (!has_target || read_unit(object, "target", &command->target, why)) &&
           read_aim(object, pack, command, why);
}

void battle_json_write_choice(buffer *out, const battle_pack *pack, const battle_command *command) {
    json_optional(out, "skill", battle_skill_id(pack, command->skill));
    if (command->instance != 0) {
        json_integer(out, "instance", command->instance);
    }
    if (command->target != BATTLE_NO_UNIT) {
        json_integer(out, "target", command->target);
    }

    if (command->aim == BATTLE_AIM_POSITION) {
        json_object(out, "position");
        battle_json_write_number(out, "x", command->x);
        battle_json_write_number(out, "y", command->y);
        json_object_end(out);
    } else if (command->aim == BATTLE_AIM_DIRECTION) {
        battle_json_write_number(out, "direction", command->x);
    } else if (command->aim == BATTLE_AIM_OPTION) {
        json_optional(out, "option", battle_option_name(pack, command->option));
    } else if (command->aim == BATTLE_AIM_PICKS) {
        json_array(out, "picks");
        for (size_t i = 0; i < command->picks.count; i++) {
            json_integer(out, NULL, command->picks.at[i]);
        }
        json_array_end(out);
    }
}

void battle_json_write_command(buffer *out, const char *key, const battle_pack *pack,
                               const battle_command *command) {
    json_object(out, key);
    json_integer(out, "unit", command->unit);
    if (command->kind == BATTLE_COMMAND_CHOICE || command->kind == BATTLE_COMMAND_QUEUED) {
        battle_json_write_choice(out, pack, command);
    }
    if (command->kind == BATTLE_COMMAND_PARTICIPATION) {
        battle_json_write_number(out, "share", command->target);
    }
    if (command->kind != BATTLE_COMMAND_CHOICE) {
        json_string(out, "kind", battle_json_command_kinds[command->kind]);
    }
    if (command->by == BATTLE_BY_TIMEOUT || command->by == BATTLE_BY_AI) {
        json_string(out, "by", battle_json_command_givers[command->by]);
    }
    json_object_end(out);
}
