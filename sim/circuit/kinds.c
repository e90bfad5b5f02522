#include "circuit/kinds.h"

/* clang-format off */
#define AT(type, owner, name) CMB_MEMBER_##type, offsetof(owner, name), sizeof((owner *)0)->name
#define MEMBER(type, owner, name) {AT(type, owner, name), .inner = NULL}
#define PART(owner, name, members) {AT(PART, owner, name), .inner = (members)}
#define LIST(owner, name, members) \
    {CMB_MEMBER_LIST, offsetof(owner, name), sizeof *((owner *)0)->name.items, .inner = (members)}
#define SETTING(type, name) MEMBER(type, cmb_settings, name)
#define KEYED(type, name, ...) {AT(type, cmb_settings, name), .keys = {__VA_ARGS__}}

static const cmb_member arithmetic[] = {
    KEYED(OPERAND, arithmetic.left, "first_signal", "first_signal_networks", "first_constant"),
    KEYED(OPERATION, arithmetic.op, "operation"),
    KEYED(OPERAND, arithmetic.right, "second_signal", "second_signal_networks", "second_constant", "constant"),
    KEYED(SIGNAL, arithmetic.output, "output_signal"), {0}};

static const cmb_member condition[] = {
    MEMBER(OPERAND, cmb_condition, left), MEMBER(OPERAND, cmb_condition, right),
    MEMBER(DATA, cmb_condition, comparator), MEMBER(DATA, cmb_condition, and_previous), {0}};

static const cmb_member output[] = {
    MEMBER(SIGNAL, cmb_decider_output, signal), MEMBER(WIRES, cmb_decider_output, wires),
    MEMBER(DATA, cmb_decider_output, copy), MEMBER(DATA, cmb_decider_output, constant), {0}};

static const cmb_member decider[] = {
    SETTING(DATA, decider.era), LIST(cmb_settings, decider.conditions, condition),
    LIST(cmb_settings, decider.outputs, output), LIST(cmb_settings, decider.else_outputs, output), {0}};

static const cmb_member selector[] = {
    SETTING(DATA, selector.mode), SETTING(DATA, selector.highest), SETTING(DATA, selector.comparator),
    SETTING(DATA, selector.number), SETTING(DATA, selector.quality), SETTING(DATA, selector.quality_from_input),
    SETTING(SIGNAL, selector.input), SETTING(SIGNAL, selector.outputs[0]), SETTING(SIGNAL, selector.outputs[1]),
    SETTING(SIGNAL, selector.outputs[2]), {0}};

static const cmb_member slot[] = {
    MEMBER(SIGNAL, cmb_slot, signal), MEMBER(DATA, cmb_slot, count), MEMBER(DATA, cmb_slot, index), {0}};

static const cmb_member section[] = {
    LIST(cmb_section, slots, slot), MEMBER(DATA, cmb_section, multiplier), MEMBER(DATA, cmb_section, active),
    MEMBER(TEXT, cmb_section, group), {0}};

static const cmb_member source[] = {
    LIST(cmb_settings, constant.sections, section), SETTING(DATA, constant.on),
    SETTING(DATA, constant.saturates), {0}};

/* Colours are read from the left operand's wires, even if it has no signal. */
static const cmb_member lamp[] = {
    PART(cmb_settings, lamp.condition, condition), SETTING(DATA, lamp.condition.left.wires),
    SETTING(DATA, lamp.conditional), SETTING(DATA, lamp.always_on), SETTING(DATA, lamp.color_mode),
    SETTING(SIGNAL, lamp.color_signals[0]), SETTING(SIGNAL, lamp.color_signals[1]),
    SETTING(SIGNAL, lamp.color_signals[2]), SETTING(DATA, lamp.color), {0}};

static const cmb_member message[] = {
    PART(cmb_message, condition, condition), MEMBER(SIGNAL, cmb_message, icon), MEMBER(TEXT, cmb_message, text), {0}};

static const cmb_member panel[] = {
    LIST(cmb_settings, panel.messages, message), PART(cmb_settings, panel.fixed, message), {0}};

