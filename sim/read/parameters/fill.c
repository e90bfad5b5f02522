/* Working out a blueprint's parameters from first to last, as the game does when the blueprint is built. */
#include <math.h>
#include <string.h>
#include <strings.h>

#include "base/limits.h"
#include "circuit/signal_lookup.h"
#include "read/blueprint/leftovers.h"
#include "read/parameters.h"
#include "read/parameters/expression.h"
#include "read/parameters/game_data.h"
#include "read/parameters/substitute.h"

#define PLACEHOLDER "parameter-"
#define ROCKET_GRAMS 1e6

typedef struct parameter_entry {
    json_t *json;
    cmb_parameter shown;
    const char *formula;
    const char *origin, *relation; /* the id whose recipe gives it, and the key that says so */
    size_t place;                  /* among the entries of that origin and relation, from 0 */
    const cmb_argument *argument;
    bool is_open; /* a placeholder that got no signal, or what depends on one */
    cmb_substitution change;
} parameter_entry;

typedef struct filler {
    cmb_parameters *parameters;
    cmb_circuit *circuit;
    cmb_diags *diags;
    CMB_LIST(parameter_entry) entries;
    parameter_entry *now;
    cmb_index lacking; /* NAME=WHAT for each value that only recipe data could give */
    bool failed;
} filler;

static const char *text_of(filler *f, const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));

    return text && text[0] ? cmb_arena_strdup(&f->parameters->arena, text) : NULL;
}

static const char *keep(filler *f, char *text)
{
    const char *kept = cmb_arena_strdup(&f->parameters->arena, text);

    free(text);
    return kept;
}

static bool is_same(const char *a, const char *b)
{
    return a && b && strcmp(a, b) == 0;
}

static bool is_placeholder(const char *id)
{
    return cmb_is_among(id, PLACEHOLDER "[0-9]");
}

static void read_origin(filler *f, parameter_entry *it)
{
    static const char *const relations[] = {"ingredient-of", "item-ingredient-of", "fluid-ingredient-of",
                                            "product-of",    "item-product-of",    "fluid-product-of"};

    for (size_t i = 0; i < CMB_COUNT(relations) && !it->origin; i++) {
        it->relation = relations[i];
        it->origin = text_of(f, it->json, relations[i]);
    }
    CMB_EACH (const parameter_entry, earlier, f->entries)
        it->place += is_same(earlier->origin, it->origin) && earlier->relation == it->relation;
    if (it->origin)
        it->shown.source = keep(f, cmb_format("%.*s %zu of %s", (int)(strlen(it->relation) - strlen("-of")),
                                              it->relation, it->place + 1, it->origin));
}

/* One that says neither what it replaces nor with what is passed over. */
static void read_entry(filler *f, json_t *json)
{
    const json_t *number = json_object_get(json, "number");
    double stored =
        json_is_string(number) ? strtod(json_string_value(number), NULL) : json_number_value(number);
    parameter_entry it = {json,
                          {.name = text_of(f, json, "name"), .variable = text_of(f, json, "variable")},
                          .change = {.id = text_of(f, json, "id"), .only_quality = CMB_NONE}};
    bool is_fixed = json_is_true(json_object_get(json, "not-parametrised")) ||
                    json_is_false(json_object_get(json, "parameter"));

    if (!it.change.id && !(number && stored >= INT32_MIN && stored <= UINT32_MAX))
        return;
    it.shown.is_signal = it.change.id != NULL;
    it.change.stored = it.change.number = it.change.id ? 0 : (int32_t)(uint32_t)(int64_t)stored;
    it.shown.stored = it.change.id ? it.change.id : keep(f, cmb_format("%d", (int)it.change.stored));
    if (!is_fixed && it.change.id)
        read_origin(f, &it);
    else if (!is_fixed && json_is_true(json_object_get(json, "dependent")))
        it.shown.source = it.formula = text_of(f, json, "formula");
    it.shown.is_asked = !is_fixed && !it.shown.source;
    CMB_PUSH(f->entries, it);
}

/* How well a word names it: 3 by variable, 2 by name or id, 1 by name in another case, or 0. */
static int likeness(const parameter_entry *it, const char *word)
{
    if (is_same(it->shown.variable, word))
        return 3;
    if (is_same(it->shown.name, word) || is_same(it->shown.stored, word))
        return 2;
    return it->shown.name && strcasecmp(it->shown.name, word) == 0;
}

