/* From a rule's name or path to the rule. */
#include <ctype.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "base/output.h"
#include "base/source.h"
#include "read/rule/file.h"
#include "read/rule/notation.h"

typedef struct file_search {
    const cmb_rule_finder *finder;
    const char *name;
    bool has_extension;
    cmb_text folders; /* in which it was not */
    char *path;
} file_search;

void cmb_rule_free(cmb_rule *rule)
{
    cmb_tree_free(&rule->tree);
    free(rule->path);
    rule->path = NULL;
}

static bool is_file(const char *path)
{
    struct stat facts;

    return stat(path, &facts) == 0 && S_ISREG(facts.st_mode);
}

static const char *base_name(const char *path)
{
    return strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
}

/* Takes the folder's name. */
static void look_in(file_search *s, char *folder)
{
    for (size_t i = 0; i < CMB_COUNT(cmb_rule_extensions) && !s->path; i++) {
        char *path = cmb_format("%s%s%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/", s->name,
                                s->has_extension ? "" : cmb_rule_extensions[i]);

        if (is_file(path))
            s->path = path;
        else
            free(path);
    }
    cmb_text_printf(&s->folders, "%s%s", s->folders.count ? ", " : "", folder);
    free(folder);
}

static void look_in_own_folders(file_search *s)
{
    const cmb_rule_finder *finder = s->finder;

    for (size_t i = 0; i < CMB_COUNT(finder->beside); i++) {
        const char *file = finder->beside[i];

        if (file)
            look_in(s, base_name(file) == file ? cmb_strdup("./")
                                               : cmb_strndup(file, (size_t)(base_name(file) - file)));
    }
    if (finder->folder)
        look_in(s, cmb_strdup(finder->folder));
}

static void look_in_golly(file_search *s)
{
    if (getenv("HOME"))
        look_in(s, cmb_format("%s/.golly/Rules", getenv("HOME")));
    look_in(s, cmb_strdup("/usr/local/share/golly/Rules"));
    look_in(s, cmb_strdup("/usr/share/golly/Rules"));
}

/* Golly lets Worm-1 and Worm-2 take their colours from Worm-shared.rule. */
static void share_colors(cmb_rule *rule)
{
    const char *hyphen = strrchr(base_name(rule->path), '-');
    char *path = hyphen ? cmb_format("%.*s-shared.rule", (int)(hyphen - rule->path), rule->path) : NULL;
    cmb_source source;

    if (path && is_file(path) && cmb_source_read(&source, path, NULL)) {
        cmb_rule_read_colors(rule, &source);
        cmb_source_free(&source);
    }
    free(path);
}

/* A rule is called after its file, so that its patterns find it again. The name must be safe in a pattern's
 * header and in a netlist, and keeps its extension if it would otherwise mean a built-in rule. */
static void name_after_file(cmb_rule *rule, cmb_diags *diags)
{
    const char *file = base_name(rule->path), *extension = strrchr(file, '.');
    int length = (int)CMB_MIN(extension - file, CMB_RULE_NAME_SIZE - 8);
    cmb_rule built_in;

    if (rule->name[0] && (strncmp(rule->name, file, (size_t)length) != 0 || rule->name[length]))
        cmb_warn(diags, "%s says '@RULE %s', but as in Golly, a rule has the name of its file", rule->path,
                 rule->name);
    snprintf(rule->name, sizeof rule->name, "%.*s", length, file);
    for (char *c = rule->name; *c; c++) {
        if (iscntrl((unsigned char)*c) || strchr("\"'\\:,{}", *c))
            *c = '_';
    }
    if (!rule->name[0] || !cmb_rule_read_notation(&built_in, rule->name))
        snprintf(rule->name + length, sizeof rule->name - (size_t)length, "%s", extension);
}

/* Building a tree leaves many nodes behind that it does not use. */
static void compact(cmb_rule *rule)
{
    cmb_tree kept = {.states = rule->states};
    cmb_node *copies = cmb_tree_new_copies(&rule->tree);

    rule->root = cmb_tree_copy(&kept, &rule->tree, rule->root, copies);
    free(copies);
    kept.interrupt = rule->tree.interrupt; /* not before, since a copy that is cut short is wrong */
    cmb_tree_free(&rule->tree);
    rule->tree = kept;
}

