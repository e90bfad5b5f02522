/* Finding the blueprints in a string's JSON, and picking one. */
#include <inttypes.h>
#include <string.h>
#include <strings.h>

#include "base/limits.h"
#include "read/blueprint.h"
#include "read/blueprint/cursor.h"
#include "read/blueprint/decode.h"

enum { NO_SLOT = -1, ENTRIES_IN_A_HINT = 30 };

/* An entry as it is met, before the slots of its book are settled. */
typedef struct book_node {
    cmb_book_entry entry;
    bool filled;
    int64_t slot, active_slot;
    size_t order;
    CMB_LIST(struct book_node) children;
} book_node;

static void read_wrapper(cmb_book *book, cmb_cursor *cursor, book_node *into, int depth);

static int64_t read_slot(cmb_cursor *cursor)
{
    json_t *value = cmb_cursor_read(cursor);
    double number = json_is_number(value) ? json_number_value(value) : NO_SLOT;

    json_decref(value);
    return number >= 0 && number <= INT32_MAX ? (int64_t)number : NO_SLOT;
}

static void read_children(cmb_book *book, cmb_cursor *cursor, book_node *parent)
{
    CMB_EACH_ITEM (cursor, "'blueprints'") {
        book_node child = {.slot = NO_SLOT, .order = parent->children.count};

        if (parent->entry.depth >= CMB_LIMIT_NESTING)
            cmb_cursor_fail(cursor, "books nest past the limit of %d", CMB_LIMIT_NESTING);
        read_wrapper(book, cursor, &child, parent->entry.depth + 1);
        if (child.filled)
            CMB_PUSH(parent->children, child);
    }
}

static void read_content(cmb_book *book, cmb_cursor *cursor, book_node *into, cmb_book_entry_kind kind,
                         int depth)
{
    cmb_cursor_key key;

    into->filled = true;
    into->entry = (cmb_book_entry){.kind = kind, .depth = depth, .offset = cursor->at};
    CMB_EACH_MEMBER (cursor, key, kind == CMB_ENTRY_BOOK ? "a book" : "a blueprint") {
        if (cmb_cursor_key_is(key, "label")) {
            json_t *label = cmb_cursor_read(cursor);

            into->entry.label = cmb_arena_strdup(&book->arena, json_string_value(label));
            json_decref(label);
        } else if (cmb_cursor_key_is(key, "entities")) {
            CMB_EACH_ITEM (cursor, "'entities'") {
                cmb_cursor_skip(cursor);
                into->entry.entity_count++;
            }
        } else if (kind == CMB_ENTRY_BOOK && cmb_cursor_key_is(key, "blueprints")) {
            read_children(book, cursor, into);
        } else if (cmb_cursor_key_is(key, "active_index")) {
            into->active_slot = read_slot(cursor);
        } else {
            cmb_cursor_skip(cursor);
        }
    }
}

/* {"index": 0, "blueprint": {...}}, or the root. A blueprint's own object is taken without one, too. */
static void read_wrapper(cmb_book *book, cmb_cursor *cursor, book_node *into, int depth)
{
    cmb_cursor again = *cursor;
    cmb_cursor_key key;
    bool has_entities = false;

    CMB_EACH_MEMBER (cursor, key, depth ? "a book's entry" : "what a blueprint string holds") {
        has_entities |= cmb_cursor_key_is(key, "entities");
        if (cmb_cursor_key_is(key, "index"))
            into->slot = read_slot(cursor);
        else if (!into->filled && cmb_cursor_key_is(key, "blueprint"))
            read_content(book, cursor, into, CMB_ENTRY_BLUEPRINT, depth);
        else if (!into->filled && cmb_cursor_key_is(key, "blueprint_book"))
            read_content(book, cursor, into, CMB_ENTRY_BOOK, depth);
        else if (!into->filled && (cmb_cursor_key_is(key, "upgrade_planner") ||
                                   cmb_cursor_key_is(key, "deconstruction_planner")))
            read_content(book, cursor, into, CMB_ENTRY_PLANNER, depth);
        else
            cmb_cursor_skip(cursor);
    }
    if (has_entities && !into->filled && !cursor->failed) {
        read_content(book, &again, into, CMB_ENTRY_BLUEPRINT, depth);
        cursor->failed = again.failed;
    }
}