static const cmb_member duty[] = {
    MEMBER(DATA, cmb_duty, id), MEMBER(DATA, cmb_duty, types), MEMBER(DATA, cmb_duty, slots),
    MEMBER(SIGNAL, cmb_duty, signal), PART(cmb_duty, condition, condition), MEMBER(TEXT, cmb_duty, text), {0}};

static const cmb_member entry[] = {MEMBER(SIGNAL, cmb_entry, signal), MEMBER(DATA, cmb_entry, value), {0}};

static const cmb_member machine[] = {
    SETTING(TEXT, machine.prototype), LIST(cmb_settings, machine.duties, duty), SETTING(WIRES, machine.reads),
    SETTING(WIRES, machine.emits), SETTING(DATA, machine.ignores_own), LIST(cmb_settings, machine.own, entry), {0}};

const cmb_kind_row cmb_kinds[CMB_KIND_COUNT] = {
    [CMB_ARITHMETIC] = {
        "arithmetic", NULL, "arithmetic-combinator", "arithmetic_conditions",
        CMB_COMPUTES | CMB_COUNTED, arithmetic,
        "works out its formula from the signals that it reads, and outputs the result a tick later",
        "", "#3b6ea5", "#dbeafe", "#cfe3f7", 0x5AA9F0},
    [CMB_DECIDER] = {
        "decider", NULL, "decider-combinator", "decider_conditions", CMB_COMPUTES | CMB_COUNTED, decider,
        "if its test holds, outputs what follows the arrow a tick later: as read, or as set",
        "if", "#b9770e", "#ffedd5", "#fbe0bd", 0xF0A04B},
    [CMB_SELECTOR] = {
        "selector", "select", "selector-combinator", NULL, CMB_COMPUTES | CMB_COUNTED, selector,
        "picks from or counts the signals that it reads, a tick later",
        "sel", "#7e57c2", "#ede9fe", "#e2d5f3", 0xB18CF5},
    [CMB_CONSTANT] = {
        "constant", "constant", "constant-combinator", NULL, CMB_STORES | CMB_COUNTED, source,
        "outputs its signals all the time", "k", "#57534e", "#e7e5e4", "#f6cfcf", 0xEE6C7B},
    [CMB_BUTTON] = {
        "button", "button", "pushbutton", NULL, CMB_STORES | CMB_COUNTED | CMB_MOMENTARY, source,
        "outputs its signals for one tick when pressed", "●", "#57534e", "#e7e5e4", "#f6cfcf", 0xEE6C7B},
    [CMB_CHEST] = {
        "chest", "chest", "steel-chest", NULL, CMB_STORES, source,
        NULL, "", "#57534e", "#e7e5e4", "#e0d2bf", 0xC9A678},
    [CMB_LAMP] = {
        "lamp", "lamp", "small-lamp", NULL, CMB_SHOWS, lamp,
        "shines while its test holds", "", "#a18a00", "#fef9c3", "#fff6b0", 0},
    [CMB_PANEL] = {
        "panel", "panel", "display-panel", NULL, CMB_SHOWS, panel,
        NULL, "", "#a18a00", "#fef9c3", "#d5efe6", 0x6FDCC8},
    [CMB_MACHINE] = {
        "machine", "machine", "inserter", NULL, CMB_SHOWS, machine,
        "obeys its settings a tick later, and emits what it is given to read", "", "#3f7d4e", "#dcfce7", "#d7ecd9", 0x7BC98C},
    [CMB_READING] = {
        "reading", "reading", "reading", NULL, CMB_STORES, source,
        "what the machine of that number was given to emit", "", "#3f7d4e", "#ffffff", "#d7ecd9", 0x7BC98C},
    [CMB_POLE] = {
        "pole", "pole", "medium-electric-pole", NULL, 0, NULL,
        NULL, "·", "#9ca3af", "#ffffff", "#b9b9b9", 0xB8BEC9},
    [CMB_OTHER] = {
        "entity", "entity", "entity-unknown", NULL, 0, NULL,
        NULL, "", "#9ca3af", "#ffffff", "#ececec", 0x7A8190},
};
/* clang-format on */
