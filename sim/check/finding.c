#include "check/finding.h"

#include <inttypes.h>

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
    const cmb_unit *entity = &circuit->units.items[unit];

    cmb_text_printf(out, "entity #%" PRIu32 " (%s", entity->id, entity->prototype);
    if (entity->name)
        cmb_text_printf(out, " '%s'", entity->name);
    cmb_text_putc(out, ')');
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
