// Stands in for the shell: boots the core, runs its batches and its timers, and dies.
#include <inttypes.h>

#include "server/assembly/server.h"
#include "server/battles/host.h"
#include "tests/simulator/disk.h"
#include "tests/simulator/game.h"
#include "tests/simulator/simulation.h"

#define UNIX_MS_AT_START INT64_C(1800000000000)
#define CLOCK_JUMP_MS (INT64_C(40) * 24 * 60 * 60 * 1000)

enum {
    SLOW_COMMIT_MS = 3000,
    DOWN_MS = 800,
    POLL_EVERY_MS = 250,
    PAUSE_MS = 4000,
    OPERATIONS_PER_COMMIT = 12,
    NO_SUCH_UNIT = 9999,
};

static int64_t monotonic_ms(void *context) {
    return ((simulation *)context)->now_ms;
}

static int64_t unix_ms(void *context) {
    return UNIX_MS_AT_START + monotonic_ms(context) + ((simulation *)context)->clock_error_ms;
}

static void random_bytes(void *context, void *bytes, size_t length) {
    for (size_t i = 0; i < length; i++) {
        ((uint8_t *)bytes)[i] = (uint8_t)dice_roll(&((simulation *)context)->luck);
    }
}

static void go_down(simulation *run) {
    machine *server = &run->server;
    network_reset(run);
    storage_batch_free(server->batch);
    admin_free(server->api);
    core_free(server->core);
    storage_close(server->store);
    disk_mend();

    server->batch = NULL;
    server->api = NULL;
    server->core = NULL;
    server->resumes_at_ms = 0;
    server->paused_at_ms = 0;
    server->store = NULL;
    server->serving = false;
    server->boots_at_ms = run->now_ms + dice_below(&run->luck, DOWN_MS);
}

void machine_crash(simulation *run, bool power_is_lost) {
    simulation_trace(run, power_is_lost ? "the power is lost" : "the process is killed");
    run->totals->crashes_in_recovery += run->server.serving ? 0 : 1;
    *(power_is_lost ? &run->totals->power_losses : &run->totals->kills) += 1;

    disk_plan_fault(0, true);
    go_down(run);
    if (power_is_lost) {
        disk_lose_power(&run->luck, dice_percent(&run->luck, 50) ? 0 : 90);
    }
}

// Returns whether the fault is the death of the process, rather than one error.
static bool maybe_plan_fault(simulation *run, int percent) {
    bool lasting = dice_percent(&run->luck, 70);
    if (!run->calm && dice_percent(&run->luck, percent)) {
        disk_plan_fault(dice_below(&run->luck, OPERATIONS_PER_COMMIT), lasting);
    }
    return lasting;
}

// Returns whether the process lives on. It exits after any failure.
static bool outlive_fault(simulation *run, bool lasting, bool succeeded, const failure *why) {
    bool faulted = disk_mend();
    REQUIRE(run, succeeded || faulted, "storage failed by itself: %s", why->message);
    if (succeeded && !(faulted && lasting)) {
        return true;
    }

    simulation_trace(run, "the disk %s", lasting ? "hears no more" : "fails once");
    *(lasting ? &run->totals->crashes_in_commits : &run->totals->failed_commits) += 1;
    machine_crash(run, lasting && dice_percent(&run->luck, 50));
    return false;
}

static void jump_clock(simulation *run) {
    run->clock_error_ms = dice_between(&run->luck, -1, 1) * CLOCK_JUMP_MS;
    simulation_trace(run, "the wall clock is now %" PRId64 " ms ahead", run->clock_error_ms);
    run->totals->clock_jumps++;
}

static void boot(simulation *run) {
    machine *server = &run->server;
    simulation_trace(run, "the server starts");
    if (run->weather.clock_jumps) {
        jump_clock(run);
    }

    failure why;
    bool lasting = maybe_plan_fault(run, 10 * run->weather.commit_fault_percent);
    server->store = storage_open((storage_options){.folder = run->options.folder}, &why);
    if (!outlive_fault(run, lasting, server->store != NULL, &why)) {
        return;
    }
    if (run->options.synchronous_normal) {
        audit_query(run, "PRAGMA synchronous = NORMAL", NULL);
    }
    witness_check_storage(run, false);
    backend_check_storage(run);

    core_platform platform = network_platform;
    platform.context = run;
    platform.monotonic_ms = monotonic_ms;
    platform.unix_ms = unix_ms;
    platform.random = random_bytes;
    server->core = server_new(&platform, &server->settings, game_pack(server->edition));
    server->api = admin_new(server->core, &(admin_platform){0},
                            &(admin_settings){.backend_token_file = run->options.token_file}, &why);
    REQUIRE(run, server->api != NULL, "%s", why.message);
}

static void check_recovery(simulation *run) {
    machine *server = &run->server;
    uint64_t found = audit_digest(run);
    REQUIRE(run, found == server->confirmed || found == server->in_doubt,
            "the parties, battles or goods came back otherwise than they were committed");
    server->confirmed = found;
    server->in_doubt = found;
    server->serving = true;
}

static void take_batch(simulation *run) {
    machine *server = &run->server;
    server->batch = core_take_batch(server->core);
    server->batch_has_run = false;
    server->batch_due_ms = run->now_ms + dice_below(&run->luck, run->weather.commit_ms);
    if (!run->calm && dice_percent(&run->luck, run->weather.slow_commit_percent)) {
        server->batch_due_ms += dice_below(&run->luck, SLOW_COMMIT_MS);
        run->totals->slow_commits++;
    }
    if (server->serving) {
        server->in_doubt = audit_digest(run);
    }
}

