#include "tests/support/database.h"

#include <criterion/criterion.h>
#include <stdlib.h>

#include "tests/support/server.h"

static int64_t run(const char *name, const char *const *arguments) {
    program_result result = command_run(name, arguments, NULL);
    cr_assert_eq(result.status, 0, "%s failed: %s", name, result.errors.data);

    int64_t value = strtoll(result.output.data, NULL, 10);
    program_result_free(&result);
    return value;
}

int64_t database_query(const char *statements) {
    return run("psql", ARGUMENTS("-XAtq", "-c", statements, getenv("TURNSTONE_TEST_DATABASE")));
}

// Making the schema anew would cost more than most tests do. Standings go first, since deleting
// them writes to another table.
static const char emptying[] =
    "DO $$ DECLARE name TEXT; BEGIN "
    "FOR name IN SELECT tablename FROM pg_tables WHERE schemaname = 'public' AND "
    "tablename <> 'turnstone_schema' ORDER BY tablename <> 'standings' "
    "LOOP EXECUTE CASE name WHEN 'results_start' "
    "THEN 'UPDATE results_start SET position = 0, battle = ''''' ELSE 'DELETE FROM ' || name END; "
    "END LOOP; PERFORM setval(oid, 1, false) FROM pg_class WHERE relkind = 'S'; END $$";

void database_drop_schema(void) {
    database_query("DROP SCHEMA public CASCADE; CREATE SCHEMA public");
}

const char *database_prepare(void) {
    const char *url = getenv("TURNSTONE_TEST_DATABASE");
    if (url != NULL) {
        database_query(emptying);
    }
    return url;
}

void database_choose(const char *url) {
    setenv("TURNSTONE_TEST_DATABASE", url, 1);
}

int database_port(void) {
    const char *url = getenv("TURNSTONE_TEST_DATABASE");
    return url != NULL ? (int)strtol(strrchr(url, ':') + 1, NULL, 10) : 0;
}

int database_make(const char *kind, const char *name, int source_port) {
    char *source = memory_format("%d", source_port);
    int64_t port = run(getenv("TURNSTONE_TEST_DATABASE_CONTROL"), ARGUMENTS(kind, name, source));
    free(source);
    return (int)port;
}

void database_control_other(const char *action, const char *name) {
    run(getenv("TURNSTONE_TEST_DATABASE_CONTROL"), ARGUMENTS(action, name));
}

void database_control(const char *action) {
    database_control_other(action, "main");
}
