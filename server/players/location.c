#include "server/players/location.h"

#include "server/players/players.h"

void players_send_to_id(struct core *core, const char *id, outbox_message message) {
    if (players_is_here(core, id)) {
        players_send(core, players_find(core, id), message);
    } else {
        PARTS_TELL(send_elsewhere, core, id, message);
    }
}

bool players_send_for(struct request *request) {
    if (request->player->away) {
        request->proxy->needs_sender = true;
    }
    return request->player->away;
}

struct player *players_stand_in(struct core *core, const storage_account *card) {
    if (players_is_here(core, card->id)) {
        return players_find(core, card->id);
    }

    return players_adopt(core, card);
}

struct player *players_read_stand_in(struct core *core, const cJSON *card) {
    return players_stand_in(core, &(storage_account){
                                      .id = json_string_or(card, "id", ""),
                                      .name = json_string_or(card, "name", ""),
                                      .portrait = json_string_or(card, "portrait", ""),
                                      .level = (int)json_integer_or(card, "level", 1),
                                  });
}
