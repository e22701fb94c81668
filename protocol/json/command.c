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

bool battle_json_read_command(const cJSON *object, const battle_pack *pack, battle_command *command,
                              failure *why) {
    *command = (battle_command){0};
    const char *skill = NULL;
    if (!read_unit(object, "unit", &command->unit, why) ||
        !json_get_string(object, "skill", &skill, why)) {
        return false;
    }
    command->skill = battle_skill_find(pack, skill);

    bool has_target = json_member(object, "target") != NULL;
    return (!has_target || read_unit(object, "target", &command->target, why)) &&
           read_aim(object, pack, command, why);
}

void battle_json_write_choice(buffer *out, const battle_pack *pack, const battle_command *command) {
    json_optional(out, "skill", battle_skill_id(pack, command->skill));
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
