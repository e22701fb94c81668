// The real program, killed while exchanges are on their way.
#include <time.h>
#include <unistd.h>

#include "base/text.h"
#include "tests/durability/fixture.h"
#include "tests/simulator/dice.h"

enum {
    KILLS = 4,
    BURST = 40,
    KILL_WITHIN_US = 20000,
};

// The Nth draw gives N stamps, so a lost or doubled write of the variable shows in a balance.
static const char draws[] =
    "{\"game\":[{\"id\":\"game\",\"starter_units\":\"hero\",\"starter_assets\":{\"gold\":1000}}],"
    "\"units\":[{\"id\":\"hero\",\"kind\":\"hero\"},{\"id\":\"cat\",\"kind\":\"pet\"}],"
    "\"items\":[{\"id\":\"ruby\"},{\"id\":\"stamp\"}],"
    "\"variables\":[{\"id\":\"draws\"}],"
    "\"exchanges\":[{\"id\":\"draw\",\"cost\":{\"gold\":1},"
    "\"gives\":{\"stamp\":\"kept(draws) + 1\"},\"sets\":{\"draws\":\"kept(draws) + 1\"},"
    "\"drops\":[{\"one_of\":[{\"asset\":\"ruby\"},{\"asset\":\"cat\"}]}]}]}";

TEST_SUITE(trade);

static void send_burst(client *buyer, int burst) {
    for (int i = burst * BURST; i < (burst + 1) * BURST; i++) {
        say(buyer, "{'type':'exchange_make','id':%d,'exchange':'draw','key':'%d'}", BURST + i, i);
    }
}

static int64_t balance(const char *asset) {
    return on_database("SELECT amount FROM balances WHERE asset = '%s'", asset);
}

Test(trade, kills_amid_exchanges_lose_none_and_make_none_twice) {
    dice luck = {(uint64_t)time(NULL)};
    int64_t rubies = 0;
    serve_tables(draws);
    client *first = server_login(&real, "Ann");
    client *ann = first;

    for (int burst = 0; burst < KILLS; burst++) {
        send_burst(ann, burst);
        const cJSON *told[BURST] = {expect(ann, "ok")};
        usleep((useconds_t)dice_below(&luck, KILL_WITHIN_US));
        cr_assert_eq(server_stop(&real, SIGKILL), 128 + SIGKILL);
        while (ann->wait(ann)) {
        }
        for (int i = 1; cJSON_GetArraySize(ann->unread) > 0; i++) {
            told[i] = expect(ann, "ok");
        }

        serve_tables(draws);
        ann = server_return(&real, first);
        send_burst(ann, burst);
        for (int i = 0; i < BURST; i++) {
            const cJSON *dropped = at(expect(ann, "ok"), "dropped");
            cr_expect(told[i] == NULL || cJSON_Compare(at(told[i], "dropped"), dropped, true));
            rubies += text_equal(text_at(dropped, "0.asset"), "ruby");
        }
    }

    int64_t made = (int64_t)KILLS * BURST;
    cr_expect_eq(balance("gold"), 1000 - made);
    cr_expect_eq(balance("stamp"), made * (made + 1) / 2);
    cr_expect_eq(balance("ruby"), rubies);
    cr_expect_eq(on_database("SELECT count(*) FROM instances"), 1 + made - rubies);
    run_expecting(0, ARGUMENTS("doctor", "--data", real.data));

    cr_assert_eq(server_stop(&real, SIGTERM), 0);
    on_database("UPDATE exchanges SET moved = moved + 1 WHERE name = '0'");
    expect_text(run_expecting(1, ARGUMENTS("doctor", "--data", real.data)),
                "is not in the ledger as it was answered");
}