/* The best, and how many are as good. */
static parameter_entry *find_entry(const filler *f, const char *word, size_t *count)
{
    parameter_entry *best = NULL;

    *count = 0;
    CMB_EACH (parameter_entry, it, f->entries) {
        int own = likeness(it, word), others = best ? likeness(best, word) : 0;

        *count = own > others ? 1 : *count + (own && own == others);
        best = own > others ? it : best;
    }
    return best;
}

static void choose_key(const filler *f, parameter_entry *it)
{
    const char *words[] = {it->shown.stored, it->shown.name, it->shown.variable};
    size_t count;

    it->shown.key = words[0];
    for (size_t i = 1; i < CMB_COUNT(words); i++) {
        if (words[i] && find_entry(f, words[i], &count) == it && count == 1)
            it->shown.key = words[i];
    }
}

static bool uses_recipe_data(const char *formula)
{
    return cmb_is_among(formula, "*p[0-9]_[srti]*");
}

static bool assign(filler *f, cmb_argument *argument)
{
    size_t count;
    parameter_entry *it = argument->is_used ? NULL : find_entry(f, argument->name, &count);

    if (!it)
        return true;
    if (count > 1) {
        cmb_fail(f->diags, "%zu parameters answer to '%s'", count, argument->name);
        return cmb_hint(f->diags, "'combsim check' lists what else each is called");
    }
    if (it->argument && strcmp(it->argument->value, argument->value) != 0)
        return cmb_fail(f->diags, "'%s' and '%s' are one parameter, and are given different values",
                        it->argument->name, argument->name);
    if (it->formula && !uses_recipe_data(it->formula))
        return cmb_fail(f->diags, "the parameter '%s' cannot be given: it is worked out as %s",
                        argument->name, it->formula);
    if (!it->shown.is_asked && !it->shown.source)
        return cmb_fail(f->diags, "the parameter '%s' cannot be given: the blueprint keeps it at %s",
                        argument->name, it->shown.stored);
    it->argument = argument;
    argument->is_used = true;
    return true;
}

static const parameter_entry *earlier_with_id(const filler *f, const char *id)
{
    for (const parameter_entry *it = f->entries.items; it < f->now; it++) {
        if (is_same(it->change.id, id))
            return it;
    }
    return NULL;
}

static void lack(filler *f, const char *name, const char *what)
{
    char *option = cmb_format("%s=%s", name, what);

    cmb_index_add(&f->lacking, option, strlen(option));
    free(option);
    f->now->is_open = true;
}

/* What `letter` and `index` ask about the entry's signal, or NaN if nothing says. */
static double look_up(const filler *f, const parameter_entry *it, char letter, size_t index)
{
    const json_t *data = f->parameters->game_data;
    const cmb_prototype *signal = cmb_signal_prototype(&f->circuit->signals, it->change.signal);
    const json_t *size = cmb_game_data_get(data, "item", signal->name, "stack_size");
    double weight = json_number_value(cmb_game_data_get(data, "item", signal->name, "weight"));
    const json_t *ingredients = cmb_game_data_get(data, "recipe", it->change.recipe, "ingredients");

    if (!it->change.signal || signal->type == CMB_TYPE_VIRTUAL ||
        (signal->type == CMB_TYPE_FLUID && strchr("sr", letter)))
        return 0;
    if (letter == 's')
        return size ? json_number_value(size) : signal->stack_size ? (double)signal->stack_size : NAN;
    if (letter == 'r')
        return weight > 0             ? floor(ROCKET_GRAMS / weight)
               : signal->weight_known ? (double)signal->rocket_amount
                                      : NAN;
    if (!ingredients)
        return NAN;
    return json_number_value(letter == 't'
                                 ? cmb_game_data_get(data, "recipe", it->change.recipe, "time")
                                 : json_object_get(json_array_get(ingredients, index - 1), "amount"));
}

