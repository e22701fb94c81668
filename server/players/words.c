#include "server/players/words.h"

#include "server/core/packs.h"

bool words_screen(struct request *request, const char *key, word_use use) {
    cJSON *member = cJSON_GetObjectItemCaseSensitive(request->body, key);
    if (!cJSON_IsString(member)) {
        return true;
    }

    const char *screened = word_list_screen(*battle_pack_words(packs_current(request->core)), use,
                                            member->valuestring, &request->pool);
    if (screened == NULL) {
        refusal refused = {.code = CODE_FORBIDDEN, .reason = "words"};
        failure_set_field(&refused.why, key, "That holds a word that this game does not allow.");
        reply_refusal(request, &refused);
        return false;
    }
    member->valuestring = arena_string(&request->pool, screened);
    return true;
}