static int compare_slots(const void *left, const void *right)
{
    const book_node *a = left, *b = right;

    return a->slot != b->slot ? (a->slot > b->slot) - (a->slot < b->slot)
                              : (a->order > b->order) - (a->order < b->order);
}

/* As in the game: an entry without a slot takes the first free one, and one whose slot is taken is lost. */
static void settle_slots(const cmb_book *book, book_node *parent, cmb_diags *diags)
{
    cmb_index taken = {0};
    int64_t first_free = 0;
    size_t lost = 0;

    CMB_EACH (book_node, child, parent->children) {
        while (cmb_index_find(&taken, &first_free, sizeof first_free) != CMB_NONE)
            first_free++;
        child->slot = child->slot == NO_SLOT ? first_free : child->slot;
        child->filled = cmb_index_find(&taken, &child->slot, sizeof child->slot) == CMB_NONE;
        lost += !child->filled;
        cmb_index_add(&taken, &child->slot, sizeof child->slot);
    }
    cmb_index_free(&taken);
    if (lost)
        cmb_warn(diags,
                 "%s: entries of a book whose index is already taken are left out, as in the game (%zu)",
                 book->json.name, lost);
    if (parent->children.count)
        qsort(parent->children.items, parent->children.count, sizeof(book_node), compare_slots);
}

static void list_entries(cmb_book *book, book_node *parent, cmb_diags *diags)
{
    CMB_PUSH(book->entries, parent->entry);
    settle_slots(book, parent, diags);
    CMB_EACH (book_node, child, parent->children) {
        char *path =
            cmb_format("%s%s%" PRId64, parent->entry.path, parent->entry.depth ? "/" : "", child->slot);

        child->entry.path = cmb_arena_strdup(&book->arena, path);
        child->entry.active = child->slot == parent->active_slot;
        free(path);
        if (child->filled)
            list_entries(book, child, diags);
    }
}

static void free_node(book_node *parent)
{
    CMB_EACH (book_node, child, parent->children)
        free_node(child);
    free(parent->children.items);
}

bool cmb_book_open(cmb_book *book, const cmb_source *source, cmb_diags *diags)
{
    cmb_text json = {0};
    book_node root = {0};

    *book = (cmb_book){.json.name = source->name};
    bool decoded = cmb_blueprint_decode(source, &json, diags);

    book->json.size = json.count;
    book->json.text = cmb_text_take(&json);
    cmb_cursor cursor = {&book->json, 0, diags, !decoded};

    read_wrapper(book, &cursor, &root, 0);
    if (!cursor.failed && !root.filled)
        cmb_fail(diags, "%s: the JSON has neither a 'blueprint' nor a 'blueprint_book'", source->name);
    root.entry.path = "";
    if (!cursor.failed && root.filled)
        list_entries(book, &root, diags);
    free_node(&root);
    return book->entries.count > 0;
}

void cmb_book_free(cmb_book *book)
{
    free(book->entries.items);
    free((char *)book->json.text);
    cmb_arena_free(&book->arena);
    *book = (cmb_book){0};
}

static void put_entry(cmb_text *out, const cmb_book_entry *entry)
{
    const char *label = entry->label ? entry->label : "(no label)";

    cmb_text_printf(out, "%c %-6s ", entry->active ? '*' : ' ', entry->path);
    cmb_text_put_printable(out, label, strlen(label));
    if (entry->kind == CMB_ENTRY_BLUEPRINT)
        cmb_text_printf(out, " (%zu %s)\n", entry->entity_count,
                        entry->entity_count == 1 ? "entity" : "entities");
    else
        cmb_text_put(out, entry->kind == CMB_ENTRY_BOOK ? " (book)\n" : " (planner)\n");
}

void cmb_book_put_listing(cmb_text *out, const cmb_book *book, size_t most)
{
    size_t count = book->entries.count - 1;

    for (size_t i = 0; i < CMB_MIN(count, most); i++)
        put_entry(out, &book->entries.items[i + 1]);
    if (count > most)
        cmb_text_printf(out, "  and %zu more\n", count - most);
}

/* Follows the active entries down, and failing that takes the first blueprint inside. */
static const cmb_book_entry *default_blueprint(const cmb_book *book, const cmb_book_entry *within)
{
    const cmb_book_entry *end = book->entries.items + book->entries.count, *first = NULL;

    for (const cmb_book_entry *entry = within + 1; entry < end && entry->depth > within->depth; entry++) {
        if (entry->active && entry->depth == within->depth + 1) {
            const cmb_book_entry *active =
                entry->kind == CMB_ENTRY_BLUEPRINT ? entry : default_blueprint(book, entry);

            if (active)
                return active;
        }
        if (!first && entry->kind == CMB_ENTRY_BLUEPRINT)
            first = entry;
    }
    return first;
}