/* pN_s, pN_r, pN_t and pN_iK are about what parameter-N became. */
static bool read_fact(filler *f, const char *name, double *value)
{
    if (!cmb_is_among(name, "p[0-9]_[srt] p[0-9]_i[1-9] p[0-9]_i[1-9][0-9]"))
        return false;
    const cmb_argument *argument = cmb_parameters_take(f->parameters, name);
    char id[] = PLACEHOLDER "N";

    id[strlen(PLACEHOLDER)] = name[1];
    const parameter_entry *it = earlier_with_id(f, id);

    *value = NAN;
    if (argument)
        f->failed |= !cmb_argument_number(argument, value, f->diags);
    else if (!it || it->is_open)
        f->now->is_open = true;
    else if (isnan(*value = look_up(f, it, name[3], strtoul(name + 4, NULL, 10))))
        lack(f, name,
             name[3] == 't'   ? "SECONDS"
             : name[3] == 's' ? "STACK_SIZE"
             : name[3] == 'r' ? "ROCKET_CAPACITY"
                              : "AMOUNT");
    return true;
}

static bool read_variable(void *context, const char *name, double *value)
{
    filler *f = context;

    for (const parameter_entry *it = f->now; it-- > f->entries.items;) {
        if (is_same(it->shown.variable, name)) {
            f->now->is_open |= it->is_open;
            *value = it->is_open ? NAN : (double)it->change.number;
            return true;
        }
    }
    return read_fact(f, name, value);
}

static void settle_formula(filler *f, parameter_entry *it)
{
    cmb_diags said = {0};
    double value;
    bool is_valid = cmb_expression_evaluate(it->formula, read_variable, f, &value, &said) &&
                    (it->is_open || !isnan(value) ||
                     cmb_fail(&said, "the formula '%.200s' gives no number", it->formula));

    if (is_valid && !it->is_open)
        it->change.number = (int32_t)fmin(fmax(value, INT32_MIN), INT32_MAX);
    it->is_open |= !is_valid;
    /* A blueprint that was given nothing still runs with what it stores. */
    if (!is_valid && f->parameters->arguments.count == 0)
        cmb_warn(f->diags, "%s, so %s stays as it is stored", said.list.items[0].message, it->shown.stored);
    else
        f->failed |= !is_valid;
    if (f->failed)
        cmb_diags_move(f->diags, &said);
    cmb_diags_free(&said);
}

static void settle_number(filler *f, parameter_entry *it)
{
    double value = 0;

    if (!it->argument) {
        if (it->formula)
            settle_formula(f, it);
    } else if (!cmb_argument_number(it->argument, &value, f->diags)) {
        f->failed = true;
    } else if (value != floor(value) || value < INT32_MIN || value > INT32_MAX) {
        f->failed = !cmb_fail(f->diags, "the parameter '%s' takes a whole number from %d to %d, not '%s'",
                              it->argument->name, INT32_MIN, INT32_MAX, it->argument->value);
    } else {
        it->change.number = (int32_t)value;
    }
    it->shown.value = it->is_open ? NULL : keep(f, cmb_format("%d", (int)it->change.number));
}

/* False if the recipe is not known. With too few parts the signal is blank. */
static bool take_part(filler *f, parameter_entry *it, const parameter_entry *origin)
{
    json_t *part, *parts = cmb_game_data_get(f->parameters->game_data, "recipe", origin->change.recipe,
                                             strstr(it->relation, "product") ? "products" : "ingredients");
    size_t i, place = 0;

    json_array_foreach (parts, i, part) {
        cmb_signal signal =
            cmb_game_data_signal(&f->circuit->signals, part, cmb_signal_quality(origin->change.signal));
        bool is_fluid = cmb_signal_prototype(&f->circuit->signals, signal)->type == CMB_TYPE_FLUID;

        if (!cmb_is_among(it->relation, is_fluid ? "item-*" : "fluid-*") && place++ == it->place)
            it->change.signal = signal;
    }
    return parts || !origin->change.signal;
}

static bool is_a_machines_recipe(const cmb_circuit *circuit, const char *id)
{
    char *keys = cmb_format("\"recipe\":\"%s\"", id);
    bool found = false;

    CMB_EACH (const cmb_unit, unit, circuit->units)
        found |= unit->extra && strstr(unit->extra, keys);
    free(keys);
    return found;
}

/* The game's data may know names that we do not. Without it, a machine's recipe may have any name that is no
 * slip for a signal's. */
