// Which addresses need a token. Nothing listens here; tests/cli/tools tries the guard over HTTP.
#include "server/workbench/guard.h"

#include <criterion/criterion.h>

static guard open_for(const char *listen) {
    guard gate = {0};
    failure why;
    cr_assert(guard_open(&gate, listen, NULL, &why), "%s", why.message);
    return gate;
}

Test(guard, loopback_needs_no_token) {
    cr_expect_eq(open_for("127.0.0.1:7403").tokens.count, 0);
    cr_expect_eq(open_for("[::1]:7403").tokens.count, 0);
}

Test(guard, any_other_address_gets_a_token_of_its_own) {
    guard one = open_for("0.0.0.0:7403");
    guard other = open_for("[::]:7403");
    cr_expect_eq(strlen(one.made_up), 32);
    cr_expect_neq(secrets_find(&one.tokens, slice_of(one.made_up)), 0);
    cr_expect_eq(secrets_find(&one.tokens, slice_of(other.made_up)), 0);
    guard_close(&one);
    guard_close(&other);
}
