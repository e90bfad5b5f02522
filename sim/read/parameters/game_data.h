/* Recipes and items from the game's data-raw-dump.json, of 1.1 or 2.x. It is kept as JSON, cut down to
 *
 *   {"recipe": {NAME: {"time", "ingredients": [PART], "products": [PART]}}, "item": {NAME: {"stack_size",
 * "weight"}}}
 *
 * where a PART is {"type", "name", "amount"}. */
#ifndef CMB_READ_PARAMETERS_GAME_DATA_H
#define CMB_READ_PARAMETERS_GAME_DATA_H

#include <jansson.h>

#include "base/diag.h"
#include "circuit/signal.h"

/* A new reference, or NULL. */
json_t *cmb_game_data_read(const cmb_source *dump, cmb_diags *diags);
/* Appends a dump that has only the recipes' ingredients and products. */
void cmb_game_data_put_recipes(cmb_text *out, const json_t *data);
/* The recipe that a signal stands for: itself, the one of its name, or the first that makes it. NULL if there
 * is none, or `data` is NULL. */
const char *cmb_game_data_recipe_of(const json_t *data, const cmb_prototype *signal);
/* A PART's signal, in a recipe of that quality. */
cmb_signal cmb_game_data_signal(cmb_signals *signals, const json_t *part, unsigned quality);
/* A recipe's or an item's member, or NULL. `name` may be NULL. */
json_t *cmb_game_data_get(const json_t *data, const char *sort, const char *name, const char *member);

#endif