static void introduce(filler *f, const parameter_entry *it)
{
    const json_t *data = f->parameters->game_data;
    cmb_signals *signals = &f->circuit->signals;
    char *name = cmb_strndup(it->argument->value, strcspn(it->argument->value, "@"));
    cmb_suggestion suggestion = {.typed = name};

    CMB_EACH (const cmb_prototype, known, signals->known_prototypes)
        cmb_suggestion_offer(&suggestion, known->name);
    bool is_guess = !data && !suggestion.best && strchr(name, '-') && !strchr(name, '/') &&
                    !cmb_signal_lookup(signals, name, NULL) &&
                    is_a_machines_recipe(f->circuit, it->change.id);

    if (is_guess)
        cmb_note(f->diags, "'%s' is no item or fluid, so it is taken for a recipe", name);
    if (cmb_game_data_get(data, "item", name, "stack_size"))
        cmb_signal_intern(signals, CMB_TYPE_ITEM, name, CMB_NORMAL);
    else if (is_guess || cmb_game_data_get(data, "recipe", name, "time"))
        cmb_signal_intern(signals, CMB_TYPE_RECIPE, name, CMB_NORMAL);
    free(name);
}

/* Sets `change.recipe` exactly if the signal is replaced. */
static void settle_signal(filler *f, parameter_entry *it)
{
    const parameter_entry *origin = it->origin ? earlier_with_id(f, it->origin) : NULL;
    cmb_text value = {0};

    if (it->argument) {
        introduce(f, it);
        f->failed |= !cmb_argument_signal(it->argument, &f->circuit->signals, &it->change.signal, f->diags);
    } else if (!origin || !origin->change.recipe) {
        it->is_open = is_placeholder(it->change.id) && (it->shown.is_asked || it->origin);
        it->shown.value = it->is_open ? NULL : it->shown.stored;
        return;
    } else if (!take_part(f, it, origin)) {
        lack(f, it->change.id, "SIGNAL");
        return;
    }
    const cmb_prototype *chosen = cmb_signal_prototype(&f->circuit->signals, it->change.signal);
    const char *recipe = cmb_game_data_recipe_of(f->parameters->game_data, chosen);

    it->change.recipe = recipe ? recipe : chosen->name;
    cmb_signal_put_name(&value, &f->circuit->signals, it->change.signal);
    it->shown.value = keep(f, cmb_text_take(&value));
}

static bool refuse_for_lack_of_data(const filler *f)
{
    cmb_text options = {0};

    CMB_EACH (const cmb_index_key, option, f->lacking.keys)
        cmb_text_printf(&options, " --param %s", option->bytes);
    cmb_fail(f->diags, "the parameters need values from recipes or items that %s",
             f->parameters->game_data ? "the game's data dump lacks" : "combsim does not know");
    cmb_hint(
        f->diags, "give%s%s%s", options.items, strstr(options.items, "=SIGNAL") ? " (_ is no signal)" : "",
        f->parameters->game_data ? "" : "; or --game-data with the file that 'factorio --dump-data' writes");
    cmb_text_free(&options);
    return false;
}

static bool refuse_unused(const filler *f, const cmb_argument *argument)
{
    enum { MOST_LISTED = 30 };
    cmb_suggestion suggestion = {.typed = argument->name};
    cmb_text keys = {0};
    size_t listed = 0;

    CMB_EACH (const cmb_parameter, it, f->parameters->list) {
        if (!it->is_asked)
            continue;
        cmb_suggestion_offer(&suggestion, it->key);
        cmb_suggestion_offer(&suggestion, it->name ? it->name : it->key);
        if (listed++ < MOST_LISTED)
            cmb_text_printf(&keys, "%s'%s'", keys.count ? ", " : "", it->key);
        if (listed <= MOST_LISTED && it->name && !is_same(it->name, it->key))
            cmb_text_printf(&keys, " (%s)", it->name);
    }
    cmb_fail(f->diags, "no parameter named '%s'", argument->name);
    if (suggestion.best)
        cmb_hint(f->diags, "did you mean '%s'? The parameters are %s", suggestion.best, keys.items);
    else
        cmb_hint(f->diags, "%s%s", listed ? "the parameters are " : "this circuit has no parameters to give",
                 cmb_text_string(&keys));
    cmb_text_free(&keys);
    return false;
}