static bool read_file(cmb_rule *rule, const char *path, const cmb_rule_finder *finder, cmb_diags *diags)
{
    bool is_lua = cmb_path_has_extension(path, ".lua");
    cmb_source source;

    if (is_lua && !finder->read_lua)
        return cmb_fail(diags, "%s: a rule in Lua cannot be used here", path);
    if (!cmb_source_read(&source, path, diags))
        return false;
    bool read = (is_lua ? finder->read_lua : cmb_rule_read_golly)(rule, &source, finder->interrupt, diags);

    cmb_source_free(&source);
    if (!read)
        return false;
    rule->path = cmb_strdup(path);
    if (!is_lua && !rule->has_palette)
        share_colors(rule);
    name_after_file(rule, diags);
    compact(rule);
    cmb_rule_simplify(rule);
    return true;
}

static bool refuse_missing(const file_search *s, const char *text, const char *place, cmb_diags *diags)
{
    if (cmb_is_among(s->name, "JvN29 Nobili32 Hutton32"))
        return cmb_rule_refuse(
            text, place,
            "von Neumann's rule of 29 states and its variants are built into Golly, which has "
            "no rule file for them",
            diags);
    char *problem = cmb_format("it is not a rule that combsim knows, and there is no %.100s%s in %s", s->name,
                               s->has_extension ? "" : ".rule", s->folders.items);

    cmb_rule_refuse(text, place, problem, diags);
    free(problem);
    return cmb_hint(diags, "--rules DIR names another folder; " CMB_RULES_LOOK_LIKE);
}

/* A notation comes first, then the user's files, then the names that are built in, then Golly's files. */
static bool load_by_name(cmb_rule *rule, file_search *s, const char *text, const char *place,
                         cmb_diags *diags)
{
    const char *problem = s->has_extension ? cmb_unknown_rule : cmb_rule_read_notation(rule, text);
    bool may_be_file = *s->name && !strchr(s->name, '/');

    if (may_be_file && (problem || cmb_rule_is_word(s->name)))
        look_in_own_folders(s);
    if (may_be_file && problem)
        look_in_golly(s);
    if (s->path)
        return read_file(rule, s->path, s->finder, diags);
    if (may_be_file && problem == cmb_unknown_rule)
        return refuse_missing(s, text, place, diags);
    if (s->has_extension)
        return cmb_rule_refuse(text, place, "a file may name a rule, but not give its path", diags);
    return !problem || cmb_rule_parse(rule, text, place, diags);
}

bool cmb_rule_is_known(const char *text, const cmb_rule_finder *finder)
{
    /* "b" and "s1" are notations too, but more likely the names of missing files. */
    bool is_meant =
        strlen(text) > 2 && (isupper((unsigned char)*text) || strpbrk(text, "/,:") || cmb_rule_is_word(text));
    cmb_rule rule;

    if (cmb_rule_extension_length(text) || (is_meant && cmb_rule_parse(&rule, text, NULL, NULL)))
        return true;
    char *name = cmb_strndup(text, cmb_rule_name_length(text));
    file_search s = {.finder = finder, .name = name};

    if (!strchr(name, '/')) {
        look_in_own_folders(&s);
        look_in_golly(&s);
    }
    bool found = s.path != NULL;

    cmb_text_free(&s.folders);
    free(s.path);
    free(name);
    return found;
}

bool cmb_rule_check_folder(const char *folder, cmb_diags *diags)
{
    struct stat facts;

    return (stat(folder, &facts) == 0 && S_ISDIR(facts.st_mode)) ||
           cmb_fail(diags, "--rules: there is no folder '%s'", folder);
}

bool cmb_rule_load(cmb_rule *rule, const char *text, const char *place, const cmb_rule_finder *finder,
                   cmb_diags *diags)
{
    *rule = (cmb_rule){0};
    if (finder->folder && !cmb_rule_check_folder(finder->folder, diags))
        return false;
    char *name = cmb_strndup(text, cmb_rule_name_length(text));
    file_search s = {.finder = finder, .name = name, .has_extension = cmb_rule_extension_length(text) > 0};
    bool is_path = s.has_extension && !place && (strchr(name, '/') || is_file(name));

    for (size_t length = strlen(name); length > 0 && isspace((unsigned char)name[length - 1]);)
        name[--length] = '\0';
    bool loaded = is_path ? read_file(rule, name, finder, diags) : load_by_name(rule, &s, text, place, diags);

    cmb_text_free(&s.folders);
    free(s.path);
    free(name);
    return loaded;
}
