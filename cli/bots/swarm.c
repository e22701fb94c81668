#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

#include "base/text.h"
#include "cli/bots/bot.h"

enum {
    TICK_MS = 1000,
    FIRST_LOGIN_PATIENCE_MS = 5000,
    RETRY_MS_MAX = 1000,
    SPARE_DESCRIPTORS = 32,
    THOUSAND = 1000,
    MILLION = 1000000,
};

static void on_clock(uv_timer_t *clock);

static void print_progress(const bots_swarm *swarm, const char *line, bool lasting) {
    if (!swarm->plan->progress) {
        return;
    }

    buffer out = {0};
    bool in_place = isatty(STDERR_FILENO) == 1;
    buffer_append_text(&out, in_place ? "\r\033[K" : "");
    text_append_safe(&out, line);
    buffer_append_text(&out, in_place && !lasting ? "" : "\n");
    (void)fputs(buffer_text(&out), stderr);
    buffer_free(&out);
}

void bots_error(const bots_bot *bot, const char *kind, const char *format, ...) {
    buffer message = {0};
    buffer_format(&message, "%s: %s: ", kind, bot->id[0] != '\0' ? bot->id : "a new bot");

    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(&message, format, arguments);
    va_end(arguments);

    if (bots_tally_error(bot->swarm->tally, kind, buffer_text(&message))) {
        print_progress(bot->swarm, buffer_text(&message), true);
    }
    buffer_free(&message);
}

// Everything is closed from the clock's callback, never under a bot's.
static void finish_soon(bots_swarm *swarm) {
    swarm->phase = BOTS_FINISHED;
    uv_timer_start(&swarm->clock, on_clock, 0, 0);
}

void bots_give_up(bots_swarm *swarm, const char *format, ...) {
    if (swarm->phase == BOTS_FINISHED) {
        return;
    }

    va_list arguments;
    va_start(arguments, format);
    failure_vset(swarm->give_up, format, arguments);
    va_end(arguments);
    swarm->given_up = true;
    finish_soon(swarm);
}

static bots_window read_meters(const bots_swarm *swarm) {
    struct timespec cpu = {0};
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &cpu);

    bots_window now = {
        .milliseconds = bots_now_ms(swarm),
        .turns = swarm->tally->counts[BOTS_TURNS],
        .cpu_ms = (uint64_t)(cpu.tv_sec * THOUSAND + cpu.tv_nsec / MILLION),
    };
    client_pool_traffic(swarm->pool, &now.bytes_received, &now.bytes_sent);
    return now;
}

static void begin_measuring(bots_swarm *swarm) {
    swarm->phase = BOTS_MEASURING;
    swarm->window_start = read_meters(swarm);
    if (swarm->plan->script->duration_ms > 0) {
        uv_timer_start(&swarm->clock, on_clock, (uint64_t)swarm->plan->script->duration_ms, 0);
    }
}

static void give_up_unreached(bots_swarm *swarm) {
    const char *reason = swarm->setback.message;
    bots_give_up(swarm, "No bot could log in at %s: %s. Is `turnstone serve` running there?",
                 swarm->plan->connection.addresses, reason[0] != '\0' ? reason : "no answer yet");
}

static void begin_settling(bots_swarm *swarm) {
    if (!swarm->reached) {
        give_up_unreached(swarm);
        return;
    }

    bots_window now = read_meters(swarm);
    bots_window start = swarm->phase == BOTS_MEASURING ? swarm->window_start : now;
    swarm->tally->window = (bots_window){
        .milliseconds = now.milliseconds - start.milliseconds,
        .turns = now.turns - start.turns,
        .bytes_received = now.bytes_received - start.bytes_received,
        .bytes_sent = now.bytes_sent - start.bytes_sent,
        .cpu_ms = now.cpu_ms - start.cpu_ms,
    };

    swarm->phase = BOTS_SETTLING;
    uv_timer_start(&swarm->clock, on_clock, (uint64_t)swarm->plan->patience_ms, 0);
    for (size_t i = 0; i < swarm->bot_count; i++) {
        bots_bot_settle(&swarm->bots[i]);
    }
}

static bool is_fighter(const bots_bot *bot) {
    return bot->group->activity != BOTS_IDLE && bot->group->activity != BOTS_WATCH;
}

void bots_count_battle(bots_bot *bot) {
    bots_swarm *swarm = bot->swarm;
    if (swarm->phase < BOTS_SETTLING && ++bot->battles == (size_t)swarm->plan->battles &&
        ++swarm->satisfied == swarm->bot_count) {
        swarm->phase = swarm->phase == BOTS_WARMING ? BOTS_MEASURING : swarm->phase;
        uv_timer_start(&swarm->clock, on_clock, 0, 0);
    }
}

void bots_count_settled(bots_bot *bot) {
    bot->settled = true;
    client_stop(bot->session);
    if (++bot->swarm->settled == bot->swarm->bot_count && bot->swarm->phase == BOTS_SETTLING) {
        finish_soon(bot->swarm);
    }
}

