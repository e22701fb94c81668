#include "protocol/members.h"

#include "tests/protocol/parsing.h"

static arena pool;
static failure why;

static void tear_down(void) {
    arena_free(&pool);
}

TestSuite(members, .fini = tear_down, .timeout = 60);

static const char *const colours[] = {"red", "blue", NULL};
static const member_rule pet[] = {{"age", MEMBER_INTEGER, .minimum = 1, .maximum = 9}, {0}};
static const member_rule rules[] = {
    {"title", MEMBER_LABEL, .optional = true, .maximum = 3},
    {"friend", MEMBER_OTHER_PLAYER, .optional = true},
    {"wait", MEMBER_DURATION, .optional = true},
    {"on", MEMBER_BOOLEAN, .optional = true},
    {"best", MEMBER_OBJECT, .optional = true, .members = pet},
    {"pets", MEMBER_LIST, .optional = true, .maximum = 2,
     MEMBER_EACH(MEMBER_OBJECT, .members = pet)},
    {"colours", MEMBER_LIST, .optional = true, .minimum = 1, .maximum = 2, .or_one = true,
     MEMBER_EACH(MEMBER_CHOICE, .choices = colours)},
    {"odds", MEMBER_MAP, .optional = true, .maximum = 2, MEMBER_EACH(MEMBER_NUMBER, .maximum = 1)},
    MEMBER_OF_TYPES("note", cJSON_String | cJSON_False),
    {0},
};

Test(members, good_objects_pass) {
    static const char *const cases[] = {
        "{}",
        "{'title':'Zoë','friend':'bob','wait':'2s','on':false,'best':{'age':9},'note':false}",
        "{'pets':[{'age':1}],'colours':['red','blue'],'odds':{'a':0.5,'b':1}}",
        "{'pets':{},'odds':[],'colours':'red'}",
        "{'title':null,'unheard_of':null}",
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        cr_expect(members_check_strictly(rules, parse_in(&pool, cases[i]), &why), "%s: %s",
                  cases[i], why.message);
    }
}

Test(members, a_fault_has_its_path_and_its_cause) {
    static const char *const cases[][3] = {
        {"{'title':'four'}", "title", "'title' must have 0 to 3 characters."},
        {"{'title':'\\n'}", "title", "'title' must not have control characters."},
        {"{'friend':'ann'}", "friend", "'friend' must be someone other than yourself."},
        {"{'wait':'-2s'}", "wait", "'wait' must be a time such as '2s'."},
        {"{'on':1}", "on", "'on' must be true or false."},
        {"{'note':true}", "note", "'note' must be a string or false."},
        {"{'best':{}}", "best.age", "'age' is missing; it must be an integer."},
        {"{'pets':[{'age':1},{'age':10}]}", "pets[1].age", "'age' must be from 1 to 9."},
        {"{'pets':[null]}", "pets[0]", "Each entry of 'pets' must be an object."},
        {"{'pets':[1,2,3]}", "pets", "'pets' may have at most 2 entries."},
        {"{'pets':{'age':1}}", "pets", "'pets' must be a list."},
        {"{'colours':[]}", "colours", "'colours' must have 1 to 2 entries."},
        {"{'colours':'pink'}", "colours", "'colours' must be one of: red, blue."},
        {"{'odds':{'a':1.5}}", "odds", "'a' in 'odds' must be from 0 to 1."},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        cr_expect_not(members_check(rules, parse_in(&pool, cases[i][0]), "ann", &why));
        cr_expect_str_eq(why.field, cases[i][1], "%s: %s", cases[i][0], why.field);
        cr_expect_str_eq(why.message, quoted_in(&pool, cases[i][2]), "%s", why.message);
    }
}

Test(members, only_the_strict_check_refuses_an_unknown_name) {
    const cJSON *object = parse_in(&pool, "{'pets':[{'age':1,'ages':2}]}");
    cr_expect(members_check(rules, object, NULL, &why));

    cr_assert_not(members_check_strictly(rules, object, &why));
    members_failed_from(&why, "file");
    cr_expect_str_eq(why.message,
                     "file: pets[0].ages: \"ages\" is not known here (did you mean \"age\"?).");
    cr_expect_not(members_check_strictly(rules, parse_in(&pool, "[]"), &why));
}