typedef enum match { SAME_PATH, SAME_LABEL, SAME_LETTERS, PART_OF_LABEL, MATCH_COUNT } match;

static bool same_path(const char *path, const char *typed)
{
    for (; *path && (*path == *typed || (*path == '/' && *typed == '.')); path++)
        typed++;
    return !*path && !*typed;
}

static bool matches(const cmb_book_entry *entry, const char *pick, match how)
{
    if (how == SAME_PATH)
        return same_path(entry->path, pick);
    if (!entry->label)
        return false;
    if (how == PART_OF_LABEL)
        return pick[strspn(pick, "0123456789/.")] && strcasestr(entry->label, pick);
    return (how == SAME_LABEL ? strcmp : strcasecmp)(entry->label, pick) == 0;
}

static void hint_entries(const cmb_book *book, const char *pick, match how, cmb_diags *diags)
{
    cmb_text list = {0};
    size_t shown = 0;

    CMB_EACH (const cmb_book_entry, entry, book->entries) {
        if (entry->depth == 0 || (pick && !matches(entry, pick, how)) || shown++ >= ENTRIES_IN_A_HINT)
            continue;
        cmb_text_printf(&list, "%s%s", shown > 1 ? ", " : "", entry->path);
        if (entry->label)
            cmb_text_printf(&list, " '%s'", entry->label);
    }
    if (shown)
        cmb_hint(diags, "--pick one of %s%s", list.items, shown > ENTRIES_IN_A_HINT ? ", ..." : "");
    cmb_text_free(&list);
}

static const cmb_book_entry *find_entry(const cmb_book *book, const char *pick, cmb_diags *diags)
{
    for (match how = SAME_PATH; how < MATCH_COUNT; how++) {
        const cmb_book_entry *found = NULL;
        size_t count = 0;

        /* The outermost book often shares its label with an entry. */
        CMB_EACH (const cmb_book_entry, entry, book->entries) {
            if ((entry->depth > 0 || book->entries.count == 1) && matches(entry, pick, how)) {
                found = entry;
                count++;
            }
        }
        if (count == 1)
            return found;
        if (count > 1) {
            cmb_fail(diags, "%s: %zu entries of the book answer to '%s'", book->json.name, count, pick);
            hint_entries(book, pick, how, diags);
            return NULL;
        }
    }
    if (book->entries.items[0].kind != CMB_ENTRY_BOOK)
        cmb_fail(diags, "%s: cannot pick '%s', because this is not a book", book->json.name, pick);
    else
        cmb_fail(diags, "%s: the book has no entry '%s'", book->json.name, pick);
    hint_entries(book, NULL, SAME_PATH, diags);
    return NULL;
}

const cmb_book_entry *cmb_book_pick(const cmb_book *book, const char *pick, cmb_diags *diags)
{
    const cmb_book_entry *entry = pick ? find_entry(book, pick, diags) : book->entries.items;

    if (!entry || entry->kind == CMB_ENTRY_BLUEPRINT)
        return entry;
    const cmb_book_entry *chosen = default_blueprint(book, entry);

    if (entry->kind == CMB_ENTRY_PLANNER)
        cmb_fail(diags, "%s: that is an upgrade or deconstruction planner, not a blueprint", book->json.name);
    else if (!chosen)
        cmb_fail(diags, "%s: the book holds no blueprint", book->json.name);
    else
        cmb_note(diags, "%s is a book: taking entry %s '%s'. `combsim check` lists the others, for --pick",
                 book->json.name, chosen->path, chosen->label ? chosen->label : "");
    return chosen;
}

cmb_circuit *cmb_blueprint_load(const cmb_source *source, const char *pick, cmb_diags *diags)
{
    cmb_book book;
    const cmb_book_entry *entry =
        cmb_book_open(&book, source, diags) ? cmb_book_pick(&book, pick, diags) : NULL;
    cmb_circuit *circuit = entry ? cmb_book_load(&book, entry, diags) : NULL;

    cmb_book_free(&book);
    return circuit;
}
