// What may be an id, and what to say of a name that nothing has. Private to the compiler.
#pragma once

#include "base/text.h"
#include "battle/compiler/schema/schema.h"

MUST_USE bool names_check_id(const char *id, failure *why);

// Offers a table's ids; of a very long one, those that sort near the word.
void names_offer_rows(text_suggestion *guess, const battle_pack *pack, pack_table which);

// Says `unknown NOUN "word" (did you mean "other"?)`, and returns false.
bool names_refuse(failure *why, const char *noun, const text_suggestion *guess);

// These explain why they find nothing: NULL, or a negative number.
const row_head *names_find_row(const battle_pack *pack, pack_table which, const char *id,
                               failure *why);
int names_find_tag(const battle_pack *pack, const char *name, failure *why);
int names_find_choice(const char *const *choices, const char *word, failure *why);

// `gold` or `exp`.
bool names_is_currency(const char *name);

// Gives the pack's own copy of the name. `item` is left NULL for gold and experience.
const char *names_find_asset(const battle_pack *pack, const char *name, const row_head **item,
                             failure *why);

// The unit that a name in this column gives, or NULL.
const unit_row *names_find_given_unit(const battle_pack *pack, const schema_column *column,
                                      const char *name);
