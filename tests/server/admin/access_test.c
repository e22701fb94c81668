#include "server/api/routes.h"
#include "tests/server/admin/fixture.h"

SUITE(access);

static int status_with(const char *token, const char *method, const char *path) {
    return http_ask(&game, (http_request){.method = method, .token = token}, "%s", path).status;
}

static bool is_for_backends(const admin_route *route) {
    static const char *const parts[] = {"/v1/results", "/v1/leaderboards", "/roster", "/grants",
                                        "/deductions", "/variables",       "/ratings"};
    const char *path = route->pattern;
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (strstr(path, parts[i]) != NULL) {
            return true;
        }
    }
    return (strstr(path, "/v1/battles") != NULL && strstr(path, "/watch") == NULL) ||
           (strcmp(path, "/v1/players/{player}") == 0 && strcmp(route->method, "DELETE") == 0);
}

Test(access, every_route_needs_a_token_and_only_some_take_a_backends) {
    start_game(NULL);

    for (const admin_route *route = admin_routes; route->method != NULL; route++) {
        const char *path = route->pattern;
        bool for_backends = is_for_backends(route);

        cr_expect_eq(status_with(NULL, route->method, path), 401, "%s", path);
        cr_expect_eq(status_with(ADMIN_TOKEN "x", route->method, path), 401, "%s", path);
        cr_expect_eq(status_with(BACKEND_TOKEN, route->method, path) == 403, !for_backends, "%s",
                     path);
    }
    cr_expect_eq(status_with(ADMIN_TOKEN, "GET", "/v1/battles"), 200);
    cr_expect_eq(status_with(NULL, "GET", "/v1/no-such-route"), 401);
    cr_expect_gt(http_metric(&game, "turnstone_admin_denied_total"), 30);
    cr_expect_str_eq(get("/readyz").text, "ready\n");
}

Test(access, without_tokens_only_the_api_is_closed) {
    server_start(&game, NULL);

    cr_expect_eq(status_with("", "GET", "/v1/status"), 401);
    expect_part(text_at(get("/v1/status").json, "message"), "--admin-token-file");
    cr_expect_str_eq(get("/healthz").text, "ok\n");
    expect_part(get("/").text, "Turnstone operator");
    expect_part(get("/").head, "Content-Security-Policy");
}

Test(access, tokens_rotate_on_reload_and_stay_if_their_file_is_gone) {
    start_game(NULL);

    server_write(&game, "admin", ADMIN_TOKEN "\r\n\n  the-next-token-of-an-admin\n");
    cr_expect_eq(status_with("the-next-token-of-an-admin", "GET", "/v1/status"), 401);
    ADMIN_OK("POST", "/v1/reload");
    cr_expect_eq(status_with("the-next-token-of-an-admin", "POST", "/v1/reload"), 200);
    server_await_log(&game, "admin token 3 from 127.0.0.1: reload");

    const char *path = server_write(&game, "admin", "");
    cr_assert_eq(remove(path), 0);
    expect_part(text_at(http_expect(422, AS_ADMIN("POST", NULL, "/v1/reload")), "message"), path);
    cr_expect_eq(http_metric(&game, "turnstone_last_reload_successful"), 0);

    server_write(&game, "admin", "the-next-token-of-an-admin");
    ADMIN_OK("POST", "/v1/reload");
    cr_expect_eq(status_with(ADMIN_TOKEN, "GET", "/v1/status"), 401);
    cr_expect_eq(http_metric(&game, "turnstone_last_reload_successful"), 1);
}

Test(access, a_bad_request_names_its_field_and_changes_nothing) {
    start_game(NULL);
    const char *ann = server_login(&game, "Ann")->id;

    const cJSON *error = http_expect(400, AS_ADMIN("PUT", "{'duration_ms':0}", "/v1/bans/%s", ann));
    cr_expect_str_eq(text_at(error, "field"), "duration_ms");
    error = http_expect(400, AS_ADMIN("PUT", "{'duration':60000}", "/v1/bans/%s", ann));
    cr_expect_str_eq(text_at(error, "field"), "duration");
    error = http_expect(400, AS_ADMIN("PUT", "{'reason'", "/v1/bans/%s", ann));
    cr_expect_str_eq(text_at(error, "code"), "bad_json");
    error = http_expect(400, AS_ADMIN("GET", NULL, "/v1/players?limit=many"));
    cr_expect_str_eq(text_at(error, "field"), "limit");
    error = http_expect(400, AS_ADMIN("GET", NULL, "/v1/players/%%FF"));
    cr_expect_str_eq(text_at(error, "field"), "player");

    http_expect(404, AS_ADMIN("PUT", NULL, "/v1/bans/nobody"));
    http_expect(404, AS_ADMIN("GET", NULL, "/v1/bananas"));
    expect_part(AS_ADMIN("POST", NULL, "/v1/bans/%s", ann).head, "Allow: PUT, DELETE");
    cr_expect_eq(size_at(ADMIN_OK("GET", "/v1/bans"), "bans"), 0);
}
