// The test stands in for systemd, at the other end of $NOTIFY_SOCKET.
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "tests/server/admin/fixture.h"

SUITE(systemd);

static int notices;

static void listen_as_systemd(void) {
#ifndef TURNSTONE_HAS_SYSTEMD
    cr_skip_test("this build is without libsystemd");
#endif
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    server_prepare(&game);
    (void)snprintf(address.sun_path, sizeof address.sun_path, "%s/notify", game.folder);

    notices = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    cr_assert_eq(bind(notices, (struct sockaddr *)&address, sizeof address), 0);
    setenv("NOTIFY_SOCKET", address.sun_path, 1);
}

static void expect_notice(const char *start) {
    buffer notice = {0};
    cr_assert(read_more(notices, &notice), "systemd was not told %s", start);
    cr_assert_eq(strncmp(buffer_text(&notice), start, strlen(start)), 0, "expected %s, but got %s",
                 start, notice.data);
    buffer_free(&notice);
}

Test(systemd, hears_of_readiness_reloading_draining_and_stopping) {
    listen_as_systemd();
    start_game(NULL);
    expect_notice("READY=1\nSTATUS=Serving");

    kill(game.pid, SIGHUP);
    expect_notice("RELOADING=1\nMONOTONIC_USEC=");
    expect_notice("READY=1");

    kill(game.pid, SIGUSR1);
    expect_notice("READY=1\nSTATUS=Draining");
    expect_notice("STOPPING=1");
    cr_expect_eq(server_stop(&game, 0), 0);
}

Test(systemd, hears_of_sigterm) {
    listen_as_systemd();
    start_game(NULL);
    expect_notice("READY=1");

    cr_expect_eq(server_stop(&game, SIGTERM), 0);
    expect_notice("STOPPING=1");
}

Test(systemd, has_its_watchdog_fed_again_and_again) {
    listen_as_systemd();
    setenv("WATCHDOG_USEC", "100000", 1);
    start_game(NULL);

    expect_notice("READY=1");
    for (int i = 0; i < 3; i++) {
        expect_notice("WATCHDOG=1");
    }
    close(notices);
}

Test(systemd, hears_nothing_from_a_start_that_fails) {
    listen_as_systemd();
    program_result result = program_run(
        ARGUMENTS("serve", "--data", game.data, "--admin-token-file", "/no/such/file"), NULL);

    char notice[1];
    cr_expect_eq(result.status, 1);
    cr_expect_eq(recv(notices, notice, sizeof notice, MSG_DONTWAIT), -1);
    program_result_free(&result);
}

Test(systemd, a_reload_says_that_credentials_are_not_renewed) {
    server_prepare(&game);
    setenv("CREDENTIALS_DIRECTORY", game.folder, 1);
    start_game(NULL);

    ADMIN_OK("POST", "/v1/reload");
    server_await_log(&game, "/admin is systemd's copy, which only a restart renews");
}
