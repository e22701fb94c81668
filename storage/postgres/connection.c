#include "storage/postgres/connection.h"

#include <stdlib.h>

#include "base/text.h"
#include "storage/schema/schema.h"

enum {
    SERVER_VERSION_MIN = 140000,
};

// Every statement has an index to use, and is planned once, perhaps while its tables are empty.
// Commits are always flushed, but a server that also waits for standbys keeps doing so. A pooler
// may have left its last client's statements and locks. The result is whether this is a standby.
static const char session_settings[] =
    "DEALLOCATE ALL; SELECT pg_advisory_unlock_all();"
    "SET enable_seqscan = off; SET enable_mergejoin = off; SET enable_hashjoin = off;"
    "SET plan_cache_mode = force_generic_plan; SET jit = off;"
    "SET default_transaction_isolation = 'read committed'; SET statement_timeout = 0;"
    "SET turnstone.node = 0; SELECT set_config('synchronous_commit', 'on', false) "
    "WHERE current_setting('synchronous_commit') = 'off'; SELECT pg_is_in_recovery()::int";

bool connection_explain(PGconn *connection, const PGresult *result, failure *why) {
    const char *primary = PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY);
    const char *message = primary != NULL ? primary : PQerrorMessage(connection);
    return failure_set(why, "%.*s", (int)strcspn(message, "\n"), message);
}

bool connection_run_within(PGconn *connection, silence *rules, int64_t *value, failure *why,
                           const char *script) {
    if (PQsendQuery(connection, script) != 1) {
        return connection_explain(connection, NULL, why);
    }

    for (PGresult *result = NULL;
         (result = silence_await_result(rules, connection, NULL)) != NULL;) {
        ExecStatusType code = PQresultStatus(result);
        if (code != PGRES_COMMAND_OK && code != PGRES_TUPLES_OK) {
            connection_explain(connection, result, why);
            PQclear(result);
            return false;
        }
        if (value != NULL) {
            *value = PQntuples(result) > 0 ? strtoll(PQgetvalue(result, 0, 0), NULL, 10) : -1;
        }
        PQclear(result);
    }
    return true;
}

bool connection_run(PGconn *connection, int64_t *value, failure *why, const char *format, ...) {
    buffer script = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(&script, format, arguments);
    va_end(arguments);

    bool done = connection_run_within(connection, NULL, value, why, buffer_text(&script));
    buffer_free(&script);
    return done;
}

// libpq quotes a URL that it cannot read, and takes the end of a password with a bare @ or / in it
// for the host, which it then names.
static bool check_url(const char *url, failure *why) {
    const char *scheme_end = strstr(url, "://");
    const char *last_at = strrchr(url, '@');
    const char *query = strchr(url, '?');
    const char *colon = scheme_end != NULL ? strchr(scheme_end + 1, ':') : NULL;
    bool has_login = last_at != NULL && (query == NULL || last_at < query || colon < query);
    PQconninfoOption *options = PQconninfoParse(url, NULL);

    bool sound = options != NULL && scheme_end != NULL &&
                 (!has_login || strpbrk(scheme_end + strlen("://"), "@/") == last_at);
    PQconninfoFree(options);
    return sound ||
           failure_set(why, "the URL is not of the form postgresql://USER@HOST:PORT/NAME"
                            "?OPTION=VALUE, with any other @ or / written as %%40 or %%2F");
}

static void ignore_notice(void *context, const char *message) {
    (void)context;
    (void)message;
}

// libpq gives a line for each host that it tried, and indents its hints.
static bool explain_hosts(PGconn *connection, failure *why) {
    connection_explain(connection, NULL, why);
    for (const char *line = PQerrorMessage(connection); (line = strchr(line, '\n')) != NULL;) {
        line++;
        if (line[0] != '\0' && line[0] != '\t') {
            failure_set(why, "%s; %.*s", why->message, (int)strcspn(line, "\n"), line);
        }
    }
    return false;
}

static bool check_server(PGconn *connection, failure *why) {
    if (PQstatus(connection) != CONNECTION_OK) {
        return explain_hosts(connection, why);
    }
    if (PQserverVersion(connection) < SERVER_VERSION_MIN) {
        return failure_set(why, "the server is older than PostgreSQL 14");
    }

    const char *encoding = PQparameterStatus(connection, "server_encoding");
    return encoding == NULL || text_equal(encoding, "UTF8") || text_equal(encoding, "SQL_ASCII") ||
           failure_set(why, "the database's encoding is %s; make one with ENCODING 'UTF8'",
                       encoding);
}

