#include "check/finding.h"

#include "circuit/game_needs.h"

cmb_finding *cmb_finding_add(cmb_findings *findings, cmb_finding_kind kind, cmb_text *message, uint32_t unit)
{
    CMB_PUSH(*findings, (cmb_finding){.kind = kind, .message = cmb_text_take(message)});
    cmb_finding *finding = &findings->items[findings->count - 1];

    if (unit != CMB_NONE)
        CMB_PUSH(finding->units, unit);
    return finding;
}

void cmb_finding_put_unit(cmb_text *out, const cmb_circuit *circuit, uint32_t unit)
{
    cmb_unit_put_title(out, &circuit->units.items[unit]);
}

bool cmb_findings_fail(const cmb_findings *findings, bool strict)
{
    CMB_EACH (const cmb_finding, finding, *findings) {
        if (strict || finding->kind == CMB_FINDING_NOT_IN_GAME)
            return true;
    }
    return false;
}

void cmb_findings_free(cmb_findings *findings)
{
    CMB_EACH (cmb_finding, finding, *findings) {
        free(finding->message);
        free(finding->units.items);
    }
    free(findings->items);
    *findings = (cmb_findings){0};
}

const char *cmb_finding_kind_name(cmb_finding_kind kind)
{
#define X(id, name) name,
    static const char *const names[] = {CMB_FINDING_KINDS(X)};
#undef X

    return names[kind];
}
