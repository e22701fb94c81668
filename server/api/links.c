#include "server/api/links.h"

#include "battle/battle.h"
#include "server/players/accounts/accounts.h"
#include "storage/operations/players/credentials.h"

typedef struct resolving {
    struct call *call;
    call_handler *next;
    size_t unanswered;
} resolving;

typedef struct mention {
    resolving *task;
    cJSON *object;
    const char *key;
} mention;

static void on_link_read(void *context, const void *player) {
    const mention *named = context;
    if (player != NULL) {
        cJSON_ReplaceItemInObjectCaseSensitive(named->object, named->key,
                                               cJSON_CreateString(player));
    }
    if (--named->task->unanswered == 0) {
        named->task->next(named->task->call);
    }
}

static void look_up(resolving *task, cJSON *object, const char *key) {
    const char *id = json_string_or(object, key, "");
    if (player_id_is_valid(id) && !accounts_is_guest(id)) {
        mention *named =
            arena_copy(&task->call->pool, &(mention){task, object, key}, sizeof *named);
        task->unanswered++;
        storage_link_find(core_batch(task->call->core), id,
                          (storage_callback){on_link_read, named});
    }
}

void links_resolve(struct call *call, call_handler *next) {
    resolving *task = arena_copy(&call->pool, &(resolving){call, next, 0}, sizeof *task);
    look_up(task, call->path, "player");
    for (int i = 0; call->route->gathers_players && i < BATTLE_SEATS_MAX; i++) {
        look_up(task, cJSON_GetArrayItem(json_member(call->body, "players"), i), "id");
    }
    if (task->unanswered == 0) {
        next(call);
    }
}