static void report_unfinished(const bots_swarm *swarm) {
    for (size_t i = 0; i < swarm->bot_count; i++) {
        const bots_bot *bot = &swarm->bots[i];
        if (is_fighter(bot) && bot->battles < (size_t)swarm->plan->battles) {
            bots_error(bot, "unfinished", "it finished %zu of %" PRId64 " battles in the time",
                       bot->battles, swarm->plan->battles);
        }
    }
}

static void report_unsettled(const bots_swarm *swarm) {
    for (size_t i = 0; i < swarm->bot_count; i++) {
        const bots_bot *bot = &swarm->bots[i];
        if (!bot->settled) {
            bots_error(bot, "unsettled", "it could not make its last checks: %s",
                       client_is_online(bot->session) ? "the server does not answer"
                                                      : swarm->setback.message);
        }
    }
}

static void close_everything(bots_swarm *swarm) {
    swarm->phase = BOTS_FINISHED;
    if (swarm->plan->progress && isatty(STDERR_FILENO) == 1) {
        print_progress(swarm, "", false);
    }

    for (size_t i = 0; i < swarm->bot_count; i++) {
        bots_bot_close(&swarm->bots[i]);
    }
    for (size_t i = 0; i < swarm->group_count; i++) {
        uv_close((uv_handle_t *)&swarm->groups[i].timer, NULL);
    }
    uv_close((uv_handle_t *)&swarm->clock, NULL);
    uv_close((uv_handle_t *)&swarm->ticker, NULL);
    uv_close((uv_handle_t *)&swarm->interrupt, NULL);
    uv_close((uv_handle_t *)&swarm->terminate, NULL);
}

static void on_clock(uv_timer_t *clock) {
    bots_swarm *swarm = clock->data;

    switch (swarm->phase) {
    case BOTS_WARMING:
        begin_measuring(swarm);
        break;
    case BOTS_MEASURING:
        if (swarm->reached) {
            report_unfinished(swarm);
        }
        begin_settling(swarm);
        break;
    case BOTS_SETTLING:
        report_unsettled(swarm);
        close_everything(swarm);
        break;
    case BOTS_FINISHED:
        close_everything(swarm);
        break;
    }
}

static void on_signal(uv_signal_t *handle, int number) {
    (void)number;
    bots_swarm *swarm = handle->data;
    if (swarm->phase < BOTS_SETTLING) {
        begin_settling(swarm);
    } else {
        uv_timer_start(&swarm->clock, on_clock, 0, 0);
    }
}

static void show_progress(bots_swarm *swarm, size_t online, size_t fighting) {
    const bots_tally *tally = swarm->tally;
    uint64_t now_ms = bots_now_ms(swarm);
    uint64_t turns = tally->counts[BOTS_TURNS] - swarm->turns_shown;
    uint64_t rate =
        turns * THOUSAND / (now_ms > swarm->shown_at_ms ? now_ms - swarm->shown_at_ms : 1);
    swarm->turns_shown = tally->counts[BOTS_TURNS];
    swarm->shown_at_ms = now_ms;

    buffer line = {0};
    buffer_format(&line, "%4" PRIu64 "s  %zu/%zu online", (now_ms - swarm->began_ms) / THOUSAND,
                  online, swarm->bot_count);
    if (swarm->phase == BOTS_SETTLING) {
        buffer_append_text(&line, "  leaving");
    } else if (online == 0) {
        buffer_format(&line, "  %s", swarm->setback.message);
    } else {
        buffer_format(&line, "  %zu fighting  %" PRIu64 " turns/s  %" PRIu64 " errors", fighting,
                      rate, tally->errors.total);
    }
    print_progress(swarm, buffer_text(&line), false);
    buffer_free(&line);
}

static void on_tick(uv_timer_t *ticker) {
    bots_swarm *swarm = ticker->data;
    uint64_t now_ms = bots_now_ms(swarm);
    size_t online = 0;
    size_t fighting = 0;

    for (size_t i = 0; i < swarm->bot_count; i++) {
        bots_bot *bot = &swarm->bots[i];
        bool seated = bot->seat.confirmed && !bot->seat.watching && !bot->settled;
        online += client_is_online(bot->session);
        fighting += seated;

        if (seated && now_ms > bot->seat.due_ms) {
            bots_error(bot, "stalled", "its battle has stood still since step %" PRId64,
                       bot->seat.step);
            bot->seat.due_ms = UINT64_MAX;
        }
    }

    show_progress(swarm, online, fighting);
    if (!swarm->reached && swarm->setback.message[0] != '\0' &&
        now_ms - swarm->began_ms >= FIRST_LOGIN_PATIENCE_MS) {
        give_up_unreached(swarm);
    }
}

// Each role takes its share of groups in turn.
static const bots_role *role_at(const bots_script *script, size_t index, size_t *ordinal) {
    size_t shares = (size_t)script->roles[0].share;
    for (size_t i = 1; i < script->role_count; i++) {
        shares += (size_t)script->roles[i].share;
    }

    const bots_role *role = script->roles;
    size_t place = index % shares;
    for (; place >= (size_t)role->share; role++) {
        place -= (size_t)role->share;
    }
    *ordinal = index / shares * (size_t)role->share + place;
    return role;
}

