// Commands as the journal stores them.
#include "base/codec.h"
#include "battle/battle.h"

enum {
    COMMANDS_VERSION = 1,
    HAS_INSTANCE = 1 << 3, // Added to the aim.
};

static void put_picks(buffer *out, const battle_picks *picks) {
    codec_put_unsigned(out, picks->count);
    for (size_t i = 0; i < picks->count; i++) {
        codec_put_unsigned(out, picks->at[i]);
    }
}

static void get_picks(codec_reader *in, battle_picks *picks) {
    picks->count = (uint8_t)codec_get_unsigned(in, BATTLE_PICKS_MAX);
    for (size_t i = 0; i < picks->count; i++) {
        picks->at[i] = (uint8_t)codec_get_unsigned(in, UINT8_MAX);
    }
}

void battle_commands_save(const battle_command *commands, size_t count, buffer *out) {
    codec_put_unsigned(out, COMMANDS_VERSION);
    codec_put_unsigned(out, count);
    for (const battle_command *command = commands; count-- > 0; command++) {
        codec_put_unsigned(out, command->kind);
        codec_put_unsigned(out, command->by);
        codec_put_signed(out, command->unit);
        codec_put_signed(out, command->skill);
        codec_put_signed(out, command->target);
        codec_put_unsigned(out, command->aim + (command->instance != 0 ? HAS_INSTANCE : 0));
        if (command->instance != 0) {
            codec_put_signed(out, command->instance);
        }
        if (command->aim == BATTLE_AIM_PICKS) {
            put_picks(out, &command->picks);
        } else if (command->aim != BATTLE_AIM_PLAIN) {
            codec_put_signed(out, command->option);
            codec_put_signed(out, command->x);
            codec_put_signed(out, command->y);
        }
    }
}

static int get_int(codec_reader *in) {
    int64_t value = codec_get_signed(in);
    in->failed = in->failed || value < INT32_MIN || value > INT32_MAX;
    return in->failed ? 0 : (int)value;
}

bool battle_commands_load(slice bytes, battle_command *commands, size_t count_max, size_t *count) {
    codec_reader in = {.rest = bytes};
    bool is_known = codec_get_unsigned(&in, COMMANDS_VERSION) == COMMANDS_VERSION;
    *count = codec_get_unsigned(&in, count_max);

    for (size_t i = 0; i < *count; i++) {
        battle_command *command = &commands[i];
        *command = (battle_command){
            .kind = (battle_command_kind)codec_get_unsigned(&in, BATTLE_COMMAND_PARTICIPATION)};
        command->by = (battle_by)codec_get_unsigned(&in, BATTLE_BY_TRIGGER);
        command->unit = get_int(&in);
        command->skill = get_int(&in);
        command->target = get_int(&in);
        uint64_t aim = codec_get_unsigned(&in, HAS_INSTANCE + BATTLE_AIM_PICKS);
        command->aim = (battle_aim)(aim % HAS_INSTANCE);
        in.failed = in.failed || command->aim > BATTLE_AIM_PICKS;
        command->instance = aim >= HAS_INSTANCE ? get_int(&in) : 0;
        if (command->aim == BATTLE_AIM_PICKS) {
            get_picks(&in, &command->picks);
        } else if (command->aim != BATTLE_AIM_PLAIN) {
            command->option = get_int(&in);
            command->x = codec_get_signed(&in);
            command->y = codec_get_signed(&in);
        }
    }
    return is_known && !in.failed && in.rest.length == 0;
}
