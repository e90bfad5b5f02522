/* What follows the word `select`. */
#include "read/netlist/parser.h"

/* ('max' | 'min') comparator? atom? */
static void by_index(cmb_nl_parser *p, cmb_selector *unit)
{
    bool compares = p->at.token->kind == CMB_TOKEN_MARK && !cmb_nl_sees(p, "-") && !cmb_nl_sees(p, "(");

    unit->comparator = compares ? cmb_nl_comparator(p) : CMB_CMP_EQ;
    if (p->at.token->kind >= CMB_TOKEN_LINE_END || cmb_nl_sees_attribute(p))
        return;
    const cmb_token *token = p->at.token;
    cmb_nl_value index = cmb_nl_atom(p);

    unit->input = index.signal;
    unit->number = index.is_signal ? 0 : cmb_nl_to_int32(p, token, index);
}

/* 'quality' ('highest' | 'lowest' | comparator quality) */
static void by_quality(cmb_nl_parser *p, cmb_selector *unit)
{
    unit->highest = cmb_nl_accept(p, "highest");
    unit->mode =
        unit->highest || cmb_nl_accept(p, "lowest") ? CMB_SELECT_QUALITY_SELECT : CMB_SELECT_QUALITY_FILTER;
    if (unit->mode == CMB_SELECT_QUALITY_FILTER) {
        unit->comparator = cmb_nl_comparator(p);
        unit->quality = cmb_nl_quality(p);
    }
}

/* 'transfer' signal ('to' quality | 'like' signal) */
static void transfer(cmb_nl_parser *p, cmb_selector *unit)
{
    unit->mode = CMB_SELECT_QUALITY_TRANSFER;
    unit->outputs[0] = cmb_nl_signal(p);
    unit->quality_from_input = cmb_nl_accept(p, "like");
    if (unit->quality_from_input)
        unit->input = cmb_nl_signal(p);
    else if (cmb_nl_expect(p, "to"))
        unit->quality = cmb_nl_quality(p);
}

/* '->' signal (',' signal)* */
static void output_signals(cmb_nl_parser *p, cmb_selector *unit, int count)
{
    for (int i = 0; i < count && cmb_nl_expect(p, i ? "," : "->"); i++)
        unit->outputs[i] = cmb_nl_signal(p);
}

cmb_selector cmb_nl_selector(cmb_nl_parser *p)
{
    cmb_selector unit = {.highest = cmb_nl_accept(p, "max")};

    if (unit.highest || cmb_nl_accept(p, "min")) {
        by_index(p, &unit);
    } else if (cmb_nl_accept(p, "quality")) {
        by_quality(p, &unit);
    } else if (cmb_nl_accept(p, "transfer")) {
        transfer(p, &unit);
    } else if (cmb_nl_accept(p, "count")) {
        unit.mode = CMB_SELECT_COUNT;
        output_signals(p, &unit, 1);
    } else if (cmb_nl_accept(p, "time")) {
        unit.mode = CMB_SELECT_TIME;
        output_signals(p, &unit, 3);
    } else if (cmb_nl_accept(p, "random")) {
        unit.mode = CMB_SELECT_RANDOM;
        unit.number = cmb_nl_accept(p, "every") ? cmb_nl_integer(p, INT32_MIN, INT32_MAX) : 0;
    } else if (cmb_nl_sees(p, "stack-size") || cmb_nl_sees(p, "rocket-capacity") || cmb_nl_sees(p, "?")) {
        unit.mode = cmb_selector_mode_parse(cmb_nl_next(p)->text);
    } else if (cmb_nl_expected(p, "a selector mode")) {
        cmb_hint(
            p->diags,
            "the modes are max, min, count, random, stack-size, rocket-capacity, quality, transfer and time");
    }
    return unit;
}