// A challenger fights stages until the next one becomes its rival.
static void find_rival(bots_group *group, bots_group **unmatched) {
    if (*unmatched == NULL) {
        group->activity = BOTS_FIGHT;
        *unmatched = group;
        return;
    }
    group->rival = *unmatched;
    group->rival->rival = group;
    group->rival->activity = BOTS_CHALLENGE;
    *unmatched = NULL;
}

void bots_form_groups(bots_swarm *swarm) {
    bots_group *unmatched = NULL;
    swarm->group_count = 0;
    swarm->satisfied = 0;

    for (size_t seated = 0; seated < swarm->bot_count;) {
        bots_group *group = &swarm->groups[swarm->group_count];
        if (group->swarm == NULL) {
            group->swarm = swarm;
            uv_timer_init(&swarm->loop, &group->timer);
            group->timer.data = group;
        }
        group->role = role_at(swarm->plan->script, swarm->group_count++, &group->ordinal);
        group->activity = (bots_activity)group->role->activity;
        group->members = &swarm->bots[seated];
        group->size = 0;

        const bots_numbers *sizes = &group->role->party_sizes;
        bool alone = group->activity == BOTS_WATCH || group->activity == BOTS_COMPANY;
        size_t size = alone ? 1 : (size_t)sizes->values[group->ordinal % sizes->count];
        for (; group->size < MIN(size, swarm->seats) && seated < swarm->bot_count;
             group->size++, seated++) {
            swarm->bots[seated].swarm = swarm;
            swarm->bots[seated].group = group;
            swarm->satisfied += !is_fighter(&swarm->bots[seated]);
        }

        if (group->activity == BOTS_CHALLENGE) {
            find_rival(group, &unmatched);
        }
    }
}

static void start_clocks(bots_swarm *swarm) {
    uv_update_time(&swarm->loop);
    swarm->began_ms = bots_now_ms(swarm);
    swarm->shown_at_ms = swarm->began_ms;
    swarm->window_start = read_meters(swarm);

    uv_timer_init(&swarm->loop, &swarm->clock);
    uv_timer_init(&swarm->loop, &swarm->ticker);
    uv_signal_init(&swarm->loop, &swarm->interrupt);
    uv_signal_init(&swarm->loop, &swarm->terminate);
    swarm->clock.data = swarm;
    swarm->ticker.data = swarm;
    swarm->interrupt.data = swarm;
    swarm->terminate.data = swarm;

    uv_timer_start(&swarm->clock, on_clock, (uint64_t)swarm->plan->warmup_ms, 0);
    uv_timer_start(&swarm->ticker, on_tick, TICK_MS, TICK_MS);
    uv_signal_start(&swarm->interrupt, on_signal, SIGINT);
    uv_signal_start(&swarm->terminate, on_signal, SIGTERM);
}

static bool allow_connections(size_t count, failure *why) {
    struct rlimit limit = {0};
    getrlimit(RLIMIT_NOFILE, &limit);
    limit.rlim_cur = limit.rlim_max;

    return (limit.rlim_max >= count + SPARE_DESCRIPTORS && setrlimit(RLIMIT_NOFILE, &limit) == 0) ||
           failure_set(why,
                       "%zu players need more open files than this process may have (%ju). Raise "
                       "`ulimit -Hn`, or run several processes.",
                       count, (uintmax_t)limit.rlim_max);
}

static void play(bots_swarm *swarm) {
    swarm->bots = memory_new(swarm->bot_count, sizeof *swarm->bots);
    swarm->groups = memory_new(swarm->bot_count, sizeof *swarm->groups);
    bots_form_groups(swarm);
    start_clocks(swarm);
    for (size_t i = 0; i < swarm->bot_count; i++) {
        bots_bot_start(&swarm->bots[i]);
    }

    uv_run(&swarm->loop, UV_RUN_DEFAULT);
    free(swarm->stage);
    free(swarm->groups);
    free(swarm->bots);
}

bool bots_swarm_run(const bots_plan *plan, bots_tally *tally, failure *why) {
    bots_swarm swarm = {
        .plan = plan,
        .tally = tally,
        .checks = plan->script->checks,
        .bot_count = (size_t)plan->script->players,
        .seeks_stage = plan->finds_stage,
        .seats = BOTS_PARTY_SIZE_MAX,
        .give_up = why,
    };
    client_settings settings = plan->connection;
    settings.retry_ms_max = RETRY_MS_MAX;
    settings.callbacks = &bots_client_callbacks;
    memcpy(swarm.dice, &plan->seed, sizeof swarm.dice);

    if (!allow_connections(swarm.bot_count, why)) {
        return false;
    }
    swarm.pool = client_pool_new(&swarm.loop, &settings, why);
    if (swarm.pool == NULL) {
        return false;
    }

    int error = uv_loop_init(&swarm.loop);
    if (error == 0) {
        play(&swarm);
        uv_loop_close(&swarm.loop);
    }
    client_pool_free(swarm.pool);
    return error == 0 ? !swarm.given_up : failure_set(why, "Cannot start: %s.", uv_strerror(error));
}
