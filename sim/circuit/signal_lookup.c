#include "circuit/signal_lookup.h"

#include <ctype.h>
#include <string.h>

static void refuse_name(const cmb_signals *signals, const char *name, cmb_diags *diags)
{
    cmb_suggestion suggestion = {.typed = name};
    char *as_virtual = cmb_format("signal-%s", name);

    CMB_EACH (const cmb_prototype, own, signals->prototypes) {
        if (own - signals->prototypes.items >= CMB_SIGNAL_FIRST_NAMED >> CMB_QUALITY_BITS)
            cmb_suggestion_offer(&suggestion, own->name);
    }
    CMB_EACH (const cmb_prototype, known, signals->known_prototypes)
        cmb_suggestion_offer(&suggestion, known->name);
    char *last = as_virtual + strlen(as_virtual) - 1;
    bool is_letter =
        isalpha((unsigned char)*last) && (!name[1] || (strncmp(name, "signal-", 7) == 0 && !name[8]));

    cmb_fail(diags, "no signal named '%s'", name);
    if (is_letter)
        cmb_hint(diags, "letter signals are capitals: did you mean '%c'?", toupper((unsigned char)*last));
    else if (cmb_signal_known(signals, as_virtual) || suggestion.best)
        cmb_hint(diags, "did you mean '%s'? A mod's signal needs its type, as in item/%s",
                 cmb_signal_known(signals, as_virtual) ? as_virtual : suggestion.best, name);
    else
        cmb_hint(diags,
                 "a signal is a capital letter or one of the game's names, such as iron-plate or signal-red; "
                 "any other needs its type, as in item/%s",
                 name);
    free(as_virtual);
}

static cmb_signal find_bare(cmb_signals *signals, const char *name, cmb_diags *diags)
{
    if ((isupper((unsigned char)name[0]) && !name[1]) || cmb_signal_known(signals, name) ||
        cmb_is_among(name, "each anything everything"))
        return cmb_signal_parse(signals, name);
    for (cmb_signal_type type = CMB_TYPE_ITEM; type < CMB_TYPE_COUNT; type++) {
        if (cmb_signal_find(signals, type, name))
            return cmb_signal_find(signals, type, name);
    }
    refuse_name(signals, name, diags);
    return CMB_SIGNAL_NONE;
}

/* A netlist puts a mod's names in quotes. */
static char *unquote(char *text)
{
    size_t length = strlen(text);

    if (length < 3 || text[0] != '"' || text[length - 1] != '"')
        return text;
    text[length - 1] = '\0';
    return text + 1;
}

static cmb_signal find_signal(cmb_signals *signals, char *name, char *quality, cmb_diags *diags)
{
    char *slash = strchr(name, '/');
    cmb_signal_type type;

    if (quality && quality[0] != '"' &&
        cmb_index_find(&signals->qualities, quality, strlen(quality)) == CMB_NONE) {
        cmb_fail(diags, "no quality named '%s'", quality);
        return cmb_hint(
            diags, "the game has normal, uncommon, rare, epic and legendary; put a mod's quality in quotes");
    }
    if (slash)
        *slash = '\0';
    bool has_type = slash && slash[1] && cmb_signal_type_parse(name, &type);

    if (slash)
        *slash = '/';
    cmb_signal signal = has_type ? cmb_signal_intern(signals, type, unquote(slash + 1), CMB_NORMAL)
                                 : find_bare(signals, name, diags);

    if (cmb_signal_is_wildcard(signal))
        return cmb_fail(diags, "'%s' is no signal that a wire can carry", name);
    return signal && quality ? cmb_signal_with_quality(signal, cmb_quality_intern(signals, unquote(quality)))
                             : signal;
}

cmb_signal cmb_signal_lookup(cmb_signals *signals, const char *text, cmb_diags *diags)
{
    if (!text[0] || text[0] == '@')
        return cmb_fail(diags, "'%s' is no signal that a wire can carry", text);
    char *name = cmb_strdup(text), *mark = strrchr(name, '@');

    /* A mark inside a quoted name starts no quality. */
    if (mark && mark[1] != '"' && strchr(mark, '"'))
        mark = NULL;
    if (mark)
        *mark++ = '\0';
    cmb_signal signal = find_signal(signals, name, mark, diags);

    free(name);
    return signal;
}

cmb_signal cmb_signal_or_state(cmb_signals *signals, const char *text, cmb_diags *diags)
{
    cmb_signal state = cmb_signal_find(signals, CMB_TYPE_COUNT, text);
    cmb_signal signal = state ? state : cmb_signal_lookup(signals, text, diags);
    cmb_suggestion suggestion = {.typed = text};

    for (state = CMB_SIGNAL_ENABLED; !signal && state < CMB_SIGNAL_FIRST_NAMED;
         state += 1 << CMB_QUALITY_BITS)
        cmb_suggestion_offer(&suggestion, cmb_signal_prototype(signals, state)->name);
    if (suggestion.best && suggestion.distance == 1)
        cmb_hint(diags, "did you mean a machine's '%s'?", suggestion.best);
    return signal;
}
