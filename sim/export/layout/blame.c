#include "export/layout/blame.h"

#include "check/finding.h"

bool cmb_blame(cmb_diags *diags, const cmb_circuit *circuit, uint32_t unit, const char *format, ...)
{
    cmb_text message = {0};
    va_list values;

    cmb_finding_put_unit(&message, circuit, unit);
    cmb_text_putc(&message, ' ');
    va_start(values, format);
    cmb_text_vprintf(&message, format, values);
    va_end(values);
    cmb_fail(diags, "%s", cmb_text_string(&message));
    cmb_text_free(&message);
    return false;
}