static void run_batch(simulation *run) {
    machine *server = &run->server;
    failure why;
    bool lasting = maybe_plan_fault(run, run->weather.commit_fault_percent);
    if (outlive_fault(run, lasting, storage_run(server->store, server->batch, &why), &why)) {
        server->batch_has_run = true;
        server->batch_due_ms = run->now_ms + dice_below(&run->luck, run->weather.commit_ms);
    }
}

static void confirm_batch(simulation *run) {
    machine *server = &run->server;
    storage_batch *batch = server->batch;
    server->batch = NULL;
    server->confirmed = server->serving ? server->in_doubt : server->confirmed;
    simulation_trace(run, "a batch has committed");
    run->totals->commits++;
    server->confirming = true;
    core_batch_committed(server->core, batch);
    server->confirming = false;

    if (!server->serving && core_is_ready(server->core)) {
        check_recovery(run);
    }
    if (server->serving && core_is_settled(server->core) && dice_percent(&run->luck, 5)) {
        audit_wallets(run);
    }
}

static bool has_batch_to_take(const machine *server) {
    return server->batch == NULL && !core_is_settled(server->core);
}

static bool has_stopped(const machine *server) {
    return server->core->stopping && core_is_settled(server->core);
}

int64_t machine_due_ms(simulation *run) {
    const machine *server = &run->server;
    if (server->core == NULL) {
        return server->boots_at_ms;
    }
    if (server->resumes_at_ms > run->now_ms) {
        return server->resumes_at_ms;
    }
    if (has_batch_to_take(server) || has_stopped(server)) {
        return run->now_ms;
    }

    int64_t wait_ms = core_wait_ms(server->core);
    int64_t due_ms = wait_ms != CORE_NEVER ? run->now_ms + wait_ms : CORE_NEVER;
    due_ms = server->serving && server->polls_at_ms < due_ms ? server->polls_at_ms : due_ms;
    return server->batch != NULL && server->batch_due_ms < due_ms ? server->batch_due_ms : due_ms;
}

// One turn of the loop: all that has arrived is read, and then timers run.
static void poll_and_tick(simulation *run) {
    machine *server = &run->server;
    core_begin_poll(server->core);
    REQUIRE(run,
            server->paused_at_ms == 0 ||
                timers_now(server->core) <= server->paused_at_ms + POLL_EVERY_MS,
            "the game's clock ran on while the process was paused");
    server->paused_at_ms = 0;

    while (network_due_ms(run) <= run->now_ms) {
        network_act(run);
    }
    core_end_poll(server->core);
    core_tick(server->core);
    server->polls_at_ms = run->now_ms + POLL_EVERY_MS;
}

void machine_act(simulation *run) {
    machine *server = &run->server;
    bool ticks_first = dice_percent(&run->luck, 30);

    if (server->core == NULL) {
        boot(run);
    } else if (has_stopped(server)) {
        run->totals->clean_stops++;
        go_down(run);
    } else if (!ticks_first && has_batch_to_take(server)) {
        take_batch(run);
    } else if (!ticks_first && server->batch != NULL && server->batch_due_ms <= run->now_ms) {
        (server->batch_has_run ? confirm_batch : run_batch)(run);
    } else if (server->serving) {
        poll_and_tick(run);
    }
}

// The engine treats a command that was never checked as a broken invariant.
static void plant_battle_fault(simulation *run) {
    struct battle_host *host = battles_next(run->server.core, NULL);
    if (host != NULL) {
        simulation_trace(run, "battle %s will fault", host->id);
        turns_add_command(host,
                          (battle_command){.kind = BATTLE_COMMAND_CHOICE, .unit = NO_SUCH_UNIT});
    }
}

// In a short pause the game's clock runs on, and deadlines wait only for the sockets to be read.
static void pause_process(simulation *run) {
    machine *server = &run->server;
    poll_and_tick(run);
    int pause_ms = dice_below(&run->luck, PAUSE_MS);
    simulation_trace(run, "the process is paused for %d ms", pause_ms);
    run->totals->pauses++;
    server->resumes_at_ms = run->now_ms + pause_ms;
    server->polls_at_ms = run->now_ms;
    server->paused_at_ms = pause_ms > CORE_PAUSE_MS ? timers_now(server->core) : 0;
}

void machine_suffer_mishap(simulation *run) {
    machine *server = &run->server;
    int kind = dice_below(&run->luck, 14);
    if (server->core == NULL || (kind >= 6 && (!server->serving || server->core->stopping ||
                                               server->resumes_at_ms > run->now_ms))) {
        return;
    }

    if (kind < 6) {
        machine_crash(run, kind < 3);
    } else if (kind == 6) {
        simulation_trace(run, "SIGTERM");
        core_stop(server->core);
    } else if (kind == 7) {
        run->totals->reloads++;
        server->edition = dice_below(&run->luck, GAME_EDITIONS);
        core_set_pack(server->core, game_pack(server->edition));
    } else if (kind == 8) {
        plant_battle_fault(run);
    } else if (kind == 9) {
        core_set_disk_low(server->core, !server->core->disk_low);
    } else {
        (kind < 12 || !run->weather.clock_jumps ? pause_process : jump_clock)(run);
    }
}
