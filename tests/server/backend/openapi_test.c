// docs/openapi.json against the table of routes. tests/clients/backend.test.js holds the bodies and
// the answers to it.
#include <criterion/criterion.h>

#include "base/file.h"
#include "base/text.h"
#include "server/api/routes.h"

static cJSON *document;

static void read_document(void) {
    buffer text = {0};
    failure why;
    cr_assert(file_read(TURNSTONE_SOURCE_FOLDER "/docs/openapi.json", 1 << 20, &text, &why));
    document = json_parse(buffer_slice(&text), JSON_DEPTH_MAX, &why);
    buffer_free(&text);
    cr_assert_not_null(document, "%s", why.message);
}

static void free_document(void) {
    cJSON_Delete(document);
}

TestSuite(openapi, .init = read_document, .fini = free_document);

static const cJSON *follow(const cJSON *parameter) {
    const char *reference = json_string_or(parameter, "$ref", NULL);
    const cJSON *shared = json_member(json_member(document, "components"), "parameters");
    return reference != NULL ? json_member(shared, strrchr(reference, '/') + 1) : parameter;
}

static void check_query(const admin_route *route, const cJSON *operation) {
    const member_rule *declared = route->query;
    const cJSON *entry = NULL;
    cJSON_ArrayForEach (entry, json_member(operation, "parameters")) {
        if (text_equal(json_string_or(follow(entry), "in", ""), "query")) {
            cr_assert(declared != NULL && declared->name != NULL, "%s", route->pattern);
            cr_expect_str_eq(json_string_or(follow(entry), "name", ""), declared->name);
            declared++;
        }
    }
    cr_expect(declared == NULL || declared->name == NULL, "%s lacks a parameter", route->pattern);
}

Test(openapi, it_has_the_routes_with_their_rights_and_queries_and_no_others) {
    int unmatched = 0;
    const cJSON *path = NULL;
    cJSON_ArrayForEach (path, json_member(document, "paths")) {
        unmatched += cJSON_GetArraySize(path);
    }

    for (const admin_route *route = admin_routes; route->method != NULL; route++) {
        // This lookup ignores case.
        const cJSON *operation = cJSON_GetObjectItem(
            json_member(json_member(document, "paths"), route->pattern), route->method);
        cr_assert_not_null(operation, "%s %s is not described", route->method, route->pattern);

        const char *tag =
            cJSON_GetStringValue(cJSON_GetArrayItem(json_member(operation, "tags"), 0));
        cr_expect_str_eq(tag, route->rights == RIGHTS_ADMIN ? "admin" : "backend");
        check_query(route, operation);
        unmatched--;
    }
    cr_expect_eq(unmatched, 0);
}
