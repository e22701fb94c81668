// Each seat's time for the whole battle. It runs while a prompt waits for that player's commands.
#include "server/battles/host.h"

static bool has_bank(const struct battle_host *host) {
    return host->stage->fair_play.bank > 0;
}

void banks_run(const struct core *core, struct battle_host *host, uint32_t thinking) {
    int64_t now_ms = timers_now(core);
    int64_t from_ms = host->charged_ms > host->opened_ms ? host->charged_ms : host->opened_ms;
    for (size_t i = 0; has_bank(host) && i < host->setup.seat_count; i++) {
        host_seat *seat = &host->seats[i];
        int64_t until_ms = now_ms < seat->deadline_ms ? now_ms : seat->deadline_ms;
        if ((host->thinking & 1U << i) != 0 && until_ms > from_ms) {
            seat->thought_ms += until_ms - from_ms;
            host->seats_changed = true;
        }
    }
    host->thinking = thinking;
    host->charged_ms = now_ms;
}

int64_t banks_left_ms(const struct battle_host *host, size_t seat) {
    int64_t left_ms =
        battle_milliseconds(host->stage->fair_play.bank) - host->seats[seat].thought_ms;
    return left_ms > 0 ? left_ms : 0;
}

int64_t banks_allowance_ms(const struct battle_host *host, size_t seat, int64_t turn_ms) {
    int64_t left_ms = banks_left_ms(host, seat);
    int64_t hurry_ms = battle_milliseconds(host->stage->fair_play.hurry);
    int64_t allowed_ms = left_ms > hurry_ms ? left_ms : hurry_ms;
    return has_bank(host) && allowed_ms < turn_ms ? allowed_ms : turn_ms;
}
