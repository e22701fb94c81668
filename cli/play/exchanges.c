// Exchanges: the market's, and those that are about one unit.

#include <inttypes.h>
#include <stdio.h>
#include <strings.h>

#include "base/text.h"
#include "cli/play/keeping.h"

enum {
    NAME_COLUMN = 22,
    PRICE_COLUMN = 42,
    TIMES_MAX = 100,
    KEY_SIZE = 33,
    PERCENT_OF_A_BILLION = 10 * 1000 * 1000,
};

static const cJSON *fetch_offers(play_game *game, const char *unit) {
    return play_call_all(game, "exchange_list", "exchanges", "unit", unit);
}

static void write_counts(play_game *game, const cJSON *amounts) {
    JSON_EACH (amount, amounts) {
        styled_write(game->out, STYLE_GOOD, "%s%" PRId64 " %s",
                     amount != amounts->child ? ", " : "", json_integer_or(amount, "count", 0),
                     play_asset_name(game, json_string_or(amount, "asset", "")));
    }
}

static void write_promises(play_game *game, const cJSON *offer) {
    static const char *const changes[][2] = {
        {"becomes", "units"}, {"teaches", "skills"}, {"raises", "skills"}};

    if (json_first(json_member(offer, "gives")) != NULL) {
        styled_write(game->out, STYLE_GOOD, "gives ");
        write_counts(game, json_member(offer, "gives"));
        styled_write(game->out, STYLE_PLAIN, "  ");
    }
    if (json_member(offer, "unit_exp") != NULL) {
        styled_write(game->out, STYLE_GOOD, "+%" PRId64 " exp  ",
                     json_integer_or(offer, "unit_exp", 0));
    }
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        const char *id = json_string_or(offer, changes[i][0], NULL);
        if (id != NULL) {
            styled_write(game->out, STYLE_GOOD, "%s %s  ", changes[i][0],
                         play_row_name(game, changes[i][1], id));
        }
    }
    if (json_boolean_or(offer, "releases", false)) {
        styled_write(game->out, STYLE_BAD, "it leaves you  ");
    }
}

static void show_offer(play_game *game, const cJSON *offer) {
    styled_write(game->out, STYLE_STRONG, "  %s", play_id_of(offer));
    styled_tab(game->out, NAME_COLUMN);
    styled_write(game->out, STYLE_PLAIN, "%s", play_name_of(offer));
    styled_tab(game->out, PRICE_COLUMN);
    styled_line(game->out, STYLE_NOTICE, "%s", play_write_price(game, offer) ? "" : "free");

    styled_write(game->out, STYLE_PLAIN, "    ");
    write_promises(game, offer);
    play_write_variables(game, json_member(offer, "variables"));
    play_end_with(game, json_string_or(offer, "description", ""));
    JSON_EACH (row, json_member(offer, "odds")) {
        play_say(game, "    %9.9g%%  %" PRId64 " %s",
                 json_number_or(row, "per_billion", 0) / PERCENT_OF_A_BILLION,
                 json_integer_or(row, "count", 0), play_name_of(row));
    }
    play_show_lock(game, offer);
}

void play_show_unit_offers(play_game *game, const char *unit) {
    const cJSON *offers = fetch_offers(game, unit);
    JSON_EACH (offer, offers) {
        show_offer(game, offer);
    }
    if (json_first(offers) != NULL) {
        play_hint(game, "`treat %s OFFER` takes one.", unit);
    }
}

static const char *group_of(const cJSON *offer) {
    return json_string_or(offer, "group", "market");
}

static bool opens_group(const cJSON *offers, const cJSON *offer) {
    const cJSON *first = offers->child;
    while (!text_equal(group_of(first), group_of(offer))) {
        first = first->next;
    }
    return first == offer;
}

void play_market(play_game *game, char *text) {
    const cJSON *offers = fetch_offers(game, NULL);
    bool any = false;
    JSON_EACH (first, offers) {
        if (!opens_group(offers, first) || strncasecmp(group_of(first), text, strlen(text)) != 0) {
            continue;
        }
        any = true;
        styled_line(game->out, STYLE_STRONG, "%s", group_of(first));
        for (const cJSON *offer = first; offer != NULL; offer = offer->next) {
            if (text_equal(group_of(offer), group_of(first))) {
                show_offer(game, offer);
            }
        }
    }
    if (offers != NULL) {
        play_hint(game, any ? "`buy OFFER` takes one." : "Nothing is on offer there.");
    }
}

static void show_receipt(play_game *game, const cJSON *reply, int64_t times) {
    int64_t made = json_integer_or(reply, "times", times);
    if (made < times) {
        play_announce(game, "It could be done only %" PRId64 " of %" PRId64 " times.", made, times);
    }
    bool has_gained = json_first(json_member(reply, "gained")) != NULL;
    styled_write(game->out, STYLE_GOOD, has_gained ? "You got " : "Done");
    write_counts(game, json_member(reply, "gained"));
    styled_write(game->out, STYLE_GOOD, ".");

    // A reply does not list the variables that have moved, which is then all that it was for.
    if (!has_gained && json_member(reply, "changed") == NULL) {
        styled_write(game->out, STYLE_PLAIN, "  ");
        play_write_variables(game, json_member(json_member(reply, "profile"), "variables"));
    }
    styled_end_line(game->out);
    play_show_changes(game, reply);
    play_note_level(game, reply);
}

static void make(play_game *game, const char *offer, const char *unit, int64_t times) {
    uint64_t random[2];
    if (uv_random(NULL, NULL, random, sizeof random, 0, NULL) != 0) {
        play_object(game, "This system gives no random numbers, which a purchase needs.");
        return;
    }
    char key[KEY_SIZE];
    (void)snprintf(key, sizeof key, "%016" PRIx64 "%016" PRIx64, random[0], random[1]);

    buffer *out = play_request_priced(game, "exchange_make");
    json_string(out, "exchange", offer);
    json_string(out, "key", key);
    json_optional(out, "unit", unit);
    json_integer(out, "times", times);
    const cJSON *reply = play_call(game);
    if (reply != NULL) {
        show_receipt(game, reply, times);
    }
}

// `text` is the offer, and then how many times; or `forever`, for one that takes the unit.
static void take_offer(play_game *game, const char *unit, char *text) {
    const cJSON *offers = fetch_offers(game, unit);
    const cJSON *offer =
        offers != NULL ? play_pick(game, offers, "id", play_next_word(&text), "offer") : NULL;
    if (offer == NULL) {
        return;
    }

    int64_t times = 1;
    bool releases = unit != NULL && json_boolean_or(offer, "releases", false);
    if (releases && !text_equal(text, "forever")) {
        play_announce(game, "`treat %s %s forever` gives it up. It cannot be undone.", unit,
                      play_id_of(offer));
    } else if (releases || text[0] == '\0' || play_read_count(game, text, TIMES_MAX, &times)) {
        make(game, play_id_of(offer), unit, times);
    }
}

void play_buy(play_game *game, char *text) {
    take_offer(game, NULL, text);
}

void play_treat(play_game *game, char *text) {
    const cJSON *unit = play_pick_unit(game, play_fetch_profile(game), play_next_word(&text));
    if (unit != NULL) {
        take_offer(game, play_id_of(unit), text);
    }
}