static bool settle_all(filler *f)
{
    CMB_EACH (cmb_argument, argument, f->parameters->arguments) {
        if (!assign(f, argument))
            return false;
    }
    for (size_t i = 0; i < f->entries.count && !f->failed; i++) {
        f->now = &f->entries.items[i];
        choose_key(f, f->now);
        (f->now->change.id ? settle_signal : settle_number)(f, f->now);
        CMB_PUSH(f->parameters->list, f->now->shown);
    }
    CMB_EACH (const cmb_argument, argument, f->parameters->arguments) {
        if (!argument->is_used && !f->failed)
            return refuse_unused(f, argument);
    }
    return !f->failed && (f->lacking.keys.count == 0 || refuse_for_lack_of_data(f));
}

/* Entries that store the same thing stand for the same settings, unless they are of signals at two qualities.
 */
static bool tell_apart(filler *f, parameter_entry *it)
{
    const char *quality = text_of(f, json_object_get(it->json, "quality-condition"), "quality");

    CMB_EACH (const parameter_entry, other, f->entries) {
        if (other == it || !is_same(other->shown.stored, it->shown.stored))
            continue;
        if (it->change.id && quality)
            it->change.only_quality = cmb_quality_intern(&f->circuit->signals, quality);
        else if (other->argument && it->argument && !is_same(other->shown.value, it->shown.value))
            return cmb_fail(f->diags,
                            "'%s' and '%s' are both stored as %s, so they cannot be given different values",
                            it->shown.key, other->shown.key, it->shown.stored);
        else if (!other->argument && !is_same(other->shown.value, it->shown.value))
            cmb_warn(f->diags, "'%s' and '%s' are both stored as %s, so they get one value", it->shown.key,
                     other->shown.key, it->shown.stored);
    }
    return true;
}

/* What is still open stays for the game to ask, with numbers in its formulas for the variables that are gone.
 */
static void keep_open_entries(filler *f, json_t *header)
{
    json_t *open = json_array();
    cmb_text formula = {0};

    CMB_EACH (parameter_entry, it, f->entries) {
        if (!it->is_open)
            continue;
        f->now = it;
        cmb_text_clear(&formula);
        if (it->formula) {
            cmb_expression_put_partly(&formula, it->formula, read_variable, f);
            json_object_set_new(it->json, "formula", json_string(formula.items));
        }
        json_array_append(open, it->json);
    }
    if (json_array_size(open))
        json_object_set(header, "parameters", open);
    json_decref(open);
    cmb_text_free(&formula);
}

static bool apply(filler *f, json_t *header)
{
    cmb_substitutions changes = {0};
    bool is_valid = true;

    CMB_EACH (parameter_entry, it, f->entries) {
        if (is_valid && (it->change.recipe || it->change.number != it->change.stored)) {
            is_valid = tell_apart(f, it);
            CMB_PUSH(changes, it->change);
        }
    }
    if (is_valid && f->entries.count &&
        (f->parameters->arguments.count || (changes.count && !f->parameters->keeps_template))) {
        json_object_del(header, "parameters");
        cmb_substitute(f->circuit, header, &changes);
        keep_open_entries(f, header);
        f->circuit->extra = cmb_extra_of(f->circuit, header);
    }
    free(changes.items);
    return is_valid;
}

bool cmb_parameters_fill(cmb_parameters *parameters, cmb_circuit *circuit, cmb_diags *diags)
{
    filler f = {parameters, circuit, diags, .failed = false};
    json_t *header = circuit->extra && strstr(circuit->extra, "\"parameters\"")
                         ? json_loads(circuit->extra, 0, NULL)
                         : NULL;
    json_t *list = json_incref(json_object_get(header, "parameters"));
    bool is_valid = json_array_size(list) <= CMB_LIMIT_PARAMETERS ||
                    cmb_fail(diags, "the blueprint has %zu parameters, and the limit is %d",
                             json_array_size(list), CMB_LIMIT_PARAMETERS);

    for (size_t i = 0; is_valid && i < json_array_size(list); i++)
        read_entry(&f, json_array_get(list, i));
    is_valid = is_valid && settle_all(&f) && apply(&f, header);
    free(f.entries.items);
    cmb_index_free(&f.lacking);
    json_decref(list);
    json_decref(header);
    return is_valid;
}