// `wanted` is libpq's target_session_attrs, or NULL.
static PGconn *connect_to(const char *url, connection_options options, const char *wanted,
                          int64_t *is_standby, failure *why) {
    // The URL overrides those before it. Together they notice a dead link within some seconds.
    const char *const keywords[] = {
        "connect_timeout",      "keepalives_idle",
        "keepalives_interval",  "keepalives_count",
        "tcp_user_timeout",     "dbname",
        "target_session_attrs", "fallback_application_name",
        "client_encoding",      NULL,
    };
    const char *timeout_s = options.hasty ? "2" : "5";
    const char *const values[] = {timeout_s, "2",    "1",         "3",    "10000",
                                  url,       wanted, "turnstone", "UTF8", NULL};

    PGconn *connection = PQconnectdbParams(keywords, values, 1);
    PQsetNoticeProcessor(connection, ignore_notice, NULL);
    if (!check_server(connection, why) ||
        !connection_run_within(connection, options.rules, is_standby, why, session_settings)) {
        PQfinish(connection);
        return NULL;
    }
    return connection;
}

// libpq is asked for the primary only once the first host has proved to be a standby. It judges by
// a server's greeting, and PgBouncer goes on giving the one that it heard before a promotion.
PGconn *connection_open(const char *url, connection_options options, failure *why) {
    int64_t is_standby = 0;
    PGconn *connection =
        check_url(url, why) ? connect_to(url, options, NULL, &is_standby, why) : NULL;
    if (connection == NULL || !options.primary || is_standby == 0) {
        return connection;
    }

    PQfinish(connection);
    connection = connect_to(url, options, "primary", &is_standby, why);
    if (connection == NULL) {
        failure_set(why, "it found a standby and no primary: %s", why->message);
    } else if (is_standby != 0) {
        failure_set(why, "it found a standby and no primary");
        PQfinish(connection);
        connection = NULL;
    }
    return connection;
}

static bool read_version(PGconn *connection, silence *rules, int *version, failure *why) {
    int64_t value = 0;
    bool read =
        connection_run_within(connection, rules, &value, why,
                              "SELECT count(*) FROM pg_tables WHERE schemaname = current_schema() "
                              "AND tablename = 'turnstone_schema'") &&
        (value == 0 || connection_run_within(connection, rules, &value, why,
                                             "SELECT version FROM turnstone_schema"));
    *version = (int)value;
    return read;
}

bool connection_check_schema(PGconn *connection, silence *rules, failure *why) {
    int version = 0;
    return read_version(connection, rules, &version, why) &&
           (version > 0 || failure_set(why, "no server has used it yet")) &&
           schema_check_latest(version, why);
}

// Nodes of the earlier release may be running. Each of their commits begins in `nodes`, so locking
// that first keeps them from holding a table that the migration needs while they wait for it.
static bool apply_migrations(PGconn *connection, int version, failure *why) {
    buffer script = {0};
    if (version == 0) {
        buffer_append_text(&script, "CREATE TABLE turnstone_schema AS SELECT 0 AS version;\n");
    } else {
        buffer_append_text(&script, "LOCK nodes;\n");
    }
    buffer_append_text(&script, "SET LOCAL enable_seqscan = on; SET LOCAL enable_hashjoin = on;\n");
    schema_write_migrations(&script, SCHEMA_POSTGRES, version);

    bool done = connection_run(connection, NULL, why, "%s UPDATE turnstone_schema SET version = %d",
                               buffer_text(&script), schema_latest()) ||
                failure_set(why, "migrating from schema %d to %d failed, and changed nothing: %s",
                            version, schema_latest(), why->message);
    buffer_free(&script);
    return done;
}

bool connection_migrate(PGconn *connection, failure *why) {
    int version = 0;
    return connection_run(connection, NULL, why,
                          "BEGIN; SELECT pg_advisory_xact_lock(hashtext(current_schema()), 0)") &&
           read_version(connection, NULL, &version, why) && schema_check_known(version, why) &&
           (version == schema_latest() || apply_migrations(connection, version, why)) &&
           connection_run(connection, NULL, why, "COMMIT");
}
